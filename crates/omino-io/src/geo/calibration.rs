//! The size of a cell under a microscope or in a scanner, where there is no map.

/// The units that instruments give, each with the spellings that their files use.
const UNITS: [(LengthUnit, &[&str]); 9] = [
    (LengthUnit::KILOMETRE, &["kilometer", "kilometre"]),
    (LengthUnit::METRE, &["meter", "metre"]),
    (LengthUnit::CENTIMETRE, &["centimeter", "centimetre"]),
    (LengthUnit::MILLIMETRE, &["millimeter", "millimetre"]),
    // The micro sign, the Greek letter, and ImageJ's escape of the first.
    (LengthUnit::MICROMETRE, &["µm", "μm", "\\u00b5m", "micron", "micrometer", "micrometre"]),
    (LengthUnit::NANOMETRE, &["nanometer", "nanometre"]),
    (LengthUnit::ANGSTROM, &["å", "\\u00c5", "\\u212b"]),
    (LengthUnit::PICOMETRE, &["picometer", "picometre"]),
    (LengthUnit::INCH, &["in", "inches"]),
];

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LengthUnit {
    /// How it is printed, in ASCII.
    pub symbol: &'static str,
    /// Its length.
    pub metres: f64,
}

impl LengthUnit {
    pub(crate) const KILOMETRE: Self = Self { symbol: "km", metres: 1e3 };
    pub(crate) const METRE: Self = Self { symbol: "m", metres: 1.0 };
    pub(crate) const CENTIMETRE: Self = Self { symbol: "cm", metres: 1e-2 };
    pub(crate) const MILLIMETRE: Self = Self { symbol: "mm", metres: 1e-3 };
    pub(crate) const MICROMETRE: Self = Self { symbol: "um", metres: 1e-6 };
    pub(crate) const NANOMETRE: Self = Self { symbol: "nm", metres: 1e-9 };
    pub(crate) const ANGSTROM: Self = Self { symbol: "angstrom", metres: 1e-10 };
    pub(crate) const PICOMETRE: Self = Self { symbol: "pm", metres: 1e-12 };
    pub(crate) const INCH: Self = Self { symbol: "inch", metres: 0.0254 };

    /// The unit that a file calls so, in any case and in the singular or plural.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let is_it =
            |spelling: &str| name == spelling || (spelling.len() > 3 && name.strip_suffix('s') == Some(spelling));
        let found = UNITS.iter().find(|(unit, others)| is_it(unit.symbol) || others.iter().copied().any(is_it));
        found.map(|&(unit, _)| unit)
    }
}

/// The sides of a cell, as an instrument recorded them. Each is finite and above 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// From one slice to the next, if the file says.
    pub depth: Option<f64>,
    /// From one row to the next.
    pub height: f64,
    /// From one column to the next.
    pub width: f64,
    /// The unit of all three, if the file names one.
    pub unit: Option<LengthUnit>,
}
