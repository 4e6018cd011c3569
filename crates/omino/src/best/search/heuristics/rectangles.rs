//! The best near-square rectangles, from which compact regions start.

use crate::best::search::instance::{BLOCKED, Instance};
use crate::best::search::params;
use crate::best::search::shared::Shared;

/// For several rectangles of at most the region's size, the cells of the best place for each.
pub fn best_rectangles(shared: &Shared) -> Vec<Vec<u32>> {
    let instance = shared.instance;
    let work_for_one = instance.weights.len().max(params::RECTANGLE_WORK_PER_SIZE * instance.size);
    let proportions = (params::RECTANGLE_WORK / work_for_one).clamp(1, params::MOST_PROPORTIONS);
    let side = instance.size.isqrt();
    let shortest = side.div_ceil(params::SHORTEST_SIDE_DIVISOR);
    let step = side.div_ceil(params::SIDE_STEP_DIVISOR);

    let mut rectangles = Vec::new();
    for short in (shortest..=side).rev().step_by(step).take(proportions) {
        let long = instance.size / short;
        for sides in [[short, long], [long, short]] {
            if shared.should_stop() {
                return rectangles;
            }
            rectangles.extend(best_rectangle(instance, sides));
        }
    }
    rectangles
}

/// What a sliding window holds.
#[derive(Clone, Copy, Default)]
struct Totals {
    weight: i64,
    blocked_cells: i64,
}

impl Totals {
    fn of_cell(weight: i64) -> Self {
        Self { weight, blocked_cells: (weight == BLOCKED).into() }
    }

    fn add(&mut self, other: Self) {
        self.weight += other.weight;
        self.blocked_cells += other.blocked_cells;
    }

    fn remove(&mut self, other: Self) {
        self.weight -= other.weight;
        self.blocked_cells -= other.blocked_cells;
    }
}

fn best_rectangle(instance: &Instance, [height, width]: [usize; 2]) -> Option<Vec<u32>> {
    let weights_of_row = |row: usize| &instance.weights[instance.cell_at([row, 0]) as usize..][..instance.cols()];
    // Each column over the last `height` rows.
    let mut columns = vec![Totals::default(); instance.cols()];
    let mut best = None;
    for row in 0..instance.rows {
        for (column, &weight) in columns.iter_mut().zip(weights_of_row(row)) {
            column.add(Totals::of_cell(weight));
        }
        if row >= height {
            for (column, &weight) in columns.iter_mut().zip(weights_of_row(row - height)) {
                column.remove(Totals::of_cell(weight));
            }
        }
        if row + 1 < height {
            continue;
        }
        let mut rectangle = Totals::default();
        for (col, &column) in columns.iter().enumerate() {
            rectangle.add(column);
            if col >= width {
                rectangle.remove(columns[col - width]);
            }
            if col + 1 >= width && rectangle.blocked_cells == 0 {
                best = best.max(Some((rectangle.weight, row + 1, col + 1)));
            }
        }
    }
    let (_, bottom, right) = best?;
    Some(instance.cells_in([bottom - height..bottom, right - width..right]).collect())
}
