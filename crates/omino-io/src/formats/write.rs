//! Writes a grid in the format that a file's extension names.
//!
//! A cell that the format cannot hold is an error. What it cannot say about the cells is a note.

use std::path::Path;

use super::common::Target;
use super::read::read_bytes;
use super::registry::{Feature, Writer, writers};
use super::{esri, json, text};
use crate::error::by;
use crate::{Error, Form, Note, Output, Raster, Result, TextForm, check_folder};

/// Fails unless [`write()`] knows the extension of `path`, and the file could be made.
pub fn check_writable(path: impl AsRef<Path>) -> Result<()> {
    let path = path.as_ref();
    writer_for(path)?;
    check_folder(path)
}

/// Writes `raster` to a file, atomically. Returns a note for each thing about the grid that the format cannot keep.
pub fn write<'a>(output: impl Into<Output<'a>>, raster: &Raster) -> Result<Vec<Note>> {
    let output = output.into();
    let path = &output.path;
    let (extension, writer) = writer_for(path)?;
    check_fits(raster, extension, writer).map_err(|error| error.in_file(path))?;

    let mut target = Target { output: &output, extension, notes: Vec::new(), read_back: read_bytes };
    if let Err(error) = (writer.write)(raster, &mut target) {
        // An error may already name a sidecar.
        return Err(if error.file.is_some() { error } else { error.in_file(path) });
    }
    if raster.georef.is_some() && !writer.holds.contains(&Feature::Georeferencing) {
        target.notes.push("the format keeps no georeferencing (.tif does)".into());
    }
    Ok(target.notes.into_iter().map(|note| note.in_file(path)).collect())
}

impl Raster {
    /// The grid as text in the form that it came in, with a final line end.
    pub fn to_text(&self) -> String {
        match &self.form {
            Form::Text(form) => text::print(self, form),
            Form::Nested(form) => json::print(self, form),
            Form::Esri => esri::print(self),
            Form::Binary(_) => text::print(self, &TextForm::default()),
        }
    }
}

fn writer_for(path: &Path) -> Result<(&'static str, &'static Writer)> {
    let wanted = path.extension().unwrap_or_default();
    if let Some(found) = writers().find(|(extension, _)| wanted.eq_ignore_ascii_case(extension)) {
        return Ok(found);
    }
    let known: Vec<String> = writers().map(|(extension, _)| format!(".{extension}")).collect();
    let cause = format!("the extension names no format that omino writes; grids go to {}", known.join(" "));
    Err(Error::unsupported(cause).in_file(path))
}

fn check_fits(raster: &Raster, extension: &str, writer: &Writer) -> Result<()> {
    let shape = raster.shape();
    if !matches!(shape.len(), 2 | 3) || shape.contains(&0) {
        return Err(Error::unsupported(format!("a grid of {} cells cannot be written", by(shape))));
    }
    if shape.len() == 3 && !writer.holds.contains(&Feature::Volumes) {
        let cause = format!(".{extension} cannot hold a volume ({} cells); use .tif, .npy or .json", by(shape));
        return Err(Error::unsupported(cause));
    }
    if let Some(symbols) = &raster.symbols
        && !writer.holds.contains(&Feature::Symbols)
    {
        let cause = format!(".{extension} holds numbers, but the grid has symbols: {symbols}; use .txt, .csv or .json");
        return Err(Error::unsupported(cause));
    }
    Ok(())
}
