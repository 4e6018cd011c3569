//! Simulated annealing by flips of single cells.
//!
//! The size and the perimeter are free to stray. Feedback on the price of a cell and of a side keeps both near their
//! targets, and the blob notes each moment at which it is a region.

use std::sync::LazyLock;

use fastrand::Rng;

use super::blob::Blob;
use super::strips::flip_strips;
use crate::best::search::boxes::params::anneal as params;
use crate::best::search::boxes::problem::Problem;
use crate::best::search::boxes::relaxation::Prices;

const LOGARITHM_COUNT: usize = 1024;
/// Of evenly spread probabilities. A move is made if its gain over the temperature is above a random one.
static LOGARITHMS: LazyLock<[f32; LOGARITHM_COUNT]> =
    LazyLock::new(|| std::array::from_fn(|index| ((index as f32 + 0.5) / LOGARITHM_COUNT as f32).ln()));

/// Spread evenly over the logarithms of a range.
pub fn log_uniform(rng: &mut Rng, [low, high]: [f32; 2]) -> f32 {
    low * (high / low).powf(rng.f32())
}

/// What stays the same in one sweep over the outline.
struct Sweep {
    temperature: f32,
    /// How much the price of a cell rises with each spare one.
    size_stiffness: f32,
    /// What a side above the cap costs, besides the price.
    excess_penalty: f32,
    /// By how much a flip may take the perimeter over the cap.
    most_excess: i32,
}

pub struct Annealer<'b, 'a> {
    problem: &'a Problem<'a>,
    blob: &'b mut Blob<'a>,
    rng: &'b mut Rng,
    /// The mean difference of the weights across the first outline.
    roughness: f32,
    /// What a cell costs, counted from the blob's offset.
    threshold: f32,
    price: f32,
}

impl<'b, 'a> Annealer<'b, 'a> {
    /// Without prices, it takes them from the weights along the outline.
    pub fn new(problem: &'a Problem, blob: &'b mut Blob<'a>, rng: &'b mut Rng, prices: Option<Prices>) -> Self {
        let mut difference = 0.0;
        let mut level = 0.0;
        let mut sides = 0.0f32;
        for &slot in blob.frontier.iter().filter(|&&slot| blob.slots[slot as usize].is_inside) {
            let inner = blob.slots[slot as usize].gain;
            let beyond = blob.patch.frame.sides(slot as usize).map(|side| blob.slots[side]);
            for outer in beyond.into_iter().filter(|outer| outer.is_open() && !outer.is_inside) {
                difference += (inner - outer.gain).abs();
                level += inner.midpoint(outer.gain);
                sides += 1.0;
            }
        }
        let roughness =
            (difference / sides.max(1.0)).max(params::LEAST_ROUGHNESS * problem.incumbent.granularity as f32);
        let threshold = prices.map_or(level / sides.max(1.0), |prices| (prices.cell - blob.offset as f64) as f32);
        let price = prices.map_or(params::FIRST_PRICE_IN_ROUGHNESS * roughness, |prices| prices.side as f32);
        Self { problem, blob, rng, roughness, threshold, price: price.max(problem.edge_cost() as f32) }
    }

    /// Returns the prices at which the blob was at its best. Ends early once `is_over` says so.
    pub fn run(mut self, sweeps: usize, is_over: impl Fn() -> bool) -> Prices {
        let roughness = self.roughness;
        let first_temperature = if self.rng.bool() {
            roughness * log_uniform(self.rng, params::HEAT_IN_ROUGHNESS)
        } else {
            self.price.max(params::LEAST_HEAT_SCALE * roughness) * log_uniform(self.rng, params::HEAT_IN_PRICES)
        };
        let last_temperature =
            (params::LAST_HEAT_IN_FIRST * first_temperature).min(params::LAST_HEAT_IN_ROUGHNESS * roughness);
        let widest_spread = 2.0 + params::SPREAD_IN_SIDES * self.problem.side() as f32;
        let first_spread = log_uniform(self.rng, [params::LEAST_FIRST_SPREAD, widest_spread]);
        let most_price = params::MOST_PRICE_FACTOR * self.price.max(roughness);
        let most_kept_price = self.price.max(params::KEPT_PRICE_IN_ROUGHNESS * roughness);
        let mut best_prices = self.prices(most_kept_price);

        if self.price > params::STIFF_PRICE_IN_HEAT * first_temperature {
            for _ in 0..params::MOST_FIRST_STRIPS {
                if self.blob.excess_perimeter > 0 {
                    flip_strips(self.blob, self.threshold, params::FIRST_STRIP_NOISE, self.rng);
                }
            }
        }
        for index in 0..sweeps {
            if index % params::SWEEPS_PER_POLL == params::SWEEPS_PER_POLL - 1 && is_over() {
                break;
            }
            let progress = index as f32 / sweeps as f32;
            let temperature = last_temperature + (first_temperature - last_temperature) * (1.0 - progress).powi(2);
            let narrowing = (progress / params::NARROWING_PART).min(1.0);
            let spread = first_spread + (params::LAST_SPREAD - first_spread) * narrowing;
            let sweep = Sweep {
                temperature,
                size_stiffness: temperature.max(params::LEAST_PULL_IN_ROUGHNESS * roughness) / spread.powi(2),
                excess_penalty: params::EXCESS_PENALTY * (temperature + progress.powi(2) * self.price),
                most_excess: if self.price < most_price { params::MOST_EXCESS } else { 0 },
            };
            let best_before = self.blob.best_score;
            self.sweep(&sweep);
            if index % params::SWEEPS_PER_STRIP == params::SWEEPS_PER_STRIP - 1 {
                self.try_strips(temperature, progress, spread);
            }
            if self.blob.best_score > best_before {
                best_prices = self.prices(most_kept_price);
            }
            self.steer(&sweep, spread, most_price);
        }
        best_prices
    }

