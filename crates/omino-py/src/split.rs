//! `split`. Python keeps the [`Quadtree`], and lends the grid again for each result.

use numpy::{IntoPyArray, PyArray2};
use omino::{Blocks, SplitOptions};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::input::{Input, Number, to_object};
use crate::table;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    base: usize,
    tolerance: Number,
    min_block: usize,
    max_block: Option<usize>,
}

#[pyfunction]
pub fn split(input: Input, options: Options) -> PyResult<Quadtree> {
    let Options { base, tolerance, min_block, max_block } = options;
    let options = SplitOptions::new().base(base).tolerance(tolerance).min_block(min_block).max_block(max_block);
    input.run(|grid, control| {
        let blocks = omino::split(grid, &options.control(control))?;
        Ok(Quadtree { quadtree: blocks.quadtree(), len: blocks.len() })
    })
}

/// Each method takes the grid that was split.
#[pyclass(frozen, module = "omino._native")]
pub struct Quadtree {
    quadtree: omino::unstable::Quadtree,
    /// The number of blocks.
    #[pyo3(get)]
    len: u64,
}

#[pymethods]
impl Quadtree {
    fn counts<'py>(&self, py: Python<'py>, input: Input) -> PyResult<Bound<'py, PyDict>> {
        let counts = PyDict::new(py);
        for (value, blocks) in self.read(&input, |blocks| blocks.try_counts())? {
            match value {
                Some(value) => counts.set_item(to_object(py, value)?, blocks)?,
                None => counts.set_item(py.None(), blocks)?,
            }
        }
        Ok(counts)
    }

    fn numbers<'py>(&self, py: Python<'py>, input: Input) -> PyResult<Bound<'py, PyArray2<u32>>> {
        Ok(self.read(&input, |blocks| blocks.numbers())?.into_pyarray(py))
    }

    fn table<'py>(&self, input: Input, restore: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        table::to_dict(self.read(&input, |blocks| Ok(blocks.table()))?, &restore)
    }
}

impl Quadtree {
    fn read<R: Send>(&self, input: &Input, read: impl FnOnce(Blocks) -> omino::Result<R> + Send) -> PyResult<R> {
        input.run(|grid, control| read(self.quadtree.blocks(grid, control)?))
    }
}
