//! The one error type of every operation.

/// Why an operation gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A grid or an option is not acceptable. The message gives what is allowed and what was received.
    #[error("{0}")]
    Invalid(String),
    /// No region of the requested size or shape fits among the valid cells.
    #[error("no region of that size or shape fits among the valid cells")]
    NoRegion,
    /// No region meets the conditions of a plan: a range of sizes, costs, a budget, a target, required or excluded
    /// cells, or several sites together. The message names the one that fails, and by how much, where that is known.
    #[error("{0}")]
    Infeasible(String),
    /// The job needs more time or memory than it may use. The message says what would help.
    #[error("{0}")]
    Limit(String),
    /// The [`Monitor`](crate::Monitor) asked to stop.
    #[error("interrupted")]
    Cancelled,
}

/// The result of an operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<omino_machine::OutOfMemory> for Error {
    fn from(refusal: omino_machine::OutOfMemory) -> Self {
        Self::Limit(refusal.to_string())
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use require;
