//! Tells coordinates along the top and left edges of a grid, as pandas and Excel write them, from cells.
//!
//! The corner above them is empty, but so is a corner that is nodata. Coordinates only rise or only fall, and so do the
//! edges of a slope, or a few cells by chance. So they must also be unlike the cells beside them.

use std::cmp::Ordering;

use super::notation::Notation;

/// So many numbers along the two edges are seldom in order by chance.
const MANY: usize = 8;
/// So many, along each edge, are seldom evenly spaced by chance.
const FEWEST_EVEN: usize = 3;
/// Coordinates are rounded when they are written, so their steps may differ by this share.
const STEP_TOLERANCE: f64 = 0.01;

/// Whether the words `top` and `left` are coordinates. Each of `rows`, a sample, starts with its word of `left`.
pub fn are_coordinates<'a>(top: &[&[u8]], left: impl Iterator<Item = &'a [u8]>, rows: &[Vec<&[u8]>]) -> bool {
    let Some(top) = Axis::of(top.iter().copied()) else { return false };
    let Some(left) = Axis::of(left) else { return false };
    let cells = rows.iter().flat_map(|row| row.iter().skip(1)).filter_map(|word| Notation::any_value(word));
    let low = cells.clone().fold(f64::INFINITY, f64::min);
    let high = cells.fold(f64::NEG_INFINITY, f64::max);
    if top.0.iter().chain(&left.0).all(|value| !(low..=high).contains(value)) {
        return true;
    }

    let runs_like = |axis: &Axis, line: Option<Axis>| line.is_some_and(|line| line.direction() == axis.direction());
    let first_cells = rows.iter().filter_map(|row| Notation::any_value(row.get(1)?));
    let first_column = Axis::in_order([top.0[0]].into_iter().chain(first_cells).collect());
    let rows_follow_top = rows.iter().all(|row| runs_like(&top, Axis::of(row.iter().copied())));
    let is_slope = rows_follow_top && runs_like(&left, first_column);
    let is_orderly = (top.is_even() && left.is_even()) || top.0.len() + left.0.len() >= MANY;
    is_orderly && !is_slope
}

/// At least two numbers that only rise or only fall.
struct Axis(Vec<f64>);

impl Axis {
    fn of<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<Self> {
        Self::in_order(words.map(Notation::any_value).collect::<Option<_>>()?)
    }

    fn in_order(values: Vec<f64>) -> Option<Self> {
        let is_ordered = values.is_sorted_by(|a, b| a < b) || values.is_sorted_by(|a, b| a > b);
        (values.len() > 1 && is_ordered).then_some(Self(values))
    }

    fn direction(&self) -> Ordering {
        self.0[0].total_cmp(&self.0[1])
    }

    fn is_even(&self) -> bool {
        let step = self.0[1] - self.0[0];
        let is_step = |two: &[f64]| (two[1] - two[0] - step).abs() <= STEP_TOLERANCE * step.abs();
        self.0.len() >= FEWEST_EVEN && self.0.windows(2).all(is_step)
    }
}
