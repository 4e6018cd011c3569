//! Primal heuristics. Each makes a connected set, which annealing turns into a region.
//!
//! | Module | Job |
//! |---|---|
//! | `blob`, `strips`, `anneal` | A set that changes, its moves of whole strips, and the annealing |
//! | `seeds`, `rounding` | Sets from the overview, and from a relaxation |
//! | `pool` | The seeds and good regions that threads share |

mod anneal;
mod blob;
mod pool;
mod rounding;
mod seeds;
mod strips;

use anneal::{Annealer, log_uniform};
use blob::Blob;
use fastrand::Rng;
pub use pool::Pool;
pub use seeds::centres;

use super::params;
use super::problem::Problem;
use super::relaxation::{Prices, Relaxation};
use crate::best::stats::Phase;

/// One thread's heuristics.
pub struct Heuristics<'a> {
    problem: &'a Problem<'a>,
    pool: &'a Pool,
    /// Whether the search has ended, so that nothing more is to be gained.
    is_over: &'a (dyn Fn() -> bool + Sync),
    blob: Blob<'a>,
    rng: Rng,
    /// In the units of [`Relaxation::work`], with what was done in a relaxation for them.
    pub work: u64,
}

impl<'a> Heuristics<'a> {
    pub const BYTES_PER_SLOT: usize = Blob::BYTES_PER_SLOT;

    pub fn new(problem: &'a Problem, pool: &'a Pool, is_over: &'a (dyn Fn() -> bool + Sync), seed: u64) -> Self {
        Self { problem, pool, is_over, blob: Blob::new(problem), rng: Rng::with_seed(seed), work: 0 }
    }

    /// Anneals the next seed.
    pub fn try_seed(&mut self) {
        let _timer = self.problem.model.stats.time(Phase::Heuristics);
        let cells = self.pool.next_seed().map(|centre| seeds::spiral(self.problem, centre));
        self.work += params::WORK_PER_LOAD;
        if let Some(cells) = cells.filter(|cells| !cells.is_empty()) {
            self.anneal(&cells, None, params::SEED_EFFORT);
        }
    }

    /// Anneals a good region again, or now and then a seed.
    pub fn try_pool(&mut self) {
        let _timer = self.problem.model.stats.time(Phase::Heuristics);
        match self.pool.random_elite(&mut self.rng) {
            Some(elite) if self.rng.f32() >= params::SEED_CHANCE => {
                self.anneal(&elite.cells, Some(elite.prices), params::ELITE_EFFORT);
            }
            _ => self.try_seed(),
        }
    }

    /// Rounds and anneals the relaxation in hand, which is then of no further use.
    pub fn try_rounding(&mut self, relaxation: &mut Relaxation) {
        let _timer = self.problem.model.stats.time(Phase::Heuristics);
        let work_before = relaxation.work;
        self.work += params::STEPS_PER_ROUNDING * relaxation.shares().len() as u64;
        let cells = rounding::round(self.problem, relaxation, &mut self.rng);
        self.work += std::mem::replace(&mut relaxation.work, work_before) - work_before;
        if let Some(cells) = cells {
            self.anneal(&cells, Some(relaxation.prices()), params::ROUNDING_EFFORT);
        }
    }

    /// One of the others, at random.
    pub fn try_any(&mut self, relaxation: &mut Relaxation) {
        if self.rng.f32() < params::POOL_CHANCE {
            self.try_pool();
        } else {
            self.try_rounding(relaxation);
        }
    }

    fn anneal(&mut self, cells: &[u32], prices: Option<Prices>, effort: [f32; 2]) {
        let Self { problem, blob, rng, .. } = self;
        let sweeps = (params::SWEEPS as f32 * log_uniform(rng, effort)) as usize;
        blob.load(cells);
        let prices = Annealer::new(problem, blob, rng, prices).run(sweeps, self.is_over);
        let moves = sweeps * params::anneal::MOVES_PER_SIDE * problem.max_perimeter as usize;
        self.work += params::WORK_PER_MOVE * moves as u64;

        let Some(score) = blob.best_score else { return };
        let cells = blob.best_cells();
        if score > problem.incumbent.get().score {
            problem.offer(&cells);
        }
        self.pool.add(problem, cells, score, prices);
    }
}
