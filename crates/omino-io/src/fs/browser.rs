//! In a browser, files are the page's. It starts each job with no outputs, and drops those of one that fails.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use omino_machine::host::{Appender, file_size, read_file};

use super::output::{Cancel, Content};
use super::storage::{IsReadInParts, Mapping, Storage};

const BUFFER_BYTES: usize = 1 << 20;

pub fn is_file(path: &Path) -> bool {
    file_size(path).is_some()
}

pub fn read(path: &Path, _: Mapping, _: IsReadInParts) -> io::Result<Storage> {
    read_file(path).map(Storage::Copied)
}

/// There are no folders.
pub fn check_folder(_: &Path) -> crate::Result<()> {
    Ok(())
}

pub fn replace(path: &Path, _: &dyn Cancel, content: Content<'_>) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, Appender(path));
    content(&mut writer)?;
    writer.flush()
}
