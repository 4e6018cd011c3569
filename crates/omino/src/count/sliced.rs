//! Counts small regions on a large grid by placing each polyomino at 1,024 anchors at once, one bit an anchor.
//!
//! The tree of polyominoes (see `shape::growth`) is walked once for each tile of anchors. For each budget, plane `j`
//! marks the anchors where the cells so far are open and have spent at most `j`. Adding a cell takes three logic
//! operations a plane, a branch ends when no anchor is left, and the leaves are counted by their set bits.
//! The cost is cells / 1,024 x the number of fixed polyominoes of the size.

use fearless_simd::{prelude::*, u64x4};
use omino_machine::dispatch;

use super::board::{Board, Budget};
use super::results::Cells;
use super::walks::{Tally, Walks};
use crate::Result;
use crate::bits::{Bits, ones, row_ones};
use crate::control::Context;
use crate::shape::Lattice;

const LARGEST: usize = 40;
const VECTORS: usize = 4;
const ANCHORS: usize = VECTORS * 256;
/// A task is the subtrees of one tile that are at most about this deep, so tasks are short and threads stay even.
const TASK_DEPTH: usize = 11;
/// A deeper tree is dealt out to at most this many tasks.
const MOST_PARTS: f64 = 256.0;
/// It is dealt out by its subtrees at this depth, which are many more than the tasks.
const DEALING_DEPTH: usize = 7;
const NODES_PER_CLOCK_CHECK: u32 = 4096;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Tile([[u64; 4]; VECTORS]);

const NONE: Tile = Tile([[0; 4]; VECTORS]);
const ALL: Tile = Tile([[u64::MAX; 4]; VECTORS]);

/// About how many seconds of one thread the regions of one size take, if no quota cuts the tree short.
pub fn seconds(board: &Board, size: usize) -> f64 {
    /// There are about this times growth^size / size fixed polyominoes.
    const SHAPES_FACTOR: f64 = 0.3;
    /// By this size their number is infinite as a float.
    const HUGE_SIZE: usize = 1000;
    const NANOSECONDS_PER_SHAPE: f64 = 12.0;
    const NANOSECONDS_PER_SHAPE_AND_QUOTA: f64 = 6.0;
    /// For loading a tile, times the square of the size.
    const LOADING_NANOSECONDS: f64 = 60.0;
    let tiles = (board.open.rows * (board.open.width + 1)).div_ceil(ANCHORS) as f64;
    let shapes = SHAPES_FACTOR * board.growth().powi(size.min(HUGE_SIZE) as i32) / size as f64;
    let per_shape = NANOSECONDS_PER_SHAPE + NANOSECONDS_PER_SHAPE_AND_QUOTA * board.quotas.len() as f64;
    tiles * 1e-9 * (per_shape * shapes + LOADING_NANOSECONDS * (size * size) as f64)
}

/// The seconds for all the board's sizes. `None` if they are too large for this engine.
pub fn estimate(board: &Board) -> Option<f64> {
    (*board.sizes.end() <= LARGEST).then(|| board.sizes.clone().map(|size| seconds(board, size)).sum())
}

pub struct Sliced<'a> {
    board: &'a Board,
    context: &'a Context<'a>,
    trees: Vec<Tree<'a>>,
    /// The tasks of each tile: a tree, and a part of it.
    parts: Vec<(usize, usize)>,
}

/// The polyominoes of one size.
struct Tree<'a> {
    size: usize,
    budgets: Vec<Budget<'a>>,
    strips: Strips,
    parts: usize,
}

impl<'a> Sliced<'a> {
    pub fn new(board: &'a Board, context: &'a Context) -> Result<Self> {
        let planes = (2 * board.quotas.len() + 1) * board.sizes.clone().count();
        context.control.require_memory(planes * size_of_val(&board.open.words[..]), "this count")?;
        let tree = |size: usize| {
            let budgets = board.budgets(size)?;
            let parts = board.growth().powi(size.saturating_sub(TASK_DEPTH) as i32).min(MOST_PARTS) as usize;
            Some(Tree { size, strips: Strips::new(board, &budgets, size), budgets, parts })
        };
        let trees: Vec<_> = board.sizes.clone().filter_map(tree).collect();
        let parts = trees.iter().enumerate().flat_map(|(index, tree)| (0..tree.parts).map(move |part| (index, part)));
        Ok(Self { board, context, parts: parts.collect(), trees })
    }
}

