//! GeoTIFF's keys, and the PROJ string of a system that they spell out.

use std::collections::BTreeMap;

use super::methods::{CONIC_WITH_ONE_PARALLEL, MERCATOR, METHODS, POLAR_STEREOGRAPHIC};
use super::proj_string::{MapUnit, ProjString, is_a_size};
use super::registry::{self, DEGREES_IN_A_GRAD};

pub const MODEL: u16 = 1024;
pub const RASTER_TYPE: u16 = 1025;
pub const CITATION: u16 = 1026;
pub const GEOGRAPHIC_CODE: u16 = 2048;
pub const GEOGRAPHIC_CITATION: u16 = 2049;
const DATUM: u16 = 2050;
const MERIDIAN: u16 = 2051;
const ELLIPSOID_UNIT: u16 = 2052;
const ELLIPSOID_UNIT_SIZE: u16 = 2053;
const ANGULAR_UNIT: u16 = 2054;
const ANGULAR_UNIT_SIZE: u16 = 2055;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const MERIDIAN_LONGITUDE: u16 = 2061;
const SHIFT_TO_WGS_84: u16 = 2062;
pub const PROJECTED_CODE: u16 = 3072;
pub const PROJECTED_CITATION: u16 = 3073;
const CONVERSION: u16 = 3074;
const METHOD: u16 = 3075;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;
const FIRST_PARALLEL: u16 = 3078;
const SECOND_PARALLEL: u16 = 3079;
const AZIMUTH: u16 = 3094;
const GRID_ANGLE: u16 = 3096;
pub const VERTICAL_CODE: u16 = 4096;

// Writers differ on whether a parameter is that of the natural origin, the false origin or the centre.
const LONGITUDE: &[u16] = &[3095, 3080, 3084, 3088];
const LATITUDE: &[u16] = &[3081, 3085, 3089];
const EASTING: &[u16] = &[3082, 3086, 3090];
const NORTHING: &[u16] = &[3083, 3087, 3091];
const SCALE: &[u16] = &[3092, 3093];

// The values of `MODEL`.
pub const PROJECTED: u16 = 1;
pub const GEOGRAPHIC: u16 = 2;
pub const USER_DEFINED: u16 = 32767;

/// The metres in each unit that EPSG has maps in.
const LINEAR_UNITS: [(u16, f64); 21] = [
    (9001, 1.0),
    (9002, 0.3048),
    (9003, 1200.0 / 3937.0),
    (9005, 0.304_797_265_4),
    (9014, 1.8288),
    (9030, 1852.0),
    (9031, 1.000_013_596_5),
    (9033, 66.0 * 1200.0 / 3937.0),
    (9035, 5280.0 * 1200.0 / 3937.0),
    (9036, 1000.0),
    (9037, 0.914_391_796_2),
    (9039, 0.201_166_195_164),
    (9040, 0.914_398_414_616_029),
    (9041, 0.304_799_471_538_676),
    (9042, 20.116_765_121_552_6),
    (9084, 0.914_398_530_744_441),
    (9093, 1609.344),
    (9094, 0.304_799_710_181_509),
    (9096, 0.9144),
    (9098, 0.201_168),
    (9301, 20.116_756),
];
/// The degrees in each.
const ANGULAR_UNITS: [(u16, f64); 7] = [
    (9101, 180.0 / std::f64::consts::PI),
    (9102, 1.0),
    (9122, 1.0),
    (9103, 1.0 / 60.0),
    (9104, 1.0 / 3600.0),
    (9105, DEGREES_IN_A_GRAD),
    (9106, DEGREES_IN_A_GRAD),
];
/// By their codes, from `GREENWICH` on.
const MERIDIANS: &str = "greenwich lisbon paris bogota madrid rome bern jakarta ferro brussels stockholm athens oslo";
const GREENWICH: u16 = 8901;

/// The value of a GeoTIFF key.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Key {
    Shorts(Vec<u16>),
    Doubles(Vec<f64>),
    Text(String),
}

/// The keys of one file.
#[derive(Clone, Copy)]
pub struct Keys<'a>(pub &'a BTreeMap<u16, Key>);

