//! Grids from the folder that OMINO_TEST_DATA names.
//!
//! The figures come from NumPy, by trying every fixed polyomino at every place and by cutting blocks top-down,
//! and from SciPy's `binary_fill_holes`. Those of compact sites are in `bench/compact_cases.json`.

use std::path::Path;

use serde_json::json;

use crate::{Run, command};

fn run_on(file: &str, args: &str) -> serde_json::Value {
    let folder = std::env::var_os("OMINO_TEST_DATA").expect("OMINO_TEST_DATA names the folder of real grids");
    let path = Path::new(&folder).join(file);
    Run::of(command(args).arg("--json").arg(&path).spawn().unwrap(), "").json()
}

fn check(file: &str, best_4: i64, best_7: i64, count_6: &str, blocks: u64, [filled, holes]: [u64; 2]) {
    let run = |args| run_on(file, args);
    for (args, sum) in [("best --size 4", best_4), ("best --size 7", best_7)] {
        let region = &run(args)["regions"][0];
        assert_eq!((region["sum"].as_i64(), region["proven"].as_bool()), (Some(sum), Some(true)), "{args}");
    }
    assert_eq!(run("count --size 6")["count"], count_6);
    assert_eq!(run("split --base 3")["blocks"], blocks);
    assert_eq!(run("fill --above 165"), json!({ "filled": filled, "holes": holes }));
}

#[test]
#[ignore = "needs OMINO_TEST_DATA"]
fn a_volcano_with_a_crater() {
    check("maungawhau.asc", 776, 1355, "1073624", 5153, [87, 1]);
}

#[test]
#[ignore = "needs OMINO_TEST_DATA"]
fn a_watershed_within_nodata() {
    check("hugo_site.asc", 6842, 11972, "416367", 2467, [0, 0]);
}

#[test]
#[ignore = "needs OMINO_TEST_DATA"]
fn compact_sites_agree_with_the_known_optima() {
    for (file, index, most_sides, optimum) in [
        ("frederick_scores.tif", 2.0, 256, 8992),
        ("zion_srtm.tif", 1.2, 153, 2_826_588),
        ("spdata_dem.tif", 1.2, 153, 988_116),
    ] {
        let result = run_on(file, &format!("best --size 1000 --shape-index {index} --gap 0.2% --time-limit none"));
        let field = |name: &str| result["regions"][0][name].as_f64().unwrap();
        assert!((field("sum")..=field("bound")).contains(&f64::from(optimum)), "{file}");
        assert!(field("bound") <= 1.002 * field("sum") && field("perimeter") <= f64::from(most_sides), "{file}");
    }
}