impl Walks for Sliced<'_> {
    /// A walk for each tree, made when it is first needed.
    type Walker = Vec<Option<Walk>>;

    fn tasks(&self) -> usize {
        self.trees.first().map_or(0, |tree| tree.strips.cells.div_ceil(ANCHORS)) * self.parts.len()
    }

    fn walker(&self) -> Self::Walker {
        self.trees.iter().map(|_| None).collect()
    }

    fn walk(&self, walks: &mut Self::Walker, task: usize, tally: &mut Tally) -> Result<()> {
        let (index, part) = self.parts[task % self.parts.len()];
        let tree = &self.trees[index];
        let walk = walks[index].get_or_insert_with(|| Walk::new(self.board, &tree.budgets, tree.size));
        walk.load(&tree.strips, task / self.parts.len() * ANCHORS);
        dispatch!(self.context.control.level(), simd => walk.count(simd, part, tree.parts, tally, self.context))
    }
}

/// The board as one long row of bits, with a closed cell between its rows so that no shape wraps around.
struct Strips {
    /// The open cells, then for each budget the open cells that spend nothing of it.
    planes: Vec<Vec<u64>>,
    stride: usize,
    cells: usize,
}

impl Strips {
    fn new(board: &Board, budgets: &[Budget], size: usize) -> Self {
        let stride = board.open.width + 1;
        let cells = board.open.rows * stride;
        let flatten = |bits: &Bits, invert: bool| {
            // The last tile, and the shapes at its anchors, read on past the board.
            let mut words = vec![0; (cells + (size + 1) * (stride + 1) + ANCHORS) / 64 + 2];
            let flip = if invert { u64::MAX } else { 0 };
            for row in 0..bits.rows {
                let pairs = board.open.row(row).iter().zip(bits.row(row));
                let kept: Vec<_> = pairs.map(|(open, word)| open & (word ^ flip)).collect();
                for col in row_ones(&kept) {
                    let bit = row * stride + col;
                    words[bit / 64] |= 1 << (bit % 64);
                }
            }
            words
        };
        let free = budgets.iter().map(|budget| flatten(budget.cells, !budget.inverted));
        Self { planes: std::iter::once(flatten(&board.open, false)).chain(free).collect(), stride, cells }
    }
}

/// One thread's place in the tree.
pub struct Walk {
    /// Of the tile.
    first_anchor: usize,
    anchors_per_row: usize,
    lattice: Lattice,
    steps: Vec<usize>,
    /// Each budget's limit and the index of its plane 0, before which lies an empty plane. Without quotas there is
    /// one budget of nothing, which only closed cells spend.
    budgets: Vec<(usize, usize)>,
    planes_per_depth: usize,
    planes: Vec<Tile>,
    /// For each cell of the lattice, the strips as each anchor sees them.
    masks: Vec<Tile>,
    masks_per_cell: usize,
}

impl Walk {
    fn new(board: &Board, budgets: &[Budget], size: usize) -> Self {
        let lattice = Lattice { size };
        let limits = budgets.iter().map(|budget| budget.limit).chain(budgets.is_empty().then_some(0));
        let mut root = Vec::new();
        let mut placed = Vec::new();
        for limit in limits {
            placed.push((limit, root.len() + 1));
            root.extend([NONE].into_iter().chain(vec![ALL; limit + 1]));
        }
        let masks_per_cell = placed.len() + 1;
        Self {
            first_anchor: 0,
            anchors_per_row: 0,
            lattice,
            steps: board.connectivity.steps(lattice.stride()),
            budgets: placed,
            planes_per_depth: root.len(),
            planes: root.repeat(size + 1),
            masks: vec![NONE; lattice.len() * masks_per_cell],
            masks_per_cell,
        }
    }

