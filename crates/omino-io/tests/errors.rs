//! What a caller can tell from an error without reading it.

use std::fs;
use std::sync::atomic::{AtomicIsize, Ordering};

use omino_io::{Cancel, ErrorKind, Hint, Output, Part, ReadOptions, read, read_bytes, write};

#[test]
fn each_fault_has_its_kind() {
    let plain = ReadOptions::default();
    let kind = |bytes: &[u8], options: &ReadOptions| read_bytes(bytes, options).unwrap_err().kind;
    assert_eq!(read("no such file.txt", &plain).unwrap_err().kind, ErrorKind::Missing);
    assert_eq!(kind(b"GIF89a", &plain), ErrorKind::Unsupported);
    assert_eq!(kind(b"1 2\n3\n", &plain), ErrorKind::Malformed);
    assert_eq!(kind(include_bytes!("tiffs/lerc_two_bands.tif"), &plain), ErrorKind::Ambiguous);
    let small = ReadOptions { memory_limit: Some(1), ..plain.clone() };
    assert_eq!(kind(include_bytes!("tiffs/zstd_strips.tif"), &small), ErrorKind::TooLarge);
    let klingon = ReadOptions { encoding: Some("klingon".into()), ..plain };
    assert_eq!(kind(b"1 2\n", &klingon), ErrorKind::InvalidOption);
}

#[test]
fn a_part_that_the_file_lacks_is_in_the_hint() {
    let error = read_bytes(b"1 2 3\n", &ReadOptions { band: Some(2), ..Default::default() }).unwrap_err();
    assert_eq!((error.kind, error.hint), (ErrorKind::Missing, Some(Hint::OutOfRange(Part::Band, 2))));
}

/// Asks to stop as soon as there is a temporary file.
struct Impatient {
    holds: AtomicIsize,
    releases: AtomicIsize,
}

impl Cancel for Impatient {
    fn is_requested(&self) -> bool {
        self.holds.load(Ordering::Relaxed) > 0
    }

    fn hold(&self) {
        self.holds.fetch_add(1, Ordering::Relaxed);
    }

    fn release(&self) {
        self.releases.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_cancelled_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    fs::write(&path, "old").unwrap();
    let raster = read_bytes(b"1 2 3\n", &ReadOptions::default()).unwrap();
    let cancel = Impatient { holds: 0.into(), releases: 0.into() };

    let error = write(Output { path: path.clone(), cancel: &cancel }, &raster).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Cancelled);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!([cancel.holds.into_inner(), cancel.releases.into_inner()], [1, 1]);
}
