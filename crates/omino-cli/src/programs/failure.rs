//! The error of a compiler, an interpreter or a reference solution.

use std::fmt;
use std::io::{self, Write};

use omino_judge::check::{judged_lines, shortened};

use crate::format::printable;

/// A compiler's first errors are the cause of the rest.
const MOST_TOOL_LINES: usize = 40;

/// Something could not be built or run. The tool's own message is shown before the cause.
#[derive(Debug)]
pub struct ToolFailure {
    pub cause: String,
    pub message: Vec<String>,
}

impl ToolFailure {
    /// Passes on the tool's lines to standard error.
    pub fn print_message(&self) {
        for line in &self.message {
            _ = writeln!(io::stderr(), "{}", printable(&shortened(line)));
        }
    }

    pub fn of_compiler(cause: String, output: &str) -> Self {
        let mut message = Vec::from_iter(judged_lines(output).map(String::from));
        if message.len() > MOST_TOOL_LINES {
            message.truncate(MOST_TOOL_LINES);
            message.push("...".into());
        }
        Self { cause, message }
    }
}

impl fmt::Display for ToolFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for ToolFailure {}
