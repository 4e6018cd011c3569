//! Arranges a picture: the title, the grid with its result, and the legend on its right.

use std::collections::BTreeMap;
use std::io;

use ndarray::{Array2, Zip};
use omino::Value;

use super::canvas::{Area, CHARACTER, Canvas, Colour};
use super::colours::{self, BACKGROUND, INK, NODATA, RESULT, Scale, WHITE};
use super::sample::Sample;
use super::subject::{Marking, Picture};

const MARGIN: usize = 16;
const LINE: usize = 20;
const SWATCH: usize = 14;
const RAMP_HEIGHT: usize = 160;
const MOST_LEGEND_LINES: usize = 26;
/// Grids are enlarged to at most this many pixels a side, with cells of at most `LARGEST_CELL`.
const USUAL_SIDE: usize = 1100;
const LARGEST_CELL: usize = 48;
/// The characters of a legend's label.
const LONGEST_LABEL: usize = 24;
/// The pixels between the titles and the grid.
const TITLE_GAP: usize = 8;
/// The pixels that a cell's text leaves free, both sides together.
const TEXT_PADDING: usize = 4;
/// An outline gains a pixel for this many of a cell's side, up to `THICKEST_OUTLINE`.
const SIDE_PER_OUTLINE_PIXEL: usize = 8;
const THICKEST_OUTLINE: usize = 3;
/// A mesh's line gains a pixel for this many of a cell's side.
const SIDE_PER_MESH_PIXEL: usize = 32;
/// A mesh fades on cells smaller than this, down to `FAINTEST_MESH`, so that it does not hide them.
const SIDE_OF_OPAQUE_MESH: f32 = 8.0;
const FAINTEST_MESH: f32 = 0.4;
/// The pixels between a small site and the frame that points it out.
const SITE_PADDING: usize = 10;
/// The pixels between a site and its number, and on either side of the number.
const TAG_GAP: usize = 2;
const TAG_PADDING: usize = 3;

pub struct Layout {
    sample: Sample,
    marking: Option<Marking>,
    colours: Array2<Colour>,
    /// The text of each cell, if there is room for it.
    texts: Option<Array2<String>>,
    titles: Vec<String>,
    /// The labels of the ramp from top to bottom, if there is one.
    ramp: Vec<String>,
    swatches: Vec<(Colour, String)>,
    /// The pixels of a cell's side.
    side: usize,
}

impl Layout {
    pub fn new(picture: &Picture) -> Self {
        let raster = picture.raster;
        let sample = Sample::new(picture);
        let scale = Scale::new(picture, &sample);
        let marking = picture.result.as_ref().map(|&(_, marking)| marking);
        let name = |value| if raster.symbols.is_some() { raster.text_of(value) } else { short_number(value) };
        let by_id = matches!(marking, Some(Marking::Colours | Marking::Pieces));
        let colours = Zip::from(&sample.values).and(&sample.ids).map_collect(|value, &id| match value {
            _ if by_id && id > 0 => colours::distinct_colour(id as usize - 1),
            None => NODATA,
            Some(_) if by_id => BACKGROUND,
            Some(value) => scale.colour(*value),
        });

        let side = (USUAL_SIDE / colours.nrows().max(colours.ncols()).max(1)).clamp(1, LARGEST_CELL);
        let text = |value: &Option<Value>, &id: &u32| match value {
            _ if by_id && id > 0 => id.to_string(),
            _ if by_id => String::new(),
            value => value.map_or_else(String::new, name),
        };
        let texts = (side > CHARACTER[1]).then(|| Zip::from(&sample.values).and(&sample.ids).map_collect(text));
        let texts = texts.filter(|texts| texts.iter().all(|text| width_of(text) + TEXT_PADDING <= side));

        let mut ramp = Vec::new();
        let mut swatches = Vec::new();
        match scale {
            _ if marking == Some(Marking::Pieces) => {}
            _ if by_id => swatches.push((BACKGROUND, "no region".into())),
            Scale::Ramp { low, high } => {
                ramp = [high, low / 2.0 + high / 2.0, low].map(|tick| short_number(tick.into())).into();
            }
            Scale::Classes(classes) => {
                for &(class, colour) in classes.iter().take(MOST_LEGEND_LINES) {
                    swatches.push((colour, name(class.into()).chars().take(LONGEST_LABEL).collect()));
                }
            }
        }
        if sample.values.iter().any(Option::is_none) {
            swatches.push((NODATA, "nodata".into()));
        }

        let mut titles = vec![picture.title.clone()];
        if let Some(slice) = sample.slice {
            titles.push(format!("slice {slice} of {}, counted from 0", raster.shape()[0]));
        }
        if sample.step > 1 {
            titles.push(format!("one pixel for {0} x {0} cells", sample.step));
        }
        Self { sample, marking, colours, texts, titles, ramp, swatches, side }
    }

