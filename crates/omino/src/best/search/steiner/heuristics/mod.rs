//! Primal heuristics, which find good regions. None of them can make a bound wrong.
//!
//! | Module | Job |
//! |---|---|
//! | `pool` | What all threads share |
//! | `grow` | First regions, grown from one vertex |
//! | `penalties` | The merit of a region that may break the limits |
//! | `anneal` | Moves single vertices |
//! | `windows` | Solves windows of a region exactly |

mod anneal;
mod grow;
mod penalties;
mod pool;
mod windows;

use std::ops::Range;
use std::sync::atomic::Ordering;

use anneal::Walk;
use grow::{Grower, Grown};
use penalties::Penalties;
pub use pool::{Pool, Suggestion};
use windows::Windows;

use super::lineage::Lineage;
use super::params;
use super::pass::Tools;
use super::reach::Binding;
use super::relaxation::Prices;
use super::search::Search;
use crate::Result;

/// What a step starts from, and how it goes on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Suggestion,
    Growth,
    Windows,
    Annealing,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Suggestion, Self::Growth, Self::Windows, Self::Annealing];
}

/// One thread's heuristics.
pub struct Heuristics<'a> {
    search: Search<'a>,
    pool: &'a Pool<'a>,
    tools: Tools,
    window_size: usize,
    /// For each [`Kind`]: its steps, and its work, of which a step that improves the incumbent counts only a part.
    steps: [usize; 4],
    charges: [u64; 4],
}

impl<'a> Heuristics<'a> {
    pub fn new(search: Search<'a>, pool: &'a Pool, seed: u64) -> Self {
        let window_size = params::FIRST_WINDOW_SIZE;
        Self { search, pool, tools: Tools::new(seed), window_size, steps: [0; 4], charges: [0; 4] }
    }

    pub fn work(&self) -> u64 {
        self.tools.work()
    }

    /// Runs the kind that has been charged least, of those that can run.
    pub fn step(&mut self) -> Result<()> {
        let work_before = self.work();
        let cutoff = self.search.cutoff();
        self.tools.other_work += params::LEAST_STEP_WORK + (self.pool.network.len() / params::CLEARED_PER_MOVE) as u64;
        let incumbent = self.pool.region_of(&self.search.incumbent.get().cells).unwrap_or_default();
        let ready = Kind::ALL.into_iter().filter(|&kind| self.can_run(kind, &incumbent));
        let Some(kind) = ready.min_by_key(|&kind| self.charges[kind as usize]) else {
            std::thread::yield_now();
            return Ok(());
        };

        self.steps[kind as usize] += 1;
        let prices = self.pool.hints().incumbent_prices;
        match kind {
            Kind::Suggestion => self.follow(),
            Kind::Growth => self.grow(prices),
            Kind::Windows => self.sweep_windows(incumbent, prices)?,
            Kind::Annealing => {
                let heat = self.draw(params::POLISHING_HEAT);
                self.anneal(&incumbent, prices, heat, self.sweeps_for(kind));
            }
        }
        let work = self.work() - work_before;
        let is_better = self.search.cutoff() > cutoff;
        self.charges[kind as usize] += if is_better { work / params::REFUND_DIVISOR } else { work };
        Ok(())
    }

    fn can_run(&self, kind: Kind, incumbent: &[u32]) -> bool {
        let has_limits = self.pool.binding != Binding::Nothing;
        let is_worth_polishing = !incumbent.is_empty() && self.pool.has_guided.load(Ordering::Relaxed);
        match kind {
            Kind::Suggestion => !self.pool.hints().suggestions.is_empty(),
            Kind::Growth if self.search.limits.has_shape_limit() => true,
            // Greedy growth is only a stopgap, and does not make for a second fixed vertex.
            Kind::Growth => {
                has_limits && self.steps[kind as usize] == 0 && self.pool.network.fixed_vertices().nth(1).is_none()
            }
            Kind::Windows => is_worth_polishing && (!has_limits || incumbent.len() > params::LEAST_WINDOWED_REGION),
            Kind::Annealing => is_worth_polishing && has_limits,
        }
    }

    fn sweeps_for(&self, kind: Kind) -> usize {
        let patience = if self.search.limits.has_shape_limit() { params::SHAPE_PATIENCE } else { 1 };
        params::ANNEALING_SWEEPS * patience * (1 + self.steps[kind as usize].isqrt())
    }

    fn draw(&mut self, heats: Range<f64>) -> f64 {
        heats.end * (heats.start / heats.end).powf(self.tools.rng.f64())
    }

