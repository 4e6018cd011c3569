//! What it costs a connected region to have cells both inside a zone and outside it.
//!
//! The region holds a cell on the zone's rim. The rim is made of closed walks from cell to cell, and a walk that has a
//! cell of the region and one that is not passes through two sides of its perimeter. So a barrier does for a curve what
//! a forced line does for a row.

use std::ops::Range;

use super::family::{COLS, ROWS};
use super::patch::{Frame, Patch};
use crate::Connectivity;

/// The left side of a cell if `axis` is [`ROWS`], and else its top side. The cell may be just beyond the grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Side {
    pub axis: u8,
    pub place: [u32; 2],
}

impl Side {
    fn between(frame: &Frame, one: usize, other: usize) -> Self {
        let axis = if one.abs_diff(other) == 1 { ROWS } else { COLS };
        Self { axis: axis as u8, place: frame.place(one.max(other)).map(|line| line as u32) }
    }
}

/// A region that crosses it holds one of `cells`. Its perimeter among `sides`, plus two for each of `anchors` that it
/// holds, is at least two.
#[derive(Default, PartialEq)]
pub struct Barrier {
    pub cells: Vec<[usize; 2]>,
    /// Each as often as it is walked through.
    pub sides: Vec<Side>,
    /// One cell of each walk that a region could hold whole.
    pub anchors: Vec<[usize; 2]>,
}

impl Barrier {
    /// For each of `wanted`, the barrier of the zone of cells at that level or below.
    ///
    /// The levels of neighbouring open cells differ by one at most. Across a corner, that holds only
    /// between two closed cells.
    pub fn of_levels(patch: &Patch, levels: &[i32], wanted: Range<i32>, connectivity: Connectivity) -> Vec<Self> {
        let mut outside = vec![Vec::new(); wanted.len()];
        for slot in patch.frame.body().filter(|&slot| wanted.contains(&(levels[slot] - 1)) && patch.is_open(slot)) {
            outside[(levels[slot] - wanted.start - 1) as usize].push(slot);
        }
        let mut rim = Rim { patch, levels, level: 0, connectivity, passed: vec![[i32::MIN; 4]; levels.len()] };
        let barrier = |(level, starts): (i32, Vec<usize>)| {
            let mut barrier = Self::default();
            rim.level = level;
            for start in starts {
                (0..4).for_each(|direction| rim.walk(start, direction, &mut barrier));
            }
            barrier.cells.sort_unstable();
            barrier.cells.dedup();
            barrier.cells.shrink_to_fit();
            barrier.sides.shrink_to_fit();
            barrier
        };
        wanted.clone().zip(outside).map(barrier).collect()
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.cells) + size_of_val(&*self.sides) + size_of_val(&*self.anchors)
    }

    /// For the audit.
    pub fn is_met_by(&self, holds: impl Fn([usize; 2]) -> bool) -> bool {
        let is_perimeter = |side: &&Side| {
            let after = side.place.map(|line| line as usize);
            let along = 1 - usize::from(side.axis);
            let mut before = after;
            before[along] = before[along].wrapping_sub(1);
            holds(before) != holds(after)
        };
        let anchors = self.anchors.iter().filter(|&&place| holds(place)).count();
        self.cells.iter().any(|&place| holds(place))
            && self.sides.iter().filter(is_perimeter).count() + 2 * anchors >= 2
    }
}

/// The rim of the zone at one level. Closed slots count as part of the zone, so every walk closes.
struct Rim<'a> {
    patch: &'a Patch,
    levels: &'a [i32],
    level: i32,
    connectivity: Connectivity,
    /// For each side of each slot, the level of the latest walk along it.
    passed: Vec<[i32; 4]>,
}

impl Rim<'_> {
    fn is_in_zone(&self, slot: usize) -> bool {
        !self.patch.is_open(slot) || self.levels[slot] <= self.level
    }

    /// Adds the walk that passes one side of a slot outside the zone, if there is one and it is new. Directions count
    /// clockwise from up.
    fn walk(&mut self, mut outer: usize, mut direction: usize, barrier: &mut Barrier) {
        let Patch { frame, .. } = self.patch;
        if !self.is_in_zone(frame.sides(outer)[direction]) {
            return;
        }
        let mut path = Vec::new();
        while std::mem::replace(&mut self.passed[outer][direction], self.level) != self.level {
            let ring = frame.ring(outer);
            let [inner, corner, beside] = [0, 1, 2].map(|turn| ring[(2 * direction + turn) % 8]);
            let touches_at_corner = self.connectivity == Connectivity::Full;
            path.push((inner, true));
            if !self.is_in_zone(corner) {
                outer = corner;
                direction = (direction + 3) % 4;
            } else if !self.is_in_zone(beside) {
                outer = beside;
            } else {
                path.push((corner, touches_at_corner));
                direction = (direction + 1) % 4;
            }
        }

        let is_open = |slot: usize| self.patch.is_open(slot);
        for (&(slot, touches), &(next, _)) in path.iter().zip(path.iter().cycle().skip(1)) {
            if touches && is_open(slot) {
                barrier.cells.push(frame.place(slot));
            }
            if slot != next && (is_open(slot) || is_open(next)) {
                barrier.sides.push(Side::between(frame, slot, next));
            }
        }
        if path.iter().all(|&(slot, _)| is_open(slot)) {
            barrier.anchors.extend(path.first().map(|&(slot, _)| frame.place(slot)));
        }
    }
}
