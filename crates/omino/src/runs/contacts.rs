//! Where runs touch, whatever their components, 64 cells at a time.
//!
//! For each step to a neighbour, the start bits of a row and of the row at that step cut them into segments, in each of
//! which one pair of runs lies side by side. The cost is that of the words and the runs, for each step.

use bytemuck::Pod;
use omino_machine::{Buffer, dispatch, parallel};

use super::band::Band;
use super::components::Components;
use super::words::{WORD, run_starts};
use crate::Result;
use crate::bits::{Bits, ones, prefixes, shifted};
use crate::topology::Topology;

/// Cells in a row, all of one run, whose neighbours at one step are all of one run too.
#[derive(Clone, Copy)]
pub struct Contact {
    pub row: usize,
    pub col: usize,
    pub len: u32,
    /// The first axis along which the neighbours lie before them.
    pub axis: usize,
}

/// A row, a step back in memory, and the row to which that leads.
#[derive(Clone, Copy)]
struct Pairing {
    row: usize,
    step: [isize; 3],
    other_row: usize,
}

impl Components {
    /// Visits the contacts within each band, on threads, and gives the state of each band.
    ///
    /// `topology` says which cells are neighbours. `start` makes a state from the component of each of a band's labels,
    /// of which entry 0 means nothing. `visit` gets two such labels, which may be of one component.
    pub fn contacts_in_bands<S: Send>(
        &self,
        topology: &Topology,
        start: impl Fn(&[u32]) -> S + Sync,
        visit: impl Fn(&mut S, [u32; 2], Contact) + Sync,
    ) -> Vec<S> {
        parallel(self.threads(), &self.runs.bands, |band| {
            let mut state = start(self.final_labels_of(band));
            self.contacts_in_band(
                band,
                topology,
                &self.cells,
                #[inline(always)]
                |labels, contact| visit(&mut state, labels, contact),
            );
            state
        })
    }

    /// A summary for each component, from 0, of those of its contacts within bands in which either cell is `marked`.
    ///
    /// `start` gives the summary of a component before any, `add` takes a contact as two places among summaries, which
    /// may be of one component, and `merge` joins two summaries of one.
    pub fn summarise_contacts<S: Pod + Send>(
        &self,
        marked: &Bits,
        start: impl Fn(u32) -> S + Sync,
        add: impl Fn(&mut [S], [usize; 2]) + Sync,
        merge: impl Fn(&mut S, &S),
    ) -> Result<Buffer<S>> {
        self.merge_bands(merge, |band, summaries| {
            for (summary, &component) in summaries.iter_mut().zip(&self.final_labels_of(band)[1..]) {
                *summary = start(component);
            }
            self.contacts_in_band(
                band,
                &self.topology,
                marked,
                #[inline(always)]
                |[one, other], _| {
                    add(summaries, [one as usize - 1, other as usize - 1]);
                },
            );
        })
    }

    fn contacts_in_band(
        &self,
        band: &Band,
        topology: &Topology,
        marked: &Bits,
        mut visit: impl FnMut([u32; 2], Contact),
    ) {
        dispatch!(self.control.level(), _simd => {
            for row in band.rows.clone() {
                for pairing in pairings(topology, row).filter(|pairing| pairing.other_row >= band.rows.start) {
                    self.pair_rows(pairing, [band; 2], marked, &mut visit);
                }
            }
        });
    }

    /// Visits the other contacts, between bands and round wrapped axes, with their two components.
    pub fn contacts_at_seams(&self, topology: &Topology, visit: &mut dyn FnMut([u32; 2], Contact)) {
        let width = topology.layout.width();
        for band in self.runs.bands.iter().skip(1) {
            let first_rows = band.rows.clone().take(topology.reach());
            let pairings = first_rows.flat_map(|row| pairings(topology, row));
            for pairing in pairings.filter(|pairing| pairing.other_row < band.rows.start) {
                let bands = [band, self.runs.band_of(pairing.other_row)];
                let components = bands.map(|band| self.final_labels_of(band));
                self.pair_rows(pairing, bands, &self.cells, &mut |labels, contact| {
                    visit([0, 1].map(|side| components[side][labels[side] as usize]), contact);
                });
            }
        }
        for axis in 0..3 {
            for pair in topology.pairs_round(axis).filter(|pair| pair.iter().all(|&offset| self.cells.at(offset))) {
                let components = pair.map(|offset| self.final_labels[self.runs.label_at(offset) as usize]);
                visit(components, Contact { row: pair[0] / width, col: pair[0] % width, len: 1, axis });
            }
        }
    }

    /// Gives `visit` the labels of each contact between two rows, each within its own band.
    #[inline(always)]
    fn pair_rows(&self, pairing: Pairing, bands: [&Band; 2], marked: &Bits, visit: &mut impl FnMut([u32; 2], Contact)) {
        let Pairing { row, step, other_row } = pairing;
        let axis = step.iter().position(|&along| along != 0).unwrap_or(0);
        let labels = &bands[0].provisional[bands[0].base(row)..];
        let other_labels = &bands[1].provisional[bands[1].base(other_row)..];
        let mut here = Words::new(self, marked, row, step[2] > 0);
        let mut there = Words::new(self, marked, other_row, step[2] < 0);
        let mut base = 0;
        let mut other_base = 0;
        for word in 0..self.cells.stride {
            let [cells, starts, marks] = here.next(word);
            let [other_cells, other_starts, other_marks] = there.next(word);
            // Within a row, only the first cell of a run has another before it.
            let touching = cells & other_cells & (marks | other_marks) & if axis == 2 { starts } else { u64::MAX };
            let firsts = touching & (starts | other_starts) | run_starts(touching);
            let continuing = touching & !firsts;
            for (bit, through) in ones(firsts).zip(prefixes(firsts)) {
                let label = labels[base + (starts & through).count_ones() as usize];
                let other_label = other_labels[other_base + (other_starts & through).count_ones() as usize];
                let col = WORD * word + bit - usize::from(here.is_moved);
                let len = 1 + (continuing >> bit >> 1).trailing_ones();
                visit([label, other_label], Contact { row, col, len, axis });
            }
            base += starts.count_ones() as usize;
            other_base += other_starts.count_ones() as usize;
        }
    }
}

/// Those that stay within the grid without going round it.
#[inline(always)]
fn pairings(topology: &Topology, row: usize) -> impl Iterator<Item = Pairing> {
    let height = topology.layout.sides[1];
    let line = row % height;
    topology.steps[..topology.steps.len() / 2].iter().filter_map(move |&step| {
        let other_row = row.checked_add_signed(step[0] * height as isize + step[1])?;
        (line.wrapping_add_signed(step[1]) < height).then_some(Pairing { row, step, other_row })
    })
}

/// A row's cells, starts and marks, perhaps moved one column to the right.
struct Words<'a> {
    planes: [&'a [u64]; 3],
    is_moved: bool,
    carries: [u64; 3],
}

impl<'a> Words<'a> {
    #[inline(always)]
    fn new(components: &'a Components, marked: &'a Bits, row: usize, is_moved: bool) -> Self {
        let planes = [components.cells.row(row), components.runs.starts.row(row), marked.row(row)];
        Self { planes, is_moved, carries: [0; 3] }
    }

    /// Words must be asked for in order.
    #[inline(always)]
    fn next(&mut self, word: usize) -> [u64; 3] {
        let mut words = [self.planes[0][word], self.planes[1][word], self.planes[2][word]];
        if self.is_moved {
            for (word, carry) in words.iter_mut().zip(&mut self.carries) {
                *word = shifted(*word, carry);
            }
        }
        words
    }
}
