//! `count` and its kin. Counts cross as bytes, lowest first, since Python limits the digits that it will parse.

use std::sync::{Arc, Mutex};

use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use omino::{CountOptions, Grid};
use pyo3::prelude::*;

use crate::input::{Input, Number};
use crate::running::{Signals, duration, next_in_turn};

type Cells<'py> = Bound<'py, PyArray2<isize>>;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    sizes: (usize, usize),
    at_least: Vec<(Number, usize)>,
    at_most: Vec<(Number, usize)>,
    time_limit: Option<f64>,
}

impl Options {
    fn run<R: Send>(
        self,
        input: &Input,
        operation: impl FnOnce(&Grid, &CountOptions) -> omino::Result<R> + Send,
    ) -> PyResult<R> {
        let options = self.build(input)?;
        input.run(|grid, control| operation(grid, &options.control(control)))
    }

    fn build(self, input: &Input) -> PyResult<CountOptions> {
        let (smallest, largest) = self.sizes;
        let mut options = CountOptions::new().sizes(smallest..=largest);
        for (value, cells) in self.at_least {
            options = options.at_least(value, cells);
        }
        for (value, cells) in self.at_most {
            options = options.at_most(value, cells);
        }
        Ok(options.time_limit(duration(self.time_limit)).connectivity(input.connectivity()?))
    }
}

#[pyfunction]
pub fn count(input: Input, options: Options) -> PyResult<Vec<u8>> {
    Ok(options.run(&input, omino::count)?.to_le_bytes())
}

#[pyfunction]
pub fn count_by_size(input: Input, options: Options) -> PyResult<Vec<(usize, Vec<u8>)>> {
    let counts = options.run(&input, omino::count_by_size)?;
    Ok(counts.into_iter().map(|(size, count)| (size, count.to_le_bytes())).collect())
}

#[pyfunction]
pub fn inclusion_counts<'py>(py: Python<'py>, input: Input, options: Options) -> PyResult<Bound<'py, PyArray2<u64>>> {
    Ok(options.run(&input, omino::inclusion_counts)?.counts.into_pyarray(py))
}

#[pyfunction]
pub fn sample_regions<'py>(
    py: Python<'py>,
    input: Input,
    options: Options,
    samples: usize,
    seed: u64,
) -> PyResult<Vec<Cells<'py>>> {
    let regions = options.run(&input, |grid, options| omino::sample_regions(grid, samples, seed, options))?;
    let mut arrays = Vec::with_capacity(regions.len());
    for cells in regions {
        py.check_signals()?;
        arrays.push(to_array(py, cells));
    }
    Ok(arrays)
}

#[pyfunction]
pub fn list_regions(py: Python, input: Input, options: Options) -> PyResult<Regions> {
    let signals = Signals::new(None);
    let options = options.build(&input)?.control(input.control().monitor(signals.clone()));
    let regions = input.with_grid(|grid| signals.detach(py, || omino::list_regions(grid, &options)))?;
    Ok(Regions { regions: Mutex::new(regions), signals })
}

/// The iterator that `omino.list_regions` returns.
#[pyclass(frozen, module = "omino._native")]
pub struct Regions {
    regions: Mutex<omino::Regions>,
    signals: Arc<Signals>,
}

#[pymethods]
impl Regions {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Cells<'py>>> {
        // `list(regions)` runs no bytecode, so nothing else would hear Ctrl-C between regions.
        py.check_signals()?;
        let cells = self.signals.detach(py, || next_in_turn(&self.regions).transpose())?;
        Ok(cells.map(|cells| to_array(py, cells)))
    }
}

fn to_array(py: Python, cells: Vec<[usize; 2]>) -> Cells {
    Array2::from(cells).mapv(|index| index as isize).into_pyarray(py)
}
