//! What each picture format offers to draw on, and the shapes and text that every part draws with.

use omino::Value;

pub type Colour = [u8; 3];

/// The width and height of a character, in pixels.
pub const CHARACTER: [usize; 2] = [7, 16];

/// The height of a line of text, with its spacing.
pub const LINE: usize = 20;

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

/// The four sides of a frame just outside an area.
pub fn frame([left, top, width, height]: Area, thickness: usize) -> [Area; 4] {
    let outer_left = left - thickness;
    let outer_width = width + 2 * thickness;
    [
        [outer_left, top - thickness, outer_width, thickness],
        [outer_left, top + height, outer_width, thickness],
        [outer_left, top, thickness, height],
        [left + width, top, thickness, height],
    ]
}

pub fn width_of(text: &str) -> usize {
    text.chars().count() * CHARACTER[0]
}

/// Integers in full, and other numbers to four significant digits.
pub fn short_number(value: Value) -> String {
    match value.to_int() {
        Some(_) if value.to_f64().abs() < 1e16 => value.to_string(),
        _ => format!("{:.3e}", value.to_f64()).parse().map_or(value, Value::Float).to_string(),
    }
}
