//! Workbooks. `workbooks/make.py` shows what each sheet holds.

use omino_io::{Hint, Raster, ReadOptions, Result, read_bytes};

const BOOK: &[u8] = include_bytes!("workbooks/sheets.xlsx");

fn read(sheet: &str) -> Result<Raster> {
    read_bytes(BOOK, &ReadOptions { sheet: Some(sheet.into()), ..Default::default() })
}

#[test]
fn sheets_are_picked_by_name_or_number_and_trimmed_as_text_is() {
    let first = read_bytes(BOOK, &ReadOptions::default()).unwrap();
    assert_eq!(first.to_text(), "1 2 3\n4 5.5 -6\n");
    assert_eq!(first.notes[0].hint, Some(Hint::OtherSheet));
    assert_eq!(read("2").unwrap().to_text(), "1 NA\n3 NA\n");
    assert_eq!(read("symbols").unwrap().symbols.unwrap().names(), ["a\"b", "ash tree", "oak"]);
}

#[test]
fn faults_name_their_cell() {
    let cases = [
        ("typo", "cell C3: \"4O\" is not a number"),
        ("formula", "cell B2: this formula"),
        ("error", "cell B1: the cell holds the error #DIV/0!"),
        ("date", "cell A2"),
        ("empty", "is empty"),
        ("huge", "A1:XFD1048576"),
        ("0", "the sheets are \"plain\""),
    ];
    for (sheet, cause) in cases {
        let error = read(sheet).unwrap_err();
        assert!(error.cause.contains(cause), "{sheet}: {error}");
    }
}

#[test]
fn a_workbook_cut_short_is_an_error() {
    for len in (4..BOOK.len() - 32).step_by(97) {
        assert!(read_bytes(&BOOK[..len], &ReadOptions::default()).is_err(), "{len}");
    }
}

#[test]
fn a_workbook_reads_as_people_keep_it_and_windows_packs_it() {
    let read = |sheet: Option<&str>| {
        let options = ReadOptions { sheet: sheet.map(Into::into), ..Default::default() };
        read_bytes(include_bytes!("workbooks/backslashes.xlsx"), &options).unwrap()
    };
    for sheet in [None, Some("axes"), Some("labelled"), Some("spaced")] {
        assert_eq!(read(sheet).to_text(), "1 2 3\n4 5 6\n", "{sheet:?}");
    }
    assert_eq!(read(Some("read me")).shape()[1], 1);
    assert_eq!(read(Some("words")).to_text(), "oak ash ash\noak a\\tb oak\n");
    let islands = read(Some("islands"));
    assert_eq!(islands.to_text(), "1 NA 3\nNA NA NA\n4 5 6\n");
    assert!(islands.notes.iter().any(|note| note.text.contains("empty row 2 as nodata")));
}
