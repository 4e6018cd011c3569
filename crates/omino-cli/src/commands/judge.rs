//! `omino judge`

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use omino_io::Input;
use omino_judge::{Problem, Site};

use crate::judging::{self, Oracle, ProblemName, ProblemParser, word_limits};
use crate::output::{Notes, print, print_text};
use crate::process::MAPPING;
use crate::process::ctrl_c;
use crate::writing::{picture_path, refuse_clashes};

const AFTER_HELP: &str = "\
Standard output gets exactly what the judge expects. An input beyond the problem's bounds is answered, with a note.

Examples:
  omino judge --list
  omino judge 14500 < input.txt
  omino judge boj-2667 --strict --picture regions.png < input.txt";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Judge {
    /// The problem to answer: a name, its bare number, or a .toml file of your own
    #[arg(value_parser = ProblemParser, required_unless_present = "list")]
    problem: Option<ProblemName>,

    /// List the problems, with their limits
    #[arg(long, conflicts_with_all = ["problem", "strict", "picture"])]
    list: bool,

    /// Refuse an input that is beyond the bounds, or has so much as a spare space
    #[arg(long)]
    strict: bool,

    /// Draw the input and what its answer rests on, as .png or .svg; may be repeated
    #[arg(long, value_name = "FILE", value_parser = picture_path)]
    picture: Vec<PathBuf>,

    /// Print no notes
    #[arg(short, long)]
    quiet: bool,
}

impl Judge {
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.problem else { return print(write_list) };
        let problem = name.load()?;
        refuse_clashes(&name.files(&problem), self.picture.iter())?;
        let notes = Notes { quiet: self.quiet };
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            notes.note(format_args!("type or paste the problem's input, then press {end}"));
        }
        let input = Input::open("-", MAPPING)?;
        if self.strict {
            problem.validate(&input)?;
        }
        let answer = Oracle::new(&problem, notes)?.answer(&input)?;
        for note in &answer.notes {
            notes.note(note);
        }
        print_text(&answer.output)?;
        if !self.picture.is_empty() {
            ctrl_c::catch()?;
            judging::draw(&problem.evidence(&input, "")?, &self.picture)?;
        }
        Ok(())
    }
}

fn write_list(out: &mut dyn Write) -> io::Result<()> {
    let mut rows = vec![["problem", "largest", "limits", "task"].map(String::from)];
    for problem in Problem::all() {
        let [height, width] = problem.largest_sides();
        let allowed = match problem.site {
            Site::Boj(allowed) | Site::Own(allowed) => word_limits(allowed),
            Site::LeetCode(_) => None,
        };
        let allowed = allowed.unwrap_or("unpublished".into());
        rows.push([problem.name, format!("{height}x{width}"), allowed, problem.summary.into()]);
    }
    let [names, sizes, allowances] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [name, size, allowed, summary] in &rows {
        writeln!(out, "{name:names$}  {size:sizes$}  {allowed:allowances$}  {summary}")?;
    }
    Ok(())
}
