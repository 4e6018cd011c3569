//! Lists within lists, as JSON, Python and NumPy print them. A stack of counts stands in for recursion.

use std::borrow::Cow;

use ndarray::ArrayD;

use super::common::{Target, nodata};
use super::text::quotes::escaped_len;
use super::text::words::is_missing;
use super::text::{cells, offset};
use crate::error::{counted, quoted};
use crate::{Cells, Error, Form, NestedForm, Raster, ReadOptions, Result};

const DEEPEST: usize = 3;
/// Keeps the search for a bracket from running through a whole file of numbers.
const LONGEST_LEAD: usize = 256;

pub fn recognises(text: &[u8]) -> bool {
    lead(text).is_some()
}

/// What comes before the first bracket, if that is nothing, `name =`, `array(`, `{"name":` or the like,
/// under any comments.
fn lead(text: &[u8]) -> Option<&[u8]> {
    let mut code = text.trim_ascii_start();
    while code.starts_with(b"# ") || code.starts_with(b"//") {
        code = code[memchr::memchr(b'\n', code)?..].trim_ascii_start();
    }
    let in_lead = |byte: &u8| byte.is_ascii_alphanumeric() || byte.is_ascii_whitespace() || b"_.=({\":".contains(byte);
    let (lead, rest) = code.split_at(code.iter().take(LONGEST_LEAD).position(|byte| !in_lead(byte))?);
    let named = lead.iter().any(u8::is_ascii_alphabetic) && matches!(lead.trim_ascii(), [.., b'=' | b'(' | b':']);
    let is_within_quotes = memchr::memchr_iter(b'"', lead).count() % 2 == 1;
    if rest[0] != b'[' || is_within_quotes || !(named || lead.trim_ascii().is_empty()) {
        return None;
    }
    Some(&text[..offset(text, rest)])
}

/// Brackets, commas and words, from the first bracket to the one that closes it.
fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let mut rest = &text[lead(text).map_or(0, <[u8]>::len)..];
    let mut depth = 0_usize;
    std::iter::from_fn(move || {
        rest = rest.trim_ascii_start();
        let len = match *rest.first()? {
            b'[' | b']' | b',' => 1,
            // A string that is not closed takes the rest, so that its list is not closed either.
            b'"' | b'\'' => escaped_len(rest),
            _ => rest.iter().take_while(|byte| !byte.is_ascii_whitespace() && !b"[],".contains(byte)).count(),
        };
        let token = rest.split_off(..len)?;
        match token {
            b"[" => depth += 1,
            b"]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            rest = &[];
        }
        Some(token)
    })
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    tokens(text).filter(|token| !matches!(token, [b'[' | b']' | b',']))
}

pub fn word_of_cell(text: &[u8], index: usize) -> Option<&[u8]> {
    words(text).nth(index)
}

pub fn read(text: &[u8], _: &ReadOptions) -> Result<Raster> {
    let (shape, tail) = measure(text)?;
    let lead = lead(text).unwrap_or_default();
    let closes_call = lead.contains(&b'(') && tail.trim_ascii_end().ends_with(b")") && !tail.contains(&b'[');
    let closes_object = lead.contains(&b'{') && tail.trim_ascii() == b"}";
    if !closes_call && !closes_object && !matches!(tail.trim_ascii(), b"" | b";") {
        let extra = tail.trim_ascii();
        return Err(Error::within(text, extra, format!("{} follows the last list", quoted(extra))));
    }
    let mut raster = cells::read(text, &shape, words(text))?;
    raster.metadata.has_captions = lead.iter().any(u8::is_ascii_alphanumeric);
    raster.form = Form::Nested(form(text, lead, tail));
    Ok(raster)
}

/// Checks that the lists make a box, and returns its shape and the text after it.
fn measure(text: &[u8]) -> Result<(Vec<usize>, &[u8])> {
    let ndim = tokens(text).take_while(|&token| token == b"[").take(DEEPEST + 1).count();
    let mut shape = vec![0; ndim];
    // The number of items so far in each list that is open.
    let mut open = Vec::<usize>::new();
    let mut previous = &b""[..];
    for token in tokens(text) {
        let fail = |cause: String| Err(Error::within(text, token, cause));
        let depth = open.len();
        match token {
            _ if !(2..=DEEPEST).contains(&ndim) => {
                return fail("a grid is a list of rows, or a list of such lists".into());
            }
            b"," if matches!(previous, b"," | b"[") => return fail("an item is missing before this comma".into()),
            b"," => {}
            b"]" => {
                let count = open.pop().unwrap_or(0);
                let side = &mut shape[depth - 1];
                let noun = if depth == ndim { "cell" } else { "row" };
                if count == 0 {
                    return fail("this list is empty".into());
                } else if *side != 0 && *side != count {
                    return fail(format!("this list has {}, but the first has {side}", counted(count, noun)));
                }
                *side = count;
                if open.is_empty() {
                    return Ok((shape, &text[offset(text, token) + 1..]));
                }
            }
            b"..." => return fail("the array was printed with cells left out; save it with numpy.save".into()),
            b"[" if depth == ndim => return fail("expected a cell, got a list".into()),
            _ if token != b"[" && depth < ndim => return fail(format!("expected a list, got {}", quoted(token))),
            _ => {
                if let Some(count) = open.last_mut() {
                    *count += 1;
                }
                if token == b"[" {
                    open.push(0);
                }
            }
        }
        previous = token;
    }
    let end = text.trim_ascii_end();
    Err(Error::within(text, &end[end.len()..], "the input ends inside a list"))
}

