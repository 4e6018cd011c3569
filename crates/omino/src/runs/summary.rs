//! Figures about each component, gathered from its runs with no label image.

use bytemuck::Pod;
use omino_machine::{Buffer, dispatch, parallel, split_by};

use super::band::{Band, blocks};
use super::components::Components;
use super::stretches::Stretches;
use super::words::{WORD, bit_at, ones_through, run_starts};
use crate::Result;
use crate::bits::ones;
use crate::topology::Axis;

/// Unbroken cells of one component in a row.
#[derive(Clone, Copy)]
pub struct Run {
    pub row: usize,
    /// Its first cell's slice, line and column.
    pub place: [u32; 3],
    pub len: u32,
}

impl Run {
    pub fn cols(self) -> std::ops::Range<usize> {
        self.place[2] as usize..(self.place[2] + self.len) as usize
    }
}

impl Components {
    /// A summary for each label, from 0. Each starts as zeros, and takes runs by `add` and summaries by `merge`.
    pub fn summarise<S: Pod + Send>(
        &self,
        add: impl Fn(&mut S, Run) + Copy + Sync,
        merge: impl Fn(&mut S, &S),
    ) -> Result<Buffer<S>> {
        self.merge_bands(merge, |band, summaries| {
            self.visit_band(
                band,
                #[inline(always)]
                move |provisional, run| add(&mut summaries[provisional as usize - 1], run),
            );
        })
    }

    /// As [`summarise`](Self::summarise), but quicker: `add` gets runs that are cut between words, as an offset and a length.
    pub(super) fn summarise_pieces<S: Pod + Send>(
        &self,
        add: impl Fn(&mut S, usize, u32) + Sync,
        merge: impl Fn(&mut S, &S),
    ) -> Result<Buffer<S>> {
        self.merge_bands(merge, |band, summaries| {
            let provisional = &band.provisional[..];
            dispatch!(self.control.level(), _simd => {
                let mut base = 0;
                for row in band.rows.clone() {
                    let words = self.cells.row(row).iter().zip(self.runs.starts.row(row));
                    for ((&cells, &starts), offset) in words.zip((row * self.cells.width..).step_by(WORD)) {
                        let firsts = starts | run_starts(cells);
                        let lasts = cells & !((cells & !firsts) >> 1);
                        for (first, last) in ones(firsts).zip(ones(lasts)) {
                            let label = provisional[base + ones_through(starts, first)];
                            add(&mut summaries[label as usize - 1], offset + first, (last - first + 1) as u32);
                        }
                        base += starts.count_ones() as usize;
                    }
                }
            });
        })
    }

    /// As [`summarise`](Self::summarise), but `add` gets the places of only some cells. Among them is every cell that
    /// has none of its component just before it on any axis, and so the first cell in any order of the axes.
    pub(super) fn summarise_corners<S: Pod + Send>(
        &self,
        add: impl Fn(&mut S, [usize; 3]) + Sync,
        merge: impl Fn(&mut S, &S),
    ) -> Result<Buffer<S>> {
        let height = self.topology.layout.sides[1];
        let joins_slices = self.topology.axes[0] != Axis::Cut;
        // The cells that are joined to the one above, and to the one behind. Some may be missing.
        let joined = |row: usize, line: usize| match &self.likeness {
            Some(likeness) => [Some(likeness.above.row(row)), joins_slices.then(|| likeness.behind.row(row))],
            None if self.is_keyed => [None; 2],
            None => [
                (line > 0).then(|| self.cells.row(row - 1)),
                (joins_slices && row >= height).then(|| self.cells.row(row - height)),
            ],
        };
        self.merge_bands(merge, |band, summaries| {
            let provisional = &band.provisional[..];
            let no_cells = vec![0; self.cells.stride];
            dispatch!(self.control.level(), _simd => {
                for row in band.rows.clone() {
                    let slice = row / height;
                    let line = row % height;
                    let [above, behind] = joined(row, line).map(|cells| cells.unwrap_or(&no_cells));
                    let words = self.runs.starts.row(row).iter().zip(above).zip(behind);
                    let mut base = band.base(row);
                    for (word, ((&starts, above), behind)) in words.enumerate() {
                        for bit in ones(starts & !(above | behind)) {
                            let label = provisional[base + ones_through(starts, bit)];
                            add(&mut summaries[label as usize - 1], [slice, line, WORD * word + bit]);
                        }
                        base += starts.count_ones() as usize;
                    }
                }
            });
        })
    }

    /// Lets `summarise_band` fill a summary for each provisional label, and merges those of each component.
    pub(super) fn merge_bands<S: Pod + Send>(
        &self,
        merge: impl Fn(&mut S, &S),
        summarise_band: impl Fn(&Band, &mut [S]) + Sync,
    ) -> Result<Buffer<S>> {
        self.control.require_memory(self.final_labels.len() * size_of::<S>(), "measuring the regions")?;
        let mut buffer = Buffer::zeroed(self.final_labels.len())?;
        let parts = split_by(&mut buffer[1..], self.runs.bands.iter().map(|band| band.labels as usize));
        parallel(self.threads(), self.runs.bands.iter().zip(parts), |(band, part)| summarise_band(band, part));

        // No final label is above its first provisional one, so a summary moves only to a place that has been read.
        let summaries = &mut buffer[..];
        let mut last_label = 0;
        for (provisional, &label) in self.final_labels.iter().enumerate().skip(1) {
            let summary = summaries[provisional];
            if label > last_label {
                summaries[label as usize] = summary;
                last_label = label;
            } else {
                merge(&mut summaries[label as usize], &summary);
            }
        }
        buffer.truncate(self.count as usize + 1);
        Ok(buffer)
    }

    /// Gives `visit` every run with its label, in memory order.
    pub fn for_each_run(&self, visit: &mut impl FnMut(u32, Run)) {
        for band in &self.runs.bands {
            let labels = self.final_labels_of(band);
            self.visit_band(band, |provisional, run| visit(labels[provisional as usize], run));
        }
    }

    /// Gives `visit` every run of a band with its provisional label.
    pub(super) fn visit_band(&self, band: &Band, visit: impl FnMut(u32, Run)) {
        let height = self.topology.layout.sides[1];
        let mut stretches = Stretches::new();
        dispatch!(self.control.level(), _simd => {
            // As a local, what it has captured stays in registers.
            let mut visit = visit;
            let provisional = &band.provisional[..];
            for row in band.rows.clone().filter(|&row| band.base(row) < band.base(row + 1)) {
                let starts = self.runs.starts.row(row);
                let mut run = band.base(row);
                let slice = (row / height) as u32;
                let line = (row % height) as u32;
                for words in blocks(0..starts.len()) {
                    let (firsts, lasts) = stretches.find(self.cells.row(row), starts, words);
                    for (&first, &last) in firsts.iter().zip(lasts) {
                        // A run that bridges gaps has one start for several stretches.
                        run += bit_at(starts, first as usize) as usize;
                        visit(provisional[run], Run { row, place: [slice, line, first], len: last - first + 1 });
                    }
                }
            }
        });
    }
}
