//! How a TIFF file shows its values.

use super::directory::{Directory, photometric, tag};
use super::field::Field;
use crate::raster::metadata::Palette;
use crate::{Cells, Result};

pub fn read(directory: Directory<'_>) -> Result<Option<Palette>> {
    let interpretation = directory.photometric()?;
    // All the reds come first, then the greens, then the blues.
    let levels = directory.numbers(tag::COLOUR_MAP)?;
    let count = levels.len() / 3;
    // GDAL adds a palette to a grey image and leaves it marked as grey. ImageJ's tables for display are shorter.
    let covers_values = count > 0 && count.ilog2() as usize == directory.number(tag::BITS, 1)?;
    if interpretation != photometric::PALETTE && !covers_values {
        return Ok((interpretation == photometric::WHITE_IS_ZERO).then_some(Palette::WhiteIsZero));
    }
    // Some old programs write levels of 8 bits.
    let widening = if levels.iter().all(|&level| level <= u8::MAX.into()) { Palette::WIDENING } else { 1 };
    let colour = |index: usize| {
        let [red, green, blue] = [0, 1, 2].map(|channel| levels[channel * count + index] as u16 * widening);
        [red, green, blue, u16::MAX]
    };
    Ok((count > 0).then(|| Palette::Colours((0..count).map(colour).collect())))
}

/// The photometric interpretation, and any colour map. `None` if such cells cannot have this palette.
pub fn fields(palette: Option<&Palette>, cells: &Cells) -> Option<Vec<Field>> {
    let interpretation = |code| Field::shorts(tag::PHOTOMETRIC, &[code]);
    let colours = match palette {
        None => return Some(vec![interpretation(photometric::BLACK_IS_ZERO)]),
        Some(Palette::WhiteIsZero) => return Some(vec![interpretation(photometric::WHITE_IS_ZERO)]),
        Some(Palette::Colours(colours)) => colours,
    };
    let count = match cells {
        Cells::U8(_) => 1 << u8::BITS,
        Cells::U16(_) => 1 << u16::BITS,
        _ => return None,
    };
    let channel =
        |channel: usize| (0..count).map(move |index| colours.get(index).map_or(0, |colour: &[u16; 4]| colour[channel]));
    let levels: Vec<u16> = (0..3).flat_map(channel).collect();
    Some(vec![interpretation(photometric::PALETTE), Field::shorts(tag::COLOUR_MAP, &levels)])
}
