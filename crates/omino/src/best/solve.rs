//! One region: chooses the engine for a size or for shapes, runs it, and turns its weights back into scores.

use std::time::Duration;

use super::model::{BestOptions, Blocks, Form, Model, Region, Scaling, Solution, Stopped, ValidCells, max_perimeter};
use super::stats::{Phase, Recorder};
use super::{placement, search};
use crate::control::Context;
use crate::{Connectivity, Error, Result, Value};

/// Engines aim below the asked gap by this fraction of it, since they measure it in rounded weights.
const GAP_MARGIN: f64 = 1e-6;
/// Above this shape index boxes say little about a region, and the best one with no cap at all gives the better bound.
const LOOSE_SHAPE_INDEX: f64 = 2.0;
/// The search with no cap gets this share of the time, and at most `MOST_UNCAPPED_SECONDS`.
const UNCAPPED_TIME_SHARE: f64 = 0.5;
const MOST_UNCAPPED_SECONDS: f64 = 15.0;
/// It aims at this share of the asked gap, since the cap may cost the rest.
const UNCAPPED_GAP_SHARE: f64 = 0.1;

/// `known_bound` is one that holds already, from a search among more cells.
pub fn best_region(
    cells: &ValidCells,
    options: &BestOptions,
    edge_cost: f64,
    known_bound: Option<Value>,
    context: &Context,
) -> Result<Region> {
    let stats = Recorder::new(options.stats);
    let solver = Solver { options, context, stats: &stats, known_bound, is_reported: true };
    let mut region = match solver.solve_uncapped(cells, edge_cost) {
        Some(uncapped) => solver.solve_capped(cells, edge_cost, uncapped)?,
        None => solver.solve(cells, edge_cost)?,
    };
    if let Some(bound) = known_bound {
        region.tighten_bound(cells, bound, options.minimize);
    }
    region.block = options.block;
    region.stopped = solver.why_stopped(&region);
    region.interrupted = region.stopped == Stopped::Interrupt;
    region.timed_out = region.stopped == Stopped::Time;
    stats.record(region.score, region.bound);
    region.stats = stats.finish();
    Ok(region)
}

struct Solver<'a> {
    options: &'a BestOptions,
    context: &'a Context<'a>,
    stats: &'a Recorder,
    known_bound: Option<Value>,
    /// Whether the scores on the way are those of regions that meet the user's conditions.
    is_reported: bool,
}

/// An engine's best of one group of regions, with a bound on that group in the grid's units.
struct Candidate {
    cells: Vec<[usize; 2]>,
    bound: Value,
    finished: bool,
}

