//! A file to write, and how its writing is stopped.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind};

pub(super) type Content<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// Lets a program stop a write, as on Ctrl-C, and leave no temporary file behind.
pub trait Cancel: Sync {
    /// Whether to stop. The old file then stays as it was.
    fn is_requested(&self) -> bool;

    /// A temporary file is about to exist. Until [`Self::release`], ending the process would leave it behind.
    fn hold(&self) {}

    /// Gives that file's path once it exists, and `None` before [`Self::release`].
    fn name_draft(&self, _path: Option<&Path>) {}

    /// The temporary file is gone, or has become the output.
    fn release(&self) {}
}

/// A file to write. Any path converts to one whose writing cannot be cancelled.
#[derive(Clone)]
pub struct Output<'a> {
    /// Where the file goes.
    pub path: PathBuf,
    /// What is asked, now and then, whether to stop.
    pub cancel: &'a dyn Cancel,
}

impl<P: AsRef<Path>> From<P> for Output<'_> {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().to_owned(), cancel: &Never }
    }
}

struct Never;

impl Cancel for Never {
    fn is_requested(&self) -> bool {
        false
    }
}

pub(super) fn cannot_write(path: &Path, kind: ErrorKind, cause: &str) -> Error {
    Error::new(kind, format!("cannot write: {cause}")).in_file(path)
}
