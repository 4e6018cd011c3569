//! Greedy construction.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::marks::{gain, mark, shared_sides, unmark};
use crate::best::search::instance::{BLOCKED, Instance};
use crate::control::poll;

/// Extends a connected set to a region, always by the cell that adds most to the score; of equals, the first met.
///
/// Once the search is to stop, a large region takes the nearest cells instead, which is much quicker.
pub fn extend(instance: &Instance, marks: &mut [u32], start: &[u32], should_stop: &dyn Fn() -> bool) -> Vec<u32> {
    let weights = &instance.weights[..];
    let mut cells = start.to_vec();
    mark(marks, &cells);
    // A cell is pushed again whenever its gain rises.
    let mut fringe = BinaryHeap::new();
    let mut expanded = 0;
    while cells.len() < instance.size && poll(cells.len(), should_stop).is_ok() {
        for &newest in &cells[expanded..] {
            for cell in instance.neighbours(newest) {
                let weight = weights[cell as usize];
                if marks[cell as usize] == 0 && weight != BLOCKED {
                    let gain = gain(instance, weight, shared_sides(instance, marks, cell));
                    fringe.push((gain, Reverse(cells.len() as u32), cell));
                }
            }
        }
        expanded = cells.len();
        let (.., cell) = fringe.pop().expect("small islands are blocked");
        if marks[cell as usize] == 0 {
            marks[cell as usize] = 1;
            cells.push(cell);
        }
    }
    add_nearest(instance, marks, &mut cells);
    unmark(marks, &cells);
    cells
}

/// Extends marked cells to a region, breadth first.
fn add_nearest(instance: &Instance, marks: &mut [u32], cells: &mut Vec<u32>) {
    let mut next = 0;
    while cells.len() < instance.size {
        for cell in instance.neighbours(cells[next]) {
            if marks[cell as usize] == 0 && instance.weight(cell) != BLOCKED && cells.len() < instance.size {
                marks[cell as usize] = 1;
                cells.push(cell);
            }
        }
        next += 1;
    }
}
