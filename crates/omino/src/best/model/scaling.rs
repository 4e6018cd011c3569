//! Cells of any type become weights: whole numbers from 0 to `max_weight` that are to be maximised.
//!
//! A weight is `ceil(±cell * 2^shift) - base`, and the edge cost is rounded down. All rounding favours the region, so
//! a bound on weights is a bound on cells. Integers with a whole edge cost are not rounded at all.
//!
//! Where regions differ in size the base is 0, and weights keep their signs.

use std::ops::Range;

use omino_machine::{Level, dispatch};

use super::valid_cells::ValidCells;
use crate::bits::row_ones;
use crate::cell::{Number, with_numbers};
use crate::{Error, Result, Value};

/// Every sum that an engine takes stays below two to this power.
pub const WEIGHT_BITS: i32 = 62;
/// Signed weights leave room for sums of this many times all of them.
const SIGNED_HEADROOM: f64 = 16.0;
const WORD_BITS: usize = u64::BITS as usize;
/// Two to this power is a finite `f64`.
const MOST_FLOAT_SHIFT: i32 = 1000;
/// Any integer cell, shifted this far, fits in an `i128`.
const MOST_INTEGER_SHIFT: i32 = 60;

/// An integer type that weights are added in. Narrower ones fit more to a register.
pub trait Lane: Number + Ord + std::ops::Add<Output = Self> {
    fn truncate(weight: i64) -> Self;
}

macro_rules! lane {
    ($($type:ty),+) => {$(
        impl Lane for $type {
            #[inline(always)]
            fn truncate(weight: i64) -> Self {
                weight as Self
            }
        }
    )+};
}
lane!(i16, i32, i64);

/// How cells map to weights.
#[derive(Clone, Copy)]
pub struct Scaling {
    minimize: bool,
    shift: i32,
    base: i128,
    /// Whether scores are integers that weights stand for exactly.
    is_exact: bool,
    pub max_weight: i64,
    /// What one side of perimeter costs.
    pub edge_cost: i64,
}

impl Scaling {
    /// The finest scaling for which `headroom * (max_weight + 4 * edge_cost)` fits in [`WEIGHT_BITS`].
    pub fn new(cells: &ValidCells, minimize: bool, edge_cost: f64, headroom: f64) -> Result<Self> {
        let scaling = Self::fitting(cells, minimize, edge_cost, headroom * (span(cells) + 4.0 * edge_cost))?;
        let scaled = |value: Value| match value {
            Value::Int(int) => int << scaling.shift,
            Value::Float(float) => scaled_up(float, 2f64.powi(scaling.shift)).into(),
        };
        let worst = if minimize { negated(cells.high) } else { cells.low };
        let best = if minimize { negated(cells.low) } else { cells.high };
        Ok(Self { base: scaled(worst), max_weight: (scaled(best) - scaled(worst)) as i64, ..scaling })
    }

    /// The finest scaling with a base of 0 in which the absolute weights and the sides of all cells can be added up.
    pub fn signed(cells: &ValidCells, minimize: bool, edge_cost: f64) -> Result<Self> {
        let count = cells.count();
        if count == 0 {
            return Err(Error::NoRegion);
        }
        let total = cells.sum_of(|value| value.to_f64().abs()) + 4.0 * edge_cost * count as f64;
        Self::fitting(cells, minimize, edge_cost, SIGNED_HEADROOM * total)
    }

    /// With a base of 0.
    fn fitting(cells: &ValidCells, minimize: bool, edge_cost: f64, greatest_sum: f64) -> Result<Self> {
        let spare_bits = (f64::from(WEIGHT_BITS) - greatest_sum.log2()).floor().min(MOST_FLOAT_SHIFT.into());
        let is_float = cells.grid.is_float();
        if !spare_bits.is_finite() || (spare_bits < 0.0 && !is_float) {
            return Err(Self::refusal(cells, edge_cost));
        }

        let is_exact = !is_float && edge_cost.fract() == 0.0;
        let shift = if is_exact {
            0
        } else if is_float {
            spare_bits as i32
        } else {
            (spare_bits as i32).min(MOST_INTEGER_SHIFT)
        };
        let edge_cost = (edge_cost * 2f64.powi(shift)) as i64;
        Ok(Self { minimize, shift, base: 0, is_exact, max_weight: 1 << WEIGHT_BITS, edge_cost })
    }

    /// Says what keeps the weights from fitting.
    pub fn refusal(cells: &ValidCells, edge_cost: f64) -> Error {
        if edge_cost <= span(cells) {
            return cells.too_wide();
        }
        Error::Invalid(format!("an edge cost of {} is too large to search soundly", Value::Float(edge_cost)))
    }

