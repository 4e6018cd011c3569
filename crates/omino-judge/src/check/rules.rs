//! What makes an input of each problem legal, and how it is written.

use std::ops::RangeInclusive;

use omino::ndarray::Array2;

use crate::Problem;

/// An input's grid. A problem with letters holds them as 0 and 1.
pub type Cells = Array2<i16>;

pub const X: i16 = 0;
pub const O: i16 = 1;
pub const Y: i16 = 0;
pub const S: i16 = 1;

/// A legal input, and what it is meant to try.
#[derive(Clone)]
pub struct Case {
    pub origin: String,
    pub cells: Cells,
}

pub struct Rules {
    problem: Problem,
    pub sides: RangeInclusive<usize>,
    /// If there is one, the grid is a square whose side is a power of it.
    pub base: Option<usize>,
    pub values: RangeInclusive<i16>,
}

impl Rules {
    pub fn of(problem: Problem) -> Self {
        let (sides, base, values) = match problem {
            Problem::Boj14500 => (4..=500, None, 1..=1000),
            Problem::Boj1780 => (1..=2187, Some(3), -1..=1),
            Problem::Boj1941 => (5..=5, None, Y..=S),
            Problem::Leetcode130 => (1..=200, None, X..=O),
            Problem::Boj2630 => (2..=128, Some(2), 0..=1),
            Problem::Boj1992 => (1..=64, Some(2), 0..=1),
        };
        Self { problem, sides, base, values }
    }

    /// The value that draws the least attention: the legal one nearest to 0.
    pub fn plain(&self) -> i16 {
        0.max(*self.values.start())
    }

    pub fn word(&self, value: i16) -> String {
        match self.problem {
            Problem::Boj1941 => if value == S { "S" } else { "Y" }.into(),
            Problem::Leetcode130 => if value == O { "O" } else { "X" }.into(),
            _ => value.to_string(),
        }
    }

    pub fn write(&self, cells: &Cells) -> String {
        let words = Vec::from_iter(self.values.clone().map(|value| self.word(value)));
        let word = |&value: &i16| &*words[(value - self.values.start()) as usize];
        let rows = |between_cells: &str, between_rows: &str| {
            let rows = cells.outer_iter().map(|row| Vec::from_iter(row.iter().map(word)).join(between_cells));
            Vec::from_iter(rows).join(between_rows)
        };
        let (height, width) = cells.dim();
        match self.problem {
            Problem::Boj14500 => format!("{height} {width}\n{}\n", rows(" ", "\n")),
            Problem::Boj1780 | Problem::Boj2630 => format!("{height}\n{}\n", rows(" ", "\n")),
            Problem::Boj1992 => format!("{height}\n{}\n", rows("", "\n")),
            Problem::Boj1941 => format!("{}\n", rows("", "\n")),
            Problem::Leetcode130 => format!("[[\"{}\"]]\n", rows("\",\"", "\"],[\"")),
        }
    }
}

/// Cells from rows with spaces between them, and a character for each cell: a digit, a letter, or `-` for -1.
pub fn drawn(picture: &str) -> Cells {
    let rows = Vec::from_iter(picture.split(' ').map(str::as_bytes));
    Cells::from_shape_fn((rows.len(), rows[0].len()), |(row, col)| match rows[row][col] {
        b'X' => X,
        b'O' => O,
        b'Y' => Y,
        b'S' => S,
        b'-' => -1,
        digit => i16::from(digit - b'0'),
    })
}
