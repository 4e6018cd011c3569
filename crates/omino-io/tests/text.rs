//! Text as people and programs save it.

use std::path::Path;

use omino_io::{Hint, Place, Raster, ReadOptions, read_bytes};
use serde_json::Value as Json;

/// Rows joined by ` / `, with `_` for nodata.
fn rows(raster: &Raster) -> String {
    let cell = |row, col| raster.get(&[row, col]).map_or("_".into(), |value| raster.text_of(value));
    let row = |row| (0..raster.shape()[1]).map(|col| cell(row, col)).collect::<Vec<_>>().join(" ");
    (0..raster.shape()[0]).map(row).collect::<Vec<_>>().join(" / ")
}

fn outcome(bytes: &[u8], options: &ReadOptions) -> String {
    read_bytes(bytes, options).map_or_else(|error| error.to_string(), |raster| rows(&raster))
}

/// Reports every mismatch at once.
fn assert_reads<'a>(cases: impl IntoIterator<Item = (&'a str, &'a str)>, options: &ReadOptions) {
    let outcomes = cases.into_iter().map(|(text, expected)| (text, outcome(text.as_bytes(), options), expected));
    let wrong: Vec<_> = outcomes.filter(|(_, got, expected)| got != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn saved_files_read_as_expected() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/text_cases");
    let cases: Vec<Json> = serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
    for case in cases {
        let bytes = std::fs::read(folder.join(case["file"].as_str().unwrap())).unwrap();
        let result = read_bytes(&bytes, &ReadOptions::default());
        if let Some(mentions) = case["error_mentions"].as_array() {
            let error = result.unwrap_err().to_string();
            assert!(mentions.iter().all(|word| error.contains(word.as_str().unwrap())), "{case}: {error}");
            continue;
        }
        let raster = result.unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(Json::from(raster.shape()), case["shape"], "{case}");
        let valid: Vec<_> = (0..20).filter_map(|at| raster.get(&[at / 5, at % 5])).collect();
        assert_eq!(Some(valid.iter().map(|value| value.to_f64()).sum()), case["sum"].as_f64(), "{case}");
        assert_eq!(20 - valid.len(), case["nodata_cells"], "{case}");
    }
}

const GRID: &str = "7 -2 3 / 4 5 6";

#[test]
fn what_surrounds_a_grid_does_not_change_it() {
    let forms = [
        "7 -2 3\r4 5 6\n",
        "7,-2,3\r\r\n4,5,6\r\r\n\u{1a}",
        "7\u{a0}\u{2212}2\u{a0}3\n\u{200b}4 ５ 6\n",
        "sep=;\n7;-2;3\n4;5;6\n",
        "| a | b | c |\n|---|--:|:-:|\n| 7 | -2 | 3 |\n| 4 | 5 | 6 |\n",
        "|   | 0 | 1 | 2 |\n|--:|--:|--:|--:|\n| 0 | 7 | -2 | 3 |\n| 1 | 4 | 5 | 6 |\n",
        "```text\n7 -2 3\n4 5 6\n```\n",
        "```json\r\n[[7, -2, 3], [4, 5, 6]]\r\n```\r\n",
        "# one, two\n7 -2 3 # north\n// two\n4 5 6\n",
        "Survey of 2024, north field\n\n7 -2 3\n4 5 6\nSource: the county soil office\n",
        "Field\n2 3\n7 -2 3\n4 5 6\n",
        "2,3\n7,-2,3\n4,5,6\n",
        "\"Yield, dry\",,,,\n,,,,\n,a,b,c,\n,7,-2,3,\n,4,5,6,\n,,,,\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 7 -2 3\n\"2\" 4 5 6\n",
        "   0  1  2\n0  7 -2  3\n1  4  5  6\n",
        "id\tx\ty\tz\n1\t7\t-2\t3\n2\t4\t5\t6\n",
        ",2019,2020,2021\nnorth,7,-2,3\nsouth,4,5,6\n",
        "name,a,b,c\n,,,\none,7,-2,3\n,,,\ntwo,4,5,6\n",
        "north;7;-2;3\nsouth;4;5;6\n",
        "0,1,2\n7.0,-2.0,3.0\n4.0,5.0,6.0\n",
        "7,-2,3,\n4,5,6\n",
        "=\"7\", \"-2\" ,3\n4,5,6\n",
        "# made by hand\nnp.array([[7., -2., 3.],\n [4., 5., 6.]], dtype=float32)\n",
        "{\"grid\": [[7, -2, 3], [4, 5, 6]]}",
    ];
    assert_reads(forms.map(|text| (text, GRID)), &ReadOptions::default());
}

