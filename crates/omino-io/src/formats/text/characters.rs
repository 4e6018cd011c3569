//! One character a cell: digits are numbers, and anything else makes every cell a symbol.

use super::cells;
use super::integers::Rows;
use super::lines::fields;
use crate::error::quoted;
use crate::{Delimiter, Error, Raster, Result, Symbols};

/// Among digits, other characters that are rarer than one in this many are slips.
const RARE: usize = 10;

/// Reads rows that are known to be equally long.
pub fn read(text: &[u8], rows: &Rows) -> Result<Raster> {
    let shape = [rows.lines.len(), rows.width];
    let decode = |line| {
        str::from_utf8(line)
            .map_err(|error| Error::within(text, &line[error.valid_up_to()..], "this is not UTF-8 text"))
    };
    let lines: Vec<&str> = rows.lines.iter().copied().map(decode).collect::<Result<_>>()?;
    let characters = lines.iter().flat_map(|line| line.chars());

    let cells = shape[0] * shape[1];
    let digits = characters.clone().filter(char::is_ascii_digit).count();
    if digits == cells {
        return cells::codes(&shape, 10, characters.map(|digit| digit as usize - '0' as usize)).map(Raster::new);
    }
    let mut notes = Vec::new();
    if digits > 0 {
        let mut words = rows.lines.iter().flat_map(|line| fields(line, Delimiter::None));
        let other = words.find(|word| !word[0].is_ascii_digit()).unwrap_or_default();
        let fault = Error::within(text, other, format!("{} is not a digit", quoted(other)));
        if (cells - digits) * RARE < cells {
            return Err(fault);
        }
        notes.push(format!("read every character as a symbol ({fault})").into());
    }

    let mut present = vec![false; characters.clone().max().map_or(0, |last| last as usize + 1)];
    characters.clone().for_each(|character| present[character as usize] = true);
    let code_points = (0..present.len()).filter(|&point| present[point]);
    let legend: Vec<char> = code_points.filter_map(|point| char::from_u32(point as u32)).collect();
    let mut code_of = vec![0; present.len()];
    for (code, &character) in legend.iter().enumerate() {
        code_of[character as usize] = code;
    }
    let cells = cells::codes(&shape, legend.len(), characters.map(|character| code_of[character as usize]))?;
    Ok(Raster { symbols: Some(Symbols::from_iter(legend)), notes, ..Raster::new(cells) })
}
