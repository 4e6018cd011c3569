//! Finds the runs of a row, and the pairs of runs that touch between two rows, 64 cells at a time.
//!
//! The start bits of two rows cut them into segments, in each of which only one pair of runs can touch. One addition
//! picks the first contact of every segment, so each pair is reported once however long it runs side by side.
//!
//! With diagonal neighbours, a run of a mask also bridges each one-cell gap that has a cell above or below it, since
//! its two sides are joined anyway. That makes a checkerboard one run a row.

use super::forest::Forest;
use super::keys::Keys;
use super::words::first_of_each_segment;
use crate::Connectivity;
use crate::bits::{Bits, prefixes, shifted};
use crate::topology::{Axis, Topology};

/// If a word has this many runs and each starts just below another, as in stripes, they are joined in one step.
const LEAST_RUNS_IN_STEP: u32 = 8;

/// Takes the pairs of runs that touch.
pub trait Joiner {
    fn join(&mut self, run: u32, earlier: u32);

    /// As `join`, for a run that has not been joined to any other.
    #[inline(always)]
    fn join_first(&mut self, run: u32, earlier: u32) {
        self.join(run, earlier);
    }

    /// As `join_first`, for `count` consecutive runs of each row.
    #[inline(always)]
    fn join_in_step(&mut self, run: u32, earlier: u32, count: u32) {
        for step in 0..count {
            self.join(run + step, earlier + step);
        }
    }
}

impl Joiner for Forest<'_> {
    #[inline(always)]
    fn join(&mut self, run: u32, earlier: u32) {
        self.union(run, earlier);
    }

    #[inline(always)]
    fn join_first(&mut self, run: u32, earlier: u32) {
        self.adopt(run, earlier);
    }

    #[inline(always)]
    fn join_in_step(&mut self, run: u32, earlier: u32, count: u32) {
        self.adopt_in_step(run, earlier, count);
    }
}

impl<F: FnMut(u32, u32)> Joiner for F {
    #[inline(always)]
    fn join(&mut self, run: u32, earlier: u32) {
        self(run, earlier);
    }
}

/// A row that comes before another in memory and has neighbours in it.
#[derive(Clone, Copy)]
pub struct Earlier {
    pub row: usize,
    /// Whether cells one column apart touch too.
    diagonal: bool,
    /// Whether it lies in both another slice and another line.
    is_slanted: bool,
    /// Where both of these rows have a cell, other links already join the two runs.
    detour: Option<[usize; 2]>,
}

#[derive(Clone, Copy)]
pub struct RowRuns<'a> {
    pub starts: &'a [u64],
    /// The id that comes before the row's first run.
    pub base: u32,
}

/// How many columns to skip in a row and in an earlier one, to compare each cell with the one straight above it, the
/// one above and to its left, or the one above and to its right.
const SKIPS: [[usize; 2]; 3] = [[0, 0], [1, 0], [0, 1]];
const STRAIGHT: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;

pub struct Linker<'a> {
    cells: &'a Bits,
    keys: Option<Keys<'a>>,
    topology: &'a Topology,
    /// Where a row's keys equal an earlier row's, for each of the `SKIPS`.
    equal: [Vec<u64>; 3],
    /// The cells of `compared_row` whose key differs from that of the cell behind. Only they need slanted links, since
    /// the others have those of the cell behind.
    unlike_behind: Vec<u64>,
    compared_row: Option<usize>,
}

impl<'a> Linker<'a> {
    pub fn new(cells: &'a Bits, keys: Option<Keys<'a>>, topology: &'a Topology) -> Self {
        let words = if keys.is_some() { cells.stride } else { 0 };
        let equal = std::array::from_fn(|_| vec![0; words]);
        Self { cells, keys, topology, equal, unlike_behind: vec![0; words], compared_row: None }
    }

    pub fn stride(&self) -> usize {
        self.cells.stride
    }

    /// No row links further back than this.
    pub fn reach(&self) -> usize {
        if self.topology.axes[0] == Axis::Cut { 1 } else { self.topology.layout.sides[1] + 1 }
    }

