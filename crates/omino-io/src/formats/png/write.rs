//! Writes a grid as grey, as indices to its palette, or as colours.

use std::io::{self, Write};

use ndarray::ArrayD;
use omino::Value;
use png::{BitDepth, ColorType};

use super::read::NODATA;
use crate::formats::common::{Target, nodata};
use crate::raster::dtype::{bytes_of, pack_bits};
use crate::raster::metadata::Palette;
use crate::{Cells, Error, Raster, Result};

/// The most colours in a palette.
const INDICES: usize = 256;

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    let narrowed = narrowed(raster)?;
    // No colour is free to stand for nodata, so alpha hides those cells.
    let hidden = narrowed.missing.as_ref().filter(|_| raster.is_colour);
    let (cells, nodata) = match hidden {
        Some(_) => nodata::with_room_for_nodata(&narrowed, &mut target.notes),
        None => nodata::filled(&narrowed, &mut target.notes)?,
    };
    let palette = match (&raster.metadata.palette, &*cells) {
        (None, _) => None,
        (Some(Palette::Colours(colours)), Cells::U8(_)) => Some(&colours[..]),
        (Some(Palette::Colours(_)), _) => {
            target.lose("the format keeps a palette of 256 colours at most").map(|()| None)?
        }
        (Some(Palette::WhiteIsZero), _) => target.lose("the format shows 0 as black, not white").map(|()| None)?,
    };
    target.save(|out| encode(&cells, nodata, hidden, palette, out))
}

/// The same grid in the narrowest type that PNG has. Fails on a value that it has none for.
fn narrowed(raster: &Raster) -> Result<Raster> {
    let greatest = if raster.is_colour { 0xff_ffff } else { 0xffff };
    let cells = if matches!(raster.cells, Cells::Bool(_) | Cells::U8(_) | Cells::U16(_)) {
        raster.cells.clone()
    } else {
        let mut missing = raster.missing.iter().flatten();
        let level = |value: Value| {
            let is_missing = missing.next() == Some(&true);
            let level = value.to_int().filter(|int| (0..=greatest).contains(int)).map(|int| int as u32);
            level.or(is_missing.then_some(0)).ok_or_else(|| {
                let range = format!("PNG holds integers from 0 to {greatest}");
                Error::unsupported(format!("{range}, but the grid has {}; use .tif or .npy", raster.text_of(value)))
            })
        };
        let levels = raster.cells.values().map(level).collect::<Result<_>>()?;
        let levels = ArrayD::from_shape_vec(raster.shape(), levels).expect("the same shape");
        match levels.iter().max() {
            _ if raster.is_colour => levels.into(),
            Some(256..) => levels.mapv(|level| level as u16).into(),
            _ => levels.mapv(|level| level as u8).into(),
        }
    };
    let mut narrowed = Raster { nodata: raster.nodata, missing: raster.missing.clone(), ..Raster::new(cells) };
    narrowed.metadata.has_mask_band = raster.metadata.has_mask_band;
    Ok(narrowed)
}

/// Writes the cells of [`narrowed`].
fn encode(
    cells: &Cells,
    nodata: Option<Value>,
    hidden: Option<&ArrayD<bool>>,
    palette: Option<&[[u16; 4]]>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let unsupported = |cause| io::Error::new(io::ErrorKind::Unsupported, cause);
    let side = |axis: usize| u32::try_from(cells.shape()[axis]).map_err(|_| unsupported("too large for PNG"));
    let (colour, depth, bytes) = match (cells, hidden) {
        (Cells::Bool(_), _) => {
            (ColorType::Grayscale, BitDepth::One, pack_bits(&bytes_of(cells), cells.shape()[1]).into())
        }
        (Cells::U8(_), _) if palette.is_some() => (ColorType::Indexed, BitDepth::Eight, bytes_of(cells)),
        (Cells::U8(_), _) => (ColorType::Grayscale, BitDepth::Eight, bytes_of(cells)),
        (Cells::U16(levels), _) => {
            (ColorType::Grayscale, BitDepth::Sixteen, levels.iter().flat_map(|level| level.to_be_bytes()).collect())
        }
        // Bytes that were widened to make room for nodata.
        (Cells::I16(levels), _) => {
            (ColorType::Grayscale, BitDepth::Sixteen, levels.iter().flat_map(|level| level.to_be_bytes()).collect())
        }
        (Cells::U32(colours), Some(hidden)) => {
            let channels =
                |(colour, &is_hidden): (&u32, _)| (colour << 8 | if is_hidden { 0 } else { 0xff }).to_be_bytes();
            (ColorType::Rgba, BitDepth::Eight, colours.iter().zip(hidden).flat_map(channels).collect())
        }
        (Cells::U32(colours), None) if colours.iter().all(|colour| colour >> 24 == 0) => {
            let channels = |colour: &u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
            (ColorType::Rgb, BitDepth::Eight, colours.iter().flat_map(channels).collect())
        }
        _ => return Err(unsupported("PNG has no value left for nodata; use .tif")),
    };
    let mut encoder = png::Encoder::new(out, side(1)?, side(0)?);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    let nodata = nodata.and_then(Value::to_int);
    if let Some(nodata) = nodata {
        encoder.add_text_chunk(NODATA.into(), nodata.to_string())?;
    }
    // GDAL takes the transparent level or index as nodata.
    match (palette, nodata) {
        (Some(colours), _) => set_palette(&mut encoder, colours, nodata),
        (None, Some(level)) if colour == ColorType::Grayscale => {
            encoder.set_trns((level as u16).to_be_bytes().to_vec());
        }
        (None, _) => {}
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}

/// Every index gets a colour, since a cell may have been given a new value.
fn set_palette(encoder: &mut png::Encoder<'_, &mut dyn Write>, colours: &[[u16; 4]], nodata: Option<i128>) {
    let mut colours: Vec<[u8; 4]> = colours.iter().map(|colour| colour.map(|level| (level >> 8) as u8)).collect();
    colours.resize(INDICES, [0, 0, 0, u8::MAX]);
    if let Some(nodata) = nodata {
        colours[nodata as usize][3] = 0;
    }
    encoder.set_palette(colours.iter().flat_map(|colour| &colour[..3]).copied().collect::<Vec<_>>());
    if colours.iter().any(|colour| colour[3] != u8::MAX) {
        encoder.set_trns(colours.iter().map(|colour| colour[3]).collect::<Vec<_>>());
    }
}
