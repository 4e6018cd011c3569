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
        let steps = steps(connectivity, axes[0] == Axis::Cut);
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

    /// The index after a step of -1, 0 or 1 along an axis, and how often that goes round it. `None` beyond its end.
    #[inline]
    pub fn step(&self, axis: usize, index: u32, step: isize) -> Option<(u32, i32)> {
        let side = self.layout.sides[axis] as isize;
        let next = index as isize + step;
        match self.axes[axis] {
            Axis::Cut if step != 0 => None,
            _ if (0..side).contains(&next) => Some((next as u32, 0)),
            Axis::Wrapped => Some(((next - step * side) as u32, step as i32)),
            _ => None,
        }
    }

    /// The same, with other neighbours.
    pub fn with_connectivity(&self, connectivity: Connectivity) -> Self {
        Self { connectivity, steps: steps(connectivity, self.is_planar()), ..self.clone() }
    }

    /// Whether every region lies in one plane.
    pub fn is_planar(&self) -> bool {
        self.axes[0] == Axis::Cut
    }

    /// No row has neighbours further back than this, unless they lie round a wrapped axis.
    pub fn reach(&self) -> usize {
        if self.is_planar() { 1 } else { self.layout.sides[1] + 1 }
    }

    /// Whether this is a volume whose slices are separate.
    pub fn is_per_slice(&self) -> bool {
        self.is_planar() && self.layout.ndim() == 3
    }

    /// Every pair of neighbours across a wrapped axis, as offsets. Diagonal ones may come twice.
    pub fn wrapped_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..3).flat_map(|axis| self.pairs_round(axis))
    }

    /// Those of [`wrapped_pairs`](Self::wrapped_pairs) that lie across one axis. The first of each is at its start.
    pub fn pairs_round(&self, axis: usize) -> impl Iterator<Item = [usize; 2]> {
        let sides = self.layout.sides;
        let stride: usize = sides[axis + 1..].iter().product();
        let end = if self.axes[axis] == Axis::Wrapped { self.layout.len() } else { 0 };
        let face = (0..end).step_by((stride * sides[axis]).max(1)).flat_map(move |first| first..first + stride);
        face.flat_map(move |cell| {
            let across = self.neighbours(cell).zip(&self.steps).filter(move |(_, step)| step[axis] < 0);
            across.filter_map(move |(other, _)| Some([cell, other?]))
        })
    }
}

fn steps(connectivity: Connectivity, is_planar: bool) -> Vec<[isize; 3]> {
    let most_axes = connectivity.most_axes();
    let is_neighbour = |step: &[isize; 3]| {
        let axes_moved = step.iter().filter(|&&along| along != 0).count();
        let crosses_cut = step[0] != 0 && is_planar;
        (1..=most_axes).contains(&axes_moved) && !crosses_cut
    };
    let cube = (0..27).map(|code| [code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1]);
    cube.filter(is_neighbour).collect()
}
