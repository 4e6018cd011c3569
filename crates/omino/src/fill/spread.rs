//! Spreads the outside through the words of a grid that does not wrap round.
//!
//! A passable cell is *closed* until the outside reaches it, and *open* from then on. A *leak* is a closed cell beside
//! an open one. One sweep that vectorises opens most of a real mask, and a queue of words then follows the leaks.
//!
//! The sweep opens the whole border. Every cell that is left has all its neighbours, at fixed distances in the plane,
//! so nothing after the sweep needs to know where rows and slices end.

use std::ops::Range;

use omino_machine::{Level, dispatch};

use crate::runs::words::{BLOCK, WORD, last_bit, left_neighbours, nonzero_words, right_neighbours, runs_holding};
use crate::topology::Topology;

/// Leaks are gathered until there are this many, since the processor works on several at once.
const LEAKS_AT_ONCE: usize = 512;
/// Waiting for one step's leaks to be known takes as long as this many visits.
const VISITS_PER_STEP: usize = 12;
/// The queue may hold a leak for so many words, and then takes as much memory as a plane.
const WORDS_PER_LEAK: usize = 4;

/// A word's index, and some of its cells.
type Leak = (usize, u64);

pub struct Spreader<'a> {
    topology: &'a Topology,
    stride: usize,
    /// From a word to the one in each neighbouring row.
    straight: Vec<isize>,
    /// The same, for the rows in which cells a column apart touch too.
    diagonal: Vec<isize>,
}

impl<'a> Spreader<'a> {
    pub fn new(topology: &'a Topology) -> Self {
        let [_, height, width] = topology.layout.sides;
        let stride = width.div_ceil(WORD);
        let mut straight = Vec::new();
        let mut diagonal = Vec::new();
        for &[slices, lines, _] in topology.steps.iter().filter(|step| step[2] == 0) {
            let steps = if topology.steps.contains(&[slices, lines, 1]) { &mut diagonal } else { &mut straight };
            steps.push((slices * height as isize + lines) * stride as isize);
        }
        Self { topology, stride, straight, diagonal }
    }

    /// No word has a neighbour further away than this.
    pub fn reach(&self) -> usize {
        self.straight.iter().chain(&self.diagonal).map(|step| step.unsigned_abs()).max().unwrap_or(0) + 1
    }

    /// Writes the cells of some `rows` that are closed after one sweep, which begins at the nearer border.
    pub fn sweep(&self, rows: Range<usize>, passable: &[u64], closed: &mut [u64], level: Level) {
        let [_, height, width] = self.topology.layout.sides;
        let stride = self.stride;
        let len = rows.len();
        let is_downwards = rows.start <= self.topology.layout.rows() - rows.end;
        let rows_behind = if self.topology.is_planar() { 1 } else { height };
        // With a word of nothing at each end.
        let mut seeds = vec![0; stride + 2];
        dispatch!(level, _simd => {
            for swept in 0..len {
                let index_of = |swept: usize| if is_downwards { swept } else { len - 1 - swept };
                let words_of = |swept: usize| index_of(swept) * stride..(index_of(swept) + 1) * stride;
                let row = rows.start + index_of(swept);
                if self.topology.is_border(0, row / height) || self.topology.is_border(1, row % height) {
                    closed[words_of(swept)].fill(0);
                    continue;
                }
                let cells = &passable[words_of(swept)];
                let inner = &mut seeds[1..=stride];
                if swept > 0 {
                    let above = words_of(swept - 1);
                    let behind = words_of(swept.checked_sub(rows_behind).unwrap_or(swept - 1));
                    let planes = [above, behind].map(|words| [&passable[words.clone()], &closed[words]]);
                    beside_either(cells, planes, inner);
                }
                inner[0] |= cells[0] & 1;
                inner[stride - 1] |= cells[stride - 1] & 1 << ((width - 1) % WORD);
                close_others(cells, &seeds, &mut closed[words_of(swept)]);
            }
        });
    }

    /// Opens all that the leaks in some `words` lead to. Returns the `budget` of visits that is left, if it was enough.
    pub fn follow_leaks(
        &self,
        passable: &[u64],
        closed: &mut [u64],
        words: Range<usize>,
        mut budget: usize,
        level: Level,
    ) -> Option<usize> {
        let mut leaks = [0; BLOCK];
        let mut indices = [0; BLOCK];
        let mut queue = Vec::new();
        let mut next = Vec::new();
        dispatch!(level, _simd => {
            for first in words.clone().step_by(BLOCK) {
                let leaks = &mut leaks[..BLOCK.min(words.end - first)];
                self.find_leaks(passable, closed, first, leaks);
                let found = nonzero_words(leaks, &mut indices).iter().map(|&word| usize::from(word));
                queue.extend(found.map(|word| (first + word, leaks[word])));
                if queue.len() >= LEAKS_AT_ONCE || first + BLOCK >= words.end {
                    budget = self.empty(&mut queue, &mut next, closed, budget)?;
                }
            }
            Some(budget)
        })
    }

