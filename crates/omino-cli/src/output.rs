//! Results on standard output, and notes on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
#[cfg(not(target_os = "unknown"))]
use std::io::{stderr, stdout};

use anyhow::{Context, Result};
use omino_io::{Note, Raster, escape_controls};
use serde_json::Value as Json;

#[cfg(target_os = "unknown")]
use crate::browser::{stderr, stdout};
use crate::format::printable;
use crate::hints::word_note;

/// Gives `write` a buffered standard output, for JSON or for text that is [`printable`].
///
/// The control characters that JSON allows in a string are escaped on the way, so no command has to think of them.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    print_to(Escaping(stdout()), write)
}

/// A closed pipe is no error: the reader has all that it wants.
fn print_to(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Takes all of each write, so a buffer in front of it never cuts a character in two.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match str::from_utf8(bytes) {
            Ok(text) => self.0.write_all(escape_controls(text).as_bytes())?,
            Err(_) => self.0.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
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
        print_to(stdout(), |out| out.write_all(text.as_bytes()))
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn say(kind: &str, message: impl Display) {
    _ = stderr().write_all(format!("{kind}: {}\n", printable(&message.to_string())).as_bytes());
}

/// clap colours its message for a terminal.
pub fn print_usage(usage: &clap::Error) {
    _ = if cfg!(target_os = "unknown") { write!(stderr(), "{usage}") } else { usage.print() };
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
