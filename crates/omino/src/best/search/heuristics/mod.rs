//! Primal heuristics. Nothing here affects soundness: a better region only raises the cutoff sooner.
//!
//! | Module | Job |
//! |---|---|
//! | `marks` | Scratch with an entry for each cell |
//! | `greedy` | Extends a set by its best neighbour, again and again |
//! | `grow`, `trim` | Grow a tree that is larger than a region, and cut it to its best subtree |
//! | `rectangles`, `anneal` | With an edge cost: compact starts, and moves along the outline |
//! | `subinstance` | A window of a large region as a small instance of its own |
//! | `reconnect` | A window as a problem of any size, which the search on networks solves |
//! | `local_search` | Chooses among those, and keeps count of their work |

mod anneal;
mod greedy;
mod grow;
mod local_search;
mod marks;
mod reconnect;
mod rectangles;
mod subinstance;
mod trim;

pub use local_search::LocalSearch;
