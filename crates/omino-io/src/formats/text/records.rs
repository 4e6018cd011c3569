//! Joins the lines that a quoted cell runs over into one row.

use std::ops::Range;

use super::dialect;
use super::lines::{count_fields, offset};
use super::quotes::{quoted_len, spans};
use crate::Delimiter;

/// The rows that `lines`, slices of `text`, make. The delimiter is guessed unless it is `given`.
pub fn rows<'a>(text: &'a [u8], lines: Vec<&'a [u8]>, given: Option<Delimiter>) -> Vec<&'a [u8]> {
    let mut broken: Vec<_> = spans(text, quoted_len).filter(|span| text[span.clone()].contains(&b'\n')).collect();
    if broken.is_empty() {
        return lines;
    }
    let guess = |rows: &[&[u8]]| dialect::delimiter(rows, true, &mut Vec::new());

    // Quotes that each fill a cell of a rectangle are symbols, such as ditto marks.
    let of_lines = given.unwrap_or_else(|| guess(&lines));
    let is_lone = |at: usize| is_between_separators(text, &(at..at + 1), of_lines);
    let sample = dialect::sample(&lines);
    let is_rectangle = sample.iter().all(|line| count_fields(line, of_lines) == count_fields(sample[0], of_lines));
    let all_joined = joined(text, &lines, &broken);
    let are_symbols = match of_lines {
        Delimiter::None => !dialect::is_quoted_column(&all_joined),
        _ => broken.iter().all(|span| is_lone(span.start) && is_lone(span.end - 1)),
    };
    if is_rectangle && are_symbols {
        return lines;
    }

    let delimiter = given.unwrap_or_else(|| guess(&all_joined));
    broken.retain(|span| is_between_separators(text, span, delimiter));
    joined(text, &lines, &broken)
}

/// Whether a part of the text stands where a whole cell does.
fn is_between_separators(text: &[u8], part: &Range<usize>, delimiter: Delimiter) -> bool {
    let (separators, padding) = match delimiter {
        Delimiter::None => return false,
        Delimiter::Space => ([b' ', b'\t'], None),
        Delimiter::Byte(mark) => ([mark, mark], Some(&b' ')),
    };
    let before = text[..part.start].iter().rfind(|&byte| Some(byte) != padding);
    let after = text[part.end..].iter().find(|&byte| Some(byte) != padding);
    [before, after].into_iter().flatten().all(|byte| separators.contains(byte) || b"\r\n".contains(byte))
}

/// Each line that starts within one of the ascending `spans` goes to the row before it.
fn joined<'a>(text: &'a [u8], lines: &[&'a [u8]], spans: &[Range<usize>]) -> Vec<&'a [u8]> {
    let mut rows: Vec<&[u8]> = Vec::new();
    for line in lines {
        let start = offset(text, line);
        let next_span = spans.get(spans.partition_point(|span| span.end <= start));
        match rows.last_mut() {
            Some(row) if next_span.is_some_and(|span| span.start < start) => {
                *row = &text[offset(text, row)..start + line.len()];
            }
            _ => rows.push(line),
        }
    }
    rows
}
