//! What several formats need.
//!
//! - `channels`: picking a band or a frame, one value for a pixel of several channels, and transparency
//! - `declared`: reading a nodata value that a file declares
//! - `nodata`: writing nodata to a format that has no empty cell, or no place to declare a value
//! - `panics`: turning a decoder's panic into an error
//! - `target`: what a writer is handed
//! - `xml`: metadata in XML

pub mod channels;
pub mod declared;
pub mod nodata;
pub mod panics;
mod target;
pub mod xml;

pub use target::Target;

/// Deflate cannot shrink anything by more.
pub const DEFLATE_RATIO: usize = 1032;
