//! Values and cells as JSON, and as text for people.

use std::fmt::Display;
use std::io::{self, Write};

use omino::{Progress, Value};
use omino_io::Raster;
pub use omino_io::counted;
use serde_json::Value as Json;

/// A cell's value: its symbol or its number.
pub fn json_cell(raster: &Raster, value: Value) -> Json {
    if raster.symbols.is_some() { raster.text_of(value).into() } else { json_number(value) }
}

/// Integers keep every digit. JSON has no infinities, so they become strings.
pub fn json_number(value: Value) -> Json {
    let text = value.to_string();
    text.parse().map_or(Json::String(text), Json::Number)
}

/// One line of a stream of regions. Building a JSON value for each would take most of the time.
pub fn write_json_cells(out: &mut dyn Write, cells: impl Iterator<Item = [usize; 2]>) -> io::Result<()> {
    out.write_all(br#"{"cells":"#)?;
    write_json_list(out, cells, |out, [row, col]| write!(out, "[{row},{col}]"))?;
    out.write_all(b"}\n")
}

/// A JSON list that is written an item at a time, since a value of millions would not fit in memory.
pub fn write_json_list<T>(
    out: &mut dyn Write,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut dyn Write, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        write_item(out, item)?;
    }
    out.write_all(b"]")
}

/// Text with its control characters escaped, so that a file cannot command the terminal.
pub fn escaped(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// As [`escaped`], but tabs stay, since they separate the cells of a text.
pub fn printable(text: &str) -> String {
    text.split('\t').map(escaped).collect::<Vec<_>>().join("\t")
}

/// `(3, 5)`.
pub fn tuple(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("({})", Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", "))
}

/// A number for people to read: a float keeps eight significant digits.
pub fn rounded(value: Value) -> Value {
    match value {
        Value::Float(float) => significant(float, 8),
        Value::Int(_) => value,
    }
}

/// A float with so many significant digits, of which there is at least one.
pub fn significant(float: f64, digits: usize) -> Value {
    let decimals = digits - 1;
    Value::Float(format!("{float:.decimals$e}").parse().unwrap_or(float))
}

/// How far a bound lies from a score, as a percentage of the score, rounded up, unless that is 0.
pub fn gap(score: Value, bound: Value) -> String {
    let score = score.to_f64();
    let bound = bound.to_f64();
    if score == 0.0 {
        return rounded(bound.abs().into()).to_string();
    }
    format!("{:.2}%", (1e4 * (bound - score) / score).abs().ceil() / 100.0)
}

/// How long work stands after so many seconds.
pub fn describe_progress(progress: Progress, seconds: f64) -> String {
    let state = match progress {
        Progress::Search { score, bound, .. } => {
            format!("score {}, bound {}, gap {}", rounded(score), rounded(bound), gap(score, bound))
        }
        Progress::Done(done) if done > 0.0 => {
            format!("{:.0}% done, about {} left", (100.0 * done).floor(), duration(seconds / done - seconds))
        }
        _ => "working".into(),
    };
    format!("{seconds:.1} s: {state}")
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{:.0} s", seconds.ceil()),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.0} h", seconds / 3600.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_from_the_pace_so_far() {
        assert_eq!(describe_progress(Progress::Done(0.25), 2.0), "2.0 s: 25% done, about 6 s left");
        assert_eq!(describe_progress(Progress::Done(0.25), 60.0), "60.0 s: 25% done, about 3 min left");
        assert_eq!(describe_progress(Progress::Done(0.001), 18.0), "18.0 s: 0% done, about 5 h left");
        assert_eq!(describe_progress(Progress::Done(0.0), 2.0), "2.0 s: working");
    }
}
