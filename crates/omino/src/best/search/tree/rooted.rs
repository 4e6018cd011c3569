//! Nodes with a root: passes that delete and fix vertices by their reduced costs, then a branch on one vertex.

use std::sync::Arc;

use super::branching::{self, Supports};
use super::node::{Domain, Node};
use super::worker::Worker;
use crate::Result;
use crate::best::search::audit::Rule;
use crate::best::search::bound::{Pass, ThresholdSearch, flows};
use crate::best::search::graph::Graph;
use crate::best::search::params;

const ROOT: u32 = 0;

/// Bounds and reduces a graph with one root and more vertices than a region, and returns its children.
pub fn process<const N: usize>(
    worker: &mut Worker<N>,
    mut graph: Graph<N>,
    mut bound: i64,
    parent_threshold: i64,
) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    let size = shared.instance.size;
    let mut thresholds = ThresholdSearch::new(parent_threshold, shared.instance.weight_span());
    let mut supports = Supports::default();
    for pass in 0..params::MOST_PASSES {
        if thresholds.stalls >= params::ROOTED_STALLS || shared.should_stop() {
            break;
        }
        flows::smooth(shared, &mut graph, params::ROOTED_SWEEPS);
        if pass == 0 {
            flows::tune_capacity(shared, &mut graph, params::ROOTED_SWEEPS);
        }
        let Some(base) = worker.ascend(&graph, &mut thresholds, params::ROOTED_BUDGETS)? else { continue };
        let ascent_bound = base + worker.ascent.loads[ROOT as usize];
        shared.audit.check_graph_bound(Rule::DualAscent, &graph, ascent_bound);
        bound = bound.min(ascent_bound);
        let floor = graph.scores.floor(shared.cutoff());
        if bound < floor {
            shared.witnesses(|region| region.is_in(&graph)).survive(Rule::Pruning, |_| false);
            return Ok(Vec::new());
        }

        let gap = ascent_bound - floor;
        worker.paths.find_within(&graph, &worker.ascent, ROOT, gap);
        let slope = worker.slope();
        supports.record(graph.cells_of(&worker.paths.support), size);
        let is_near_size = slope.unsigned_abs() * params::GOOD_SUPPORT_DIVISOR <= size as u64;
        worker.finish_ascent(&graph, bound, is_near_size && thresholds.is_best(ascent_bound));

        let allowed = worker.reducer.allowed_by_reduced_costs(&graph, &worker.paths, gap);
        worker.reducer.fix_by_reduced_costs(&mut graph, &worker.ascent, gap);
        let Some(reduced) = worker.reducer.keep_reachable(&graph, ROOT, None, allowed) else { return Ok(Vec::new()) };
        let kept = reduced.len() as f64 / graph.len() as f64;
        thresholds.record(Pass { bound: ascent_bound, slope, kept }, shared.cutoff());
        graph = reduced;
    }

    let threshold = thresholds.best_threshold();
    let branch = branching::choose(worker, &mut graph, supports, threshold, bound);
    let graph = Arc::new(graph);
    let without = Domain::Graph { graph: graph.clone(), included: None, excluded: vec![branch.vertex] };
    let with = Domain::Graph { graph, included: Some(branch.vertex), excluded: Vec::new() };
    Ok(vec![
        Node { bound: branch.bound_without, threshold: Some(threshold), domain: without },
        Node { bound: branch.bound_with, threshold: Some(threshold), domain: with },
    ])
}