#[test]
fn values_are_read_in_one_notation() {
    let cases = [
        ("1,5 2\n3 -0,25\n", "1.5 2 / 3 -0.25"),
        ("1,5 2,5\n3,5 -0,25\n", "1.5 2.5 / 3.5 -0.25"),
        ("1.234,5;2\n3;1.000\n", "1234.5 2 / 3 1000"),
        ("\"1,234\",2\n3,\"1,234,567.5\"\n", "1234 2 / 3 1234567.5"),
        ("1,234;2\n3;4\n", "1.234 2 / 3 4"),
        ("1 234\t5\n6\t7'000\n", "1234 5 / 6 7000"),
        ("1\u{202f}234;5\n6;7\n", "1234 5 / 6 7"),
        ("TRUE,FALSE\nNA,true\n", "1 0 / _ 1"),
        ("#N/A,1\n\"\",\"NA\"\n2,n/a\n", "_ 1 / _ _ / 2 _"),
        ("a,b,c\n1,2,\n3,4,\n", "1 2 _ / 3 4 _"),
        ("0 1 2\n3 4 5\n", "0 1 2 / 3 4 5"),
        ("# . #\n. . .\n# # #\n", "# . # / . . . / # # #"),
        ("# a small maze\n#.#\n...\n", "# . # / . . ."),
        ("###\n# #\n# #\n###\n", "# # # / #   # / #   # / # # #"),
        (",0,1\n0,X,O\n1,O,X\n", "X O / O X"),
        ("\"a,b\",c\nd,\"e\"\"f\"\n", "a,b c / d e\"f"),
    ];
    assert_reads(cases, &ReadOptions::default());
}

/// Every note, on one line.
fn notes(text: &str) -> String {
    let notes = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap().notes;
    notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join(" | ")
}

#[test]
fn coordinates_along_the_edges_are_no_cells() {
    let forms = [
        ",10,20,30\n100,7,-2,3\n200,4,5,6\n",
        "\t500015.0\t500045.0\t500075.0\n4999985.0\t7\t-2\t3\n4999955.0\t4\t5\t6\n",
        ";10,5;11,5;12,5\n47,5;7;-2;3\n46,5;4;5;6\n",
        "y\\x,10,20,30\n100,7,-2,3\n200,4,5,6\n",
        "     10  20  30\n100   7  -2   3\n200   4   5   6\n",
        "Yield,,,\n,10,20,30\n100,7,-2,3\n,,,\n200,4,5,6\n",
        ";9,9;10,069;10,2\n47,5;7;-2;3\n46,5;4;5;6\n",
        ",5,1,3\n2020-01-01,7,-2,3\n2020-01-02,4,5,6\n",
        ",2020-01,2020-02,2020-03\n5,7,-2,3\n1,4,5,6\n",
    ];
    assert_reads(forms.map(|text| (text, GRID)), &ReadOptions::default());
    let cases = [
        // Within the range of the cells, but evenly spaced or many.
        (",2,4,6\n3,9,1,5\n2,2,8,4\n1,7,3,6\n", "9 1 5 / 2 8 4 / 7 3 6"),
        (",1,2,5,9,20\n1,9,1,5,0,30\n3,2,8,4,0,0\n4,7,3,6,0,0\n", "9 1 5 0 30 / 2 8 4 0 0 / 7 3 6 0 0"),
        (",0.5,1.5,2.5\n0.5,1,2,3\n1.5,4,5,6\n2.5,7,8,9\n", "1 2 3 / 4 5 6 / 7 8 9"),
        (",10,20\n5,oak,ash\n15,ash,ash\n", "oak ash / ash ash"),
        (",10,20\n5,X,O\n15,O,O\n", "X O / O O"),
    ];
    assert_reads(cases, &ReadOptions::default());
}

