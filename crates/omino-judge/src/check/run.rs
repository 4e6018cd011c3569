//! A solution, and what it does with one input.

use std::time::Duration;

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// By itself, and with success.
    Finished,
    /// With this exit status or signal.
    Crashed(String),
    /// It was stopped at the time limit.
    TimedOut,
    /// It was stopped for printing too much.
    EndlessOutput,
    /// It was stopped before it could fill the memory.
    TooMuchMemory,
}

impl End {
    /// What JSON calls the fault of a failed run that ended so.
    pub fn fault_name(&self) -> &'static str {
        match self {
            Self::Finished => "wrong_answer",
            Self::Crashed(_) => "crash",
            Self::TimedOut => "time_out",
            Self::EndlessOutput => "endless_output",
            Self::TooMuchMemory => "memory",
        }
    }
}

/// What a solution did with one input.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub end: End,
    /// Its answer.
    pub stdout: String,
    /// The end of its standard error.
    pub stderr: String,
    /// From its start to its end, by the clock on the wall.
    pub took: Duration,
    /// Its greatest resident size.
    pub peak_bytes: u64,
}

impl Run {
    /// A run that printed an answer and finished.
    pub fn printed(answer: impl Into<String>) -> Self {
        Self { end: End::Finished, stdout: answer.into(), stderr: String::new(), took: Duration::ZERO, peak_bytes: 0 }
    }
}

/// A run beside the right answer to its input.
pub struct Trial {
    /// The right answer.
    pub expected: String,
    /// What the solution did.
    pub run: Run,
}

impl Trial {
    pub(super) fn is_passed(&self) -> bool {
        self.run.end == End::Finished && judged_lines(&self.run.stdout).eq(judged_lines(&self.expected))
    }
}

/// Runs a solution on an input. An error is no fault of the solution, and stops the check.
pub type Solution<'a, E> = dyn Fn(&str) -> Result<Trial, E> + Sync + 'a;

/// The lines of an output as a judge reads them: without whitespace at their ends, or blank lines after the last.
pub fn judged_lines(output: &str) -> impl Iterator<Item = &str> {
    output.trim_ascii_end().lines().map(str::trim_ascii_end)
}

/// How many bytes a program may print before its output counts as endless.
pub fn most_output(expected: &str) -> usize {
    const LEAST: usize = 1_000_000;
    const TIMES_EXPECTED: usize = 4;
    LEAST.max(TIMES_EXPECTED * expected.len())
}

/// The start of a line of a program's output, with ` ...` after it if there is more.
pub fn shortened(line: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line.into(),
    }
}
