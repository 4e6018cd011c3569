//! Hands an input to the reader of its format, and applies the options that hold for every format.

use std::path::Path;

use super::common::channels;
use super::registry::{self, FORMATS, Format, Reader};
use super::{json, text, unsupported};
use crate::fs::Source;
use crate::{Error, Form, Input, Nodata, Part, Place, Raster, ReadOptions, Result};

/// Reads the file at `path`, or standard input if that is `-`. Errors name the file.
///
/// The file is copied into memory, unless [`ReadOptions::mapping`] allows mapping it.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Raster> {
    let path = path.as_ref();
    let input = Input::open_for(path, options.mapping, is_read_in_parts)?;
    let (format, mut raster) = read_source(input.source(), options).map_err(|error| error.in_file(path))?;
    if let Some(read_sidecars) = format.read_sidecars
        && path != "-"
    {
        read_sidecars(path, &mut raster);
    }
    Ok(raster)
}

/// Reads the content of a file.
pub fn read_bytes(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let (_, raster) = read_source(bytes.into(), options)?;
    Ok(raster)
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
    FORMATS.iter().any(|format| matches!(format.reader, Reader::InParts(_)) && (format.recognises)(magic))
}

fn read_source(source: Source<'_>, options: &ReadOptions) -> Result<Recognised> {
    let (format, mut raster) = read_by_content(source, options)?;
    for (part, given) in [(Part::Frame, options.frame), (Part::Band, options.band)] {
        if !format.parts.contains(&part) {
            channels::picked(part, given, 1)?;
        }
    }
    match &options.nodata {
        Nodata::FromFile => {}
        Nodata::None => raster.nodata = None,
        Nodata::Word(word) => raster.nodata = raster.value_of(word)?,
    }
    Ok((format, raster))
}

fn read_by_content(source: Source<'_>, options: &ReadOptions) -> Result<Recognised> {
    let bytes = source.bytes;
    for format in FORMATS.iter().rev() {
        match format.reader {
            Reader::Binary(read) if (format.recognises)(bytes) => return Ok((format, read(bytes, options)?)),
            Reader::InParts(read) if (format.recognises)(bytes) => return Ok((format, read(source, options)?)),
            _ => {}
        }
    }
    if let Some(name) = unsupported::name(bytes) {
        return Err(Error::unsupported(format!("this is {name}; omino reads {}", registry::names())));
    }
    read_text(bytes, options)
}

fn read_text(bytes: &[u8], options: &ReadOptions) -> Result<Recognised> {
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