#[test]
fn a_corner_of_nodata_makes_no_coordinates() {
    let cases = [
        (",2,3\n4,5,6\n7,8,9\n", "_ 2 3 / 4 5 6 / 7 8 9"),
        (",2,3,4\n5,6,7,8\n9,10,11,12\n13,14,15,16\n", "_ 2 3 4 / 5 6 7 8 / 9 10 11 12 / 13 14 15 16"),
        (",46,15\n94,60,88\n98,52,70\n", "_ 46 15 / 94 60 88 / 98 52 70"),
        (",5,3,8\n4,1,9,2\n7,6,0,3\n", "_ 5 3 8 / 4 1 9 2 / 7 6 0 3"),
    ];
    assert_reads(cases, &ReadOptions::default());
    assert!(cases.iter().all(|(text, _)| notes(text).contains("as a row")));
    assert_reads([("NA,10,20\n100,1,2\n200,3,4\n", "_ 10 20 / 100 1 2 / 200 3 4")], &ReadOptions::default());
}

const WORDS: &str = "oak ash ash / oak elm oak";

#[test]
fn what_surrounds_a_grid_of_words_does_not_change_it() {
    let forms = [
        "Land use 2020,,\n,,\noak,ash,ash\noak,elm,oak\n",
        "Land use 2020,,\noak,ash,ash\noak,elm,oak\nSource: the county,,\n",
        "Trees,,\n,,\noak,ash,ash\noak,elm,oak\n,,\nDraft,,\n",
        "Exported:;today;\noak;ash;ash\noak;elm;oak\n",
        "Trees\noak,ash,ash\noak,elm,oak\n",
        "Trees of the north field\noak ash ash\noak elm oak\n",
        ",a,b,c\nnorth,oak,ash,ash\nsouth,oak,elm,oak\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" oak ash ash\n\"2\" oak elm oak\n",
    ];
    assert_reads(forms.map(|text| (text, WORDS)), &ReadOptions::default());
    let named = ReadOptions { header: Some(true), ..Default::default() };
    let titled = ["Land use,,\nwest,middle,east\noak,ash,ash\noak,elm,oak\n", "Land use,,\noak,ash,ash\noak,elm,oak\n"];
    assert_reads(titled.map(|text| (text, WORDS)), &named);
}

#[test]
fn words_that_could_be_cells_stay_and_get_a_note() {
    let cases = [
        ("fir,,\noak,ash,ash\noak,elm,oak\n", "read \"fir,,\" as a row"),
        (",ash tree\noak,ash\noak,oak\n", "as a row"),
        ("west,east\noak,ash\noak,oak\n", "read \"west,east\" as a row"),
        ("oak,ash,Remarks\nash,oak,seen\noak,oak,seen\n", "the last column, from \"Remarks\""),
        ("oak,Oak\nash,oak\n", "\"Oak\" and \"oak\""),
        ("oak,oak.\nash,oak\n", "\"oak\" and \"oak.\""),
        ("oak,ｏａｋ\nash,oak\n", "look alike"),
        ("[[\" oak \", \"oak\"]]", "look alike"),
        ("1,2\n,\n3,4\n", "empty row 2 as nodata"),
    ];
    for (text, note) in cases {
        assert!(notes(text).contains(note), "{text:?}: {}", notes(text));
    }
    assert_eq!(notes("p,P\nP,p\n") + &notes("oak,sea\nash,sea\noak,sea\n"), "");
    assert_reads(
        [("ash tree,\n,\noak,ash tree\noak,oak\n", "ash tree _ / _ _ / oak ash tree / oak oak")],
        &Default::default(),
    );
}

