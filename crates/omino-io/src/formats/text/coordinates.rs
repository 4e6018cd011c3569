//! Tells coordinates along the top and left edges of a grid, as pandas and Excel write them, from cells.
//!
//! The corner above them is empty, but so is a corner that is nodata. Coordinates only rise or only fall, and so do the
//! edges of a slope, or a few cells by chance. So they must also be unlike the cells beside them.

use std::iter::once;
use std::ops::RangeInclusive;

use super::notation::Notation;
use super::words::unquoted;

/// So many rows tell what the cells are like.
pub const SAMPLED_ROWS: usize = 12;
/// So many numbers along the two edges are seldom in order by chance.
const FEWEST_ORDERED: usize = 8;
/// So many are seldom evenly spaced by chance.
const FEWEST_EVEN: usize = 6;
/// So many are seldom all outside the range of the cells by chance. Fewer must be well outside it.
const FEWEST_APART: usize = 5;
/// So many along one edge are worth a note, if they are evenly spaced and outside that range.
const FEWEST_ALONE: usize = 4;
/// Coordinates are rounded when they are written, so their steps may differ by this share.
const STEP_TOLERANCE: f64 = 0.01;
/// On a slope, one step is at most so many times the next.
const STEEPEST_CHANGE: f64 = 2.0;

/// Whether the words `top` and `left` are coordinates. `rows` are the first few, each with its word of `left`.
pub fn are_coordinates<'a>(top: &[&[u8]], left: impl Iterator<Item = &'a [u8]> + Clone, rows: &[Vec<&[u8]>]) -> bool {
    let Some(across) = Ordered::of(top.iter().copied()) else { return false };
    let Some(down) = Ordered::of(left) else { return false };
    let (low, high) = range_of(rows.iter().flat_map(|row| row.iter().skip(1)).copied()).into_inner();
    let count = across.0.len() + down.0.len();
    let margin = if count < FEWEST_APART { (high - low).max(0.0) } else { 0.0 };
    if across.0.iter().chain(&down.0).all(|value| !(low - margin..=high + margin).contains(value)) {
        return true;
    }

    let is_orderly = count >= FEWEST_ORDERED || (count >= FEWEST_EVEN && across.is_even() && down.is_even());
    let first_column = once(top[0]).chain(rows.iter().filter_map(|row| row.get(1).copied()));
    let rows_slope =
        rows.iter().all(|row| Ordered::of(row.iter().copied()).is_some_and(|row| row.slopes_like(&across)));
    let column_slopes = Ordered::of(first_column).is_some_and(|column| column.slopes_like(&down));
    is_orderly && !(rows_slope && column_slopes)
}

/// Whether a first row is evenly spaced and apart from the `rows` below, as years are. Alone, that may be chance.
pub fn is_like_an_axis<'a>(top: &[&[u8]], rows: impl FnOnce() -> Vec<Vec<&'a [u8]>>) -> bool {
    let Some(across) = Ordered::of(top.iter().copied()) else { return false };
    if top.len() < FEWEST_ALONE || !across.is_even() {
        return false;
    }
    let rows = rows();
    let range = range_of(rows.iter().flatten().copied());
    let is_ramp = rows.iter().all(|row| Ordered::of(row.iter().copied()).is_some());
    !is_ramp && across.0.iter().all(|value| !range.contains(value))
}

/// From the least of the words that are numbers to the greatest.
fn range_of<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> RangeInclusive<f64> {
    let values = words.filter_map(Notation::any_value);
    values.clone().fold(f64::INFINITY, f64::min)..=values.fold(f64::NEG_INFINITY, f64::max)
}

/// At least two numbers that only rise or only fall.
struct Ordered(Vec<f64>);

impl Ordered {
    fn of<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> Option<Self> {
        Notation::ALL.iter().find_map(|notation| {
            let value = |word| Some(notation.parse(unquoted(word))?.to_f64());
            // Most rows are out of order within a few cells, and are not parsed further.
            let values = words.clone().map(value);
            let is_ordered = values.clone().is_sorted_by(|a, b| a < b) || values.clone().is_sorted_by(|a, b| a > b);
            if !is_ordered {
                return None;
            }
            let values: Vec<f64> = values.collect::<Option<_>>()?;
            (values.len() > 1).then_some(Self(values))
        })
    }

    fn steps(&self) -> impl Iterator<Item = f64> {
        self.0.windows(2).map(|two| two[1] - two[0])
    }

    fn first_step(&self) -> f64 {
        self.0[1] - self.0[0]
    }

    fn is_even(&self) -> bool {
        self.steps().all(|step| (step / self.first_step() - 1.0).abs() <= STEP_TOLERANCE)
    }

    /// Whether it runs the same way as `edge`, and has no jump after its first number.
    fn slopes_like(&self, edge: &Self) -> bool {
        let is_smooth = |next: f64| (1.0 / STEEPEST_CHANGE..=STEEPEST_CHANGE).contains(&(next / self.first_step()));
        self.first_step() * edge.first_step() > 0.0 && self.steps().nth(1).is_none_or(is_smooth)
    }
}
