//! Zeiss LSM: a private tag counts the slices and the time points. Channels are the samples of a page.

use super::axes::{Axis, Stack};
use super::resolution::positive;
use crate::formats::tiff::directory::{Directory, tag};
use crate::{Calibration, LengthUnit, Result};

// Offsets in the tag: of counts in 32 bits, and of the sides of a voxel in metres.
const SLICES: usize = 16;
const FRAMES: usize = 24;
const WIDTH: usize = 40;
const HEIGHT: usize = 48;
const DEPTH: usize = 56;

pub fn stack(directory: Directory<'_>, pages: usize) -> Result<Option<Stack>> {
    let info = directory.bytes(tag::LSM_INFO)?;
    let Some(info) = info.get(..DEPTH + 8) else { return Ok(None) };
    let count = |start: usize| directory.file.number(&info[start..start + 4]) as usize;
    let side = |start: usize| {
        let metres = f64::from_bits(directory.file.number(&info[start..start + 8]));
        positive(metres / LengthUnit::MICROMETRE.metres)
    };
    let mut stack = Stack::along(vec![(Axis::Slice, count(SLICES)), (Axis::Frame, count(FRAMES))]);
    if stack.len() == 0 || !pages.is_multiple_of(stack.len()) {
        return Ok(None);
    }
    // Positions and tiles come last, and are picked as time points are.
    stack.axes.push((Axis::Frame, pages / stack.len()));
    if let (Some(height), Some(width)) = (side(HEIGHT), side(WIDTH)) {
        stack.calibration = Some(Calibration { depth: side(DEPTH), height, width, unit: Some(LengthUnit::MICROMETRE) });
    }
    Ok(Some(stack))
}
