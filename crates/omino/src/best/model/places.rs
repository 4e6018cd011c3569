//! Cells that are required or excluded, as they were given.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use crate::Result;
use crate::bits::Bits;
use crate::error::require;

#[derive(Clone, Debug, Default)]
pub struct Places {
    cells: Vec<[usize; 2]>,
    masks: Vec<Arc<Array2<bool>>>,
}

impl Places {
    pub fn add_cells(&mut self, cells: impl IntoIterator<Item = [usize; 2]>) {
        self.cells.extend(cells);
    }

    pub fn add_mask(&mut self, mask: ArrayView2<bool>) {
        self.masks.push(Arc::new(mask.to_owned()));
    }

    /// Whether nothing was given.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty() && self.masks.is_empty()
    }

    /// All of them on a grid, if there are any. `kind` is "required" or "excluded".
    pub fn bits(&self, [rows, cols]: [usize; 2], kind: &str) -> Result<Option<Bits>> {
        if self.is_empty() {
            return Ok(None);
        }
        let mut bits = Bits::new(rows, cols)?;
        for &[row, col] in &self.cells {
            require!(
                row < rows && col < cols,
                "the {kind} cell at row {row}, column {col} is outside the grid of {rows} rows and {cols} columns"
            );
            bits.set_range(row, col..col + 1);
        }
        for mask in &self.masks {
            let shape = mask.shape();
            require!(
                shape == [rows, cols],
                "the mask of {kind} cells has shape {shape:?}, and the grid {:?}",
                [rows, cols]
            );
            for ((row, col), _) in mask.indexed_iter().filter(|&(_, &is_marked)| is_marked) {
                bits.set_range(row, col..col + 1);
            }
        }
        Ok(bits.any().then_some(bits))
    }
}
