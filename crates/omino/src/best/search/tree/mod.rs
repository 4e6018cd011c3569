//! The branch-and-bound tree.
//!
//! | Module | Job |
//! |---|---|
//! | `node` | A subproblem |
//! | `worker` | A thread's tools, and its division of time between bounds and heuristics |
//! | `first_nodes` | Nodes that cover a grid of any size |
//! | `unrooted` | The work on a node with no fixed cell, and its division by components and by roots |
//! | `branching`, `rooted` | The choice of a cell to branch on, and the work on a node with a root |
//! | `explore` | The loop that each thread runs |

mod branching;
mod explore;
mod first_nodes;
mod node;
mod rooted;
mod unrooted;
mod worker;

pub use explore::{Memory, explore};
pub use first_nodes::push_first_nodes;
pub use node::Node;
pub use worker::Worker;
