//! The first place at which a large shape covers no blocked cell, so that a scan has a region before it begins.
//!
//! As in a search for text (Boyer and Moore, 1977), a run of the shape that meets a blocked cell moves it past that.

use ndarray::Array2;

use super::runs::runs_of;
use crate::Result;
use crate::best::model::ValidCells;
use crate::control::Context;

/// Runs that are tried between two looks at the monitor.
const RUNS_PER_POLL: usize = 1 << 14;

/// Its top left corner. `shape` must fit within the grid's sides.
pub fn first_fit(cells: &ValidCells, shape: &Array2<bool>, context: &Context) -> Result<Option<[usize; 2]>> {
    let Some(blocked) = &cells.blocked else { return Ok(Some([0, 0])) };
    let mut runs = runs_of(shape);
    runs.sort_by_key(|&[_, start, end]| std::cmp::Reverse(end - start));
    let mut runs_tried = 0;
    for top in 0..=cells.rows - shape.nrows() {
        let mut left = 0;
        // A run that has just failed is likely to fail again, so the next try begins with it.
        let mut next = 0;
        let mut fitting = 0;
        while left + shape.ncols() <= cells.cols {
            let [row, start, end] = runs[next];
            if let Some(col) = blocked.last_in(top + row, left + start..left + end) {
                left = col + 1 - start;
                fitting = 0;
            } else {
                fitting += 1;
                next = (next + 1) % runs.len();
            }
            if fitting == runs.len() {
                return Ok(Some([top, left]));
            }
            runs_tried += 1;
            if runs_tried % RUNS_PER_POLL == 0 {
                context.check_patiently()?;
            }
        }
    }
    Ok(None)
}
