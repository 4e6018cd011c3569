//! Counts values of any type. A small cache adds up those that recur, and sorting merges what falls out of it.

use std::cmp::Ordering;

use crate::Result;
use crate::bits::{fibonacci_hash, ones};
use crate::cell::{Number, to_raw};
use crate::runs::words::WORD;

/// The cache has at most 2 to this power entries, which fit in the second level of the processor's.
const CACHE_BITS: u32 = 14;
/// A shorter list is not worth merging.
const LEAST_TO_MERGE: usize = 1 << 16;

pub struct Frequencies<T> {
    /// An entry whose count is 0 is empty.
    cache: Vec<(T, u64)>,
    /// A value may be here more than once.
    list: Vec<(T, u64)>,
    /// The list is merged once it is this long.
    next_merge: usize,
}

impl<T: Number> Frequencies<T> {
    /// For at most so many values.
    pub fn new(values: usize) -> Self {
        let entries = values.next_power_of_two().min(1 << CACHE_BITS);
        Self { cache: vec![(T::default(), 0); entries], list: Vec::new(), next_merge: LEAST_TO_MERGE }
    }

    /// Counts each cell whose column is `step` times that of a mark.
    pub fn add_marked(&mut self, cells: &[T], step: usize, marks: &[u64]) {
        let cache = &mut self.cache[..];
        let last_entry = cache.len() - 1;
        for (cells, &marks) in cells.chunks(WORD * step).zip(marks) {
            for bit in ones(marks) {
                let cell = cells[bit * step];
                let entry = &mut cache[fibonacci_hash(to_raw(cell), CACHE_BITS) & last_entry];
                if entry.0 != cell {
                    self.list.push(std::mem::replace(entry, (cell, 0)));
                }
                entry.1 += 1;
            }
        }
    }

    pub fn append(&mut self, value: T, count: u64) {
        self.list.push((value, count));
    }

    /// Keeps the list from growing far beyond the number of values. Fails if there is no `room` for that many bytes.
    pub fn tidy(&mut self, room: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        /// Merging more often would sort each of many values more than about once.
        const GROWTH: usize = 4;
        if self.list.len() < self.next_merge {
            return Ok(());
        }
        self.list.sort_unstable_by(by_value);
        merge_equal(&mut self.list);
        self.next_merge = self.next_merge.max(GROWTH * self.list.len());
        if room(self.next_merge * size_of::<(T, u64)>()).is_err() {
            self.next_merge = self.list.len() + self.list.len() / GROWTH;
        }
        room(self.next_merge * size_of::<(T, u64)>())
    }

    /// Each value that occurs, in ascending order, with its count.
    pub fn into_sorted(mut self) -> Vec<(T, u64)> {
        self.list.extend(self.cache.into_iter().filter(|&(_, count)| count > 0));
        self.list.sort_unstable_by(by_value);
        merge_equal(&mut self.list);
        self.list
    }

    /// One such list from several.
    pub fn merge(sorted: Vec<Vec<(T, u64)>>) -> Vec<(T, u64)> {
        let mut all: Vec<_> = sorted.into_iter().flatten().collect();
        // A stable sort merges the parts that are in order.
        all.sort_by(by_value);
        merge_equal(&mut all);
        all
    }
}

fn by_value<T: Number>(one: &(T, u64), other: &(T, u64)) -> Ordering {
    one.0.partial_cmp(&other.0).unwrap_or(Ordering::Equal)
}

fn merge_equal<T: Number>(sorted: &mut Vec<(T, u64)>) {
    sorted.retain(|&(_, count)| count > 0);
    sorted.dedup_by(|later, earlier| {
        let are_equal = later.0 == earlier.0;
        if are_equal {
            earlier.1 += later.1;
        }
        are_equal
    });
}
