//! What is asked, and the best region so far: what every part of the search sees, on every thread.

use super::family::BoxLimits;
use super::patch::{Numbering, Patch};
use crate::Connectivity;
use crate::best::model::Model;
use crate::best::search::audit::{Audit, KnownRegion, Witnesses};
use crate::best::search::incumbent::Incumbent;

pub struct Problem<'a> {
    pub model: &'a Model<'a>,
    pub numbering: Numbering,
    pub size: usize,
    pub connectivity: Connectivity,
    /// Even, as every perimeter is.
    pub max_perimeter: i64,
    pub incumbent: Incumbent,
    pub audit: &'a Audit,
}

impl<'a> Problem<'a> {
    /// `max_perimeter` is at most four sides a cell, and every score is a multiple of `granularity`.
    pub fn new(
        model: &'a Model,
        size: usize,
        connectivity: Connectivity,
        max_perimeter: u64,
        granularity: i64,
        audit: &'a Audit,
    ) -> Self {
        let max_perimeter = (max_perimeter / 2 * 2) as i64;
        let numbering = Numbering { sides: [model.cells.rows, model.cells.cols] };
        let incumbent = Incumbent::new(granularity, model.scaling.magnitudes(size));
        // No region scores less, so a lower bound proves that there is none.
        incumbent.raise_cutoff(-model.scaling.edge_cost * max_perimeter);
        Self { model, numbering, size, connectivity, max_perimeter, incumbent, audit }
    }

    /// Each row and each column of a connected region's box costs at least two sides of perimeter.
    pub fn box_limits(&self) -> BoxLimits {
        BoxLimits { least_area: self.size as i64, most_height_plus_width: self.max_perimeter / 2 }
    }

    /// The side of a square of the region's size.
    pub fn side(&self) -> f64 {
        (self.size as f64).sqrt()
    }

    pub fn edge_cost(&self) -> i64 {
        self.model.scaling.edge_cost
    }

    pub fn cutoff(&self) -> i64 {
        self.incumbent.cutoff()
    }

    /// A bound below this is low enough for the gap that was asked.
    pub fn goal(&self) -> i64 {
        let cutoff = self.cutoff();
        // Until there is a region, the cutoff is the least integer.
        let score = cutoff.saturating_sub(self.incumbent.granularity);
        cutoff.saturating_add(self.model.allowed_lead(score, self.size))
    }

    pub fn should_stop(&self) -> bool {
        self.model.should_stop()
    }

    /// The only way to become the incumbent, so that no heuristic has to be trusted. Takes any cells.
    pub fn offer(&self, cells: &[u32]) {
        if let Some(score) = self.score(cells) {
            self.incumbent.offer(score, cells);
        }
    }

    /// `None` unless the cells are a region that meets every constraint.
    fn score(&self, cells: &[u32]) -> Option<i64> {
        if cells.len() != self.size {
            return None;
        }
        let mut patch = Patch::default();
        patch.load(self.model, self.numbering.window_around(cells, 0));
        let frame = &patch.frame;
        let slots: Vec<_> = cells.iter().filter_map(|&cell| frame.slot(self.numbering.place(cell))).collect();
        let mut is_inside = vec![false; frame.slots()];
        for &slot in &slots {
            is_inside[slot] = patch.is_open(slot);
        }
        let sum: i64 = slots.iter().map(|&slot| patch.weights[slot]).sum();
        let sides = slots.iter().flat_map(|&slot| frame.sides(slot));
        let perimeter = sides.filter(|&beyond| !is_inside[beyond]).count() as i64;
        let connected = frame.flood(slots[0], self.connectivity, |slot| std::mem::take(&mut is_inside[slot]));
        (connected.len() == self.size && perimeter <= self.max_perimeter).then(|| sum - self.edge_cost() * perimeter)
    }

    /// See [`Audit::witnesses`].
    pub fn witnesses(&self, holds: impl Fn(&KnownRegion) -> bool) -> Witnesses<'_> {
        self.audit.witnesses(&self.incumbent, holds)
    }
}
