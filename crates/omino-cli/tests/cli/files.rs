//! `show`, `-o`, `--picture` and the generated manuals.

use std::fs;

use serde_json::json;

use crate::omino;

#[test]
fn every_format_gives_the_grid_back() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["txt", "csv", "tsv", "json", "asc", "npy", "nii", "nii.gz", "png", "tif"] {
        let path = folder.path().join("grid").with_extension(extension);
        omino(&format!("show - -o {}", path.display()), "1 20 3\n4 5 100\n").output();
        let shown = omino(&format!("show {} --json", path.display()), "").json();
        assert_eq!(
            [&shown["shape"], &shown["min"], &shown["max"], &shown["sum"]],
            [&json!([2, 3]), &json!(1), &json!(100), &json!(133)]
        );
    }
}

#[test]
fn results_keep_their_place_on_the_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.tif").display().to_string();
    let source = omino("show examples/island.asc --json", "").json();
    for (command, nodata) in [
        ("best --size 4", json!(0)),
        ("split", json!(0)),
        ("label", json!(0)),
        ("fill --with 1", source["nodata"].clone()),
    ] {
        omino(&format!("{command} examples/island.asc -o {path}"), "").output();
        let result = omino(&format!("show {path} --json"), "").json();
        assert_eq!(
            [&result["shape"], &result["transform"], &result["nodata"]],
            [&source["shape"], &source["transform"], &nodata]
        );
    }
}

#[test]
fn ids_count_from_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ids.csv");
    for (command, expected) in [("best --size 2", "0,0,1\n0,0,1\n"), ("split", "1,1,2\n1,1,3\n")] {
        omino(&format!("{command} - -o {}", path.display()), "1 1 5\n1 1 6\n").output();
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
    }
}

#[test]
fn every_command_draws_both_kinds_of_picture() {
    let folder = tempfile::tempdir().unwrap();
    for (index, command) in ["show", "best --size 2", "count --size 2", "fill", "split"].into_iter().enumerate() {
        let [png, svg] = ["png", "svg"].map(|extension| folder.path().join(format!("{index}.{extension}")));
        omino(&format!("{command} - --picture {} --picture {}", png.display(), svg.display()), "7 7 7\n7 0 7\n7 7 7\n")
            .output();
        assert!(fs::read(png).unwrap().starts_with(b"\x89PNG"));
        assert!(fs::read_to_string(svg).unwrap().matches(">7</text>").count() >= 8);
    }
}

#[test]
fn an_ambiguous_mark_names_the_flag_that_settles_it() {
    let text = "1,500;2,250\n3,000;4,250\n";
    omino("show -", text).says(&["--decimal point"]);
    let sum = |mark| omino(&format!("show - --json --decimal {mark}"), text).json()["sum"].clone();
    assert_eq!([sum("comma"), sum("point")], [json!(11), json!(11000)]);
}

#[test]
fn a_wrong_extension_is_refused_before_reading() {
    omino("best absent.txt --size 4 -o sites.jpg", "").fails(2, &["sites.jpg", ".tif"]);
    omino("show absent.txt --picture map.tif", "").fails(2, &[".png or .svg"]);
}

#[test]
fn two_outputs_with_one_path_are_refused_before_reading() {
    for args in [
        "best --size 2 --table a.csv -o a.csv",
        "label --table a.csv -o docs/../a.csv",
        "fill -o a.png --picture ./a.png",
        "split -o a.tif -o a.tif",
        "show --picture a.svg --picture a.svg",
    ] {
        omino(&format!("{args} absent.txt"), "").fails(2, &["two outputs"]);
    }
}

#[test]
fn the_manuals_name_each_command_s_flags() {
    for args in ["completions bash", "completions zsh", "completions fish", "man"] {
        let manual = omino(args, "").output().replace("\\-", "-");
        assert!(["symmetry", "at-least", "min-block"].iter().all(|flag| manual.contains(flag)), "{args}");
    }
}
