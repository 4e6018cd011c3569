//! The runs of a band of rows, and their provisional labels: one thread's part of the work.

use std::ops::Range;

use omino_machine::{Buffer, dispatch};

use super::forest::Forest;
use super::link::{Linker, RowRuns};
use crate::bits::Bits;
use crate::{Control, Result};

/// A run's provisional label and, at worst, a final label of its own.
const BYTES_PER_RUN: usize = 2 * size_of::<u32>();
const BYTES_PER_ROW: usize = size_of::<u32>();

/// Runs and provisional labels count from 1 within their band. Run 0 has label 0, and no cells.
pub struct Band {
    pub rows: Range<usize>,
    /// The runs before each row, and after the last.
    runs_before: Vec<u32>,
    /// The provisional label of each run.
    pub provisional: Buffer<u32>,
    /// The number of provisional labels.
    pub labels: u32,
    /// The provisional labels of earlier bands.
    pub labels_before: u32,
}

impl Band {
    /// Writes the `starts` of a band's runs, and joins those that touch. `require_memory` checks the bytes this needs.
    pub fn new(
        linker: &mut Linker,
        rows: Range<usize>,
        starts: &mut [u64],
        control: &Control,
        require_memory: &dyn Fn(usize) -> Result<()>,
    ) -> Result<Self> {
        let stride = linker.stride();
        let level = control.level();
        let mut runs = 0;
        let mut runs_before = Vec::with_capacity(rows.len() + 1);
        runs_before.push(runs);
        dispatch!(level, _simd => {
            for (row, starts) in rows.clone().zip(starts.chunks_exact_mut(stride)) {
                runs += linker.find_starts(row, starts);
                runs_before.push(runs);
            }
        });
        require_memory(BYTES_PER_RUN * runs as usize + BYTES_PER_ROW * rows.len())?;

        let mut provisional = Buffer::zeroed(runs as usize + 1)?;
        let mut forest = Forest(&mut provisional);
        let runs_of = |row: usize| {
            let index = row - rows.start;
            RowRuns { starts: &starts[index * stride..][..stride], base: runs_before[index] }
        };
        let labels = dispatch!(level, _simd => {
            for (index, row) in rows.clone().enumerate() {
                forest.make_sets(runs_before[index] + 1..runs_before[index + 1] + 1);
                let mut is_first_link = true;
                for earlier in linker.earlier_rows(row).filter(|earlier| earlier.row >= rows.start) {
                    linker.link(row, earlier, runs_of(row), runs_of(earlier.row), is_first_link, &mut forest);
                    is_first_link = false;
                }
            }
            forest.number()
        });
        Ok(Self { rows, runs_before, provisional, labels, labels_before: 0 })
    }

    /// The id that comes just before a row's first run.
    #[inline(always)]
    pub fn base(&self, row: usize) -> usize {
        self.runs_before[row - self.rows.start] as usize
    }

    /// A run's provisional label, among those of all bands.
    pub fn label_in_grid(&self, run: usize) -> u32 {
        self.labels_before + self.provisional[run]
    }
}

/// The runs of a whole grid.
pub struct Runs {
    /// The first cell of each run. A cell belongs to the run that starts last at or before it.
    pub starts: Bits,
    pub bands: Vec<Band>,
}

impl Runs {
    pub fn band_of(&self, row: usize) -> &Band {
        &self.bands[self.bands.partition_point(|band| band.rows.end <= row)]
    }

    /// The provisional label of a cell that takes part, among those of all bands.
    pub fn label_at(&self, offset: usize) -> u32 {
        let width = self.starts.width;
        let row = offset / width;
        let col = offset % width;
        let band = self.band_of(row);
        // Counted from the nearer end, since wrapping asks about both ends of every row.
        let run = if col < width / 2 {
            band.base(row) + self.starts.count_range(row, 0..col + 1) as usize
        } else {
            band.base(row + 1) - self.starts.count_range(row, col + 1..width) as usize
        };
        band.label_in_grid(run)
    }
}
