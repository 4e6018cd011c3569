//! Writes a grid in the format that a file's extension names.
//!
//! A cell that the format cannot hold is an error. What it cannot say about the cells is a note, or an error if
//! the file is the one that the grid came from.

use std::path::Path;

use super::common::Target;
use super::read::read_bytes;
use super::registry::{Feature, Format, Writer, writers};
use super::sidecars::{self, Beside};
use super::{esri, grass, json, text};
use crate::error::by;
use crate::raster::metadata::Stacking;
use crate::{Error, Form, Note, Output, Raster, Result, TextForm, check_folder, is_same_file};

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
    let (extension, format, writer) = writer_for(path)?;
    let is_input = raster.origin.as_ref().is_some_and(|origin| is_same_file(origin, path));
    let mut target = Target { output: &output, extension, notes: Vec::new(), is_input, read_back: read_bytes };
    if let Err(error) = write_to(raster, format, writer, &mut target) {
        // An error may already name a sidecar.
        return Err(if error.file.is_some() { error } else { error.in_file(path) });
    }
    Ok(target.notes.into_iter().map(|note| note.in_file(path)).collect())
}

fn write_to(raster: &Raster, format: &Format, writer: &Writer, target: &mut Target<'_>) -> Result<()> {
    check_fits(raster, target.extension, writer)?;
    if let Some(what) = raster.metadata.left_out.as_ref().filter(|_| target.is_input) {
        target.lose(format!("the result would not keep {what}"))?;
    }
    if target.is_input {
        target.notes.extend(raster.metadata.extras.iter().map(|what| format!("it no longer has {what}").into()));
    }
    // What came in the files beside an image goes back there.
    let uses_sidecars = format.has_sidecars && raster.form.name().starts_with(format.name);
    let mut beside = Beside { items: uses_sidecars && !writer.holds.contains(&Feature::Items), ..Beside::default() };
    for (feature, name, keeper) in features(raster).filter(|(feature, ..)| !writer.holds.contains(feature)) {
        match feature {
            Feature::Georeferencing if uses_sidecars => beside.georef = true,
            Feature::Scaling if uses_sidecars => beside.scaling = true,
            Feature::Palette if uses_sidecars => beside.palette = true,
            _ => target.lose(format!("the format keeps no {name} ({keeper} does)"))?,
        }
    }
    (writer.write)(raster, target)?;
    if format.has_sidecars {
        sidecars::refresh(raster, beside, target)?;
    }
    Ok(())
}

/// What is known about the grid that a format may not keep: each with its name, and an extension that does.
fn features(raster: &Raster) -> impl Iterator<Item = (Feature, &'static str, &'static str)> {
    let metadata = &raster.metadata;
    let has_other_axis = metadata.stacking.is_some_and(|stacking| stacking != Stacking::Slices);
    let all = [
        (raster.georef.is_some(), (Feature::Georeferencing, "georeferencing", ".tif")),
        (metadata.palette.is_some(), (Feature::Palette, "palette", ".tif")),
        (metadata.scaling.is_some(), (Feature::Scaling, "scale or offset", ".tif")),
        (raster.calibration.is_some(), (Feature::Calibration, "calibration", ".tif")),
        (has_other_axis, (Feature::Axes, "names of axes", ".tif")),
        (metadata.orientation.is_some(), (Feature::Orientation, "position in the scanner", ".nii")),
    ];
    all.into_iter().filter_map(|(is_known, feature)| is_known.then_some(feature))
}

impl Raster {
    /// The grid as text in the form that it came in, with a final line end.
    pub fn to_text(&self) -> String {
        match &self.form {
            Form::Text(form) => text::print(self, form),
            Form::Nested(form) => json::print(self, form),
            Form::Esri => esri::print(self),
            Form::Grass => grass::print(self),
            Form::Binary(_) => text::print(self, &TextForm::default()),
        }
    }
}

fn writer_for(path: &Path) -> Result<(&'static str, &'static Format, &'static Writer)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let ends_with =
        |extension: &str| name.strip_suffix(extension).is_some_and(|stem| stem.len() > 1 && stem.ends_with('.'));
    if let Some(found) = writers().find(|(extension, ..)| ends_with(extension)) {
        return Ok(found);
    }
    let known: Vec<String> = writers().map(|(extension, ..)| format!(".{extension}")).collect();
    let cause = format!("the extension names no format that omino writes; grids go to {}", known.join(" "));
    Err(Error::unsupported(cause).in_file(path))
}

fn check_fits(raster: &Raster, extension: &str, writer: &Writer) -> Result<()> {
    let shape = raster.shape();
    if !matches!(shape.len(), 2 | 3) || shape.contains(&0) {
        return Err(Error::unsupported(format!("a grid of {} cells cannot be written", by(shape))));
    }
    if shape.len() == 3 && !writer.holds.contains(&Feature::Volumes) {
        let cause = format!(".{extension} cannot hold a volume ({} cells); use .tif, .nii, .npy or .json", by(shape));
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
