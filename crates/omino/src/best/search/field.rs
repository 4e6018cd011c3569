//! The whole grid as the search sees it: one weight a cell, inside a blocked rim.

use std::ops::Range;

use omino_machine::Buffer;

use crate::best::Problem;
use crate::{Connectivity, Result};

pub const BLOCKED: i64 = -1;
/// Thresholds are integers too, so weights are spread until a score's least step is at least this.
const FINENESS: i64 = 4096;

pub struct Field {
    /// Row-major, with a blocked row above and below and a blocked column on each side.
    pub weights: Buffer<i64>,
    pub stride: usize,
    pub rows: usize,
    /// The first four cross sides: right, left, down, up.
    pub steps: Vec<usize>,
    /// The cells in a region.
    pub size: usize,
    pub edge: i64,
    /// The greatest weight.
    pub top: i64,
    /// Every score is a multiple of this.
    pub unit: i64,
    /// What the problem's weights were multiplied by.
    pub spread: i64,
}

impl Field {
    /// Prizes and distances add up over all cells, and must stay well below an unlimited prize.
    pub fn headroom(cells: usize) -> f64 {
        32.0 * cells as f64
    }

    pub fn new(problem: &Problem, size: usize, connectivity: Connectivity) -> Result<Self> {
        let Problem { terrain, weights: scale, context } = problem;
        let (rows, stride) = (terrain.rows, terrain.cols + 2);
        let mut weights = Buffer::zeroed((rows + 2) * stride)?;
        let mut divisor = 2 * scale.edge;
        for (row, out) in weights.chunks_exact_mut(stride).enumerate() {
            out.fill(BLOCKED);
            if (1..=rows).contains(&row) {
                scale.write_row(terrain, row - 1, &mut out[1..], BLOCKED, context.control.level());
            }
            if divisor != 1 {
                divisor =
                    out.iter().filter(|&&weight| weight > 0).fold(divisor, |divisor, &weight| gcd(weight, divisor));
            }
        }
        let span = (scale.top + 4 * scale.edge).max(1) as f64 * Self::headroom(rows * terrain.cols);
        let spread = (FINENESS / divisor.max(1)).min((2f64.powi(62) / span) as i64).max(1);
        weights.iter_mut().for_each(|weight| *weight = (*weight * spread).max(BLOCKED));
        let (edge, top, unit) = (scale.edge * spread, scale.top * spread, divisor.max(1) * spread);
        let mut field =
            Self { weights, stride, rows, steps: connectivity.steps(stride), size, edge, top, unit, spread };
        if terrain.blocked.is_some() {
            field.block_small_islands();
        }
        Ok(field)
    }

    /// A field like this one with other sides, whose weights are yet to be set.
    pub fn blank(&self, rows: usize, cols: usize) -> Result<Self> {
        let connectivity = if self.steps.len() == 4 { Connectivity::Face } else { Connectivity::Full };
        let (weights, stride) = (Buffer::zeroed((rows + 2) * (cols + 2))?, cols + 2);
        Ok(Self { weights, stride, rows, steps: connectivity.steps(stride), ..*self })
    }

    /// Afterwards a region can grow from any open cell.
    fn block_small_islands(&mut self) {
        const SMALL: u8 = 1;
        const LARGE: u8 = 2;
        let (mut kinds, mut island, weights) = (vec![0; self.weights.len()], Vec::new(), &mut self.weights[..]);
        for first in 0..weights.len() {
            if kinds[first] != 0 || weights[first] == BLOCKED {
                continue;
            }
            island.splice(.., [first]);
            kinds[first] = SMALL;
            let (mut next, mut is_large) = (0, false);
            while next < island.len() && !is_large {
                let cell = island[next];
                for neighbour in self.steps.iter().map(|&step| cell.wrapping_add(step)) {
                    is_large |= kinds[neighbour] == LARGE;
                    if kinds[neighbour] == 0 && weights[neighbour] != BLOCKED {
                        kinds[neighbour] = SMALL;
                        island.push(neighbour);
                    }
                }
                is_large |= island.len() >= self.size;
                next += 1;
            }
            for &cell in &island {
                if is_large { kinds[cell] = LARGE } else { weights[cell] = BLOCKED }
            }
        }
    }

    #[inline(always)]
    pub fn weight(&self, cell: u32) -> i64 {
        self.weights[cell as usize]
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: u32) -> impl Iterator<Item = u32> {
        self.steps.iter().map(move |&step| cell.wrapping_add(step as u32))
    }

    pub fn cols(&self) -> usize {
        self.stride - 2
    }

    /// The row and column of an open cell in the grid.
    pub fn place(&self, cell: u32) -> [usize; 2] {
        [(cell / self.stride as u32 - 1) as usize, (cell % self.stride as u32 - 1) as usize]
    }

    pub fn cells_in(&self, [rows, cols]: [Range<usize>; 2]) -> impl Iterator<Item = u32> {
        let stride = self.stride;
        rows.flat_map(move |row| {
            ((row + 1) * stride + cols.start + 1) as u32..((row + 1) * stride + cols.end + 1) as u32
        })
    }

    /// Sorts the cells if their perimeter counts.
    pub fn score(&self, cells: &mut [u32]) -> i64 {
        let sum: i64 = cells.iter().map(|&cell| self.weight(cell)).sum();
        if self.edge == 0 {
            return sum;
        }
        cells.sort_unstable();
        let beside = cells.windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
        let below = cells.iter().filter(|&&cell| cells.binary_search(&(cell + self.stride as u32)).is_ok()).count();
        sum - self.edge * (4 * cells.len() - 2 * (beside + below)) as i64
    }

    /// The least perimeter of a region that spans at least this many rows and columns: that of its bounding box.
    pub fn least_perimeter(&self, [height, width]: [usize; 2]) -> i64 {
        let long = height.max(width).max((self.size - 1).isqrt() + 1);
        2 * (long + height.min(width).max(self.size.div_ceil(long))) as i64
    }

    /// Up to `count` of the heaviest open cells, heaviest first.
    pub fn heaviest(&self, cells: impl Iterator<Item = u32>, count: usize) -> Vec<u32> {
        let (mut kept, mut least, weights) = (Vec::new(), BLOCKED, &self.weights[..]);
        let order = |&cell: &u32| (-weights[cell as usize], cell);
        cells.for_each(|cell| {
            if weights[cell as usize] > least {
                kept.push(cell);
                if kept.len() == 2 * count {
                    least = weights[*kept.select_nth_unstable_by_key(count - 1, order).1 as usize];
                    kept.truncate(count);
                }
            }
        });
        kept.sort_unstable_by_key(order);
        kept.truncate(count);
        kept
    }
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b > 1 {
        (a, b) = (b, a % b);
    }
    if b == 1 { 1 } else { a }
}
