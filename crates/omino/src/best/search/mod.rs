//! The best connected region of any size, by branch and bound. It can stop at any time with a region and a bound.
//!
//! This is the maximum-weight connected subgraph problem with a fixed cardinality. It is NP-hard, so the worst case is
//! exponential in the size. Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `params` | Every tuning number. No bound's validity depends on one. |
//! | `instance`, `graph` | The weights of the whole grid, and the cells that a part of the search still allows |
//! | `incumbent`, `audit` | The best region so far, and the check of every deduction |
//! | `queue`, `shared` | The open nodes with the highest bound first, and what threads share |
//! | `area` | Patches of the grid with a bound each, where the cells are too many for a graph |
//! | `bound` | Upper bounds: dual ascent, its Lagrange multiplier, and flows that price the perimeter |
//! | `reduce` | Reduction tests, which delete cells and fix them in |
//! | `steiner` | The search with a range of sizes, a budget, a target or required cells, on contracted networks |
//! | `heuristics` | Primal heuristics, which find good regions |
//! | `tree` | The work on a node, and branching |
//! | `boxes` | The search under a limit on the perimeter, by branch and bound over bounding boxes |
//!
//! A *cell* is a place in the instance, a *vertex* is a cell of a graph, and a *node* is a subproblem in the tree.
//! The *cutoff* is the least score that would improve on the incumbent.
//!
//! The invariant: every region that reaches the cutoff lies in a node that is open, active or abandoned, and whose
//! bound is at least its score.

mod area;
mod audit;
mod bound;
pub mod boxes;
mod graph;
mod heuristics;
mod incumbent;
mod instance;
mod params;
mod queue;
mod reduce;
mod shared;
pub mod steiner;
#[cfg(test)]
mod tests;
mod tree;

use audit::Audit;
use graph::Graph;
use heuristics::LocalSearch;
use instance::Instance;
use shared::Shared;
use tree::{Memory, Node, Worker};

use super::model::{Model, Solution};
use super::stats::Phase;
use crate::{Connectivity, Error, Result};

pub fn headroom(cells: usize) -> f64 {
    Instance::headroom(cells)
}

/// `None` if no region of that size fits.
pub fn search(model: &Model, size: usize, connectivity: Connectivity) -> Result<Option<Solution>> {
    let resources = Resources::new(model, size)?;
    let timer = model.stats.time(Phase::Setup);
    let instance = Instance::new(model, size, connectivity)?;
    drop(timer);
    let solve = if connectivity == Connectivity::Face { solve::<4> } else { solve::<8> };
    solve(model, &instance, resources, &Audit::default())
}

#[derive(Clone, Copy)]
struct Resources {
    threads: usize,
    /// What the instance and the heuristics leave for graphs.
    spare_bytes: usize,
}

impl Resources {
    fn new(model: &Model, size: usize) -> Result<Self> {
        let control = model.context.control;
        let cells = (model.cells.rows + 2) * (model.cells.cols + 2);
        if u32::try_from(cells).is_err() {
            return Err(Error::Limit(format!("best searches up to 2^32 cells for a region of {size}, got {cells}")));
        }
        let instance_bytes = Instance::BYTES_PER_CELL * cells;
        let heuristics_bytes = LocalSearch::bytes(cells, size);
        let smallest_graph_bytes = cells.min(params::LEAST_VERTICES) * Graph::<8>::WORKING_BYTES;
        let thread_bytes = heuristics_bytes + params::LEAST_GRAPHS_PER_THREAD * smallest_graph_bytes;
        control.require_memory(instance_bytes + thread_bytes, "the search")?;

        let spare = (control.memory() as usize).saturating_sub(instance_bytes);
        let work = cells.saturating_mul(size).saturating_mul(params::WORK_PER_CELL_AND_SIZE);
        let threads = control.threads_for(work).min(spare / thread_bytes).max(1);
        Ok(Self { threads, spare_bytes: spare.saturating_sub(threads * heuristics_bytes) })
    }

    fn memory<const N: usize>(self) -> Memory {
        let graph_bytes = self.spare_bytes / params::GRAPH_MEMORY_DIVISOR / self.threads;
        let queue_bytes = (self.spare_bytes / params::QUEUE_MEMORY_DIVISOR).min(params::MOST_QUEUE_BYTES);
        Memory {
            most_vertices: (graph_bytes / Graph::<N>::WORKING_BYTES)
                .clamp(params::LEAST_VERTICES, params::MOST_VERTICES),
            queue_bytes,
            stack_bytes: queue_bytes / params::STACK_MEMORY_DIVISOR / self.threads,
        }
    }
}

/// `N` is the number of a cell's neighbours.
fn solve<const N: usize>(
    model: &Model,
    instance: &Instance,
    resources: Resources,
    audit: &Audit,
) -> Result<Option<Solution>> {
    let Some(shared) = Shared::new(model, instance, audit) else { return Ok(None) };
    let queue = shared.queue::<Node<N>>(resources.threads);
    let workers = (0..resources.threads).map(|thread| Worker::new(&shared, &queue, thread));
    let mut workers = workers.collect::<Result<Vec<_>>>()?;
    let memory = resources.memory::<N>();

    let timer = model.stats.time(Phase::Heuristics);
    workers[0].local_search.find_first_region();
    drop(timer);
    let timer = model.stats.time(Phase::Branching);
    tree::push_first_nodes(&mut workers[0], memory.most_vertices)?;
    drop(timer);
    let outcomes = model.context.parallel(resources.threads, workers, |mut worker| tree::explore(&mut worker, memory));
    outcomes.into_iter().collect::<Result<()>>()?;

    let cells = shared.incumbent.get().cells.iter().map(|&cell| instance.place(cell)).collect();
    let bound = queue.global_bound() / instance.magnification;
    Ok(Some(Solution { cells, bound, finished: queue.is_proven() }))
}
