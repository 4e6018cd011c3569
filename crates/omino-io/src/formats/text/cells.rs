//! The plain reader behind every text format: turns words into cells of the narrowest type, or into symbols.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use ndarray::ArrayD;
use omino::Value;

use super::formulas::unguarded;
use super::notation::{Notation, accountants_amount};
use super::quotes::{unescape, unquote};
use super::words::{is_missing, is_no_number, looks_numeric, truth, unquoted};
use crate::error::{by, counted, quoted};
use crate::raster::cells::{Span, with_narrowest};
use crate::raster::number::is_integer;
use crate::{Cells, Delimiter, Error, ErrorKind, Place, Raster, Result, Symbols};

/// The text that a word stands for. `None` if it is misspelled.
type Spelling = fn(&str) -> Option<Cow<'_, str>>;

/// Reads the items of lists, slices of `text` that fill `shape`: as numbers, unless most of them are not.
pub fn read<'a>(text: &[u8], shape: &[usize], words: impl Iterator<Item = &'a [u8]> + Clone) -> Result<Raster> {
    let (raster, _) = read_any(text, shape, words, Delimiter::Byte(b','), None, unescape)?;
    Ok(raster)
}

/// As [`read`] for the fields of a table, and returns the notation of the numbers. Unless that is `given`, the
/// delimiter helps to guess it.
pub fn read_separated<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]> + Clone,
    delimiter: Delimiter,
    given: Option<Notation>,
) -> Result<(Raster, Notation)> {
    // Spreadsheets do not split at spaces, so no formula is guarded there.
    let spelling: Spelling = match delimiter {
        Delimiter::Byte(_) => |word| Some(unguarded(unquote(word))),
        _ => |word| Some(unquote(word)),
    };
    read_any(text, shape, words, delimiter, given, spelling)
}

fn read_any<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]> + Clone,
    delimiter: Delimiter,
    given: Option<Notation>,
    spelling: Spelling,
) -> Result<(Raster, Notation)> {
    let present = words.clone().filter(|word| !is_missing(word));
    let mut raster = match read_numbers(text, shape, words.clone(), delimiter, given) {
        Ok(read) => return Ok(read),
        Err(_) if present.clone().all(|word| truth(word).is_some()) => {
            let truths = words.clone().map(|word| truth(word) == Some(true));
            Raster::new(array(shape, collected(shape, truths)?)?)
        }
        Err(error) => {
            let numeric = present.clone().filter(|word| looks_numeric(word));
            if numeric.clone().count() * 2 >= present.count() {
                return Err(error);
            }
            let mut raster = symbols(text, shape, words.clone(), spelling)?;
            if numeric.count() > 0 {
                raster.notes.push(format!("read every cell as a symbol, since most are not numbers ({error})").into());
            }
            raster
        }
    };
    mark_missing(&mut raster, collected(shape, words.map(is_missing))?)?;
    Ok((raster, Notation::Plain))
}

/// Reads `words` as numbers: integers of the narrowest type, or `f64` if any is written as a float.
pub fn read_numbers<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]> + Clone,
    delimiter: Delimiter,
    given: Option<Notation>,
) -> Result<(Raster, Notation)> {
    if let Some(notation) = given {
        return Ok((numbers_in(text, shape, words, notation)?, notation));
    }
    match integers(text, shape, words.clone(), Notation::Plain) {
        Ok(mut raster) => {
            if delimiter == Delimiter::Byte(b';')
                && let Some(doubt) = Notation::doubt(words)
            {
                raster.notes.push(doubt);
            }
            Ok((raster, Notation::Plain))
        }
        Err(error) => {
            let (notation, note) = Notation::guess(words.clone(), delimiter).ok_or(error)?;
            let mut raster = numbers_in(text, shape, words, notation)?;
            raster.notes.extend(note);
            Ok((raster, notation))
        }
    }
}

/// Reads `words` in a notation that is not plain.
fn numbers_in<'a>(
    text: &[u8],
    shape: &[usize],
    mut words: impl Iterator<Item = &'a [u8]> + Clone,
    notation: Notation,
) -> Result<Raster> {
    let mut raster = integers(text, shape, words.clone(), notation)?;
    let Some(odd) = words.clone().find(|word| accountants_amount(unquoted(word)).is_some()) else { return Ok(raster) };
    if let Some(usual) = words.find(|word| !is_no_number(word) && unquoted(word).starts_with(b"-")) {
        let cause =
            format!("{} may or may not be negative, since {} has a minus sign first", quoted(odd), quoted(usual));
        return Err(Error { kind: ErrorKind::Ambiguous, ..Error::within(text, odd, cause) });
    }
    raster.notes.push(format!("read numbers such as {} as negative", quoted(odd)).into());
    Ok(raster)
}

