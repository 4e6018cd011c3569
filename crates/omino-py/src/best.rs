//! `best`, `top` and `sites`, and the picture of a region.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArray2, PyReadonlyArrayDyn};
use omino::{BestOptions, Grid, Region, Stats};
use omino_io::{Land, Length, Marking, Picture, Raster, Sizes};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::from_io;
use crate::input::{Input, Number, to_object};
use crate::place::Ground;
use crate::running::duration;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    size: Option<usize>,
    /// A range or `any`, as the command takes them.
    sizes: Option<String>,
    shapes: Vec<String>,
    symmetry: String,
    minimize: bool,
    shape_index: Option<f64>,
    block: Option<usize>,
    compactness: Option<f64>,
    edge_cost: Option<f64>,
    count: usize,
    min_distance: f64,
    /// The least distance as text with a unit, in place of one in cells.
    min_length: Option<String>,
    time_limit: Option<f64>,
    gap: Option<f64>,
    stats: bool,
}

impl Options {
    fn build(&self, ground: &omino_io::Ground) -> omino_io::Result<BestOptions> {
        let shapes = self.shapes.iter().map(|shape| shape.parse()).collect::<Result<Vec<_>, _>>()?;
        let (shapes, symmetry) = ground.shapes(&shapes, self.symmetry.parse()?)?;
        let mut options = match (self.size, &self.sizes) {
            (Some(size), _) => BestOptions::size(size),
            (None, Some(sizes)) => ground.search_for(sizes.parse::<Sizes>()?)?,
            (None, None) => BestOptions::shapes(shapes),
        };
        options = options.min_distance(self.min_distance);
        if let Some(length) = &self.min_length {
            let Length(metres) = length.parse()?;
            let cell = ground.cell_size()?;
            options = options.min_distance(metres).cell_sides([cell.height, cell.width]);
        }
        Ok(options
            .symmetry(symmetry)
            .minimize(self.minimize)
            .shape_index(self.shape_index)
            .block(self.block)
            .gap(self.gap)
            .stats(self.stats)
            .compactness(self.compactness)
            .edge_cost(self.edge_cost)
            .time_limit(duration(self.time_limit)))
    }
}

/// `omino._conditions.Conditions`
#[derive(FromPyObject)]
pub struct Conditions<'py> {
    cost: Option<Input<'py>>,
    budget: Option<Number>,
    target: Option<Number>,
    required: Option<PyReadonlyArray2<'py, bool>>,
    excluded: Option<PyReadonlyArray2<'py, bool>>,
}

impl Conditions<'_> {
    fn apply(self, mut options: BestOptions) -> PyResult<BestOptions> {
        if let Some(cost) = self.cost {
            options = cost.with_grid(|costs| Ok(options.cost(costs.clone())))?;
        }
        if let Some(budget) = self.budget {
            options = options.budget(budget);
        }
        if let Some(target) = self.target {
            options = options.target(target);
        }
        if let Some(mask) = self.required {
            options = options.require_mask(mask.as_array());
        }
        if let Some(mask) = self.excluded {
            options = options.exclude_mask(mask.as_array());
        }
        Ok(options)
    }
}

/// `omino::top` or `omino::sites`.
type Search<Found> = fn(&Grid, usize, &BestOptions) -> omino::Result<Found>;

fn run<Found: Send>(
    search: Search<Found>,
    input: &Input,
    options: &Options,
    conditions: Option<Conditions>,
    ground: &Ground,
) -> PyResult<Found> {
    let count = options.count;
    let connectivity = input.connectivity()?;
    let mut options = options.build(&ground.ground).map_err(from_io)?.connectivity(connectivity);
    if let Some(conditions) = conditions {
        options = conditions.apply(options)?;
    }
    input.run(|grid, control| {
        search(grid, count, &options.clone().control(control)).map_err(|error| match error {
            omino::Error::NoRegion => omino::Error::Infeasible(options.explain_no_region()),
            other => other,
        })
    })
}

#[pyfunction]
pub fn top<'py>(
    py: Python<'py>,
    input: Input<'py>,
    options: Options,
    conditions: Option<Conditions<'py>>,
    ground: &Ground,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    run(omino::top, &input, &options, conditions, ground)?.iter().map(|region| to_fields(py, region)).collect()
}

