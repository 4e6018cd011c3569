//! Counts the single-valued blocks of each value without listing them.
//!
//! Row by row, a bit mask marks the squares that are blocks: single-valued, under a parent that is cut. A handful of
//! values are counted 64 cells at a time, a modest range in a histogram, and anything else by sorting.

use std::cmp::Ordering;
use std::ops::Range;

use omino_machine::{Level, bands, dispatch, parallel};

use super::pyramid::Pyramid;
use super::state::{MIXED, NODATA, SINGLE};
use crate::bits::{pack_row, row_ones};
use crate::cell::Number;
use crate::runs::words::WORD;
use crate::{Control, Value};

/// Up to this many values, a vector pass for each beats looking at the cells one by one.
const FEW_VALUES: usize = 8;
/// Enough for any 16-bit grid.
const WIDEST_HISTOGRAM: i128 = 1 << 17;

pub fn counts<T: Number>(pyramid: &Pyramid, cells: &[T], control: &Control) -> Vec<(Option<Value>, u64)> {
    let threads = control.threads_for(size_of_val(cells));
    let tallies = parallel(threads, 0..threads, |part| {
        let mut tally = Tally::new(pyramid.range);
        for level in pyramid.plan.finest..=pyramid.plan.coarsest {
            if let Some(rows) = bands(pyramid.layers[level].rows, threads).get(part) {
                tally.add_rows(pyramid, level, rows.clone(), cells, control.level());
            }
        }
        tally
    });
    let nodata: u64 = tallies.iter().map(|tally| tally.nodata).sum();
    let mut pairs: Vec<_> = tallies.into_iter().flat_map(Tally::into_pairs).collect();
    pairs.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    let mut counts = Vec::new();
    for group in pairs.chunk_by(|a, b| a.0 == b.0) {
        let (value, _) = group[0];
        counts.push((Some(value.into()), group.iter().map(|&(_, count)| count).sum()));
    }
    if nodata > 0 {
        counts.push((None, nodata));
    }
    counts
}

struct Tally<T> {
    /// Every value that can occur, in order, if they are integers in a modest range; else the values met so far.
    pairs: Vec<(T, u64)>,
    is_histogram: bool,
    nodata: u64,
}

impl<T: Number> Tally<T> {
    fn new(range: Option<(Value, Value)>) -> Self {
        let pairs: Vec<_> = match range {
            Some((Value::Int(low), Value::Int(high))) if high - low < WIDEST_HISTOGRAM => {
                (low..=high).filter_map(|value| Some((T::from_value(value.into())?, 0))).collect()
            }
            _ => Vec::new(),
        };
        Self { is_histogram: !pairs.is_empty(), pairs, nodata: 0 }
    }

    fn into_pairs(self) -> impl Iterator<Item = (T, u64)> {
        self.pairs.into_iter().filter(|&(_, count)| count > 0)
    }

    fn add_rows(&mut self, pyramid: &Pyramid, level: usize, rows: Range<usize>, cells: &[T], simd_level: Level) {
        let layer = &pyramid.layers[level];
        let base = pyramid.plan.base;
        let side = pyramid.plan.side(level) as usize;
        let width = pyramid.layers[0].cols;
        let mut parents = vec![MIXED; layer.cols];
        let words = layer.cols.div_ceil(WORD);
        let mut exposed = vec![0; words];
        let mut blocks = vec![0; words];
        let mut scratch = vec![0; words];
        for row in rows.clone() {
            if row == rows.start || row % base == 0 {
                let above = pyramid.layers.get(level + 1).and_then(|above| above.row(row / base));
                mark_exposed(above, base, &mut parents, &mut exposed, simd_level);
            }
            blocks.copy_from_slice(&exposed);
            if let Some(states) = layer.row(row) {
                self.nodata += keep_equal(states, NODATA, &exposed, &mut blocks, simd_level);
                keep_equal(states, SINGLE, &exposed, &mut blocks, simd_level);
            }
            self.add(&cells[row * side * width..][..width], side, &blocks, &mut scratch, simd_level);
        }
    }

    /// A block's value is that of its first cell, which is among `cells`.
    fn add(&mut self, cells: &[T], side: usize, blocks: &[u64], scratch: &mut [u64], level: Level) {
        let values = row_ones(blocks).map(|col| cells[col * side]);
        if !self.is_histogram {
            for value in values {
                match self.pairs.last_mut() {
                    Some((last, count)) if *last == value => *count += 1,
                    _ => self.pairs.push((value, 1)),
                }
            }
        } else if self.pairs.len() > FEW_VALUES || side > 1 {
            let low = self.pairs[0].0.wrapping_i64();
            // `for_each` makes nested loops of the words and their bits, which `for` does not.
            values.for_each(|value| {
                let (_, count) = &mut self.pairs[value.wrapping_i64().wrapping_sub(low) as usize];
                *count += 1;
            });
        } else if blocks.iter().any(|&word| word != 0) {
            for (value, count) in &mut self.pairs {
                *count +=
                    keep_equal::<T::Bits>(bytemuck::cast_slice(cells), bytemuck::cast(*value), blocks, scratch, level);
            }
        }
    }
}

/// Marks the squares whose parent is cut. Without a layer above, that is all of them.
fn mark_exposed(above: Option<&[u8]>, base: usize, parents: &mut [u8], exposed: &mut [u64], level: Level) {
    #[inline(always)]
    fn repeat_each<const BASE: usize>(above: &[u8], parents: &mut [u8]) -> usize {
        let (groups, _) = parents.as_chunks_mut::<BASE>();
        for (group, &state) in groups.iter_mut().zip(above) {
            *group = [state; BASE];
        }
        groups.len()
    }
    dispatch!(level, simd => {
        if let Some(above) = above {
            let done = match base {
                2 => repeat_each::<2>(above, parents),
                3 => repeat_each::<3>(above, parents),
                _ => 0,
            };
            for (group, &state) in parents[done * base..].chunks_mut(base).zip(&above[done..]) {
                group.fill(state);
            }
        }
        pack_row(simd, parents, parents, exposed, |state, _| state == MIXED);
    });
}

/// Sets `kept` to the bits of `among` whose cell is `value`, and counts them.
fn keep_equal<T: Number>(cells: &[T], value: T, among: &[u64], kept: &mut [u64], level: Level) -> u64 {
    dispatch!(level, simd => {
        pack_row(simd, cells, cells, kept, move |cell, _| cell == value);
        let mut count = 0;
        for (kept, among) in kept.iter_mut().zip(among) {
            *kept &= among;
            count += u64::from(kept.count_ones());
        }
        count
    })
}
