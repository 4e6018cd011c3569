//! Where a grid lies, and how large its cells are.
//!
//! - `units`: lengths and areas as users type them, and the units of maps
//! - `wkt` and `crs`: coordinate reference systems
//! - `georef`: the transform from cells to map coordinates
//! - `ground`: the lengths and areas of cells

pub(crate) mod crs;
mod georef;
mod ground;
mod units;
mod wkt;

pub use crs::Crs;
pub use georef::Georef;
pub use ground::{CellSize, Ground};
pub use units::{Area, Length, MapUnit};
