//! Measures regions straight from their runs, with no label image.
//!
//! | File | Holds |
//! |---|---|
//! | `table` | [`Table`]: ordered, named, typed columns, which front ends print or wrap without knowing their names |
//! | `identity` | `label` and `value` |
//! | `geometry` | `size`, `bbox`, `centroid` and `touches_border`, which are also the public [`Measures`] |
//! | `circular` | Centroids along a wrapped axis |
//! | `outline` | [`Outline`]: the border of a region, as polygons with holes |
//! | `summary` | [`Summary`]: the range and the sum of a whole grid |
//! | `threshold` | [`threshold()`]: a mask of the cells between two limits, whose regions can then be measured |
//!
//! A new family of properties is a file that makes its [`Column`]s, and a line in [`Table::of_measures`].

pub(crate) mod circular;
mod geometry;
mod identity;
mod outline;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod threshold;

pub use geometry::Measures;
pub use outline::{Outline, Ring};
pub use summary::Summary;
pub use table::{Column, Entry, Table, Values};
pub use threshold::{THRESHOLD_NODATA, threshold};

use crate::cell::Numbers;
use crate::label::{LabelOptions, Labels, label};
use crate::{Grid, Result};

/// Measures the regions that [`label`] finds, with no label image.
///
/// ```
/// use omino::{Grid, LabelOptions, ndarray::array};
///
/// let cover = array![[7, 7, 0, 0],
///                    [0, 3, 3, 3]];
/// let table = omino::measure(&Grid::new(&cover)?, &LabelOptions::new())?;
/// assert_eq!(table.values(&cover)?, array![7, 3]);
/// assert_eq!(table.size, array![2, 3]);
/// assert_eq!(table.centroid, array![[0.0, 0.5], [1.0, 2.0]]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn measure(grid: &Grid, options: &LabelOptions) -> Result<Measures> {
    label(grid, options)?.measure()
}

impl Table {
    /// A row for each region, in the order of their labels.
    ///
    /// The columns are `label`, `value`, `size`, `bbox`, `centroid` and `touches_border`. A region's value is its first
    /// cell in `values`, which is the grid that was labelled or any other of its shape.
    ///
    /// ```
    /// use omino::unstable::{Column, Entry, Table};
    /// use omino::{Grid, LabelOptions, ndarray::array};
    ///
    /// let cover = array![[7, 7, 0, 0],
    ///                    [0, 3, 3, 3]];
    /// let grid = Grid::new(&cover)?;
    /// let mut table = Table::of_regions(&omino::label(&grid, &LabelOptions::new())?, &grid)?;
    /// let areas = table.integers("size").unwrap().column(0).mapv(|size| 900.0 * size as f64);
    /// table.push(Column::scalar("area", areas));
    ///
    /// assert_eq!(table.flat_names()[..5], ["label", "value", "size", "bbox-0", "bbox-1"]);
    /// assert_eq!(table.row(1).last(), Some(Entry::Float(2700.0)));
    /// # Ok::<(), omino::Error>(())
    /// ```
    pub fn of_regions(labels: &Labels, values: &Grid) -> Result<Self> {
        let measures = labels.measure()?;
        let values = identity::first_values(&measures, values)?;
        Ok(Self::of_measures(measures, values))
    }

    /// The one list of the columns, for grids in memory and in chunks.
    pub(crate) fn of_measures(measures: Measures, values: Numbers<'static>) -> Self {
        let mut table = Self::new(measures.len());
        table.extend(identity::columns(measures.layout(), values));
        table.extend(geometry::columns(measures));
        table
    }
}
