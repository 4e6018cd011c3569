//! `label` and `measure`.

use numpy::PyUntypedArray;
use omino::unstable::Table;
use omino::{Grid, LabelOptions, Labels};
use omino_io::SizeFilter;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::from_io;
use crate::input::{Input, Number, with_dtype};
use crate::place::Ground;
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

/// The least and the greatest size as text with units, and the ground that gives those their meaning.
#[derive(FromPyObject)]
pub struct Limits<'py>(Bound<'py, Ground>, Option<String>, Option<String>);

impl Limits<'_> {
    fn filter(&self) -> PyResult<SizeFilter<'_>> {
        let Self(ground, least, most) = self;
        let size = |text: &Option<String>| text.as_deref().map(str::parse).transpose().map_err(from_io);
        ground.get().ground.size_filter(size(least)?, size(most)?).map_err(from_io)
    }
}

fn find(grid: &Grid, options: LabelOptions, filter: Option<&SizeFilter>) -> omino::Result<Labels> {
    match filter {
        Some(filter) => filter.label(grid, options),
        None => omino::label(grid, &options),
    }
}

/// Gives the number of regions. The grid is read before `out` is written, so the two may overlap.
#[pyfunction]
pub fn label(input: Input, options: Options, limits: Option<Limits>, out: Bound<PyUntypedArray>) -> PyResult<u64> {
    let options = options.build(&input)?;
    let filter = limits.as_ref().map(Limits::filter).transpose()?;
    let labels = input.run(|grid, control| find(grid, options.control(control), filter.as_ref()))?;
    // The input borrows its mask, which `out` may overlap too.
    drop(input);
    with_dtype!(&out, T => output::write::<T>(&out, |out| labels.paint(out)))?;
    Ok(labels.count())
}

#[pyfunction]
pub fn measure<'py>(
    input: Input,
    options: Options,
    limits: Option<Limits>,
    restore: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let options = options.build(&input)?;
    let filter = limits.as_ref().map(Limits::filter).transpose()?;
    let table = input.run(|grid, control| {
        let labels = find(grid, options.control(control), filter.as_ref())?;
        Table::of_regions(&labels, grid)
    })?;
    table::to_dict(table, &restore)
}
