//! Refuses a text whose grid would pass the memory limit. No text format states its size, so this estimates it.

use crate::options::beyond_limit;
use crate::{ReadOptions, Result};

/// A line is listed as a slice.
const BYTES_PER_LINE: usize = size_of::<&[u8]>();
/// The most for a byte of text, which is when each is a line.
const MOST_BYTES_PER_BYTE: usize = BYTES_PER_LINE;
/// Longer words than any number are rows of one character a cell.
const LONGEST_NUMBER: usize = 32;
/// A text this small is read under any limit, as the program itself is larger.
const SMALL: usize = 1 << 20;

pub fn check_size(text: &[u8], options: &ReadOptions) -> Result<()> {
    if options.limit_below(text.len().saturating_mul(MOST_BYTES_PER_BYTE)).is_none() {
        return Ok(());
    }
    let bytes = bytes_to_read(text);
    match options.limit_below(bytes).filter(|_| bytes > SMALL) {
        Some(limit) => Err(beyond_limit(&format!("the lines and cells of this text need about {bytes} bytes"), limit)),
        None => Ok(()),
    }
}

fn bytes_to_read(text: &[u8]) -> usize {
    let is_in_word = |byte: u8| byte > b' ' && !matches!(byte, b',' | b';' | b'|' | b'[' | b']' | b'"');
    let mut words = 0;
    let mut characters = 0;
    let mut decimal_marks = 0;
    for (&before, &byte) in [b' '].iter().chain(text).zip(text) {
        words += usize::from(is_in_word(byte) & !is_in_word(before));
        characters += usize::from(is_in_word(byte));
        decimal_marks += usize::from(before.is_ascii_digit() & (byte == b'.'));
    }
    let lines = memchr::memchr_iter(crate::error::line_end(text), text).count();
    let is_of_floats = decimal_marks > lines;
    let cell_bytes = match characters.checked_div(words) {
        Some(length) if length > LONGEST_NUMBER => characters,
        _ if is_of_floats => words * size_of::<f64>(),
        // An integer takes a byte for every two or three digits.
        _ => words.max(characters / 2),
    };
    lines * BYTES_PER_LINE + cell_bytes
}
