//! MetaMorph stacks: one directory, whose private tags count the planes that lie one after another.

use super::axes::{Axis, Stack};
use super::resolution::positive;
use crate::formats::tiff::codec::Codec;
use crate::formats::tiff::directory::{Directory, File, tag};
use crate::{Calibration, Error, LengthUnit, Result};

// The settings in the first private tag. All but the first are offsets to their values.
const IS_CALIBRATED: u32 = 3;
const WIDTH: u32 = 4;
const HEIGHT: u32 = 5;
const UNIT: u32 = 6;

pub fn stack(directory: Directory<'_>, pages: usize) -> Result<Option<Stack>> {
    // The second private tag has an entry for each plane, which starts with its distance from the next.
    let entries = directory.ratios(tag::METAMORPH_PLANES)?;
    let Some(&[numerator, denominator]) = entries.first().filter(|_| pages == 1) else { return Ok(None) };
    let planes = entries.len();
    if planes > 1 && Codec::of(directory)? != Codec::None {
        let cause = format!("this is a compressed MetaMorph stack of {planes} planes, which omino does not read");
        return Err(Error::unsupported(format!("{cause}; convert it with: bfconvert FILE out.ome.tif")));
    }
    let depth = positive((f64::from(numerator as i32) / f64::from(denominator)).abs());
    let axis = if depth.is_some() { Axis::Slice } else { Axis::Frame };
    Ok(Some(Stack { calibration: calibration(directory, depth), ..Stack::along(vec![(axis, planes)]) }))
}

fn calibration(directory: Directory<'_>, depth: Option<f64>) -> Option<Calibration> {
    let file = directory.file;
    // The tag counts pairs, whatever type it states.
    let (count, start) = directory.count_and_offset(tag::METAMORPH_SETTINGS)?;
    let setting = |wanted| {
        let mut settings = (0..count).map_while(|index| pair(file, start.checked_add(8 * index)?));
        Some(u64::from(settings.find(|&[id, _]| id == wanted)?[1]))
    };
    let side = |id| {
        let [numerator, denominator] = pair(file, setting(id)?)?;
        positive(f64::from(numerator) / f64::from(denominator))
    };
    let unit = || {
        let start = setting(UNIT)?;
        let name = file.slice(start + 4, file.number(file.slice(start, 4)?))?;
        LengthUnit::named(encoding_rs::mem::decode_latin1(name).trim_end_matches('\0'))
    };
    setting(IS_CALIBRATED).filter(|&is_on| is_on != 0)?;
    Some(Calibration { depth, height: side(HEIGHT)?, width: side(WIDTH)?, unit: unit() })
}

fn pair(file: File<'_>, start: u64) -> Option<[u32; 2]> {
    Some(file.pair(file.slice(start, 8)?))
}
