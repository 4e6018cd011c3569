//! Tests a solution against omino's answers, and makes an input that it fails on small.
//!
//! A solution is any function from an input to a [`Run`].
//!
//! ```
//! use omino_judge::Problem;
//! use omino_judge::check::{Run, Suite};
//!
//! let always_19 = |_: &str| Ok::<_, omino_judge::Error>(Run::printed("19"));
//! let mut fault = Suite::new(Problem::Boj14500, 100, 0)?.first_fault(1, &always_19)?.unwrap();
//! fault.shrink(None, &always_19)?;
//! assert_eq!(fault.input, "4 4\n1 1 1 1\n1 1 1 1\n1 1 1 1\n1 1 1 1\n");
//! # Ok::<(), omino_judge::Error>(())
//! ```

mod built;
mod evidence;
mod fault;
mod random;
mod rules;
mod run;
mod samples;
mod shrink;
mod suite;

pub use evidence::{Evidence, Figure, Marks};
pub use fault::Fault;
pub use run::{End, Run, Solution, judged_lines};
pub use suite::Suite;
