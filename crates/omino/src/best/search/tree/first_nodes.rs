//! The first nodes, for a grid that may be larger than a graph can be.
//!
//! A region spans at most `size` rows and columns, so windows that overlap by that much hold every region. If regions
//! are too large for that, the heaviest blocks of the grid make one graph, and a single ascent from its whole rim
//! bounds the regions that leave it. Where that leaves room, tiles are searched too, for the sake of a better region.

use std::cmp::Reverse;
use std::ops::Range;

use omino_machine::bands;

use super::node::{Domain, Node};
use super::worker::Worker;
use crate::Result;
use crate::best::search::audit::Rule;
use crate::best::search::bound::{ThresholdSearch, cardinality};
use crate::best::search::graph::Graph;
use crate::best::search::instance::{BLOCKED, Instance, Window};
use crate::best::search::params::{self, BLOCK_SIDE};

/// Fills the queue, so that no graph will have more than `most_vertices`. There must be an incumbent.
pub fn push_first_nodes<const N: usize>(worker: &mut Worker<N>, most_vertices: usize) -> Result<()> {
    let shared = worker.shared;
    let bound = cardinality::of_heaviest(shared.instance, &shared.heaviest);
    shared.audit.check_bound(Rule::Cardinality, |_| Some(bound));
    if bound >= shared.cutoff() {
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
    } else if 2 * instance.size <= widest_side {
        windows(instance, preferred_side.min(widest_side), instance.size)
    } else {
        return push_heaviest_blocks(worker, least_weight, bound, most_vertices);
    };
    let nodes = windows.into_iter().map(|window| Node { bound, threshold: None, domain: Domain::Window(window) });
    worker.queue.push(nodes);
    Ok(())
}

/// Pushes one graph of the blocks with the heaviest cells, and abandons the regions that leave it.
fn push_heaviest_blocks<const N: usize>(
    worker: &mut Worker<N>,
    least_weight: i64,
    bound: i64,
    most_vertices: usize,
) -> Result<()> {
    let shared = worker.shared;
    let blocks = Blocks::heaviest(shared.instance, least_weight, most_vertices / BLOCK_SIDE.pow(2));
    let graph = Graph::new(shared.instance, blocks.useful_cells().filter(|&cell| blocks.keeps(cell)).collect());
    let leaving_bound = bound_leaving_regions(worker, &graph, &blocks, bound)?;
    shared.audit.check_bound(Rule::LeavingBound, |region| {
        let is_useful = region.cells.iter().all(|&cell| blocks.is_useful(cell));
        (is_useful && !region.is_in(&graph)).then_some(leaving_bound)
    });
    worker.queue.abandon(leaving_bound);

    let domain = Domain::Graph { graph: graph.into(), included: None, excluded: Vec::new() };
    worker.queue.push([Node { bound, threshold: None, domain }]);
    if leaving_bound >= shared.cutoff() {
        // A better region may well join blocks that the graph keeps apart.
        push_tiles(worker, most_vertices.isqrt() / params::TILE_SIDE_DIVISOR);
    }
    Ok(())
}

/// Lowers `bound` for the regions that hold a useful cell outside the graph.
///
/// Each part of such a region inside the graph touches the rim, so the rim's vertices are the roots of an ascent.
fn bound_leaving_regions<const N: usize>(
    worker: &mut Worker<N>,
    graph: &Graph<N>,
    blocks: &Blocks,
    mut bound: i64,
) -> Result<i64> {
    let shared = worker.shared;
    let instance = shared.instance;
    let is_left_out = |cell: u32| blocks.is_useful(cell) && !blocks.keeps(cell);
    let is_on_rim = |&vertex: &u32| instance.neighbours(graph.cells[vertex as usize]).any(is_left_out);
    let (rim, inner): (Vec<u32>, Vec<u32>) = (0..graph.len() as u32).partition(is_on_rim);
    let roots = rim.len();
    let mut rooted = worker.reducer.subgraph(graph, &[rim, inner].concat(), roots);
    rooted.offset = -instance.least_perimeter_cost();

    // No cell outside may be a prize, so thresholds start at the heaviest of them.
    let lowest = blocks.heaviest_left_out;
    let quarter = (shared.mean_weight_at_cutoff(rooted.offset) - lowest).max(0) / 4;
    for quarters in params::LEAVING_THRESHOLD_QUARTERS {
        if bound < shared.cutoff() || shared.should_stop() {
            break;
        }
        let mut threshold = ThresholdSearch::new(lowest + i64::from(quarters) * quarter, instance.max_weight);
        if let Some(base) = worker.ascend(&rooted, &mut threshold, 1)? {
            bound = bound.min(base);
        }
    }
    Ok(bound)
}

