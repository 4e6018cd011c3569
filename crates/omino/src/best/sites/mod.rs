//! Several sites with the greatest total, and a bound on that total.
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | `params` | Every tuning number |
//! | `merit`, `spacing` | Scores of which more is better, and the cells that are too near to be in different sites |
//! | `standing` | The best sites so far, and the bound |
//! | `single` | Searches for one site, and the heuristics that are made of them |
//! | `tree`, `tolls` | Bounds from such searches: for sites that must be far apart, and for those that may touch |
//! | `candidates`, `crowds`, `packing` | The search among small sites, which can all be listed |

mod candidates;
mod crowds;
mod merit;
mod packing;
mod params;
mod single;
mod spacing;
mod standing;
#[cfg(test)]
mod tests;
mod tolls;
mod tree;

use std::cmp::Reverse;

use merit::Merit;
use single::Searcher;
use standing::Standing;
use tolls::Tolls;
use tree::Tree;

use super::infeasible;
use super::model::{BestOptions, Region, Request, Stopped, gap};
use super::stats::{Phase, Recorder, Stats};
use crate::control::Context;
use crate::error::require;
use crate::{Error, Grid, Result, Value};

/// Regions that were chosen together, and how good their total is known to be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sites {
    /// Best first. Each one's `bound` is its score plus the distance from the total to its bound.
    pub regions: Vec<Region>,
    /// The sum of their scores.
    pub score: Value,
    /// No such regions have a better total.
    pub bound: Value,
    /// Whether the score meets the bound, as for a [`Region`].
    pub proven: bool,
    /// Why the search ended.
    pub stopped: Stopped,
    /// What the search did, if [`BestOptions::stats`] asked for it.
    pub stats: Option<Stats>,
}

impl Sites {
    /// How far the bound lies from the score, as a fraction of the score; infinite if only the score is 0.
    pub fn gap(&self) -> f64 {
        gap(self.score, self.bound)
    }
}

/// Exactly `count` disjoint regions, [`min_distance`](BestOptions::min_distance) apart, with the best total score.
///
/// Each has the size or shape of the options, which must have no budget, target or required cells. Fails with
/// [`Error::Infeasible`] if so many do not fit, and with [`Error::Limit`] or [`Error::Cancelled`] if the search ends
/// before it has that many.
///
/// ```
/// use omino::{BestOptions, Grid, Value, ndarray::array};
///
/// let strip = array![[1, 5, 9, 9, 5, 1]];
/// let grid = Grid::new(&strip)?;
/// // The best site alone, 9 + 9, would leave only 5 + 1.
/// let sites = omino::sites(&grid, 2, &BestOptions::size(2))?;
/// assert_eq!((sites.score, sites.proven), (Value::Int(28), true));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn sites(grid: &Grid, count: usize, options: &BestOptions) -> Result<Sites> {
    search(grid, count, options, params::MOST_LISTED_UNITS)
}

/// Tests lower `listed_units`, to take small grids through what large sites need.
fn search(grid: &Grid, count: usize, options: &BestOptions, listed_units: usize) -> Result<Sites> {
    require!(count >= 1, "the number of sites must be at least 1, got {count}");
    let has_limits = options.budget.is_some() || options.target.is_some() || !options.required.is_empty();
    require!(!has_limits, "sites that are chosen together do not go with a budget, a target or required cells");
    let context = options.control.start(options.time_limit);
    let request = Request::new(grid, options)?;
    let mut sites = solve(&request, count, options, &context, listed_units).map_err(|error| match error {
        Error::NoRegion => infeasible::explain(&request, options, &context),
        other => other,
    })?;
    sites.regions.iter_mut().for_each(|region| request.complete(region));
    Ok(sites)
}

