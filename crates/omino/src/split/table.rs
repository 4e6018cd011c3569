//! The blocks as columns.

use ndarray::Array1;

use super::walk::Block;
use crate::cell::{Number, Numbers, with_numbers};
use crate::measure::{Column, Table, Values};
use crate::{Grid, Value};

/// Where a block is all nodata, `min` and `max` are missing and `mean` is NaN.
pub fn of_blocks(blocks: impl Iterator<Item = Block>, len: usize, grid: &Grid) -> Table {
    let mut places = [(); 4].map(|()| Vec::with_capacity(len));
    let mut means = Vec::with_capacity(len);
    let mut missing = Vec::with_capacity(len);
    let mut blocks = blocks.inspect(|block| {
        for (column, number) in places.iter_mut().zip([block.row, block.col, block.height, block.width]) {
            column.push(number as u64);
        }
        means.push(block.mean.unwrap_or(f64::NAN));
        missing.push(block.min.is_none());
    });
    let extremes = with_numbers!(&grid.cells, cells => extremes(cells, &mut blocks, len));
    drop(blocks);

    let mut table = Table::new(len);
    for (name, numbers) in ["row", "col", "height", "width"].into_iter().zip(places) {
        table.push(Column::scalar(name, Array1::from(numbers)));
    }
    for (name, cells) in ["min", "max"].into_iter().zip(extremes) {
        let missing = missing.contains(&true).then(|| missing.clone());
        table.push(Column::of(name, Values::Cells { cells, missing }));
    }
    table.push(Column::scalar("mean", Array1::from(means)));
    table
}

/// The blocks' least values and their greatest, in the grid's type. `dyn` keeps the walk from being compiled for each.
fn extremes<T: Number>(_: &[T], blocks: &mut dyn Iterator<Item = Block>, len: usize) -> [Numbers<'static>; 2] {
    let to_cell = |value: Option<Value>| value.and_then(T::from_value).unwrap_or_default();
    let mut least = Vec::with_capacity(len);
    let mut greatest = Vec::with_capacity(len);
    for block in blocks {
        least.push(to_cell(block.min));
        greatest.push(to_cell(block.max));
    }
    [T::wrap(least.into()), T::wrap(greatest.into())]
}
