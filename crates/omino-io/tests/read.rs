//! Each form of text: what it reads as, how it prints back, and how it fails.

use omino::Value;
use omino_io::{Delimiter, Hint, Nodata, Place, Raster, ReadOptions, read_bytes};

fn read(text: &str) -> Raster {
    read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

/// The shape, the type and the cells.
fn described(raster: &Raster) -> String {
    let cells: Vec<_> = raster.cells.values().map(|value| raster.text_of(value)).collect();
    format!("{:?} {} {}", raster.shape(), raster.cells.type_name(), cells.join(" "))
}

const ESRI: &str = "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\nNODATA_value -9999\n1 2 3\n4 -9999 6\n";

const CLEAN: &[(&str, &str)] = &[
    ("1 2 3\n4 5 -6\n", "[2, 3] int8 1 2 3 4 5 -6"),
    ("1,200\r\n3,4\r\n", "[2, 2] uint8 1 200 3 4"),
    ("1\t200\n-3\t4\n", "[2, 2] int16 1 200 -3 4"),
    ("1;;3\n4;5;70000\n", "[2, 3] int32 1 0 3 4 5 70000"),
    ("1.5|2\n3|-0.25\n", "[2, 2] float64 1.5 2 3 -0.25"),
    ("18446744073709551615 0\n", "[1, 2] uint64 18446744073709551615 0"),
    ("-9223372036854775808 NA\n", "[1, 2] int64 -9223372036854775808 0"),
    ("2 3\n1 2 3\n4 5 6\n", "[2, 3] int8 1 2 3 4 5 6"),
    ("2\n10\n01\n", "[2, 2] int8 1 0 0 1"),
    ("3 2\n1 2\n3 4\n", "[3, 2] int8 3 2 1 2 3 4"),
    ("5\n120\n7\n", "[3, 1] int8 5 120 7"),
    ("###\n#é#\n", "[2, 3] int8 # # # # é #"),
    (".|.\n...\n", "[2, 3] int8 . | . . . ."),
    ("oak ash\nelm oak\n", "[2, 2] int8 oak ash elm oak"),
    ("[[\"X\",\"\\\"\"],[\"],\",\"X\"]]\n", "[2, 2] int8 X \" ], X"),
    ("board = [['1', '0'], ['0', '1']]\n", "[2, 2] int8 1 0 0 1"),
    ("[[1 2]\n [3 4]]\n", "[2, 2] int8 1 2 3 4"),
    ("array([[True, False], [None, True]])\n", "[2, 2] bool 1 0 0 1"),
    ("[[[1,2]],[[3,null]]]\n", "[2, 1, 2] int8 1 2 3 0"),
    (ESRI, "[2, 3] int16 1 2 3 4 -9999 6"),
];

#[test]
fn clean_text_reads_and_prints_back_unchanged() {
    for (text, expected) in CLEAN {
        assert_eq!(described(&read(text)), *expected);
        assert_eq!(read(text).to_text(), *text);
    }
}

#[test]
fn spacing_and_line_ends_do_not_matter() {
    for text in ["\u{feff}1 2 3\n4 5 6", "\n 1  2\t3 \n\n 4 +5 6\n\t\n", "1 2 3\r4 5 6\r", "1 , 2,3\n4, 5, 6\n"] {
        assert_eq!(described(&read(text)), "[2, 3] int8 1 2 3 4 5 6");
    }
}

#[test]
fn faults_give_their_cause_and_place() {
    let cases = [
        ("1 2 3\n4 5\n", 2, 4, "2 cells, but the first row has 3"),
        ("1 2 3\n\n4 5 6 7\n", 3, 7, "4 cells"),
        ("1,2,3\n4,1O,6\n", 2, 3, "\"1O\" is not a number"),
        ("1,5;2,5\n3.5;4,5\n", 2, 1, "not a number"),
        ("1 2 3\n4 \u{1b}[m 6\n", 2, 3, "\"\\u{1b}[m\""),
        ("3 3\n1 2 3\n4 5 6\n", 3, 6, "3 rows, but the input ends after 2"),
        ("1 3\n1 2 3\n4 5 6\n", 3, 1, "1 row, but 2 follow"),
        ("0 0 18446744073709551616\n", 1, 5, "out of range"),
        ("0 -1 9223372036854775808\n", 1, 6, "out of range"),
        ("0 1 1000000000000000000000000000000000000000000\n", 1, 5, "out of range"),
        ("0 1 1e999\n", 1, 5, "out of range"),
        ("é#\n#éé\n", 2, 3, "3 cells"),
        ("010101\n01O101\n", 2, 3, "not a digit"),
        ("[[1,2],\n [3]]", 2, 4, "1 cell, but the first has 2"),
        ("[[1,2],[3,4", 1, 12, "ends inside"),
        ("[[1,,2]]", 1, 5, "missing"),
        ("[[1,2],3]", 1, 8, "expected a list"),
        ("[[1 ... 2]]", 1, 5, "left out"),
        ("[[1]] [[2]]", 1, 7, "follows"),
        (&"[".repeat(1 << 20), 1, 1, "list of rows"),
        ("ncols 2\nnrows 2\ncellsize 1\n1 2 3\n", 4, 6, "but there are 3"),
        ("ncols 0\nnrows 2\ncellsize 1\n", 1, 7, "positive"),
    ];
    for (text, line, column, cause) in cases {
        let error = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap_err();
        assert!(error.place == Some(Place { line, column }) && error.cause.contains(cause), "{cause}: {error}");
    }
    assert!(read_bytes(b" \n", &ReadOptions::default()).unwrap_err().cause.contains("empty"));
}

#[test]
fn a_guess_names_the_setting_that_picks_otherwise() {
    let with = |text: &str, options| described(&read_bytes(text.as_bytes(), &options).unwrap());
    assert_eq!(read("2 2\n1 2\n3 4\n").notes[0].hint, Some(Hint::HeaderAsRow));
    let options = ReadOptions { header: Some(false), ..Default::default() };
    assert_eq!(with("2 2\n1 2\n3 4\n", options), "[3, 2] int8 2 2 1 2 3 4");
    assert_eq!(read("12\n34\n").notes[0].hint, Some(Hint::LinesAsNumbers));
    let options = ReadOptions { delimiter: Some(Delimiter::Space), ..Default::default() };
    assert_eq!(with("12\n34\n", options), "[2, 1] int8 12 34");
}

#[test]
fn esri_values_may_wrap_and_the_origin_may_be_a_centre() {
    let wrapped = "NROWS 2\nNCOLS 3\nxllcenter 12.5\nyllcenter 22.5\ncellsize 5\nnodata_value -9999\n1 2\n3 4 -9999\n6";
    assert_eq!(read(wrapped), read(ESRI));
    assert_eq!(read(ESRI).georef.unwrap().to_map(0.0, 1.0), [15.0, 30.0]);
    let options = ReadOptions { nodata: Nodata::None, ..Default::default() };
    assert_eq!(read_bytes(ESRI.as_bytes(), &options).unwrap().nodata, None);
}

#[test]
fn thresholds_are_strict_and_keep_nodata() {
    let mask = read(ESRI).threshold(Some(1.into()), Some(4.into())).unwrap();
    assert_eq!((described(&mask), mask.nodata), ("[2, 3] uint8 0 1 1 0 255 0".into(), Some(255.into())));
    let mask = read("1 NA nan 2.5\n").threshold(None, Some(2.5.into())).unwrap();
    assert_eq!([0, 1, 2, 3].map(|col| mask.get(&[0, col])), [Some(1.into()), None, None, Some(0.into())]);
    for (above, below, cells) in [(-0.5, 1.5, "0 1 1 0"), (-1e300, 1.0, "1 1 0 0"), (0.0, f64::INFINITY, "0 0 1 1")] {
        let mask = read("-1 0 1 2\n").threshold(Some(above.into()), Some(below.into())).unwrap();
        assert_eq!(described(&mask), format!("[1, 4] uint8 {cells}"));
    }
    assert!(read("ab\n").threshold(Some(0.into()), None).is_err());
}

#[test]
fn admitting_a_word_changes_no_cell() {
    let options = ReadOptions { nodata: Nodata::Word("X".into()), ..Default::default() };
    let mut raster = read_bytes(b"XO\nOX\n", &options).unwrap();
    assert!(raster.absence_warning("0").unwrap().contains("did you mean \"O\""));
    assert_eq!(raster.admit("P"), Ok(Value::Int(1)));
    assert_eq!((raster.to_text(), raster.nodata), ("XO\nOX\n".into(), raster.value_of("X").unwrap()));

    let mut raster = read("-1 2 3\n");
    raster.admit("300").unwrap();
    assert_eq!(described(&raster), "[1, 3] int16 -1 2 3");
    assert!(read("9007199254740993 0\n").admit("0.5").is_err());
}

#[test]
fn damaged_text_reads_or_fails_with_a_place() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..30_000 {
        let mut text = rng.choice(CLEAN).unwrap().0.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=text.len());
            let end = (at + rng.usize(..3)).min(text.len());
            text.splice(at..end, rng.choice(b"[],\"'\\ \n\r\t-.019eX\xff\xa9").copied().filter(|_| rng.bool()));
        }
        match read_bytes(&text, &ReadOptions::default()) {
            Ok(raster) => assert!(raster.grid().is_ok() && raster.to_text().ends_with('\n')),
            Err(error) => assert!(error.place.is_some() || error.cause.contains("empty"), "{text:?}: {error}"),
        }
    }
}
