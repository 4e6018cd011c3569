//! The Lagrangian relaxation of one domain, which bounds its regions and points at good ones.
//!
//! A cell costs a *threshold* `t`, and a side of perimeter a *price* `c`, which is the edge cost `e` or more. Each
//! forced line `i` has a *cap* `0 <= c_i <= c` and a *bonus* `u_i >= 0`; other lines have `c` and 0. Each side of a
//! cell has a *flow* `f` within the cap of the line that runs through it. A region of `k` cells and a perimeter of at
//! most `P` then scores at most
//!
//! ```text
//! k t + (c - e) P - sum over forced lines of (2 (c - c_i) + u_i) + sum over its cells of (w - t + u_row + u_col + div f)
//! ```
//!
//! since flows add up to no more than the capped perimeter, and a forced line holds a cell and two sides. Barriers add
//! terms like those of forced lines.
//!
//! | Module | Job |
//! |---|---|
//! | `plane`, `gains` | Arrays, and the weights |
//! | `lines`, `barriers`, `iterate` | The multipliers of lines and of barriers, and all the variables |
//! | `warm_start` | The variables, stored for a node's children |
//! | `steps` | Improves the variables, in `f32` |
//! | `barrier_terms`, `certificate` | Turn any variables into a rigorous bound |

mod barrier_terms;
mod barriers;
mod certificate;
mod gains;
mod iterate;
mod lines;
mod plane;
mod steps;
#[cfg(test)]
mod tests;
mod warm_start;

use std::ops::Range;

use certificate::Certificate;
use gains::Gains;
use iterate::Iterate;
use steps::Stepper;
pub use warm_start::WarmStart;

use super::domain::Domain;
use super::family::{COLS, Family, ROWS};
use super::params;
use super::patch::Patch;
use super::problem::Problem;
use super::usage::Usage;
use crate::best::search::audit::Rule;

/// What a cell and a side of perimeter are worth, in weights.
#[derive(Clone, Copy)]
pub struct Prices {
    pub cell: f64,
    pub side: f64,
}

pub struct Relaxation<'a> {
    problem: &'a Problem<'a>,
    gains: Gains,
    iterate: Iterate,
    stepper: Stepper,
    certificate: Certificate,
    roughness: f32,
    is_cold: bool,
    /// The slots that all passes so far have visited.
    pub work: u64,
}

