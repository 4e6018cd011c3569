//! Quadtrees in any base.
//!
//! `pyramid` classifies every aligned square, bottom-up, one `stage` at a time. The `blocks` are the squares that are
//! not cut and whose parent is. `tally` counts them by value, `walk` lists them and `table` makes columns of that list,
//! each only on request.

mod blocks;
mod frequencies;
mod options;
mod plan;
mod pyramid;
mod stage;
mod state;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod walk;

pub use blocks::{Blocks, Quadtree, split};
pub use options::SplitOptions;
pub use walk::Block;
