//! Each hint of the readers and writers reaches the user as a flag.

use std::fs;

use crate::{Run, command, omino};

const TWO_BANDS: &str = "crates/omino-io/tests/tiffs/lerc_two_bands.tif";
const ESRI: &str = "ncols 2\nnrows 1\ncellsize 1\n1 -9999\n";

fn show(bytes: &[u8], flags: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    Run::of(command(&format!("show {flags}")).arg(file.path()).spawn().unwrap(), "")
}

#[test]
fn a_guess_about_text_names_the_flag_that_picks_otherwise() {
    let cases: [(&[u8], &str); 11] = [
        (b"2 2\n1 2\n3 4\n", "as the shape; --header no reads it as a row"),
        (b",0,1\n0,5,6\n", "as column names; --header no reads it as a row"),
        (b",0,1\n0,5,6\n", "as row labels; --header no reads it as cells"),
        (b"0,1,2\n1,2,0\n", "as a row; --header yes takes it as column names"),
        (b"Yield,,\n1,2,3\n4,5,6\n", "; --header no reads rows from the first line"),
        (b"12\n34\n", "; --delimiter space reads each line as one number"),
        (b"5\n120\n7\n", "; --delimiter none reads each digit as a cell"),
        (b"1,234;2\n3;4\n", "; --decimal point makes it 1234"),
        (b"1.234;2\n3;4\n", "; if it separates thousands, pass --decimal comma"),
        (b"H\xf6he\n1 2 3\n", "read it as windows-1252; --encoding picks another"),
        (ESRI.as_bytes(), "; if it is nodata, pass --nodata=-9999"),
    ];
    for (text, phrase) in cases {
        let run = show(text, "--json");
        run.says(&[phrase]);
        assert!(run.json()["notes"].to_string().contains(phrase), "{run:?}");
    }
    show(b"1 2\n3 \xff\n", "--encoding utf-8").fails(2, &["not UTF-8 text; name its encoding with --encoding"]);
}

#[test]
fn the_parts_of_a_file_are_picked_by_flags() {
    omino(&format!("show {TWO_BANDS}"), "").fails(2, &["the file has 2 bands: pick one with --band N (from 1)"]);
    omino(&format!("show {TWO_BANDS} --band 3"), "").fails(2, &[".tif: --band is 3, but the file has 2 bands"]);
    omino("show - --frame 2", "1 2 3\n").fails(2, &["--frame is 2, but the file has 1 frame"]);
    omino("show crates/omino-io/tests/workbooks/sheets.xlsx", "").says(&["; --sheet picks another"]);
}

#[test]
fn a_hyperstack_asks_for_a_frame() {
    let description = b"ImageJ=1\nimages=4\nslices=2\nframes=2\n";
    let data_start = 8 + description.len() as u32;
    let directory_start = data_start + 4;
    let mut file = [b"II*\0", &directory_start.to_le_bytes()[..], description, &[1, 2, 3, 4], &[6, 0]].concat();
    // Width, height, bits, description, strip offset and strip size: each a tag, a type, a count and a value.
    let fields = [
        (256, 4, 1, 1),
        (257, 4, 1, 1),
        (258, 4, 1, 8),
        (270, 2, data_start - 8, 8),
        (273, 4, 1, data_start),
        (279, 4, 1, 1),
    ];
    for (tag, field_type, count, value) in fields {
        file.extend([tag | field_type << 16, count, value].map(u32::to_le_bytes).as_flattened());
    }
    file.extend([0; 4]);
    show(&file, "").fails(2, &["the file has 2 frames: pick one with --frame N (from 1)"]);
}

#[test]
fn limits_and_sizes_name_their_flags() {
    omino(&format!("show {TWO_BANDS} --band 1 --memory-limit 9"), "").fails(2, &["is 9 bytes (see --memory-limit)"]);
    omino("best - --area 1ha", "1 2 3\n").fails(2, &["known units; give one, as in --cell-size 30m"]);
    omino("label -", ESRI).says(&["square map units; --cell-size gives square metres"]);
    omino("show - --above 1", "ab\n").fails(2, &["--above and --below need numbers"]);
}

#[test]
fn a_written_file_says_which_flags_read_it_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt").display().to_string();
    omino(&format!("show - --nodata 2 -o {path}"), "1 2 3\n")
        .says(&["a.txt: the format cannot declare nodata; read it with --nodata=2"]);
    omino(&format!("show - --nodata $(x) -o {path}"), r#"[["a", "$(x)"]]"#).says(&["read it with --nodata='$(x)'"]);
    omino(&format!("show - -o {path}"), r#"[["west", "east"], ["a", "b"], ["b", "a"]]"#)
        .says(&["read it with --header no and --delimiter"]);
}
