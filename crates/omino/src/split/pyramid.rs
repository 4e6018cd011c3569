//! Classifies every aligned square of every side, from the cells up.
//!
//! Each square's least and greatest value is reduced from `base` rows of the level below: first down the columns, then
//! along the row. A strip of rows goes up several levels while it is in the cache, and only the states are kept.
//! If a square is uniform so are its children, so the number of blocks needs no list: each uniform square replaces its
//! children. Levels shrink geometrically, so the cost is one pass over the cells.

use omino_machine::{Buffer, bands, parallel, split_by};

use super::plan::Plan;
use super::stage::{Squares, Stage};
use super::state::{NODATA, SINGLE};
use crate::bits::row_ones;
use crate::cell::Number;
use crate::{Control, Grid, Result, Value};

/// A strip has at most this many rows, unless the base is greater.
const STRIP: usize = 16;
/// Besides a strip, the stages of a thread hold about so many rows.
const WORKING_ROWS: usize = 8;
/// With nodata, a byte for each cell's state, and less than one more for the states above it.
const BYTES_PER_CELL_WITH_NODATA: usize = 2;

/// The squares of one side.
pub struct Layer {
    pub rows: usize,
    pub cols: usize,
    /// `None` for the cells of a grid without nodata, which are all `SINGLE`.
    pub states: Option<Buffer<u8>>,
}

impl Layer {
    pub fn state(&self, row: usize, col: usize) -> u8 {
        self.states.as_ref().map_or(SINGLE, |states| states[row * self.cols + col])
    }

    /// The states of a row, if the layer has any.
    pub fn row(&self, row: usize) -> Option<&[u8]> {
        Some(&self.states.as_ref()?[row * self.cols..][..self.cols])
    }
}

pub struct Pyramid {
    pub plan: Plan,
    /// From the cells up to `plan.coarsest`.
    pub layers: Vec<Layer>,
    pub blocks: u64,
    /// No cell lies outside this range, if there is one.
    pub range: Option<(Value, Value)>,
}

impl Pyramid {
    pub fn new<T: Number>(grid: &Grid, cells: &[T], plan: Plan, control: &Control) -> Result<Self> {
        let strip_rows = STRIP.min(grid.layout.rows()) + WORKING_ROWS;
        let strips = control.threads_for(size_of_val(cells)).min(grid.layout.rows().div_ceil(STRIP));
        let strip_bytes = strips * strip_rows * grid.layout.width() * size_of::<T>();
        control.require_memory(cells.len() / plan.base + size_of_val(cells) / STRIP + strip_bytes, "split")?;
        let states = cell_states(grid, control)?;
        let has_nodata = states.is_some();
        let mut layers = vec![Layer { rows: grid.layout.rows(), cols: grid.layout.width(), states }];
        let mut blocks = cells.len() as u64;
        // The least and the greatest values of the last layer, unless that is the cells.
        let mut top: Option<[Buffer<T>; 2]> = None;
        while layers.len() <= plan.coarsest {
            let levels_left = plan.coarsest + 1 - layers.len();
            let depth = (STRIP.ilog(plan.base) as usize).clamp(1, levels_left);
            let below = &layers[layers.len() - 1];
            let extremes = match &top {
                Some([lows, highs]) => [&lows[..], &highs[..]],
                None => [cells, cells],
            };
            let states = if has_nodata { below.states.as_deref() } else { None };
            let reduced = reduce(Squares { extremes, states, cols: below.cols }, depth, plan, control)?;
            for (layer, saved) in reduced.layers {
                if layers.len() <= plan.finest {
                    blocks = (layer.rows * layer.cols) as u64;
                } else {
                    blocks -= saved;
                }
                layers.push(layer);
            }
            top = Some(reduced.extremes);
        }
        let range = top.and_then(|[lows, highs]| range_of(&lows, &highs));
        Ok(Self { plan, layers, blocks, range })
    }
}

fn range_of<T: Number>(lows: &[T], highs: &[T]) -> Option<(Value, Value)> {
    let low = lows.iter().copied().reduce(T::lesser)?;
    let high = highs.iter().copied().reduce(T::greater)?;
    Some((low.into(), high.into()))
}

