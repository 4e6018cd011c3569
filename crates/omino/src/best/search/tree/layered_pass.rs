//! A pass over the layers of an area, which threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::best::search::area::Area;
use crate::best::search::bound::{Layer, LayerSums};

/// What an area inherits from its parent.
#[derive(Clone, Copy)]
pub struct Plan {
    /// Of a block. It is halved whenever no pass would pay, down to 0.
    pub side: usize,
    /// That of the latest pass, or else a guess.
    pub threshold: i64,
    pub most_vertices: usize,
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
    /// Whether an ascent did not finish.
    pub has_failed: bool,
    pub sums: LayerSums,
}

impl LayeredPass {
    pub fn new(area: Area, plan: Plan) -> Self {
        let layers = Layer::all(&area, plan.side, plan.most_vertices);
        let totals = Totals { layers: 0, has_failed: false, sums: LayerSums::new(&area) };
        Self { area, layers, plan, totals: Mutex::new(totals) }
    }

    pub fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
