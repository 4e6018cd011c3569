//! The cells through which the outside can reach a hole: background and nodata.

use omino_machine::Buffer;

use super::options::FillOptions;
use crate::bits::Bits;
use crate::foreground::{Foreground, Variety};
use crate::runs::{Components, Run};
use crate::{Grid, Result};

pub struct Passable {
    /// Background and nodata.
    pub cells: Bits,
    /// The nodata that is not also background, if there is any.
    pub nodata: Option<Bits>,
    /// The values of the other cells.
    pub walls: Variety,
}

impl Passable {
    pub fn new(grid: &Grid, options: &FillOptions) -> Result<Self> {
        let control = &options.control;
        let background = (!options.voids).then_some(options.background);
        let (cells, walls) = Foreground { grid, background, control }.other_cells_and_variety()?;
        let mut nodata = if options.voids { None } else { grid.nodata_cells(control)? };
        if let Some(nodata) = &mut nodata {
            nodata
                .combine(&grid.cells_equal_to(options.background, control)?, |nodata, background| nodata & !background);
        }
        Ok(Self { cells, nodata: nodata.filter(Bits::any), walls })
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
