//! Shapes: those that users draw or name, and all polyominoes of a size.

mod given;
mod growth;
mod polyominoes;
mod symmetry;

pub use given::Shape;
pub(crate) use growth::{Growth, Lattice};
pub use polyominoes::{Polyominoes, count_shapes, shapes};
pub use symmetry::Symmetry;
