//! A bar of a round length on the ground, under a panel.

use super::canvas::{CHARACTER, Canvas, short_number, width_of};
use super::colours::INK;
use crate::{CellSize, LengthUnit};

/// The bar is at most this share of its panel's width, or `ROOM_UNDER_NARROW_PANELS` pixels.
const SHARE_OF_WIDTH: f64 = 0.3;
const ROOM_UNDER_NARROW_PANELS: f64 = 60.0;
/// The pixels above the label, and between it and the bar.
const GAP: usize = 6;
const THICKNESS: usize = 2;
const TICK_HEIGHT: usize = 8;
/// Where a cell's sides differ by more than this fraction, the bar says that it holds across only.
const SQUARE_ENOUGH: f64 = 0.02;
/// A label takes the first of these that gives it a number of at least 1, or else the last.
const UNITS: [LengthUnit; 5] =
    [LengthUnit::KILOMETRE, LengthUnit::METRE, LengthUnit::MILLIMETRE, LengthUnit::MICROMETRE, LengthUnit::NANOMETRE];
/// A round length may fall short of its unit by rounding.
const NEARLY_ONE: f64 = 0.99;

pub struct ScaleBar {
    pixels: usize,
    label: String,
}

impl ScaleBar {
    /// `None` if the lengths are beyond a float.
    pub fn new(cell: CellSize, cells_per_pixel: f64, panel_width: usize) -> Option<Self> {
        let metres_per_pixel = cell.width * cells_per_pixel;
        let room = (SHARE_OF_WIDTH * panel_width as f64).max(ROOM_UNDER_NARROW_PANELS);
        let metres = round_down(room * metres_per_pixel)?;
        let unit = UNITS.into_iter().find(|unit| metres / unit.metres > NEARLY_ONE).unwrap_or(LengthUnit::NANOMETRE);
        let mut label = format!("{} {}", short_number((metres / unit.metres).into()), unit.symbol);
        if (cell.height / cell.width - 1.0).abs() > SQUARE_ENOUGH {
            label += " across";
        }
        Some(Self { pixels: (metres / metres_per_pixel).round() as usize, label })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.pixels + GAP + width_of(&self.label), GAP + CHARACTER[1]]
    }

    pub fn draw(&self, canvas: &mut impl Canvas, [left, top]: [usize; 2]) {
        let tick_top = top + GAP + (CHARACTER[1] - TICK_HEIGHT) / 2;
        let lines = [
            [left, tick_top + TICK_HEIGHT - THICKNESS, self.pixels, THICKNESS],
            [left, tick_top, THICKNESS, TICK_HEIGHT],
            [left + self.pixels - THICKNESS, tick_top, THICKNESS, TICK_HEIGHT],
        ];
        canvas.fill(&lines, INK, 1.0);
        canvas.text([left + self.pixels + GAP, top + GAP], &self.label, INK);
    }
}

/// The greatest of 1, 2 and 5 times a power of ten that is at most `length`.
fn round_down(length: f64) -> Option<f64> {
    let power = 10f64.powf(length.log10().floor());
    // The last covers a logarithm that was rounded up.
    let candidates = [5.0, 2.0, 1.0, 0.5].map(|factor| factor * power);
    candidates.into_iter().find(|&round| round.is_normal() && round <= length)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bar(height: f64, width: f64, cells_per_pixel: f64) -> Option<(usize, String)> {
        let bar = ScaleBar::new(CellSize { height, width, latitude: None }, cells_per_pixel, 1000)?;
        Some((bar.pixels, bar.label))
    }

    #[test]
    fn a_bar_has_a_round_length_and_the_pixels_of_it() {
        assert_eq!(bar(30.0, 30.0, 0.25), Some((267, "2 km".into())));
        assert_eq!(bar(90.0, 50.0, 4.0), Some((250, "50 km across".into())));
        assert_eq!(bar(0.001, 0.001, 1.0), Some((200, "200 mm".into())));
        assert_eq!(bar(2.5e-7, 2.5e-7, 1.0), Some((200, "50 um".into())));
        assert_eq!(bar(1e-307, 1e307, 1.0), None);
    }
}
