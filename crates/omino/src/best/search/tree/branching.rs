//! Strong branching: among a few vertices that the supports disagree on, chooses by trial the one for which the bound
//! falls most on both sides. That costs some ascents, and saves orders of magnitude in nodes.

use fastrand::Rng;

use super::worker::Worker;
use crate::best::search::audit::Rule;
use crate::best::search::graph::Graph;
use crate::best::search::params;

/// A vertex to branch on, and the bounds of the two children.
pub struct Branch {
    pub vertex: u32,
    pub bound_without: i64,
    pub bound_with: i64,
}

/// The cells of a node's latest support that was larger than a region, and of its latest that was not.
#[derive(Default)]
pub struct Supports {
    too_large: Vec<u32>,
    small_enough: Vec<u32>,
}

impl Supports {
    pub fn record(&mut self, cells: Vec<u32>, size: usize) {
        if cells.len() > size {
            self.too_large = cells;
        } else {
            self.small_enough = cells;
        }
    }
}

/// The graph must have a vertex that is not fixed. It is the same afterwards.
pub fn choose<const N: usize>(
    worker: &mut Worker<N>,
    graph: &mut Graph<N>,
    supports: Supports,
    threshold: i64,
    bound: i64,
) -> Branch {
    let shared = worker.shared;
    let candidates = candidates(graph, supports, threshold, &mut worker.local_search.rng);
    let mut best = Branch { vertex: candidates[0], bound_without: bound, bound_with: bound };
    // The product of the fractions of the gap that the two sides close. At 1, both are pruned.
    let mut best_score = 0.0;
    for vertex in candidates {
        let gap = bound - shared.cutoff() + 1;
        if gap <= 0 || best_score >= 1.0 || shared.should_stop() {
            break;
        }
        let gap_closed =
            |child_bound: i64| ((bound - child_bound) as f64 / gap as f64).clamp(params::LEAST_GAP_CLOSED, 1.0);
        let bound_without = trial_without(worker, graph, vertex, threshold, gap).min(bound);
        if gap_closed(bound_without) <= best_score {
            continue;
        }
        let bound_with = trial_with(worker, graph, vertex, threshold).min(bound);
        let score = gap_closed(bound_without) * gap_closed(bound_with);
        if score > best_score {
            best_score = score;
            best = Branch { vertex, bound_without, bound_with };
        }
    }
    best
}

/// A bound on the regions that lack `vertex`.
fn trial_without<const N: usize>(
    worker: &mut Worker<N>,
    graph: &mut Graph<N>,
    vertex: u32,
    threshold: i64,
    gap: i64,
) -> i64 {
    let vertex = vertex as usize;
    let weight = graph.weights[vertex];
    // A weight this low is as good as deleting the vertex, and spares building a graph.
    graph.weights[vertex] = threshold - gap - worker.shared.instance.max_weight;
    let bound = trial(worker, graph, threshold);
    graph.weights[vertex] = weight;
    worker.shared.audit.check_bound(Rule::StrongBranching, |region| {
        (region.is_in(graph) && !region.holds(graph.cells[vertex])).then_some(bound)
    });
    bound
}

/// A bound on the regions that hold `vertex`.
fn trial_with<const N: usize>(worker: &mut Worker<N>, graph: &mut Graph<N>, vertex: u32, threshold: i64) -> i64 {
    graph.fixed[vertex as usize] = true;
    let bound = trial(worker, graph, threshold);
    worker.shared.audit.check_graph_bound(Rule::StrongBranching, graph, bound);
    graph.fixed[vertex as usize] = false;
    bound
}

fn trial<const N: usize>(worker: &mut Worker<N>, graph: &Graph<N>, threshold: i64) -> i64 {
    let budget = params::TRIAL_VISITS_PER_VERTEX * graph.len() as u64 + params::FREE_VISITS;
    match worker.ascent.run(worker.shared, graph, threshold, budget) {
        Some(base) => base + worker.ascent.loads[0],
        None => i64::MAX,
    }
}

/// The likeliest prizes, and then the likeliest of the vertices that join prizes.
fn candidates<const N: usize>(graph: &Graph<N>, supports: Supports, threshold: i64, rng: &mut Rng) -> Vec<u32> {
    let mut supports = [supports.too_large, supports.small_enough];
    supports.iter_mut().for_each(|support| support.sort_unstable());
    let mut prizes = Vec::new();
    let mut joining = Vec::new();
    for vertex in (0..graph.len()).filter(|&vertex| !graph.fixed[vertex]) {
        let excess = (graph.weights[vertex] - threshold) as f64;
        let holders = supports.iter().filter(|support| support.binary_search(&graph.cells[vertex]).is_ok()).count();
        if excess > 0.0 {
            // Far prizes move the bound most. Vertices are numbered outwards, so this is about the distance.
            let distance = (vertex as f64).sqrt();
            prizes.push((excess * params::PRIZE_PRIORITIES[holders] * distance, vertex as u32));
        } else {
            joining.push((params::JOINING_PRIORITIES[holders] + rng.f64(), vertex as u32));
        }
    }
    highest_priority(prizes).chain(highest_priority(joining)).collect()
}

fn highest_priority(mut vertices: Vec<(f64, u32)>) -> impl Iterator<Item = u32> {
    if vertices.len() > params::CANDIDATES_PER_KIND {
        vertices.select_nth_unstable_by(params::CANDIDATES_PER_KIND, |(one, _), (other, _)| other.total_cmp(one));
    }
    vertices.into_iter().take(params::CANDIDATES_PER_KIND).map(|(_, vertex)| vertex)
}
