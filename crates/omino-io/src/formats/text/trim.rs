//! Cuts away what surrounds the cells: titles, footnotes, empty margins, column names and row labels.
//!
//! Only what cannot be a row, or what has the pattern of a known writer, is cut, and each cut leaves a note.
//! A row with one stray word is left in place, for the next stage to refuse.

use super::dialect::{self, Content, has_word};
use super::lines::{count_fields, fields, offset};
use super::table::Table;
use super::words::unquoted;
use crate::error::{counted, quoted};
use crate::raster::number::number;
use crate::{Delimiter, Error, Hint, Note, Result};

/// What people and programs call a column of row labels.
const LABEL_NAMES: [&str; 8] = ["id", "index", "row", "rows", "#", "no", "name", "unnamed: 0"];

impl<'a> Table<'a> {
    pub fn trim(&mut self) -> Result<()> {
        if self.rows.is_empty() || self.take_shape() {
            return Ok(());
        }
        let width = self.usual_width();
        let titled = self.drop_titles(width);
        self.drop_footnotes(width);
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
        }
        Ok(())
    }

    fn filled(&self, row: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        fields(row, self.delimiter).filter(|word| !is_empty(word))
    }

    /// Whether a line is text about the grid, such as a title or column names.
    fn is_heading(&self, row: &'a [u8], width: usize) -> bool {
        let misfit = count_fields(row, self.delimiter) != width;
        if self.delimiter == Delimiter::None {
            return misfit && has_word(row) && (row.contains(&b' ') || self.content == Content::Numbers);
        }
        let words = self.filled(row);
        let names = words.clone().filter(|word| self.content.is_name(word)).count();
        let cells = words.clone().filter(|word| self.content.is_cell(word)).count();
        let named_first = words.clone().next().is_some_and(|word| self.content.is_name(word));
        let sparse = misfit || words.count() * 2 <= width;
        names > 0 && (cells == 0 || (sparse && cells < names + usize::from(named_first)))
    }

    fn is_blank(&self, row: &'a [u8]) -> bool {
        self.filled(row).next().is_none()
    }

    /// Drops headings and empty rows from the top, except a last heading that could name the columns.
    fn drop_titles(&mut self, width: usize) -> bool {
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
    fn drop_footnotes(&mut self, width: usize) {
        let is_remark =
            |row: &'a [u8]| has_word(row) && self.is_heading(row, width) && self.filled(row).count() != width;
        let count = self.rows[1..].iter().rev().take_while(|row| self.is_blank(row) || is_remark(row)).count();
        let kept = self.rows.len() - count;
        if let Some(first) = self.rows.get(kept) {
            let advice = if self.is_blank(first) { "; write NA in a row of nodata to keep it" } else { "" };
            let lines = counted(count, "line");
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

    fn drop_names_and_labels(&mut self, titled: bool) {
        let delimiter = self.delimiter;
        let content = self.content;
        let [first, body @ ..] = &self.rows[..] else { return };
        let Some(second) = body.first() else { return };
        let top: Vec<&[u8]> = fields(first, delimiter).collect();
        let Some(&corner) = top.first() else { return };
        let width = count_fields(second, delimiter);
        let column = body.iter().map(|row| fields(row, delimiter).next().unwrap_or_default());

        let worded_column = width > 1 && column.clone().all(|word| content.is_name(word));
        let counting_column = width > 1 && counts(column.clone());
        let labels = worded_column || counting_column;
        let short = top.len() + 1 == width;
        let open_corner = is_empty(corner) && top.len() == width && width > 1;
        let named_corner = LABEL_NAMES.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(unquoted(corner)));
        let counting_top = counts(top.iter().copied());
        let counting_after_corner = top.len() > 2 && counts(top[1..].iter().copied());
        // R names columns `V1`, `V2` and so on.
        let is_r_name =
            |(word, at): (&&[u8], usize)| *unquoted(word) == *format!("V{}", at + usize::from(!open_corner)).as_bytes();
        let has_r_names = top.len() > 2 && top[1..].iter().zip(1..).all(is_r_name);

        // The ways in which known writers leave a header that holds no word.
        let cornered = open_corner || content.is_name(corner);
        let unnamed_labels = short && labels && (counting_top || content == Content::Words);
        let numbered_axes =
            cornered && counting_after_corner && (counting_column || (open_corner && unquoted(top[1]) == b"0"));
        let labelled_symbols = open_corner && labels && content != Content::Numbers;
        let worded_labels = (open_corner || named_corner) && worded_column;
        let markdown_header = self.ruled && (content != Content::Numbers || counting_top || open_corner);
        let pandas_header = counting_top && top.len() == width && self.has_pandas_header(corner, second);
        let patterned =
            unnamed_labels || numbered_axes || labelled_symbols || worded_labels || markdown_header || pandas_header;

        let named = self.is_heading(first, width) || has_r_names || patterned;
        let forced = self.header == Some(true) && (!titled || counting_top || open_corner);
        let has_names = self.header != Some(false) && (named || forced);
        let corner_heads_labels = short || named_corner || (cornered && counting_after_corner);
        let has_labels = if has_names {
            worded_column || open_corner || (labels && corner_heads_labels)
        } else {
            worded_column && content.is_name(corner)
        };

        let shown = quoted(first);
        let separated = delimiter != Delimiter::Space;
        let could_be_names = self.ruled
            || has_labels
            || (separated && counting_top && width > 2 && corner == b"0")
            || (open_corner && (counting_after_corner || (counting_column && body.len() > 2)));
        match (has_names, self.header) {
            (true, None) => self.notes.push(Note::hinted(format!("took {shown} as column names"), Hint::HeaderAsRow)),
            (false, None) if could_be_names => {
                self.notes.push(Note::hinted(format!("read {shown} as a row"), Hint::RowAsHeader));
            }
            _ => {}
        }
        if has_labels {
            let hint = if worded_column { None } else { Some(Hint::LabelsAsCells) };
            self.notes.push(Note { text: "took the first column as row labels".into(), hint });
            if let Some(last) = column.clone().next_back()
                && unquoted(last).eq_ignore_ascii_case(b"total")
            {
                let text = format!("read the row labelled {} as cells; remove it if it holds sums", quoted(last));
                self.notes.push(text.into());
            }
        } else if has_names && counting_column && body.len() > 2 {
            self.notes
                .push("read the first column as cells, though it counts the rows; name it \"index\" to skip it".into());
        }
        if has_names {
            self.rows.remove(0);
        }
        if has_labels {
            for row in &mut self.rows {
                *row = without_fields(row, delimiter, 1);
            }
        }
    }

    /// Whether a first row that counts up is the `0,1,2,3` that pandas writes. It is if the next row is unlike it.
    fn has_pandas_header(&self, corner: &[u8], next: &'a [u8]) -> bool {
        let words = self.filled(next);
        let integers: Option<Vec<i128>> = words.clone().map(integer).collect();
        let unlike = match integers {
            Some(row) => {
                row.len() > 3
                    && row.iter().any(|&cell| cell >= row.len() as i128)
                    && !row.windows(2).all(|two| two[1].checked_sub(two[0]) == Some(1))
            }
            None => words.clone().count() > 1 && words.clone().all(|word| integer(word).is_none()),
        };
        corner == b"0" && self.delimiter != Delimiter::Space && unlike
    }
}

fn is_empty(word: &[u8]) -> bool {
    matches!(word, b"" | b"\"\"")
}

fn integer(word: &[u8]) -> Option<i128> {
    match number(unquoted(word))? {
        omino::Value::Int(int) => Some(int),
        omino::Value::Float(_) => None,
    }
}

/// Whether the words count up from 0 or 1.
fn counts<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> bool {
    (0..2).any(|start| words.clone().zip(start..).all(|(word, expected)| integer(word) == Some(expected)))
}

fn without_fields(row: &[u8], delimiter: Delimiter, count: usize) -> &[u8] {
    if count == 0 {
        return row;
    }
    let Some(last) = fields(row, delimiter).nth(count - 1) else { return row };
    let rest = &row[offset(row, last) + last.len()..];
    match delimiter {
        Delimiter::Byte(mark) => &rest[memchr::memchr(mark, rest).map_or(rest.len(), |at| at + 1)..],
        _ => rest.trim_ascii_start(),
    }
}
