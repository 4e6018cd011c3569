//! `omino label`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use omino::unstable::Outline;
use omino::{LabelOptions, Labels};
use omino_io::{Marking, Picture, Raster, Size};

use crate::background::{Wrapping, background, is_nodata};
use crate::draw::Drawing;
use crate::output::print;
use crate::reading::{GRID_HELP, Reading};
use crate::regions::Regions;
use crate::running::{Neighbours, Running};
use crate::writing::{RegionWriting, id_raster};

const AFTER_HELP: &str = "\
Regions are numbered from 1 by their first cell, row by row, after the filters have removed theirs.

Examples:
  omino label walls.txt
  omino label orchard.txt --background none --min-size 3 --json
  omino label suitability.asc --above 80 --drop-border --table patches.csv -o patches.geojson";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Label {
    #[arg(help = GRID_HELP)]
    grid: PathBuf,

    /// The value that is in no region, or `none` [default: 0 for numbers, . for symbols]
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    background: Option<String>,

    /// Join neighbours even if their values differ
    #[arg(long)]
    binary: bool,

    /// Remove regions of fewer than N cells, or below a size such as 5ha, 20um2 or 2mm3
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    min_size: Option<Size>,

    /// Remove regions of more than N cells, or above such a size
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_size: Option<Size>,

    /// Remove regions that touch the border
    #[arg(long)]
    drop_border: bool,

    #[command(flatten)]
    wrapping: Wrapping,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: RegionWriting,
    #[command(flatten)]
    neighbours: Neighbours,
    #[command(flatten)]
    running: Running,
}

impl Label {
    pub fn run(self) -> Result<()> {
        self.writing.prepare(&self.grid)?;
        let writing = &self.writing.common;
        let mut raster = self.reading.read(&self.grid, &self.running)?;
        writing.check_outlines(&raster)?;
        let options = self.options(&mut raster)?;
        let is_drawn = !writing.json && Drawing::may_fit(&raster);
        let needs_labels = is_drawn || writing.wants_files() || writing.wants_outlines();
        let ground = self.reading.ground(&raster)?;
        let labels = ground.size_filter(self.min_size, self.max_size)?.label(&raster.grid()?, options)?;
        let regions = Regions::new(&labels, &raster, &ground)?;
        self.running.notes().relay(ground.area_note());
        // Labels that no file or drawing needs are freed at once.
        let labels = needs_labels.then_some(labels);

        self.writing.save_table(&regions.columns(), regions.rows())?;
        let image = match labels {
            Some(labels) => Some(self.save(&labels, &regions)?),
            None => None,
        };
        print(|out| {
            if writing.json {
                return regions.write_json(out);
            }
            if let Some(drawing) = image.as_ref().and_then(Drawing::of) {
                drawing.highlight(out, |_| false)?;
            }
            regions.describe(out)
        })
    }

    fn options(&self, raster: &mut Raster) -> Result<LabelOptions> {
        let mut options = match self.background.as_deref() {
            Some("none") => LabelOptions::new().no_background(),
            word if is_nodata(word, raster) => LabelOptions::new().no_background(),
            word => LabelOptions::new().background(background(word, raster, self.running.notes())?),
        };
        for axis in self.wrapping.axes(raster)? {
            options = options.wrap(axis);
        }
        Ok(options
            .binary(self.binary)
            .drop_border(self.drop_border)
            .connectivity(self.neighbours.connectivity(raster)?)
            .control(self.running.control()))
    }

    /// Writes the files that need the label image, and returns it.
    fn save(&self, labels: &Labels, regions: &Regions) -> Result<Raster> {
        let writing = &self.writing.common;
        let raster = regions.raster;
        let notes = self.running.notes();
        let ids = labels.to_array::<u32>()?;
        writing.draw(&Picture::new(raster, regions.title()).result(ids.view(), Marking::Colours))?;
        if let Ok(plane) = ids.view().into_dimensionality() {
            let features = || Outline::of_ids(plane).map(|(_, outline)| outline).zip(regions.rows());
            writing.save_outlines(&regions.columns(), features, raster, notes)?;
        }
        let image = if u32::try_from(ids.len()).is_ok() {
            id_raster(ids, raster)
        } else {
            drop(ids);
            id_raster(labels.to_array::<u64>()?, raster)
        };
        writing.save(&image, notes)?;
        Ok(image)
    }
}
