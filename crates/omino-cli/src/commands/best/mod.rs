//! `omino best`

mod sites;

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use clap::{ArgGroup, Args};
use omino::unstable::Outline;
use omino::{BestOptions, Region, Shape, Symmetry};
use omino_io::{Area, Ground, Length, Marking, Picture, Raster};

use self::sites::Sites;
use crate::draw::Drawing;
use crate::format::plural;
use crate::output::print;
use crate::reading::{GRID_HELP, Reading};
use crate::running::{Neighbours, Running, TimeLimit};
use crate::writing::RegionWriting;

const AFTER_HELP: &str = "\
Shapes:
  XXX/.X.        rows of X (or #) and . joined by /
  I O T S Z L J  a tetromino
  3x5            a rectangle, rows by columns
  disc:2.5       the cells within this distance of the middle one

Examples:
  omino best field.txt --size 5
  omino best field.txt --shape T L --symmetry one-sided
  omino best island.asc --shape 3x3 --minimize --json
  omino best suitability.asc --area 5ha --top 3 --min-distance 500m --compactness 0.5 -o sites.geojson";

#[derive(Args)]
#[command(after_help = AFTER_HELP, group = ArgGroup::new("region").required(true))]
#[command(override_usage = "omino best <GRID> <--size <K>|--area <AREA>|--shape <SHAPE>...> [OPTIONS]")]
pub struct Best {
    #[arg(help = GRID_HELP)]
    grid: PathBuf,

    /// Any connected region of exactly K cells
    #[arg(long, value_name = "K", group = "region", allow_negative_numbers = true)]
    size: Option<usize>,

    /// Any connected region of this area, rounded up to whole cells: 5ha, 800m2, 2km2 or 10acre
    #[arg(long, group = "region", allow_hyphen_values = true)]
    area: Option<Area>,

    /// Only regions of these shapes
    #[arg(long, num_args = 1.., group = "region")]
    shape: Vec<Shape>,

    /// How shapes may be placed: free (turned and mirrored), one-sided (turned) or fixed
    #[arg(long, default_value = "free")]
    symmetry: Symmetry,

    /// Find the least score instead
    #[arg(long)]
    minimize: bool,

    /// Favour compact regions: each side of the perimeter costs C standard deviations of the cells; try 0.5
    #[arg(long, value_name = "C", allow_negative_numbers = true)]
    compactness: Option<f64>,

    /// What each side of the perimeter costs, in the grid's own units
    #[arg(long, value_name = "C", conflicts_with = "compactness", allow_negative_numbers = true)]
    edge_cost: Option<f64>,

    /// Find up to N regions, each the best in what the earlier ones leave
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    top: usize,

    /// Keep the cells of different regions this far apart: a number of cells, or a length such as 500m
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    min_distance: Option<Distance>,

    /// Stop after this long with the best region so far, or `none`
    #[arg(long, value_name = "SECONDS", default_value = "30", allow_negative_numbers = true)]
    time_limit: TimeLimit,

    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: RegionWriting,
    #[command(flatten)]
    neighbours: Neighbours,
    #[command(flatten)]
    running: Running,
}

impl Best {
    pub fn run(self) -> Result<()> {
        self.writing.prepare(&self.grid)?;
        let raster = self.reading.read(&self.grid, &self.running)?;
        if let Some(symbols) = &raster.symbols {
            bail!("best adds up numbers, but the grid has symbols: {symbols}");
        }
        ensure!(!raster.is_colour, "best adds up numbers, but this is a colour image; choose a channel with --band");
        let ground = self.reading.ground(&raster);
        let options = self.options(&raster, &ground)?;
        let regions = self.running.watch(|control| omino::top(&raster.grid()?, self.top, &options.control(control)))?;
        let sites = Sites { regions: &regions, ground };

        if self.writing.common.json {
            print(|out| sites.write_json(out))?;
        } else {
            print(|out| {
                if let Some(drawing) = Drawing::of(&raster) {
                    drawing
                        .highlight(out, |cell| regions.iter().any(|site| site.cells.binary_search(&cell).is_ok()))?;
                }
                sites.describe(out)
            })?;
        }
        self.save(&sites, &raster)?;
        self.explain_shortfalls(&regions)
    }

    fn options(&self, raster: &Raster, ground: &Ground) -> Result<BestOptions> {
        let mut options = match (self.size, self.area) {
            (Some(size), _) => BestOptions::size(size),
            (_, Some(area)) => {
                ensure!(area.0 > 0.0, "--area must be above 0");
                BestOptions::size(ground.cell_size()?.cells_in(area))
            }
            _ => BestOptions::shapes(self.shape.clone()),
        };
        match self.min_distance {
            None => {}
            Some(Distance::Cells(cells)) => options = options.min_distance(cells),
            Some(Distance::Ground(Length(metres))) => {
                let size = ground.cell_size()?;
                options = options.min_distance(metres).cell_sides([size.height, size.width]);
            }
        }
        if self.area.is_some() || matches!(self.min_distance, Some(Distance::Ground(_))) {
            self.running.notes().relay(ground.latitude_note());
        }
        Ok(options
            .symmetry(self.symmetry)
            .minimize(self.minimize)
            .compactness(self.compactness)
            .edge_cost(self.edge_cost)
            .connectivity(self.neighbours.connectivity(raster)?)
            .time_limit(self.time_limit.0))
    }

    fn save(&self, sites: &Sites, raster: &Raster) -> Result<()> {
        let writing = &self.writing.common;
        let notes = self.running.notes();
        let outlines = || sites.regions.iter().map(|region| Outline::of_cells(&region.cells));
        self.writing.save_table(&Sites::COLUMNS, sites.rows())?;
        writing.save_outlines(&Sites::COLUMNS, || outlines().zip(sites.rows()), raster, notes)?;
        if !writing.wants_files() {
            return Ok(());
        }
        let mut ranks = omino_machine::zeroed_array(raster.shape())?;
        for (region, rank) in sites.regions.iter().zip(1..) {
            for &cell in &region.cells {
                ranks[cell] = rank;
            }
        }
        let result = Some((ranks.view(), Marking::Sites));
        writing.draw(&Picture { raster, title: sites.title(), amounts: true, result })?;
        writing.save_ids(ranks, raster, notes)
    }

    fn explain_shortfalls(&self, regions: &[Region]) -> Result<()> {
        if regions.iter().any(|region| region.interrupted) {
            return Err(omino::Error::Cancelled.into());
        }
        let notes = self.running.notes();
        if regions.len() < self.top {
            let cause = match regions.last() {
                Some(last) if last.timed_out => "no other fits, or there was no time to look",
                _ => "no other fits in what is left",
            };
            let found = plural(regions.len(), "region");
            notes.note(format_args!("found {found} of the {} asked for: {cause}", self.top));
        }
        if regions.iter().any(|region| region.timed_out) {
            let when = if regions.iter().all(|region| region.proven) { "" } else { " before a proof" };
            notes.warn(format_args!("time ran out{when}; --time-limit allows more"));
        }
        if regions.iter().any(|region| !region.proven && !region.timed_out) {
            notes.warn("memory ran out before a proof; a higher --memory-limit or a coarser grid may help");
        }
        Ok(())
    }
}

/// The value of `--min-distance`.
#[derive(Clone, Copy)]
enum Distance {
    Cells(f64),
    Ground(Length),
}

impl FromStr for Distance {
    type Err = omino_io::Error;

    fn from_str(text: &str) -> omino_io::Result<Self> {
        text.parse().map(Self::Cells).or_else(|_| text.parse().map(Self::Ground))
    }
}
