//! Decimal marks and thousands separators. One notation holds for a whole grid.

use std::borrow::Cow;

use omino::Value;

use super::words::{is_no_number, unquoted};
use crate::error::quoted;
use crate::raster::number::number;
use crate::{Delimiter, Hint, Note, ReadOptions};

/// How numbers are spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `1234.5`
    Plain,
    /// `1,234.5`, `1 234.5` or `1'234.5`. This and the next take an accountant's `(5)` and `5-` as negative.
    Grouped,
    /// `1234,5`, `1.234,5` or `1 234,5`
    Comma,
}

impl Notation {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Grouped, Self::Comma];

    /// What the options say.
    pub fn given(options: &ReadOptions) -> Option<Self> {
        options.decimal_comma.map(|comma| if comma { Self::Comma } else { Self::Grouped })
    }

    pub fn parse(self, word: &[u8]) -> Option<Value> {
        let (decimal, group) = match self {
            Self::Plain => return number(word),
            Self::Grouped => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let word = with_leading_sign(word);
        let word = str::from_utf8(&word).ok()?;
        let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
        let (whole, fraction) = unsigned.split_at(unsigned.find(decimal).unwrap_or(unsigned.len()));
        let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\'']).collect();
        if let [first, middle @ .., last] = &groups[..] {
            // Indian grouping has pairs before the last three digits.
            let even = [2, 3].iter().any(|&len| first.len() <= len && middle.iter().all(|group| group.len() == len));
            let digits = groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
            if !(even && digits && last.len() == 3 && !first.is_empty() && !first.starts_with('0')) {
                return None;
            }
        }
        let sign = &word[..word.len() - unsigned.len()];
        number(format!("{sign}{}{}", groups.concat(), fraction.replacen(decimal, ".", 1)).as_bytes())
    }

    /// The word's value in the first notation that reads it.
    pub fn any_value(word: &[u8]) -> Option<f64> {
        Self::ALL.iter().find_map(|notation| notation.parse(unquoted(word))).map(Value::to_f64)
    }

    /// Whether some notation reads the word.
    pub fn any_reads(word: &[u8]) -> bool {
        Self::any_value(word).is_some()
    }

    /// The notation that reads the most of `words`, which are not all plain, and a note if it has marks of its own.
    pub fn guess<'a>(
        words: impl Iterator<Item = &'a [u8]> + Clone,
        delimiter: Delimiter,
    ) -> Option<(Self, Option<Note>)> {
        let words = words.filter(|word| !is_no_number(word)).map(unquoted);
        let has_marks = |word: &&[u8]| {
            word.iter().any(u8::is_ascii_digit) && number(&with_leading_sign(word)).is_none() && Self::any_reads(word)
        };
        let Some(example) = words.clone().find(has_marks) else {
            return words.clone().any(|word| accountants_amount(word).is_some()).then_some((Self::Grouped, None));
        };
        let [grouped, comma] = [Self::Grouped, Self::Comma]
            .map(|notation| words.clone().filter(|word| notation.parse(word).is_some()).count());
        // Where both notations read `1,234`: a comma in every cell suggests three decimals, not thousands.
        let comma_is_likelier = example.contains(&b',')
            && match delimiter {
                Delimiter::Byte(b';') => true,
                Delimiter::Byte(b',') => false,
                _ => words.clone().all(|word| word.contains(&b',')),
            };
        let is_comma = comma > grouped || (comma == grouped && comma_is_likelier);
        let (chosen, other) = if is_comma { (Self::Comma, Self::Grouped) } else { (Self::Grouped, Self::Comma) };
        let value = chosen.parse(example);
        let with = if is_comma { "decimal commas" } else { "thousands separators" };
        let mut note = Note::from(format!("read numbers with {with}"));
        if let Some(value) = value {
            note.text += &format!(": {} is {value}", quoted(example));
        }
        if comma == grouped
            && let Some(otherwise) = other.parse(example)
            && Some(otherwise) != value
        {
            note.hint = Some(Hint::OtherDecimalMark { comma: !is_comma, value: otherwise.to_string() });
        }
        Some((chosen, Some(note)))
    }

    /// A note if the points of plain numbers could all separate thousands, as they may between semicolons.
    pub fn doubt<'a>(words: impl Iterator<Item = &'a [u8]> + Clone) -> Option<Note> {
        let mut pointed = words.map(unquoted).filter(|word| word.contains(&b'.'));
        let example = pointed.clone().next()?;
        if !pointed.all(|word| Self::Comma.parse(word).is_some()) {
            return None;
        }
        let text = format!("took the point in {} as a decimal mark", quoted(example));
        Some(Note::hinted(text, Hint::PointsAsThousands))
    }
}

/// The amount of a negative number that is written as `(5)` or `5-`.
pub fn accountants_amount(word: &[u8]) -> Option<&[u8]> {
    let ([b'(', amount @ .., b')'] | [amount @ .., b'-']) = word else { return None };
    matches!(amount, [b'0'..=b'9' | b'.', ..]).then_some(amount)
}

fn with_leading_sign(word: &[u8]) -> Cow<'_, [u8]> {
    match accountants_amount(word) {
        Some(amount) => [b"-", amount].concat().into(),
        None => word.into(),
    }
}
