//! Prices on crowds, which a listed site pays once for each that it touches.
//!
//! At most one site touches a crowd, so the total is at most all the prices plus the sites' scores after prices. The
//! prices are set so that, if sites were drawn with odds that grow with those scores, no crowd would be touched more than
//! once on average (iterative scaling). As the odds get steeper, that tends to the least bound.

use std::collections::{BTreeMap, HashMap};

use super::candidates::Candidates;
use super::params;
use super::spacing::{Point, Spacing};
use crate::best::model::Units;
use crate::bits::ones;

const WORD_BITS: usize = u64::BITS as usize;

pub struct Crowds<'a> {
    units: &'a Units<'a>,
    candidates: &'a Candidates,
    spacing: Spacing,
    /// The numbers of the crowds that some candidate in hand has touched.
    numbers: HashMap<Point, u32>,
    /// For each unit of such a candidate, its crowds.
    of_units: HashMap<u32, Vec<u32>>,
    centres: Vec<Point>,
    prices: Vec<f64>,
    /// The candidates that set the prices, each with its crowds.
    in_hand: BTreeMap<usize, Vec<u32>>,
}

impl<'a> Crowds<'a> {
    pub fn new(units: &'a Units, candidates: &'a Candidates, spacing: Spacing) -> Self {
        Self {
            units,
            candidates,
            spacing,
            numbers: HashMap::new(),
            of_units: HashMap::new(),
            centres: Vec::new(),
            prices: Vec::new(),
            in_hand: BTreeMap::new(),
        }
    }

    /// Along each axis, how far a crowd reaches in half cells.
    fn extent(&self) -> [usize; 2] {
        self.spacing.extent([self.units.rows, self.units.cols].map(|units| units * self.units.blocks.side))
    }

    fn touches(&self, unit: usize, centre: Point) -> bool {
        let side = self.units.blocks.side;
        let place = self.units.place(unit);
        let steps = |axis: usize| {
            let first = 2 * side * place[axis];
            centre[axis].abs_diff(centre[axis].clamp(first, first + 2 * (side - 1)))
        };
        self.spacing.is_near([steps(0), steps(1)])
    }

    fn centres_round(&self, unit: usize) -> impl Iterator<Item = Point> {
        let side = self.units.blocks.side;
        let place = self.units.place(unit);
        let extent = self.extent();
        let [rows, cols] = [0, 1].map(|axis| {
            let step = ((2 * extent[axis] + 1) as f64 / params::CROWDS_ACROSS).ceil().max(side as f64) as usize;
            let first = (2 * side * place[axis]).saturating_sub(extent[axis]).next_multiple_of(step);
            (first..=2 * side * (place[axis] + 1) - 2 + extent[axis]).step_by(step)
        });
        let centres = rows.flat_map(move |row| cols.clone().map(move |col| [row, col]));
        centres.filter(move |&centre| self.touches(unit, centre))
    }

    pub fn take_in_hand(&mut self, candidate: usize) {
        if self.in_hand.contains_key(&candidate) {
            return;
        }
        let mut crowds = Vec::new();
        for &unit in self.candidates.units_of(candidate) {
            if !self.of_units.contains_key(&unit) {
                let centres: Vec<Point> = self.centres_round(unit as usize).collect();
                let numbers = centres.into_iter().map(|centre| self.number_of(centre)).collect();
                self.of_units.insert(unit, numbers);
            }
            crowds.extend(&self.of_units[&unit]);
        }
        crowds.sort_unstable();
        crowds.dedup();
        self.in_hand.insert(candidate, crowds);
    }

    pub fn in_hand(&self) -> impl Iterator<Item = usize> {
        self.in_hand.keys().copied()
    }

    fn number_of(&mut self, centre: Point) -> u32 {
        *self.numbers.entry(centre).or_insert_with(|| {
            self.centres.push(centre);
            self.prices.push(0.0);
            self.centres.len() as u32 - 1
        })
    }

