//! Lists which ids of an image are neighbours.

use std::borrow::Cow;

use omino_machine::{bands, parallel};

use crate::bits::{fibonacci_hash, ones};
use crate::cell::Numbers;
use crate::runs::Keys;
use crate::runs::words::WORD;
use crate::topology::Topology;
use crate::{Control, Result};

/// The id of all that lies beyond the border.
const OUTSIDE: u32 = 0;
/// For the list, and the shorter ones that are made from it.
const BYTES_PER_EDGE: usize = 48;
/// Memory is checked once a list is this long, and again whenever it has grown by half.
const EDGES_BEFORE_FIRST_CHECK: usize = 1 << 16;
/// The cache of recent edges has 2 to this power entries, which take 64 KiB.
const RECENT_BITS: u32 = 13;

/// Each pair of different ids that touch, some more than once. Beyond the border lies id 0.
pub fn edges(ids: &[u32], topology: &Topology, control: &Control) -> Result<Vec<[u32; 2]>> {
    let threads = control.threads_for(size_of_val(ids));
    let numbers = Numbers::U32(Cow::Borrowed(ids));
    let keys = Keys { cells: &numbers, level: control.level() };
    let lists = parallel(threads, bands(topology.layout.rows(), threads), |rows| -> Result<_> {
        let mut edges = Edges::new();
        let mut equal = vec![0; topology.layout.width().div_ceil(WORD)];
        let mut next_check = EDGES_BEFORE_FIRST_CHECK;
        for row in rows {
            edges.add_border(ids, row, topology);
            edges.add_earlier_neighbours(ids, keys, row, topology, &mut equal);
            if edges.list.len() > next_check {
                next_check = edges.list.len() * 3 / 2;
                control.require_memory(size_of_val(ids) + BYTES_PER_EDGE * next_check * threads, "filling by value")?;
            }
        }
        Ok(edges.list)
    });
    let mut all = Edges::new();
    for pair in topology.wrapped_pairs() {
        all.add(pair.map(|offset| ids[offset]));
    }
    for list in lists {
        all.list.append(&mut list?);
    }
    Ok(all.list)
}

/// A long border repeats one edge, so recent edges are remembered and not listed again.
struct Edges {
    list: Vec<[u32; 2]>,
    recent: Vec<u64>,
}

impl Edges {
    fn new() -> Self {
        Self { list: Vec::new(), recent: vec![0; 1 << RECENT_BITS] }
    }

    fn add_border(&mut self, ids: &[u32], row: usize, topology: &Topology) {
        let [_, height, width] = topology.layout.sides;
        let ids = &ids[row * width..][..width];
        if topology.is_border(0, row / height) || topology.is_border(1, row % height) {
            for &id in ids {
                self.add([OUTSIDE, id]);
            }
        } else if topology.is_border(2, 0) {
            self.add([OUTSIDE, ids[0]]);
            self.add([OUTSIDE, ids[width - 1]]);
        }
    }

    /// Adds the edges from a row's cells to their neighbours that come earlier in memory. `equal` is scratch space.
    fn add_earlier_neighbours(&mut self, ids: &[u32], keys: Keys, row: usize, topology: &Topology, equal: &mut [u64]) {
        let [_, height, width] = topology.layout.sides;
        let line = row % height;
        for &[slices, lines, cols] in &topology.steps[..topology.steps.len() / 2] {
            let Some(other_row) = row.checked_add_signed(slices * height as isize + lines) else { continue };
            if line.wrapping_add_signed(lines) >= height {
                continue;
            }
            let here = row * width + usize::from(cols < 0);
            let there = other_row * width + usize::from(cols > 0);
            let len = width - cols.unsigned_abs();
            keys.compare([here, there], len, equal);
            for (word, &equal) in equal.iter().enumerate() {
                for col in ones(!equal).map(|bit| WORD * word + bit).take_while(|&col| col < len) {
                    self.add([ids[here + col], ids[there + col]]);
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, [one, other]: [u32; 2]) {
        let key = u64::from(one.min(other)) << u32::BITS | u64::from(one.max(other));
        let previous = std::mem::replace(&mut self.recent[fibonacci_hash(key, RECENT_BITS)], key);
        if previous != key && one != other {
            self.list.push([one, other]);
        }
    }
}
