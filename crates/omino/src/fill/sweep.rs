//! Spreads the outside through a band of rows, four words at a time, in sweeps down and up.
//!
//! A passable cell is open once the outside has reached it, and closed until then; each run is wholly one or the other.
//! A row is cut into at most 64 sections. Only a section that is dirty can leak, and it gets so by a change next to it.

use std::ops::Range;

use fearless_simd::{prelude::*, u64x4};
use omino_machine::{Level, dispatch};

use crate::bits::ones;
use crate::runs::words::{WORD, first_run, last_bit, last_run};
use crate::topology::{Axis, Topology};

pub const ALL_SECTIONS: u64 = u64::MAX;

/// The words in a vector.
const LANES: usize = 4;
/// Rough costs in nanoseconds, which only have to be in proportion: of a row's visit, and of each vector in it.
const ROW_COST: isize = 30;
const VECTOR_COST: isize = 10;

/// The way from a row to a neighbouring one.
#[derive(Clone, Copy)]
struct RowStep {
    rows: isize,
    lines: isize,
    /// Whether cells a column apart touch too.
    is_diagonal: bool,
}

/// What lies round a row.
#[derive(Default)]
struct Surroundings {
    /// Whether the whole row is on the border.
    is_border: bool,
    /// The neighbouring rows within the band, as steps, each with whether it touches diagonally too.
    neighbours: [(isize, bool); 8],
    count: usize,
}

pub struct Sweeper<'a> {
    topology: &'a Topology,
    rows: Range<usize>,
    stride: usize,
    /// A section has 2 to this power vectors.
    section_shift: u32,
    /// A bit for each section that a row has.
    sections: u64,
    passable: &'a [u64],
    closed: &'a mut [u64],
    /// For each row, a bit for each section.
    dirty: &'a mut [u64],
    steps: Vec<RowStep>,
}

impl<'a> Sweeper<'a> {
    pub fn new(
        topology: &'a Topology,
        rows: Range<usize>,
        passable: &'a [u64],
        closed: &'a mut [u64],
        dirty: &'a mut [u64],
    ) -> Self {
        let [_, height, width] = topology.layout.sides;
        let mut steps = Vec::new();
        for &[slices, lines, cols] in &topology.steps {
            if cols == 0 {
                let is_diagonal = topology.steps.contains(&[slices, lines, 1]);
                steps.push(RowStep { rows: slices * height as isize + lines, lines, is_diagonal });
            }
        }
        let stride = width.div_ceil(WORD);
        let vectors = stride.div_ceil(LANES);
        let section_shift = vectors.div_ceil(WORD).next_power_of_two().ilog2();
        let sections = !u64::MAX.unbounded_shl(vectors.div_ceil(1 << section_shift) as u32);
        Self { topology, rows, stride, section_shift, sections, passable, closed, dirty, steps }
    }

    /// The cost of a sweep in which all is dirty.
    pub fn full_cost(&self) -> isize {
        self.rows.len() as isize * self.visit_cost(self.sections)
    }

    #[inline(always)]
    fn visit_cost(&self, sections: u64) -> isize {
        ROW_COST + (VECTOR_COST << self.section_shift) * sections.count_ones() as isize
    }

    pub fn is_settled(&self) -> bool {
        self.dirty.iter().all(|&sections| sections == 0)
    }

    /// Sweeps until nothing leaks or the budget is spent, and returns what is left of it.
    pub fn sweep(&mut self, mut budget: isize, level: Level) -> isize {
        let len = self.rows.len();
        // The first band has the border above it, and the last below.
        let mut downwards = self.rows.start == 0;
        let mut around = Surroundings::default();
        let mut alike = 0..0;
        dispatch!(level, simd => {
            while budget > 0 && !self.is_settled() {
                budget -= len as isize;
                for index in (0..len).map(|index| if downwards { index } else { len - 1 - index }) {
                    if self.dirty[index] == 0 {
                        continue;
                    }
                    let sections = std::mem::take(&mut self.dirty[index]) & self.sections;
                    budget -= self.visit_cost(sections);
                    if !alike.contains(&index) {
                        (around, alike) = self.surroundings(index);
                    }
                    self.visit(simd, index, sections, &around);
                }
                downwards = !downwards;
            }
        });
        budget
    }

