//! Reads one volume of a NIfTI file, and decompresses no more than leads up to it.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;
use omino_machine::Buffer;

use super::header::{DATATYPES, EXTENDER, EXTENSION_HEAD, LEN, Numbers, ONE, TWO, UNITS, Version};
use crate::error::by;
use crate::formats::common::DEFLATE_RATIO;
use crate::formats::common::channels::required;
use crate::raster::dtype::{Dtype, to_native, transpose};
use crate::raster::metadata::Orientation;
use crate::{Calibration, Error, Form, LengthUnit, Part, Raster, ReadOptions, Result, Scaling};

const GZIP: &[u8] = b"\x1f\x8b";
/// The bits of `xyzt_units` that give the unit of length.
const LENGTH_BITS: i64 = 7;

fn content(bytes: &[u8]) -> Box<dyn Read + '_> {
    if bytes.starts_with(GZIP) { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }
}

pub fn recognises(bytes: &[u8]) -> bool {
    Header::read(&mut content(bytes)).is_some()
}

struct Header {
    bytes: Vec<u8>,
    version: &'static Version,
    is_big_endian: bool,
}

impl Header {
    fn read(stream: &mut dyn Read) -> Option<Self> {
        let mut bytes = vec![0; LEN.1];
        stream.read_exact(&mut bytes).ok()?;
        let mut guesses = [(&ONE, false), (&ONE, true), (&TWO, false), (&TWO, true)].into_iter();
        let (version, is_big_endian) = guesses.find(|&(version, is_big_endian)| {
            Numbers { bytes: &bytes, is_big_endian }.int(LEN, 0) == version.len as i64
        })?;
        bytes.resize(version.len, 0);
        stream.read_exact(&mut bytes[LEN.1..]).ok()?;
        let (start, magic) = version.magic;
        bytes[start..].starts_with(magic).then_some(Self { bytes, version, is_big_endian })
    }