    /// Moves the prices towards the best for `count` sites, of which there must be at least two.
    pub fn improve(&mut self, count: usize, temperature: f64) {
        let net_score = |(candidate, crowds): (&usize, &Vec<u32>)| {
            self.candidates.scores[*candidate] as f64
                - crowds.iter().map(|&crowd| self.prices[crowd as usize]).sum::<f64>()
        };
        let net_scores: Vec<f64> = self.in_hand.iter().map(net_score).collect();
        let best = net_scores.iter().copied().fold(f64::MIN, f64::max);
        let mut odds = Vec::new();
        let mut touching = vec![Vec::new(); self.prices.len()];
        let mut deficits = net_scores.iter().map(|net_score| (best - net_score) / temperature);
        self.in_hand.retain(|_, crowds| {
            let deficit = deficits.next().unwrap_or(f64::INFINITY);
            let has_say = deficit < params::NEGLIGIBLE_TEMPERATURES;
            if has_say {
                crowds.iter().for_each(|&crowd| touching[crowd as usize].push(odds.len() as u32));
                odds.push((-deficit).exp());
            }
            has_say
        });

        for _ in 0..params::SWEEPS_PER_STAGE {
            let mut total: f64 = odds.iter().sum();
            odds.iter_mut().for_each(|odds| *odds /= total);
            total = 1.0;
            for (price, touching) in self.prices.iter_mut().zip(&touching) {
                let inside: f64 = touching.iter().map(|&site| odds[site as usize]).sum();
                if *price == 0.0 && inside * count as f64 <= total {
                    continue;
                }
                let outside = total - inside;
                let wanted = if outside > 0.0 { (inside * (count - 1) as f64 / outside).ln() } else { f64::INFINITY };
                let rise = wanted.clamp(-params::LONGEST_MOVE, params::LONGEST_MOVE).max(-*price / temperature);
                *price = (*price + rise * temperature).max(0.0);
                let factor = (-rise).exp();
                touching.iter().for_each(|&site| odds[site as usize] *= factor);
                total = outside.max(0.0) + inside * factor;
            }
        }
    }

    /// The sum of the prices as whole numbers, and each of these candidates with its score after those.
    pub fn charge(&self, candidates: impl Iterator<Item = usize>) -> (i128, Vec<(i128, usize)>) {
        let whole = self.centres.iter().zip(&self.prices).map(|(&centre, &price)| (centre, price as i128));
        let mut priced: Vec<(Point, i128)> = whole.filter(|&(_, price)| price > 0).collect();
        // In this order, the crowds of a candidate lie in a few words of a bit set.
        priced.sort_unstable();
        let mut of_units: Vec<Option<(usize, Vec<u64>)>> = vec![None; self.units.len()];
        let bits_of = |unit: usize| {
            let numbers = self
                .centres_round(unit)
                .filter_map(|centre| priced.binary_search_by_key(&centre, |crowd| crowd.0).ok());
            let numbers: Vec<usize> = numbers.collect();
            let first_word = numbers.first().map_or(0, |number| number / WORD_BITS);
            let mut words = vec![0; numbers.last().map_or(0, |number| number / WORD_BITS + 1 - first_word)];
            numbers.iter().for_each(|number| words[number / WORD_BITS - first_word] |= 1 << (number % WORD_BITS));
            (first_word, words)
        };

        let mut touched = vec![0u64; priced.len().div_ceil(WORD_BITS)];
        let net_score = |candidate: usize| {
            let mut first = usize::MAX;
            let mut end = 0;
            for unit in self.candidates.units_of(candidate).iter().map(|&unit| unit as usize) {
                let (first_word, words) = of_units[unit].get_or_insert_with(|| bits_of(unit));
                if !words.is_empty() {
                    touched[*first_word..].iter_mut().zip(&*words).for_each(|(all, own)| *all |= own);
                    first = first.min(*first_word);
                    end = end.max(*first_word + words.len());
                }
            }
            let mut net_score = i128::from(self.candidates.scores[candidate]);
            for (index, word) in touched.iter_mut().enumerate().take(end).skip(first) {
                ones(std::mem::take(word)).for_each(|bit| net_score -= priced[index * WORD_BITS + bit].1);
            }
            (net_score, candidate)
        };
        let net_scores = candidates.map(net_score).collect();
        (priced.iter().map(|&(_, price)| price).sum(), net_scores)
    }
}