    /// Writes the leaks of the words from the `first` on.
    #[inline(always)]
    pub fn find_leaks(&self, passable: &[u64], closed: &[u64], first: usize, leaks: &mut [u64]) {
        leaks.fill(0);
        let planes = [passable, closed];
        add_open(planes, first, leaks, -1, last_bit);
        add_open(planes, first, leaks, 1, |open| open << (WORD - 1));
        for &step in &self.straight {
            add_open(planes, first, leaks, step, |open| open);
        }
        for &step in &self.diagonal {
            add_open(planes, first, leaks, step - 1, last_bit);
            add_open(planes, first, leaks, step, |open| open | open << 1 | open >> 1);
            add_open(planes, first, leaks, step + 1, |open| open << (WORD - 1));
        }
        for (leaks, closed) in leaks.iter_mut().zip(&closed[first..]) {
            *leaks &= closed;
        }
    }

    /// Follows the leaks in the `queue` breadth first. `next` is scratch space.
    #[inline(always)]
    fn empty(
        &self,
        queue: &mut Vec<Leak>,
        next: &mut Vec<Leak>,
        closed: &mut [u64],
        mut budget: usize,
    ) -> Option<usize> {
        let most_neighbours = 2 + self.straight.len() + 3 * self.diagonal.len();
        let longest_queue = (closed.len() / WORDS_PER_LEAK).max(2 * LEAKS_AT_ONCE);
        while !queue.is_empty() {
            budget = budget.checked_sub(queue.len() + VISITS_PER_STEP)?;
            let mut count = 0;
            for leaks in queue.chunks(LEAKS_AT_ONCE) {
                let room = count + leaks.len() * most_neighbours;
                next.resize(next.len().max(room), (0, 0));
                count += self.visit(leaks, closed, &mut next[count..]);
                if count > longest_queue {
                    return None;
                }
            }
            queue.clear();
            queue.extend_from_slice(&next[..count]);
        }
        Some(budget)
    }

    /// Opens the runs of some leaks within their words. Writes the leaks that this makes, and counts them.
    #[inline(always)]
    fn visit(&self, leaks: &[Leak], closed: &mut [u64], next: &mut [Leak]) -> usize {
        let mut count = 0;
        for &(word, cells) in leaks {
            let opened = runs_holding(cells & closed[word], closed[word]);
            closed[word] ^= opened;
            // Each is written whether it leaks or not, since a branch could not be predicted.
            let mut touch = |step: isize, cells: u64| {
                let other = word.wrapping_add_signed(step);
                let cells = cells & closed.get(other).copied().unwrap_or(0);
                next[count] = (other, cells);
                count += usize::from(cells != 0);
            };
            let to_left = opened << (WORD - 1);
            let to_right = last_bit(opened);
            touch(-1, to_left);
            touch(1, to_right);
            for &step in &self.straight {
                touch(step, opened);
            }
            for &step in &self.diagonal {
                touch(step - 1, to_left);
                touch(step, opened | opened << 1 | opened >> 1);
                touch(step + 1, to_right);
            }
        }
        count
    }
}

/// Writes the `cells` that lie beside an open cell of either of two rows, each given as its passable and closed cells.
#[inline(always)]
fn beside_either(cells: &[u64], [one, other]: [[&[u64]; 2]; 2], out: &mut [u64]) {
    let open_in_one = one[0].iter().zip(one[1]).map(|(passable, closed)| passable ^ closed);
    let open_in_other = other[0].iter().zip(other[1]).map(|(passable, closed)| passable ^ closed);
    for ((out, cells), (one, other)) in out.iter_mut().zip(cells).zip(open_in_one.zip(open_in_other)) {
        *out = cells & (one | other);
    }
}

/// Writes the `cells` of a row whose run within its word has no seed in it or beside it.
///
/// `seeds` has a word more at each end.
#[inline(always)]
fn close_others(cells: &[u64], seeds: &[u64], closed: &mut [u64]) {
    let len = closed.len();
    let cells = &cells[..len];
    let seeds = &seeds[..len + 2];
    for word in 0..len {
        let beside = left_neighbours(0, seeds[word]) | right_neighbours(0, seeds[word + 2]);
        closed[word] = cells[word] ^ runs_holding(seeds[word + 1] | beside & cells[word], cells[word]);
    }
}

/// To each of `out`, which stand for the words from the `first` on, adds the open cells of the word a `step` away.
#[inline(always)]
fn add_open([passable, closed]: [&[u64]; 2], first: usize, out: &mut [u64], step: isize, moved: impl Fn(u64) -> u64) {
    let source = first as isize + step;
    let skipped = source.min(0).unsigned_abs().min(out.len());
    let source = (source.max(0) as usize).min(closed.len());
    for ((out, passable), closed) in out[skipped..].iter_mut().zip(&passable[source..]).zip(&closed[source..]) {
        *out |= moved(passable ^ closed);
    }
}
