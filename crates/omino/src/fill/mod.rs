//! Fills enclosed background.
//!
//! Background and nodata are both passable, and `flood` finds the pieces of them that the outside does not reach. On a
//! mask those are the holes. On a grid of several values, `enclosers` says which value each belongs to, if any.

mod adjacency;
mod enclosers;
mod find;
mod flood;
mod holes;
mod options;
mod passable;
mod spread;
#[cfg(test)]
mod tests;
mod why;

pub(crate) use enclosers::{Enclosers, Member, node_edges};
pub use find::fill;
pub(crate) use holes::Filling;
pub use holes::Holes;
pub use options::FillOptions;
pub(crate) use passable::{Passable, valid_sizes};
pub use why::{Why, why};
