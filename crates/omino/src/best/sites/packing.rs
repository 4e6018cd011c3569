//! The best few of a list of small sites, exactly: prices on crowds give a bound, and then choices are tried in order
//! of their scores after prices, as long as that bound allows.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use super::candidates::Candidates;
use super::crowds::Crowds;
use super::merit::Merit;
use super::params;
use super::standing::Standing;
use crate::best::model::{Region, Scaling, Units};
use crate::best::stats::Phase;
use crate::{Result, Value};

/// Integer scores are multiplied by up to this, so that prices can be finer than they are.
const MAGNIFICATION: i64 = 1 << 12;

/// A candidate's score after prices, and its number.
type Entry = (i128, usize);

/// Leaves `standing` as it is if the sites are too large to list. `others` bounds the total of all the sites but one.
pub fn pack(standing: &mut Standing, others: Merit, most_units: usize) -> Result<()> {
    let Standing { cells, options, context, .. } = *standing;
    let sides = [cells.rows, cells.cols];
    if options.most_size(sides) / options.blocks().area() > params::LARGEST_LISTED {
        return Ok(());
    }
    let timer = standing.stats.time(Phase::Setup);
    let scaling = Scaling::signed(cells, options.minimize, standing.edge_cost)?;
    let units = Units::new(cells, scaling, options, None, None)?;
    let least = standing.merit.negated().plus_at_most(others).negated();
    let least_score = if least == Merit::NONE {
        i64::MIN
    } else {
        scaling.least_weight(least.score(options.minimize)).max(i64::MIN.into()) as i64
    };
    let Some(mut candidates) =
        Candidates::list(&units, options.masks(sides).as_deref(), least_score, most_units, context)?
    else {
        return Ok(());
    };
    // A list that ends above one of the sites in hand is unlikely to hold any whole set.
    let weakest = standing.sites.iter().map(|site| scaling.least_weight(site.score)).min();
    if candidates.best_unlisted.is_some_and(|score| Some(i128::from(score)) >= weakest) {
        return Ok(());
    }
    let greatest = candidates.scores.iter().map(|score| score.abs()).max().unwrap_or(0);
    let magnification = MAGNIFICATION.min(i64::MAX / greatest.max(1));
    candidates.scores.iter_mut().for_each(|score| *score *= magnification);
    drop(timer);

    let mut packer = Packer {
        standing,
        units: &units,
        scaling,
        magnification: magnification.into(),
        candidates: &candidates,
        unlisted_bound: candidates.best_unlisted.map(|_| i128::MAX),
        cutoff: 0,
        chosen: Vec::new(),
        steps: 0,
        most_steps: 0,
    };
    packer.set_cutoff();
    let (prices, entries) = packer.set_prices();
    let _timer = packer.standing.stats.time(Phase::Branching);
    // Unless the list can prove the best sites, the other searches need most of the time.
    let can_prove = packer.unlisted_bound.is_none_or(|bound| bound < packer.cutoff);
    packer.most_steps = if can_prove { u64::MAX } else { packer.steps + params::HEURISTIC_STEPS };
    if packer.choose(prices, &entries, true).is_continue() {
        packer.tighten(i128::MIN);
    }
    Ok(())
}

struct Packer<'a, 'b> {
    standing: &'a mut Standing<'b>,
    units: &'a Units<'a>,
    scaling: Scaling,
    magnification: i128,
    candidates: &'a Candidates,
    /// On the totals of sites of which one is not listed, if some are not.
    unlisted_bound: Option<i128>,
    /// The least total that is of interest.
    cutoff: i128,
    chosen: Vec<usize>,
    steps: u64,
    most_steps: u64,
}

impl Packer<'_, '_> {
    fn set_cutoff(&mut self) {
        let standing = &self.standing;
        let weight = |merit: Merit| self.scaling.least_weight(merit.score(standing.options.minimize));
        self.cutoff = match standing.merit.0 {
            _ if standing.sites.is_empty() => {
                // No set of sites scores less, so a lower bound proves that there is none.
                let open = (0..self.units.len()).filter(|&unit| self.units.is_open(unit));
                let worst = open.map(|unit| self.units.totals(unit).gain.min(0) - 4 * self.units.limits().edge_cost);
                i128::from(worst.sum::<i64>()) * self.magnification
            }
            Value::Int(_) => (weight(standing.merit) + 1) * self.magnification,
            Value::Float(float) => {
                (weight(Merit((float + standing.negligible_gain()).into())) + 1) * self.magnification
            }
        };
    }

    /// Takes a bound on the totals of listed sites that reach the cutoff.
    fn tighten(&mut self, total: i128) {
        let total = total.max(self.unlisted_bound.unwrap_or(total));
        if self.standing.sites.is_empty() && total < self.cutoff {
            return self.standing.tighten(Merit::NONE);
        }
        if let Ok(weight) = total.max(self.cutoff - 1).div_euclid(self.magnification).try_into() {
            let bound = self.standing.merit_of(self.scaling.to_score(weight, 0));
            self.standing.tighten(bound.plus_at_most(Merit(Value::Int(0))));
        }
    }

