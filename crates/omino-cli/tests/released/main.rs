//! The command of release 0.1.0, and the files that it wrote. DO NOT EDIT this folder: if a transcript stops passing,
//! so do users' scripts. Test what is added later elsewhere.
//!
//! Each transcript runs in a copy of `files`, where the names that start with `wrote` came from that release.
//!
//! | Line | Meaning |
//! |---|---|
//! | `$ omino ARGS [< FILE]` | Runs the command. The lines up to the next blank one are about this run. |
//! | `status N` | Its exit status, if that is not 0. |
//! | `quiet` | Standard error is empty. |
//! | `file NAME` | The lines after this one are about that file, in place of standard output. |
//! | `line TEXT` | These lines are the whole output. |
//! | `has TEXT` | The output holds this. |
//! | `json VALUE` | The output is these values, in any order. An object may have further fields, and `"*"` is any value. |
//! | `csv FIELDS` | The output is these rows. Further columns may follow. |

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

const OMINO: &str = env!("CARGO_BIN_EXE_omino");
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

macro_rules! transcripts {
    ($($(#[$condition:meta])? $name:ident),+) => {$(
        $(#[$condition])?
        #[test]
        fn $name() {
            replay(stringify!($name));
        }
    )+};
}

transcripts!(
    best,
    count,
    fill,
    label,
    split,
    shapes,
    reading,
    writing,
    written,
    judge,
    usage,
    #[cfg(unix)]
    check
);

/// The program that is being checked presses Ctrl-C, so that it comes while `omino` is at work.
#[cfg(unix)]
#[test]
fn ctrl_c_is_status_130() {
    let folder = copy_of_files();
    let output = run("omino check boj-14500 --threads 1 -- sh interrupt.sh", folder.path());
    assert_eq!(output.status.code(), Some(130), "{output:?}");
}

fn copy_of_files() -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in fs::read_dir(Path::new(HERE).join("files")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

fn run(line: &str, folder: &Path) -> Output {
    let (line, stdin) = match line.split_once(" < ") {
        Some((line, name)) => (line, File::open(folder.join(name)).unwrap().into()),
        None => (line, Stdio::null()),
    };
    let mut command = Command::new(OMINO);
    command.env("OMINO", OMINO);
    command.args(line.split_whitespace().skip(1)).current_dir(folder).stdin(stdin).output().unwrap()
}

fn replay(name: &str) {
    let transcript = fs::read_to_string(format!("{HERE}/transcripts/{name}.txt")).unwrap();
    let folder = copy_of_files();
    let mut runs = 0;
    for paragraph in transcript.split("\n\n").filter(|paragraph| !paragraph.starts_with('#')) {
        check_run(paragraph, folder.path());
        runs += 1;
    }
    assert!(runs > 0);
}

fn check_run(paragraph: &str, folder: &Path) {
    let mut sections = paragraph.split("\nfile ");
    let mut lines = sections.next().unwrap().lines();
    let command = lines.next().unwrap().strip_prefix("$ ").unwrap();
    let output = run(command, folder);
    let mut status = 0;
    let mut about_stdout = Vec::new();
    for line in lines {
        if let Some(number) = line.strip_prefix("status ") {
            status = number.parse().unwrap();
        } else if line == "quiet" {
            assert!(output.stderr.is_empty(), "{command}: {output:?}");
        } else {
            about_stdout.push(line);
        }
    }
    assert_eq!(output.status.code(), Some(status), "{command}: {output:?}");
    check_output(command, &output.stdout, &about_stdout);
    for section in sections {
        let lines = Vec::from_iter(section.lines());
        let bytes = fs::read(folder.join(lines[0])).unwrap_or_else(|error| panic!("{command}: {}: {error}", lines[0]));
        check_output(command, &bytes, &lines[1..]);
    }
}

fn check_output(command: &str, bytes: &[u8], expectations: &[&str]) {
    let text = String::from_utf8_lossy(bytes);
    let of_kind = |kind: &str| Vec::from_iter(expectations.iter().filter_map(|line| line.strip_prefix(kind)));
    let [lines, phrases, values, rows] = ["line ", "has ", "json ", "csv "].map(of_kind);
    assert_eq!(lines.len() + phrases.len() + values.len() + rows.len(), expectations.len(), "{command}: unknown line");

    if !lines.is_empty() {
        assert_eq!(Vec::from_iter(text.lines()), lines, "{command}");
    }
    for phrase in phrases {
        assert!(text.contains(phrase), "{command}: no {phrase} in {text}");
    }
    if !values.is_empty() {
        let found: Vec<Json> = serde_json::Deserializer::from_str(&text).into_iter().map(Result::unwrap).collect();
        assert_eq!(found.len(), values.len(), "{command}: {text}");
        for value in values {
            let released = serde_json::from_str(value).unwrap();
            assert!(found.iter().any(|found| covers(found, &released)), "{command}: no {value} in {text}");
        }
    }
    if !rows.is_empty() {
        assert_eq!(text.lines().count(), rows.len(), "{command}: {text}");
        for (found, released) in text.lines().zip(rows) {
            assert!(starts_with_fields(found, released), "{command}: expected {released}, got {found}");
        }
    }
}

/// Whether `found` says all that `released` does.
fn covers(found: &Json, released: &Json) -> bool {
    match (found, released) {
        (Json::Object(found), Json::Object(released)) => {
            released.iter().all(|(name, released)| match found.get(name) {
                // A ring may start at any of its corners.
                Some(found) if name == "coordinates" => corners(found) == corners(released),
                Some(found) => covers(found, released),
                None => false,
            })
        }
        (Json::Array(found), Json::Array(released)) => {
            found.len() == released.len() && found.iter().zip(released).all(|(found, released)| covers(found, released))
        }
        (Json::Number(found), Json::Number(released)) => same_field(&found.to_string(), &released.to_string()),
        _ => released == "*" || found == released,
    }
}

/// The distinct points of a geometry, sorted.
fn corners(coordinates: &Json) -> Vec<String> {
    let items = coordinates.as_array().unwrap();
    if let [Json::Number(x), Json::Number(y)] = &items[..] {
        return vec![format!("{:.6} {:.6}", x.as_f64().unwrap(), y.as_f64().unwrap())];
    }
    let mut points = Vec::from_iter(items.iter().flat_map(corners));
    points.sort();
    points.dedup();
    points
}

fn starts_with_fields(found: &str, released: &str) -> bool {
    let mut found = found.split(',');
    released.split(',').all(|released| found.next().is_some_and(|found| same_field(found, released)))
}

/// Integers and text must be the same. A float may differ in its last digits.
fn same_field(found: &str, released: &str) -> bool {
    match (found.parse::<f64>(), released.parse::<f64>()) {
        (Ok(found), Ok(float)) if released.contains(['.', 'e']) => (found - float).abs() <= 1e-12 * float.abs(),
        _ => found == released,
    }
}
