//! Arrays that Python gives to be written to.

use numpy::ndarray::ArrayViewMutD;
use numpy::{Element, PyReadwriteArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::to_python;

/// Lets `paint` write to `out` without the GIL, unless it has no cells.
pub fn write<T: Element>(
    out: &Bound<PyUntypedArray>,
    paint: impl FnOnce(&mut ArrayViewMutD<T>) -> omino::Result<()> + Send,
) -> PyResult<()> {
    // NumPy gives an empty array strides of 0, which `ndarray` takes for overlapping cells.
    if out.is_empty() {
        return Ok(());
    }
    let mut borrowed = out.extract::<PyReadwriteArrayDyn<T>>()?;
    let mut cells = borrowed.as_array_mut();
    out.py().detach(|| paint(&mut cells)).map_err(to_python)
}
