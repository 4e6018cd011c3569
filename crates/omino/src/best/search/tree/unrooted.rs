//! Nodes without a root: passes that delete every vertex through which no region reaches the cutoff.
//!
//! This is where most of a grid goes. What is left falls into components. One that stays whole is divided by which of
//! its best vertices a region holds first, and that vertex becomes the child's root.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::node::{Domain, Node};
use super::worker::Worker;
use crate::Result;
use crate::best::search::audit::Rule;
use crate::best::search::bound::{Pass, ThresholdSearch, cardinality, flows};
use crate::best::search::graph::Graph;
use crate::best::search::instance::Instance;
use crate::best::search::params;
use crate::best::search::shared::Shared;
use crate::best::stats::Phase;

/// Bounds and reduces a graph, and returns its children. `parent_threshold` is `None` for one of the first nodes.
pub fn process<const N: usize>(
    worker: &mut Worker<N>,
    graph: Graph<N>,
    bound: i64,
    parent_threshold: Option<i64>,
) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    let vertices_before = graph.len();
    if vertices_before < shared.instance.size {
        return Ok(Vec::new());
    }
    let mut node = Unrooted::new(shared, graph, bound, parent_threshold);
    for pass in 0..params::MOST_PASSES {
        if node.is_done(shared) {
            break;
        }
        let budgets = 1 + pass / params::PASSES_PER_EXTRA_BUDGET;
        if let Some(base) = worker.ascend(&node.graph, &mut node.thresholds, budgets)? {
            node.use_ascent(worker, base);
        }
    }
    Ok(node.children(worker, vertices_before))
}

struct Unrooted<const N: usize> {
    graph: Graph<N>,
    bound: i64,
    thresholds: ThresholdSearch,
    /// Whether it has no parent, and so must find a good threshold itself.
    is_first: bool,
    /// Of the flows, between passes.
    sweeps: usize,
    cardinality_bound: i64,
    /// Where the threshold would start with no hint.
    default_threshold: i64,
    /// The cells of the support of the best ascent.
    best_support: Vec<u32>,
    /// Whether the heuristics still lack a support that is as large as a region.
    needs_large_support: bool,
}

impl<const N: usize> Unrooted<N> {
    fn new(shared: &Shared, mut graph: Graph<N>, bound: i64, parent_threshold: Option<i64>) -> Self {
        let instance = shared.instance;
        let is_first = parent_threshold.is_none();
        let most_sweeps = if is_first { params::MOST_FIRST_SWEEPS } else { params::MOST_SWEEPS };
        let sweeps = (params::FLOW_UPDATES / graph.len()).clamp(params::LEAST_SWEEPS, most_sweeps);
        flows::smooth(shared, &mut graph, sweeps);
        if graph.len() < params::UNTUNED_FLOW_VERTICES {
            flows::tune_capacity(shared, &mut graph, sweeps);
        }

        let cardinality = cardinality::of_graph(shared, &graph);
        let above_mean = instance.max_weight / params::START_ABOVE_MEAN_DIVISOR;
        let default_threshold = (shared.mean_weight_at_cutoff(graph.offset) + above_mean).min(cardinality.threshold);
        let suggested = parent_threshold.or(shared.threshold_hint()).unwrap_or(default_threshold);
        let mut thresholds = ThresholdSearch::new(suggested.min(cardinality.threshold), instance.weight_span());
        if is_first {
            thresholds.start_below(cardinality.threshold, cardinality.bound);
        }
        Self {
            graph,
            bound: bound.min(cardinality.bound),
            thresholds,
            is_first,
            sweeps: sweeps.min(params::MOST_SWEEPS),
            cardinality_bound: cardinality.bound,
            default_threshold,
            best_support: Vec::new(),
            needs_large_support: instance.size >= params::GUIDED_SIZE,
        }
    }

