//! Reference systems: codes, well-known text and PROJ strings, and GeoTIFF's keys after a first byte of 0.
#![no_main]

use omino_fuzz::{assert_measures, assert_printable, options};
use omino_io::{Crs, Georef, Ground, MapUnit};

const SHAPE: [usize; 2] = [2, 3];

/// The type, the count and the bytes of a value in a TIFF.
type Field = (u16, usize, Vec<u8>);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let crs = match bytes.split_first() {
        Some((0, keys)) => of_keys(keys),
        _ => of_text(&String::from_utf8_lossy(bytes)),
    };
    let Some(crs) = crs else { return };
    assert_printable(&crs.to_string());
    if let Some(MapUnit::Metres(size) | MapUnit::Degrees(size)) = crs.unit() {
        assert!(size > 0.0);
    }
    if let Some(definition) = crs.definition() {
        of_text(&definition);
    }
    crs.to_wkt();
    let georef = Georef { transform: [10.0, 0.01, 0.0, 50.0, 0.0, -0.01], crs: Some(crs) };
    assert_measures(&Ground::new(&SHAPE, Some(&georef), None, None).unwrap(), &SHAPE);
});

fn of_text(text: &str) -> Option<Crs> {
    Crs::parse(text).inspect_err(|error| assert_printable(&error.to_string())).ok().or_else(|| Crs::from_wkt(text))
}

/// Each three bytes are a key of a TIFF of one cell: its group and number, then its value or a double that picks one.
fn of_keys(bytes: &[u8]) -> Option<Crs> {
    const DOUBLES: [f64; 12] = [0.0, 1.0, -1.0, 45.0, 90.0, -90.0, 0.3048, 298.257, 6378137.0, 1e300, 1e-300, f64::NAN];
    const GEO_DOUBLES: u16 = 34736;
    let entries = bytes.as_chunks::<3>().0;
    let mut keys = vec![1, 1, 0, entries.len() as u16];
    for &[key, low, high] in entries {
        let id = 1024 * (1 + u16::from(key >> 6)) + u16::from(key & 31);
        let is_double = key & 32 != 0;
        let double = [id, GEO_DOUBLES, 1 + u16::from(high % 3), u16::from(low) % 10];
        keys.extend(if is_double { double } else { [id, 0, 1, u16::from_le_bytes([low, high])] });
    }
    let doubles =
        |values: &[f64]| (12_u16, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect());
    let shorts = |values: &[u16]| (3_u16, values.len(), values.iter().flat_map(|value| value.to_le_bytes()).collect());
    // The width, the height, the bits, the cell's place and length, and then GeoTIFF's tags.
    let plain = [(256, 1), (257, 1), (258, 8), (273, 0), (279, 1)].map(|(tag, value)| (tag, shorts(&[value])));
    let geo = [(33550, doubles(&[1.0, 1.0, 0.0])), (34735, shorts(&keys)), (GEO_DOUBLES, doubles(&DOUBLES))];
    let fields: Vec<(u16, Field)> = plain.into_iter().chain(geo).collect();

    let mut file = b"II*\0\x08\0\0\0".to_vec();
    file.extend((fields.len() as u16).to_le_bytes());
    let directory_end = file.len() + 12 * fields.len() + 4;
    let mut values = Vec::new();
    for (tag, (kind, count, mut content)) in fields {
        file.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
        file.extend((count as u32).to_le_bytes());
        if content.len() > 4 {
            file.extend(((directory_end + values.len()) as u32).to_le_bytes());
            values.extend(content);
        } else {
            content.resize(4, 0);
            file.extend(content);
        }
    }
    file.extend([0; 4]);
    file.extend(values);
    omino_io::read_bytes(&file, &options()).expect("the file is well formed").georef?.crs
}