fn solve(
    request: &Request,
    count: usize,
    options: &BestOptions,
    context: &Context,
    listed_units: usize,
) -> Result<Sites> {
    let cells = request.open_cells()?;
    let stats = Recorder::new(options.stats);
    let mut standing = Standing::new(&cells, options, context, &stats, count, options.edge_cost_on(request.scored())?);
    let mut searcher = Searcher::new(&standing);
    let timer = stats.time(Phase::Heuristics);
    let first = searcher.outside(&standing, &[], Merit::UNBOUNDED, 0)?;
    if first.bound == Merit::NONE {
        return Err(Error::NoRegion);
    }
    let needed = count.saturating_mul(options.least_size());
    if needed > cells.count() {
        return Err(Error::Infeasible(format!(
            "{count} sites need {needed} cells, and only {} can be used",
            cells.count()
        )));
    }
    if !searcher.complete(&mut standing, Vec::from_iter(first.site.clone()))? {
        searcher.pack_tightly(&mut standing)?;
    }
    drop(timer);

    let mut tree = Tree::default();
    let timer = stats.time(Phase::Bounds);
    tree.plant(&mut standing, &mut searcher, first)?;
    drop(timer);
    if let Some(others) = tree.bound_on_others.filter(|_| listed_units > 0 && count > 1 && !standing.is_over()) {
        packing::pack(&mut standing, others, listed_units)?;
    }
    take_turns(&mut standing, &mut searcher, &mut tree)?;
    let mut sites = conclude(standing)?;
    sites.stats = stats.finish();
    Ok(sites)
}

/// Shares the searches for one site among the tree, the tolls and the heuristics, until nothing more can be done.
fn take_turns(standing: &mut Standing, searcher: &mut Searcher, tree: &mut Tree) -> Result<()> {
    let stats = standing.stats;
    let mut tolls = if standing.is_over() || standing.count == 1 { None } else { Tolls::new(standing) };
    let [mut on_tree, mut on_tolls, mut on_heuristics] = [0; 3];
    while !standing.is_over() {
        let is_due = |tolls: &&mut Tolls| match tolls.bound < tree.bound() {
            true => on_tolls <= on_tree * params::LEADER_TURNS,
            false => on_tolls * params::LEADER_TURNS <= on_tree,
        };
        let has_nodes = tree.has_work(standing);
        let before = searcher.searches;
        let seeds = match tolls.as_mut().filter(|tolls| tolls.has_work(standing) && (!has_nodes || is_due(tolls))) {
            Some(tolls) => {
                let _timer = stats.time(Phase::Bounds);
                on_tolls += 1;
                tolls.step(standing, searcher)?
            }
            None if has_nodes => {
                let _timer = stats.time(Phase::Branching);
                let seeds = tree.step(standing, searcher)?;
                on_tree += searcher.searches - before;
                seeds
            }
            None => break,
        };
        if on_heuristics * params::SEARCHES_PER_HEURISTIC < on_tree + on_tolls && !seeds.is_empty() {
            let _timer = stats.time(Phase::Heuristics);
            let before = searcher.searches;
            if searcher.complete(standing, seeds)? {
                searcher.polish(standing)?;
            }
            on_heuristics += searcher.searches - before;
        }
    }
    Ok(())
}

fn conclude(standing: Standing) -> Result<Sites> {
    let Standing { options, context, count, merit, .. } = standing;
    let proven = standing.is_proven();
    let stopped = Stopped::after(proven, standing.is_within_gap(), context);
    if standing.sites.is_empty() || standing.bound == Merit::UNBOUNDED {
        return Err(match stopped {
            Stopped::Proof => {
                let apart = if options.min_distance > 0.0 { " that far apart" } else { "" };
                Error::Infeasible(format!(
                    "there is room for one site, but not for {count}{apart}; each has {}",
                    infeasible::conditions(options)
                ))
            }
            Stopped::Interrupt => Error::Cancelled,
            Stopped::Time => options.out_of_time(),
            _ => Error::Limit(format!("the memory limit leaves no room to search for {count} such sites")),
        });
    }

    let bound = standing.bound.max(merit);
    let lead = bound.plus(merit.negated());
    let mut regions = standing.sites;
    regions.sort_by_key(|region| (Reverse(Merit::of(region.score, options.minimize)), region.cells[0]));
    for region in &mut regions {
        region.bound = Merit::of(region.score, options.minimize).plus(lead).score(options.minimize);
        region.proven = proven;
        region.block = options.block;
        region.set_stopped(stopped);
    }
    let [score, bound] = [merit, bound].map(|merit| merit.score(options.minimize));
    Ok(Sites { regions, score, bound, proven, stopped, stats: None })
}
