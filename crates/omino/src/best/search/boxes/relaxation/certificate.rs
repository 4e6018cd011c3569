//! The bound that an iterate proves. It holds for any iterate, and allows for all of its own rounding.
//!
//! The lines of one axis are *priced*: their flows stand in for the perimeter along them, and their bonuses for the
//! cell that each forced one holds. What is left falls apart into the lines of the other axis, which are *solved*:
//! the best set of runs in a line, at two sides a run, is a recurrence with two states. A connected region has a run
//! in each of some consecutive lines, so the best such stretch that the family allows gives the bound.
//!
//! **Rounding.** Rounding and `max` are monotone, so a computed value is at least the rounded sum of the terms of any
//! region that it covers. A sum with `n` roundings on each term is off by at most `n * EPSILON` times the sum of the
//! terms' magnitudes, which is twice the positive terms less the sum itself. The allowance adds that.

use std::collections::VecDeque;

use omino_machine::dispatch;

use super::barrier_terms::BarrierTerms;
use super::gains::Gains;
use super::iterate::Iterate;
use super::plane::{at_least, capped};
use crate::best::search::boxes::family::{COLS, Extent, FIRST, Interval, LAST, ROWS};
use crate::best::search::boxes::patch::LANES;
use crate::best::search::boxes::problem::Problem;

/// A term is rounded at most this often for each line of the window, and for as many lines again as [`EXTRA_LINES`].
const ROUNDINGS_PER_LINE: usize = 4;
const EXTRA_LINES: usize = 8;

/// The recurrence of one line, over the cells so far.
#[derive(Clone, Copy)]
struct Runs {
    /// The best set of runs whose last one holds the latest cell.
    open: f64,
    /// The best set of at least one run that ends before the latest cell.
    closed: f64,
}

impl Runs {
    const NONE: Self = Self { open: f64::NEG_INFINITY, closed: f64::NEG_INFINITY };

    /// `discount` is that of the side before the cell, if any side has one.
    #[inline(always)]
    fn then(self, gain: f64, run_cost: f64, discount: Option<f64>) -> Self {
        let discounted = |value: f64| discount.map_or(value, |discount| value + discount);
        let new_run = discounted(at_least(self.closed, 0.0) - run_cost);
        Self { open: at_least(self.open, new_run) + gain, closed: at_least(self.closed, discounted(self.open)) }
    }
}

#[derive(Default)]
pub struct Certificate {
    /// [`Runs::open`] of each solved line.
    open: Vec<f64>,
    /// [`Runs::closed`] of each solved line.
    closed: Vec<f64>,
    /// The reduced gains of a few rows.
    row_gains: Vec<f64>,
    /// The sum of the solved lines before each one, and of them all.
    sums: Vec<f64>,
    /// The grid's number of the first solved line.
    first_line: i64,
    /// The terms that all regions share, with the allowance for rounding.
    constant: f64,
    /// The score that gains count from.
    origin: i64,
    barriers: BarrierTerms,
}

impl Certificate {
    /// Solves the lines of `axis`.
    pub fn compute(&mut self, problem: &Problem, iterate: &Iterate, gains: &mut Gains, axis: usize) {
        let size = problem.size as f64;
        let edge_cost = problem.edge_cost() as f64;
        let price = f64::from(iterate.price).max(edge_cost);
        let threshold = f64::from(iterate.threshold);
        let max_perimeter = problem.max_perimeter as f64;

        // An included cell gets a gain that pays for any flows and a run, and every region pays the difference back.
        let sure_gain = gains.highest.max(threshold + 4.0 * price);
        let mut payback = 0.0;
        for &slot in &gains.included {
            gains.precise[slot] = sure_gain;
            payback += sure_gain - (gains.patch.weights[slot] - iterate.offset) as f64;
        }
        let priced = &iterate.lines[1 - axis];
        let mut highest_bonus = 0.0f64;
        for line in priced.forced.clone() {
            let bonus = f64::from(priced.bonuses[line]);
            payback += 2.0 * (price - f64::from(priced.caps[line])) + bonus;
            highest_bonus = highest_bonus.max(bonus);
        }
        self.barriers.add(iterate, &mut gains.precise, axis);
        self.constant = size * threshold + (price - edge_cost) * max_perimeter - payback + self.barriers.constant;
        self.origin = iterate.offset * problem.size as i64;
        self.first_line = iterate.frame.window[axis].start as i64;

        dispatch!(problem.model.context.control.level(), _simd => match (axis, iterate.barriers.each.is_empty()) {
            (ROWS, true) => self.solve_rows::<false>(iterate, &gains.precise, 2.0 * price),
            (ROWS, false) => self.solve_rows::<true>(iterate, &gains.precise, 2.0 * price),
            (_, true) => self.solve_cols::<false>(iterate, &gains.precise, 2.0 * price),
            (_, false) => self.solve_cols::<true>(iterate, &gains.precise, 2.0 * price),
        });
        self.barriers.take_back(&mut gains.precise);
        let line_magnitudes = self.add_up_lines(iterate.lines[axis].len, problem.cutoff());

        let positive_terms =
            size * (sure_gain + threshold.abs() + highest_bonus + 2.0 * price) + self.barriers.magnitude;
        let constant_terms = size * (threshold.abs() + sure_gain) + 2.0 * price * max_perimeter + payback;
        let roundings = ROUNDINGS_PER_LINE * (iterate.frame.height() + iterate.frame.width() + EXTRA_LINES);
        let allowance = (roundings + gains.included.len() + self.barriers.roundings) as f64 * f64::EPSILON;
        self.constant += allowance * (2.0 * positive_terms + constant_terms + 2.0 * line_magnitudes);
    }

