//! Nodes that are too large for a graph: passes over their layers, which delete patches as ascents delete vertices.
//!
//! Each layer is a node of its own, so that threads share a pass, and the last to finish draws the conclusions. The
//! components that are left go on separately, with ever smaller blocks, until they are worth a graph.

use std::sync::Arc;

use super::layered_pass::{LayeredPass, Plan};
use super::node::{Domain, Node};
use super::worker::Worker;
use super::{probing, unrooted};
use crate::Result;
use crate::best::search::area::Area;
use crate::best::search::audit::Rule;
use crate::best::search::bound::{Layer, LayerSums};
use crate::best::search::params;
use crate::best::search::queue::Subproblem;
use crate::best::search::shared::Shared;

/// The node of an area, if it has enough cells for a region.
pub fn node_of<const N: usize>(shared: &Shared, area: Area, plan: Plan) -> Option<Node<N>> {
    let bound = area.bound(shared.instance.size)?;
    Some(Node { bound, threshold: None, domain: Domain::Area { area: Box::new(area), plan } })
}

/// Divides an area, begins a pass over it, or hands it on as a graph.
pub fn process<const N: usize>(worker: &mut Worker<N>, area: Area, plan: Plan, bound: i64) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    let cells = area.cells();
    let floor = area.scores.floor(shared.cutoff());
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
        return Ok(node_of(shared, area, plan.with_smaller_blocks()).into_iter().collect());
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
    let plan = Plan { least_threshold: 0, ..plan };
    let components = area.components(area.scores.floor(shared.cutoff()));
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
/// as a graph holds their patches. The rest is cut into tiles.
fn divide_without_a_pass<const N: usize>(worker: &Worker<N>, area: Area, plan: Plan, bound: i64) -> Vec<Node<N>> {
    let shared = worker.shared;
    let level = area.bound(plan.most_vertices + 1).unwrap_or(bound) + 1;
    if level <= bound && level > area.scores.floor(shared.cutoff()) {
        return split_by_score(shared, area, plan, level);
    }
    let widest = plan.most_vertices.isqrt() / area.side;
    let patches_spanned = (shared.instance.size - 1).div_ceil(area.side) + 1;
    let tiles = if 2 * patches_spanned <= widest {
        area.tiles(widest, patches_spanned)
    } else {
        // No tiles hold every region, so they are searched only for the sake of a better one.
        worker.queue.abandon(bound);
        let side = widest / params::TILE_SIDE_DIVISOR;
        area.tiles(side, side / 2)
    };
    tiles.into_iter().filter_map(|tile| node_of(shared, tile, plan)).collect()
}

fn begin_pass<const N: usize>(area: Area, plan: Plan, bound: i64) -> Vec<Node<N>> {
    let pass = Arc::new(LayeredPass::new(area, plan));
    let node_of = |index: usize| Node { bound, threshold: None, domain: Domain::Layer { pass: pass.clone(), index } };
    (0..pass.layers.len()).map(node_of).collect()
}

/// Adds a layer to its pass. The last one returns the children of the whole area, whose bound is `bound`.
pub fn process_layer<const N: usize>(
    worker: &mut Worker<N>,
    pass: &LayeredPass,
    index: usize,
    bound: i64,
) -> Result<Vec<Node<N>>> {
    let shared = worker.shared;
    let has_failed = pass.totals().has_failed;
    let share = if has_failed { None } else { ascend(worker, pass, &pass.layers[index])? };
    let mut totals = pass.totals();
    totals.layers += 1;
    match share {
        Some(share) => totals.sums.add(&share),
        None => totals.has_failed = true,
    }
    if totals.layers < pass.layers.len() {
        let floor = pass.area.scores.floor(shared.cutoff());
        totals.has_failed = totals.has_failed || pass.is_hopeless(shared.instance, &totals, floor);
        Ok(Vec::new())
    } else if totals.has_failed {
        Ok(retry(shared, pass, bound))
    } else {
        Ok(conclude(shared, pass, &totals.sums))
    }
}

/// A layer's share of the bounds, if its ascent finishes.
fn ascend<const N: usize>(worker: &mut Worker<N>, pass: &LayeredPass, layer: &Layer) -> Result<Option<LayerSums>> {
    let LayeredPass { area, plan, .. } = pass;
    let mut blocks = layer.graph::<N>(worker.shared.instance, area, plan.threshold);
    let Some(base) = worker.ascend_layer(&blocks, params::LAYER_BUDGETS)? else { return Ok(None) };
    let share = layer.share(area, &blocks, base, &worker.ascent.loads);
    worker.follow_layer(area, layer, &mut blocks, plan.threshold);
    Ok(Some(share))
}

/// The area of a pass that has failed. Its threshold was too low for some part that the probes did not see.
fn retry<const N: usize>(shared: &Shared, pass: &LayeredPass, bound: i64) -> Vec<Node<N>> {
    let room = probing::useless_threshold(shared.instance, bound) - pass.plan.threshold;
    let threshold = pass.plan.threshold + (room / params::RETRY_DIVISOR).max(1);
    let plan = Plan { threshold, least_threshold: threshold, ..pass.plan };
    node_of(shared, pass.area.clone(), plan).into_iter().collect()
}

/// Lowers the bounds of the patches after a pass, and returns the components that are left.
fn conclude<const N: usize>(shared: &Shared, pass: &LayeredPass, sums: &LayerSums) -> Vec<Node<N>> {
    let instance = shared.instance;
    let mut area = pass.area.clone();
    for (bound, new_bound) in area.bounds.iter_mut().zip(sums.bounds(instance, pass.plan.threshold)) {
        *bound = new_bound.min(*bound);
    }
    shared.audit.check_bound(Rule::Layers, |region| area.bound_on(instance, region));

    // A probe can promise what a pass does not keep, and must not do so for ever.
    let floor = area.scores.floor(shared.cutoff());
    let has_stalled = pass.area.excess_left(floor, &area.bounds) >= params::STALLED_EXCESS_FRACTION;
    components(shared, &area, if has_stalled { pass.plan.with_smaller_blocks() } else { pass.plan })
}
