//! The states of the frontier, and how taking or skipping the next cell changes them.
//!
//! The frontier is a row of *slots*: the cells already decided that still have a neighbour to come. A state is which
//! slots are occupied, and how their runs are joined behind the frontier. Those joins never cross, so `r` runs have
//! Catalan(`r`) partitions, and a state's index is its occupancy's first index plus its partition's rank: no hashing.
//! A transition changes ranks in a way that depends only on a few slots round the cell, so few small maps
//! serve all states.

use std::ops::Range;

use crate::bits::ones;

/// More would overflow ranks, and any memory.
pub const MOST_SLOTS: usize = 20;
/// The rank of no state: part of the region was left behind.
pub const DEAD: u16 = u16::MAX;
/// With no slot occupied, rank 0 has not begun a region, and this rank has completed one.
pub const FINISHED: u16 = 1;
/// Four bits each for the runs, those before the cell and the slots near it, and one for the end of a row.
const KINDS: usize = 1 << 13;
/// A partition has this many bits for the block of each run.
const BLOCK_BITS: u32 = 4;

/// The slots for a strip of this width. Diagonal neighbours need one more, for the cell above and to the left.
#[derive(Clone, Copy)]
pub struct Slots {
    pub width: usize,
    pub diagonal: bool,
}

impl Slots {
    pub fn count(self) -> usize {
        self.width + usize::from(self.diagonal)
    }

    /// About how many states a column has: a Motzkin number, and more where the row's step splits a run.
    pub fn states(self) -> f64 {
        const SPLIT_RUN_FACTOR: f64 = 1.35;
        let mut before = 1.0;
        let mut motzkin = 1.0;
        for n in (2..self.count() as u32 + 2).map(f64::from) {
            let next = ((2.0 * n + 1.0) * motzkin + (3.0 * n - 3.0) * before) / (n + 2.0);
            before = motzkin;
            motzkin = next;
        }
        if self.diagonal { motzkin } else { motzkin * SPLIT_RUN_FACTOR }
    }

    /// The cell in column `col` replaces slot `col`.
    pub fn after(self, occupancy: u32, col: usize, take: bool) -> u32 {
        let replaced = occupancy & !(1 << col) | u32::from(take) << col;
        if self.ends_row(col) { replaced << 1 & ((1 << self.count()) - 1) } else { replaced }
    }

    /// Whether the slots move along after this column, to make room for the next row's first.
    fn ends_row(self, col: usize) -> bool {
        self.diagonal && col + 1 == self.width
    }

    /// The slots that the cell in a column touches.
    fn touched(self, col: usize) -> u32 {
        let from_left_neighbour = if self.diagonal { 0b1111 } else { 0b11 };
        from_left_neighbour << col >> 1
    }

    /// The first slot of each run. Slots `col - 1` and `col` lie in different rows, and meet only at a corner.
    fn starts(self, occupancy: u32, col: usize) -> u32 {
        let row_break = u32::from(!self.diagonal) << col;
        let continuing = occupancy << 1 & !row_break;
        occupancy & !continuing
    }

    /// Occupancies of one kind, a number below [`KINDS`], have the same maps of ranks.
    fn kind(self, occupancy: u32, col: usize) -> usize {
        let starts = self.starts(occupancy, col);
        let runs_before = (starts & ((1 << col) - 1)).count_ones();
        let near_slots = if self.diagonal { 0b1111 } else { 0b111 };
        let near = occupancy << 1 >> col & near_slots;
        (starts.count_ones() << 9 | runs_before << 5 | near << 1 | u32::from(self.ends_row(col))) as usize
    }
}

struct Column {
    /// The first state of each occupancy, and then the number of states.
    firsts: Vec<u32>,
    /// For each occupancy, where its maps for skipping and taking begin.
    maps: Vec<[u32; 2]>,
}

pub struct Automaton {
    pub slots: Slots,
    columns: Vec<Column>,
    maps: Vec<u16>,
}

/// Where the states of one occupancy go.
pub struct Transition<'a> {
    pub occupancy: u32,
    /// The states of that occupancy, in the next column.
    pub states: Range<usize>,
    /// The new rank of each rank.
    pub ranks: &'a [u16],
}

impl Transition<'_> {
    #[inline(always)]
    pub fn target(&self, rank: usize) -> Option<usize> {
        let new_rank = self.ranks[rank];
        (new_rank != DEAD).then(|| self.states.start + usize::from(new_rank))
    }
}

impl Automaton {
    pub fn bytes(slots: Slots) -> usize {
        /// For the maps and the partitions, which are fewer than the occupancies.
        const SHARED_BYTES: usize = 256;
        let column_bytes = size_of::<u32>() + size_of::<[u32; 2]>();
        (column_bytes * slots.width + SHARED_BYTES) << slots.count()
    }

    /// The rank of the state of an occupancy that is one whole region.
    pub fn rank_of_whole(occupancy: u32) -> usize {
        if occupancy == 0 { FINISHED.into() } else { 0 }
    }

