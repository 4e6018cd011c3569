//! Writing nodata to a format that has no empty cell, or no place to declare a value.

use std::borrow::Cow;

use ndarray::ArrayD;
use omino::{Cell, Value};

use crate::raster::dtype::{Dtype, Kind};
use crate::{Cells, Error, Hint, Note, Raster, Result, with_cells};

/// For a format that has no place for a nodata value: says how to read the file back.
pub fn note_undeclared(raster: &Raster, nodata: Option<Value>, notes: &mut Vec<Note>) {
    if let Some(nodata) = nodata
        && !nodata.is_nan()
    {
        let word = raster.text_of(raster.cells.stored(nodata).unwrap_or(nodata));
        notes.push(Note::hinted("the format cannot declare nodata", Hint::ReadWithNodata(word)));
    }
}

/// The cells with a nodata value in place of the missing ones, and that value.
pub fn filled<'a>(raster: &'a Raster, notes: &mut Vec<Note>) -> Result<(Cow<'a, Cells>, Option<Value>)> {
    let Some(missing) = &raster.missing else { return Ok(with_room_for_nodata(raster, notes)) };
    let declared = raster.nodata.and_then(|nodata| raster.cells.stored(nodata));
    let nodata = declared.unwrap_or_else(|| free_value(&raster.cells, missing));
    let mut cells = if raster.cells.stored(nodata).is_some() {
        raster.cells.clone()
    } else {
        let no_room = || Error::unsupported("no value is left to stand for the empty cells").hinted(Hint::GiveNodata);
        raster.cells.widened_for(nodata).ok_or_else(no_room)?
    };
    with_cells!(&mut cells, array => fill(array, missing, nodata));
    if declared.is_none() {
        let kind = if raster.metadata.has_mask_band { "masked" } else { "empty" };
        notes.push(format!("{kind} cells have the nodata value {nodata}").into());
    }
    Ok((Cow::Owned(cells), Some(nodata)))
}

fn fill<T: Cell>(cells: &mut ArrayD<T>, missing: &ArrayD<bool>, nodata: Value) {
    let nodata = T::from_value(nodata).unwrap_or_default();
    for (cell, &is_missing) in cells.iter_mut().zip(missing) {
        if is_missing {
            *cell = nodata;
        }
    }
}

/// The cells, and their nodata value if their type can hold it.
pub fn with_room_for_nodata<'a>(raster: &'a Raster, notes: &mut Vec<Note>) -> (Cow<'a, Cells>, Option<Value>) {
    let unchanged = Cow::Borrowed(&raster.cells);
    let Some(nodata) = raster.nodata else { return (unchanged, None) };
    if let Some(stored) = raster.cells.stored(nodata) {
        return (unchanged, Some(stored));
    }
    // The type of a text grid is only the narrowest for its cells, so it may be widened.
    if raster.form.is_text()
        && let Some(cells) = raster.cells.widened_for(nodata)
    {
        return (Cow::Owned(cells), Some(nodata));
    }
    let type_name = raster.cells.type_name();
    notes.push(format!("left out the nodata value {nodata}, which no {type_name} cell can have").into());
    (unchanged, None)
}

/// A value that only missing cells have: NaN, an extreme of the type, or else the first beyond it.
fn free_value(cells: &Cells, missing: &ArrayD<bool>) -> Value {
    let Dtype { kind, width } = Dtype::of(cells);
    let (least, greatest): (i128, i128) = match kind {
        Kind::Float => return Value::Float(f64::NAN),
        Kind::Bool => return Value::Int(u8::MAX.into()),
        Kind::Unsigned => (0, (1 << (8 * width)) - 1),
        Kind::Signed => (-1 << (8 * width - 1), (1 << (8 * width - 1)) - 1),
    };
    let is_free = |candidate: Value| cells.values().zip(missing).all(|(value, &missing)| missing || value != candidate);
    // 0 is the usual background, so it never becomes nodata.
    let free = [least, greatest].into_iter().find(|&extreme| extreme != 0 && is_free(extreme.into()));
    Value::Int(free.unwrap_or(greatest + 1))
}
