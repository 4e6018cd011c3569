//! Coordinate reference systems, kept as the file gave them: GeoTIFF keys or well-known text.
//!
//! There is no database of systems here. The unit comes from the file, or from a few well-known ranges of EPSG codes.

use std::collections::BTreeMap;
use std::fmt;

use super::wkt::Node;
use crate::MapUnit;

const MODEL: u16 = 1024;
pub(crate) const RASTER_TYPE: u16 = 1025;
const CITATION: u16 = 1026;
const GEOGRAPHIC_CODE: u16 = 2048;
const GEOGRAPHIC_CITATION: u16 = 2049;
const ANGULAR_UNIT: u16 = 2054;
const PROJECTED_CODE: u16 = 3072;
const PROJECTED_CITATION: u16 = 3073;
const LINEAR_UNIT: u16 = 3076;
const LINEAR_UNIT_SIZE: u16 = 3077;

const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const METRE: u16 = 9001;
const FOOT: u16 = 9002;
const US_SURVEY_FOOT: u16 = 9003;
const KILOMETRE: u16 = 9036;
const DEGREES: [u16; 2] = [9102, 9122];
const WEB_MERCATOR_CODES: [u32; 3] = [3857, 3785, 900913];
/// The systems on the Paris meridian, which count in grads.
const CODES_IN_GRADS: [u32; 7] = [4807, 4810, 4811, 4816, 4821, 4901, 4902];
/// A longer name is cut when it is printed.
const LONGEST_NAME: usize = 80;
/// How ArcGIS and GDAL put well-known text into a citation.
const WKT_PREFIX: &str = "ESRI PE String = ";

/// The value of a GeoTIFF key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Key {
    Shorts(Vec<u16>),
    Doubles(Vec<f64>),
    Text(String),
}

/// A coordinate reference system. It prints as `EPSG:5179`, or as its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Crs {
    pub(crate) keys: BTreeMap<u16, Key>,
}

impl Crs {
    /// `None` unless the keys say something of a system.
    pub(crate) fn from_keys(mut keys: BTreeMap<u16, Key>) -> Option<Self> {
        keys.remove(&RASTER_TYPE);
        keys.keys().any(|&key| key != MODEL).then_some(Self { keys })
    }

    /// From the content of a `.prj` file. `None` unless that is well-known text.
    pub fn from_wkt(text: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.ends_with(']') || Node::parse(text).is_none() {
            return None;
        }
        let citation = Key::Text(format!("{WKT_PREFIX}{text}"));
        Some(Self { keys: [(MODEL, Key::Shorts(vec![USER_DEFINED])), (PROJECTED_CITATION, citation)].into() })
    }

    /// The well-known text, if the file gave any.
    pub fn wkt(&self) -> Option<&str> {
        [PROJECTED_CITATION, GEOGRAPHIC_CITATION, CITATION]
            .into_iter()
            .find_map(|key| Some(self.text(key)?.split_once(WKT_PREFIX)?.1.trim_end_matches('|')))
    }

    /// The EPSG code, if the file gave one.
    pub fn epsg(&self) -> Option<u32> {
        let key = if self.is_geographic() { GEOGRAPHIC_CODE } else { PROJECTED_CODE };
        let code = self.short(key).filter(|&code| code != 0 && code != USER_DEFINED);
        code.map(u32::from).or_else(|| self.root()?.epsg())
    }

    /// The unit of map coordinates, if it is sure.
    pub fn unit(&self) -> Option<MapUnit> {
        let name = self.name().unwrap_or_default().to_ascii_lowercase().replace(['_', '-'], " ");
        let names = ["web mercator", "pseudo mercator", "popular visualisation"];
        let has_code_in = |codes: &[u32]| self.epsg().is_some_and(|code| codes.contains(&code));
        if has_code_in(&WEB_MERCATOR_CODES) || names.iter().any(|known| name.contains(known)) {
            return Some(MapUnit::WebMercator);
        }
        if self.is_geographic() {
            let is_in_degrees = match self.short(ANGULAR_UNIT) {
                Some(unit) => DEGREES.contains(&unit),
                None => !has_code_in(&CODES_IN_GRADS),
            };
            return is_in_degrees.then_some(MapUnit::Degrees);
        }
        self.root().and_then(|root| root.unit()).or_else(|| self.metres_per_unit().map(MapUnit::Metres))
    }

    fn metres_per_unit(&self) -> Option<f64> {
        match (self.short(LINEAR_UNIT), self.keys.get(&LINEAR_UNIT_SIZE)) {
            (Some(METRE), _) => Some(1.0),
            (Some(FOOT), _) => Some(0.3048),
            (Some(US_SURVEY_FOOT), _) => Some(1200.0 / 3937.0),
            (Some(KILOMETRE), _) => Some(1000.0),
            (_, Some(Key::Doubles(size))) => size.first().copied().filter(|size| size.is_finite() && *size > 0.0),
            (None, _) => self.epsg().filter(|&code| is_in_metres(code)).map(|_| 1.0),
            _ => None,
        }
    }

    fn is_geographic(&self) -> bool {
        match self.short(MODEL) {
            Some(model) => model == GEOGRAPHIC,
            None => self.keys.contains_key(&GEOGRAPHIC_CODE) && !self.keys.contains_key(&PROJECTED_CODE),
        }
    }

    fn name(&self) -> Option<&str> {
        if let Some(root) = self.root() {
            return Some(root.name());
        }
        // A citation may be a list, as in `PCS Name = name|Datum = ...`.
        let citation =
            [CITATION, PROJECTED_CITATION, GEOGRAPHIC_CITATION].into_iter().find_map(|key| self.text(key))?;
        citation.split('|').next()?.rsplit(" = ").next()
    }

    fn root(&self) -> Option<Node<'_>> {
        Node::parse(self.wkt()?)
    }

    fn short(&self, key: u16) -> Option<u16> {
        if let Key::Shorts(shorts) = self.keys.get(&key)? { shorts.first().copied() } else { None }
    }

    fn text(&self, key: u16) -> Option<&str> {
        if let Key::Text(text) = self.keys.get(&key)? { Some(text) } else { None }
    }
}

impl fmt::Display for Crs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(code) = self.epsg() {
            return write!(f, "EPSG:{code}");
        }
        let unnamed = if self.short(MODEL) == Some(PROJECTED) { "user-defined projection" } else { "user-defined" };
        let name = self.name().filter(|name| !matches!(*name, "" | "unknown" | "unnamed")).unwrap_or(unnamed);
        f.write_str(&name.chars().take(LONGEST_NAME).collect::<String>().replace(char::is_control, " "))
    }
}

/// UTM zones, and some national and continental grids.
fn is_in_metres(epsg: u32) -> bool {
    matches!(epsg, 32601..=32661 | 32701..=32761 | 26901..=26923 | 26701..=26722 | 25828..=25838 | 28348..=28358)
        || matches!(epsg, 7846..=7859 | 5179..=5188 | 6669..=6692 | 31466..=31469 | 31971..=31985)
        || matches!(epsg, 2056 | 2154 | 2193 | 3005 | 3006 | 3031 | 3035 | 3067 | 3413 | 3577 | 5070 | 27700 | 28992)
}