#[test]
fn quotes_follow_rfc_4180() {
    let cases = [
        ("\"oak\\teak\",\"a\\\"\nelm,\"\\u0041\"\n", "oak\\teak a\\ / elm \\u0041"),
        ("oak,\"ash\n\n\"\"tree\"\"\"\r\nelm,\"a,\r\nb\"\r\n", "oak ash\n\n\"tree\" / elm a,\r\nb"),
        ("oak,\"ash\ntree\",elm\n", "oak ash\ntree elm"),
        ("\"Yield\n(t/ha)\",b,c\n7,-2,3\n4,5,6\n", GRID),
        ("elm,\"oak;ash\"\nelm,\"oak;ash\"\n", "elm oak;ash / elm oak;ash"),
        ("\"oak\"\n\"ash\"\n", "oak / ash"),
        ("\"the “old” oak\",ash\nash,\"l’eau\"\n", "the “old” oak ash / ash l’eau"),
        ("[[\"a \\\"“b”\", \"c\\td\"]]", "a \"“b” c\td"),
        ("\"−1\",\"2\"\n\"3\",\"1\u{a0}000\"\n", "-1 2 / 3 1000"),
        // Quotes that are cells, or part of one, and R's way to escape them.
        (".\t\"\ta\n+\t\"\t\"\n\"\t.\t+\n", ". \" a / + \" \" / \" . +"),
        ("a,\"\n\",b\n", "a \" / \" b"),
        ("\"T,\n,T\"\nTTT\n", "\" T , / , T \" / T T T"),
        ("oak,pipe 5\"\nrod 6\",oak\n", "oak pipe 5\" / rod 6\" oak"),
        ("\"a\\\"b\" oak\noak ash\n", "a\"b oak / oak ash"),
    ];
    assert_reads(cases, &ReadOptions::default());
    let late = "oak,\"ash\ntree\"\noak,ash\noak\nash,ash\n";
    assert!(outcome(late.as_bytes(), &ReadOptions::default()).starts_with("line 4, column 4: this row has 1 cell"));
}

