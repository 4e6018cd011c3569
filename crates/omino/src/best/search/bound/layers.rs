//! Dual ascent on an area that is too large for one graph, as a sum over small graphs, its *layers*.
//!
//! At a threshold, a region gains the prizes of its cells above it and pays the costs of those below. Both are shared
//! out among the layers, and each layer bounds its own share (Lagrangian decomposition). There are two ways to share.
//!
//! **Shifts.** A vertex is a block of `b` x `b` cells, with all their prizes. The lattice of blocks is laid `b` times,
//! each one cell further along the diagonal, and each has `1 / b` of the prizes. Take a spanning tree of a region. It
//! enters every block that it touches but the root's, and each of its edges crosses between blocks in just one of the
//! shifts. So there, entering a block can cost as much as the cheapest cell on that side of it, and no cell is paid
//! for twice. All the shifts together have `1 / b` as many vertices as there are cells, and lose little if the weights
//! are smooth at that scale.
//!
//! **Tiles.** A lattice that is still too large is covered by tiles whose shares fade into each other and add up to
//! one. A part of a region that does not hold the root enters a tile where its share is zero, so those vertices are
//! roots. The prizes that reach them count for every region, but are small, since shares are small near there.

use std::ops::Range;

use super::taper::{Taper, share_of};
use crate::best::search::area::Area;
use crate::best::search::graph::{self, Graph};
use crate::best::search::instance::{BLOCKED, Instance, Window};

/// One tile of one shift.
pub struct Layer {
    /// Of a block.
    pub side: usize,
    /// The first block of the lattice starts this many cells before the area's window.
    shift: usize,
    tile: [Taper; 2],
}

/// A layer at a threshold, for an ascent at threshold 0. Its sums are `side` times the layer's share.
pub struct LayerGraph<const N: usize> {
    /// Its cells number the blocks of the tile. A weight is the block's prize less its least entry cost.
    pub graph: Graph<N>,
    /// What it costs beyond that least to enter each block from each of its links.
    pub tolls: Vec<[i64; N]>,
    least_entry_costs: Vec<i64>,
}

impl Layer {
    /// The layers of an area for blocks of this side, none with much more than `most_vertices`.
    pub fn all(area: &Area, side: usize, most_vertices: usize) -> Vec<Self> {
        let fits = area.cells() / side.pow(2) <= most_vertices;
        let widest = if fits { usize::MAX } else { most_vertices.isqrt() };
        let mut layers = Vec::new();
        for shift in 0..side {
            let [down, across] = area.window.clone().map(|cells| (cells.len() + shift).div_ceil(side));
            for rows in Taper::all(down, widest) {
                for cols in Taper::all(across, widest) {
                    layers.push(Self { side, shift, tile: [rows.clone(), cols] });
                }
            }
        }
        layers
    }

    /// The first shift, as one tile.
    pub fn whole(area: &Area, side: usize) -> Self {
        let tile = area.window.clone().map(|cells| Taper::flat(cells.len().div_ceil(side)));
        Self { side, shift: 0, tile }
    }

    /// About how many times [`all`](Self::all) the layers cover the area.
    pub fn coverage(area: &Area, side: usize, most_vertices: usize) -> f64 {
        let blocks: usize = Self::all(area, side, most_vertices).iter().map(Self::blocks).sum();
        blocks as f64 / Self::whole(area, side).blocks() as f64
    }

    fn blocks(&self) -> usize {
        self.tile[0].blocks.len() * self.tile[1].blocks.len()
    }

