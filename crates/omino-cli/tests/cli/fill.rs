//! `omino fill`: limits, axes, outlines and `--why`.

use std::fs;

use serde_json::{Value as Json, json};

use crate::omino;

const ROOMS: &str = "\
aaaaaaaabaaaa
a.a..aa.ba..a
aaaaaaaabaa.a
";

#[test]
fn why_has_five_answers() {
    for (cell, words, why, detail, expected) in [
        ("1,1", "(1, 1) is filled with a", "filled", "value", json!("a")),
        ("1,3", "2 cells, which is above --max-size", "too_large", "size", json!(2)),
        ("1,7", "several values", "several_values", "cell", json!([1, 7])),
        ("1,10", "(1, 10) (1, 11) (2, 11)", "open", "path", json!([[1, 10], [1, 11], [2, 11]])),
        ("0,8", "not background: it is b", "not_background", "value", json!("b")),
    ] {
        let args = format!("fill - --max-size 1 --why {cell}");
        let text = omino(&args, ROOMS);
        assert!(text.output().contains(words) && !text.output().contains("aaa"), "{text:?}");
        let answer = omino(&format!("{args} --json"), ROOMS).json();
        assert_eq!([&answer["why"], &answer[detail], &answer["filled"]], [&json!(why), &expected, &json!(1)]);
    }
}

#[test]
fn a_long_path_is_given_by_its_turns() {
    let wall = "#".repeat(40);
    let corridor = ".".repeat(38);
    let run = omino("fill - --why 1,1", &format!("{wall}##\n#{corridor}.##\n{}.##\n", &wall[1..]));
    assert!(run.output().ends_with(": (1, 1) (1, 39) (2, 39)\n"), "{run:?}");
}

#[test]
fn why_needs_a_cell_of_the_grid() {
    for (cell, phrase) in [("3,0", "(2, 12)"), ("1", "(row, col)"), ("0,0,0", "(row, col)"), ("-1,2", "ROW,COL")] {
        omino(&format!("fill - --why {cell}"), ROOMS).fails(2, &[phrase]);
    }
}

#[test]
fn a_wrapped_axis_has_no_border() {
    let band = "###\n...\n###\n";
    let filled = |flags| omino(&format!("fill - --json {flags}"), band).json()["filled"].clone();
    assert_eq!(["--wrap row", "--wrap col", "--wrap 0 --wrap 1 --max-size 3"].map(filled), [0, 3, 3]);
    omino("fill - --wrap row --wrap col", band).fails(2, &["size"]);
}

#[test]
fn slices_take_the_connectivities_of_a_plane() {
    let diamonds = "[[[0,1,0],[1,0,1],[0,1,0]],[[0,1,0],[1,0,1],[0,1,0]]]";
    let filled = |n| omino(&format!("fill - --json --per-slice --connectivity {n}"), diamonds).json()["filled"].clone();
    assert_eq!([4, 6, 8, 26].map(filled), [2, 2, 0, 0]);
}

#[test]
fn holes_are_saved_as_outlines_with_their_new_values() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("holes.geojson");
    omino(&format!("fill - --with X -o {}", path.display()), ROOMS).output();
    let outlines: Json = serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    let summary = |hole: &Json| json!([hole["properties"]["value"], hole["properties"]["size"]]);
    let holes: Json = outlines["features"].as_array().unwrap().iter().map(summary).collect();
    assert_eq!(holes, json!([["X", 1], ["X", 2], ["X", 1]]));
}
