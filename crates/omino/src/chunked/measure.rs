//! Measures objects from sums over their parts. Where sums are not enough, chunks send their parts' runs instead.

use bytemuck::Zeroable;

use super::chunk::Chunk;
use super::join::{Joined, join};
use super::mosaic::{Job, Mosaic};
use super::summary::{PartSpan, Summary};
use crate::cell::{Number, Numbers, RawCell, from_raw, with_numbers};
use crate::error::require;
use crate::measure::{Figures, Found, Intensities, Measures, Moments, Objects, Request, Table, circular};
use crate::measure::{Property, Statistics, WeightedSums, perimeter};
use crate::{Error, Grid, Result};

impl Chunk<'_> {
    pub(super) fn add_measures(&self, summary: &mut Summary, request: &Request, layers: &[&Grid]) -> Result<()> {
        let whole = &self.mosaic.topology;
        self.add_directions(summary)?;
        require!(layers.len() == request.are_floats.len(), "each chunk needs its part of each intensity");
        if !request.needs_runs(whole) {
            return Ok(());
        }
        let origin = self.narrow_origin();
        let number_of = |component| self.part_of(component).map_or(0, |part| part + 1);
        let parts = Objects::of_components(&self.components, self.parts.len(), number_of)?;
        if request.adds_up(whole) {
            if request.any(Property::needs_sides) {
                summary.sides = parts.map(|_, spans| perimeter::sides(spans, &parts.topology))?;
            }
            if request.any(Property::needs_moments) {
                summary.moments = parts.map(|_, spans| Moments::of(spans, origin))?;
            }
        } else {
            for part in 0..parts.len() {
                let placed =
                    parts.get(part).iter().map(|span| PartSpan { part: part as u32, span: span.placed(origin) });
                summary.spans.extend(placed);
            }
        }
        let of_layer = |layer: &&Grid| Intensities::of(&parts, layer, request, origin, whole);
        let layers = layers.iter().map(of_layer).collect::<Result<Vec<_>>>()?;
        for part in 0..parts.len() {
            summary.statistics.extend(layers.iter().map(|layer| layer.statistics[part]));
            summary.weighted.extend(layers.iter().filter_map(|layer| layer.weighted.get(part)));
        }
        Ok(())
    }

    fn add_directions(&self, summary: &mut Summary) -> Result<()> {
        let whole = &self.mosaic.topology;
        let mut by_axis = Vec::new();
        for axis in whole.wrapped_axes().map(|axis| whole.layout.memory_axis(axis)) {
            by_axis.push(circular::directions(&self.components, axis, self.origin[axis], whole.layout.sides[axis])?);
        }
        for component in (1..=self.components.count).filter(|&component| self.part_of(component).is_some()) {
            summary.directions.extend(by_axis.iter().map(|of_axis| of_axis[component as usize]));
        }
        Ok(())
    }
}

impl Mosaic {
    /// Merges the summaries of all chunks into the table. `like` is any grid whose cells have the chunks' type.
    pub fn measure(&self, summaries: &[&[u8]], like: &Grid) -> Result<Table> {
        fn typed<T: Number>(_: &[T], values: impl Iterator<Item = RawCell>) -> Numbers<'static> {
            T::wrap(values.map(from_raw).collect())
        }
        let Job::Measure(_, request) = &self.job else {
            return Err(Error::Invalid("the job is not to measure".into()));
        };
        let Joined { regions, region_of_part, all, .. } = join(summaries, self)?;
        let mut order: Vec<_> = (0..regions.len()).filter(|&region| self.keeps(&regions[region])).collect();
        self.sort_by_label(&mut order, &regions);
        let rows = Rows::new(&order, regions.len(), &region_of_part);

        let mut measures =
            Measures::new(order.iter().map(|&region| &regions[region].extent), &self.topology, &self.objects.control)?;
        for (place, axis) in self.topology.wrapped_axes().enumerate() {
            measures.wrap(axis, rows.sums(&all.directions, place, circular::add).into_iter());
        }
        let mut figures = Figures::default();
        if request.adds_up(&self.topology) {
            if request.spacing.uneven().is_some() {
                figures.areas = order.iter().map(|&region| regions[region].area).collect();
            }
            figures.sides = rows.sums(&all.sides, 0, |sum, sides| *sum = [0, 1, 2].map(|axis| sum[axis] + sides[axis]));
            for (row, moments) in rows.sums(&all.moments, 0, Moments::merge).iter().enumerate() {
                figures.ellipses.push(moments.ellipse(&self.topology, measures.sides_around(row, &request.spacing)));
            }
        } else {
            let mut spans = vec![Vec::new(); order.len()];
            for PartSpan { part, span } in all.spans {
                if let Some(row) = rows.of_parts[part as usize] {
                    spans[row as usize].push(span);
                }
            }
            let objects = Objects::of_spans(spans, &self.topology, &self.objects.control)?;
            figures = Figures::of_objects(&objects, self.objects.by, request, &measures)?;
        }
        for (layer, &is_float) in request.are_floats.iter().enumerate() {
            let mut statistics = rows.sums(&all.statistics, layer, Statistics::merge);
            for statistics in statistics.iter_mut().filter(|_| !is_float) {
                statistics.sum = statistics.exact_sum as f64;
            }
            let weighted = rows.sums(&all.weighted, layer, WeightedSums::merge);
            figures.intensities.push(Intensities { statistics, weighted, medians: Vec::new() });
        }
        let values =
            with_numbers!(&like.cells, cells => typed(cells, order.iter().map(|&region| regions[region].value)));
        Ok(Table::of_objects(Found { measures, values, figures }, self.objects.by, request, &self.topology))
    }
}

/// The rows of the table.
struct Rows {
    count: usize,
    /// The row of each part, unless its region is removed.
    of_parts: Vec<Option<u32>>,
}

impl Rows {
    /// `order` has the region of each row.
    fn new(order: &[usize], regions: usize, region_of_part: &[u32]) -> Self {
        let mut of_regions = vec![None; regions];
        for (row, &region) in order.iter().enumerate() {
            of_regions[region] = Some(row as u32);
        }
        Self {
            count: order.len(),
            of_parts: region_of_part.iter().map(|&region| of_regions[region as usize]).collect(),
        }
    }

    /// Each part has as many `items` as any other. This adds up those at one place among them, if there are any.
    fn sums<T: Zeroable + Clone>(&self, items: &[T], place: usize, merge: impl Fn(&mut T, &T)) -> Vec<T> {
        if items.is_empty() {
            return Vec::new();
        }
        let mut sums = vec![T::zeroed(); self.count];
        for (row, items) in self.of_parts.iter().zip(items.chunks_exact(items.len() / self.of_parts.len())) {
            if let Some(row) = row {
                merge(&mut sums[*row as usize], &items[place]);
            }
        }
        sums
    }
}
