//! Coordinate reference systems, kept as the file gave them: GeoTIFF keys or well-known text.
//!
//! - `proj_string`: the form in which a system reaches the library, and the units of maps
//! - `projection`: from map coordinates to the Earth
//! - `reprojection`: from one map to another
//! - `methods`: the names of projections and their parameters
//! - `wkt`, `registry` and `keys`: well-known text, EPSG codes and GeoTIFF's keys, each into a PROJ string
//! - `write`: from a PROJ string to well-known text

mod keys;
mod methods;
mod proj_string;
mod projection;
mod registry;
mod reprojection;
#[cfg(test)]
mod tests;
mod wkt;
mod write;

use std::collections::BTreeMap;
use std::fmt;

use self::keys::{
    CITATION, GEOGRAPHIC, GEOGRAPHIC_CITATION, GEOGRAPHIC_CODE, Keys, MODEL, PROJECTED, PROJECTED_CITATION,
    PROJECTED_CODE, USER_DEFINED, VERTICAL_CODE,
};
pub(crate) use self::keys::{Key, RASTER_TYPE};
pub use self::proj_string::MapUnit;
use self::proj_string::ProjString;
pub(crate) use self::projection::Projection;
pub(crate) use self::reprojection::Reprojection;
use self::wkt::Node;
use self::write::{Codes, wkt_of};
use crate::error::quoted;
use crate::{Error, Result};

/// A longer name is cut when it is printed.
const LONGEST_NAME: usize = 80;
/// How ArcGIS and GDAL put well-known text into a citation.
const WKT_PREFIX: &str = "ESRI PE String = ";
/// GDAL reads no CRS from a citation of more bytes.
const LONGEST_CITATION: usize = 2399;
const WEB_MERCATOR: u16 = 3857;
/// The code that Web Mercator went by before it had one.
const UNOFFICIAL_WEB_MERCATOR: &str = "900913";

/// A coordinate reference system. It prints as `EPSG:5179`, or as its name.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Crs {
    pub(crate) keys: BTreeMap<u16, Key>,
    /// Whether the keys are of GeoTIFF 1.1. Only there does GDAL read the system of the heights.
    pub(crate) is_revised: bool,
}

