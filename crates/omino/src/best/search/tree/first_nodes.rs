//! The first nodes, for a grid that may be larger than a graph can be.
//!
//! A region spans at most `size` rows and columns, so windows that overlap by that much hold every region. For large
//! regions those overlap too much, so the whole grid is one area, which is screened until its parts fit.

use super::node::{Domain, Node};
use super::worker::Worker;
use super::{probing, screening};
use crate::Result;
use crate::best::search::area::Area;
use crate::best::search::audit::Rule;
use crate::best::search::bound::cardinality;
use crate::best::search::instance::{Instance, Window, overlapping};
use crate::best::search::params;
use crate::control::poll_between;

/// Fills the queue, so that no graph will have more than `most_vertices`. There must be an incumbent.
pub fn push_first_nodes<const N: usize>(worker: &mut Worker<N>, most_vertices: usize) -> Result<()> {
    let shared = worker.shared;
    let bound = cardinality::of_heaviest(shared.instance, &shared.heaviest);
    shared.audit.check_bound(Rule::Cardinality, |_| Some(bound));
    if poll_between(shared.instance.weights.len(), &|| shared.should_stop()).is_err() {
        worker.queue.abandon(bound);
    } else if bound >= shared.cutoff() {
        cover_grid(worker, bound, most_vertices)?;
    }
    shared.witnesses(|_| true).survive(Rule::FirstNodes, |region| worker.queue.accounts_for(region));
    Ok(())
}

fn cover_grid<const N: usize>(worker: &mut Worker<N>, bound: i64, most_vertices: usize) -> Result<()> {
    let instance = worker.shared.instance;
    let least_weight = worker.reducer.least_useful_weight(&worker.shared.heaviest);
    let useful_cells = instance.weights.iter().filter(|&&weight| weight >= least_weight).count();
    let preferred_side = (params::WINDOW_SIDE_PER_SIZE * instance.size).max(params::LEAST_WINDOW_SIDE);
    let widest_side = most_vertices.isqrt();

    let windows = if useful_cells <= most_vertices.min(preferred_side.saturating_mul(preferred_side)) {
        vec![instance.whole_grid()]
    } else if 2 * instance.size <= widest_side && instance.size < params::SCREENED_SIZE {
        windows(instance, preferred_side.min(widest_side), instance.size)
    } else {
        let side = (widest_side / params::LEAST_PATCHES_ACROSS).clamp(1, params::PATCH_SIDE);
        let area = Area::of_grid(instance, side, least_weight, bound);
        let plan = probing::first_plan(worker.shared, most_vertices);
        worker.queue.push(screening::node_of(worker.shared, area, plan));
        return Ok(());
    };
    let nodes = windows.into_iter().map(|window| Node { bound, threshold: None, domain: Domain::Window(window) });
    worker.queue.push(nodes);
    Ok(())
}

/// Windows with sides of at most `side`, such that any square of side `span` lies within one.
fn windows(instance: &Instance, side: usize, span: usize) -> Vec<Window> {
    let all_cols = overlapping(instance.cols(), side, span);
    let mut windows = Vec::new();
    for rows in overlapping(instance.rows, side, span) {
        windows.extend(all_cols.iter().map(|cols| [rows.clone(), cols.clone()]));
    }
    windows
}
