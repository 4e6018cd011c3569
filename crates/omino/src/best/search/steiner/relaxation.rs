//! Puts a price on each limit, which leaves a weight on each vertex and nothing else (Lagrangian relaxation).
//!
//! A region within the limits scores at most a constant plus the sum of its weights, whatever the prices:
//!
//! ```text
//! gain - e P  <=  λ most_load + t (a limit on the size) + π (a limit on P) + (gain - λ load - t size - (e + π) P)
//! ```
//!
//! A positive price goes with the upper limit, and a negative one with the lower. The perimeter `P` is then shared out
//! among the vertices by *flows*. A vertex pays for each side that has no vertex beyond it, and passes up to one side's
//! price across each of the others. Flows within a region cancel, and what leaves it is at most its perimeter.

use super::network::{Extent, Network};
use super::params;
use super::reach::{box_perimeter, fixed_extent, shortest_perimeter};
use crate::best::model::{Limits, NO_LOAD_LIMIT, Totals};

/// The flow that carries the whole price of a side.
pub const FULL_FLOW: i64 = 1 << 14;
/// The sum of the absolute values of all terms is below two to this power of steps.
const WEIGHT_BITS: i32 = 48;
/// So the floats behind a bound are out by less than this many steps in all, for up to 30 roundings of each term.
const ROUNDING_STEPS: i64 = 2;

/// A limit that can have a price.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Row {
    Load,
    Size,
    Perimeter,
}

impl Row {
    pub const ALL: [Self; 3] = [Self::Load, Self::Size, Self::Perimeter];

    #[inline(always)]
    pub fn of(self, totals: Totals) -> i64 {
        match self {
            Self::Load => totals.load,
            Self::Size => totals.size,
            Self::Perimeter => totals.perimeter,
        }
    }

    /// The prices that give a bound.
    pub fn allowed_prices(self, limits: &Limits) -> [f64; 2] {
        let up_to = |has_upper_limit: bool| if has_upper_limit { params::MOST_PRICE } else { 0.0 };
        match self {
            Self::Load => [0.0, up_to(limits.most_load != NO_LOAD_LIMIT)],
            Self::Size => [-params::MOST_PRICE, params::MOST_PRICE],
            Self::Perimeter => [-(limits.edge_cost as f64), up_to(limits.has_shape_limit())],
        }
    }
}

/// In gain, for one of each row's own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prices(pub [f64; 3]);

impl Prices {
    #[inline(always)]
    pub fn of(&self, row: Row) -> f64 {
        self.0[row as usize]
    }

    pub fn with(mut self, row: Row, price: f64) -> Self {
        self.0[row as usize] = price;
        self
    }

    /// For each [`Row`], the least and the greatest total that these prices are charged on, where there are such.
    ///
    /// The cap on the perimeter follows the size, so the two are charged together, at the size that is worth most.
    pub fn ranges(&self, network: &Network, limits: &Limits) -> [[Option<i64>; 2]; 3] {
        let mut sizes = [limits.least_size, limits.most_size];
        if self.of(Row::Perimeter) > 0.0 && self.of(Row::Size) < 0.0 {
            let worth = |size: i64| {
                self.of(Row::Size) * size as f64 + self.of(Row::Perimeter) * limits.most_perimeter(size) as f64
            };
            let worths = (sizes[0]..=sizes[1]).map(|size| (worth(size), size));
            sizes = worths.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(sizes, |(_, size)| [size; 2]);
        }
        let most_load = (limits.most_load != NO_LOAD_LIMIT).then_some(limits.most_load);
        let least_perimeter = (limits.edge_cost > 0).then(|| shortest_perimeter(network, limits));
        let most_perimeter = limits.has_shape_limit().then(|| limits.most_perimeter(sizes[1]));
        [[None, most_load], sizes.map(Some), [least_perimeter, most_perimeter]]
    }

    /// Of a side of the perimeter, with its edge cost.
    pub fn of_side(&self, limits: &Limits) -> f64 {
        limits.edge_cost as f64 + self.of(Row::Perimeter)
    }

    /// The gain of some units, less the price of their load and their size.
    #[inline(always)]
    pub fn net_gain(&self, totals: Totals) -> f64 {
        totals.gain as f64 - self.of(Row::Load) * totals.load as f64 - self.of(Row::Size) * totals.size as f64
    }
}

pub struct Relaxation {
    /// Those of fixed vertices are 0, and have gone into the offset.
    pub weights: Vec<i64>,
    offset: i64,
    /// `None` if the weights are the gains themselves.
    scale: Option<Scale>,
    stretch: Option<Stretch>,
}

/// The part of the edge cost that does not flow is charged on the least perimeter, which a far vertex lengthens.
#[derive(Clone, Copy)]
struct Stretch {
    fixed_extent: Extent,
    least_perimeter: i64,
    side_weight: i64,
}

#[derive(Clone, Copy)]
struct Scale {
    /// The gain that a weight of 1 stands for. It is a power of two.
    step: f64,
    constant: f64,
}

impl Relaxation {
    /// For a network in which nothing binds.
    pub fn of_gains(network: &Network) -> Self {
        Self::from_weights(network, network.totals.iter().map(|totals| totals.gain).collect(), None)
    }

