//! What must hold of any input, and of any grid that is read from one.

use omino::Value;
use omino::unstable::Summary;
use omino_io::{Raster, ReadOptions};

/// Options under which a false claim of size is refused at once.
pub fn options() -> ReadOptions {
    ReadOptions { memory_limit: Some(1 << 18), threads: Some(1), ..ReadOptions::default() }
}

/// The grid, if the input is one. What is said about it must be safe to print, and the operations must take it.
pub fn read(bytes: &[u8], options: &ReadOptions) -> Option<Raster> {
    let raster = omino_io::read_bytes(bytes, options).inspect_err(|error| assert_printable(&error.to_string())).ok()?;
    for note in &raster.notes {
        assert_printable(&note.text);
    }
    let grid = raster.grid().expect("the operations take every grid that is read");
    assert!(Summary::of(&grid).nodata_cells <= raster.cells.values().count() as u64);
    assert_measures(&raster.ground(None).unwrap(), raster.shape());
    Some(raster)
}

/// Sizes and areas are real or absent, and what is said of them is safe to print.
pub fn assert_measures(ground: &omino_io::Ground, shape: &[usize]) {
    match ground.cell_size() {
        Ok(size) => assert!((size.height * size.width).is_normal()),
        Err(error) => assert_printable(&error.to_string()),
    }
    if let Some(note) = ground.area_note() {
        assert_printable(&note.text);
    }
    if !shape.contains(&0) {
        assert!(ground.area_of_cells(&[[0, 0]]).is_none_or(|area| area >= 0.0));
    }
}

/// A message is one line, and cannot steer a terminal.
pub fn assert_printable(message: &str) {
    assert!(!message.is_empty() && !message.contains(char::is_control), "{message:?}");
}

/// The number or the symbol in a cell.
#[derive(Debug, PartialEq)]
pub enum Cell {
    Nodata,
    Number(Value),
    Symbol(String),
}

/// The shape and the cells, whatever type holds them.
pub fn content(raster: &Raster) -> (&[usize], Vec<Cell>) {
    let cell = |index| match raster.get(omino::ndarray::Dimension::slice(&index)) {
        None => Cell::Nodata,
        Some(code) if raster.symbols.is_some() => Cell::Symbol(raster.text_of(code)),
        Some(number) => Cell::Number(number),
    };
    (raster.shape(), omino::ndarray::indices(raster.shape()).into_iter().map(cell).collect())
}

/// Unless a reading warns of a guess, a grid that is printed in its own form reads as itself.
pub fn assert_prints_back(raster: &Raster, options: &ReadOptions) {
    let is_sure = |raster: &Raster| raster.notes.iter().all(|note| note.text.ends_with("as nodata"));
    if is_sure(raster) {
        let text = raster.to_text();
        let back = omino_io::read_bytes(text.as_bytes(), options).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert!(!is_sure(&back) || content(&back) == content(raster), "{text:?} reads as {:?}", content(&back));
    }
}

/// Saves a grid under `name`. Unless that is refused, the file must read as the same cells, and is returned.
pub fn assert_saves(raster: &Raster, name: &str) -> Option<Raster> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    omino_io::write(&path, raster).ok()?;
    let mut back = omino_io::read(&path, &ReadOptions::default()).unwrap();
    back.nodata = back.nodata.or(raster.nodata);
    assert_eq!(content(&back), content(raster));
    Some(back)
}
