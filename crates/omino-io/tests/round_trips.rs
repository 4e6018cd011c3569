//! What is written as text reads back as the same cells, in omino and by RFC 4180.

use omino_io::{Raster, ReadOptions, read_bytes, write};
use serde_json::{Value as Json, json};

/// Symbols that a reader could take for separators, markup, formulas or no value.
const AWKWARD: &[&str] = &[
    "oak",
    "ash tree",
    "a,b",
    "a;b",
    "a|b",
    "a\tb",
    "a\nb",
    "a\r\nb",
    "a\rb",
    "a\n\nb",
    "b\n",
    "\"",
    "\"\"",
    "a\"b",
    "\"a\"",
    "'",
    "'a'",
    "a\\tb",
    "a\\",
    "\\\"",
    "pad ",
    "=1+1",
    "=\"a\"",
    "+x",
    "-x",
    "@SUM(A1)",
    "'=x",
    "''@x",
    "=x'",
    "x;=1",
    "-",
    "=",
    "NA",
    "null",
    "#N/A",
    "# note",
    "// note",
    "%",
    "sep=",
    "[[a]]",
    "a=[",
    "ncols",
    "```",
    "|--|",
    "l’eau",
    "“a”",
    "a\u{a0}b",
    "\u{feff}a",
    "a\u{2028}b",
    "a\u{85}b",
    "\u{1b}[0m",
    "a\u{9b}",
    "\u{1a}",
    "숲",
    "Total:",
    "id",
    "V1",
    ",",
    ";",
    "#",
];

fn grid(cells: &Json) -> Raster {
    read_bytes(cells.to_string().as_bytes(), &ReadOptions::default()).unwrap()
}

fn cells(raster: &Raster) -> Json {
    let cell = |row, col| raster.get(&[row, col]).map(|value| raster.text_of(value));
    let row = |row| (0..raster.shape()[1]).map(|col| cell(row, col)).collect::<Json>();
    (0..raster.shape()[0]).map(row).collect()
}

/// The file's text, and the notes on writing it.
fn written(name: &str, raster: &Raster) -> (String, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let notes = write(&path, raster).unwrap().into_iter().map(|note| note.text).collect();
    (std::fs::read_to_string(path).unwrap(), notes)
}

/// The records of a CSV text, read a character at a time with no guessing.
fn rfc_4180(text: &str, separator: char) -> Vec<Vec<String>> {
    let mut records = Vec::new();
    let mut record = Vec::new();
    let mut field = String::new();
    let mut is_quoted = false;
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' if is_quoted && characters.next_if_eq(&'"').is_some() => field.push('"'),
            '"' => is_quoted = !is_quoted,
            _ if is_quoted || (character != separator && character != '\n') => field.push(character),
            _ => {
                record.push(std::mem::take(&mut field));
                if character == '\n' {
                    records.push(std::mem::take(&mut record));
                }
            }
        }
    }
    records
}

#[test]
fn awkward_symbols_read_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(15);
    let mut wrong = Vec::new();
    for _ in 0..150 {
        let mut pool: Vec<Json> = (0..rng.usize(1..5)).map(|_| (*rng.choice(AWKWARD).unwrap()).into()).collect();
        pool.push(if rng.bool() { Json::Null } else { "elm".into() });
        let width = rng.usize(1..5);
        let height = rng.usize(1..5);
        let mut rows = vec![vec![Json::Null; width]; height];
        rows.iter_mut().flatten().for_each(|cell| *cell = rng.choice(&pool).unwrap().clone());
        rows[rng.usize(..height)][rng.usize(..width)] = pool[0].clone();
        let expected = Json::from(rows);
        let raster = grid(&expected);
        // A grid of nothing but NA is nodata, even in quotes.
        if raster.symbols.is_none() {
            continue;
        }
        assert_eq!(cells(&raster), expected);

        // Only words beside a block of single characters can be taken for its names, whatever their spelling.
        let letters = expected.as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
        let may_pass_for_names = letters.filter_map(Json::as_str).filter(|word| word.chars().count() == 1).count() >= 4;
        for (name, separator) in [("a.csv", Some(',')), ("a.tsv", Some('\t')), ("a.txt", None), ("a.json", None)] {
            let (text, notes) = written(name, &raster);
            let back = read_bytes(text.as_bytes(), &ReadOptions::default()).map(|back| cells(&back));
            let is_same = back.as_ref() == Ok(&expected);
            if is_same != notes.is_empty() || !(is_same || may_pass_for_names) {
                wrong.push(format!("{name}: {expected} as {text:?} gave {back:?}, {notes:?}"));
            }
            if let Some(separator) = separator {
                assert_spells(&rfc_4180(&text, separator), &expected);
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each field is its symbol, behind an apostrophe if it would be a formula.
fn assert_spells(records: &[Vec<String>], cells: &Json) {
    assert_eq!(records.len(), cells.as_array().unwrap().len(), "{cells}");
    for (record, row) in records.iter().zip(cells.as_array().unwrap()) {
        assert_eq!(record.len(), row.as_array().unwrap().len(), "{cells}");
        for (field, cell) in record.iter().zip(row.as_array().unwrap()) {
            assert!(field.len() < 2 || !field.starts_with(['=', '+', '-', '@']), "{field:?}");
            match cell.as_str() {
                Some(symbol) => assert!(field == symbol || field.strip_prefix('\'') == Some(symbol), "{field:?}"),
                None => assert!(field.is_empty() || field == "NA", "{field:?}"),
            }
        }
    }
}

#[test]
fn numbers_that_look_like_a_header_or_like_digits_read_back_the_same() {
    let grids = [
        json!([[2, 2], [1, 2], [3, 4]]),
        json!([[0, 1, 2, 3], [9, 7, 8, 5]]),
        json!([[12], [34]]),
        json!([[123]]),
        json!([[null, 10, 20], [100, 1, 2], [200, 3, 4]]),
        json!([[1, 2], [null, null], [3, -4.5]]),
    ];
    for raster in grids.iter().map(grid) {
        for name in ["a.csv", "a.tsv", "a.txt"] {
            let (text, notes) = written(name, &raster);
            assert_eq!(cells(&read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap()), cells(&raster));
            assert!(notes.is_empty() && !text.contains(['"', '\'']), "{text:?}: {notes:?}");
        }
    }
}

#[test]
fn plain_cells_are_written_plainly() {
    assert_eq!(written("a.csv", &grid(&json!([[-1.5, 2], [3, null]]))).0, "-1.5,2\n3,\n");
    assert_eq!(written("a.csv", &grid(&json!([["+", "-"], ["ash tree", "-1.5"]]))).0, "+,-\nash tree,-1.5\n");
    assert_eq!(written("a.json", &grid(&json!([["a\u{7f}\u{9b}\u{1b}é"]]))).0, "[[\"a\\u007f\\u009b\\u001bé\"]]\n");
}

#[test]
fn text_that_cannot_read_back_says_so() {
    let named = grid(&json!([["west", "east"], ["a", "b"], ["b", "a"]]));
    assert!(written("a.csv", &named).1[0].ends_with("this text is ambiguous"));
    assert!(written("a.csv", &grid(&json!([["a\0", "b"]]))).1[0].ends_with("use .json"));
}
