//! A part of the grid that may be too large for a graph: square *patches* of cells, each with a bound.
//!
//! The *regions of an area* are those that lie in its patches, and whose scores are in its range.

use std::ops::Range;

use super::audit::KnownRegion;
use super::graph::{Graph, Scores};
use super::instance::{Instance, Window, overlapping};

/// The bound of a patch that is not in the area.
pub const ABSENT: i64 = i64::MIN;

#[derive(Clone)]
pub struct Area {
    /// The rows and columns that its patches tile. Those at the far ends may be cut short.
    pub window: Window,
    /// Of a patch.
    pub side: usize,
    /// For each patch, row by row: no region that holds one of its cells scores more.
    pub bounds: Vec<i64>,
    pub scores: Scores,
}

impl Area {
    /// The patches that hold a cell of at least `least_weight`.
    pub fn of_grid(instance: &Instance, side: usize, least_weight: i64, bound: i64) -> Self {
        let mut area = Self::empty(instance.whole_grid(), side);
        let across = area.across();
        for row in 0..instance.rows {
            let bounds = &mut area.bounds[row / side * across..];
            for (patch_bound, weights) in bounds.iter_mut().zip(instance.row(row).chunks(side)) {
                if *patch_bound == ABSENT && weights.iter().any(|&weight| weight >= least_weight) {
                    *patch_bound = bound;
                }
            }
        }
        area
    }

    fn empty(window: Window, side: usize) -> Self {
        let patches = window[0].len().div_ceil(side) * window[1].len().div_ceil(side);
        Self { window, side, bounds: vec![ABSENT; patches], scores: Scores::default() }
    }

    /// The patches in a row.
    pub fn across(&self) -> usize {
        self.window[1].len().div_ceil(self.side)
    }

    pub fn patches(&self) -> impl Iterator<Item = usize> {
        (0..self.bounds.len()).filter(|&patch| self.bounds[patch] != ABSENT)
    }

