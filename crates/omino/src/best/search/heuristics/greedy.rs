//! Greedy construction.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::marks::{gain, mark, shared_sides, unmark};
use crate::best::search::instance::{BLOCKED, Instance};

/// Extends a connected set to a region, always by the cell that adds most to the score; of equals, the first met.
pub fn extend(instance: &Instance, marks: &mut [u32], start: &[u32]) -> Vec<u32> {
    let weights = &instance.weights[..];
    let mut cells = start.to_vec();
    mark(marks, &cells);
    // A cell is pushed again whenever its gain rises.
    let mut fringe = BinaryHeap::new();
    let mut expanded = 0;
    while cells.len() < instance.size {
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
    unmark(marks, &cells);
    cells
}
