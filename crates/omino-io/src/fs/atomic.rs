//! Writing a file so that it is either whole or untouched.

use std::io::{self, Write};
use std::path::Path;

use super::output::{Output, cannot_write};
use super::system;
use crate::{Error, ErrorKind, Result};

/// Puts what `content` writes in place of a file. After a failure the old file is as it was.
///
/// An existing file keeps its mode, and a symbolic link stays a link. A pipe or a device is written directly.
pub fn write_atomically<'a>(
    output: impl Into<Output<'a>>,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let Output { path, cancel } = output.into();
    system::replace(&path, cancel, Box::new(content)).map_err(|error| {
        let Error { kind, cause, .. } = error.into();
        let kind = if cancel.is_requested() { ErrorKind::Cancelled } else { kind };
        cannot_write(&path, kind, &cause)
    })
}

/// Fails unless [`write_atomically`] could start on `path`, so that no long work ends at a folder that is missing or
/// read-only.
pub fn check_folder(path: &Path) -> Result<()> {
    system::check_folder(path)
}