    /// The offsets of the cells that join round a wrapped axis.
    pub fn wrapped_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let joins = |&pair: &[usize; 2]| {
            pair.iter().all(|&offset| self.cells.at(offset)) && self.keys.is_none_or(|keys| keys.are_equal(pair))
        };
        self.topology.wrapped_pairs().filter(joins)
    }

    #[inline(always)]
    pub fn earlier_rows(&self, row: usize) -> impl Iterator<Item = Earlier> + use<> {
        let height = self.topology.layout.sides[1];
        let line = row % height;
        let behind = if self.topology.axes[0] == Axis::Cut { None } else { row.checked_sub(height) };
        let beyond_faces = self.topology.connectivity != Connectivity::Face;
        let corners = self.topology.connectivity == Connectivity::Full;
        let slanted = |row, behind| Earlier { row, diagonal: corners, is_slanted: true, detour: Some([behind; 2]) };
        [
            (line > 0).then(|| Earlier { row: row - 1, diagonal: beyond_faces, is_slanted: false, detour: None }),
            behind.map(|behind| Earlier {
                row: behind,
                diagonal: beyond_faces,
                is_slanted: false,
                detour: (line > 0).then(|| [row - 1, behind - 1]),
            }),
            behind.filter(|_| beyond_faces && line > 0).map(|behind| slanted(behind - 1, behind)),
            behind.filter(|_| beyond_faces && line + 1 < height).map(|behind| slanted(behind + 1, behind)),
        ]
        .into_iter()
        .flatten()
    }

    /// Writes a row's start bits and counts them.
    #[inline(always)]
    pub fn find_starts(&self, row: usize, starts: &mut [u64]) -> u32 {
        let cells = self.cells.row(row);
        let width = self.cells.width;
        let mut carry = 0;
        if let Some(keys) = self.keys {
            // For now, `starts` holds where a key equals the next.
            keys.compare([row * width, row * width + 1], width - 1, starts);
            for (start, &cells) in starts.iter_mut().zip(cells) {
                let joins_next = cells & *start;
                *start = cells & !shifted(joins_next, &mut carry);
            }
        } else if self.topology.connectivity == Connectivity::Face {
            for (start, &cells) in starts.iter_mut().zip(cells) {
                *start = cells & !shifted(cells, &mut carry);
            }
        } else {
            // At the edge of a slice the row stands in for its missing neighbour, and bridges nothing.
            let height = self.topology.layout.sides[1];
            let line = row % height;
            let above = self.cells.row(if line == 0 { row } else { row - 1 });
            let below = self.cells.row(if line + 1 == height { row } else { row + 1 });
            let mut bridge_carry = 0;
            for (((start, &cells), above), below) in starts.iter_mut().zip(cells).zip(above).zip(below) {
                let bridges = shifted(cells, &mut bridge_carry) & (above | below);
                *start = cells & !shifted(cells | bridges, &mut carry);
            }
        }
        starts.iter().map(|start| start.count_ones()).sum()
    }

    /// Gives `joiner` each run of `row` with each run of `earlier` that it touches.
    ///
    /// `is_first_link` says that no run of `row` has been joined to any other yet.
    #[inline(always)]
    pub fn link(
        &mut self,
        row: usize,
        earlier: Earlier,
        runs: RowRuns,
        earlier_runs: RowRuns,
        is_first_link: bool,
        joiner: &mut impl Joiner,
    ) {
        let cells = self.cells.row(row);
        let Some(keys) = self.keys else {
            return self.link_words::<false>(cells, earlier, [runs, earlier_runs], is_first_link, joiner);
        };
        let to_link = if earlier.is_slanted && self.compared_row == Some(row) { &self.unlike_behind } else { cells };
        if to_link.iter().all(|&word| word == 0) {
            return;
        }
        let width = self.cells.width;
        let directions = if earlier.diagonal { SKIPS.len() } else { 1 };
        for (equal, [skip, earlier_skip]) in self.equal.iter_mut().zip(SKIPS).take(directions) {
            keys.compare([row * width + skip, earlier.row * width + earlier_skip], width - skip - earlier_skip, equal);
        }
        // A detour could lead through other keys.
        let direct = Earlier { detour: None, ..earlier };
        self.link_words::<true>(to_link, direct, [runs, earlier_runs], is_first_link, joiner);

        let is_behind = !earlier.is_slanted && earlier.row + self.topology.layout.sides[1] == row;
        if earlier.diagonal && is_behind {
            let behind = self.cells.row(earlier.row);
            self.compared_row = Some(row);
            for (word, unlike) in self.unlike_behind.iter_mut().enumerate() {
                *unlike = cells[word] & !(behind[word] & self.equal[STRAIGHT][word]);
            }
        }
    }

    #[inline(always)]
    fn link_words<const KEYED: bool>(
        &self,
        here: &[u64],
        earlier: Earlier,
        [runs, earlier_runs]: [RowRuns; 2],
        is_first_link: bool,
        joiner: &mut impl Joiner,
    ) {
        // Slices of one known length spare the loop its bounds checks.
        let words = self.cells.stride;
        let here = &here[..words];
        let there = &self.cells.row(earlier.row)[..words];
        let starts = &runs.starts[..words];
        let earlier_starts = &earlier_runs.starts[..words];
        let detour = earlier.detour.map(|rows| rows.map(|row| &self.cells.row(row)[..words]));

        let mut base = runs.base;
        let mut earlier_base = earlier_runs.base;
        let mut here_carry = 0;
        let mut there_carry = 0;
        // Whether the segment that comes in from the word before has had no contact yet.
        let mut awaits_contact = false;
        for word in 0..words {
            let starts = starts[word];
            let earlier_starts = earlier_starts[word];
            let equal = |direction: usize| if KEYED { self.equal[direction][word] } else { u64::MAX };
            let mut contacts = here[word] & there[word] & equal(STRAIGHT);
            // Diagonal contacts, each marked in the later of its two columns.
            let mut up_left = 0;
            let mut up_right = 0;
            if earlier.diagonal {
                up_left = here[word] & shifted(there[word] & equal(LEFT), &mut there_carry);
                up_right = shifted(here[word] & equal(RIGHT), &mut here_carry) & there[word];
                contacts |= if KEYED { up_left & !earlier_starts | up_right & !starts } else { up_left | up_right };
            }
            let segment_starts = starts | earlier_starts | u64::from(awaits_contact);
            let mut pairs;
            (pairs, awaits_contact) = first_of_each_segment(contacts, segment_starts);
            if let Some([one, other]) = detour {
                pairs &= !(one[word] & other[word]);
            }

            // The runs of the two rows at the last cell of a prefix of the word.
            let runs_at = |prefix: u64| {
                (base + (starts & prefix).count_ones(), earlier_base + (earlier_starts & prefix).count_ones())
            };
            if is_first_link {
                let (first_pairs, _) = first_of_each_segment(pairs, starts);
                pairs ^= first_pairs;
                let are_in_step = (first_pairs ^ starts) | (earlier_starts ^ starts) == 0;
                if are_in_step & (starts.count_ones() >= LEAST_RUNS_IN_STEP) {
                    joiner.join_in_step(base + 1, earlier_base + 1, starts.count_ones());
                } else {
                    for (run, earlier) in prefixes(first_pairs).map(runs_at) {
                        joiner.join_first(run, earlier);
                    }
                }
            }
            for (run, earlier) in prefixes(pairs).map(runs_at) {
                joiner.join(run, earlier);
            }
            if KEYED {
                // Where both rows start a run, a diagonal reaches the run before one of them.
                for (run, earlier) in prefixes(up_left & starts & earlier_starts).map(runs_at) {
                    joiner.join(run, earlier - 1);
                }
                for (run, earlier) in prefixes(up_right & starts & earlier_starts).map(runs_at) {
                    joiner.join(run - 1, earlier);
                }
            }
            base += starts.count_ones();
            earlier_base += earlier_starts.count_ones();
        }
    }
}
