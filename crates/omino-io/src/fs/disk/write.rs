//! A new file is written beside the old one, and then takes its name.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::fs::output::{Cancel, Content, cannot_write};
use crate::fs::paths::behind_links;
use crate::{ErrorKind, Result};

const BUFFER_BYTES: usize = 64 << 10;
/// The most that is written between two looks at [`Cancel::is_requested`].
const STEP_BYTES: usize = 16 << 20;

pub fn check_folder(path: &Path) -> Result<()> {
    if let Ok(old) = path.metadata() {
        if old.is_dir() {
            return Err(cannot_write(path, ErrorKind::Io(io::ErrorKind::IsADirectory), "this is a folder"));
        }
        if !old.is_file() {
            return Ok(());
        }
    }
    if path.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
        return Err(cannot_write(path, ErrorKind::Missing, "no such folder"));
    }
    if let Err(error) = draft_beside(&behind_links(path)) {
        let cause = format!("its folder takes no new file: {error}");
        return Err(cannot_write(path, ErrorKind::Io(error.kind()), &cause));
    }
    Ok(())
}

pub fn replace(path: &Path, cancel: &dyn Cancel, content: Content<'_>) -> io::Result<()> {
    let fill = |file: &mut dyn Write| {
        let mut writer = BufWriter::with_capacity(BUFFER_BYTES, file);
        content(&mut writer)?;
        writer.flush()
    };
    // Opening the old file shows that it may be written: a rename would not ask.
    let permissions = match File::options().write(true).open(path) {
        Ok(mut old) if !old.metadata()?.is_file() => return fill(&mut old),
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = behind_links(path);
    // Declared before the draft, so that it is released after the draft is gone.
    let _hold = Hold::begin(cancel);
    let (file, mut draft) = draft_beside(&target)?.into_parts();
    cancel.name_draft(Some(&draft));
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    fill(&mut Cancellable { file: &file, cancel })?;
    file.sync_data()?;
    drop(file);
    check(cancel)?;
    // On Windows, `persist` cannot replace a file that anything has open, even just to scan it. This can.
    fs::rename(&draft, target)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// A temporary file, which goes when it is dropped.
///
/// `atomic-write-file` names its own after the target, and so fails on a name that is near the longest allowed.
fn draft_beside(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(Path::new("."));
    // `create_new` gives the mode of any new file, where `tempfile_in` would give a private one.
    tempfile::Builder::new().prefix(".omino-").suffix(".tmp").make_in(folder, |path| File::create_new(path))
}

fn check(cancel: &dyn Cancel) -> io::Result<()> {
    // Not `ErrorKind::Interrupted`, which writers answer by trying again.
    if cancel.is_requested() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}

/// Pairs [`Cancel::hold`] with [`Cancel::release`].
struct Hold<'a>(&'a dyn Cancel);

impl<'a> Hold<'a> {
    fn begin(cancel: &'a dyn Cancel) -> Self {
        cancel.hold();
        Self(cancel)
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.name_draft(None);
        self.0.release();
    }
}

/// A file that takes no more bytes once its writing is cancelled.
struct Cancellable<'a> {
    file: &'a File,
    cancel: &'a dyn Cancel,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        check(self.cancel)?;
        self.file.write(&bytes[..bytes.len().min(STEP_BYTES)])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
