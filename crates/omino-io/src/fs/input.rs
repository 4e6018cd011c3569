//! The bytes of a file or a pipe: copied, or mapped into memory if the caller allows that.

use std::ops::Deref;
use std::path::Path;

use memmap2::Mmap;

use super::storage::{IsReadInParts, Mapping, Storage};
use super::system;
use crate::{Error, Result};

/// All the bytes of an input. Drop it once it is parsed.
pub struct Input(Storage);

impl Input {
    /// The file at `path`, or standard input if that is `-`.
    pub fn open(path: impl AsRef<Path>, mapping: Mapping) -> Result<Self> {
        Self::open_for(path.as_ref(), mapping, |_| false)
    }

    pub(crate) fn open_for(path: &Path, mapping: Mapping, is_read_in_parts: IsReadInParts) -> Result<Self> {
        system::read(path, mapping, is_read_in_parts).map(Self).map_err(|error| Error::from(error).in_file(path))
    }

    pub(crate) fn source(&self) -> Source<'_> {
        match &self.0 {
            Storage::Mapped(map) => Source { bytes: map, map: Some(map) },
            Storage::Copied(buffer) => Source { bytes: buffer, map: None },
        }
    }
}

impl Deref for Input {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.source().bytes
    }
}

/// Bytes to decode. If they are a mapped file, the parts that are done with can leave the process's memory.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub bytes: &'a [u8],
    map: Option<&'a Mmap>,
}

impl<'a> From<&'a [u8]> for Source<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self { bytes, map: None }
    }
}

impl Source<'_> {
    /// Copies a part of the source, and keeps little of a large one in memory.
    pub fn copy(self, part: &[u8], to: &mut [u8]) {
        const STEP: usize = 2 << 20;
        for (from, to) in part.chunks(STEP).zip(to.chunks_mut(STEP)) {
            to.copy_from_slice(from);
            if from.len() == STEP {
                self.release(&[from]);
            }
        }
    }

    /// Gives back the pages from the first of `parts` to the last. They can still be read.
    #[allow(unsafe_code)]
    pub fn release(self, parts: &[&[u8]]) {
        /// The system maps pages around the one that is touched, up to a huge page.
        const AROUND: usize = 2 << 20;
        let Some(map) = self.map else { return };
        let offset = |part: &[u8]| part.as_ptr().addr() - map.as_ptr().addr();
        let parts = parts.iter().filter(|part| !part.is_empty());
        let Some(start) = parts.clone().map(|part| offset(part)).min() else { return };
        let Some(end) = parts.map(|part| offset(part) + part.len()).max() else { return };
        let start = start / AROUND * AROUND;
        #[cfg(unix)]
        // SAFETY: the map is a shared, read-only one of a file, so a dropped page comes back with the same bytes.
        let _ = unsafe { map.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, start, end - start) };
        #[cfg(not(unix))]
        let _ = (start, end);
    }
}
