//! TIFF files: directories, blocks, stacks and GeoTIFF's tags.
#![no_main]

use omino_fuzz::{assert_printable, assert_saves, options, read};
use omino_io::{Form, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let picked = || read(bytes, &ReadOptions { band: Some(2), frame: Some(1), ..options() });
    let Some(raster) = read(bytes, &options()).or_else(picked).filter(|raster| raster.form == Form::Binary("TIFF"))
    else {
        return;
    };
    if let Some(crs) = raster.georef.as_ref().and_then(|georef| georef.crs.as_ref()) {
        assert_printable(&crs.to_string());
    }
    if raster.shape().iter().product::<usize>() < 2000
        && let Some(back) = assert_saves(&raster, "grid.tif")
    {
        assert_eq!(back.georef.map(|georef| georef.transform), raster.georef.map(|georef| georef.transform));
    }
});
