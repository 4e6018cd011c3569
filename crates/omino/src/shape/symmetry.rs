//! The motions of a square, and which of them leave a shape the same.

use std::str::FromStr;

use crate::{Error, Result};

/// Which copies of a shape count as that shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// Its turns and mirror images.
    #[default]
    Free,
    /// Its turns.
    OneSided,
    /// Only the shape as it is.
    Fixed,
}

impl Symmetry {
    /// The motions that this symmetry allows, the identity first.
    pub(crate) fn motions(self) -> impl Iterator<Item = Motion> {
        (0..8).map(Motion::numbered).filter(move |motion| match self {
            Self::Free => true,
            Self::OneSided => !(motion.transpose ^ motion.flip_rows ^ motion.flip_cols),
            Self::Fixed => !(motion.transpose | motion.flip_rows | motion.flip_cols),
        })
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "free" => Ok(Self::Free),
            "one-sided" | "one_sided" => Ok(Self::OneSided),
            "fixed" => Ok(Self::Fixed),
            _ => Err(Error::Invalid(format!("symmetry is free, one-sided or fixed, got {name:?}"))),
        }
    }
}

/// One of the eight motions of a square, as up to three reflections. An even number of them makes a turn.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub transpose: bool,
    pub flip_rows: bool,
    pub flip_cols: bool,
}

impl Motion {
    fn numbered(number: u8) -> Self {
        Self { transpose: number & 4 != 0, flip_rows: number & 2 != 0, flip_cols: number & 1 != 0 }
    }

    /// Moves a point about the origin.
    pub fn apply(self, [row, col]: [i16; 2]) -> [i16; 2] {
        let [row, col] = if self.transpose { [col, row] } else { [row, col] };
        [if self.flip_rows { -row } else { row }, if self.flip_cols { -col } else { col }]
    }
}
