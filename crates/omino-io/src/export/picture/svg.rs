//! A canvas that writes SVG.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use ndarray::Array2;

use super::canvas::{Area, Canvas, Colour};
use super::colours::WHITE;
use super::pixels;

/// More cells than this go in as an embedded PNG, which keeps the file small.
const MOST_SQUARES: usize = 10_000;

/// From the top of a line of text to its baseline, in pixels.
const ASCENT: usize = 12;

pub struct Svg(String);

impl Canvas for Svg {
    fn new([width, height]: [usize; 2]) -> Self {
        let mut svg = Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" shape-rendering=\"crispEdges\" \
             font-family=\"'Noto Sans Mono', 'DejaVu Sans Mono', Menlo, monospace\" font-size=\"11.6\">\n"
        ));
        svg.fill(&[[0, 0, width, height]], WHITE, 1.0);
        svg
    }

    fn fill(&mut self, areas: &[Area], colour: Colour, opacity: f32) {
        let path: String =
            areas.iter().map(|[x, y, width, height]| format!("M{x} {y}h{width}v{height}h-{width}z")).collect();
        let opacity = if opacity < 1.0 { format!(" fill-opacity=\"{opacity}\"") } else { String::new() };
        self.0 += &format!("<path fill=\"{}\"{opacity} d=\"{path}\"/>\n", hex(colour));
    }

    fn cells(&mut self, [left, top]: [usize; 2], side: usize, colours: &Array2<Colour>) -> io::Result<()> {
        if colours.len() <= MOST_SQUARES {
            for ((row, col), &colour) in colours.indexed_iter() {
                self.fill(&[[left + col * side, top + row * side, side, side]], colour, 1.0);
            }
            return Ok(());
        }
        let width = colours.ncols() * side;
        let height = colours.nrows() * side;
        let data = BASE64_STANDARD.encode(pixels::encode(colours)?);
        self.0 += &format!(
            "<image x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" image-rendering=\"optimizeSpeed\" \
             style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{data}\"/>\n"
        );
        Ok(())
    }

    fn text(&mut self, [left, top]: [usize; 2], text: &str, colour: Colour) {
        // XML has no way to write most control characters.
        let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.0 += &format!("<text x=\"{left}\" y=\"{}\" fill=\"{}\">{text}</text>\n", top + ASCENT, hex(colour));
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        Ok((self.0 + "</svg>\n").into_bytes())
    }
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
