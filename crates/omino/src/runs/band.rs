//! The runs of a band of rows, and their provisional labels: one thread's part of the work.

use std::ops::Range;

use omino_machine::{Buffer, Level, bands, dispatch, parallel, split_by};

use super::forest::Forest;
use super::link::{Linker, Scratch, WordRuns};
use super::words::{BLOCK, WORD, ones_through};
use crate::bits::Bits;
use crate::{Control, Error, Result};

/// A run's provisional label and, at worst, a final label of its own.
const BYTES_PER_RUN: usize = 2 * size_of::<u32>();
/// Bands are cut to about this size at most, so that the ids of their runs fit in 32 bits.
const MOST_BAND_CELLS: usize = 1 << 31;

/// Fails unless a band may take so many bytes.
pub type Room<'a> = &'a dyn Fn(usize) -> Result<()>;

/// Runs and provisional labels count from 1 within their band. Run 0 has label 0, and no cells.
pub struct Band {
    pub rows: Range<usize>,
    /// Words in a row.
    stride: usize,
    /// The runs before each word, and after the last.
    bases: Buffer<u32>,
    /// The provisional label of each run.
    pub provisional: Buffer<u32>,
    /// The number of provisional labels.
    pub labels: u32,
    /// The provisional labels of earlier bands.
    pub labels_before: u32,
}

impl Band {
    /// Counts the runs of some rows from their `starts`. They have no labels yet.
    pub fn new(rows: Range<usize>, starts: &[u64], level: Level) -> Result<Self> {
        let mut buffer = Buffer::for_overwrite(starts.len() + 1)?;
        let bases = &mut buffer[..];
        dispatch!(level, _simd => {
            let mut runs = 0;
            for (base, starts) in bases.iter_mut().zip(starts) {
                *base = runs;
                runs += starts.count_ones();
            }
            bases[starts.len()] = runs;
        });
        let stride = starts.len() / rows.len();
        Ok(Self { rows, stride, bases: buffer, provisional: Buffer::default(), labels: 0, labels_before: 0 })
    }

    /// Gives runs that touch one label.
    pub fn join_runs(&mut self, linker: &Linker, starts: &[u64], level: Level, room: Room) -> Result<()> {
        let runs = self.base(self.rows.end);
        room(BYTES_PER_RUN * runs)?;
        self.provisional = Buffer::for_overwrite(runs + 1)?;
        let rows = self.rows.clone();
        let stride = self.stride;
        let first_word = rows.start * stride;
        let bases = &self.bases[..];
        let mut forest = Forest(&mut self.provisional);
        let mut scratch = Scratch::new();
        let mut earlier_rows = Vec::new();
        let runs_from =
            |word: usize| WordRuns { starts: &starts[word - first_word..], bases: &bases[word - first_word..] };
        forest.make_sets(0..1);
        self.labels = dispatch!(level, _simd => {
            for stretch in linker.stretches(rows.clone()) {
                earlier_rows.clear();
                earlier_rows.extend(linker.earlier_rows(stretch.start));
                earlier_rows.retain(|earlier| earlier.back <= stretch.start - rows.start);
                for words in blocks(stretch.start * stride..stretch.end * stride) {
                    forest.make_sets(bases[words.start - first_word] + 1..bases[words.end - first_word] + 1);
                    for (index, &earlier) in earlier_rows.iter().enumerate() {
                        let runs = [runs_from(words.start), runs_from(words.start - earlier.back * stride)];
                        linker.link(words.clone(), earlier, runs, index == 0, &mut scratch, &mut forest);
                    }
                }
            }
            forest.number()
        });
        Ok(())
    }

    /// For each word from a row on, the id that comes just before its first start.
    #[inline(always)]
    pub fn bases_from(&self, row: usize) -> &[u32] {
        &self.bases[(row - self.rows.start) * self.stride..]
    }

    /// The id that comes just before a row's first run.
    #[inline(always)]
    pub fn base(&self, row: usize) -> usize {
        self.bases_from(row)[0] as usize
    }

    /// A run's provisional label, among those of all bands.
    pub fn label_in_grid(&self, run: usize) -> u32 {
        self.labels_before + self.provisional[run]
    }
}

/// Cuts words into blocks for the [`Linker`].
#[inline(always)]
pub fn blocks(words: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    words.clone().step_by(BLOCK).map(move |start| start..words.end.min(start + BLOCK))
}

/// The runs of a whole grid.
pub struct Runs {
    /// The first cell of each run. A cell belongs to the run that starts last at or before it.
    pub starts: Bits,
    pub bands: Vec<Band>,
}

impl Runs {
    /// A plane for the starts of the runs of some cells, which is still to be written.
    pub fn room_for_starts(cells: &Bits, control: &Control) -> Result<Bits> {
        control.require_memory(Self::bytes_before_labels(cells), "finding the regions")?;
        Bits::for_overwrite(cells.rows, cells.width)
    }

    /// The cells, the starts, and a base for each word.
    fn bytes_before_labels(plane: &Bits) -> usize {
        plane.words.len() * (2 * size_of::<u64>() + size_of::<u32>())
    }

    /// Lets `new_band` label the runs of some rows on each thread. It gets their starts, and may have to write them.
    ///
    /// `other_bytes` are held meanwhile, besides the cells.
    pub fn new<R: Send>(
        mut starts: Bits,
        other_bytes: usize,
        control: &Control,
        new_band: impl Fn(Range<usize>, &mut [u64], Room) -> Result<(Band, R)> + Sync,
    ) -> Result<(Self, Vec<R>)> {
        let len = starts.rows * starts.width;
        let threads = control.threads_for(len);
        let band_rows = bands(starts.rows, threads.max(len / MOST_BAND_CELLS + 1));
        let held_bytes = Self::bytes_before_labels(&starts) + other_bytes;
        // Each band supposes that the others need as much as it does.
        let require_memory =
            |bytes: usize| control.require_memory(held_bytes + bytes * band_rows.len(), "finding the regions");
        let band_starts = split_by(&mut starts.words, band_rows.iter().map(|rows| rows.len() * starts.stride));
        let tasks = band_rows.iter().cloned().zip(band_starts);
        let found = parallel(threads, tasks, |(rows, starts)| new_band(rows, starts, &require_memory));
        let (mut bands, results): (Vec<Band>, Vec<R>) = found.into_iter().collect::<Result<_>>()?;

        let mut labels = 0u32;
        for band in &mut bands {
            band.labels_before = labels;
            labels = labels.saturating_add(band.labels);
            if labels == u32::MAX {
                return Err(Error::Limit("the grid has 2^32 regions or more".into()));
            }
        }
        Ok((Self { starts, bands }, results))
    }

    pub fn band_of(&self, row: usize) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.rows.end <= row)]
    }

    /// The provisional label of a cell that takes part, among those of all bands.
    pub fn label_at(&self, offset: usize) -> u32 {
        let width = self.starts.width;
        let row = offset / width;
        let col = offset % width;
        let band = self.band_of(row);
        let word = col / WORD;
        let run = band.bases_from(row)[word] as usize + ones_through(self.starts.row(row)[word], col % WORD);
        band.label_in_grid(run)
    }
}
