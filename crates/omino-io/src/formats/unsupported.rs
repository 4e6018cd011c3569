//! Tells by their first bytes the formats that omino does not read, to refuse each by name and say how to convert it.

use serde_json::Value as Json;

/// How a shapefile starts.
pub const SHAPEFILE: &[u8] = b"\0\0\x27\x0a";

const TRANSLATE: &str = "gdal_translate FILE out.tif";
/// A container of several arrays. `gdalinfo` lists their names.
const NETCDF: &str = "gdal_translate NETCDF:FILE:VARIABLE out.tif";
const HDF5: &str = "gdal_translate HDF5:FILE://DATASET out.tif (gdalinfo FILE lists them)";
const RASTERISE: &str = "gdal_rasterize -burn 1 -tr WIDTH HEIGHT FILE out.tif";
const MICROSCOPY: &str = "bfconvert FILE out.ome.tif";
const SPREADSHEET: &str = "soffice --convert-to xlsx FILE";

/// Where a signature stands, the signature, the format's name, and a command that converts it. No text grid starts
/// like one of these.
const SIGNATURES: &[(usize, &[u8], &str, Option<&str>)] = &[
    (0, b"\xff\xd8\xff", "a JPEG image", Some(TRANSLATE)),
    (0, b"\0\0\0\x0cjP  ", "a JPEG 2000 image", Some(TRANSLATE)),
    (0, b"\xff\x4f\xff\x51", "a JPEG 2000 image", Some(TRANSLATE)),
    (0, b"GIF87a", "a GIF image", Some(TRANSLATE)),
    (0, b"GIF89a", "a GIF image", Some(TRANSLATE)),
    (8, b"WEBPVP8", "a WebP image", Some(TRANSLATE)),
    (0, b"\x89HDF\r\n", "an HDF5 or NetCDF-4 file", Some(HDF5)),
    (512, b"\x89HDF\r\n", "an HDF5 file", Some(HDF5)),
    (0, b"\x0e\x03\x13\x01", "an HDF4 file", Some("gdal_translate -sds FILE out.tif")),
    (0, b"CDF\x01", "a NetCDF file", Some(NETCDF)),
    (0, b"CDF\x02", "a NetCDF file", Some(NETCDF)),
    (0, b"CDF\x05", "a NetCDF file", Some(NETCDF)),
    (0, b"\x1f\x8b", "compressed with gzip", Some("gzip -dk FILE")),
    (4, b"1AY&SY", "compressed with bzip2", Some("bzip2 -dk FILE")),
    (0, b"\xfd7zXZ\0", "compressed with xz", Some("xz -dk FILE")),
    (0, b"\x28\xb5\x2f\xfd", "compressed with Zstandard", Some("zstd -d FILE")),
    (0, b"\xd0\xcf\x11\xe0", "an old Excel .xls file, or an encrypted workbook", Some(SPREADSHEET)),
    (0, b"%PDF-", "a PDF document", None),
    (0, b"SQLite format 3\0", "a GeoPackage or SQLite database", Some(TRANSLATE)),
    (0, b"EHFA_HEADER_TAG", "an Erdas Imagine .img file", Some(TRANSLATE)),
    (0, b"MATLAB 5.0 MAT", "a MATLAB .mat file", None),
    (0, SHAPEFILE, "a shapefile, which holds shapes", Some(RASTERISE)),
    (0, b"DSAA\n", "a Surfer grid", Some(TRANSLATE)),
    (0, b"DSAA\r", "a Surfer grid", Some(TRANSLATE)),
    (0, b"DSRB\x04\0", "a Surfer grid", Some(TRANSLATE)),
    (0, b"SIMPLE  =  ", "a FITS image", Some(TRANSLATE)),
    (0, b"NRRD000", "an NRRD volume", Some(MICROSCOPY)),
    (0, b"ZISRAWFILE", "a Zeiss CZI image", Some(MICROSCOPY)),
    (0, b"\xda\xce\xbe\x0a", "a Nikon ND2 image", Some(MICROSCOPY)),
    (128, b"DICM\x02\0", "a DICOM image", Some("dcm2niix -z y FOLDER")),
    (344, b"ni1\0", "the header of a NIfTI pair", Some("nib-convert FILE out.nii")),
    (0, b"PK\x03\x04", "a ZIP archive, such as .npz or .ods", None),
    (0, b"PAR1\x15", "a Parquet file", None),
];

/// A format that is not read.
pub struct Unsupported {
    /// What the content is, as in "a JPEG image".
    pub name: &'static str,
    pub command: Option<&'static str>,
}

pub fn by_signature(bytes: &[u8]) -> Option<Unsupported> {
    let has = |start: usize, signature: &[u8]| bytes.get(start..).is_some_and(|rest| rest.starts_with(signature));
    if has(0, b"BM") && has(6, &[0; 4]) {
        return Some(Unsupported { name: "a BMP image", command: Some(TRANSLATE) });
    }
    let &(_, _, name, command) = SIGNATURES.iter().find(|&&(start, signature, ..)| has(start, signature))?;
    Some(Unsupported { name, command })
}

/// The same for formats that are text, once that is decoded.
pub fn by_text(text: &[u8]) -> Option<Unsupported> {
    let text = text.trim_ascii_start();
    if text.starts_with(b"<") && head_has(text, "<VRTDataset") {
        return Some(Unsupported { name: "a GDAL virtual raster (VRT)", command: Some(TRANSLATE) });
    }
    is_geojson(text).then_some(Unsupported { name: "GeoJSON, which holds shapes", command: Some(RASTERISE) })
}

/// Programs put the type first. Where they do not, the whole text tells.
pub fn is_geojson(text: &[u8]) -> bool {
    const MEMBERS: [&str; 4] = ["features", "geometry", "geometries", "coordinates"];
    let text = text.trim_ascii_start();
    if !text.starts_with(b"{") {
        return false;
    }
    if head_has(text, "\"FeatureCollection\"") || head_has(text, "\"Feature\"") {
        return true;
    }
    let is_typed = |json: Json| json["type"].is_string() && MEMBERS.iter().any(|member| json.get(member).is_some());
    MEMBERS.iter().any(|member| head_has(text, member)) && serde_json::from_slice(text).is_ok_and(is_typed)
}

fn head_has(text: &[u8], word: &str) -> bool {
    /// A root element, after any declaration and comment, starts within this many bytes.
    const HEAD: usize = 1024;
    memchr::memmem::find(&text[..text.len().min(HEAD)], word.as_bytes()).is_some()
}
