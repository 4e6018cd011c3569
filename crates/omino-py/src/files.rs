//! `read` and `write`, and the picture of a raster.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyReadonlyArrayDyn, PyUntypedArray};
use omino_io::{Cells, ErrorKind, Form, Nodata, Picture, Raster, ReadOptions, Symbols, with_cells};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{from_io, from_reading, not_found};
use crate::hints::word_note;
use crate::input::{Number, to_object, with_dtype};
use crate::place::{Place, from_json, to_json};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    uses_own_nodata: bool,
    nodata: Option<String>,
    band: Option<usize>,
    frame: Option<usize>,
    series: Option<usize>,
    unscale: bool,
    sheet: Option<String>,
    encoding: Option<String>,
    delimiter: Option<String>,
    decimal_comma: Option<bool>,
    header: Option<bool>,
    threads: Option<usize>,
    memory_limit: Option<u64>,
}

impl Options {
    fn build(self) -> omino_io::Result<ReadOptions> {
        Ok(ReadOptions {
            nodata: if self.uses_own_nodata {
                Nodata::FromFile
            } else {
                self.nodata.map_or(Nodata::None, Nodata::Word)
            },
            band: self.band,
            frame: self.frame,
            series: self.series,
            unscale: self.unscale,
            sheet: self.sheet,
            encoding: self.encoding,
            delimiter: self.delimiter.map(|word| word.parse()).transpose()?,
            decimal_comma: self.decimal_comma,
            header: self.header,
            threads: self.threads,
            memory_limit: self.memory_limit,
            ..ReadOptions::default()
        })
    }
}

/// What `omino._raster` makes a `Raster` of.
#[pyfunction]
pub fn read(py: Python<'_>, path: PathBuf, options: Options) -> PyResult<Bound<'_, PyDict>> {
    let options = options.build().map_err(from_io)?;
    let raster = py.detach(|| omino_io::read(&path, &options)).map_err(|error| from_reading(error, &path))?;
    let fields = PyDict::new(py);
    fields.set_item("place", Place::fields_of(py, &raster)?)?;
    let nodata = raster.nodata.and_then(|nodata| raster.cells.stored(nodata));
    fields.set_item("nodata", nodata.map(|nodata| to_object(py, nodata)).transpose()?)?;
    fields.set_item("symbols", raster.symbols.as_ref().map(Symbols::names))?;
    fields.set_item("notes", raster.notes.iter().map(word_note).collect::<Vec<_>>())?;
    fields.set_item("format", raster.form.name())?;
    fields.set_item("is_colour", raster.is_colour)?;
    fields.set_item("metadata", to_json(&raster.metadata)?)?;
    fields.set_item("origin", raster.origin.as_ref().map(|origin| origin.as_os_str()))?;
    fields.set_item("missing", raster.missing.map(|missing| missing.into_pyarray(py)))?;
    fields.set_item("cells", with_cells!(raster.cells, cells => cells.into_pyarray(py).into_any()))?;
    Ok(fields)
}

/// `omino._raster.Stored`
#[derive(FromPyObject)]
struct Stored {
    format: String,
    is_colour: bool,
    metadata: String,
    origin: Option<PathBuf>,
    describes_values: bool,
}

/// `omino._raster.Content`: a grid, and all that is to be written with it.
#[derive(FromPyObject)]
pub struct Content<'py> {
    cells: Bound<'py, PyUntypedArray>,
    symbols: Option<Vec<String>>,
    mask: Option<PyReadonlyArrayDyn<'py, bool>>,
    nodata: Option<Number>,
    place: Place,
    stored: Option<Stored>,
    of_values: Option<Stored>,
}

impl Content<'_> {
    fn to_raster(&self) -> PyResult<Raster> {
        let cells: PyResult<Cells> = with_dtype!(&self.cells, T => {
            Ok(self.cells.extract::<PyReadonlyArrayDyn<T>>()?.as_array().as_standard_layout().into_owned().into())
        });
        let mut raster = Raster::new(cells?);
        raster.nodata = self.nodata.map(Into::into);
        raster.missing = self.mask.as_ref().map(|mask| mask.as_array().as_standard_layout().into_owned());
        raster.georef = self.place.georef()?;
        raster.calibration = self.place.calibration()?;
        raster.form = Form::Binary("array");
        if let Some(names) = &self.symbols {
            set_symbols(&mut raster, names);
        }
        if let Some(stored) = &self.stored {
            let metadata: omino_io::Metadata = from_json(&stored.metadata)?;
            raster.metadata = if stored.describes_values { metadata } else { metadata.of_place() };
            raster.is_colour = stored.is_colour && stored.describes_values;
            raster.origin.clone_from(&stored.origin);
            // These two formats keep some of that beside them.
            let beside = [Form::Binary("PNG"), Form::Esri].into_iter().find(|form| form.name() == stored.format);
            raster.form = beside.unwrap_or(raster.form);
        }
        if let Some(stored) = &self.of_values {
            raster.metadata = raster.metadata.with_meaning_of(from_json(&stored.metadata)?);
            raster.is_colour = stored.is_colour;
        }
        // A mask takes no value away from the cells.
        raster.metadata.has_mask_band |= raster.nodata.is_none() && raster.missing.is_some();
        Ok(raster)
    }
}

/// Python's codes are places in `names`, and a legend may order or spell them otherwise.
fn set_symbols(raster: &mut Raster, names: &[String]) {
    let symbols: Symbols = names.iter().cloned().collect();
    let codes: Vec<u32> = names.iter().map(|name| symbols.code(name).unwrap_or(0) as u32).collect();
    let recoded = |code: omino::Value| code.to_int().and_then(|code| codes.get(usize::try_from(code).ok()?).copied());
    raster.cells = with_cells!(&raster.cells, cells => cells.mapv(|code| recoded(code.into()).unwrap_or(0)).into());
    raster.nodata = raster.nodata.and_then(recoded).map(Into::into);
    raster.symbols = Some(symbols);
}

/// Gives a note for each thing that the format cannot keep.
#[pyfunction]
pub fn write(py: Python, path: PathBuf, content: Content) -> PyResult<Vec<String>> {
    let raster = content.to_raster()?;
    let notes = py.detach(|| omino_io::write(&path, &raster)).map_err(|error| match error.kind {
        ErrorKind::Missing => not_found(&path),
        _ => from_io(error),
    })?;
    Ok(notes.iter().map(word_note).collect())
}

/// SVG
#[pyfunction]
pub fn draw_raster(content: Content, title: String) -> PyResult<String> {
    Ok(Picture::new(&content.to_raster()?, title).to_svg()?)
}
