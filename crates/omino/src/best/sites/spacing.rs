//! Which cells are too near to be in different sites.
//!
//! A *crowd* is the cells within half that distance of a point. They are all too near to each other, so at most one
//! site touches a crowd. Points lie on a lattice of half cells, which holds the middle of any two cells.

use crate::best::model::{BestOptions, DISTANCE_SLACK};
use crate::bits::Bits;

/// A row and a column, in half cells.
pub type Point = [usize; 2];

#[derive(Clone, Copy)]
pub struct Spacing {
    /// Cells that are no further apart than this conflict.
    reach: f64,
    cell_sides: [f64; 2],
}

impl Spacing {
    pub fn new(options: &BestOptions) -> Self {
        Self { reach: options.min_distance * (1.0 - DISTANCE_SLACK), cell_sides: options.cell_sides }
    }

    fn length(self, steps: [usize; 2]) -> f64 {
        let [down, across] = [0, 1].map(|axis| steps[axis] as f64 * self.cell_sides[axis]);
        (down * down + across * across).sqrt()
    }

    /// Whether cells so many rows and columns apart conflict. So does a cell so many half cells from a crowd's centre.
    #[inline(always)]
    pub fn is_near(self, steps: [usize; 2]) -> bool {
        self.length(steps) <= self.reach
    }

    /// The most rows and columns between cells that conflict, within a grid of these sides.
    pub fn extent(self, sides: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| ((self.reach / self.cell_sides[axis]) as usize).min(2 * sides[axis]))
    }

    /// The centre of a crowd that two sites both touch, if they conflict. Their cells are in row-major order.
    pub fn conflict(self, one: &[[usize; 2]], other: &[[usize; 2]]) -> Option<Point> {
        let shared: Vec<_> = one.iter().copied().filter(|cell| other.binary_search(cell).is_ok()).collect();
        if !shared.is_empty() {
            return Some(middle_of(&shared));
        }
        let other_runs: Vec<_> = runs(other).collect();
        let mut nearest = None;
        for [first, last] in runs(one) {
            for &[other_first, other_last] in &other_runs {
                let col = other_first[1].clamp(first[1], last[1]);
                let other_col = col.clamp(other_first[1], other_last[1]);
                let steps = [first[0].abs_diff(other_first[0]), col.abs_diff(other_col)];
                if self.is_near(steps) && nearest.is_none_or(|(least, _)| self.length(steps) < least) {
                    nearest = Some((self.length(steps), [first[0] + other_first[0], col + other_col]));
                }
            }
        }
        nearest.map(|(_, centre)| centre)
    }

    pub fn mark_crowd(self, centre: Point, marks: &mut Bits) {
        let [rows_away, cols_away] = self.extent([marks.rows, marks.width]);
        let within = |centre: usize, away: usize, len: usize| {
            centre.saturating_sub(away).div_ceil(2)..len.min((centre + away) / 2 + 1)
        };
        for row in within(centre[0], rows_away + 1, marks.rows) {
            let is_near = |&col: &usize| self.is_near([(2 * row).abs_diff(centre[0]), (2 * col).abs_diff(centre[1])]);
            let mut cols = within(centre[1], cols_away + 1, marks.width);
            if let Some(first) = cols.find(is_near) {
                marks.set_range(row, first..cols.rfind(is_near).unwrap_or(first) + 1);
            }
        }
    }
}

/// The one of some cells that is nearest to their mean.
pub fn middle_of(cells: &[[usize; 2]]) -> Point {
    let mean = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).sum::<usize>() / cells.len());
    let nearest = cells.iter().min_by_key(|cell| cell[0].abs_diff(mean[0]).pow(2) + cell[1].abs_diff(mean[1]).pow(2));
    nearest.unwrap_or(&mean).map(|index| 2 * index)
}

/// The first and the last cell of each.
fn runs(cells: &[[usize; 2]]) -> impl Iterator<Item = [[usize; 2]; 2]> {
    cells.chunk_by(|left, right| [left[0], left[1] + 1] == *right).map(|run| [run[0], run[run.len() - 1]])
}
