//! The open cells that are nearest to each of some sets of slots, by steps from cell to cell.

use std::collections::BTreeMap;

use super::patch::{NO_PIECE, Patch};
use crate::Connectivity;

/// The distance where there is no way.
pub const FAR: i32 = 1 << 30;

pub struct Territories<'a> {
    patch: &'a Patch,
    connectivity: Connectivity,
    /// For each slot, the nearest set. Ties go to the earlier one.
    owners: Vec<u32>,
    /// For each slot, from its owner.
    distances: Vec<i32>,
    /// The slots that touch another territory, each with one that it touches.
    borders: Vec<[usize; 2]>,
}

impl<'a> Territories<'a> {
    pub fn new(patch: &'a Patch, connectivity: Connectivity, sets: &[Vec<usize>]) -> Self {
        let mut owners = vec![NO_PIECE; patch.frame.slots()];
        for (owner, set) in sets.iter().enumerate() {
            set.iter().for_each(|&slot| owners[slot] = owner as u32);
        }
        let mut distances = vec![0; owners.len()];
        let mut borders = Vec::new();
        spread(patch, connectivity, sets.concat(), |slot, neighbour| {
            let is_new = owners[neighbour] == NO_PIECE;
            if is_new {
                owners[neighbour] = owners[slot];
                distances[neighbour] = distances[slot] + 1;
            } else if owners[neighbour] != owners[slot] {
                borders.push([slot, neighbour]);
            }
            is_new
        });
        Self { patch, connectivity, owners, distances, borders }
    }

    /// Each pair of sets whose territories touch, with the fewest cells between them. The narrowest come first.
    pub fn gaps(&self) -> Vec<([usize; 2], i32)> {
        let mut gaps = BTreeMap::new();
        for &[one, other] in &self.borders {
            let gap = gaps.entry([one, other].map(|slot| self.owners[slot] as usize)).or_insert(FAR);
            *gap = (*gap).min(self.distances[one] + self.distances[other]);
        }
        let mut gaps = Vec::from_iter(gaps);
        gaps.sort_by_key(|&(_, gap)| gap);
        gaps
    }

    /// For two sets, each slot's distance from the border: from zero down in the first territory, and else from one up.
    pub fn levels(&self) -> Vec<i32> {
        let mut levels: Vec<_> = self.owners.iter().map(|&owner| if owner == 0 { -FAR } else { FAR }).collect();
        let border: Vec<_> = self.borders.iter().map(|&[slot, _]| slot).collect();
        for &slot in &border {
            levels[slot] = self.owners[slot] as i32;
        }
        spread(self.patch, self.connectivity, border, |slot, neighbour| {
            let is_new = levels[neighbour].abs() == FAR;
            if is_new {
                levels[neighbour] = levels[slot] + levels[neighbour].signum();
            }
            is_new
        });
        levels
    }
}

/// Breadth first: gives `reach` each slot with each of its open neighbours, and goes on from those that it says are new.
///
/// A step across a corner adds as much perimeter as two along sides, so it is taken only where they cannot replace it.
#[inline(always)]
fn spread(
    patch: &Patch,
    connectivity: Connectivity,
    mut queue: Vec<usize>,
    mut reach: impl FnMut(usize, usize) -> bool,
) {
    let mut next = 0;
    while let Some(&slot) = queue.get(next) {
        next += 1;
        let ring = patch.frame.ring(slot);
        for side in [0, 2, 4, 6] {
            let may_squeeze = || connectivity == Connectivity::Full && !patch.is_open(ring[(side + 2) % 8]);
            let neighbour = if patch.is_open(ring[side]) || !may_squeeze() { ring[side] } else { ring[side + 1] };
            if patch.is_open(neighbour) && reach(slot, neighbour) {
                queue.push(neighbour);
            }
        }
    }
}
