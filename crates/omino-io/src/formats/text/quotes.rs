//! Quoted cells. As in RFC 4180, a quote within one is doubled, and a backslash is a character like any other.

use std::borrow::Cow;
use std::ops::Range;

/// The length of the quoted string that starts `rest`, in which a quote is doubled. 0 if none does.
pub fn quoted_len(rest: &[u8]) -> usize {
    let mut len = 0;
    while rest.get(len) == Some(&b'"') {
        let Some(inner) = memchr::memchr(b'"', &rest[len + 1..]) else { return 0 };
        len += inner + 2;
    }
    len
}

/// As [`quoted_len`] for a string of JSON or Python, which has backslash escapes and may be in either kind of quote.
///
/// One that is not closed takes the rest.
pub fn escaped_len(rest: &[u8]) -> usize {
    let mut len = 1;
    while let Some(&byte) = rest.get(len) {
        len += if byte == b'\\' { 2 } else { 1 };
        if byte == rest[0] {
            break;
        }
    }
    len.min(rest.len())
}

/// Whether a word is one quoted string, and no more.
pub fn is_quoted(word: &[u8]) -> bool {
    !word.is_empty() && quoted_len(word) == word.len()
}

/// Where the quoted strings of a text are, whatever separates its cells. `len` measures one.
///
/// A quote that touches a word on its outer side, as in `5" pipe`, neither opens nor closes one.
pub fn spans(text: &[u8], len: fn(&[u8]) -> usize) -> impl Iterator<Item = Range<usize>> + '_ {
    let is_apart = |byte: Option<&u8>| byte.is_none_or(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + memchr::memchr(b'"', &text[from..])?;
            from = start + 1;
            if !is_apart(text[..start].last()) {
                continue;
            }
            let end = start + len(&text[start..]);
            if end > from && text[end - 1] == b'"' && is_apart(text.get(end)) {
                from = end;
                return Some(start..end);
            }
        }
    })
}

pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// The text of a table's cell.
pub fn unquote(word: &str) -> Cow<'_, str> {
    let within = |open: &str, close: char| word.strip_prefix(open)?.strip_suffix(close);
    match within("\"", '"').or_else(|| within("=\"", '"')) {
        Some(inner) if !inner.contains('"') => inner.into(),
        // R's `write.table` escapes a quote with a backslash. RFC 4180 has no other reading of such a cell.
        Some(inner) if !is_quoted(word.as_bytes()) && inner.contains("\\\"") => inner.replace("\\\"", "\"").into(),
        Some(inner) => inner.replace("\"\"", "\"").into(),
        None => within("'", '\'').unwrap_or(word).into(),
    }
}

/// The text of an item of a JSON or Python list. `None` if an escape is wrong.
pub fn unescape(word: &str) -> Option<Cow<'_, str>> {
    let within = |quote: char| word.strip_prefix(quote)?.strip_suffix(quote);
    let Some(inner) = within('"').or_else(|| within('\'')) else { return Some(word.into()) };
    if !inner.contains('\\') {
        return Some(inner.into());
    }
    if word.starts_with('"') {
        // Lists are also typed by hand, with paths such as "C:\data" in them.
        return Some(serde_json::from_str::<String>(word).map_or(inner.into(), Cow::Owned));
    }
    let as_json = format!("\"{}\"", inner.replace("\\'", "'").replace('"', "\\\""));
    serde_json::from_str::<String>(&as_json).ok().map(Cow::Owned)
}
