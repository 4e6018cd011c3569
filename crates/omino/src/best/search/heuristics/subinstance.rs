//! Large neighbourhood search: a window of a large region as a small instance, so that a move costs what
//! the window does.
//!
//! The instance's region is the part of the large one that is connected within the window. Its *ports*, where the
//! large region goes on outside, outweigh all else, and the rest of the large region is blocked. So any better region
//! of the small instance can take its place.

use crate::Result;
use crate::best::search::instance::{BLOCKED, Instance};
use crate::best::search::params::WINDOW_RADIUS;

/// The bonuses of all ports together stay below this, so that no sum overflows.
const MOST_BONUS: i64 = 1 << 60;

pub struct Subinstance {
    pub instance: Instance,
    /// The part of the large region, in cells of the small instance.
    pub region: Vec<u32>,
    /// The cell of the large instance for each of the small one.
    large_cells: Vec<u32>,
}

impl Subinstance {
    /// `marks` is non-zero in the large region, which holds `centre`. `None` if the ports cannot be made heavy enough.
    pub fn around(large: &Instance, marks: &[u32], centre: u32) -> Result<Option<Self>> {
        let [row, col] = large.place(centre);
        let rows = row.saturating_sub(WINDOW_RADIUS)..large.rows.min(row + WINDOW_RADIUS);
        let cols = col.saturating_sub(WINDOW_RADIUS)..large.cols().min(col + WINDOW_RADIUS);
        let mut instance = large.blank(rows.len(), cols.len())?;
        let small_centre = instance.cell_at([row - rows.start, col - cols.start]);

        // The rim stands for cell 0, which is blocked.
        let mut large_cells = vec![0; instance.weights.len()];
        for (cell, large_cell) in instance.cells_in(instance.whole_grid()).zip(large.cells_in([rows, cols])) {
            large_cells[cell as usize] = large_cell;
        }
        for (weight, &large_cell) in instance.weights.iter_mut().zip(&large_cells) {
            *weight = if marks[large_cell as usize] == 0 { large.weight(large_cell) } else { BLOCKED };
        }

        let mut small = Self { instance, region: vec![small_centre], large_cells };
        small.instance.weights[small_centre as usize] = large.weight(centre);
        let ports = small.unblock_connected_part(large, marks);
        small.instance.size = small.region.len();

        let bonus = large.max_weight.saturating_mul(small.region.len() as i64);
        if bonus.saturating_mul(ports.len() as i64 + 1) >= MOST_BONUS {
            return Ok(None);
        }
        for port in ports {
            small.instance.weights[port as usize] += bonus;
        }
        Ok(Some(small))
    }

    /// Extends `region` breadth first through the marked cells of the window, and returns its ports.
    fn unblock_connected_part(&mut self, large: &Instance, marks: &[u32]) -> Vec<u32> {
        let Instance { weights, steps, .. } = &mut self.instance;
        let mut ports = Vec::new();
        let mut next = 0;
        while let Some(&cell) = self.region.get(next) {
            for (&step, large_neighbour) in steps.iter().zip(large.neighbours(self.large_cells[cell as usize])) {
                if marks[large_neighbour as usize] == 0 {
                    continue;
                }
                let neighbour = (cell as usize).wrapping_add(step);
                let is_outside = self.large_cells[neighbour] != large_neighbour;
                if is_outside {
                    ports.push(cell);
                } else if weights[neighbour] == BLOCKED {
                    weights[neighbour] = large.weight(large_neighbour);
                    self.region.push(neighbour as u32);
                }
            }
            next += 1;
        }
        ports.dedup();
        ports
    }

    /// The same cells in the large instance.
    pub fn to_large(&self, cells: &[u32]) -> Vec<u32> {
        cells.iter().map(|&cell| self.large_cells[cell as usize]).collect()
    }
}
