//! Well-known text, in versions 1 and 2 and in ESRI's dialect.
//!
//! A library turns it into a PROJ string. The name, the code and the unit are read here, since they are
//! wanted of any system, also of one that no library can project.

use super::proj_string::{MapUnit, ProjString, is_a_size};
use super::registry;

const GEOGRAPHIC: [&str; 5] = ["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const PROJECTED: [&str; 3] = ["PROJCS", "PROJCRS", "PROJECTEDCRS"];
/// Systems that lie nowhere on the Earth, such as that of a building site.
const LOCAL: [&str; 3] = ["LOCAL_CS", "ENGCRS", "ENGINEERINGCRS"];
/// What wraps a system: to add heights, or a shift to WGS 84.
const WRAPPERS: [&str; 4] = ["COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"];
/// Real systems nest half as deep. The library's parser recurses.
const GREATEST_DEPTH: usize = 20;

/// `KEYWORD[item, item, ...]` in well-known text.
#[derive(Clone)]
pub struct Node<'a> {
    /// From the keyword to the closing bracket.
    text: &'a str,
    keyword: &'a str,
    items: Vec<&'a str>,
}

impl<'a> Node<'a> {
    /// The node that starts `text`. ESRI writes a vertical system after it.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let (keyword, rest) = text.split_once('[')?;
        if !keyword.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_') {
            return None;
        }
        let mut items = Vec::new();
        let mut start = 0;
        let mut depth = 0_usize;
        let mut is_quoted = false;
        for (at, character) in rest.char_indices() {
            match character {
                '"' => is_quoted = !is_quoted,
                _ if is_quoted => {}
                ',' | ']' if depth == 0 => {
                    items.push(rest[start..at].trim());
                    start = at + 1;
                    if character == ']' {
                        return Some(Self { text: &text[..keyword.len() + 1 + start], keyword, items });
                    }
                }
                '[' if depth == GREATEST_DEPTH => return None,
                '[' => depth += 1,
                ']' => depth -= 1,
                _ => {}
            }
        }
        None
    }

    pub fn name(&self) -> &'a str {
        match self.keyword {
            "BOUNDCRS" => self.horizontal().map_or("", |source| source.name()),
            _ => self.word(0).unwrap_or_default(),
        }
    }

    pub fn epsg(&self) -> Option<u32> {
        self.child(&["AUTHORITY", "ID"]).filter(|id| id.name() == "EPSG")?.word(1)?.parse().ok()
    }

    /// The code of the geographic system that a map is based on, in version 2.
    pub fn geographic_code(&self) -> Option<u16> {
        self.horizontal()?.child(&["BASEGEOGCRS", "BASEGEODCRS"])?.epsg()?.try_into().ok()
    }

    /// Whether this is version 2, with nothing wrapped around the system.
    pub fn is_plain_version_2(&self) -> bool {
        self.keyword.ends_with("CRS") && !WRAPPERS.contains(&self.keyword)
    }

    pub fn is_local(&self) -> bool {
        self.horizontal().is_some_and(|system| LOCAL.contains(&system.keyword))
    }

    /// The horizontal unit.
    pub fn unit(&self) -> Option<MapUnit> {
        const UNITS: [&str; 3] = ["UNIT", "LENGTHUNIT", "ANGLEUNIT"];
        let system = self.horizontal()?;
        let unit = system.child(&UNITS).or_else(|| system.child(&["AXIS"])?.child(&UNITS))?;
        let size = unit.word(1)?.parse().ok().filter(|&size| is_a_size(size))?;
        if !GEOGRAPHIC.contains(&system.keyword) {
            return Some(MapUnit::Metres(size));
        }
        // A geodetic system in lengths is geocentric, and no map.
        (unit.keyword != "LENGTHUNIT").then(|| MapUnit::of_radians(size))
    }

    /// `None` if the library does not know the projection.
    pub fn to_proj_string(&self) -> Option<ProjString> {
        let system = self.horizontal()?;
        // As in GDAL, this overrules the rest. It is what tells Web Mercator from Mercator.
        if let Some(extension) = system.child(&["EXTENSION"]).filter(|extension| extension.name() == "PROJ4") {
            return ProjString::parse(extension.word(1)?);
        }
        let mut parameters = ProjString::parse(&proj4wkt::wkt_to_projstring(system.text).ok()?)?;
        // The library takes every datum on the ellipsoid of WGS 84 to be WGS 84, unless the text gives a shift.
        if let Some(datum) = system.datum().filter(|datum| datum.child(&["TOWGS84"]).is_none())
            && let Some(listed) = registry::off_centre_datum(datum.name())
        {
            parameters.remove("towgs84");
            parameters.copy_datum(&listed);
        }
        Some(parameters)
    }

    /// The name of the projection, in the text's own words.
    pub fn method(&self) -> Option<&'a str> {
        let system = self.horizontal()?;
        let method = system.child(&["PROJECTION"]).or_else(|| system.child(&["CONVERSION"])?.child(&["METHOD"]))?;
        Some(method.name())
    }

    /// The system that the map's two coordinates are in.
    fn horizontal(&self) -> Option<Self> {
        if WRAPPERS.contains(&self.keyword) {
            return self.children().find_map(|child| child.horizontal());
        }
        let kinds = [&GEOGRAPHIC[..], &PROJECTED, &LOCAL];
        kinds.iter().any(|kind| kind.contains(&self.keyword)).then(|| self.clone())
    }

    fn datum(&self) -> Option<Self> {
        self.child(&["DATUM"]).or_else(|| self.child(&["GEOGCS", "BASEGEOGCRS", "BASEGEODCRS"])?.child(&["DATUM"]))
    }

    fn word(&self, index: usize) -> Option<&'a str> {
        Some(self.items.get(index)?.trim_matches('"'))
    }

    fn children(&self) -> impl Iterator<Item = Self> {
        self.items.iter().filter_map(|item| Self::parse(item))
    }

    fn child(&self, keywords: &[&str]) -> Option<Self> {
        self.children().find(|child| keywords.contains(&child.keyword))
    }
}

/// Version 1 has no word for Mercator's formulas of the sphere on an ellipsoid, so only the system's name tells.
pub fn is_web_mercator(name: &str) -> bool {
    let name = name.to_ascii_lowercase().replace(['_', '-'], " ");
    ["web mercator", "pseudo mercator", "popular visualisation"].iter().any(|known| name.contains(known))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unit_of_heights_is_not_that_of_the_map() {
        let map = r#"PROJCS["a]",UNIT["Foot",0.3048]]"#;
        let heights = r#"VERTCS["b",VDATUM["c"],UNIT["Meter",1.0]]"#;
        for text in [format!("{map},{heights}"), format!(r#"COMPD_CS["both",{map},{heights}]"#)] {
            assert_eq!(Node::parse(&text).unwrap().unit(), Some(MapUnit::Metres(0.3048)));
        }
    }

    #[test]
    fn endless_nesting_is_no_text() {
        assert!(Node::parse(&("PROJCS[".repeat(100_000) + &"]".repeat(100_000))).is_none());
    }
}
