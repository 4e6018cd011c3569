//! Leaves no file beside a new image that describes the old one.

use std::fs;
use std::path::Path;

use super::names::{self, appended, find_appended, find_replaced};
use super::read::text_of;
use super::{pam, world};
use crate::error::printable_name;
use crate::formats::common::Target;
use crate::{Crs, Error, Output, Raster, Result, write_atomically};

/// Overviews and masks, which hold cells of the old image.
const DERIVED: [&str; 4] = ["ovr", "ovr.aux.xml", names::MASK, "msk.ovr"];

/// What goes beside an image, since its format has no place for it. The names of classes always do.
#[derive(Clone, Copy, Default)]
pub struct Beside {
    pub georef: bool,
    pub scaling: bool,
    pub palette: bool,
    pub items: bool,
}

/// Call it once `raster` is written to `target`.
pub fn refresh(raster: &Raster, beside: Beside, target: &mut Target<'_>) -> Result<()> {
    let image = target.output.path.clone();
    for ending in DERIVED {
        if let Some(stale) = find_appended(&image, ending) {
            remove(&stale, target)?;
        }
    }
    refresh_pam(raster, beside, target)?;
    refresh_world_files(raster, beside, target)
}

fn refresh_pam(raster: &Raster, beside: Beside, target: &mut Target<'_>) -> Result<()> {
    let image = &target.output.path;
    let metadata = &raster.metadata;
    let crs = raster.georef.as_ref().and_then(|georef| georef.crs.as_ref()).filter(|_| beside.georef);
    let content = pam::Content {
        crs: crs.and_then(Crs::definition),
        scaling: metadata.scaling.filter(|_| beside.scaling),
        palette: metadata.palette.as_ref().filter(|_| beside.palette),
        items: if beside.items { &metadata.annotations.items } else { &[] },
    };
    match (pam::print(raster, &content), find_appended(image, names::PAM)) {
        (Some(text), old) => save(&old.unwrap_or_else(|| appended(image, names::PAM)), &text, target),
        (None, Some(stale)) => remove(&stale, target),
        (None, None) => Ok(()),
    }
}

fn refresh_world_files(raster: &Raster, beside: Beside, target: &mut Target<'_>) -> Result<()> {
    let image = target.output.path.clone();
    let transform = raster.georef.as_ref().map(|georef| georef.transform);
    let extensions = names::world_extensions(&image);
    let mut is_placed = false;
    for extension in &extensions {
        let Some(old) = find_replaced(&image, extension) else { continue };
        if transform.is_some() && world::parse(&text_of(&old)?) == transform {
            is_placed = true;
        } else if !names::is_shared_world(&image, extension) {
            remove(&old, target)?;
        } else if transform.is_none() {
            let name = printable_name(&old);
            target.notes.push(format!("{name} is older, and will place it on the map").into());
        }
    }
    match transform {
        Some(transform) if beside.georef && !is_placed => {
            save(&image.with_extension(&extensions[0]), &world::print(transform), target)
        }
        _ => Ok(()),
    }
}

fn save(path: &Path, text: &str, target: &Target<'_>) -> Result<()> {
    let output = Output { path: path.into(), cancel: target.output.cancel };
    write_atomically(output, |out| out.write_all(text.as_bytes()))
}

/// Removes a file that describes the old image, with a note.
pub fn remove(stale: &Path, target: &mut Target<'_>) -> Result<()> {
    if let Err(error) = fs::remove_file(stale) {
        let Error { kind, cause, .. } = error.into();
        return Err(
            Error::new(kind, format!("it describes the old file, and cannot be removed: {cause}")).in_file(stale)
        );
    }
    target.notes.push(format!("removed {}, which described the old file", printable_name(stale)).into());
    Ok(())
}
