//! NIfTI volumes.
#![no_main]

use omino_fuzz::{assert_saves, options, read};
use omino_io::{Form, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let picked = || read(bytes, &ReadOptions { band: Some(1), frame: Some(2), unscale: true, ..options() });
    let Some(raster) = read(bytes, &options()).or_else(picked).filter(|raster| raster.form == Form::Binary("NIfTI"))
    else {
        return;
    };
    if raster.shape().iter().product::<usize>() < 2000 {
        assert_saves(&raster, "grid.nii.gz");
        assert_saves(&raster, "grid.ome.tif");
    }
});
