//! TIFF, BigTIFF and GeoTIFF. Pages are slices.
//!
//! The container is read here and the codecs come from libraries, so that blocks decode straight into the grid.
//!
//! - `directory` and `field`: tags, as they are read and written
//! - `codec` and `page`: one image, from its compressed blocks
//! - `stack`: which pages make the grid
//! - `geo`: GeoTIFF's tags

mod codec;
mod directory;
mod field;
mod geo;
mod page;
mod read;
mod stack;
#[cfg(test)]
mod tests;
mod write;

pub use read::{read, recognises};
pub use write::write;
