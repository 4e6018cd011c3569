//! What a picture shows.

use ndarray::ArrayViewD;

use crate::Raster;

/// A grid to draw, with a title.
pub struct Picture<'a> {
    /// The grid. Of a volume, one slice is drawn.
    pub raster: &'a Raster,
    /// A line above the grid.
    pub title: String,
    /// Whether cells are amounts, which take a colour ramp however few they are.
    pub amounts: bool,
    /// Ids from 1 in the grid's shape, 0 elsewhere, and how to show them.
    pub result: Option<(ArrayViewD<'a, u32>, Marking)>,
}

/// How a result is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marking {
    /// A bold line round each id.
    Outlines,
    /// As outlines, and each is numbered and easy to find however small.
    Sites,
    /// A thin line between ids, which cover the grid.
    Mesh,
    /// A colour for each id.
    Colours,
    /// As colours, but the grid is only a backdrop, so it gets no legend.
    Pieces,
}
