//! Decides what separates cells and what they are like, by a vote among a few lines, so that no title or slip decides.

use super::lines::{count_fields, fields};
use super::notation::Notation;
use super::quotes::{is_quoted, quoted_len, spans};
use super::words::{is_no_number, looks_numeric, truth, unquoted};
use crate::{Delimiter, Hint, Note};

const SAMPLED_LINES: usize = 12;
/// So many fields, or bytes, tell what a line is like.
const SAMPLED_FIELDS: usize = 16;
const SAMPLED_BYTES: usize = 128;
/// If one sampled line in this many is numeric, the others are taken as titles and remarks.
const LINES_PER_NUMERIC_LINE: usize = 3;
/// A column of numbers often has most of them equally long, if they have no more digits than this.
const USUAL_DIGITS: usize = 3;
/// Fewer letters than fill two rows and two columns are no grid for the words around them to name.
const FEWEST_LETTERS: usize = 4;

/// What the cells of a grid are like, and so what cannot be one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Numbers or truth values.
    Numbers,
    /// Symbols of one character.
    Letters,
    /// Any symbols.
    Words,
}

impl Content {
    pub fn of(sample: &[&[u8]], delimiter: Delimiter) -> Self {
        let words_after = |labels: usize| {
            let words = sample.iter().flat_map(move |line| fields(line, delimiter).skip(labels).take(SAMPLED_FIELDS));
            words.filter(|word| !is_no_number(word))
        };
        // The first field may be a label, if there is anything for it to label.
        let words = words_after(usize::from(words_after(1).next().is_some()));
        let mostly =
            |test: &dyn Fn(&[u8]) -> bool| words.clone().filter(|word| test(word)).count() * 2 >= words.clone().count();
        let letters = words_after(0).filter(|word| Self::Letters.is_cell(word));
        if mostly(&|word| looks_numeric(word) || Self::Numbers.is_cell(word)) {
            Self::Numbers
        } else if mostly(&|word| Self::Letters.is_cell(word)) && letters.count() >= FEWEST_LETTERS {
            Self::Letters
        } else {
            Self::Words
        }
    }

    pub fn is_cell(self, word: &[u8]) -> bool {
        is_no_number(word)
            || match self {
                Self::Numbers => Notation::any_reads(word) || truth(word).is_some(),
                Self::Letters => count_fields(unquoted(word), Delimiter::None) == 1,
                Self::Words => true,
            }
    }

    /// Whether a word is neither a cell nor a slip for one.
    pub fn is_name(self, word: &[u8]) -> bool {
        let slip = (looks_numeric(word) && !has_word(word)) || is_formula_error(word);
        !self.is_cell(word) && !slip
    }
}

/// `#DIV/0!`, `#NAME?` and the like.
pub fn is_formula_error(word: &[u8]) -> bool {
    matches!(word, [b'#', b'A'..=b'Z', .., b'!' | b'?'])
}

/// Whether there are three letters in a row, or a letter of another script.
pub fn has_word(line: &[u8]) -> bool {
    line.windows(3).any(|three| three.iter().all(u8::is_ascii_alphabetic))
        || (!line.is_ascii() && String::from_utf8_lossy(line).chars().any(|c| !c.is_ascii() && c.is_alphabetic()))
}

pub fn is_marked_as_comment(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [b'#' | b'%', ..] | [b'/', b'/', ..])
}

/// The numbers of a line that could state a shape: one or two positive integers.
pub fn stated_sides(line: &[u8], delimiter: Delimiter) -> Option<Vec<usize>> {
    let side = |word: &[u8]| match word {
        [b'1'..=b'9', ..] => str::from_utf8(word).ok()?.parse().ok(),
        _ => None,
    };
    let sides: Vec<usize> = fields(line, delimiter).take(3).map(side).collect::<Option<_>>()?;
    (1..=2).contains(&sides.len()).then_some(sides)
}

fn is_numeric(line: &[u8]) -> bool {
    let head = &line[..line.len().min(SAMPLED_BYTES)];
    let words = head.split(|byte| b" \t,;|".contains(byte)).filter(|word| !is_no_number(word));
    let numeric = words.clone().filter(|word| looks_numeric(word) || truth(word).is_some()).count();
    numeric * 2 > words.count()
}

/// A few of `lines`, spread evenly, that are likely to be rows. Not empty unless `lines` is.
pub fn sample<'a>(lines: &[&'a [u8]]) -> Vec<&'a [u8]> {
    let stated = usize::from(lines.len() > 1 && stated_sides(lines[0], Delimiter::Space).is_some());
    let mut sample: Vec<_> = lines[stated..].iter().rev().step_by(lines.len() / SAMPLED_LINES + 1).copied().collect();
    sample.reverse();
    // Keeps only the lines that pass a test, if at least one in `share` does.
    let mut prefer = |share: usize, test: &dyn Fn(&[u8]) -> bool| {
        let preferred: Vec<_> = sample.iter().copied().filter(|line| test(line)).collect();
        if preferred.len() * share >= sample.len() {
            sample = preferred;
        }
    };
    prefer(SAMPLED_LINES, &|line| !(is_marked_as_comment(line) && has_word(line)));
    prefer(LINES_PER_NUMERIC_LINE, &is_numeric);
    sample
}