    pub fn graph<const N: usize>(&self, instance: &Instance, area: &Area, threshold: i64) -> LayerGraph<N> {
        let [rows, cols] = &self.tile;
        let col_shares: Vec<i64> = cols.blocks.clone().map(|col| cols.share(col)).collect();
        let mut graph = Graph::default();
        let mut tolls = Vec::new();
        let mut least_entry_costs = Vec::new();
        let mut blocks = vec![Block::<N>::EMPTY; cols.blocks.len()];
        for (tile_row, row) in rows.blocks.clone().enumerate() {
            self.read_blocks(instance, area, row, threshold, &mut blocks);
            let row_share = rows.share(row);
            for (tile_col, block) in blocks.iter().enumerate().filter(|(_, block)| block.is_open) {
                let share = row_share * col_shares[tile_col];
                let prize = -share_of(-block.prize, share);
                let entry_costs = block.entry_costs(self.side, threshold).map(|cost| share_of(cost, share));
                let least = entry_costs.into_iter().fold(i64::MAX, i64::min);
                graph.cells.push((tile_row * self.stride() + tile_col) as u32);
                graph.weights.push(prize - least);
                graph.fixed.push(share == 0);
                // A cluster of prizes is crossed for nothing.
                tolls.push(if prize > least { [0; N] } else { entry_costs.map(|cost| cost - least) });
                least_entry_costs.push(least);
            }
        }
        graph.links = graph::links_of(&graph.cells, &instance.connectivity().steps(self.stride()));
        graph.roots = graph.len();
        LayerGraph { graph, tolls, least_entry_costs }
    }

    /// Between the numbers of two rows of blocks. A spare column keeps their ends apart.
    fn stride(&self) -> usize {
        self.tile[1].blocks.len() + 1
    }

    /// The rows or the columns of some blocks of the lattice, within the area's window.
    fn cells_along(&self, area: &Area, axis: usize, blocks: Range<usize>) -> Range<usize> {
        let window = &area.window[axis];
        let start_of = |block: usize| window.end.min(window.start + (block * self.side).saturating_sub(self.shift));
        start_of(blocks.start)..start_of(blocks.end)
    }

    /// The cells of a block, given its number in the layer's graph.
    pub fn window_of(&self, area: &Area, number: u32) -> Window {
        let place = [number as usize / self.stride(), number as usize % self.stride()];
        [0, 1].map(|axis| {
            let block = self.tile[axis].blocks.start + place[axis];
            self.cells_along(area, axis, block..block + 1)
        })
    }

    /// Sums up the area's cells in one row of the tile's blocks.
    fn read_blocks<const N: usize>(
        &self,
        instance: &Instance,
        area: &Area,
        block_row: usize,
        threshold: i64,
        blocks: &mut [Block<N>],
    ) {
        let Self { side, shift, .. } = *self;
        let block_cols = &self.tile[1].blocks;
        let cols = self.cells_along(area, 1, block_cols.clone());
        blocks.fill(Block::EMPTY);
        for row in self.cells_along(area, 0, block_row..block_row + 1) {
            let row_in_block = (row - area.window[0].start + shift) % side;
            let level = Ends { first: row_in_block == 0, last: row_in_block == side - 1 };
            for run in area.runs(row, &cols) {
                let col_in_lattice = run.start - area.window[1].start + shift;
                let mut col_in_block = col_in_lattice % side;
                let mut block = col_in_lattice / side - block_cols.start;
                let mut weights = &instance.row(row)[run];
                while !weights.is_empty() {
                    let (inside, rest) = weights.split_at(weights.len().min(side - col_in_block));
                    let reach = Ends { first: col_in_block == 0, last: col_in_block + inside.len() == side };
                    blocks[block].add(inside, threshold, level, reach);
                    weights = rest;
                    col_in_block = 0;
                    block += 1;
                }
            }
        }
    }

    /// The layer's share of a sum over its graph, rounded up.
    fn share_of_sum(&self, sum: i64) -> i64 {
        (sum + self.side as i64 - 1).div_euclid(self.side as i64)
    }

    /// What the layer adds to the bounds of the patches, given the `base` and the `loads` of an ascent on its graph.
    pub fn share<const N: usize>(&self, area: &Area, layer: &LayerGraph<N>, base: i64, loads: &[i64]) -> LayerSums {
        let [rows, cols] = [0, 1].map(|axis| self.cells_along(area, axis, self.tile[axis].blocks.clone()));
        let first = area.patch_at([rows.start, cols.start]);
        let last = area.patch_at([rows.end - 1, cols.end - 1]);
        // Divisions would take most of the time, so each row and column of blocks has its patches worked out once.
        let [patch_rows, patch_cols] = [0, 1].map(|axis| {
            let start = area.window[axis].start;
            let patches_of = |block: usize| {
                let cells = self.cells_along(area, axis, block..block + 1);
                (cells.start - start) / area.side..(cells.end - start).div_ceil(area.side)
            };
            self.tile[axis].blocks.clone().map(patches_of).collect::<Vec<_>>()
        });

        let across = area.across();
        let stride = self.stride() as u32;
        let mut greatest = vec![0; last + 1 - first];
        for (vertex, &number) in layer.graph.cells.iter().enumerate() {
            // The root's block is not entered.
            let load = loads[vertex] + layer.least_entry_costs[vertex];
            for row in patch_rows[(number / stride) as usize].clone() {
                for col in patch_cols[(number % stride) as usize].clone() {
                    let known = &mut greatest[row * across + col - first];
                    *known = load.max(*known);
                }
            }
        }
        let loads = greatest.into_iter().map(|load| self.share_of_sum(load)).collect();
        LayerSums { base: self.share_of_sum(base), first, loads }
    }
}

