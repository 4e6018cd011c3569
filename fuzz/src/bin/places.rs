//! GeoJSON and shapefiles, laid over grids on several maps.
#![no_main]

use omino_fuzz::{assert_printable, options};
use omino_io::{Crs, Extent, Georef, Marks};

const SHAPE: [usize; 2] = [18, 36];
const MAPS: [(&str, [f64; 6]); 4] = [
    ("EPSG:32633", [400_000.0, 300.0, 0.0, 5_200_000.0, 0.0, -300.0]),
    ("EPSG:4326", [0.0, 10.0, 0.0, 90.0, 0.0, -10.0]),
    ("EPSG:3031", [-1.8e6, 1e5, 0.0, 9e5, 0.0, -1e5]),
    ("EPSG:3857", [-2e7, 1.1e6, 0.0, 1e7, 0.0, -1.1e6]),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let (crs, transform) = MAPS[bytes.len() % MAPS.len()];
    let georef = Georef { transform, crs: Some(Crs::parse(crs).unwrap()) };
    for georef in [None, Some(&georef)] {
        match Marks::read(file.path(), &options(), Extent { shape: &SHAPE, georef }) {
            Ok(marks) => {
                assert_eq!(marks.mask.shape(), SHAPE);
                marks.notes.iter().map(|note| &note.text).chain(&marks.miss).for_each(|text| assert_printable(text));
            }
            Err(error) => assert_printable(&error.to_string()),
        }
    }
});
