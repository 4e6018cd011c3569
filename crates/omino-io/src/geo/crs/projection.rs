//! From map coordinates to the Earth. The formulas are those of `proj4rs`.

use std::f64::consts::FRAC_PI_2;

use proj4rs::Proj;
use proj4rs::transform::transform;

use super::proj_string::{MapUnit, ProjString};

/// The semi-axes of WGS 84, in metres.
const WGS_84: [f64; 2] = [6_378_137.0, 6_356_752.314_245_179];
/// A sphere whose radius is within this fraction of the Earth's stands for the Earth.
const EARTH_LIKE: f64 = 0.01;
/// A point is on the Earth if projecting it again leads back to within this many metres. Past the edge of a map, some
/// formulas give a place all the same.
const ROUND_TRIP: f64 = 10.0;
/// The mean shift over the contiguous United States. The exact one takes grid files.
const NAD27_SHIFT: &str = "-8,160,176";

/// A reference system that the library can work with.
#[derive(Clone, Debug)]
pub struct Projection {
    pub(super) parameters: ProjString,
    pub(super) map: Proj,
    pub(super) unit: MapUnit,
    /// Has no datum, so the library shifts nothing on the way to it.
    pub(super) own_angles: Proj,
    pub(super) wgs_84: Proj,
    pub(super) semi_axes: [f64; 2],
    datum_doubt: Option<&'static str>,
}

impl Projection {
    pub(super) fn new(parameters: &ProjString, unit: MapUnit) -> Result<Self, proj4rs::errors::Error> {
        let map = library_form(parameters)?;
        if !map.has_inverse() || !map.has_forward() || map.is_geocent() {
            return Err(proj4rs::errors::Error::ProjectionNotFound);
        }
        let (major, minor) = map.ellipse_parameters();
        // Maps of the Earth on a sphere, as Web Mercator and MODIS are, take their latitudes from WGS 84.
        let is_earth_as_sphere = major == minor && (major / WGS_84[0] - 1.0).abs() < EARTH_LIKE;
        let semi_axes = if is_earth_as_sphere { WGS_84 } else { [major, minor] };
        let is_like_wgs_84 = are_alike(semi_axes, WGS_84);
        let datum_doubt = match (parameters.get("towgs84"), parameters.get("datum")) {
            (None, Some("NAD27")) => Some("NAD27 takes its mean shift in the contiguous United States"),
            (None, None) if !is_like_wgs_84 => Some("its datum is taken as WGS 84"),
            _ => None,
        };
        Ok(Self {
            parameters: parameters.clone(),
            map,
            unit,
            own_angles: Proj::from_proj_string("+proj=longlat +ellps=WGS84")?,
            wgs_84: Proj::from_proj_string("+proj=longlat +datum=WGS84")?,
            semi_axes,
            datum_doubt,
        })
    }

    /// What [`Self::to_wgs_84`] assumes, unless it knows how the datum lies to some metres.
    pub fn datum_doubt(&self) -> Option<&'static str> {
        self.datum_doubt
    }

    pub fn is_on_earth(&self) -> bool {
        (self.semi_axes[0] / WGS_84[0] - 1.0).abs() < EARTH_LIKE
    }

    /// Longitude and latitude in degrees, on WGS 84. `None` past the edge of the map.
    pub fn to_wgs_84(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        self.to_own_angles(point)?;
        let angles = convert(&self.map, &self.wgs_84, self.for_library(point))?;
        Some(angles.map(f64::to_degrees))
    }

    /// Longitude and latitude in radians, on the system's own datum. `None` past the edge of the map.
    pub fn to_own_angles(&self, point: [f64; 2]) -> Option<[f64; 2]> {
        let angles = convert(&self.map, &self.own_angles, self.for_library(point))?;
        if let MapUnit::Metres(metres) = self.unit {
            let back = convert(&self.own_angles, &self.map, angles)?;
            let miss = (back[0] - point[0]).hypot(back[1] - point[1]) * metres;
            return (miss < ROUND_TRIP).then_some(angles);
        }
        Some(angles)
    }

    /// Where a point lies in space, in metres from the centre of the ellipsoid.
    pub fn to_space(&self, point: [f64; 2]) -> Option<[f64; 3]> {
        let [longitude, latitude] = self.to_own_angles(point)?;
        let [major, minor] = self.semi_axes;
        let (sine, cosine) = latitude.sin_cos();
        let scale = (major * cosine).hypot(minor * sine);
        let from_axis = major * major * cosine / scale;
        Some([from_axis * longitude.cos(), from_axis * longitude.sin(), minor * minor * sine / scale])
    }

    /// The library takes angles in radians. What overhangs a pole, as the first row of many global grids does, is put
    /// on that pole.
    pub(super) fn for_library(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self.unit {
            MapUnit::Metres(_) => [x, y],
            MapUnit::Degrees(degrees) => {
                [(x * degrees).to_radians(), (y * degrees).to_radians().clamp(-FRAC_PI_2, FRAC_PI_2)]
            }
        }
    }
}

/// The library's system, with no reference to grid files.
pub(super) fn library_form(parameters: &ProjString) -> Result<Proj, proj4rs::errors::Error> {
    let mut parameters = parameters.clone();
    parameters.remove("nadgrids");
    if parameters.get("datum") == Some("NAD27") {
        parameters.remove("datum");
        parameters.set("ellps", "clrk66");
        if parameters.get("towgs84").is_none() {
            parameters.set("towgs84", NAD27_SHIFT);
        }
    }
    if parameters.is_geographic() {
        parameters.set("proj", "longlat");
    } else if let Some(MapUnit::Metres(metres)) = parameters.unit() {
        parameters.set_metres_per_unit(metres);
    }
    // A map may run on past the meridian opposite its middle.
    parameters.set("over", "");
    Proj::from_proj_string(&parameters.to_string())
}

/// Whether two pairs of semi-axes are the same to a metre.
pub(super) fn are_alike(one: [f64; 2], other: [f64; 2]) -> bool {
    one.iter().zip(other).all(|(one, other)| (one - other).abs() < 1.0)
}

pub(super) fn convert(from: &Proj, to: &Proj, [x, y]: [f64; 2]) -> Option<[f64; 2]> {
    if !x.is_finite() || !y.is_finite() {
        return None;
    }
    let mut point = (x, y, 0.0);
    transform(from, to, &mut point).ok()?;
    (point.0.is_finite() && point.1.is_finite()).then_some([point.0, point.1])
}
