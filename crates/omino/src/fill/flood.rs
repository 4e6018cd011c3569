//! Finds the passable cells that the outside does not reach.
//!
//! Sweeps down and up spread the outside through whole words, and revisit only the rows next to a change. That settles
//! most real masks at once, but a maze takes as many sweeps as it has turns. So the sweeps get a budget, a part of what
//! union-find (`runs`) would cost, and union-find settles whatever they leave. The total stays linear.

use std::ops::Range;

use omino_machine::{dispatch, parallel, split_by};

use crate::bits::{Bits, shifted};
use crate::runs::Components;
use crate::runs::words::{WORD, first_run, last_bit, last_run, right_neighbours, run_starts, runs_holding};
use crate::topology::{Axis, Topology};
use crate::{Control, Result};

/// Rough costs in nanoseconds, which only have to be in proportion: of a row's visit, and of each word in it.
const ROW_COST: isize = 80;
const WORD_COST: isize = 2;
/// The budget: this many visits for each row, and this cost for each run.
const VISITS: isize = 3;
const BUDGET_PER_RUN: isize = 3;
/// The runs are estimated from every so many words. A prime does not fall into step with the rows.
const WORDS_PER_SAMPLE: usize = 61;
/// The closed cells, the open ones, the leaks, and the starts of the runs.
const BIT_PLANES: usize = 4;

pub fn enclosed(mut cells: Bits, topology: &Topology, control: &Control) -> Result<Bits> {
    control.require_memory(BIT_PLANES * size_of_val(&cells.words[..]) + cells.rows, "filling")?;
    let rows = cells.rows;
    let mut open = Bits::new(rows, cells.width)?;
    let mut dirty = vec![true; rows];
    // Sweeps know nothing of wrapping, so there they get no budget.
    let budget_left =
        if topology.wraps() { 0 } else { sweep_bands(&mut cells, &mut open, &mut dirty, topology, control) };
    let mut flood = Flood::new(topology, 0..rows, &mut cells.words, &mut open.words, &mut dirty);
    flood.sweep(budget_left, control);
    if !flood.dirty.contains(&true) {
        return Ok(cells);
    }

    let leaks = flood.all_leaks(control)?;
    drop(open);
    let rest = Components::new(cells, None, topology, control)?;
    let enclosed: Vec<bool> = rest.touching(&leaks).into_iter().map(|leaks| !leaks).collect();
    Ok(rest.into_cells_of(&enclosed))
}

/// Sweeps a band on each thread, and leaves the rows dirty where bands meet. Returns the least budget that was left.
fn sweep_bands(
    closed: &mut Bits,
    open: &mut Bits,
    dirty: &mut [bool],
    topology: &Topology,
    control: &Control,
) -> isize {
    let threads = control.threads_for(topology.layout.len());
    let bands = closed.bands_mut(threads);
    let seams: Vec<usize> = bands.iter().skip(1).map(|(rows, _)| rows.start).collect();
    let band_dirty = split_by(dirty, bands.iter().map(|(rows, _)| rows.len()));
    let tasks = bands.into_iter().zip(open.bands_mut(threads)).zip(band_dirty);
    let budgets_left = parallel(threads, tasks, |(((rows, closed), (_, open)), dirty)| {
        let budget = budget(closed, rows.len());
        Flood::new(topology, rows, closed, open, dirty).sweep(budget, control)
    });
    // No row has a neighbour further away than this.
    let reach = if topology.axes[0] == Axis::Cut { 1 } else { topology.layout.sides[1] + 1 };
    for seam in seams {
        let near_seam = seam.saturating_sub(reach)..dirty.len().min(seam + reach);
        dirty[near_seam].fill(true);
    }
    budgets_left.into_iter().min().unwrap_or(0)
}

