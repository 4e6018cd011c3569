//! A grid as the engines see it: which cells are open, and which of them each quota is about.

use std::ops::{Range, RangeInclusive};

use super::options::CountOptions;
use crate::bits::{Bits, row_ones};
use crate::error::require;
use crate::{Connectivity, Grid, Result};

const MOST_QUOTAS: usize = 1000;
/// About how many times more shapes there are with each further cell: Klarner's constant, and its like with diagonals.
const POLYOMINO_GROWTH: f64 = 4.06;
const POLYKING_GROWTH: f64 = 7.0;

/// A region holds from `least` to `most` of these cells, all of which are open.
pub struct Quota {
    pub cells: Bits,
    pub least: usize,
    pub most: usize,
    /// How many such cells there are.
    pub available: usize,
}

pub struct Board {
    pub open: Bits,
    /// No two share a cell.
    pub quotas: Vec<Quota>,
    pub connectivity: Connectivity,
    /// The number of open cells, and the rows and columns that hold them.
    pub cells: usize,
    pub extent: [Range<usize>; 2],
    /// The sizes asked for, less those that the quotas rule out. Empty if there is plainly no region.
    pub sizes: RangeInclusive<usize>,
    /// Whether some region that meets the quotas may lack such a size.
    pub limits_size: bool,
}

/// With the size fixed, a quota is a limit on spending: at least n of a value means at most size - n of the others.
pub struct Budget<'a> {
    pub cells: &'a Bits,
    /// Whether it is the other cells that spend.
    pub inverted: bool,
    pub limit: usize,
}

impl Board {
    pub fn new(grid: &Grid, options: &CountOptions) -> Result<Self> {
        let (smallest, largest) = options.sizes.clone().into_inner();
        require!(smallest > 0, "size must be at least 1, got 0");
        require!(smallest <= largest, "a range of sizes must not end before it starts, got {smallest}..{largest}");
        let quotas = options.at_least.len() + options.at_most.len();
        require!(quotas <= MOST_QUOTAS, "a count takes up to {MOST_QUOTAS} quotas, got {quotas}");
        let grid = grid.planar("count")?;
        let nodata = match grid.nodata_cells(&options.control)? {
            Some(nodata) => nodata,
            None => Bits::new(grid.layout.rows(), grid.layout.width())?,
        };
        let open = nodata.inverted();
        let quotas = merged_quotas(&grid, &open, options)?;

        let cells = open.count() as usize;
        let demanded = quotas.iter().fold(0, |sum: usize, quota| sum.saturating_add(quota.least)).max(1);
        let forbidden: usize = quotas.iter().map(|quota| quota.available.saturating_sub(quota.most)).sum();
        let usable = cells - forbidden;
        let is_possible = quotas.iter().all(|quota| quota.least <= quota.most.min(quota.available));
        let largest_possible = if is_possible { largest.min(usable) } else { 0 };
        Ok(Self {
            extent: extent(&open),
            open,
            quotas,
            connectivity: options.connectivity,
            cells,
            sizes: smallest.max(demanded)..=largest_possible,
            limits_size: smallest > demanded || largest < usable,
        })
    }

    /// The index of an open cell's quota, or the number of quotas if it has none.
    pub fn class(&self, [row, col]: [usize; 2]) -> Option<usize> {
        let quota = self.quotas.iter().position(|quota| quota.cells.get(row, col));
        self.open.get(row, col).then_some(quota.unwrap_or(self.quotas.len()))
    }

    /// How many times more shapes there are with each further cell.
    pub fn growth(&self) -> f64 {
        if self.connectivity == Connectivity::Face { POLYOMINO_GROWTH } else { POLYKING_GROWTH }
    }

    /// The budgets that bind regions of `size` cells, or `None` if no such region can meet the quotas.
    pub fn budgets(&self, size: usize) -> Option<Vec<Budget<'_>>> {
        let mut budgets = Vec::new();
        for Quota { cells, least, most, .. } in &self.quotas {
            budgets.push(Budget { cells, inverted: true, limit: size.checked_sub(*least)? });
            budgets.push(Budget { cells, inverted: false, limit: *most });
        }
        budgets.retain(|budget| budget.limit < size);
        Some(budgets)
    }
}

/// Quotas that are about the same cells become one.
fn merged_quotas(grid: &Grid, open: &Bits, options: &CountOptions) -> Result<Vec<Quota>> {
    let lower = options.at_least.iter().map(|&(value, least)| (value, least, usize::MAX));
    let upper = options.at_most.iter().map(|&(value, most)| (value, 0, most));
    let mut quotas = Vec::<Quota>::new();
    for (value, least, most) in lower.chain(upper) {
        let mut cells = grid.cells_equal_to(value, &options.control)?;
        cells.combine(open, |equal, open| equal & open);
        if let Some(quota) = quotas.iter_mut().find(|quota| quota.cells.words[..] == cells.words[..]) {
            quota.least = quota.least.max(least);
            quota.most = quota.most.min(most);
        } else {
            quotas.push(Quota { available: cells.count() as usize, cells, least, most });
        }
    }
    Ok(quotas)
}

/// The rows and columns that hold the set cells.
fn extent(cells: &Bits) -> [Range<usize>; 2] {
    let mut used_cols = vec![0; cells.stride];
    for row in 0..cells.rows {
        for (used, word) in used_cols.iter_mut().zip(cells.row(row)) {
            *used |= word;
        }
    }
    let used_rows = (0..cells.rows).filter(|&row| cells.row(row).iter().any(|&word| word != 0));
    [span(used_rows), span(row_ones(&used_cols))]
}

/// From the first of some ascending indices to the last.
fn span(mut indices: impl Iterator<Item = usize>) -> Range<usize> {
    let Some(first) = indices.next() else { return 0..0 };
    let last = indices.last().unwrap_or(first);
    first..last + 1
}
