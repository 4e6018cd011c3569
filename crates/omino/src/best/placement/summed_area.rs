//! The best placement of a large shape, from a summed-area table (Crow, 1984).
//!
//! The sum under any shape is a signed sum of the table's entries at the shape's corners: four for a rectangle, about
//! 5r for a disc of radius r. The table may wrap, since the true sums fit. This costs cells x corners / lanes.

use std::ops::Range;

use ndarray::Array2;
use omino_machine::{Buffer, bands, dispatch};

use crate::Result;
use crate::best::model::{Model, Solution, perimeter};
use crate::bits::row_ones;

/// Stands for the sum of a placement on a blocked cell. No weight is negative.
const BLOCKED: i64 = -1;
/// The places in a row whose sums stay in the first-level cache.
const PLACES_AT_ONCE: usize = 2048;
/// Entries that are written or read between two looks at the clock.
const CELLS_PER_POLL: usize = 1 << 16;

pub struct Tables {
    stride: usize,
    weights: Buffer<i64>,
    /// Counts of blocked cells, if there are any.
    blocked: Option<Buffer<i64>>,
}

impl Tables {
    /// `None` if the search is to stop before they are made.
    pub fn new(model: &Model) -> Result<Option<Self>> {
        let Model { cells, scaling, context, .. } = model;
        let stride = cells.cols + 1;
        let table_bytes = size_of::<i64>() * stride * (cells.rows + 1);
        let tables = 1 + usize::from(cells.blocked.is_some());
        context.control.require_memory(tables * table_bytes, "placing a large shape")?;

        let level = context.control.level();
        let write_weights = |row: usize, out: &mut [i64]| scaling.write_row(cells, row, out, 0, level);
        let Some(weights) = summed_area_table(model, write_weights)? else { return Ok(None) };
        let Some(bits) = &cells.blocked else { return Ok(Some(Self { stride, weights, blocked: None })) };
        let blocked = summed_area_table(model, |row, out| row_ones(bits.row(row)).for_each(|col| out[col] = 1))?;
        Ok(blocked.map(|blocked| Self { stride, weights, blocked: Some(blocked) }))
    }
}

/// Each entry is the sum of what `write_row` puts in a row of zeros, for the cells above it and to its left.
fn summed_area_table(model: &Model, write_row: impl Fn(usize, &mut [i64])) -> Result<Option<Buffer<i64>>> {
    let stride = model.cells.cols + 1;
    let rows_per_poll = CELLS_PER_POLL.div_ceil(stride);
    let mut table = Buffer::<i64>::zeroed(stride * (model.cells.rows + 1))?;
    for row in 0..model.cells.rows {
        if (row + 1) % rows_per_poll == 0 && model.context.should_stop() {
            return Ok(None);
        }
        let (above, here) = table[row * stride..][..2 * stride].split_at_mut(stride);
        write_row(row, &mut here[1..]);
        let mut left = 0i64;
        for (entry, above) in here.iter_mut().zip(above) {
            left = left.wrapping_add(*entry);
            *entry = left.wrapping_add(*above);
        }
    }
    Ok(Some(table))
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

/// `first_fit` is the first place at which `shape` fits. Without `tables`, it is also the answer.
pub fn place(model: &Model, tables: Option<&Tables>, shape: &Array2<bool>, first_fit: [usize; 2]) -> Solution {
    let (best, finished) = tables.map_or((None, false), |tables| scan(model, tables, shape, first_fit[0]));
    let [top, left] = best.map_or(first_fit, |best| best.top_left);
    let held = shape.indexed_iter().filter(|&(_, &holds)| holds);
    let cells: Vec<_> = held.map(|((row, col), _)| [top + row, left + col]).collect();
    let greatest_sum = best.filter(|_| finished).map_or(cells.len() as i64 * model.scaling.max_weight, |best| best.sum);
    let bound = greatest_sum - perimeter(&cells) as i64 * model.scaling.edge_cost;
    Solution { cells, bound, finished }
}

/// The first best placement from a row on, and whether all were tried.
fn scan(model: &Model, tables: &Tables, shape: &Array2<bool>, first_row: usize) -> (Option<Placement>, bool) {
    let Model { cells, context, .. } = model;
    let corners = Corners::new(shape, tables.stride);
    let rows = cells.rows + 1 - shape.nrows() - first_row;
    let cols = cells.cols + 1 - shape.ncols();
    let bytes_read = (rows * cols).saturating_mul(corners.plus.len() * size_of::<i64>());
    let threads = context.control.threads_for(bytes_read);
    let results = context.parallel(threads, bands(rows, threads), |band| {
        scan_band(model, tables, &corners, first_row + band.start..first_row + band.end, cols)
    });
    let finished = results.iter().all(|&(_, finished)| finished);
    (results.into_iter().filter_map(|(best, _)| best).min_by_key(|best| -best.sum), finished)
}

/// The same for `rows` and the first `cols` columns.
fn scan_band(
    model: &Model,
    tables: &Tables,
    corners: &Corners,
    rows: Range<usize>,
    cols: usize,
) -> (Option<Placement>, bool) {
    let mut sums = vec![0; cols.min(PLACES_AT_ONCE)];
    let mut blocked_cells = sums.clone();
    let mut best = None::<Placement>;
    let mut unpolled_work = 0;
    for (row, first_col) in rows.flat_map(|row| (0..cols).step_by(PLACES_AT_ONCE).map(move |col| (row, col))) {
        if unpolled_work >= CELLS_PER_POLL {
            unpolled_work = 0;
            if model.context.should_stop() {
                return (best, false);
            }
        }
        let sums = &mut sums[..PLACES_AT_ONCE.min(cols - first_col)];
        unpolled_work += sums.len() * corners.plus.len();
        let start = row * tables.stride + first_col;
        let most = dispatch!(model.context.control.level(), _simd => {
            corners.sums(&tables.weights, start, sums);
            if let Some(table) = &tables.blocked {
                corners.sums(table, start, &mut blocked_cells[..sums.len()]);
                for (sum, &blocked) in sums.iter_mut().zip(&blocked_cells) {
                    *sum = if blocked > 0 { BLOCKED } else { *sum };
                }
            }
            sums.iter().fold(BLOCKED, |most, &sum| most.max(sum))
        });
        if most > best.map_or(BLOCKED, |best| best.sum) {
            let col = sums.iter().position(|&sum| sum == most);
            best = col.map(|col| Placement { sum: most, top_left: [row, first_col + col] });
        }
    }
    (best, true)
}
