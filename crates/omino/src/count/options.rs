//! What `count` is asked.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::control::setters;
use crate::{Connectivity, Control, Value};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Sliced,
    Frontier,
    Enumeration,
}

/// Which regions [`count`](crate::count()) counts.
#[derive(Clone, Debug)]
pub struct CountOptions {
    pub(super) sizes: RangeInclusive<usize>,
    pub(super) at_least: Vec<(Value, usize)>,
    pub(super) at_most: Vec<(Value, usize)>,
    pub(super) connectivity: Connectivity,
    pub(super) time_limit: Option<Duration>,
    pub(super) control: Control,
    /// Set by tests.
    pub(super) engine: Option<Engine>,
}

impl Default for CountOptions {
    fn default() -> Self {
        Self {
            sizes: 1..=usize::MAX,
            at_least: Vec::new(),
            at_most: Vec::new(),
            connectivity: Connectivity::default(),
            time_limit: Some(DEFAULT_TIME_LIMIT),
            control: Control::default(),
            engine: None,
        }
    }
}

impl CountOptions {
    /// Every non-empty connected set of valid cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only regions with at least this many cells of `value`. Quotas add up.
    #[must_use]
    pub fn at_least(mut self, value: impl Into<Value>, cells: usize) -> Self {
        self.at_least.push((value.into(), cells));
        self
    }

    /// Only regions with at most this many cells of `value`. Quotas add up.
    #[must_use]
    pub fn at_most(mut self, value: impl Into<Value>, cells: usize) -> Self {
        self.at_most.push((value.into(), cells));
        self
    }

    /// Only regions of exactly this many cells.
    #[must_use]
    pub fn size(self, size: usize) -> Self {
        self.sizes(size..=size)
    }

    setters! {
        /// Only regions whose number of cells is in this range.
        sizes: RangeInclusive<usize>,
        /// What holds a region together; sides, by default.
        connectivity: Connectivity,
        /// When to give up; after 600 seconds, by default.
        time_limit: Option<Duration>,
        /// Threads, memory and a monitor.
        control: Control,
    }
}
