//! ESRI and GRASS ASCII grids.
#![no_main]

use omino_fuzz::{assert_prints_back, assert_saves, options, read};
use omino_io::Form;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(raster) = read(bytes, &options()).filter(|raster| matches!(raster.form, Form::Esri | Form::Grass)) {
        assert_prints_back(&raster, &options());
        if let Some(back) = assert_saves(&raster, "grid.tif") {
            assert_eq!(back.georef, raster.georef);
        }
    }
});
