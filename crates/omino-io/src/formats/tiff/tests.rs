use ndarray::ArrayD;

use super::container;
use super::directory::tag;
use crate::{Cells, Error, Hint, Part, ReadOptions, Result, read_bytes};

/// A little-endian file of one page, with `data` at offset 8. Tags are longs, unless they are not numbers.
fn file(tags: &[(u16, &str)], data: &[u8]) -> Vec<u8> {
    let start = 8 + data.len();
    let mut bytes = [b"II*\0", &(start as u32).to_le_bytes()[..], data, &(tags.len() as u16).to_le_bytes()].concat();
    let mut values = Vec::new();
    for &(tag, text) in tags {
        let numbers: Result<Vec<u32>, _> = text.split(' ').map(str::parse).collect();
        let (field_type, count, mut value): (u16, _, Vec<u8>) = match numbers {
            Ok(numbers) => (4, numbers.len(), numbers.iter().flat_map(|number| number.to_le_bytes()).collect()),
            Err(_) => (2, text.len(), text.into()),
        };
        if value.len() > 4 {
            let offset = (start + 6 + 12 * tags.len() + values.len()) as u32;
            values.append(&mut value);
            value.extend(offset.to_le_bytes());
        }
        value.resize(4, 0);
        bytes.extend(
            [&tag.to_le_bytes()[..], &field_type.to_le_bytes(), &(count as u32).to_le_bytes(), &value].concat(),
        );
    }
    [bytes, vec![0; 4], values].concat()
}

/// One row of two bytes, unless `tags` say otherwise.
fn read(tags: &[(u16, &str)], data: &[u8], options: &ReadOptions) -> Result<Vec<i128>> {
    let len = data.len().to_string();
    let rest =
        [(tag::WIDTH, "2"), (tag::HEIGHT, "1"), (tag::BITS, "8"), (tag::STRIP_OFFSETS, "8"), (tag::STRIP_SIZES, &len)];
    let raster = read_bytes(&file(&[tags, &rest].concat(), data), options)?;
    Ok(raster.cells.values().map(|value| value.to_int().unwrap()).collect())
}

fn values(tags: &[(u16, &str)], data: &[u8]) -> Vec<i128> {
    read(tags, data, &ReadOptions::default()).unwrap()
}

fn error(tags: &[(u16, &str)], data: &[u8]) -> Error {
    read(tags, data, &ReadOptions::default()).unwrap_err()
}

fn refusal(tags: &[(u16, &str)], data: &[u8]) -> String {
    error(tags, data).cause
}

#[test]
fn packed_bits_runs_and_predictors_decode() {
    assert_eq!(values(&[(tag::BITS, "12")], &[0x12, 0x3f, 0xff]), [0x123, 0xfff]);
    assert_eq!(values(&[(tag::BITS, "4"), (tag::SAMPLE_FORMAT, "2")], &[0x7f]), [7, -1]);
    assert_eq!(values(&[(tag::WIDTH, "5"), (tag::COMPRESSION, "32773")], &[254, 7, 128, 1, 8, 9]), [7, 7, 7, 8, 9]);
    let lzw =
        |data: &[u8]| weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(data).unwrap();
    assert_eq!(values(&[(tag::COMPRESSION, "5"), (tag::PREDICTOR, "2")], &lzw(&[5, 255])), [5, 4]);
    let halves = [(tag::COMPRESSION, "5"), (tag::PREDICTOR, "3"), (tag::BITS, "16"), (tag::SAMPLE_FORMAT, "3")];
    assert_eq!(values(&halves, &lzw(&[0x3c, 0x04, 0xc0, 0])), [1, 2]);
}

#[test]
fn tiles_are_clipped_and_unwritten_ones_are_nodata() {
    let tiles = [(tag::TILE_WIDTH, "2"), (tag::TILE_HEIGHT, "2"), (tag::TILE_OFFSETS, "0 8"), (tag::TILE_SIZES, "0 4")];
    let rest = [(tag::WIDTH, "3"), (tag::HEIGHT, "2"), (tag::NODATA, "9.0")];
    assert_eq!(values(&[&tiles[..], &rest].concat(), &[1, 2, 3, 4]), [9, 9, 1, 9, 9, 3]);
}

