//! Tells by their first bytes the formats that omino does not read, so that they can be refused by name.

/// Where a signature stands, the signature, and the format's name. No text grid starts like one of these.
const SIGNATURES: [(usize, &[u8], &str); 21] = [
    (0, b"\xff\xd8\xff", "a JPEG image"),
    (0, b"\0\0\0\x0cjP  ", "a JPEG 2000 image"),
    (0, b"\xff\x4f\xff\x51", "a JPEG 2000 image"),
    (0, b"GIF87a", "a GIF image"),
    (0, b"GIF89a", "a GIF image"),
    (8, b"WEBPVP8", "a WebP image"),
    (0, b"\x89HDF\r\n", "an HDF5 or NetCDF-4 file"),
    (0, b"\x0e\x03\x13\x01", "an HDF4 file"),
    (0, b"CDF\x01", "a NetCDF file"),
    (0, b"CDF\x02", "a NetCDF file"),
    (0, b"CDF\x05", "a NetCDF file"),
    (0, b"\x1f\x8b", "compressed with gzip"),
    (4, b"1AY&SY", "compressed with bzip2"),
    (0, b"\xfd7zXZ\0", "compressed with xz"),
    (0, b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (0, b"\xd0\xcf\x11\xe0", "an old Excel .xls file, or an encrypted workbook"),
    (0, b"%PDF-", "a PDF document"),
    (0, b"SQLite format 3\0", "a GeoPackage or SQLite database"),
    (0, b"EHFA_HEADER_TAG", "an Erdas Imagine .img file"),
    (0, b"MATLAB 5.0 MAT", "a MATLAB .mat file"),
    (0, b"\0\0\x27\x0a", "a shapefile"),
];

/// What the content is, as in "a JPEG image".
pub fn name(bytes: &[u8]) -> Option<&'static str> {
    let has = |start: usize, signature: &[u8]| bytes.get(start..).is_some_and(|rest| rest.starts_with(signature));
    let others = [
        (has(0, b"BM") && has(6, &[0; 4]), "a BMP image"),
        (has(128, b"DICM\x02\0"), "a DICOM image"),
        (has(344, b"n+1\0"), "a NIfTI volume"),
        (has(0, b"PK\x03\x04"), "a ZIP archive, such as .npz or .ods"),
        (has(0, b"PAR1\x15"), "a Parquet file"),
    ];
    let simple = SIGNATURES.iter().map(|&(start, signature, name)| (has(start, signature), name));
    simple.chain(others).find_map(|(is_match, name)| is_match.then_some(name))
}
