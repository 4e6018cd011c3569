//! Cells of any type become weights: whole numbers from 0 to `max_weight` that are to be maximised.
//!
//! A weight is `ceil((±cell - offset) * scale) - base`, and the edge cost is rounded down. All rounding favours the
//! region, so a bound on weights is a bound on cells. Integers are not rounded at all, and neither is their edge cost if
//! it is a simple fraction: its denominator is then the scale. Otherwise the scale is a power of two.
//!
//! Where regions differ in size the offset and the base are 0, and weights keep their signs.

use std::ops::Range;

use omino_machine::{Level, dispatch};

use super::region::TOLERANCE;
use super::valid_cells::ValidCells;
use crate::bits::row_ones;
use crate::cell::{Number, with_numbers};
use crate::shape::least_perimeter;
use crate::{Error, Result, Value};

/// Every sum that an engine takes stays below two to this power.
pub const WEIGHT_BITS: i32 = 62;
/// Signed weights leave room for sums of this many times all of them.
const SIGNED_HEADROOM: f64 = 16.0;
const WORD_BITS: usize = u64::BITS as usize;
/// This makes 1 of the least `f64`.
const MOST_FLOAT_SHIFT: i32 = 1074;
/// The greatest denominator of a simple fraction.
const MOST_DENOMINATOR: i64 = 1000;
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
    /// The scale is the denominator times two to this power.
    shift: i32,
    denominator: i64,
    /// Taken from floats that all lie so close together that this loses no digit.
    offset: f64,
    base: i128,
    /// Whether weights stand for scores exactly.
    is_exact: bool,
    /// [`ValidCells::spread`], in the grid's units, unless weights are exact.
    spread: f64,
    pub max_weight: i64,
    /// What one side of perimeter costs.
    pub edge_cost: i64,
}

/// For inexact weights, what decides whether a gain is worth looking for.
#[derive(Clone, Copy)]
pub struct Magnitudes {
    /// What turns the weight of a region into its score, at the weights' scale.
    pub origin: f64,
    /// [`ValidCells::spread`] at that scale.
    pub spread: f64,
    pub edge_cost: f64,
}

impl Magnitudes {
    /// For weights that are so many times larger.
    pub fn times(self, factor: f64) -> Self {
        Self { origin: self.origin * factor, spread: self.spread * factor, edge_cost: self.edge_cost * factor }
    }

    /// No region of this weight and at least this size has a smaller [tolerance](super::Region::tolerance).
    pub fn tolerance(self, weight: i64, size: usize) -> f64 {
        let by_spread = size as f64 * self.spread + self.edge_cost * least_perimeter(size) as f64;
        TOLERANCE * by_spread.min((weight as f64 + self.origin).abs())
    }
}

impl Scaling {
    /// The finest scaling for which `headroom * (max_weight + 4 * edge_cost)` fits in [`WEIGHT_BITS`].
    pub fn new(cells: &ValidCells, minimize: bool, edge_cost: f64, headroom: f64) -> Result<Self> {
        let scaling = Self::fitting(cells, minimize, edge_cost, headroom * (span(cells) + 4.0 * edge_cost))?;
        let worst = if minimize { negated(cells.high) } else { cells.low };
        let best = if minimize { negated(cells.low) } else { cells.high };
        let offset = if are_close_floats(cells) { worst.to_f64() } else { 0.0 };
        let scaled = |value: Value| match value {
            Value::Int(int) => (int << scaling.shift) * i128::from(scaling.denominator),
            Value::Float(float) => scaled_up(float - offset, scaling.factors()).into(),
        };
        Ok(Self { offset, base: scaled(worst), max_weight: (scaled(best) - scaled(worst)) as i64, ..scaling })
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

        let mut scaling = Self {
            minimize,
            shift: 0,
            denominator: 1,
            offset: 0.0,
            base: 0,
            is_exact: false,
            spread: 0.0,
            max_weight: 1 << WEIGHT_BITS,
            edge_cost: 0,
        };
        let fits = |&denominator: &i64| !is_float && (denominator as f64).log2() <= spare_bits;
        let numerator = |denominator: i64| (edge_cost * denominator as f64).round();
        let gives_edge_cost = |&denominator: &i64| numerator(denominator) / denominator as f64 == edge_cost;
        if let Some(denominator) = (1..=MOST_DENOMINATOR).take_while(fits).find(gives_edge_cost) {
            return Ok(Self { denominator, is_exact: true, edge_cost: numerator(denominator) as i64, ..scaling });
        }
        scaling.shift = if is_float { spare_bits as i32 } else { (spare_bits as i32).min(MOST_INTEGER_SHIFT) };
        scaling.spread = cells.spread(minimize);
        scaling.edge_cost = scaling.scaled(edge_cost) as i64;
        Ok(scaling)
    }

