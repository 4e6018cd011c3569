//! What each picture format offers to draw on.

pub type Colour = [u8; 3];

/// The width and height of a character, in pixels.
pub const CHARACTER: [usize; 2] = [7, 16];

/// Left, top, width and height, in pixels.
pub type Area = [usize; 4];

/// A white surface.
pub trait Canvas {
    fn new(size: [usize; 2]) -> Self;

    /// Paints the areas, blending by `opacity` from 0 to 1.
    fn fill(&mut self, areas: &[Area], colour: Colour, opacity: f32);

    /// Paints a square of `side` pixels for each colour.
    fn cells(&mut self, corner: [usize; 2], side: usize, colours: &ndarray::Array2<Colour>) -> std::io::Result<()>;

    /// Writes a line of text from its top left corner.
    fn text(&mut self, corner: [usize; 2], text: &str, colour: Colour);

    fn finish(self) -> std::io::Result<Vec<u8>>;
}
