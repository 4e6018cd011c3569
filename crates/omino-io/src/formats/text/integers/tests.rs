use fastrand::Rng;

use super::*;
use crate::formats::text::{Notation, cells};

/// The plain reader, held to numbers without thousands separators.
fn plain(rows: &Rows) -> Option<Cells> {
    let words = rows.lines.iter().flat_map(|line| fields(line, rows.delimiter));
    let even = rows.lines.iter().all(|line| fields(line, rows.delimiter).count() == rows.width);
    let shape = [rows.lines.len(), rows.width];
    let (raster, _) = cells::read_separated(b"", &shape, words, rows.delimiter, Some(Notation::Plain)).ok()?;
    (even && raster.symbols.is_none() && raster.missing.is_none() && !raster.cells.is_float()).then_some(raster.cells)
}

fn random_line(rng: &mut Rng, width: usize, gaps: &[&str], digits: usize, signs: &[&str]) -> Vec<u8> {
    let mut line = " ".repeat(rng.usize(..3));
    for col in 0..width {
        line += if col == 0 { "" } else { rng.choice(gaps).unwrap() };
        line += rng.choice(signs).unwrap();
        line.extend((0..rng.usize(1..=digits)).map(|_| rng.digit(10)));
    }
    line.into_bytes()
}

#[test]
fn agrees_with_the_plain_reader_on_clean_and_damaged_text() {
    let mut rng = Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..6000 {
        let (delimiter, gaps): (_, &[&str]) = match rng.usize(..5) {
            0 => (Delimiter::Space, &[" "]),
            1 => (Delimiter::Space, &[" ", "   ", "\t"]),
            2 => (Delimiter::Byte(b','), &[",", ", "]),
            3 => (Delimiter::Byte(b'\t'), &["\t"]),
            _ => (Delimiter::Byte(b'|'), &["|", "|", " | "]),
        };
        let digits = rng.choice([1, 1, 2, 3, 4, 4, 5, 10, 19, 20]).unwrap();
        let signs = rng.choice([&[""][..], &["", "-"], &["", "-"], &["", "", "-", "+"]]).unwrap();
        let width = rng.usize(1..50);
        let mut lines: Vec<_> =
            (0..rng.usize(1..4)).map(|_| random_line(&mut rng, width, gaps, digits, signs)).collect();
        for _ in 0..rng.usize(..3) {
            let line = rng.usize(..lines.len());
            let byte = *rng.choice(b"--  ,,|\t+.07/:x\r\0\xb0").unwrap();
            let at = rng.usize(..=lines[line].len());
            let end = (at + rng.usize(..2)).min(lines[line].len());
            lines[line].splice(at..end, [byte]);
        }
        let lines: Vec<&[u8]> = lines.iter().map(Vec::as_slice).collect();
        let rows = Rows { lines: &lines, width, delimiter };
        let expected = plain(&rows);
        accepted += usize::from(expected.is_some());
        for level in Level::all() {
            let text = lines.join(&b'\n');
            let threads = if rng.u8(..16) == 0 { 3 } else { 1 };
            let fast = rows.read_on(level, threads);
            // A stray carriage return is the plain reader's to forgive.
            let left_to_plain = fast.is_none() && text.contains(&b'\r');
            assert!(fast == expected || left_to_plain, "{} on {}", level.name(), text.escape_ascii());
        }
    }
    assert!(accepted > 1500);
}

#[test]
fn short_numbers_stay_on_the_vector_path_at_every_offset() {
    for (level, indent) in Level::all().into_iter().flat_map(|level| (0..70).map(move |indent| (level, indent))) {
        let mut parser = short::Parser::new(level, Delimiter::Byte(b','));
        let line = format!("{:indent$}-1,0, 9", "").into_bytes();
        assert_eq!(parser.one_digit(&line), Some(&[-1, 0, 9][..]));
        let line = format!("{:indent$}-9999,12, -305,7", "").into_bytes();
        assert_eq!(parser.one_digit(&line), None);
        assert_eq!(parser.four_digits(&line), Some(&[-9999, 12, -305, 7][..]));
    }
}
