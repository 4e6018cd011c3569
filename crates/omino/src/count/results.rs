//! What `count` and its engines give.

use std::collections::BTreeMap;
use std::fmt;

use dashu_int::UBig;
use ndarray::Array2;

/// The rows and columns of a region.
pub type Cells = Vec<[usize; 2]>;
/// The sizes that have regions, with their counts.
pub type Sizes = BTreeMap<usize, UBig>;

/// An exact count of any magnitude. It prints in decimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(super) UBig);

impl Count {
    /// The count, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }

    /// The count in base 256, lowest digit first.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }
}

impl<'a> std::iter::Sum<&'a Self> for Count {
    fn sum<I: Iterator<Item = &'a Self>>(counts: I) -> Self {
        Self(counts.map(|count| &count.0).sum())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What [`inclusion_counts`](crate::inclusion_counts) finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inclusion {
    /// For each cell, the regions that hold it.
    pub counts: Array2<u64>,
    /// All the regions.
    pub regions: Count,
}
