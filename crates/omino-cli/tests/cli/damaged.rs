//! Cut and damaged binary files: each is read, or refused in one line.

use std::fs;
use std::path::Path;

use crate::{ROOT, Run, command};

const WORKBOOKS: &str = "crates/omino-io/tests/workbooks";

fn show(path: &Path, flags: &str) -> Run {
    Run::of(command(&format!("show {flags}")).arg(path).spawn().unwrap(), "")
}

#[track_caller]
fn assert_refused(run: &Run, phrase: &str) {
    run.fails(2, &[phrase]);
    assert!(run.stderr.starts_with("error: ") && run.stderr.lines().count() == 1, "{run:?}");
}

#[test]
fn cut_files_are_refused_and_changed_ones_never_crash() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for name in ["grid.npy", "grid.png", "grid.tif", "sheets.xlsx"] {
        let path = folder.path().join(name);
        if fs::copy(Path::new(ROOT).join(WORKBOOKS).join(name), &path).is_err() {
            Run::of(command("show - -o").arg(&path).spawn().unwrap(), "1 2 3\n4 5 600\n").output();
        }
        let whole = fs::read(&path).unwrap();
        let intact = show(&path, "");
        for _ in 0..25 {
            fs::write(&path, &whole[..rng.usize(8..whole.len())]).unwrap();
            assert_refused(&show(&path, ""), name);

            let mut changed = whole.clone();
            changed[rng.usize(8..whole.len())] ^= rng.u8(1..);
            fs::write(&path, changed).unwrap();
            let run = show(&path, "");
            if run.status != Some(0) {
                assert_refused(&run, name);
            } else if name.ends_with("png") || name.ends_with("xlsx") {
                assert_eq!(run.stdout, intact.output(), "checksums cover the cells");
            }
        }
    }
}

#[test]
fn a_panic_in_a_decoder_is_not_shown() {
    let run = show(&Path::new(WORKBOOKS).join("brackets.xlsx"), "");
    // The panic is an overflow, which a release build does not check for.
    if cfg!(debug_assertions) {
        assert_refused(&run, "damaged");
    } else {
        run.output();
    }
}

#[test]
fn the_memory_limit_covers_shared_strings() {
    let path = Path::new(WORKBOOKS).join("strings.xlsx");
    assert_refused(&show(&path, "--memory-limit 1M"), "sharedstrings.xml");
    show(&path, "--memory-limit 100M").output();
}
