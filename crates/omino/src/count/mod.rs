//! Counts, lists and samples connected regions under quotas.
//!
//! `board` reduces the grid to which cells are open and which quotas they count for, and `plan` picks an engine.
//!
//! | Engine | Wins on |
//! |---|---|
//! | `sliced` | Small regions on large grids |
//! | `frontier` | Regions of any size on narrow grids |
//! | `enumerate` | Few regions; `list` uses it too |

mod board;
mod enumerate;
mod frontier;
mod list;
mod options;
mod plan;
mod results;
mod sliced;
#[cfg(test)]
mod tests;
mod walks;

use std::collections::BTreeMap;

use board::Board;
use enumerate::{ClassGrid, Enumeration};
use fastrand::Rng;
use frontier::Frontier;
pub use list::Regions;
use ndarray::Array2;
pub use options::CountOptions;
use options::Engine;
use plan::{Job, Plan};
use results::Sizes;
pub use results::{Count, Inclusion};
use sliced::Sliced;
use walks::Runner;

use crate::{Error, Grid, Result};

/// What a sample takes beyond its cells: its lists, and its rank while it is drawn.
const SAMPLE_OVERHEAD_BYTES: usize = 96;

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
    let context = &options.control.start(options.time_limit);
    let board = &Board::new(grid, options)?;
    if board.sizes.is_empty() {
        return Ok(Sizes::new());
    }
    let plan = Plan::new(board, job, options.engine, context)?;
    match plan.engine {
        Engine::Frontier => Frontier::new(board, plan.is_sized, 1, context)?.count(),
        Engine::Sliced => Runner::new(Sliced::new(board, context)?, plan.threads, context).count(),
        Engine::Enumeration => {
            let walks = Enumeration { grid: plan.class_grid(board), counts_inclusion: false, context };
            Runner::new(walks, plan.threads, context).count()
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
    options.control.require_memory(grid.layout.len() * ClassGrid::bytes_per_cell(1), "listing")?;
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
    let context = &options.control.start(options.time_limit);
    let board = &Board::new(grid, options)?;
    if samples == 0 {
        return Ok(Vec::new());
    }
    if board.sizes.is_empty() {
        return Err(Error::NoRegion);
    }
    let plan = Plan::new(board, Job::Sample, options.engine, context)?;
    let bytes = samples.saturating_mul(SAMPLE_OVERHEAD_BYTES + size_of::<[usize; 2]>() * board.sizes.end());
    options.control.require_memory(bytes, "keeping the samples")?;
    let rng = &mut Rng::with_seed(seed);
    let mut regions = match plan.engine {
        Engine::Frontier => Frontier::new(board, plan.is_sized, 2, context)?.sample(samples, rng, bytes)?,
        Engine::Sliced => Runner::new(Sliced::new(board, context)?, plan.threads, context).sample(samples, rng)?,
        Engine::Enumeration => {
            let walks = Enumeration { grid: plan.class_grid(board), counts_inclusion: false, context };
            Runner::new(walks, plan.threads, context).sample(samples, rng)?
        }
    };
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
    let context = &options.control.start(options.time_limit);
    let board = &Board::new(grid, options)?;
    options.control.require_memory(size_of::<u64>() * grid.layout.len(), "the grid of inclusion counts")?;
    let mut counts = Array2::zeros((grid.shape()[0], grid.shape()[1]));
    if board.sizes.is_empty() {
        return Ok(Inclusion { counts, regions: Count::default() });
    }
    let plan = Plan::new(board, Job::Include, options.engine, context)?;
    let regions = if plan.engine == Engine::Frontier {
        Frontier::new(board, plan.is_sized, 2, context)?.include(&mut counts)?
    } else {
        let walks = Enumeration { grid: plan.class_grid(board), counts_inclusion: true, context };
        let (sizes, cursors) = Runner::new(walks, plan.threads, context).count_with_walkers()?;
        cursors.iter().for_each(|cursor| cursor.add_inclusion_to(&mut counts));
        sizes.values().sum()
    };
    Ok(Inclusion { counts, regions: Count(regions) })
}
