//! Writes a little-endian NIfTI file: version 1, unless a side is too long for that.

use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use omino_machine::Buffer;

use super::header::{DATATYPES, EXTENDER, EXTENSION_HEAD, LEN, ONE, TWO, UNITS, put_floats, put_ints};
use crate::formats::common::{Target, nodata};
use crate::raster::dtype::{Dtype, Kind, bytes_of, to_native, transpose};
use crate::{Calibration, Cells, LengthUnit, Raster, Result, Scaling};

/// The cells and each extension start at a multiple of this.
const ALIGNMENT: usize = 16;
/// Higher levels take twice the time for a few percent.
const LEVEL: u32 = 3;

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    if let Some(calibration) = raster.calibration {
        if calibration.depth.is_none() && raster.shape().len() == 3 {
            target.lose("the format keeps no unknown depth, so slices will seem one unit apart (.tif does)")?;
        }
        if calibration.unit.is_none() {
            target.lose("the format keeps no unknown unit, so lengths will seem to be in millimetres (.tif does)")?;
        }
    }
    // One note, on how to read the file back, says all that those of `filled` would.
    let (cells, nodata) = nodata::filled(raster, &mut Vec::new())?;
    nodata::note_undeclared(raster, nodata, &mut target.notes);
    let header = header(raster, &cells);

    let width = Dtype::of(&cells).width;
    let row_major = bytes_of(&cells);
    let reversed: Vec<usize> = cells.shape().iter().rev().copied().collect();
    let mut stored = Buffer::zeroed(row_major.len())?;
    transpose(&row_major, &reversed, width, &mut stored);
    to_native(&mut stored, width, false);

    let content = |out: &mut dyn Write| -> io::Result<()> {
        out.write_all(&header)?;
        out.write_all(&stored)
    };
    if !target.extension.ends_with("gz") {
        return target.save(content);
    }
    target.save(|out| {
        let mut gzip = GzEncoder::new(out, Compression::new(LEVEL));
        content(&mut gzip)?;
        gzip.try_finish()
    })
}

/// All that comes before the cells.
fn header(raster: &Raster, cells: &Cells) -> Vec<u8> {
    let shape = cells.shape();
    let version = if shape.iter().all(|&side| i16::try_from(side).is_ok()) { &ONE } else { &TWO };
    let mut header = vec![0; version.len + EXTENDER];
    put_ints(&mut header, LEN, &[version.len as i64]);
    let (start, magic) = version.magic;
    header[start..start + magic.len()].copy_from_slice(magic);

    let mut dim = [1; 8];
    dim[0] = shape.len() as i64;
    for (place, &side) in dim[1..].iter_mut().zip(shape) {
        *place = side as i64;
    }
    put_ints(&mut header, version.dim, &dim);
    let mut dtype = Dtype::of(cells);
    if dtype.kind == Kind::Bool {
        dtype.kind = Kind::Unsigned;
    }
    let (code, _) = DATATYPES.iter().find(|(_, known)| *known == dtype).expect("NIfTI has every type of number");
    put_ints(&mut header, version.datatype, &[*code]);
    put_ints(&mut header, version.bitpix, &[8 * dtype.width as i64]);
    let Scaling { scale, offset } = raster.metadata.scaling.unwrap_or(Scaling { scale: 1.0, offset: 0.0 });
    put_floats(&mut header, version.scl, &[scale, offset]);

    let mut pixdim = [1.0; 8];
    if let Some(calibration) = raster.calibration {
        let (unit_code, steps) = steps(calibration);
        pixdim[1..=shape.len()].copy_from_slice(&steps[3 - shape.len()..]);
        put_ints(&mut header, version.xyzt_units, &[unit_code]);
    }
    if let Some(orientation) = raster.metadata.orientation {
        pixdim[0] = if orientation.is_left_handed { -1.0 } else { 1.0 };
        put_ints(&mut header, version.form_codes, &[orientation.qform_code.into(), orientation.sform_code.into()]);
        put_floats(&mut header, version.qform, &orientation.qform);
        put_floats(&mut header, version.sform, &orientation.sform);
    }
    put_floats(&mut header, version.pixdim, &pixdim);

    for (code, content) in &raster.metadata.annotations.extensions {
        header[version.len] = 1;
        let start = header.len();
        let len = (EXTENSION_HEAD + content.len()).next_multiple_of(ALIGNMENT);
        header.resize(start + len, 0);
        put_ints(&mut header, (start, 4), &[len as i64, (*code).into()]);
        header[start + EXTENSION_HEAD..][..content.len()].copy_from_slice(content);
    }
    let len = header.len();
    match version.vox_offset {
        field @ (_, 4) => put_floats(&mut header, field, &[len as f64]),
        field => put_ints(&mut header, field, &[len as i64]),
    }
    header
}

/// The code of a unit that NIfTI has, and the depth, height and width of a cell in it.
fn steps(calibration: Calibration) -> (i64, [f64; 3]) {
    let steps = [calibration.depth.unwrap_or(1.0), calibration.height, calibration.width];
    let Some(own) = calibration.unit else { return (0, steps) };
    let is_small = own.metres < LengthUnit::MILLIMETRE.metres;
    let nearest = if is_small { LengthUnit::MICROMETRE } else { LengthUnit::MILLIMETRE };
    let find = |wanted| UNITS.into_iter().find(|&(_, unit)| unit == wanted);
    let (code, unit) = find(own).or(find(nearest)).expect("NIfTI has both");
    (code, steps.map(|step| step * own.metres / unit.metres))
}