    /// Two numbers whose product is the scale, which may itself be too large for a float.
    fn factors(self) -> [f64; 2] {
        let half = self.shift / 2;
        [power_of_two(half), power_of_two(self.shift - half) * self.denominator as f64]
    }

    fn scaled(self, amount: f64) -> f64 {
        let [one, other] = self.factors();
        amount * one * other
    }

    fn unscaled(self, weight: f64) -> f64 {
        let [one, other] = self.factors();
        weight / one / other
    }

    /// Whether weights stand for scores exactly, so that a search that ends has found the very best.
    pub fn is_exact(self) -> bool {
        self.is_exact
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
        let offset = self.offset;
        let factors = self.factors();
        let integer_scale = (self.denominator << self.shift.clamp(0, MOST_INTEGER_SHIFT)).wrapping_mul(sign);
        dispatch!(level, _simd => {
            for (weight, &cell) in out.iter_mut().zip(cells) {
                let scaled = if T::IS_FLOAT {
                    scaled_up(sign as f64 * cell.to_f64() - offset, factors)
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
            Value::Int(int) if self.shift == 0 => int.saturating_mul(self.denominator.into()),
            Value::Int(int) => {
                let nearest = int as f64;
                let below = if nearest as i128 > int { nearest.next_down() } else { nearest };
                scaled_up(below, self.factors()).into()
            }
            Value::Float(float) => scaled_up(float, self.factors()).into(),
        }
    }

    /// With a base of 0: whether a cell's weight stands for it exactly.
    pub fn keeps(self, cell: Value) -> bool {
        let Value::Float(float) = cell else { return true };
        self.unscaled(scaled_up(float, self.factors()) as f64) == float
    }

    /// The absolute score of `size` cells of this weight, at the weights' scale.
    pub fn magnitude(self, weight: i64, size: usize) -> f64 {
        (weight as f64 + self.origin(size)).abs()
    }

    fn origin(self, size: usize) -> f64 {
        (self.base as f64 + self.scaled(self.offset)) * size as f64
    }

    /// For regions of `size` cells, unless weights are exact.
    pub fn magnitudes(self, size: usize) -> Option<Magnitudes> {
        (!self.is_exact).then(|| Magnitudes {
            origin: self.origin(size),
            spread: self.scaled(self.spread),
            edge_cost: self.edge_cost as f64,
        })
    }

    /// The score, in the grid's units, that `weight` stands for in a region of `size` cells.
    pub fn to_score(self, weight: i64, size: usize) -> Value {
        let score = if self.is_exact && self.denominator == 1 {
            Value::Int(i128::from(weight) + self.base * size as i128)
        } else {
            let total = match self.base.checked_mul(size as i128).and_then(|base| base.checked_add(weight.into())) {
                Some(total) => total as f64,
                // Past an `i128`, the weight is too small to matter.
                None => self.base as f64 * size as f64,
            };
            Value::Float(self.unscaled(total) + self.offset * size as f64)
        };
        if self.minimize { negated(score) } else { score }
    }
}

/// The range that weights must cover, in the grid's units.
fn span(cells: &ValidCells) -> f64 {
    match (cells.low, cells.high) {
        (Value::Int(low), Value::Int(high)) => low.abs_diff(high) as f64,
        (low, high) if are_close_floats(cells) => high.to_f64() - low.to_f64(),
        _ => 2.0 * cells.magnitude(),
    }
}

/// Whether the cells are floats within a factor of two, whose differences are exact (Sterbenz, 1974), and not all equal.
fn are_close_floats(cells: &ValidCells) -> bool {
    let (Value::Float(low), Value::Float(high)) = (cells.low, cells.high) else { return false };
    low < high && high - low < low.abs().min(high.abs())
}

/// For an exponent of a normal `f64`. `powi` would loop, and this is needed for every row.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + f64::MAX_EXP - 1) as u64) << (f64::MANTISSA_DIGITS - 1))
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
fn scaled_up(cell: f64, [one, other]: [f64; 2]) -> i64 {
    let least = if cell > 0.0 { 1 } else { i64::MIN };
    ((cell * one * other).ceil() as i64).max(least)
}
