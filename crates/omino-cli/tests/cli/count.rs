//! `omino count`: sizes, lists, samples and inclusion counts.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use crate::{Run, command, omino};

/// Nodata cuts off the last cell, so no set of two holds it.
const CORNER: &str = "1 1 9\n1 9 1\n";

#[test]
fn known_counts() {
    let cases: Vec<Json> = serde_json::from_str(include_str!("counts.json")).unwrap();
    for case in cases {
        let flags = case["flags"].as_str().unwrap();
        let rows = case["grid"].as_str().unwrap();
        let run = omino(&format!("count - {flags} --json"), &rows.replace('/', "\n"));
        assert_eq!(run.json()["count"], case["count"], "{flags}");
    }
}

#[test]
fn a_size_is_a_number_or_a_range_or_any() {
    for (flags, count) in [("", 13), ("--size 2..3", 8), ("--size 3..", 5), ("--size ..2", 8), ("--size 5", 0)] {
        assert_eq!(omino(&format!("count --blank 2x2 {flags}"), "").output(), format!("{count}\n"), "{flags}");
    }
    assert_eq!(omino("count --blank 9x9", "").output(), "1980555831431088025753\n");
}

#[test]
fn by_size_gives_text_json_and_a_table() {
    let by_size = json!({ "count": "9", "by_size": { "2": "4", "3": "4", "4": "1" } });
    assert_eq!(omino("count --blank 2x2 --size 2..9 --by-size --json", "").json(), by_size);
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("sizes.csv");
    let run = Run::of(command("count --blank 1x2 --by-size --table").arg(&table).spawn().unwrap(), "");
    assert_eq!(run.output(), " size  count\n    1      2\n    2      1\ntotal      3\n");
    assert_eq!(std::fs::read_to_string(table).unwrap(), "size,count\n1,2\n2,1\n");
}

#[test]
fn a_list_holds_each_set_once() {
    let run = omino("count - --nodata 9 --size 2 --list", CORNER);
    assert_eq!(BTreeSet::from_iter(run.output().lines()), ["(0, 0) (0, 1)", "(0, 0) (1, 0)"].into());
    let run = omino("count - --nodata 9 --size 3 --list --json", CORNER);
    assert_eq!(run.json(), json!({ "cells": [[0, 0], [0, 1], [1, 0]] }));
    let all = omino("count --blank 3x3 --list", "");
    assert_eq!((all.output().lines().count(), BTreeSet::from_iter(all.output().lines()).len()), (218, 218));
    assert!(omino("count --blank 3x3 --list --limit 7", "").output().lines().eq(all.output().lines().take(7)));
}

#[test]
fn with_no_set_a_list_is_empty_and_a_sample_fails() {
    let run = omino("count - --nodata 9 --size 4 --list", CORNER);
    assert_eq!(run.output(), "");
    run.says(&["empty"]);
    omino("count - --nodata 9 --size 4 --sample 1", CORNER).fails(1, &["no region"]);
}

#[test]
fn the_noted_seed_repeats_a_sample() {
    let run = |flags: &str| omino(&format!("count --blank 4x4 --size 5 --json {flags}"), "");
    let first = run("--sample 30");
    let list = run("--list");
    assert_eq!(first.output().lines().filter(|line| list.output().contains(line)).count(), 30);
    let seed = first.stderr.split_whitespace().find_map(|word| word.parse::<u64>().ok()).unwrap();
    let again = run(&format!("--sample 30 --seed {seed}"));
    assert_eq!((again.output(), again.stderr.as_str()), (first.output(), ""));
    assert_ne!(run(&format!("--sample 30 --seed {}", seed + 1)).output(), first.output());
}

#[test]
fn inclusion_keeps_nodata_apart_from_zero() {
    const ARGS: &str = "count - --nodata 9 --size 2 --inclusion";
    let inclusion = json!({ "count": "2", "inclusion": [["2", "1", null], ["1", null, "0"]] });
    assert_eq!(omino(&format!("{ARGS} --json"), CORNER).json(), inclusion);
    assert_eq!(omino(ARGS, CORNER).output(), "2 1 NA\n1 NA 0\n");
    let folder = tempfile::tempdir().unwrap();
    for name in ["counts.tif", "counts.asc", "counts.csv", "counts.json", "counts.png"] {
        let path = folder.path().join(name);
        assert_eq!(Run::of(command(ARGS).arg("-o").arg(&path).spawn().unwrap(), CORNER).output(), "2\n");
        let shown = Run::of(command("show --json").arg(&path).spawn().unwrap(), "").json();
        assert_eq!([&shown["nodata_cells"], &shown["min"], &shown["sum"]], [&json!(2), &json!(0), &json!(4)], "{name}");
    }
}

#[test]
fn every_answer_has_a_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("picture.svg");
    for (flag, title) in [
        ("--by-size", "2 connected sets of 2 cells"),
        ("--list", "the first listed"),
        ("--sample 2", "a random"),
        ("--inclusion", "how many hold each cell"),
    ] {
        let mut command = command(&format!("count - --nodata 9 --size 2 {flag} --picture"));
        Run::of(command.arg(&path).spawn().unwrap(), CORNER).output();
        let svg = std::fs::read_to_string(&path).unwrap();
        assert!(svg.contains(title) && svg.contains("nodata"), "{flag}");
    }
}

#[test]
fn flags_that_do_not_go_together_are_named() {
    for (flags, phrases) in [
        ("--list --sample 2", ["--list", "--sample"]),
        ("--by-size --inclusion", ["--by-size", "--inclusion"]),
        ("--sample 2 --limit 1", ["--limit", "needs --list"]),
        ("--list --seed 1", ["--seed", "needs --sample"]),
        ("--table sizes.csv", ["--table", "needs --by-size"]),
        ("--list -o counts.npy", ["-o", "--inclusion"]),
        ("--size 3..2", ["3..2", "smaller"]),
        ("--size 0", ["--size", "at least 1"]),
    ] {
        omino(&format!("count --blank 2x2 {flags}"), "").fails(2, &phrases);
    }
}
