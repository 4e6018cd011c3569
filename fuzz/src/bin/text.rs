//! Text in any encoding and dialect. The last byte picks the flags, and a line feed picks none.
#![no_main]

use omino_fuzz::{assert_prints_back, content, options, read};
use omino_io::{Delimiter, Form, Raster, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&last, text)) = bytes.split_last() else { return };
    let flags = usize::from(last ^ b'\n');
    let choice = |index: usize| [None, Some(true), Some(false)][index % 3];
    let delimiters = [Delimiter::None, Delimiter::Space, Delimiter::Byte(b','), Delimiter::Byte(b'\t')];
    let delimiter = (flags / 9).checked_sub(1).and_then(|index| delimiters.get(index).copied());
    let options = ReadOptions { header: choice(flags), decimal_comma: choice(flags / 3), delimiter, ..options() };
    let Some(raster) = read(text, &options) else { return };
    let printed = raster.to_text();
    assert!(printed.ends_with('\n'));
    if raster.symbols.is_some() {
        assert_saves_as_csv(&raster);
    }
    // Symbols can spell markup, such as a comment, once their quotes are gone.
    // A lone row can look like a header, or like no table at all.
    if raster.symbols.is_none() && raster.shape()[0] > 1 {
        // One column of whole numbers looks just like rows of digits.
        let delimiter = match &raster.form {
            Form::Text(form) if raster.shape()[1] == 1 => Some(form.delimiter),
            _ => delimiter,
        };
        assert_prints_back(&raster, &ReadOptions { delimiter, ..options });
    }
});

/// Unless saving warns otherwise, the file reads as the same cells.
fn assert_saves_as_csv(raster: &Raster) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("grid.csv");
    if omino_io::write(&path, raster).unwrap().is_empty() {
        assert_eq!(content(&omino_io::read(&path, &options()).unwrap()), content(raster));
    }
}
