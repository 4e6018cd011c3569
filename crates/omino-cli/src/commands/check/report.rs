//! The report of what `check` found, as text and as JSON.

use std::io::{self, Write};
use std::time::Duration;

use omino_judge::check::{End, Evidence, Fault, Marks, judged_lines};
use serde_json::{Value as Json, json};

use super::program::MOST_OUTPUT;
use crate::draw::Drawing;
use crate::format::{plural, printable};

const MOST_INPUT_LINES: usize = 33;
/// The lines shown of an input that is too large to show whole.
const FIRST_INPUT_LINES: usize = 4;
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 200;

pub struct Report<'a> {
    pub fault: &'a Fault,
    pub evidence: Option<Evidence>,
    /// Whether the input is no longer the one that first failed.
    pub shrunk: bool,
    pub time_limit: Option<Duration>,
}

impl Report<'_> {
    pub fn to_json(&self) -> Json {
        let Fault { input, expected, run, .. } = self.fault;
        let (kind, status) = match &run.end {
            End::Finished => ("wrong_answer", None),
            End::Crashed(status) => ("crash", Some(status)),
            End::TimedOut => ("time_out", None),
            End::EndlessOutput => ("endless_output", None),
        };
        json!({
            "passed": false, "input": input, "expected": expected, "got": run.stdout,
            "fault": kind, "status": status, "stderr": run.stderr,
            "origin": self.fault.origin(), "shrunk": self.shrunk, "inputs_passed": self.fault.passed,
        })
    }

    pub fn shows_whole_input(&self) -> bool {
        let lines = || self.fault.input.lines();
        lines().count() <= MOST_INPUT_LINES && lines().all(|line| line.len() <= MOST_CHARACTERS)
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Fault { input, expected, run, passed, .. } = self.fault;
        match &run.end {
            End::Finished => writeln!(out, "Wrong answer."),
            End::Crashed(status) => writeln!(out, "Crash: the program ended with {status}."),
            End::TimedOut => {
                let seconds = self.time_limit.unwrap_or_default().as_secs_f64();
                writeln!(out, "Time-out: the program was stopped after {seconds} s. --time-limit allows more.")
            }
            End::EndlessOutput => {
                writeln!(out, "Endless output: the program was stopped after {} MB.", MOST_OUTPUT / 1_000_000)
            }
        }?;
        writeln!(out, "It passed {}, then failed on {}.", plural(passed, "input"), self.fault.origin())?;

        let [rows, cols] = self.fault.sides();
        let heading =
            format!("{} ({rows}x{cols})", if self.shrunk { "A simpler input that fails too" } else { "Input" });
        let input_lines = if self.shows_whole_input() { MOST_INPUT_LINES } else { FIRST_INPUT_LINES };
        excerpt(out, &heading, input, input_lines)?;
        excerpt(out, "Expected", expected, MOST_LINES)?;
        excerpt(out, "Got", &run.stdout, MOST_LINES)?;
        if run.end == End::Finished
            && let Some(remark) = difference(expected, &run.stdout)
        {
            writeln!(out, "\n{}", printable(&remark))?;
        }
        let errors = Vec::from_iter(judged_lines(&run.stderr));
        if !errors.is_empty() {
            let last = errors[errors.len().saturating_sub(MOST_LINES)..].join("\n");
            excerpt(out, "The end of its standard error", &last, MOST_LINES)?;
        }
        if let Some(evidence) = &self.evidence {
            draw(out, evidence)?;
        }
        Ok(())
    }
}

/// The start of a text. It is not indented, so that an input can be copied.
fn excerpt(out: &mut dyn Write, heading: &str, text: &str, most_lines: usize) -> io::Result<()> {
    let lines = Vec::from_iter(judged_lines(text));
    writeln!(out, "\n{heading}:{}", if lines.is_empty() { " nothing" } else { "" })?;
    for line in lines.iter().take(most_lines) {
        let shown = &line[..line.char_indices().nth(MOST_CHARACTERS).map_or(line.len(), |(at, _)| at)];
        writeln!(out, "{}{}", printable(shown), if shown.len() < line.len() { " ..." } else { "" })?;
    }
    if lines.len() > most_lines {
        writeln!(out, "...")?;
    }
    Ok(())
}

/// Points to a difference that is hard to see.
fn difference(expected: &str, got: &str) -> Option<String> {
    const CONTEXT: usize = 20;
    /// In an answer of up to this many characters, a difference is easy to find.
    const SHORT_ANSWER: usize = 80;
    let [expected, got] = [expected, got].map(|text| Vec::from_iter(judged_lines(text)).join("\n"));
    let visible = |text: &str| text.split_whitespace().collect::<String>();
    if visible(&expected) == visible(&got) {
        return Some("Only spaces or line breaks differ. A judge ignores them only at the end of a line.".into());
    }
    if got.strip_suffix(&expected).is_some_and(|before| before.ends_with([' ', '\n'])) {
        return Some("The output ends with the right answer. Print prompts and debugging to standard error.".into());
    }
    if expected.len() <= SHORT_ANSWER {
        return None;
    }
    let same = expected.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    let [wanted, found] =
        [&expected, &got].map(|text| match String::from_iter(text.chars().skip(same).take(CONTEXT)) {
            rest if rest.is_empty() => "the end".into(),
            rest => format!("`{rest}`"),
        });
    Some(format!("From character {}: expected {wanted}, got {found}.", same + 1))
}

fn draw(out: &mut dyn Write, Evidence { words, figures }: &Evidence) -> io::Result<()> {
    let drawing = Drawing::new(words);
    for figure in figures {
        let mut drawn = Vec::new();
        match &figure.marks {
            Marks::Cells(cells) => drawing.highlight(&mut drawn, |cell| cells.contains(&cell))?,
            Marks::Blocks(blocks) => drawing.outline(&mut drawn, blocks.iter().copied())?,
        }
        writeln!(out, "\n{}:\n{}", figure.caption, String::from_utf8_lossy(&drawn).trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn only_differences_that_are_hard_to_see_get_a_remark() {
        assert_eq!(difference("19\n", "119\n"), None);
        assert!(difference("9\n7\n", "9 7\n").unwrap().contains("Only spaces"));
        assert!(difference("19\n", "N and M? 19\n").unwrap().contains("prompts"));
        let long = "0".repeat(100);
        assert_eq!(difference(&format!("{long})"), &long).unwrap(), "From character 101: expected `)`, got the end.");
    }
}
