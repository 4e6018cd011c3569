//! Titles and footnotes around a grid of words. Any word could be a cell there, so they are told by what they say:
//! a caption fills no row, and shares no word with the grid.

use std::collections::HashSet;

use super::dialect::{Content, has_word};
use super::lines::{count_fields, fields};
use super::table::Table;
use super::words::{counts, is_empty, unquoted};
use crate::Delimiter;

/// So many full rows show what a grid's words are.
const FEWEST_ROWS: usize = 2;

/// The words of a grid's full rows.
type Vocabulary<'a> = HashSet<&'a [u8]>;

impl<'a> Table<'a> {
    /// How many rows at the top, and how many at the bottom, are captions or the empty rows beside them.
    pub(super) fn count_captions(&self, width: usize) -> [usize; 2] {
        if self.content != Content::Words || self.delimiter == Delimiter::None {
            return [0, 0];
        }
        let full_rows = self.rows.iter().copied().filter(|row| !self.is_sparse(row, width));
        let is_framed = [self.rows[0], self.rows[self.rows.len() - 1]].iter().any(|row| self.is_sparse(row, width));
        if !is_framed || full_rows.clone().count() < FEWEST_ROWS {
            return [0, 0];
        }
        let vocabulary = full_rows.clone().flat_map(|row| self.filled(row)).map(unquoted).collect();
        // R leaves out the name above the numbers of the rows.
        let is_numbered = counts(full_rows.filter_map(|row| fields(row, self.delimiter).next()));
        let names_columns = |row| is_numbered && count_fields(row, self.delimiter) + 1 == width;
        let may_go = |row| self.header != Some(false) || count_fields(row, self.delimiter) != width;
        let from_top = self.rows.iter().copied().take_while(|&row| may_go(row) && !names_columns(row));
        let from_bottom = self.rows.iter().copied().rev().take_while(|&row| may_go(row));
        [self.count_from_edge(from_top, width, &vocabulary), self.count_from_edge(from_bottom, width, &vocabulary)]
    }

    /// A word alone could be a rare symbol in a row of nodata. It is a caption only if an empty row sets it apart.
    fn count_from_edge(&self, rows: impl Iterator<Item = &'a [u8]>, width: usize, known: &Vocabulary<'a>) -> usize {
        let longest = known.iter().map(|word| word.len()).max().unwrap_or(0);
        let is_prose = |word: &[u8]| word.ends_with(b":") || (word.contains(&b' ') && word.len() > longest);
        // A caption starts no further right than the grid does.
        let indent = |row| fields(row, self.delimiter).position(|word| !is_empty(word));
        let left = self.rows.iter().filter(|row| !self.is_sparse(row, width)).filter_map(|row| indent(row)).min();
        let mut count = 0;
        for (row, reached) in rows.zip(1..) {
            if self.is_blank(row) {
                count = reached;
            } else if !(self.is_sparse(row, width) && self.is_foreign(row, known) && indent(row) <= left) {
                break;
            } else if count_fields(row, self.delimiter) != width || self.filled(row).map(unquoted).any(is_prose) {
                count = reached;
            }
        }
        count
    }

    /// Whether a row has the wrong length, at most one word, or a word with a colon and its value.
    fn is_sparse(&self, row: &'a [u8], width: usize) -> bool {
        let words = self.filled(row);
        let most = if words.clone().next().is_some_and(|word| unquoted(word).ends_with(b":")) { 2 } else { 1 };
        count_fields(row, self.delimiter) != width || words.take(most + 1).count() <= most.min(width.saturating_sub(1))
    }

    fn is_foreign(&self, row: &'a [u8], vocabulary: &Vocabulary<'a>) -> bool {
        // The last line of a file that was cut short is no footnote.
        let is_cut_word = vocabulary.iter().any(|word| word.starts_with(row));
        has_word(row) && !is_cut_word && !self.filled(row).any(|word| vocabulary.contains(unquoted(word)))
    }
}
