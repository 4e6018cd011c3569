//! Which cells `label` joins, and which regions it keeps.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use crate::control::setters;
use crate::error::require;
use crate::foreground::Foreground;
use crate::layout::Layout;
use crate::runs::{Components, Extent, Tally, areas, on_border};
use crate::spacing::UnevenCells;
use crate::topology::Topology;
use crate::{Connectivity, Control, Error, Grid, Result, Value};

/// What counts as one object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum By {
    /// A connected region. They are in the order of their first cells.
    #[default]
    Region,
    /// All cells of one value, connected or not: the grid holds labels or zones already. They are in ascending order.
    Value,
}

impl FromStr for By {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        match word {
            "region" => Ok(Self::Region),
            "value" => Ok(Self::Value),
            _ => Err(Error::Invalid(format!("objects are found by \"region\" or by \"value\", got {word:?}"))),
        }
    }
}

/// Which cells [`label`](crate::label()) joins, and which regions it keeps.
#[derive(Clone, Debug)]
pub struct LabelOptions {
    pub(crate) by: By,
    pub(crate) background: Option<Value>,
    pub(crate) binary: bool,
    pub(crate) min_size: u64,
    pub(crate) max_size: u64,
    pub(crate) areas: Option<(Arc<dyn UnevenCells>, RangeInclusive<f64>)>,
    pub(crate) drop_border: bool,
    pub(crate) per_slice: bool,
    pub(super) wrap: Vec<usize>,
    pub(super) connectivity: Connectivity,
    pub(crate) control: Control,
}

impl Default for LabelOptions {
    fn default() -> Self {
        Self {
            by: By::Region,
            background: Some(Value::Int(0)),
            binary: false,
            min_size: 0,
            max_size: u64::MAX,
            areas: None,
            drop_border: false,
            per_slice: false,
            wrap: Vec::new(),
            connectivity: Connectivity::default(),
            control: Control::default(),
        }
    }
}

impl LabelOptions {
    /// Joins neighbours of equal value other than zero, and keeps every region.
    pub fn new() -> Self {
        Self::default()
    }

    /// The value that belongs to no region.
    #[must_use]
    pub fn background(self, value: impl Into<Value>) -> Self {
        Self { background: Some(value.into()), ..self }
    }

    /// Lets every valid cell take part.
    #[must_use]
    pub fn no_background(self) -> Self {
        Self { background: None, ..self }
    }

    /// Joins the two ends of this axis, which then has no border. Call it once for each such axis.
    #[must_use]
    pub fn wrap(mut self, axis: usize) -> Self {
        self.wrap.push(axis);
        self
    }

    /// Removes regions whose own area is outside these limits, where cells differ in theirs.
    #[doc(hidden)]
    #[must_use]
    pub fn areas(self, cells: Arc<dyn UnevenCells>, limits: RangeInclusive<f64>) -> Self {
        Self { areas: Some((cells, limits)), ..self }
    }

    setters! {
        /// What counts as one object; a connected region, by default.
        by: By,
        /// Takes each slice of a volume on its own. Labels go on from one slice to the next.
        per_slice: bool,
        /// Joins neighbours whatever their values, as SciPy does.
        binary: bool,
        /// Removes regions of fewer cells.
        min_size: u64,
        /// Removes regions of more cells.
        max_size: u64,
        /// Removes regions that touch the border.
        drop_border: bool,
        /// How cells connect; through sides, by default.
        connectivity: Connectivity,
        /// Threads and memory.
        control: Control,
    }

    /// Also checks the options.
    pub(crate) fn topology(&self, layout: Layout) -> Result<Topology> {
        let Self { min_size, max_size, .. } = self;
        require!(min_size <= max_size, "the least size {min_size} is above the greatest size {max_size}");
        require!(
            !(self.binary && self.by == By::Value),
            "binary joins different values, so it cannot go with objects by value"
        );
        let wraps_slices = self.per_slice && layout.ndim() == 3 && self.wrap.contains(&0);
        require!(!wraps_slices, "slices that are taken each on its own cannot wrap round");
        Topology::new(layout, self.connectivity, &self.wrap, self.per_slice)
    }

    /// The objects, before any is removed; and, if they are values, their order.
    pub(crate) fn components(&self, grid: &Grid, topology: &Topology) -> Result<(Components, Option<Vec<u32>>)> {
        let control = &self.control;
        let foreground = Foreground { grid, background: self.background, control };
        if self.by == By::Value {
            let (components, order) = Components::of_values(foreground.cells()?, &grid.cells, topology, control)?;
            return Ok((components, Some(order)));
        }
        let components = if self.binary {
            Components::new(foreground.cells()?, None, topology, control)?
        } else {
            Components::of_equal_cells(&foreground, topology)?
        };
        Ok((components, None))
    }

    /// Whether any region could be removed.
    pub(super) fn filters(&self) -> bool {
        self.min_size > 1 || self.max_size < u64::MAX || self.drop_border || self.areas.is_some()
    }

    /// Whether each component, from 0, passes the filters.
    pub(crate) fn kept(&self, components: &Components, tallies: &[Tally]) -> Result<Vec<bool>> {
        let mut kept: Vec<bool> = tallies.iter().map(|tally| self.keeps_size(tally.size)).collect();
        if self.drop_border {
            for (is_kept, &touches) in kept.iter_mut().zip(on_border(components)?.iter()) {
                *is_kept &= touches == 0;
            }
        }
        if let Some((cells, limits)) = &self.areas {
            for (is_kept, area) in kept.iter_mut().zip(areas(components, &**cells, [0; 3])) {
                *is_kept &= limits.contains(&area);
            }
        }
        Ok(kept)
    }

    /// As [`kept`](Self::kept), for one region of a grid in chunks. Its `area` counts only if it has limits.
    pub(crate) fn keeps(&self, extent: &Extent, area: f64, topology: &Topology) -> bool {
        let keeps_area = self.areas.as_ref().is_none_or(|(_, limits)| limits.contains(&area));
        self.keeps_size(extent.size) && keeps_area && !(self.drop_border && extent.touches_border(topology))
    }

    fn keeps_size(&self, size: u64) -> bool {
        (self.min_size..=self.max_size).contains(&size)
    }
}