    fn follow(&mut self) {
        let Some(Suggestion { lineage, region, prices }) = self.pool.hints().suggestions.pop() else { return };
        if let Some(region) = self.pool.region_of(&Lineage::expand(lineage.as_ref(), &region)) {
            let region = self.cut_down(&region).unwrap_or(region);
            let heat = self.draw(params::SUGGESTION_HEAT);
            self.anneal(&region, prices, heat, params::ANNEALING_SWEEPS);
        }
        self.pool.has_guided.store(true, Ordering::Relaxed);
    }

    /// A part within the limits, of a region that is further past them than annealing can shed.
    fn cut_down(&mut self, region: &[u32]) -> Option<Vec<u32>> {
        let Self { search, pool, tools, .. } = self;
        let totals = pool.network.totals_of(region);
        let is_far_past = |total: i64, most: i64| most > 0 && total / params::MOST_OVERSHOOT > most;
        if !is_far_past(totals.size, search.limits.most_size) && !is_far_past(totals.load, search.limits.most_load) {
            return None;
        }
        let mut grower = Grower::new(pool.network, search.limits, 1.0);
        grower.grow_within(region, &mut tools.rng);
        tools.other_work += grower.work;
        grower.grown.allowed.map(|(_, part)| part)
    }

    fn grow(&mut self, prices: Prices) {
        let Self { search, pool, tools, .. } = self;
        let has_shape_limit = search.limits.has_shape_limit();
        let mut grower = Grower::new(pool.network, search.limits, 1.0 + params::MOST_RAGGEDNESS * tools.rng.f64());
        let cover = if has_shape_limit { params::RECTANGLE_COVER } else { params::GREEDY_COVER };
        let most_work = (pool.network.len() as f64 * cover * tools.rng.f64()) as u64;
        while grower.work <= most_work && !search.should_stop() {
            if has_shape_limit {
                grower.grow_rectangle(prices, &mut tools.rng);
            } else {
                grower.grow_greedily(prices, &mut tools.rng);
            }
        }
        tools.other_work += grower.work;
        let Grown { allowed, ragged } = grower.grown;
        if let Some((_, region)) = &allowed {
            search.offer(pool.network, region);
        }
        if let Some((_, region)) = ragged.filter(|_| has_shape_limit) {
            let heat = self.draw(params::RECTANGLE_HEAT);
            self.anneal(&region, prices, heat, self.sweeps_for(Kind::Growth));
        }
    }

    fn sweep_windows(&mut self, mut region: Vec<u32>, own_prices: Prices) -> Result<()> {
        let Self { search, pool, tools, steps, .. } = self;
        let network = pool.network;
        let uses_own_prices = steps[Kind::Windows as usize].is_multiple_of(params::SWEEPS_PER_OWN_PRICES);
        let prices = if uses_own_prices { own_prices } else { pool.hints().bound_prices };
        let mut penalties = Penalties::new(network, search.limits, prices, &region);
        penalties.stiffen(penalties.elastic_stiffness(network.totals_of(&region)));
        let mut windows = Windows { search, tools, penalties: &penalties, size: self.window_size };
        let is_better = windows.sweep(network, &mut region)?;

        let growth = if is_better { params::WINDOW_GROWTH } else { params::IDLE_WINDOW_GROWTH };
        self.window_size = ((growth * self.window_size as f64) as usize).min(params::MOST_WINDOW_SIZE);
        if is_better && self.pool.binding != Binding::Nothing {
            // The region may now be just past a limit.
            let prices = penalties.marginal(network.totals_of(&region));
            self.anneal(&region, prices, params::SETTLING_HEAT, params::SETTLING_SWEEPS);
        }
        Ok(())
    }

    fn anneal(&mut self, region: &[u32], prices: Prices, heat: f64, sweeps: usize) {
        let Self { search, pool, tools, .. } = self;
        let calm = match pool.network.has_geometry() {
            true => 1.0,
            false => (params::CALM_VERTICES / region.len() as f64).cbrt().min(1.0),
        };
        let hot = calm * heat;
        let cold = calm * heat.min(params::COOL_HEAT) / 2.0;
        let mut penalties = Penalties::new(pool.network, search.limits, prices, region);
        let mut walk = Walk::new(pool.network, region);
        walk.anneal(&mut penalties, [hot, cold], sweeps, &mut tools.rng, search.should_stop);
        let prices = penalties.prices;
        walk.force(&mut penalties, cold, &mut tools.rng, search.should_stop);
        tools.other_work += walk.work / params::MOVES_PER_VISIT;
        if let Some(best) = walk.best() {
            let cutoff = search.cutoff();
            if search.limits.score(search.offer(pool.network, &best)) >= cutoff {
                pool.hints().incumbent_prices = prices;
            }
        }
    }
}
