//! Divides a domain whose fractional region is in pieces: a region keeps to one side of a gap, or pays to cross it.
//!
//! The gap is filled with curves parallel to the one that lies midway. They are near the pieces only where a bridge
//! would be shortest, so the relaxation cannot meet them by swelling a piece somewhere else.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::barrier::Barrier;
use super::domain::{Domain, Separation};
use super::params;
use super::patch::{NO_PIECE, Patch};
use super::problem::Problem;
use crate::Connectivity;

/// Of a slot that no search has reached.
const FAR: i32 = 1 << 30;

/// `None` unless the shares fall well short of crossing some gap that is new to the domain.
pub fn separate(problem: &Problem, patch: &Patch, shares: &[f32], domain: &Domain) -> Option<Separation> {
    let territories = Territories::new(patch, shares, problem.connectivity)?;
    let is_cut_off = territories.most_cut_off();
    let levels = territories.levels(&is_cut_off);
    let mut inner_level = -FAR;
    let mut outer_level = FAR;
    for (piece, &is_cut_off) in territories.pieces.iter().zip(&is_cut_off) {
        let levels = piece.iter().map(|&slot| levels[slot]);
        if is_cut_off {
            inner_level = levels.fold(inner_level, i32::max);
        } else {
            outer_level = levels.fold(outer_level, i32::min);
        }
    }

    let mut crossing = None;
    if inner_level > -FAR {
        let mut barriers = Barrier::of_levels(patch, &levels, inner_level..outer_level, problem.connectivity);
        barriers.retain(|barrier| !domain.barriers.iter().any(|known| **known == *barrier));
        let mass = |barrier: &Barrier| -> f32 {
            barrier.cells.iter().filter_map(|&place| patch.frame.slot(place)).map(|slot| shares[slot]).sum()
        };
        if !barriers.iter().any(|barrier| mass(barrier) < params::MOST_CROSSING_MASS) {
            return None;
        }
        crossing = Some(barriers.into_iter().map(Arc::new).collect());
    }
    let inner = spans(problem, patch, |slot| levels[slot] <= inner_level);
    let outer = spans(problem, patch, |slot| levels[slot] >= outer_level);
    Some(Separation { zones: [inner, outer], crossing })
}

/// The pieces of a fractional region, and the open cells that are nearest to each.
struct Territories<'a> {
    patch: &'a Patch,
    connectivity: Connectivity,
    /// The slots of each.
    pieces: Vec<Vec<usize>>,
    /// For each slot, the nearest piece.
    owners: Vec<u32>,
    /// The slots that touch another territory, each with one that it touches.
    borders: Vec<[usize; 2]>,
    /// For each slot, from its piece.
    distances: Vec<i32>,
}

impl<'a> Territories<'a> {
    /// `None` for fewer than two pieces.
    fn new(patch: &'a Patch, shares: &[f32], connectivity: Connectivity) -> Option<Self> {
        let (pieces, mut owners) = patch.pieces(connectivity, |slot| shares[slot] > params::LEAST_PIECE_SHARE);
        if pieces.len() < 2 {
            return None;
        }
        let mut distances = vec![0; owners.len()];
        let mut borders = Vec::new();
        let mut queue = pieces.concat();
        let mut next = 0;
        while let Some(&slot) = queue.get(next) {
            next += 1;
            for neighbour in steps(patch, slot, connectivity) {
                if owners[neighbour] == NO_PIECE {
                    owners[neighbour] = owners[slot];
                    distances[neighbour] = distances[slot] + 1;
                    queue.push(neighbour);
                } else if owners[neighbour] != owners[slot] {
                    borders.push([slot, neighbour]);
                }
            }
        }
        Some(Self { patch, connectivity, pieces, owners, borders, distances })
    }

    /// For each piece, whether it is in the group that would cost most both to join and to give up. Groups are those of
    /// single-linkage clustering.
    fn most_cut_off(&self) -> Vec<bool> {
        let mut gaps = BTreeMap::new();
        for &[one, other] in &self.borders {
            let gap = gaps.entry([one, other].map(|slot| self.owners[slot] as usize)).or_insert(FAR);
            *gap = (*gap).min(self.distances[one] + self.distances[other]);
        }
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|&(_, gap)| gap);

        let mut groups = Vec::from_iter(0..self.pieces.len());
        let mut sizes: Vec<_> = self.pieces.iter().map(Vec::len).collect();
        let members = |groups: &[usize], group: usize| groups.iter().map(|&own| own == group).collect();
        let mut best = Vec::new();
        let mut best_score = -1.0;
        for (pieces, gap) in gaps {
            let mut pair = pieces.map(|piece| groups[piece]);
            pair.sort_by_key(|&group| sizes[group]);
            let [smaller, larger] = pair;
            if smaller == larger {
                continue;
            }
            let score = gap as f32 * (sizes[smaller] as f32).powf(params::PIECE_SIZE_POWER);
            if score > best_score {
                best_score = score;
                best = members(&groups, smaller);
            }
            sizes[larger] += sizes[smaller];
            groups.iter_mut().filter(|group| **group == smaller).for_each(|group| *group = larger);
        }
        let has_no_way_across = groups.iter().any(|&group| group != groups[0]);
        if has_no_way_across { members(&groups, groups[0]) } else { best }
    }

    /// For each slot, its distance from the border of a group's territory: up to zero within it, and from one beyond.
    fn levels(&self, is_member: &[bool]) -> Vec<i32> {
        let is_within = |slot: usize| is_member.get(self.owners[slot] as usize) == Some(&true);
        let mut levels: Vec<_> = (0..self.owners.len()).map(|slot| if is_within(slot) { -FAR } else { FAR }).collect();
        let mut queue = Vec::new();
        for &[slot, _] in self.borders.iter().filter(|&&[one, other]| is_within(one) != is_within(other)) {
            levels[slot] = i32::from(!is_within(slot));
            queue.push(slot);
        }
        let mut next = 0;
        while let Some(&slot) = queue.get(next) {
            next += 1;
            for neighbour in steps(self.patch, slot, self.connectivity) {
                if levels[neighbour].abs() == FAR {
                    levels[neighbour] = levels[slot] + levels[neighbour].signum();
                    queue.push(neighbour);
                }
            }
        }
        levels
    }
}

/// The open neighbours of a slot. A step across a corner is taken only where two along sides cannot replace it, since
/// it adds as much perimeter as they do.
#[inline(always)]
fn steps(patch: &Patch, slot: usize, connectivity: Connectivity) -> impl Iterator<Item = usize> {
    let ring = patch.frame.ring(slot);
    let is_step = move |&index: &usize| {
        let is_squeezed = || !patch.is_open(ring[index - 1]) && !patch.is_open(ring[(index + 1) % 8]);
        patch.is_open(ring[index]) && (index % 2 == 0 || is_squeezed())
    };
    let stride = if connectivity == Connectivity::Face { 2 } else { 1 };
    (0..8).step_by(stride).filter(is_step).map(move |index| ring[index])
}

/// The cells of a zone, in runs along rows.
fn spans(problem: &Problem, patch: &Patch, is_in_zone: impl Fn(usize) -> bool) -> Vec<Range<u32>> {
    let frame = &patch.frame;
    let mut spans = Vec::new();
    for row in 0..frame.height() {
        let mut slots = frame.row(row);
        while let Some(first) = slots.find(|&slot| patch.is_open(slot) && is_in_zone(slot)) {
            let len = 1 + slots.by_ref().take_while(|&slot| is_in_zone(slot)).count();
            let cell = problem.numbering.cell(frame.place(first));
            spans.push(cell..cell + len as u32);
        }
    }
    spans
}
