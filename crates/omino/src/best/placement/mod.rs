//! The best position of given shapes, found by trying every one. The smallest sizes are all their polyominoes.
//!
//! | Module | Job |
//! |---|---|
//! | `prefix_tree` | Many small shapes, sharing the cells that they begin with |
//! | `scan` | Places those by adding shifted rows |
//! | `first_fit` | Finds any place for a large shape |
//! | `summed_area` | Places a large shape by its corners |
//! | `runs` | Places any shape under a budget, a target or required cells |

mod first_fit;
mod prefix_tree;
mod runs;
mod scan;
mod summed_area;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use first_fit::first_fit;
use ndarray::Array2;
use prefix_tree::{Offsets, PrefixTree};
pub use runs::{RowSums, Stencil, place as place_under_conditions};
pub use scan::headroom;
use summed_area::Tables;

use super::model::{Model, Solution};
use crate::shape::Lattice;
use crate::{Connectivity, Result};

/// Given shapes of more cells are placed by their corners.
const LARGEST_SCANNED: usize = 16;

/// Trying every polyomino beats the search up to a few thousand of them, and longer where an edge cost loosens bounds.
pub fn largest_size(connectivity: Connectivity, edge_cost: f64) -> usize {
    let has_edge_cost = edge_cost > 0.0;
    match connectivity {
        Connectivity::Face if has_edge_cost => 10,
        Connectivity::Face => 8,
        _ if has_edge_cost => 7,
        _ => 5,
    }
}

/// The best connected region of `size` cells, which must be at most 16.
pub fn place_polyominoes(model: &Model, size: usize, connectivity: Connectivity) -> Result<Option<Solution>> {
    // Building a tree takes longer than scanning a small grid, so each is kept.
    static TREES: [[OnceLock<PrefixTree>; 2]; LARGEST_SCANNED + 1] =
        [const { [OnceLock::new(), OnceLock::new()] }; LARGEST_SCANNED + 1];
    let slot = &TREES[size][usize::from(connectivity == Connectivity::Face)];
    let tree = slot.get_or_init(|| PrefixTree::new(size, Lattice { size }.polyominoes(connectivity)));
    scan::scan(model, tree)
}

pub fn headroom_for_shapes(masks: &[Array2<bool>]) -> f64 {
    let needed = |size: usize| scan::headroom(size.min(LARGEST_SCANNED)).max(size as f64);
    masks.iter().map(size_of_shape).map(needed).fold(1.0, f64::max)
}

/// The best position of the small shapes of each size, and of each large shape.
pub fn place_shapes(model: &Model, masks: &[Array2<bool>]) -> Result<Vec<Solution>> {
    let mut small_by_size = BTreeMap::<usize, Vec<Offsets>>::new();
    let mut large = Vec::new();
    for mask in masks {
        let size = size_of_shape(mask);
        if size <= LARGEST_SCANNED {
            small_by_size.entry(size).or_default().push(offsets(mask));
        } else {
            large.push(mask);
        }
    }

    let mut solutions = Vec::new();
    for (size, mut shapes) in small_by_size {
        // Sorted shapes share the longest prefixes.
        shapes.sort_unstable();
        solutions.extend(scan::scan(model, &PrefixTree::new(size, shapes.into_iter()))?);
    }
    let mut fitting = Vec::new();
    for mask in large {
        fitting.extend(first_fit(model.cells, mask, model.context)?.map(|corner| (mask, corner)));
    }
    let tables = if fitting.is_empty() { None } else { Tables::new(model)? };
    solutions
        .extend(fitting.into_iter().map(|(mask, corner)| summed_area::place(model, tables.as_ref(), mask, corner)));
    Ok(solutions)
}

fn size_of_shape(mask: &Array2<bool>) -> usize {
    mask.iter().filter(|&&holds| holds).count()
}

/// The mask's top row must not be empty.
fn offsets(mask: &Array2<bool>) -> Offsets {
    let anchor_col = mask.iter().position(|&holds| holds).unwrap_or(0) as isize;
    let cells = mask.indexed_iter().filter(|&(_, &holds)| holds);
    cells.map(|((row, col), _)| [row as isize, col as isize - anchor_col]).collect()
}
