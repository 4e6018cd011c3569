//! Bit planes: one bit a cell, each row padded with zeros to whole 64-bit words. Bit 0 is the leftmost cell.

use std::ops::Range;

use fearless_simd::{mask8x64, prelude::*, u8x64};
use omino_machine::{Buffer, Level, bands, dispatch, parallel, split_by};

use crate::Result;
use crate::cell::Number;
use crate::control::Control;

pub struct Bits {
    pub words: Buffer<u64>,
    pub rows: usize,
    pub width: usize,
    /// Words in a row.
    pub stride: usize,
}

impl Bits {
    pub fn new(rows: usize, width: usize) -> Result<Self> {
        let stride = width.div_ceil(64);
        Ok(Self { words: Buffer::zeroed(rows * stride)?, rows, width, stride })
    }

    /// With any contents, for a caller that writes every word.
    pub fn for_overwrite(rows: usize, width: usize) -> Result<Self> {
        let stride = width.div_ceil(64);
        Ok(Self { words: Buffer::for_overwrite(rows * stride)?, rows, width, stride })
    }

    /// The bytes of a plane of this size.
    pub fn bytes_for(rows: usize, width: usize) -> usize {
        rows * width.div_ceil(64) * size_of::<u64>()
    }

    /// The cells that pass `test`, which should be free of branches.
    pub fn pack<T: Number>(
        cells: &[T],
        width: usize,
        control: &Control,
        test: impl Fn(T) -> bool + Copy + Sync,
    ) -> Result<Self> {
        let rows = cells.len().checked_div(width).unwrap_or(0);
        control.require_memory(Self::bytes_for(rows, width), "marking the cells")?;
        let mut bits = Self::for_overwrite(rows, width)?;
        let threads = control.threads_for(size_of_val(cells));
        parallel(threads, bits.bands_mut(threads), |(rows, words)| {
            let cells = &cells[rows.start * width..rows.end * width];
            pack_rows(control.level(), cells, width, words, test);
        });
        Ok(bits)
    }

    pub fn equal_to<T: Number>(cells: &[T], width: usize, value: T, control: &Control) -> Result<Self> {
        Self::pack(cells, width, control, move |cell| cell == value)
    }

    /// Bands of rows with their words, one for each thread.
    pub fn bands_mut(&mut self, threads: usize) -> Vec<(Range<usize>, &mut [u64])> {
        let bands = bands(self.rows, threads);
        let words = split_by(&mut self.words, bands.iter().map(|rows| rows.len() * self.stride));
        bands.into_iter().zip(words).collect()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.stride..][..self.stride]
    }

    /// The words of some rows.
    #[inline(always)]
    pub fn of_rows(&self, rows: Range<usize>) -> &[u64] {
        &self.words[rows.start * self.stride..rows.end * self.stride]
    }

    #[inline(always)]
    pub fn get(&self, row: usize, col: usize) -> bool {
        self.words[row * self.stride + col / 64] >> (col % 64) & 1 != 0
    }

    pub fn at(&self, offset: usize) -> bool {
        self.get(offset / self.width, offset % self.width)
    }

    /// The offset of the first cell that is set.
    pub fn first(&self) -> Option<usize> {
        first_cell(&self.words, self.width)
    }

    pub fn set_range(&mut self, row: usize, cols: Range<usize>) {
        for (word, mask) in masks(cols) {
            self.words[row * self.stride + word] |= mask;
        }
    }

    pub fn count_range(&self, row: usize, cols: Range<usize>) -> u32 {
        masks(cols).map(|(word, mask)| (self.words[row * self.stride + word] & mask).count_ones()).sum()
    }

    /// The last of some columns in which a row's cell is set.
    pub fn last_in(&self, row: usize, cols: Range<usize>) -> Option<usize> {
        let words = self.row(row);
        masks(cols).rev().find_map(|(word, mask)| Some(word * 64 + (words[word] & mask).checked_ilog2()? as usize))
    }

    pub fn copy(&self) -> Result<Self> {
        let mut copy = Self::for_overwrite(self.rows, self.width)?;
        copy.words.copy_from_slice(&self.words);
        Ok(copy)
    }

    pub fn any(&self) -> bool {
        self.words.iter().any(|&word| word != 0)
    }

    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Replaces each word by `operation(word, other's word)`, which must keep zeros zero.
    pub fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        for (word, &other) in self.words.iter_mut().zip(other.words.iter()) {
            *word = operation(*word, other);
        }
    }

    #[must_use]
    pub fn inverted(mut self) -> Self {
        invert_rows(&mut self.words, self.width);
        self
    }
}

/// Lets `write` fill a few rows of each plane at a time, on threads, so that it reads the cells while they are cached.
///
/// The planes have equally many rows, of `row_bytes` in the grid. Each thread has a state, and those are returned.
pub fn write_in_blocks<const PLANES: usize, S: Default + Send>(
    planes: [&mut Bits; PLANES],
    row_bytes: usize,
    control: &Control,
    write: impl Fn(&mut S, Range<usize>, [&mut [u64]; PLANES]) + Sync,
) -> Vec<S> {
    /// Half of a first-level cache.
    const BLOCK_BYTES: usize = 16 << 10;
    let block_rows = (BLOCK_BYTES / row_bytes.max(1)).max(1);
    let threads = control.threads_for(planes[0].rows * row_bytes);
    let bands = bands(planes[0].rows, threads);
    let strides = planes.each_ref().map(|plane| plane.stride);
    let mut rest = planes.map(|plane| &mut plane.words[..]);
    let tasks: Vec<_> = bands.into_iter().map(|rows| (split_rows(&mut rest, strides, rows.len()), rows)).collect();
    parallel(threads, tasks, |(mut rest, rows)| {
        let mut state = S::default();
        for first in rows.clone().step_by(block_rows) {
            let block = first..rows.end.min(first + block_rows);
            let words = split_rows(&mut rest, strides, block.len());
            write(&mut state, block, words);
        }
        state
    })
}

