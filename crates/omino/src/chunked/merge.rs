//! Numbers the regions of the whole grid by their first cells, or measures them.

use super::join::{Joined, join};
use super::mosaic::Mosaic;
use super::summary::{RawCell, from_raw, several_walls};
use crate::cell::{Number, Numbers, with_numbers};
use crate::measure::{Table, circular};
use crate::{Grid, Measures, Result};

/// What the chunks need to know of each other, to label or to fill.
pub struct Numbering {
    /// The shares of all chunks: for each its parts' labels, 0 if removed, and then its ranges' first labels.
    pub labels: Vec<u64>,
    /// Where each chunk's share begins, and then the end.
    pub starts: Vec<usize>,
    /// When labelling, the number of regions.
    pub count: u64,
    /// When filling a mask, the value of its walls.
    pub wall: RawCell,
}

/// The result of measuring. Summaries do not say what type the cells have.
pub struct Measured {
    pub(super) measures: Measures,
    /// Each region's first cell.
    pub(super) values: Vec<RawCell>,
}

impl Measured {
    /// As [`Table::of_regions`]. `like` is any grid whose cells have the chunks' type.
    pub fn into_table(self, like: &Grid) -> Table {
        fn typed<T: Number>(_: &[T], values: &[RawCell]) -> Numbers<'static> {
            T::wrap(values.iter().map(|&raw| from_raw(raw)).collect())
        }
        let values = with_numbers!(&like.cells, cells => typed(cells, &self.values));
        Table::of_measures(self.measures, values)
    }
}

impl Mosaic {
    /// Merges the summaries of all chunks, to label or to fill.
    pub fn number(&self, summaries: &[&[u8]]) -> Result<Numbering> {
        let joined = join(summaries, &self.topology)?;
        let wall = joined.walls.first().copied().unwrap_or(0);
        if joined.walls.iter().any(|&other| other != wall) {
            return Err(several_walls());
        }
        let (first_labels, count) = self.first_labels(&joined);
        let (of_regions, of_ranges) = first_labels.split_at(joined.regions.len());
        let mut of_parts = joined.region_of_part.iter().map(|&region| of_regions[region as usize]);
        let mut of_ranges = of_ranges.iter();

        let mut labels = Vec::with_capacity(of_parts.len() + of_ranges.len());
        let mut starts = vec![0];
        for counts in &joined.counts {
            labels.extend(of_parts.by_ref().take(counts.parts));
            labels.extend(of_ranges.by_ref().take(counts.ranges));
            starts.push(labels.len());
        }
        Ok(Numbering { labels, starts, count, wall })
    }

    /// The label of each region, or 0 if it is removed, then the first label of each range; and the last label of all.
    fn first_labels(&self, joined: &Joined) -> (Vec<u64>, u64) {
        let len = joined.regions.len() + joined.ranges.len();
        // A first cell, the labels that are needed from there on, and a place in the result.
        let mut requests = Vec::with_capacity(len);
        for (index, region) in joined.regions.iter().enumerate() {
            if self.keeps(region) {
                requests.push((region.extent.first_cell(), 1, index));
            }
        }
        for (index, range) in joined.ranges.iter().enumerate() {
            requests.push((range.first_cell, range.regions, joined.regions.len() + index));
        }
        requests.sort_unstable_by_key(|&(first_cell, ..)| first_cell);

        let mut first_labels = vec![0; len];
        let mut count = 0;
        for (_, needed, index) in requests {
            first_labels[index] = count + 1;
            count += needed;
        }
        (first_labels, count)
    }

    /// Merges the summaries of all chunks, to measure.
    pub fn measure(&self, summaries: &[&[u8]]) -> Result<Measured> {
        let Joined { regions, region_of_part, directions, .. } = join(summaries, &self.topology)?;
        let mut order: Vec<_> = (0..regions.len()).filter(|&region| self.keeps(&regions[region])).collect();
        order.sort_unstable_by_key(|&region| regions[region].extent.first_cell());
        let mut measures = Measures::new(order.iter().map(|&region| &regions[region].extent), &self.topology)?;
        let wrapped_axes = self.topology.wrapped_axes().count();
        for (place, axis) in self.topology.wrapped_axes().enumerate() {
            let mut sums = vec![[0; 2]; regions.len()];
            for (&region, of_part) in region_of_part.iter().zip(directions.chunks_exact(wrapped_axes)) {
                circular::add(&mut sums[region as usize], &of_part[place]);
            }
            measures.wrap(axis, order.iter().map(|&region| sums[region]));
        }
        let values = order.iter().map(|&region| regions[region].value).collect();
        Ok(Measured { measures, values })
    }
}
