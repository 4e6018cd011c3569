//! The whole problem as the search sees it: one weight a cell inside a blocked rim, a size and an edge cost.

use std::cmp::Reverse;
use std::ops::Range;

use omino_machine::{Buffer, bands};

use super::params;
use crate::best::model::{Model, WEIGHT_BITS, gcd};
use crate::{Connectivity, Result};

/// The weight of a cell that no region may hold. Every other is at least 0.
pub const BLOCKED: i64 = -1;

/// Rows and columns of the grid.
pub type Window = [Range<usize>; 2];

/// A cell is an index of `weights`.
pub struct Instance {
    /// Row-major, with a blocked row above and below and a blocked column on each side.
    pub weights: Buffer<i64>,
    pub stride: usize,
    pub rows: usize,
    /// What is added to a cell to get its neighbours. The first four cross sides: right, left, down, up.
    pub steps: Vec<usize>,
    /// The cells in a region.
    pub size: usize,
    pub edge_cost: i64,
    pub max_weight: i64,
    /// Every score is a multiple of this.
    pub granularity: i64,
    /// What the model's weights were multiplied by.
    pub magnification: i64,
}

impl Instance {
    /// A weight, and a mark while islands are measured.
    pub const BYTES_PER_CELL: usize = size_of::<i64>() + size_of::<Island>();

    /// Prizes and distances add up over all cells, and must stay well below an unlimited prize.
    pub fn headroom(cells: usize) -> f64 {
        const SUMS_OF_ALL_CELLS: f64 = 32.0;
        SUMS_OF_ALL_CELLS * cells as f64
    }

    pub fn new(model: &Model, size: usize, connectivity: Connectivity) -> Result<Self> {
        let Model { cells, scaling, context, .. } = model;
        let rows = cells.rows;
        let stride = cells.cols + 2;
        let mut weights = Buffer::zeroed((rows + 2) * stride)?;
        // Perimeters are even.
        let mut common_divisor = 2 * scaling.edge_cost;
        for (row, out) in weights.chunks_exact_mut(stride).enumerate() {
            out.fill(BLOCKED);
            if (1..=rows).contains(&row) {
                scaling.write_row(cells, row - 1, &mut out[1..], BLOCKED, context.control.level());
            }
            if common_divisor != 1 {
                let positive = out.iter().filter(|&&weight| weight > 0);
                common_divisor = positive.fold(common_divisor, |divisor, &weight| gcd(weight, divisor));
            }
        }
        let common_divisor = common_divisor.max(1);

        let span = (scaling.max_weight + 4 * scaling.edge_cost).max(1);
        let greatest_sum = span as f64 * Self::headroom(rows * cells.cols);
        let most_that_fits = (2f64.powi(WEIGHT_BITS) / greatest_sum) as i64;
        let magnification = (params::LEAST_GRANULARITY / common_divisor).min(most_that_fits).max(1);
        for weight in weights.iter_mut() {
            *weight = (*weight * magnification).max(BLOCKED);
        }

        let mut instance = Self {
            weights,
            stride,
            rows,
            steps: connectivity.steps(stride),
            size,
            edge_cost: scaling.edge_cost * magnification,
            max_weight: scaling.max_weight * magnification,
            granularity: common_divisor * magnification,
            magnification,
        };
        if cells.blocked.is_some() {
            instance.block_small_islands();
        }
        Ok(instance)
    }

    /// An instance like this one with other sides, whose weights are yet to be set.
    pub fn blank(&self, rows: usize, cols: usize) -> Result<Self> {
        let stride = cols + 2;
        let weights = Buffer::zeroed((rows + 2) * stride)?;
        Ok(Self { weights, stride, rows, steps: self.connectivity().steps(stride), ..*self })
    }

    /// Blocks the components of fewer cells than a region, so that one can grow from any open cell.
    fn block_small_islands(&mut self) {
        let weights = &mut self.weights[..];
        let mut islands = vec![Island::Unseen; weights.len()];
        let mut reached = Vec::new();
        for first in 0..weights.len() {
            if islands[first] != Island::Unseen || weights[first] == BLOCKED {
                continue;
            }
            reached.clear();
            reached.push(first);
            islands[first] = Island::Small;
            let mut is_large = false;
            let mut next = 0;
            while next < reached.len() && !is_large {
                let cell = reached[next];
                for neighbour in self.steps.iter().map(|&step| cell.wrapping_add(step)) {
                    is_large |= islands[neighbour] == Island::Large;
                    if islands[neighbour] == Island::Unseen && weights[neighbour] != BLOCKED {
                        islands[neighbour] = Island::Small;
                        reached.push(neighbour);
                    }
                }
                is_large |= reached.len() >= self.size;
                next += 1;
            }
            for &cell in &reached {
                if is_large {
                    islands[cell] = Island::Large;
                } else {
                    weights[cell] = BLOCKED;
                }
            }
        }
    }

