//! Turns the typographic spaces, signs, digits and line ends that word processors and chat leave into plain ones.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::notation::Notation;
use super::quotes::{escaped_len, quoted_len, spans};
use super::words::is_no_number;

/// From a full-width form down to its ASCII character.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

/// What is inside a Markdown code fence, on the same lines.
pub fn unfenced(text: &str) -> &str {
    let Some(rest) = text.strip_prefix("```") else { return text };
    let Some(inside) = rest.trim_end().strip_suffix("\n```") else { return text };
    let after_language = inside.trim_start_matches(char::is_alphanumeric);
    if after_language.starts_with(['\n', '\r']) { after_language } else { text }
}

/// Whether [`unfenced`] and [`plain`] would leave the text as it is.
pub fn is_plain(text: &[u8]) -> bool {
    let before_line_feed = |at: usize| matches!(text.get(at + 1), Some(b'\n'));
    text.is_ascii()
        && !text.starts_with(b"```")
        && !text.ends_with(b"\x1a")
        && memchr::memchr_iter(b'\r', text).all(before_line_feed)
}

/// Replaces a character by one character or, if it is invisible, by none, so that columns stay as the user sees them.
///
/// Quoted words stay as they are. Everywhere, an accent becomes one character with its letter.
pub fn plain(text: &str) -> String {
    let has_separators = text.contains([' ', '\t', ',', ';', '|']);
    let has_digits = text.contains(|character: char| character.is_numeric());
    let replace = |(at, character): (usize, char)| {
        let before = &text[..at];
        let after = &text[at + character.len_utf8()..];
        let groups_digits = || {
            let digits = after.bytes().take(4).take_while(u8::is_ascii_digit).count();
            has_separators && digits == 3 && before.ends_with(|last: char| last.is_ascii_digit())
        };
        Some(match character {
            '\r' if after.starts_with('\n') => '\r',
            '\r' if after.starts_with("\r\n") => return None,
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
            // Marks of no width, and the end-of-file mark of DOS.
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{1a}' => return None,
            // No-break and thin spaces may separate thousands.
            '\u{a0}' | '\u{2009}' | '\u{202f}' if groups_digits() => '\u{a0}',
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ' ',
            // The minus sign, hyphens and dashes.
            '\u{2212}' | '\u{2010}'..='\u{2013}'
                if after.starts_with(|next: char| next.is_numeric() || next == '.') =>
            {
                '-'
            }
            '\u{201c}' | '\u{201d}' => '"',
            '\u{2018}' | '\u{2019}' => '\'',
            // Full-width digits and + , - .
            '\u{ff0b}'..='\u{ff0e}' | '\u{ff10}'..='\u{ff19}' if has_digits => {
                char::from((character as u32 - FULL_WIDTH_OFFSET) as u8)
            }
            other => other,
        })
    };
    let plain_part = |part: std::ops::Range<usize>| {
        let characters = text[part.clone()].char_indices().map(|(at, character)| (part.start + at, character));
        characters.filter_map(replace).collect::<String>()
    };

    let is_list = text.trim_start().starts_with(['[', '{']);
    let mut result = String::with_capacity(text.len());
    let mut from = 0;
    for span in spans(text.as_bytes(), if is_list { escaped_len } else { quoted_len }) {
        result += &plain_part(from..span.start);
        from = span.end;
        let word = plain_part(span.clone());
        let is_value = || Notation::any_reads(word.as_bytes()) || (word != "\"\"" && is_no_number(word.as_bytes()));
        result += if word == text[span.clone()] || is_value() { &word } else { &text[span] };
    }
    result += &plain_part(from..text.len());
    if is_nfc(&result) { result } else { result.nfc().collect() }
}
