//! NIfTI volumes in one file, plain or in gzip: a header, its extensions, and cells whose first axis runs fastest.
//!
//! The array has its axes in the file's order, as nibabel's has. The header is a table of offsets, and is read here so
//! that a claim of size meets the memory limit first, and cells keep their type.

mod header;
mod read;
mod write;

pub use read::{read, recognises};
pub use write::write;
