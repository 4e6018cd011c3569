//! Lists where the unbroken stretches of a row begin and end. A run that bridges gaps has several.

use std::ops::Range;

use super::words::{BLOCK, WORD, left_neighbours, nonzero_words, right_neighbours, without_first_one};

/// This many columns are written at a time, needed or not, so that the loop is predictable.
const BATCH: usize = 4;

pub struct Stretches {
    /// The cells that are in one stretch with their left neighbours, in a block and in the word after it.
    continuing: [u64; BLOCK + 1],
    /// The first cells and the last ones, together.
    ends: [u64; BLOCK],
    indices: [u8; BLOCK],
    firsts: Vec<u32>,
    lasts: Vec<u32>,
    /// The first column of the stretch that goes on after the latest block.
    unfinished: Option<u32>,
}

impl Stretches {
    pub fn new() -> Self {
        Self {
            continuing: [0; BLOCK + 1],
            ends: [0; BLOCK],
            indices: [0; BLOCK],
            firsts: Vec::new(),
            lasts: Vec::new(),
            unfinished: None,
        }
    }

    /// The first and last columns of those that end in a block of a row's `words`. Blocks must come in order.
    #[inline(always)]
    pub fn find(&mut self, row_cells: &[u64], row_starts: &[u64], words: Range<usize>) -> (&[u32], &[u32]) {
        let len = words.len();
        let cells = &row_cells[words.start..row_cells.len().min(words.end + 1)];
        let starts = &row_starts[words.start..][..cells.len()];
        let before = words.start.checked_sub(1).map_or(0, |word| row_cells[word]);
        let continuing = &mut self.continuing[..=len];
        continuing[0] = cells[0] & left_neighbours(cells[0], before) & !starts[0];
        continuing[len] = 0;
        for (((out, &here), &before), starts) in
            continuing[1..].iter_mut().zip(&cells[1..]).zip(cells).zip(&starts[1..])
        {
            *out = here & left_neighbours(here, before) & !starts;
        }
        let cells = &cells[..len];
        let ends = &mut self.ends[..len];
        for word in 0..len {
            ends[word] = cells[word] & !(continuing[word] & right_neighbours(continuing[word], continuing[word + 1]));
        }

        let room = WORD * len + 1;
        if self.firsts.len() < room {
            self.firsts.resize(room, 0);
            self.lasts.resize(room, 0);
        }
        let firsts = &mut self.firsts[..];
        let lasts = &mut self.lasts[..];
        firsts[0] = self.unfinished.unwrap_or(0);
        let mut first_count = usize::from(self.unfinished.is_some());
        let mut last_count = 0;
        for &word in nonzero_words(ends, &mut self.indices) {
            let word = usize::from(word);
            let mut first_cells = cells[word] & !continuing[word];
            let mut last_cells = cells[word] & !right_neighbours(continuing[word], continuing[word + 1]);
            let (first_batches, _) = firsts[first_count..][..WORD].as_chunks_mut::<BATCH>();
            let (last_batches, _) = lasts[last_count..][..WORD].as_chunks_mut::<BATCH>();
            first_count += first_cells.count_ones() as usize;
            last_count += last_cells.count_ones() as usize;
            let col = (WORD * (words.start + word)) as u32;
            for (first_batch, last_batch) in first_batches.iter_mut().zip(last_batches) {
                take_batch(&mut first_cells, col, first_batch);
                take_batch(&mut last_cells, col, last_batch);
                if first_cells | last_cells == 0 {
                    break;
                }
            }
        }
        self.unfinished = (first_count > last_count).then(|| firsts[last_count]);
        (&firsts[..last_count], &lasts[..last_count])
    }
}

/// Moves the first few cells of the word at `col` to a batch of columns.
#[inline(always)]
fn take_batch(cells: &mut u64, col: u32, batch: &mut [u32; BATCH]) {
    for column in batch {
        *column = col + cells.trailing_zeros();
        *cells = without_first_one(*cells);
    }
}
