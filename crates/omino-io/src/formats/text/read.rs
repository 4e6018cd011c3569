//! Reads the rows of a text as cells, and records how they were laid out.

use super::integers::Rows;
use super::lines::{count_fields, fields, offset};
use super::notation::Notation;
use super::table::Table;
use super::{cells, characters};
use crate::error::quoted;
use crate::{Delimiter, Error, Form, Place, Raster, ReadOptions, Result, TextForm};

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Raster> {
    let mut table = Table::of_text(text, options)?;
    table.trim()?;
    let (mut raster, notation) = table.cells(options)?;
    let form = table.form(notation);
    let says_something = |text: &String| text.contains(char::is_alphanumeric);
    raster.metadata.has_captions = says_something(&form.preamble) || form.margins.iter().flatten().any(says_something);
    if table.has_lines_below() {
        raster.metadata.pass_over("the lines below the grid");
    }
    raster.form = Form::Text(form);
    Ok(raster)
}

pub fn word_of_cell<'a>(text: &'a [u8], form: &TextForm, width: usize, index: usize) -> Option<&'a [u8]> {
    let options = ReadOptions { delimiter: Some(form.delimiter), header: form.header_option, ..ReadOptions::default() };
    let mut table = Table::of_text(text, &options).ok()?;
    table.trim().ok()?;
    let row = table.rows.get(index.checked_div(width)?)?;
    fields(row, form.delimiter).nth(index % width)
}

impl Table<'_> {
    /// Reads the rows that are left as cells.
    pub fn cells(&self, options: &ReadOptions) -> Result<(Raster, Notation)> {
        let Self { text, delimiter, .. } = *self;
        let first = self.rows.first().ok_or_else(|| Error::within(text, text, "no rows follow the header"))?;
        let width = self.shape.last().copied().unwrap_or_else(|| count_fields(first, delimiter));
        if width == 0 {
            return Err(Error::within(text, first, format!("{} has no cells", quoted(first))));
        }
        let rows = Rows { lines: &self.rows, width, delimiter };
        let integers = if delimiter == Delimiter::None { None } else { rows.read(options.threads) };
        if integers.is_none() {
            self.require_width(width)?;
        }
        self.require_height()?;
        let words = self.rows.iter().flat_map(|row| fields(row, delimiter));
        let given = Notation::given(options);
        let (mut raster, notation) = match integers {
            Some(cells) => (Raster::new(cells), Notation::Plain),
            None if delimiter == Delimiter::None => (characters::read(text, &rows)?, Notation::Plain),
            None => cells::read_separated(text, &[self.rows.len(), width], words, delimiter, given)?,
        };
        if raster.missing.is_some()
            && let Some(place) = self.rows.iter().find(|row| self.is_blank(row)).and_then(|row| Place::of(text, row))
        {
            let line = place.line;
            raster.notes.push(format!("read the empty row {line} as nodata; delete it if it is only a gap").into());
        }
        raster.notes.splice(..0, self.notes.iter().cloned());
        Ok((raster, notation))
    }

    fn form(&self, notation: Notation) -> TextForm {
        let first_line_feed = memchr::memchr(b'\n', self.text);
        TextForm {
            delimiter: self.delimiter,
            header: self.shape.clone(),
            crlf: first_line_feed.is_some_and(|end| self.text[..end].ends_with(b"\r")),
            spells_truth: true,
            decimal_comma: notation == Notation::Comma,
            preamble: self.preamble(),
            margins: self.margins(),
            header_option: self.header,
        }
    }

    /// The lines above the first row, without the blank ones.
    fn preamble(&self) -> String {
        let Some(first) = self.rows.first() else { return String::new() };
        let [before, _] = self.around(first);
        let above = String::from_utf8_lossy(&self.text[..offset(self.text, first) - before.len()]);
        let lines: Vec<&str> = above.lines().filter(|line| !line.trim().is_empty()).collect();
        lines.join("\n")
    }

    fn has_lines_below(&self) -> bool {
        let Some(last) = self.rows.last() else { return false };
        let [_, after] = self.around(last);
        let below = &self.text[offset(self.text, last) + last.len() + after.len()..];
        String::from_utf8_lossy(below).contains(char::is_alphanumeric)
    }

    /// What stands around each row. Empty if nothing does.
    fn margins(&self) -> Vec<[String; 2]> {
        let margins = self.rows.iter().map(|row| self.around(row));
        if margins.clone().flatten().all(<[u8]>::is_empty) {
            return Vec::new();
        }
        margins.map(|sides| sides.map(|side| String::from_utf8_lossy(side).into_owned())).collect()
    }

    /// What stands on a row's line before the row, and after it.
    fn around(&self, row: &[u8]) -> [&[u8]; 2] {
        let (before, rest) = self.text.split_at(offset(self.text, row));
        let after = &rest[row.len()..];
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
        let end = memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        [&before[start..], &after[..end]]
    }
}
