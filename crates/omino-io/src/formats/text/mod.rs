//! Text with a line for each row, as people and programs save it. `read` takes it through these stages:
//!
//! 1. `decode` makes UTF-8 of the bytes, and `typography` makes that plain.
//! 2. `lines` cuts lines and fields, and `dialect` decides what separates them.
//! 3. `table` drops markup and comments.
//! 4. `shape` and `trim` cut away headers, titles, margins and labels.
//! 5. The rest is cells: for the fast reader of `integers`, or else for `characters` or `cells`, which asks `words`
//!    and `notation` what each word is.
//!
//! On clean text the first four look only at a few lines and at the ends of the others. The other formats that spell
//! their cells as text use these stages too.

pub mod cells;
mod characters;
mod decode;
mod dialect;
mod integers;
mod lines;
mod notation;
mod read;
mod shape;
mod table;
mod trim;
mod typography;
pub mod words;
mod write;

pub use decode::{decode, starts_plainly};
pub use integers::Rows;
pub use lines::{fields, lines, offset};
pub use notation::Notation;
pub use read::{read, word_of_cell};
pub use table::Table;
pub use typography::plain;
pub use write::{print, write};
