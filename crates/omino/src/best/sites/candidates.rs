//! Every small site that scores enough to be among the best, in a list.

use std::ops::ControlFlow;

use ndarray::Array2;

use super::params;
use crate::Result;
use crate::best::model::{Limits, Totals, Units};
use crate::best::placement::{RowSums, Stencil};
use crate::control::Context;

#[derive(Default)]
pub struct Candidates {
    units: Vec<u32>,
    ends: Vec<u32>,
    pub scores: Vec<i64>,
    /// If there was no room for all: no site that was left out scores more.
    pub best_unlisted: Option<i64>,
}

impl Candidates {
    /// All that score at least `least_score`, or the best that `most_units` has room for. `None` if listing takes too long.
    pub fn list(
        units: &Units,
        masks: Option<&[Array2<bool>]>,
        least_score: i64,
        most_units: usize,
        context: &Context,
    ) -> Result<Option<Self>> {
        let most_units = most_units.min(context.control.memory() as usize / Lister::BYTES_PER_UNIT);
        let mut lister = Lister {
            units,
            limits: units.limits(),
            context,
            least_score,
            most_units,
            found: Self::default(),
            held: Vec::new(),
            is_seen: Vec::new(),
            is_held: Vec::new(),
            untried: Vec::new(),
            steps: 0,
        };
        let outcome = match masks {
            Some(masks) => lister.place_shapes(&RowSums::new(units, context.control)?, masks),
            None => lister.grow_from_each_unit(),
        };
        Ok(outcome.is_continue().then_some(lister.found))
    }

    fn push(&mut self, units: &[u32], score: i64) {
        self.units.extend(units);
        self.ends.push(self.units.len() as u32);
        self.scores.push(score);
    }

    /// Returns the best score among those that go.
    fn drop_worse_half(&mut self) -> i64 {
        let (_, &mut median, _) = self.scores.clone().select_nth_unstable(self.scores.len() / 2);
        let all = std::mem::replace(self, Self { best_unlisted: Some(median), ..Self::default() });
        for (candidate, &score) in all.scores.iter().enumerate().filter(|&(_, &score)| score > median) {
            self.push(all.units_of(candidate), score);
        }
        median
    }

    #[inline(always)]
    pub fn units_of(&self, candidate: usize) -> &[u32] {
        let start = if candidate == 0 { 0 } else { self.ends[candidate - 1] };
        &self.units[start as usize..self.ends[candidate] as usize]
    }
}

struct Lister<'a> {
    units: &'a Units<'a>,
    limits: Limits<'a>,
    context: &'a Context<'a>,
    least_score: i64,
    most_units: usize,
    found: Candidates,
    /// The site in hand.
    held: Vec<u32>,
    is_held: Vec<bool>,
    /// Units that it has had the choice of.
    is_seen: Vec<bool>,
    untried: Vec<u32>,
    steps: u64,
}

impl Lister<'_> {
    /// With what packing keeps of each candidate, if it has only one unit.
    const BYTES_PER_UNIT: usize = 64;

    fn count_step(&mut self) -> ControlFlow<()> {
        self.steps += 1;
        let is_out_of_time = self.steps.is_multiple_of(params::STEPS_PER_CLOCK_CHECK) && self.context.should_stop();
        let is_too_long = self.steps > params::MOST_LISTING_STEPS;
        if is_out_of_time || is_too_long { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn keep_if_good(&mut self, totals: Totals) {
        let score = self.limits.score(totals);
        if score >= self.least_score && self.limits.may_allow(totals) {
            self.found.push(&self.held, score);
            if self.found.units.len() > self.most_units {
                self.least_score = self.found.drop_worse_half() + 1;
            }
        }
    }

    fn place_shapes(&mut self, sums: &RowSums, masks: &[Array2<bool>]) -> ControlFlow<()> {
        for stencil in masks.iter().map(Stencil::new) {
            for (corner, totals) in sums.rows_for(&stencil).flat_map(|row| sums.places(&stencil, row)) {
                if self.limits.score(totals) >= self.least_score {
                    self.held = stencil.units_at(corner, self.units.cols).map(|unit| unit as u32).collect();
                    self.keep_if_good(totals);
                    self.count_step()?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Each site grows from its best unit, whose gain then bounds those of the others.
    fn grow_from_each_unit(&mut self) -> ControlFlow<()> {
        let units = self.units;
        self.is_seen = vec![false; units.len()];
        self.is_held = vec![false; units.len()];
        let is_hopeful = |&unit: &usize| {
            units.is_open(unit) && self.best_score(Totals::default(), units.totals(unit).gain) >= self.least_score
        };
        let mut firsts: Vec<usize> = (0..units.len()).filter(is_hopeful).collect();
        firsts.sort_unstable_by_key(|&unit| -units.totals(unit).gain);
        for first in firsts {
            // It stays seen, so later sites leave it out.
            self.is_seen[first] = true;
            self.untried = vec![first as u32];
            self.grow(0, Totals::default(), units.totals(first).gain)?;
        }
        ControlFlow::Continue(())
    }

    /// No site that holds these units scores more, if no other gains more than `most_gain`.
    fn best_score(&self, totals: Totals, most_gain: i64) -> i64 {
        let size = if most_gain > 0 { self.limits.most_size } else { self.limits.least_size.max(1) };
        totals.gain.saturating_add(most_gain.saturating_mul((size - totals.size).max(0)))
    }

    /// Adds each of the untried units from `first` on, and leaves out those before it (Redelmeier, 1981).
    fn grow(&mut self, first: usize, totals: Totals, most_gain: i64) -> ControlFlow<()> {
        let units = self.units;
        let end = self.untried.len();
        for place in first..end {
            self.count_step()?;
            let unit = self.untried[place] as usize;
            let mut grown = totals + units.totals(unit);
            if self.best_score(grown, most_gain) < self.least_score {
                continue;
            }
            if self.limits.heeds_perimeter() {
                let shared = units.neighbours(unit).filter(|&(other, shares_side)| shares_side && self.is_held[other]);
                grown = grown.sharing(shared.count() as i64);
            }
            self.held.push(unit as u32);
            self.keep_if_good(grown);
            if grown.size < self.limits.most_size {
                self.is_held[unit] = true;
                let fresh =
                    units.neighbours(unit).filter(|&(other, _)| !std::mem::replace(&mut self.is_seen[other], true));
                self.untried.extend(fresh.map(|(other, _)| other as u32));
                self.grow(place + 1, grown, most_gain)?;
                self.untried.drain(end..).for_each(|other| self.is_seen[other as usize] = false);
                self.is_held[unit] = false;
            }
            self.held.pop();
        }
        ControlFlow::Continue(())
    }
}
