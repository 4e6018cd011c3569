//! The fast reader of rows of integers. It accepts only what it is sure of, and leaves the rest, and every error
//! message, to the plain reader.
//!
//! Each line is tried as one-digit numbers, then as numbers of up to four digits (both by [`short`]), then as numbers
//! of any length; an attempt ends at the first vector that does not suit it. Cells go straight into an array of the
//! narrowest type that the values so far allow. A value that does not fit restarts the reading in a wider type, so
//! the result is the narrowest type of all, after at most seven restarts. Threads take bands of lines.

mod short;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use ndarray::ArrayD;
use omino_machine::{Level, bands, cores, parallel, split_by, zeroed_array};

use super::lines::fields;
use crate::raster::cells::{Span, with_narrowest};
use crate::{Cells, Delimiter};

/// A thread must have this much text to pay for its start.
const BYTES_PER_THREAD: usize = 2 << 20;

/// Lines that should each hold `width` integers.
pub struct Rows<'a> {
    pub lines: &'a [&'a [u8]],
    pub width: usize,
    pub delimiter: Delimiter,
}

/// Why a reading ended early.
enum Stop {
    /// Something other than `width` plain integers is on a line.
    Unusual,
    /// The type does not hold these values.
    Outgrown(Span),
}

impl Rows<'_> {
    /// The cells, or `None` if the plain reader has to look.
    pub fn read(&self, threads: Option<usize>) -> Option<Cells> {
        let bytes: usize = self.lines.iter().map(|line| line.len()).sum();
        if self.width == 0 || self.lines.len().checked_mul(self.width)? > bytes {
            return None;
        }
        let worthwhile = bytes / BYTES_PER_THREAD;
        let threads = if worthwhile < 2 { 1 } else { threads.unwrap_or_else(cores).min(worthwhile) };
        self.read_on(Level::best(), threads)
    }

    fn read_on(&self, level: Level, threads: usize) -> Option<Cells> {
        let mut span = Span::default();
        loop {
            match with_narrowest!(span, T => self.read_as::<T>(level, threads).map(Cells::from))? {
                Ok(cells) => return Some(cells),
                Err(Stop::Outgrown(more)) => span = span.with(more.low).with(more.high),
                Err(Stop::Unusual) => return None,
            }
        }
    }

    fn read_as<T: Integer>(&self, level: Level, threads: usize) -> Result<ArrayD<T>, Stop> {
        let mut array = zeroed_array(&[self.lines.len(), self.width]).map_err(|_| Stop::Unusual)?;
        let bands = bands(self.lines.len(), threads);
        let cells = array.as_slice_mut().ok_or(Stop::Unusual)?;
        let parts = split_by(cells, bands.iter().map(|band| band.len() * self.width));
        let read_band = |(band, cells): (std::ops::Range<usize>, &mut [T])| {
            let mut parser = short::Parser::new(level, self.delimiter);
            let mut rows = self.lines[band].iter().zip(cells.chunks_exact_mut(self.width));
            rows.try_for_each(|(line, row)| self.read_line(&mut parser, line, row))
        };
        parallel(threads, bands.into_iter().zip(parts), read_band).into_iter().collect::<Result<(), Stop>>()?;
        Ok(array)
    }

    fn read_line<T: Integer>(&self, parser: &mut short::Parser, line: &[u8], row: &mut [T]) -> Result<(), Stop> {
        if let Some(values) = parser.one_digit(line) {
            store(values, row)
        } else if let Some(values) = parser.four_digits(line) {
            store(values, row)
        } else {
            let values: Option<Vec<i128>> = fields(line, self.delimiter).map(long).collect();
            store(&values.ok_or(Stop::Unusual)?, row)
        }
    }
}

trait Integer: TryFrom<i8> + TryFrom<i16> + TryFrom<i128> + Zeroable + Default + Send {}
impl<T: TryFrom<i8> + TryFrom<i16> + TryFrom<i128> + Zeroable + Default + Send> Integer for T {}

/// An integer whose magnitude fits 64 bits.
fn long(word: &[u8]) -> Option<i128> {
    let ([b'-' | b'+', digits @ ..] | digits) = word;
    if digits.is_empty() {
        return None;
    }
    let append = |sum: u64, byte: &u8| sum.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into());
    let magnitude = i128::from(digits.iter().try_fold(0, append)?);
    Some(if word[0] == b'-' { -magnitude } else { magnitude })
}

fn store<V: Copy + Into<i128>, T: TryFrom<V> + Default>(values: &[V], row: &mut [T]) -> Result<(), Stop> {
    if values.len() != row.len() {
        return Err(Stop::Unusual);
    }
    // No early exit, so that the test vectorises.
    if !values.iter().fold(true, |fit, &value| fit & T::try_from(value).is_ok()) {
        return Err(Stop::Outgrown(values.iter().fold(Span::default(), |span, &value| span.with(value.into()))));
    }
    for (cell, &value) in row.iter_mut().zip(values) {
        *cell = T::try_from(value).unwrap_or_default();
    }
    Ok(())
}
