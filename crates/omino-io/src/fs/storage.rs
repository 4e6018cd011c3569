//! Where a file's bytes are kept: in a map of it, or in a copy.

use memmap2::Mmap;
use omino_machine::Buffer;

/// Whether a large file may be mapped into memory, which is quicker than copying it and takes less memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mapping {
    pub(super) is_allowed: bool,
}

impl Mapping {
    /// Files are copied. This is the default.
    pub const NEVER: Self = Self { is_allowed: false };

    /// Files are mapped where that pays.
    ///
    /// # Safety
    ///
    /// No file that is opened with this value may be changed or truncated, by any process, while it is read. On Unix
    /// a truncation kills the reader with `SIGBUS`.
    #[allow(unsafe_code)]
    pub const unsafe fn allowed() -> Self {
        Self { is_allowed: true }
    }
}

/// Tells from a file's first bytes whether its reader gives back each part when done with it: see `Source`.
pub(super) type IsReadInParts = fn(&[u8]) -> bool;

pub(super) enum Storage {
    #[cfg_attr(target_os = "unknown", expect(dead_code, reason = "a browser maps no files"))]
    Mapped(Mmap),
    Copied(Buffer<u8>),
}
