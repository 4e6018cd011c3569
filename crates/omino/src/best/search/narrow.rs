//! Tasks without a root: passes that delete every cell through which no region reaches the target.
//!
//! This is where most of a grid goes. What is left falls into components; one that stays whole is divided by which of
//! its best cells a region holds first.

use std::cmp::Reverse;
use std::sync::Arc;

use super::agenda::{Scope, Task};
use super::graph::Graph;
use super::tuner::Tuner;
use super::worker::Worker;
use crate::Result;

const MOST_PASSES: u64 = 30;
/// Smaller regions are found well enough by local search alone.
const GUIDED_SIZE: usize = 500;
const ROOTS_AT_ONCE: usize = 3;

impl<const N: usize> Worker<'_, N> {
    pub fn narrow(&mut self, mut graph: Graph<N>, mut bound: i64, threshold: Option<i64>) -> Result<Vec<Task<N>>> {
        let (field, size, agenda, is_first) = (self.field, self.field.size, self.agenda, threshold.is_none());
        if graph.len() < size {
            return Ok(Vec::new());
        }
        let sweeps = (20_000_000 / graph.len()).clamp(2, if is_first { 30 } else { 10 });
        graph.smooth(field, sweeps, graph.len() < 500_000);
        let (loose, least) = graph.loose_bound(size);
        bound = bound.min(loose);
        let usual = ((agenda.target() - graph.offset) / size as i64 + field.top / 12).min(least);
        let start = threshold.or(agenda.threshold()).unwrap_or(usual).min(least);
        let mut tuner = Tuner::new(start, field.top + 4 * field.edge);
        if is_first {
            tuner = tuner.below(least, loose);
        }
        let (len_before, mut favourites, mut has_guided) = (graph.len(), Vec::new(), size < GUIDED_SIZE);
        for pass in 0..MOST_PASSES {
            if bound < agenda.target()
                || tuner.stalls >= if is_first { 4 } else { 1 }
                || self.problem.context.should_stop()
            {
                break;
            }
            let Some(base) = self.ascend(&graph, &mut tuner, 1 + pass / 2)? else { continue };
            let (loads, threshold) = (&self.ascent.loads[..graph.len()], tuner.threshold);
            graph
                .bounds
                .iter_mut()
                .zip(loads)
                .for_each(|(bound, load)| *bound = (*bound).min(graph.offset + size as i64 * threshold + load));
            debug_assert_eq!(base, graph.offset + size as i64 * threshold, "without a root every prize is spent");
            let root = (0..graph.len()).max_by_key(|&node| (loads[node], graph.weights[node])).unwrap_or(0);
            let here = base + loads[root];
            bound = bound.min(here);
            self.reach.run(&graph, &self.ascent.costs, root as u32, threshold, i64::MAX, 8 * size + 200);
            if tuner.is_best(here) {
                favourites = self.reach.support.iter().map(|&node| graph.cells[node as usize]).collect();
                if is_first && here >= agenda.target() {
                    agenda.suggest(threshold);
                }
            }
            let slope = size as i64 - self.reach.support.len() as i64;
            if is_first && slope > 0 && !tuner.is_best(here) {
                // A poor bound points at a poor root, but its tree may still hold a good region elsewhere.
                self.reach.run(&graph, &self.ascent.costs, root as u32, threshold, i64::MAX, graph.len());
                self.reach.take_richest_branch();
            }
            self.share(&graph, bound, threshold, is_first || tuner.is_best(here));
            let len = graph.len();
            graph = self.without_hopeless(graph);
            if graph.len() < size {
                return Ok(Vec::new());
            }
            tuner.record(here, slope, agenda.target(), graph.len() as f64 / len as f64);
            // A hint from a graph that had shrunk to a few nodes can be far too low for a whole one.
            if is_first && here > loose && threshold < usual {
                tuner.threshold = usual;
            }
            // Good regions come from supports that are large enough, so one pass goes low enough to get one.
            has_guided |= self.reach.support.len() >= size;
            if is_first && !has_guided && tuner.stalls > 0 {
                let mean = (agenda.target() - graph.offset) / size as i64;
                (tuner.threshold, has_guided) = (tuner.threshold.min(mean - mean.abs() / 64), true);
            }
            graph.smooth(field, sweeps.min(10), false);
        }
        let components = graph.components(self.hopeful(&graph), size);
        let is_stuck = !is_first && components.len() == 1 && components[0].len() * 10 > len_before * 7;
        let (threshold, mut tasks) = (Some(tuner.best_threshold()), Vec::new());
        for mut nodes in components {
            nodes.sort_unstable();
            let graph = Arc::new(graph.subgraph(&nodes, 0, &mut self.renumber));
            // A region needs `size` nodes that each allow its score.
            let weakest = *graph.bounds.clone().select_nth_unstable(graph.len() - size).1;
            let bound = bound.min(weakest).min(graph.loose_bound(size).0);
            let roots = if is_stuck { choose_roots(&graph, &favourites) } else { Vec::new() };
            for tried in (0..=roots.len()).rev() {
                let (added, banned) = (roots.get(tried).copied(), roots[..tried].to_vec());
                let bound = added.map_or(bound, |root| bound.min(graph.bounds[root as usize]));
                tasks.push(Task { bound, threshold, scope: Scope::Part { graph: graph.clone(), added, banned } });
            }
        }
        tasks.retain(|task| task.bound >= agenda.target());
        Ok(tasks)
    }

    fn hopeful(&self, graph: &Graph<N>) -> Vec<bool> {
        let target = self.agenda.target();
        graph.bounds.iter().map(|&bound| bound >= target).collect()
    }

    /// Keeps the nodes in order, which is kind to the cache.
    fn without_hopeless(&mut self, graph: Graph<N>) -> Graph<N> {
        let hopeful = self.hopeful(&graph);
        if hopeful.iter().filter(|&&hopeful| !hopeful).count() * 32 <= graph.len() {
            return graph;
        }
        let mut kept = vec![false; graph.len()];
        graph.components(hopeful, self.field.size).iter().flatten().for_each(|&node| kept[node as usize] = true);
        let nodes: Vec<_> = (0..graph.len() as u32).filter(|&node| kept[node as usize]).collect();
        graph.subgraph(&nodes, 0, &mut self.renumber)
    }
}

/// The heaviest nodes of the best support: without them, the bound on the rest falls most.
fn choose_roots<const N: usize>(graph: &Graph<N>, favourites: &[u32]) -> Vec<u32> {
    let mut nodes: Vec<u32> =
        favourites.iter().filter_map(|cell| Some(graph.cells.binary_search(cell).ok()? as u32)).collect();
    if nodes.is_empty() {
        nodes.extend(0..graph.len() as u32);
    }
    nodes.sort_by_key(|&node| Reverse(graph.weights[node as usize]));
    nodes.truncate(ROOTS_AT_ONCE);
    nodes
}
