//! The best connected region of any size, by branch and bound. It can stop at any time with a region and a bound.
//!
//! | Module | Job |
//! |---|---|
//! | `field`, `graph` | The weights of the grid, and of the cells that a task still allows |
//! | `ascent`, `reach`, `tuner`, `flows` | A bound, what follows from it, its threshold, and the edge cost's part in it |
//! | `plan`, `narrow`, `branch` | The first tasks, tasks without a root, and tasks with one |
//! | `improve` | Local search for good regions, which make the bounds bite |
//! | `agenda`, `worker` | What threads share, and what each does |
//!
//! The invariant: every region that scores at least the agenda's target lies in an open, taken or given-up task whose
//! bound is at least that score. The problem is NP-hard, so the worst case is exponential in the size.

mod agenda;
mod ascent;
mod branch;
mod field;
mod flows;
mod graph;
mod improve;
mod narrow;
mod plan;
mod reach;
#[cfg(test)]
mod tests;
mod tuner;
mod worker;

use agenda::Agenda;
use field::Field;
use graph::Graph;
use improve::Improver;
use worker::Worker;

use super::{Found, Problem};
use crate::{Connectivity, Error, Result};

/// Larger graphs make single passes too slow for a time limit.
const MOST_NODES: usize = 2 << 20;
const LEAST_NODES: usize = 1 << 12;
/// Beyond this, more memory for open tasks brings nothing.
const MOST_AGENDA_BYTES: usize = 1 << 30;
const SEEDS: usize = 256;

pub fn headroom(cells: usize) -> f64 {
    Field::headroom(cells)
}

pub fn search(problem: &Problem, size: usize, connectivity: Connectivity) -> Result<Option<Found>> {
    let (control, cells) = (problem.context.control, (problem.terrain.rows + 2) * (problem.terrain.cols + 2));
    if u32::try_from(cells).is_err() {
        return Err(Error::Limit(format!("best searches up to 2^32 cells for a region of {size}, got {cells}")));
    }
    let solve = if connectivity == Connectivity::Face { solve::<4> } else { solve::<8> };
    let per_thread = Improver::bytes(cells, size) + 4 * cells.min(LEAST_NODES) * Graph::<8>::WORKING_BYTES;
    control.require_memory(9 * cells + per_thread, "the search")?;
    let spare = (control.memory() as usize).saturating_sub(9 * cells);
    let threads = control.threads_for(cells.saturating_mul(size) << 6).min(spare / per_thread).max(1);
    let field = Field::new(problem, size, connectivity)?;
    solve(problem, &field, threads, spare.saturating_sub(threads * Improver::bytes(cells, size)))
}

/// Half of the `spare` bytes are for the graphs in hand, a quarter for the agenda, and an eighth for diving.
fn solve<const N: usize>(problem: &Problem, field: &Field, threads: usize, spare: usize) -> Result<Option<Found>> {
    let heaviest = field.heaviest(0..field.weights.len() as u32, field.size.max(SEEDS));
    if heaviest.len() < field.size {
        return Ok(None);
    }
    let origin = problem.weights.origin(field.size).map(|origin| origin * field.spread as f64);
    let agenda = Agenda::<N>::new(field, threads, origin);
    let workers = (0..threads).map(|thread| Worker::new(problem, field, &agenda, &heaviest, thread));
    let mut workers = workers.collect::<Result<Vec<_>>>()?;
    workers[0].improver.start(&agenda);
    workers[0].plan(&heaviest, (spare / 2 / threads / Graph::<N>::WORKING_BYTES).clamp(LEAST_NODES, MOST_NODES))?;
    let room = (spare / 4).min(MOST_AGENDA_BYTES);
    let results = problem.context.parallel(threads, workers, |mut worker| {
        // The others must not wait for a thread that has failed.
        worker.run(room, room / 2 / threads).inspect_err(|_| agenda.tighten(worker.thread, i64::MIN))
    });
    results.into_iter().collect::<Result<()>>()?;
    let cells = agenda.best().1.iter().map(|&cell| field.place(cell)).collect();
    Ok(Some(Found { cells, bound: agenda.bound() / field.spread, finished: agenda.is_complete() }))
}
