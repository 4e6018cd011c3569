//! The best region so far, and the cutoff that follows from it.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::params;
use crate::best::model::Magnitudes;

/// A region of the instance, with its score.
#[derive(Clone)]
pub struct ScoredRegion {
    pub score: i64,
    pub cells: Arc<[u32]>,
}

impl ScoredRegion {
    /// No cells, and a score that every region beats.
    pub fn none() -> Self {
        Self { score: i64::MIN, cells: [].into() }
    }
}

pub struct Incumbent {
    region: Mutex<ScoredRegion>,
    cutoff: AtomicI64,
    /// Every score is a multiple of this.
    pub granularity: i64,
    /// `None` if scores are exact.
    magnitudes: Option<Magnitudes>,
}

impl Incumbent {
    pub fn new(granularity: i64, magnitudes: Option<Magnitudes>) -> Self {
        Self { region: Mutex::new(ScoredRegion::none()), cutoff: AtomicI64::new(i64::MIN), granularity, magnitudes }
    }

    pub fn get(&self) -> ScoredRegion {
        self.region.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Only regions that score at least this are still of interest. It never falls.
    pub fn cutoff(&self) -> i64 {
        self.cutoff.load(Ordering::Relaxed)
    }

    /// Gives up on regions that score less, even with none in hand.
    pub fn raise_cutoff(&self, cutoff: i64) {
        self.cutoff.fetch_max(cutoff, Ordering::Relaxed);
    }

    /// Keeps a region if it is the best so far, and says so.
    pub fn offer(&self, score: i64, cells: &[u32]) -> bool {
        let mut region = self.region.lock().unwrap_or_else(PoisonError::into_inner);
        let is_better = score > region.score;
        if is_better {
            *region = ScoredRegion { score, cells: cells.into() };
            self.raise_cutoff(score + self.least_gain(score, cells.len()));
        }
        is_better
    }

    fn least_gain(&self, score: i64, size: usize) -> i64 {
        let Some(magnitudes) = self.magnitudes else { return self.granularity };
        let negligible = magnitudes.tolerance(score, size) / params::NEGLIGIBLE_GAIN_DIVISOR;
        self.granularity.max(negligible as i64)
    }
}
