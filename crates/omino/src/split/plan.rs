//! The options of a split, in terms of levels. A square of level `n` has the side `base` to the power of `n`.

use super::options::SplitOptions;
use crate::cell::Tolerance;
use crate::layout::Layout;

#[derive(Clone, Copy)]
pub struct Plan {
    pub base: usize,
    pub tolerance: Tolerance,
    /// Squares of this level are never cut.
    pub finest: usize,
    /// Squares above this level are always cut.
    pub coarsest: usize,
    /// The level of the least square that covers the grid.
    pub root: usize,
}

impl Plan {
    /// The options must have passed their check.
    pub fn new(options: &SplitOptions, layout: Layout) -> Self {
        let base = options.base;
        let root = options.level_covering(layout.rows().max(layout.width()));
        let finest = options.level_covering(options.min_block).min(root);
        let coarsest = match options.max_block {
            Some(max_block) => root.min(max_block.ilog(base) as usize),
            None => root,
        };
        let real = options.tolerance.to_f64();
        let whole = match options.tolerance.to_int() {
            Some(whole) => whole.try_into().unwrap_or(u64::MAX),
            None => real as u64,
        };
        Self { base, tolerance: Tolerance { whole, real }, finest, coarsest, root }
    }

    pub fn side(&self, level: usize) -> u64 {
        (self.base as u64).pow(level as u32)
    }
}
