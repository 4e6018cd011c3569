//! Numbers the connected regions of a grid.
//!
//! The engine (`runs`) numbers components in memory order. Filters, Fortran order and the order of values only change a
//! table from those numbers to labels, so they cost a pass over the runs and none over the cells.

mod options;
mod ranks;
#[cfg(test)]
mod tests;

use bytemuck::cast_slice_mut;
use ndarray::{ArrayD, ArrayRef, Dimension};
use omino_machine::{Buffer, dispatch};
pub use options::{By, LabelOptions};
use ranks::Ranks;

use crate::cell::Number;
use crate::error::require;
use crate::runs::{Components, first_cells, tallies};
use crate::{Cell, Grid, Result};

/// Sorting a region takes as long as ranking about so many cells.
const CELLS_PER_SORTED_REGION: usize = 512;

/// A grid's objects, numbered from 1: regions by their first cell in row-major order, and [values](By::Value) upwards.
pub struct Labels {
    components: Components,
    /// Each component's label, or 0 if it is removed. `None` if each keeps its own number.
    numbers: Option<Buffer<u32>>,
    count: u32,
    by: By,
}

/// Finds the connected regions, or the objects that a grid of labels holds.
///
/// [`Labels::to_array`] then makes their image, and [`Labels::table`], [`Labels::contacts`] and [`Labels::outlines`]
/// describe them.
///
/// ```
/// use omino::{Grid, LabelOptions, ndarray::array};
///
/// let cover = array![[7, 7, 0, 7],
///                    [0, 3, 3, 7]];
/// let labels = omino::label(&Grid::new(&cover)?, &LabelOptions::new())?;
/// assert_eq!(labels.to_array::<u32>()?, array![[1, 1, 0, 2],
///                                              [0, 3, 3, 2]].into_dyn());
/// # Ok::<(), omino::Error>(())
/// ```
pub fn label(grid: &Grid, options: &LabelOptions) -> Result<Labels> {
    let grid = grid.for_slices(options.per_slice)?;
    let (components, order) = options.components(&grid, &options.topology(grid.layout)?)?;
    let kept = if options.filters() { Some(options.kept(&components, &tallies(&components)?)?) } else { None };
    Labels::new(components, order, kept.as_deref())
}

impl Labels {
    /// `order` is that of the components, if they are values. `kept` says which of them get a label, unless all do.
    pub(crate) fn new(components: Components, order: Option<Vec<u32>>, kept: Option<&[bool]>) -> Result<Self> {
        let by = if order.is_some() { By::Value } else { By::Region };
        let mut labels = Self { count: components.count, components, numbers: None, by };
        let is_kept = |&component: &u32| kept.is_none_or(|kept| kept[component as usize]);
        let in_memory_order = (1..=labels.count).filter(is_kept);
        if let Some(order) = order {
            labels.number_in_order(order.into_iter().filter(is_kept))?;
        } else if labels.components.topology.layout.fortran {
            labels.number_by_first_cells(in_memory_order)?;
        } else if kept.is_some() {
            labels.number_in_order(in_memory_order)?;
        }
        Ok(labels)
    }

    /// The number of regions, which is also the last label.
    pub fn count(&self) -> u64 {
        self.count.into()
    }

    /// Writes each cell's label to `out`, and 0 for the rest. Fails first unless `out` has wide enough integers.
    pub fn paint<T: Cell, D: Dimension>(&self, out: &mut ArrayRef<T, D>) -> Result<()> {
        require!(!T::Number::IS_FLOAT && T::NAME != bool::NAME, "labels need an array of integers, got {}", T::NAME);
        require!(T::from_value(self.count.into()).is_some(), "{} is too narrow for {} labels", T::NAME, self.count);
        self.components.topology.layout.write(out, |out| {
            self.paint_bytes(cast_slice_mut(T::as_numbers_mut(out).unwrap_or_default()), size_of::<T>());
        })
    }

    /// The labels as a new array, in the grid's memory order. `T` is an integer type that can hold them.
    pub fn to_array<T: Cell>(&self) -> Result<ArrayD<T>> {
        let layout = self.components.topology.layout;
        self.components.control.require_memory(layout.len().saturating_mul(size_of::<T>()), "the label image")?;
        let mut out = layout.zeros()?;
        self.paint(&mut out)?;
        Ok(out)
    }

    pub(crate) fn components(&self) -> &Components {
        &self.components
    }

    pub(crate) fn into_components(self) -> Components {
        self.components
    }

    pub(crate) fn by(&self) -> By {
        self.by
    }

    /// 0 for a component that is removed.
    #[inline]
    pub(crate) fn of_component(&self, component: u32) -> u32 {
        self.numbers.as_ref().map_or(component, |numbers| numbers[component as usize])
    }

    /// Replaces each label but 0 by its component.
    pub(crate) fn turn_into_components(&self, labels: &mut [u32]) {
        if self.numbers.is_some() {
            let components = self.component_of_each_label();
            for label in labels.iter_mut().filter(|label| **label != 0) {
                *label = components[*label as usize - 1];
            }
        }
    }

    /// The components that are kept, in the order of their labels.
    pub(crate) fn component_of_each_label(&self) -> Vec<u32> {
        let mut components: Vec<u32> = (1..=self.count).collect();
        if let Some(numbers) = &self.numbers {
            for (component, &label) in numbers.iter().enumerate() {
                if label > 0 {
                    components[label as usize - 1] = component as u32;
                }
            }
        }
        components
    }

    /// Not generic, so that it is compiled once for each width.
    fn paint_bytes(&self, out: &mut [u8], width: usize) {
        let components = &self.components;
        let numbers = self.numbers.as_deref();
        match width {
            1 => components.paint(numbers, out, |label| label as u8),
            2 => components.paint(numbers, cast_slice_mut(out), |label| label as u16),
            4 => components.paint(numbers, cast_slice_mut(out), |label| label),
            _ => components.paint(numbers, cast_slice_mut(out), u64::from),
        }
    }

    fn number_in_order(&mut self, components: impl Iterator<Item = u32>) -> Result<()> {
        let mut buffer = Buffer::zeroed(self.components.count as usize + 1)?;
        let numbers = &mut buffer[..];
        self.count = 0;
        for component in components {
            self.count += 1;
            numbers[component as usize] = self.count;
        }
        self.numbers = Some(buffer);
        Ok(())
    }

    /// A label is the rank of its first cell among them all.
    fn number_by_first_cells(&mut self, components: impl Iterator<Item = u32> + Clone) -> Result<()> {
        let first_cells = first_cells(&self.components)?;
        let first_cells = &first_cells[..];
        let first_of = |component: u32| first_cells[component as usize].get();
        if (self.count as usize) < self.components.topology.layout.len() / CELLS_PER_SORTED_REGION {
            let mut order: Vec<u32> = components.collect();
            order.sort_unstable_by_key(|&component| first_of(component));
            return self.number_in_order(order.into_iter());
        }
        let mut buffer = Buffer::zeroed(self.components.count as usize + 1)?;
        let numbers = &mut buffer[..];
        self.count = dispatch!(self.components.control.level(), _simd => {
            let ranks = Ranks::new(self.components.topology.layout.len(), components.clone().map(first_of))?;
            let rank_of = ranks.lookup();
            for component in components {
                numbers[component as usize] = rank_of(first_of(component));
            }
            Result::<u32>::Ok(ranks.count())
        })?;
        self.numbers = Some(buffer);
        Ok(())
    }
}