    /// Writes the leaks of those of some rows that are dirty.
    pub fn write_leaks(&self, rows: Range<usize>, leaks: &mut [u64], level: Level) {
        let mut around = Surroundings::default();
        let mut alike = 0..0;
        dispatch!(level, simd => {
            for (index, leaks) in rows.zip(leaks.chunks_exact_mut(self.stride)) {
                if self.dirty[index] != 0 && !alike.contains(&index) {
                    (around, alike) = self.surroundings(index);
                }
                for section in ones(self.dirty[index] & self.sections) {
                    for word in self.vectors_of(section) {
                        let closed = self.load(simd, self.closed, index, word);
                        store(leaks, word, closed & self.beside_open(simd, index, word, &around));
                    }
                }
            }
        });
    }

    /// Those of a row, and the rows about it that have the same.
    fn surroundings(&self, index: usize) -> (Surroundings, Range<usize>) {
        let height = self.topology.layout.sides[1];
        let len = self.rows.len();
        let row = self.rows.start + index;
        let line = row % height;
        let is_border = self.topology.is_border(0, row / height) || self.topology.is_border(1, line);
        let mut around = Surroundings { is_border, ..Surroundings::default() };
        // All lines but the first and the last of a slice are alike, as far as the band reaches.
        let is_inner = line > 0 && line + 1 < height;
        let mut alike =
            if is_inner { (index + 1).saturating_sub(line)..index + height - 1 - line } else { index..index + 1 };
        for step in self.steps.iter().filter(|step| line.wrapping_add_signed(step.lines) < height) {
            let reach = step.rows.unsigned_abs();
            let have_it = if step.rows < 0 { reach..len } else { 0..len.saturating_sub(reach) };
            if have_it.contains(&index) {
                around.neighbours[around.count] = (step.rows, step.is_diagonal);
                around.count += 1;
                alike = alike.start.max(have_it.start)..alike.end.min(have_it.end);
            } else if step.rows < 0 {
                alike.end = alike.end.min(have_it.start);
            } else {
                alike.start = alike.start.max(have_it.end);
            }
        }
        (around, alike)
    }

    /// The first word of each vector of a section.
    #[inline(always)]
    fn vectors_of(&self, section: usize) -> impl Iterator<Item = usize> + use<> {
        let first = section << self.section_shift;
        let end = self.stride.div_ceil(LANES).min(first + (1 << self.section_shift));
        (first..end).map(|vector| vector * LANES)
    }

