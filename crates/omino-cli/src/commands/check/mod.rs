//! `omino check`

mod program;
mod report;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail, ensure};
use clap::Args;
use omino::Progress;
use omino_judge::Problem;
use omino_judge::check::{Fault, Suite};
use serde_json::json;

use self::program::Program;
use self::report::Report;
use super::judge::problem_parser;
use crate::format::plural;
use crate::output::{Notes, print, print_json};
use crate::process::ctrl_c;
use crate::progress::ProgressLine;
use crate::running::TimeLimit;

const AFTER_HELP: &str = "\
The program reads an input on standard input and prints its answer. It gets the samples, then inputs built to expose \
the usual mistakes, then random ones. The first that it fails on is shrunk, and shown with both answers and a drawing.

Examples:
  omino check boj-14500 -- python3 main.py
  omino check boj-1780 --save failing.txt -- ./a.out
  omino check boj-1941 --random 1000 --seed 7 -- java Main

Exit status: 0 passed, 1 a fault was found, 2 an error, 130 Ctrl-C.";

const RANDOM_INPUTS: usize = 100;
/// The usual solution of boj-1941 tries all 480,700 choices of seats, however plain the input.
const RANDOM_INPUTS_OF_BOJ_1941: usize = 10;
/// More copies of a program would slow each other down, and could time out for that alone.
const MOST_COPIES: usize = 4;

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Check {
    /// The problem that the program solves
    #[arg(value_parser = problem_parser())]
    problem: Problem,

    /// The program and its arguments, which no shell reads
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    /// Try this many random inputs [default: 100; 10 for boj-1941]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    random: Option<usize>,

    /// Choose other random inputs
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,

    /// Stop a run after this long; `none` for no limit
    #[arg(long, value_name = "SECONDS", default_value = "20", allow_negative_numbers = true)]
    time_limit: TimeLimit,

    /// Spend about this long at most on shrinking; 0 keeps the input as it was
    #[arg(long, value_name = "SECONDS", default_value = "10", allow_negative_numbers = true)]
    shrink_time: TimeLimit,

    /// Run at most N copies of the program at once [default: one for each core, up to 4]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Print no notes or progress
    #[arg(short, long)]
    quiet: bool,
}

/// Ends the command with status 1, once the report is printed.
#[derive(Debug)]
pub struct FoundFault;

impl fmt::Display for FoundFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the program has a fault")
    }
}

impl Check {
    pub fn run(self) -> Result<()> {
        ensure!(self.time_limit.0.is_none_or(|limit| !limit.is_zero()), "--time-limit must be above 0, or `none`");
        if let Some(path) = &self.save {
            omino_io::check_folder(path)?;
        }
        let program = Program::new(&self.command, self.time_limit.0)?;
        let random = match self.random {
            Some(random) => random,
            None if self.problem == Problem::Boj1941 => RANDOM_INPUTS_OF_BOJ_1941,
            None => RANDOM_INPUTS,
        };
        let suite = Suite::new(self.problem, random, self.seed)?;
        match self.search(&suite, &program)? {
            Some(fault) => self.explain(fault, &program),
            None => self.report_pass(&suite),
        }
    }

    fn search(&self, suite: &Suite, program: &Program) -> Result<Option<Fault>> {
        let threads = match self.threads {
            None | Some(0) => omino_machine::cores().min(MOST_COPIES),
            Some(threads) => threads,
        };
        let line = ProgressLine::new(self.quiet);
        let started = AtomicUsize::new(0);
        suite.first_fault(threads, &|input| {
            let done = started.fetch_add(1, Ordering::Relaxed) as f64 / suite.total() as f64;
            if let Some(line) = &line {
                line.show(Progress::Done(done));
            }
            program.run(input)
        })
    }

    fn report_pass(&self, suite: &Suite) -> Result<()> {
        let [samples, built, random] = suite.counts();
        let seed = self.seed;
        if self.json {
            return print_json(
                &json!({ "passed": true, "samples": samples, "built": built, "random": random, "seed": seed }),
            );
        }
        let samples = plural(samples, "sample");
        let random = plural(random, "random input");
        print(|out| writeln!(out, "Passed {samples}, {built} built inputs and {random} of seed {seed}."))
    }

    fn explain(&self, mut fault: Fault, program: &Program) -> Result<()> {
        let notes = Notes { quiet: self.quiet };
        let original = fault.input.clone();
        let line = ProgressLine::new(self.quiet);
        // Whatever stops the shrinking, even Ctrl-C, the fault so far is worth showing.
        let shrinking = fault.shrink(self.shrink_time.0, &|input| {
            if let Some(line) = &line {
                line.show(Progress::Done(0.0));
            }
            program.run(input)
        });
        drop(line);

        let shrunk = fault.input != original;
        let report = Report { fault: &fault, evidence: fault.evidence()?, shrunk, time_limit: self.time_limit.0 };
        if self.json {
            print_json(&report.to_json())?;
        } else {
            print(|out| report.write(out))?;
        }
        match &self.save {
            Some(path) => {
                omino_io::write_atomically(ctrl_c::output(path), |out| out.write_all(fault.input.as_bytes()))?;
                notes.note(format_args!("the input is in {}", path.display()));
            }
            None if !self.json && !report.shows_whole_input() => notes.note("--save FILE writes the whole input"),
            None => {}
        }
        let is_smallest = shrinking?;
        if !is_smallest && self.shrink_time.0.is_some_and(|time| !time.is_zero()) {
            notes
                .note("shrinking ran out of time; a longer --shrink-time or a shorter --time-limit lets it go further");
        }
        bail!(FoundFault)
    }
}
