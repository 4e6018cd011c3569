//! Divides a domain whose fractional region is in pieces: a region keeps to one side of a gap, or pays to cross it.
//!
//! The gap is filled with barriers parallel to the curve that lies midway. They are near the pieces only where a bridge
//! would be shortest, so the relaxation cannot meet them by swelling a piece somewhere else.

use std::cmp::Reverse;
use std::ops::Range;

use super::barrier::Barrier;
use super::domain::{Crossing, Domain, Separation};
use super::params;
use super::patch::{Numbering, Patch};
use super::problem::Problem;
use super::relaxation::Relaxation;
use super::territories::{FAR, Territories};
use super::usage::Usage;
use crate::Connectivity;

/// Pieces with a gap all round them.
struct Group {
    /// For each piece.
    is_member: Vec<bool>,
    score: f64,
}

/// What lies between two sets of slots that do not touch.
pub struct Gap {
    /// For each slot.
    levels: Vec<i32>,
    /// From the highest level of the first set to the lowest of the second.
    between: Range<i32>,
    /// `None` if there is no way across.
    pub barriers: Option<Vec<Barrier>>,
}

/// `None` unless the shares fall well short of crossing some gap that scores more than `least_score`.
pub fn separate(
    problem: &Problem,
    relaxation: &Relaxation,
    domain: &Domain,
    least_score: f64,
    usage: &Usage,
) -> Option<Separation> {
    let patch = relaxation.patch();
    let shares = relaxation.shares();
    let (mut pieces, _) = patch.pieces(problem.connectivity, |slot| shares[slot] > params::LEAST_PIECE_SHARE);
    pieces.sort_by_key(|piece| Reverse(piece.len()));
    pieces.truncate(params::MOST_PIECES);
    let stray_cells = pieces.iter().skip(1).map(Vec::len).sum();
    if stray_cells == 0 || score(problem, stray_cells, problem.side() as i32) <= least_score {
        return None;
    }

    let is_violated = |barrier: &Barrier| {
        let slots = barrier.cells.iter().filter_map(|&place| patch.frame.slot(place));
        slots.map(|slot| shares[slot]).sum::<f32>() < params::MOST_CROSSING_MASS
    };
    let groups = groups(problem, patch, &pieces).into_iter().take(params::MOST_TRIED_GROUPS);
    groups.filter(|group| group.score > least_score).find_map(|group| {
        let mut sets = [Vec::new(), Vec::new()];
        for (piece, is_member) in pieces.iter().zip(group.is_member) {
            sets[usize::from(!is_member)].extend(piece);
        }
        let mut gap = Gap::new(patch, problem.connectivity, &sets)?;
        if let Some(barriers) = &mut gap.barriers {
            barriers.retain(|barrier| !domain.barriers().any(|known| known == barrier));
            barriers.iter().find(|barrier| is_violated(barrier))?;
        }
        let zones = gap.zones(patch, problem.numbering);
        Some(Separation { zones, crossing: gap.barriers.map(|barriers| Crossing::new(barriers, usage)) })
    })
}

/// Comparable with that of a cut: what it takes to give up some cells, times what it takes to join them.
fn score(problem: &Problem, cells: usize, gap: i32) -> f64 {
    (cells as f64).powf(params::PIECE_SIZE_POWER) * f64::from(gap) * params::CELLS_PER_GAP_STEP * problem.side()
}

