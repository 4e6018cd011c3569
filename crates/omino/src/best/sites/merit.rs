//! A score with its sign turned so that more is better.

use std::cmp::Ordering;
use std::iter::Sum;

use crate::Value;

/// It is never NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merit(pub Value);

impl Merit {
    /// That of no sites at all, which any beat.
    pub const NONE: Self = Self(Value::Float(f64::NEG_INFINITY));
    pub const UNBOUNDED: Self = Self(Value::Float(f64::INFINITY));

    pub fn of(score: Value, minimize: bool) -> Self {
        if minimize { Self(score).negated() } else { Self(score) }
    }

    pub fn score(self, minimize: bool) -> Value {
        Self::of(self.0, minimize).0
    }

    pub fn negated(self) -> Self {
        Self(match self.0 {
            Value::Int(int) => Value::Int(-int),
            Value::Float(float) => Value::Float(0.0 - float),
        })
    }

    pub fn to_f64(self) -> f64 {
        self.0.to_f64()
    }

    pub fn plus(self, other: Self) -> Self {
        Self(match (self.0, other.0) {
            (Value::Int(one), Value::Int(other)) => Value::Int(one + other),
            _ => Value::Float(self.to_f64() + other.to_f64()),
        })
    }

    /// For bounds: floats are rounded up.
    pub fn plus_at_most(self, other: Self) -> Self {
        match self.plus(other).0 {
            Value::Float(float) if float.is_finite() && float != 0.0 => Self(Value::Float(float.next_up())),
            exact => Self(exact),
        }
    }
}

impl Sum for Merit {
    fn sum<I: Iterator<Item = Self>>(merits: I) -> Self {
        merits.fold(Self(Value::Int(0)), Self::plus)
    }
}

impl Eq for Merit {}

impl PartialOrd for Merit {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Merit {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
    }
}
