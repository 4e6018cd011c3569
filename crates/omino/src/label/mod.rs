//! Numbers the connected regions of a grid.
//!
//! The engine (`runs`) numbers components in memory order. Filters and Fortran order only change a table from those
//! numbers to labels, so they cost a pass over the runs and none over the cells.

mod options;
mod ranks;
mod regions;
#[cfg(test)]
mod tests;

use bytemuck::cast_slice_mut;
use ndarray::{ArrayD, ArrayRef, Dimension};
use omino_machine::{Buffer, dispatch};
pub use options::LabelOptions;
use ranks::Ranks;
pub use regions::{for_each_run, retain_regions};

use crate::cell::Number;
use crate::error::require;
use crate::runs::{Components, extents, first_cells};
use crate::{Cell, Grid, Result};

/// A grid's regions, numbered from 1 by their first cell in row-major order.
pub struct Labels {
    components: Components,
    /// Each component's label, or 0 if it is removed. `None` if each keeps its own number.
    numbers: Option<Buffer<u32>>,
    count: u32,
}

/// Finds the connected regions. [`Labels::to_array`] then makes their image, and [`Labels::measure`] their table.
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
    let topology = options.topology(grid.layout)?;
    let components = options.components(grid, &topology)?;
    let mut labels = Labels { count: components.count, components, numbers: None };
    if options.filters() {
        let extents = extents(&labels.components)?;
        labels.renumber(|component| {
            let extent = &extents[component];
            options.keeps(extent, &topology).then(|| extent.first_cell())
        })?;
    } else if grid.layout.fortran {
        let first_cells = first_cells(&labels.components)?;
        labels.renumber(|component| Some(first_cells[component].get()))?;
    }
    Ok(labels)
}

impl Labels {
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

    /// Labels the components for which `first_cell` gives a row-major index, in the order of those indices.
    fn renumber(&mut self, first_cell: impl Fn(usize) -> Option<u64>) -> Result<()> {
        let layout = self.components.topology.layout;
        let components = self.components.count as usize;
        let kept = (1..=components).filter_map(|component| Some((component, first_cell(component)?)));
        let mut buffer = Buffer::zeroed(components + 1)?;
        let numbers = &mut buffer[..];
        if layout.fortran {
            // A label is the rank of its first cell among them all, which needs no sorting.
            dispatch!(self.components.control.level(), _simd => {
                let ranks = Ranks::new(layout.len(), kept.clone().map(|(_, first)| first))?;
                let rank_of = ranks.lookup();
                for (component, first) in kept {
                    numbers[component] = rank_of(first);
                }
                self.count = ranks.count();
                Result::<()>::Ok(())
            })?;
        } else {
            // Memory order is row-major order, so the components are in order already.
            self.count = 0;
            for (component, _) in kept {
                self.count += 1;
                numbers[component] = self.count;
            }
        }
        self.numbers = Some(buffer);
        Ok(())
    }
}
