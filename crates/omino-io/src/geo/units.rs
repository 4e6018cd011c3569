//! Lengths and areas as users type them, and the units of map coordinates.

use std::str::FromStr;

use crate::error::quoted;
use crate::{Error, Result};

const LENGTHS: [(&str, f64); 5] = [("m", 1.0), ("km", 1e3), ("cm", 0.01), ("ft", 0.3048), ("mi", 1609.344)];
const AREAS: [(&str, f64); 7] =
    [("m2", 1.0), ("ha", 1e4), ("km2", 1e6), ("acre", ACRE), ("acres", ACRE), ("m²", 1.0), ("km²", 1e6)];
const ACRE: f64 = 4_046.856_422_4;

/// What one step of a map coordinate measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapUnit {
    /// This many metres: 1, or 0.3048 for feet.
    Metres(f64),
    /// A degree of longitude or latitude.
    Degrees,
    /// A metre at the equator, and less towards the poles.
    WebMercator,
}

/// A length such as `30m`, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(pub f64);

/// An area such as `5ha`, in square metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area(pub f64);

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        quantity(text, &LENGTHS, "a length is a number and one of m, km, cm, ft or mi, as in 30m").map(Self)
    }
}

impl FromStr for Area {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        quantity(text, &AREAS, "an area is a number and one of m2, ha, km2 or acre, as in 5ha").map(Self)
    }
}

fn quantity(text: &str, units: &[(&str, f64)], expected: &str) -> Result<f64> {
    let lower = text.trim().to_lowercase();
    for (unit, factor) in units {
        if let Some(number) = lower.strip_suffix(unit)
            && let Ok(number) = number.trim().parse::<f64>()
            && (number * factor).is_finite()
            && number >= 0.0
        {
            return Ok(number * factor);
        }
    }
    Err(Error::invalid_option(format!("{expected}; got {}", quoted(text))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_need_a_known_unit() {
        assert_eq!(["30m", "0.5 km", "1e2M"].map(|text| text.parse::<Length>().unwrap().0), [30.0, 500.0, 100.0]);
        assert_eq!(["5ha", "2km2", "7m2"].map(|text| text.parse::<Area>().unwrap().0), [5e4, 2e6, 7.0]);
        for text in ["", "5", "ha", "-1ha", "infha", "nanm2", "5m", "5 furlongs"] {
            assert!(text.parse::<Area>().is_err(), "{text}");
        }
    }
}
