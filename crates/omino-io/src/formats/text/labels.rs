//! Cuts away column names and row labels: words where the cells are none, coordinates, or a known writer's numbering.

use std::collections::HashSet;
use std::iter::once;

use super::coordinates::{SAMPLED_ROWS, are_coordinates, is_like_an_axis};
use super::dialect::{Content, has_word};
use super::lines::{count_fields, fields, without_fields};
use super::table::Table;
use super::words::{counts, integer, is_empty, unquoted};
use crate::error::quoted;
use crate::{Delimiter, Hint, Note};

/// What people and programs call a column of row labels.
const LABEL_NAMES: [&str; 8] = ["id", "index", "row", "rows", "#", "no", "name", "unnamed: 0"];
/// What people, pandas and Excel call a row of sums.
const TOTAL_NAMES: [&str; 4] = ["total", "sum", "all", "grand total"];
/// A first column that counts so many rows is seldom cells.
const FEWEST_COUNTED: usize = 3;

/// What the first row and the first column are like.
struct Edges<'a> {
    /// The fields of the first row. There is at least one.
    top: Vec<&'a [u8]>,
    /// The first row below it that is not empty.
    second: &'a [u8],
    /// Whether the first row lacks one field.
    is_short: bool,
    /// Whether the first field is empty.
    has_open_corner: bool,
    /// Whether the first field is one of `LABEL_NAMES`.
    has_named_corner: bool,
    /// Whether the first field is empty or a name.
    has_corner: bool,
    top_counts: bool,
    top_counts_after_corner: bool,
    /// Whether the first column, below the corner, is words that are no cells.
    left_is_worded: bool,
    left_counts: bool,
    are_coordinates: bool,
}

impl Edges<'_> {
    fn left_could_label(&self) -> bool {
        self.left_is_worded || self.left_counts
    }

    /// R names columns `V1`, `V2` and so on.
    fn has_r_names(&self) -> bool {
        let first = usize::from(!self.has_open_corner) + 1;
        let is_r_name = |(word, number): (&&[u8], usize)| unquoted(word) == format!("V{number}").as_bytes();
        self.top.len() > 2 && self.top[1..].iter().zip(first..).all(is_r_name)
    }

    /// Whether the first column is labels, given that the first row is names.
    fn has_labels_under_names(&self) -> bool {
        let corner_heads_labels =
            self.is_short || self.has_named_corner || (self.has_corner && self.top_counts_after_corner);
        self.left_is_worded || self.has_open_corner || self.are_coordinates || (self.left_counts && corner_heads_labels)
    }
}

impl<'a> Table<'a> {
    /// `titled` says whether lines above the first row have gone, one of which may be the header that the options state.
    pub(super) fn drop_names_and_labels(&mut self, titled: bool) {
        let Some(edges) = self.edges() else { return };
        let has_names = match self.header {
            None => self.has_names(&edges),
            Some(true) if titled => {
                self.has_names(&edges) || edges.top_counts || edges.has_open_corner || self.has_foreign_top()
            }
            Some(stated) => stated,
        };
        let has_labels = if has_names {
            edges.has_labels_under_names()
        } else {
            edges.left_is_worded && self.content.is_name(edges.top[0])
        };
        self.note_names(&edges, has_names, has_labels);
        self.note_labels(&edges, has_names, has_labels);
        if has_names {
            self.rows.remove(0);
        }
        if has_labels {
            // A row of nodata would have a label too.
            self.drop_empty_rows();
            for row in &mut self.rows {
                *row = without_fields(row, self.delimiter, 1);
            }
        }
    }

    /// The rows below the first that are not empty.
    fn body(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> + Clone {
        self.rows.iter().copied().skip(1).filter(|row| !self.is_blank(row))
    }

    /// The first field of each of them.
    fn left(&self) -> impl DoubleEndedIterator<Item = &'a [u8]> + Clone {
        self.body().map(|row| fields(row, self.delimiter).next().unwrap_or_default())
    }