    fn numbers(&self) -> Numbers<'_> {
        Numbers { bytes: &self.bytes, is_big_endian: self.is_big_endian }
    }

    fn sides(&self) -> Result<Vec<usize>> {
        let dim = |index| usize::try_from(self.numbers().int(self.version.dim, index)).ok().filter(|&side| side > 0);
        let axes = dim(0).filter(|&axes| axes <= 7);
        let sides = axes.and_then(|axes| (1..=axes).map(dim).collect::<Option<Vec<_>>>());
        sides.ok_or_else(|| damaged("its header has no valid shape"))
    }

    fn dtype(&self) -> Result<Dtype> {
        let code = self.numbers().int(self.version.datatype, 0);
        let found = DATATYPES.iter().find(|(known, _)| *known == code).map(|&(_, dtype)| dtype);
        let name = match code {
            32 | 1792 | 2048 => "complex numbers",
            128 | 2304 => "colours",
            _ => "cells of an unsupported type",
        };
        found.ok_or_else(|| {
            Error::unsupported(format!("the volume holds {name} (type {code}); omino reads integers and floats"))
        })
    }

    /// The number of bytes between the header and the cells.
    fn gap(&self) -> u64 {
        let field = self.version.vox_offset;
        let start =
            if field.1 == 4 { self.numbers().float(field, 0) as u64 } else { self.numbers().int(field, 0) as u64 };
        start.saturating_sub(self.version.len as u64).max(EXTENDER as u64)
    }

    /// The number that a field was meant to be: 0.8, and not the nearest `float32`.
    fn decimal(&self, field: (usize, usize), index: usize) -> f64 {
        let stored = self.numbers().float(field, index);
        if field.1 == 4 { (stored as f32).to_string().parse().unwrap_or(stored) } else { stored }
    }

    fn calibration(&self, axes: usize) -> Option<Calibration> {
        let step = |axis| Some(self.decimal(self.version.pixdim, axis).abs()).filter(|step| step.powi(3).is_normal());
        let steps: Vec<f64> = (1..=axes).map(step).collect::<Option<_>>()?;
        let code = self.numbers().int(self.version.xyzt_units, 0) & LENGTH_BITS;
        let unit = UNITS.iter().find(|(known, _)| *known == code).map(|&(_, unit)| unit);
        if unit.is_none() && steps.iter().all(|&step| step == 1.0) {
            return None;
        }
        let depth = (axes == 3).then_some(steps[0]);
        // Most programs leave the unit out, and all take that as millimetres.
        Some(Calibration {
            depth,
            height: steps[axes - 2],
            width: steps[axes - 1],
            unit: unit.or(Some(LengthUnit::MILLIMETRE)),
        })
    }

    fn scaling(&self) -> Option<Scaling> {
        let [slope, intercept] = [0, 1].map(|index| self.numbers().float(self.version.scl, index));
        // A slope of 0 means that there is none.
        Scaling::new(Some(slope), Some(intercept).filter(|intercept| !intercept.is_nan())).filter(|_| slope != 0.0)
    }

    fn orientation(&self) -> Option<Orientation> {
        let numbers = self.numbers();
        let finite =
            |field, index| Some(numbers.float(field, index)).filter(|number| number.is_finite()).unwrap_or(0.0);
        let [qform_code, sform_code] = [0, 1].map(|index| numbers.int(self.version.form_codes, index) as i16);
        (qform_code > 0 || sform_code > 0).then(|| Orientation {
            qform_code,
            qform: std::array::from_fn(|index| finite(self.version.qform, index)),
            is_left_handed: numbers.float(self.version.pixdim, 0) < 0.0,
            sform_code,
            sform: std::array::from_fn(|index| finite(self.version.sform, index)),
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the NIfTI file is damaged or cut short: {cause}"))
}

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster> {
    let mut stream = content(bytes);
    let header = Header::read(&mut stream).ok_or_else(|| damaged("it has no header"))?;
    let dtype = header.dtype()?;
    let sides = header.sides()?;
    if sides.len() < 2 {
        return Err(Error::unsupported("a grid has 2 or 3 dimensions, but the file has 1"));
    }
    // The fourth axis is time, and the rest are the components of a value.
    let (shape, rest) = sides.split_at(sides.len().min(3));
    let product = |sides: &[usize]| sides.iter().fold(1, |len: usize, &side| len.saturating_mul(side));
    let frames = rest.first().copied().unwrap_or(1);
    let bands = product(rest.get(1..).unwrap_or_default());
    let len = product(shape).saturating_mul(dtype.width);
    let most = bytes.len().saturating_mul(if bytes.starts_with(GZIP) { DEFLATE_RATIO } else { 1 });
    if (len.saturating_mul(product(rest)) as u64).saturating_add(header.gap()) > most as u64 {
        return Err(damaged(format!("it states {} cells, more than it can hold", by(&sides))));
    }
    let volume = required(Part::Band, options.band, bands)? * frames + required(Part::Frame, options.frame, frames)?;
    options.check_size(shape, 2 * dtype.width)?;
    options.check_size(&[header.gap() as usize], 1)?;

    let gap = take(&mut stream, header.gap() as usize)?;
    io::copy(&mut stream.by_ref().take((volume * len) as u64), &mut io::sink()).map_err(damaged)?;
    let stored = take(&mut stream, len)?;
    // Only at its end does gzip tell whether its data is sound.
    if bytes.starts_with(GZIP) && volume + 1 == bands * frames {
        stream.read(&mut [0]).map_err(damaged)?;
    }
    let cells = dtype.read(shape, options, &mut |cells| {
        transpose(&stored, shape, dtype.width, cells);
        to_native(cells, dtype.width, header.is_big_endian);
        Ok(())
    })?;

    let mut raster =
        Raster { calibration: header.calibration(shape.len()), form: Form::Binary("NIfTI"), ..Raster::new(cells) };
    raster.metadata.scaling = header.scaling();
    raster.metadata.orientation = header.orientation();
    raster.metadata.annotations.extensions = extensions(&gap, header.is_big_endian);
    for (field, name) in [(header.version.intent_code, "its intent"), (header.version.descrip, "its description")] {
        if header.numbers().int(field, 0) != 0 {
            raster.metadata.pass_over(name);
        }
    }
    if bands * frames > 1 {
        raster.metadata.leave_out("its other volumes");
    }
    Ok(raster)
}

fn take(stream: &mut dyn Read, len: usize) -> Result<Buffer<u8>> {
    let mut bytes = Buffer::zeroed(len)?;
    stream.read_exact(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => damaged("it ends before its cells do"),
        _ => damaged(error),
    })?;
    Ok(bytes)
}

/// The code and the content of each, from the bytes between the header and the cells.
fn extensions(gap: &[u8], is_big_endian: bool) -> Vec<(i32, Vec<u8>)> {
    let mut found = Vec::new();
    let mut rest = if gap[0] == 0 { &[] } else { &gap[EXTENDER..] };
    while rest.len() >= EXTENSION_HEAD {
        let [len, code] = [0, 1].map(|index| Numbers { bytes: rest, is_big_endian }.int((0, 4), index));
        let Some(content) = rest.get(EXTENSION_HEAD..len as usize) else { break };
        found.push((code as i32, content.to_vec()));
        rest = &rest[len as usize..];
    }
    found
}
