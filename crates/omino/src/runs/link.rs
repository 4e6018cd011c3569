//! Finds the pairs of runs that touch between two rows, 64 cells at a time, and joins them.
//!
//! The start bits of two rows cut them into segments, in each of which only one pair of runs can touch. Only the first
//! contact of a segment is marked, so a pair is reported about once however long it runs side by side. Rows lie one
//! after another in a plane, so many of them are marked in one loop that vectorises. Only the words with a mark are then
//! visited.
//!
//! Where only equal cells join, a diagonal matters only if neither end equals a cell between the two. That is rare
//! except in noise, and the [`Likeness`] shows where without a look at the cells.

use std::ops::Range;

use super::forest::Forest;
use super::keys::Keys;
use super::likeness::Likeness;
use super::words::{BLOCK, WORD, any_set, first_of_each_segment, left_neighbours, nonzero_words};
use crate::bits::{Bits, prefixes, shift_right};
use crate::topology::Topology;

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

/// The way from a row to one that comes before it in memory and has neighbours in it.
#[derive(Clone, Copy)]
pub struct Earlier {
    /// So many rows lie between them.
    pub back: usize,
    is_in_slice_before: bool,
    /// -1, 0 or 1.
    lines: isize,
    /// Whether cells one column apart touch too.
    diagonal: bool,
    /// Whether both rows have one above them in their slice.
    has_lines_above: bool,
}

/// The runs of some words.
#[derive(Clone, Copy)]
pub struct WordRuns<'a> {
    pub starts: &'a [u64],
    /// For each word, the id that comes before its first start.
    pub bases: &'a [u32],
}

pub struct Linker<'a> {
    cells: &'a Bits,
    /// If only equal cells join.
    values: Option<(Keys<'a>, &'a Likeness)>,
    topology: &'a Topology,
}

/// Room for the words of one block.
pub struct Scratch {
    pairs: [u64; BLOCK],
    planes: [[u64; BLOCK + 1]; 2],
    shifted: [[u64; BLOCK]; 2],
}

impl Scratch {
    pub fn new() -> Self {
        Self { pairs: [0; BLOCK], planes: [[0; BLOCK + 1]; 2], shifted: [[0; BLOCK]; 2] }
    }
}

impl<'a> Linker<'a> {
    pub fn new(cells: &'a Bits, values: Option<(Keys<'a>, &'a Likeness)>, topology: &'a Topology) -> Self {
        Self { cells, values, topology }
    }

    pub fn stride(&self) -> usize {
        self.cells.stride
    }

    /// No row links further back than this.
    pub fn reach(&self) -> usize {
        self.topology.reach()
    }

