//! Hands an input to the reader of its format, and applies the options that hold for every format.

use std::path::Path;

use ndarray::ArrayD;

use super::common::{channels, declared};
use super::registry::{self, FORMATS, Format, Reader};
use super::sidecars::{Sidecars, ignore, read_prj};
use super::unsupported::{self, Unsupported};
use super::{json, text, tiff};
use crate::error::by;
use crate::fs::Source;
use crate::{
    Error, ErrorKind, Form, Hint, Input, Mapping, Nodata, Note, Part, Place, Raster, ReadOptions, Result, Scaling,
};

/// Reads the file at `path`, or standard input if that is `-`. Errors name the file.
///
/// The file is copied into memory, unless [`ReadOptions::mapping`] allows mapping it.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Raster> {
    let path = path.as_ref();
    read_opened(&open(path, options)?, path, options)
}

/// The first half of [`read`], for a caller that looks at the bytes first. A pipe can be opened only once.
pub fn open(path: &Path, options: &ReadOptions) -> Result<Input> {
    Input::open_for(path, options.mapping, is_read_in_parts)
}

/// The second half of [`read`].
pub fn read_opened(input: &Input, path: &Path, options: &ReadOptions) -> Result<Raster> {
    let file = Some(path).filter(|&path| path != "-");
    let raster = read_source(input.source(), file, options).map_err(|error| error.in_file(path))?;
    Ok(Raster { origin: file.and_then(|path| std::path::absolute(path).ok()), ..raster })
}

/// Reads the content of a file.
pub fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    read_source(bytes.into(), None, options)
}

/// Where a cell, counted in row-major order, stands in the text or nested lists that `raster` was read from.
pub fn place_of_cell(bytes: &[u8], raster: &Raster, index: usize) -> Option<Place> {
    let (text, _) = text::decode(bytes, None).ok()?;
    let word = match &raster.form {
        Form::Text(form) => text::word_of_cell(&text, form, *raster.shape().last()?, index),
        Form::Nested(_) => json::word_of_cell(&text, index),
        _ => None,
    };
    Place::of(&text, word?)
}

