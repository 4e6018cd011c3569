//! How large a region is, and where: its size, box and centroid, and whether it touches the border.

use std::array::from_fn;

use bytemuck::Zeroable;
use ndarray::{Array1, Array2, Axis};
use omino_machine::{parallel, zeroed_array};

use super::circular::{self, Direction};
use super::objects::Objects;
use super::table::Column;
use crate::label::Labels;
use crate::layout::Layout;
use crate::runs::{Extent, extents, require_sums_fit};
use crate::topology::Topology;
use crate::{Control, Result, Spacing};

/// For sizing threads, writing a row takes as long as reading so many bytes.
const BYTES_PER_ROW_OF_WORK: usize = 256;

/// A table with a row for each region: row `i` is label `i + 1`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// Its number of cells.
    pub size: Array1<u64>,
    /// Its half-open box: the start on each axis, then the end on each.
    pub bbox: Array2<u64>,
    /// Its mean index on each axis. On a wrapped axis, the circular mean if it has one.
    pub centroid: Array2<f64>,
    /// Whether it has a cell at either end of an axis that is not wrapped.
    pub touches_border: Array1<bool>,
    /// The index of its first cell, among all cells in row-major order.
    pub first_cell: Array1<u64>,
    /// The grid's shape, in row-major order whatever the grid's own.
    layout: Layout,
}

pub fn columns(measures: Measures) -> [Column; 4] {
    [
        Column::scalar("size", measures.size),
        Column::vector("bbox", measures.bbox),
        Column::vector("centroid", measures.centroid),
        Column::scalar("touches_border", measures.touches_border),
    ]
}

impl Labels {
    /// The size, box and centroid of each region. [`table`](Self::table) has more.
    pub fn measure(&self) -> Result<Measures> {
        let extents = extents(self.components())?;
        let extents = &extents[..];
        let order = self.component_of_each_label();
        self.measures_of(order.iter().map(|&component| &extents[component as usize]), &order)
    }

    /// The same, which is quicker if the runs of each object are at hand.
    pub(super) fn measure_objects(&self, objects: &Objects) -> Result<Measures> {
        require_sums_fit(objects.topology.layout)?;
        let strides = objects.topology.layout.row_major_strides();
        let extents = objects.map(|_, spans| {
            let mut extent = Extent::zeroed();
            for span in spans {
                extent.add([span.slice, span.line, span.start], span.len(), strides);
            }
            extent
        })?;
        self.measures_of(extents.iter(), &self.component_of_each_label())
    }

    /// From the extent and the component of each label.
    fn measures_of<'a>(&self, extents: impl ExactSizeIterator<Item = &'a Extent>, order: &[u32]) -> Result<Measures> {
        let components = self.components();
        let layout = components.topology.layout;
        let table_bytes = order.len() * Measures::bytes_per_row(layout.ndim());
        components
            .control
            .require_memory(components.count as usize * size_of::<Extent>() + table_bytes, "the table")?;
        let mut measures = Measures::new(extents, &components.topology, &components.control)?;
        for axis in components.topology.wrapped_axes() {
            let directions = circular::directions(components, layout.memory_axis(axis), 0, layout.shape()[axis])?;
            measures.wrap(axis, order.iter().map(|&component| directions[component as usize]));
        }
        Ok(measures)
    }
}

impl Measures {
    /// The number of regions.
    pub fn len(&self) -> usize {
        self.size.len()
    }

    /// Whether there is no region.
    pub fn is_empty(&self) -> bool {
        self.size.is_empty()
    }

    /// Centroids are plain means until [`wrap`](Self::wrap) is called.
    pub(crate) fn new<'a>(
        extents: impl ExactSizeIterator<Item = &'a Extent>,
        topology: &Topology,
        control: &Control,
    ) -> Result<Self> {
        let layout = topology.layout;
        let ndim = layout.ndim();
        let rows = extents.len();
        let mut table = Self {
            size: zeroed_column(rows)?,
            bbox: zeroed_columns(rows, 2 * ndim)?,
            centroid: zeroed_columns(rows, ndim)?,
            touches_border: zeroed_column(rows)?,
            first_cell: zeroed_column(rows)?,
            layout: Layout::new(layout.shape(), false)?,
        };
        let extents: Vec<&Extent> = extents.collect();
        let threads = control.threads_for(rows * BYTES_PER_ROW_OF_WORK);
        let part = rows.div_ceil(threads).max(1);
        let sizes = table.size.axis_chunks_iter_mut(Axis(0), part);
        let first_cells = table.first_cell.axis_chunks_iter_mut(Axis(0), part);
        let touches = table.touches_border.axis_chunks_iter_mut(Axis(0), part);
        let boxes = table.bbox.axis_chunks_iter_mut(Axis(0), part);
        let centroids = table.centroid.axis_chunks_iter_mut(Axis(0), part);
        let parts = extents.chunks(part).zip(sizes.zip(first_cells).zip(touches)).zip(boxes.zip(centroids));
        parallel(threads, parts, |((extents, ((mut size, mut first_cell), mut touches)), (mut bbox, mut centroid))| {
            for (row, extent) in extents.iter().enumerate() {
                size[row] = extent.size;
                first_cell[row] = extent.first_cell();
                touches[row] = extent.touches_border(topology);
                for axis in 0..ndim {
                    let memory_axis = layout.memory_axis(axis);
                    let [start, end] = extent.span(memory_axis);
                    bbox[[row, axis]] = start.into();
                    bbox[[row, ndim + axis]] = end.into();
                    centroid[[row, axis]] = extent.mean(memory_axis);
                }
            }
        });
        Ok(table)
    }

    /// Turns the centroids along one of the user's axes into circular means.
    pub(crate) fn wrap(&mut self, axis: usize, directions: impl Iterator<Item = Direction>) {
        let side = self.layout.shape()[axis];
        for (row, direction) in directions.enumerate() {
            if let Some(mean) = circular::mean(direction, self.size[row], side) {
                self.centroid[[row, axis]] = mean;
            }
        }
    }

    /// A region's slice, row and column. In two dimensions the slice is 0.
    pub(super) fn centroid_of(&self, region: usize) -> [f64; 3] {
        let first_axis = 3 - self.layout.ndim();
        from_fn(|axis| axis.checked_sub(first_axis).map_or(0.0, |axis| self.centroid[[region, axis]]))
    }

    /// The sides of the cells at a region's centroid.
    pub(crate) fn sides_around(&self, region: usize, spacing: &Spacing) -> [f64; 3] {
        let [_, row, col] = self.centroid_of(region);
        spacing.sides_at([row, col])
    }

    /// The number of cells in a region's box.
    pub(super) fn box_size(&self, region: usize) -> f64 {
        let ndim = self.layout.ndim();
        (0..ndim).map(|axis| (self.bbox[[region, ndim + axis]] - self.bbox[[region, axis]]) as f64).product()
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    fn bytes_per_row(ndim: usize) -> usize {
        let integers = 2 + 2 * ndim;
        integers * size_of::<u64>() + ndim * size_of::<f64>() + size_of::<bool>()
    }
}

/// Each column is contiguous, so that it can go to NumPy as it is.
fn zeroed_columns<T: Zeroable>(rows: usize, columns: usize) -> Result<Array2<T>> {
    Ok(zeroed_array(&[columns, rows])?.reversed_axes().into_dimensionality().expect("two axes were given"))
}

fn zeroed_column<T: Zeroable>(rows: usize) -> Result<Array1<T>> {
    Ok(zeroed_columns(rows, 1)?.remove_axis(Axis(1)))
}
