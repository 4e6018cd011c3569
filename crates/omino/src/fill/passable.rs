//! The cells through which the outside can reach a hole: background and nodata.

use omino_machine::Buffer;

use super::options::FillOptions;
use crate::bits::Bits;
use crate::runs::{Components, Run};
use crate::{Grid, Result};

pub struct Passable {
    /// Background and nodata.
    pub cells: Bits,
    /// The nodata that is not also background, if there is any.
    pub nodata: Option<Bits>,
}

impl Passable {
    pub fn new(grid: &Grid, options: &FillOptions) -> Result<Self> {
        if options.voids {
            let none = || Bits::new(grid.layout.rows(), grid.layout.width());
            let cells = grid.nodata_cells(&options.control)?.map_or_else(none, Ok)?;
            return Ok(Self { cells, nodata: None });
        }
        let mut cells = grid.cells_equal_to(options.background, &options.control)?;
        let mut nodata = grid.nodata_cells(&options.control)?;
        if let Some(nodata) = &mut nodata {
            nodata.combine(&cells, |nodata, background| nodata & !background);
            cells.combine(nodata, |background, nodata| background | nodata);
        }
        Ok(Self { cells, nodata: nodata.filter(Bits::any) })
    }

    pub fn is_nodata(&self, offset: usize) -> bool {
        self.nodata.as_ref().is_some_and(|nodata| nodata.at(offset))
    }
}

/// For each piece, from 0, the number of its cells that are not nodata.
pub fn valid_sizes(pieces: &Components, nodata: Option<&Bits>) -> Result<Buffer<u64>> {
    let valid = |run: Run| run.len - nodata.map_or(0, |nodata| nodata.count_range(run.row, run.cols()));
    pieces.summarise(|size: &mut u64, run| *size += u64::from(valid(run)), |size, other| *size += other)
}
