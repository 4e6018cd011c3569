//! A pass over the layers of an area, which threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::best::search::area::Area;
use crate::best::search::bound::{Layer, LayerSums};
use crate::best::search::instance::Instance;
use crate::best::search::params;

/// What an area inherits from its parent.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Of a block. It is halved whenever no pass would pay, down to 0.
    pub side: usize,
    /// That of the latest pass, or else a guess.
    pub threshold: i64,
    /// Lower thresholds are not tried, since a pass at one has failed.
    pub least_threshold: i64,
    pub most_vertices: usize,
}

impl Plan {
    pub fn with_smaller_blocks(self) -> Self {
        Self { side: self.side / 2, least_threshold: 0, ..self }
    }
}

/// A pass that is under way.
pub struct LayeredPass {
    pub area: Area,
    pub layers: Vec<Layer>,
    pub plan: Plan,
    totals: Mutex<Totals>,
}

/// Of the layers so far.
pub struct Totals {
    pub layers: usize,
    /// Whether an ascent did not finish, or the rest are not worth their time.
    pub has_failed: bool,
    pub sums: LayerSums,
}

impl LayeredPass {
    pub fn new(area: Area, plan: Plan) -> Self {
        let layers = Layer::all(&area, plan.side, plan.most_vertices);
        let totals = Totals { layers: 0, has_failed: false, sums: LayerSums::new(&area) };
        Self { area, layers, plan, totals: Mutex::new(totals) }
    }

    /// Whether the layers so far show that the pass would hardly lower the bounds that reach `floor`.
    pub fn is_hopeless(&self, instance: &Instance, totals: &Totals, floor: i64) -> bool {
        let Self { area, plan, .. } = self;
        let shifts_begun = (totals.layers * plan.side).div_ceil(self.layers.len());
        let sums = totals.sums.extrapolated(shifts_begun, plan.side);
        let bounds: Vec<i64> = sums.bounds(instance, plan.threshold).collect();
        area.excess_left(floor, &bounds) >= params::STALLED_EXCESS_FRACTION
    }

    pub fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