    /// At least as many as it has.
    pub fn cells(&self) -> usize {
        self.patches().count() * self.side.pow(2)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.bounds[..])
    }

    /// The same for the patches whose bounds reach `level`.
    pub fn cells_reaching(&self, level: i64) -> usize {
        self.bounds.iter().filter(|&&bound| bound >= level).count() * self.side.pow(2)
    }

    /// A region needs enough patches for its `size` that each allow its score. `None` if there are too few.
    pub fn bound(&self, size: usize) -> Option<i64> {
        let mut bounds: Vec<i64> = self.patches().map(|patch| self.bounds[patch]).collect();
        let spare = bounds.len().checked_sub(size.div_ceil(self.side.pow(2)))?;
        let (_, &mut weakest_needed, _) = bounds.select_nth_unstable(spare);
        Some(weakest_needed.min(self.scores.most))
    }

    /// The fraction of its *excess* that is left if the bounds are lowered to `limits`. That is a measure of what is
    /// yet to be ruled out: the sum of the squares of what the bounds have above `floor`.
    pub fn excess_left(&self, floor: i64, limits: &[i64]) -> f64 {
        let excess_of = |bound: i64| if bound < floor { 0.0 } else { ((bound - floor + 1) as f64).powi(2) };
        let mut before = 0.0;
        let mut after = 0.0;
        for (&bound, &limit) in self.bounds.iter().zip(limits) {
            let bound = bound.min(self.scores.most);
            before += excess_of(bound);
            after += excess_of(bound.min(limit));
        }
        after / before.max(1.0)
    }

    /// The patch at a row and column of the window.
    pub fn patch_at(&self, [row, col]: [usize; 2]) -> usize {
        (row - self.window[0].start) / self.side * self.across() + (col - self.window[1].start) / self.side
    }

    /// The first row and column of a patch.
    pub fn corner_of(&self, patch: usize) -> [usize; 2] {
        self.window_of(patch).map(|range| range.start)
    }

    fn window_of(&self, patch: usize) -> Window {
        let place = [patch / self.across(), patch % self.across()];
        [0, 1].map(|axis| {
            let start = self.window[axis].start + place[axis] * self.side;
            start..self.window[axis].end.min(start + self.side)
        })
    }

    /// The stretches of a row that are in the area, among some columns of the window.
    pub fn runs(&self, row: usize, cols: &Range<usize>) -> Vec<Range<usize>> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut patch = self.patch_at([row, cols.start]);
        let mut start = cols.start;
        let mut patch_end = self.window_of(patch)[1].end;
        while start < cols.end {
            let end = patch_end.min(cols.end);
            if self.bounds[patch] != ABSENT {
                match runs.last_mut() {
                    Some(run) if run.end == start => run.end = end,
                    _ => runs.push(start..end),
                }
            }
            patch += 1;
            start = end;
            patch_end += self.side;
        }
        runs
    }

    /// The connected sets of the patches whose bounds reach `cutoff`. Patches that meet at a corner are connected.
    pub fn components(&self, cutoff: i64) -> Vec<Vec<usize>> {
        let across = self.across();
        let down = self.bounds.len() / across;
        let mut unvisited: Vec<bool> = self.bounds.iter().map(|&bound| bound >= cutoff).collect();
        let mut visit = |patch: usize| std::mem::take(&mut unvisited[patch]);
        let around = |place: usize, len: usize| place.saturating_sub(1)..len.min(place + 2);
        let mut components = Vec::new();
        for first in 0..self.bounds.len() {
            if !visit(first) {
                continue;
            }
            let mut component = vec![first];
            let mut next = 0;
            while let Some(&patch) = component.get(next) {
                for row in around(patch / across, down) {
                    let neighbours = around(patch % across, across).map(|col| row * across + col);
                    component.extend(neighbours.filter(|&other| visit(other)));
                }
                next += 1;
            }
            components.push(component);
        }
        components
    }

    /// The area of these patches, in the smallest window. There must be one.
    pub fn part(&self, patches: &[usize]) -> Self {
        let mut window = self.window_of(patches[0]);
        for &patch in patches {
            for (range, other) in window.iter_mut().zip(self.window_of(patch)) {
                *range = range.start.min(other.start)..range.end.max(other.end);
            }
        }
        let mut part = Self::empty(window, self.side);
        part.scores = self.scores;
        for &patch in patches {
            let place = part.patch_at(self.corner_of(patch));
            part.bounds[place] = self.bounds[patch];
        }
        part
    }

    /// Its parts within squares of up to `side` patches, such that any square of `span` patches lies within one.
    pub fn tiles(&self, side: usize, span: usize) -> Vec<Self> {
        let across = self.across();
        let all_cols = overlapping(across, side, span);
        let mut tiles = Vec::new();
        for rows in overlapping(self.bounds.len() / across, side, span) {
            for cols in &all_cols {
                let in_tile = rows.clone().flat_map(|row| row * across + cols.start..row * across + cols.end);
                let patches: Vec<usize> = in_tile.filter(|&patch| self.bounds[patch] != ABSENT).collect();
                if !patches.is_empty() {
                    tiles.push(self.part(&patches));
                }
            }
        }
        tiles
    }

    /// The graph of its cells of at least `least_weight`, each with the bound of its patch.
    pub fn graph<const N: usize>(&self, instance: &Instance, least_weight: i64) -> Graph<N> {
        let mut cells = Vec::new();
        for row in self.window[0].clone() {
            for run in self.runs(row, &self.window[1]) {
                let in_run = instance.cells_in([row..row + 1, run]);
                cells.extend(in_run.filter(|&cell| instance.weight(cell) >= least_weight));
            }
        }
        let mut graph = Graph::new(instance, cells);
        graph.scores = self.scores;
        for (bound, &cell) in graph.vertex_bounds.iter_mut().zip(&graph.cells) {
            *bound = self.bounds[self.patch_at(instance.place(cell))];
        }
        graph
    }

    /// For the audit: the least bound of a region's patches, if it is one of the area's regions.
    pub fn bound_on(&self, instance: &Instance, region: &KnownRegion) -> Option<i64> {
        if !region.is_within(instance, &self.window) || !self.scores.contains(region.score) {
            return None;
        }
        let bounds = region.cells.iter().map(|&cell| self.bounds[self.patch_at(instance.place(cell))]);
        bounds.min().filter(|&bound| bound != ABSENT)
    }

    /// For the audit.
    pub fn holds(&self, instance: &Instance, region: &KnownRegion) -> bool {
        self.bound_on(instance, region).is_some()
    }
}
