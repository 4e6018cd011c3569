//! Makes a raster of a TIFF file: its cells, those of them that are hidden, and what the tags say about them.

use ndarray::ArrayD;

use super::decode::decode;
use super::directory::{BIG_TIFF, CLASSIC, File, damaged, tag};
use super::images::{Images, zeros_of};
use super::selection::Selection;
use super::stack::Stack;
use super::{gdal, geo, palette};
use crate::formats::common::channels::{self, Key};
use crate::formats::sidecars::{self, Sidecars};
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind};
use crate::raster::metadata::{Palette, Stacking};
use crate::{Cells, Error, Form, Metadata, Part, Raster, ReadOptions, Result, with_cells};

pub fn recognises(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', CLASSIC | BIG_TIFF, 0, ..] | [b'M', b'M', 0, CLASSIC | BIG_TIFF, ..])
}

pub fn read(source: Source<'_>, sidecars: &Sidecars, options: &ReadOptions) -> Result<Raster> {
    let mut notes = Vec::new();
    let images = Images::of(File::new(source.bytes))?;
    let selection = Selection::new(&images.pages, sidecars.image_name(), options, &mut notes)?;
    let Selection { layout, bands, picked, .. } = &selection;
    let georef = geo::read(selection.holder_of(&[tag::PIXEL_SCALE, tag::TIEPOINTS, tag::TRANSFORMATION]), &mut notes)?;
    let nodata = gdal::nodata(selection.holder_of(&[tag::NODATA]))?;
    let items = gdal::items(selection.holder_of(&[tag::GDAL_METADATA]), bands.start, &mut notes)?;
    let has_damaged_items = items.is_none();
    let items = items.unwrap_or_default();
    let palette = palette::read(selection.directory)?;
    let is_on_map = georef.is_some() || sidecars.place_image();

    // One bit is a truth value in an image, but a small number on a map.
    let has_colours = matches!(palette, Some(Palette::Colours(_)));
    let is_bool = layout.bits == 1 && !has_colours && georef.is_none() && nodata.is_none();
    let dtype = if is_bool { Dtype { kind: Kind::Bool, width: 1 } } else { layout.dtype };
    let mut cells = decode(source, &selection.pages, bands, dtype, nodata, options)?;
    if let Some(rows) = selection.stack.rows_as_pages {
        cells = channel_of_rows(cells, rows, picked.band, options)?;
    }

    let alpha_hides = is_on_map || picked.band.is_some();
    let colour_key = sidecars.colour_key(layout.samples).or_else(|| sidecars::colour_key(&items, layout.samples));
    let mut masks = transparent(source, &selection, &cells, colour_key, alpha_hides, options)?;
    masks.extend(images.hidden(source, &picked.pages, bands.start, options)?);
    let mut raster = if bands.len() > 1 { channels::merge(&cells, alpha_hides, options)? } else { Raster::new(cells) };
    for mask in masks {
        let mask = mask.into_shape_with_order(raster.shape());
        raster.hide(mask.map_err(|_| damaged("a mask is not of its page's size"))?);
    }

    raster.nodata = nodata;
    raster.georef = georef;
    raster.form = Form::Binary("TIFF");
    raster.metadata.scaling = gdal::scaling(&items).or(selection.stack.scaling);
    raster.metadata.palette = palette;
    raster.metadata.annotations.items = items.into_iter().filter(sidecars::is_kept).collect();
    raster.metadata.annotations.imagej_lines.clone_from(&selection.stack.imagej_lines);
    raster.notes.extend(notes);
    if !is_on_map {
        describe_axes(&mut raster, &selection);
    }
    if has_damaged_items {
        raster.metadata.leave_out("its damaged metadata");
    }
    note_unapplied(&mut raster, &selection)?;
    pass_over_extras(&mut raster.metadata, &images, &selection.stack);
    Ok(raster)
}

/// True where pixels have the transparent colour, and where their alpha is 0. `cells` are those of the selection.
fn transparent(
    source: Source<'_>,
    selection: &Selection<'_>,
    cells: &Cells,
    colour_key: Option<Key>,
    alpha_hides: bool,
    options: &ReadOptions,
) -> Result<Vec<ArrayD<bool>>> {
    let Selection { pages, layout, bands, .. } = selection;
    let channel = |band: usize| match bands.len() {
        1 => decode(source, pages, &(band..band + 1), layout.dtype, None, options),
        _ => channels::channel(cells, band, options),
    };
    let alpha = selection.alpha.filter(|&alpha| alpha_hides && *bands != (alpha..alpha + 1));
    let alpha_key = alpha.map(|alpha| vec![(alpha, 0.into())]);
    let mut masks = Vec::new();
    for key in colour_key.iter().chain(&alpha_key) {
        masks.extend(channels::transparent(key, channel)?);
    }
    Ok(masks)
}

/// True where a `.msk` file hides the band with this index.
pub fn read_mask(source: Source<'_>, band: usize, options: &ReadOptions) -> Result<ArrayD<bool>> {
    if !recognises(source.bytes) {
        return Err(Error::malformed("a mask file is a TIFF file, and this is none"));
    }
    let first = *File::new(source.bytes).directories()?.first().ok_or_else(|| damaged("it has no image"))?;
    zeros_of(source, first, band, options)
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

fn describe_axes(raster: &mut Raster, selection: &Selection<'_>) {
    let is_volume = raster.shape().len() == 3;
    let stacking = selection.picked.stacking;
    raster.metadata.stacking = stacking.filter(|_| is_volume);
    raster.calibration = selection.stack.calibration;
    let has_depth = is_volume && matches!(stacking, None | Some(Stacking::Slices));
    if let Some(calibration) = raster.calibration.as_mut().filter(|_| !has_depth) {
        calibration.depth = None;
    }
}

/// Says what the file has that the grid does not.
fn note_unapplied(raster: &mut Raster, selection: &Selection<'_>) -> Result<()> {
    let directory = selection.directory;
    if let Some(what) = selection.left_out() {
        raster.metadata.leave_out(what);
    }
    if raster.georef.is_none() && directory.has(tag::TIEPOINTS) {
        raster.metadata.leave_out("its control points");
    }
    if raster.georef.is_none() && (directory.has(tag::GEO_KEYS) || directory.has(tag::TRANSFORMATION)) {
        raster.metadata.leave_out("its GeoTIFF tags");
    }
    if directory.has(tag::RPC) {
        raster.metadata.leave_out("its sensor model (RPCs)");
        if raster.georef.is_none() {
            raster.notes.push("the file is placed by a sensor model (RPCs), which omino does not use or keep".into());
        }
    }
    if raster.metadata.palette == Some(Palette::WhiteIsZero) {
        raster.notes.push("the file shows 0 as white; the values are as stored".into());
    }
    if directory.number(tag::ORIENTATION, 1)? > 1 {
        raster.notes.push("the file is shown turned or mirrored; the cells are as stored".into());
        raster.metadata.leave_out("its orientation");
    }
    Ok(())
}

fn pass_over_extras(metadata: &mut Metadata, images: &Images<'_>, stack: &Stack) {
    let first = images.pages[0];
    if images.has_overviews || first.has(tag::SUB_DIRECTORIES) {
        metadata.pass_over("its overviews");
    }
    if first.has(tag::IMAGEJ_METADATA) {
        metadata.pass_over("ImageJ's labels, overlays and display settings");
    }
    if stack.has_ome_remarks {
        metadata.pass_over("the names and remarks of its OME description");
    }
}
