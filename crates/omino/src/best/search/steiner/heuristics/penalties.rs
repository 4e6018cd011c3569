//! The merit of a region that may break the limits: its score less a penalty for each (augmented Lagrangian).
//!
//! Each limit has a price, and a *stiffness* by which that price rises with the excess. A walk that follows the merit
//! hovers about the limits, and so passes through many regions that just meet them.

use crate::best::model::{Limits, Totals};
use crate::best::search::steiner::network::Network;
use crate::best::search::steiner::params;
use crate::best::search::steiner::relaxation::{Prices, Row};

#[derive(Clone, Copy)]
pub struct Penalties<'a> {
    pub limits: Limits<'a>,
    pub prices: Prices,
    /// What a typical vertex adds to each row.
    units: [f64; 3],
    stiffness: [f64; 3],
    /// One over twice the stiffness.
    softness: [f64; 3],
    /// What a typical vertex weighs, either way.
    pub spread: f64,
}

impl<'a> Penalties<'a> {
    /// Takes its scales from the vertices in and beside a region.
    pub fn new(network: &Network, limits: Limits<'a>, prices: Prices, region: &[u32]) -> Self {
        let prices = prices.with(Row::Perimeter, prices.of(Row::Perimeter).max(0.0));
        let mut count = 0.0;
        let mut weights = 0.0;
        let mut loads = 0.0;
        let near = region.iter().flat_map(|&vertex| network.neighbours(vertex as usize));
        for &vertex in near.filter(|&&vertex| !network.fixed[vertex as usize]) {
            let totals = network.totals[vertex as usize];
            count += totals.size as f64;
            weights += prices.net_gain(totals).abs();
            loads += totals.load.abs() as f64;
        }
        let count = count.max(1.0);
        let spread = (weights / count + prices.of_side(&limits)).max(1.0);
        let units = [(loads / count).max(1.0), 1.0, 2.0];
        let mut penalties = Self { limits, prices, units, stiffness: [0.0; 3], softness: [0.0; 3], spread };
        penalties.stiffen(spread);
        penalties
    }

    /// Makes each price rise by `weight` for a typical vertex, with each typical vertex of excess.
    pub fn stiffen(&mut self, weight: f64) {
        self.stiffness = self.units.map(|unit| weight / (unit * unit));
        self.softness = self.stiffness.map(|stiffness| 0.5 / stiffness);
    }

    /// About how the worth of a vertex at the margin really changes with the size of a region.
    pub fn elastic_stiffness(&self, totals: Totals) -> f64 {
        self.spread * params::ELASTICITY / totals.size as f64
    }

    /// The prices at the margin, for a region with these totals.
    #[inline(always)]
    pub fn marginal(&self, totals: Totals) -> Prices {
        let limits = &self.limits;
        let past = |row: Row, total: i64, limit: i64| {
            self.prices.of(row) + self.stiffness[row as usize] * total.saturating_sub(limit) as f64
        };
        let load = past(Row::Load, totals.load + limits.load_rounding * totals.size, limits.safe_load).max(0.0);
        let size = past(Row::Size, totals.size, limits.most_size).max(0.0)
            + past(Row::Size, totals.size, limits.least_size).min(0.0);
        let perimeter = past(Row::Perimeter, totals.perimeter, limits.most_perimeter(totals.size)).max(0.0);
        Prices([load, size, perimeter])
    }

    #[inline(always)]
    pub fn merit(&self, totals: Totals) -> f64 {
        let Prices(marginal) = self.marginal(totals);
        let penalty: f64 = marginal.iter().zip(self.softness).map(|(price, softness)| price * price * softness).sum();
        self.limits.score(totals) as f64 - penalty
    }

    /// Moves the prices this fraction of the way to those at the margin (the method of multipliers).
    pub fn adapt(&mut self, totals: Totals, rate: f64) {
        let Prices(marginal) = self.marginal(totals);
        for (price, marginal) in self.prices.0.iter_mut().zip(marginal) {
            *price += rate * (marginal - *price);
        }
    }
}
