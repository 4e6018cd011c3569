//! Searches for one site, on which all but the smallest sites rest, and the heuristics that are made of them.

use std::time::Duration;

use super::merit::Merit;
use super::params;
use super::spacing::Point;
use super::standing::Standing;
use crate::best::model::{BestOptions, Region, Stopped, ValidCells};
use crate::best::solve::{GRACE, Task, best_region};
use crate::bits::Bits;
use crate::cell::Numbers;
use crate::{Error, Grid, Result};

/// What a search for one site brought.
#[derive(Clone)]
pub struct Single {
    /// `None` if there is none, or the search found none in its time.
    pub site: Option<Region>,
    pub bound: Merit,
    /// Whether more time would bring nothing.
    pub is_final: bool,
}

pub struct Searcher {
    options: BestOptions,
    slice_seconds: f64,
    /// How many searches there have been.
    pub searches: u64,
}

impl Searcher {
    pub fn new(standing: &Standing) -> Self {
        let share = standing.context.seconds_left() / params::FIRST_SLICE_DIVISOR / standing.count as f64;
        let slice_seconds = share.min(params::LONGEST_FIRST_SLICE_SECONDS);
        Self { options: standing.options.clone().stats(false), slice_seconds, searches: 0 }
    }

    /// The best site that touches none of some crowds. Each step of `effort` doubles the time and quarters the gap.
    pub fn outside(&mut self, standing: &Standing, crowds: &[Point], known: Merit, effort: i32) -> Result<Single> {
        let mut blocked = Bits::new(standing.cells.rows, standing.cells.cols)?;
        crowds.iter().for_each(|&centre| standing.spacing.mark_crowd(centre, &mut blocked));
        let cells = standing.cells.less(blocked, standing.context.control);
        self.search(standing, cells, standing.options.minimize, known, effort)
    }

    /// The best site if the cells had these merits instead. It is scored by them too.
    pub fn among_merits(&mut self, standing: &Standing, merits: &[f64], apart_from: &[Region]) -> Result<Single> {
        let grid = Grid {
            cells: Numbers::F64(merits.into()),
            layout: standing.cells.grid.layout,
            type_name: "float64",
            nodata: None,
            mask: None,
        };
        let cells = standing.cells.of(&grid, standing.context.control);
        let cells = cells.and_then(|cells| apart(cells, apart_from, standing.options));
        self.search(standing, cells, false, Merit::UNBOUNDED, 0)
    }

    fn apart_from(&mut self, standing: &Standing, others: &[Region]) -> Result<Option<Region>> {
        let cells = standing.cells.of(standing.cells.grid, standing.context.control);
        let cells = cells.and_then(|cells| apart(cells, others, standing.options));
        Ok(self.search(standing, cells, standing.options.minimize, Merit::UNBOUNDED, 0)?.site)
    }

    fn search(
        &mut self,
        standing: &Standing,
        cells: Result<ValidCells>,
        minimize: bool,
        known: Merit,
        effort: i32,
    ) -> Result<Single> {
        self.searches += 1;
        let is_small = self.options.most_size([standing.cells.rows, standing.cells.cols]) <= params::LARGEST_EXACT_SIZE;
        let gap = (standing.gap() / params::GAP_DIVISOR).min(params::FIRST_GAP) / 4f64.powi(effort);
        self.options.gap = (!is_small).then_some(gap);
        self.options.minimize = minimize;
        let seconds = (self.slice_seconds * 2f64.powi(effort)).min(standing.context.seconds_left());
        let context = standing.context.control.start(Duration::try_from_secs_f64(seconds).ok());
        let known_bound = (known < Merit::UNBOUNDED).then(|| known.score(minimize));
        let task = Task { edge_cost: standing.edge_cost, known_bound, ..Task::default() };
        match cells.and_then(|cells| best_region(&cells, &self.options, task, &context)) {
            Ok(site) => {
                let is_final = site.proven || site.stopped == Stopped::Memory;
                Ok(Single { bound: Merit::of(site.bound, minimize).min(known), is_final, site: Some(site) })
            }
            Err(Error::NoRegion) => Ok(Single { site: None, bound: Merit::NONE, is_final: true }),
            Err(Error::Limit(_) | Error::Cancelled) if context.should_stop() => {
                Ok(Single { site: None, bound: known, is_final: false })
            }
            Err(error) => Err(error),
        }
    }

    /// Adds the best site in what is left until there are enough, and offers them. Says whether they are the best.
    pub fn complete(&mut self, standing: &mut Standing, mut sites: Vec<Region>) -> Result<bool> {
        while sites.len() < standing.count {
            // Even with no time left a search gives some site, so the first set is finished.
            let is_too_late = standing.context.is_overdue_by(GRACE) || standing.context.cancelled();
            if is_too_late || (standing.is_over() && !standing.sites.is_empty()) {
                return Ok(false);
            }
            let Some(site) = self.apart_from(standing, &sites)? else { return Ok(false) };
            sites.push(site);
        }
        Ok(standing.offer(sites))
    }

    /// Takes out each of the best sites in turn, and looks for a better one beside the others.
    pub fn polish(&mut self, standing: &mut Standing) -> Result<()> {
        let mut unchanged = 1;
        let mut others = standing.sites.clone();
        while unchanged < others.len() && !standing.is_over() {
            let oldest = others.remove(0);
            let is_better = self.complete(standing, others.clone())?;
            others.push(if is_better { standing.sites[standing.count - 1].clone() } else { oldest });
            unchanged = if is_better { 1 } else { unchanged + 1 };
        }
        Ok(())
    }

    /// For where the best sites crowd the others out: takes each as near to the first corner as it can lie.
    pub fn pack_tightly(&mut self, standing: &mut Standing) -> Result<bool> {
        let ValidCells { rows, cols, .. } = *standing.cells;
        let steepness = 1.0 + standing.edge_cost;
        let merits: Vec<f64> = (0..rows * cols).map(|cell| -steepness * (1 + cell) as f64).collect();
        let mut sites = Vec::new();
        while sites.len() < standing.count && !standing.is_over() {
            let Some(site) = self.among_merits(standing, &merits, &sites)?.site else { return Ok(false) };
            sites.push(standing.region(site.cells));
        }
        Ok(sites.len() == standing.count && standing.offer(sites))
    }
}

fn apart<'a>(mut cells: ValidCells<'a>, others: &[Region], options: &BestOptions) -> Result<ValidCells<'a>> {
    for other in others {
        cells.block_around(&other.cells, options.min_distance, options.cell_sides)?;
    }
    Ok(cells)
}
