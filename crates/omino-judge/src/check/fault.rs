//! An input that a solution fails on.

use std::time::{Duration, Instant};

use super::rules::{Case, Rules};
use super::run::{End, Run, Solution, judged_lines};
use crate::{Error, Problem};

/// An input that a solution fails on. If the run finished, its answer is wrong.
pub struct Fault {
    /// How many inputs of the suite came before the one that failed.
    pub passed: usize,
    /// The input, which is within the problem's bounds.
    pub input: String,
    /// The right answer.
    pub expected: String,
    /// What the solution did.
    pub run: Run,
    pub(super) problem: Problem,
    pub(super) case: Case,
    pub(super) took: Duration,
}

impl Fault {
    /// Runs the solution on a case. `None` if it gives the right answer.
    pub(super) fn find<E: From<Error>>(
        problem: Problem,
        case: Case,
        passed: usize,
        solution: &Solution<E>,
    ) -> Result<Option<Self>, E> {
        let input = Rules::of(problem).write(&case.cells);
        let expected = problem.solve(input.as_bytes())?.output;
        let start = Instant::now();
        let run = solution(&input)?;
        if run.end == End::Finished && judged_lines(&run.stdout).eq(judged_lines(&expected)) {
            return Ok(None);
        }
        Ok(Some(Self { passed, input, expected, run, problem, case, took: start.elapsed() }))
    }

    /// What the input was before any shrinking, such as `sample 2`.
    pub fn origin(&self) -> &str {
        &self.case.origin
    }

    /// The input's rows and columns.
    pub fn sides(&self) -> [usize; 2] {
        self.case.cells.dim().into()
    }
}