    /// The fields of the first few of them.
    fn sample(&self) -> Vec<Vec<&'a [u8]>> {
        self.body().take(SAMPLED_ROWS).map(|row| fields(row, self.delimiter).collect()).collect()
    }

    fn edges(&self) -> Option<Edges<'a>> {
        let second = self.body().next()?;
        let top: Vec<&[u8]> = fields(self.rows[0], self.delimiter).collect();
        let corner = *top.first()?;
        let width = count_fields(second, self.delimiter);
        let is_short = top.len() + 1 == width;
        let has_open_corner = is_empty(corner) && top.len() == width && width > 1;
        let has_corner = has_open_corner || self.content.is_name(corner);
        let are_coordinates = (is_short || (has_corner && top.len() == width))
            && are_coordinates(&top[usize::from(!is_short)..], self.left(), &self.sample());
        Some(Edges {
            second,
            is_short,
            has_open_corner,
            has_named_corner: LABEL_NAMES.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(unquoted(corner))),
            has_corner,
            top_counts: counts(top.iter().copied()),
            top_counts_after_corner: top.len() > 2 && counts(top[1..].iter().copied()),
            left_is_worded: width > 1 && self.left().all(|word| self.content.is_name(word)),
            left_counts: width > 1 && counts(self.left()),
            are_coordinates,
            top,
        })
    }

    fn has_names(&self, edges: &Edges<'a>) -> bool {
        let width = count_fields(edges.second, self.delimiter);
        let is_open = edges.has_open_corner;
        let has_numbers = self.content == Content::Numbers;

        // The ways in which known writers leave a header that holds no word.
        let unnamed_labels =
            edges.is_short && edges.left_could_label() && (edges.top_counts || self.content == Content::Words);
        let numbered_axes = edges.has_corner
            && edges.top_counts_after_corner
            && (edges.left_counts || (is_open && unquoted(edges.top[1]) == b"0"));
        let labelled_symbols = is_open && edges.left_could_label() && !has_numbers;
        let worded_labels = (is_open || edges.has_named_corner) && edges.left_is_worded;
        let labelled_words = is_open && self.has_foreign_top() && self.has_foreign_column(0);
        // Such as dates, or lengths with their unit.
        let is_cell = |word: &[u8]| self.content.is_cell(word);
        let has_cells_along_both = edges.top[1..].iter().copied().any(is_cell) && self.left().any(is_cell);
        let other_names = is_open && has_numbers && !has_cells_along_both;
        let markdown_header = self.ruled && (!has_numbers || edges.top_counts || is_open);
        let pandas_header = edges.top_counts && edges.top.len() == width && self.has_pandas_header(edges);

        self.is_heading(self.rows[0], width)
            || edges.has_r_names()
            || edges.are_coordinates
            || unnamed_labels
            || numbered_axes
            || labelled_symbols
            || worded_labels
            || labelled_words
            || other_names
            || markdown_header
            || pandas_header
    }

    /// Whether a first row that counts up is the `0,1,2,3` that pandas writes. It is if the next row is unlike it.
    fn has_pandas_header(&self, edges: &Edges<'a>) -> bool {
        let words = self.filled(edges.second);
        let integers: Option<Vec<i128>> = words.clone().map(integer).collect();
        let unlike = match integers {
            Some(row) => {
                row.len() > 3
                    && row.iter().any(|&cell| cell >= row.len() as i128)
                    && !row.windows(2).all(|two| two[1].checked_sub(two[0]) == Some(1))
            }
            None => words.clone().count() > 1 && words.clone().all(|word| integer(word).is_none()),
        };
        edges.top[0] == b"0" && self.delimiter != Delimiter::Space && unlike
    }

    fn note_names(&mut self, edges: &Edges<'a>, has_names: bool, has_labels: bool) {
        if self.header.is_some() {
            return;
        }
        let shown = quoted(self.rows[0]);
        if has_names {
            self.notes.push(Note::hinted(format!("took {shown} as column names"), Hint::HeaderAsRow));
            return;
        }
        let is_numbered =
            self.delimiter != Delimiter::Space && edges.top_counts && edges.top.len() > 2 && edges.top[0] == b"0";
        let only_corner_is_empty =
            edges.has_open_corner && !edges.top[1..].iter().copied().chain(self.left()).any(is_empty);
        let is_axis = self.delimiter != Delimiter::Space && is_like_an_axis(&edges.top, || self.sample());
        if self.ruled || has_labels || is_numbered || is_axis || only_corner_is_empty || self.has_foreign_top() {
            self.notes.push(Note::hinted(format!("read {shown} as a row"), Hint::RowAsHeader));
        }
    }

    fn note_labels(&mut self, edges: &Edges<'a>, has_names: bool, has_labels: bool) {
        if has_labels {
            let hint = (!edges.left_is_worded).then_some(Hint::LabelsAsCells);
            self.notes.push(Note { text: "took the first column as row labels".into(), hint });
            let last = self.left().next_back().unwrap_or_default();
            if TOTAL_NAMES.iter().any(|name| name.as_bytes().eq_ignore_ascii_case(unquoted(last))) {
                let text = format!("read the row labelled {} as cells; remove it if it holds sums", quoted(last));
                self.notes.push(text.into());
            }
        } else if edges.left_counts && self.body().count() >= FEWEST_COUNTED {
            let text = "read the first column as cells, though it counts the rows";
            if has_names {
                self.notes.push(format!("{text}; name it \"index\" to skip it").into());
            } else if self.delimiter != Delimiter::Space && counts(once(edges.top[0]).chain(self.left())) {
                self.notes.push(format!("{text}; delete it if it is an index").into());
            }
        }
    }

    /// Notes an outer column that may be labels or remarks, though it could be cells.
    pub(super) fn note_foreign_columns(&mut self) {
        let Some(&first) = self.rows.first().filter(|_| self.content != Content::Numbers) else { return };
        let top: Vec<&[u8]> = fields(first, self.delimiter).collect();
        for (side, column) in [("first", 0), ("last", top.len().saturating_sub(1))] {
            let Some(&head) = top.get(column) else { continue };
            let is_head_alone = || !self.column(column).skip(1).any(|word| word == head);
            if has_word(head) && is_head_alone() && self.has_foreign_column(column) {
                let text = format!("read the {side} column, from {}, as cells", quoted(head));
                self.notes.push(format!("{text}, though no other has its words; delete it if it is a label").into());
            }
        }
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &'a [u8]> {
        self.rows.iter().filter_map(move |row| fields(row, self.delimiter).nth(column))
    }

    /// Among words, where any could be a cell, whether those of the first row are in no other.
    fn has_foreign_top(&self) -> bool {
        let others = self.body().flat_map(|row| self.filled(row));
        self.content == Content::Words && self.body().nth(1).is_some() && are_foreign(self.filled(self.rows[0]), others)
    }

    fn has_foreign_column(&self, column: usize) -> bool {
        let beside =
            |row| fields(row, self.delimiter).enumerate().filter(|&(at, _)| at != column).map(|(_, word)| word);
        let others = self.rows.iter().copied().flat_map(beside);
        self.rows.len() > 2 && are_foreign(self.column(column), others)
    }
}

/// Whether none of `words` is among `others`, though those repeat, as the classes of a map do.
fn are_foreign<'a>(words: impl Iterator<Item = &'a [u8]>, others: impl Iterator<Item = &'a [u8]>) -> bool {
    let words: HashSet<&[u8]> = words.map(unquoted).collect();
    let mut seen = HashSet::new();
    let mut repeats = false;
    for other in others.filter(|word| !is_empty(word)).map(unquoted) {
        if words.contains(other) {
            return false;
        }
        repeats = repeats || !seen.insert(other);
    }
    repeats
}