/// Pushes windows that overlap by half, each with the bound that its heaviest cells give.
fn push_tiles<const N: usize>(worker: &Worker<N>, side: usize) {
    let instance = worker.shared.instance;
    for tile in windows(instance, side, side / 2) {
        let heaviest = instance.heaviest(instance.cells_in(tile.clone()), instance.size);
        if worker.shared.should_stop() {
            return;
        }
        if heaviest.len() == instance.size {
            let bound = cardinality::of_heaviest(instance, &heaviest);
            worker.queue.push([Node { bound, threshold: None, domain: Domain::Window(tile) }]);
        }
    }
}

/// The grid in square blocks, of which some are kept.
struct Blocks<'a> {
    instance: &'a Instance,
    /// Lighter cells are of no use, and count for nothing.
    least_weight: i64,
    /// The blocks in a row.
    across: usize,
    is_kept: Vec<bool>,
    heaviest_left_out: i64,
}

impl<'a> Blocks<'a> {
    /// Keeps the `count` blocks with the heaviest cells.
    fn heaviest(instance: &'a Instance, least_weight: i64, count: usize) -> Self {
        let across = instance.cols().div_ceil(BLOCK_SIDE);
        let len = instance.rows.div_ceil(BLOCK_SIDE) * across;
        let mut blocks = Self { instance, least_weight, across, is_kept: vec![false; len], heaviest_left_out: BLOCKED };
        let mut heaviest = vec![BLOCKED; len];
        blocks.useful_cells().for_each(|cell| {
            let block = blocks.block_of(cell);
            heaviest[block] = heaviest[block].max(instance.weight(cell));
        });

        let mut ranked = Vec::from_iter(0..len);
        ranked.sort_by_key(|&block| Reverse(heaviest[block]));
        for &block in ranked.iter().take(count) {
            blocks.is_kept[block] = true;
        }
        if let Some(&block) = ranked.get(count) {
            blocks.heaviest_left_out = heaviest[block];
        }
        blocks
    }

    fn is_useful(&self, cell: u32) -> bool {
        self.instance.weight(cell) >= self.least_weight
    }

    fn useful_cells(&self) -> impl Iterator<Item = u32> {
        self.instance.cells_in(self.instance.whole_grid()).filter(|&cell| self.is_useful(cell))
    }

    fn keeps(&self, cell: u32) -> bool {
        self.is_kept[self.block_of(cell)]
    }

    fn block_of(&self, cell: u32) -> usize {
        let [row, col] = self.instance.place(cell);
        row / BLOCK_SIDE * self.across + col / BLOCK_SIDE
    }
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

/// Ranges of at most `side` that cover `0..len`, such that any `span` consecutive places lie within one.
fn overlapping(len: usize, side: usize, span: usize) -> Vec<Range<usize>> {
    if len <= side {
        return std::iter::once(0..len).collect();
    }
    let starts = len + 1 - span;
    let starts_per_range = side + 1 - span;
    let groups = bands(starts, starts.div_ceil(starts_per_range));
    groups.into_iter().map(|starts| starts.start..starts.end + span - 1).collect()
}