/// The commonest of some counts; of equally common ones, the last.
pub fn commonest(counts: impl Iterator<Item = usize>) -> usize {
    let counts: Vec<usize> = counts.collect();
    counts.iter().copied().max_by_key(|count| counts.iter().filter(|&other| other == count).count()).unwrap_or(0)
}

/// What separates the cells of `lines`, of which there is at least one.
pub fn delimiter(lines: &[&[u8]], may_state_shape: bool, notes: &mut Vec<Note>) -> Delimiter {
    let sample = sample(lines);
    let most = |test: &dyn Fn(&[u8]) -> bool| sample.iter().filter(|line| test(line)).count() * 2 > sample.len();
    let even =
        |delimiter| sample.iter().all(|line| count_fields(line, delimiter) == count_fields(sample[0], delimiter));
    let numeric = most(&is_numeric);
    // Maps drawn in characters use spaces and marks too, but not equally often in each row.
    let drawn = !numeric && even(Delimiter::None);
    let among_words = !drawn && most(&|line| line.iter().any(u8::is_ascii_alphanumeric) || !line.is_ascii());
    for mark in *b"\t;|," {
        let delimiter = Delimiter::Byte(mark);
        if most(&|line| separates(mark, line)) && (among_words || even(delimiter)) {
            return delimiter;
        }
    }
    if is_quoted_column(&sample) && !numeric {
        return Delimiter::Byte(b',');
    }
    if most(&|line| fields(line, Delimiter::Space).nth(1).is_some()) {
        return if drawn && !even(Delimiter::Space) { Delimiter::None } else { Delimiter::Space };
    }
    if !most(&|line| line.trim_ascii().iter().all(u8::is_ascii_digit)) {
        let is_value = |word: &[u8]| (looks_numeric(word) && Notation::any_reads(word)) || truth(word).is_some();
        return if most(&|line| is_value(line.trim_ascii())) { Delimiter::Space } else { Delimiter::None };
    }
    let digits = sample[0].trim_ascii().len();
    let stated = stated_sides(lines[0], Delimiter::Space).filter(|_| may_state_shape && lines.len() > 1);
    match stated.as_deref() {
        Some([_, 1]) => Delimiter::Space,
        Some([_, _]) => Delimiter::None,
        Some(&[side]) if side == digits && side > 1 => Delimiter::None,
        _ => digits_or_column(lines, notes),
    }
}

pub fn is_quoted_column(lines: &[&[u8]]) -> bool {
    lines.iter().all(|line| is_quoted(line) || is_no_number(line))
}

/// Whether `mark` stands between the cells of a line, and not within them.
fn separates(mark: u8, line: &[u8]) -> bool {
    let mut cells = fields(line, Delimiter::Byte(mark)).take(SAMPLED_FIELDS);
    let spaced_numbers = |cell: &[u8]| cell.contains(&b' ') && is_numeric(cell) && !Notation::any_reads(cell);
    let spaced_letters = |cell: &[u8]| cell.contains(&b' ') && cell.split(|&byte| byte == b' ').all(|w| w.len() < 2);
    if cells.clone().nth(1).is_none() || !is_outside_quotes(mark, line) {
        return false;
    }
    match mark {
        b'\t' => {
            let has_other_separator =
                |cell: &[u8]| spaced_numbers(cell) || spaced_letters(cell) || cell.ends_with(b",");
            !cells.any(|cell| !is_quoted(cell) && has_other_separator(cell))
        }
        // The commas of `1,5 2,5` are within numbers.
        b',' => {
            let mut words = fields(line, Delimiter::Space).take(SAMPLED_FIELDS);
            let whole =
                |word: &[u8]| !word.starts_with(b",") && !word.ends_with(b",") && Content::Numbers.is_cell(word);
            words.clone().nth(1).is_none() || !words.all(whole)
        }
        _ => true,
    }
}

fn is_outside_quotes(mark: u8, line: &[u8]) -> bool {
    let mut from = 0;
    for span in spans(line, quoted_len) {
        if line[from..span.start].contains(&mark) {
            return true;
        }
        from = span.end;
    }
    line[from..].contains(&mark)
}

/// Lines of digits alone are rows of one-digit cells if most are equally long, and otherwise one column of numbers.
fn digits_or_column(lines: &[&[u8]], notes: &mut Vec<Note>) -> Delimiter {
    let body = lines.iter().map(|line| line.trim_ascii()).filter(|line| is_numeric(line));
    let len = commonest(body.clone().take(SAMPLED_LINES).map(<[u8]>::len));
    let mut all = 0;
    let mut alike = 0;
    let mut padded = false;
    for line in body {
        all += 1;
        alike += usize::from(line.len() == len);
        padded |= line.len() > 1 && line[0] == b'0';
    }
    if alike == all && len <= 1 {
        Delimiter::Space
    } else if padded {
        Delimiter::None
    } else if alike == all || (len > USUAL_DIGITS && alike * 2 >= all) {
        notes.push(Note::hinted("read each digit as a cell", Hint::LinesAsNumbers));
        Delimiter::None
    } else {
        notes.push(Note::hinted("read each line as one number", Hint::DigitsAsCells));
        Delimiter::Space
    }
}
