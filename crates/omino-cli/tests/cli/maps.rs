//! Areas, outlines and sizes in units: on maps, and under a microscope.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::{Run, omino};

/// Runs the command in a folder that holds `map.tif`: the cells, with their top left corner and side, and GeoTIFF keys.
fn on_map(args: &str, cells: &[&[u8]], [x, y, side]: [f64; 3], keys: &[(u16, f64)]) -> (Run, Option<Json>) {
    let folder = tempfile::tempdir().unwrap();
    write_geotiff(&folder.path().join("map.tif"), cells, [x, y, side], keys);
    let run = Run::of(crate::command(args).current_dir(&folder).spawn().unwrap(), "");
    let outlines = fs::read(folder.path().join("out.geojson")).ok();
    (run, outlines.map(|text| serde_json::from_slice(&text).unwrap()))
}

fn write_geotiff(path: &Path, cells: &[&[u8]], [x, y, side]: [f64; 3], keys: &[(u16, f64)]) {
    const DOUBLES: u16 = 34736;
    let mut entries = vec![1, 1, 0, keys.len() as u16];
    for (index, &(id, value)) in keys.iter().enumerate() {
        let is_double = matches!(id, 2057..=2059 | 3078..);
        entries.extend(if is_double { [id, DOUBLES, 1, index as u16] } else { [id, 0, 1, value as u16] });
    }
    let mut file = [b"II*\0\0\0\0\0", &cells.concat()[..]].concat();
    let mut directory = Vec::new();
    let mut field = |tag: u16, kind: u16, count: usize, value: usize| {
        directory.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
        directory.extend([count as u32, value as u32].map(u32::to_le_bytes).as_flattened());
    };
    for (tag, value) in [(256, cells[0].len()), (257, cells.len()), (258, 8), (273, 8), (279, file.len() - 8)] {
        field(tag, 4, 1, value);
    }
    field(34735, 3, entries.len(), file.len());
    file.extend(entries.iter().flat_map(|short| short.to_le_bytes()));
    let values = keys.iter().map(|&(_, value)| value).collect();
    for (tag, doubles) in [(33550, vec![side, side, 0.0]), (33922, vec![0.0, 0.0, 0.0, x, y, 0.0]), (DOUBLES, values)] {
        field(tag, 12, doubles.len(), file.len());
        file.extend(doubles.iter().flat_map(|double| double.to_le_bytes()));
    }
    let start = file.len() as u32;
    file[4..8].copy_from_slice(&start.to_le_bytes());
    file.extend((directory.len() as u16 / 12).to_le_bytes());
    fs::write(path, [file, directory, vec![0; 4]].concat()).unwrap();
}

const DEGREES: &[(u16, f64)] = &[(1024, 2.0), (2048, 4326.0)];
const MERCATOR: &[(u16, f64)] = &[(1024, 1.0), (3072, 3395.0)];
const RADIUS: f64 = 6_371_007.181;
const SINUSOIDAL: &[(u16, f64)] = &[(1024, 1.0), (2057, RADIUS), (2058, RADIUS), (3075, 24.0), (3076, 9001.0)];
const POLAR: &[(u16, f64)] = &[(1024, 1.0), (2048, 4326.0), (3075, 15.0), (3076, 9001.0), (3081, 70.0)];
const RING: &[&[u8]] = &[&[1, 1, 1], &[1, 0, 1], &[1, 1, 1]];
/// Two slices of 2 x 3 cells, with regions of 4 cells and of 1.
const STACK: &str = "[[[1,1,0],[0,0,0]],[[1,1,0],[0,0,1]]]";

fn column(run: &Run, name: &str) -> Vec<f64> {
    run.json()["regions"].as_array().unwrap().iter().map(|region| region[name].as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    let is_close = |(found, expected): (&f64, &f64)| (found / expected - 1.0).abs() < 1e-4;
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(is_close), "{found:?} for {expected:?}");
}

fn rings(outlines: &Json) -> Vec<Vec<[f64; 2]>> {
    serde_json::from_value(outlines["features"][0]["geometry"]["coordinates"].clone()).unwrap()
}

#[test]
fn mercator_areas_are_the_grounds() {
    let at_60_north = [0.0, 8_362_698.55 + 150.0, 100.0];
    // A cell there is 50.126 m each way.
    for command in ["label map.tif --json", "best map.tif --area 2ha --json"] {
        let (run, _) = on_map(command, RING, at_60_north, MERCATOR);
        assert_close(&column(&run, "area"), &[8.0 * 2512.61]);
    }
    on_map("label map.tif", RING, at_60_north, MERCATOR).0.says(&["the map's own reach 3.98 times"]);
}

#[test]
fn a_wide_grid_in_degrees_has_areas_and_limits_but_no_one_cell_size() {
    let run = |args| on_map(args, &[&[1], &[0], &[1]], [0.0, 90.0, 30.0], DEGREES).0;
    // A twelfth of the zones of WGS 84 from 60 to 90 degrees, and from 0 to 30.
    assert_close(&column(&run("label map.tif --json"), "area"), &[2.867_988e12, 1.059_069e13]);
    assert_eq!(column(&run("label map.tif --min-size 3000000km2 --json"), "y"), [15.0]);
    assert_eq!(column(&run("label map.tif --max-size 3000000km2 --json"), "y"), [75.0]);
    run("best map.tif --area 1km2").fails(2, &["more than 5%"]);
    run("fill map.tif --max-size 1km2").fails(2, &["more than 5%"]);
}