    /// The offsets of the cells that join round a wrapped axis.
    pub fn wrapped_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let joins = |&pair: &[usize; 2]| {
            pair.iter().all(|&offset| self.cells.at(offset)) && self.values.is_none_or(|(keys, _)| keys.are_equal(pair))
        };
        self.topology.wrapped_pairs().filter(joins)
    }

    /// Cuts a band into stretches, in each of which all rows have the same [`Earlier`] rows within the band.
    pub fn stretches(&self, band: Range<usize>) -> impl Iterator<Item = Range<usize>> + use<> {
        let height = self.topology.layout.sides[1];
        let mut start = band.start;
        std::iter::from_fn(move || {
            let slice_start = start - start % height;
            let in_slice = [1, height - 1, height].map(|line| slice_start + line);
            let in_band = [1, height - 1, height, height + 1].map(|back| band.start + back);
            let end = in_slice.into_iter().chain(in_band).filter(|&cut| cut > start).fold(band.end, usize::min);
            (start < end).then(|| std::mem::replace(&mut start, end)..end)
        })
    }

    pub fn earlier_rows(&self, row: usize) -> impl Iterator<Item = Earlier> + use<> {
        let height = self.topology.layout.sides[1];
        let line = row % height;
        let has_slice_before = !self.topology.is_planar() && row >= height;
        let most_axes = self.topology.connectivity.most_axes();
        [(false, -1), (true, 0), (true, -1), (true, 1)].into_iter().filter_map(move |(is_in_slice_before, lines)| {
            let axes = usize::from(is_in_slice_before) + usize::from(lines != 0);
            let exists = (has_slice_before || !is_in_slice_before) && line.wrapping_add_signed(lines) < height;
            (exists && axes <= most_axes).then(|| Earlier {
                back: (if is_in_slice_before { height } else { 0 }).wrapping_add_signed(-lines),
                is_in_slice_before,
                lines,
                diagonal: axes < most_axes,
                has_lines_above: line > 0,
            })
        })
    }

    /// Gives `joiner` each run in a block of `words` with each run of the `earlier` rows that it touches.
    ///
    /// `runs` are those of the block, and of the words as far back. `is_first_link` says that no run that starts in the
    /// block has been joined to any other yet.
    #[inline(always)]
    pub fn link(
        &self,
        words: Range<usize>,
        earlier: Earlier,
        runs: [WordRuns; 2],
        is_first_link: bool,
        scratch: &mut Scratch,
        joiner: &mut impl Joiner,
    ) {
        let len = words.len();
        let Some((keys, likeness)) = self.values else {
            self.mark_in_mask(words, earlier, runs, scratch);
            return join_pairs(&scratch.pairs[..len], runs, is_first_link, joiner);
        };
        let is_slanted = earlier.is_in_slice_before && earlier.lines != 0;
        if !is_slanted {
            self.mark_across_sides(likeness, words.clone(), earlier, runs, &mut scratch.pairs[..len]);
            join_pairs(&scratch.pairs[..len], runs, is_first_link, joiner);
        }
        if !is_slanted && !earlier.diagonal {
            return;
        }
        self.find_lone_cells(likeness, words.clone(), earlier, scratch);
        for cols in [0, -1, 1] {
            let is_neighbour = if cols == 0 { is_slanted } else { earlier.diagonal };
            if is_neighbour && self.mark_diagonals(keys, words.clone(), earlier, cols, runs, scratch) {
                join_diagonals(&scratch.pairs[..len], cols, runs, joiner);
            }
        }
    }

    /// Marks a contact of each pair of runs. A diagonal one is marked in the later of its two columns.
    #[inline(always)]
    fn mark_in_mask(&self, words: Range<usize>, earlier: Earlier, runs: [WordRuns; 2], scratch: &mut Scratch) {
        let stride = self.stride();
        let len = words.len();
        let plane = &self.cells.words[..];
        let rows_back = |rows: usize| words.start - rows * stride..words.end - rows * stride;
        let here = &plane[words.clone()];
        let there = &plane[rows_back(earlier.back)][..len];
        // Each word of contacts comes after the one before it, which counts as empty for the first.
        let all_contacts = &mut scratch.planes[0][..=len];
        all_contacts[0] = 0;
        let contacts = &mut all_contacts[1..][..len];
        if earlier.diagonal {
            let [left_here, left_there] = &mut scratch.shifted;
            shift_right(plane, stride, words.clone(), left_here);
            shift_right(plane, stride, rows_back(earlier.back), left_there);
            for word in 0..len.min(BLOCK) {
                contacts[word] = here[word] & (there[word] | left_there[word]) | left_here[word] & there[word];
            }
        } else {
            for word in 0..len {
                contacts[word] = here[word] & there[word];
            }
        }

        let pairs = &mut scratch.pairs[..len];
        let starts = &runs[0].starts[..len];
        let earlier_starts = &runs[1].starts[..len];
        for word in 0..len {
            let contacts = all_contacts[word + 1];
            let segment_starts = starts[word] | earlier_starts[word];
            let fresh = contacts & (segment_starts | !left_neighbours(contacts, all_contacts[word]));
            pairs[word] = first_of_each_segment(fresh, segment_starts | 1);
        }

        // Where both of these rows have a cell, other links already join the two runs.
        let height = self.topology.layout.sides[1];
        let detour = match earlier {
            Earlier { is_in_slice_before: false, .. } | Earlier { lines: 0, has_lines_above: false, .. } => return,
            Earlier { lines: 0, .. } => [1, height + 1],
            _ => [height; 2],
        };
        for ((pairs, one), other) in
            pairs.iter_mut().zip(&plane[rows_back(detour[0])]).zip(&plane[rows_back(detour[1])])
        {
            *pairs &= !(one & other);
        }
    }

    /// Marks the first contact of each pair of equal runs that share a side.
    #[inline(always)]
    fn mark_across_sides(
        &self,
        likeness: &Likeness,
        words: Range<usize>,
        earlier: Earlier,
        runs: [WordRuns; 2],
        pairs: &mut [u64],
    ) {
        let plane = if earlier.is_in_slice_before { &likeness.behind } else { &likeness.above };
        let segment_starts = runs[0].starts.iter().zip(runs[1].starts).map(|(one, other)| one | other);
        for ((pairs, contacts), starts) in pairs.iter_mut().zip(&plane.words[words.clone()]).zip(segment_starts) {
            *pairs = contacts & starts;
        }
        if earlier.is_in_slice_before {
            // Cells that both equal those above them are joined by way of these.
            let above = &likeness.above.words[..];
            let above_there = &above[words.start - earlier.back * self.stride()..];
            for ((pairs, here), there) in pairs.iter_mut().zip(&above[words]).zip(above_there) {
                *pairs &= !(here & there);
            }
        }
    }

    /// Finds the cells of both rows that equal no neighbour in their column on the way to the other row.
    ///
    /// They go to the scratch planes, after the word before the block.
    #[inline(always)]
    fn find_lone_cells(&self, likeness: &Likeness, words: Range<usize>, earlier: Earlier, scratch: &mut Scratch) {
        let stride = self.stride();
        // The word before matters only within a row.
        let extra = usize::from(!words.start.is_multiple_of(stride));
        let here = words.start - extra;
        let there = here - earlier.back * stride;
        let slice = self.topology.layout.sides[1] * stride;
        // A plane marks the later cell of each pair.
        let between_slices = [here, there + slice];
        let between_lines = if earlier.lines < 0 { [here, there + stride] } else { [here + stride, there] };
        for (side, plane) in scratch.planes.iter_mut().enumerate() {
            let lone = &mut plane[1 - extra..=words.len()];
            lone.copy_from_slice(&self.cells.words[[here, there][side]..][..lone.len()]);
            if earlier.is_in_slice_before {
                remove(lone, &likeness.behind.words[between_slices[side]..]);
            }
            if earlier.lines != 0 {
                remove(lone, &likeness.above.words[between_lines[side]..]);
            }
        }
    }

    /// Marks the lone cells that equal the lone cell `cols` further right in the earlier row, and says if there are any.
    ///
    /// Each pair is marked in the later of its two columns.
    #[inline(always)]
    fn mark_diagonals(
        &self,
        keys: Keys,
        words: Range<usize>,
        earlier: Earlier,
        cols: isize,
        runs: [WordRuns; 2],
        scratch: &mut Scratch,
    ) -> bool {
        let stride = self.stride();
        let len = words.len();
        let pairs = &mut scratch.pairs[..len];
        // Which of the two rows has the cell on the right.
        let right = usize::from(cols > 0);
        let left = 1 - right;
        let lone_right = &scratch.planes[right][1..][..len];
        let lone_left = &scratch.planes[left][..=len];
        if cols == 0 {
            for word in 0..len {
                pairs[word] = lone_right[word] & lone_left[word + 1];
            }
        } else {
            let left_cells = &self.cells.words[words.start - left * earlier.back * stride..][..len];
            let right_starts = &runs[right].starts[..len];
            let left_starts = &runs[left].starts[..len];
            for word in 0..len {
                let run_goes_on = left_cells[word] & !left_starts[word];
                let after_ends = left_neighbours(lone_left[word + 1], lone_left[word]) & !run_goes_on;
                pairs[word] = lone_right[word] & right_starts[word] & after_ends;
            }
            for row_start in (words.start.next_multiple_of(stride)..words.end).step_by(stride) {
                pairs[row_start - words.start] &= !1;
            }
        }
        if !any_set(pairs) {
            return false;
        }
        let width = self.cells.width;
        let offset_of = |index: usize| {
            let word = words.start + index;
            (word / stride * width + word % stride * WORD) as isize - right as isize
        };
        keys.keep_equal(pairs, &offset_of, (earlier.back * width).wrapping_add_signed(-cols));
        true
    }
}