/// Takes so many rows from the front of each plane.
fn split_rows<'a, const PLANES: usize>(
    planes: &mut [&'a mut [u64]; PLANES],
    strides: [usize; PLANES],
    rows: usize,
) -> [&'a mut [u64]; PLANES] {
    std::array::from_fn(|plane| planes[plane].split_off_mut(..rows * strides[plane]).expect("the planes are alike"))
}

/// The offset of the first cell that is set in whole rows.
pub fn first_cell(words: &[u64], width: usize) -> Option<usize> {
    let word = words.iter().position(|&word| word != 0)?;
    let stride = width.div_ceil(64);
    Some(word / stride * width + word % stride * 64 + words[word].trailing_zeros() as usize)
}

/// The top so many `bits` of a key times 2^64 over the golden ratio.
#[inline(always)]
pub fn fibonacci_hash(key: u64, bits: u32) -> usize {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    (key.wrapping_mul(MULTIPLIER) >> (u64::BITS - bits)) as usize
}

/// Turns the cells of whole rows, and leaves their padding zero.
pub fn invert_rows(words: &mut [u64], width: usize) {
    for word in words.iter_mut() {
        *word = !*word;
    }
    if !width.is_multiple_of(64) {
        for row in words.chunks_exact_mut(width.div_ceil(64)) {
            row[width / 64] &= !(u64::MAX << (width % 64));
        }
    }
}

/// Writes the left neighbour of each cell in some `words` of a plane. The first cell of a row has none.
#[inline(always)]
pub fn shift_right(plane: &[u64], stride: usize, words: Range<usize>, out: &mut [u64]) {
    let out = &mut out[..words.len()];
    let cells = &plane[words.clone()];
    out[0] = cells[0] << 1 | words.start.checked_sub(1).map_or(0, |before| plane[before] >> 63);
    for ((out, word), before) in out[1..].iter_mut().zip(&cells[1..]).zip(cells) {
        *out = word << 1 | before >> 63;
    }
    let mut row_start = words.start.next_multiple_of(stride) - words.start;
    while let Some(word) = out.get_mut(row_start) {
        *word &= !1;
        row_start += stride;
    }
}

/// Writes the cells of whole rows that pass `test`, which should be free of branches.
pub fn pack_rows<T: Copy>(level: Level, cells: &[T], width: usize, words: &mut [u64], test: impl Fn(T) -> bool + Copy) {
    // Rows without padding are as good as one.
    let width = if width.is_multiple_of(64) { cells.len().max(1) } else { width };
    dispatch!(level, simd => {
        for (row, words) in cells.chunks_exact(width).zip(words.chunks_exact_mut(width.div_ceil(64))) {
            pack_row(simd, row, row, words, move |cell, _| test(cell));
        }
    });
}

/// The words that hold these columns, each with the mask of them.
fn masks(cols: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    (cols.start / 64..cols.end.div_ceil(64)).map(move |word| {
        let below = |col: usize| !u64::MAX.unbounded_shl(col.saturating_sub(word * 64).min(64) as u32);
        (word, below(cols.end) & !below(cols.start))
    })
}

/// Each cell's left neighbour, for the words of a row in turn.
#[inline(always)]
pub fn shifted(word: u64, carry: &mut u64) -> u64 {
    word << 1 | std::mem::replace(carry, word >> 63)
}

/// Sets bit `i` of `words` to `test(left[i], right[i])`, and the bits past the end to zero.
#[inline(always)]
pub fn pack_row<S: Simd, T: Copy>(simd: S, left: &[T], right: &[T], words: &mut [u64], test: impl Fn(T, T) -> bool) {
    let (left_blocks, left_rest) = left.as_chunks::<64>();
    let (right_blocks, right_rest) = right.as_chunks::<64>();
    for ((left, right), word) in left_blocks.iter().zip(right_blocks).zip(words.iter_mut()) {
        *word = pack_word(simd, left, right, &test);
    }
    if !left_rest.is_empty() {
        words[left_blocks.len()] = match (left.last_chunk::<64>(), right.last_chunk::<64>()) {
            (Some(left), Some(right)) => pack_word(simd, left, right, &test) >> (64 - left_rest.len()),
            _ => pack_word(simd, left_rest, right_rest, &test),
        };
    }
}

/// The same for at most 64 cells.
#[inline(always)]
pub fn pack_word<S: Simd, T: Copy>(simd: S, left: &[T], right: &[T], test: &impl Fn(T, T) -> bool) -> u64 {
    let mut flags = [0; 64];
    for ((flag, &left), &right) in flags.iter_mut().zip(left).zip(right) {
        *flag = -i8::from(test(left, right));
    }
    mask8x64::from_slice(simd, &flags).to_bitmask()
}

/// One byte for each bit of `word`: `one` or zero.
#[inline(always)]
pub fn unpack_word<S: Simd>(simd: S, word: u64, one: u8) -> [u8; 64] {
    *mask8x64::from_bitmask(simd, word).select(u8x64::splat(simd, one), u8x64::splat(simd, 0))
}

/// For each set bit, the mask of all bits up to and including it.
#[inline(always)]
pub fn prefixes(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let through = (word != 0).then(|| word ^ (word - 1));
        word &= word.wrapping_sub(1);
        through
    })
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// The positions of a row's set bits, leftmost first.
#[inline(always)]
pub fn row_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}
