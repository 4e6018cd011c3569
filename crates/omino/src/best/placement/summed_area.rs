//! The best placement of a large shape, from a summed-area table (Crow, 1984).
//!
//! The sum under any shape is a signed sum of the table's entries at the shape's corners: four for a rectangle, about
//! 5r for a disc of radius r. The table may wrap, since the true sums fit. This costs cells x corners / lanes.

use std::ops::Range;

use ndarray::Array2;
use omino_machine::{Buffer, bands, dispatch};

use crate::Result;
use crate::best::model::{Model, Solution, ValidCells, perimeter};

/// Stands for the sum of a placement on a blocked cell. No weight is negative.
const BLOCKED: i64 = -1;

pub struct Tables {
    stride: usize,
    weights: Buffer<i64>,
    /// Counts of blocked cells, if there are any.
    blocked: Option<Buffer<i64>>,
}

impl Tables {
    pub fn new(model: &Model) -> Result<Self> {
        let Model { cells, scaling, context, .. } = model;
        let stride = cells.cols + 1;
        let table_bytes = size_of::<i64>() * stride * (cells.rows + 1);
        let tables = 1 + usize::from(cells.blocked.is_some());
        context.control.require_memory(tables * table_bytes, "placing a large shape")?;

        let level = context.control.level();
        let weights = summed_area_table(cells, |row, out| scaling.write_row(cells, row, out, 0, level))?;
        let blocked = match &cells.blocked {
            None => None,
            Some(bits) => Some(summed_area_table(cells, |row, out| {
                for (col, flag) in out.iter_mut().enumerate() {
                    *flag = bits.get(row, col).into();
                }
            })?),
        };
        Ok(Self { stride, weights, blocked })
    }
}

/// Each entry is the sum of what `write_row` gives for the cells above it and to its left.
fn summed_area_table(cells: &ValidCells, write_row: impl Fn(usize, &mut [i64])) -> Result<Buffer<i64>> {
    let stride = cells.cols + 1;
    let mut table = Buffer::<i64>::zeroed(stride * (cells.rows + 1))?;
    for row in 0..cells.rows {
        let (above, here) = table[row * stride..][..2 * stride].split_at_mut(stride);
        write_row(row, &mut here[1..]);
        let mut left = 0i64;
        for (entry, above) in here.iter_mut().zip(above) {
            left = left.wrapping_add(*entry);
            *entry = left.wrapping_add(*above);
        }
    }
    Ok(table)
}

/// Offsets into the table that are added and subtracted.
#[derive(Default)]
struct Corners {
    plus: Vec<usize>,
    minus: Vec<usize>,
}

impl Corners {
    fn new(shape: &Array2<bool>, stride: usize) -> Self {
        let holds = |row: usize, col: usize| i8::from(shape.get([row, col]) == Some(&true));
        let mut corners = Self::default();
        for (row, col) in ndarray::indices((shape.nrows() + 1, shape.ncols() + 1)) {
            let up = row.wrapping_sub(1);
            let left = col.wrapping_sub(1);
            let times = holds(row, col) + holds(up, left) - holds(up, col) - holds(row, left);
            let list = if times > 0 { &mut corners.plus } else { &mut corners.minus };
            list.extend(std::iter::repeat_n(row * stride + col, times.unsigned_abs().into()));
        }
        corners
    }

    /// The sums under the shape at consecutive places from `start`. Each row has as many plus as minus corners.
    #[inline(always)]
    fn sums(&self, table: &[i64], start: usize, out: &mut [i64]) {
        out.fill(0);
        for (&plus, &minus) in self.plus.iter().zip(&self.minus) {
            for ((sum, plus), minus) in out.iter_mut().zip(&table[start + plus..]).zip(&table[start + minus..]) {
                *sum = sum.wrapping_add(plus.wrapping_sub(*minus));
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Placement {
    sum: i64,
    top_left: [usize; 2],
}

/// `shape` must fit within the grid's sides.
pub fn place(model: &Model, tables: &Tables, shape: &Array2<bool>) -> Option<Solution> {
    let Model { cells, scaling, context, .. } = model;
    let corners = Corners::new(shape, tables.stride);
    let rows = cells.rows + 1 - shape.nrows();
    let cols = cells.cols + 1 - shape.ncols();
    let bytes_read = (rows * cols).saturating_mul(corners.plus.len() * size_of::<i64>());
    let threads = context.control.threads_for(bytes_read);
    let results =
        context.parallel(threads, bands(rows, threads), |band| scan_band(model, tables, &corners, band, cols));

    let finished = results.iter().all(|&(_, finished)| finished);
    let best = results.into_iter().filter_map(|(best, _)| best).min_by_key(|best| -best.sum)?;
    let [top, left] = best.top_left;
    let held = shape.indexed_iter().filter(|&(_, &holds)| holds);
    let cells: Vec<_> = held.map(|((row, col), _)| [top + row, left + col]).collect();
    let greatest_sum = if finished { best.sum } else { cells.len() as i64 * scaling.max_weight };
    let bound = greatest_sum - perimeter(&cells) as i64 * scaling.edge_cost;
    Some(Solution { cells, bound, finished })
}

/// The first best placement in `rows` and the first `cols` columns, and whether all of them were tried.
fn scan_band(
    model: &Model,
    tables: &Tables,
    corners: &Corners,
    rows: Range<usize>,
    cols: usize,
) -> (Option<Placement>, bool) {
    let mut sums = vec![0; cols];
    let mut blocked_cells = vec![0; cols];
    let mut best = None::<Placement>;
    for row in rows {
        if best.is_some() && model.context.should_stop() {
            return (best, false);
        }
        let most = dispatch!(model.context.control.level(), _simd => {
            corners.sums(&tables.weights, row * tables.stride, &mut sums);
            if let Some(table) = &tables.blocked {
                corners.sums(table, row * tables.stride, &mut blocked_cells);
                for (sum, &blocked) in sums.iter_mut().zip(&blocked_cells) {
                    *sum = if blocked > 0 { BLOCKED } else { *sum };
                }
            }
            sums.iter().fold(BLOCKED, |most, &sum| most.max(sum))
        });
        if most > best.map_or(BLOCKED, |best| best.sum) {
            best = sums.iter().position(|&sum| sum == most).map(|col| Placement { sum: most, top_left: [row, col] });
        }
    }
    (best, true)
}