    /// The sum of the best prices, and the candidates that they leave, best first.
    fn set_prices(&mut self) -> (i128, Vec<Entry>) {
        let _timer = self.standing.stats.time(Phase::Bounds);
        let count = self.standing.count;
        let mut crowds = Crowds::new(self.units, self.candidates, self.standing.spacing);
        let mut left: Vec<usize> = (0..self.candidates.scores.len()).collect();
        let mut best = (i128::MAX, 0, Vec::new());
        let mut temperature = f64::INFINITY;
        for _ in 0..params::STAGES {
            let (prices, mut entries) = crowds.charge(left.iter().copied());
            let unlisted = self.candidates.best_unlisted.map(|score| i128::from(score) * self.magnification);
            let Some(top) = entries.iter().map(|&(net_score, _)| net_score).max().max(unlisted) else {
                return (0, entries);
            };
            let bound = prices + count as i128 * top;
            self.unlisted_bound = self.unlisted_bound.min(unlisted.map(|unlisted| bound - top + unlisted));
            self.tighten(bound);

            self.leaders(&entries).into_iter().for_each(|(_, candidate)| crowds.take_in_hand(candidate));
            let (_, mut sample) = crowds.charge(crowds.in_hand());
            sample.sort_unstable_by_key(|&entry| Reverse(entry));
            self.try_sample(prices, &sample);
            entries.retain(|&(net_score, _)| bound - top + net_score >= self.cutoff);
            left = entries.iter().map(|&(_, candidate)| candidate).collect();
            if bound < best.0 {
                best = (bound, prices, entries);
            }
            if self.standing.is_over() || left.len() < params::FEW_CANDIDATES {
                break;
            }
            let gap = (best.0 - self.cutoff + 1).max(1) as f64 / count as f64;
            temperature = (temperature * params::COOLING).min(gap / params::TEMPERATURE_DIVISOR);
            crowds.improve(count, temperature);
        }
        let (_, prices, mut entries) = best;
        entries.sort_unstable_by_key(|&entry| Reverse(entry));
        (prices, entries)
    }

    /// For each unit the best entry that holds it, which makes a sample from all over the grid. Only the best are kept.
    fn leaders(&self, entries: &[Entry]) -> Vec<Entry> {
        let mut leaders = vec![None; self.units.len()];
        for &entry in entries {
            for &unit in self.candidates.units_of(entry.1) {
                leaders[unit as usize] = leaders[unit as usize].max(Some(entry));
            }
        }
        let mut leaders: Vec<Entry> = leaders.into_iter().flatten().collect();
        leaders.sort_unstable_by_key(|&entry| Reverse(entry));
        leaders.dedup();
        leaders.truncate(params::ADDED_PER_SITE * self.standing.count);
        leaders
    }

    /// Looks for better sites among a few candidates: greedily from each of the best, and then in order.
    fn try_sample(&mut self, prices: i128, sample: &[Entry]) {
        for &(_, first) in sample.iter().take(params::GREEDY_STARTS) {
            self.chosen = vec![first];
            for &(_, candidate) in sample {
                if self.chosen.len() < self.standing.count
                    && !self.chosen.iter().any(|&other| self.conflict(candidate, other))
                {
                    self.chosen.push(candidate);
                }
            }
            if self.chosen.len() == self.standing.count {
                self.offer();
            }
        }
        self.chosen.clear();
        self.most_steps = self.steps + params::TRIAL_STEPS;
        _ = self.choose(prices, sample, false);
    }

    /// Tries each way to complete the chosen sites from `entries`, which fit beside them and are best first. `total` is
    /// the prices and the chosen sites' scores after them. It breaks if it does not get to the end.
    fn choose(&mut self, total: i128, entries: &[Entry], is_reported: bool) -> ControlFlow<()> {
        let missing = (self.standing.count - self.chosen.len()) as i128;
        for (place, &(net_score, candidate)) in entries.iter().enumerate() {
            let bound = total + missing * net_score;
            if bound < self.cutoff {
                break;
            }
            if is_reported {
                self.standing.stats.count_node();
                self.tighten(bound);
            }
            self.chosen.push(candidate);
            let outcome = if missing == 1 {
                self.offer();
                self.count_steps(1)
            } else {
                let least = self.cutoff - total - (missing - 1) * net_score;
                let later = &entries[place + 1..];
                let later = &later[..later.partition_point(|&(net_score, _)| net_score >= least)];
                let fitting: Vec<Entry> =
                    later.iter().copied().filter(|&(_, other)| !self.conflict(candidate, other)).collect();
                match self.count_steps(later.len() as u64 + 1) {
                    ControlFlow::Continue(()) => self.choose(total + net_score, &fitting, false),
                    stop => stop,
                }
            };
            self.chosen.pop();
            outcome?;
        }
        ControlFlow::Continue(())
    }

    fn count_steps(&mut self, steps: u64) -> ControlFlow<()> {
        let is_check_due = self.steps % params::STEPS_PER_CLOCK_CHECK + steps >= params::STEPS_PER_CLOCK_CHECK;
        self.steps += steps;
        if self.steps > self.most_steps || (is_check_due && self.standing.is_over()) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn conflict(&self, one: usize, other: usize) -> bool {
        let side = self.units.blocks.side;
        let cols = self.units.cols as u32;
        let cells_between = |one: u32, other: u32| (one.abs_diff(other) as usize * side).saturating_sub(side - 1);
        let is_near = |one: u32, other: u32| {
            self.standing
                .spacing
                .is_near([cells_between(one / cols, other / cols), cells_between(one % cols, other % cols)])
        };
        let others = self.candidates.units_of(other);
        self.candidates.units_of(one).iter().any(|&unit| others.iter().any(|&other| is_near(unit, other)))
    }

    fn offer(&mut self) {
        let total: i128 = self.chosen.iter().map(|&candidate| i128::from(self.candidates.scores[candidate])).sum();
        if total >= self.cutoff {
            let site = |&candidate: &usize| -> Region {
                let units = self.candidates.units_of(candidate).iter().map(|&unit| unit as usize);
                self.standing.region(self.units.cells_of(units))
            };
            let sites = self.chosen.iter().map(site).collect();
            self.standing.offer(sites);
            self.set_cutoff();
            // Weights are rounded up, so these very sites may still reach it.
            self.cutoff = self.cutoff.max(total + 1);
        }
    }
}
