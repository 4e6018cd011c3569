//! Picks the pages and bands of a TIFF file, decodes them, and gathers what the tags say about them.

use std::ops::Range;

use omino::Value;
use omino_machine::{cores, parallel};

use super::directory::{BIG_TIFF, CLASSIC, Directory, File, damaged, tag};
use super::geo;
use super::page::{Layout, Page};
use super::stack::Stack;
use crate::error::quoted;
use crate::formats::common::channels;
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind};
use crate::{Cells, Error, Form, Hint, Note, Part, Raster, ReadOptions, Result, parse_number};

/// A thread takes about this many bytes of the grid at a time.
const TASK_BYTES: usize = 2 << 20;
/// The relative error of a number that is printed with six digits.
const SIX_DIGITS: f64 = 2e-6;

// Bits of the subfile type.
const OVERVIEW: usize = 1;
const MASK: usize = 4;

// Photometric interpretations.
const WHITE_IS_ZERO: usize = 0;
const RGB: usize = 2;
const PALETTE: usize = 3;

pub fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', CLASSIC | BIG_TIFF, 0, ..] | [b'M', b'M', 0, CLASSIC | BIG_TIFF, ..])
}

pub fn read(source: Source<'_>, options: &ReadOptions) -> Result<Raster> {
    let mut notes = Vec::new();
    let directories = full_images(File::new(source.bytes), &mut notes)?;
    let first = *directories.first().ok_or_else(|| damaged("it has no image"))?;
    let first_page = Page::new(first, 0)?;
    let stack = Stack::new(&first.text(tag::DESCRIPTION)?, first_page.layout, directories.len());
    // A stack under one directory has its other pages right after the first.
    let step = first_page.plain_len().filter(|_| directories.len() == 1).unwrap_or(u64::MAX);
    if stack.len() > directories.len() && step.saturating_mul(stack.len() as u64) > source.bytes.len() as u64 {
        return Err(damaged(format!("it states {} images, more than it holds", stack.len())));
    }
    let picked = stack.pick(options, &mut notes)?;
    let page = |&index: &usize| match directories.get(index) {
        Some(&directory) => Page::new(directory, 0),
        None => Page::new(first, index as u64 * step),
    };
    let pages = picked.iter().map(page).collect::<Result<Vec<_>>>()?;
    let layout = pages[0].layout;
    let directory = directories.get(picked[0]).copied().unwrap_or(first);
    if pages.iter().any(|page| page.layout != layout) {
        let cause = format!("the {} pages differ in size or type", stack.len());
        return Err(Error::ambiguous(cause).hinted(Hint::Pick(Part::Frame)));
    }

    let photometric = directory.number(tag::PHOTOMETRIC, 1)?;
    let has_alpha = matches!(directory.numbers(tag::EXTRA_SAMPLES)?[..], [1 | 2]);
    let colours = if photometric == RGB { 3 } else { 1 };
    let is_picture = layout.samples == colours + usize::from(has_alpha);
    // If the stack has channels, the option has already picked among those.
    let band = if stack.count('C') == 1 { options.band } else { None };
    let bands = if band.is_none() && is_picture {
        0..layout.samples
    } else {
        let band = channels::required(Part::Band, band, layout.samples)?;
        band..band + 1
    };
    // Often only the first page of a stack has the tags that hold for them all.
    let own_or_first = |tags: &[u16]| {
        let has_own = tags.iter().any(|&tag| directory.bytes(tag).is_ok_and(|bytes| !bytes.is_empty()));
        if has_own || layout != first_page.layout { directory } else { first }
    };
    let georef = geo::read(own_or_first(&[tag::PIXEL_SCALE, tag::TIEPOINTS, tag::TRANSFORMATION]), &mut notes)?;
    let nodata = nodata(own_or_first(&[tag::NODATA]))?;
    // One bit is a truth value in an image, but a small number on a map.
    let is_bool = layout.bits == 1 && photometric != PALETTE && georef.is_none() && nodata.is_none();
    let dtype = if is_bool { Dtype { kind: Kind::Bool, width: 1 } } else { layout.dtype };
    let cells = decode(source, &pages, &bands, dtype, nodata, options)?;
    let mut raster = if bands.len() > 1 { channels::merge(&cells, options)? } else { Raster::new(cells) };

    raster.nodata = nodata.and_then(|nodata| nodata_as_stored(&raster, nodata));
    note_unapplied(directory, photometric, &mut notes)?;
    raster.notes.extend(notes);
    Ok(Raster { georef, form: Form::Binary("TIFF"), ..raster })
}

