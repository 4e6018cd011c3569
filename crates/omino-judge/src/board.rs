//! Reads a problem's grid, and checks it against what the problem allows.

use omino::Value;
use omino_io::{Delimiter, Error, Form, Place, Raster, ReadOptions, Result};

use crate::Answer;

/// A 2D grid with no missing cell, its text, and the notes about it so far.
pub struct Board<'a> {
    pub raster: Raster,
    input: &'a [u8],
    notes: Vec<String>,
}

impl<'a> Board<'a> {
    /// Text under a header of `sides` numbers: 0 for no header, 1 for `N` or 2 for `N M`.
    pub fn text(input: &'a [u8], sides: usize, delimiter: Delimiter) -> Result<Self> {
        let options = ReadOptions { header: Some(sides > 0), delimiter: Some(delimiter), ..ReadOptions::default() };
        let expected = ["rows of characters", "a line with N, then N rows", "a line with N and M, then N rows"][sides];
        Self::read(input, &options, expected, |form| matches!(form, Form::Text(text) if text.header.len() == sides))
    }

    pub fn json(input: &'a [u8]) -> Result<Self> {
        Self::read(input, &ReadOptions::default(), "a JSON list of rows", |form| matches!(form, Form::Nested(_)))
    }

    fn read(input: &'a [u8], options: &ReadOptions, expected: &str, suits: impl Fn(&Form) -> bool) -> Result<Self> {
        let raster = omino_io::read_bytes(input, options)?;
        // A problem fixes its input's format, so no setting of the reader is on offer, and the hints are left out.
        let notes = raster.notes.iter().map(ToString::to_string).collect();
        let board = Self { notes, raster, input };
        if !suits(&board.raster.form) || board.raster.shape().len() != 2 {
            return Err(Error::malformed(format!("expected {expected}")).at(Some(Place { line: 1, column: 1 })));
        }
        if let Some(missing) = &board.raster.missing
            && let Some(index) = missing.iter().position(|&missing| missing)
        {
            return Err(board.fault(index, "this cell has no value".into()));
        }
        Ok(board)
    }

    pub fn sides(&self) -> [usize; 2] {
        [self.raster.shape()[0], self.raster.shape()[1]]
    }

    /// Fails at the first cell whose text `allowed` refuses. Slow: call it once a fault is known.
    fn require_each(&self, expected: &str, allowed: impl Fn(&str) -> bool) -> Result<()> {
        let mut words = self.raster.cells.values().map(|value| self.raster.text_of(value)).enumerate();
        match words.find(|(_, word)| !allowed(word)) {
            Some((index, word)) => Err(self.fault(index, format!("expected {expected}, got {word:?}"))),
            None => Ok(()),
        }
    }

    pub fn require_integers(&self) -> Result<()> {
        if self.raster.symbols.is_none() && self.raster.cells.type_name().contains("int") {
            return Ok(());
        }
        self.require_each("an integer", |word| word.parse::<i128>().is_ok())?;
        Err(Error::malformed("expected integers, written as plain digits"))
    }

    /// Fails at the first cell outside `alphabet`, given each distinct value that the grid holds.
    pub fn require_alphabet(&self, alphabet: &[&str], present: impl IntoIterator<Item = Value>) -> Result<()> {
        if present.into_iter().all(|value| alphabet.contains(&&*self.raster.text_of(value))) {
            return Ok(());
        }
        self.require_each(&alphabet.join(" or "), |word| alphabet.contains(&word))
    }

    pub fn require_symbols(&self, alphabet: &[&str]) -> Result<()> {
        match &self.raster.symbols {
            Some(symbols) => self.require_alphabet(alphabet, (0..symbols.names().len() as u64).map(Value::from)),
            None => self.require_alphabet(alphabet, self.raster.cells.values()),
        }
    }

    /// Leaves a note unless the input is within a bound of the problem.
    pub fn bound(&mut self, within: bool, bound: &str) {
        if !within {
            self.notes.push(format!("this input is beyond the problem's bounds: {bound}"));
        }
    }

    pub fn answer(self, output: String) -> Answer {
        Answer { output, notes: self.notes }
    }

    fn fault(&self, index: usize, cause: String) -> Error {
        Error::malformed(cause).at(omino_io::place_of_cell(self.input, &self.raster, index))
    }
}
