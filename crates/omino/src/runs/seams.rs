//! Joins the provisional labels that meet across bands or round a wrapped axis, and gives each its final label.
//!
//! Few of them take part, so nothing here but the last pass looks at them all.

use std::ops::Range;

use omino_machine::{Buffer, bands, dispatch, parallel, split_by};

use super::band::{Band, Runs, blocks};
use super::link::{Linker, Scratch, WordRuns};
use crate::{Control, Result};

/// The final label for each provisional one, from 1 in order of first appearance, and the last final label.
pub fn final_labels(runs: &Runs, linker: &Linker, control: &Control) -> Result<(Buffer<u32>, u32)> {
    let provisional_count = runs.bands.last().map_or(0, |band| band.labels_before + band.labels);
    let mut sets = SparseForest { parents: Buffer::zeroed(provisional_count as usize + 1)?, joined: Vec::new() };
    for band in runs.bands.iter().skip(1) {
        join_to_earlier_bands(band, runs, linker, control, &mut sets);
    }
    for [one, other] in linker.wrapped_pairs() {
        sets.union(runs.label_at(one), runs.label_at(other));
    }
    let count = provisional_count - sets.joined.len() as u32;
    Ok((sets.into_final_labels(control), count))
}

fn join_to_earlier_bands(band: &Band, runs: &Runs, linker: &Linker, control: &Control, sets: &mut SparseForest) {
    let stride = linker.stride();
    let mut scratch = Scratch::new();
    for row in band.rows.clone().take(linker.reach()) {
        for earlier in linker.earlier_rows(row).filter(|earlier| row - earlier.back < band.rows.start) {
            let earlier_row = row - earlier.back;
            let earlier_band = runs.band_of(earlier_row);
            let mut join = |run: u32, earlier_run: u32| {
                sets.union(band.label_in_grid(run as usize), earlier_band.label_in_grid(earlier_run as usize));
            };
            for words in blocks(row * stride..(row + 1) * stride) {
                let skipped = words.start - row * stride;
                let both_runs = [(band, row), (earlier_band, earlier_row)].map(|(band, row)| WordRuns {
                    starts: &runs.starts.row(row)[skipped..],
                    bases: &band.bases_from(row)[skipped..],
                });
                dispatch!(control.level(), _simd => linker.link(words, earlier, both_runs, false, &mut scratch, &mut join));
            }
        }
    }
}

/// The parent of a root. It is 0, so that fresh memory needs no setting up.
const NO_PARENT: u32 = 0;

/// Union-find over many ids, few of which are ever joined.
struct SparseForest {
    parents: Buffer<u32>,
    /// The ids that are not roots.
    joined: Vec<u32>,
}

impl SparseForest {
    /// Halves the path on the way.
    fn root(&mut self, mut id: u32) -> u32 {
        let parents = &mut self.parents[..];
        loop {
            let parent = parents[id as usize];
            if parent == NO_PARENT {
                return id;
            }
            let grandparent = parents[parent as usize];
            if grandparent == NO_PARENT {
                return parent;
            }
            parents[id as usize] = grandparent;
            id = grandparent;
        }
    }

    fn union(&mut self, one: u32, other: u32) {
        let one = self.root(one);
        let other = self.root(other);
        if one != other {
            let later = one.max(other);
            self.parents[later as usize] = one.min(other);
            self.joined.push(later);
        }
    }

    fn into_final_labels(mut self, control: &Control) -> Buffer<u32> {
        let mut joined = std::mem::take(&mut self.joined);
        joined.sort_unstable();
        let roots: Vec<_> = joined.iter().map(|&id| self.root(id)).collect();

        let mut labels = self.parents;
        let threads = control.threads_for(size_of_val(&labels[..]));
        let ranges = bands(labels.len(), threads);
        let parts = split_by(&mut labels, ranges.iter().map(ExactSizeIterator::len));
        parallel(threads, ranges.into_iter().zip(parts), |(ids, labels)| label_roots(ids, &joined, labels));
        for (&id, root) in joined.iter().zip(roots) {
            labels[id as usize] = labels[root as usize];
        }
        labels
    }
}

/// Gives each root among `ids` its label: its id, less the `joined` ids before it.
fn label_roots(ids: Range<usize>, joined: &[u32], labels: &mut [u32]) {
    let mut skipped = joined.partition_point(|&id| (id as usize) < ids.start);
    let mut start = ids.start;
    while start < ids.end {
        let next_joined = joined.get(skipped).map_or(usize::MAX, |&id| id as usize);
        let end = next_joined.min(ids.end);
        for (label, number) in labels[start - ids.start..end - ids.start].iter_mut().zip(start - skipped..) {
            *label = number as u32;
        }
        start = end + 1;
        skipped += 1;
    }
}