impl<'a> Keys<'a> {
    pub fn is_geographic(self) -> bool {
        match self.short(MODEL) {
            Some(model) => model == GEOGRAPHIC,
            None => self.0.contains_key(&GEOGRAPHIC_CODE) && !self.0.contains_key(&PROJECTED_CODE),
        }
    }

    /// Whether the keys give no more than a unit, as those of a building site do.
    pub fn are_local(self) -> bool {
        self.short(MODEL).is_none_or(|model| model == USER_DEFINED) && !self.is_geographic()
    }

    /// The EPSG code of the whole system.
    pub fn system_code(self) -> Option<u16> {
        self.code(if self.is_geographic() { GEOGRAPHIC_CODE } else { PROJECTED_CODE })
    }

    /// The unit of map coordinates, if a key gives it.
    pub fn unit(self) -> Option<MapUnit> {
        if self.is_geographic() {
            self.angular_unit()
        } else {
            self.metres(LINEAR_UNIT, LINEAR_UNIT_SIZE).map(MapUnit::Metres)
        }
    }

    /// Whether a key names a unit, be it one that is not known here.
    pub fn names_a_unit(self) -> bool {
        self.code(if self.is_geographic() { ANGULAR_UNIT } else { LINEAR_UNIT }).is_some()
    }

    /// The system that the keys spell out, or what they lack for it.
    pub fn to_proj_string(self) -> Result<ProjString, String> {
        let mut parameters = if self.is_geographic() { ProjString::named("longlat") } else { self.conversion()? };
        parameters.copy_datum(&self.datum().ok_or("its ellipsoid is not known")?);
        if let Some(MapUnit::Metres(metres)) = self.unit() {
            parameters.set_metres_per_unit(metres);
        }
        Ok(parameters)
    }

    fn conversion(self) -> Result<ProjString, String> {
        let Some(MapUnit::Metres(metres)) = self.unit() else { return Err("its unit is not known".into()) };
        let method = match (self.code(CONVERSION), self.code(METHOD)) {
            (Some(code @ 16001..=16060), _) => return Ok(ProjString::named(&format!("utm +zone={}", code - 16000))),
            (Some(code @ 16101..=16160), _) => {
                return Ok(ProjString::named(&format!("utm +zone={} +south", code - 16100)));
            }
            (_, Some(method)) => method,
            (Some(code), None) => return Err(format!("its projection, EPSG:{code}, is not supported")),
            (None, None) => return Err("it names no projection".into()),
        };
        let known = METHODS.iter().find(|known| known.number == method);
        let known = known.ok_or_else(|| format!("its projection, number {method} in GeoTIFF, is not supported"))?;
        let mut parameters = ProjString::named(known.proj);
        for &(name, _) in known.parameters {
            if let Some(value) = self.parameter(name) {
                parameters.set(name, value);
            }
        }
        parameters.set("x_0", self.first_of(EASTING).unwrap_or(0.0) * metres);
        parameters.set("y_0", self.first_of(NORTHING).unwrap_or(0.0) * metres);

        let latitude = self.parameter("lat_0").unwrap_or(0.0);
        match method {
            CONIC_WITH_ONE_PARALLEL => parameters.set("lat_1", latitude),
            // The latitude of the origin holds that of true scale.
            POLAR_STEREOGRAPHIC if latitude.abs() != 90.0 => {
                parameters.set("lat_0", 90_f64.copysign(latitude));
                parameters.set("lat_ts", latitude);
            }
            MERCATOR => match self.parameter("lat_ts").unwrap_or(latitude) {
                0.0 => {}
                true_scale => parameters.set("lat_ts", true_scale),
            },
            _ => {}
        }
        Ok(parameters)
    }

    /// By its name in PROJ. Like GDAL, this takes angles as degrees whatever the angular unit.
    fn parameter(self, name: &str) -> Option<f64> {
        self.first_of(match name {
            "lat_0" => LATITUDE,
            "lon_0" | "lonc" => LONGITUDE,
            "lat_1" | "lat_ts" => &[FIRST_PARALLEL],
            "lat_2" => &[SECOND_PARALLEL],
            "alpha" => &[AZIMUTH],
            "gamma" => &[GRID_ANGLE],
            _ => SCALE,
        })
    }

