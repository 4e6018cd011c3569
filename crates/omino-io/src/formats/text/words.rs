//! What a single word of a table can be: a missing cell, a truth value, or something like a number.

use omino::Value;

use crate::raster::number::number;

pub fn is_empty(word: &[u8]) -> bool {
    matches!(word, b"" | b"\"\"")
}

/// Whether a word stands for no value, even among symbols.
pub fn is_missing(word: &[u8]) -> bool {
    matches!(word, b"" | b"\"\"" | b"NA" | b"N/A" | b"n/a" | b"#N/A" | b"<NA>" | b"null" | b"NULL" | b"None")
}

/// Among numbers, quotes and case make no difference to `NA`, and `--` is how NumPy prints a masked cell.
pub fn is_no_number(word: &[u8]) -> bool {
    let word = unquoted(word);
    if matches!(word, [b'0'..=b'9' | b'"', ..]) {
        return false;
    }
    is_missing(word) || ["na", "n/a", "null", "none", "--"].iter().any(|no| word.eq_ignore_ascii_case(no.as_bytes()))
}

/// Whether a word was probably meant as a number.
pub fn looks_numeric(word: &[u8]) -> bool {
    let word = String::from_utf8_lossy(unquoted(word));
    word.trim_start_matches(['-', '+', '.', '(', '<', '>', '$', '€', '£', '¥', '₩'])
        .starts_with(|first: char| first.is_ascii_digit())
}

pub fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inner @ .., b'"'] | [b'=', b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => word,
    }
}

pub fn truth(word: &[u8]) -> Option<bool> {
    match unquoted(word) {
        b"true" | b"True" | b"TRUE" => Some(true),
        b"false" | b"False" | b"FALSE" => Some(false),
        _ => None,
    }
}

pub fn integer(word: &[u8]) -> Option<i128> {
    match number(unquoted(word))? {
        Value::Int(int) => Some(int),
        Value::Float(_) => None,
    }
}

/// Whether the words count up from 0 or 1.
pub fn counts<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> bool {
    (0..2).any(|start| words.clone().zip(start..).all(|(word, expected)| integer(word) == Some(expected)))
}
