//! What the writer of a format is handed.

use std::io::{self, Write};

use crate::{Error, Note, Output, Raster, ReadOptions, Result, write_atomically};

/// The file to write, and the notes about it so far.
pub struct Target<'a> {
    pub output: &'a Output<'a>,
    /// In lower case, without the dot.
    pub extension: &'static str,
    pub notes: Vec<Note>,
    /// Whether the grid was read from this file, so that what is not kept would be gone.
    pub is_input: bool,
    /// The reader of every format, for a writer whose output could be mistaken.
    pub read_back: fn(&[u8], &ReadOptions) -> Result<Raster>,
}

impl Target<'_> {
    /// Says that something about the grid is not kept: as a note, or over the input as an error. Call it before saving.
    pub fn lose(&mut self, cause: impl Into<String>) -> Result<()> {
        let cause = cause.into();
        if self.is_input {
            return Err(Error::unsupported(format!("this is the input, and {cause}; give the output another name")));
        }
        self.notes.push(cause.into());
        Ok(())
    }

    pub fn save(&self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        write_atomically(self.output.clone(), content)
    }

    pub fn save_text(&self, text: &str) -> Result<()> {
        self.save(|out| out.write_all(text.as_bytes()))
    }

    /// The file of the same name with another extension.
    pub fn sidecar(&self, extension: &str) -> Output<'_> {
        Output { path: self.output.path.with_extension(extension), cancel: self.output.cancel }
    }
}
