//! The figures that show whether a grid was read as intended.

use ndarray::ArrayD;
use omino::{Cell, Value};

use crate::{Raster, with_cells};

/// Statistics of the valid cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The least and the greatest, if there are any.
    pub range: Option<[Value; 2]>,
    /// Exact for integers.
    pub sum: Value,
    /// The cells that were left out.
    pub nodata_cells: u64,
}

impl Summary {
    /// Takes one pass over the cells.
    pub fn of(raster: &Raster) -> Self {
        with_cells!(&raster.cells, cells => summarise(cells, raster))
    }
}

fn summarise<T: Cell>(cells: &ArrayD<T>, raster: &Raster) -> Summary {
    /// The sum of so many cells of up to 32 bits fits an `i64`.
    const CHUNK: usize = 4096;
    let nodata = raster.nodata.and_then(T::from_value);
    let is_valid = |cell: T| (Some(cell) != nodata) & cell.partial_cmp(&cell).is_some();
    let flat = cells.as_standard_layout();
    let missing = raster.missing.as_ref().map(|missing| missing.as_standard_layout());
    let mut missing = missing.iter().flat_map(|missing| missing.as_slice().unwrap_or_default().chunks(CHUNK));
    let mut range = None;
    let mut whole = 0;
    let mut real = 0.0;
    let mut valid_cells = 0;
    let mut kept = Vec::new();
    for mut chunk in flat.as_slice().unwrap_or_default().chunks(CHUNK) {
        // Most chunks are all valid, and then every loop here is free of branches.
        let missing = missing.next().unwrap_or_default();
        if missing.contains(&true) || !chunk.iter().fold(true, |all, &cell| all & is_valid(cell)) {
            let valid =
                chunk.iter().enumerate().filter(|&(at, &cell)| is_valid(cell) && missing.get(at) != Some(&true));
            kept.splice(.., valid.map(|(_, &cell)| cell));
            chunk = &kept;
        }
        let Some(&first) = chunk.first() else { continue };
        let [low, high] = range.unwrap_or([first; 2]);
        let low = fold_lanes(chunk, low, |cell| cell, |low, cell| if cell < low { cell } else { low });
        range = Some([low, fold_lanes(chunk, high, |cell| cell, |high, cell| if cell > high { cell } else { high })]);
        valid_cells += chunk.len();
        let ints = chunk.iter().map(|&cell| if let Value::Int(int) = cell.into() { int } else { 0 });
        match first.into() {
            Value::Float(_) => real += fold_lanes(chunk, 0.0, |cell| cell.into().to_f64(), |sum, cell| sum + cell),
            Value::Int(_) if size_of::<T>() < 8 => whole += i128::from(ints.map(|int| int as i64).sum::<i64>()),
            Value::Int(_) => whole += ints.sum::<i128>(),
        }
    }
    let sum = if raster.cells.is_float() { Value::Float(real) } else { Value::Int(whole) };
    Summary { range: range.map(|range| range.map(Into::into)), sum, nodata_cells: (cells.len() - valid_cells) as u64 }
}

/// A fold in several lanes, each from `start`. The compiler may not reorder floats, so it cannot vectorise a plain one.
fn fold_lanes<T: Copy, S: Copy>(cells: &[T], start: S, convert: impl Fn(T) -> S, join: impl Fn(S, S) -> S) -> S {
    const LANES: usize = 16;
    let (groups, rest) = cells.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for group in groups {
        lanes.iter_mut().zip(group).for_each(|(lane, &cell)| *lane = join(*lane, convert(cell)));
    }
    lanes.into_iter().chain(rest.iter().map(|&cell| convert(cell))).fold(start, join)
}