impl<'a> Relaxation<'a> {
    /// For each slot: a weight, two gains, a share and two flows.
    pub const BYTES_PER_SLOT: usize = 32;

    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            gains: Gains::default(),
            iterate: Iterate::default(),
            stepper: Stepper::default(),
            certificate: Certificate::default(),
            roughness: 0.0,
            is_cold: true,
            work: 0,
        }
    }

    /// Says whether the domain has enough cells for a region. The window of `start` must cover the domain's.
    pub fn load(&mut self, domain: &Domain, start: Option<&WarmStart>) -> bool {
        let Self { problem, gains, iterate, .. } = self;
        let witnesses = problem.witnesses(|region| domain.holds(problem.numbering, region));
        let has_room = gains.read(problem, domain);
        let Patch { frame, .. } = &gains.patch;
        self.work += params::STEPS_PER_LOAD * frame.slots() as u64 + params::WORK_PER_LOAD;
        witnesses.survive(Rule::OpenCells, |region| {
            let mut slots = region.cells.iter().map(|&cell| frame.slot(problem.numbering.place(cell)));
            has_room && slots.all(|slot| slot.is_some_and(|slot| gains.patch.is_open(slot)))
        });
        if !has_room {
            return false;
        }

        iterate.reset(domain);
        match start {
            Some(start) => {
                start.restore(iterate, problem.model.scaling.max_weight, problem.model.context.control.level());
            }
            None => {
                iterate.offset = gains.typical_threshold(problem.size);
                iterate.set_price(problem.edge_cost() as f32);
            }
        }
        gains.subtract(problem, iterate.offset);
        iterate.barriers.apply(&mut gains.rough);
        self.is_cold = start.is_none();
        self.roughness = 0.0;
        true
    }

    /// Steps until the bound is below the goal, or falls too slowly. Returns it, or `known_bound` if that is lower.
    pub fn solve(&mut self, domain: &Domain, known_bound: i64) -> i64 {
        let mut bound = known_bound.min(self.bound(domain, COLS));
        let mut lowest = i64::MAX;
        let mut stalls = 0;
        for _ in 0..params::MOST_ROUNDS {
            if bound < self.problem.goal() || stalls == params::PATIENCE || self.problem.should_stop() {
                break;
            }
            self.step(params::STEPS_PER_ROUND + (params::STEPS_PER_SIDE_CELL * self.problem.side()) as usize);
            let latest = self.bound(domain, COLS);
            bound = bound.min(latest);
            let gap = bound as f64 - self.problem.cutoff() as f64 + self.problem.incumbent.granularity as f64;
            let has_stalled = lowest as f64 - (latest as f64) < params::LEAST_PROGRESS * gap;
            stalls = if has_stalled { stalls + 1 } else { 0 };
            lowest = lowest.min(latest);
        }
        bound
    }

    pub fn step(&mut self, steps: usize) {
        if self.roughness == 0.0 {
            let least = params::LEAST_ROUGHNESS * self.problem.incumbent.granularity as f32;
            self.roughness = self.gains.roughness().max(least);
        }
        if std::mem::take(&mut self.is_cold) {
            self.iterate.set_price(self.iterate.price.max(params::FIRST_PRICE_IN_ROUGHNESS * self.roughness));
            for (share, &gain) in self.iterate.shares.iter_mut().zip(self.gains.rough.iter()) {
                *share = if gain > 0.0 { 1.0 } else { 0.0 };
            }
        }
        self.stepper.run(self.problem, &mut self.iterate, &mut self.gains.rough, self.roughness, steps);
        let barrier_work = params::WORK_PER_BARRIER_SIDE * self.iterate.barriers.sides.len();
        self.work += (steps * (self.iterate.frame.slots() + barrier_work)) as u64;
    }

    /// The bound from solving the lines of `axis`. The domain is the loaded one, or a part of it.
    pub fn bound(&mut self, domain: &Domain, axis: usize) -> i64 {
        let problem = self.problem;
        self.certificate.compute(problem, &self.iterate, &mut self.gains, axis);
        self.work += params::STEPS_PER_CERTIFICATE * self.iterate.frame.slots() as u64;
        let bound = self.certificate.bound(&domain.family.extents[axis]);
        problem.audit.check_bound(Rule::Certificate, |region| domain.holds(problem.numbering, region).then_some(bound));
        bound
    }

    /// After [`solve`](Self::solve): takes the edge positions from the domain at which no region reaches the cutoff.
    /// Returns the bound on what is left, if anything is.
    pub fn shave(&mut self, domain: &mut Domain, known_bound: i64) -> Option<i64> {
        let problem = self.problem;
        let witnesses = problem.witnesses(|region| domain.holds(problem.numbering, region));
        let shaved = self.shave_axis(domain, COLS).and_then(|()| {
            let bound = known_bound.min(self.bound(domain, ROWS));
            self.shave_axis(domain, ROWS).map(|()| bound)
        });
        witnesses.survive(Rule::Shaving, |region| shaved.is_some() && domain.holds(problem.numbering, region));
        shaved
    }

    /// By the latest certificate, which must be for `axis`.
    fn shave_axis(&self, domain: &mut Domain, axis: usize) -> Option<()> {
        let mut family: Family = domain.family;
        family.extents[axis] = self.certificate.shaved(&family.extents[axis], self.problem.cutoff());
        domain.family = family.tightened(self.problem.box_limits())?;
        Some(())
    }

    /// The loaded weights, in which excluded cells are closed.
    pub fn patch(&self) -> &Patch {
        &self.gains.patch
    }

    /// For each slot of the patch, how much of it the fractional region holds.
    pub fn shares(&self) -> &[f32] {
        &self.iterate.shares
    }

    /// Whether a slot's cell is neither closed nor included.
    pub fn is_free(&self, slot: usize) -> bool {
        self.gains.is_free(slot)
    }

    /// Those of the loaded family, counted from the start of its window.
    pub fn forced_lines(&self, axis: usize) -> Range<usize> {
        self.iterate.lines[axis].forced.clone()
    }

    pub fn prices(&self) -> Prices {
        Prices { cell: self.iterate.offset as f64 + f64::from(self.iterate.threshold), side: self.iterate.price.into() }
    }

    /// The mean difference between neighbouring weights.
    pub fn roughness(&self) -> f64 {
        self.roughness.into()
    }

    /// The window of `family` lies within the loaded one.
    pub fn warm_start(&self, family: Family, usage: &Usage) -> WarmStart {
        WarmStart::new(&self.iterate, family, usage, self.problem.model.context.control.level())
    }
}
