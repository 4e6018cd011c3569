//! The weights of a domain's cells, less an offset, in the forms that the steps and the certificate read.

use omino_machine::dispatch;

use super::plane::Plane;
use crate::best::search::boxes::domain::Domain;
use crate::best::search::boxes::params;
use crate::best::search::boxes::patch::{CLOSED, Patch};
use crate::best::search::boxes::problem::Problem;

/// A gain that no multipliers outweigh, and that stays finite in a step.
const DECISIVE: f32 = 1e30;

#[derive(Default)]
pub struct Gains {
    /// Excluded cells are closed in it.
    pub patch: Patch,
    /// The slots of the included cells.
    pub included: Vec<usize>,
    /// For each slot, rounded once at most. Minus infinity where it is closed.
    pub precise: Vec<f64>,
    /// For each slot. Decisive where it is closed or included.
    pub rough: Plane,
    /// No gain is greater, and it is at least zero.
    pub highest: f64,
}

impl Gains {
    /// Reads the weights. Says whether enough cells are open for a region.
    pub fn read(&mut self, problem: &Problem, domain: &Domain) -> bool {
        self.patch.load(problem.model, domain.family.window());
        for run in &domain.excluded {
            self.patch.close(problem.numbering.place(run.start), run.len());
        }
        let frame = &self.patch.frame;
        let slot_of = |&cell: &u32| frame.slot(problem.numbering.place(cell));
        self.included.clear();
        self.included.extend(domain.included.iter().filter_map(slot_of));
        let weights = &self.patch.weights;
        let level = problem.model.context.control.level();
        let open_cells = dispatch!(level, _simd => weights.iter().filter(|&&weight| weight != CLOSED).count());
        let is_open = |&place: &[usize; 2]| self.patch.frame.slot(place).is_some_and(|slot| self.patch.is_open(slot));
        open_cells >= problem.size
            && self.included.iter().all(|&slot| self.patch.is_open(slot))
            && domain.barriers().all(|barrier| barrier.cells.iter().any(is_open))
    }

    /// About the least weight among the heaviest `size` cells, from a sample.
    pub fn typical_threshold(&self, size: usize) -> i64 {
        let step = (size / params::LEAST_SAMPLED_HEAVY_CELLS) | 1;
        let mut sample: Vec<_> = self.patch.weights.iter().step_by(step).copied().collect();
        let rank = sample.len().saturating_sub(size / step);
        (*sample.select_nth_unstable(rank).1).max(0)
    }

    /// Fills the gains from the weights that were read.
    pub fn subtract(&mut self, problem: &Problem, offset: i64) {
        let weights = &self.patch.weights;
        self.precise.resize(weights.len(), 0.0);
        self.rough.reset(weights.len());
        let heaviest = dispatch!(problem.model.context.control.level(), _simd => {
            for ((&weight, precise), rough) in weights.iter().zip(&mut self.precise).zip(self.rough.iter_mut()) {
                let gain = to_float(weight - offset);
                *precise = if weight == CLOSED { f64::NEG_INFINITY } else { gain };
                *rough = if weight == CLOSED { -DECISIVE } else { gain as f32 };
            }
            weights.iter().copied().fold(offset, i64::max)
        });
        self.highest = (heaviest - offset) as f64;
        for &slot in &self.included {
            self.rough[slot] = DECISIVE;
        }
    }

    /// Whether a slot's cell is neither closed nor included.
    pub fn is_free(&self, slot: usize) -> bool {
        self.rough[slot].abs() != DECISIVE
    }

    /// The mean difference between neighbours, from a sample. Cliffs count for little: no outline can follow them far.
    pub fn roughness(&self) -> f32 {
        let frame = &self.patch.frame;
        let step = (frame.body().len() / params::ROUGHNESS_SAMPLES) | 1;
        let mut pairs = 0;
        let mut differences = Vec::with_capacity(4 * params::ROUGHNESS_SAMPLES);
        for slot in frame.body().step_by(step).filter(|&slot| self.is_free(slot)) {
            for neighbour in [slot + 1, slot + frame.stride].into_iter().filter(|&slot| self.is_free(slot)) {
                pairs += 1;
                let difference = (self.rough[slot] - self.rough[neighbour]).abs();
                differences.extend((difference > 0.0).then_some(difference));
            }
        }
        if differences.is_empty() {
            return 0.0;
        }
        let middle = differences.len() / 2;
        let cliff = params::CLIFF_IN_MEDIANS * *differences.select_nth_unstable_by(middle, f32::total_cmp).1;
        differences.iter().map(|difference| difference.min(cliff)).sum::<f32>() / pairs as f32
    }
}

/// `value as f64`, in a form that vectorises where there is no instruction for it: both halves convert exactly.
#[inline(always)]
fn to_float(value: i64) -> f64 {
    const HALF: f64 = (1u64 << 32) as f64;
    f64::from((value >> 32) as i32) * HALF + f64::from(value as u32)
}
