//! From one map to another.

use std::f64::consts::TAU;

use proj4rs::Proj;

use super::proj_string::{MapUnit, ProjString};
use super::projection::{Projection, are_alike, convert, library_form};
use crate::Crs;

/// The way from the coordinates of one reference system to those of another.
pub struct Reprojection {
    from: Projection,
    to: Projection,
    /// Longitude and latitude on the datum of `to`, unless both systems are taken to have one datum.
    shifted_angles: Option<Proj>,
}

impl Reprojection {
    /// Fails with the system that is not understood, and why.
    pub fn new(from: &Crs, to: &Crs) -> Result<Self, String> {
        let projection = |crs: &Crs| crs.projection().map_err(|cause| format!("{crs} cannot be converted: {cause}"));
        let from = projection(from)?;
        let to = projection(to)?;
        // A `.prj` file seldom says how its datum lies. On the other system's ellipsoid, it is most likely that one's.
        let is_in_doubt = from.datum_doubt().or(to.datum_doubt()).is_some();
        let mut shifted_angles = None;
        if !(is_in_doubt && are_alike(from.semi_axes, to.semi_axes)) {
            let mut angles = ProjString::named("longlat");
            angles.copy_datum(&to.parameters);
            shifted_angles = Some(library_form(&angles).map_err(|_| "the datum is not valid")?);
        }
        Ok(Self { from, to, shifted_angles })
    }

    /// What is assumed about a datum, if that can move points by more than some metres.
    pub fn doubt(&self) -> Option<&'static str> {
        self.shifted_angles.as_ref()?;
        self.from.datum_doubt().or(self.to.datum_doubt())
    }

    /// The longitude of a point of the first map, in radians. It runs on past half a turn if that map does.
    pub fn longitude(&self, point: [f64; 2]) -> Option<f64> {
        Some(self.from.to_own_angles(point)?[0])
    }

    /// `None` past the edge of either map.
    ///
    /// Longitudes repeat. The one that is taken lies nearest to `longitude`, or else to the point's own.
    pub fn convert(&self, point: [f64; 2], longitude: Option<f64>) -> Option<[f64; 2]> {
        let Self { from, to, shifted_angles } = self;
        let own = from.to_own_angles(point)?;
        let mut angles = own;
        if let Some(shifted) = shifted_angles {
            let on_wgs_84 = convert(&from.map, &from.wgs_84, from.for_library(point))?;
            angles = convert(&from.wgs_84, shifted, on_wgs_84)?;
        }
        angles[0] += TAU * ((longitude.unwrap_or(own[0]) - angles[0]) / TAU).round();
        let point = convert(shifted_angles.as_ref().unwrap_or(&to.own_angles), &to.map, angles)?;
        Some(match to.unit {
            MapUnit::Metres(_) => point,
            MapUnit::Degrees(degrees) => point.map(|angle| angle.to_degrees() / degrees),
        })
    }
}