    fn prices(&self, most_price: f32) -> Prices {
        Prices { cell: self.blob.offset as f64 + f64::from(self.threshold), side: self.price.min(most_price).into() }
    }

    fn sweep(&mut self, sweep: &Sweep) {
        let Self { problem, blob, rng, threshold, price, .. } = self;
        let logarithms = &*LOGARITHMS;
        let body = blob.patch.frame.body();
        for attempt in 0..params::MOVES_PER_SIDE * problem.max_perimeter as usize {
            // The high half picks the slot, and the low half decides.
            let random = rng.u64(..);
            let pick = |count: usize| (((random >> 32) * count as u64) >> 32) as usize;
            let slot = if attempt % params::MOVES_PER_HOLE == 0 {
                body.start + pick(body.len())
            } else {
                let entry = pick(blob.frontier.len());
                let Some(&slot) = blob.frontier.get(entry) else { return };
                if !blob.is_on_outline(blob.slots[slot as usize]) {
                    blob.unlist(entry);
                    continue;
                }
                slot as usize
            };

            let state = blob.slots[slot];
            let growth = state.growth() as f32;
            let lengthening = state.lengthening();
            let excess = blob.excess_perimeter + lengthening;
            let cell_price = *threshold + sweep.size_stiffness * (blob.spare_cells as f32 + 0.5 * growth);
            let penalty = sweep.excess_penalty * (excess.max(0) - blob.excess_perimeter.max(0)) as f32;
            let gain = growth * (state.gain - cell_price) - *price * lengthening as f32 - penalty;
            let is_wanted = gain >= sweep.temperature * logarithms[random as usize % LOGARITHM_COUNT];
            if !is_wanted || (lengthening > 0 && excess > sweep.most_excess) {
                continue;
            }
            let seeks_detour =
                state.is_inside && (random as usize / LOGARITHM_COUNT).is_multiple_of(params::CUTS_PER_DETOUR);
            if blob.can_flip(state) || (seeks_detour && blob.has_detour(slot)) {
                blob.flip(slot);
            }
        }
    }

    fn try_strips(&mut self, temperature: f32, progress: f32, spread: f32) {
        let is_stiff = self.price > params::STIFF_PRICE_IN_HEAT * temperature;
        let is_near_size = (self.blob.spare_cells.abs() as f32) < params::STRIP_SPREADS * spread;
        if is_stiff && (self.blob.excess_perimeter > 0 || (progress < params::STRIP_PART && is_near_size)) {
            flip_strips(self.blob, self.threshold, params::STRIP_NOISE * (1.0 - progress), self.rng);
        }
    }

    /// Raises each price while there is too much of what it prices.
    fn steer(&mut self, sweep: &Sweep, spread: f32, most_price: f32) {
        let most_spare = params::MOST_STEERED_SPREADS * spread;
        let spare_cells = (self.blob.spare_cells as f32).clamp(-most_spare, most_spare);
        self.threshold += params::THRESHOLD_FEEDBACK * sweep.size_stiffness * spare_cells;

        let excess = self.blob.excess_perimeter;
        let pairs = excess as f32 / 2.0 + if excess >= 0 { params::PUSH_AT_CAP } else { 0.0 };
        let step = params::PRICE_FEEDBACK_IN_HEAT * sweep.temperature + params::PRICE_FEEDBACK * self.price;
        let price = self.price + step * pairs.clamp(-params::MOST_STEERED_PAIRS, params::MOST_STEERED_PAIRS);
        self.price = price.min(most_price).max(self.problem.edge_cost() as f32);
    }
}
