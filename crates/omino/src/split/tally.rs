//! Counts the single-valued blocks of each value without listing them.
//!
//! Row by row, a bit mask marks the squares that are blocks: single-valued, under a parent that is cut. A handful of
//! values are counted 64 cells at a time, a modest range in a histogram, and anything else by `frequencies`.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x32};
use omino_machine::{Level, bands, dispatch, parallel};

use super::frequencies::Frequencies;
use super::pyramid::Pyramid;
use super::state::{MIXED, NODATA, SINGLE};
use crate::bits::{ones, pack_row};
use crate::cell::Number;
use crate::runs::words::WORD;
use crate::{Control, Result, Value};

/// Up to this many values, a vector pass for each beats looking at the cells one by one.
const FEW_VALUES: usize = 8;
/// Enough for any 16-bit grid.
const WIDEST_HISTOGRAM: usize = 1 << 16;
/// Neighbours are often equal, so they add to different copies of a count, and need not wait for each other.
const COPIES: usize = 4;
/// From this many blocks in a word, it is quicker to count all its cells and take the others off again.
const MOST_OF_A_WORD: u32 = 44;

/// A value, or `None` for nodata, and its number of blocks.
pub type Count = (Option<Value>, u64);

pub fn counts<T: Number>(pyramid: &Pyramid, cells: &[T], control: &Control) -> Result<Vec<Count>> {
    let threads = control.threads_for(size_of_val(cells));
    // Each thread supposes that the others need as much as it does.
    let room = |bytes: usize| control.require_memory(bytes * threads, "counting the blocks of each value");
    let tallies = parallel(threads, 0..threads, |part| -> Result<_> {
        let mut tally = Tally::new(pyramid.range, cells.len());
        for level in pyramid.plan.finest..=pyramid.plan.coarsest {
            if let Some(rows) = bands(pyramid.layers[level].rows, threads).get(part) {
                tally.add_rows(pyramid, level, rows.clone(), cells, control.level(), &room)?;
            }
        }
        Ok((tally.nodata, tally.into_frequencies().into_sorted()))
    });
    let (nodata, parts): (Vec<u64>, Vec<_>) = tallies.into_iter().collect::<Result<_>>()?;
    let pairs = Frequencies::merge(parts);
    let bytes = pairs.len() * (size_of::<Count>() + size_of::<(T, u64)>());
    control.require_memory(bytes, "counting the blocks of each value")?;
    let nodata = nodata.into_iter().sum();
    let of_values = pairs.into_iter().map(|(value, blocks)| (Some(value.into()), blocks));
    Ok(of_values.chain((nodata > 0).then_some((None, nodata))).collect())
}

struct Tally<T> {
    /// A count for each value from `low` on, if they are integers in a modest range.
    histogram: Vec<[u64; COPIES]>,
    low: i128,
    /// Of any other values.
    frequencies: Frequencies<T>,
    nodata: u64,
}

impl<T: Number> Tally<T> {
    fn new(range: Option<(Value, Value)>, cells: usize) -> Self {
        let (low, bins) = match range {
            Some((Value::Int(low), Value::Int(high))) if high - low < WIDEST_HISTOGRAM.min(cells) as i128 => {
                (low, (high - low + 1) as usize)
            }
            _ => (0, 0),
        };
        let frequencies = Frequencies::new(if bins == 0 { cells } else { 0 });
        Self { histogram: vec![[0; COPIES]; bins], low, frequencies, nodata: 0 }
    }

    fn value_of(low: i128, bin: usize) -> T {
        T::from_value((low + bin as i128).into()).expect("the range is that of some cells")
    }

    fn into_frequencies(mut self) -> Frequencies<T> {
        for (bin, copies) in self.histogram.iter().enumerate() {
            self.frequencies.append(Self::value_of(self.low, bin), copies.iter().sum());
        }
        self.frequencies
    }

    fn add_rows(
        &mut self,
        pyramid: &Pyramid,
        level: usize,
        rows: Range<usize>,
        cells: &[T],
        simd_level: Level,
        room: &dyn Fn(usize) -> Result<()>,
    ) -> Result<()> {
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
            self.frequencies.tidy(room)?;
        }
        Ok(())
    }

    /// A block's value is that of its first cell, which is among `cells`.
    fn add(&mut self, cells: &[T], side: usize, blocks: &[u64], scratch: &mut [u64], level: Level) {
        if self.histogram.is_empty() {
            self.frequencies.add_marked(cells, side, blocks);
        } else if self.histogram.len() > FEW_VALUES || side > 1 {
            self.add_to_histogram(cells, side, blocks);
        } else if blocks.iter().any(|&word| word != 0) {
            for (bin, copies) in self.histogram.iter_mut().enumerate() {
                let value = bytemuck::cast(Self::value_of(self.low, bin));
                copies[0] += keep_equal::<T::Bits>(bytemuck::cast_slice(cells), value, blocks, scratch, level);
            }
        }
    }

    fn add_to_histogram(&mut self, cells: &[T], side: usize, blocks: &[u64]) {
        let low = self.low as i64;
        let bin_of = |cell: T| cell.wrapping_i64().wrapping_sub(low) as usize;
        let histogram = &mut self.histogram[..];
        for (cells, &blocks) in cells.chunks(WORD * side).zip(blocks) {
            if side > 1 || blocks.count_ones() < MOST_OF_A_WORD || cells.len() < WORD {
                for bit in ones(blocks) {
                    histogram[bin_of(cells[bit * side])][bit % COPIES] += 1;
                }
                continue;
            }
            for group in cells.as_chunks::<COPIES>().0 {
                for (copy, &cell) in group.iter().enumerate() {
                    histogram[bin_of(cell)][copy] += 1;
                }
            }
            for bit in ones(!blocks) {
                histogram[bin_of(cells[bit])][bit % COPIES] -= 1;
            }
        }
    }
}

/// Marks the squares whose parent is cut. Without a layer above, that is all of them.
fn mark_exposed(above: Option<&[u8]>, base: usize, parents: &mut [u8], exposed: &mut [u64], level: Level) {
    /// A vector of states fills two of children.
    #[inline(always)]
    fn repeat_twice<S: Simd>(simd: S, above: &[u8], parents: &mut [u8]) -> usize {
        const LANES: usize = 32;
        let (groups, _) = parents.as_chunks_mut::<{ 2 * LANES }>();
        for (group, states) in groups.iter_mut().zip(above.as_chunks::<LANES>().0) {
            let states = u8x32::from_slice(simd, states);
            *group = *states.zip_low(states).combine(states.zip_high(states));
        }
        groups.len() * LANES
    }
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
                2 => repeat_twice(simd, above, parents),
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
