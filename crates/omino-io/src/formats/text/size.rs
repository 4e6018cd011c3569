//! Refuses a text whose grid would pass the memory limit. No text format states its size, so this estimates it.

use crate::error::line_end;
use crate::options::beyond_limit;
use crate::{ReadOptions, Result};

/// A line is listed as a slice.
const BYTES_PER_LINE: usize = size_of::<&[u8]>();
/// The most for a byte of text, which is when each is a line.
const MOST_BYTES_PER_BYTE: usize = BYTES_PER_LINE;
/// Longer words than any number are rows of one character a cell.
const LONGEST_NUMBER: usize = 32;
/// One float makes floats of all cells, unless it lies this near the start, where it may be part of a header.
const LONGEST_HEADER: usize = 1 << 10;
/// A text this small is read under any limit, as the program itself is larger.
const SMALL: usize = 1 << 20;

/// `is_in_lines` is false for a format to which the ends of lines mean nothing.
pub fn check_size(text: &[u8], is_in_lines: bool, options: &ReadOptions) -> Result<()> {
    if options.limit_below(text.len().saturating_mul(MOST_BYTES_PER_BYTE)).is_none() {
        return Ok(());
    }
    let bytes = bytes_of_cells(text) + if is_in_lines { BYTES_PER_LINE * count_lines(text) } else { 0 };
    match options.limit_below(bytes).filter(|_| bytes > SMALL) {
        Some(limit) => Err(beyond_limit(&format!("the lines and cells of this text need about {bytes} bytes"), limit)),
        None => Ok(()),
    }
}

fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(line_end(text), text).count()
}

fn bytes_of_cells(text: &[u8]) -> usize {
    let is_in_word = |byte: u8| byte > b' ' && !matches!(byte, b',' | b';' | b'|' | b'[' | b']' | b'"');
    let mut words = 0;
    let mut characters = 0;
    for (&before, &byte) in [b' '].iter().chain(text).zip(text) {
        words += usize::from(is_in_word(byte) & !is_in_word(before));
        characters += usize::from(is_in_word(byte));
    }
    let body = text.get(LONGEST_HEADER..).unwrap_or_default();
    let is_of_floats = memchr::memchr_iter(b'.', body).any(|at| body.get(at + 1).is_some_and(u8::is_ascii_digit));
    match characters.checked_div(words) {
        Some(length) if length > LONGEST_NUMBER => characters,
        _ if is_of_floats => words * size_of::<f64>(),
        // An integer takes a byte for every two or three digits.
        _ => words.max(characters / 2),
    }
}
