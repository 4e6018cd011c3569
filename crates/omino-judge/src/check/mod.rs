//! Tests a solution against the right answers, and makes an input that it fails on small.
//!
//! A solution is any function from an input to a [`Trial`].
//!
//! ```
//! use omino_judge::Problem;
//! use omino_judge::check::{Outcome, Run, Suite, Trial};
//!
//! let problem: Problem = "boj-14500".parse()?;
//! let always_19 = |input: &str| {
//!     let expected = problem.solve(input.as_bytes())?.output;
//!     Ok::<_, omino_judge::Error>(Trial { expected, run: Run::printed("19") })
//! };
//! let Outcome::Failed(mut fault) = Suite::new(&problem, 100, 0)?.run(1, &always_19)? else { panic!() };
//! fault.shrink(&problem, None, &always_19)?;
//! assert_eq!(fault.input, "4 4\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n");
//! # Ok::<(), omino_judge::Error>(())
//! ```

mod fault;
mod remark;
mod run;
mod shrink;
mod steps;
mod suite;

pub use fault::Fault;
pub use run::{End, Run, Solution, Trial, judged_lines, most_output, shortened};
pub use steps::{Step, Steps};
pub use suite::{Outcome, Suite, Test, Usage};
