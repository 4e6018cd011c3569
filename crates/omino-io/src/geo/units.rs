//! Lengths, areas and volumes as users type them.

use std::str::FromStr;

use super::calibration::LengthUnit;
use crate::error::quoted;
use crate::{Error, Result};

const FOOT: LengthUnit = LengthUnit { symbol: "ft", metres: 0.3048 };
const MILE: LengthUnit = LengthUnit { symbol: "mi", metres: 1609.344 };
const ACRE: f64 = 4_046.856_422_4;
/// The areas that are no length squared, in square metres.
const NAMED_AREAS: [(&str, f64); 3] = [("ha", 1e4), ("acre", ACRE), ("acres", ACRE)];
const A_LENGTH: &str = "a length is a number and one of km, m, cm, mm, um, nm, ft or mi, as in 30m";

/// A length such as `30m`, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Length(pub f64);

/// An area such as `5ha`, in square metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area(pub f64);

/// How large a region is: `12`, `5ha` or `20um3`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// A number of cells.
    Cells(u64),
    /// In square metres.
    Area(f64),
    /// In cubic metres.
    Volume(f64),
}

/// The size of a region, or the limits on it: `12`, `10..50`, `5ha..` or `any`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sizes {
    /// This one.
    Exactly(Size),
    /// The least and the most, where there are such limits.
    Between([Option<Size>; 2]),
}

/// How long the side of a block is: `3` or `90m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    /// A number of cells.
    Cells(usize),
    /// A length.
    Length(Length),
}

/// The sides of a cell as a user gives them: `30m`, or `2um,0.5um,0.5um`.
#[derive(Clone, Debug, PartialEq)]
pub struct Spacing {
    /// One for all axes, or one for each axis of the grid.
    pub(super) sides: Vec<f64>,
    pub(super) unit: Option<LengthUnit>,
}

impl Size {
    /// Whether it takes the size of a cell to count it.
    pub fn has_unit(self) -> bool {
        !matches!(self, Self::Cells(_))
    }

    /// Whether it is nothing, in any unit.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Cells(0) | Self::Area(0.0) | Self::Volume(0.0))
    }
}

impl Sizes {
    /// No limit.
    pub const ANY: Self = Self::Between([None; 2]);

    /// From `5ha` or `5ha..20ha`, but not from a number of cells.
    pub fn parse_areas(text: &str) -> Result<Self> {
        Self::parse_with(text, |text| text.parse().map(|Area(area)| Size::Area(area)))
    }

    fn parse_with(text: &str, parse: fn(&str) -> Result<Size>) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("any") {
            return Ok(Self::ANY);
        }
        let Some((least, most)) = text.split_once("..") else { return parse(text).map(Self::Exactly) };
        let end = |text: &str| Some(text.trim()).filter(|text| !text.is_empty()).map(parse).transpose();
        match [end(least)?, end(most)?] {
            // `5..10ha` may start at 5 cells or at 5 ha.
            [Some(least), Some(most)] if most.has_unit() && !least.has_unit() && !least.is_zero() => {
                Err(expected("a range that ends with a unit starts with one too, as in 5ha..20ha", text))
            }
            ends => Ok(Self::Between(ends)),
        }
    }

    /// Whether it takes the size of a cell to count them.
    pub fn has_unit(self) -> bool {
        match self {
            Self::Exactly(size) => size.has_unit(),
            Self::Between(ends) => ends.into_iter().flatten().any(Size::has_unit),
        }
    }
}

impl Side {
    /// Whether it takes the size of a cell to count it.
    pub fn has_unit(self) -> bool {
        matches!(self, Self::Length(_))
    }
}

impl Spacing {
    /// One side for all axes, or one for each. Without a unit they give areas, but no size in units can be counted.
    pub fn new(sides: Vec<f64>, unit: Option<LengthUnit>) -> Result<Self> {
        if !(1..=3).contains(&sides.len()) {
            return Err(Error::invalid_option(format!("a cell has 1 to 3 sides, got {}", sides.len())));
        }
        // So that any product of three is a normal float.
        const SIDES: std::ops::Range<f64> = 1e-90..1e90;
        if let Some(side) = sides.iter().find(|side| !SIDES.contains(side)) {
            let symbol = unit.map_or("units", |unit| unit.symbol);
            return Err(Error::invalid_option(format!("a cell cannot be {side:?} {symbol} wide")));
        }
        Ok(Self { sides, unit })
    }
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        in_metres(text, 1).map(Self).ok_or_else(|| expected(A_LENGTH, text))
    }
}

impl FromStr for Area {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const AN_AREA: &str = "an area is a number and one of ha, acre, km2, m2, cm2, mm2, um2 or nm2, as in 5ha";
        in_metres(text, 2).map(Self).ok_or_else(|| expected(AN_AREA, text))
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const A_SIZE: &str =
            "a size is a whole number of cells, an area such as 5ha or 20um2, or a volume such as 2mm3";
        let cells = text.parse().ok().map(Self::Cells);
        let area = in_metres(text, 2).map(Self::Area);
        let volume = in_metres(text, 3).map(Self::Volume);
        cells.or(area).or(volume).ok_or_else(|| expected(A_SIZE, text))
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse_with(text, str::parse)
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const A_SIDE: &str = "expected a whole number of cells from 1, or a length above 0 such as 90m";
        let cells = text.parse().ok().filter(|&cells| cells > 0).map(Self::Cells);
        let length = in_metres(text, 1).filter(|&metres| metres > 0.0).map(Length).map(Self::Length);
        cells.or(length).ok_or_else(|| expected(A_SIDE, text))
    }
}

