//! The three steps of `omino.dask`: summarise a chunk, merge the summaries, paint a chunk.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyUntypedArray};
use omino::chunked::{self, Chunk, Mosaic, Numbering};
use omino::{FillOptions, LabelOptions};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};

use crate::errors::to_python;
use crate::input::Input;
use crate::{fill, label, table};

/// `omino.dask._job.Job`.
#[derive(FromPyObject)]
pub struct Job<'py> {
    operation: String,
    shape: Vec<usize>,
    options: Bound<'py, PyAny>,
    /// A grid without cells, which has the cells' type and the connectivity.
    probe: Input<'py>,
}

impl Job<'_> {
    fn mosaic(&self) -> PyResult<Mosaic> {
        let job = match self.operation.as_str() {
            "label" => chunked::Job::Label(self.label_options()?),
            "measure" => chunked::Job::Measure(self.label_options()?),
            _ => chunked::Job::Fill(self.fill_options()?),
        };
        Mosaic::new(&self.shape, job).map_err(to_python)
    }

    fn label_options(&self) -> PyResult<LabelOptions> {
        let options: label::Options = self.options.extract()?;
        Ok(options.build(&self.probe)?.control(self.probe.control()))
    }

    fn fill_options(&self) -> PyResult<FillOptions> {
        let options: fill::Options = self.options.extract()?;
        Ok(options.build(&self.probe)?.control(self.probe.control()))
    }

    fn on_chunk<R: Send>(
        &self,
        input: &Input,
        corner: &[usize],
        work: impl FnOnce(Chunk) -> omino::Result<R> + Send,
    ) -> PyResult<R> {
        let mosaic = self.mosaic()?;
        input.run(|grid, _| work(Chunk::new(&mosaic, grid, corner)?))
    }

    fn merge<R: Send>(
        &self,
        summaries: &[PyBackedBytes],
        merge: fn(&Mosaic, &[&[u8]]) -> omino::Result<R>,
    ) -> PyResult<R> {
        let mosaic = self.mosaic()?;
        let summaries: Vec<&[u8]> = summaries.iter().map(AsRef::as_ref).collect();
        self.options.py().detach(|| merge(&mosaic, &summaries)).map_err(to_python)
    }
}

#[pyfunction]
#[allow(clippy::redundant_closure_for_method_calls, reason = "the method is not generic over the chunk's lifetime")]
pub fn summarise_chunk<'py>(
    py: Python<'py>,
    job: Job,
    input: Input,
    corner: Vec<usize>,
) -> PyResult<Bound<'py, PyBytes>> {
    let summary = job.on_chunk(&input, &corner, |chunk| chunk.summarise())?;
    Ok(PyBytes::new(py, &summary))
}

type Numbers<'py> = Bound<'py, PyArray1<u64>>;

/// The fields of [`Numbering`], in order.
#[pyfunction]
pub fn merge_numbering<'py>(
    py: Python<'py>,
    job: Job,
    summaries: Vec<PyBackedBytes>,
) -> PyResult<(Numbers<'py>, Numbers<'py>, u64, u64)> {
    let Numbering { labels, starts, count, wall } = job.merge(&summaries, Mosaic::number)?;
    let starts = PyArray1::from_iter(py, starts.into_iter().map(|start| start as u64));
    Ok((labels.into_pyarray(py), starts, count, wall))
}

#[pyfunction]
pub fn merge_table<'py>(
    job: Job,
    summaries: Vec<PyBackedBytes>,
    restore: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyDict>> {
    let measured = job.merge(&summaries, Mosaic::measure)?;
    let table = job.probe.run(|probe, _| Ok(measured.into_table(probe)))?;
    table::to_dict(table, &restore)
}

#[pyfunction]
pub fn label_chunk<'py>(
    py: Python<'py>,
    job: Job,
    input: Input,
    corner: Vec<usize>,
    share: PyReadonlyArray1<u64>,
    is_wide: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let share = share.as_slice()?;
    Ok(if is_wide {
        job.on_chunk(&input, &corner, |chunk| chunk.wide_labels(share))?.into_pyarray(py).into_any()
    } else {
        job.on_chunk(&input, &corner, |chunk| chunk.narrow_labels(share))?.into_pyarray(py).into_any()
    })
}

#[pyfunction]
pub fn fill_chunk<'py>(
    job: Job,
    input: Input<'py>,
    corner: Vec<usize>,
    share: PyReadonlyArray1<u64>,
    wall: u64,
    voids: bool,
    out: Bound<PyUntypedArray>,
) -> PyResult<fill::Unmasked<'py>> {
    let share = share.as_slice()?;
    let holes = job.on_chunk(&input, &corner, |chunk| chunk.holes(share, wall))?;
    fill::paint(&holes, &input, &out)?;
    fill::unmasked(&holes, &input, voids)
}
