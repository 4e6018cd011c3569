//! PNG images, with their stored values: nothing is scaled, and a palette is not applied.

mod read;
mod write;

pub use read::{read, recognises};
pub use write::write;
