//! Budgets, targets, places, ranges of sizes and joint sites.

use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::{Run, command};

const HEADER: &str = "ncols 5\nnrows 1\nxllcorner 1000\nyllcorner 2000\ncellsize 100\nNODATA_value -1\n";

/// A folder of small layers.
struct Layers(TempDir);

impl Layers {
    fn new() -> Self {
        let layers = Self(tempfile::tempdir().unwrap());
        layers.write("values.asc", &format!("{HEADER}9 1 5 5 5\n"));
        layers.write("prices.asc", &format!("{HEADER}7 1 2 2 2\n"));
        layers.write("ends.asc", &format!("{HEADER}1 0 -1 2 0\n"));
        layers.write("shifted.asc", &format!("{}7 1 2 2 2\n", HEADER.replace("1000", "1050")));
        layers.write("ends.txt", "X..X.\n");
        layers.write("ends.geojson", r#"{"type": "MultiPoint", "coordinates": [[1050, 2050], [1350, 2050]]}"#);
        layers.write("far.geojson", r#"{"type": "Point", "coordinates": [5000, 5000]}"#);
        layers.write("remark.geojson", "// parks\n{}");
        layers.write("flat.geojson", "{\"type\": \"Polygon\",\n \"coordinates\": [[0, 0], [1, 1], [1, 0]]}");
        layers
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn best(&self, flags: &str) -> Run {
        Run::of(command(&format!("best values.asc {flags}")).current_dir(&self.0).spawn().unwrap(), "")
    }

    fn region(&self, flags: &str) -> Json {
        self.best(&format!("{flags} --json")).json()["regions"][0].take()
    }
}

#[test]
fn sizes_may_be_ranges_in_cells_or_on_the_ground() {
    let layers = Layers::new();
    for (flags, size) in [
        ("--size any", 5),
        ("--size 2..3", 3),
        ("--size ..4", 4),
        ("--size 2.. --minimize", 2),
        ("--area 1.5ha..3.5ha --cell-size 100m", 3),
        ("--area 1.5ha..3.5ha --cell-size 100m --minimize", 2),
    ] {
        assert_eq!(layers.region(flags)["size"], size, "{flags}");
    }
}

#[test]
fn a_straggling_region_draws_the_advice_that_suits_its_size() {
    let layers = Layers::new();
    layers.write("values.asc", &"1 ".repeat(100));
    for (flags, advice) in [("--size 100", "--shape-index 1.2"), ("--target 100", "a higher --compactness")] {
        let run = layers.best(flags);
        assert!(run.stderr.contains(advice), "{flags}: {}", run.stderr);
    }
}

#[test]
fn the_cost_stands_beside_the_budget_and_last_in_the_table() {
    let layers = Layers::new();
    let run = layers.best("--cost prices.asc --budget 8 --table out.csv");
    assert!(run.output().starts_with("sum 16 over 4 cells, proven optimal\ncost 7 of a budget of 8\n"), "{run:?}");
    let table = layers.read("out.csv");
    assert!(table.lines().zip([",stopped,cost", ",proof,7"]).all(|(line, end)| line.ends_with(end)), "{table}");
    assert_eq!(layers.region("--cost prices.asc:1 --size 2")["cost"], 8);
    assert_eq!(layers.region("--size 2").get("cost"), None);
}

#[test]
fn with_a_target_the_score_is_the_cost() {
    let layers = Layers::new();
    let run = layers.best("--cost prices.asc --target 9");
    assert!(run.output().starts_with("cost 4 over 2 cells, proven optimal\nsum 10 for a target of 9\n"), "{run:?}");
    let region = layers.region("--target 9 --edge-cost 2");
    assert_eq!([&region["sum"], &region["cost"], &region["score"]], [9, 1, 9]);
}

#[test]
fn a_place_is_a_cell_a_layer_or_shapes() {
    let layers = Layers::new();
    for places in [&["0,0", "(0,3)"][..], &["ends.asc"], &["ends.txt"], &["ends.geojson"], &["ends.asc", "0,3"]] {
        let flags = |flag: &str| places.iter().map(|place| format!(" {flag} {place}")).collect::<String>();
        assert_eq!(layers.region(&format!("--minimize {}", flags("--require")))["sum"], 20, "{places:?}");
        assert_eq!(layers.region(&format!("--size any {}", flags("--exclude")))["sum"], 6, "{places:?}");
    }
    let run = layers.best("--size any --exclude far.geojson");
    run.says(&["far.geojson marks no cell"]);
    assert!(run.output().starts_with("sum 25 "));
}

#[test]
fn the_picture_has_a_legend_for_the_places() {
    let layers = Layers::new();
    layers.best("--require 0,4 --exclude 0,0 --picture out.svg").output();
    let svg = layers.read("out.svg");
    assert!([">chosen<", ">required<", ">excluded<"].iter().all(|label| svg.contains(label)));
}

#[test]
fn sites_have_one_score_and_one_bound() {
    let layers = Layers::new();
    layers.write("values.asc", "1 5 9 9 5 1\n");
    let mut result = layers.best("--size 2 --sites 2 --json").json();
    assert_eq!(result["regions"].take().as_array().unwrap().len(), 2);
    let expected =
        json!({"edge_cost": 0, "timed_out": false, "regions": null, "score": 28, "bound": 28, "proven": true});
    assert_eq!(result.to_string(), expected.to_string());
    let run = layers.best("--size 2 --sites 2 --stats");
    assert!(run.output().starts_with("total score 28 for 2 sites, proven optimal"), "{run:?}");
    run.says(&["stopped: proof"]);
}

#[test]
fn a_condition_that_nothing_meets_is_named() {
    let layers = Layers::new();
    for (flags, phrase) in [
        ("--require ends.asc --cost prices.asc --budget 8", "costs at least 12, which is 4 over the budget of 8"),
        ("--require ends.asc --exclude 0,1", "column 3 apart from the one at row 0, column 0"),
        ("--require ends.asc --size ..3", "takes at least 4 cells"),
        ("--require 0,2 --cost ends.asc", "row 0, column 2 "),
        ("--require 0,2 --exclude 0,2", "is excluded"),
        ("--target 30", "5 short of the target"),
        ("--size 3 --sites 2", "need 6 cells"),
    ] {
        layers.best(flags).fails(1, &[phrase]);
    }
}

#[test]
fn flags_and_layers_that_cannot_work_are_refused() {
    let layers = Layers::new();
    for (flags, phrase) in [
        ("--cost prices.asc", "--budget"),
        ("--exclude 0,0", "--size"),
        ("--budget 5", "--cost"),
        ("--cost prices.asc --budget -1", "at least 0"),
        ("--cost prices.asc --budget 5 --target 5", "cannot be used with"),
        ("--target 5 --minimize", "cannot be used with"),
        ("--target nan", "finite"),
        ("--size 4..2", "from 4 to 2"),
        ("--size 2..3ha", "starts with one too"),
        ("--size 2 --sites 2 --top 2", "cannot be used with"),
        ("--size 2 --sites 2 --require 0,0", "cannot be used with"),
        ("--size 2 --sites 0", "at least 1"),
        ("--require 0,0 --top 2", "one region"),
        ("--require 1,0", "1,0 is outside the grid of 1 rows and 5 columns"),
        ("--require 1050.5,2050", "ROW,COL"),
        ("--require far.geojson", "from (5000, 5000) to (5000, 5000), and the grid has 1 by 5 cells from (1000, 2100)"),
        ("--require flat.geojson", "line 2, column 17: these are not the coordinates of a Polygon"),
        ("--require remark.geojson", "not valid GeoJSON: expected value at line 1"),
        ("--require ends.geojson:2", "no bands"),
        ("--require parks.gpkg", "ogr2ogr"),
        ("--require parks.dbf", "give its .shp"),
        ("--size 2 --cost shifted.asc", "from (1050, 2100) to (1550, 2000), and the grid has 1 by 5 cells from (1000,"),
        ("--size 2 --cost prices.asc:2", "1 band"),
        ("--size 2 --cost ends.txt", "symbols"),
        ("--size 2 --cost prices.asc -o prices.asc", "would replace it"),
        ("--require ends.geojson -o ./ends.geojson", "would replace it"),
    ] {
        layers.best(flags).fails(2, &[phrase]);
    }
}
