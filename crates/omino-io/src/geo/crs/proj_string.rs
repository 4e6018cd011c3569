//! PROJ strings, the form that every reference system takes on its way to the projection library.

use std::fmt;

/// The parameters that say which ellipsoid and datum a system has.
const DATUM_PARAMETERS: [&str; 9] = ["datum", "ellps", "a", "b", "rf", "R", "towgs84", "nadgrids", "pm"];

/// What one step of a map coordinate measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapUnit {
    /// This many metres: 1, or 0.3048 for feet.
    Metres(f64),
    /// This many degrees of longitude or latitude: 1, or 0.9 for grads.
    Degrees(f64),
}

impl MapUnit {
    /// Whether they differ by no more than rounding. The foot and the US survey foot do.
    pub(super) fn agrees_with(self, other: Self) -> bool {
        const ROUNDING: f64 = 1e-7;
        match (self, other) {
            (Self::Metres(one), Self::Metres(other)) | (Self::Degrees(one), Self::Degrees(other)) => {
                (one / other - 1.0).abs() < ROUNDING
            }
            _ => false,
        }
    }

    /// An angular unit, from the radians in it. Files round those of a degree.
    pub(super) fn of_radians(radians: f64) -> Self {
        let unit = Self::Degrees(radians.to_degrees());
        if unit.agrees_with(Self::Degrees(1.0)) { Self::Degrees(1.0) } else { unit }
    }
}

/// Parameters such as `+proj=utm +zone=33 +south`. A flag has an empty value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ProjString(Vec<(String, String)>);

impl ProjString {
    /// `None` unless the text is a list of parameters, one of which names a projection.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parsed = Self::default();
        for word in text.split_whitespace() {
            let word = word.strip_prefix('+')?;
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_name || value.contains(|c: char| c.is_control() || "\"[]|".contains(c)) {
                return None;
            }
            // As in PROJ, the first of two wins. rasterio writes a flag as `+south=True`.
            if parsed.get(name).is_none() {
                parsed.set(name, if value == "True" { "" } else { value });
            }
        }
        (!parsed.method().is_empty()).then_some(parsed)
    }

    /// From this crate's own words, such as `utm +zone=33`.
    pub fn named(method: &str) -> Self {
        Self::parse(&format!("+proj={method}")).expect("the words are well formed")
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// `None` if the value is there, but no plain number.
    pub fn number_or(&self, name: &str, default: f64) -> Option<f64> {
        self.get(name).map_or(Some(default), |value| value.parse().ok())
    }

    /// Takes each parameter of another, in place of its own.
    pub fn extend(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            self.set(name, value);
        }
    }

    pub fn set(&mut self, name: &str, value: impl fmt::Display) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.0.push((name.to_owned(), value.to_string())),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// The name of the projection.
    pub fn method(&self) -> &str {
        self.get("proj").unwrap_or_default()
    }

    pub fn is_geographic(&self) -> bool {
        matches!(self.method(), "longlat" | "latlong" | "lonlat" | "latlon")
    }

    /// Takes the ellipsoid, the datum and the prime meridian of another.
    pub fn copy_datum(&mut self, other: &Self) {
        for name in DATUM_PARAMETERS {
            if let Some(value) = other.get(name) {
                self.set(name, value);
            }
        }
    }

    pub fn unit(&self) -> Option<MapUnit> {
        if self.is_geographic() {
            return Some(MapUnit::Degrees(1.0));
        }
        let metres = match (self.get("to_meter"), self.get("units")) {
            (Some(metres), _) => metres.parse().ok()?,
            (None, Some(name)) => proj4rs::units::find_units(name)?.to_meter,
            (None, None) => 1.0,
        };
        is_a_size(metres).then_some(MapUnit::Metres(metres))
    }

    /// Makes the coordinates count in another unit. The false origin stays, as it is given in metres.
    pub fn set_metres_per_unit(&mut self, metres: f64) {
        self.remove("units");
        self.remove("to_meter");
        if metres == 1.0 { self.set("units", "m") } else { self.set("to_meter", metres) }
    }
}

impl fmt::Display for ProjString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            let space = if index == 0 { "" } else { " " };
            let equals = if value.is_empty() { "" } else { "=" };
            write!(f, "{space}+{name}{equals}{value}")?;
        }
        Ok(())
    }
}

/// Whether a number can be the size of a unit.
pub fn is_a_size(size: f64) -> bool {
    size.is_normal() && size > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameters_print_back_and_anything_else_is_refused() {
        let parsed = ProjString::parse(" +proj=utm  +zone=17 +south=True +zone=18 +units=us-ft").unwrap();
        assert_eq!(parsed.to_string(), "+proj=utm +zone=17 +south +units=us-ft");
        assert!(parsed.unit().unwrap().agrees_with(MapUnit::Metres(1200.0 / 3937.0)));
        for text in ["", "+zone=17", "proj=utm", "+proj=utm zone", "+proj=\"utm", "+proj=utm +=1"] {
            assert_eq!(ProjString::parse(text), None, "{text}");
        }
    }
}
