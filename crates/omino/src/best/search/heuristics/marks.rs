//! Marks are scratch with an entry for each cell of an instance. Each heuristic leaves them all zero, so that a move
//! costs only the cells that it touches.

use crate::best::search::instance::Instance;

pub fn mark(marks: &mut [u32], cells: &[u32]) {
    for &cell in cells {
        marks[cell as usize] = 1;
    }
}

pub fn unmark(marks: &mut [u32], cells: &[u32]) {
    for &cell in cells {
        marks[cell as usize] = 0;
    }
}

/// How many of a cell's sides it shares with marked cells.
#[inline(always)]
pub fn shared_sides(instance: &Instance, marks: &[u32], cell: u32) -> u32 {
    instance.neighbours(cell).take(4).map(|neighbour| marks[neighbour as usize]).sum()
}

/// What a cell that shares so many sides adds to a region's score, but for a constant.
#[inline(always)]
pub fn gain(instance: &Instance, weight: i64, shared_sides: u32) -> i64 {
    weight + 2 * instance.edge_cost * i64::from(shared_sides)
}
