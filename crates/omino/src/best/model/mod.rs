//! What `best` is asked, what its engines are given, and what they give back.
//!
//! | Module | Job |
//! |---|---|
//! | `valid_cells` | The cells that a region may hold |
//! | `options` | The objective and the constraints, and the checks of them |
//! | `scaling` | Cells of any type as integer weights |
//! | `region` | The result, scored from the grid's own cells |

mod options;
mod region;
mod scaling;
mod valid_cells;

pub use options::BestOptions;
pub(super) use options::Form;
pub use region::Region;
pub(super) use region::{TOLERANCE, perimeter};
pub(super) use scaling::{Lane, Scaling, WEIGHT_BITS};
pub(super) use valid_cells::ValidCells;

use crate::control::Context;

/// What every engine works from.
pub(super) struct Model<'a> {
    pub cells: &'a ValidCells<'a>,
    pub scaling: Scaling,
    pub context: &'a Context<'a>,
}

/// An engine's best region, and a bound in weights on all that it was asked to try.
pub(super) struct Solution {
    pub cells: Vec<[usize; 2]>,
    pub bound: i64,
    /// Whether the engine ran to its end, rather than into a limit.
    pub finished: bool,
}
