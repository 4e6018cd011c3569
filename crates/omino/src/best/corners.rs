//! The best placement of a large shape, from a summed-area table (Crow, 1984).
//!
//! The sum under any shape is a signed sum of the table's entries at the shape's corners: four for a rectangle, about
//! 5r for a disc of radius r. The table may wrap, since the true sums fit. This costs cells x corners / lanes.

use std::ops::Range;

use ndarray::Array2;
use omino_machine::{Buffer, bands, dispatch};

use super::{Found, Problem, perimeter};
use crate::Result;

pub struct Tables {
    stride: usize,
    weights: Buffer<i64>,
    /// Counts of blocked cells, if there are any.
    blocked: Option<Buffer<i64>>,
}

impl Tables {
    pub fn new(problem: &Problem) -> Result<Self> {
        let Problem { terrain, weights, context } = problem;
        let (stride, tables) = (terrain.cols + 1, 1 + usize::from(terrain.blocked.is_some()));
        context.control.require_memory(tables * 8 * stride * (terrain.rows + 1), "placing a large shape")?;
        let summed = |write_row: &dyn Fn(usize, &mut [i64])| -> Result<_> {
            let mut table = Buffer::<i64>::zeroed(stride * (terrain.rows + 1))?;
            for row in 0..terrain.rows {
                let (above, here) = table[row * stride..][..2 * stride].split_at_mut(stride);
                write_row(row, &mut here[1..]);
                let mut left = 0i64;
                for (entry, above) in here.iter_mut().zip(above) {
                    left = left.wrapping_add(*entry);
                    *entry = left.wrapping_add(*above);
                }
            }
            Ok(table)
        };
        let blocked = terrain.blocked.as_ref().map(|bits| {
            summed(&|row, out| out.iter_mut().enumerate().for_each(|(col, flag)| *flag = bits.get(row, col).into()))
        });
        let weights = summed(&|row, out| weights.write_row(terrain, row, out, 0, context.control.level()))?;
        Ok(Self { stride, weights, blocked: blocked.transpose()? })
    }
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
            let (up, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
            let sign = holds(row, col) + holds(up, left) - holds(up, col) - holds(row, left);
            let side = if sign > 0 { &mut corners.plus } else { &mut corners.minus };
            side.extend(std::iter::repeat_n(row * stride + col, sign.unsigned_abs().into()));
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

/// `shape` must fit within the grid's sides.
pub fn place(problem: &Problem, tables: &Tables, shape: &Array2<bool>) -> Option<Found> {
    let Problem { terrain, weights, context } = problem;
    let corners = Corners::new(shape, tables.stride);
    let (rows, cols) = (terrain.rows + 1 - shape.nrows(), terrain.cols + 1 - shape.ncols());
    let scan_band = |band: Range<usize>| {
        let (mut sums, mut blocked, mut best) = (vec![0; cols], vec![0; cols], None::<(i64, [usize; 2])>);
        for row in band {
            if best.is_some() && context.should_stop() {
                return (best, false);
            }
            let most = dispatch!(context.control.level(), _simd => {
                corners.sums(&tables.weights, row * tables.stride, &mut sums);
                if let Some(table) = &tables.blocked {
                    corners.sums(table, row * tables.stride, &mut blocked);
                    sums.iter_mut().zip(&blocked).for_each(|(sum, &blocked)| *sum = if blocked > 0 { -1 } else { *sum });
                }
                sums.iter().fold(-1, |most, &sum| most.max(sum))
            });
            if most > best.map_or(-1, |(sum, _)| sum) {
                best = sums.iter().position(|&sum| sum == most).map(|col| (most, [row, col]));
            }
        }
        (best, true)
    };
    let threads = context.control.threads_for((rows * cols).saturating_mul(corners.plus.len() * 8));
    let results = context.parallel(threads, bands(rows, threads), scan_band);
    let finished = results.iter().all(|&(_, finished)| finished);
    let (sum, [top, left]) = results.into_iter().filter_map(|(best, _)| best).min_by_key(|&(sum, _)| -sum)?;
    let cells: Vec<_> =
        shape.indexed_iter().filter(|&(_, &holds)| holds).map(|((row, col), _)| [top + row, left + col]).collect();
    let most = if finished { sum } else { cells.len() as i64 * weights.top };
    Some(Found { bound: most - perimeter(&cells) as i64 * weights.edge, cells, finished })
}
