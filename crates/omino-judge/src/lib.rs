//! Online-judge problems, as thin adapters over omino's readers and general operations.
//!
//! ```
//! let answer = omino_judge::Problem::Boj1992.solve(b"2\n10\n01\n")?;
//! assert_eq!(answer.output, "(1001)\n");
//! # Ok::<(), omino_judge::Error>(())
//! ```

mod answer;
mod board;
pub mod check;
mod paper;
mod princesses;
mod problem;
mod surrounded;
mod tetromino;

pub use answer::Answer;
pub use omino_io::{Error, Result};
pub use problem::Problem;
