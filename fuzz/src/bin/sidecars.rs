//! The text that describes an image: `.aux.xml` and world files beside it, and a TIFF's own description and metadata.
#![no_main]

use std::fs;

use omino_fuzz::{assert_printable, assert_saves, options, read};
use omino_io::{Raster, ReadOptions};

const PAGES: usize = 4;
const DESCRIPTION: u16 = 270;
const GDAL_METADATA: u16 = 42112;
const NODATA: u16 = 42113;

/// Pages of one cell each, with `text` in a tag of the first.
fn tiff(tag: u16, text: &[u8]) -> Vec<u8> {
    let mut file = [b"II*\0", &(8 + text.len() as u32).to_le_bytes()[..], text].concat();
    for page in 0..PAGES {
        let mut entries: Vec<[u32; 4]> =
            [(256, 1), (257, 1), (258, 8), (273, page as u32), (279, 1)].map(|(tag, value)| [tag, 4, 1, value]).into();
        entries.extend((page == 0).then_some([tag.into(), 2, text.len() as u32, 8]));
        file.extend((entries.len() as u16).to_le_bytes());
        for [tag, kind, count, value] in entries {
            file.extend([tag | kind << 16, count, value].into_iter().flat_map(u32::to_le_bytes));
        }
        let next = if page + 1 == PAGES { 0 } else { file.len() as u32 + 4 };
        file.extend(next.to_le_bytes());
    }
    file
}

fn beside(name: &str, text: &[u8]) -> Option<Raster> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    omino_io::write(&path, &read(b"1 2\n3 4\n", &options())?).unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    omino_io::read(&path, &options()).inspect_err(|error| assert_printable(&error.to_string())).ok()
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let picked = ReadOptions { series: Some(1), band: Some(1), frame: Some(1), ..options() };
    let inside = [DESCRIPTION, GDAL_METADATA, NODATA].map(|tag| tiff(tag, text));
    let inside = inside.iter().filter_map(|file| read(file, &options()).or_else(|| read(file, &picked)));
    for raster in inside.chain(["a.png.aux.xml", "a.pgw"].into_iter().filter_map(|name| beside(name, text))) {
        for name in ["grid.tif", "grid.png"] {
            assert_saves(&raster, name);
        }
    }
});