    fn grid_area(&self) -> Area {
        [
            MARGIN,
            MARGIN + self.titles.len() * LINE + TITLE_GAP,
            self.colours.ncols() * self.side,
            self.colours.nrows() * self.side,
        ]
    }

    fn ramp_height(&self) -> usize {
        if self.ramp.is_empty() { 0 } else { RAMP_HEIGHT + LINE / 2 }
    }

    pub fn size(&self) -> [usize; 2] {
        let [left, top, width, height] = self.grid_area();
        let labels = self.ramp.iter().chain(self.swatches.iter().map(|(_, label)| label));
        let legend_width = MARGIN + LINE + labels.map(|label| width_of(label)).max().unwrap_or(0);
        let title_width = self.titles.iter().map(|title| width_of(title)).max().unwrap_or(0);
        [
            left + title_width.max(width + legend_width) + MARGIN,
            top + height.max(self.ramp_height() + self.swatches.len() * LINE) + MARGIN,
        ]
    }

    pub fn draw(&self, canvas: &mut impl Canvas) -> io::Result<()> {
        let area @ [left, top, width, _] = self.grid_area();
        for (line, title) in self.titles.iter().enumerate() {
            canvas.text([left, MARGIN + line * LINE], title, INK);
        }
        canvas.fill(&frame(area, 1), INK, 0.5);
        canvas.cells([left, top], self.side, &self.colours)?;
        match self.marking {
            Some(Marking::Outlines | Marking::Sites) => {
                let thinnest = if self.marking == Some(Marking::Sites) { 2 } else { 1 };
                let thickness = (self.side / SIDE_PER_OUTLINE_PIXEL).clamp(thinnest, THICKEST_OUTLINE);
                // A white edge keeps the line visible on any colour.
                canvas.fill(&self.boundaries(thickness + 2, |_| true), WHITE, if self.side > 2 { 1.0 } else { 0.5 });
                canvas.fill(&self.boundaries(thickness, |_| true), RESULT, 1.0);
            }
            Some(Marking::Mesh) => {
                for ink in [WHITE, INK] {
                    let lines =
                        self.boundaries(1 + self.side / SIDE_PER_MESH_PIXEL, |cell| colours::line_on(cell) == ink);
                    canvas.fill(&lines, ink, (self.side as f32 / SIDE_OF_OPAQUE_MESH).clamp(FAINTEST_MESH, 1.0));
                }
            }
            _ => {}
        }
        self.draw_cell_texts(canvas);
        if self.marking == Some(Marking::Sites) {
            self.draw_site_tags(canvas);
        }
        self.draw_legend(canvas, [left + width + MARGIN, top]);
        Ok(())
    }

    fn draw_cell_texts(&self, canvas: &mut impl Canvas) {
        let Some(texts) = &self.texts else { return };
        let [left, top, ..] = self.grid_area();
        for ((row, col), text) in texts.indexed_iter().filter(|(_, text)| !text.is_empty()) {
            let x = left + col * self.side + (self.side - width_of(text)) / 2;
            let y = top + row * self.side + (self.side - CHARACTER[1]) / 2;
            canvas.text([x, y], text, colours::legible_on(self.colours[[row, col]]));
        }
    }

