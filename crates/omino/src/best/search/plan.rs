//! The first tasks, for a grid that may be larger than a graph can be.
//!
//! A region spans at most `size` rows and columns, so windows that overlap by that much hold every region. If regions
//! are too large for that, the heaviest blocks of the grid make one graph, and a single ascent from its whole rim
//! bounds the regions that leave it. Where that leaves room, windows are searched too, for the sake of a better region.

use std::cmp::Reverse;
use std::ops::Range;

use omino_machine::bands;

use super::agenda::{Scope, Task};
use super::field::BLOCKED;
use super::graph::Graph;
use super::tuner::Tuner;
use super::worker::Worker;
use crate::Result;

const BLOCK: usize = 16;

impl<const N: usize> Worker<'_, N> {
    /// `heaviest` are the grid's heaviest cells, and no graph may have more than `most_nodes`.
    pub fn plan(&mut self, heaviest: &[u32], most_nodes: usize) -> Result<()> {
        let (field, size) = (self.field, self.field.size);
        let bound = self.bound_by(heaviest);
        if bound < self.agenda.target() {
            return Ok(());
        }
        let least = self.least_promising(heaviest);
        let promising = field.weights.iter().filter(|&&weight| weight >= least).count();
        let windows = |side: usize| {
            let (rows, cols) = (overlapping(field.rows, side, size), overlapping(field.cols(), side, size));
            let window =
                move |rows: Range<usize>| cols.clone().into_iter().map(move |cols| Scope::Window([rows.clone(), cols]));
            rows.into_iter().flat_map(window).map(|scope| Task { bound, threshold: None, scope })
        };
        // Small windows stay in cache and keep every thread busy.
        let (cosy, widest) = ((8 * size).max(256), most_nodes.isqrt());
        if promising <= most_nodes.min(cosy.saturating_mul(cosy)) {
            self.agenda.push(windows(usize::MAX));
        } else if 2 * size <= widest {
            self.agenda.push(windows(cosy.min(widest)));
        } else {
            self.keep_heaviest_blocks(least, bound, most_nodes)?;
        }
        Ok(())
    }

    fn keep_heaviest_blocks(&mut self, least: i64, bound: i64, most_nodes: usize) -> Result<()> {
        let (field, across) = (self.field, self.field.cols().div_ceil(BLOCK));
        let block_of = |cell: u32| {
            let [row, col] = field.place(cell);
            row / BLOCK * across + col / BLOCK
        };
        let promising = || field.cells_in([0..field.rows, 0..field.cols()]).filter(|&cell| field.weight(cell) >= least);
        let mut tops = vec![BLOCKED; field.rows.div_ceil(BLOCK) * across];
        promising().for_each(|cell| tops[block_of(cell)] = tops[block_of(cell)].max(field.weight(cell)));
        let mut order: Vec<_> = (0..tops.len()).collect();
        order.sort_by_key(|&block| Reverse(tops[block]));
        let mut is_kept = vec![false; tops.len()];
        order.iter().take(most_nodes / BLOCK.pow(2)).for_each(|&block| is_kept[block] = true);
        let heaviest_left_out = order.get(most_nodes / BLOCK.pow(2)).map_or(BLOCKED, |&block| tops[block]);
        let graph = Graph::<N>::new(field, promising().filter(|&cell| is_kept[block_of(cell)]).collect());

        let is_left_out = |cell: u32| field.weight(cell) >= least && !is_kept[block_of(cell)];
        let (mut nodes, inner): (Vec<u32>, Vec<u32>) =
            (0..graph.len() as u32).partition(|&node| field.neighbours(graph.cells[node as usize]).any(is_left_out));
        let roots = nodes.len();
        nodes.extend(inner);
        let mut rimmed = graph.subgraph(&nodes, roots, &mut self.renumber);
        rimmed.offset = -field.edge * field.least_perimeter([1, 1]);
        // No cell outside may be a prize, so thresholds start at the heaviest of them.
        let (mut leaving, mean) = (bound, (self.agenda.target() - rimmed.offset) / field.size as i64);
        for threshold in [2, 3, 0].map(|quarters| heaviest_left_out + (mean - heaviest_left_out).max(0) / 4 * quarters)
        {
            if leaving >= self.agenda.target() && !self.problem.context.should_stop() {
                leaving = self
                    .ascend(&rimmed, &mut Tuner::new(threshold, field.top), 1)?
                    .map_or(leaving, |bound| bound.min(leaving));
            }
        }
        self.agenda.give_up(leaving);
        let scope = Scope::Part { graph: graph.into(), added: None, banned: Vec::new() };
        self.agenda.push([Task { bound, threshold: None, scope }]);
        if leaving >= self.agenda.target() {
            // A better region may well join blocks that the graph keeps apart.
            self.push_tiles(most_nodes.isqrt() / 2);
        }
        Ok(())
    }

    /// Windows that overlap by half, each with the bound that its heaviest cells give.
    fn push_tiles(&self, side: usize) {
        let field = self.field;
        for rows in overlapping(field.rows, side, side / 2) {
            for cols in overlapping(field.cols(), side, side / 2) {
                let window = [rows.clone(), cols];
                let heaviest = field.heaviest(field.cells_in(window.clone()), field.size);
                if self.problem.context.should_stop() {
                    return;
                } else if heaviest.len() == field.size {
                    let bound = self.bound_by(&heaviest);
                    self.agenda.push([Task { bound, threshold: None, scope: Scope::Window(window) }]);
                }
            }
        }
    }

    fn bound_by(&self, heaviest: &[u32]) -> i64 {
        let sum: i64 = heaviest[..self.field.size].iter().map(|&cell| self.field.weight(cell)).sum();
        sum - self.field.edge * self.field.least_perimeter([1, 1])
    }
}

/// Ranges of at most `side` that cover `0..len`, such that any `size` consecutive places lie within one.
fn overlapping(len: usize, side: usize, size: usize) -> Vec<Range<usize>> {
    if len <= side {
        return std::iter::once(0..len).collect();
    }
    let starts = len + 1 - size;
    bands(starts, starts.div_ceil(side + 1 - size))
        .into_iter()
        .map(|starts| starts.start..starts.end + size - 1)
        .collect()
}
