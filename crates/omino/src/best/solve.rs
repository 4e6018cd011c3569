//! One region: chooses the engine for a size or for shapes, runs it, and turns its weights back into scores.

use super::model::{BestOptions, Form, Model, Region, Scaling, Solution, ValidCells};
use super::{placement, search};
use crate::control::Context;
use crate::{Error, Result, Value};

pub fn best_region(cells: &ValidCells, options: &BestOptions, edge_cost: f64, context: &Context) -> Result<Region> {
    let (scaling, solutions) = run_engine(cells, options, edge_cost, context)?;
    let is_better = |one: Value, other: Value| if options.minimize { one < other } else { one > other };
    let finished = solutions.iter().all(|solution| solution.finished);
    let largest_size = solutions.iter().map(|solution| solution.cells.len()).max().unwrap_or(0);

    let bounds = solutions.iter().map(|solution| scaling.to_score(solution.bound, solution.cells.len()));
    let bound = bounds.reduce(|best, next| if is_better(next, best) { next } else { best }).ok_or(Error::NoRegion)?;
    let regions = solutions.into_iter().map(|found| Region::new(cells, found.cells, edge_cost, options.minimize));
    let best = regions.reduce(|best, next| if is_better(next.score, best.score) { next } else { best });
    let mut region = best.ok_or(Error::NoRegion)?;
    region.set_bound(cells, bound, options.minimize);

    if finished && !region.proven {
        // The weights were too coarse to tell. Without the cells that are too poor to matter, they are finer.
        let score = region.score.to_f64();
        let narrower = cells.without_poor_cells(score, largest_size, options.minimize, context.control)?;
        return best_region(&narrower, options, edge_cost, context);
    }
    region.interrupted = !region.proven && context.cancelled();
    region.timed_out = !region.proven && !region.interrupted && context.should_stop();
    Ok(region)
}

/// The scaling that the engine used, and its best of each group of candidates.
fn run_engine(
    cells: &ValidCells,
    options: &BestOptions,
    edge_cost: f64,
    context: &Context,
) -> Result<(Scaling, Vec<Solution>)> {
    let model_with = |headroom: f64| -> Result<Model> {
        let scaling = Scaling::new(cells, options.minimize, edge_cost, headroom)?;
        Ok(Model { cells, scaling, context })
    };
    let connectivity = options.connectivity;
    match options.form {
        Form::Size(size) if size > cells.rows * cells.cols => Err(Error::NoRegion),
        Form::Size(size) if size <= placement::largest_size(connectivity, edge_cost) => {
            let model = model_with(placement::headroom(size))?;
            let solution = placement::place_polyominoes(&model, size, connectivity);
            Ok((model.scaling, Vec::from_iter(solution)))
        }
        Form::Size(size) => {
            let model = model_with(search::headroom(cells.rows * cells.cols))?;
            let solution = search::search(&model, size, connectivity)?;
            Ok((model.scaling, Vec::from_iter(solution)))
        }
        Form::Shapes(ref shapes) => {
            let sides = [cells.rows, cells.cols];
            let masks: Vec<_> = shapes.iter().flat_map(|shape| shape.copies(options.symmetry, sides)).collect();
            let model = model_with(placement::headroom_for_shapes(&masks))?;
            Ok((model.scaling, placement::place_shapes(&model, &masks)?))
        }
    }
}