/// The fields of `omino.Sites`.
#[pyfunction]
pub fn sites<'py>(
    py: Python<'py>,
    input: Input<'py>,
    options: Options,
    conditions: Option<Conditions<'py>>,
    ground: &Ground,
) -> PyResult<Bound<'py, PyDict>> {
    let sites = run(omino::sites, &input, &options, conditions, ground)?;
    let regions: PyResult<Vec<_>> = sites.regions.iter().map(|region| to_fields(py, region)).collect();
    let fields = PyDict::new(py);
    fields.set_item("regions", regions?)?;
    fields.set_item("score", to_object(py, sites.score)?)?;
    fields.set_item("bound", to_object(py, sites.bound)?)?;
    fields.set_item("proven", sites.proven)?;
    fields.set_item("stopped", sites.stopped.to_string())?;
    fields.set_item("stats", sites.stats.as_ref().map(|stats| stats_fields(py, stats)).transpose()?)?;
    Ok(fields)
}

/// The fields of `omino.Region`.
fn to_fields<'py>(py: Python<'py>, region: &Region) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("size", region.size())?;
    fields.set_item("sum", to_object(py, region.sum)?)?;
    fields.set_item("score", to_object(py, region.score)?)?;
    fields.set_item("bound", to_object(py, region.bound)?)?;
    fields.set_item("proven", region.proven)?;
    fields.set_item("perimeter", region.perimeter)?;
    fields.set_item("cells", Array2::from(region.cells.clone()).mapv(|index| index as isize).into_pyarray(py))?;
    fields.set_item("edge_cost", region.edge_cost)?;
    fields.set_item("timed_out", region.timed_out)?;
    fields.set_item("bbox", bounding_box(&region.cells))?;
    fields.set_item("mean", region.mean)?;
    fields.set_item("shape_index", region.shape_index)?;
    fields.set_item("stopped", region.stopped.to_string())?;
    fields.set_item("block", region.block)?;
    fields.set_item("cost", region.cost.map(|cost| to_object(py, cost)).transpose()?)?;
    fields.set_item("stats", region.stats.as_ref().map(|stats| stats_fields(py, stats)).transpose()?)?;
    Ok(fields)
}

/// The fields of `omino.SearchStats`, in order.
fn stats_fields<'py>(py: Python<'py>, stats: &Stats) -> PyResult<Bound<'py, PyAny>> {
    let mut history = Vec::new();
    for snapshot in &stats.history {
        history.push((snapshot.elapsed.as_secs_f64(), to_object(py, snapshot.score)?, to_object(py, snapshot.bound)?));
    }
    let fields = (
        stats.elapsed.as_secs_f64(),
        stats.setup.as_secs_f64(),
        stats.bounds.as_secs_f64(),
        stats.branching.as_secs_f64(),
        stats.heuristics.as_secs_f64(),
        stats.nodes,
        history,
    );
    fields.into_bound_py_any(py)
}

/// The first row and column, then the row and column just past the last.
fn bounding_box(cells: &[[usize; 2]]) -> (usize, usize, usize, usize) {
    let start = |axis: usize| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0);
    let end = |axis: usize| cells.iter().map(|cell| cell[axis] + 1).max().unwrap_or(0);
    (start(0), start(1), end(0), end(1))
}

/// SVG of `cells`, where NaN is nodata, with the non-zero `ids` outlined.
#[pyfunction]
pub fn draw_region(
    cells: PyReadonlyArrayDyn<f64>,
    ids: PyReadonlyArrayDyn<u32>,
    required: Option<PyReadonlyArray2<bool>>,
    excluded: Option<PyReadonlyArray2<bool>>,
    is_tinted: bool,
    title: String,
) -> PyResult<String> {
    let raster = Raster::new(cells.as_array().to_owned());
    let picture = Picture::new(&raster, title)
        .amounts(true)
        .result(ids.as_array(), Marking::Sites)
        .tinted(is_tinted)
        .land(Land::Required, required.as_ref().map(PyReadonlyArray2::as_array))
        .land(Land::Excluded, excluded.as_ref().map(PyReadonlyArray2::as_array));
    Ok(picture.to_svg()?)
}
