//! What every part of the search sees, on every thread.

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::audit::{Audit, KnownRegion, Rule, Witnesses};
use super::incumbent::Incumbent;
use super::instance::{BLOCKED, Instance};
use super::params;
use super::queue::{NodeQueue, Subproblem};
use crate::best::model::Model;

const NO_HINT: i64 = i64::MIN;

pub struct Shared<'a> {
    pub model: &'a Model<'a>,
    pub instance: &'a Instance,
    /// The heaviest cells, heaviest first. They are enough for a region.
    pub heaviest: Vec<u32>,
    pub incumbent: Incumbent,
    pub audit: &'a Audit,
    threshold_hint: AtomicI64,
    /// Cells round which the latest pass over a first node allows the best regions, best first.
    promising: Mutex<Vec<u32>>,
}

impl<'a> Shared<'a> {
    /// `None` if the instance has no region.
    pub fn new(model: &'a Model, instance: &'a Instance, audit: &'a Audit) -> Option<Self> {
        let heaviest = instance.heaviest(0..instance.weights.len() as u32, instance.size.max(params::SEEDS));
        let magnitudes = model.scaling.magnitudes(instance.size).map(|of| of.times(instance.magnification as f64));
        let incumbent = Incumbent::new(instance.granularity, magnitudes);
        let shared = Self {
            model,
            instance,
            heaviest,
            incumbent,
            audit,
            threshold_hint: AtomicI64::new(NO_HINT),
            promising: Mutex::default(),
        };
        let is_open = |region: &KnownRegion| region.cells.iter().all(|&cell| instance.weight(cell) != BLOCKED);
        shared.witnesses(|_| true).survive(Rule::SmallIslands, is_open);
        (shared.heaviest.len() >= instance.size).then_some(shared)
    }

    /// An empty queue for the nodes of this search.
    pub fn queue<T: Subproblem<Layout = Instance>>(&self, threads: usize) -> NodeQueue<'_, T> {
        NodeQueue::new(self.instance, &self.incumbent, self.audit, threads)
    }

    pub fn cutoff(&self) -> i64 {
        self.incumbent.cutoff()
    }

    /// The mean weight that a region needs to reach the cutoff, in a graph of this offset.
    pub fn mean_weight_at_cutoff(&self, offset: i64) -> i64 {
        (self.cutoff() - offset) / self.instance.size as i64
    }

    pub fn should_stop(&self) -> bool {
        self.model.should_stop()
    }

    /// The threshold of the latest good pass, from which other nodes and the heuristics can start.
    pub fn threshold_hint(&self) -> Option<i64> {
        let hint = self.threshold_hint.load(Ordering::Relaxed);
        (hint != NO_HINT).then_some(hint)
    }

    pub fn set_threshold_hint(&self, threshold: i64) {
        self.threshold_hint.store(threshold, Ordering::Relaxed);
    }

    pub fn promising_cells(&self) -> MutexGuard<'_, Vec<u32>> {
        self.promising.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// See [`Audit::witnesses`].
    pub fn witnesses(&self, holds: impl Fn(&KnownRegion) -> bool) -> Witnesses<'_> {
        self.audit.witnesses(&self.incumbent, holds)
    }
}
