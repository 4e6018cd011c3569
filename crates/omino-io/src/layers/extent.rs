//! A grid's cells on its map, and whether those of another grid are the same.

use std::fmt;
use std::path::Path;

use crate::error::by;
use crate::geo::crs::Reprojection;
use crate::{Error, Georef, Raster, ReadOptions, Result};

/// Corners that are within this part of a cell of each other are in one place. Text formats round coordinates.
const SAME_PLACE: f64 = 0.01;

/// The shape of a grid, and its place on a map if it has one. It prints as both.
#[derive(Clone, Copy, Debug)]
pub struct Extent<'a> {
    /// Rows and columns.
    pub shape: &'a [usize],
    /// Where the cells lie.
    pub georef: Option<&'a Georef>,
}

impl<'a> Extent<'a> {
    /// That of a raster.
    pub fn of(raster: &'a Raster) -> Self {
        Self { shape: raster.shape(), georef: raster.georef.as_ref() }
    }

    /// Reads another grid, which must have the same cells. Its notes name its file.
    pub fn read_layer(self, path: &Path, options: &ReadOptions) -> Result<Raster> {
        self.admit(crate::read(path, options)?, path)
    }

    pub(super) fn admit(self, mut layer: Raster, path: &Path) -> Result<Raster> {
        self.check_layer(Extent::of(&layer)).map_err(|error| error.in_file(path))?;
        layer.notes = layer.notes.into_iter().map(|note| note.in_file(path)).collect();
        Ok(layer)
    }

    /// Fails, with both extents, unless a layer has this shape and, if both are on a map, this place.
    pub fn check_layer(self, layer: Extent) -> Result<()> {
        if self.shape == layer.shape && self.shares_corners_with(layer) {
            return Ok(());
        }
        let mut cause = format!("the layer does not line up with the grid: it has {layer}, and the grid has {self}");
        if self.georef.is_some() && layer.georef.is_some() {
            cause += "; resample it onto the grid's cells, as gdalwarp does";
        }
        Err(Error::invalid_option(cause))
    }

    pub(super) fn sides(self) -> [usize; 2] {
        match *self.shape {
            [.., rows, cols] => [rows, cols],
            _ => [0; 2],
        }
    }

    fn shares_corners_with(self, layer: Extent) -> bool {
        let (Some(own), Some(other)) = (self.georef, layer.georef) else { return true };
        let mut reprojection = None;
        if let (Some(to), Some(from)) = (&own.crs, &other.crs)
            && !to.is_plainly(from)
        {
            reprojection = Reprojection::new(from, to).ok();
            if reprojection.is_none() && to.epsg().is_some() && from.epsg().is_some() {
                return false;
            }
        }
        let [rows, cols] = self.sides().map(|side| side as f64);
        let is_shared = |[row, col]: [f64; 2]| {
            let point = other.to_map(row, col);
            let converted = reprojection.as_ref().and_then(|reprojection| reprojection.convert(point, None));
            // The corners of a map of the world may be off the Earth.
            let [own_row, own_col] = own.to_grid(converted.unwrap_or(point));
            (own_row - row).hypot(own_col - col) <= SAME_PLACE
        };
        [[0.0, 0.0], [0.0, cols], [rows, 0.0], [rows, cols], [rows / 2.0, cols / 2.0]].into_iter().all(is_shared)
    }
}

impl fmt::Display for Extent<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells", by(self.shape))?;
        let Some(georef) = self.georef else { return Ok(()) };
        let [rows, cols] = self.sides().map(|side| side as f64);
        write!(f, " from {} to {}", point_text(georef.to_map(0.0, 0.0)), point_text(georef.to_map(rows, cols)))?;
        match &georef.crs {
            Some(crs) => write!(f, " in {crs}"),
            None => Ok(()),
        }
    }
}

/// `(500000, 4100000.5)`, without the digits that only rounding has put there.
pub fn point_text(point: [f64; 2]) -> String {
    const DECIMALS: usize = 9;
    let [x, y] = point.map(|number| format!("{number:.DECIMALS$e}").parse().map_or(number, |short: f64| short));
    format!("({}, {})", omino::Value::Float(x), omino::Value::Float(y))
}