fn budget(words: &[u64], rows: usize) -> isize {
    let samples = words.iter().step_by(WORDS_PER_SAMPLE);
    let sampled_runs: usize = samples.map(|&word| run_starts(word).count_ones() as usize).sum();
    let sweep_cost = WORD_COST * words.len() as isize + ROW_COST * rows as isize;
    VISITS * sweep_cost + BUDGET_PER_RUN * (sampled_runs * WORDS_PER_SAMPLE) as isize
}

/// The way from a row to a neighbouring one.
#[derive(Clone, Copy)]
struct RowStep {
    slices: isize,
    lines: isize,
    /// Whether cells a column apart touch too.
    is_diagonal: bool,
}

/// A band of rows. Each passable run is wholly in `closed` or wholly in `open`, and only a dirty row can leak.
struct Flood<'a> {
    topology: &'a Topology,
    rows: Range<usize>,
    stride: usize,
    closed: &'a mut [u64],
    open: &'a mut [u64],
    dirty: &'a mut [bool],
    steps: Vec<RowStep>,
}

impl<'a> Flood<'a> {
    fn new(
        topology: &'a Topology,
        rows: Range<usize>,
        closed: &'a mut [u64],
        open: &'a mut [u64],
        dirty: &'a mut [bool],
    ) -> Self {
        let mut steps = Vec::new();
        for &[slices, lines, cols] in &topology.steps {
            if cols == 0 {
                steps.push(RowStep { slices, lines, is_diagonal: topology.steps.contains(&[slices, lines, 1]) });
            }
        }
        Self { topology, rows, stride: topology.layout.width().div_ceil(WORD), closed, open, dirty, steps }
    }

    /// Sweeps until nothing leaks or the budget is spent, and returns what is left of it.
    fn sweep(&mut self, mut budget: isize, control: &Control) -> isize {
        let mut leaks = vec![0; self.stride];
        let mut scratch = vec![0; self.stride];
        let len = self.rows.len();
        // The first band has the border above it, and the last below.
        let mut downwards = self.rows.start == 0;
        dispatch!(control.level(), _simd => {
            while budget > 0 && self.dirty.contains(&true) {
                budget -= len as isize;
                for index in (0..len).map(|index| if downwards { index } else { len - 1 - index }) {
                    if !std::mem::take(&mut self.dirty[index]) {
                        continue;
                    }
                    budget -= ROW_COST + WORD_COST * self.stride as isize;
                    if self.find_leaks(index, &mut leaks, &mut scratch) {
                        self.spread(index, &leaks);
                        for (other, _) in neighbours(&self.steps, self.topology, &self.rows, index) {
                            self.dirty[other] = true;
                        }
                    }
                }
                downwards = !downwards;
            }
        });
        budget
    }

    /// The leaks of every dirty row.
    fn all_leaks(&self, control: &Control) -> Result<Bits> {
        let threads = control.threads_for(self.topology.layout.len());
        let mut leaks = Bits::new(self.rows.len(), self.topology.layout.width())?;
        parallel(threads, leaks.bands_mut(threads), |(rows, words)| {
            let mut scratch = vec![0; self.stride];
            dispatch!(control.level(), _simd => {
                for (row, words) in rows.zip(words.chunks_exact_mut(self.stride)) {
                    if self.dirty[row] {
                        self.find_leaks(row, words, &mut scratch);
                    }
                }
            });
        });
        Ok(leaks)
    }