fn cell_states(grid: &Grid, control: &Control) -> Result<Option<Buffer<u8>>> {
    let Some(nodata) = grid.nodata_cells(control)? else { return Ok(None) };
    control.require_memory(BYTES_PER_CELL_WITH_NODATA * grid.layout.len(), "split")?;
    let mut states = Buffer::zeroed(grid.layout.len())?;
    for (row, states) in states.chunks_exact_mut(nodata.width).enumerate() {
        states.fill(SINGLE);
        for col in row_ones(nodata.row(row)) {
            states[col] = NODATA;
        }
    }
    Ok(Some(states))
}

/// What lies above some squares.
struct Reduced<T> {
    /// Each with the number of blocks that its uniform squares save.
    layers: Vec<(Layer, u64)>,
    /// The last layer's least values, and its greatest.
    extremes: [Buffer<T>; 2],
}

/// Goes `depth` levels up. Each row of the last level comes from one strip of `below`.
fn reduce<T: Number>(below: Squares<T>, depth: usize, plan: Plan, control: &Control) -> Result<Reduced<T>> {
    let side = |levels: usize| plan.side(levels) as usize;
    let below_rows = below.rows();
    // The rows and columns of `below`, and of each level above it.
    let shapes: Vec<_> = (0..=depth).map(|up| [below_rows, below.cols].map(|len| len.div_ceil(side(up)))).collect();
    let mut states = Vec::with_capacity(depth);
    for [rows, cols] in &shapes[1..] {
        states.push(Buffer::zeroed(rows * cols)?);
    }
    let [rows, cols] = shapes[depth];
    let mut lows = Buffer::zeroed(rows * cols)?;
    let mut highs = Buffer::zeroed(rows * cols)?;

    let threads = control.threads_for(size_of_val(below.extremes[0]));
    let bands = bands(rows, threads);
    // For each band, its part of the states of each level.
    let mut band_states: Vec<Vec<&mut [u8]>> = bands.iter().map(|_| Vec::with_capacity(depth)).collect();
    for (up, states) in (1..).zip(&mut states) {
        let [level_rows, level_cols] = shapes[up];
        let level_row = |top_row: usize| top_row.saturating_mul(side(depth - up)).min(level_rows);
        let lengths = bands.iter().map(|band| (level_row(band.end) - level_row(band.start)) * level_cols);
        for (of_band, part) in band_states.iter_mut().zip(split_by(states, lengths)) {
            of_band.push(part);
        }
    }
    let band_lows = split_by(&mut lows, bands.iter().map(|band| band.len() * cols));
    let band_highs = split_by(&mut highs, bands.iter().map(|band| band.len() * cols));

    let tasks = bands.into_iter().zip(band_states).zip(band_lows).zip(band_highs);
    let saved_by_band = parallel(threads, tasks, |(((band, states), lows), highs)| {
        let mut stages = Vec::with_capacity(depth);
        for (states, &[_, cols_below]) in states.into_iter().zip(&shapes) {
            stages.push(Stage::new(cols_below, states, plan, control.level()));
        }
        for ((row, lows), highs) in band.zip(lows.chunks_exact_mut(cols)).zip(highs.chunks_exact_mut(cols)) {
            let mut squares = below.strip(row * side(depth)..below_rows.min((row + 1) * side(depth)));
            for stage in &mut stages {
                squares = stage.reduce(squares);
            }
            lows.copy_from_slice(squares.extremes[0]);
            highs.copy_from_slice(squares.extremes[1]);
        }
        stages.iter().map(|stage| stage.saved).collect::<Vec<_>>()
    });

    let mut layers = Vec::with_capacity(depth);
    for (index, states) in states.into_iter().enumerate() {
        let [rows, cols] = shapes[index + 1];
        let saved = saved_by_band.iter().map(|saved| saved[index]).sum();
        layers.push((Layer { rows, cols, states: Some(states) }, saved));
    }
    Ok(Reduced { layers, extremes: [lows, highs] })
}
