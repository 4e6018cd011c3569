//! Which file a path leads to.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Fails if two paths lead to one file, so that writing the second would undo the first.
pub fn check_distinct(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
    let mut targets = HashSet::new();
    for path in paths {
        let mut target = resolved(path.as_ref()).into_os_string();
        // Their usual file systems take `A.csv` for `a.csv`.
        if cfg!(any(windows, target_os = "macos")) {
            target.make_ascii_lowercase();
        }
        if !targets.insert(target) {
            return Err(Error::invalid_option("two outputs name this file; give each its own").in_file(path.as_ref()));
        }
    }
    Ok(())
}

/// Whether writing to one path would replace the file at the other.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    resolved(one) == resolved(other)
}

fn resolved(path: &Path) -> PathBuf {
    let target = Path::new(".").join(behind_links(path));
    let in_folder = || Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?));
    target.canonicalize().ok().or_else(in_folder).unwrap_or(target)
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
pub(super) fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}
