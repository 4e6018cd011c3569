//! Remarks on what was guessed in reading, or could not be kept in writing.

use std::fmt;
use std::path::Path;

use crate::Hint;
use crate::error::printable_name;

/// Something that the user should know, though nothing failed. It prints as its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What was done. It is complete without the hint.
    pub text: String,
    /// The setting that does otherwise, if there is one.
    pub hint: Option<Hint>,
}

impl Note {
    pub(crate) fn hinted(text: impl Into<String>, hint: Hint) -> Self {
        Self { text: text.into(), hint: Some(hint) }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { text: format!("{}: {}", printable_name(path), self.text), ..self }
    }
}

impl From<String> for Note {
    fn from(text: String) -> Self {
        Self { text, hint: None }
    }
}

impl From<&str> for Note {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