#[inline(always)]
fn remove(words: &mut [u64], others: &[u64]) {
    for (word, other) in words.iter_mut().zip(others) {
        *word &= !other;
    }
}

/// Joins the runs of the two rows at each mark.
#[inline(always)]
fn join_pairs(pairs: &[u64], [runs, earlier_runs]: [WordRuns; 2], is_first_link: bool, joiner: &mut impl Joiner) {
    // Slices of one known length spare the loop most bounds checks.
    let len = pairs.len();
    let all_starts = [&runs.starts[..len], &earlier_runs.starts[..len]];
    let bases = [&runs.bases[..len], &earlier_runs.bases[..len]];
    for &word in nonzero_words(pairs, &mut [0; BLOCK]) {
        let word = usize::from(word);
        let mut pairs = pairs[word];
        let starts = all_starts[0][word];
        let earlier_starts = all_starts[1][word];
        let base = bases[0][word];
        let earlier_base = bases[1][word];
        // The runs of the two rows at the last cell of a prefix of the word.
        let runs_at = |prefix: u64| {
            (base + (starts & prefix).count_ones(), earlier_base + (earlier_starts & prefix).count_ones())
        };
        if is_first_link {
            let first_pairs = first_of_each_segment(pairs, starts);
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
    }
}

/// Joins the runs at each mark of [`Linker::mark_diagonals`].
#[inline(always)]
fn join_diagonals(pairs: &[u64], cols: isize, runs: [WordRuns; 2], joiner: &mut impl Joiner) {
    // The cell on the left lies a column before the mark.
    let shifts = [u32::from(cols > 0), u32::from(cols < 0)];
    for &word in nonzero_words(pairs, &mut [0; BLOCK]) {
        let word = usize::from(word);
        for prefix in prefixes(pairs[word]) {
            let run =
                |side: usize| runs[side].bases[word] + (runs[side].starts[word] & prefix >> shifts[side]).count_ones();
            joiner.join(run(0), run(1));
        }
    }
}
