//! A canvas of pixels, saved as PNG.

use std::io;

use ndarray::{Array2, s};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::canvas::{Area, CHARACTER, Canvas, Colour};
use super::colours::{WHITE, blend};

pub struct Pixels(Array2<Colour>);

impl Pixels {
    fn blend(&mut self, x: usize, y: usize, colour: Colour, opacity: f32) {
        if let Some(pixel) = self.0.get_mut([y, x]) {
            *pixel = blend(*pixel, colour, opacity);
        }
    }
}

impl Canvas for Pixels {
    fn new([width, height]: [usize; 2]) -> Self {
        Self(Array2::from_elem((height, width), WHITE))
    }

    fn fill(&mut self, areas: &[Area], colour: Colour, opacity: f32) {
        for &[left, top, width, height] in areas {
            for (y, x) in ndarray::indices((height, width)) {
                self.blend(left + x, top + y, colour, opacity);
            }
        }
    }

    fn cells(&mut self, [left, top]: [usize; 2], side: usize, colours: &Array2<Colour>) -> io::Result<()> {
        let mut area = self.0.slice_mut(s![top..top + colours.nrows() * side, left..left + colours.ncols() * side]);
        area.indexed_iter_mut().for_each(|((y, x), pixel)| *pixel = colours[[y / side, x / side]]);
        Ok(())
    }

    /// The font has Latin-1 only; other characters show as `?`.
    fn text(&mut self, [left, top]: [usize; 2], text: &str, colour: Colour) {
        let glyph = |character| get_raster(character, FontWeight::Regular, RasterHeight::Size16);
        for (place, glyph) in text.chars().filter_map(|character| glyph(character).or_else(|| glyph('?'))).enumerate() {
            for (y, line) in glyph.rows().enumerate() {
                for (x, &ink) in line.iter().enumerate() {
                    self.blend(left + place * CHARACTER[0] + x, top + y, colour, f32::from(ink) / 255.0);
                }
            }
        }
    }

    fn finish(self) -> io::Result<Vec<u8>> {
        encode(&self.0)
    }
}

pub fn encode(pixels: &Array2<Colour>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.ncols() as u32, pixels.nrows() as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.iter().flatten().copied().collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(bytes)
}
