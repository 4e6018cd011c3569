//! The list of problems.

use std::fmt;
use std::str::FromStr;

use crate::{Answer, Error, Result, paper, princesses, surrounded, tetromino};

/// A problem of an online judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// Baekjoon 14500, "Tetromino".
    Boj14500,
    /// Baekjoon 1780, "Number of papers".
    Boj1780,
    /// Baekjoon 1941, "Seven princesses".
    Boj1941,
    /// LeetCode 130, "Surrounded regions".
    Leetcode130,
    /// Baekjoon 2630, "Making coloured paper".
    Boj2630,
    /// Baekjoon 1992, "Quadtree".
    Boj1992,
}

impl Problem {
    /// Every problem.
    pub const ALL: [Self; 6] =
        [Self::Boj14500, Self::Boj1780, Self::Boj1941, Self::Leetcode130, Self::Boj2630, Self::Boj1992];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Boj14500 => "boj-14500",
            Self::Boj1780 => "boj-1780",
            Self::Boj1941 => "boj-1941",
            Self::Leetcode130 => "leetcode-130",
            Self::Boj2630 => "boj-2630",
            Self::Boj1992 => "boj-1992",
        }
    }

    /// What the problem asks, in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Boj14500 => "The largest sum that a tetromino covers",
            Self::Boj1780 => "Cut a square of -1, 0 and 1 in nine until each piece is uniform; count the pieces",
            Self::Boj1941 => "Count the connected groups of seven seats that have four or more S",
            Self::Leetcode130 => "Turn each O that X surrounds into X",
            Self::Boj2630 => "Cut a square of 0 and 1 in four until each piece is uniform; count the pieces",
            Self::Boj1992 => "Write a square of 0 and 1 as a bracketed quadtree",
        }
    }

    /// Answers an input, such as an [`omino_io::Input`]. Fails, with the cause and the place, if it is malformed.
    pub fn solve(self, input: &[u8]) -> Result<Answer> {
        match self {
            Self::Boj14500 => tetromino::solve(input),
            Self::Boj1780 => paper::count_thirds(input),
            Self::Boj1941 => princesses::solve(input),
            Self::Leetcode130 => surrounded::solve(input),
            Self::Boj2630 => paper::count_halves(input),
            Self::Boj1992 => paper::quadtree(input),
        }
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = || Self::ALL.map(Self::name).join(", ");
        let problem = Self::ALL.into_iter().find(|problem| problem.name() == name);
        problem.ok_or_else(|| Error::invalid_option(format!("the problems are {}; got {name:?}", known())))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
