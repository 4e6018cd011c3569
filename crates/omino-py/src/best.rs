//! `best` and `top`, and the picture of a region.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use omino::{BestOptions, Region, Stats};
use omino_io::{Length, Marking, Picture, Raster};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{NoRegionError, from_io};
use crate::input::{Input, to_object};
use crate::place::Ground;
use crate::running::duration;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    size: Option<usize>,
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
        let mut options = match self.size {
            Some(size) => BestOptions::size(size),
            None => BestOptions::shapes(shapes),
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

#[pyfunction]
pub fn top<'py>(
    py: Python<'py>,
    input: Input<'py>,
    options: Options,
    ground: &Ground,
) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let count = options.count;
    let connectivity = input.connectivity()?;
    let options = options.build(&ground.ground).map_err(from_io)?.connectivity(connectivity);
    match input.run(|grid, control| omino::top(grid, count, &options.clone().control(control))) {
        Ok(regions) => regions.iter().map(|region| to_fields(py, region)).collect(),
        Err(error) if error.is_instance_of::<NoRegionError>(py) => {
            Err(NoRegionError::new_err(options.explain_no_region()))
        }
        Err(error) => Err(error),
    }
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
pub fn draw_region(cells: PyReadonlyArrayDyn<f64>, ids: PyReadonlyArrayDyn<u32>, title: String) -> PyResult<String> {
    let raster = Raster::new(cells.as_array().to_owned());
    Ok(Picture::new(&raster, title).amounts(true).result(ids.as_array(), Marking::Sites).to_svg()?)
}
