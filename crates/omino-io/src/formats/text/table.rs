//! Rows of text on their way to cells. Each row stays a slice of the text: trimming only drops rows or shortens them.

use super::dialect::{self, Content, has_word, is_marked_as_comment, stated_sides};
use super::lines::{count_fields, fields, lines_and_quotes};
use super::notation::Notation;
use super::records;
use super::words::{is_empty, is_missing, unquoted};
use crate::error::counted;
use crate::{Delimiter, Error, Note, ReadOptions, Result};

/// A Markdown table's rule is looked for in this many lines from the top.
const LINES_BEFORE_RULE: usize = 16;

pub struct Table<'a> {
    pub(super) text: &'a [u8],
    pub(super) rows: Vec<&'a [u8]>,
    pub(super) delimiter: Delimiter,
    pub(super) content: Content,
    /// Whether the first line is a header, if the options say.
    pub(super) header: Option<bool>,
    /// The sides that a header states.
    pub(super) shape: Vec<usize>,
    /// Whether a Markdown rule stood under the first row.
    pub(super) ruled: bool,
    pub(super) notes: Vec<Note>,
}

impl<'a> Table<'a> {
    /// Rows whose delimiter is known.
    pub fn new(text: &'a [u8], rows: Vec<&'a [u8]>, delimiter: Delimiter, header: Option<bool>) -> Self {
        let content = Content::of(&dialect::sample(&rows), delimiter);
        Self { text, rows, delimiter, content, header, shape: Vec::new(), ruled: false, notes: Vec::new() }
    }

    /// The lines of a text, without markup and comments.
    pub(super) fn of_text(text: &'a [u8], options: &ReadOptions) -> Result<Self> {
        let (mut rows, has_quotes) = lines_and_quotes(text)?;
        let mut notes = Vec::new();
        let (declared, ruled) = take_markup(&mut rows);
        if rows.is_empty() {
            return Err(Error::malformed("the input is empty"));
        }
        let given = options.delimiter.or(declared);
        if has_quotes {
            rows = records::rows(text, rows, given);
        }
        let guess = || dialect::delimiter(&rows, options.header != Some(false), &mut notes);
        let delimiter = given.unwrap_or_else(guess);
        let mut table = Self { ruled, notes, ..Self::new(text, rows, delimiter, options.header) };
        table.drop_comments();
        if delimiter == Delimiter::None {
            table.drop_padding();
        }
        Ok(table)
    }

    /// The commonest number of fields in a row.
    pub(super) fn usual_width(&self) -> usize {
        dialect::commonest(dialect::sample(&self.rows).iter().map(|row| count_fields(row, self.delimiter)))
    }

    pub(super) fn filled(&self, row: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {
        fields(row, self.delimiter).filter(|word| !is_empty(word))
    }

    /// Whether a line is text about the grid, such as a title or column names.
    pub(super) fn is_heading(&self, row: &'a [u8], width: usize) -> bool {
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

    pub(super) fn is_blank(&self, row: &'a [u8]) -> bool {
        self.filled(row).next().is_none()
    }

    pub(super) fn drop_empty_rows(&mut self) {
        let before = self.rows.len();
        let delimiter = self.delimiter;
        self.rows.retain(|row| !fields(row, delimiter).all(is_empty));
        if self.rows.len() < before {
            let rows = counted(before - self.rows.len(), "empty row");
            self.notes.push(format!("skipped {rows} within the grid; write NA in a row of nodata to keep it").into());
        }
    }

    /// `#` is also a wall, so among symbols only prose that cannot be a row is a comment.
    fn drop_comments(&mut self) {
        let delimiter = self.delimiter;
        let before = self.rows.len();
        let numbers = self.content == Content::Numbers && delimiter != Delimiter::None;
        if self.rows.iter().any(|row| is_marked_as_comment(row)) {
            let width = self.usual_width();
            let is_comment = |row: &[u8]| {
                let first = fields(row, delimiter).next().unwrap_or_default();
                let is_cell = is_missing(first) || dialect::is_formula_error(first);
                let misfit = count_fields(row, delimiter) != width;
                let prose = has_word(row) && row.contains(&b' ');
                let unlike_row = misfit || has_word(row) || !fields(row, delimiter).skip(1).all(Notation::any_reads);
                if is_cell {
                    false
                } else if numbers {
                    unlike_row || first.starts_with(b"# ")
                } else {
                    prose && misfit
                }
            };
            self.rows.retain(|row| !(is_marked_as_comment(row) && is_comment(row)));
        }
        if self.rows.len() < before {
            self.notes.push(format!("skipped {}", counted(before - self.rows.len(), "comment line")).into());
        }
        // Where a comment starts after the cells of a row.
        let remark = |row: &[u8]| {
            memchr::memchr(b'#', row).filter(|&at| at > 0 && row[at..].starts_with(b"# ") && has_word(&row[at..]))
        };
        if numbers && dialect::sample(&self.rows).iter().any(|row| remark(row).is_some()) {
            for row in &mut self.rows {
                if let Some(start) = remark(row) {
                    *row = &row[..start];
                }
            }
        }
    }

    /// Drops the spaces around rows of characters. If any row has a space inside it, spaces are cells, and all stay.
    fn drop_padding(&mut self) {
        let width = self.rows.last().map_or(0, |row| row.len());
        let spaced = |row: &&[u8]| row.len() >= width && memchr::memchr(b' ', row.trim_ascii()).is_some();
        let indent = |row: &[u8]| row.len() - row.trim_ascii_start().len();
        let aligned = self.rows.iter().all(|row| indent(row) == indent(self.rows[0]));
        let mut body = self.rows.iter().filter(|row| stated_sides(row, Delimiter::Space).is_none());
        if aligned && !body.any(spaced) {
            for row in &mut self.rows {
                *row = row.trim_ascii();
            }
        }
    }
}

/// Takes out Excel's `sep=` line and a Markdown table's rule and outer bars.
///
/// Returns the delimiter that they declare, and whether there was a rule.
fn take_markup(rows: &mut Vec<&[u8]>) -> (Option<Delimiter>, bool) {
    if let Some([b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', mark]) = rows.first().map(|row| unquoted(row)) {
        let delimiter = if *mark == b' ' { Delimiter::Space } else { Delimiter::Byte(*mark) };
        rows.remove(0);
        return (Some(delimiter), false);
    }
    let bars = |row: &[u8]| memchr::memchr_iter(b'|', row).count();
    let is_rule = |row: &[u8]| {
        row.iter().all(|byte| b"|-: ".contains(byte)) && row.contains(&b'|') && row.windows(2).any(|two| two == b"--")
    };
    let Some(rule) = rows.iter().take(LINES_BEFORE_RULE).position(|row| is_rule(row)).filter(|&at| at > 0) else {
        return (None, false);
    };
    if bars(rows[rule - 1]) != bars(rows[rule]) || rows[rule + 1..].iter().any(|row| is_rule(row)) {
        return (None, false);
    }
    rows.remove(rule);
    for row in rows {
        *row = row.trim_ascii().strip_prefix(b"|").and_then(|row| row.strip_suffix(b"|")).unwrap_or(row);
    }
    (Some(Delimiter::Byte(b'|')), true)
}
