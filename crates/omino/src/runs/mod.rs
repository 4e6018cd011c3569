//! Connected components, by union-find over the runs of bit-packed rows: the engine of `fill`, `label`, `measure` and
//! `sieve`.
//!
//! A run's id is the rank of its first bit among the start bits, so no list of runs is kept. Each thread takes a `band`
//! of rows, finds its `starts`, joins the runs that touch (`link`), and gives each set a provisional label. If only equal
//! cells join, their `likeness` is found first. The sets that meet across bands
//! are then joined (`seams`) into `components`, whose final labels follow their first cells in memory order. From there
//! `select` makes a bit plane, `paint` a label image, and `summary` any figure about each, such as its `extent`.
//! `group` lists their runs, `contacts` finds where they touch, and `overwrite` changes their cells. For a grid that holds
//! labels already, `values` takes the place of `link` and `seams`.
//!
//! The cost is near linear in words plus runs. Memory is 2.5 bits a cell, up to two more for the likeness, and four
//! bytes a run and a provisional label.

mod band;
mod components;
mod contacts;
mod extent;
mod forest;
mod group;
mod keys;
mod likeness;
mod link;
mod overwrite;
mod paint;
mod seams;
mod select;
mod starts;
mod stretches;
mod summary;
mod values;
pub mod words;

pub use components::Components;
pub use contacts::Contact;
pub use extent::{Extent, Tally, areas, extents, first_cells, on_border, require_sums_fit, tallies};
pub use forest::Forest;
pub use keys::Keys;
pub use summary::Run;
