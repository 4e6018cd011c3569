//! The size of a pixel, as TIFF's own tags give it: in pixels to the unit.

use crate::formats::tiff::directory::{Directory, tag};
use crate::formats::tiff::field::Field;
use crate::{Calibration, LengthUnit, Result};

// Units of resolution.
const NO_UNIT: u16 = 1;
const INCH: u16 = 2;
const CENTIMETRE: u16 = 3;
/// What programs write, in pixels to the inch, when they know nothing.
const PLACEHOLDERS: [f64; 3] = [1.0, 72.0, 96.0];

/// The height and the width of a pixel, in whatever the unit is.
pub type Sides = Option<[f64; 2]>;

pub fn sides(directory: Directory<'_>) -> Result<Sides> {
    let side = |tag| -> Result<_> {
        let ratio = directory.ratios(tag)?.first().map(|&[pixels, units]| f64::from(units) / f64::from(pixels));
        Ok(ratio.and_then(positive))
    };
    let Some(width) = side(tag::X_RESOLUTION)? else { return Ok(None) };
    Ok(Some([side(tag::Y_RESOLUTION)?.unwrap_or(width), width]))
}

/// `None` unless it can be the side of a cell, whose volume must not overflow or vanish.
pub fn positive(length: f64) -> Option<f64> {
    (length > 0.0 && length.powi(3).is_normal()).then_some(length)
}

/// That of a scanner, or of a microscope that uses no description.
pub fn calibration(directory: Directory<'_>, sides: Sides) -> Result<Option<Calibration>> {
    let Some([height, width]) = sides else { return Ok(None) };
    let unit = match u16::try_from(directory.number(tag::RESOLUTION_UNIT, NO_UNIT.into())?) {
        Ok(INCH) => LengthUnit::INCH,
        Ok(CENTIMETRE) => LengthUnit::CENTIMETRE,
        _ => return Ok(None),
    };
    let to_the_inch = LengthUnit::INCH.metres / (width * unit.metres);
    let is_placeholder = width == 1.0 || PLACEHOLDERS.contains(&to_the_inch.round());
    Ok((!is_placeholder).then_some(Calibration { depth: None, height, width, unit: Some(unit) }))
}

/// Whether the tags can say all of it, with no description.
pub fn suffices(calibration: &Calibration) -> bool {
    let is_placeholder = PLACEHOLDERS.contains(&calibration.width.recip().round());
    calibration.depth.is_none() && calibration.unit == Some(LengthUnit::INCH) && !is_placeholder
}

pub fn fields(calibration: &Calibration) -> [Field; 3] {
    let unit = match calibration.unit {
        Some(unit) if unit == LengthUnit::INCH => INCH,
        Some(unit) if unit == LengthUnit::CENTIMETRE => CENTIMETRE,
        _ => NO_UNIT,
    };
    let resolution = |tag, side| {
        let [units, pixels] = ratio(side);
        Field::ratio(tag, [pixels, units])
    };
    [
        resolution(tag::X_RESOLUTION, calibration.width),
        resolution(tag::Y_RESOLUTION, calibration.height),
        Field::shorts(tag::RESOLUTION_UNIT, &[unit]),
    ]
}

/// Whether [`fields`] keeps each side to the digits of a `float32`.
pub fn fits(calibration: &Calibration) -> bool {
    [calibration.height, calibration.width].into_iter().all(|side| {
        let [units, pixels] = ratio(side);
        (f64::from(units) / f64::from(pixels) / side - 1.0).abs() < f32::EPSILON.into()
    })
}

/// The numerator and the denominator of the last convergent of a continued fraction that fits in 32 bits.
fn ratio(number: f64) -> [u32; 2] {
    let mut before = [0.0, 1.0];
    let mut last = [1.0, 0.0];
    let mut rest = number;
    while last[0] / last[1] != number {
        let next = [rest.floor() * last[0] + before[0], rest.floor() * last[1] + before[1]];
        if !next.iter().all(|&term| term <= u32::MAX.into()) {
            break;
        }
        before = last;
        last = next;
        rest = rest.fract().recip();
    }
    last.map(|term| term as u32)
}
