//! `best` and `top`, and the picture of a region.

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use omino::{BestOptions, Region};
use omino_io::{Marking, Picture, Raster};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::input::{Input, to_object};
use crate::running::duration;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    size: Option<usize>,
    shapes: Vec<String>,
    symmetry: String,
    minimize: bool,
    compactness: Option<f64>,
    edge_cost: Option<f64>,
    count: usize,
    min_distance: f64,
    time_limit: Option<f64>,
}

impl Options {
    fn build(&self) -> omino::Result<BestOptions> {
        let shapes = self.shapes.iter().map(|shape| shape.parse()).collect::<Result<Vec<_>, _>>()?;
        let options = match self.size {
            Some(size) => BestOptions::size(size),
            None => BestOptions::shapes(shapes),
        };
        Ok(options
            .symmetry(self.symmetry.parse()?)
            .minimize(self.minimize)
            .compactness(self.compactness)
            .edge_cost(self.edge_cost)
            .min_distance(self.min_distance)
            .time_limit(duration(self.time_limit)))
    }
}

#[pyfunction]
pub fn top<'py>(py: Python<'py>, input: Input<'py>, options: Options) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let connectivity = input.connectivity()?;
    let regions = input.run(|grid, control| {
        omino::top(grid, options.count, &options.build()?.connectivity(connectivity).control(control))
    })?;
    regions.iter().map(|region| to_fields(py, region)).collect()
}

/// The fields of `omino.Region`, in order.
fn to_fields<'py>(py: Python<'py>, region: &Region) -> PyResult<Bound<'py, PyAny>> {
    let fields = (
        region.size(),
        to_object(py, region.sum)?,
        to_object(py, region.score)?,
        to_object(py, region.bound)?,
        region.proven,
        region.perimeter,
        Array2::from(region.cells.clone()).mapv(|index| index as isize).into_pyarray(py),
        region.edge_cost,
        region.timed_out,
        bounding_box(&region.cells),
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
    Ok(Picture { raster: &raster, title, amounts: true, result: Some((ids.as_array(), Marking::Sites)) }.to_svg()?)
}
