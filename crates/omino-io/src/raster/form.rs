//! How a grid was stored, in enough detail to print a text grid back as it came.

use crate::Delimiter;

/// How a grid was stored.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// A line of text for each row.
    Text(TextForm),
    /// Lists within lists.
    Nested(NestedForm),
    /// An ESRI ASCII grid.
    Esri,
    /// A GRASS ASCII grid.
    Grass,
    /// A format that is not text, by its name, such as `TIFF`.
    Binary(&'static str),
}

impl Form {
    /// The name of the format, for people.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Text(_) => "text",
            Self::Nested(_) => "nested lists",
            Self::Esri => "ESRI ASCII grid",
            Self::Grass => "GRASS ASCII grid",
            Self::Binary(name) => name,
        }
    }

    /// Whether [`Raster::to_text`](crate::Raster::to_text) gives this form back.
    pub fn is_text(&self) -> bool {
        !matches!(self, Self::Binary(_))
    }
}

/// How a text grid was laid out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextForm {
    /// What stands between cells.
    pub delimiter: Delimiter,
    /// The numbers of the header line: none, a square's side, or rows and columns.
    pub header: Vec<usize>,
    /// Whether lines end in a carriage return and a line feed.
    pub crlf: bool,
    /// Whether the decimal mark is a comma.
    pub decimal_comma: bool,
    /// Whether booleans are words rather than 0 and 1.
    pub(crate) spells_truth: bool,
    /// The titles, comments and header above the first row.
    pub(crate) preamble: String,
    /// What stands before and after the cells of each row, such as its label. Empty if nothing does.
    pub(crate) margins: Vec<[String; 2]>,
    /// The `header` option that it was read with, so that the same rows can be found again.
    pub(crate) header_option: Option<bool>,
}

impl TextForm {
    /// Cells alone, with `delimiter` between them.
    pub fn separated(delimiter: Delimiter) -> Self {
        Self {
            delimiter,
            header: Vec::new(),
            crlf: false,
            decimal_comma: false,
            spells_truth: false,
            preamble: String::new(),
            margins: Vec::new(),
            header_option: None,
        }
    }
}

impl Default for TextForm {
    fn default() -> Self {
        Self::separated(Delimiter::Space)
    }
}

/// How nested lists were written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NestedForm {
    /// What stands before the first bracket, such as `board = `.
    pub lead: String,
    /// What stands after the last bracket.
    pub tail: String,
    /// What stands between cells.
    pub cell_gap: String,
    /// What stands between rows.
    pub row_gap: String,
    /// The quote around each cell, if any.
    pub quote: Option<char>,
    /// Whether constants are spelled `True` and `None` rather than `true` and `null`.
    pub python: bool,
}

impl NestedForm {
    /// JSON with no spaces.
    pub fn compact_json() -> Self {
        Self {
            lead: String::new(),
            tail: String::new(),
            cell_gap: ",".into(),
            row_gap: ",".into(),
            quote: None,
            python: false,
        }
    }
}
