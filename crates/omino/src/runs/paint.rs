//! Writes each cell's label, eight cells at a time: their start bits pick lanes from the labels of the next runs.

use bytemuck::{Pod, cast, cast_slice, try_cast_slice_mut};
use fearless_simd::{prelude::*, u8x32};
use omino_machine::{dispatch, parallel, split_by};

use super::band::Band;
use super::components::Components;
use super::words::{WORD, ones_through};

/// The labels in a vector.
const LANES: usize = 8;
const LABEL_BYTES: usize = size_of::<u32>();
/// The labels that one word can need: that of the run before it, one for each cell, and the rest of a vector.
const WINDOW: usize = WORD + LANES;

/// The bytes of a vector, for each pattern of a bit a lane.
type Lookup = [[u8; LANES * LABEL_BYTES]; 1 << LANES];

/// For eight start bits, the shuffle that gives each cell its run's label, counted from the first cell's.
static SHUFFLES: Lookup = lookup(Kind::Shuffle);
/// For eight cell bits, all ones in the bytes of the cells that take part.
static MASKS: Lookup = lookup(Kind::Mask);

enum Kind {
    Shuffle,
    Mask,
}

const fn lookup(kind: Kind) -> Lookup {
    let mut table = [[0; LANES * LABEL_BYTES]; 1 << LANES];
    let mut bits = 0;
    while bits < table.len() {
        let mut byte = 0;
        while byte < LANES * LABEL_BYTES {
            let lane = byte / LABEL_BYTES;
            let is_set = bits >> lane & 1 == 1;
            // The first cell's own start is counted in where the vector is loaded from.
            let later_starts = ones_through(bits as u64, lane) - ones_through(bits as u64, 0);
            table[bits][byte] = match kind {
                Kind::Shuffle => (LABEL_BYTES * later_starts + byte % LABEL_BYTES) as u8,
                Kind::Mask if is_set => u8::MAX,
                Kind::Mask => 0,
            };
            byte += 1;
        }
        bits += 1;
    }
    table
}

impl Components {
    /// Writes each cell's label, or the label's entry in `numbers`, and 0 for the cells that take no part.
    pub fn paint<L: Pod + Send>(&self, numbers: Option<&[u32]>, out: &mut [L], convert: impl Fn(u32) -> L + Sync) {
        let width = self.cells.width;
        let parts = split_by(out, self.runs.bands.iter().map(|band| band.rows.len() * width));
        parallel(self.threads(), self.runs.bands.iter().zip(parts), |(band, out)| {
            let mut labels = Vec::new();
            let mut unconverted = Vec::new();
            for (row, out) in band.rows.clone().zip(out.chunks_exact_mut(width)) {
                if size_of::<L>() == LABEL_BYTES
                    && let Ok(out) = try_cast_slice_mut(out)
                {
                    self.paint_row(band, row, numbers, &mut labels, out);
                } else {
                    unconverted.resize(width, 0);
                    self.paint_row(band, row, numbers, &mut labels, &mut unconverted);
                    for (out, &label) in out.iter_mut().zip(&unconverted) {
                        *out = convert(label);
                    }
                }
            }
        });
    }

    /// `labels` is scratch space, for the label of each run of the row.
    fn paint_row(&self, band: &Band, row: usize, numbers: Option<&[u32]>, labels: &mut Vec<u32>, out: &mut [u32]) {
        let provisional = &band.provisional[band.base(row)..=band.base(row + 1)];
        let final_labels = self.final_labels_of(band);
        labels.resize(labels.len().max(provisional.len() + WINDOW), 0);
        for (label, &provisional) in labels.iter_mut().zip(provisional) {
            *label = final_labels[provisional as usize];
        }
        if let Some(numbers) = numbers {
            for label in &mut labels[..provisional.len()] {
                *label = numbers[*label as usize];
            }
        }
        let cells = self.cells.row(row);
        let starts = self.runs.starts.row(row);
        let (blocks, rest) = out.as_chunks_mut();
        dispatch!(self.control.level(), simd => {
            let mut labels = &labels[..];
            for ((block, &cells), &starts) in blocks.iter_mut().zip(cells).zip(starts) {
                paint_word(simd, cells, starts, labels, block);
                labels = &labels[starts.count_ones() as usize..];
            }
            if !rest.is_empty() {
                let mut block = [0; WORD];
                paint_word(simd, cells[blocks.len()], starts[blocks.len()], labels, &mut block);
                rest.copy_from_slice(&block[..rest.len()]);
            }
        });
    }
}

/// `labels` begins with that of the run before the word's first start.
#[inline(always)]
fn paint_word<S: Simd>(simd: S, cells: u64, starts: u64, labels: &[u32], out: &mut [u32; WORD]) {
    let labels = &labels[..WINDOW];
    if cells == 0 {
        return out.fill(0);
    }
    let (vectors, _) = out.as_chunks_mut::<LANES>();
    for (index, out) in vectors.iter_mut().enumerate() {
        let first_cell = LANES * index;
        let look_up =
            |table: &Lookup, word: u64| u8x32::from_slice(simd, &table[usize::from((word >> first_cell) as u8)]);
        let first_run = ones_through(starts, first_cell);
        let next_labels = u8x32::from_slice(simd, cast_slice(&labels[first_run..first_run + LANES]));
        *out = cast(*(next_labels.swizzle_dyn(look_up(&SHUFFLES, starts)) & look_up(&MASKS, cells)));
    }
}
