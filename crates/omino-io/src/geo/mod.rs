//! Where a grid lies, and how large its cells are.
//!
//! - `units`: lengths and areas as users type them, and the units of maps
//! - `wkt` and `crs`: coordinate reference systems
//! - `georef`: the transform from cells to map coordinates
//! - `calibration`: the size of a cell under a microscope
//! - `ground`: the lengths and areas of cells

mod calibration;
pub(crate) mod crs;
mod georef;
mod ground;
mod units;
mod wkt;

pub use calibration::{Calibration, LengthUnit};
pub use crs::Crs;
pub use georef::Georef;
pub use ground::{CellSize, Ground};
pub use units::{Area, Length, MapUnit};
