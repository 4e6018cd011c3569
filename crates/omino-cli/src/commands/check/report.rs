//! The report of a fault, as text and as JSON.

use std::io::{self, Write};
use std::time::Duration;

use omino::ndarray::Array2;
use omino_judge::check::{End, Fault, judged_lines, most_output, shortened};
use omino_judge::solution::{error_excerpt, stderr_for_json};
use omino_judge::{Evidence, Figure, Site, Style};
use serde_json::{Value as Json, json};

use crate::draw::Drawing;
use crate::format::{counted, printable};

const LONGEST_SIDE_DRAWN: usize = 32;
const MOST_INPUT_BYTES: usize = 6000;
/// The lines shown of an input that is too large to show whole.
const FIRST_INPUT_LINES: usize = 4;
const MOST_ANSWER_LINES: usize = 12;

pub struct Report<'a> {
    pub fault: &'a Fault,
    pub evidence: Evidence,
    /// Whether the input is no longer the one that first failed.
    pub shrunk: bool,
    pub time_limit: Option<Duration>,
    pub site: Site,
}

impl Report<'_> {
    pub fn to_json(&self) -> Json {
        let Fault { input, expected, run, .. } = self.fault;
        let status = if let End::Crashed(status) = &run.end { Some(status) } else { None };
        json!({
            "passed": false, "input": input, "expected": expected, "got": run.stdout,
            "fault": run.end.fault_name(), "status": status, "stderr": stderr_for_json(&run.stderr),
            "origin": self.fault.origin(), "shrunk": self.shrunk, "inputs_passed": self.fault.passed,
        })
    }

    /// The input, unless it is too large for a terminal.
    pub fn drawing(&self) -> Option<Drawing> {
        let sides = self.fault.sides();
        let raster = &self.evidence.raster;
        let text = |(row, col)| raster.get(&[row, col]).map(|value| raster.text_of(value)).unwrap_or_default();
        let is_small = sides.iter().all(|&side| side <= LONGEST_SIDE_DRAWN);
        is_small.then(|| Drawing::new(&Array2::from_shape_fn(sides, text))).filter(Drawing::has_room_for_lines)
    }

    pub fn shows_whole_input(&self) -> bool {
        self.fault.sides()[0] <= LONGEST_SIDE_DRAWN && self.fault.input.len() <= MOST_INPUT_BYTES
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Fault { input, expected, run, passed, .. } = self.fault;
        writeln!(out, "{}", self.verdict())?;
        writeln!(out, "It passed {}, then failed on {}.", counted(passed, "input"), self.fault.origin())?;

        let [rows, cols] = self.fault.sides();
        let heading =
            format!("{} ({rows}x{cols})", if self.shrunk { "A simpler input that fails too" } else { "Input" });
        if self.shows_whole_input() {
            section(out, &heading, judged_lines(input).map(printable))?;
        } else {
            section(out, &heading, start_of(input, FIRST_INPUT_LINES))?;
        }
        section(out, "Expected", start_of(expected, MOST_ANSWER_LINES))?;
        section(out, "Got", start_of(&run.stdout, MOST_ANSWER_LINES))?;
        let messages = error_excerpt(&run.stderr);
        if !messages.is_empty() {
            section(out, "Its messages", messages.iter().map(|line| printable(&shortened(line))))?;
        }
        if let Some(remark) = self.fault.remark(self.site) {
            writeln!(out, "\n{}", printable(&remark))?;
        }
        if let Some(drawing) = self.drawing() {
            draw(out, &drawing, &self.evidence.figures)?;
        }
        Ok(())
    }

    fn verdict(&self) -> String {
        match &self.fault.run.end {
            End::Finished => "Wrong answer.".into(),
            End::Crashed(status) => format!("Crash: the program ended with {status}."),
            End::TimedOut => {
                let seconds = self.time_limit.unwrap_or_default().as_secs_f64();
                format!("Time-out: the program was stopped after {seconds} s. --time-limit allows more.")
            }
            End::EndlessOutput => {
                let megabytes = most_output(&self.fault.expected) / 1_000_000;
                format!("Endless output: the program was stopped after {megabytes} MB.")
            }
            End::TooMuchMemory => {
                let megabytes = self.fault.run.peak_bytes / 1_000_000;
                format!("Too much memory: the program was stopped at {megabytes} MB.")
            }
        }
    }
}

/// Its lines are not indented, so that an input can be copied.
fn section(out: &mut dyn Write, heading: &str, lines: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines = lines.peekable();
    writeln!(out, "\n{heading}:{}", if lines.peek().is_none() { " nothing" } else { "" })?;
    lines.try_for_each(|line| writeln!(out, "{line}"))
}

fn start_of(text: &str, most_lines: usize) -> impl Iterator<Item = String> {
    let more = judged_lines(text).nth(most_lines).map(|_| "...".into());
    judged_lines(text).take(most_lines).map(|line| printable(&shortened(line))).chain(more)
}

fn draw(out: &mut dyn Write, drawing: &Drawing, figures: &[Figure]) -> io::Result<()> {
    for figure in figures {
        let mut drawn = Vec::new();
        match figure.style {
            Style::Marks => drawing.highlight(&mut drawn, |cell| figure.ids[cell] > 0)?,
            Style::Regions | Style::Blocks => drawing.outline(&mut drawn, &figure.ids)?,
        }
        let drawn = String::from_utf8_lossy(&drawn);
        writeln!(out, "\n{}:\n{}", figure.caption, drawn.trim_start_matches('\n').trim_end())?;
    }
    Ok(())
}