#[test]
fn a_wrapped_centroid_stays_on_the_map() {
    let cells: &[&[u8]] = &[&[0, 0, 0, 0, 0, 0, 0, 1], &[1, 1, 0, 0, 0, 0, 0, 1], &[0, 0, 0, 0, 0, 0, 0, 1]];
    let (run, _) = on_map("label map.tif --wrap col --json", cells, [-180.0, 60.0, 45.0], DEGREES);
    assert!((-180.0..-170.0).contains(&column(&run, "x")[0]), "{run:?}");
}

#[test]
fn outlines_in_a_crs_with_no_name_are_in_longitude_and_latitude() {
    let (run, outlines) = on_map("label map.tif -o out.geojson", RING, [1e6, 5e6, 500.0], SINUSOIDAL);
    run.says(&["in longitude and latitude"]);
    let outlines = outlines.unwrap();
    assert_eq!(outlines["crs"]["properties"]["name"], "urn:ogc:def:crs:OGC:1.3:CRS84");
    let rings = rings(&outlines);
    let latitude = 5e6 / RADIUS;
    assert_close(&rings[0][0], &[(1e6 / RADIUS / latitude.cos()).to_degrees(), latitude.to_degrees()]);
    let turning = |ring: &Vec<[f64; 2]>| {
        let twice_the_area: f64 = ring.windows(2).map(|side| side[0][0] * side[1][1] - side[1][0] * side[0][1]).sum();
        (ring.len(), twice_the_area.signum())
    };
    assert_eq!(Vec::from_iter(rings.iter().map(turning)), [(13, 1.0), (5, -1.0)]);
}

#[test]
fn an_outline_runs_on_across_the_180th_meridian() {
    let (_, outlines) = on_map("label map.tif -o out.geojson", RING, [-1500.0, 2e6, 1000.0], POLAR);
    let points = rings(&outlines.unwrap()).concat();
    assert!(points.iter().all(|point| (point[0] - points[0][0]).abs() < 1.0 && point[0].abs() > 179.0), "{points:?}");
}

#[test]
fn an_outline_round_a_pole_stays_on_its_map_which_is_spelled_out() {
    let (run, outlines) = on_map("label map.tif -o out.geojson", RING, [-1500.0, 1500.0, 1000.0], POLAR);
    run.says(&["in the grid's CRS"]);
    let outlines = outlines.unwrap();
    assert!(outlines["crs"]["properties"]["name"].as_str().unwrap().contains("Polar_Stereographic"));
    assert_eq!(rings(&outlines)[0][0], [-1500.0, 1500.0]);
}

#[test]
fn a_cell_size_gives_volumes() {
    let areas = |flags: &str| column(&omino(&format!("label - --json {flags}"), STACK), "area");
    assert_eq!(areas("--cell-size 2m"), [32.0, 8.0]);
    assert_eq!(areas("--cell-size 2um,0.5um,0.5um"), [2.0, 0.5]);
    assert_eq!(areas("--cell-size 2,0.5,0.5um --min-size 2um3"), [2.0]);
    assert_eq!(areas("--cell-size 1mm --max-size 3.9mm3"), [1.0]);
    omino("label - --cell-size 1um", STACK).says(&["volumes, in um3"]);
    omino("label - --cell-size 1um,2um", STACK).fails(2, &["--cell-size", "3 axes"]);
    omino("label - --cell-size 1um --min-size 2um2", STACK).fails(2, &["is a volume"]);
    omino("label - --min-size 2um3", STACK).fails(2, &["--cell-size"]);
}

#[test]
fn show_gives_the_calibration() {
    let flags = "show - --cell-size 2um,0.5um,0.25um";
    assert!(omino(flags, STACK).output().contains("cell size  0.25 um wide, 0.5 um high, 2 um deep"));
    let shown = omino(&format!("{flags} --json"), STACK).json();
    assert_eq!(shown["calibration"], json!({ "spacing": [2.0, 0.5, 0.25], "unit": "um" }));
}

#[test]
fn every_size_and_length_takes_a_unit() {
    const GRID: &str = "1 1 1 1 1 2\n1 0 1 0 1 3\n1 1 1 0 1 4\n5 1 1 1 1 9\n";
    for (in_units, in_cells) in [
        ("best - --size 250um2", "best - --size 3"),
        ("best - --shape disc:10um 20umx0.03mm", "best - --shape disc:1 2x3"),
        ("best - --area 400um2 --block 20um", "best - --size 4 --block 2"),
        ("best - --size 1 --top 2 --min-distance 25000nm", "best - --size 1 --top 2 --min-distance 2.5"),
        ("fill - --max-size 199um2", "fill - --max-size 1"),
        ("label - --min-size 101um2", "label - --min-size 2"),
        ("count - --size 150um2..350um2 --at-most 0=150um2", "count - --size 2..3 --at-most 0=1"),
        ("split - --min-block 15um --max-block 39um", "split - --min-block 2 --max-block 3"),
    ] {
        let answer = |command| omino(&format!("{command} --cell-size 10um --threads 1 --json"), GRID).json();
        assert_eq!(answer(in_units), answer(in_cells), "{in_units}");
    }
    assert!(omino("best - --size 2 --cell-size 10um", GRID).output().contains("area 200 um2"));
}
