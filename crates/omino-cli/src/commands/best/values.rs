//! The values of `best`'s flags that can be written in two ways.

use std::str::FromStr;

use omino_io::Length;

/// A bare fraction above this may well have been meant as a percentage.
const DOUBTFUL_FRACTION: f64 = 0.05;

/// The value of `--min-distance`.
#[derive(Clone, Copy)]
pub enum Distance {
    Cells(f64),
    Ground(Length),
}

impl FromStr for Distance {
    type Err = omino_io::Error;

    fn from_str(text: &str) -> omino_io::Result<Self> {
        text.parse().map(Self::Cells).or_else(|_| text.parse().map(Self::Ground))
    }
}

/// The value of `--gap`.
#[derive(Clone, Copy)]
pub enum Gap {
    Percentage(f64),
    Fraction(f64),
}

impl Gap {
    pub fn fraction(self) -> f64 {
        match self {
            Self::Percentage(percentage) => percentage / 100.0,
            Self::Fraction(fraction) => fraction,
        }
    }

    /// How the value was read, if the user may have meant another.
    pub fn doubt(self) -> Option<String> {
        match self {
            Self::Fraction(fraction) if fraction > DOUBTFUL_FRACTION => {
                let percentage = crate::format::rounded((100.0 * fraction).into());
                Some(format!("--gap {fraction} is {percentage}%; write {fraction}% for a percentage"))
            }
            _ => None,
        }
    }
}

impl FromStr for Gap {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.strip_suffix('%');
        let number = digits.unwrap_or(text).trim().parse::<f64>().ok();
        let Some(number) = number.filter(|number| number.is_finite() && *number >= 0.0) else {
            return Err("expected a percentage such as 1%, or a fraction such as 0.01, that is not negative".into());
        };
        if digits.is_some() {
            Ok(Self::Percentage(number))
        } else if number < 1.0 {
            Ok(Self::Fraction(number))
        } else {
            Err(format!("a fraction must be below 1; write {text}% for a percentage"))
        }
    }
}
