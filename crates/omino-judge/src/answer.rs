//! What solving a problem gives.

/// What a judge expects, and remarks that it must not see.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Exactly the judge's output.
    pub output: String,
    /// What reading skipped or guessed, and each way in which the input is beyond the problem's bounds.
    pub notes: Vec<String>,
}