impl Crs {
    /// From `EPSG:32633`, `EPSG:6539+6360`, well-known text or a PROJ string.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let lower = text.to_ascii_lowercase();
        if let Some(codes) = lower.strip_prefix("+init=").unwrap_or(&lower).strip_prefix("epsg:") {
            let unknown =
                || Error::unsupported(format!("{} is no known map; give its well-known text instead", quoted(text)));
            return Self::from_codes(codes).ok_or_else(unknown);
        }
        if let Some(parameters) = ProjString::parse(text) {
            let wkt = parameters.unit().and_then(|unit| wkt_of(&parameters, unit, Codes::default()));
            let malformed = || Error::invalid_option(format!("unknown ellipsoid, datum or unit in {}", quoted(text)));
            return wkt.and_then(|wkt| Self::from_wkt(&wkt)).ok_or_else(malformed);
        }
        let Some(crs) = Self::from_wkt(text).filter(|crs| crs.unit().is_some()) else {
            let forms = "a CRS is an EPSG code, as in EPSG:32633, well-known text or a PROJ string";
            return Err(Error::invalid_option(format!("{forms}; got {}", quoted(text))));
        };
        // More programs read a code from a GeoTIFF than read well-known text.
        Ok(crs.coded().unwrap_or(crs))
    }

    /// From the content of a `.prj` file. `None` unless that is well-known text.
    pub fn from_wkt(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.ends_with(']') || Node::parse(text).is_none() {
            return None;
        }
        let citation = Key::Text(format!("{WKT_PREFIX}{text}"));
        Self::from_keys([(MODEL, Key::Shorts(vec![USER_DEFINED])), (PROJECTED_CITATION, citation)].into(), false)
    }

    /// `None` unless the keys say something of a system.
    pub(crate) fn from_keys(mut keys: BTreeMap<u16, Key>, is_revised: bool) -> Option<Self> {
        keys.remove(&RASTER_TYPE);
        keys.keys().any(|&key| key != MODEL).then_some(Self { keys, is_revised })
    }

    /// From `32633`, or from `6539+6360`, whose second code is that of the heights.
    fn from_codes(text: &str) -> Option<Self> {
        let (map, heights) = match text.split_once('+') {
            Some((map, heights)) => {
                (map.parse().ok()?, Some(heights.parse().ok().filter(|&code| registry::is_vertical(code))?))
            }
            None if text == UNOFFICIAL_WEB_MERCATOR => (WEB_MERCATOR, None),
            None => {
                let code = text.parse().ok()?;
                registry::parts(code).map_or((code, None), |(map, heights)| (map, Some(heights)))
            }
        };
        let mut shorts = match registry::unit(map)? {
            MapUnit::Degrees(_) => vec![(MODEL, GEOGRAPHIC), (GEOGRAPHIC_CODE, map)],
            MapUnit::Metres(_) => vec![(MODEL, PROJECTED), (PROJECTED_CODE, map)],
        };
        shorts.extend(heights.map(|heights| (VERTICAL_CODE, heights)));
        let keys = shorts.into_iter().map(|(key, value)| (key, Key::Shorts(vec![value])));
        Self::from_keys(keys.collect(), heights.is_some())
    }

    /// The system of the code in the well-known text, unless the text has another unit.
    fn coded(&self) -> Option<Self> {
        Self::from_codes(&self.epsg()?.to_string()).filter(|coded| agree(coded.unit(), self.unit()))
    }

    /// The same system in fewer words, if it is only well-known text, and too long for a GeoTIFF.
    pub(crate) fn shortened(&self) -> Option<Self> {
        let is_too_long = WKT_PREFIX.len() + self.wkt()?.len() > LONGEST_CITATION;
        if !is_too_long || self.keys().short(MODEL) != Some(USER_DEFINED) {
            return None;
        }
        self.coded().or_else(|| Self::from_wkt(&self.make_wkt()?))
    }

    /// What pyproj and [`Self::parse`] take: `EPSG:n`, well-known text or a PROJ string. `None` if the file says too
    /// little for any.
    pub fn definition(&self) -> Option<String> {
        if let Some(wkt) = self.wkt().filter(|_| self.keys().system_code().is_none()) {
            return Some(wkt.to_owned());
        }
        match (self.epsg(), self.keys().code(VERTICAL_CODE), self.unit()) {
            (Some(code), Some(heights), _) if self.is_revised && registry::is_vertical(heights) => {
                Some(format!("EPSG:{code}+{heights}"))
            }
            (Some(code), ..) => Some(format!("EPSG:{code}")),
            (None, _, Some(MapUnit::Metres(_))) if !self.is_local() => Some(self.proj_string().ok()?.to_string()),
            (None, ..) => self.to_wkt(),
        }
    }

    /// The well-known text, if the file gave any.
    pub fn wkt(&self) -> Option<&str> {
        [PROJECTED_CITATION, GEOGRAPHIC_CITATION, CITATION]
            .into_iter()
            .find_map(|key| Some(self.keys().text(key)?.split_once(WKT_PREFIX)?.1.trim_end_matches('|')))
    }

    /// Well-known text for a `.prj` file, where GDAL reads only version 1: the file's own, or else made anew.
    pub fn to_wkt(&self) -> Option<String> {
        let is_replaceable = self.root().is_none_or(|root| root.is_plain_version_2());
        let made = if is_replaceable { self.make_wkt() } else { None };
        made.or_else(|| self.wkt().map(str::to_owned))
    }

    fn make_wkt(&self) -> Option<String> {
        let unit = self.unit()?;
        if let (MapUnit::Metres(metres), true) = (unit, self.is_local()) {
            return Some(format!(r#"LOCAL_CS["unknown",UNIT["unknown",{metres}]]"#));
        }
        let system = self.epsg().and_then(|code| code.try_into().ok());
        let geographic = (self.keys().system_code().or(system).and_then(registry::geographic_code))
            .or(self.keys().code(GEOGRAPHIC_CODE))
            .or_else(|| self.root()?.geographic_code());
        wkt_of(&self.proj_string().ok()?, unit, Codes { system, geographic })
    }

    /// The EPSG code, if the file gave one and does not overrule its unit.
    pub fn epsg(&self) -> Option<u32> {
        match self.keys().system_code() {
            Some(_) if self.overrules_unit() => None,
            Some(code) => Some(code.into()),
            None => self.root()?.epsg(),
        }
    }

    /// The unit of map coordinates, if it is sure.
    pub fn unit(&self) -> Option<MapUnit> {
        let keys = self.keys();
        let stated = match (keys.system_code(), self.root()) {
            (Some(code), root) => keys.unit().or_else(|| registry::unit(code)).or_else(|| root?.unit()),
            (None, Some(root)) => root.unit().or(keys.unit()),
            (None, None) => keys.unit(),
        };
        stated.or((keys.is_geographic() && !keys.names_a_unit()).then_some(MapUnit::Degrees(1.0)))
    }

    /// Whether both say the same, or have one code. Systems that are put in other words may still be one.
    pub(crate) fn is_plainly(&self, other: &Self) -> bool {
        self == other || (self.epsg().is_some() && self.epsg() == other.epsg())
    }

    /// Whether the system lies nowhere on the Earth, as that of a building site.
    pub(crate) fn is_local(&self) -> bool {
        match self.root() {
            Some(root) => root.is_local(),
            None => self.keys().system_code().is_none() && self.keys().are_local(),
        }
    }

    /// The way from the map to the Earth, or why there is none.
    pub(crate) fn projection(&self) -> Result<Projection, String> {
        let unit = self.unit().ok_or("its unit is not known")?;
        let mut parameters = match (self.proj_string(), unit) {
            // Every ellipsoid of the Earth gives the same areas, to three parts in ten thousand.
            (Err(_), MapUnit::Degrees(_)) => ProjString::named("longlat +ellps=WGS84"),
            (parameters, _) => parameters?,
        };
        match (unit, parameters.is_geographic()) {
            (MapUnit::Metres(metres), false) => parameters.set_metres_per_unit(metres),
            (MapUnit::Degrees(_), true) => {}
            _ => return Err("its unit does not suit its projection".into()),
        }
        Projection::new(&parameters, unit).map_err(|error| match error {
            proj4rs::errors::Error::ProjectionNotFound => unsupported(parameters.method()),
            _ => "its parameters are not valid".into(),
        })
    }

    fn proj_string(&self) -> Result<ProjString, String> {
        let keys = self.keys();
        let code = keys.system_code();
        let mut parameters = match (code.and_then(registry::proj_string), self.root()) {
            (Some(listed), _) => listed,
            (None, Some(root)) => root.to_proj_string().ok_or_else(|| match root.method() {
                Some(method) => unsupported(method),
                None => "it names no projection".into(),
            })?,
            (None, None) => keys.to_proj_string().map_err(|lack| match code {
                Some(_) => "its code is not supported".into(),
                None => lack,
            })?,
        };
        if let Some(MapUnit::Metres(metres)) = keys.unit().filter(|_| self.overrules_unit()) {
            parameters.set_metres_per_unit(metres);
        }
        if parameters.method() == "merc" && self.name().is_some_and(wkt::is_web_mercator) {
            parameters.set("proj", "webmerc");
        }
        Ok(parameters)
    }

    /// Whether a key gives the coordinates another unit than the system's code has.
    fn overrules_unit(&self) -> bool {
        let keys = self.keys();
        let Some(given) = keys.unit() else { return false };
        keys.system_code().and_then(registry::unit).is_some_and(|listed| !listed.agrees_with(given))
    }

    fn name(&self) -> Option<&str> {
        if let Some(root) = self.root() {
            return Some(root.name());
        }
        // A citation may be a list, as in `PCS Name = name|Datum = ...`.
        let citations = [CITATION, PROJECTED_CITATION, GEOGRAPHIC_CITATION];
        let citation = citations.into_iter().find_map(|key| self.keys().text(key))?;
        citation.split('|').next()?.rsplit(" = ").next()
    }

    fn root(&self) -> Option<Node<'_>> {
        Node::parse(self.wkt()?)
    }

    fn keys(&self) -> Keys<'_> {
        Keys(&self.keys)
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.epsg() {
            return write!(f, "EPSG:{code}");
        }
        match (self.keys().system_code(), self.unit()) {
            (Some(code), Some(MapUnit::Metres(metres))) => return write!(f, "EPSG:{code} in units of {metres:.7} m"),
            (Some(code), _) => return write!(f, "EPSG:{code} in another unit"),
            (None, _) => {}
        }
        let is_projected = self.keys().short(MODEL) == Some(PROJECTED);
        let unnamed = if is_projected { "user-defined projection" } else { "user-defined" };
        f.write_str(&printable(
            self.name().filter(|name| !matches!(*name, "" | "unknown" | "unnamed")).unwrap_or(unnamed),
        ))
    }
}

fn agree(one: Option<MapUnit>, other: Option<MapUnit>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one.agrees_with(other))
}

fn unsupported(method: &str) -> String {
    format!("its projection, {}, is not supported", printable(method))
}

fn printable(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect::<String>().replace(char::is_control, " ")
}