    fn load(&mut self, strips: &Strips, first_anchor: usize) {
        self.first_anchor = first_anchor;
        self.anchors_per_row = strips.stride;
        for (cell, masks) in self.masks.chunks_exact_mut(self.masks_per_cell).enumerate().skip(self.lattice.anchor()) {
            let [down, across] = self.lattice.offset(cell);
            // Cells further left than the board is wide are reached only through closed ones.
            let start = (first_anchor + down as usize * strips.stride).checked_add_signed(across);
            for (mask, plane) in masks.iter_mut().zip(strips.planes.iter().cycle()) {
                let Some(start) = start else {
                    *mask = NONE;
                    continue;
                };
                for (word, pair) in mask.0.as_flattened_mut().iter_mut().zip(plane[start / 64..].windows(2)) {
                    *word = funnel_shift(pair[0], pair[1], start % 64);
                }
            }
        }
    }

    /// Counts the placements in every `parts`-th subtree at a fixed depth, from the `part`-th on.
    #[inline(always)]
    fn count<S: Simd>(
        &mut self,
        simd: S,
        part: usize,
        parts: usize,
        tally: &mut Tally,
        context: &Context,
    ) -> Result<()> {
        let size = self.lattice.size;
        let anchor = self.lattice.anchor();
        // Only trees deeper than `TASK_DEPTH` have several parts.
        let dealing_depth = if parts > 1 { DEALING_DEPTH } else { usize::MAX };
        let mut free: Vec<bool> = (0..self.lattice.len()).map(|cell| cell > anchor).collect();
        let mut waiting = vec![anchor; size * self.steps.len() + 2];
        // At each depth: the next place in `waiting` to try, and where that depth's list ends.
        let mut frames = [(0, 1); LARGEST];
        let mut depth = 0;
        let mut subtrees = 0;
        let mut nodes = 0u32;
        if size == 1 {
            tally.add(1, self.count_leaves(simd, 0, &[anchor]), |nth| self.placement(Vec::new(), &[anchor], nth));
            return Ok(());
        }
        loop {
            let (place, end) = frames[depth];
            if place == end {
                let Some(above) = depth.checked_sub(1) else { return Ok(()) };
                let (_, end_above) = frames[above];
                for &cell in &waiting[end_above..end] {
                    free[cell] = true;
                }
                depth = above;
                continue;
            }
            frames[depth] = (place + 1, end);
            subtrees += usize::from(depth == dealing_depth);
            let cell = waiting[place];
            let is_of_another_part = depth == dealing_depth && subtrees % parts != part;
            if is_of_another_part || !self.add_cell(simd, depth, cell) {
                continue;
            }
            let is_last = depth + 2 == size;
            let mut new_end = end;
            // With no branches: each neighbour is written, and kept only if it is free. Leaves stay free.
            for neighbour in self.steps.iter().map(|&step| cell.wrapping_add(step)) {
                waiting[new_end] = neighbour;
                new_end += usize::from(free[neighbour]);
                free[neighbour] &= is_last;
            }
            if is_last {
                let leaves = &waiting[place + 1..new_end];
                let stem = || frames[..=depth].iter().map(|&(next, _)| waiting[next - 1]).collect();
                tally.add(size, self.count_leaves(simd, depth + 1, leaves), |nth| self.placement(stem(), leaves, nth));
                continue;
            }
            depth += 1;
            frames[depth] = (place + 1, new_end);
            if nodes.is_multiple_of(NODES_PER_CLOCK_CHECK) {
                context.check()?;
            }
            nodes = nodes.wrapping_add(1);
        }
    }

    /// Derives the planes of `depth + 1` cells, and says whether any anchor is left.
    #[inline(always)]
    fn add_cell<S: Simd>(&mut self, simd: S, depth: usize, cell: usize) -> bool {
        let (before, after) = self.planes[depth * self.planes_per_depth..].split_at_mut(self.planes_per_depth);
        let masks = &self.masks[cell * self.masks_per_cell..][..self.masks_per_cell];
        let to_come = self.lattice.size - depth - 1;
        let open = load(simd, &masks[0]);
        let mut alive = load(simd, &ALL);
        for (&(limit, first), free) in self.budgets.iter().zip(&masks[1..]) {
            // Lower planes are never read again.
            let lowest = first + limit.saturating_sub(to_come);
            let free = load(simd, free);
            let mut planes = open;
            for (pair, after) in before[lowest - 1..=first + limit].windows(2).zip(&mut after[lowest..]) {
                let less = load(simd, &pair[0]);
                let same = load(simd, &pair[1]);
                for i in 0..VECTORS {
                    planes[i] = same[i] & free[i] | less[i] & open[i];
                    after.0[i] = *planes[i];
                }
            }
            for i in 0..VECTORS {
                alive[i] &= planes[i];
            }
        }
        (alive[0] | alive[1] | alive[2] | alive[3]).simd_ne(0).any_true()
    }

