//! What `best` looks for.

use std::time::Duration;

use super::valid_cells::ValidCells;
use crate::control::setters;
use crate::error::require;
use crate::{Connectivity, Control, Result, Shape, Symmetry};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(30);

/// What [`best`](crate::best()) and [`top`](crate::top) look for.
#[derive(Clone, Debug)]
pub struct BestOptions {
    pub(in crate::best) form: Form,
    pub(in crate::best) symmetry: Symmetry,
    pub(in crate::best) minimize: bool,
    edge_cost: Option<f64>,
    compactness: Option<f64>,
    pub(in crate::best) min_distance: f64,
    pub(in crate::best) cell_sides: [f64; 2],
    pub(in crate::best) connectivity: Connectivity,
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
            min_distance: 0.0,
            cell_sides: [1.0; 2],
            connectivity: Connectivity::default(),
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
        /// The least distance between the centres of cells of different regions.
        min_distance: f64,
        /// The height and width of a cell in the unit of [`min_distance`](Self::min_distance); 1 by default.
        cell_sides: [f64; 2],
        /// What holds a region of a given size together; sides, by default.
        connectivity: Connectivity,
        /// When to give the best region so far with its bound; after 30 seconds, by default.
        time_limit: Option<Duration>,
        /// Threads, memory and a monitor.
        control: Control,
    }

    /// No region has fewer cells.
    pub(in crate::best) fn least_size(&self) -> usize {
        if let Form::Size(size) = self.form { size } else { 1 }
    }

    pub(in crate::best) fn check(&self) -> Result<()> {
        require!(!matches!(self.form, Form::Size(0)), "size must be at least 1, got 0");
        require!(!matches!(&self.form, Form::Shapes(shapes) if shapes.is_empty()), "best needs a shape, got none");
        require!(
            self.edge_cost.is_none() || self.compactness.is_none(),
            "give an edge cost or a compactness, not both"
        );
        let amounts = [
            ("the edge cost", self.edge_cost.unwrap_or(0.0)),
            ("compactness", self.compactness.unwrap_or(0.0)),
            ("the least distance", self.min_distance),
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