    /// Opens the runs that leak in some sections of a row.
    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, index: usize, sections: u64, around: &Surroundings) {
        let row = index * self.stride..(index + 1) * self.stride;
        let mut changed = 0;
        for section in ones(sections) {
            for word in self.vectors_of(section) {
                let closed = self.load(simd, self.closed, index, word);
                let leaks = closed & self.beside_open(simd, index, word, around);
                if any(leaks) {
                    store(&mut self.closed[row.clone()], word, closed ^ runs_holding(leaks, closed));
                    changed |= 1 << section;
                }
            }
        }
        if changed == 0 {
            return;
        }
        // A section holds the joint before each of its words.
        for section in ones((changed | changed << 1) & self.sections) {
            for word in self.vectors_of(section) {
                if self.has_broken_run(simd, index, word) {
                    changed |= self.mend_runs(row.clone(), word);
                }
            }
        }
        for &(step, is_diagonal) in &around.neighbours[..around.count] {
            let touched = if is_diagonal { changed | changed << 1 | changed >> 1 } else { changed };
            self.dirty[index.wrapping_add_signed(step)] |= touched;
        }
    }

    /// The cells of a vector that touch the border or an open cell of another row.
    #[inline(always)]
    fn beside_open<S: Simd>(&self, simd: S, index: usize, word: usize, around: &Surroundings) -> u64x4<S> {
        if around.is_border {
            return u64x4::splat(simd, u64::MAX);
        }
        let mut beside = u64x4::splat(simd, 0);
        if self.topology.axes[2] == Axis::Bounded {
            let last = self.topology.layout.width() - 1;
            let words = u64x4::from_slice(simd, &[0, 1, 2, 3]) + word as u64;
            let first_cell = words.simd_eq(0).select(u64x4::splat(simd, 1), beside);
            let last_cell = words.simd_eq((last / WORD) as u64).select(u64x4::splat(simd, 1 << (last % WORD)), beside);
            beside = first_cell | last_cell;
        }
        for &(step, is_diagonal) in &around.neighbours[..around.count] {
            let other = index.wrapping_add_signed(step);
            let open = self.load(simd, self.passable, other, word) ^ self.load(simd, self.closed, other, word);
            beside |= open;
            if is_diagonal {
                let open_at = |word| self.word(self.passable, other, word) ^ self.word(self.closed, other, word);
                let before = preceded_by(open_at(word.wrapping_sub(1)), open);
                let after = open.slide::<1>(u64x4::splat(simd, open_at(word + LANES)));
                beside |= open << 1 | before >> 63 | open >> 1 | after << 63;
            }
        }
        beside
    }

    /// Whether a run that enters some word of a vector is open on one side only.
    #[inline(always)]
    fn has_broken_run<S: Simd>(&self, simd: S, index: usize, word: usize) -> bool {
        let passable = self.load(simd, self.passable, index, word);
        let closed = self.load(simd, self.closed, index, word);
        let passable_before = preceded_by(self.word(self.passable, index, word.wrapping_sub(1)), passable);
        let closed_before = preceded_by(self.word(self.closed, index, word.wrapping_sub(1)), closed);
        any(passable_before >> 63 & passable & (closed_before >> 63 ^ closed))
    }

    /// Opens such runs whole, however far they go in their `row`. Returns the sections that change.
    #[inline(always)]
    fn mend_runs(&mut self, row: Range<usize>, first: usize) -> u64 {
        let passable = &self.passable[row.clone()];
        let closed = &mut self.closed[row];
        let section_of = |word: usize| 1 << (word / LANES >> self.section_shift);
        let mut changed = 0;
        for joint in first.max(1)..closed.len().min(first + LANES) {
            let mut word = joint;
            while word < closed.len() && last_bit(passable[word - 1] ^ closed[word - 1]) & closed[word] != 0 {
                closed[word] ^= first_run(closed[word]);
                changed |= section_of(word);
                word += 1;
            }
            let mut word = joint;
            while word > 0 && last_bit(closed[word - 1]) & (passable[word] ^ closed[word]) != 0 {
                word -= 1;
                closed[word] ^= last_run(closed[word]);
                changed |= section_of(word);
            }
        }
        changed
    }

    /// A word of a row, or 0 beyond its ends.
    #[inline(always)]
    fn word(&self, plane: &[u64], index: usize, word: usize) -> u64 {
        if word < self.stride { plane[index * self.stride + word] } else { 0 }
    }

    /// A vector of a row from a word on, with zeros beyond the row's end.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, plane: &[u64], index: usize, word: usize) -> u64x4<S> {
        if word + LANES <= self.stride {
            let first = index * self.stride + word;
            return u64x4::from_slice(simd, &plane[first..first + LANES]);
        }
        let lane = |lane: usize| self.word(plane, index, word + lane);
        u64x4::from_slice(simd, &[lane(0), lane(1), lane(2), 0])
    }
}

/// Leaves out what lies beyond the row's end.
#[inline(always)]
fn store<S: Simd>(row: &mut [u64], word: usize, vector: u64x4<S>) {
    match row[word..].first_chunk_mut() {
        Some(words) => *words = *vector,
        None => {
            let rest = &mut row[word..];
            rest.copy_from_slice(&(*vector)[..rest.len()]);
        }
    }
}

#[inline(always)]
fn any<S: Simd>(words: u64x4<S>) -> bool {
    words.simd_eq(0).any_false()
}

/// The word before each of `words`.
#[inline(always)]
fn preceded_by<S: Simd>(first: u64, words: u64x4<S>) -> u64x4<S> {
    u64x4::splat(words.simd, first).slide::<{ LANES - 1 }>(words)
}

/// The runs of each word that hold a seed. A carry fills each to the right of its seed, and doubling steps to the left.
#[inline(always)]
fn runs_holding<S: Simd>(seeds: u64x4<S>, runs: u64x4<S>) -> u64x4<S> {
    let carried = (runs + seeds) ^ runs;
    let mut held = carried & runs | seeds;
    let mut unbroken = runs;
    for step in [1, 2, 4, 8, 16, 32] {
        held |= unbroken & held >> step;
        unbroken &= unbroken >> step;
    }
    held
}
