//! The components of a grid: its bands, labelled side by side and then joined.

use omino_machine::{Buffer, dispatch};

use super::band::{Band, Runs};
use super::keys::Keys;
use super::likeness::Likeness;
use super::link::Linker;
use super::{seams, starts};
use crate::bits::Bits;
use crate::cell::Numbers;
use crate::foreground::{Foreground, Variety};
use crate::topology::Topology;
use crate::{Control, Result};

pub struct Components {
    pub topology: Topology,
    pub control: Control,
    /// The cells that take part.
    pub cells: Bits,
    /// Whether only equal neighbours are joined.
    pub(super) is_keyed: bool,
    /// Kept in Fortran order, where it helps to find first cells.
    pub(super) likeness: Option<Likeness>,
    pub(super) runs: Runs,
    /// The final label for each provisional one.
    pub(super) final_labels: Buffer<u32>,
    /// Final labels go from 1 to this.
    pub count: u32,
}

impl Components {
    /// Joins neighbouring `cells`; if there are `keys`, only those whose keys are equal.
    pub fn new(cells: Bits, keys: Option<&Numbers>, topology: &Topology, control: &Control) -> Result<Self> {
        let Some(keys) = keys else {
            let starts = Runs::room_for_starts(&cells, control)?;
            return Self::join(cells, starts, None, topology, control);
        };
        let keys = Keys { cells: keys, level: control.level() };
        let (likeness, starts) = Likeness::among(&cells, keys, topology, control)?;
        Self::join(cells, starts, Some((keys, likeness)), topology, control)
    }

    /// Joins the neighbours in a foreground that are equal.
    pub fn of_equal_cells(foreground: &Foreground, topology: &Topology) -> Result<Self> {
        let Foreground { grid, control, .. } = foreground;
        if grid.mask.is_none() && foreground.is_plainly_varied() {
            let keys = Keys { cells: &grid.cells, level: control.level() };
            let (likeness, starts, cells) = Likeness::in_foreground(foreground, keys, topology)?;
            return Self::join(cells, starts, Some((keys, likeness)), topology, control);
        }
        // Cells that all have one value need not be compared.
        let (cells, variety) = foreground.cells_and_variety()?;
        Self::new(cells, (variety == Variety::Several).then_some(&grid.cells), topology, control)
    }

    /// Without `values`, the `starts` are still to be written.
    fn join(
        cells: Bits,
        starts: Bits,
        values: Option<(Keys, Likeness)>,
        topology: &Topology,
        control: &Control,
    ) -> Result<Self> {
        let level = control.level();
        let is_keyed = values.is_some();
        let linker = Linker::new(&cells, values.as_ref().map(|(keys, likeness)| (*keys, likeness)), topology);
        let other_bytes = values.as_ref().map_or(0, |(_, likeness)| likeness.bytes());
        let (runs, _) = Runs::new(starts, other_bytes, control, |rows, starts, room| {
            if !is_keyed {
                dispatch!(level, _simd => starts::of_mask(&cells, topology, rows.clone(), starts));
            }
            let mut band = Band::new(rows, starts, level)?;
            band.join_runs(&linker, starts, level, room)?;
            Ok((band, ()))
        })?;
        let (final_labels, count) = seams::final_labels(&runs, &linker, control)?;
        let likeness = values.map(|(_, likeness)| likeness).filter(|_| topology.layout.fortran);
        let topology = topology.clone();
        Ok(Self { topology, control: control.clone(), cells, is_keyed, likeness, runs, final_labels, count })
    }

    /// The final label for each of a band's provisional ones. Entry 0 means nothing.
    pub(super) fn final_labels_of(&self, band: &Band) -> &[u32] {
        &self.final_labels[band.labels_before as usize..][..=band.labels as usize]
    }

    pub fn threads(&self) -> usize {
        self.control.threads_for(self.topology.layout.len())
    }
}
