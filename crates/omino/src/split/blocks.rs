//! The result of `split`: a grid with its pyramid.

use std::borrow::Cow;
use std::sync::Arc;

use ndarray::Array2;

use super::options::SplitOptions;
use super::plan::Plan;
use super::pyramid::Pyramid;
use super::walk::Block;
use super::{table, tally, walk};
use crate::cell::with_numbers;
use crate::error::require;
use crate::layout::Layout;
use crate::measure::Table;
use crate::{Control, Grid, Result, Value};

/// The blocks of a grid.
pub struct Blocks<'a> {
    grid: Cow<'a, Grid<'a>>,
    pyramid: Arc<Pyramid>,
    control: Control,
}

/// [`Blocks`] without their grid, for Python, which cannot keep one borrowed. It is not part of the stable API.
pub struct Quadtree {
    pyramid: Arc<Pyramid>,
    layout: Layout,
    type_name: &'static str,
}

/// Cuts a grid into uniform square blocks, clipped at its right and bottom edges.
///
/// The root is the least square with a power of the base as its side that covers the grid from its top left corner.
/// Nodata is a value of its own, within no tolerance of any other. Time and memory are linear in the cells.
///
/// ```
/// use omino::{Grid, SplitOptions, Value, ndarray::array};
///
/// let sheet = array![[1, 1, 0, 0],
///                    [1, 1, 0, 0],
///                    [1, 1, 1, 0],
///                    [1, 1, 0, 0]];
/// let grid = Grid::new(&sheet)?;
/// let blocks = omino::split(&grid, &SplitOptions::new())?;
/// assert_eq!(blocks.len(), 7);
/// assert_eq!(blocks.counts(), [(Some(Value::Int(0)), 4), (Some(Value::Int(1)), 3)]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn split<'a>(grid: &'a Grid<'a>, options: &SplitOptions) -> Result<Blocks<'a>> {
    options.check()?;
    let grid = grid.planar("split")?;
    let plan = Plan::new(options, grid.layout);
    let pyramid = with_numbers!(&grid.cells, cells => Pyramid::new(&grid, cells, plan, &options.control))?;
    Ok(Blocks { grid, pyramid: Arc::new(pyramid), control: options.control.clone() })
}

impl Quadtree {
    /// The blocks again, with no cutting. `grid` must hold the cells that were split.
    pub fn blocks<'a>(&self, grid: &'a Grid<'a>, control: Control) -> Result<Blocks<'a>> {
        let grid = grid.planar("split")?;
        require!(grid.layout == self.layout && grid.type_name == self.type_name, "this is not the grid that was split");
        Ok(Blocks { grid, pyramid: Arc::clone(&self.pyramid), control })
    }
}

impl Blocks<'_> {
    /// The number of blocks.
    pub fn len(&self) -> u64 {
        self.pyramid.blocks
    }

    /// Whether there are no blocks, which is so only for a grid with no cells.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The side of the root, before clipping.
    pub fn root_side(&self) -> u64 {
        self.pyramid.plan.side(self.pyramid.plan.root)
    }

    /// The number of blocks that hold a single value, for each such value in ascending order. `None` is nodata.
    pub fn counts(&self) -> Vec<(Option<Value>, u64)> {
        let unlimited = self.control.clone().memory_limit(u64::MAX);
        with_numbers!(&self.grid.cells, cells => tally::counts(&self.pyramid, cells, &unlimited))
            .expect("only the limit can refuse")
    }

    /// As [`counts`](Self::counts), but it fails if there are too many values for the memory limit.
    pub fn try_counts(&self) -> Result<Vec<(Option<Value>, u64)>> {
        with_numbers!(&self.grid.cells, cells => tally::counts(&self.pyramid, cells, &self.control))
    }

    /// The blocks, depth first in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = Block> {
        walk::blocks(&self.grid, &self.pyramid)
    }

    /// For each cell, the place of its block in [`iter`](Self::iter), from 1.
    pub fn numbers(&self) -> Result<Array2<u32>> {
        require!(self.len() <= u32::MAX.into(), "block numbers go up to {}, got {} blocks", u32::MAX, self.len());
        let [_, rows, cols] = self.grid.layout.sides;
        let len = self.grid.layout.len();
        self.control.require_memory(size_of::<u32>() * len, "numbering the blocks")?;
        let mut numbers = vec![0; len];
        for (block, number) in self.iter().zip(1..=u32::MAX) {
            for row in block.row..block.row + block.height {
                numbers[row * cols + block.col..][..block.width].fill(number);
            }
        }
        Ok(Array2::from_shape_vec((rows, cols), numbers).expect("there is a number for each cell"))
    }

    /// A row for each block of [`iter`](Self::iter): `row`, `col`, `height`, `width`, `min`, `max` and `mean`.
    #[doc(hidden)]
    pub fn table(&self) -> Table {
        table::of_blocks(self.iter(), self.len() as usize, &self.grid)
    }

    #[doc(hidden)]
    pub fn quadtree(&self) -> Quadtree {
        Quadtree { pyramid: Arc::clone(&self.pyramid), layout: self.grid.layout, type_name: self.grid.type_name }
    }
}

impl std::fmt::Debug for Blocks<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Blocks").field("len", &self.len()).finish_non_exhaustive()
    }
}
