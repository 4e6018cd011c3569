//! The multipliers of the rows, or of the columns.

use std::ops::Range;

use super::plane::Plane;

/// Lines count from the start of the window.
#[derive(Default)]
pub struct Lines {
    pub len: usize,
    /// Those that hold a cell of every region.
    pub forced: Range<usize>,
    /// The limit on the flows along each line: at most the price, and equal to it unless the line is forced.
    pub caps: Plane,
    /// What a cell earns for being in each line: at least zero, and zero unless the line is forced.
    pub bonuses: Plane,
}