/// The smaller group of each merger in the single-linkage clustering of the pieces, best first.
fn groups(problem: &Problem, patch: &Patch, pieces: &[Vec<usize>]) -> Vec<Group> {
    let mut gaps = Territories::new(patch, problem.connectivity, pieces).gaps();
    // For the pieces that have no way between them.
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

impl Gap {
    /// `None` if a set is empty.
    pub fn new(patch: &Patch, connectivity: Connectivity, sets: &[Vec<usize>; 2]) -> Option<Self> {
        let levels = Territories::new(patch, connectivity, sets).levels();
        let [inner, outer] = sets.each_ref().map(|set| set.iter().map(|&slot| levels[slot]));
        let between = inner.max()?..outer.min()?;
        let has_way_across = between.start > -FAR;
        let barriers = has_way_across.then(|| Barrier::of_levels(patch, &levels, between.clone(), connectivity));
        Some(Self { levels, between, barriers })
    }

    /// The cells on either side, in runs along rows. Each set is within its zone.
    pub fn zones(&self, patch: &Patch, numbering: Numbering) -> [Vec<Range<u32>>; 2] {
        let frame = &patch.frame;
        [-FAR..=self.between.start, self.between.end..=FAR].map(|levels| {
            let is_in_zone = |&slot: &usize| levels.contains(&self.levels[slot]) && patch.is_open(slot);
            let mut runs = Vec::new();
            for mut slots in (0..frame.height()).map(|row| frame.row(row)) {
                while let Some(first) = slots.find(is_in_zone) {
                    let len = 1 + slots.by_ref().take_while(|slot| is_in_zone(slot) || !patch.is_open(*slot)).count();
                    let cell = numbering.cell(frame.place(first));
                    runs.push(cell..cell + len as u32);
                }
            }
            runs
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use ndarray::Array2;

    use super::*;
    use crate::best::search::boxes::patch::{CLOSED, Frame};
    use crate::testing::{connected_sets, for_seeds, pick};

    fn patch_of(is_open: &Array2<bool>) -> Patch {
        let frame = Frame::new([0..is_open.nrows(), 0..is_open.ncols()]);
        let mut weights = vec![CLOSED; frame.slots()];
        for ((row, col), _) in is_open.indexed_iter().filter(|&(_, &is_open)| is_open) {
            weights[frame.slot([row, col]).unwrap()] = 0;
        }
        Patch { frame, weights }
    }

    #[test]
    fn every_region_with_cells_in_both_zones_meets_every_barrier() {
        let crossings = AtomicUsize::new(0);
        for_seeds(200, |rng| {
            let (connectivity, size) = pick(rng, &[(Connectivity::Face, 8), (Connectivity::Full, 5)]);
            let sides = [rng.usize(1..6), rng.usize(3..8)];
            let closed_chance = pick(rng, &[0.0, 0.15, 0.4]);
            let is_open = Array2::from_shape_fn(sides, |_| rng.f32() >= closed_chance);
            let patch = patch_of(&is_open);
            let is_taken: Vec<_> = patch.weights.iter().map(|_| rng.u8(..6) == 0).collect();
            let mut sets = [Vec::new(), Vec::new()];
            for piece in patch.pieces(connectivity, |slot| is_taken[slot]).0 {
                sets[rng.usize(..2)].extend(piece);
            }
            let Some(gap) = Gap::new(&patch, connectivity, &sets) else { return };

            let numbering = Numbering { sides };
            let zones = gap.zones(&patch, numbering);
            let is_in = |zone: &[Range<u32>], place| zone.iter().any(|run| run.contains(&numbering.cell(place)));
            for (set, zone) in sets.iter().zip(&zones) {
                assert!(set.iter().all(|&slot| is_in(zone, patch.frame.place(slot))));
            }
            for region in connected_sets(&is_open, size, connectivity).into_iter().flatten() {
                if zones.iter().all(|zone| region.iter().any(|&place| is_in(zone, place))) {
                    let barriers = gap.barriers.as_ref().expect("a way across");
                    assert!(barriers.iter().all(|barrier| barrier.is_met_by(|place| region.contains(&place))));
                    crossings.fetch_add(1, Ordering::Relaxed);
                }
            }
        });
        assert!(crossings.into_inner() > 10_000);
    }

    #[test]
    fn a_walk_that_a_region_can_hold_whole_has_an_anchor() {
        let patch = patch_of(&Array2::from_elem((9, 9), true));
        let slot = |place| patch.frame.slot(place).unwrap();
        let frame_of_grid = (0..9).flat_map(|line| [[0, line], [8, line], [line, 0], [line, 8]]);
        let sets = [vec![slot([4, 4])], frame_of_grid.map(slot).collect()];
        let barriers = Gap::new(&patch, Connectivity::Face, &sets).unwrap().barriers.unwrap();
        assert!(
            barriers.len() > 1 && barriers.iter().all(|barrier| barrier.is_met_by(|[row, col]| row < 9 && col < 9))
        );
    }

    #[test]
    fn a_diagonal_gap_has_a_barrier_for_each_step_across_it() {
        let patch = patch_of(&Array2::from_elem((8, 8), true));
        let sets = [[1, 1], [4, 6]].map(|place| vec![patch.frame.slot(place).unwrap()]);
        assert_eq!(Gap::new(&patch, Connectivity::Face, &sets).unwrap().barriers.unwrap().len(), 3 + 5);
    }
}
