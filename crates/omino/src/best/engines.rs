//! Chooses the engine for a size or for shapes, and runs it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use ndarray::Array2;

use super::options::Target;
use super::{BestOptions, Found, Problem, Terrain, Weights, corners, scan, search};
use crate::control::Context;
use crate::shape::Lattice;
use crate::{Connectivity, Error, Result};

/// Given shapes of more cells are placed by their corners.
const LARGEST_SCANNED: usize = 16;

/// The weights used, and the best of each group of candidates.
pub fn run(
    terrain: &Terrain,
    options: &BestOptions,
    edge_cost: f64,
    context: &Context,
) -> Result<(Weights, Vec<Found>)> {
    let problem = |headroom| {
        Weights::new(terrain, options.minimize, edge_cost, headroom).map(|weights| Problem {
            terrain,
            weights,
            context,
        })
    };
    match options.target {
        Target::Size(size) if size > terrain.rows * terrain.cols => Err(Error::NoRegion),
        Target::Size(size) if size <= largest_scanned_size(options.connectivity, edge_cost) => {
            let problem = problem(scan::headroom(size))?;
            Ok((problem.weights, Vec::from_iter(scan::scan(&problem, polyominoes(size, options.connectivity)))))
        }
        Target::Size(size) => {
            let problem = problem(search::headroom(terrain.rows * terrain.cols))?;
            Ok((problem.weights, Vec::from_iter(search::search(&problem, size, options.connectivity)?)))
        }
        Target::Shapes(ref shapes) => {
            let copies = shapes.iter().flat_map(|shape| shape.copies(options.symmetry, [terrain.rows, terrain.cols]));
            let copies: Vec<_> = copies.map(|copy| (copy.iter().filter(|&&holds| holds).count(), copy)).collect();
            let headroom = copies.iter().map(|&(size, _)| scan::headroom(size.min(LARGEST_SCANNED)).max(size as f64));
            let problem = problem(headroom.fold(1.0, f64::max))?;
            Ok((problem.weights, place_shapes(&problem, &copies)?))
        }
    }
}

/// Trying every polyomino beats the search up to a few thousand of them, and longer where an edge cost loosens bounds.
fn largest_scanned_size(connectivity: Connectivity, edge_cost: f64) -> usize {
    match (connectivity, edge_cost > 0.0) {
        (Connectivity::Face, false) => 8,
        (Connectivity::Face, true) => 10,
        (_, false) => 5,
        (_, true) => 7,
    }
}

/// Building a tree takes longer than scanning a small grid, so each is kept.
fn polyominoes(size: usize, connectivity: Connectivity) -> &'static scan::Tree {
    static TREES: [[OnceLock<scan::Tree>; 2]; LARGEST_SCANNED] =
        [const { [OnceLock::new(), OnceLock::new()] }; LARGEST_SCANNED];
    let tree = &TREES[size][usize::from(connectivity == Connectivity::Face)];
    tree.get_or_init(|| scan::Tree::new(size, Lattice { size }.polyominoes(connectivity)))
}

/// The best placement of each large shape, and of the small ones of each size.
fn place_shapes(problem: &Problem, shapes: &[(usize, Array2<bool>)]) -> Result<Vec<Found>> {
    let (small, large): (Vec<_>, Vec<_>) = shapes.iter().partition(|(size, _)| *size <= LARGEST_SCANNED);
    let mut by_size = BTreeMap::<usize, Vec<scan::Offsets>>::new();
    for (size, shape) in small {
        let anchor = shape.iter().position(|&holds| holds).unwrap_or(0) as isize;
        let cells = shape.indexed_iter().filter(|&(_, &holds)| holds);
        by_size
            .entry(*size)
            .or_default()
            .push(cells.map(|((row, col), _)| [row as isize, col as isize - anchor]).collect());
    }
    let mut found = Vec::new();
    for (size, mut shapes) in by_size {
        shapes.sort_unstable();
        found.extend(scan::scan(problem, &scan::Tree::new(size, shapes.into_iter())));
    }
    if !large.is_empty() {
        let tables = corners::Tables::new(problem)?;
        found.extend(large.iter().filter_map(|(_, shape)| corners::place(problem, &tables, shape)));
    }
    Ok(found)
}
