//! Counts, lists and samples connected regions under quotas.
//!
//! `board` reduces the grid to which cells are open and which quotas they count for, and `plan` picks an engine.
//!
//! | Engine | Wins on |
//! |---|---|
//! | `sliced` | Small regions on large grids |
//! | `frontier` | Regions of any size on narrow grids |
//! | `enumerate` | Few regions; it also lists them |

mod board;
mod enumerate;
mod frontier;
mod plan;
mod sliced;
#[cfg(test)]
mod tests;
mod walks;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use board::Board;
use dashu_int::UBig;
use dashu_int::ops::BitTest;
use enumerate::Enumeration;
pub use enumerate::Regions;
use fastrand::Rng;
use frontier::Frontier;
use ndarray::Array2;
use plan::{Engine, Job, Plan};
use sliced::Sliced;
use walks::Runner;

use crate::control::setters;
use crate::{Connectivity, Control, Error, Grid, Result, Value};

type Cells = Vec<[usize; 2]>;
/// The sizes that have regions, with their counts.
type Sizes = BTreeMap<usize, UBig>;

/// Which regions [`count`] counts.
#[derive(Clone, Debug)]
pub struct CountOptions {
    sizes: RangeInclusive<usize>,
    at_least: Vec<(Value, usize)>,
    at_most: Vec<(Value, usize)>,
    connectivity: Connectivity,
    time_limit: Option<Duration>,
    control: Control,
    /// Set by tests.
    engine: Option<Engine>,
}

impl Default for CountOptions {
    fn default() -> Self {
        Self {
            sizes: 1..=usize::MAX,
            at_least: Vec::new(),
            at_most: Vec::new(),
            connectivity: Connectivity::default(),
            time_limit: Some(Duration::from_secs(600)),
            control: Control::default(),
            engine: None,
        }
    }
}

impl CountOptions {
    /// Every non-empty connected set of valid cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only regions with at least this many cells of `value`. Quotas add up.
    #[must_use]
    pub fn at_least(mut self, value: impl Into<Value>, cells: usize) -> Self {
        self.at_least.push((value.into(), cells));
        self
    }

    /// Only regions with at most this many cells of `value`. Quotas add up.
    #[must_use]
    pub fn at_most(mut self, value: impl Into<Value>, cells: usize) -> Self {
        self.at_most.push((value.into(), cells));
        self
    }

    /// Only regions of exactly this many cells.
    #[must_use]
    pub fn size(self, size: usize) -> Self {
        self.sizes(size..=size)
    }

    setters! {
        /// Only regions whose number of cells is in this range.
        sizes: RangeInclusive<usize>,
        /// What holds a region together; sides, by default.
        connectivity: Connectivity,
        /// When to give up; after 600 seconds, by default.
        time_limit: Option<Duration>,
        /// Threads, memory and a monitor.
        control: Control,
    }
}

/// An exact count of any magnitude. It prints in decimal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(UBig);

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

/// What [`inclusion_counts`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inclusion {
    /// For each cell, the regions that hold it.
    pub counts: Array2<u64>,
    /// All the regions.
    pub regions: Count,
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The number of connected sets of valid cells that have the size and meet the quotas.
///
/// A count that cannot finish within the time or memory limit is refused at once, with [`Error::Limit`].
///
/// ```
/// use omino::{CountOptions, Grid, ndarray::array};
///
/// let seats = array![[b'S', b'Y', b'Y'],
///                    [b'S', b'S', b'Y']];
/// let options = CountOptions::new().size(3).at_least(b'S', 2);
/// assert_eq!(omino::count(&Grid::new(&seats)?, &options)?.to_u128(), Some(5));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn count(grid: &Grid, options: &CountOptions) -> Result<Count> {
    Ok(Count(count_sizes(grid, Job::Total, options)?.values().sum()))
}

/// As [`count`], for each size that has a region.
///
/// ```
/// use omino::{CountOptions, Grid, ndarray::array};
///
/// let counts = omino::count_by_size(&Grid::new(&array![[1, 1, 1]])?, &CountOptions::new())?;
/// assert_eq!([1, 2, 3].map(|size| counts[&size].to_string()), ["3", "2", "1"]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn count_by_size(grid: &Grid, options: &CountOptions) -> Result<BTreeMap<usize, Count>> {
    Ok(count_sizes(grid, Job::BySize, options)?.into_iter().map(|(size, count)| (size, Count(count))).collect())
}

fn count_sizes(grid: &Grid, job: Job, options: &CountOptions) -> Result<Sizes> {
    let (context, board) = (&options.control.start(options.time_limit), &Board::new(grid, options)?);
    if board.sizes.is_empty() {
        return Ok(Sizes::new());
    }
    let plan @ Plan { threads, .. } = Plan::new(board, job, options.engine, context)?;
    match plan.engine {
        Engine::Frontier => Frontier::new(board, plan.is_sized, 1, context)?.count(),
        Engine::Sliced => Ok(Runner { walks: Sliced::new(board, context)?, threads, context }.count()?.0),
        Engine::Enumeration => {
            Ok(Runner { walks: Enumeration { field: plan.field(board), includes: false, context }, threads, context }
                .count()?
                .0)
        }
    }
}

