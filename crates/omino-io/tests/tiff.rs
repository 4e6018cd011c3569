//! TIFF files in the codecs that omino does not write, as GDAL writes them. `tiffs/make.py` makes them.

use omino::Value;
use omino_io::{Raster, ReadOptions, read};

const ROWS: usize = 20;
const COLS: usize = 37;

fn fixture(name: &str, band: Option<usize>) -> Raster {
    let path = format!("{}/tests/tiffs/{name}.tif", env!("CARGO_MANIFEST_DIR"));
    read(path, &ReadOptions { band, ..ReadOptions::default() }).unwrap()
}

/// The same as `ramp` in `make.py`.
fn ramp(row: usize, col: usize) -> i64 {
    (row * 131 + col * col * 7) as i64 % 1000 - 300
}

#[track_caller]
fn assert_cells(raster: &Raster, type_name: &str, expected: impl Fn(usize, usize) -> Option<Value>) {
    assert_eq!(raster.shape(), [ROWS, COLS]);
    assert_eq!(raster.cells.type_name(), type_name);
    for (row, col) in ndarray::indices((ROWS, COLS)) {
        assert_eq!(raster.get(&[row, col]), expected(row, col), "({row}, {col})");
    }
}

#[test]
fn integers_decode_exactly() {
    for name in ["zstd_strips", "zstd_tiles_predictor", "lerc_strips", "lerc_deflate_tiles", "lerc_zstd_tiles"] {
        assert_cells(&fixture(name, None), "int16", |row, col| Some(ramp(row, col).into()));
    }
}

#[test]
fn floats_decode_exactly_and_nan_is_nodata() {
    for name in ["zstd_floats", "lerc_floats"] {
        let expected = |row, col| (row != col).then(|| (ramp(row, col) as f64 / 8.0).into());
        assert_cells(&fixture(name, None), "float32", expected);
    }
}

#[test]
fn lerc_keeps_interleaved_bands_apart() {
    assert_cells(&fixture("lerc_two_bands", Some(1)), "int16", |row, col| Some(ramp(row, col).into()));
    assert_cells(&fixture("lerc_two_bands", Some(2)), "int16", |row, col| Some((-ramp(row, col)).into()));
}
