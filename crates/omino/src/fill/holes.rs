//! The result of `fill`, and writing it to an array.

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::Simd;
use ndarray::{ArrayD, ArrayRef, Dimension};
use omino_machine::{bands, dispatch, parallel, split_by};

use crate::bits::{Bits, row_ones, unpack_word};
use crate::error::require;
use crate::runs::words::{WORD, any_set};
use crate::runs::{Components, Run};
use crate::topology::Topology;
use crate::{Cell, Control, Grid, Result, Value};

/// The cells that are blended at a time. Their flags stay in the first-level cache.
const STRETCH: usize = 2048;

/// The cells that [`fill`](crate::fill()) changes, and what they become.
pub struct Holes {
    cells: Bits,
    /// Nodata never changes, but can join two parts of a hole.
    nodata: Option<Bits>,
    filling: Filling,
    /// The background and its value, if all other cells have the value that fills.
    mask: Option<(Bits, Value)>,
    topology: Topology,
    type_name: &'static str,
    control: Control,
}

pub enum Filling {
    Uniform(Value),
    /// Values, and runs that cover the holes, each with the index of its value.
    ByRun(Vec<Value>, Vec<(Run, u32)>),
}

impl Filling {
    /// `index_of` says which of the values a piece takes, if it is filled.
    pub fn by_piece(pieces: &Components, values: Vec<Value>, index_of: impl Fn(usize) -> Option<u32>) -> Self {
        let mut runs = Vec::new();
        pieces.for_each_run(&mut |piece, run| runs.extend(index_of(piece as usize).map(|index| (run, index))));
        Self::ByRun(values, runs)
    }
}

impl Holes {
    /// `cells` may include nodata.
    pub(crate) fn new(
        mut cells: Bits,
        nodata: Option<Bits>,
        filling: Filling,
        topology: Topology,
        grid: &Grid,
        control: &Control,
    ) -> Self {
        if let Some(nodata) = &nodata {
            cells.combine(nodata, |enclosed, nodata| enclosed & !nodata);
        }
        Self { cells, nodata, filling, mask: None, topology, type_name: grid.type_name, control: control.clone() }
    }

    /// Notes that the grid holds only this background and the value that fills.
    pub(super) fn in_mask(self, background: Bits, value: Value) -> Self {
        Self { mask: Some((background, value)), ..self }
    }

    /// The number of cells that change.
    pub fn filled(&self) -> u64 {
        self.cells.count()
    }

    /// Counts the pieces of background that are filled.
    pub fn count(&self) -> Result<u64> {
        let mut passable = self.cells.copy()?;
        if let Some(nodata) = &self.nodata {
            passable.combine(nodata, |cells, nodata| cells | nodata);
        }
        let pieces = Components::new(passable, None, &self.topology, &self.control)?;
        Ok(match self.nodata {
            // A piece of nodata alone is no hole.
            Some(_) => pieces.touching(&self.cells).into_iter().map(u64::from).sum(),
            None => pieces.count.into(),
        })
    }

    /// True at the cells that change.
    pub fn mask(&self) -> Result<ArrayD<bool>> {
        let mut mask = self.topology.layout.zeros()?;
        self.topology.layout.write(&mut mask, |mask| {
            for (row, cells) in mask.chunks_exact_mut(self.cells.width.max(1)).enumerate() {
                for col in row_ones(self.cells.row(row)) {
                    cells[col] = true;
                }
            }
        })?;
        Ok(mask)
    }

    /// Fills the holes in `cells`, which must have the grid's type and shape. Other cells stay as they are.
    pub fn paint<T: Cell, D: Dimension>(&self, cells: &mut ArrayRef<T, D>) -> Result<()> {
        self.paint_from(None, cells)
    }

    /// Writes a filled copy of `cells` to `out`, in one pass. Both must have the grid's type and shape.
    pub fn paint_copy<T: Cell, D: Dimension>(&self, cells: &ArrayRef<T, D>, out: &mut ArrayRef<T, D>) -> Result<()> {
        let source = self.topology.layout.source_for(cells, out)?;
        self.paint_from(source, out)
    }

    /// As [`paint_copy`](Self::paint_copy), if `cells` still are the grid's. A mask then need not be read again.
    #[doc(hidden)]
    pub fn paint_copy_of_grid<T: Cell, D: Dimension>(
        &self,
        cells: &ArrayRef<T, D>,
        out: &mut ArrayRef<T, D>,
    ) -> Result<()> {
        if let Some((background, background_value)) = &self.mask
            && let Filling::Uniform(value) = self.filling
            && let [Some(open), Some(solid)] = [*background_value, value].map(T::from_value)
            && T::NAME == self.type_name
        {
            return self.topology.layout.write(out, |out| self.write_mask(background, open, solid, out));
        }
        self.paint_copy(cells, out)
    }