    /// First evens the weights out by so many sweeps over the flows.
    pub fn new(network: &mut Network, limits: &Limits, prices: Prices, sweeps: usize) -> Self {
        let side_price = prices.of_side(limits);
        if network.has_geometry() && side_price > 0.0 {
            let mut weights = real_weights(network, prices, side_price);
            (0..sweeps).for_each(|_| even_out(network, &mut weights, side_price));
        }

        let mut constant = 0.0;
        let mut magnitude = 0.0;
        if limits.has_shape_limit() {
            magnitude += prices.of(Row::Perimeter).abs() * limits.most_perimeter(limits.most_size) as f64;
        }
        for (row, [least, most]) in Row::ALL.into_iter().zip(prices.ranges(network, limits)) {
            let limit = if prices.of(row) > 0.0 { most } else { least };
            let term = prices.of(row) * limit.unwrap_or_default() as f64;
            constant += term;
            magnitude += term.abs();
        }
        let absolute = |totals: &Totals| Totals { gain: totals.gain.abs(), load: totals.load.abs(), ..*totals };
        let all: Totals = network.totals.iter().map(absolute).sum();
        magnitude += all.gain as f64 + 2.0 * limits.edge_cost as f64 * all.perimeter as f64;
        magnitude += Row::ALL.iter().map(|&row| prices.of(row).abs() * row.of(all) as f64).sum::<f64>();
        let step = 2f64.powi(magnitude.max(1.0).log2().ceil() as i32 - WEIGHT_BITS);

        let weights = real_weights(network, prices, side_price).into_iter();
        // Truncating and adding one rounds up, with no call to the C library.
        let weights = weights.map(|weight| (weight / step) as i64 + i64::from(weight > 0.0)).collect();
        let side_weight = (-prices.of(Row::Perimeter) / step) as i64;
        let stretch = fixed_extent(network).filter(|_| side_weight > 0).map(|fixed_extent| Stretch {
            fixed_extent,
            least_perimeter: shortest_perimeter(network, limits),
            side_weight,
        });
        Self { stretch, ..Self::from_weights(network, weights, Some(Scale { step, constant })) }
    }

    fn from_weights(network: &Network, mut weights: Vec<i64>, scale: Option<Scale>) -> Self {
        let offset = network.fixed_vertices().map(|vertex| std::mem::take(&mut weights[vertex])).sum();
        Self { weights, offset, scale, stretch: None }
    }

    /// No region scores more, if its weights add up to at most `weight`.
    #[inline(always)]
    pub fn bound(&self, weight: i64) -> i64 {
        match self.scale {
            None => self.offset + weight,
            Some(Scale { step, constant }) => ((self.offset + weight + ROUNDING_STEPS) as f64 * step + constant) as i64,
        }
    }

    /// A region whose weights fall short of `weight` by more than this does not reach the cutoff.
    pub fn slack(&self, weight: i64, cutoff: i64) -> i64 {
        match self.scale {
            None => self.offset + weight - cutoff,
            Some(Scale { step, constant }) => {
                let needed = ((cutoff as f64 - constant) / step) as i64;
                (self.offset + weight + 2 * ROUNDING_STEPS).saturating_sub(needed)
            }
        }
    }

    /// What a region that holds a vertex loses by the longer box, besides its weights.
    #[inline(always)]
    pub fn stretch_weight(&self, network: &Network, vertex: usize) -> i64 {
        let Some(Stretch { fixed_extent, least_perimeter, side_weight }) = self.stretch else { return 0 };
        let perimeter = box_perimeter(fixed_extent.union(network.geometry.extents[vertex]));
        side_weight * (perimeter - least_perimeter).max(0)
    }

    /// About the weight that a difference in score is worth.
    pub fn weight_of(&self, difference: f64) -> f64 {
        difference / self.scale.map_or(1.0, |scale| scale.step)
    }

    /// The bound that ignores connection.
    pub fn loose_bound(&self) -> i64 {
        self.bound(self.weights.iter().map(|&weight| weight.max(0)).sum())
    }
}

/// The sides that a vertex pays for, in parts of [`FULL_FLOW`].
#[inline(always)]
pub fn share_of_perimeter(network: &Network, vertex: usize) -> i64 {
    let mut share = FULL_FLOW * network.totals[vertex].perimeter;
    if network.has_geometry() {
        let arcs = network.arcs_into(vertex);
        for (&sides, &flow) in network.geometry.sides[arcs.clone()].iter().zip(&network.geometry.flows[arcs]) {
            share += i64::from(sides) * (i64::from(flow) - FULL_FLOW);
        }
    }
    share
}

fn real_weights(network: &Network, prices: Prices, side_price: f64) -> Vec<f64> {
    let part_price = side_price / FULL_FLOW as f64;
    let weight =
        |vertex| prices.net_gain(network.totals[vertex]) - part_price * share_of_perimeter(network, vertex) as f64;
    (0..network.len()).map(weight).collect()
}

/// One sweep of successive over-relaxation. Even weights (total-variation smoothing) are best if connection is ignored.
fn even_out(network: &mut Network, weights: &mut [f64], side_price: f64) {
    let part_price = side_price / FULL_FLOW as f64;
    let rate = params::OVERRELAXATION / 2.0 / part_price;
    let full = FULL_FLOW as f64;
    for vertex in 0..network.len() {
        for arc in network.arcs_into(vertex) {
            let other = network.tails[arc] as usize;
            let sides = network.geometry.sides[arc];
            if other < vertex || sides == 0 {
                continue;
            }
            let flow = f64::from(network.geometry.flows[arc]);
            let sides = f64::from(sides);
            // A fixed vertex's weight always counts, so it gives away all that it can.
            let wanted = if network.fixed[vertex] {
                full
            } else if network.fixed[other] {
                -full
            } else {
                flow + (weights[vertex] - weights[other]) * (rate / sides)
            };
            let new_flow = wanted.clamp(-full, full) as i16;
            let moved = (f64::from(new_flow) - flow) * (sides * part_price);
            weights[vertex] -= moved;
            weights[other] += moved;
            network.geometry.flows[arc] = new_flow;
            network.geometry.flows[network.reverses[arc] as usize] = -new_flow;
        }
    }
}