    fn is_done(&self, shared: &Shared) -> bool {
        let most_stalls = match self.is_first {
            true if self.graph.len() >= params::LARGE_NODE_VERTICES => params::LARGE_NODE_STALLS,
            true => params::FIRST_NODE_STALLS,
            false => params::UNROOTED_STALLS,
        };
        self.graph.len() < shared.instance.size
            || self.bound < self.graph.scores.floor(shared.cutoff())
            || self.thresholds.stalls >= most_stalls
            || shared.should_stop()
    }

    /// The rest of a pass, after an ascent that returned `base`.
    fn use_ascent(&mut self, worker: &mut Worker<N>, base: i64) {
        let shared = worker.shared;
        let size = shared.instance.size;
        let threshold = worker.ascent.threshold;
        debug_assert_eq!(base, self.graph.offset + size as i64 * threshold, "without a root every prize is spent");

        let loads = &worker.ascent.loads[..self.graph.len()];
        self.tighten_vertex_bounds(shared, base, loads);
        let best_root = (0..loads.len()).max_by_key(|&vertex| (loads[vertex], self.graph.weights[vertex])).unwrap_or(0);
        let ascent_bound = base + loads[best_root];
        shared.audit.check_graph_bound(Rule::DualAscent, &self.graph, ascent_bound);
        self.bound = self.bound.min(ascent_bound);

        let nearest = params::SUPPORT_VERTICES_PER_SIZE * size + params::SUPPORT_EXTRA_VERTICES;
        worker.paths.find_nearest(&self.graph, &worker.ascent, best_root as u32, nearest);
        let slope = worker.slope();
        let is_best = self.thresholds.is_best(ascent_bound);
        if is_best {
            self.best_support = self.graph.cells_of(&worker.paths.support);
            if self.is_first && ascent_bound >= shared.cutoff() {
                shared.set_threshold_hint(threshold);
            }
        } else if self.is_first && slope > 0 {
            // At a poor threshold the greatest load need not lie in a good region, so look through the whole graph.
            worker.paths.find_richest_branch(&self.graph, &worker.ascent, best_root as u32);
        }
        if self.is_first && is_best {
            self.try_promising_cells(worker);
        }
        worker.finish_ascent(&self.graph, self.bound, self.is_first || is_best);

        let vertices_before = self.graph.len();
        worker.reducer.delete_by_vertex_bounds(&mut self.graph);
        let kept = self.graph.len() as f64 / vertices_before as f64;
        self.thresholds.record(Pass { bound: ascent_bound, slope, kept }, shared.cutoff());
        if self.is_first {
            self.correct_threshold(worker, ascent_bound);
        }
        flows::smooth(shared, &mut self.graph, self.sweeps);
    }

    /// The best region is often not where the bound is highest, but where it is nearly so.
    fn try_promising_cells(&self, worker: &mut Worker<N>) {
        let shared = worker.shared;
        let _timer = shared.model.stats.time(Phase::Heuristics);
        let cells = promising_cells(shared.instance, &self.graph, &worker.ascent.loads);
        shared.promising_cells().clone_from(&cells);
        if shared.instance.size < params::GUIDED_SIZE {
            let ascent_work = self.thresholds.effort * self.graph.len() as f64;
            worker.local_search.try_seeds(&cells, (params::SEED_WORK_FRACTION * ascent_work) as u64);
        }
    }

    fn tighten_vertex_bounds(&mut self, shared: &Shared, base: i64, loads: &[i64]) {
        for (bound, load) in self.graph.vertex_bounds.iter_mut().zip(loads) {
            *bound = (*bound).min(base + load);
        }
        shared.audit.check_bound(Rule::VertexBound, |region| {
            let vertices = region.vertices_in(&self.graph)?;
            vertices.into_iter().map(|vertex| self.graph.vertex_bounds[vertex]).min()
        });
    }

