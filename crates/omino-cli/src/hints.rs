//! Words the hints of `omino-io` as flags.

use omino_io::{Hint, Note};

use crate::format::escaped;

/// A note, with the flag that does otherwise.
pub fn word_note(note: &Note) -> String {
    word(&note.text, note.hint.as_ref())
}

/// An error after its contexts, with the flag that would help.
pub fn word_error(error: &anyhow::Error) -> String {
    let part = |error: &(dyn std::error::Error + 'static)| match error.downcast_ref::<omino_io::Error>() {
        Some(error) => {
            let mut worded = error.clone();
            worded.cause = word(&error.cause, error.hint.as_ref());
            worded.to_string()
        }
        None => error.to_string(),
    };
    let parts: Vec<String> = error.chain().map(part).collect();
    parts.join(": ")
}

// The lint fails the build when a new hint has no words here.
#[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
fn word(text: &str, hint: Option<&Hint>) -> String {
    let Some(hint) = hint else { return text.to_owned() };
    match hint {
        Hint::Pick(part) => format!("{text}: pick one with --{} N (from 1)", part.name()),
        Hint::OutOfRange(part, number) => format!("--{} is {number}, but {text}", part.name()),
        Hint::OneSlice(part) => format!("{text} (--{} N reads one)", part.name()),
        Hint::OtherChannel => format!("{text} (--band picks another)"),
        Hint::OneChannel => format!("{text} (--band N reads one channel)"),
        Hint::AlphaChannel(band) => format!("{text} (--band {band} reads it)"),
        Hint::OtherSheet => format!("{text}; --sheet picks another"),
        Hint::Unscale => format!("{text} (--unscale applies them)"),
        Hint::CannotUnscale => format!("--unscale cannot apply: {text}"),

        Hint::OtherEncoding => format!("{text}; --encoding picks another"),
        Hint::NameEncoding => format!("{text}; name its encoding with --encoding"),
        Hint::LinesAsNumbers => format!("{text}; --delimiter space reads each line as one number"),
        Hint::DigitsAsCells => format!("{text}; --delimiter none reads each digit as a cell"),
        Hint::OtherDecimalMark { comma, value } => {
            let mark = if *comma { "comma" } else { "point" };
            format!("{text}; --decimal {mark} makes it {value}")
        }
        Hint::PointsAsThousands => format!("{text}; if it separates thousands, pass --decimal comma"),
        Hint::HeaderAsRow => format!("{text}; --header no reads it as a row"),
        Hint::TitlesAsRows => format!("{text}; --header no reads rows from the first line"),
        Hint::LabelsAsCells => format!("{text}; --header no reads it as cells"),
        Hint::RowAsHeader => format!("{text}; --header yes takes it as column names"),
        Hint::ReadWithLayout => format!("{text}; read it with --header no and --delimiter"),

        Hint::GiveNodata => format!("{text}; give --nodata V"),
        Hint::MaybeNodata(value) => format!("{text}; if it is nodata, pass --nodata={value}"),
        Hint::ReadWithNodata(value) => format!("{text}; read it with --nodata={}", shell_word(value)),

        Hint::MemoryLimit => format!("{text} (see --memory-limit)"),
        Hint::GiveCellSize => format!("{text}; give one, as in --cell-size 30m"),
        Hint::GiveCellSides => format!("{text}; give all three, as in --cell-size 2um,0.5um,0.5um"),
        Hint::AreasInMetres => format!("{text}; --cell-size gives square metres"),
        _ => text.to_owned(),
    }
}

/// Text that is one word when pasted into a shell, and shows its control characters.
fn shell_word(text: &str) -> String {
    shlex::try_quote(&escaped(text)).expect("NUL is escaped").into_owned()
}