    /// Lines wherever two neighbours differ in id and the later one's colour `is_wanted`, each as long as it can be.
    fn boundaries(&self, thickness: usize, is_wanted: impl Fn(Colour) -> bool) -> Vec<Area> {
        let [left, top, ..] = self.grid_area();
        let mut lines = Vec::new();
        let ids = &self.sample.ids;
        let colours = &self.colours;
        for (ids, colours, upright) in [(ids.view(), colours.view(), false), (ids.t(), colours.t(), true)] {
            let id = |line: usize, along: usize| ids.get([line, along]).copied().unwrap_or(0);
            for line in 0..=ids.nrows() {
                let differs = |along| {
                    id(line.wrapping_sub(1), along) != id(line, along)
                        && is_wanted(colours.get([line, along]).copied().unwrap_or(WHITE))
                };
                let differs: Vec<_> = (0..ids.ncols()).map(differs).collect();
                let mut start = 0;
                for stretch in differs.chunk_by(bool::eq) {
                    let across = line * self.side;
                    let along = start * self.side;
                    let length = stretch.len() * self.side + thickness;
                    let [x, y, width, height] =
                        if upright { [across, along, thickness, length] } else { [along, across, length, thickness] };
                    if stretch[0] {
                        lines.push([left + x - thickness / 2, top + y - thickness / 2, width, height]);
                    }
                    start += stretch.len();
                }
            }
        }
        lines
    }

    /// Frames each site that is too small to notice, and numbers them if there are several.
    fn draw_site_tags(&self, canvas: &mut impl Canvas) {
        let [left, top, ..] = self.grid_area();
        let mut boxes = BTreeMap::new();
        for ((row, col), &id) in self.sample.ids.indexed_iter().filter(|&(_, &id)| id > 0) {
            let x = left + col * self.side;
            let y = top + row * self.side;
            let [x0, y0, x1, y1] = *boxes.get(&id).unwrap_or(&[x, y, x, y]);
            boxes.insert(id, [x.min(x0), y.min(y0), x1.max(x + self.side), y1.max(y + self.side)]);
        }
        for (id, &[x0, y0, x1, y1]) in &boxes {
            let pad = if (x1 - x0).max(y1 - y0) < LINE { SITE_PADDING } else { 0 };
            let around = [x0 - pad, y0 - pad, x1 - x0 + 2 * pad, y1 - y0 + 2 * pad];
            if pad > 0 {
                canvas.fill(&frame(around, 3), WHITE, 1.0);
                canvas.fill(&frame(around, 2), RESULT, 1.0);
            }
            if boxes.len() > 1 {
                let above = around[1].checked_sub(CHARACTER[1] + TAG_GAP).filter(|&y| y >= top);
                let below = (y1 + pad + TAG_GAP).min(self.size()[1] - CHARACTER[1]);
                let number = id.to_string();
                let corner = [around[0], above.unwrap_or(below)];
                canvas.fill(&[[corner[0], corner[1], width_of(&number) + 2 * TAG_PADDING, CHARACTER[1]]], RESULT, 1.0);
                canvas.text([corner[0] + TAG_PADDING, corner[1]], &number, WHITE);
            }
        }
    }

    fn draw_legend(&self, canvas: &mut impl Canvas, [left, top]: [usize; 2]) {
        if !self.ramp.is_empty() {
            for y in (0..RAMP_HEIGHT).step_by(2) {
                let colour = colours::ramp(1.0 - y as f64 / (RAMP_HEIGHT - 2) as f64);
                canvas.fill(&[[left, top + y, SWATCH, 2]], colour, 1.0);
            }
        }
        for (tick, label) in self.ramp.iter().enumerate() {
            canvas.text([left + LINE, top + tick * (RAMP_HEIGHT - CHARACTER[1]) / 2], label, INK);
        }
        for (line, (colour, label)) in self.swatches.iter().enumerate() {
            let swatch = [left, top + self.ramp_height() + line * LINE + 1, SWATCH, SWATCH];
            canvas.fill(&frame(swatch, 1), INK, 0.5);
            canvas.fill(&[swatch], *colour, 1.0);
            canvas.text([left + LINE, swatch[1] - 1], label, INK);
        }
    }
}

/// The four sides of a frame just outside an area.
fn frame([left, top, width, height]: Area, thickness: usize) -> [Area; 4] {
    let outer_left = left - thickness;
    let outer_width = width + 2 * thickness;
    [
        [outer_left, top - thickness, outer_width, thickness],
        [outer_left, top + height, outer_width, thickness],
        [outer_left, top, thickness, height],
        [left + width, top, thickness, height],
    ]
}

fn width_of(text: &str) -> usize {
    text.chars().count() * CHARACTER[0]
}

/// Integers in full, and other numbers to four significant digits.
fn short_number(value: Value) -> String {
    match value.to_int() {
        Some(_) if value.to_f64().abs() < 1e16 => value.to_string(),
        _ => format!("{:.3e}", value.to_f64()).parse().map_or(value, Value::Float).to_string(),
    }
}
