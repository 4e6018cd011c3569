//! Divides a domain whose fractional region is in pieces: a region keeps to one side of a gap, or pays to cross it.
//!
//! The gap is filled with curves parallel to the one that lies midway. They are near the pieces only where a bridge
//! would be shortest, so the relaxation cannot meet them by swelling a piece somewhere else.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::barrier::Barrier;
use super::domain::{Domain, Separation};
use super::params;
use super::patch::{NO_PIECE, Patch};
use super::problem::Problem;
use super::relaxation::Relaxation;
use crate::Connectivity;

/// Of a slot that no search has reached.
const FAR: i32 = 1 << 30;

/// Pieces with a gap all round them.
struct Group {
    /// For each piece.
    is_member: Vec<bool>,
    /// Comparable with that of a cut: how many cells must move to give the group up, times how many to join it.
    score: f64,
}

/// `None` unless the shares fall well short of crossing some gap that is new to the domain, and that scores more than
/// `least_score`.
pub fn separate(problem: &Problem, relaxation: &Relaxation, domain: &Domain, least_score: f64) -> Option<Separation> {
    let patch = relaxation.patch();
    let shares = relaxation.shares();
    let (mut pieces, _) = patch.pieces(problem.connectivity, |slot| shares[slot] > params::LEAST_PIECE_SHARE);
    pieces.sort_by_key(|piece| Reverse(piece.len()));
    pieces.truncate(params::MOST_PIECES);
    let stray_cells = pieces.iter().skip(1).map(Vec::len).sum();
    if stray_cells == 0 || score(problem, stray_cells, problem.side() as i32) <= least_score {
        return None;
    }
    let groups = Territories::new(patch, problem.connectivity, &pieces).groups(problem, &pieces);
    let promising = groups.into_iter().take(params::MOST_TRIED_GROUPS).filter(|group| group.score > least_score);
    let sides_of = |group: Group| {
        [true, false].map(|wanted| {
            let pieces = pieces.iter().zip(&group.is_member).filter(|&(_, &is_member)| is_member == wanted);
            pieces.flat_map(|(piece, _)| piece).copied().collect()
        })
    };
    promising.map(sides_of).find_map(|sides| separate_sides(problem, relaxation, domain, &sides))
}

fn score(problem: &Problem, cells: usize, gap: i32) -> f64 {
    (cells as f64).powf(params::PIECE_SIZE_POWER) * f64::from(gap) * params::CELLS_PER_GAP_STEP * problem.side()
}

/// `sides` are two sets of slots that do not touch.
fn separate_sides(problem: &Problem, relaxation: &Relaxation, domain: &Domain, sides: &[Vec<usize>; 2]) -> Option<Separation> {
    let patch = relaxation.patch();
    let shares = relaxation.shares();
    let levels = Territories::new(patch, problem.connectivity, sides).levels();
    let inner_level = sides[0].iter().map(|&slot| levels[slot]).max()?;
    let outer_level = sides[1].iter().map(|&slot| levels[slot]).min()?;

    let mut crossing = None;
    if inner_level > -FAR && outer_level < FAR {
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

/// The open cells that are nearest to each of some sets of slots. Ties go to the earlier set.
struct Territories<'a> {
    patch: &'a Patch,
    connectivity: Connectivity,
    /// For each slot, the nearest set.
    owners: Vec<u32>,
    /// The slots that touch another territory, each with one that it touches.
    borders: Vec<[usize; 2]>,
    /// For each slot, from its owner.
    distances: Vec<i32>,
}

impl<'a> Territories<'a> {
    fn new(patch: &'a Patch, connectivity: Connectivity, sets: &[Vec<usize>]) -> Self {
        let mut owners = vec![NO_PIECE; patch.frame.slots()];
        for (owner, set) in sets.iter().enumerate() {
            set.iter().for_each(|&slot| owners[slot] = owner as u32);
        }
        let mut distances = vec![0; owners.len()];
        let mut borders = Vec::new();
        let mut queue = sets.concat();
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
        Self { patch, connectivity, owners, borders, distances }
    }

    /// The smaller group of each merger in the single-linkage clustering of the pieces, best first.
    fn groups(&self, problem: &Problem, pieces: &[Vec<usize>]) -> Vec<Group> {
        let mut gaps = BTreeMap::new();
        for &[one, other] in &self.borders {
            let gap = gaps.entry([one, other].map(|slot| self.owners[slot] as usize)).or_insert(FAR);
            *gap = (*gap).min(self.distances[one] + self.distances[other]);
        }
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|&(_, gap)| gap);
        // Some pieces have no way between them at all.
        gaps.extend((1..pieces.len()).map(|piece| ([0, piece], FAR)));

        let mut clusters = Vec::from_iter(0..pieces.len());
        let mut sizes: Vec<_> = pieces.iter().map(Vec::len).collect();
        let mut groups = Vec::new();
        for (ends, gap) in gaps {
            let mut pair = ends.map(|piece| clusters[piece]);
            pair.sort_by_key(|&cluster| sizes[cluster]);
            let [smaller, larger] = pair;
            if smaller != larger {
                let is_member = clusters.iter().map(|&cluster| cluster == smaller).collect();
                groups.push(Group { is_member, score: score(problem, sizes[smaller], gap) });
                sizes[larger] += sizes[smaller];
                clusters.iter_mut().filter(|cluster| **cluster == smaller).for_each(|cluster| *cluster = larger);
            }
        }
        groups.sort_by(|one, other| other.score.total_cmp(&one.score));
        groups
    }

    /// For each slot, its distance from the border of the first territory: up to zero within it, and from one beyond.
    fn levels(&self) -> Vec<i32> {
        let is_within = |slot: usize| self.owners[slot] == 0;
        let mut levels: Vec<_> = (0..self.owners.len()).map(|slot| if is_within(slot) { -FAR } else { FAR }).collect();
        let mut queue = Vec::new();
        for &[slot, _] in &self.borders {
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
