//! Makes a failing input small and plain.
//!
//! Edits are tried from the boldest down, and one is kept if the solution still fails in the same way. Each keeps the
//! input legal, and either removes cells or moves values towards the plain one, so the search ends.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::iter::successors;
use std::ops::Range;
use std::time::{Duration, Instant};

use omino::ndarray::{Axis, s};

use super::fault::Fault;
use super::rules::{Case, Cells, Rules};
use super::run::Solution;
use crate::Error;

/// What values are divided by, the boldest first.
const DIVISORS: [u16; 4] = [1000, 100, 10, 2];

enum Edit {
    /// Removes these rows or columns.
    Remove(Axis, Range<usize>),
    /// Keeps these rows and columns.
    Crop([Range<usize>; 2]),
    /// Keeps one cell of each square of side `step`.
    Thin { step: usize, offset: [usize; 2] },
    /// Makes these rows and columns plain.
    Clear([Range<usize>; 2]),
    /// Divides each value's distance from the plain one, rounding up.
    Divide(u16),
}

impl Edit {
    /// `None` if nothing changes.
    fn apply(self, cells: &Cells, plain: i16) -> Option<Cells> {
        let edited = match self {
            Self::Remove(axis, lines) => {
                cells.select(axis, &Vec::from_iter((0..lines.start).chain(lines.end..cells.len_of(axis))))
            }
            Self::Crop([rows, cols]) => cells.slice(s![rows, cols]).to_owned(),
            Self::Thin { step, offset: [row, col] } => cells.slice(s![row..;step, col..;step]).to_owned(),
            Self::Clear([rows, cols]) => {
                let part = s![rows, cols];
                if cells.slice(part).iter().all(|&value| value == plain) {
                    return None;
                }
                let mut edited = cells.clone();
                edited.slice_mut(part).fill(plain);
                edited
            }
            Self::Divide(by) => {
                cells.mapv(|value| plain + (value - plain).signum() * value.abs_diff(plain).div_ceil(by) as i16)
            }
        };
        (edited != cells).then_some(edited)
    }
}

/// Powers of `base`, from the first that reaches `len` down to 1.
fn scales(len: usize, base: usize) -> impl Iterator<Item = usize> {
    let first = successors(Some(1), |scale| Some(scale * base)).find(|&scale| scale >= len);
    successors(first, move |&scale| (scale > 1).then_some(scale / base))
}

fn pieces(len: usize, scale: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(scale).map(move |start| start..len.min(start + scale))
}

fn tiles([height, width]: [usize; 2], scale: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
    pieces(height, scale).flat_map(move |rows| pieces(width, scale).map(move |cols| [rows.clone(), cols]))
}

fn edits(rules: &Rules, sides: [usize; 2]) -> impl Iterator<Item = Edit> + use<> {
    let least = *rules.sides.start();
    let longest = sides[0].max(sides[1]);
    let mut smaller = Vec::new();
    match rules.base {
        Some(step) if longest > least => {
            smaller.extend(tiles(sides, longest / step).map(Edit::Crop));
            smaller.extend((0..step * step).map(|at| Edit::Thin { step, offset: [at / step, at % step] }));
        }
        Some(_) => {}
        None => {
            for (scale, axis) in scales(longest, 2).flat_map(|scale| [(scale, 0), (scale, 1)]) {
                let legal = pieces(sides[axis], scale).filter(|lines| sides[axis] - lines.len() >= least);
                smaller.extend(legal.map(|lines| Edit::Remove(Axis(axis), lines)));
            }
        }
    }
    let plainer = scales(longest, rules.base.unwrap_or(2)).flat_map(move |scale| tiles(sides, scale).map(Edit::Clear));
    smaller.into_iter().chain(plainer).chain(DIVISORS.map(Edit::Divide))
}

impl Fault {
    /// Shrinks the input while the run ends in the same way. Returns whether it got as far as it can.
    ///
    /// No run is started that would pass `time` if it took as long as the last failing one. After an error the fault
    /// holds the smallest input so far.
    pub fn shrink<E: From<Error>>(&mut self, time: Option<Duration>, solution: &Solution<E>) -> Result<bool, E> {
        let start = Instant::now();
        let rules = Rules::of(self.problem);
        let mut tried = HashSet::new();
        let hasher = RandomState::new();
        loop {
            let sides = self.sides();
            let mut changed = false;
            for edit in edits(&rules, sides) {
                let Some(cells) = edit.apply(&self.case.cells, rules.plain()) else { continue };
                if time.is_some_and(|time| start.elapsed() + self.took >= time) {
                    return Ok(false);
                }
                if !tried.insert(hasher.hash_one(&cells)) {
                    continue;
                }
                let case = Case { origin: self.case.origin.clone(), cells };
                let fault = Self::find(self.problem, case, self.passed, solution)?;
                if let Some(fault) = fault.filter(|fault| fault.run.end == self.run.end) {
                    *self = fault;
                    changed = true;
                }
                if self.sides() != sides {
                    break;
                }
            }
            if !changed {
                return Ok(true);
            }
        }
    }
}