impl FromStr for Spacing {
    type Err = Error;

    /// The last length names the unit for those that lack one. That unit is kept if it is a microscope's, below a
    /// centimetre, and any other becomes metres.
    fn from_str(text: &str) -> Result<Self> {
        let last = text.rsplit(',').next().unwrap_or(text);
        let named = split(last).and_then(|(_, name)| length_unit(&name)).ok_or_else(|| expected(A_LENGTH, last))?;
        let unit = if named.metres < LengthUnit::CENTIMETRE.metres { named } else { LengthUnit::METRE };
        let side = |text: &str| {
            let (number, name) = split(text)?;
            let own = if name.is_empty() { named } else { length_unit(&name)? };
            Some(number * (own.metres / unit.metres))
        };
        let sides = text.split(',').map(|text| side(text).ok_or_else(|| expected(A_LENGTH, text)));
        Self::new(sides.collect::<Result<_>>()?, Some(unit))
    }
}

fn expected(form: &str, text: &str) -> Error {
    Error::invalid_option(format!("{form}; got {}", quoted(text)))
}

/// A quantity in metres to this power, unless it is of another kind.
fn in_metres(text: &str, power: i32) -> Option<f64> {
    let (number, name) = split(text)?;
    let named_area = NAMED_AREAS.iter().find(|&&(known, _)| power == 2 && known == name);
    let factor = match (named_area, power) {
        (Some(&(_, factor)), _) => factor,
        (None, 1) => length_unit(&name)?.metres,
        (None, _) => {
            let marks = if power == 2 { ['2', '²'] } else { ['3', '³'] };
            let base = name.strip_suffix(marks)?;
            length_unit(base.strip_suffix('^').unwrap_or(base))?.metres.powi(power)
        }
    };
    Some(number * factor).filter(|amount| amount.is_finite())
}

/// A number from 0 up, and the name after it in lower case.
fn split(text: &str) -> Option<(f64, String)> {
    let text = text.trim().to_lowercase();
    // No unit starts with an e, so that is an exponent.
    let end = text.find(|c: char| !c.is_ascii_digit() && !"+-.e".contains(c)).unwrap_or(text.len());
    let number: f64 = text[..end].parse().ok().filter(|&number| number >= 0.0)?;
    Some((number, text[end..].trim().to_owned()))
}

fn length_unit(name: &str) -> Option<LengthUnit> {
    [FOOT, MILE].into_iter().find(|unit| unit.symbol == name).or_else(|| LengthUnit::named(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_need_a_known_unit() {
        let lengths = ["30m", "0.5 km", "1e2M", "2mm", "1µm", "1NM"].map(|text| text.parse::<Length>().unwrap().0);
        assert_eq!(lengths, [30.0, 500.0, 100.0, 2e-3, 1e-6, 1e-9]);
        assert_eq!(["5ha", "2km2", "7m²", "3m^2"].map(|text| text.parse::<Area>().unwrap().0), [5e4, 2e6, 7.0, 3.0]);
        for text in ["", "5", "ha", "-1ha", "infha", "nanm2", "5m", "5m3", "5 furlongs", "1e999ha"] {
            assert!(text.parse::<Area>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_size_is_cells_an_area_or_a_volume() {
        let sizes = ["12", "2ha", "2km3"].map(|text| text.parse::<Size>().unwrap());
        assert_eq!(sizes, [Size::Cells(12), Size::Area(2e4), Size::Volume(2e9)]);
        for text in ["", "-1", "2.5", "5m", "5ha3", "5um4"] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }

    #[test]
    fn either_end_of_a_range_may_be_left_out() {
        let ends = |text: &str| match text.parse() {
            Ok(Sizes::Between(ends)) => ends,
            other => panic!("{text}: {other:?}"),
        };
        assert_eq!(ends("3 .. 7"), [Some(Size::Cells(3)), Some(Size::Cells(7))]);
        assert_eq!(ends("..1.5ha"), [None, Some(Size::Area(1.5e4))]);
        assert_eq!([ends("3.."), ends("ANY")], [[Some(Size::Cells(3)), None], [None; 2]]);
        for text in ["3..7..9", "3...7", "3-7", "-1..7", "5..10ha"] {
            assert!(text.parse::<Sizes>().is_err(), "{text}");
        }
        assert!(Sizes::parse_areas("3..7").is_err());
    }

    #[test]
    fn a_spacing_keeps_a_small_unit_and_turns_a_large_one_into_metres() {
        let spacing = |text: &str| text.parse::<Spacing>().map(|spacing| (spacing.sides, spacing.unit.unwrap().symbol));
        assert_eq!(spacing("0.5km").unwrap(), (vec![500.0], "m"));
        assert_eq!(spacing("2,0.5um,0.25um").unwrap(), (vec![2.0, 0.5, 0.25], "um"));
        assert_eq!(spacing("1m, 2mm").unwrap(), (vec![1000.0, 2.0], "mm"));
        for text in ["", "30", "0m", "1m,", "1m,2", "1,2,3,4m", "1e-200m", "1ha"] {
            assert!(spacing(text).is_err(), "{text}");
        }
    }
}
