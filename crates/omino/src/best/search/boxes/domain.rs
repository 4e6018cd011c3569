//! A set of regions: those with a bounding box in a family, that hold some cells, lack others, and cross some barriers.

use std::ops::Range;
use std::sync::Arc;

use super::barrier::Barrier;
use super::family::{BoxLimits, Cut, Family};
use super::patch::Numbering;
use super::usage::{Charge, Usage};
use crate::best::search::audit::KnownRegion;

#[derive(Clone)]
pub struct Domain {
    pub family: Family,
    /// Every box of the family holds these. None is listed twice.
    pub included: Vec<u32>,
    /// Runs of cells, each within a row.
    pub excluded: Vec<Range<u32>>,
    /// A part of a domain only adds to them.
    pub crossings: Vec<Arc<Crossing>>,
}

/// The barriers that fill one gap.
pub struct Crossing {
    barriers: Vec<Barrier>,
    _charge: Charge,
}

impl Crossing {
    pub fn new(barriers: Vec<Barrier>, usage: &Usage) -> Self {
        Self { _charge: usage.charge(barriers.iter().map(Barrier::bytes).sum()), barriers }
    }
}

/// Two zones with a gap between them.
pub struct Separation {
    /// As runs of cells.
    pub zones: [Vec<Range<u32>>; 2],
    /// What a region with cells in both must cross. `None` if there is no such region.
    pub crossing: Option<Crossing>,
}

/// A way to divide a domain.
pub enum Branch {
    Edge(Cut),
    /// By whether regions hold a cell that is neither included nor excluded.
    Cell(u32),
    /// Into the regions that lack one zone, those that lack the other, and those that reach both.
    Gap(Separation),
}

impl Domain {
    pub fn new(family: Family) -> Self {
        Self { family, included: Vec::new(), excluded: Vec::new(), crossings: Vec::new() }
    }

    /// The parts that still have a box.
    pub fn divided(mut self, branch: Branch, numbering: Numbering, limits: BoxLimits) -> impl Iterator<Item = Self> {
        let mut parts = vec![self.clone(), self.clone()];
        match branch {
            Branch::Edge(cut) => [parts[0].family, parts[1].family] = self.family.divided(cut),
            Branch::Cell(cell) => {
                parts[0].excluded.push(cell..cell + 1);
                parts[1].included.push(cell);
                parts[1].family = self.family.around(numbering.place(cell));
            }
            Branch::Gap(Separation { zones, crossing }) => {
                for (part, zone) in parts.iter_mut().zip(zones) {
                    part.excluded.extend(zone);
                }
                if let Some(crossing) = crossing {
                    self.crossings.push(Arc::new(crossing));
                    parts.push(self);
                }
            }
        }
        parts.into_iter().filter_map(move |part| Some(Self { family: part.family.tightened(limits)?, ..part }))
    }

    pub fn barriers(&self) -> impl Iterator<Item = &Barrier> {
        self.crossings.iter().flat_map(|crossing| &crossing.barriers)
    }

    /// The number of its conditions on anything but the box. It grows with each division that is not by an edge.
    pub fn conditions(&self) -> usize {
        self.included.len() + self.excluded.len() + self.crossings.len()
    }

    /// Barriers have their own budget.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.included) + size_of_val(&*self.excluded) + size_of_val(&*self.crossings)
    }

    /// For the audit.
    pub fn holds(&self, numbering: Numbering, region: &KnownRegion) -> bool {
        let holds_place = |place| numbering.has(place) && region.holds(numbering.cell(place));
        self.family.has_box(&numbering.window_around(&region.cells, 0))
            && self.included.iter().all(|&cell| region.holds(cell))
            && !self.excluded.iter().flat_map(Range::clone).any(|cell| region.holds(cell))
            && self.barriers().all(|barrier| barrier.is_met_by(holds_place))
    }
}
