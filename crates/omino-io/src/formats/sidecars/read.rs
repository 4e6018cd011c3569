//! Finds the files beside an image, and adds what they say to its grid.

use std::path::{Path, PathBuf};

use super::names::{self, find_appended, find_replaced};
use super::pam::{self, Pam};
use super::world;
use crate::formats::common::channels::Key;
use crate::{Crs, Error, Georef, Input, Mapping, Raster, Result};

/// What lies beside an image. By default, nothing.
#[derive(Default)]
pub struct Sidecars {
    image: PathBuf,
    pam: Pam,
    pam_fault: Option<Error>,
}

impl Sidecars {
    pub fn beside(image: &Path) -> Self {
        let mut sidecars = Self { image: image.into(), ..Self::default() };
        if let Some(path) = find_appended(image, names::PAM) {
            match read_pam(&path) {
                Ok(pam) => sidecars.pam = pam,
                Err(error) => sidecars.pam_fault = Some(error.in_file(&path)),
            }
        }
        sidecars
    }

    /// The name of the image, without its folder.
    pub fn image_name(&self) -> Option<&str> {
        self.image.file_name()?.to_str()
    }

    /// Whether they put the image on a map.
    pub fn place_image(&self) -> bool {
        self.pam.transform.is_some() || self.world_file().is_some()
    }

    /// The transparent colour of an image with so many bands.
    pub fn colour_key(&self, bands: usize) -> Option<Key> {
        pam::colour_key(&self.pam.items, bands)
    }

    /// A TIFF file whose zeros hide cells.
    pub fn mask_file(&self) -> Option<PathBuf> {
        self.image.file_name()?;
        find_appended(&self.image, names::MASK)
    }

    fn world_file(&self) -> Option<PathBuf> {
        self.image.file_name()?;
        names::world_extensions(&self.image).iter().find_map(|extension| find_replaced(&self.image, extension))
    }

    /// Adds what they say about the band with this number, from 1, which `raster` holds.
    pub fn apply(self, raster: &mut Raster, band: usize) {
        if let Some(fault) = &self.pam_fault {
            ignore(fault, raster);
        }
        self.place(raster);
        let mut items = self.pam.items;
        if let Some(band) = self.pam.bands.into_iter().find(|found| found.number == band) {
            raster.nodata = band.nodata.or(raster.nodata);
            let metadata = &mut raster.metadata;
            metadata.scaling = band.scaling.unwrap_or(metadata.scaling);
            metadata.palette = band.palette.or(metadata.palette.take());
            metadata.annotations.class_names = band.class_names;
            items.extend(band.items);
        }
        let own = &mut raster.metadata.annotations.items;
        for item in items.into_iter().filter(pam::is_kept) {
            own.retain(|old| (&old.name, &old.domain, old.is_of_band) != (&item.name, &item.domain, item.is_of_band));
            own.push(item);
        }
    }

    /// As in GDAL, `.aux.xml` comes first, then the image's own tags, then a world file.
    fn place(&self, raster: &mut Raster) {
        if let Some(transform) = self.pam.transform {
            let crs = raster.georef.take().and_then(|georef| georef.crs);
            raster.georef = Some(Georef { transform, crs });
        }
        if raster.georef.is_none()
            && let Some(path) = self.world_file()
        {
            match read_world(&path) {
                Ok(transform) => raster.georef = Some(Georef { transform, crs: None }),
                Err(error) => ignore(&error.in_file(&path), raster),
            }
            read_prj(&self.image, raster);
        }
        if self.pam.has_control_points {
            raster.notes.push("the .aux.xml file has control points, which omino does not use or keep".into());
            raster.metadata.leave_out("its control points");
        }
        match (&mut raster.georef, self.pam.crs.as_deref().map(Crs::parse)) {
            (_, None) => {}
            (Some(georef), Some(Ok(crs))) => georef.crs = Some(crs),
            (None, Some(Ok(_))) => raster.metadata.leave_out("its CRS"),
            (_, Some(Err(error))) => {
                raster.notes.push(format!("ignored the CRS in the .aux.xml file: {error}").into());
                raster.metadata.leave_out("its CRS");
            }
        }
    }
}

/// GDAL reads on without a damaged sidecar too. It is not to be lost by writing over the image.
pub fn ignore(fault: &Error, raster: &mut Raster) {
    raster.notes.push(format!("ignored {fault}").into());
    raster.metadata.leave_out("the damaged file beside it");
}

/// Takes the reference system from the `.prj` file beside the grid at `path`, if there is one.
pub fn read_prj(path: &Path, raster: &mut Raster) {
    let (Some(georef), Some(prj)) = (&mut raster.georef, find_replaced(path, "prj")) else { return };
    georef.crs = text_of(&prj).ok().and_then(|text| Crs::from_wkt(&text));
    if georef.crs.is_none() {
        raster.notes.push("ignored the .prj file, which is not well-known text".into());
    }
}

fn read_pam(path: &Path) -> Result<Pam> {
    let text = text_of(path)?;
    // GDAL leaves an empty file behind when it is stopped.
    if text.trim().is_empty() {
        return Ok(Pam::default());
    }
    pam::parse(&text).map_err(|cause| Error::malformed(format!("{cause}; any nodata or scale in it is not applied")))
}

fn read_world(path: &Path) -> Result<[f64; 6]> {
    let fault = || Error::malformed("a world file is six numbers, one to a line, that give cells an area");
    world::parse(&text_of(path)?).ok_or_else(fault)
}

pub fn text_of(path: &Path) -> Result<String> {
    let bytes = Input::open(path, Mapping::NEVER)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
