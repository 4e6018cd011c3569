//! Cuts a tree down to its heaviest subtree of the region's size that keeps the root.
//!
//! Branches are first ordered by their mean weight (Horn, 1972), and all but a little more than the size is dropped.
//! A knapsack over the preorder then chooses the rest exactly, in time size x surplus.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::grow::TreeCell;
use crate::best::search::instance::Instance;
use crate::best::search::params;

const END_OF_LIST: u32 = u32::MAX;
/// The loss of a cut that cannot be made. Adding weights to it does not overflow.
const IMPOSSIBLE: i64 = i64::MAX / 2;

/// The cells beyond the size that the knapsack chooses among.
fn surplus(size: usize) -> usize {
    (params::KNAPSACK_ENTRIES / size).min(params::MOST_KNAPSACK_SURPLUS)
}

pub fn table_bytes(size: usize, cells: usize) -> usize {
    let rows = (size + surplus(size)).min(cells) + 1;
    let cols = surplus(size).min(cells) + 1;
    size_of::<i64>() * rows * cols
}

#[derive(Default)]
pub struct Trimmer {
    /// In row `rank` and column `cut`: the least weight lost in cutting that many cells from that rank on.
    losses: Vec<i64>,
}

/// A cell with all its descendants.
#[derive(Clone, Copy, Default)]
struct Subtree {
    top_cell: u32,
    len: usize,
    weight: i64,
}

impl Trimmer {
    pub fn best_subtree(&mut self, instance: &Instance, tree: &[TreeCell]) -> Vec<u32> {
        let kept = densest_first(instance, tree, instance.size + surplus(instance.size));
        let subtrees = subtrees_in_preorder(instance, tree, &kept);
        let to_cut = subtrees.len() - instance.size;
        let width = to_cut + 1;
        self.fill_table(&subtrees, width);

        let mut cells = vec![tree[0].cell];
        let mut rank = 1;
        let mut cut = to_cut;
        while let Some(subtree) = subtrees.get(rank) {
            let is_kept = self.losses[rank * width + cut] == self.losses[(rank + 1) * width + cut];
            if is_kept {
                cells.push(subtree.top_cell);
                rank += 1;
            } else {
                rank += subtree.len;
                cut -= subtree.len;
            }
        }
        cells
    }

    /// At each rank, either the cell stays, or its whole subtree goes.
    fn fill_table(&mut self, subtrees: &[Subtree], width: usize) {
        let end = subtrees.len() * width;
        self.losses.resize(self.losses.len().max(end + width), 0);
        self.losses[end..][..width].fill(IMPOSSIBLE);
        self.losses[end] = 0;
        for (rank, subtree) in subtrees.iter().enumerate().skip(1).rev() {
            let (row, later_rows) = self.losses[rank * width..].split_at_mut(width);
            row.copy_from_slice(&later_rows[..width]);
            let row_after_subtree = &later_rows[(subtree.len - 1) * width..];
            for (loss, later_loss) in row.iter_mut().skip(subtree.len).zip(row_after_subtree) {
                *loss = (*loss).min(later_loss + subtree.weight);
            }
        }
    }
}

/// The subtree of each kept cell, within the kept cells. Those are places in the tree, with parents first.
fn subtrees_in_preorder(instance: &Instance, tree: &[TreeCell], kept: &[usize]) -> Vec<Subtree> {
    let mut by_place = vec![Subtree::default(); tree.len()];
    for &place in kept.iter().rev() {
        let TreeCell { cell, parent } = tree[place];
        let below = by_place[place];
        let subtree = Subtree { top_cell: cell, len: below.len + 1, weight: below.weight + instance.weight(cell) };
        by_place[place] = subtree;
        if place > 0 {
            by_place[parent as usize].len += subtree.len;
            by_place[parent as usize].weight += subtree.weight;
        }
    }

    let mut preorder = vec![by_place[0]; kept.len()];
    let mut next_child_rank = vec![1; tree.len()];
    for &place in &kept[1..] {
        let parent = tree[place].parent as usize;
        let rank = next_child_rank[parent];
        preorder[rank] = by_place[place];
        next_child_rank[parent] += by_place[place].len;
        next_child_rank[place] = rank + 1;
    }
    preorder
}

/// Cells that are to be taken in a row, as a linked list of places in the tree. It is stored at its first place.
#[derive(Clone, Copy)]
struct Group {
    weight: i64,
    len: u32,
    last: u32,
    /// The place after this one, in whichever list holds it.
    next: u32,
    /// The group that this one was appended to; its own place until then.
    joined: u32,
}

impl Group {
    /// Weights are not negative, so the bits of their mean order as the mean does.
    fn density(&self) -> u64 {
        (self.weight as f64 / f64::from(self.len)).to_bits()
    }
}

/// The first `count` places, in an order in which parents come first and dense branches early.
///
/// The densest group is appended to the group that holds its parent, until the root's group is long enough.
fn densest_first(instance: &Instance, tree: &[TreeCell], count: usize) -> Vec<usize> {
    if tree.len() <= count {
        return (0..tree.len()).collect();
    }
    let alone = |(tree_cell, place): (&TreeCell, u32)| Group {
        weight: instance.weight(tree_cell.cell),
        len: 1,
        last: place,
        next: END_OF_LIST,
        joined: place,
    };
    let mut groups: Vec<Group> = tree.iter().zip(0..).map(alone).collect();
    let below_root = groups.iter().zip(0..).skip(1);
    let mut heap: BinaryHeap<(u64, Reverse<u32>)> =
        below_root.map(|(group, place)| (group.density(), Reverse(place))).collect();

    while (groups[0].len as usize) < count {
        let Some((density, Reverse(place))) = heap.pop() else { break };
        let group = groups[place as usize];
        let is_stale = group.joined != place || group.density() != density;
        if is_stale {
            continue;
        }
        let above = group_of(&mut groups, tree[place as usize].parent);
        let last_above = groups[above as usize].last;
        groups[last_above as usize].next = place;
        groups[place as usize].joined = above;
        let joined = &mut groups[above as usize];
        joined.weight += group.weight;
        joined.len += group.len;
        joined.last = group.last;
        if above > 0 {
            heap.push((joined.density(), Reverse(above)));
        }
    }
    std::iter::successors(Some(0), |&place: &usize| Some(groups.get(place)?.next as usize)).take(count).collect()
}

/// The find of union-find, with path halving.
fn group_of(groups: &mut [Group], mut place: u32) -> u32 {
    while groups[place as usize].joined != place {
        let joined = groups[place as usize].joined;
        let beyond = groups[joined as usize].joined;
        groups[place as usize].joined = beyond;
        place = beyond;
    }
    place
}