/// What some layers add to the bounds of an area's patches.
pub struct LayerSums {
    /// To every patch.
    base: i64,
    /// To each patch from the `first` on: the most that a region which grows from there has beyond the base.
    loads: Vec<i64>,
    first: usize,
}

impl LayerSums {
    /// Of no layer.
    pub fn new(area: &Area) -> Self {
        Self { base: 0, loads: vec![0; area.bounds.len()], first: 0 }
    }

    pub fn add(&mut self, other: &Self) {
        self.base += other.base;
        for (total, load) in self.loads[other.first - self.first..].iter_mut().zip(&other.loads) {
            *total += load;
        }
    }

    /// A guess at the sums of all the `shifts`, if these are of `some` of them. It is not a bound.
    pub fn extrapolated(&self, some: usize, shifts: usize) -> Self {
        let scale = |sum: i64| sum / some as i64 * shifts as i64;
        Self { base: scale(self.base), loads: self.loads.iter().copied().map(scale).collect(), first: self.first }
    }

    /// The bound of each patch, if these are the sums of all the area's layers at this threshold.
    pub fn bounds(&self, instance: &Instance, threshold: i64) -> impl Iterator<Item = i64> {
        let base = instance.size as i64 * threshold - instance.least_perimeter_cost() + self.base;
        self.loads.iter().map(move |load| base + load)
    }
}

/// Whether something lies at the first and at the last row, or column, of a block.
#[derive(Clone, Copy)]
struct Ends {
    first: bool,
    last: bool,
}

#[derive(Clone, Copy)]
struct Block<const N: usize> {
    prize: i64,
    is_open: bool,
    /// The heaviest cell by which it can be entered from each link.
    entries: [i64; N],
}

impl<const N: usize> Block<N> {
    const EMPTY: Self = Self { prize: 0, is_open: false, entries: [BLOCKED; N] };

    /// Takes in a stretch of one row. `level` places that row in the block, and `reach` the stretch's ends.
    #[inline(always)]
    fn add(&mut self, weights: &[i64], threshold: i64, level: Ends, reach: Ends) {
        let heaviest = weights.iter().copied().fold(BLOCKED, i64::max);
        self.is_open |= heaviest != BLOCKED;
        if heaviest > threshold {
            self.prize += weights.iter().map(|&weight| (weight - threshold).max(0)).sum::<i64>();
        }

        let left = if reach.first { weights[0] } else { BLOCKED };
        let right = if reach.last { weights[weights.len() - 1] } else { BLOCKED };
        // In the order of the instance's steps: the four sides, and then the corners.
        let borders = [
            (true, right),
            (true, left),
            (level.last, heaviest),
            (level.first, heaviest),
            (level.last, right),
            (level.first, left),
            (level.last, left),
            (level.first, right),
        ];
        for (entry, (is_on_border, weight)) in self.entries.iter_mut().zip(borders) {
            if is_on_border {
                *entry = weight.max(*entry);
            }
        }
    }

    /// They are `side` times the layer's share, as the prize is.
    #[inline(always)]
    fn entry_costs(&self, side: usize, threshold: i64) -> [i64; N] {
        // A diagonal edge that misses the corners crosses a side in two shifts, so each may charge only half.
        let across_side = if N == 4 { side } else { (side / 2).max(1) };
        std::array::from_fn(|link| {
            let factor = if link < 4 { across_side } else { side };
            (threshold - self.entries[link]).max(0) * factor as i64
        })
    }
}
