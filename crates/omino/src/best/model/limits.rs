//! What a region adds up to, and the limits on that, in integers.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

/// The load limit of a request with no budget and no target.
pub const NO_LOAD_LIMIT: i64 = i64::MAX;

/// Of a set of planning units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    /// The weight that is to be maximised.
    pub gain: i64,
    /// What counts against the limit: the cost under a budget, and the negated value under a target. It is rounded down.
    pub load: i64,
    pub size: i64,
    /// It may be left at 0 where the limits ignore it.
    pub perimeter: i64,
}

impl Totals {
    /// For two sets that have been added up, and share so many sides.
    pub fn sharing(self, sides: i64) -> Self {
        Self { perimeter: self.perimeter - 2 * sides, ..self }
    }
}

impl Add for Totals {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            gain: self.gain + other.gain,
            load: self.load + other.load,
            size: self.size + other.size,
            perimeter: self.perimeter + other.perimeter,
        }
    }
}

impl Sub for Totals {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            gain: self.gain - other.gain,
            load: self.load - other.load,
            size: self.size - other.size,
            perimeter: self.perimeter - other.perimeter,
        }
    }
}

impl AddAssign for Totals {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// The conditions on a region's totals, and the price of its perimeter.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub least_size: i64,
    pub most_size: i64,
    /// No region with a greater rounded load meets the limit.
    pub most_load: i64,
    /// Every region whose true load is at most this meets it.
    pub safe_load: i64,
    /// A unit's true load is above its rounded one by at most this.
    pub load_rounding: i64,
    pub edge_cost: i64,
    /// The longest perimeter for each size up to the most. Empty without a shape index.
    pub perimeter_caps: &'a [u32],
}

impl Limits<'_> {
    pub const NONE: Limits<'static> = Limits {
        least_size: 1,
        most_size: i64::MAX,
        most_load: NO_LOAD_LIMIT,
        safe_load: NO_LOAD_LIMIT,
        load_rounding: 0,
        edge_cost: 0,
        perimeter_caps: &[],
    };

    #[inline(always)]
    pub fn score(&self, totals: Totals) -> i64 {
        totals.gain - self.edge_cost * totals.perimeter
    }

    pub fn has_shape_limit(&self) -> bool {
        !self.perimeter_caps.is_empty()
    }

    pub fn heeds_perimeter(&self) -> bool {
        self.edge_cost > 0 || self.has_shape_limit()
    }

    /// It never falls as the size rises.
    #[inline(always)]
    pub fn most_perimeter(&self, size: i64) -> i64 {
        let cap = self.perimeter_caps.get(size as usize).or(self.perimeter_caps.last());
        cap.map_or(i64::MAX, |&cap| cap.into())
    }

    /// Whether a region meets every limit, unless the rounding of its load hides a breach.
    #[inline(always)]
    pub fn may_allow(&self, totals: Totals) -> bool {
        (self.least_size..=self.most_size).contains(&totals.size)
            && totals.load <= self.most_load
            && totals.perimeter <= self.most_perimeter(totals.size)
    }

    /// Whether a region's load is within the limit, however it was rounded.
    #[inline(always)]
    pub fn is_safe_load(&self, totals: Totals) -> bool {
        totals.load + self.load_rounding * totals.size <= self.safe_load
    }

    #[inline(always)]
    pub fn surely_allows(&self, totals: Totals) -> bool {
        self.may_allow(totals) && self.is_safe_load(totals)
    }
}