fn form(text: &[u8], lead: &[u8], tail: &[u8]) -> NestedForm {
    let owned = |part: &[u8]| String::from_utf8_lossy(part).into_owned();
    let items = tokens(text).filter(|&token| token != b",");
    let gap = |between: fn(&[u8], &[u8]) -> bool| {
        let (left, right) = items.clone().zip(items.clone().skip(1)).find(|(left, right)| between(left, right))?;
        Some(owned(&text[offset(text, left) + left.len()..offset(text, right)]))
    };
    let cell_gap = gap(|left, right| !matches!(left, b"[" | b"]") && right != b"]");
    let row_gap = gap(|left, right| left == b"]" && right == b"[");
    let quote = words(text).find(|word| !is_missing(word)).map(|word| char::from(word[0]));
    NestedForm {
        lead: owned(lead.trim_ascii_start()),
        tail: owned(tail.trim_ascii_end()),
        cell_gap: match cell_gap.as_deref() {
            Some(gap) if !gap.contains(',') => " ".into(),
            None | Some(",") => ",".into(),
            Some(_) => ", ".into(),
        },
        row_gap: row_gap.unwrap_or_else(|| ",".into()),
        quote: quote.filter(|first| matches!(first, '"' | '\'')),
        python: words(text).any(|word| matches!(word, b"True" | b"False" | b"None")),
    }
}

pub fn write(raster: &Raster, target: &mut Target<'_>) -> Result<()> {
    nodata::note_undeclared(raster, raster.nodata, &mut target.notes);
    let mut form = NestedForm::compact_json();
    if target.is_input {
        match &raster.form {
            Form::Nested(own) => form = own.clone(),
            _ if raster.metadata.has_captions => target.lose("the result would not keep the text around the grid")?,
            _ => {}
        }
    }
    if !raster.cells.is_float() || raster.cells.values().all(|value| value.to_f64().is_finite()) {
        return target.save_text(&print(raster, &form));
    }
    if let Some(value) = raster.cells.values().find(|value| value.to_f64().is_infinite()) {
        return Err(Error::unsupported(format!("JSON has no number for {value}; use .npy or .tif")));
    }
    // NaN is written as `null`, like a missing cell.
    let mut missing = raster.missing.clone().unwrap_or_else(|| ArrayD::from_elem(raster.shape(), false));
    for (missing, value) in missing.iter_mut().zip(raster.cells.values()) {
        *missing |= value.is_nan();
    }
    target.save_text(&print(&Raster { missing: Some(missing), ..raster.clone() }, &form))
}

pub fn print(raster: &Raster, form: &NestedForm) -> String {
    let [no, yes, nothing] = if form.python { ["False", "True", "None"] } else { ["false", "true", "null"] };
    let quote = form.quote.or(raster.symbols.as_ref().map(|_| '"'));
    let shape = raster.shape();
    let spans: Vec<usize> = (0..shape.len()).map(|axis| shape[axis..].iter().product()).collect();
    let lists_starting_at = |index: usize| spans.iter().filter(|&&span| index.is_multiple_of(span)).count();
    let mut text = form.lead.clone();
    for (index, word) in raster.words().enumerate() {
        let opened = lists_starting_at(index);
        if index > 0 {
            text += if opened == 0 { &form.cell_gap } else { &form.row_gap };
        }
        text += &"[".repeat(opened);
        match (word, quote) {
            (None, _) => text += nothing,
            (Some(word), _) if matches!(raster.cells, Cells::Bool(_)) => text += if word == "1" { yes } else { no },
            (Some(word), Some('\'')) if !word.contains(|c: char| c == '\'' || c == '\\' || c.is_control()) => {
                text += &format!("'{word}'");
            }
            (Some(word), Some(_)) => text += &escape_controls(&serde_json::Value::String(word).to_string()),
            (Some(word), None) => text += &word,
        }
        text += &"]".repeat(lists_starting_at(index + 1));
    }
    text + &form.tail + "\n"
}

/// JSON with DEL and the C1 controls escaped. JSON allows them as they are, but a terminal may obey them.
pub fn escape_controls(json: &str) -> Cow<'_, str> {
    // In UTF-8, each of them starts with one of these bytes.
    if memchr::memchr2(0x7f, 0xc2, json.as_bytes()).is_none() {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' => escaped += &format!("\\u{:04x}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped.into()
}
