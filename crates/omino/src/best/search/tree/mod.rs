//! The branch-and-bound tree.
//!
//! | Module | Job |
//! |---|---|
//! | `layered_pass` | A pass over the layers of an area, which threads share |
//! | `node` | A subproblem |
//! | `worker` | A thread's tools, and its division of time between bounds and heuristics |
//! | `unrooted` | The work on a node with no fixed cell, and its division by components and by roots |
//! | `probing`, `screening` | The choice of a pass, and the work on an area that is too large for a graph |
//! | `first_nodes` | Nodes that cover a grid of any size |
//! | `branching`, `rooted` | The choice of a cell to branch on, and the work on a node with a root |
//! | `explore` | The loop that each thread runs |

mod branching;
mod explore;
mod first_nodes;
mod layered_pass;
mod node;
mod probing;
mod rooted;
mod screening;
mod unrooted;
mod worker;

pub use explore::{Memory, explore};
pub use first_nodes::push_first_nodes;
pub use node::Node;
pub use worker::Worker;
