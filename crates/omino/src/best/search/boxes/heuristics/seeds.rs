//! Squares to start from, where the overview's tiles are richest.

use crate::best::search::boxes::family::{COLS, ROWS};
use crate::best::search::boxes::overview::Overview;
use crate::best::search::boxes::params;
use crate::best::search::boxes::patch::Patch;
use crate::best::search::boxes::problem::Problem;

/// A square of tiles.
#[derive(Clone, Copy)]
struct Square {
    centre: [usize; 2],
    /// The mean weight, with closed cells as the lightest.
    mean: f64,
    is_all_open: bool,
}

/// The centres of good squares that lie apart, best first. The very first has no closed cell, if any such is found.
pub fn centres(problem: &Problem, overview: &Overview) -> Vec<[usize; 2]> {
    let [rows, cols] = overview.shape;
    // With a cell to spare, for a centre that is rounded.
    let across = (problem.side().ceil() as usize + 1).div_ceil(overview.side);
    let [height, width] = overview.shape.map(|tiles| tiles.min(across));
    let cells = (height * width * overview.side.pow(2)) as f64;

    let mut best_of_area = vec![None::<Square>; rows.div_ceil(height) * cols.div_ceil(width)];
    let mut best_open = None::<Square>;
    // For each column of tiles, the weight and the open cells of the latest `height`.
    let mut columns = vec![[0.0; 2]; cols];
    for row in 0..rows {
        let mut add_row = |row: usize, sign: f64| {
            for (column, tile) in columns.iter_mut().zip(&overview.tiles[row * cols..]) {
                column[0] += sign * f64::from(tile.sum);
                column[1] += sign * f64::from(tile.open_cells);
            }
        };
        add_row(row, 1.0);
        if row >= height {
            add_row(row - height, -1.0);
        }
        let Some(top) = (row + 1).checked_sub(height) else { continue };
        let areas = &mut best_of_area[top / height * cols.div_ceil(width)..];
        for (left, columns) in columns.windows(width).enumerate() {
            let [sum, open_cells] = [0, 1].map(|part| columns.iter().map(|column| column[part]).sum::<f64>());
            let centre = [(2 * top + height) * overview.side / 2, (2 * left + width) * overview.side / 2];
            let square = Square { centre, mean: sum / cells, is_all_open: open_cells == cells };
            if open_cells > 0.0 {
                keep_better(&mut areas[left / width], square);
            }
            if square.is_all_open {
                keep_better(&mut best_open, square);
            }
        }
    }

    let mut squares: Vec<_> = best_of_area.into_iter().flatten().collect();
    let best_first = |one: &Square, other: &Square| other.mean.total_cmp(&one.mean);
    if squares.len() > params::MOST_SEEDS {
        squares.select_nth_unstable_by(params::MOST_SEEDS, best_first);
        squares.truncate(params::MOST_SEEDS);
    }
    squares.sort_by(best_first);
    squares.retain(|square| best_open.is_none_or(|open| open.centre != square.centre));
    best_open.into_iter().chain(squares).map(|square| square.centre).collect()
}

fn keep_better(best: &mut Option<Square>, square: Square) {
    if best.is_none_or(|best| square.mean > best.mean) {
        *best = Some(square);
    }
}

/// Up to a region's size of connected cells, in a spiral round `centre`. With no closed cell in the way, no region has
/// a shorter perimeter.
pub fn spiral(problem: &Problem, centre: [usize; 2]) -> Vec<u32> {
    let sides = problem.numbering.sides;
    let centre = [ROWS, COLS].map(|axis| centre[axis].min(sides[axis] - 1));
    let reach = params::SEED_REACH_IN_SIDES * problem.side().ceil() as usize;
    let mut patch = Patch::default();
    patch.load(problem.model, problem.numbering.window_around(&[problem.numbering.cell(centre)], reach));
    let frame = &patch.frame;
    let turn_of = |slot: usize| {
        let place = frame.place(slot);
        spiral_number([ROWS, COLS].map(|axis| place[axis] as i64 - centre[axis] as i64))
    };
    let is_open = |slot: &usize| patch.is_open(*slot);
    let start = frame.slot(centre).filter(is_open);
    let start = start.or_else(|| frame.body().filter(is_open).min_by_key(|&slot| turn_of(slot)));

    let mut is_met = vec![false; frame.slots()];
    let mut next = std::collections::BinaryHeap::new();
    if let Some(start) = start {
        is_met[start] = true;
        next.push((0, start));
    }
    let mut cells = Vec::with_capacity(problem.size);
    while cells.len() < problem.size
        && let Some((_, slot)) = next.pop()
    {
        cells.push(problem.numbering.cell(frame.place(slot)));
        for neighbour in frame.neighbours(slot, problem.connectivity).filter(is_open) {
            if !std::mem::replace(&mut is_met[neighbour], true) {
                next.push((-turn_of(neighbour), neighbour));
            }
        }
    }
    cells
}

/// The position of an offset along the square spiral that starts at zero.
fn spiral_number([down, right]: [i64; 2]) -> i64 {
    let ring = down.abs().max(right.abs());
    let inner_cells = (2 * ring - 1).pow(2);
    if ring == 0 {
        0
    } else if right == ring && down > -ring {
        inner_cells + ring - 1 + down
    } else if down == ring {
        inner_cells + 3 * ring - 1 - right
    } else if right == -ring {
        inner_cells + 5 * ring - 1 - down
    } else {
        inner_cells + 7 * ring - 1 + right
    }
}
