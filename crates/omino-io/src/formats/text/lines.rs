//! Cuts text into lines and fields. Each piece is a slice of the text, so an error can find its place.

use super::quotes::quoted_len;
use crate::error::line_end;
use crate::{Delimiter, Error, Result};

/// The lines that are not blank, without their ends. A line of tabs is a row of empty cells, unless it trails.
pub fn lines(text: &[u8]) -> Result<Vec<&[u8]>> {
    cut(text, memchr::memchr_iter(line_end(text), text))
}

/// As [`lines`], and whether the text has a quote. One pass finds both.
pub fn lines_and_quotes(text: &[u8]) -> Result<(Vec<&[u8]>, bool)> {
    let mut has_quotes = false;
    let ends = memchr::memchr2_iter(line_end(text), b'"', text).filter(|&at| {
        let is_quote = text[at] == b'"';
        has_quotes |= is_quote;
        !is_quote
    });
    let lines = cut(text, ends)?;
    Ok((lines, has_quotes))
}

fn cut(text: &[u8], ends: impl Iterator<Item = usize>) -> Result<Vec<&[u8]>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for end in ends.chain([text.len()]) {
        let line = &text[start..end];
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if line.iter().any(|&byte| byte != b' ') {
            lines.try_reserve(1).map_err(|_| Error::too_large("there is not enough memory for so many lines"))?;
            lines.push(line);
        }
        start = end + 1;
    }
    while lines.pop_if(|line| line.trim_ascii().is_empty()).is_some() {}
    Ok(lines)
}

fn is_blank(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Where `part`, a slice of `text`, starts.
pub fn offset(text: &[u8], part: &[u8]) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The cells of a line, with their quotes but without the spaces around them.
pub fn fields(line: &[u8], delimiter: Delimiter) -> impl Iterator<Item = &[u8]> + Clone {
    let mut unread = Some(line);
    std::iter::from_fn(move || {
        let rest = unread?;
        let (field, after) = match delimiter {
            Delimiter::None => {
                // The bytes that continue a UTF-8 character.
                let continuing = rest.get(1..)?.iter().take_while(|&&byte| byte & 0xc0 == 0x80).count();
                rest.split_at(1 + continuing)
            }
            Delimiter::Space => {
                let rest = &rest[rest.iter().position(|byte| !is_blank(byte))?..];
                let opens = rest.get(1).is_some_and(|byte| !is_blank(byte));
                let quoted = if opens { quoted_len(rest) } else { 0 };
                let end = rest[quoted..].iter().position(is_blank).map_or(rest.len(), |end| quoted + end);
                rest.split_at(end)
            }
            Delimiter::Byte(mark) => {
                let indent = rest.iter().take_while(|&&byte| byte == b' ').count();
                let quoted = indent + quoted_len(&rest[indent..]);
                let end = rest[quoted..].iter().position(|&byte| byte == mark).map_or(rest.len(), |end| quoted + end);
                unread = rest.get(end + 1..);
                return Some(rest[..end].trim_ascii());
            }
        };
        unread = Some(after);
        Some(field)
    })
}

pub fn count_fields(line: &[u8], delimiter: Delimiter) -> usize {
    if delimiter == Delimiter::None && line.is_ascii() { line.len() } else { fields(line, delimiter).count() }
}

/// What follows the first `count` fields of a row.
pub fn without_fields(row: &[u8], delimiter: Delimiter, count: usize) -> &[u8] {
    if count == 0 {
        return row;
    }
    let Some(last) = fields(row, delimiter).nth(count - 1) else { return row };
    let rest = &row[offset(row, last) + last.len()..];
    match delimiter {
        Delimiter::Byte(mark) => &rest[memchr::memchr(mark, rest).map_or(rest.len(), |at| at + 1)..],
        _ => rest.trim_ascii_start(),
    }
}
