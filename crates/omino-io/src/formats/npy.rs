//! NumPy's `.npy`: a Python dictionary with the type, the order and the shape, then the cells.
//!
//! The header is parsed here. `ndarray-npy` and `npyz` refuse headers that NumPy reads, such as Python 2's `(2L, 3L)`.

use std::io::{self, Write};

use super::common::{Target, nodata};
use crate::error::{by, quoted};
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind, bytes_of, to_native, transpose};
use crate::{Cells, Error, Form, Raster, ReadOptions, Result};

const MAGIC: &[u8] = b"\x93NUMPY";
const KINDS: [(char, Kind); 4] = [('b', Kind::Bool), ('u', Kind::Unsigned), ('i', Kind::Signed), ('f', Kind::Float)];

pub fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

struct Header {
    descr: String,
    is_fortran: bool,
    shape: Vec<usize>,
}

/// The header, and the bytes after it.
fn header(bytes: &[u8]) -> Option<(Header, &[u8])> {
    let (len, rest) = match *bytes.get(MAGIC.len()..)? {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (text, body) = rest.split_at_checked(len as usize)?;
    // Only the names of records' fields can be other than ASCII, or look like keys.
    let text = String::from_utf8_lossy(text);
    // The text that follows `'key':`.
    let after = |key: &str| {
        let mut rests = text.split(key).skip(1);
        let value = rests.find_map(|rest| rest.get(1..)?.trim_start().strip_prefix(':'))?;
        Some(value.trim_start())
    };
    let descr = after("descr")?;
    let descr = if descr.starts_with('[') { "|V" } else { descr.split(['\'', '"']).nth(1)? };
    let is_fortran = after("fortran_order")?.split([',', ' ', '}']).next()?.to_lowercase().parse().ok()?;
    let sides = after("shape")?.strip_prefix('(')?.split_once(')')?.0.split([',', ' ', 'L']);
    let shape = sides.filter(|side| !side.is_empty()).map(|side| side.parse().ok()).collect::<Option<_>>()?;
    Some((Header { descr: descr.into(), is_fortran, shape }, body))
}

fn dtype(descr: &str) -> Result<Dtype> {
    let mut code = descr.trim_start_matches(['<', '>', '|', '=']).chars();
    let letter = code.next().unwrap_or_default();
    let kind = KINDS.iter().find(|kind| kind.0 == letter).map(|kind| kind.1);
    match (kind, code.as_str().parse()) {
        (Some(kind @ (Kind::Unsigned | Kind::Signed)), Ok(width @ (1 | 2 | 4 | 8)))
        | (Some(kind @ Kind::Float), Ok(width @ (2 | 4 | 8)))
        | (Some(kind @ Kind::Bool), Ok(width @ 1)) => Ok(Dtype { kind, width }),
        _ => {
            let name = match letter {
                'c' => "complex numbers",
                'O' => "Python objects",
                'U' | 'S' => "strings",
                'V' => "records",
                'M' | 'm' => "dates or times",
                _ => "cells of an unsupported type",
            };
            let cause = format!("the array holds {name} ({}); omino reads bool, integers and floats", quoted(descr));
            Err(Error::unsupported(cause))
        }
    }
}

pub fn read(source: Source<'_>, options: &ReadOptions) -> Result<Raster> {
    let (Header { descr, is_fortran, shape }, body) =
        header(source.bytes).ok_or_else(|| Error::malformed("the .npy header is damaged or cut short"))?;
    let dtype = dtype(&descr)?;
    if !matches!(shape.len(), 2 | 3) {
        return Err(Error::unsupported(format!("a grid has 2 or 3 dimensions, but the array has the shape {shape:?}")));
    }
    let len = shape.iter().fold(dtype.width, |len, &side| len.saturating_mul(side));
    let Some((body, rest)) = body.split_at_checked(len) else {
        let cells = by(&shape);
        let held = body.len() / dtype.width;
        return Err(Error::malformed(format!("the file is cut short: it states {cells} cells, but holds {held}")));
    };
    let is_big_endian = descr.starts_with('>') || (!descr.starts_with('<') && cfg!(target_endian = "big"));
    let cells = dtype.read(&shape, options, &mut |cells| {
        if is_fortran {
            transpose(body, &shape, dtype.width, cells);
        } else {
            source.copy(body, cells);
        }
        to_native(cells, dtype.width, is_big_endian);
        Ok(())
    })?;
    let mut raster = Raster { form: Form::Binary("NumPy .npy"), ..Raster::new(cells) };
    if !rest.is_empty() {
        raster.notes.push("more follows the first array, and was ignored".into());
        raster.metadata.leave_out("what follows its first array");
    }
    Ok(raster)
}

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    // One note, on how to read the file back, says all that those of `filled` would.
    let (cells, nodata) = nodata::filled(raster, &mut Vec::new())?;
    nodata::note_undeclared(raster, nodata, &mut target.notes);
    target.save(|out| encode(&cells, out))
}

fn encode(cells: &Cells, out: &mut dyn Write) -> io::Result<()> {
    const ALIGNMENT: usize = 64;
    let Dtype { kind, width } = Dtype::of(cells);
    let letter = KINDS.iter().find(|known| known.1 == kind).map_or('u', |known| known.0);
    let order = if width == 1 {
        '|'
    } else if cfg!(target_endian = "big") {
        '>'
    } else {
        '<'
    };
    let sides: String = cells.shape().iter().map(|side| format!("{side}, ")).collect();
    let text = format!("{{'descr': '{order}{letter}{width}', 'fortran_order': False, 'shape': ({sides}), }}");
    let start = MAGIC.len() + 4;
    let len = (start + text.len() + 1).next_multiple_of(ALIGNMENT) - start;
    out.write_all(&[MAGIC, &[1, 0], &(len as u16).to_le_bytes()].concat())?;
    writeln!(out, "{text:0$}", len - 1)?;
    out.write_all(&bytes_of(cells))
}
