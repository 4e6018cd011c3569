//! Counts regions of any size on a narrow grid, by dynamic programming over a frontier that sweeps its long side.
//!
//! Going backwards from the last cell, each layer counts the ways to complete a region from each state of the frontier,
//! by the cells still to be taken and by what the quotas have seen. A counter is the sum of two in the next layer, one
//! for skipping the cell and one for taking it, so threads share out the states with nothing to merge.
//!
//! The cost is cells x states x sizes x quota states x digits, and the states grow about 2.7 times with each column.
//!
//! | Module | Job |
//! |---|---|
//! | `automaton`, `quota_states` | The states of the frontier and of the quotas |
//! | `steps` | The order of the cells |
//! | `layer`, `spans` | The counters of one step, and the sizes that each state can have |
//! | `sweep` | Makes the layers, last to first |
//! | `replay` | Walks them first to last, to sample and to count inclusion |
//! | `estimate` | What all that would cost |

mod automaton;
mod estimate;
mod layer;
mod quota_states;
mod replay;
mod spans;
mod steps;
mod sweep;

pub use estimate::{Estimate, estimate};
pub use sweep::Frontier;
