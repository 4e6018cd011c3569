//! Other grids, and shapes, laid over the cells of a grid.
//!
//! Each module uses only those above it.
//!
//! - `extent`: a grid's cells on its map, and whether those of another grid are the same
//! - `features`: points, lines and polygons, which `geojson` and `shapefile` read
//! - `placement`: from their coordinates to rows and columns
//! - `rasterise`: the cells that they mark
//! - `marks`: the cells that a layer or a file of shapes marks

mod extent;
mod features;
mod geojson;
mod marks;
mod placement;
mod rasterise;
mod shapefile;

pub use extent::Extent;
pub use marks::Marks;
