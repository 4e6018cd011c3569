//! tifffile's description: JSON with the shape of an array and perhaps its axes, on the first page of each series.

use serde_json::Value as Json;

use super::axes::{Axis, Pages, Stack};
use super::resolution::{Sides, positive};
use crate::formats::tiff::directory::{Directory, tag};
use crate::formats::tiff::page::Layout;
use crate::{Calibration, LengthUnit, Result};

/// The letter of an axis that has no name.
const UNNAMED: char = 'Q';

/// None unless the descriptions cover all the pages: tools that cut a page out of a stack often keep its description.
pub fn series(pages: &[Directory<'_>], sides: Sides) -> Result<Vec<Stack>> {
    let mut series = Vec::new();
    let mut first = 0;
    while let Some(&page) = pages.get(first) {
        let Ok(description) = serde_json::from_str::<Json>(&page.text(tag::DESCRIPTION)?) else {
            return Ok(Vec::new());
        };
        let Some(mut stack) = stack(&description, Layout::of(page)?) else { return Ok(Vec::new()) };
        stack.pages = Pages::From(first);
        stack.calibration = calibration(&description, sides);
        // A truncated series has only its first directory.
        let is_truncated = pages.len() == 1 && description["truncated"] == true;
        first = first.saturating_add(if is_truncated { 1 } else { stack.len().max(1) });
        series.push(stack);
    }
    if first > pages.len() {
        return Ok(Vec::new());
    }
    // A loop that appends slices makes a series of each.
    if series.len() > 1 && series.len() == pages.len() {
        return Ok(vec![Stack { calibration: series[0].calibration, ..Stack::plain(pages.len()) }]);
    }
    Ok(series)
}

fn stack(description: &Json, layout: Layout) -> Option<Stack> {
    let shape = description.get("shape")?.as_array()?;
    let letters = description["axes"].as_str().filter(|letters| letters.chars().count() == shape.len());
    let named = letters.unwrap_or_default().chars().map(|letter| letter.to_ascii_uppercase());
    let mut sides = Vec::new();
    for (side, letter) in shape.iter().zip(named.chain(std::iter::repeat(UNNAMED))) {
        let side = usize::try_from(side.as_u64()?).ok()?;
        if side != 1 {
            sides.push((letter, side));
        }
    }
    // tifffile makes pages of the last two axes, whatever they are called.
    let rows_as_pages = match sides[..] {
        [.., ('Y', rows), ('X', _), ('C' | 'S', _)] if layout.samples == 1 => Some(rows),
        _ => None,
    };
    let in_page = [layout.height, layout.width, layout.samples].into_iter().filter(|&side| side > 1).count();
    sides.truncate(sides.len().checked_sub(in_page)?);

    let mut has_slices = sides.iter().any(|&(letter, _)| letter == 'Z');
    let mut axis = |letter| match letter {
        'Z' => Axis::Slice,
        'Y' if rows_as_pages.is_some() => Axis::Slice,
        'C' | 'S' => Axis::Channel,
        'T' => Axis::Frame,
        // Unless the slices are named, the fastest of the other axes stands for them.
        _ if !std::mem::replace(&mut has_slices, true) => Axis::Slice,
        _ => Axis::Frame,
    };
    let axes = sides.iter().rev().map(|&(letter, side)| (axis(letter), side)).collect();
    let is_described = sides.iter().any(|&(letter, _)| "ZCT".contains(letter));
    Some(Stack { is_described, rows_as_pages, ..Stack::along(axes) })
}

/// People pass ImageJ's keys, and forget to ask for its format.
fn calibration(description: &Json, sides: Sides) -> Option<Calibration> {
    let unit = LengthUnit::named(description["unit"].as_str()?)?;
    let [height, width] = sides?;
    Some(Calibration { depth: description["spacing"].as_f64().and_then(positive), height, width, unit: Some(unit) })
}
