//! Two elevation grids from the folder that OMINO_TEST_DATA names.
//!
//! The figures come from NumPy, by trying every fixed polyomino at every place and by cutting blocks top-down,
//! and from SciPy's `binary_fill_holes`.

use std::path::Path;

use serde_json::json;

use crate::{Run, command};

fn check(file: &str, best_4: i64, best_7: i64, count_6: &str, blocks: u64, [filled, holes]: [u64; 2]) {
    let folder = std::env::var_os("OMINO_TEST_DATA").expect("OMINO_TEST_DATA names the folder of real grids");
    let path = Path::new(&folder).join(file);
    let run = |args| Run::of(command(args).arg("--json").arg(&path).spawn().unwrap(), "").json();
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
