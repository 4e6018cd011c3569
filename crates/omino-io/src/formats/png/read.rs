//! Decodes a PNG image, and finds which of its pixels are transparent.

use std::io::Cursor;

use omino::Value;
use omino_machine::Buffer;
use png::{ColorType, Info};

use crate::error::by;
use crate::formats::common::DEFLATE_RATIO;
use crate::formats::common::channels::{self, Key};
use crate::formats::common::panics::catch_panic;
use crate::formats::sidecars::Sidecars;
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind, to_native, unpack};
use crate::raster::metadata::Palette;
use crate::{Error, Form, Part, Raster, ReadOptions, Result, parse_number};

/// The keyword of the text chunk that declares nodata, which transparency does not in a colour picture.
pub const NODATA: &str = "nodata";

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

pub fn read(source: Source<'_>, sidecars: &Sidecars, options: &ReadOptions) -> Result<Raster> {
    let bytes = source.bytes;
    let mut reader = decoded(|| png::Decoder::new(Cursor::new(bytes)).read_info())?;
    let info = reader.info();
    let height = info.height as usize;
    let width = info.width as usize;
    let count = info.color_type.samples();
    let bits = info.bit_depth as usize;
    let is_grey = info.color_type == ColorType::Grayscale;
    let declared = info.uncompressed_latin1_text.iter().find(|chunk| chunk.keyword == NODATA);
    let declared = declared.and_then(|chunk| parse_number(&chunk.text).ok());
    let is_animated = info.is_animated();
    let has_resolution = info.pixel_dims.is_some();
    let palette = palette(info);
    let band = channels::picked(Part::Band, options.band, count)?;
    let transparency_hides = band.is_some() || sidecars.place_image();
    let transparent = if is_grey || transparency_hides { transparent_values(info) } else { Vec::new() };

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
    if count == 1 {
        let mut raster = Raster { nodata: declared.or(transparent.first().copied()), ..Raster::new(pixels) };
        raster.metadata.palette = palette;
        return Ok(finished(raster, is_animated, has_resolution));
    }

    let channel = |band| channels::channel(&pixels, band, options);
    let mut raster = match band {
        Some(band) => Raster::new(channel(band)?),
        None => channels::merge(&pixels, transparency_hides, options)?,
    };
    let alpha = count - 1;
    let key: Key = match count {
        2 | 4 if transparency_hides && band != Some(alpha) => vec![(alpha, 0.into())],
        _ => sidecars.colour_key(count).unwrap_or_else(|| transparent.into_iter().enumerate().collect()),
    };
    if let Some(hidden) = channels::transparent(&key, channel)? {
        raster.hide(hidden);
    }
    if band.is_some() {
        raster.metadata.leave_out("its other channels");
    }
    Ok(finished(Raster { nodata: declared, ..raster }, is_animated, has_resolution))
}

fn finished(mut raster: Raster, is_animated: bool, has_resolution: bool) -> Raster {
    if has_resolution {
        raster.metadata.pass_over("its resolution");
    }
    if is_animated {
        raster.notes.push("the PNG is animated; read its first image".into());
        raster.metadata.leave_out("its other images");
    }
    Raster { form: Form::Binary("PNG"), ..raster }
}

/// The transparent level of each channel of a grey or colour image, or the one transparent index of a palette.
fn transparent_values(info: &Info<'_>) -> Vec<Value> {
    let Some(chunk) = info.trns.as_deref() else { return Vec::new() };
    if info.color_type == ColorType::Indexed {
        let clear = || (0..).zip(chunk).filter(|&(_, &alpha)| alpha == 0).map(|(index, _)| Value::Int(index));
        return if clear().count() == 1 { clear().collect() } else { Vec::new() };
    }
    // The decoder keeps one byte of each level, unless the image has 16 bits.
    let width = (info.bit_depth as usize).div_ceil(8);
    let level = |bytes: &[u8]| Value::Int(bytes.iter().fold(0, |level, &byte| level << 8 | i128::from(byte)));
    chunk.chunks_exact(width).take(info.color_type.samples()).map(level).collect()
}

fn palette(info: &Info<'_>) -> Option<Palette> {
    let colours = info.palette.as_deref().filter(|_| info.color_type == ColorType::Indexed)?;
    let alphas = info.trns.as_deref().unwrap_or_default().iter().copied().chain(std::iter::repeat(u8::MAX));
    let colours = colours.as_chunks().0.iter().zip(alphas);
    Some(Palette::of_bytes(colours.map(|(&[red, green, blue], alpha)| [red, green, blue, alpha])))
}
