//! How `split` cuts.

use crate::control::setters;
use crate::error::require;
use crate::{Control, Result, Value};

/// How [`split`](crate::split()) cuts.
#[derive(Clone, Debug)]
pub struct SplitOptions {
    pub(super) base: usize,
    pub(super) tolerance: Value,
    pub(super) min_block: usize,
    pub(super) max_block: Option<usize>,
    pub(super) control: Control,
}

impl Default for SplitOptions {
    fn default() -> Self {
        Self { base: 2, tolerance: Value::Int(0), min_block: 1, max_block: None, control: Control::default() }
    }
}

impl SplitOptions {
    /// Cuts in four until each block holds one value.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Cuts a block into `base * base`.
        base: usize,
        /// Leaves a block whole if its `max - min` is at most this.
        tolerance: impl Into<Value>,
        /// Leaves a block whole if its children's side would be less than this.
        min_block: usize,
        /// Always cuts a block whose side is more than this.
        max_block: impl Into<Option<usize>>,
        /// Threads and memory.
        control: Control,
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { base, tolerance, min_block, max_block, .. } = *self;
        require!((2..1 << 31).contains(&base), "base must be at least 2 and below 2^31, got {base}");
        require!(tolerance >= Value::Int(0), "tolerance must be at least 0, got {tolerance}");
        require!(min_block >= 1, "min_block must be at least 1, got {min_block}");
        if let Some(max_block) = max_block {
            let finest = self.level_covering(min_block);
            require!(
                max_block.checked_ilog(base).is_some_and(|coarsest| coarsest as usize >= finest),
                "no power of the base {base} lies between min_block {min_block} and max_block {max_block}"
            );
        }
        Ok(())
    }

    /// The least power of the base that is at least `side`, as an exponent.
    pub(super) fn level_covering(&self, side: usize) -> usize {
        if side <= 1 { 0 } else { (side - 1).ilog(self.base) as usize + 1 }
    }
}
