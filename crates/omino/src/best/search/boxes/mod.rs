//! The best connected region whose perimeter is capped, by branch and bound over bounding boxes.
//!
//! A short perimeter keeps a region within a small box, and each row and column of its box costs it two sides. Once the
//! box is roughly known, a relaxation that prices cells and sides, and otherwise ignores connectivity, is nearly exact.
//! So the tree divides the positions of the four edges. Where the relaxation still falls into pieces, it divides by
//! whether a region crosses the gap between them. It turns to single cells only when neither matters.
//!
//! Only windows of a few boxes are ever in memory, whatever the size of the grid. The worst case is exponential.
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `params` | Every tuning number. No bound's validity depends on one. |
//! | `usage` | A count of shared memory |
//! | `family`, `patch` | A set of boxes, and the weights of a window |
//! | `barrier`, `domain` | A curve that regions must cross, and a set of regions |
//! | `problem`, `overview` | What is asked, and a coarse bound for large windows |
//! | `relaxation` | The bound on a domain, and its fractional region |
//! | `territories`, `separation` | The gaps between the pieces of a fractional region |
//! | `branching` | The choice of an edge, a gap or a cell to divide by |
//! | `heuristics` | Primal heuristics, which find good regions |
//! | `node`, `worker` | The tree, and the loop that each thread runs |
//!
//! The invariant: every region that reaches the cutoff lies in a node that is open, active or abandoned, and whose
//! bound is at least its score.

mod barrier;
mod branching;
mod domain;
mod family;
mod heuristics;
mod node;
mod overview;
mod params;
mod patch;
mod problem;
mod relaxation;
mod separation;
mod territories;
#[cfg(test)]
mod tests;
mod usage;
mod worker;

use domain::Domain;
use family::{COLS, Family, ROWS};
use heuristics::{Heuristics, Pool};
use overview::{Overview, Tile};
use problem::Problem;
use relaxation::Relaxation;
use usage::Usage;
use worker::{Memory, Tree, Worker};

use super::audit::{Audit, Rule};
use super::queue::NodeQueue;
use crate::best::model::{Model, Solution};
use crate::best::stats::Phase;
use crate::{Connectivity, Error, Result};

/// Perimeters are counted in an `i32`.
const MOST_SIZE: usize = 1 << 28;

/// The greatest sums are those of a region, with four sides a cell, and of a tile.
pub fn headroom(size: usize) -> f64 {
    2.0 * size.max(Overview::tile_side(size).pow(2)) as f64
}

/// `None` if no region of that size and perimeter fits. Fails if a limit ends the search before it finds one.
///
/// `max_perimeter` is at most four sides a cell.
pub fn search(model: &Model, size: usize, connectivity: Connectivity, max_perimeter: u64) -> Result<Option<Solution>> {
    audited_search(model, size, connectivity, max_perimeter, &Audit::default())
}

fn audited_search(
    model: &Model,
    size: usize,
    connectivity: Connectivity,
    max_perimeter: u64,
    audit: &Audit,
) -> Result<Option<Solution>> {
    let cells = model.cells.rows * model.cells.cols;
    if u32::try_from(cells).is_err() || size > MOST_SIZE {
        let limits = "best searches up to 2^32 cells for a compact region of up to 2^28";
        return Err(Error::Limit(format!("{limits}, got {cells} and {size}")));
    }
    let [tile_rows, tile_cols] =
        [model.cells.rows, model.cells.cols].map(|len| len.div_ceil(Overview::tile_side(size)));
    let overview_bytes = tile_rows * tile_cols * size_of::<Tile>();
    model.context.control.require_memory(overview_bytes, "the search")?;
    let timer = model.stats.time(Phase::Setup);
    let overview = Overview::new(model, size);
    drop(timer);

    let problem = Problem::new(model, size, connectivity, max_perimeter, overview.granularity, audit);
    let Some(family) = every_box(&problem) else { return Ok(None) };
    let (threads, memory) = plan(&problem, &family, overview_bytes)?;
    let tree = plant(&problem, &overview, family, threads, memory);

    let timer = model.stats.time(Phase::Setup);
    let pool = Pool::new(heuristics::centres(&problem, &overview));
    drop(timer);
    let is_over = || tree.is_over();
    model.context.parallel(threads, 0..threads, |thread| {
        let mut heuristics = Heuristics::new(&problem, &pool, &is_over, thread as u64);
        heuristics.try_seed();
        Worker::new(&tree, thread, Some(heuristics)).run();
    });
    conclude(&tree)
}

