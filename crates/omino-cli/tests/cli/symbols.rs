//! Whatever a symbol or an argument holds, it stays text.

use std::fs;

use crate::{Run, command, omino};

fn has_controls(text: &str) -> bool {
    text.contains(|character: char| character.is_control() && character != '\n')
}

#[test]
fn json_holds_no_control_character() {
    let symbol = "a\u{1b}\u{7f}\u{9b}£";
    let grid = r#"[["a\u001b\u007f\u009b£", "b"], ["b", "b"]]"#;
    for args in ["show -", "label - --background b", "split -", "fill - --background b --why 0,0"] {
        let run = omino(&format!("{args} --json"), grid);
        assert!(!has_controls(run.output()), "{run:?}");
        assert!(run.json().to_string().contains(&serde_json::json!(symbol).to_string()), "{run:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    let outlines = folder.path().join("a.geojson");
    omino(&format!("label - --background b -o {}", outlines.display()), grid).output();
    assert!(!has_controls(&fs::read_to_string(outlines).unwrap()));
}

#[test]
fn usage_errors_hold_no_control_character() {
    let word = "a\u{1b}[2J\u{9b}\u{7f}\r\n\tb";
    let flag = format!("--{word}");
    let lines: [&[&str]; 5] = [
        &[word],
        &["show", "-", &flag],
        &["show", "-", word],
        &["split", "-", "--base", word],
        &["show", "-", "--decimal", word],
    ];
    for args in lines {
        let run = Run::of(command("").args(args).spawn().unwrap(), "");
        run.fails(2, &[r"a\u{1b}[2J\u{9b}\u{7f}\r\n\tb"]);
        assert!(!has_controls(&run.stderr), "{run:?}");
    }
}

#[test]
fn a_very_long_symbol_goes_through_every_command_and_picture() {
    let long = "x".repeat(70_000);
    let grid = format!("{long} b b\nb a b\nb b b\n");
    let folder = tempfile::tempdir().unwrap();
    for args in ["show", "split", "label --background a", "fill --background a --with b --why 0,0", "count --size 2"] {
        for picture in ["a.png", "a.svg"] {
            let picture = folder.path().join(picture);
            omino(&format!("{args} - --picture {}", picture.display()), &grid).output();
            assert!(fs::metadata(picture).unwrap().len() < 200_000, "{args}");
        }
    }
    assert!(omino("split -", &grid).output().contains(&format!("  {long}: 1\n")));
    omino(&format!("count - --size 1 --at-least {long}y=1"), &grid).says(&["did you mean"]);
}

#[test]
fn a_table_guards_formulas_but_not_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("table.csv");
    let values = |grid: &str| {
        omino(&format!("label - --background none --table {}", table.display()), grid).output();
        let text = fs::read_to_string(&table).unwrap();
        text.lines().skip(1).map(|line| line.split(',').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(values("-1.5 -inf 2\n"), ["-1.5", "-inf", "2"]);
    assert_eq!(values("=1+1 @x oak\n"), ["'=1+1", "'@x", "oak"]);
}
