//! One dual ascent on a relaxed network, with all that follows from it: ceilings, fixed vertices and a region.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::network::{Network, Renumbering, Weighted};
use super::params;
use super::relaxation::Relaxation;
use super::search::Search;
use super::spanning::Spanner;
use crate::Result;
use crate::best::model::Limits;
use crate::best::search::audit::Rule;
use crate::best::search::bound::{DualAscent, ShortestPaths};
use crate::best::stats::Phase;

const UNREACHED: i64 = i64::MAX;

/// One thread's tables, which every search on that thread uses in turn.
pub struct Tools {
    pub ascent: DualAscent,
    pub paths: ShortestPaths,
    pub spanner: Spanner,
    pub renumbering: Renumbering,
    pub rng: Rng,
    /// What is not counted by one of the above, in visits to a vertex.
    pub other_work: u64,
}

/// What the regions of a network weigh at most, after an ascent.
#[derive(Clone, Copy)]
pub struct Ascended {
    unspent: i64,
    /// The root, or else the vertex with the greatest load.
    pub top: usize,
    pub weight: i64,
}

impl Tools {
    pub fn new(seed: u64) -> Self {
        Self {
            ascent: DualAscent::default(),
            paths: ShortestPaths::default(),
            spanner: Spanner::default(),
            renumbering: Renumbering::default(),
            rng: Rng::with_seed(seed),
            other_work: 0,
        }
    }

    /// So far, in visits to a vertex.
    pub fn work(&self) -> u64 {
        self.ascent.work + self.spanner.work + self.renumbering.work / params::ARCS_PER_VISIT + self.other_work
    }

    /// `None` if the search is to stop.
    pub fn ascend(&mut self, search: &Search, graph: &Weighted) -> Result<Option<Ascended>> {
        let _timer = search.stats.time(Phase::Bounds);
        self.ascent.reserve(graph)?;
        let unspent = self.ascent.run_for_any_size(graph, search.should_stop);
        Ok(unspent.map(|unspent| self.conclude(graph, unspent)))
    }

    pub fn conclude(&self, graph: &Weighted, unspent: i64) -> Ascended {
        let loads = &self.ascent.loads;
        let most_loaded = || (0..graph.weights.len()).max_by_key(|&vertex| (loads[vertex], graph.weights[vertex]));
        let top = graph.root.or_else(most_loaded).unwrap_or(0);
        Ascended { unspent, top, weight: unspent + loads[top] }
    }

    /// The region that the latest ascent has in mind: a tree along the arcs that it paid for, from where `paths` start.
    pub fn support(&mut self, graph: &Weighted, root: usize) -> Vec<u32> {
        let Weighted { network, weights, .. } = *graph;
        let distances = &self.paths.distances;
        let reduced_costs = &self.ascent.reduced_costs;
        let farthest = self.paths.support.iter().map(|&vertex| distances[vertex as usize]).max().unwrap_or(0);
        let is_terminal = |vertex: usize| weights[vertex] > 0 || network.fixed[vertex];
        self.spanner.span(network, root, is_terminal, |arc, tail, head| {
            let is_on_a_shortest_path = distances[tail] + reduced_costs[arc] == distances[head];
            (is_on_a_shortest_path && distances[head] <= farthest).then_some((-weights[head]).max(0))
        });
        self.spanner.prune(network, |vertex| weights[vertex] as f64)
    }
}

/// A network as it stands after an ascent, whose tables are still in the tools.
pub struct Deductions<'a> {
    pub search: &'a Search<'a>,
    pub limits: &'a Limits<'a>,
    pub relaxation: &'a Relaxation,
    pub ascended: Ascended,
}

