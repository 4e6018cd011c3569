//! Which cells of a grid are neighbours, and where its border is, given connectivity, wrapping and separate slices.

use crate::error::require;
use crate::layout::Layout;
use crate::{Connectivity, Result};

/// What happens along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Bounded,
    Wrapped,
    /// No cell has a neighbour along it, and it has no border: separate slices, or the depth of a 2D grid.
    Cut,
}

/// Axes, places and steps are all in memory order.
#[derive(Clone, Debug)]
pub struct Topology {
    pub layout: Layout,
    pub connectivity: Connectivity,
    pub axes: [Axis; 3],
    /// The steps to a cell's neighbours, sorted: the first half go back in memory, and mirror the second half.
    pub steps: Vec<[isize; 3]>,
}

impl Topology {
    /// `wrap` names the user's axes. `per_slice` needs a row-major layout.
    pub fn new(layout: Layout, connectivity: Connectivity, wrap: &[usize], per_slice: bool) -> Result<Self> {
        let ndim = layout.ndim();
        let mut axes = [Axis::Bounded; 3];
        for &axis in wrap {
            require!(axis < ndim, "a wrap axis of a {ndim}D grid is from 0 to {}, got {axis}", ndim - 1);
            axes[layout.memory_axis(axis)] = Axis::Wrapped;
        }
        if per_slice || ndim == 2 {
            axes[0] = Axis::Cut;
        }
        let most_axes = match connectivity {
            Connectivity::Face => 1,
            Connectivity::Edge => 2,
            Connectivity::Full => 3,
        };
        let is_neighbour = |step: &[isize; 3]| {
            let axes_moved = step.iter().filter(|&&along| along != 0).count();
            let crosses_cut = step[0] != 0 && axes[0] == Axis::Cut;
            (1..=most_axes).contains(&axes_moved) && !crosses_cut
        };
        let cube = (0..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]);
        let steps = cube.filter(is_neighbour).collect();
        Ok(Self { layout, connectivity, axes, steps })
    }

    pub fn wraps(&self) -> bool {
        self.axes.contains(&Axis::Wrapped)
    }

    /// In the user's numbering.
    pub fn wrapped_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.layout.ndim()).filter(|&axis| self.axes[self.layout.memory_axis(axis)] == Axis::Wrapped)
    }

    pub fn has_border(&self) -> bool {
        self.axes.contains(&Axis::Bounded)
    }

    /// Whether the cells at this index of an axis lie on the border.
    #[inline(always)]
    pub fn is_border(&self, axis: usize, index: usize) -> bool {
        self.axes[axis] == Axis::Bounded && (index == 0 || index + 1 == self.layout.sides[axis])
    }

    /// The offsets of a cell's neighbours, one for each step; `None` beyond the border.
    pub fn neighbours(&self, offset: usize) -> impl Iterator<Item = Option<usize>> {
        let place = self.layout.place(offset);
        let sides = self.layout.sides;
        self.steps.iter().map(move |step| {
            (0..3).try_fold(0, |offset, axis| {
                let index = match place[axis].checked_add_signed(step[axis]).filter(|&index| index < sides[axis]) {
                    Some(index) => index,
                    None if self.axes[axis] == Axis::Wrapped => sides[axis] - 1 - place[axis],
                    None => return None,
                };
                Some(offset * sides[axis] + index)
            })
        })
    }

    /// Every pair of neighbours across a wrapped axis, some of them twice, as offsets.
    pub fn wrapped_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let sides = self.layout.sides;
        (0..3).filter(|&axis| self.axes[axis] == Axis::Wrapped && self.layout.len() > 0).flat_map(move |axis| {
            let stride: usize = sides[axis + 1..].iter().product();
            let face =
                (0..self.layout.len()).step_by(stride * sides[axis]).flat_map(move |first| first..first + stride);
            face.flat_map(move |cell| {
                let across = self.neighbours(cell).zip(&self.steps).filter(move |(_, step)| step[axis] < 0);
                across.filter_map(move |(other, _)| Some([cell, other?]))
            })
        })
    }
}
