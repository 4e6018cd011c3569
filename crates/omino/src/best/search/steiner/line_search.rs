//! The search for the price of one limit that gives the least bound.
//!
//! The bound is roughly convex in the price, and its slope is the room that the support leaves under the limit. Steps
//! grow until the slope changes sign, and then aim at where the two tangents meet.

use super::network::Network;
use super::params;
use super::reach::Binding;
use super::relaxation::{Prices, Row};
use crate::best::model::{Limits, Totals};

#[derive(Clone, Copy)]
pub struct Probe {
    pub price: f64,
    pub bound: f64,
    pub slope: f64,
}

pub struct LineSearch {
    allowed: [f64; 2],
    /// The nearest probes whose prices are too low and too high.
    bracket: [Option<Probe>; 2],
    longest_step: f64,
    /// What the step that would just reach the cutoff is multiplied by.
    boldness: f64,
}

impl LineSearch {
    pub fn new(network: &Network, limits: &Limits, prices: Prices, row: Row) -> Self {
        let free = || (0..network.len()).filter(|&vertex| !network.fixed[vertex]).map(|vertex| network.totals[vertex]);
        let weights: f64 = free().map(|totals| prices.net_gain(totals).abs() + limits.edge_cost as f64).sum();
        let amounts: f64 = free().map(|totals| row.of(totals).abs() as f64).sum();
        let longest_step = params::FIRST_STEP_FRACTION * weights.max(1.0) / amounts.max(1.0);
        Self { allowed: row.allowed_prices(limits), bracket: [None; 2], longest_step, boldness: params::FIRST_BOLDNESS }
    }

    /// The price to try next, unless it promises to lower the bound by less than `least_fall`.
    pub fn next(&mut self, probe: Probe, gap: f64, least_fall: f64) -> Option<f64> {
        if probe.slope == 0.0 {
            return None;
        }
        self.bracket[usize::from(probe.slope > 0.0)] = Some(probe);
        if let [Some(low), Some(high)] = self.bracket {
            return between(low, high, least_fall);
        }
        let length = (self.boldness * gap / probe.slope.abs()).min(self.longest_step);
        self.boldness *= params::STEP_GROWTH;
        self.longest_step *= params::STEP_GROWTH;
        let wanted = probe.price - length.copysign(probe.slope);
        // The slope jumps at 0, where one end of the range takes over from the other.
        let price = if wanted * probe.price < 0.0 { 0.0 } else { wanted.clamp(self.allowed[0], self.allowed[1]) };
        (price != probe.price).then_some(price)
    }
}

fn between(low: Probe, high: Probe, least_fall: f64) -> Option<f64> {
    let width = high.price - low.price;
    let meeting = (low.bound - high.bound + high.slope * width) / (high.slope - low.slope);
    let fraction = (meeting / width).clamp(params::LEAST_BRACKET_FRACTION, 1.0 - params::LEAST_BRACKET_FRACTION);
    let lowest = (low.bound + low.slope * fraction * width).max(high.bound - high.slope * (1.0 - fraction) * width);
    (low.bound.min(high.bound) - lowest > least_fall).then_some(low.price + fraction * width)
}

/// The slope of the bound in a row's price, for a support with this total.
pub fn slope(total: f64, price: f64, [least, most]: [Option<i64>; 2]) -> f64 {
    let over_least = least.map_or(f64::NEG_INFINITY, |least| least as f64 - total);
    let under_most = most.map_or(f64::INFINITY, |most| most as f64 - total);
    if price > 0.0 {
        under_most
    } else if price < 0.0 {
        over_least
    } else {
        0f64.max(over_least).min(under_most)
    }
}

/// The prices of load and size at which the vertices with a net gain just meet the limits, connected or not.
pub fn first_prices(network: &Network, limits: &Limits, binding: Binding) -> Prices {
    if binding != Binding::Limits {
        return Prices::default();
    }
    let stride = network.len().div_ceil(params::LOOSE_PRICE_SAMPLES) | 1;
    let fixed: Totals = network.fixed_vertices().map(|vertex| network.totals[vertex]).sum();
    let sample = (0..network.len()).step_by(stride).filter(|&vertex| !network.fixed[vertex]);
    let sample: Vec<Totals> = sample.map(|vertex| network.totals[vertex]).collect();
    let mut prices = Prices::default();
    for row in [Row::Load, Row::Size] {
        let range = prices.ranges(network, limits)[row as usize];
        let taken: f64 =
            sample.iter().filter(|&&totals| prices.net_gain(totals) > 0.0).map(|&totals| row.of(totals) as f64).sum();
        let mut excess = -slope(row.of(fixed) as f64 + stride as f64 * taken, 0.0, range);
        let direction = excess.signum();

        // A vertex changes sides at the price at which its net gain is 0.
        let turning = |&totals: &Totals| (prices.net_gain(totals) / row.of(totals) as f64 * direction, row.of(totals));
        let mut turnings: Vec<_> =
            sample.iter().map(turning).filter(|&(price, amount)| price >= 0.0 && amount != 0).collect();
        turnings.sort_unstable_by(|one, other| one.0.total_cmp(&other.0));
        for (price, amount) in turnings {
            if excess * direction <= 0.0 {
                break;
            }
            excess -= direction * (stride as i64 * amount.abs()) as f64;
            prices = prices.with(row, (direction * price).clamp(-params::MOST_PRICE, params::MOST_PRICE));
        }
    }
    prices
}
