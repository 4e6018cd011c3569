//! Writes a page for each slice, with the tags that keep what is known about the grid.

use std::path::Path;

use ndarray::ArrayD;
use omino::Value;

use super::container::{self, Image, compress};
use super::directory::{photometric, subfile, tag};
use super::field::Field;
use super::stack::{imagej, ome, resolution};
use super::{gdal, geo, palette};
use crate::formats::common::{Target, nodata};
use crate::{Cells, Error, Raster, Result};

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    // Programs that read stacks would take a mask for a slice.
    let mask = raster.missing.as_ref().filter(|missing| raster.metadata.has_mask_band && missing.ndim() == 2);
    let (cells, nodata) = match mask {
        Some(_) => nodata::with_room_for_nodata(raster, &mut target.notes),
        None => nodata::filled(raster, &mut target.notes)?,
    };
    let common = common_fields(raster, &cells, nodata, target)?;
    let description = description(raster, &cells, target);

    let mut images = compress(&cells)?;
    for image in &mut images {
        image.fields.extend(common.iter().cloned());
    }
    images[0].fields.extend(description.map(|text| Field::text(tag::DESCRIPTION, &text)));
    images[0].fields.extend(gdal::metadata_field(&raster.metadata));
    if let Some(mask) = mask {
        images.push(mask_image(mask)?);
    }
    target.save(|out| container::write(&images, u32::MAX as usize, out))
}

/// The tags of every page.
fn common_fields(raster: &Raster, cells: &Cells, nodata: Option<Value>, target: &mut Target<'_>) -> Result<Vec<Field>> {
    let mut fields = match palette::fields(raster.metadata.palette.as_ref(), cells) {
        Some(fields) => fields,
        None => {
            target.lose(format!("the format keeps no palette for {} cells", cells.type_name()))?;
            palette::fields(None, cells).unwrap_or_default()
        }
    };
    if let Some(nodata) = nodata {
        fields.push(Field::text(tag::NODATA, &nodata.to_string().to_lowercase()));
    }
    if let Some(georef) = &raster.georef {
        fields.extend(geo::fields(georef).ok_or_else(|| Error::unsupported("the CRS is too long for GeoTIFF"))?);
    }
    if let Some(calibration) = &raster.calibration {
        if !resolution::fits(calibration) {
            return Err(Error::unsupported("a cell is too large or too small for TIFF to state; use another unit"));
        }
        fields.extend(resolution::fields(calibration));
    }
    Ok(fields)
}

/// OME's if the name promises that, or else ImageJ's if there is anything for it to describe.
fn description(raster: &Raster, cells: &Cells, target: &mut Target<'_>) -> Option<String> {
    let stem = Path::new(target.output.path.file_stem().unwrap_or_default());
    if stem.extension().is_some_and(|inner| inner.eq_ignore_ascii_case("ome")) {
        match ome::describe(raster, cells) {
            Some(description) => return Some(description),
            None => target.notes.push(format!("OME has no {} cells, so this is plain TIFF", cells.type_name()).into()),
        }
    }
    let needs_words = raster.calibration.is_some_and(|calibration| !resolution::suffices(&calibration));
    let metadata = &raster.metadata;
    let is_scaled_image = metadata.scaling.is_some() && raster.georef.is_none();
    let has_lines = !metadata.annotations.imagej_lines.is_empty();
    (needs_words || metadata.stacking.is_some() || is_scaled_image || has_lines).then(|| imagej::describe(raster))
}

/// GDAL's mask band: a bit for each cell, which is 0 where that is hidden.
fn mask_image(hidden: &ArrayD<bool>) -> Result<Image> {
    let mut image = compress(&hidden.mapv(|is_hidden| !is_hidden).into())?.swap_remove(0);
    image.fields.push(Field::words(tag::SUBFILE_TYPE, &[subfile::MASK.into()], 4));
    image.fields.push(Field::shorts(tag::PHOTOMETRIC, &[photometric::MASK]));
    Ok(image)
}