    /// A geographic system with the ellipsoid, the datum and the prime meridian.
    fn datum(self) -> Option<ProjString> {
        // EPSG numbers the geographic system of an old datum 2000 below it.
        let of_datum = self.code(DATUM).filter(|code| (6001..7000).contains(code)).map(|code| code - 2000);
        let listed = self.code(GEOGRAPHIC_CODE).or(of_datum).and_then(registry::proj_string);
        let mut datum = listed.filter(ProjString::is_geographic).or_else(|| self.ellipsoid())?;
        if let Some(Key::Doubles(shift)) = self.0.get(&SHIFT_TO_WGS_84)
            && matches!(shift.len(), 3 | 7)
        {
            datum.set("towgs84", Vec::from_iter(shift.iter().map(f64::to_string)).join(","));
        }
        if self.code(GEOGRAPHIC_CODE).is_some() {
            return Some(datum);
        }
        match (self.code(MERIDIAN), self.double(MERIDIAN_LONGITUDE)) {
            (Some(GREENWICH), _) | (None, None | Some(0.0)) => {}
            (Some(code), _) => datum.set("pm", MERIDIANS.split(' ').nth(code.checked_sub(GREENWICH)?.into())?),
            (None, Some(longitude)) => {
                let Some(MapUnit::Degrees(degrees)) = self.angular_unit() else { return None };
                datum.set("pm", longitude * degrees);
            }
        }
        Some(datum)
    }

    fn ellipsoid(self) -> Option<ProjString> {
        let Some(major) = self.double(SEMI_MAJOR_AXIS) else {
            // Each old ellipsoid has a geographic system of no particular datum, 3000 below it.
            let code = self.code(ELLIPSOID).filter(|code| (7001..=7045).contains(code))?;
            let listed = registry::proj_string(code - 3000)?;
            return (listed.is_geographic() && listed.get("towgs84").is_none()).then_some(listed);
        };
        let metres = self.metres(ELLIPSOID_UNIT, ELLIPSOID_UNIT_SIZE).unwrap_or(1.0);
        let mut ellipsoid = ProjString::named("longlat");
        ellipsoid.set("a", major * metres);
        match (self.double(INVERSE_FLATTENING), self.double(SEMI_MINOR_AXIS)) {
            (Some(inverse), _) if inverse != 0.0 => ellipsoid.set("rf", inverse),
            (_, minor) => ellipsoid.set("b", minor.unwrap_or(major) * metres),
        }
        Some(ellipsoid)
    }

    fn angular_unit(self) -> Option<MapUnit> {
        let listed = self.listed(ANGULAR_UNIT, &ANGULAR_UNITS).map(MapUnit::Degrees);
        listed.or_else(|| self.double(ANGULAR_UNIT_SIZE).filter(|&size| is_a_size(size)).map(MapUnit::of_radians))
    }

    fn metres(self, unit: u16, size: u16) -> Option<f64> {
        self.listed(unit, &LINEAR_UNITS).or_else(|| self.double(size).filter(|&size| is_a_size(size)))
    }

    fn listed(self, key: u16, units: &[(u16, f64)]) -> Option<f64> {
        let code = self.code(key)?;
        units.iter().find(|&&(known, _)| known == code).map(|&(_, size)| size)
    }

    /// `None` for a key that is undefined or user-defined.
    pub fn code(self, key: u16) -> Option<u16> {
        self.short(key).filter(|&code| code != 0 && code != USER_DEFINED)
    }

    pub fn short(self, key: u16) -> Option<u16> {
        if let Key::Shorts(shorts) = self.0.get(&key)? { shorts.first().copied() } else { None }
    }

    pub fn text(self, key: u16) -> Option<&'a str> {
        if let Key::Text(text) = self.0.get(&key)? { Some(text) } else { None }
    }

    fn double(self, key: u16) -> Option<f64> {
        if let Key::Doubles(doubles) = self.0.get(&key)? { doubles.first().copied() } else { None }
    }

    fn first_of(self, keys: &[u16]) -> Option<f64> {
        keys.iter().find_map(|&key| self.double(key))
    }
}
