//! Shrinks a grid, or one slice of a volume, to at most a picture's worth of cells.

use ndarray::{Array2, ArrayViewD, Axis, Ix2, s};
use omino::Value;

use super::subject::Picture;

const MOST_CELLS_A_SIDE: usize = 1200;

pub struct Sample {
    /// The middle cell of each square; `None` is nodata.
    pub values: Array2<Option<Value>>,
    /// The greatest id in each square, so that no small result vanishes.
    pub ids: Array2<u32>,
    /// The side of the square of cells that one sample stands for.
    pub step: usize,
    pub slice: Option<usize>,
}

impl Sample {
    pub fn new(picture: &Picture) -> Self {
        let shape = picture.raster.shape();
        let ids = picture.result.as_ref().map(|(ids, _)| ids);
        let rows = shape[shape.len() - 2];
        let cols = shape[shape.len() - 1];
        let slice = (shape.len() == 3).then(|| ids.and_then(busiest_slice).unwrap_or(shape[0] / 2));
        let step = rows.max(cols).div_ceil(MOST_CELLS_A_SIDE).max(1);
        let sides = (rows.div_ceil(step), cols.div_ceil(step));
        let values = Array2::from_shape_fn(sides, |(row, col)| {
            let index =
                [slice.unwrap_or(0), (row * step + step / 2).min(rows - 1), (col * step + step / 2).min(cols - 1)];
            picture.raster.get(&index[3 - shape.len()..])
        });
        let plane = ids.filter(|ids| !ids.is_empty()).map(|ids| match slice {
            Some(slice) => ids.index_axis(Axis(0), slice),
            None => ids.view(),
        });
        let plane = plane.and_then(|plane| plane.into_dimensionality::<Ix2>().ok());
        let ids = Array2::from_shape_fn(sides, |(row, col)| {
            let square = s![row * step..rows.min((row + 1) * step), col * step..cols.min((col + 1) * step)];
            plane.map_or(0, |plane| plane.slice(square).fold(0, |greatest, &id| id.max(greatest)))
        });
        Self { values, ids, step, slice }
    }
}

/// The slice with the most marked cells, if any is marked.
fn busiest_slice(ids: &ArrayViewD<u32>) -> Option<usize> {
    let marked = ids.outer_iter().map(|slice| slice.iter().filter(|&&id| id > 0).count());
    marked.enumerate().filter(|&(_, marked)| marked > 0).max_by_key(|&(_, marked)| marked).map(|(slice, _)| slice)
}
