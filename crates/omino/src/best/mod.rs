//! The best region of a given size or shape.
//!
//! `weights` turns the `terrain`'s cells into integers. `scan` places small shapes, which covers the smallest sizes;
//! `corners` places large shapes; `search` takes any size. `region` scores the winner from the cells themselves.

mod corners;
mod engines;
mod options;
mod region;
mod scan;
mod search;
mod terrain;
#[cfg(test)]
mod tests;
mod weights;

use std::time::Duration;

pub use options::BestOptions;
pub use region::Region;
use region::perimeter;
use terrain::Terrain;
use weights::Weights;

use crate::control::Context;
use crate::error::require;
use crate::{Error, Grid, Result};

/// Even with no time left a search gives some region, so a few can still be had after the limit.
const GRACE: Duration = Duration::from_secs(1);

/// What every engine works from.
struct Problem<'a> {
    terrain: &'a Terrain<'a>,
    weights: Weights,
    context: &'a Context<'a>,
}

/// An engine's best region, and a bound in weights on all that it was asked to try.
struct Found {
    cells: Vec<[usize; 2]>,
    bound: i64,
    finished: bool,
}

/// The region with the greatest score, and a bound that no region beats.
///
/// Fails with [`Error::NoRegion`] if nothing fits, and with [`Error::Invalid`] on infinite cells or a range of values
/// too wide to search soundly.
///
/// ```
/// use omino::{BestOptions, Grid, Value, ndarray::array};
///
/// let board = array![[1, 1, 1, 1],
///                    [1, 9, 1, 1],
///                    [9, 9, 9, 1]];
/// let region = omino::best(&Grid::new(&board)?, &BestOptions::size(4))?;
/// assert_eq!(region.cells, [[1, 1], [2, 0], [2, 1], [2, 2]]);
/// assert_eq!((region.sum, region.proven), (Value::Int(36), true));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn best(grid: &Grid, options: &BestOptions) -> Result<Region> {
    top(grid, 1, options)?.pop().ok_or(Error::NoRegion)
}

/// Up to `count` disjoint regions, each the best in what the earlier ones leave. That is not a joint optimum.
///
/// The time limit covers them all: a second past it no further region is begun, and the last is marked
/// [`timed_out`](Region::timed_out). Fails as [`best`] does if there is not even one.
///
/// ```
/// use omino::{BestOptions, Grid, ndarray::array};
///
/// let strip = array![[9, 9, 8, 8, 1, 7, 7]];
/// let sites = omino::top(&Grid::new(&strip)?, 3, &BestOptions::size(2).min_distance(4.0))?;
/// assert_eq!(sites.iter().map(|site| site.cells[0]).collect::<Vec<_>>(), [[0, 0], [0, 5]]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn top(grid: &Grid, count: usize, options: &BestOptions) -> Result<Vec<Region>> {
    require!(count >= 1, "the number of regions must be at least 1, got {count}");
    options.check()?;
    let (context, grid) = (options.control.start(options.time_limit), grid.planar("best")?);
    let mut terrain = Terrain::new(&grid, &options.control)?;
    let edge_cost = options.edge_cost_on(&terrain)?;
    let mut regions = Vec::<Region>::new();
    let count = count.min((terrain.rows * terrain.cols / options.least_size()).max(1));
    while regions.len() < count {
        if let Some(last) = regions.last_mut() {
            if context.cancelled() {
                regions.iter_mut().for_each(|region| region.interrupted = true);
                break;
            }
            if context.is_overdue_by(GRACE) {
                last.timed_out = true;
                break;
            }
            terrain.block_around(&last.cells, options.min_distance, options.cell_sides)?;
        }
        match next_region(&terrain, options, edge_cost, &context.share(count - regions.len())) {
            Err(Error::NoRegion) if !regions.is_empty() => break,
            region => regions.push(region?),
        }
    }
    Ok(regions)
}

fn next_region(terrain: &Terrain, options: &BestOptions, edge_cost: f64, context: &Context) -> Result<Region> {
    let (weights, found) = engines::run(terrain, options, edge_cost, context)?;
    let better = |a, b| if options.minimize { a < b } else { a > b };
    let finished = found.iter().all(|found| found.finished);
    let largest = found.iter().map(|found| found.cells.len()).max().unwrap_or(0);
    let bounds = found.iter().map(|found| weights.to_score(found.bound, found.cells.len()));
    let bound = bounds.reduce(|a, b| if better(b, a) { b } else { a }).ok_or(Error::NoRegion)?;
    let regions = found.into_iter().map(|found| Region::new(terrain, found.cells, edge_cost, options.minimize));
    let mut region = regions.reduce(|a, b| if better(b.score, a.score) { b } else { a }).ok_or(Error::NoRegion)?;
    region.set_bound(terrain, bound, options.minimize);
    if !region.proven && finished {
        // The weights were too coarse to tell. Without the cells that are too poor to matter, they are finer.
        let narrower = terrain.without_poor_cells(region.score.to_f64(), largest, options.minimize, context.control)?;
        return next_region(&narrower, options, edge_cost, context);
    }
    region.interrupted = !region.proven && context.cancelled();
    region.timed_out = !region.proven && !region.interrupted && context.should_stop();
    Ok(region)
}
