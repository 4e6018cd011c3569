//! Lists the blocks, depth first, with their statistics.

use super::pyramid::Pyramid;
use super::state::{MIXED, NODATA, SINGLE};
use crate::cell::{Number, with_numbers};
use crate::{Grid, Value};

/// One block. Its statistics skip nodata, and are `None` if it holds nothing else.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Block {
    /// Its first row.
    pub row: usize,
    /// Its first column.
    pub col: usize,
    /// Its rows within the grid.
    pub height: usize,
    /// Its columns within the grid.
    pub width: usize,
    /// Its side before clipping, a power of the base.
    pub side: u64,
    /// The least value.
    pub min: Option<Value>,
    /// The greatest value.
    pub max: Option<Value>,
    /// The mean value.
    pub mean: Option<f64>,
}

pub fn blocks<'a>(grid: &'a Grid, pyramid: &'a Pyramid) -> impl Iterator<Item = Block> {
    let plan = pyramid.plan;
    let rows = grid.layout.rows();
    let cols = grid.layout.width();
    // The squares of a level that share a parent with the one at `row` and `col`, which is the first of them.
    let siblings = move |level: usize, row: usize, col: usize| {
        let side = plan.side(level);
        let span = |first: usize, len: usize| first..((len as u64).div_ceil(side) as usize).min(first + plan.base);
        let cols = span(col, cols);
        span(row, rows).flat_map(move |row| cols.clone().map(move |col| (row, col)))
    };
    // The squares still to visit on each level, from the root down.
    let mut stack = vec![siblings(plan.root, 0, 0)];
    std::iter::from_fn(move || {
        loop {
            let Some((row, col)) = stack.last_mut()?.next() else {
                stack.pop();
                continue;
            };
            let level = plan.root + 1 - stack.len();
            let state = pyramid.layers.get(level).map_or(MIXED, |layer| layer.state(row, col));
            if state == MIXED && level > plan.finest {
                stack.push(siblings(level - 1, row * plan.base, col * plan.base));
                continue;
            }
            let side = plan.side(level);
            let [row, col] = [row, col].map(|index| (index as u64 * side) as usize);
            let [height, width] = [rows - row, cols - col].map(|left| side.min(left as u64) as usize);
            let mut block = Block { row, col, height, width, side, min: None, max: None, mean: None };
            if state == SINGLE {
                let value = grid.value_at(row * cols + col);
                block.min = Some(value);
                block.max = Some(value);
                block.mean = Some(value.to_f64());
            } else if state != NODATA {
                with_numbers!(&grid.cells, cells => add_statistics(&mut block, cells, pyramid));
            }
            return Some(block);
        }
    })
}

fn add_statistics<T: Number>(block: &mut Block, cells: &[T], pyramid: &Pyramid) {
    let layer = &pyramid.layers[0];
    let mut low = T::HIGHEST;
    let mut high = T::LOWEST;
    let mut count = 0u64;
    let mut integer_sum = 0;
    let mut float_sum = 0.0;
    for row in block.row..block.row + block.height {
        for col in block.col..block.col + block.width {
            if layer.state(row, col) == NODATA {
                continue;
            }
            let cell = cells[row * layer.cols + col];
            low = low.lesser(cell);
            high = high.greater(cell);
            count += 1;
            match cell.into() {
                Value::Int(int) => integer_sum += int,
                Value::Float(float) => float_sum += float,
            }
        }
    }
    block.min = Some(low.into());
    block.max = Some(high.into());
    block.mean = Some((integer_sum as f64 + float_sum) / count as f64);
}