/// The directories that are neither overviews nor masks.
fn full_images<'a>(file: File<'a>, notes: &mut Vec<Note>) -> Result<Vec<Directory<'a>>> {
    let all = file.directories()?;
    let mut images = Vec::new();
    let mut has_mask = false;
    for &directory in &all {
        let subfile = directory.number(tag::SUBFILE_TYPE, 0)?;
        has_mask |= subfile & MASK != 0;
        if subfile & (OVERVIEW | MASK) == 0 {
            images.push(directory);
        }
    }
    if has_mask {
        notes.push(Note::hinted("ignored the file's mask band", Hint::DeclareNodata));
    }
    if images.is_empty()
        && let Some(&first) = all.first()
    {
        images.push(first);
    }
    Ok(images)
}

/// The grid of `pages`, with a last axis of bands if there are several.
fn decode(
    source: Source<'_>,
    pages: &[Page<'_>],
    bands: &Range<usize>,
    dtype: Dtype,
    nodata: Option<Value>,
    options: &ReadOptions,
) -> Result<Cells> {
    let Layout { height, width, .. } = pages[0].layout;
    let shape = [pages.len(), height, width, bands.len()];
    let first_axis = if pages.len() == 1 { 1 } else { 0 };
    let last_axis = if bands.len() == 1 { 2 } else { 3 };
    let shape = &shape[first_axis..=last_axis];
    options.check_size(shape, dtype.width)?;
    for page in pages {
        page.check_block_size(options)?;
    }
    let absent = nodata.and_then(|nodata| dtype.encode(nodata));
    dtype.read(shape, options, &mut |cells| {
        let line = width * bands.len() * dtype.width;
        let threads = if cells.len() <= TASK_BYTES { 1 } else { options.threads.unwrap_or_else(cores) };
        let tasks = pages.iter().zip(cells.chunks_mut(height * line)).flat_map(|(page, cells)| {
            let block_row = page.block_height.min(height) * line;
            let step = TASK_BYTES.div_ceil(block_row);
            cells.chunks_mut(step * block_row).enumerate().map(move |(index, cells)| (page, index * step, cells))
        });
        let work =
            |(page, first, cells): (&Page<'_>, _, _)| page.decode(source, first, bands, absent.as_deref(), cells);
        parallel(threads, tasks, work).into_iter().collect()
    })
}

fn nodata(directory: Directory<'_>) -> Result<Option<Value>> {
    let text = directory.text(tag::NODATA)?;
    let word = text.trim();
    if word.is_empty() {
        return Ok(None);
    }
    let value = parse_number(word).ok().or_else(|| word.replace(',', ".").parse().ok().map(Value::Float));
    value.map(Some).ok_or_else(|| damaged(format!("its nodata value {} is not a number", quoted(word))))
}

/// The value that nodata cells have once they are read.
fn nodata_as_stored(raster: &Raster, nodata: Value) -> Option<Value> {
    if raster.is_colour {
        let bits = 2 * Dtype::of(&raster.cells).width;
        let level = nodata.to_int().filter(|level| (0..1 << bits).contains(level))?;
        return Some(Value::Int(level << (2 * bits) | level << bits | level));
    }
    // Some tools print the extreme float32 with six digits only.
    let extreme = f32::MAX.copysign(nodata.to_f64() as f32);
    if let Cells::F32(cells) = &raster.cells
        && (nodata.to_f64() / f64::from(extreme) - 1.0).abs() < SIX_DIGITS
        && cells.iter().any(|&cell| cell == extreme)
    {
        return Some(extreme.into());
    }
    Some(raster.cells.stored(nodata).unwrap_or(nodata))
}

/// Notes on what the file says about showing its values, since the grid has them as they are stored.
fn note_unapplied(directory: Directory<'_>, photometric: usize, notes: &mut Vec<Note>) -> Result<()> {
    let metadata = directory.text(tag::GDAL_METADATA)?;
    let differs = |role: &str, neutral: f64| {
        let mut values = metadata.split(role).skip(1).filter_map(|rest| rest.split(['>', '<']).nth(1)?.parse().ok());
        values.any(|value: f64| value != neutral)
    };
    if differs("role=\"scale\"", 1.0) || differs("role=\"offset\"", 0.0) {
        notes.push("the file declares a scale or an offset; the values are as stored, without it".into());
    }
    if photometric == WHITE_IS_ZERO {
        notes.push("the file shows 0 as white; the values are as stored".into());
    }
    if directory.number(tag::ORIENTATION, 1)? > 1 {
        notes.push("the file is shown turned or mirrored; the cells are as stored".into());
    }
    Ok(())
}
