//! Components that are values: the runs of each value share a label, whether or not they touch.
//!
//! A hash table in each band takes the place of linking, so memory grows with the values that occur, not with their size.

use omino_machine::Buffer;
use rustc_hash::FxHashMap;

use super::band::{Band, Room, Runs};
use super::components::Components;
use super::forest::Forest;
use super::keys::Keys;
use super::starts;
use crate::bits::Bits;
use crate::cell::Numbers;
use crate::topology::Topology;
use crate::{Control, Result};

/// For its place in a hash table that may be half empty, and in the lists.
const BYTES_PER_VALUE: usize = 64;
/// A row with no more runs is labelled before memory is checked.
const UNCHECKED_RUNS: usize = 1 << 14;

/// A value in one band. They sort by slice, if slices are separate, and then by value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    slice: u32,
    key: u64,
    provisional: u32,
}

impl Components {
    /// A component for each value among `cells`, in each slice if slices are separate; and those components in order.
    pub fn of_values(
        cells: Bits,
        values: &Numbers,
        topology: &Topology,
        control: &Control,
    ) -> Result<(Self, Vec<u32>)> {
        let keys = Keys { cells: values, level: control.level() };
        let starts = Runs::room_for_starts(&cells, control)?;
        let (runs, by_band) = Runs::new(starts, 0, control, |rows, starts, room| {
            let mut labeller = Labeller::new(keys, topology);
            for (row, starts) in rows.clone().zip(starts.chunks_exact_mut(cells.stride)) {
                starts::of_equal_cells(keys, row..row + 1, cells.width, cells.row(row), starts);
                labeller.add_row(row, starts, room)?;
            }
            let mut band = Band::new(rows, starts, control.level())?;
            band.labels = labeller.found.len() as u32;
            band.provisional = labeller.provisional.into();
            Ok((band, labeller.found))
        })?;
        let mut occurrences = Vec::new();
        for (band, found) in runs.bands.iter().zip(by_band) {
            let in_grid =
                |found: Occurrence| Occurrence { provisional: band.labels_before + found.provisional, ..found };
            occurrences.extend(found.into_iter().map(in_grid));
        }
        occurrences.sort_unstable();

        let mut final_labels = Buffer::zeroed(occurrences.len() + 1)?;
        let mut order = Vec::new();
        for alike in occurrences.chunk_by(|one, other| (one.slice, one.key) == (other.slice, other.key)) {
            let first = alike[0].provisional;
            order.push(first);
            for occurrence in alike {
                final_labels[occurrence.provisional as usize] = first;
            }
        }
        let count = Forest(&mut final_labels).number();
        for first in &mut order {
            *first = final_labels[*first as usize];
        }
        let topology = topology.clone();
        let control = control.clone();
        Ok((Self { topology, control, cells, is_keyed: true, likeness: None, runs, final_labels, count }, order))
    }
}

/// Labels the runs of one band, each row while its cells are still in the cache.
struct Labeller<'a> {
    keys: Keys<'a>,
    topology: &'a Topology,
    label_of: FxHashMap<u64, u32>,
    found: Vec<Occurrence>,
    /// As [`Band::provisional`].
    provisional: Vec<u32>,
    row_keys: Vec<u64>,
    /// Memory is checked again once the band needs this many bytes.
    next_check: usize,
}

impl<'a> Labeller<'a> {
    fn new(keys: Keys<'a>, topology: &'a Topology) -> Self {
        Self {
            keys,
            topology,
            label_of: FxHashMap::default(),
            found: Vec::new(),
            provisional: vec![0],
            row_keys: Vec::new(),
            next_check: 0,
        }
    }

    fn add_row(&mut self, row: usize, starts: &[u64], room: Room) -> Result<()> {
        let [_, height, width] = self.topology.layout.sides;
        let slice = if self.topology.is_planar() { (row / height) as u32 } else { 0 };
        if self.found.last().is_some_and(|last| last.slice != slice) && !self.label_of.is_empty() {
            self.label_of = FxHashMap::default();
        }
        // A row may be most of the grid.
        let runs: usize = starts.iter().map(|starts| starts.count_ones() as usize).sum();
        if runs > UNCHECKED_RUNS {
            room(runs * (size_of::<u64>() + size_of::<u32>()))?;
        }
        self.row_keys.clear();
        self.keys.of_marked(row * width, starts, &mut self.row_keys);
        self.provisional.extend(self.row_keys.iter().map(|&key| {
            *self.label_of.entry(key).or_insert_with(|| {
                let provisional = self.found.len() as u32 + 1;
                self.found.push(Occurrence { slice, key, provisional });
                provisional
            })
        }));
        let bytes = BYTES_PER_VALUE * self.found.len() + size_of_val(&self.provisional[..]);
        if bytes > self.next_check {
            self.next_check = bytes + bytes / 2;
            room(bytes)?;
        }
        Ok(())
    }
}
