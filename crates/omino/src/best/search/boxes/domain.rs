//! A set of regions: those with a bounding box in a family, that hold some cells and lack others.

use super::family::{BoxLimits, Cut, Family};
use super::patch::Numbering;
use crate::best::search::audit::KnownRegion;

#[derive(Clone)]
pub struct Domain {
    pub family: Family,
    /// Every box of the family holds these. None is listed twice.
    pub included: Vec<u32>,
    pub excluded: Vec<u32>,
}

/// A way to divide a domain in two.
#[derive(Clone, Copy)]
pub enum Branch {
    Edge(Cut),
    /// By whether regions hold a cell that is neither included nor excluded.
    Cell(u32),
}

impl Domain {
    pub fn new(family: Family) -> Self {
        Self { family, included: Vec::new(), excluded: Vec::new() }
    }

    /// The parts that still have a box.
    pub fn divided(self, branch: Branch, numbering: Numbering, limits: BoxLimits) -> impl Iterator<Item = Self> {
        let mut one = self.clone();
        let mut other = self;
        match branch {
            Branch::Edge(cut) => [one.family, other.family] = one.family.divided(cut),
            Branch::Cell(cell) => {
                one.excluded.push(cell);
                other.included.push(cell);
                other.family = other.family.around(numbering.place(cell));
            }
        }
        [one, other].into_iter().filter_map(move |part| Some(Self { family: part.family.tightened(limits)?, ..part }))
    }

    pub fn bytes(&self) -> usize {
        size_of::<u32>() * (self.included.capacity() + self.excluded.capacity())
    }

    /// For the audit.
    pub fn holds(&self, numbering: Numbering, region: &KnownRegion) -> bool {
        self.family.has_box(&numbering.window_around(&region.cells, 0))
            && self.included.iter().all(|&cell| region.holds(cell))
            && !self.excluded.iter().any(|&cell| region.holds(cell))
    }
}
