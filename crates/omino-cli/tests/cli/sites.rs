//! Choosing several sites, in units on the ground, and saving them.

use serde_json::{Value as Json, json};

use crate::omino;

const STRIP: &str = "9 9 8 8 1 7 7\n";
const BLOCKS: &str = "1 1 2 2 0\n1 9 2 7 0\n0 0 3 3 9\n0 0 3 3 9\n";

fn sums(flags: &str) -> Json {
    sums_on(STRIP, flags)
}

fn sums_on(grid: &str, flags: &str) -> Json {
    let result = omino(&format!("best - --json {flags}"), grid).json();
    result["regions"].as_array().unwrap().iter().map(|region| region["sum"].clone()).collect()
}

#[test]
fn sizes_and_distances_are_in_cells_or_on_the_ground() {
    assert_eq!(sums("--size 2 --top 3"), json!([18, 16, 14]));
    assert_eq!(sums("--size 2 --top 3 --min-distance 4"), json!([18, 14]));
    assert_eq!(sums("--area 101m2 --cell-size 10m --top 3 --min-distance 40m"), json!([18, 14]));
    omino("best - --size 2 --top 9", STRIP).says(&["3 regions of the 9"]);
}

#[test]
fn flags_that_cannot_work_are_refused() {
    for (flags, phrase) in [
        ("--area 5ha", "--cell-size"),
        ("--area 0ha --cell-size 1m", "above 0"),
        ("--size 2 --min-distance 5m", "--cell-size"),
        ("--size 2 --min-distance -1", "at least 0"),
        ("--size 2 --top 0", "at least 1"),
        ("--size 2 --compactness -1", "at least 0"),
        ("--size 2 --compactness 1 --edge-cost 1", "cannot be used with"),
        ("--size 2 --shape-index 0.9", "at least 1"),
        ("--size 2 --shape-index nan", "finite"),
        ("--shape T --shape-index 2", "cannot be used with"),
        ("--shape T --block 2", "cannot be used with"),
        ("--size 2 --block 0", "from 1"),
        ("--size 2 --block 1.5", "whole number"),
        ("--size 2 --block 0m --cell-size 1m", "above 0"),
        ("--size 2 --block 90m", "--cell-size"),
        ("--size 2 --gap 1", "write 1%"),
        ("--size 2 --gap -1%", "not negative"),
        ("--size 2 --gap 1%%", "such as 1%"),
        ("--size 2 --gap nan", "such as 1%"),
        ("--size 2 --table sites.xlsx", ".csv"),
        ("--size 2 -o sites.shp", ".geojson"),
        ("--size 2 -o absent/sites.geojson", "no such folder"),
    ] {
        omino(&format!("best - {flags}"), STRIP).fails(2, &[phrase]);
    }
    omino("show - -o grid.geojson", STRIP).fails(2, &["grid.geojson"]);
}

#[test]
fn sites_are_saved_as_ranks_outlines_and_a_table() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["ranks.csv", "sites.geojson", "sites.csv"].map(|name| folder.path().join(name));
    let mut command = crate::command("best - --size 2 --top 2 --min-distance 4");
    command.arg("-o").arg(&paths[0]).arg("-o").arg(&paths[1]).arg("--table").arg(&paths[2]);
    crate::Run::of(command.spawn().unwrap(), STRIP).output();
    let [ranks, outlines, table] = paths.map(|path| std::fs::read_to_string(path).unwrap());
    assert_eq!(ranks, "1,1,0,0,0,2,2\n");
    assert_eq!(table.lines().nth(2), Some("2,2,14,14,14,true,6,0.0,5.5,,,,7,1,proof"));
    let second = &serde_json::from_str::<Json>(&outlines).unwrap()["features"][1];
    assert_eq!(second["properties"]["rank"], 2);
    assert_eq!(second["geometry"]["coordinates"], json!([[[5, 0], [7, 0], [7, 1], [5, 1], [5, 0]]]));
}

#[test]
fn the_mean_the_shape_index_and_the_ending_follow_the_cells() {
    let result = omino("best - --size 4 --json", STRIP);
    assert!(result.output().ends_with("[0,3]],\"mean\":8.5,\"shape_index\":1.25,\"stopped\":\"proof\"}]}\n"));
    let text = omino("best - --size 4", STRIP);
    assert!(text.output().contains("mean 8.5, perimeter 10, shape index 1.25; stopped with a proof"));
}