    /// Gives the `background` that is not filled the value `open`, and all other cells `solid`.
    fn write_mask<T: Cell>(&self, background: &Bits, open: T, solid: T, out: &mut [T]) {
        let width = self.cells.width;
        self.in_bands(out, |rows, out| {
            let words = background.of_rows(rows.clone()).iter().zip(self.cells.of_rows(rows));
            let mut open_words = words.map(|(background, holes)| background & !holes);
            // Rows without padding are as good as one.
            let width = if width.is_multiple_of(WORD) { out.len() } else { width };
            dispatch!(self.control.level(), simd => {
                for row in out.chunks_exact_mut(width) {
                    let (blocks, rest) = row.as_chunks_mut::<WORD>();
                    for (block, word) in blocks.iter_mut().zip(&mut open_words) {
                        *block = either(simd, word, open, solid);
                    }
                    if !rest.is_empty() {
                        rest.copy_from_slice(&either(simd, open_words.next().unwrap_or(0), open, solid)[..rest.len()]);
                    }
                }
            });
        });
    }

    /// Gives `write` some rows and their part of `out`, on each thread.
    fn in_bands<T: Send>(&self, out: &mut [T], write: impl Fn(Range<usize>, &mut [T]) + Sync) {
        let threads = self.control.threads_for(size_of_val(out));
        let bands = bands(self.cells.rows, threads);
        let parts = split_by(out, bands.iter().map(|rows| rows.len() * self.cells.width));
        parallel(threads, bands.into_iter().zip(parts), |(rows, out)| write(rows, out));
    }

    /// What the cell at an offset in memory becomes, if it changes.
    pub(super) fn value_at(&self, offset: usize) -> Option<Value> {
        if !self.cells.at(offset) {
            return None;
        }
        let row = offset / self.cells.width;
        let col = offset % self.cells.width;
        match &self.filling {
            Filling::Uniform(value) => Some(*value),
            Filling::ByRun(values, runs) => {
                let &(_, value) = runs.iter().find(|(run, _)| run.row == row && run.cols().contains(&col))?;
                Some(values[value as usize])
            }
        }
    }

    fn paint_from<T: Cell, D: Dimension>(&self, source: Option<&[T]>, out: &mut ArrayRef<T, D>) -> Result<()> {
        require!(T::NAME == self.type_name, "the output must have the grid's type {}, got {}", self.type_name, T::NAME);
        let to_cell = |&value: &Value| T::from_value(value).unwrap_or_default();
        self.topology.layout.write(out, |out| match &self.filling {
            Filling::Uniform(value) => self.blend_rows(to_cell(value), source, out),
            Filling::ByRun(values, runs) => {
                self.blend_rows(T::default(), source, out);
                let values: Vec<T> = values.iter().map(to_cell).collect();
                for &(run, value) in runs {
                    self.paint_run(run, values[value as usize], out);
                }
            }
        })
    }

    /// Skips the run's nodata.
    fn paint_run<T: Cell>(&self, run: Run, value: T, out: &mut [T]) {
        let row = &mut out[run.row * self.cells.width..];
        for col in run.cols() {
            if self.cells.get(run.row, col) {
                row[col] = value;
            }
        }
    }

    /// Sets the holes of `out` to `value`, and the other cells to those of `source` if there is one.
    fn blend_rows<T: Cell>(&self, value: T, source: Option<&[T]>, out: &mut [T]) {
        let width = self.cells.width;
        self.in_bands(out, |rows, out| {
            // With a byte for each cell of a stretch, blending is a plain loop that vectorises for any type.
            let mut flags = [[0; WORD]; STRETCH / WORD];
            dispatch!(self.control.level(), simd => {
                for (row, out) in rows.zip(out.chunks_exact_mut(width)) {
                    let stretches = out.chunks_mut(STRETCH).zip(self.cells.row(row).chunks(STRETCH / WORD));
                    for ((out, words), start) in stretches.zip((row * width..).step_by(STRETCH)) {
                        let source = source.map(|source| &source[start..][..out.len()]);
                        if any_set(words) {
                            for (flags, &word) in flags.iter_mut().zip(words) {
                                *flags = unpack_word(simd, word, 1);
                            }
                            blend(out, source, flags.as_flattened(), value);
                        } else if let Some(source) = source {
                            out.copy_from_slice(source);
                        }
                    }
                }
            });
        });
    }
}

/// A cell for each bit of `word`.
#[inline(always)]
fn either<S: Simd, T: Cell>(simd: S, word: u64, if_set: T, if_clear: T) -> [T; WORD] {
    let mut cells = [if_clear; WORD];
    blend(&mut cells, None, &unpack_word(simd, word, u8::MAX), if_set);
    cells
}

#[inline(always)]
fn blend<T: Cell>(out: &mut [T], source: Option<&[T]>, flags: &[u8], value: T) {
    if let Some(source) = source {
        for ((out, &flag), &cell) in out.iter_mut().zip(flags).zip(source) {
            *out = select_unpredictable(flag != 0, value, cell);
        }
    } else {
        for (out, &flag) in out.iter_mut().zip(flags) {
            *out = select_unpredictable(flag != 0, value, *out);
        }
    }
}