/// A grid, and the format that it was in.
type Recognised = (&'static Format, Raster);

fn is_read_in_parts(magic: &[u8]) -> bool {
    let is_in_parts = |format: &Format| matches!(format.reader, Reader::InParts(_) | Reader::Image(_));
    FORMATS.iter().any(|format| is_in_parts(format) && (format.recognises)(magic))
}

fn read_source(source: Source<'_>, file: Option<&Path>, options: &ReadOptions) -> Result<Raster> {
    let (format, mut raster) = read_by_content(source, file, options)?;
    for (part, given) in [(Part::Series, options.series), (Part::Frame, options.frame), (Part::Band, options.band)] {
        if !format.parts.contains(&part) {
            channels::picked(part, given, 1)?;
        }
    }
    let declared = raster.nodata;
    match &options.nodata {
        Nodata::FromFile => declared::settle(&mut raster),
        Nodata::None => {
            raster.nodata = None;
            if std::mem::take(&mut raster.metadata.has_mask_band) {
                raster.missing = None;
                raster.metadata.leave_out("its mask");
            }
        }
        Nodata::Word(word) => raster.nodata = raster.value_of(word)?,
    }
    if !matches!(options.nodata, Nodata::FromFile)
        && let Some(value) = declared.filter(|&value| !value.is_nan() && raster.nodata != Some(value))
    {
        raster.metadata.pass_over(format!("{value} as its nodata value"));
    }
    scale(&mut raster, format, options)?;
    Ok(raster)
}

fn scale(raster: &mut Raster, format: &Format, options: &ReadOptions) -> Result<()> {
    match (raster.metadata.scaling, options.unscale) {
        (Some(_), true) => raster.unscale(options)?,
        (Some(Scaling { scale, offset }), false) => {
            let text =
                format!("the file declares a scale of {scale} and an offset of {offset}; the values are as stored");
            raster.notes.push(Note::hinted(text, Hint::Unscale));
        }
        (None, true) if format.has_scale => raster.notes.push("the file declares no scale or offset to apply".into()),
        (None, true) => {
            let cause = format!("the format, {}, has no scale or offset", raster.form.name());
            return Err(Error::invalid_option(cause).hinted(Hint::CannotUnscale));
        }
        (None, false) => {}
    }
    Ok(())
}

fn read_by_content(source: Source<'_>, file: Option<&Path>, options: &ReadOptions) -> Result<Recognised> {
    let bytes = source.bytes;
    let sidecars = || file.map(Sidecars::beside).unwrap_or_default();
    for format in FORMATS.iter().rev() {
        match format.reader {
            Reader::Binary(read) if (format.recognises)(bytes) => return Ok((format, read(bytes, options)?)),
            Reader::InParts(read) if (format.recognises)(bytes) => return Ok((format, read(source, options)?)),
            Reader::Image(read) if (format.recognises)(bytes) => {
                let sidecars = sidecars();
                let raster = read(source, &sidecars, options)?;
                return Ok((format, with_sidecars(raster, sidecars, options)?));
            }
            _ => {}
        }
    }
    if let Some(format) = unsupported::by_signature(bytes) {
        return Err(refusal(&format));
    }
    let (format, mut raster) = read_text(bytes, options)?;
    if let Some(path) = file.filter(|_| format.has_sidecars) {
        read_prj(path, &mut raster);
        raster = with_sidecars(raster, sidecars(), options)?;
    }
    Ok((format, raster))
}

fn with_sidecars(mut raster: Raster, sidecars: Sidecars, options: &ReadOptions) -> Result<Raster> {
    let band = options.band.unwrap_or(1);
    if let Some(path) = sidecars.mask_file() {
        match read_mask(&path, band, raster.shape(), options) {
            Ok(hidden) => raster.hide(hidden),
            Err(error) if error.kind == ErrorKind::TooLarge => return Err(error),
            Err(error) => ignore(&error.in_file(&path), &mut raster),
        }
    }
    sidecars.apply(&mut raster, band);
    Ok(raster)
}

fn read_mask(path: &Path, band: usize, shape: &[usize], options: &ReadOptions) -> Result<ArrayD<bool>> {
    let input = Input::open(path, Mapping::NEVER)?;
    let hidden = tiff::read_mask(input.source(), band.saturating_sub(1), options)?;
    if hidden.shape() != shape {
        return Err(Error::malformed(format!(
            "the mask has {} cells, but the grid has {}",
            by(hidden.shape()),
            by(shape)
        )));
    }
    Ok(hidden)
}

fn refusal(Unsupported { name, command }: &Unsupported) -> Error {
    Error::unsupported(match command {
        Some(command) => format!("this is {name}; omino does not read that, so convert it with: {command}"),
        None => format!("this is {name}; omino reads {}", registry::names()),
    })
}

fn read_text(bytes: &[u8], options: &ReadOptions) -> Result<Recognised> {
    text::check_size(bytes, !json::recognises(bytes), options)?;
    // Numbers parse only from ASCII, so a large grid of them is spared the passes that decoding makes over it.
    let mut undecoded = None;
    if options.encoding.is_none() && text::starts_plainly(bytes) {
        match parse_text(bytes, options) {
            Ok((format, raster)) if raster.symbols.is_none() => return Ok((format, raster)),
            outcome => undecoded = Some(outcome),
        }
    }
    let (text, note) = text::decode(bytes, options.encoding.as_deref())?;
    let (format, mut raster) = match undecoded {
        Some(outcome) if *text == *bytes => outcome?,
        _ => parse_text(&text, options)?,
    };
    if let Some(note) = note {
        raster.notes.insert(0, note);
    }
    Ok((format, raster))
}

fn parse_text(text: &[u8], options: &ReadOptions) -> Result<Recognised> {
    if let Some(format) = unsupported::by_text(text) {
        return Err(refusal(&format));
    }
    if !text.trim_ascii().is_empty() {
        for format in FORMATS.iter().rev() {
            if let Reader::Text(read) = format.reader
                && (format.recognises)(text)
            {
                return Ok((format, read(text, options)?));
            }
        }
    }
    Err(Error::malformed("the input is empty"))
}
