//! Picks the pages and bands of a TIFF file, decodes them, and gathers what the tags say about them.

use std::ops::Range;

use ndarray::ArrayD;

use super::decode::decode;
use super::directory::{BIG_TIFF, CLASSIC, Directory, File, damaged, photometric, tag};
use super::images::{Images, zeros_of};
use super::page::{Layout, Page};
use super::stack::{self, Picked, Stack};
use super::{gdal, geo, palette};
use crate::formats::common::channels::{self, Key};
use crate::formats::sidecars::{self, Sidecars};
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind};
use crate::raster::metadata::{Palette, Stacking};
use crate::{Cells, Error, Form, Hint, Note, Part, Raster, ReadOptions, Result, with_cells};

/// The kinds of extra sample that are alpha: multiplied into the colour, and not.
const ALPHA: [u64; 2] = [1, 2];

pub fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', CLASSIC | BIG_TIFF, 0, ..] | [b'M', b'M', 0, CLASSIC | BIG_TIFF, ..])
}

pub fn read(source: Source<'_>, sidecars: &Sidecars, options: &ReadOptions) -> Result<Raster> {
    let mut notes = Vec::new();
    let images = Images::of(File::new(source.bytes))?;
    let first = *images.pages.first().ok_or_else(|| damaged("it has no image"))?;
    let mut series = stack::series(&images.pages, sidecars.image_name(), &mut notes)?;
    let has_other_series = series.len() > 1;
    let stack = series.swap_remove(channels::required(Part::Series, options.series, series.len())?);
    let (picked, pages) = pick_pages(source, &images.pages, &stack, options, &mut notes)?;
    let layout = pages[0].layout;
    let directory = images.pages.get(picked.pages[0]).copied().unwrap_or(first);
    // Often only the first page of a stack has the tags that hold for them all.
    let is_like_first = Layout::of(first).is_ok_and(|other| other == layout);
    let own_or_first = |tags: &[u16]| {
        let has_own = tags.iter().any(|&tag| directory.bytes(tag).is_ok_and(|bytes| !bytes.is_empty()));
        if has_own || !is_like_first { directory } else { first }
    };

    let georef = geo::read(own_or_first(&[tag::PIXEL_SCALE, tag::TIEPOINTS, tag::TRANSFORMATION]), &mut notes)?;
    let nodata = gdal::nodata(own_or_first(&[tag::NODATA]))?;
    let palette = palette::read(directory)?;
    let alpha = alpha_band(directory, layout)?;
    let bands = if stack.rows_as_pages.is_some() { 0..1 } else { pick_bands(directory, layout, alpha, picked.band)? };
    let items = gdal::items(own_or_first(&[tag::GDAL_METADATA]), bands.start, &mut notes)?;
    let is_on_map = georef.is_some() || sidecars.place_image();

    // One bit is a truth value in an image, but a small number on a map.
    let is_bool =
        layout.bits == 1 && !matches!(palette, Some(Palette::Colours(_))) && georef.is_none() && nodata.is_none();
    let dtype = if is_bool { Dtype { kind: Kind::Bool, width: 1 } } else { layout.dtype };
    let mut cells = decode(source, &pages, &bands, dtype, nodata, options)?;
    if let Some(rows) = stack.rows_as_pages {
        cells = channel_of_rows(cells, rows, picked.band, options)?;
    }
    let transparency_hides = is_on_map || picked.band.is_some();
    let channel = |band: usize| match bands.len() {
        1 => decode(source, &pages, &(band..band + 1), layout.dtype, None, options),
        _ => channels::channel(&cells, band, options),
    };
    let colour_key = sidecars.colour_key(layout.samples).or_else(|| sidecars::colour_key(&items, layout.samples));
    let alpha_key: Option<Key> =
        alpha.filter(|&alpha| transparency_hides && bands != (alpha..alpha + 1)).map(|alpha| vec![(alpha, 0.into())]);
    let mut masks = Vec::new();
    for key in colour_key.iter().chain(&alpha_key) {
        masks.extend(channels::transparent(key, channel)?);
    }
    masks.extend(images.hidden(source, &picked.pages, bands.start, options)?);

    let mut raster =
        if bands.len() > 1 { channels::merge(&cells, transparency_hides, options)? } else { Raster::new(cells) };
    for mask in masks {
        let mask =
            mask.into_shape_with_order(raster.shape()).map_err(|_| damaged("a mask is not of its page's size"))?;
        raster.hide(mask);
    }
    raster.metadata.scaling = gdal::scaling(&items).or(stack.scaling);
    raster.metadata.palette = palette;
    raster.metadata.annotations.items = items.into_iter().filter(sidecars::is_kept).collect();
    if !is_on_map {
        describe_axes(&mut raster, &stack, picked.stacking);
    }
    let has_control_points = georef.is_none() && !directory.bytes(tag::TIEPOINTS)?.is_empty();
    let is_turned = directory.number(tag::ORIENTATION, 1)? > 1;
    let left_out = [
        (has_other_series, "its other series"),
        (picked.pages.len() < stack.len(), "its other pages"),
        (layout.samples > 1 || stack.rows_as_pages.is_some(), "its separate bands"),
        (has_control_points, "its control points"),
        (is_turned, "its orientation"),
    ];
    if let Some(what) = left_out.into_iter().find_map(|(is_so, what)| is_so.then_some(what)).or(stack.left_out) {
        raster.metadata.leave_out(what);
    }
    if raster.metadata.palette == Some(Palette::WhiteIsZero) {
        notes.push("the file shows 0 as white; the values are as stored".into());
    }
    if is_turned {
        notes.push("the file is shown turned or mirrored; the cells are as stored".into());
    }
    raster.notes.extend(notes);
    Ok(Raster { nodata, georef, form: Form::Binary("TIFF"), ..raster })
}

