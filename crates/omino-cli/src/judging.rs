//! What `judge`, `check` and `tests` share: naming a problem, choosing its inputs, and getting and drawing its answers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValue, TypedValueParser};
use omino_judge::check::{End, Suite};
use omino_judge::solution::error_excerpt;
use omino_judge::{Answer, Evidence, Problem, Reference};

use crate::output::Notes;
use crate::process::ctrl_c;
use crate::programs::{self, Limits, Program, ToolFailure};
use crate::writing::has_extension;

const REFERENCE_LIMITS: Limits =
    Limits { time: Some(Duration::from_secs(60)), output_bytes: 256 << 20, memory_bytes: 4_000_000_000 };
/// An input that the reference solution fails on is shown if it has at most this many bytes.
const LONGEST_INPUT_SHOWN: usize = 1000;

/// `2 s and 128 MB`, or as much of that as is known.
pub fn word_limits(limits: omino_judge::Limits) -> Option<String> {
    let time = limits.seconds.map(|seconds| format!("{seconds} s"));
    let memory = limits.megabytes.map(|megabytes| format!("{megabytes} MB"));
    time.into_iter().chain(memory).reduce(|time, memory| format!("{time} and {memory}"))
}

/// The value of PROBLEM.
#[derive(Clone)]
pub enum ProblemName {
    Known(String),
    File(PathBuf),
}

impl ProblemName {
    pub fn load(&self) -> Result<Problem> {
        Ok(match self {
            Self::Known(name) => name.parse()?,
            Self::File(path) => Problem::from_file(path)?,
        })
    }

    /// The files that make the problem, which no output may replace.
    pub fn files<'a>(&'a self, problem: &'a Problem) -> Vec<&'a Path> {
        match (self, problem.reference()) {
            (Self::File(path), Some(Reference::Source(source))) => vec![path, source],
            (Self::File(path), _) => vec![path],
            (Self::Known(_), _) => Vec::new(),
        }
    }
}

/// Takes more than the names that it offers to shells and to `--help`.
#[derive(Clone)]
pub struct ProblemParser;

impl TypedValueParser for ProblemParser {
    type Value = ProblemName;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<ProblemName, clap::Error> {
        let name_of = |path: PathBuf| {
            if has_extension(&path, "toml") {
                return Ok(ProblemName::File(path));
            }
            let known = path.to_string_lossy().parse::<Problem>();
            known.map(|problem| ProblemName::Known(problem.name)).map_err(|error| format!("{error}, or a .toml file"))
        };
        PathBufValueParser::new().try_map(name_of).parse_ref(command, arg, word)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Problem::all().into_iter().map(|problem| PossibleValue::new(problem.name).help(problem.summary))))
    }
}

#[derive(Args)]
pub struct RandomInputs {
    /// How many random inputs [default: 100; 10 for boj-1941]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    random: Option<usize>,

    /// Choose other random inputs
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: u64,
}

impl RandomInputs {
    pub fn suite<'a>(&self, problem: &'a Problem) -> Result<Suite<'a>> {
        Ok(Suite::new(problem, self.random.unwrap_or(problem.random_inputs), self.seed)?)
    }
}

/// The source of a problem's right answers: omino, or the reference solution.
pub struct Oracle<'a> {
    problem: &'a Problem,
    reference: Option<Program>,
}

impl<'a> Oracle<'a> {
    pub fn new(problem: &'a Problem, notes: Notes) -> Result<Self> {
        let reference = match problem.reference() {
            Some(Reference::Source(path)) => Some(programs::build(path, problem, notes)?),
            Some(Reference::Command(words, folder)) => Some(Program::of_command(words, folder)?),
            None => None,
        };
        Ok(Self { problem, reference })
    }

    pub fn answer(&self, input: &[u8]) -> Result<Answer> {
        match &self.reference {
            Some(reference) => self.problem.solve_with(input, |input| run_reference(reference, input)),
            None => Ok(self.problem.solve(input)?),
        }
    }
}

fn run_reference(reference: &Program, input: &str) -> Result<String> {
    let run = reference.run(input, REFERENCE_LIMITS, &|_| ())?;
    let how = match run.end {
        End::Finished => return Ok(run.stdout),
        End::Crashed(status) => format!("ended with {status}"),
        End::TimedOut => format!("was stopped after {} s", run.took.as_secs()),
        End::EndlessOutput => "was stopped for printing too much".into(),
        End::TooMuchMemory => "was stopped for taking too much memory".into(),
    };
    let mut message = error_excerpt(&run.stderr);
    let which = if input.len() <= LONGEST_INPUT_SHOWN {
        message.push("The input:".into());
        message.extend(input.lines().map(String::from));
        "on this input".into()
    } else {
        format!("on an input of {} lines", input.lines().count())
    };
    bail!(ToolFailure { cause: format!("the reference solution {how} {which}"), message })
}

pub fn draw(evidence: &Evidence, paths: &[PathBuf]) -> Result<()> {
    let picture = evidence.picture();
    paths.iter().try_for_each(|path| Ok(picture.save(ctrl_c::output(path))?))
}
