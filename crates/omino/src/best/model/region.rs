//! The result of `best`, scored from the grid's own cells.

use std::fmt;

use super::valid_cells::ValidCells;
use crate::Value;
use crate::best::stats::Stats;
use crate::control::Context;
use crate::shape::least_perimeter;

/// The fraction in [`Region::tolerance`].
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
    /// `sum - edge_cost * perimeter`; plus, when minimising. With a target it is `cost + edge_cost * perimeter`.
    pub score: Value,
    /// No region scores better than this.
    pub bound: Value,
    /// Whether no region is better. Integers are exact, and so is an edge cost that is a simple fraction, such as 0.3,
    /// unless the values are huge. Otherwise a rival may lead by 1e-7 of the size times the spread of the values,
    /// plus the perimeter's cost.
    pub proven: bool,
    /// Whether the time limit ended the search before a proof, or [`top`](crate::top) before its next region.
    pub timed_out: bool,
    /// Whether the [`Monitor`](crate::Monitor) ended the call early.
    pub interrupted: bool,
    /// The sum over the size.
    pub mean: f64,
    /// The perimeter over the least that the size allows: 1 for a square, and more for a longer outline.
    pub shape_index: f64,
    /// Why the search for this region ended.
    pub stopped: Stopped,
    /// The side of the blocks, if [`BestOptions::block`](crate::BestOptions::block) asked for them. The bound and the
    /// proof then cover regions of such blocks only.
    pub block: Option<usize>,
    /// What the search did, if [`BestOptions::stats`](crate::BestOptions::stats) asked for it.
    pub stats: Option<Stats>,
    /// What its cells cost together, if there are [costs](crate::BestOptions::cost) or a target.
    pub cost: Option<Value>,
}

/// Why a search ended. It prints as its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stopped {
    /// The region is proven.
    Proof,
    /// The gap is within [`BestOptions::gap`](crate::BestOptions::gap).
    Gap,
    /// The time limit ran out.
    Time,
    /// What was left to search did not fit in memory, so more time would not help.
    Memory,
    /// The [`Monitor`](crate::Monitor) asked to stop.
    Interrupt,
}

impl Stopped {
    /// For a search that has ended.
    pub(in crate::best) fn after(is_proven: bool, is_within_gap: bool, context: &Context) -> Self {
        if is_proven {
            Self::Proof
        } else if is_within_gap {
            Self::Gap
        } else if context.cancelled() {
            Self::Interrupt
        } else if context.should_stop() {
            Self::Time
        } else {
            Self::Memory
        }
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Proof => "proof",
            Self::Gap => "gap",
            Self::Time => "time",
            Self::Memory => "memory",
            Self::Interrupt => "interrupt",
        })
    }
}

impl Region {
    /// The number of cells.
    pub fn size(&self) -> usize {
        self.cells.len()
    }

    /// How far the bound lies from the score, as a fraction of the score; infinite if only the score is 0.
    pub fn gap(&self) -> f64 {
        gap(self.score, self.bound)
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
        let mean = sum.to_f64() / cells.len() as f64;
        let shape_index = perimeter as f64 / least_perimeter(cells.len()) as f64;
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
            mean,
            shape_index,
            stopped: Stopped::Proof,
            block: None,
            stats: None,
            cost: None,
        }
    }

    pub(in crate::best) fn set_stopped(&mut self, stopped: Stopped) {
        self.stopped = stopped;
        self.interrupted = stopped == Stopped::Interrupt;
        self.timed_out = stopped == Stopped::Time;
    }

    /// Takes an engine's bound, and says whether it proves the region.
    pub(in crate::best) fn set_bound(&mut self, valid: &ValidCells, bound: Value, minimize: bool) {
        self.bound = bound;
        self.proven = bound == self.score;
        let Value::Float(score) = self.score else { return };
        let bound = bound.to_f64();
        let rounding = self.rounding(self.magnitude(valid).max(bound.abs()));
        let tolerance = self.tolerance(valid, minimize);
        // Two floats that are equal prove nothing, if rounding alone can hide more than the tolerance.
        if self.proven && rounding <= tolerance {
            return;
        }
        let bound = if minimize { bound.min(score) - rounding } else { bound.max(score) + rounding };
        self.bound = bound.into();
        self.proven = (bound - score).abs() <= tolerance;
    }

    /// Whether it scores better than another. Sums of integers are compared before they are rounded.
    pub(in crate::best) fn beats(&self, other: &Self, minimize: bool) -> bool {
        let sign = if minimize { -1.0 } else { 1.0 };
        match (self.score, self.sum, other.sum) {
            (Value::Float(_), Value::Int(sum), Value::Int(other_sum)) => {
                sign * (sum - other_sum) as f64 > self.edge_cost * (self.perimeter as f64 - other.perimeter as f64)
            }
            _ if minimize => self.score < other.score,
            _ => self.score > other.score,
        }
    }

    /// Covers the rounding of a sum of this magnitude over the cells, taken in any order.
    pub(in crate::best) fn rounding(&self, magnitude: f64) -> f64 {
        (self.size() + 2) as f64 * f64::EPSILON * magnitude
    }

    /// A float score that is this close to its bound is proven. Adding a constant to every cell does not raise it.
    pub(in crate::best) fn tolerance(&self, valid: &ValidCells, minimize: bool) -> f64 {
        let by_spread = self.size() as f64 * valid.spread(minimize) + self.edge_cost * self.perimeter as f64;
        TOLERANCE * by_spread.min(self.magnitude(valid))
    }

    /// The sum of the cells' absolute values and the perimeter's cost.
    pub(in crate::best) fn magnitude(&self, valid: &ValidCells) -> f64 {
        let absolute_sum: f64 = values(valid, &self.cells).map(|cell| cell.to_f64().abs()).sum();
        absolute_sum + self.edge_cost * self.perimeter as f64
    }

    /// Takes the bound of another region, which covers this one's rivals too, if it is the tighter.
    pub(in crate::best) fn tighten_bound(&mut self, valid: &ValidCells, bound: Value, minimize: bool) {
        let is_tighter = if minimize {
            self.bound < bound && bound <= self.score
        } else {
            self.score <= bound && bound < self.bound
        };
        if is_tighter {
            let was_proven = self.proven;
            self.set_bound(valid, bound, minimize);
            self.proven |= was_proven;
            // It has its allowance for rounding already.
            self.bound = bound;
        }
    }
}

pub fn gap(score: Value, bound: Value) -> f64 {
    let distance = match (bound, score) {
        (Value::Int(bound), Value::Int(score)) => bound.abs_diff(score) as f64,
        (bound, score) => (bound.to_f64() - score.to_f64()).abs(),
    };
    if distance == 0.0 { 0.0 } else { distance / score.to_f64().abs() }
}

fn values<'a>(valid: &'a ValidCells, cells: &'a [[usize; 2]]) -> impl Iterator<Item = Value> {
    cells.iter().map(|&[row, col]| valid.value(row, col))
}

/// The perimeter of cells that are in row-major order.
pub fn perimeter<T: Copy + Ord + From<u8> + std::ops::Add<Output = T>>(cells: &[[T; 2]]) -> u64 {
    let one = T::from(1);
    let mut shared_sides = cells.windows(2).filter(|pair| [pair[0][0], pair[0][1] + one] == pair[1]).count();
    let mut later = cells.iter().peekable();
    for &[row, col] in cells {
        let below = [row + one, col];
        while later.next_if(|&&cell| cell < below).is_some() {}
        shared_sides += usize::from(later.peek() == Some(&&below));
    }
    (4 * cells.len() - 2 * shared_sides) as u64
}