#[test]
fn blocks_round_the_size_up_and_the_output_says_what_the_bound_covers() {
    for flags in ["--block 2", "--block 60m --cell-size 30m", "--block 31m --cell-size 30m"] {
        let run = omino(&format!("best - --size 5 --json {flags}"), BLOCKS);
        let region = &run.json()["regions"][0];
        assert_eq!([&region["size"], &region["sum"], &region["block"]], [8, 25, 2]);
        assert_eq!(run.stderr.contains("2 x 2 cells, 60 m wide"), flags.contains("31m"));
    }
    assert!(omino("best - --size 5 --block 2", BLOCKS).output().contains("optimal among regions of 2 x 2 blocks"));
}

#[test]
fn blocks_that_cannot_meet_the_conditions_are_named() {
    omino("best - --size 17 --block 2", BLOCKS).fails(1, &["5 aligned blocks of 2 x 2 cells"]);
    omino("best - --size 1 --block 18446744073709551615", BLOCKS).fails(1, &["1 aligned block of"]);
    omino("best - --size 12 --block 2 --shape-index 1", BLOCKS).fails(1, &["at least 16", "index of 1.15"]);
}

#[test]
fn a_shape_index_goes_with_the_other_conditions() {
    let grid = "9.5 9 9 9\n1 4 5 1\n0 1 3 -1\n";
    for (flags, expected) in [
        ("--shape-index 1.25", json!([36.5])),
        ("--shape-index 1.24", json!([27])),
        ("--shape-index 1.25 --edge-cost 5", json!([27])),
        ("--shape-index 1 --nodata 5", json!([23.5])),
        ("--shape-index 1 --minimize", json!([6])),
        ("--shape-index 1 --block 2 --top 3", json!([24, 23.5])),
        ("--shape-index 1.25 --top 2", json!([36.5, 13])),
        ("--shape-index 1.5 --minimize --nodata 3", json!([6])),
        ("--shape-index 1.5 --minimize --nodata 4 --connectivity 8", json!([3])),
    ] {
        assert_eq!(sums_on(grid, &format!("--size 4 {flags}")), expected, "{flags}");
    }
}

#[test]
fn no_region_is_status_1_and_no_time_to_find_one_is_status_2() {
    // Every square of 10 x 10 holds nodata.
    let grid = ("0 1 1 1 1 1 1 ".repeat(8) + "\n" + &("1 ".repeat(56) + "\n").repeat(6)).repeat(8);
    let flags = "best - --size 100 --shape-index 1 --nodata 0";
    omino(flags, &grid).fails(1, &["100 cells", "perimeter of at most 40"]);
    omino(&format!("{flags} --time-limit 0"), &grid).fails(2, &["time limit"]);
}

#[test]
fn more_time_is_advised_only_when_time_ran_out() {
    for (flag, stopped) in [("--gap 50%", "gap"), ("--time-limit 0", "time")] {
        let run = omino(&format!("best examples/valley.tif --area 200ha --shape-index 2 --json {flag}"), "");
        let result = run.json();
        assert_eq!(result["regions"][0]["stopped"], stopped);
        assert_eq!(result["timed_out"], stopped == "time");
        assert_eq!(run.stderr.contains("--time-limit"), stopped == "time", "{run:?}");
    }
}

#[test]
fn a_small_site_on_a_map_is_drawn_with_a_close_up_and_scale_bars() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.svg");
    let mut command = crate::command("best - --size 2 --cell-size 10m --picture");
    crate::Run::of(command.arg(&path).spawn().unwrap(), &("1 ".repeat(999) + "9\n")).output();
    let svg = std::fs::read_to_string(path).unwrap();
    assert!(["close-up, from cell (0, 982)", ">2 km<", ">50 m<"].iter().all(|text| svg.contains(text)), "{svg}");
}

#[test]
fn a_gap_that_looks_like_a_percentage_draws_a_note() {
    omino("best - --size 2 --gap 0.5", STRIP).says(&["is 50%", "write 0.5%"]);
    for gap in ["0.5%", "0.01", "0", "200%"] {
        let run = omino(&format!("best - --size 2 --gap {gap}"), STRIP);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    }
}

#[test]
fn statistics_go_to_standard_error_even_when_quiet() {
    let run = omino("best - --size 2 --top 2 --stats --json --quiet", STRIP);
    assert_eq!(run.json(), omino("best - --size 2 --top 2 --json", STRIP).json());
    run.says(&["site 2: ", "stopped: proof", "heuristics", "seconds  score  bound", "16     16  0.00%"]);
}

#[test]
fn a_straggling_region_draws_a_note_unless_its_shape_was_chosen() {
    let strand = "1 ".repeat(50) + "\n";
    omino("best - --size 49", &strand).says(&["3.57 times", "--shape-index"]);
    for flags in ["--size 25", "--shape 1x49", "--size 49 --shape-index 4"] {
        let run = omino(&format!("best - {flags}"), &strand);
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
    }
}
