//! Other grids, and shapes, laid over the cells of a grid.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray2};
use omino_io::{Crs, Extent, Marks, ReadOptions};
use pyo3::prelude::*;

use crate::errors::{from_io, from_reading};
use crate::hints::word_note;
use crate::place::Place;

/// Those of [`Marks`], in order.
type MarksFields<'py> = (Bound<'py, PyArray2<bool>>, Vec<String>, Option<String>);

#[pyfunction]
pub fn check_layer(grid: Place, layer: Place) -> PyResult<()> {
    with_extent(&grid, |grid| with_extent(&layer, |layer| grid.check_layer(layer).map_err(from_io)))
}

#[pyfunction]
pub fn marks_of_file(
    py: Python<'_>,
    grid: Place,
    path: PathBuf,
    threads: Option<usize>,
    memory_limit: Option<u64>,
) -> PyResult<MarksFields<'_>> {
    let options = ReadOptions { threads, memory_limit, ..ReadOptions::default() };
    with_extent(&grid, |extent| {
        let marks = py.detach(|| Marks::read(&path, &options, extent));
        Ok(to_fields(py, marks.map_err(|error| from_reading(error, &path))?))
    })
}

#[pyfunction]
pub fn marks_of_geometries<'py>(
    py: Python<'py>,
    grid: Place,
    geojson: &str,
    crs: Option<&str>,
) -> PyResult<MarksFields<'py>> {
    let crs = crs.map(Crs::parse).transpose().map_err(from_io)?;
    with_extent(&grid, |extent| {
        let marks = py.detach(|| Marks::of_geometries(geojson, crs, extent));
        Ok(to_fields(py, marks.map_err(from_io)?))
    })
}

fn with_extent<R>(place: &Place, work: impl FnOnce(Extent) -> PyResult<R>) -> PyResult<R> {
    work(Extent { shape: &place.shape, georef: place.georef()?.as_ref() })
}

fn to_fields(py: Python<'_>, marks: Marks) -> MarksFields<'_> {
    (marks.mask.into_pyarray(py), marks.notes.iter().map(word_note).collect(), marks.miss)
}