    pub fn new(slots: Slots) -> Self {
        let partitions = partitions(slots.count() / 2 + 1);
        let mut columns = Vec::new();
        let mut maps = Vec::new();
        let mut maps_of_kind = vec![None; KINDS];
        for col in 0..slots.width {
            let mut column = Column { firsts: vec![0], maps: Vec::with_capacity(1 << slots.count()) };
            for occupancy in 0..1 << slots.count() {
                let runs = slots.starts(occupancy, col).count_ones();
                let ranks = if runs == 0 { 2 } else { partitions[runs as usize].len() };
                column.firsts.push(column.firsts[occupancy as usize] + ranks as u32);
                column.maps.push(*maps_of_kind[slots.kind(occupancy, col)].get_or_insert_with(|| {
                    [false, true].map(|take| {
                        maps.extend((0..ranks).map(|rank| next_rank(slots, &partitions, col, occupancy, rank, take)));
                        (maps.len() - ranks) as u32
                    })
                }));
            }
            columns.push(column);
        }
        Self { slots, columns, maps }
    }

    pub fn states_in(&self, col: usize) -> usize {
        self.columns[col].firsts[1 << self.slots.count()] as usize
    }

    #[inline(always)]
    pub fn states(&self, col: usize, occupancy: u32) -> Range<usize> {
        let firsts = &self.columns[col].firsts[occupancy as usize..];
        firsts[0] as usize..firsts[1] as usize
    }

    #[inline(always)]
    pub fn follow(&self, col: usize, occupancy: u32, take: bool) -> Transition<'_> {
        let next_col = if col + 1 == self.slots.width { 0 } else { col + 1 };
        let after = self.slots.after(occupancy, col, take);
        let map = self.columns[col].maps[occupancy as usize][usize::from(take)] as usize;
        Transition {
            occupancy: after,
            states: self.states(next_col, after),
            ranks: &self.maps[map..][..self.states(col, occupancy).len()],
        }
    }
}

/// For each number of runs, its partitions that do not cross, in order. A partition is four bits a run, first run
/// highest, and its blocks are numbered as they appear. So rank 0 joins every run.
fn partitions(most_runs: usize) -> Vec<Vec<u64>> {
    // Each has a bit for the blocks that a next run may join, and one for a new block.
    let mut level = vec![(0u64, 1u64)];
    let mut all = vec![vec![0]];
    for _ in 0..most_runs {
        let extend = |&(partition, choices): &(u64, u64)| {
            let new = choices.ilog2() as usize;
            ones(choices).map(move |block| {
                // Joining a block shuts in every later one.
                let unused = if block == new { new + 1 } else { new };
                let up_to_block = (2 << block) - 1;
                (partition << BLOCK_BITS | block as u64, choices & up_to_block | 1 << unused)
            })
        };
        level = level.iter().flat_map(extend).collect();
        all.push(level.iter().map(|&(partition, _)| partition).collect());
    }
    all
}

/// One transition, worked out by giving every slot its block.
fn next_rank(slots: Slots, partitions: &[Vec<u64>], col: usize, occupancy: u32, rank: usize, take: bool) -> u16 {
    if occupancy == 0 {
        return if take && rank == FINISHED.into() { DEAD } else { rank as u16 };
    }
    let starts = slots.starts(occupancy, col);
    let partition = partitions[starts.count_ones() as usize][rank];
    // Each slot has a set of the old blocks, a bit for each, which grows as they are joined.
    let mut blocks = [0u16; MOST_SLOTS + 1];
    for slot in ones(occupancy.into()) {
        let later_runs = (starts >> slot >> 1).count_ones();
        let block = partition >> (BLOCK_BITS * later_runs) & ((1 << BLOCK_BITS) - 1);
        blocks[slot] = 1 << block;
    }
    let union = |blocks: &[u16], slots: u32| ones(slots.into()).fold(0, |union, slot| union | blocks[slot]);
    let mut all_blocks = union(&blocks, occupancy);
    if take {
        const NEW_BLOCK: u16 = 1 << 15;
        let joined = union(&blocks, slots.touched(col) & occupancy) | NEW_BLOCK;
        for block in blocks.iter_mut().filter(|block| **block & joined != 0) {
            *block = joined;
        }
        blocks[col] = joined;
        all_blocks |= joined;
    }
    blocks.rotate_right(slots.ends_row(col).into());

    let after = slots.after(occupancy, col, take);
    let has_left_a_block = union(&blocks, after) != all_blocks;
    if has_left_a_block {
        let was_whole = after == 0 && partition == 0;
        return if was_whole { FINISHED } else { DEAD };
    }
    let starts = slots.starts(after, (col + 1) % slots.width);
    let partition = numbered_as_they_appear(ones(starts.into()).map(|slot| blocks[slot]));
    partitions[starts.count_ones() as usize].binary_search(&partition).map_or(DEAD, |rank| rank as u16)
}

/// The partition of runs that have these blocks.
fn numbered_as_they_appear(blocks: impl Iterator<Item = u16>) -> u64 {
    let mut seen = [0; 1 << BLOCK_BITS];
    let mut count = 0;
    let mut partition = 0;
    for block in blocks {
        let number = seen[..count].iter().position(|&known| known == block).unwrap_or(count);
        if number == count {
            seen[count] = block;
            count += 1;
        }
        partition = partition << BLOCK_BITS | number as u64;
    }
    partition
}
