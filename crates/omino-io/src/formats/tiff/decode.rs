//! Decodes pages into one array, on several threads.

use std::ops::Range;

use omino::Value;
use omino_machine::{cores, parallel};

use super::page::{Layout, Page};
use crate::fs::Source;
use crate::raster::dtype::Dtype;
use crate::{Cells, ReadOptions, Result};

/// A grid of up to this many bytes is decoded on one thread.
const SERIAL_BYTES: usize = 256 << 10;
/// A thread takes at most about this many bytes of the grid at a time.
const TASK_BYTES: usize = 2 << 20;
/// A smaller grid is still cut into so many tasks, so that threads end together.
const FEWEST_TASKS: usize = 8;

/// The grid of `pages`, with a last axis of bands if there are several.
pub fn decode(
    source: Source<'_>,
    pages: &[Page<'_>],
    bands: &Range<usize>,
    dtype: Dtype,
    nodata: Option<Value>,
    options: &ReadOptions,
) -> Result<Cells> {
    let Layout { height, width, .. } = pages[0].layout;
    let shape = [pages.len(), height, width, bands.len()];
    let first_axis = if pages.len() == 1 { 1 } else { 0 };
    let last_axis = if bands.len() == 1 { 2 } else { 3 };
    let shape = &shape[first_axis..=last_axis];
    options.check_size(shape, dtype.width)?;
    for page in pages {
        page.check_block_size(options)?;
    }
    let absent = nodata.and_then(|nodata| dtype.encode(nodata));
    dtype.read(shape, options, &mut |cells| {
        let line = width * bands.len() * dtype.width;
        let threads = if cells.len() <= SERIAL_BYTES { 1 } else { options.threads.unwrap_or_else(cores) };
        let task_bytes = if threads == 1 { TASK_BYTES } else { TASK_BYTES.min(cells.len() / FEWEST_TASKS) };
        let tasks = pages.iter().zip(cells.chunks_mut(height * line)).flat_map(|(page, cells)| {
            let block_row = page.block.height.min(height) * line;
            let step = task_bytes.div_ceil(block_row);
            cells.chunks_mut(step * block_row).enumerate().map(move |(index, cells)| (page, index * step, cells))
        });
        let work =
            |(page, first, cells): (&Page<'_>, _, _)| page.decode(source, first, bands, absent.as_deref(), cells);
        parallel(threads, tasks, work).into_iter().collect()
    })
}
