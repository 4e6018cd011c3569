//! Which cells are neighbours.

use crate::{Error, Result};

/// What two cells must share to be neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connectivity {
    /// A side: 4 neighbours in 2D, 6 in 3D.
    #[default]
    Face,
    /// At least an edge in 3D: 18 neighbours. In 2D this is [`Full`](Self::Full).
    Edge,
    /// At least a corner: 8 neighbours in 2D, 26 in 3D.
    Full,
}

impl Connectivity {
    /// The connectivity that gives a cell this many neighbours on a grid of `ndim` dimensions.
    pub fn from_neighbours(neighbours: u32, ndim: usize) -> Result<Self> {
        let (allowed, by_rank) = match (ndim, neighbours) {
            (2, 4) | (3, 6) => return Ok(Self::Face),
            (3, 18) => return Ok(Self::Edge),
            (2, 8) | (3, 26) => return Ok(Self::Full),
            (3, _) => ("6, 18 or 26 on a 3D grid", &[6, 18, 26][..]),
            _ => ("4 or 8 on a 2D grid", &[4, 8][..]),
        };
        let mut message = format!("connectivity is {allowed}, got {neighbours}");
        if let Some(meant) = by_rank.get((neighbours as usize).wrapping_sub(1)) {
            message += &format!("; it counts a cell's neighbours, so for SciPy's {neighbours} give {meant}");
        }
        Err(Error::Invalid(message))
    }

    /// The most axes along which a step to a neighbour moves.
    pub(crate) fn most_axes(self) -> usize {
        match self {
            Self::Face => 1,
            Self::Edge => 2,
            Self::Full => 3,
        }
    }

    /// The steps to a cell's neighbours in 2D, on a board with `stride` cells a row. Add them with wrapping.
    ///
    /// Steps `i` and `i ^ 1` are opposite.
    pub(crate) fn steps(self, stride: usize) -> Vec<usize> {
        let forward = [1, stride, stride + 1, stride.wrapping_sub(1)];
        let used = if self == Self::Face { 2 } else { 4 };
        forward[..used].iter().flat_map(|&step| [step, step.wrapping_neg()]).collect()
    }
}
