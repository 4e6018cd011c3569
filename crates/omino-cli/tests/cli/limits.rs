//! What `docs/limits.md` promises at and past each limit.

use crate::{Folder, omino};

const HUGE: usize = usize::MAX;

#[cfg(target_os = "linux")]
#[test]
fn jobs_past_a_limit_are_refused_within_4_gb() {
    for (args, phrase) in [
        ("count --blank 100000x100000".into(), "memory limit"),
        ("count --blank 1x2147483648".into(), "below 2^31"),
        ("count --blank 30x30".into(), "What would help"),
        (format!("count --blank 5x5 --sample {HUGE}"), "memory limit"),
        (format!("count --blank 5x5 {}", "--at-most 0=9 ".repeat(1001)), "up to 1000 quotas"),
        (format!("split examples/field.txt --base {HUGE}"), "below 2^31"),
        ("label examples/island.asc --memory-limit 10".into(), "memory limit"),
        ("shapes 25".into(), "from 1 to 24"),
        ("shapes 24 --picture unwritten.png".into(), "at most 5000"),
    ] {
        crate::under_ulimit("-v 4000000", &args).fails(2, &[phrase]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_allocation_that_the_system_refuses_is_no_crash() {
    let args = "count --blank 20000x20000 --size 3 --inclusion --memory-limit 1TiB";
    crate::under_ulimit("-v 2000000", args).fails(2, &["memory"]);
}

#[test]
fn headers_and_brackets_promise_nothing() {
    let header = "ncols 2000000\nnrows 2000000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n";
    omino("show -", header).fails(2, &["2000000"]);
    omino("show -", &"[".repeat(1_000_000)).fails(2, &["line 1"]);
}

#[test]
fn huge_regions_are_not_built_to_learn_that_they_do_not_fit() {
    for region in [format!("--size {HUGE}"), format!("--shape {HUGE}x{HUGE}"), "--shape disc:1e9".into()] {
        omino(&format!("best examples/field.txt {region}"), "").fails(1, &["no region"]);
    }
}

#[test]
fn a_huge_top_shares_its_time_among_the_regions_that_could_fit() {
    let found = omino(&format!("best - --size 9 --top {HUGE} --threads {HUGE} --json"), &"1 5 2 4 3 6\n".repeat(3));
    assert_eq!(found.json()["timed_out"], false);
}

#[test]
fn a_huge_top_ends_with_its_time() {
    let grid = format!("{}\n", "1 2 ".repeat(500)).repeat(1000);
    let run = omino("best - --size 1 --top 1000000 --time-limit 0 --json", &grid);
    assert_eq!(run.json()["timed_out"], true);
    run.says(&["of the 1000000 asked for", "time ran out"]);
}

#[test]
fn a_long_corridor_is_counted() {
    assert_eq!(omino("count --blank 1x200000", "").output(), "20000100000\n");
}

/// Only the cap on the whole process says this. A library's own check comes before it.
const CAP: &str = "and as much for the work";

fn npy(shape: &str, dtype: &str, cells: impl Iterator<Item = u8>) -> Vec<u8> {
    let header = format!("{:117}\n", format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}"));
    b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(header.bytes()).chain(cells).collect()
}

#[test]
fn every_command_foresees_its_memory_on_thin_wide_and_many_valued_grids() {
    let folder = Folder::new();
    let few = || (0..2_000_000u32).map(|index| (index.wrapping_mul(0x9e37_79b9) >> 30) as u8);
    folder.write("row.npy", npy("1, 2000000", "|u1", few()));
    folder.write("column.npy", npy("2000000, 1", "|u1", few()));
    folder.write("rod.npy", npy("500000, 2, 2", "|u1", few()));
    folder.write("many.npy", npy("800, 800", "<f4", (0..640_000).flat_map(|cell| (cell as f32).to_le_bytes())));
    folder.write(
        "holey.npy",
        npy("1001, 1001", "|u1", (0..1001 * 1001).map(|cell| u8::from(cell / 1001 % 2 == 0 || cell % 2 == 0))),
    );
    folder.write("lines.txt", "1\n".repeat(2_000_000));
    for grid in ["row.npy", "column.npy", "rod.npy", "many.npy", "holey.npy", "lines.txt"] {
        for job in [
            "show",
            "label --min-size 2",
            "label -o out.geojson",
            "measure --by value",
            "measure --properties perimeter,solidity --contacts out.csv",
            "sieve --min-size 3 --merge -o out.npy",
            "fill -o out.npy",
            "fill --why 0,0",
            "split",
            "count --size 3 --time-limit 0.1",
            "best --size 4 --time-limit 0",
            "best --size 30 --time-limit 0",
            "best --shape 1x30 --time-limit 0",
            "best --size 30 --shape-index 1.5 --time-limit 0",
            "best --size 3..9 --time-limit 0",
        ] {
            let run = folder.run(&format!("{job} {grid} --memory-limit 3MB"));
            assert!(matches!(run.status, Some(0..=2)) && !run.stderr.contains(CAP), "{job} {grid}: {}", run.stderr);
        }
    }
}

#[test]
fn what_no_step_foresees_meets_the_cap_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("rod.npy", npy("300000, 2, 2", "|u1", std::iter::repeat_n(1, 1_200_000)));
    folder.write("out.tif", "old");
    // Each slice gets a directory of its own.
    folder.run("show rod.npy -o out.tif --memory-limit 3MB").fails(2, &[CAP, "3000000 bytes", "--memory-limit"]);
    assert_eq!((folder.text("out.tif").as_str(), std::fs::read_dir(folder.0.path()).unwrap().count()), ("old", 2));
}

#[test]
fn a_generous_top_proves_the_regions_that_exist() {
    let row = |row: u32| (0..60).map(move |col| format!("{} ", (row * 60 + col).wrapping_mul(0x9e37_79b9) >> 26));
    let grid: String = (0..60).flat_map(|index| row(index).chain(["\n".into()])).collect();
    let found = omino("best - --size 12 --top 20000 --min-distance 50 --json", &grid).json();
    assert_eq!((&found["regions"][0]["proven"], &found["timed_out"]), (&true.into(), &false.into()));
}
