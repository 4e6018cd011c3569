//! The nodata value that a file declares, and the cells that it means.

use ndarray::ArrayD;
use omino::{Cell, Value};

use crate::raster::dtype::Dtype;
use crate::raster::number::number;
use crate::{Cells, Raster};

/// GDAL takes two floats as the same nodata if they differ by less than this share of their sum.
const TOLERANCE: f32 = 2.0 * f32::EPSILON;
/// Whole numbers up to this are printed and stored exactly, so no tag is a rounding of one.
const EXACT_INTEGERS: f64 = (1 << f32::MANTISSA_DIGITS) as f64;
/// The greatest `float32`, printed with two digits or more, is within this share of itself.
const EXTREME_SLACK: f64 = 0.01;

/// A number as any program prints it: with either decimal mark, and Windows's words for infinity and NaN.
pub fn parse(word: &str) -> Option<Value> {
    let word = word.trim().replace(',', ".").to_ascii_lowercase();
    let unsigned = word.trim_start_matches(['-', '+']);
    if unsigned.starts_with("1.#inf") {
        return Some(if word.starts_with('-') { f64::NEG_INFINITY } else { f64::INFINITY }.into());
    }
    if ["1.#ind", "1.#qnan", "1.#snan", "nan("].iter().any(|start| unsigned.starts_with(start)) {
        return Some(f64::NAN.into());
    }
    number(word.as_bytes())
}

/// Turns the declared nodata of `raster` into the value that its nodata cells have.
pub fn settle(raster: &mut Raster) {
    let Some(declared) = raster.nodata else { return };
    if raster.is_colour {
        raster.nodata = grey(declared, &raster.cells);
        return;
    }
    let wanted = declared.to_f64();
    let is_extreme = (wanted.abs() / f64::from(f32::MAX) - 1.0).abs() < EXTREME_SLACK;
    let single = wanted.clamp(f32::MIN.into(), f32::MAX.into()) as f32;
    let declared = if is_extreme && matches!(raster.cells, Cells::F32(_)) { single.into() } else { declared };
    raster.nodata = Some(raster.cells.stored(declared).unwrap_or(declared));
    if !wanted.is_finite() || (wanted.fract() == 0.0 && wanted.abs() <= EXACT_INTEGERS) {
        return;
    }
    // Near an extreme the sum overflows, so every rounding of that extreme matches. GDAL's does too.
    let is_near_single = |cell: f32| (cell - single).abs() < TOLERANCE * (cell + single).abs();
    let is_near_double = |cell: f64| (cell - wanted).abs() < f64::from(TOLERANCE) * (cell + wanted).abs();
    let near = match &raster.cells {
        Cells::F32(cells) if is_extreme || wanted.abs() < f32::MAX.into() => near(cells, single, is_near_single),
        Cells::F64(cells) if is_extreme => near(cells, wanted, |cell| is_near_single(as_single(cell))),
        Cells::F64(cells) => near(cells, wanted, is_near_double),
        _ => Near::None,
    };
    match near {
        Near::None => {}
        Near::One(value) => raster.nodata = Some(value),
        Near::Several(hidden) => raster.hide(hidden),
    }
}

/// The nearest `float32`, where a rounded extreme stays finite.
fn as_single(cell: f64) -> f32 {
    let is_just_beyond = (1.0..1.0 + EXTREME_SLACK).contains(&(cell.abs() / f64::from(f32::MAX)));
    if is_just_beyond { f32::MAX.copysign(cell as f32) } else { cell as f32 }
}

/// The cells that are near the declared value.
enum Near {
    /// All that are near are equal to it.
    None,
    /// All have this other value.
    One(Value),
    Several(ArrayD<bool>),
}

fn near<T: Cell>(cells: &ArrayD<T>, declared: T, is_near: impl Fn(T) -> bool) -> Near {
    /// Long enough to vectorise, and short enough to search again.
    const STRETCH: usize = 1024;
    let first_unlike = |value: T| {
        let is_unlike = |cell: T| (cell != value) & is_near(cell);
        let mut stretches = cells.as_slice().unwrap_or_default().chunks(STRETCH);
        let stretch = stretches.find(|stretch| stretch.iter().fold(false, |any, &cell| any | is_unlike(cell)))?;
        stretch.iter().copied().find(|&cell| is_unlike(cell))
    };
    match first_unlike(declared) {
        None => Near::None,
        Some(other) if first_unlike(other).is_none() => Near::One(other.into()),
        Some(_) => Near::Several(cells.mapv(|cell| cell != declared && is_near(cell))),
    }
}

/// The colour whose three channels have one level.
fn grey(level: Value, colours: &Cells) -> Option<Value> {
    let bits = 2 * Dtype::of(colours).width;
    let level = level.to_int().filter(|level| (0..1 << bits).contains(level))?;
    Some(Value::Int(level << (2 * bits) | level << bits | level))
}