    pub fn connectivity(&self) -> Connectivity {
        if self.steps.len() == 4 { Connectivity::Face } else { Connectivity::Full }
    }

    #[inline(always)]
    pub fn weight(&self, cell: u32) -> i64 {
        self.weights[cell as usize]
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> {
        self.steps.iter().map(move |&step| cell.wrapping_add(step as u32))
    }

    /// The weights in a row of the grid.
    pub fn row(&self, row: usize) -> &[i64] {
        &self.weights[self.cell_at([row, 0]) as usize..][..self.cols()]
    }

    pub fn cols(&self) -> usize {
        self.stride - 2
    }

    /// How widely the weights can range once the edge cost is folded into them.
    pub fn weight_span(&self) -> i64 {
        self.max_weight + 4 * self.edge_cost
    }

    /// The row and column of an open cell in the grid.
    pub fn place(&self, cell: u32) -> [usize; 2] {
        let stride = self.stride as u32;
        [(cell / stride - 1) as usize, (cell % stride - 1) as usize]
    }

    /// The cell at a row and column of the grid.
    pub fn cell_at(&self, [row, col]: [usize; 2]) -> u32 {
        ((row + 1) * self.stride + col + 1) as u32
    }

    pub fn whole_grid(&self) -> Window {
        [0..self.rows, 0..self.cols()]
    }

    /// In ascending order.
    pub fn cells_in(&self, [rows, cols]: Window) -> impl Iterator<Item = u32> {
        rows.flat_map(move |row| self.cell_at([row, cols.start])..self.cell_at([row, cols.end]))
    }

    pub fn total_weight(&self, cells: &[u32]) -> i64 {
        cells.iter().map(|&cell| self.weight(cell)).sum()
    }

    /// Sorts the cells if their perimeter counts.
    pub fn score(&self, cells: &mut [u32]) -> i64 {
        let sum = self.total_weight(cells);
        if self.edge_cost == 0 {
            return sum;
        }
        cells.sort_unstable();
        let beside = cells.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
        let below = cells.iter().filter(|&&cell| cells.binary_search(&(cell + self.stride as u32)).is_ok()).count();
        let perimeter = 4 * cells.len() - 2 * (beside + below);
        sum - self.edge_cost * perimeter as i64
    }

    /// The least perimeter of a region that spans at least this many rows and columns: that of its bounding box.
    pub fn least_perimeter(&self, [height, width]: [usize; 2]) -> i64 {
        let side_of_square = (self.size - 1).isqrt() + 1;
        let long = height.max(width).max(side_of_square);
        let short = height.min(width).max(self.size.div_ceil(long));
        2 * (long + short) as i64
    }

    /// What every region pays for its perimeter, at least.
    pub fn least_perimeter_cost(&self) -> i64 {
        self.edge_cost * self.least_perimeter([1, 1])
    }

    /// Up to `count` of the heaviest open cells, heaviest first.
    pub fn heaviest(&self, cells: impl Iterator<Item = u32>, count: usize) -> Vec<u32> {
        let weights = &self.weights[..];
        let mut kept = Vec::new();
        let mut weight_to_beat = BLOCKED;
        // Unlike a `for` loop, this runs the rows of a window as nested loops.
        cells.for_each(|cell| {
            let weight = weights[cell as usize];
            if weight > weight_to_beat {
                kept.push((Reverse(weight), cell));
                if kept.len() == 2 * count {
                    let (_, &mut (Reverse(last_weight), _), _) = kept.select_nth_unstable(count - 1);
                    weight_to_beat = last_weight;
                    kept.truncate(count);
                }
            }
        });
        kept.sort_unstable();
        kept.iter().take(count).map(|&(_, cell)| cell).collect()
    }
}

/// Ranges of at most `side` that cover `0..len`, such that any `span` consecutive places lie within one.
pub fn overlapping(len: usize, side: usize, span: usize) -> Vec<Range<usize>> {
    if len <= side {
        return std::iter::once(0..len).collect();
    }
    let starts = len + 1 - span;
    let starts_per_range = side + 1 - span;
    let groups = bands(starts, starts.div_ceil(starts_per_range));
    groups.into_iter().map(|starts| starts.start..starts.end + span - 1).collect()
}

/// What is known of the component that a cell is in.
#[derive(Clone, Copy, PartialEq)]
enum Island {
    Unseen,
    Small,
    Large,
}
