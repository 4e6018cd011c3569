//! Upper bounds on the score of a graph's regions.
//!
//! The rule that a region has exactly `size` cells is relaxed with a Lagrange multiplier, the *threshold*. What remains
//! is a prize-collecting Steiner tree problem: vertices above the threshold are prizes, and those below it are costs.
//!
//! | Module | Job |
//! |---|---|
//! | `cardinality` | The bound that ignores connection |
//! | `flows` | Folds the edge cost into the weights, so that no other bound sees it |
//! | `steiner_graph` | What an ascent needs to know of a graph |
//! | `terminals`, `dual_ascent` | The bound at one threshold, with its reduced costs |
//! | `shortest_paths` | Distances along those costs, and the region that the bound has in mind |
//! | `taper`, `layers` | Small graphs whose ascents add up to a bound on an area of any size |
//! | `threshold` | The line search for the threshold with the least bound |

pub mod cardinality;
mod dual_ascent;
pub mod flows;
mod layers;
mod shortest_paths;
mod steiner_graph;
mod taper;
mod terminals;
mod threshold;

pub use dual_ascent::DualAscent;
pub use layers::{Layer, LayerGraph, LayerSums};
pub use shortest_paths::ShortestPaths;
pub use steiner_graph::SteinerGraph;
pub use threshold::{Pass, ThresholdSearch};
