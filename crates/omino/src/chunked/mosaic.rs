//! A job on a whole grid, which every step is given.

use super::summary::Part;
use crate::error::require;
use crate::layout::Layout;
use crate::runs::require_sums_fit;
use crate::topology::{Axis, Topology};
use crate::{FillOptions, LabelOptions, Result};

/// What is to be done.
#[derive(Clone, Debug)]
pub enum Job {
    /// As [`label`](crate::label()).
    Label(LabelOptions),
    /// As [`measure`](crate::measure).
    Measure(LabelOptions),
    /// As [`fill`](crate::fill()), on a mask or with a value.
    Fill(FillOptions),
}

/// A job on a whole grid.
pub struct Mosaic {
    pub(super) job: Job,
    pub(super) topology: Topology,
}

impl Mosaic {
    /// Checks the job against the whole grid's shape.
    pub fn new(shape: &[usize], job: Job) -> Result<Self> {
        let cells = shape.iter().try_fold(1, |cells: usize, &side| cells.checked_mul(side));
        require!(cells.is_some(), "the cells of a grid of shape {shape:?} are too many to number");
        let layout = Layout::new(shape, false)?;
        if let Job::Measure(_) = job {
            require_sums_fit(layout)?;
        }
        let topology = match &job {
            Job::Label(options) | Job::Measure(options) => options.topology(layout)?,
            Job::Fill(options) => options.topology(layout)?,
        };
        Ok(Self { job, topology })
    }

    /// Whether a whole region is labelled, or filled.
    pub(super) fn keeps(&self, region: &Part) -> bool {
        match &self.job {
            Job::Label(options) | Job::Measure(options) => options.keeps(&region.extent, &self.topology),
            Job::Fill(options) => {
                // With no border, a piece can be all of its slice, and so have no wall.
                let has_wall = region.extent.size < self.largest_possible_region();
                let has_value = has_wall || options.value.is_some();
                has_value && !region.extent.touches_border(&self.topology) && options.allows(region.valid)
            }
        }
    }

    /// The cells of a slice, if slices are separate, or else of the grid.
    fn largest_possible_region(&self) -> u64 {
        let joined_axes = (0..3).filter(|&axis| self.topology.axes[axis] != Axis::Cut);
        joined_axes.map(|axis| self.topology.layout.sides[axis] as u64).product()
    }
}
