//! What `best` looks for.

use std::time::Duration;

use super::blocks::Blocks;
use super::shape_index::{least_perimeter, max_perimeter};
use super::valid_cells::ValidCells;
use crate::control::setters;
use crate::error::require;
use crate::{Connectivity, Control, Error, Result, Shape, Symmetry};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// What [`best`](crate::best()) and [`top`](crate::top) look for.
#[derive(Clone, Debug)]
pub struct BestOptions {
    pub(in crate::best) form: Form,
    pub(in crate::best) symmetry: Symmetry,
    pub(in crate::best) minimize: bool,
    edge_cost: Option<f64>,
    compactness: Option<f64>,
    pub(in crate::best) shape_index: Option<f64>,
    pub(in crate::best) block: Option<usize>,
    pub(in crate::best) min_distance: f64,
    pub(in crate::best) cell_sides: [f64; 2],
    pub(in crate::best) connectivity: Connectivity,
    pub(in crate::best) gap: Option<f64>,
    pub(in crate::best) stats: bool,
    pub(in crate::best) time_limit: Option<Duration>,
    pub(in crate::best) control: Control,
}

/// What a region must look like.
#[derive(Clone, Debug)]
pub enum Form {
    Size(usize),
    Shapes(Vec<Shape>),
}

impl BestOptions {
    /// Any connected region of exactly `size` cells.
    pub fn size(size: usize) -> Self {
        Self::new(Form::Size(size))
    }

    /// Any of these shapes.
    pub fn shapes(shapes: impl IntoIterator<Item = Shape>) -> Self {
        Self::new(Form::Shapes(shapes.into_iter().collect()))
    }

    fn new(form: Form) -> Self {
        Self {
            form,
            symmetry: Symmetry::default(),
            minimize: false,
            edge_cost: None,
            compactness: None,
            shape_index: None,
            block: None,
            min_distance: 0.0,
            cell_sides: [1.0; 2],
            connectivity: Connectivity::default(),
            gap: None,
            stats: false,
            time_limit: Some(DEFAULT_TIME_LIMIT),
            control: Control::default(),
        }
    }

    setters! {
        /// Which copies of the given shapes may be placed; all, by default.
        symmetry: Symmetry,
        /// Looks for the least score.
        minimize: bool,
        /// What each side of a region's perimeter costs, in the grid's units; nothing, by default.
        edge_cost: impl Into<Option<f64>>,
        /// The edge cost as a multiple of the valid cells' population standard deviation (of 1, if that is 0).
        compactness: impl Into<Option<f64>>,
        /// Keeps the perimeter within this many times the least that the size allows, `2 * ceil(2 * sqrt(size))`.
        ///
        /// It is at least 1, and is the decimal that it prints as: 1.2 times 40 is 48. It does not go with shapes.
        shape_index: impl Into<Option<f64>>,
        /// Makes the region of square blocks of this side, aligned with the first row and column.
        ///
        /// The size rounds up to whole blocks, and the bound covers regions of blocks only. A block that holds nodata,
        /// or that the grid's edge cuts short, is out. It does not go with shapes.
        block: impl Into<Option<usize>>,
        /// The least distance between the centres of cells of different regions.
        min_distance: f64,
        /// The height and width of a cell in the unit of [`min_distance`](Self::min_distance); 1 by default.
        cell_sides: [f64; 2],
        /// What holds a region of a given size together; sides, by default.
        connectivity: Connectivity,
        /// Stops once the [gap](crate::Region::gap) is at most this fraction: 0.01 is 1%.
        gap: impl Into<Option<f64>>,
        /// Gives each region the [`Stats`](crate::Stats) of its search.
        stats: bool,
        /// When to give the best region so far with its bound; after 30 seconds, by default.
        time_limit: Option<Duration>,
        /// Threads, memory and a monitor.
        control: Control,
    }

    /// What [`Error::NoRegion`] means under these options, in words that name the conditions.
    ///
    /// ```
    /// let options = omino::BestOptions::size(100).shape_index(1.2);
    /// assert!(options.explain_no_region().contains("a perimeter of at most 48"));
    /// ```
    pub fn explain_no_region(&self) -> String {
        let blocks = Blocks { side: self.block.unwrap_or(1) };
        let has_conditions = blocks.side > 1 || self.shape_index.is_some();
        if !has_conditions || self.check().is_err() {
            return Error::NoRegion.to_string();
        }
        let size = self.least_size();
        let count = blocks.count_for(size);
        let ending = if count == 1 { "" } else { "s" };
        let parts = match blocks.side {
            1 => format!("{count} cell{ending}"),
            side => format!("{count} aligned block{ending} of {side} x {side} cells"),
        };
        let Some(index) = self.shape_index else {
            return format!("no region of {parts} fits among the valid cells");
        };
        let most = max_perimeter(index, size);
        let least = blocks.least_perimeter(count);
        if least > most {
            let hundredths = (100 * u128::from(least)).div_ceil(least_perimeter(size).into());
            let needed = hundredths as f64 / 100.0;
            return format!(
                "no region of {parts} has a shape index of at most {index}, on any grid: \
                 its perimeter is at least {least}, which an index of {needed} allows"
            );
        }
        format!(
            "no region of {parts} with a shape index of at most {index} (a perimeter of at most {most}) \
             fits among the valid cells"
        )
    }

    /// No region has fewer cells.
    pub(in crate::best) fn least_size(&self) -> usize {
        let Form::Size(size) = self.form else { return 1 };
        let blocks = Blocks { side: self.block.unwrap_or(1) };
        blocks.count_for(size).saturating_mul(blocks.area())
    }

    pub(in crate::best) fn check(&self) -> Result<()> {
        require!(!matches!(self.form, Form::Size(0)), "size must be at least 1, got 0");
        require!(!matches!(&self.form, Form::Shapes(shapes) if shapes.is_empty()), "best needs a shape, got none");
        require!(
            self.edge_cost.is_none() || self.compactness.is_none(),
            "give an edge cost or a compactness, not both"
        );
        let has_size = matches!(self.form, Form::Size(_));
        if let Some(index) = self.shape_index {
            require!(index >= 1.0 && index.is_finite(), "the shape index must be finite and at least 1, got {index}");
            require!(has_size, "a shape index goes with a size, not with given shapes");
        }
        if let Some(side) = self.block {
            require!(side >= 1, "a block's side must be at least 1, got 0");
            require!(has_size, "blocks go with a size, not with given shapes");
        }
        let amounts = [
            ("the edge cost", self.edge_cost.unwrap_or(0.0)),
            ("compactness", self.compactness.unwrap_or(0.0)),
            ("the least distance", self.min_distance),
            ("the gap", self.gap.unwrap_or(0.0)),
        ];
        for (name, amount) in amounts {
            require!(amount >= 0.0 && amount.is_finite(), "{name} must be finite and at least 0, got {amount}");
        }
        let sides = self.cell_sides;
        require!(
            sides.iter().all(|&side| side > 0.0 && side.is_finite()),
            "a cell's sides must be above 0, got {sides:?}"
        );
        Ok(())
    }

    pub(in crate::best) fn edge_cost_on(&self, valid: &ValidCells) -> Result<f64> {
        let Some(compactness) = self.compactness.filter(|&compactness| compactness > 0.0) else {
            return Ok(self.edge_cost.unwrap_or(0.0));
        };
        let deviation = valid.standard_deviation()?;
        let unit = if deviation == 0.0 { 1.0 } else { deviation };
        Ok(compactness * unit)
    }
}
