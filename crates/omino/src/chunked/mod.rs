//! `label`, `measure` and `fill` on a grid that is only ever seen in chunks. It serves `omino.dask`, and is not part
//! of the stable API.
//!
//! 1. Each chunk is labelled on its own, and gives a summary of what reaches its faces (`chunk`, `faces`, `summary`).
//! 2. One call joins the summaries, and numbers the regions of the whole grid (`join`, `merge`).
//! 3. Each chunk is labelled again, and painted with its share of those numbers.
//!
//! Summaries speak in the whole grid's coordinates, so no step needs to know how the grid is cut. The merge costs
//! O(n log n) in the size of the summaries, and never sees a cell.

mod chunk;
mod faces;
mod join;
mod merge;
mod mosaic;
mod summary;
#[cfg(test)]
mod tests;

pub use chunk::Chunk;
pub use merge::{Measured, Numbering};
pub use mosaic::{Job, Mosaic};