impl Solver<'_> {
    /// Under a loose shape index, the best region that a short search finds without it. Its bound holds with it too.
    fn solve_uncapped(&self, cells: &ValidCells, edge_cost: f64) -> Option<Region> {
        self.options.shape_index.filter(|&index| index > LOOSE_SHAPE_INDEX)?;
        let gap = self.options.gap.map(|gap| UNCAPPED_GAP_SHARE * gap);
        let options = self.options.clone().shape_index(None).gap(gap);
        let seconds = (UNCAPPED_TIME_SHARE * self.context.seconds_left()).min(MOST_UNCAPPED_SECONDS);
        let context = self.context.control.start(Some(Duration::from_secs_f64(seconds)));
        let solver =
            Solver { options: &options, context: &context, stats: self.stats, known_bound: None, is_reported: false };
        // The search with the cap meets any error that matters again.
        solver.solve(cells, edge_cost).ok()
    }

    /// Makes use of the bound of [`solve_uncapped`](Self::solve_uncapped), and of its region if that is within the cap.
    fn solve_capped(&self, cells: &ValidCells, edge_cost: f64, mut uncapped: Region) -> Result<Region> {
        let fits = uncapped.perimeter <= self.max_perimeter(uncapped.size());
        if fits && (uncapped.proven || self.is_within_gap(&uncapped)) {
            return Ok(uncapped);
        }
        let tighter = self.known_bound.filter(|&known| self.is_better(uncapped.bound, known));
        let solver = Solver { known_bound: tighter.or(Some(uncapped.bound)), ..*self };
        let mut capped = match solver.solve(cells, edge_cost) {
            Err(Error::Limit(_) | Error::Cancelled) if fits => return Ok(uncapped),
            capped => capped?,
        };
        if fits && self.is_better(uncapped.score, capped.score) {
            uncapped.tighten_bound(cells, capped.bound, self.options.minimize);
            return Ok(uncapped);
        }
        capped.tighten_bound(cells, uncapped.bound, self.options.minimize);
        Ok(capped)
    }

    fn solve(&self, cells: &ValidCells, edge_cost: f64) -> Result<Region> {
        let minimize = self.options.minimize;
        let candidates = self.candidates(cells, edge_cost)?;
        let finished = candidates.iter().all(|candidate| candidate.finished);
        let largest_size = candidates.iter().map(|candidate| candidate.cells.len()).max().unwrap_or(0);

        let bounds = candidates.iter().map(|candidate| candidate.bound);
        let bound = bounds.reduce(|best, next| if self.is_better(next, best) { next } else { best });
        let regions = candidates.into_iter().map(|found| Region::new(cells, found.cells, edge_cost, minimize));
        let best = regions.reduce(|best, next| if self.is_better(next.score, best.score) { next } else { best });
        let (mut region, bound) = best.zip(bound).ok_or(Error::NoRegion)?;
        region.set_bound(cells, bound, minimize);

        if finished && !region.proven {
            // The weights were too coarse to tell. Without the cells that are too poor to matter, they are finer.
            let score = region.score.to_f64();
            let narrower = cells.without_poor_cells(score, largest_size, minimize, self.context.control)?;
            return match self.solve(&narrower, edge_cost) {
                // Under a cap on the perimeter, a search that is cut short may have no region at all.
                Err(Error::Limit(_) | Error::Cancelled) if self.context.should_stop() => Ok(region),
                result => result,
            };
        }
        Ok(region)
    }

    fn is_better(&self, one: Value, other: Value) -> bool {
        if self.options.minimize { one < other } else { one > other }
    }

    fn is_within_gap(&self, region: &Region) -> bool {
        self.options.gap.is_some_and(|gap| region.gap() <= gap)
    }

    fn why_stopped(&self, region: &Region) -> Stopped {
        if region.proven {
            Stopped::Proof
        } else if self.is_within_gap(region) {
            Stopped::Gap
        } else if self.context.cancelled() {
            Stopped::Interrupt
        } else if self.context.should_stop() {
            Stopped::Time
        } else {
            Stopped::Memory
        }
    }

    fn candidates(&self, cells: &ValidCells, edge_cost: f64) -> Result<Vec<Candidate>> {
        let size = match &self.options.form {
            Form::Size(size) => *size,
            Form::Shapes(shapes) => {
                let sides = [cells.rows, cells.cols];
                let symmetry = self.options.symmetry;
                let masks: Vec<_> = shapes.iter().flat_map(|shape| shape.copies(symmetry, sides)).collect();
                let model = self.model(cells, edge_cost, placement::headroom_for_shapes(&masks))?;
                return Ok(in_grid_units(&model, placement::place_shapes(&model, &masks)?));
            }
        };
        match self.options.block {
            Some(side) if side > 1 => self.of_blocks(cells, edge_cost, size, Blocks { side }),
            _ => self.of_size(cells, edge_cost, size, self.max_perimeter(size)),
        }
    }

    fn of_blocks(&self, cells: &ValidCells, edge_cost: f64, size: usize, blocks: Blocks) -> Result<Vec<Candidate>> {
        let count = blocks.count_for(size);
        let max_perimeter = self.max_perimeter(count.saturating_mul(blocks.area()));
        if max_perimeter < blocks.least_perimeter(count) {
            return Err(Error::NoRegion);
        }

        let control = self.context.control;
        let timer = self.stats.time(Phase::Setup);
        let grid = blocks.coarsen(cells, self.options.minimize, control)?;
        let sums = ValidCells::new(&grid, control)?;
        drop(timer);

        let max_sides = max_perimeter / blocks.side as u64;
        let mut candidates = match self.of_size(&sums, blocks.edge_cost(edge_cost), count, max_sides) {
            // The refusal should name cells that the user can find, rather than sums.
            Err(Error::Invalid(_)) => return Err(Scaling::refusal(cells, edge_cost)),
            candidates => candidates?,
        };
        for candidate in &mut candidates {
            candidate.cells = blocks.cells_of(&candidate.cells);
        }
        Ok(candidates)
    }

    fn of_size(&self, cells: &ValidCells, edge_cost: f64, size: usize, max_perimeter: u64) -> Result<Vec<Candidate>> {
        let connectivity = self.options.connectivity;
        let model_with = |headroom: f64| self.model(cells, edge_cost, headroom);
        if size > cells.rows * cells.cols {
            Err(Error::NoRegion)
        } else if max_perimeter < longest_perimeter(size, connectivity) {
            let model = model_with(search::boxes::headroom(size))?;
            Ok(in_grid_units(&model, search::boxes::search(&model, size, connectivity, max_perimeter)?))
        } else if size <= placement::largest_size(connectivity, edge_cost) {
            let model = model_with(placement::headroom(size))?;
            Ok(in_grid_units(&model, placement::place_polyominoes(&model, size, connectivity)))
        } else {
            let model = model_with(search::headroom(cells.rows * cells.cols))?;
            Ok(in_grid_units(&model, search::search(&model, size, connectivity)?))
        }
    }

    fn max_perimeter(&self, size: usize) -> u64 {
        self.options.shape_index.map_or(u64::MAX, |index| max_perimeter(index, size))
    }

    fn model<'a>(&'a self, cells: &'a ValidCells, edge_cost: f64, headroom: f64) -> Result<Model<'a>> {
        let scaling = Scaling::new(cells, self.options.minimize, edge_cost, headroom)?;
        let gap = self.options.gap.unwrap_or(0.0) * (1.0 - GAP_MARGIN);
        let mut model = Model::new(cells, scaling, self.context, gap, self.stats);
        model.known_bound = self.known_bound;
        model.is_reported = self.is_reported;
        Ok(model)
    }
}

fn in_grid_units(model: &Model, solutions: impl IntoIterator<Item = Solution>) -> Vec<Candidate> {
    let convert = |Solution { cells, bound, finished }| {
        let bound = model.scaling.to_score(bound, cells.len());
        Candidate { cells, bound, finished }
    };
    solutions.into_iter().map(convert).collect()
}

/// No connected region has a longer one: that of a strand, straight or diagonal.
fn longest_perimeter(size: usize, connectivity: Connectivity) -> u64 {
    let size = size as u64;
    if connectivity == Connectivity::Face { 2 * size + 2 } else { 4 * size }
}
