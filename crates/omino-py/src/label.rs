//! `label` and `measure`.

use numpy::PyUntypedArray;
use omino::LabelOptions;
use omino::unstable::Table;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::{Input, Number, with_dtype};
use crate::{output, table};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    background: Option<Number>,
    binary: bool,
    min_size: Option<u64>,
    max_size: Option<u64>,
    drop_border: bool,
    wrap: Vec<usize>,
}

impl Options {
    pub fn build(self, input: &Input) -> PyResult<LabelOptions> {
        let mut options = match self.background {
            Some(background) => LabelOptions::new().background(background),
            None => LabelOptions::new().no_background(),
        };
        if let Some(size) = self.min_size {
            options = options.min_size(size);
        }
        if let Some(size) = self.max_size {
            options = options.max_size(size);
        }
        for axis in self.wrap {
            options = options.wrap(axis);
        }
        Ok(options.binary(self.binary).drop_border(self.drop_border).connectivity(input.connectivity()?))
    }
}

/// Gives the number of regions. The grid is read before `out` is written, so the two may overlap.
#[pyfunction]
pub fn label(input: Input, options: Options, out: Bound<PyUntypedArray>) -> PyResult<u64> {
    let options = options.build(&input)?;
    let labels = input.run(|grid, control| omino::label(grid, &options.control(control)))?;
    // The input borrows its mask, which `out` may overlap too.
    drop(input);
    with_dtype!(&out, T => output::write::<T>(&out, |out| labels.paint(out)))?;
    Ok(labels.count())
}

#[pyfunction]
pub fn measure<'py>(input: Input, options: Options, restore: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let options = options.build(&input)?;
    let table = input.run(|grid, control| {
        let labels = omino::label(grid, &options.control(control))?;
        Table::of_regions(&labels, grid)
    })?;
    table::to_dict(table, &restore)
}