#[test]
fn channels_become_one_value() {
    let rgba = [(tag::SAMPLES, "4"), (tag::PHOTOMETRIC, "2"), (tag::EXTRA_SAMPLES, "2")];
    assert_eq!(values(&rgba, &[1, 1, 1, 0, 2, 2, 2, 9]), [1, 2]);
    assert_eq!(values(&rgba, &[1, 2, 3, 0, 2, 2, 2, 9]), [0x010203, 0x020202]);
    assert_eq!(values(&rgba, &[1, 2, 3, 0, 1, 2, 3, 9]), [0, 9]);
    assert_eq!(error(&[(tag::SAMPLES, "2")], &[1, 2, 3, 4]).hint, Some(Hint::Pick(Part::Band)));
    let second = ReadOptions { band: Some(2), ..ReadOptions::default() };
    assert_eq!(read(&[(tag::SAMPLES, "2")], &[1, 2, 3, 4], &second).unwrap(), [2, 4]);
    let planes = [(tag::SAMPLES, "2"), (tag::PLANAR, "2"), (tag::STRIP_OFFSETS, "8 10"), (tag::STRIP_SIZES, "2 2")];
    assert_eq!(read(&planes, &[1, 2, 3, 4], &second).unwrap(), [3, 4]);
}

#[test]
fn a_hyperstack_under_one_directory_needs_a_band_and_a_frame() {
    let tags = [(tag::DESCRIPTION, "ImageJ=1\nimages=8\nchannels=2\nslices=2\nframes=2\n"), (tag::STRIP_SIZES, "2")];
    let data: Vec<u8> = (0..16).collect();
    let pick = |band, frame| read(&tags, &data, &ReadOptions { band, frame, ..ReadOptions::default() });
    assert_eq!(pick(Some(2), Some(2)).unwrap(), [10, 11, 14, 15]);
    assert_eq!(pick(None, Some(1)).unwrap_err().hint, Some(Hint::Pick(Part::Band)));
    assert_eq!(pick(Some(1), None).unwrap_err().hint, Some(Hint::Pick(Part::Frame)));
    assert!(pick(Some(3), Some(1)).unwrap_err().cause.contains("2 bands"));
}

#[test]
fn false_claims_and_other_codecs_are_refused() {
    let huge = [(tag::WIDTH, "2000000000"), (tag::HEIGHT, "2000000000"), (tag::COMPRESSION, "8")];
    assert!(refusal(&huge, &[1, 2]).contains("more than its data can hold"));
    let sparse = [(tag::STRIP_OFFSETS, "0"), (tag::STRIP_SIZES, "0")];
    assert_eq!(error(&[&huge[..], &sparse].concat(), &[]).hint, Some(Hint::MemoryLimit));
    assert!(refusal(&[(tag::DESCRIPTION, "ImageJ=1\nimages=99999999999\n")], &[1, 2]).contains("more than it holds"));
    for (code, name) in [("6", "obsolete JPEG"), ("50001", "WebP"), ("34925", "LZMA")] {
        assert!(refusal(&[(tag::COMPRESSION, code)], &[1, 2]).contains(name));
    }
}

#[test]
fn a_file_beyond_the_classic_limit_is_bigtiff() {
    let cells = Cells::from(ArrayD::from_shape_fn(vec![2, 700, 1000], |at| (at[0] + at[1] * at[2]) as u32));
    let mut bytes = Vec::new();
    container::write(&container::compress(&cells).unwrap(), 1000, &mut bytes).unwrap();
    assert!(bytes[2..4].contains(&43));
    assert!(read_bytes(&bytes, &ReadOptions::default()).unwrap().cells == cells);
}

/// The expected transforms are GDAL's.
#[test]
fn scales_ties_and_matrices_place_the_corner_of_the_first_cell() {
    let floats =
        |numbers: &[f32]| numbers.iter().map(|number| number.to_bits().to_string()).collect::<Vec<_>>().join(" ");
    let scale = floats(&[2.0, 3.0, 0.0]);
    let tie = floats(&[1.0, 2.0, 0.0, 10.0, 20.0, 0.0]);
    let matrix = floats([[2.0, 1.0, 0.0, 10.0], [0.5, -3.0, 0.0, 20.0], [0.0; 4], [0.0, 0.0, 0.0, 1.0]].as_flattened());
    let scale = (tag::PIXEL_SCALE, &*scale);
    let tie = (tag::TIEPOINTS, &*tie);
    let matrix = (tag::TRANSFORMATION, &*matrix);
    let point = (tag::GEO_KEYS, "1 1 0 1 1025 0 1 2");
    for (tags, transform) in [
        (&[scale, tie][..], [8.0, 2.0, 0.0, 26.0, 0.0, -3.0]),
        (&[scale, tie, point], [7.0, 2.0, 0.0, 27.5, 0.0, -3.0]),
        (&[matrix, point], [8.5, 2.0, 1.0, 21.25, 0.5, -3.0]),
        (&[scale], [0.0, 2.0, 0.0, 0.0, 0.0, -3.0]),
    ] {
        let page = [(tag::WIDTH, "1"), (tag::HEIGHT, "1"), (tag::STRIP_OFFSETS, "8"), (tag::STRIP_SIZES, "1")];
        let raster = read_bytes(&file(&[tags, &page].concat(), &[0]), &ReadOptions::default()).unwrap();
        assert_eq!(raster.georef.unwrap().transform, transform);
    }
}
