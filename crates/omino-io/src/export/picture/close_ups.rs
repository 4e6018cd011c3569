//! Chooses the sites that are too small to make out on the whole grid, and the cells to show round each.

use std::ops::Range;

use ndarray::{ArrayView2, Ix2};

use super::panel::cell_side;
use super::sample::{Sample, Window};
use super::subject::{Marking, Picture};

/// Only so many sites get one, from the first.
const MOST_CLOSE_UPS: usize = 6;
/// The most pixels of a close-up's side: when there are up to `MOST_IN_ONE_COLUMN`, and when there are more.
const LARGE_SIDE: usize = 520;
const SMALL_SIDE: usize = 340;
const MOST_IN_ONE_COLUMN: usize = 2;
/// Cells of this many pixels can be made out as they are.
const CLEAR_CELL: usize = 4;
/// A close-up that enlarges less than this adds little.
const LEAST_ENLARGEMENT: usize = 2;
/// The cells round a site are its longer side over this, and at least `LEAST_MARGIN`.
const SIDE_PER_MARGIN: usize = 6;
const LEAST_MARGIN: usize = 8;

#[derive(Default)]
pub struct CloseUps {
    /// Each with its caption.
    pub samples: Vec<(String, Sample)>,
    /// The most pixels of a side.
    pub pixels: usize,
    /// How many stand side by side.
    pub columns: usize,
}

impl CloseUps {
    /// `whole_side` is the pixels that the whole gives to each of its samples.
    pub fn new(picture: &Picture, whole: &Sample, whole_side: usize) -> Self {
        let Some((ids, Marking::Sites)) = &picture.result else { return Self::default() };
        let Ok(ids) = ids.view().into_dimensionality::<Ix2>() else { return Self::default() };
        if whole_side >= CLEAR_CELL {
            return Self::default();
        }
        let boxes = bounding_boxes(ids);
        let count = boxes.iter().flatten().count();
        let (pixels, columns) = if count <= MOST_IN_ONE_COLUMN { (LARGE_SIDE, 1) } else { (SMALL_SIDE, 2) };

        let mut samples = Vec::new();
        for (bounds, id) in boxes.iter().zip(1..) {
            let Some(bounds) = bounds else { continue };
            let window = surroundings(bounds, ids.dim().into());
            let [row, col] = [window[0].start, window[1].start];
            let mut sample = Sample::of_window(picture, window, pixels);
            // The part of another site that is in the window would look like the whole of it.
            sample.ids.mapv_inplace(|other| if other == id { id } else { 0 });
            if cell_side(&sample, pixels) * whole.step >= LEAST_ENLARGEMENT * whole_side * sample.step {
                let name = if count > 1 { format!("site {id}") } else { "close-up".into() };
                samples.push((format!("{name}, from cell ({row}, {col})"), sample));
            }
        }
        Self { samples, pixels, columns }
    }
}

/// Of the ids from 1. They come from the cells, since one site can hide another in a sample.
fn bounding_boxes(ids: ArrayView2<u32>) -> [Option<Window>; MOST_CLOSE_UPS] {
    let mut boxes = [const { None::<Window> }; MOST_CLOSE_UPS];
    for (row, line) in ids.outer_iter().enumerate() {
        for (col, &id) in line.iter().enumerate().filter(|&(_, &id)| id > 0) {
            let Some(bounds) = boxes.get_mut(id as usize - 1) else { continue };
            let [rows, cols] = bounds.get_or_insert([row..row, col..col]);
            rows.end = row + 1;
            cols.start = cols.start.min(col);
            cols.end = cols.end.max(col + 1);
        }
    }
    boxes
}

/// A square round `bounds`, moved or cut to lie in the grid.
fn surroundings([rows, cols]: &Window, [grid_rows, grid_cols]: [usize; 2]) -> Window {
    let longer = rows.len().max(cols.len());
    let side = longer + 2 * (longer / SIDE_PER_MARGIN).max(LEAST_MARGIN);
    let around = |span: &Range<usize>, limit: usize| {
        let length = side.min(limit);
        let start = span.start.saturating_sub((length - span.len()) / 2).min(limit - length);
        start..start + length
    };
    [around(rows, grid_rows), around(cols, grid_cols)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_holds_its_site_and_stays_in_the_grid() {
        assert_eq!(surroundings(&[100..160, 200..220], [900, 900]), [90..170, 170..250]);
        assert_eq!(surroundings(&[0..1, 899..900], [900, 900]), [0..17, 883..900]);
        assert_eq!(surroundings(&[1..2, 500..560], [3, 900]), [0..3, 490..570]);
    }
}
