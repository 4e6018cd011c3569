//! `shapes` and `count_shapes`.

use std::sync::Mutex;

use numpy::{IntoPyArray, PyArray2};
use omino::{Control, Polyominoes};
use pyo3::prelude::*;

use crate::errors::to_python;
use crate::running::{next_in_turn, run};

#[pyfunction]
pub fn shapes(size: usize, symmetry: &str) -> PyResult<Shapes> {
    let symmetry = symmetry.parse().map_err(to_python)?;
    omino::shapes(size, symmetry).map(|shapes| Shapes(Mutex::new(shapes))).map_err(to_python)
}

#[pyfunction]
pub fn count_shapes(py: Python, size: usize, symmetry: &str, threads: usize) -> PyResult<u64> {
    run(py, Control::new().threads(threads), |control| omino::count_shapes(size, symmetry.parse()?, &control))
}

/// The iterator that `omino.shapes` returns.
#[pyclass(frozen, module = "omino._native")]
pub struct Shapes(Mutex<Polyominoes>);

#[pymethods]
impl Shapes {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<bool>>>> {
        // `list(shapes)` runs no bytecode, so nothing else would hear Ctrl-C.
        py.check_signals()?;
        Ok(py.detach(|| next_in_turn(&self.0)).map(|mask| mask.into_pyarray(py)))
    }
}
