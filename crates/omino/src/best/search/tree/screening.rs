//! Nodes that are too large for a graph: passes over their layers, which delete patches as ascents delete vertices.
//!
//! Each layer is a node of its own, so that threads share a pass, and the last to finish draws the conclusions. The
//! components that are left go on separately, with ever smaller blocks, until they are worth a graph.

use std::sync::Arc;

use super::layered_pass::{LayeredPass, Plan, Totals};
use super::node::{Domain, Node};
use super::worker::Worker;
use super::{probing, unrooted};
use crate::Result;
use crate::best::search::area::Area;
use crate::best::search::audit::Rule;
use crate::best::search::bound::Layer;
use crate::best::search::params;
use crate::best::search::queue::Subproblem;
use crate::best::search::shared::Shared;

/// The node of an area, if it has enough cells for a region.
pub fn node_of<const N: usize>(shared: &Shared, area: Area, plan: Plan) -> Option<Node<N>> {
    let bound = area.bound(shared.instance.size)?;
    Some(Node { bound, threshold: None, domain: Domain::Area { area: Box::new(area), plan } })
}

/// Divides an area, begins a pass over it, or hands it on as a graph.
pub fn process<const N: usize>(worker: &mut Worker<N>, area: Area, mut plan: Plan, bound: i64) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    let cells = area.cells();
    let floor = area.floor(shared.cutoff());
    // The cutoff may have risen since the last pass.
    if area.cells_reaching(floor) * params::SHRUNK_DIVISOR < cells {
        return Ok(components(shared, &area, plan));
    }
    let fits = cells <= plan.most_vertices;
    let is_small = fits && cells <= params::SMALL_AREA_CELLS;
    if !is_small && let Some(level) = core_level(&area, floor, bound) {
        return Ok(split_by_score(shared, area, plan, level));
    }

    let least_side = if fits { params::LEAST_SIDE_FOR_A_GRAPH } else { 1 };
    if !is_small && plan.side >= least_side {
        if let Some(threshold) = probing::choose_threshold(worker, &area, plan, bound)? {
            return Ok(begin_pass(area, Plan { threshold, ..plan }, bound));
        }
        plan.side /= 2;
        return Ok(node_of(shared, area, plan).into_iter().collect());
    }
    if !fits {
        return Ok(divide_without_a_pass(worker, area, plan, bound));
    }
    let graph = worker.reducer.graph_of_area(&area);
    unrooted::process(worker, graph, bound, Some(plan.threshold))
}

/// The connected parts of an area, without the patches that their bounds rule out.
fn components<const N: usize>(shared: &Shared, area: &Area, plan: Plan) -> Vec<Node<N>> {
    let witnesses = shared.witnesses(|region| area.holds(shared.instance, region));
    let components = area.components(area.floor(shared.cutoff()));
    let nodes: Vec<_> = components.iter().filter_map(|patches| node_of(shared, area.part(patches), plan)).collect();
    witnesses
        .survive(Rule::PatchDeletion, |region| nodes.iter().any(|node: &Node<N>| node.holds(shared.instance, region)));
    nodes
}

/// A score that is well below the area's bound, and that only a small part of the area reaches, if there is one.
fn core_level(area: &Area, floor: i64, bound: i64) -> Option<i64> {
    let reached_by_few = area.bound(area.cells() / params::CORE_DIVISOR + 1)?;
    let level = reached_by_few.max(floor.midpoint(bound)) + 1;
    (level < bound - (bound - floor) / params::CORE_GAP_DIVISOR).then_some(level)
}

/// Divides the regions into those that score at least `level` and the rest. The former lie in the few patches whose
/// bounds reach it, where passes are cheap and tight, so the overall bound soon falls to that level.
fn split_by_score<const N: usize>(shared: &Shared, mut area: Area, plan: Plan, level: i64) -> Vec<Node<N>> {
    let scores = area.scores;
    area.scores.least = level;
    let mut children = components(shared, &area, plan);
    area.scores = scores;
    area.scores.most = level - 1;
    children.extend(node_of(shared, area, plan));
    children
}

/// For an area that is too large for a graph, and on which no pass pays. The highest scores are split off, as far down
/// as a graph holds their patches. The rest is abandoned, and its tiles are searched for the sake of a better region.
fn divide_without_a_pass<const N: usize>(worker: &Worker<N>, area: Area, plan: Plan, bound: i64) -> Vec<Node<N>> {
    let shared = worker.shared;
    let level = area.bound(plan.most_vertices + 1).unwrap_or(bound) + 1;
    if level <= bound && level > area.floor(shared.cutoff()) {
        return split_by_score(shared, area, plan, level);
    }
    worker.queue.abandon(bound);
    let tiles = area.tiles(plan.most_vertices.isqrt() / params::TILE_SIDE_DIVISOR);
    tiles.into_iter().filter_map(|tile| node_of(shared, tile, plan)).collect()
}

fn begin_pass<const N: usize>(area: Area, plan: Plan, bound: i64) -> Vec<Node<N>> {
    let pass = Arc::new(LayeredPass::new(area, plan));
    let node_of = |index: usize| Node { bound, threshold: None, domain: Domain::Layer { pass: pass.clone(), index } };
    (0..pass.layers.len()).map(node_of).collect()
}

/// Adds a layer to its pass. The last one returns the children of the whole area.
pub fn process_layer<const N: usize>(worker: &mut Worker<N>, pass: &LayeredPass, index: usize) -> Result<Vec<Node<N>>> {
    let has_failed = pass.totals().has_failed;
    if !has_failed {
        add_layer(worker, pass, &pass.layers[index])?;
    }
    let mut totals = pass.totals();
    totals.layers += 1;
    if totals.layers < pass.layers.len() {
        return Ok(Vec::new());
    }
    Ok(conclude(worker.shared, pass, &totals))
}

fn add_layer<const N: usize>(worker: &mut Worker<N>, pass: &LayeredPass, layer: &Layer) -> Result<()> {
    let LayeredPass { area, plan, .. } = pass;
    let mut blocks = layer.graph::<N>(worker.shared.instance, area, plan.threshold);
    let Some(base) = worker.ascend_layer(&blocks, params::LAYER_BUDGETS)? else {
        pass.totals().has_failed = true;
        return Ok(());
    };
    let share = layer.share(area, &blocks, base, &worker.ascent.loads);
    pass.totals().sums.add(&share);
    worker.follow_layer(area, layer, &mut blocks, plan.threshold);
    Ok(())
}

/// Lowers the bounds of the patches after a pass, and returns the components that are left.
fn conclude<const N: usize>(shared: &Shared, pass: &LayeredPass, totals: &Totals) -> Vec<Node<N>> {
    let instance = shared.instance;
    let mut area = pass.area.clone();
    let mut plan = pass.plan;
    if !totals.has_failed {
        for (bound, new_bound) in area.bounds.iter_mut().zip(totals.sums.bounds(instance, plan.threshold)) {
            *bound = new_bound.min(*bound);
        }
        shared.audit.check_bound(Rule::Layers, |region| area.bound_on(instance, region));
    }
    // A probe can promise what a pass does not keep, and must not do so for ever.
    let floor = area.floor(shared.cutoff());
    let excess_before = pass.area.excess(floor, &pass.area.bounds);
    if area.excess(floor, &area.bounds) >= excess_before * params::STALLED_EXCESS_FRACTION {
        plan.side /= 2;
    }
    components(shared, &area, plan)
}
