//! Prints a grid as a line of text for each row.

use std::borrow::Cow;

use crate::formats::common::{Target, nodata};
use crate::{Cells, Delimiter, Form, Hint, Note, Raster, ReadOptions, Result, TextForm};

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    nodata::note_undeclared(raster, raster.nodata, &mut target.notes);
    let text = match (target.extension, &raster.form) {
        ("csv", _) => print(raster, &TextForm::separated(Delimiter::Byte(b','))),
        ("tsv", _) => print(raster, &TextForm::separated(Delimiter::Byte(b'\t'))),
        // A grid that came as one character a cell stays so.
        (_, Form::Text(form)) if form.delimiter == Delimiter::None => print(raster, form),
        _ => print(raster, &TextForm::separated(Delimiter::Space)),
    };
    // A first row can look like a header, and a single column like a row of characters.
    let back = (target.read_back)(text.as_bytes(), &ReadOptions::default());
    if !back.is_ok_and(|back| back.shape() == raster.shape()) {
        target.notes.push(Note::hinted("this text is ambiguous", Hint::ReadWithLayout));
    }
    target.save_text(&text)
}

pub fn print(raster: &Raster, form: &TextForm) -> String {
    let line_end = if form.crlf { "\r\n" } else { "\n" };
    let width = raster.shape().last().copied().unwrap_or(1);
    let one_character = || raster.words().all(|word| word.is_some_and(|word| word.chars().count() == 1));
    let (gap, missing) = match form.delimiter {
        Delimiter::None if one_character() => (String::new(), ""),
        Delimiter::None | Delimiter::Space => (" ".to_owned(), "NA"),
        // In a single column, an empty cell would be a blank line.
        Delimiter::Byte(mark) => {
            (char::from(mark).to_string(), if width == 1 || has_missing_edge(raster) { "NA" } else { "" })
        }
    };
    let mut text: String = form.preamble.lines().flat_map(|line| [line, line_end]).collect();
    let is_bool = matches!(raster.cells, Cells::Bool(_));
    for (index, word) in raster.words().enumerate() {
        let [before, after] = form.margins.get(index / width).map_or(["", ""], |[before, after]| [before, after]);
        if index % width == 0 {
            text += before;
        }
        text += &match word {
            None => Cow::Borrowed(missing),
            Some(word) if is_bool && form.spells_truth => Cow::Borrowed(if word == "1" { "True" } else { "False" }),
            Some(word) => Cow::Owned(spell(form, word, raster.symbols.is_some())),
        };
        if (index + 1) % width == 0 {
            text += after;
            text += line_end;
        } else {
            text += &gap;
        }
    }
    text
}

/// A cell's text, quoted if it would otherwise be taken apart.
fn spell(form: &TextForm, word: String, is_symbol: bool) -> String {
    let word = if form.decimal_comma && !is_symbol { word.replace('.', ",") } else { word };
    let splits = match form.delimiter {
        Delimiter::Byte(mark) => word.contains(char::from(mark)),
        _ => word.len() > 1 && word.contains([' ', '\t']),
    };
    if splits || (word.len() > 1 && word.contains('"')) { format!("\"{}\"", word.replace('"', "\"\"")) } else { word }
}

/// Whether a whole outer row or column is missing. Left empty, it would be read back as a margin.
fn has_missing_edge(raster: &Raster) -> bool {
    let Some(missing) = &raster.missing else { return false };
    (0..missing.ndim()).any(|axis| {
        let lanes = || missing.axis_iter(ndarray::Axis(axis));
        lanes().take(1).chain(lanes().next_back()).any(|edge| edge.iter().all(|&missing| missing))
    })
}
