//! One number, from its text.

use omino::Value;

use crate::error::quoted;
use crate::{Error, Result};

/// Reads an integer exactly, and any other number as the nearest float.
pub fn parse_number(word: &str) -> Result<Value> {
    number(word.as_bytes()).ok_or_else(|| Error::malformed(format!("{} is not a number", quoted(word))))
}

pub fn number(word: &[u8]) -> Option<Value> {
    if is_integer(word)
        && let Ok(digits) = str::from_utf8(word)
        && let Ok(int) = digits.parse()
    {
        return Some(Value::Int(int));
    }
    fast_float2::parse(word).ok().map(Value::Float)
}

pub fn is_integer(word: &[u8]) -> bool {
    let ([b'-' | b'+', digits @ ..] | digits) = word;
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}
