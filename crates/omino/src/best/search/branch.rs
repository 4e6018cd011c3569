//! Tasks with a root: passes that delete and force cells, then a branch on whether one cell is in.
//!
//! The cell is chosen by trial (strong branching): among a few that the supports disagree on, the one for which the
//! bound falls most on both sides. That costs some ascents and saves orders of magnitude in tasks.

use std::sync::Arc;

use super::agenda::{Scope, Task};
use super::graph::Graph;
use super::tuner::Tuner;
use super::worker::Worker;
use crate::Result;

const MOST_PASSES: u32 = 30;
/// Trials of each kind: prizes, and cells that join them.
const TRIALS: usize = 4;

impl<const N: usize> Worker<'_, N> {
    /// The part of `graph` that its regions can still use. If only one region is left, it is offered instead.
    pub fn restrict(
        &mut self,
        graph: &Graph<N>,
        root: u32,
        added: Option<u32>,
        allowed: Vec<bool>,
    ) -> Option<Graph<N>> {
        let nodes = graph.within_reach(root, added, allowed, self.field.size)?;
        let mut part = graph.subgraph(&nodes, 1, &mut self.renumber);
        if let Some(place) = nodes.iter().position(|&node| Some(node) == added) {
            part.forced[place] = true;
        }
        if part.len() == self.field.size {
            self.agenda.offer(self.field.score(&mut part.cells), &part.cells);
            return None;
        }
        Some(part)
    }

    pub fn branch(&mut self, mut graph: Graph<N>, mut bound: i64, threshold: i64) -> Result<Vec<Task<N>>> {
        let (field, size, agenda) = (self.field, self.field.size, self.agenda);
        let mut tuner = Tuner::new(threshold, field.top + 4 * field.edge);
        // The cells of the latest support that was too large, and of the latest that was not.
        let mut supports = [Vec::new(), Vec::new()];
        for pass in 0..MOST_PASSES {
            if tuner.stalls >= 2 || self.problem.context.should_stop() {
                break;
            }
            graph.smooth(field, 6, pass == 0);
            let Some(base) = self.ascend(&graph, &mut tuner, 8)? else { continue };
            let (here, threshold) = (base + self.ascent.loads[0], tuner.threshold);
            bound = bound.min(here);
            let gap = here - agenda.target();
            if bound < agenda.target() {
                return Ok(Vec::new());
            }
            self.reach.run(&graph, &self.ascent.costs, 0, threshold, gap, usize::MAX);
            let slope = size as i64 - self.reach.support.len() as i64;
            supports[usize::from(slope >= 0)] =
                self.reach.support.iter().map(|&node| graph.cells[node as usize]).collect();
            self.share(&graph, bound, threshold, tuner.is_best(here) && slope.unsigned_abs() * 8 <= size as u64);

            let (allowed, len) = (self.deduce(&mut graph, threshold, gap), graph.len());
            let Some(part) = self.restrict(&graph, 0, None, allowed) else { return Ok(Vec::new()) };
            graph = part;
            tuner.record(here, slope, agenda.target(), graph.len() as f64 / len as f64);
        }
        let threshold = tuner.best_threshold();
        let (node, bounds) = self.choose(&mut graph, &mut supports, threshold, bound);
        let graph = Arc::new(graph);
        let sides = [(None, vec![node]), (Some(node), Vec::new())].into_iter().zip(bounds);
        let task = |((added, banned), bound)| Task {
            bound,
            threshold: Some(threshold),
            scope: Scope::Part { graph: graph.clone(), added, banned },
        };
        Ok(sides.map(task).filter(|task| task.bound >= agenda.target()).collect())
    }

    /// Forces the nodes that no region within `gap` of the bound can lack, and says which it can hold.
    fn deduce(&self, graph: &mut Graph<N>, threshold: i64, gap: i64) -> Vec<bool> {
        let mut allowed: Vec<_> = self.reach.distances.iter().map(|&distance| distance <= gap).collect();
        if self.field.edge > 0 {
            let extent = graph.forced_extent(self.field);
            for (node, allowed) in allowed.iter_mut().enumerate().filter(|(_, allowed)| **allowed) {
                *allowed = self.reach.distances[node] + graph.stretch_cost(self.field, extent, node) <= gap;
            }
        }
        for (node, (forced, weight)) in graph.forced.iter_mut().zip(&graph.weights).enumerate() {
            *forced = *forced || (weight - threshold > gap && self.ascent.loss_without(node, weight - threshold) > gap);
        }
        allowed
    }

    /// A node to branch on, with the bounds without it and with it.
    fn choose(
        &mut self,
        graph: &mut Graph<N>,
        supports: &mut [Vec<u32>; 2],
        threshold: i64,
        bound: i64,
    ) -> (u32, [i64; 2]) {
        let candidates = self.candidates(graph, supports, threshold);
        let mut best = (0.0, candidates[0], [bound; 2]);
        for node in candidates {
            let gap = bound - self.agenda.target() + 1;
            if gap <= 0 || best.0 >= 1.0 || self.problem.context.should_stop() {
                break;
            }
            let fall = |side: i64| ((bound - side) as f64 / gap as f64).clamp(0.01, 1.0);
            // A weight this low is as good as a ban, and spares building a graph.
            let weight = std::mem::replace(&mut graph.weights[node as usize], threshold - gap - self.field.top);
            let without = self.trial(graph, threshold).min(bound);
            graph.weights[node as usize] = weight;
            if fall(without) > best.0 {
                graph.forced[node as usize] = true;
                let with = self.trial(graph, threshold).min(bound);
                graph.forced[node as usize] = false;
                if fall(without) * fall(with) > best.0 {
                    best = (fall(without) * fall(with), node, [without, with]);
                }
            }
        }
        (best.1, best.2)
    }

    fn trial(&mut self, graph: &Graph<N>, threshold: i64) -> i64 {
        let budget = 300 * graph.len() as u64 + 100_000;
        let base = self.ascent.run(graph, self.field.size, threshold, budget, self.problem.context);
        base.map_or(i64::MAX, |base| base + self.ascent.loads[0])
    }

    /// Never empty. Nodes are in order of their distance from the root, and far prizes move the bound most.
    fn candidates(&mut self, graph: &Graph<N>, supports: &mut [Vec<u32>; 2], threshold: i64) -> Vec<u32> {
        supports.iter_mut().for_each(|support| support.sort_unstable());
        let (mut prizes, mut joints) = (Vec::new(), Vec::new());
        for node in (0..graph.len()).filter(|&node| !graph.forced[node]) {
            let excess = (graph.weights[node] - threshold) as f64;
            let held = supports.iter().filter(|support| support.binary_search(&graph.cells[node]).is_ok()).count();
            if excess > 0.0 {
                prizes.push((excess * [0.05, 1.0, 0.3][held] * (node as f64).sqrt(), node as u32));
            } else {
                joints.push(([0.0, 2.0, 1.0][held] + self.improver.rng.f64(), node as u32));
            }
        }
        let mut candidates = Vec::new();
        for mut kind in [prizes, joints] {
            if kind.len() > TRIALS {
                kind.select_nth_unstable_by(TRIALS, |a, b| b.0.total_cmp(&a.0));
            }
            candidates.extend(kind.iter().take(TRIALS).map(|&(_, node)| node));
        }
        candidates
    }
}
