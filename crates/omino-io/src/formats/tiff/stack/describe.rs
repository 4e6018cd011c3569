//! Finds the description that fits the pages of a file.

use super::axes::Stack;
use super::{imagej, lsm, metamorph, ome, resolution, tifffile};
use crate::formats::tiff::directory::{Directory, tag};
use crate::{Note, Result};

/// The images in a file, of which there is at least one. `pages` are not empty, and `name` is the file's own.
pub fn series(pages: &[Directory<'_>], name: Option<&str>, notes: &mut Vec<Note>) -> Result<Vec<Stack>> {
    let first = pages[0];
    let description = first.text(tag::DESCRIPTION)?;
    let sides = resolution::sides(first)?;

    // Micro-Manager describes its files twice, and OME says more.
    let of_ome = ome::series(&description, pages.len(), first.number(tag::SAMPLES, 1)?, name, notes);
    let is_damaged = of_ome.is_none();
    let mut series = of_ome.unwrap_or_default();
    if series.is_empty() {
        series.extend(imagej::stack(&description, sides, pages.len()));
    }
    if series.is_empty() {
        series = tifffile::series(pages, sides)?;
    }
    if series.is_empty() {
        series.extend(metamorph::stack(first, pages.len())?);
    }
    if series.is_empty() {
        series.extend(lsm::stack(first, pages.len())?);
    }
    if series.is_empty() {
        series.push(Stack::plain(pages.len()));
    }
    let in_tags = resolution::calibration(first, sides)?;
    for stack in &mut series {
        stack.calibration = stack.calibration.or(in_tags);
        if is_damaged {
            stack.left_out = Some("its damaged description");
        }
    }
    Ok(series)
}