/// True where a `.msk` file hides the band with this index.
pub fn read_mask(source: Source<'_>, band: usize, options: &ReadOptions) -> Result<ArrayD<bool>> {
    if !recognises(source.bytes) {
        return Err(Error::malformed("a mask file is a TIFF file, and this is none"));
    }
    let first = *File::new(source.bytes).directories()?.first().ok_or_else(|| damaged("it has no image"))?;
    zeros_of(source, first, band, options)
}

fn pick_pages<'a>(
    source: Source<'_>,
    directories: &[Directory<'a>],
    stack: &Stack,
    options: &ReadOptions,
    notes: &mut Vec<Note>,
) -> Result<(Picked, Vec<Page<'a>>)> {
    let first = directories[0];
    // A stack under one directory has its other pages right after the first.
    let step = Page::new(first, 0)?.plain_len().filter(|_| directories.len() == 1).unwrap_or(u64::MAX);
    let overstates =
        stack.len() > directories.len() && step.saturating_mul(stack.len() as u64) > source.bytes.len() as u64;
    if overstates && stack.is_in_order() {
        return Err(damaged(format!("it states {} images, more than it holds", stack.len())));
    }
    let picked = stack.pick(options, notes)?;
    let page = |&index: &usize| match directories.get(index) {
        Some(&directory) => Page::new(directory, 0),
        None => Page::new(first, index as u64 * step),
    };
    let pages = picked.pages.iter().map(page).collect::<Result<Vec<_>>>()?;
    if pages.iter().any(|page| page.layout != pages[0].layout) {
        let cause = format!("the {} pages differ in size or type", stack.len());
        return Err(Error::ambiguous(cause).hinted(Hint::Pick(Part::Frame)));
    }
    Ok((picked, pages))
}

/// The index of the first band that is marked as alpha. The extra samples are the last.
fn alpha_band(directory: Directory<'_>, layout: Layout) -> Result<Option<usize>> {
    let extras = directory.numbers(tag::EXTRA_SAMPLES)?;
    let Some(first_extra @ 1..) = layout.samples.checked_sub(extras.len()) else { return Ok(None) };
    Ok(extras.iter().position(|kind| ALPHA.contains(kind)).map(|index| first_extra + index))
}

/// All the bands of a picture, unless one is picked.
fn pick_bands(
    directory: Directory<'_>,
    layout: Layout,
    alpha: Option<usize>,
    band: Option<usize>,
) -> Result<Range<usize>> {
    let colours = if matches!(directory.photometric()?, photometric::RGB | photometric::YCBCR) { 3 } else { 1 };
    let is_picture = layout.samples == colours + usize::from(alpha == Some(colours));
    if band.is_none() && is_picture {
        return Ok(0..layout.samples);
    }
    let band = channels::required(Part::Band, band, layout.samples)?;
    Ok(band..band + 1)
}

/// One channel of pages that are each a row, with a column for each channel.
fn channel_of_rows(pages: Cells, rows: usize, band: Option<usize>, options: &ReadOptions) -> Result<Cells> {
    let unlike = || damaged("its pages do not have the shape that it states");
    let &[count, cols, channels] = pages.shape() else { return Err(unlike()) };
    let shape = [count / rows, rows, cols, channels];
    let shape = if count == rows { &shape[1..] } else { &shape };
    let pixels: Cells = with_cells!(pages, array => array.into_shape_with_order(shape).map_err(|_| unlike())?.into());
    channels::channel(&pixels, channels::required(Part::Band, band, channels)?, options)
}

fn describe_axes(raster: &mut Raster, stack: &Stack, stacking: Option<Stacking>) {
    let is_volume = raster.shape().len() == 3;
    raster.metadata.stacking = stacking.filter(|_| is_volume);
    raster.calibration = stack.calibration;
    if let Some(calibration) = &mut raster.calibration
        && !(is_volume && matches!(stacking, None | Some(Stacking::Slices)))
    {
        calibration.depth = None;
    }
}
