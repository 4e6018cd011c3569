//! The result of `best`, scored from the grid's own cells.

use super::valid_cells::ValidCells;
use crate::Value;

/// A score within this fraction of the region's magnitude from its bound is proven, unless scores are integers.
pub const TOLERANCE: f64 = 1e-7;

/// A region, and how good it is known to be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// `[row, col]` of each cell, in row-major order.
    pub cells: Vec<[usize; 2]>,
    /// The sum of the cells: exact for integers, in `f64` for floats.
    pub sum: Value,
    /// The cell sides that the region does not share with itself.
    pub perimeter: u64,
    /// The cost of one side of perimeter, in the grid's units.
    pub edge_cost: f64,
    /// `sum - edge_cost * perimeter`; plus, when minimising.
    pub score: Value,
    /// No region scores better than this.
    pub bound: Value,
    /// Whether the score meets the bound: exactly for integers, otherwise within 1e-7 of the sum of the cells'
    /// absolute values and the perimeter's cost.
    pub proven: bool,
    /// Whether the time limit ended the search before a proof, or [`top`](crate::top) before its next region.
    pub timed_out: bool,
    /// Whether the [`Monitor`](crate::Monitor) ended the call early.
    pub interrupted: bool,
}

impl Region {
    /// The number of cells.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// A region with nothing yet known about others: its bound is its own score.
    pub(in crate::best) fn new(valid: &ValidCells, mut cells: Vec<[usize; 2]>, edge_cost: f64, minimize: bool) -> Self {
        cells.sort_unstable();
        let sum = values(valid, &cells).fold(Value::Int(0), |sum, cell| match (sum, cell) {
            (Value::Int(sum), Value::Int(cell)) => Value::Int(sum + cell),
            _ => Value::Float(sum.to_f64() + cell.to_f64()),
        });
        let perimeter = perimeter(&cells);
        let signed_cost = if minimize { edge_cost } else { -edge_cost };
        let score = match (sum, Value::Float(signed_cost).to_int()) {
            (Value::Int(sum), Some(cost)) => Value::Int(sum + cost * i128::from(perimeter)),
            _ => Value::Float(sum.to_f64() + signed_cost * perimeter as f64),
        };
        Self {
            cells,
            sum,
            perimeter,
            edge_cost,
            score,
            bound: score,
            proven: true,
            timed_out: false,
            interrupted: false,
        }
    }

    /// Takes an engine's bound, and says whether it proves the region.
    pub(in crate::best) fn set_bound(&mut self, valid: &ValidCells, bound: Value, minimize: bool) {
        self.bound = bound;
        self.proven = bound == self.score;
        if self.proven {
            return;
        }
        let Value::Float(bound) = bound else { return };
        let Value::Float(score) = self.score else { return };
        let absolute_sum: f64 = values(valid, &self.cells).map(|cell| cell.to_f64().abs()).sum();
        let magnitude = absolute_sum + self.edge_cost * self.perimeter as f64;
        // Covers the rounding of a sum taken in any order.
        let rounding = (self.size() + 2) as f64 * f64::EPSILON * magnitude.max(bound.abs());
        let bound = if minimize { bound.min(score) - rounding } else { bound.max(score) + rounding };
        self.bound = bound.into();
        self.proven = (bound - score).abs() <= TOLERANCE * magnitude;
    }
}

fn values<'a>(valid: &'a ValidCells, cells: &'a [[usize; 2]]) -> impl Iterator<Item = Value> {
    cells.iter().map(|&[row, col]| valid.value(row, col))
}

/// The perimeter of cells that are in row-major order.
pub fn perimeter<T: Copy + Ord + From<u8> + std::ops::Add<Output = T>>(cells: &[[T; 2]]) -> u64 {
    let one = T::from(1);
    let below_and_right = cells.iter().flat_map(|&[row, col]| [[row + one, col], [row, col + one]]);
    let shared_sides = below_and_right.filter(|cell| cells.binary_search(cell).is_ok()).count();
    (4 * cells.len() - 2 * shared_sides) as u64
}
