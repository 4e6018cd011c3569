//! What the quotas have to remember about the cells taken so far, as one small number: a *quota state*.
//!
//! Each quota that can bind has a counter, and a quota state has their values as its digits.

use std::collections::BTreeSet;

use crate::count::board::Board;

/// Counts the cells taken of some classes.
struct QuotaCounter {
    class: usize,
    /// Whether it counts the cells of every other class instead.
    inverted: bool,
    /// What it must reach.
    least: usize,
    /// Its highest value.
    limit: usize,
    /// Whether it stays at its limit when it would pass it, rather than fail.
    saturates: bool,
}

/// A counter in one quota state.
struct Digit<'a> {
    counter: &'a QuotaCounter,
    value: usize,
    /// What one more adds to the quota state.
    place_value: usize,
}

/// The quota states that a choice moves on by the same amount.
pub struct Shift {
    pub by: usize,
    /// All ones for each such state and zero for the others, repeated for each size.
    pub mask: Vec<u64>,
}

pub struct QuotaStates {
    counters: Vec<QuotaCounter>,
}

impl QuotaStates {
    /// A quota may lean on the board's sizes only if the sweep enforces them, that is, if it `is_sized`.
    pub fn new(board: &Board, is_sized: bool) -> Self {
        let sizes = if is_sized { board.sizes.clone() } else { 1..=usize::MAX };
        let largest = *sizes.end();
        let mut counters = Vec::new();
        for (class, quota) in board.quotas.iter().enumerate() {
            let plain =
                QuotaCounter { class, inverted: false, least: quota.least, limit: quota.most, saturates: false };
            if quota.most < largest.min(quota.available) {
                counters.push(plain);
            } else if *sizes.start() == largest && 2 * quota.least > largest {
                // The other cells are fewer, so they need fewer states.
                counters.push(QuotaCounter { inverted: true, least: 0, limit: largest - quota.least, ..plain });
            } else if quota.least > 0 {
                counters.push(QuotaCounter { limit: quota.least, saturates: true, ..plain });
            }
        }
        Self { counters }
    }

    /// How many there are, if that is not too large. State 0 has taken nothing.
    pub fn count(&self) -> usize {
        self.counters.iter().fold(1, |count: usize, counter| count.saturating_mul(counter.limit + 1))
    }

    fn digits(&self, state: usize) -> impl Iterator<Item = Digit<'_>> {
        let mut next_place_value = 1;
        self.counters.iter().map(move |counter| {
            let place_value = next_place_value;
            next_place_value *= counter.limit + 1;
            Digit { counter, value: state / place_value % (counter.limit + 1), place_value }
        })
    }

    /// The state after taking a cell of this class, if the quotas allow it.
    pub fn after(&self, state: usize, class: usize) -> Option<usize> {
        let mut after = state;
        for Digit { counter, value, place_value } in self.digits(state) {
            let counts_it = (counter.class == class) != counter.inverted;
            if counts_it && value < counter.limit {
                after += place_value;
            } else if counts_it && !counter.saturates {
                return None;
            }
        }
        Some(after)
    }

    pub fn is_met(&self, state: usize) -> bool {
        self.digits(state).all(|digit| digit.value >= digit.counter.least)
    }

    /// [`after`](Self::after) as vector work on so many `sizes`, for taking a cell of a class or for skipping one.
    pub fn shifts(&self, class: Option<usize>, sizes: usize) -> Vec<Shift> {
        let amount_of = |state: usize| match class {
            Some(class) => self.after(state, class).map(|after| after - state),
            None => Some(0),
        };
        let amounts: Vec<_> = (0..self.count()).map(amount_of).collect();
        let distinct: BTreeSet<_> = amounts.iter().flatten().copied().collect();
        let shift = |by: usize| {
            let mask: Vec<_> = amounts.iter().map(|&amount| if amount == Some(by) { u64::MAX } else { 0 }).collect();
            Shift { by, mask: mask.repeat(sizes) }
        };
        distinct.into_iter().map(shift).collect()
    }
}