/// The regions that [`count`] counts, found one at a time as they are asked for.
///
/// ```
/// use omino::{CountOptions, Grid, ndarray::array};
///
/// let row = array![[1, 1, 1]];
/// let pairs = omino::list_regions(&Grid::new(&row)?, &CountOptions::new().size(2))?;
/// assert_eq!(pairs.collect::<Result<Vec<_>, _>>()?, [[[0, 0], [0, 1]], [[0, 1], [0, 2]]]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn list_regions(grid: &Grid, options: &CountOptions) -> Result<Regions> {
    let board = Board::new(grid, options)?;
    options.control.require_memory(grid.layout.len() * enumerate::Field::bytes_per_cell(1), "listing")?;
    Ok(Regions::new(&board, &options.control, options.time_limit))
}

/// Draws from the regions that [`count`] counts, with replacement and exactly uniformly. Cells are in row-major order.
///
/// A seed gives the same samples within a release. Fails with [`Error::NoRegion`] if there is nothing to draw.
///
/// ```
/// use omino::{CountOptions, Grid, ndarray::Array2};
///
/// let board = Array2::<u8>::zeros((8, 8));
/// let regions = omino::sample_regions(&Grid::new(&board)?, 5, 1, &CountOptions::new().size(20))?;
/// assert!(regions.len() == 5 && regions.iter().all(|cells| cells.len() == 20));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn sample_regions(grid: &Grid, samples: usize, seed: u64, options: &CountOptions) -> Result<Vec<Vec<[usize; 2]>>> {
    let (context, board) = (&options.control.start(options.time_limit), &Board::new(grid, options)?);
    if samples == 0 || board.sizes.is_empty() {
        return if samples == 0 { Ok(Vec::new()) } else { Err(Error::NoRegion) };
    }
    let plan @ Plan { threads, .. } = Plan::new(board, Job::Sample, options.engine, context)?;
    let (rng, bytes) = (&mut Rng::with_seed(seed), samples.saturating_mul(96 + 16 * board.sizes.end()));
    options.control.require_memory(bytes, "keeping the samples")?;
    let mut regions = match plan.engine {
        Engine::Frontier => Frontier::new(board, plan.is_sized, 2, context)?.sample(samples, rng, bytes),
        Engine::Sliced => Runner { walks: Sliced::new(board, context)?, threads, context }.sample(samples, rng),
        Engine::Enumeration => {
            Runner { walks: Enumeration { field: plan.field(board), includes: false, context }, threads, context }
                .sample(samples, rng)
        }
    }?;
    regions.iter_mut().for_each(|cells| cells.sort_unstable());
    if regions.is_empty() { Err(Error::NoRegion) } else { Ok(regions) }
}

/// For each cell, how many of the regions that [`count`] counts hold it. Fails if that does not fit in 64 bits.
///
/// ```
/// use omino::{CountOptions, Grid, ndarray::array};
///
/// let pairs = omino::inclusion_counts(&Grid::new(&array![[1, 1, 1]])?, &CountOptions::new().size(2))?;
/// assert_eq!(pairs.counts, array![[1, 2, 1]]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn inclusion_counts(grid: &Grid, options: &CountOptions) -> Result<Inclusion> {
    let (context, board) = (&options.control.start(options.time_limit), &Board::new(grid, options)?);
    options.control.require_memory(8 * grid.layout.len(), "the grid of inclusion counts")?;
    let mut counts = Array2::zeros((grid.shape()[0], grid.shape()[1]));
    if board.sizes.is_empty() {
        return Ok(Inclusion { counts, regions: Count::default() });
    }
    let plan = Plan::new(board, Job::Include, options.engine, context)?;
    if plan.engine == Engine::Frontier {
        let regions = Count(Frontier::new(board, plan.is_sized, 2, context)?.include(&mut counts)?);
        return Ok(Inclusion { counts, regions });
    }
    let field = plan.field(board);
    let walks = Enumeration { field: field.clone(), includes: true, context };
    let (sizes, cursors) = Runner { walks, threads: plan.threads, context }.count()?;
    for (cell, &holding) in
        cursors.iter().flat_map(|cursor| cursor.holding.iter().enumerate()).filter(|(_, holding)| **holding > 0)
    {
        counts[field.place(cell)] += holding;
    }
    Ok(Inclusion { counts, regions: Count(sizes.values().sum()) })
}

fn too_many_to_include() -> Error {
    Error::Limit("some cell is in more regions than fit in 64 bits; sampling can estimate each cell's share".into())
}

/// Uniform, by drawing as many bits as `end` has until they are below it.
fn random_below(end: &UBig, rng: &mut Rng) -> UBig {
    let words = end.bit_len().div_ceil(64);
    let mut draw = || (0..words).fold(UBig::ZERO, |high, _| (high << 64) + rng.u64(..)) >> (64 * words - end.bit_len());
    std::iter::repeat_with(&mut draw).find(|number| number < end).unwrap_or_default()
}