impl Deductions<'_> {
    /// With no root, the load of a vertex bounds the regions that hold it.
    pub fn lower_unrooted_ceilings(&self, network: &mut Network, ascent: &DualAscent) {
        for (ceiling, &load) in network.ceilings.iter_mut().zip(&ascent.loads[..]) {
            *ceiling = self.relaxation.bound(self.ascended.unspent + load).min(*ceiling);
        }
        self.check_ceilings(network);
    }

    /// With a root, a region pays the reduced costs on its way to each of its vertices, and fixed prizes that it lacks.
    ///
    /// If `has_no_limits`, a best region does not end in a cost, and so also pays its way on to some prize.
    pub fn use_reduced_costs(&self, network: &mut Network, tools: &mut Tools, has_no_limits: bool) {
        let Self { search, relaxation, ascended, .. } = *self;
        let cutoff = search.cutoff();
        let gap = relaxation.slack(ascended.weight, cutoff).min(UNREACHED - 1);
        let graph = Weighted { network, weights: &relaxation.weights, root: Some(ascended.top) };
        tools.paths.find_within(&graph, &tools.ascent, ascended.top as u32, gap);
        let onward = has_no_limits.then(|| distances_to_prizes(network, tools, ascended.top, gap));
        tools.other_work += network.len() as u64;

        for vertex in 0..network.len() {
            let onward =
                onward.as_ref().map_or_else(|| relaxation.stretch_weight(network, vertex), |onward| onward[vertex]);
            let distance = tools.paths.distances[vertex].saturating_add(onward);
            let bound = if distance > gap { cutoff - 1 } else { relaxation.bound(ascended.weight - distance) };
            network.ceilings[vertex] = bound.min(network.ceilings[vertex]);
        }
        self.check_ceilings(network);

        let bound_without = |vertex: usize| {
            relaxation.bound(ascended.weight - tools.ascent.loss_without(vertex, relaxation.weights[vertex]))
        };
        let prizes = (0..network.len()).filter(|&vertex| relaxation.weights[vertex] > 0);
        search.check_bound(Rule::Fixing, network, self.limits, |held| {
            prizes.clone().filter(|&vertex| !held.contains(&(vertex as u32))).map(bound_without).min()
        });
        for vertex in prizes.filter(|&vertex| relaxation.weights[vertex] >= gap / 2) {
            network.fixed[vertex] |= bound_without(vertex) < cutoff;
        }
    }

    fn check_ceilings(&self, network: &Network) {
        self.search.check_bound(Rule::Ceiling, network, self.limits, |held| {
            held.iter().map(|&vertex| network.ceilings[vertex as usize]).min()
        });
    }
}

/// Along reduced costs from each vertex to the nearest prize other than the root, where the way from the root through
/// that vertex is within the gap. It is 0 at the root.
fn distances_to_prizes(network: &Network, tools: &Tools, root: usize, gap: i64) -> Vec<i64> {
    let from_root = &tools.paths.distances;
    let is_end = |&vertex: &usize| {
        (network.fixed[vertex] || network.totals[vertex].gain >= 0) && vertex != root && from_root[vertex] <= gap
    };
    let mut distances = vec![UNREACHED; network.len()];
    let mut level: Vec<usize> = (0..network.len()).filter(is_end).collect();
    level.iter().chain([&root]).for_each(|&vertex| distances[vertex] = 0);
    let mut frontier = BinaryHeap::new();
    loop {
        let vertex = match level.pop() {
            Some(vertex) => vertex,
            None => match frontier.pop() {
                Some(Reverse((distance, vertex))) if distance == distances[vertex] => vertex,
                Some(_) => continue,
                None => return distances,
            },
        };
        for arc in network.arcs_into(vertex) {
            let other = network.tails[arc] as usize;
            let cost = tools.ascent.reduced_costs[arc];
            let distance = distances[vertex] + cost;
            if distance < distances[other] && distance.saturating_add(from_root[other]) <= gap {
                distances[other] = distance;
                if cost == 0 {
                    level.push(other);
                } else {
                    frontier.push(Reverse((distance, other)));
                }
            }
        }
    }
}