    /// Writes one row's weights to the start of `out`, and `blocked` for cells that no region may hold.
    pub fn write_row<L: Lane>(&self, cells: &ValidCells, row: usize, out: &mut [L], blocked: L, level: Level) {
        self.write_span(cells, row, 0..cells.cols, out, blocked, level);
    }

    /// As [`write_row`](Self::write_row), for some of the columns.
    pub fn write_span<L: Lane>(
        &self,
        cells: &ValidCells,
        row: usize,
        cols: Range<usize>,
        out: &mut [L],
        blocked: L,
        level: Level,
    ) {
        let offsets = row * cells.cols + cols.start..row * cells.cols + cols.end;
        with_numbers!(&cells.grid.cells, numbers => self.convert(&numbers[offsets], out, level));
        if let Some(bits) = &cells.blocked {
            let words = cols.start / WORD_BITS..cols.end.div_ceil(WORD_BITS);
            let blocked_cols = row_ones(&bits.row(row)[words.clone()]).map(|bit| words.start * WORD_BITS + bit);
            for col in blocked_cols.filter(|col| cols.contains(col)) {
                out[col - cols.start] = blocked;
            }
        }
    }

    /// Integers may wrap on the way, since their weights fit.
    fn convert<T: Number, L: Lane>(&self, cells: &[T], out: &mut [L], level: Level) {
        let sign = if self.minimize { -1 } else { 1 };
        let base = self.base as i64;
        let float_scale = 2f64.powi(self.shift);
        let integer_scale = (1i64 << self.shift.clamp(0, MOST_INTEGER_SHIFT)).wrapping_mul(sign);
        dispatch!(level, _simd => {
            for (weight, &cell) in out.iter_mut().zip(cells) {
                let scaled = if T::IS_FLOAT {
                    scaled_up(sign as f64 * cell.to_f64(), float_scale)
                } else {
                    cell.wrapping_i64().wrapping_mul(integer_scale)
                };
                *weight = L::truncate(scaled.wrapping_sub(base));
            }
        });
    }

    /// With a base of 0: no region whose sum is as good as `sum` weighs less. It may be far beyond every weight.
    pub fn least_weight(self, sum: Value) -> i128 {
        let sum = if self.minimize { negated(sum) } else { sum };
        match sum {
            Value::Int(int) if self.shift == 0 => int,
            Value::Int(int) => {
                let nearest = int as f64;
                let below = if nearest as i128 > int { nearest.next_down() } else { nearest };
                scaled_up(below, 2f64.powi(self.shift)).into()
            }
            Value::Float(float) => scaled_up(float, 2f64.powi(self.shift)).into(),
        }
    }

    /// Whether a cell's weight stands for it exactly.
    pub fn keeps(self, cell: Value) -> bool {
        let Value::Float(float) = cell else { return true };
        let scale = 2f64.powi(self.shift);
        scaled_up(float, scale) as f64 / scale == float
    }

    /// The absolute score of `size` cells of this weight, at the weights' scale.
    pub fn magnitude(self, weight: i64, size: usize) -> f64 {
        (weight as f64 + self.base as f64 * size as f64).abs()
    }

    /// Unless scores are exact: what turns the weight of `size` cells into their score, at the weights' scale.
    pub fn origin(self, size: usize) -> Option<f64> {
        (!self.is_exact).then_some(self.base as f64 * size as f64)
    }

    /// The score, in the grid's units, that `weight` stands for in a region of `size` cells.
    pub fn to_score(self, weight: i64, size: usize) -> Value {
        let score = if self.is_exact {
            Value::Int(i128::from(weight) + self.base * size as i128)
        } else {
            let total = match self.base.checked_mul(size as i128).and_then(|base| base.checked_add(weight.into())) {
                Some(total) => total as f64,
                // Past an `i128`, the weight is too small to matter.
                None => self.base as f64 * size as f64,
            };
            Value::Float(total / 2f64.powi(self.shift))
        };
        if self.minimize { negated(score) } else { score }
    }
}

/// The range that weights must cover, in the grid's units.
fn span(cells: &ValidCells) -> f64 {
    match (cells.low, cells.high) {
        (Value::Int(low), Value::Int(high)) => low.abs_diff(high) as f64,
        _ => 2.0 * cells.magnitude(),
    }
}

/// Never gives a negative zero.
fn negated(value: Value) -> Value {
    match value {
        Value::Int(int) => Value::Int(-int),
        Value::Float(float) => Value::Float(0.0 - float),
    }
}

/// Rounds up, also where the product underflows.
#[inline(always)]
fn scaled_up(cell: f64, scale: f64) -> i64 {
    let least = if cell > 0.0 { 1 } else { i64::MIN };
    ((cell * scale).ceil() as i64).max(least)
}
