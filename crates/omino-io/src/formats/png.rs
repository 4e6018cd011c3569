//! PNG images, with their stored values: nothing is scaled, and a palette is not applied.

use std::io::{self, Cursor, Write};

use ndarray::ArrayD;
use omino::Value;
use omino_machine::Buffer;
use png::{BitDepth, ColorType};

use super::common::panics::catch_panic;
use super::common::{DEFLATE_RATIO, Target, channels, nodata};
use crate::error::by;
use crate::raster::dtype::{Dtype, Kind, bytes_of, pack_bits, to_native, unpack};
use crate::{Cells, Error, Form, Part, Raster, ReadOptions, Result, parse_number};

/// The keyword of the text chunk that declares nodata. Transparency alone does not.
const NODATA: &str = "nodata";

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// Takes one step of the decoder.
fn decoded<T>(step: impl FnOnce() -> Result<T, png::DecodingError>) -> Result<T> {
    let outcome = catch_panic(step).ok_or_else(|| Error::malformed("the PNG file is damaged"))?;
    outcome.map_err(|error| match error {
        png::DecodingError::IoError(_) => Error::malformed("the PNG file is cut short"),
        _ => Error::malformed(format!("the PNG file is damaged: {error}")),
    })
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let mut reader = decoded(|| png::Decoder::new(Cursor::new(bytes)).read_info())?;
    let info = reader.info();
    let height = info.height as usize;
    let width = info.width as usize;
    let count = info.color_type.samples();
    let bits = info.bit_depth as usize;
    let is_grey = info.color_type == ColorType::Grayscale;
    let declared = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == NODATA);
    let nodata = declared.and_then(|chunk| parse_number(&chunk.text).ok());
    let is_animated = info.is_animated();
    let band = channels::picked(Part::Band, options.band, count)?;

    let most = bytes.len().saturating_mul(DEFLATE_RATIO);
    let Some(len) = reader.output_buffer_size().filter(|&len| len <= most) else {
        return Err(Error::malformed(format!("the file states {} cells, more than it can hold", by(&[height, width]))));
    };
    let dtype = Dtype { kind: if bits == 1 && is_grey { Kind::Bool } else { Kind::Unsigned }, width: bits.div_ceil(8) };
    let shape = [height, width, count];
    let pixels = dtype.read(&shape[..if count == 1 { 2 } else { 3 }], options, &mut |cells| {
        if bits >= 8 {
            decoded(|| reader.next_frame(cells))?;
            to_native(cells, dtype.width, true);
        } else {
            let mut packed = Buffer::zeroed(len)?;
            let line = decoded(|| reader.next_frame(&mut packed))?.line_size;
            for (from, to) in packed.chunks(line).zip(cells.chunks_mut(width)) {
                unpack(from, bits, dtype, to);
            }
        }
        decoded(|| reader.finish())
    })?;
    let mut raster = match band {
        _ if count == 1 => Raster::new(pixels),
        Some(band) => Raster::new(channels::channel(&pixels, band, options)?),
        None => channels::merge(&pixels, options)?,
    };
    if is_animated {
        raster.notes.push("the PNG is animated; read its first image".into());
    }
    Ok(Raster { nodata, form: Form::Binary("PNG"), ..raster })
}

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    let narrowed = narrowed(raster)?;
    let (cells, nodata) = nodata::filled(&narrowed, &mut target.notes)?;
    target.save(|out| encode(&cells, nodata, out))
}

/// The same grid in the narrowest type that PNG has. Fails on a value that it has none for.
fn narrowed(raster: &Raster) -> Result<Raster> {
    let greatest = if raster.is_colour { 0xff_ffff } else { 0xffff };
    let level = |value: Value| value.to_int().filter(|int| (0..=greatest).contains(int)).map(|int| int as u32);
    let cells = if matches!(raster.cells, Cells::Bool(_) | Cells::U8(_) | Cells::U16(_)) {
        raster.cells.clone()
    } else {
        let refusal = |value| {
            let value = raster.text_of(value);
            Error::unsupported(format!(
                "PNG holds integers from 0 to {greatest}, but the grid has {value}; use .tif or .npy"
            ))
        };
        let levels = raster.cells.values().map(|value| level(value).ok_or_else(|| refusal(value)));
        let levels = ArrayD::from_shape_vec(raster.shape(), levels.collect::<Result<_>>()?).expect("the same shape");
        match levels.iter().max() {
            _ if raster.is_colour => levels.into(),
            Some(256..) => levels.mapv(|level| level as u16).into(),
            _ => levels.mapv(|level| level as u8).into(),
        }
    };
    Ok(Raster { nodata: raster.nodata, missing: raster.missing.clone(), ..Raster::new(cells) })
}

/// Writes the cells of [`narrowed`].
fn encode(cells: &Cells, nodata: Option<Value>, out: &mut dyn Write) -> io::Result<()> {
    let unsupported = |cause| io::Error::new(io::ErrorKind::Unsupported, cause);
    let side = |axis: usize| u32::try_from(cells.shape()[axis]).map_err(|_| unsupported("too large for PNG"));
    let (colour, depth, bytes) = match cells {
        Cells::Bool(_) => (ColorType::Grayscale, BitDepth::One, pack_bits(&bytes_of(cells), cells.shape()[1]).into()),
        Cells::U8(_) => (ColorType::Grayscale, BitDepth::Eight, bytes_of(cells)),
        Cells::U16(levels) => {
            (ColorType::Grayscale, BitDepth::Sixteen, levels.iter().flat_map(|level| level.to_be_bytes()).collect())
        }
        // Bytes that were widened to make room for nodata.
        Cells::I16(levels) => {
            (ColorType::Grayscale, BitDepth::Sixteen, levels.iter().flat_map(|level| level.to_be_bytes()).collect())
        }
        Cells::U32(colours) if colours.iter().all(|colour| colour >> 24 == 0) => {
            let channels = |colour: &u32| [16, 8, 0].map(|shift| (colour >> shift) as u8);
            (ColorType::Rgb, BitDepth::Eight, colours.iter().flat_map(channels).collect())
        }
        _ => return Err(unsupported("PNG has no value left for nodata; use .tif")),
    };
    let mut encoder = png::Encoder::new(out, side(1)?, side(0)?);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if let Some(nodata) = nodata.and_then(Value::to_int) {
        encoder.add_text_chunk(NODATA.into(), nodata.to_string())?;
        if colour == ColorType::Grayscale {
            // GDAL takes the transparent level as nodata.
            encoder.set_trns((nodata as u16).to_be_bytes().to_vec());
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&bytes)?;
    Ok(writer.finish()?)
}