    /// The cells of the `nth` placement that `count_leaves` counts for the shapes of `stem` and one of `leaves`.
    #[cold]
    fn placement(&self, mut stem: Vec<usize>, leaves: &[usize], nth: u64) -> Cells {
        let planes = &self.planes[stem.len() * self.planes_per_depth..];
        let fits = |leaf: usize, word: usize| {
            let masks = &self.masks[leaf * self.masks_per_cell..];
            let word = |tile: &Tile| tile.0.as_flattened()[word];
            self.budgets.iter().zip(&masks[1..]).fold(word(&masks[0]), |fits, (&(limit, first), free)| {
                fits & (word(&planes[first + limit]) & word(free) | word(&planes[first + limit - 1]))
            })
        };
        let anchors = |leaf| {
            (0..ANCHORS / 64).flat_map(move |word| ones(fits(leaf, word)).map(move |bit| (leaf, 64 * word + bit)))
        };
        let (leaf, anchor) =
            leaves.iter().copied().flat_map(anchors).nth(nth as usize).expect("the placement was counted");
        let row = (self.first_anchor + anchor) / self.anchors_per_row;
        let col = (self.first_anchor + anchor) % self.anchors_per_row;
        stem.push(leaf);
        let place = |[down, across]: [isize; 2]| [row + down as usize, col.wrapping_add_signed(across)];
        stem.into_iter().map(|cell| place(self.lattice.offset(cell))).collect()
    }

    /// The placements that each of `cells` completes.
    #[inline(always)]
    fn count_leaves<S: Simd>(&self, simd: S, depth: usize, cells: &[usize]) -> u64 {
        let planes = &self.planes[depth * self.planes_per_depth..];
        let (&(limit, first), others) = self.budgets.split_first().expect("there is always a budget");
        let less = load(simd, &planes[first + limit - 1]);
        let same = load(simd, &planes[first + limit]);
        let [mut ones, mut twos, mut fours] = [u64x4::splat(simd, 0); 3];
        for &cell in cells {
            let masks = &self.masks[cell * self.masks_per_cell..][..self.masks_per_cell];
            let mut fits = load(simd, &masks[0]);
            let free = load(simd, &masks[1]);
            for i in 0..VECTORS {
                fits[i] = same[i] & free[i] | less[i] & fits[i];
            }
            for (&(limit, first), free) in others.iter().zip(&masks[2..]) {
                let less = load(simd, &planes[first + limit - 1]);
                let same = load(simd, &planes[first + limit]);
                let free = load(simd, free);
                for i in 0..VECTORS {
                    fits[i] &= same[i] & free[i] | less[i];
                }
            }
            // Carry-save adders leave one population count for every four vectors (Harley and Seal).
            let carries = [add_bits(&mut ones, fits[0], fits[1]), add_bits(&mut ones, fits[2], fits[3])];
            fours += add_bits(&mut twos, carries[0], carries[1]).count_ones();
        }
        ((fours << 2) + (twos.count_ones() << 1) + ones.count_ones()).reduce_sum()
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, tile: &Tile) -> [u64x4<S>; VECTORS] {
    let [a, b, c, d] = tile.0;
    [a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)]
}

/// The 64 bits from bit `shift` of `low` on, continued in `high`.
fn funnel_shift(low: u64, high: u64, shift: usize) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> shift) as u64
}

/// Adds two bits to each bit of `sum`, and returns the carries.
#[inline(always)]
fn add_bits<S: Simd>(sum: &mut u64x4<S>, a: u64x4<S>, b: u64x4<S>) -> u64x4<S> {
    let odd = a ^ b;
    let carries = a & b | odd & *sum;
    *sum ^= odd;
    carries
}
