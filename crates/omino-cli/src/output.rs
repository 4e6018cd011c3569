//! Results on standard output, and notes on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Context, Result};
use omino_io::{Note, Raster};
use serde_json::Value as Json;

use crate::format::printable;
use crate::hints::word_note;

/// Gives `write` a buffered standard output. A closed pipe is no error: the reader has all that it wants.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

pub fn print_json(json: &Json) -> Result<()> {
    print(|out| writeln!(out, "{json}"))
}

/// Prints text from a file as it is, except that a terminal gets its control characters escaped.
pub fn print_text(text: &str) -> Result<()> {
    if io::stdout().is_terminal() {
        print(|out| text.lines().try_for_each(|line| writeln!(out, "{}", printable(line))))
    } else {
        print(|out| out.write_all(text.as_bytes()))
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn say(kind: &str, message: impl Display) {
    _ = io::stderr().write_all(format!("{kind}: {}\n", printable(&message.to_string())).as_bytes());
}

/// Whether the terminal obeys escape codes. Windows' old console does not, and sets neither variable.
pub fn takes_escapes() -> bool {
    match std::env::var_os("TERM") {
        Some(name) => name != "dumb",
        None => !cfg!(windows) || std::env::var_os("WT_SESSION").is_some(),
    }
}

/// The messages that `--quiet` silences.
#[derive(Clone, Copy)]
pub struct Notes {
    pub quiet: bool,
}

impl Notes {
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            say("note", message);
        }
    }

    pub fn warn(self, message: impl Display) {
        if !self.quiet {
            say("warning", message);
        }
    }

    /// Passes on the notes of `omino-io`, with their hints as flags.
    pub fn relay(self, notes: impl IntoIterator<Item = Note>) {
        for note in notes {
            self.note(word_note(&note));
        }
    }

    /// Warns of a symbol that the user named and the grid lacks.
    pub fn warn_if_absent(self, raster: &Raster, word: &str) {
        if let Some(warning) = raster.absence_warning(word) {
            self.warn(warning);
        }
    }
}