    #[inline(always)]
    fn solve_cols<const HAS_BARRIERS: bool>(&mut self, iterate: &Iterate, gains: &[f64], run_cost: f64) {
        let rows = &iterate.lines[ROWS];
        let width = iterate.frame.stride;
        self.start_lines(width);
        let open = &mut self.open[..width];
        let closed = &mut self.closed[..width];
        // The padding below closes the last runs.
        for row in 0..=rows.len {
            let start = iterate.frame.row_start(row);
            let gains = &gains[start..][..width];
            let left_flows = &iterate.left_flows[start..][..width];
            let right_flows = &iterate.left_flows[start + 1..][..width];
            let discounts = HAS_BARRIERS.then(|| &self.barriers.discounts[start..][..width]);
            let cap = rows.caps[row];
            let row_gain = f64::from(rows.bonuses[row]) - f64::from(iterate.threshold);
            for col in 0..width {
                let divergence = f64::from(capped(right_flows[col], cap)) - f64::from(capped(left_flows[col], cap));
                let runs = Runs { open: open[col], closed: closed[col] };
                let runs =
                    runs.then(gains[col] + row_gain + divergence, run_cost, discounts.map(|discounts| discounts[col]));
                open[col] = runs.open;
                closed[col] = runs.closed;
            }
        }
    }

    /// Several rows go together, since each cell of a row waits for the one before.
    #[inline(always)]
    fn solve_rows<const HAS_BARRIERS: bool>(&mut self, iterate: &Iterate, gains: &[f64], run_cost: f64) {
        let height = iterate.frame.height();
        let width = iterate.frame.stride;
        let caps = &iterate.lines[COLS].caps[..width];
        let bonuses = &iterate.lines[COLS].bonuses[..width];
        let threshold = f64::from(iterate.threshold);
        self.start_lines(height.next_multiple_of(LANES));
        self.row_gains.resize(LANES * width, 0.0);
        for first_row in (0..height).step_by(LANES) {
            for (row, out) in (first_row..height).zip(self.row_gains.chunks_exact_mut(width)) {
                let start = iterate.frame.row_start(row);
                let gains = &gains[start..][..width];
                let top_flows = &iterate.top_flows[start..][..width];
                let bottom_flows = &iterate.top_flows[start + width..][..width];
                for col in 0..width {
                    let cap = caps[col];
                    let divergence = f64::from(capped(bottom_flows[col], cap)) - f64::from(capped(top_flows[col], cap));
                    out[col] = gains[col] + (f64::from(bonuses[col]) - threshold) + divergence;
                }
            }
            let rows: [&[f64]; LANES] = std::array::from_fn(|lane| &self.row_gains[lane * width..][..width]);
            let start_of = |lane: usize| iterate.frame.row_start(height.min(first_row + lane));
            let discounts: Option<[&[f64]; LANES]> =
                HAS_BARRIERS.then(|| std::array::from_fn(|lane| &self.barriers.discounts[start_of(lane)..][..width]));
            let mut open = [Runs::NONE.open; LANES];
            let mut closed = [Runs::NONE.closed; LANES];
            for col in 0..width {
                for (lane, row) in rows.iter().enumerate() {
                    let discount = discounts.map(|discounts| discounts[lane][col]);
                    let runs = Runs { open: open[lane], closed: closed[lane] }.then(row[col], run_cost, discount);
                    open[lane] = runs.open;
                    closed[lane] = runs.closed;
                }
            }
            self.open[first_row..][..LANES].copy_from_slice(&open);
            self.closed[first_row..][..LANES].copy_from_slice(&closed);
        }
    }