    /// Overrules the line search of a first node in two cases.
    fn correct_threshold(&mut self, worker: &Worker<N>, ascent_bound: i64) {
        let shared = worker.shared;
        // A hint from a graph that had shrunk to a few vertices can be far too low for a whole one.
        if ascent_bound > self.cardinality_bound && worker.ascent.threshold < self.default_threshold {
            self.thresholds.next = self.default_threshold;
        }
        // Good regions come from supports that are large enough, so one pass goes low enough to get one.
        self.needs_large_support &= worker.paths.support.len() < shared.instance.size;
        if self.needs_large_support && self.thresholds.stalls > 0 {
            let mean = shared.mean_weight_at_cutoff(self.graph.offset);
            let low_enough = mean - mean.abs() / params::GUIDING_THRESHOLD_DIVISOR;
            self.thresholds.next = self.thresholds.next.min(low_enough);
            self.needs_large_support = false;
        }
    }

    fn children(self, worker: &mut Worker<N>, vertices_before: usize) -> Vec<Node<N>> {
        let components = worker.reducer.split_into_components(&self.graph);
        let is_stuck = match &components[..] {
            [only] => !self.is_first && only.len() * 10 > vertices_before * params::STUCK_TENTHS,
            _ => false,
        };
        let threshold = Some(self.thresholds.best_threshold());
        let mut children = Vec::new();
        for component in components {
            let bound = self.bound.min(component_bound(worker.shared, &component));
            let roots = if is_stuck { self.choose_roots(&component) } else { Vec::new() };
            let graph = Arc::new(component);
            // The regions that hold none of the roots, and then those that hold each but none before it.
            let rest = Domain::Graph { graph: graph.clone(), included: None, excluded: roots.clone() };
            children.push(Node { bound, threshold, domain: rest });
            for (earlier, &root) in roots.iter().enumerate().rev() {
                let bound = bound.min(graph.vertex_bounds[root as usize]);
                let excluded = roots[..earlier].to_vec();
                let domain = Domain::Graph { graph: graph.clone(), included: Some(root), excluded };
                children.push(Node { bound, threshold, domain });
            }
        }
        children
    }

    /// The heaviest vertices of the best support: without them, the bound on the rest falls most.
    fn choose_roots(&self, component: &Graph<N>) -> Vec<u32> {
        let in_component = self.best_support.iter().filter_map(|cell| component.cells.binary_search(cell).ok());
        let mut vertices: Vec<_> = in_component.map(|vertex| vertex as u32).collect();
        if vertices.is_empty() {
            vertices.extend(0..component.len() as u32);
        }
        vertices.sort_by_key(|&vertex| Reverse(component.weights[vertex as usize]));
        vertices.truncate(params::ROOTS_AT_ONCE);
        vertices
    }
}

/// A region needs `size` vertices that each allow its score, and is no heavier than the heaviest.
fn component_bound<const N: usize>(shared: &Shared, component: &Graph<N>) -> i64 {
    let mut vertex_bounds = component.vertex_bounds.clone();
    let (_, &mut weakest_needed, _) = vertex_bounds.select_nth_unstable(component.len() - shared.instance.size);
    weakest_needed.min(cardinality::of_graph(shared, component).bound)
}

/// The cells with the greatest loads, best first, and at most one in each square of about a region's extent.
fn promising_cells<const N: usize>(instance: &Instance, graph: &Graph<N>, loads: &[i64]) -> Vec<u32> {
    let side = (params::SEED_SPACING * (instance.size as f64).sqrt()) as usize;
    let mut best_in_square = FxHashMap::default();
    let least_load = loads[..graph.len()].iter().max().map_or(0, |most| most / params::SEED_LOAD_DIVISOR);
    for vertex in (0..graph.len()).filter(|&vertex| loads[vertex] > least_load) {
        let cell = graph.cells[vertex];
        let merit = (loads[vertex], graph.weights[vertex], cell);
        let best = best_in_square.entry(instance.place(cell).map(|index| index / side)).or_insert(merit);
        *best = merit.max(*best);
    }
    let mut merits: Vec<_> = best_in_square.into_values().collect();
    merits.sort_unstable();
    merits.iter().rev().take(params::PROMISING_CELLS).map(|&(.., cell)| cell).collect()
}
