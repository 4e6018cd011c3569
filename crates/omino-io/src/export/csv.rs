//! A row for each region, as CSV.
//!
//! The `csv` crate quotes only for its own delimiter. Text with a semicolon or a space is quoted here too, so that it
//! stays one field in a spreadsheet that splits at those.

use std::io::{self, Write};

use serde_json::Value as Json;

use crate::formats::needs_guard;
use crate::{Output, Result, write_atomically};

/// Writes a header and the rows, atomically. Null is an empty field.
///
/// Text that a spreadsheet would run as a formula gets a leading apostrophe. A number, even `-inf`, gets none.
pub fn write_table<'a>(
    output: impl Into<Output<'a>>,
    columns: &[&str],
    rows: impl Iterator<Item = Vec<Json>>,
) -> Result<()> {
    write_atomically(output, |out| {
        write_row(out, &columns.iter().map(|&name| name.into()).collect::<Vec<_>>())?;
        for row in rows {
            write_row(out, &row)?;
        }
        Ok(())
    })
}

fn write_row(out: &mut dyn Write, row: &[Json]) -> io::Result<()> {
    for (index, field) in row.iter().enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        match field {
            Json::Null => {}
            Json::Bool(_) | Json::Number(_) => write!(out, "{field}")?,
            Json::String(text) => write_text(out, text)?,
            Json::Array(_) | Json::Object(_) => write_text(out, &field.to_string())?,
        }
    }
    writeln!(out)
}

fn write_text(out: &mut dyn Write, text: &str) -> io::Result<()> {
    let guard = if needs_guard(text) { "'" } else { "" };
    if text.contains(|c: char| matches!(c, ',' | ';' | '"') || c.is_whitespace()) {
        write!(out, "\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        write!(out, "{guard}{text}")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn text_stays_text() {
        let mut out = Vec::new();
        write_row(&mut out, json!([-1, null, true, "a,\"b\"\n", "=1+1", "\t@x", "oak"]).as_array().unwrap()).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "-1,,true,\"a,\"\"b\"\"\n\",'=1+1,\"'\t@x\",oak\n");
    }

    #[test]
    fn numbers_stay_numbers() {
        let mut out = Vec::new();
        write_row(&mut out, json!([-1.5, "-inf", "-7", "-1+2"]).as_array().unwrap()).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "-1.5,-inf,-7,'-1+2\n");
    }
}
