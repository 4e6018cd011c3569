//! Arrays that Python gives to be written to.

use numpy::ndarray::{ArrayViewD, ArrayViewMutD};
use numpy::{Element, PyReadonlyArrayDyn, PyReadwriteArrayDyn, PyUntypedArray, PyUntypedArrayMethods};
use omino::{Cell, Holes, Sieved};
use pyo3::prelude::*;

use crate::errors::to_python;
use crate::input::{Input, with_dtype};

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

/// New values for some cells of a grid.
pub trait Edit: Sync {
    /// Writes them to `out`, with the other cells of `source` if there is one.
    fn apply<T: Cell>(&self, source: Option<&ArrayViewD<T>>, out: &mut ArrayViewMutD<T>) -> omino::Result<()>;
}

impl Edit for Holes {
    fn apply<T: Cell>(&self, source: Option<&ArrayViewD<T>>, out: &mut ArrayViewMutD<T>) -> omino::Result<()> {
        if let Some(source) = source { self.paint_copy_of_grid(source, out) } else { self.paint(out) }
    }
}

impl Edit for Sieved {
    fn apply<T: Cell>(&self, source: Option<&ArrayViewD<T>>, out: &mut ArrayViewMutD<T>) -> omino::Result<()> {
        if let Some(source) = source { self.paint_copy(source, out) } else { self.paint(out) }
    }
}

/// Writes the edited grid to `out`, which is either the grid itself or apart from it.
pub fn edit(edit: &impl Edit, input: &Input, out: &Bound<PyUntypedArray>) -> PyResult<()> {
    with_dtype!(out, T => {
        if out.is(&input.cells) {
            return write::<T>(out, |out| edit.apply(None, out));
        }
        let source = input.cells.extract::<PyReadonlyArrayDyn<T>>()?;
        let source = source.as_array();
        write(out, |out| edit.apply(Some(&source), out))
    })
}
