//! Cuts away what surrounds the cells: titles, footnotes and empty margins, and then names and labels.
//!
//! Only what cannot be a row, or what has the pattern of a known writer, is cut, and each cut leaves a note.
//! A row with one stray word is left in place, for the next stage to refuse.

use super::dialect::{self, has_word};
use super::lines::{count_fields, fields, offset, without_fields};
use super::table::Table;
use super::words::is_empty;
use crate::error::{counted, quoted};
use crate::{Delimiter, Error, Hint, Note, Result};

impl<'a> Table<'a> {
    pub fn trim(&mut self) -> Result<()> {
        if self.rows.is_empty() || self.take_shape() {
            return Ok(());
        }
        let width = self.usual_width();
        let [above, below] = self.count_captions(width);
        let titled = self.drop_titles(width, above);
        self.drop_footnotes(width, below);
        if titled && self.take_shape() {
            return Ok(());
        }
        let unseparated = self.delimiter == Delimiter::None;
        if self.header == Some(true) && !titled && (unseparated || (width == 1 && self.rows.len() < 3)) {
            let cause = format!("expected a header that states the shape, got {}", quoted(self.rows[0]));
            return Err(Error::within(self.text, self.rows[0], cause));
        }
        if !unseparated {
            self.drop_margins();
            self.drop_names_and_labels(titled);
            self.note_foreign_columns();
        }
        Ok(())
    }

    /// Drops the empty rows of a grid that has no other empty cell. They space it out, as blank lines do in a text.
    pub fn drop_spacing(&mut self) {
        let has_gap = |row: &&'a [u8]| !self.is_blank(row) && fields(row, self.delimiter).any(is_empty);
        let has_columns = self.rows.first().is_some_and(|row| count_fields(row, self.delimiter) > 1);
        if self.header != Some(false) && self.shape.is_empty() && has_columns && !self.rows.iter().any(has_gap) {
            self.drop_empty_rows();
        }
    }

    /// Drops headings and empty rows from the top, except a last heading that could name the columns.
    ///
    /// The first `captions` rows are known to go.
    fn drop_titles(&mut self, width: usize, captions: usize) -> bool {
        let may_go = |row: &'a [u8]| self.header != Some(false) || count_fields(row, self.delimiter) != width;
        let above = |row: &&&'a [u8]| may_go(row) && (self.is_blank(row) || self.is_heading(row, width));
        let mut count = self.rows.iter().take_while(above).count();
        if count == self.rows.len() {
            return false;
        }
        if let Some(last) = self.rows[..count].iter().rposition(|row| !self.is_blank(row)) {
            let heading = self.rows[last];
            let sample = dialect::sample(&self.rows[count..]);
            let used = sample.iter().map(|row| self.filled(row).count()).max().unwrap_or(0);
            let names = self.filled(heading).count();
            let starts_empty = fields(heading, self.delimiter).next().is_some_and(is_empty);
            // A column of row labels often has no name.
            let lacks_one_name = names + 1 == used && (names > 1 || starts_empty);
            let names_columns = lacks_one_name || (used..=width).contains(&names);
            if names_columns && self.delimiter != Delimiter::None && self.header != Some(false) {
                count = last;
            }
        }
        count = count.max(captions);
        if count > 0 {
            let lines = counted(count, "line");
            let first = quoted(self.rows[0]);
            let as_row = count_fields(self.rows[0], self.delimiter) == width;
            let text = format!("skipped {lines} above the grid, from {first}");
            self.notes.push(Note { text, hint: as_row.then_some(Hint::TitlesAsRows) });
        }
        self.rows.drain(..count);
        count > 0
    }

    /// Drops empty rows and remarks from the bottom. A row full of words is no remark.
    ///
    /// The last `captions` rows are known to go.
    fn drop_footnotes(&mut self, width: usize, captions: usize) {
        let is_remark =
            |row: &'a [u8]| has_word(row) && self.is_heading(row, width) && self.filled(row).count() != width;
        let count = self.rows[1..].iter().rev().take_while(|row| self.is_blank(row) || is_remark(row)).count();
        let kept = self.rows.len() - count.max(captions);
        if let Some(first) = self.rows.get(kept) {
            let advice = if self.is_blank(first) { "; write NA in a row of nodata to keep it" } else { "" };
            let lines = counted(self.rows.len() - kept, "line");
            self.notes.push(format!("skipped {lines} below the grid, from {}{advice}", quoted(first)).into());
        }
        self.rows.truncate(kept);
    }

    /// Drops the columns on either side that are empty in every row, which is also what a trailing separator makes.
    fn drop_margins(&mut self) {
        let delimiter @ Delimiter::Byte(mark) = self.delimiter else { return };
        let open_ended =
            |row: &&[u8]| row.trim_ascii_end().len() < row.len() || row.ends_with(&[mark]) || row.ends_with(b"\"\"");
        let left = self.rows.iter().filter_map(|row| fields(row, delimiter).position(|word| !is_empty(word))).min();
        let Some(left) = left.filter(|&left| left > 0 || self.rows.iter().any(open_ended)) else { return };
        let used =
            |row: &&[u8]| fields(row, delimiter).zip(1..).filter(|(word, _)| !is_empty(word)).last().map(|last| last.1);
        let right = self.rows.iter().filter_map(used).max().unwrap_or(0);
        let mut cut = left > 0;
        for row in &mut self.rows {
            if let Some(extra) = fields(row, delimiter).nth(right) {
                *row = &row[..memchr::memrchr(mark, &row[..offset(row, extra)]).unwrap_or(0)];
                cut = true;
            }
            *row = without_fields(row, delimiter, left);
        }
        if cut {
            self.notes.push("skipped empty columns at the edge; write NA in a column of nodata to keep it".into());
        }
    }
}