#[test]
fn an_accent_is_the_same_however_it_is_stored() {
    for text in ["pré,pre\u{301}\n", "[[\"pré\", \"pre\\u0301\"]]", "ée\u{301}\n"] {
        let raster = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!((raster.shape(), raster.symbols.as_ref().unwrap().names().len()), (&[1, 2][..], 1), "{text:?}");
    }
    let raster = read_bytes("pré,oak\n".as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(raster.value_of("pre\u{301}").unwrap(), Some(1.into()));
}

#[test]
fn accountants_negatives_are_read_unless_others_have_a_sign() {
    let cases = [
        ("7,(2),3\n4,5,6\n", GRID),
        ("7 2- 3\n4 5 6\n", GRID),
        ("(1.234,5);2\n3;0,5-\n", "-1234.5 2 / 3 -0.5"),
        ("1.234,(2)\n3,4\n", "1.234 -2 / 3 4"),
        ("7,(2)\n-4,5\n", "line 1, column 3: \"(2)\" may or may not be negative, since \"-4\" has a minus sign first"),
    ];
    assert_reads(cases, &ReadOptions::default());
    assert_eq!(notes(cases[0].0), "read numbers such as \"(2)\" as negative");
}

#[test]
fn a_stray_word_is_an_error_wherever_it_stands() {
    for (separator, word) in
        [" ", ",", "\t"].into_iter().flat_map(|s| ["x", "oops", "1O", "#REF!", "?"].map(|w| (s, w)))
    {
        for at in 0..9 {
            let mut cells = ["7", "2", "3", "4", "5", "6", "9", "8", "1"];
            cells[at] = word;
            let text = cells.chunks(3).map(|row| row.join(separator) + "\n").collect::<String>();
            let place = read_bytes(text.as_bytes(), &ReadOptions::default()).err().and_then(|error| error.place);
            assert_eq!(place, Some(Place { line: at / 3 + 1, column: at % 3 * 2 + 1 }), "{text:?}");
        }
    }
    for text in [
        "1.5;2\n2,5;3\n",
        "#..\n#.\n...\n",
        "oak ash\nelm oak ash\n",
        "oak,birch\noak,oak\nbir",
        "1 2\na b\n3 4\n",
        "$1 $2\n$3 $4\n",
    ] {
        assert!(read_bytes(text.as_bytes(), &ReadOptions::default()).is_err(), "{text:?}");
    }
}

#[test]
fn the_header_flag_overrules_each_guess_that_names_it() {
    let with = |header| ReadOptions { header: Some(header), ..Default::default() };
    let hints = |text: &str| -> Vec<Hint> {
        let notes = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap().notes;
        notes.into_iter().filter_map(|note| note.hint).collect()
    };
    let counting = "0,1,2\n1,2,0\n";
    let pandas = ",0,1\n0,5,6\n";
    assert!(hints(counting).contains(&Hint::RowAsHeader) && hints(pandas).contains(&Hint::HeaderAsRow));
    assert_reads([(counting, "1 2 0"), ("a b\nc d\n", "c d")], &with(true));
    assert_reads([("2 2\n", "line 1, column 1: no rows follow the header")], &with(true));
    assert_reads([(pandas, "_ 0 1 / 0 5 6"), (",\n1,2\n", "_ _ / 1 2")], &with(false));
}

#[test]
fn encodings_are_found_or_named() {
    let units = || "7\t\u{2212}2\t3\r\n4\t5\t6\r\n".encode_utf16();
    let (little, big): (Vec<_>, Vec<_>) =
        (units().flat_map(u16::to_le_bytes).collect(), units().flat_map(u16::to_be_bytes).collect());
    for bytes in [&little[..], &big, &[b"\xfe\xff", &big[..]].concat(), b"H\xf6he\n7\xa0-2 3\n4 5 6\n"] {
        assert_eq!(outcome(bytes, &ReadOptions::default()), GRID);
    }
    let late = [&b"1 2 3\n".repeat(500)[..], b"1\xa02 3\r4 5 6\n"].concat();
    assert_eq!(read_bytes(&late, &ReadOptions::default()).unwrap().shape(), [502, 3]);

    let named = |label: &str| ReadOptions { encoding: Some(label.into()), ..Default::default() };
    assert_eq!(outcome(b"\xc5\xe4\xbe\xe7\n", &named("CP949")), "토 양");
    assert!(outcome(b"1 2\n3 \xff\n", &named("utf-8")).starts_with("line 2, column 3"));
    assert!(outcome(b"1 2\n", &named("klingon")).contains("unknown encoding"));
}

#[test]
fn a_few_characters_are_enough_to_find_a_code_page() {
    let korean =
        ["논 밭\n밭 논\n", "물,땅\n땅,물\n", "벽 길\n", "상,중,하\n", "■□\n□■\n", "제목\n1 2\n", "１ ２\n３ ４\n"];
    let western =
        ["é#\n#é\n", "forêt,pré\n", "å ä\nö å\n", "–1 2\n3 –4\n", "“a”,“b”\n", "1\u{a0}2\u{a0}3\n4\u{a0}5\u{a0}6\n"];
    let japanese = ["標高,データ\nデータ,標高\n"];
    for (encoding, texts) in
        [(encoding_rs::EUC_KR, &korean[..]), (encoding_rs::WINDOWS_1252, &western), (encoding_rs::SHIFT_JIS, &japanese)]
    {
        for text in texts {
            let raster = read_bytes(&encoding.encode(text).0, &ReadOptions::default()).unwrap();
            assert_eq!(rows(&raster), outcome(text.as_bytes(), &ReadOptions::default()));
            assert!(raster.notes[0].text.contains(encoding.name()), "{text:?}");
            assert_eq!(raster.notes[0].hint, Some(Hint::OtherEncoding));
        }
    }
}

#[test]
fn a_title_in_a_guessed_code_page_costs_no_cell() {
    for (encoding, title) in [(encoding_rs::EUC_KR, "토양 적합도"), (encoding_rs::WINDOWS_1252, "Höhe über dem Meer")]
    {
        let text = format!("{title}\n{}", "10,2,3\n".repeat(3000));
        let raster = read_bytes(&encoding.encode(&text).0, &ReadOptions::default()).unwrap();
        assert_eq!(raster.shape(), [3000, 3]);
        assert_eq!(raster.notes[0].hint, Some(Hint::OtherEncoding));
    }
}

#[test]
fn one_edge_that_may_be_labels_draws_a_note() {
    let cases = [
        ("2019,2020,2021,2022\n76,57,46,25\n4,7,2,16\n", Some("as a row")),
        ("0,76,57\n1,4,7\n2,58,82\n3,9,1\n", Some("delete it if it is an index")),
        ("site,a,b\nnorth,1,2\nsouth,5,3\nAll,6,5\n", Some("remove it if it holds sums")),
        ("1,2,3,4\n5,6,7,8\n9,10,11,12\n", None),
        ("2,3,4,5\n9,1,7,8\n", None),
    ];
    for (text, ending) in cases {
        let notes = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap().notes;
        match ending {
            Some(ending) => assert!(notes.iter().any(|note| note.text.ends_with(ending)), "{text:?}: {notes:?}"),
            None => assert!(notes.is_empty(), "{text:?}: {notes:?}"),
        }
    }
}

#[test]
fn a_text_that_is_written_over_itself_keeps_its_form() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    let text = "y;500;510;520\r\n100;1,5;2;1\r\n110;0;4;3\r\n120;7;1;2\r\n";
    std::fs::write(&path, format!("{text}Source: survey\r\n")).unwrap();
    let notes = omino_io::write(&path, &omino_io::read(&path, &ReadOptions::default()).unwrap()).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    assert!(notes[0].text.ends_with("it no longer has the lines below the grid"), "{notes:?}");

    let path = folder.path().join("a.json");
    let text = "{\"grid\": [[1, 2], [3, 4]]}\n";
    std::fs::write(&path, text).unwrap();
    omino_io::write(&path, &omino_io::read(&path, &ReadOptions::default()).unwrap()).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_footnote_under_words_is_counted() {
    let text = "oak,ash,oak\nash,oak,ash\noak,oak,ash\nSource: survey\n";
    let raster = read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap();
    assert_eq!(raster.notes[0].text, r#"skipped 1 line below the grid, from "Source: survey""#);
}

#[test]
fn a_grid_prints_back_in_its_own_form() {
    let forms = [
        "1,5;2\r\n-0,25;4\r\n",
        "Yield,,\n,a,b\nnorth,1,\nsouth,3,4\n",
        "| a | b |\n|---|---|\n|1|2|\n|3|4|\n",
        "1,2,\n3,4,\n",
        "1,NA\n3,NA\n",
        "True False\nFalse True\n",
        "\"a,b\",c\nd,e\n",
    ];
    for text in forms {
        assert_eq!(read_bytes(text.as_bytes(), &ReadOptions::default()).unwrap().to_text(), text);
    }
}

#[test]
fn any_jumble_of_pieces_reads_or_fails_without_a_panic() {
    let pieces = [
        "0", "1", "2", "1,5", ",", ",", ";", "\t", " ", " ", "\n", "\n", "\n", "\r", "\"", "|", "|--|", "# ", "word",
        "NA", "é", "\u{a0}", "sep=", "```",
    ];
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..100_000 {
        let text: String = (0..rng.usize(..14)).map(|_| rng.choice(pieces).unwrap()).collect();
        let options =
            ReadOptions { header: rng.choice([None, Some(true), Some(false)]).unwrap(), ..Default::default() };
        let sound = std::panic::catch_unwind(|| match read_bytes(text.as_bytes(), &options) {
            Ok(raster) => raster.grid().is_ok() && raster.to_text().ends_with('\n'),
            Err(error) => error.place.is_some() || error.cause.contains("empty"),
        });
        assert!(sound.unwrap_or(false), "{text:?}");
    }
}
