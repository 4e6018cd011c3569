//! Which cells `label` joins, and which regions it keeps.

use crate::bits::Bits;
use crate::control::setters;
use crate::error::require;
use crate::layout::Layout;
use crate::runs::{Components, Extent};
use crate::topology::Topology;
use crate::{Connectivity, Control, Grid, Result, Value};

/// Which cells [`label`](crate::label()) joins, and which regions it keeps.
#[derive(Clone, Debug)]
pub struct LabelOptions {
    pub(super) background: Option<Value>,
    pub(crate) binary: bool,
    pub(super) min_size: u64,
    pub(super) max_size: u64,
    pub(super) drop_border: bool,
    pub(super) wrap: Vec<usize>,
    pub(super) connectivity: Connectivity,
    pub(crate) control: Control,
}

impl Default for LabelOptions {
    fn default() -> Self {
        Self {
            background: Some(Value::Int(0)),
            binary: false,
            min_size: 0,
            max_size: u64::MAX,
            drop_border: false,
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

    setters! {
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
        Topology::new(layout, self.connectivity, &self.wrap, false)
    }

    /// The regions, before any is removed.
    pub(crate) fn components(&self, grid: &Grid, topology: &Topology) -> Result<Components> {
        let control = &self.control;
        let mut left_out = match self.background {
            Some(background) => grid.cells_equal_to(background, control)?,
            None => Bits::new(grid.layout.rows(), grid.layout.width())?,
        };
        if let Some(nodata) = grid.nodata_cells(control)? {
            left_out.combine(&nodata, |background, nodata| background | nodata);
        }
        let cells = left_out.inverted();
        // Cells that all have one value need not be compared.
        let is_mask = self.binary || grid.only_value(&cells, control)?.is_some();
        let keys = if is_mask { None } else { Some(&grid.cells) };
        Components::new(cells, keys, topology, control)
    }

    /// Whether any region could be removed.
    pub(super) fn filters(&self) -> bool {
        self.min_size > 1 || self.max_size < u64::MAX || self.drop_border
    }

    pub(crate) fn keeps(&self, extent: &Extent, topology: &Topology) -> bool {
        (self.min_size..=self.max_size).contains(&extent.size) && !(self.drop_border && extent.touches_border(topology))
    }
}