/// `None` if the limits allow none.
fn every_box(problem: &Problem) -> Option<Family> {
    let mut family = Family::within(&problem.numbering.sides.map(|lines| 0..lines));
    for extent in &mut family.extents {
        extent.length.restrict(1, problem.size as i64);
    }
    let family = family.tightened(problem.box_limits());
    problem.witnesses(|_| true).survive(Rule::FirstNodes, |region| {
        family.is_some_and(|family| Domain::new(family).holds(problem.numbering, region))
    });
    family
}

/// The number of threads, and what the tree may use.
fn plan(problem: &Problem, family: &Family, overview_bytes: usize) -> Result<(usize, Memory)> {
    let control = problem.model.context.control;
    let [height, width] = [ROWS, COLS].map(|axis| family.extents[axis].length.high as usize);
    let grid_area = family::area(&family.window());
    let largest_box = (height * width).min((problem.max_perimeter as usize).div_ceil(4).pow(2));
    let bytes_per_cell = Relaxation::BYTES_PER_SLOT + params::BLOB_AREA_FACTOR * Heuristics::BYTES_PER_SLOT;
    let least_bytes = problem.size * bytes_per_cell;
    control.require_memory(overview_bytes + least_bytes, "the search")?;

    let spare = (control.memory() as usize).saturating_sub(overview_bytes);
    let wanted_area = (params::RELAXED_AREA_IN_BOXES * height * width)
        .clamp(params::LEAST_RELAXED_AREA, params::MOST_RELAXED_AREA)
        .max(params::LEAST_RELAXED_AREA_IN_BOXES * largest_box)
        .min(grid_area);
    let window_bytes = spare / params::WINDOW_MEMORY_DIVISOR;
    let work = grid_area.saturating_mul(problem.size).saturating_mul(params::WORK_PER_CELL_AND_SIZE);
    let threads = control.threads_for(work).min(window_bytes / (wanted_area * bytes_per_cell)).max(1);
    let most_area = window_bytes / threads / bytes_per_cell;
    let memory = Memory {
        relaxed_area: wanted_area.min(most_area),
        most_area,
        queue_bytes: (spare / params::QUEUE_MEMORY_DIVISOR).min(params::MOST_QUEUE_BYTES),
        barrier_bytes: (spare / params::BARRIER_MEMORY_DIVISOR).min(params::MOST_BARRIER_BYTES),
        warm_start_bytes: (spare / params::WARM_START_MEMORY_DIVISOR).min(params::MOST_WARM_START_BYTES),
    };
    Ok((threads, memory))
}

/// A tree with its root in the queue.
fn plant<'a>(problem: &'a Problem, overview: &'a Overview, family: Family, threads: usize, memory: Memory) -> Tree<'a> {
    let queue = NodeQueue::new(&problem.numbering, &problem.incumbent, problem.audit, threads);
    let tree = Tree { problem, overview, queue, memory, warm_starts: Usage::default(), barriers: Usage::default() };
    tree.queue.push(tree.unrelaxed_node(Domain::new(family), i64::MAX));
    tree
}

fn conclude(tree: &Tree) -> Result<Option<Solution>> {
    let Tree { problem, queue, .. } = tree;
    let mut cells = problem.incumbent.get().cells.to_vec();
    let finished = queue.is_proven();
    if cells.is_empty() && !finished {
        problem.model.context.check()?;
        return Err(Error::Limit("the memory limit leaves no room to search for a region of that size".into()));
    }
    cells.sort_unstable();
    let cells: Vec<_> = cells.into_iter().map(|cell| problem.numbering.place(cell)).collect();
    Ok((!cells.is_empty()).then(|| Solution { cells, bound: queue.global_bound(), finished }))
}