/// Starts again with [`floats`] at the first float.
fn integers<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]> + Clone,
    notation: Notation,
) -> Result<Raster> {
    let mut bits = room(shape)?;
    let mut missing = room(shape)?;
    let mut span = Span::default();
    let mut too_wide = None;
    for word in words.clone() {
        let value = number_in(text, word, notation)?;
        missing.push(value.is_none());
        let int = match value.unwrap_or(Value::Int(0)) {
            Value::Int(int) => int,
            // An integer too long even for `i128`.
            Value::Float(_) if is_integer(unquoted(word)) => i128::MAX,
            Value::Float(_) => {
                drop((bits, missing));
                return floats(text, shape, words, notation);
            }
        };
        span = span.with(int);
        if !span.fits::<i64>() && !span.fits::<u64>() {
            too_wide.get_or_insert(word);
        }
        bits.push(int as u64);
    }
    let narrowed =
        with_narrowest!(span, T => Raster::new(array(shape, collected(shape, bits.iter().map(|&bits| bits as T))?)?));
    let mut raster = narrowed.ok_or_else(|| {
        let word = too_wide.unwrap_or_default();
        Error::within(text, word, format!("{} is out of range: the cells must all fit int64 or uint64", quoted(word)))
    })?;
    mark_missing(&mut raster, missing)?;
    Ok(raster)
}

fn floats<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]>,
    notation: Notation,
) -> Result<Raster> {
    let mut cells = room(shape)?;
    let mut missing = room(shape)?;
    let mut rounded = None;
    for word in words {
        let value = number_in(text, word, notation)?;
        missing.push(value.is_none());
        let float = match value {
            None => 0.0,
            Some(Value::Float(float)) => float,
            Some(Value::Int(int)) => {
                let (float, is_exact) = nearest_float(int);
                if !is_exact {
                    rounded.get_or_insert(word);
                }
                float
            }
        };
        if float.is_infinite() && looks_numeric(word) {
            return Err(Error::within(text, word, format!("{} is out of range for float64", quoted(word))));
        }
        cells.push(float);
    }
    let mut raster = Raster::new(array(shape, cells)?);
    if let Some(place) = rounded.and_then(|word| Place::of(text, word)) {
        raster.notes.push(format!("{place}: rounded an integer to float64, since other cells are floats").into());
    }
    mark_missing(&mut raster, missing)?;
    Ok(raster)
}

/// With whether it is exact. Inlined, these slow conversions would run for every float too.
#[inline(never)]
fn nearest_float(int: i128) -> (f64, bool) {
    let float = int as f64;
    (float, float as i128 == int)
}

/// `None` for a missing cell.
fn number_in(text: &[u8], word: &[u8], notation: Notation) -> Result<Option<Value>> {
    if is_no_number(word) {
        return Ok(None);
    }
    let value = notation.parse(unquoted(word).trim_ascii());
    value.map(Some).ok_or_else(|| Error::within(text, word, format!("{} is not a number", quoted(word))))
}

fn symbols<'a>(
    text: &[u8],
    shape: &[usize],
    words: impl Iterator<Item = &'a [u8]> + Clone,
    spelling: Spelling,
) -> Result<Raster> {
    let mut seen = HashSet::new();
    let mut names = Vec::new();
    for word in words.clone().filter(|word| !is_missing(word) && seen.insert(*word)) {
        let name = str::from_utf8(word).ok().and_then(spelling);
        names.push((word, name.ok_or_else(|| Error::within(text, word, format!("cannot read {}", quoted(word))))?));
    }
    let symbols: Symbols = names.iter().map(|(_, name)| &**name).collect();
    let code_of: HashMap<_, _> = names.iter().filter_map(|(word, name)| Some((*word, symbols.code(name)?))).collect();
    let cells = codes(shape, symbols.names().len(), words.map(|word| code_of.get(word).copied().unwrap_or(0)))?;
    let mut raster = Raster::new(cells);
    if let Some([one, other]) = symbols.look_alikes() {
        let text = format!("read {} and {} as different symbols, though they look alike", quoted(one), quoted(other));
        raster.notes.push(text.into());
    }
    Ok(Raster { symbols: Some(symbols), ..raster })
}

/// Cells for codes below `count`.
pub fn codes(shape: &[usize], count: usize, codes: impl Iterator<Item = usize>) -> Result<Cells> {
    let span = Span::default().with(count.saturating_sub(1) as i128);
    with_narrowest!(span, T => array(shape, collected(shape, codes.map(|code| code as T))?)?.into())
        .ok_or_else(|| Error::too_large("the grid has too many symbols"))
}

fn mark_missing(raster: &mut Raster, missing: Vec<bool>) -> Result<()> {
    let count = missing.iter().filter(|&&missing| missing).count();
    if count > 0 {
        raster.missing = Some(array(raster.shape(), missing)?);
        raster.notes.push(format!("read {} as nodata", counted(count, "empty or NA cell")).into());
    }
    Ok(())
}

/// An empty list that can take every cell. A list that grew by itself would abort when memory ran out.
fn room<T>(shape: &[usize]) -> Result<Vec<T>> {
    let mut cells = Vec::new();
    match cells.try_reserve_exact(shape.iter().product()) {
        Ok(()) => Ok(cells),
        Err(_) => Err(Error::too_large(format!("there is not enough memory to read {} cells of text", by(shape)))),
    }
}

fn collected<T>(shape: &[usize], cells: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let mut list = room(shape)?;
    list.extend(cells);
    Ok(list)
}

fn array<T>(shape: &[usize], cells: Vec<T>) -> Result<ArrayD<T>> {
    let len = cells.len();
    ArrayD::from_shape_vec(shape, cells)
        .map_err(|_| Error::malformed(format!("{len} cells do not fill the shape {shape:?}")))
}
