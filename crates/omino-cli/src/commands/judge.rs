//! `omino judge`

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use omino_io::Input;
use omino_judge::Problem;

use crate::output::{Notes, print};
use crate::process::MAPPING;

const AFTER_HELP: &str = "\
Standard output gets exactly what the judge expects. An input beyond the problem's bounds is answered, with a note.

Example:
  omino judge boj-14500 < input.txt";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Judge {
    /// The problem to answer
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    /// Print no notes
    #[arg(short, long)]
    quiet: bool,
}

impl Judge {
    pub fn run(self) -> Result<()> {
        let notes = Notes { quiet: self.quiet };
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            notes.note(format_args!("type or paste the problem's input, then press {end}"));
        }
        let answer = self.problem.solve(&Input::open("-", MAPPING)?)?;
        for note in &answer.notes {
            notes.note(note);
        }
        print(|out| out.write_all(answer.output.as_bytes()))
    }
}

pub fn problem_parser() -> impl TypedValueParser<Value = Problem> {
    let names = Problem::ALL.map(|problem| PossibleValue::new(problem.name()).help(problem.summary()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Problem>())
}
