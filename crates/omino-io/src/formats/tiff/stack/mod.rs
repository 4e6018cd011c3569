//! Which pages make the grid. Each family of microscope software describes the axes that its pages run along.
//!
//! - `axes`: a [`Stack`] of pages, and picking a channel and a time point from it
//! - `imagej`, `ome`, `tifffile`, `metamorph` and `lsm`: their descriptions
//! - `resolution`: the size of a pixel, in TIFF's own tags

mod axes;
mod describe;
pub mod imagej;
mod lsm;
mod metamorph;
pub mod ome;
pub mod resolution;
mod tifffile;

pub use axes::{Picked, Stack};
pub use describe::series;