    fn start_lines(&mut self, lines: usize) {
        self.open.clear();
        self.open.resize(lines, Runs::NONE.open);
        self.closed.clear();
        self.closed.resize(lines, Runs::NONE.closed);
    }

    /// Fills `sums`, and returns the sum of the lines' magnitudes.
    fn add_up_lines(&mut self, lines: usize, cutoff: i64) -> f64 {
        // Every line ends in padding, which closes its last run.
        let values = self.open.iter().zip(&self.closed).take(lines).map(|(&open, &closed)| at_least(open, closed));
        // A line that rules out all its stretches is raised to where it still does, which keeps the sums finite.
        let positive: f64 = values.clone().map(|value| at_least(value, 0.0)).sum();
        let lead = self.constant + positive - cutoff.saturating_sub(self.origin) as f64;
        let floor = -2.0 * lead.abs() - positive - 1.0;

        let mut sum = 0.0;
        let mut magnitudes = 0.0;
        self.sums.clear();
        self.sums.push(sum);
        for value in values.map(|value| at_least(value, floor)) {
            sum += value;
            magnitudes += value.abs();
            self.sums.push(sum);
        }
        magnitudes
    }

    /// No region scores more whose lines along the solved axis are within `extent`.
    pub fn bound(&self, extent: &Extent) -> i64 {
        let mut best = f64::NEG_INFINITY;
        self.for_each_position(extent, FIRST, |_, stretch| best = at_least(stretch, best));
        self.to_score(best)
    }

    /// Without the outermost positions of either end at which no region reaches the cutoff.
    pub fn shaved(&self, extent: &Extent, cutoff: i64) -> Extent {
        let ends = [FIRST, LAST].map(|end| {
            let mut kept = Interval::new(extent.ends[end].high + 1, extent.ends[end].low - 1);
            self.for_each_position(extent, end, |line, stretch| {
                if self.to_score(stretch) >= cutoff {
                    kept = Interval::new(kept.low.min(line), line);
                }
            });
            kept
        });
        Extent { ends, ..*extent }
    }

    /// Multipliers that are not finite prove nothing.
    fn to_score(&self, stretch: f64) -> i64 {
        if self.constant.is_finite() {
            self.origin.saturating_add((self.constant + stretch).floor() as i64)
        } else {
            i64::MAX
        }
    }

    /// Gives `visit` each line of one end, in order, with the best sum of a stretch that ends there.
    fn for_each_position(&self, extent: &Extent, end: usize, mut visit: impl FnMut(i64, f64)) {
        // A stretch is the sum of the parts of its two ends.
        let part = |end: usize, line: i64| {
            let before = (line - self.first_line) as usize;
            if end == FIRST { -self.sums[before] } else { self.sums[before + 1] }
        };
        let other_end = 1 - end;
        let partners = extent.ends[other_end];
        let Interval { low: shortest, high: longest } = extent.length;
        let reach = if end == FIRST { [shortest - 1, longest - 1] } else { [1 - longest, 1 - shortest] };

        // The partners within reach that no later one beats, best first.
        let mut leaders = VecDeque::<(i64, f64)>::new();
        let mut next = partners.low;
        for line in extent.ends[end].low..=extent.ends[end].high {
            while next <= partners.high.min(line + reach[1]) {
                let value = part(other_end, next);
                while leaders.back().is_some_and(|&(_, earlier)| earlier <= value) {
                    leaders.pop_back();
                }
                leaders.push_back((next, value));
                next += 1;
            }
            while leaders.front().is_some_and(|&(partner, _)| partner < line + reach[0]) {
                leaders.pop_front();
            }
            if let Some(&(_, value)) = leaders.front() {
                visit(line, part(end, line) + value);
            }
        }
    }
}
