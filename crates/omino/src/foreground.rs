//! The cells that are neither background nor nodata, found in one pass over the grid.

use std::ops::Range;

use bytemuck::{cast, cast_slice};
use omino_machine::Level;

use crate::bits::{Bits, first_cell, invert_rows, pack_rows, write_in_blocks};
use crate::cell::{Number, with_numbers};
use crate::{Control, Grid, Result, Value};

pub struct Foreground<'a> {
    pub grid: &'a Grid<'a>,
    pub background: Option<Value>,
    pub control: &'a Control,
}

/// The values among some cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Variety {
    #[default]
    None,
    One(Value),
    Several,
}

impl Variety {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, only) | (only, Self::None) => only,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

/// What one thread has seen.
#[derive(Default)]
struct Survey {
    variety: Variety,
    scratch: Vec<u64>,
}

impl Foreground<'_> {
    pub fn cells(&self) -> Result<Bits> {
        Ok(self.pack(|_, _, _| ())?.0)
    }

    pub fn cells_and_variety(&self) -> Result<(Bits, Variety)> {
        self.pack(|survey, rows, words| self.survey(survey, rows, words))
    }

    /// Background and nodata, and the variety of the foreground.
    pub fn other_cells_and_variety(&self) -> Result<(Bits, Variety)> {
        self.pack(|survey, rows, words| {
            self.survey(survey, rows, words);
            invert_rows(words, self.grid.layout.width());
        })
    }

    /// Whether a few rows are enough to show several values.
    pub fn is_plainly_varied(&self) -> bool {
        const SAMPLED_ROWS: usize = 16;
        /// Keeps the sample a small part of a small grid.
        const LEAST_STEP: usize = 64;
        /// A longer row would make the sample a large part of a flat grid.
        const WIDEST: usize = 1 << 20;
        let rows = self.grid.layout.rows();
        let width = self.grid.layout.width();
        if width > WIDEST {
            return false;
        }
        let mut survey = Survey::default();
        let mut words = vec![0; width.div_ceil(64)];
        // An odd step does not keep to the edge of each slice.
        let step = (rows / SAMPLED_ROWS).max(LEAST_STEP) | 1;
        (step.min(rows) / 2..rows).step_by(step).any(|row| {
            self.write(row..row + 1, &mut words, &mut survey.scratch);
            self.survey(&mut survey, row..row + 1, &words);
            survey.variety == Variety::Several
        })
    }

    fn pack(&self, finish: impl Fn(&mut Survey, Range<usize>, &mut [u64]) + Sync) -> Result<(Bits, Variety)> {
        let layout = self.grid.layout;
        self.control.require_memory(Bits::bytes_for(layout.rows(), layout.width()), "marking the cells")?;
        let mut cells = Bits::for_overwrite(layout.rows(), layout.width())?;
        let row_bytes = layout.width() * self.grid.cells.cell_bytes();
        let surveys = write_in_blocks([&mut cells], row_bytes, self.control, |survey: &mut Survey, rows, [words]| {
            self.write(rows.clone(), words, &mut survey.scratch);
            finish(survey, rows, words);
        });
        Ok((cells, surveys.into_iter().map(|survey| survey.variety).fold(Variety::None, Variety::and)))
    }

    /// Writes the foreground of some rows.
    pub fn write(&self, rows: Range<usize>, words: &mut [u64], scratch: &mut Vec<u64>) {
        let level = self.control.level();
        let width = self.grid.layout.width();
        let offsets = rows.start * width..rows.end * width;
        let left_out = [self.background, self.grid.nodata];
        with_numbers!(&self.grid.cells, cells => pack_others(level, &cells[offsets.clone()], width, left_out, words));
        if let Some(mask) = &self.grid.mask {
            scratch.resize(words.len(), 0);
            pack_unequal(level, &mask[offsets], width, [0; 2], scratch);
            for (word, masked) in words.iter_mut().zip(scratch) {
                *word &= !*masked;
            }
        }
    }

    /// Adds the foreground of some rows, which is `words`.
    fn survey(&self, survey: &mut Survey, rows: Range<usize>, words: &[u64]) {
        let width = self.grid.layout.width();
        let offsets = rows.start * width..rows.end * width;
        if survey.variety == Variety::None
            && let Some(first) = first_cell(words, width)
        {
            survey.variety = Variety::One(self.grid.value_at(offsets.start + first));
        }
        let Variety::One(value) = survey.variety else { return };
        let others = &mut survey.scratch;
        others.resize(words.len(), 0);
        let level = self.control.level();
        with_numbers!(&self.grid.cells, cells => pack_others(level, &cells[offsets], width, [Some(value); 2], others));
        if words.iter().zip(others).fold(0, |any, (cells, others)| any | cells & *others) != 0 {
            survey.variety = Variety::Several;
        }
    }
}

/// Writes the cells of whole rows that are not NaN and have neither value.
fn pack_others<T: Number>(level: Level, cells: &[T], width: usize, values: [Option<Value>; 2], words: &mut [u64]) {
    let [one, other] = values.map(|value| value.and_then(T::from_value));
    if T::IS_FLOAT {
        // Where there is no value NaN stands in, since it equals nothing.
        let nan = T::from_value(f64::NAN.into()).unwrap_or_default();
        pack_unequal(level, cells, width, [one.unwrap_or(nan), other.unwrap_or(nan)], words);
    } else if let Some(one) = one.or(other) {
        pack_unequal::<T::Bits>(level, cast_slice(cells), width, [cast(one), cast(other.unwrap_or(one))], words);
    } else {
        words.fill(0);
        invert_rows(words, width);
    }
}

#[inline(never)]
fn pack_unequal<T: Number>(level: Level, cells: &[T], width: usize, [one, other]: [T; 2], words: &mut [u64]) {
    pack_rows(level, cells, width, words, move |cell| (cell != one) & (cell != other) & !cell.is_nan());
}