    /// Finds a row's closed cells that touch the border or an open cell, and says whether there are any.
    #[inline(always)]
    fn find_leaks(&self, index: usize, leaks: &mut [u64], scratch: &mut [u64]) -> bool {
        let stride = self.stride;
        let [_, height, width] = self.topology.layout.sides;
        let row = self.rows.start + index;
        let leaks = &mut leaks[..stride];
        // The open cells of the rows that touch diagonally too.
        let diagonal = &mut scratch[..stride];

        let mut has_straight = self.topology.is_border(0, row / height) || self.topology.is_border(1, row % height);
        let mut has_diagonal = false;
        if has_straight {
            leaks.fill(u64::MAX);
        }
        for (other, is_diagonal) in neighbours(&self.steps, self.topology, &self.rows, index) {
            let open = &self.open[other * stride..];
            if is_diagonal {
                add_row(diagonal, open, &mut has_diagonal);
            } else {
                add_row(leaks, open, &mut has_straight);
            }
        }
        if !has_straight {
            leaks.fill(0);
        }
        if has_diagonal {
            let mut carry = 0;
            for (word, leaks) in leaks.iter_mut().enumerate() {
                let here = diagonal[word];
                let next = diagonal.get(word + 1).copied().unwrap_or(0);
                *leaks |= here | shifted(here, &mut carry) | right_neighbours(here, next);
            }
        }
        if self.topology.axes[2] == Axis::Bounded {
            leaks[0] |= 1;
            leaks[stride - 1] |= 1 << ((width - 1) % WORD);
        }
        let mut any = 0;
        for (leaks, closed) in leaks.iter_mut().zip(&self.closed[index * stride..]) {
            *leaks &= closed;
            any |= *leaks;
        }
        any != 0
    }

    /// Opens the runs of a row that hold a leak: first within every word at once, then across the ends of words.
    #[inline(always)]
    fn spread(&mut self, index: usize, leaks: &[u64]) {
        let words = index * self.stride..(index + 1) * self.stride;
        let closed = &mut self.closed[words.clone()];
        let open = &mut self.open[words];
        for ((closed, open), &leaks) in closed.iter_mut().zip(open.iter_mut()).zip(leaks) {
            open_cells(runs_holding(leaks, *closed), closed, open);
        }
        if meet_across_words(closed, open) | meet_across_words(open, closed) == 0 {
            return;
        }
        for word in 1..closed.len() {
            if last_bit(open[word - 1]) & closed[word] != 0 {
                open_cells(first_run(closed[word]), &mut closed[word], &mut open[word]);
            }
            for earlier in (0..word).rev() {
                if last_bit(closed[earlier]) & open[earlier + 1] == 0 {
                    break;
                }
                open_cells(last_run(closed[earlier]), &mut closed[earlier], &mut open[earlier]);
            }
        }
    }
}

/// Adds a row's cells to `sum`. The first row overwrites it, which saves clearing it.
#[inline(always)]
fn add_row(sum: &mut [u64], row: &[u64], has_begun: &mut bool) {
    let kept = if *has_begun { u64::MAX } else { 0 };
    *has_begun = true;
    for (sum, word) in sum.iter_mut().zip(row) {
        *sum = *sum & kept | word;
    }
}

/// Moves some of a word's closed cells to its open ones.
#[inline(always)]
fn open_cells(cells: u64, closed: &mut u64, open: &mut u64) {
    *closed ^= cells;
    *open |= cells;
}

/// 1 if some word ends in a cell of `left` and the next begins with one of `right`, else 0. It has no branch.
#[inline(always)]
fn meet_across_words(left: &[u64], right: &[u64]) -> u64 {
    let mut any = 0;
    for (&left, right) in left.iter().zip(&right[1..]) {
        any |= last_bit(left) & right;
    }
    any
}

/// The neighbouring rows within a band, as indices into it, each with whether it touches diagonally too.
#[inline(always)]
fn neighbours(
    steps: &[RowStep],
    topology: &Topology,
    rows: &Range<usize>,
    index: usize,
) -> impl Iterator<Item = (usize, bool)> {
    let height = topology.layout.sides[1];
    let len = rows.len();
    let line = (rows.start + index) % height;
    steps.iter().filter_map(move |step| {
        // An index below 0 wraps round to a huge one, and so fails the same test as one past the end.
        let other = index.wrapping_add_signed(step.slices * height as isize + step.lines);
        let is_in_slice = line.wrapping_add_signed(step.lines) < height;
        (is_in_slice && other < len).then_some((other, step.is_diagonal))
    })
}
