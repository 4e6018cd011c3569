//! The components of a grid: its bands, labelled side by side and then joined.

use omino_machine::{Buffer, bands, parallel, split_by};

use super::band::{Band, Runs};
use super::keys::Keys;
use super::link::Linker;
use super::seams;
use crate::bits::Bits;
use crate::cell::Numbers;
use crate::topology::Topology;
use crate::{Control, Error, Result};

/// Bands are cut to about this size at most, so that the ids of their runs fit in 32 bits.
const MOST_BAND_CELLS: usize = 1 << 31;

pub struct Components {
    pub topology: Topology,
    pub control: Control,
    /// The cells that take part.
    pub cells: Bits,
    /// Whether only equal neighbours are joined.
    pub(super) is_keyed: bool,
    pub(super) runs: Runs,
    /// The final label for each provisional one.
    pub(super) final_labels: Buffer<u32>,
    /// Final labels go from 1 to this.
    pub count: u32,
}

impl Components {
    /// Joins neighbouring `cells`; if there are `keys`, only those whose keys are equal.
    pub fn new(cells: Bits, keys: Option<&Numbers>, topology: &Topology, control: &Control) -> Result<Self> {
        let len = topology.layout.len();
        let threads = control.threads_for(len);
        let band_rows = bands(cells.rows, threads.max(len / MOST_BAND_CELLS + 1));
        let keys = keys.map(|cells| Keys { cells, level: control.level() });
        let new_linker = || Linker::new(&cells, keys, topology);

        let mut starts = Bits::new(cells.rows, cells.width)?;
        let plane_bytes = size_of_val(&cells.words[..]) + size_of_val(&starts.words[..]);
        // Each band supposes that the others need as much as it does.
        let require_memory =
            |bytes: usize| control.require_memory(plane_bytes + bytes * band_rows.len(), "finding the regions");
        let band_starts = split_by(&mut starts.words, band_rows.iter().map(|rows| rows.len() * cells.stride));
        let bands = parallel(threads, band_rows.iter().cloned().zip(band_starts), |(rows, starts)| {
            Band::new(&mut new_linker(), rows, starts, control, &require_memory)
        });
        let mut bands = bands.into_iter().collect::<Result<Vec<_>>>()?;

        let mut labels = 0u32;
        for band in &mut bands {
            band.labels_before = labels;
            labels = labels.saturating_add(band.labels);
            if labels == u32::MAX {
                return Err(Error::Limit("the grid has 2^32 regions or more".into()));
            }
        }
        let runs = Runs { starts, bands };
        let (final_labels, count) = seams::final_labels(&runs, &mut new_linker(), control)?;
        let is_keyed = keys.is_some();
        Ok(Self { topology: topology.clone(), control: control.clone(), cells, is_keyed, runs, final_labels, count })
    }

    /// The final label for each of a band's provisional ones. Entry 0 means nothing.
    pub(super) fn final_labels_of(&self, band: &Band) -> &[u32] {
        &self.final_labels[band.labels_before as usize..][..=band.labels as usize]
    }

    pub(super) fn threads(&self) -> usize {
        self.control.threads_for(self.topology.layout.len())
    }
}
