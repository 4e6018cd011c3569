//! Every tuning number of the search for several sites. No bound's validity depends on one.
//!
//! The evidence is `bench/run plans --only joint`. A `_DIVISOR` stands for the fraction one over it.

// Single searches.

/// A search for one site first gets this share of the time limit, divided among the sites.
pub const FIRST_SLICE_DIVISOR: f64 = 6.0;
/// With no time limit, it first gets this long.
pub const LONGEST_FIRST_SLICE_SECONDS: f64 = 5.0;
/// The first searches stop at this gap, and later ones at this share of the gap of the whole.
pub const FIRST_GAP: f64 = 0.002;
pub const GAP_DIVISOR: f64 = 8.0;
/// Sites that small are proven as soon as they are near it, so their searches get no gap.
pub const LARGEST_EXACT_SIZE: usize = 32;

// Listing candidates.

/// Larger sites have too many shapes to list.
pub const LARGEST_LISTED: usize = 32;
/// Listing gives up after this many steps, which take about a second.
pub const MOST_LISTING_STEPS: u64 = 100_000_000;
/// With more units than this in all its candidates, it keeps the better half.
pub const MOST_LISTED_UNITS: usize = 8_000_000;
/// Steps between two looks at the clock.
pub const STEPS_PER_CLOCK_CHECK: u64 = 1 << 14;

// Prices on crowds.

/// The centres of crowds are half a cell apart, or more where that would put more than this many across one.
pub const CROWDS_ACROSS: f64 = 10.0;
/// Each stage adds so many of the best candidates to those that set the prices, for each site.
pub const ADDED_PER_SITE: usize = 100;
/// The temperature is at most this share of the gap for each site, and each stage multiplies it by `COOLING`.
pub const TEMPERATURE_DIVISOR: f64 = 8.0;
pub const COOLING: f64 = 0.85;
pub const STAGES: usize = 30;
pub const SWEEPS_PER_STAGE: usize = 8;
/// With fewer candidates left, trying them all is quicker than another stage.
pub const FEW_CANDIDATES: usize = 200;
/// A candidate this many temperatures below the best has no say in the prices.
pub const NEGLIGIBLE_TEMPERATURES: f64 = 30.0;
/// A price moves by at most this many temperatures at once, since the candidates in hand are only a sample.
pub const LONGEST_MOVE: f64 = 0.25;
/// In each stage, sites are packed greedily from so many of the best candidates, and then in order for so many steps.
pub const GREEDY_STARTS: usize = 20;
pub const TRIAL_STEPS: u64 = 20_000;
/// A list that can prove nothing gets this many steps in the end.
pub const HEURISTIC_STEPS: u64 = 10_000_000;

// Tolls on cells.

/// The first step, as a fraction of the one that would close the gap if the bound were linear (Polyak).
pub const FIRST_BOLDNESS: f64 = 1.0;
/// It is multiplied by this after so many steps in a row that bring no better bound.
pub const BOLDNESS_DECAY: f64 = 0.7;
pub const MOST_IDLE_STEPS: u32 = 10;
/// Below this, tolls are given up.
pub const LEAST_BOLDNESS: f64 = 0.01;
/// The weight of the latest site in the mean that a step follows.
pub const LATEST_SITE_WEIGHT: f64 = 0.25;

// Turns.

/// Of the tree and the tolls, the one with the better bound gets this many searches for each of the other's.
pub const LEADER_TURNS: u64 = 3;
/// The heuristics get one search for this many of theirs.
pub const SEARCHES_PER_HEURISTIC: u64 = 3;
/// The open nodes get this share of the memory.
pub const TREE_MEMORY_DIVISOR: u64 = 4;
