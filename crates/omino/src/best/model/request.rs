//! The options applied to a grid: what is scored, which cells are out and in, and which sum is limited.
//!
//! A budget and a target are one condition with the roles swapped. With a budget the values are scored and the costs
//! are limited. With a target the costs are scored and the values are limited.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::exact_sum::ExactSum;
use super::options::BestOptions;
use super::region::Region;
use super::valid_cells::ValidCells;
use crate::bits::Bits;
use crate::cell::Numbers;
use crate::error::require;
use crate::{Error, Grid, Result, Value};

/// A limit on the sum of a grid's cells in a region.
#[derive(Clone, Copy)]
pub struct SumLimit<'a> {
    pub grid: &'a Grid<'a>,
    pub value: Value,
    /// True for a budget, and false for a target.
    pub is_upper: bool,
}

impl SumLimit<'_> {
    pub fn allows(&self, sum: &ExactSum) -> bool {
        let breach = if self.is_upper { Ordering::Greater } else { Ordering::Less };
        sum.compare(self.value) != breach
    }

    pub fn is_met_by(&self, cells: &[[usize; 2]]) -> bool {
        self.allows(&sum_over(self.grid, cells))
    }
}

/// The grids are row-major.
pub struct Request<'a> {
    options: &'a BestOptions,
    pub values: Cow<'a, Grid<'a>>,
    pub costs: Option<Cow<'a, Grid<'a>>>,
    pub required: Option<Bits>,
    pub excluded: Option<Bits>,
}

impl<'a> Request<'a> {
    pub fn new(grid: &'a Grid<'a>, options: &'a BestOptions) -> Result<Self> {
        options.check()?;
        let values = grid.planar("best")?;
        let sides = [values.layout.rows(), values.layout.width()];
        let costs = match &options.cost {
            Some(costs) => {
                require!(costs.shape() == sides, "the costs have shape {:?}, and the grid {sides:?}", costs.shape());
                let costs: &Grid<'a> = costs;
                Some(costs.row_major()?)
            }
            None if options.target.is_some() => Some(Cow::Owned(unit_costs(&values))),
            None => None,
        };
        let required = options.required.bits(sides, "required")?;
        let excluded = options.excluded.bits(sides, "excluded")?;
        Ok(Self { options, values, costs, required, excluded })
    }

    /// The grid that scores add up.
    pub fn scored(&self) -> &Grid<'_> {
        match &self.costs {
            Some(costs) if self.options.target.is_some() => costs,
            _ => &self.values,
        }
    }

    pub fn limit(&self) -> Option<SumLimit<'_>> {
        match (self.options.budget, self.options.target) {
            (Some(value), _) => Some(SumLimit { grid: self.costs.as_ref()?, value, is_upper: true }),
            (_, Some(value)) => Some(SumLimit { grid: &self.values, value, is_upper: false }),
            _ => None,
        }
    }

    /// The cells of the scored grid that are not excluded, and are nodata in neither grid.
    pub fn open_cells(&self) -> Result<ValidCells<'_>> {
        let control = &self.options.control;
        let without_value = self.values.nodata_cells(control)?;
        let without_cost = self.costs.as_ref().map(|costs| costs.nodata_cells(control)).transpose()?.flatten();
        let excluded = self.excluded.as_ref().map(Bits::copy).transpose()?;
        let blocked = [without_value, without_cost, excluded].into_iter().flatten().reduce(|mut all, more| {
            all.combine(&more, |all, more| all | more);
            all
        });
        let values = ValidCells::without(&self.values, blocked, control)?;
        let Some(costs) = &self.costs else { return Ok(values) };
        let costs = values.of(costs, control).map_err(|error| match error {
            Error::Invalid(message) => Error::Invalid(format!("in the costs: {message}")),
            other => other,
        })?;
        require!(
            costs.low >= Value::Int(0),
            "costs must be at least 0, got {} at {}; if that marks missing data, declare it as nodata",
            costs.low,
            costs.place_of(costs.low)
        );
        Ok(if self.options.target.is_some() { costs } else { values })
    }

    /// Gives a region of the scored grid its sum and its cost.
    pub fn complete(&self, region: &mut Region) {
        if self.options.target.is_some() {
            region.cost = Some(region.sum);
            region.sum = sum_over(&self.values, &region.cells).rounded();
            region.mean = region.sum.to_f64() / region.size() as f64;
        } else if let Some(costs) = &self.costs {
            region.cost = Some(sum_over(costs, &region.cells).rounded());
        }
    }
}

/// A grid of the same shape in which each cell is 1.
pub fn unit_costs(grid: &Grid) -> Grid<'static> {
    let cells = Numbers::U8(vec![1; grid.layout.rows() * grid.layout.width()].into());
    Grid { cells, layout: grid.layout, type_name: "uint8", nodata: None, mask: None }
}

fn sum_over(grid: &Grid, cells: &[[usize; 2]]) -> ExactSum {
    let cols = grid.layout.width();
    ExactSum::of(cells.iter().map(|&[row, col]| grid.value_at(row * cols + col)))
}
