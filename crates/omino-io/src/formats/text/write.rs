//! Prints a grid as a line of text for each row.

use std::borrow::Cow;

use super::formulas::needs_guard;
use super::quotes::quote;
use super::typography::plain;
use super::words::is_missing;
use crate::formats::common::{Target, nodata};
use crate::{Cells, Delimiter, Form, Hint, Note, Raster, ReadOptions, Result, TextForm};

/// How cells are spelled. Any reader of CSV takes both ways as the same cells.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Bare,
    /// For text that would be mistaken, as a first row can be for a header, or one column for rows of characters.
    /// Every symbol is quoted, every missing cell is `NA`, and a number that starts a row has its sign.
    Explicit,
}

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    nodata::note_undeclared(raster, raster.nodata, &mut target.notes);
    let form = match (target.extension, &raster.form) {
        ("csv", _) => TextForm::separated(Delimiter::Byte(b',')),
        ("tsv", _) => TextForm::separated(Delimiter::Byte(b'\t')),
        // A grid that came as one character a cell stays so.
        (_, Form::Text(form)) if form.delimiter == Delimiter::None => form.clone(),
        _ => TextForm::separated(Delimiter::Space),
    };
    let read_back = target.read_back;
    let reads_back = |text: &str, options: &ReadOptions| {
        read_back(text.as_bytes(), options).is_ok_and(|back| has_same_cells(&back, raster))
    };
    if target.is_input {
        if let Form::Text(own) = &raster.form {
            let text = print(raster, own);
            if reads_back(&text, &ReadOptions { header: own.header_option, ..ReadOptions::default() }) {
                return target.save_text(&text);
            }
        }
        if raster.metadata.has_captions {
            target.lose("the result would not keep its titles, header or row labels")?;
        }
    }
    for spelling in [Spelling::Bare, Spelling::Explicit] {
        let text = print_as(raster, &form, spelling);
        if reads_back(&text, &ReadOptions::default()) {
            return target.save_text(&text);
        }
    }
    let text = print(raster, &form);
    let layout = ReadOptions { header: Some(false), delimiter: Some(form.delimiter), ..ReadOptions::default() };
    target.notes.push(if reads_back(&text, &layout) {
        Note::hinted("this text is ambiguous", Hint::ReadWithLayout)
    } else {
        "this text does not read back as the same cells; use .json".into()
    });
    target.save_text(&text)
}

/// Numbers read back as themselves once their layout does.
fn has_same_cells(back: &Raster, raster: &Raster) -> bool {
    let has_symbols = raster.symbols.is_some() || back.symbols.is_some();
    back.shape() == raster.shape() && (!has_symbols || back.words().eq(raster.words()))
}

pub fn print(raster: &Raster, form: &TextForm) -> String {
    print_as(raster, form, Spelling::Bare)
}

fn print_as(raster: &Raster, form: &TextForm, spelling: Spelling) -> String {
    let line_end = if form.crlf { "\r\n" } else { "\n" };
    let width = raster.shape().last().copied().unwrap_or(1);
    let is_explicit = spelling == Spelling::Explicit;
    let one_character = || raster.words().all(|word| word.is_some_and(|word| word.chars().count() == 1));
    let delimiter = match form.delimiter {
        // A column of quoted words is read as CSV.
        _ if is_explicit && width == 1 => Delimiter::Byte(b','),
        Delimiter::None if is_explicit || !one_character() => Delimiter::Space,
        delimiter => delimiter,
    };
    let (gap, missing) = match delimiter {
        Delimiter::None => (String::new(), ""),
        Delimiter::Space => (" ".to_owned(), "NA"),
        Delimiter::Byte(mark) => {
            (char::from(mark).to_string(), if is_explicit || has_missing_lane(raster) { "NA" } else { "" })
        }
    };
    let mut text: String = form.preamble.lines().flat_map(|line| [line, line_end]).collect();
    let is_bool = matches!(raster.cells, Cells::Bool(_));
    for (index, word) in raster.words().enumerate() {
        let [before, after] = form.margins.get(index / width).map_or(["", ""], |[before, after]| [before, after]);
        let starts_row = index % width == 0;
        if starts_row {
            text += before;
        }
        text += &match word {
            None => Cow::Borrowed(missing),
            Some(word) if is_bool && form.spells_truth => Cow::Borrowed(if word == "1" { "True" } else { "False" }),
            Some(word) if raster.symbols.is_some() => spell_symbol(word, delimiter, spelling).into(),
            Some(word) => spell_number(word, form, is_explicit && starts_row).into(),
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

fn spell_number(word: String, form: &TextForm, is_signed: bool) -> String {
    let needs_sign = is_signed && word.starts_with(|first: char| first.is_ascii_digit());
    let word = if needs_sign { format!("+{word}") } else { word };
    if !form.decimal_comma {
        return word;
    }
    let word = word.replace('.', ",");
    if form.delimiter == Delimiter::Byte(b',') && word.contains(',') { quote(&word) } else { word }
}

fn spell_symbol(symbol: String, delimiter: Delimiter, spelling: Spelling) -> String {
    let (symbol, splits) = match delimiter {
        Delimiter::None => return symbol,
        Delimiter::Space => {
            let splits = symbol.contains([' ', '\t']);
            (symbol, splits)
        }
        Delimiter::Byte(mark) => {
            // In much of the world a spreadsheet splits a CSV file at semicolons.
            let splits = symbol.contains([char::from(mark), ';', '\t']);
            // A sign alone is no formula, and maps are drawn with them.
            let is_formula = symbol.len() > 1 && needs_guard(&symbol);
            (if is_formula { format!("'{symbol}") } else { symbol }, splits)
        }
    };
    if spelling == Spelling::Explicit || splits || changes_if_bare(&symbol) { quote(&symbol) } else { symbol }
}

fn changes_if_bare(symbol: &str) -> bool {
    let is_single_quoted = symbol.len() > 1 && symbol.starts_with('\'') && symbol.ends_with('\'');
    symbol.contains(|character: char| character == '"' || character.is_control())
        || is_single_quoted
        || symbol.trim() != symbol
        || is_missing(symbol.as_bytes())
        || (!symbol.is_ascii() && plain(symbol) != symbol)
}

/// Whether a whole row, or an outer column, is missing. Left empty, it would look like a gap or a margin.
fn has_missing_lane(raster: &Raster) -> bool {
    let Some(missing) = &raster.missing else { return false };
    let columns = || missing.axis_iter(ndarray::Axis(missing.ndim() - 1));
    let mut outer_columns = columns().take(1).chain(columns().next_back());
    missing.rows().into_iter().any(|row| row.iter().all(|&missing| missing))
        || outer_columns.any(|column| column.iter().all(|&missing| missing))
}
