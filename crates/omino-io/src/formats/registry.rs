//! The one list of formats. Recognition, reading, writing and the lists in messages all follow it.

use super::common::Target;
use super::sidecars::Sidecars;
use super::{esri, grass, json, nifti, npy, png, text, tiff, xlsx};
use crate::fs::Source;
use crate::{Part, Raster, ReadOptions, Result};

/// What omino knows of a format.
pub struct Format {
    /// How a list of formats names it.
    pub name: &'static str,
    /// Whether some content is in this format. For a [`Reader::Text`], the content is already decoded.
    pub recognises: fn(&[u8]) -> bool,
    pub reader: Reader,
    /// The parts that its reader lets the options pick among.
    pub parts: &'static [Part],
    /// Whether GDAL reads it, and so may keep files beside it that say more about its grid.
    pub has_sidecars: bool,
    /// Whether a scale can be declared, in it or beside it.
    pub has_scale: bool,
    pub writer: Option<Writer>,
}

pub enum Reader {
    /// Takes plain UTF-8.
    Text(fn(&[u8], &ReadOptions) -> Result<Raster>),
    /// Takes the file's bytes.
    Binary(fn(&[u8], &ReadOptions) -> Result<Raster>),
    /// Takes the file's bytes and gives back each part when done with it, since they may be as many as the grid's.
    InParts(fn(Source<'_>, &ReadOptions) -> Result<Raster>),
    /// The same, where what alpha means depends on whether the files beside it put the image on a map.
    Image(fn(Source<'_>, &Sidecars, &ReadOptions) -> Result<Raster>),
}

pub struct Writer {
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    pub holds: &'static [Feature],
    pub write: fn(&Raster, &mut Target<'_>) -> Result<()>,
}

/// What only some formats can hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feature {
    Volumes,
    Symbols,
    Georeferencing,
    Palette,
    Scaling,
    Calibration,
    /// A first axis of time or of channels.
    Axes,
    Orientation,
    /// GDAL's metadata items.
    Items,
}

/// In the order that messages list them. Recognition runs from the last to the first, which takes any text.
pub static FORMATS: &[Format] = &[
    Format {
        name: "text",
        recognises: |_| true,
        reader: Reader::Text(text::read),
        parts: &[],
        has_sidecars: false,
        has_scale: false,
        writer: Some(Writer { extensions: &["txt", "csv", "tsv"], holds: &[Feature::Symbols], write: text::write }),
    },
    Format {
        name: "nested lists",
        recognises: json::recognises,
        reader: Reader::Text(json::read),
        parts: &[],
        has_sidecars: false,
        has_scale: false,
        writer: Some(Writer {
            extensions: &["json"],
            holds: &[Feature::Volumes, Feature::Symbols],
            write: json::write,
        }),
    },
    Format {
        name: "ESRI ASCII",
        recognises: esri::recognises,
        reader: Reader::Text(esri::read),
        parts: &[],
        has_sidecars: true,
        has_scale: true,
        writer: Some(Writer { extensions: &["asc"], holds: &[Feature::Georeferencing], write: esri::write }),
    },
    Format {
        name: "GRASS ASCII",
        recognises: grass::recognises,
        reader: Reader::Text(grass::read),
        parts: &[],
        has_sidecars: true,
        has_scale: true,
        writer: None,
    },
    Format {
        name: "NIfTI",
        recognises: nifti::recognises,
        reader: Reader::Binary(nifti::read),
        parts: &[Part::Band, Part::Frame],
        has_sidecars: false,
        has_scale: true,
        writer: Some(Writer {
            extensions: &["nii", "nii.gz"],
            holds: &[Feature::Volumes, Feature::Scaling, Feature::Calibration, Feature::Orientation],
            write: nifti::write,
        }),
    },
    Format {
        name: ".npy",
        recognises: npy::recognises,
        reader: Reader::InParts(npy::read),
        parts: &[],
        has_sidecars: false,
        has_scale: false,
        writer: Some(Writer { extensions: &["npy"], holds: &[Feature::Volumes], write: npy::write }),
    },
    Format {
        name: "PNG",
        recognises: png::recognises,
        reader: Reader::Image(png::read),
        parts: &[Part::Band],
        has_sidecars: true,
        has_scale: true,
        writer: Some(Writer { extensions: &["png"], holds: &[Feature::Palette], write: png::write }),
    },
    Format {
        name: "TIFF",
        recognises: tiff::recognises,
        reader: Reader::Image(tiff::read),
        parts: &[Part::Band, Part::Frame, Part::Series],
        has_sidecars: true,
        has_scale: true,
        writer: Some(Writer {
            extensions: &["tif", "tiff"],
            holds: &[
                Feature::Volumes,
                Feature::Georeferencing,
                Feature::Palette,
                Feature::Scaling,
                Feature::Calibration,
                Feature::Axes,
                Feature::Items,
            ],
            write: tiff::write,
        }),
    },
    Format {
        name: ".xlsx",
        recognises: xlsx::recognises,
        reader: Reader::Binary(xlsx::read),
        parts: &[],
        has_sidecars: false,
        has_scale: false,
        writer: None,
    },
];

/// The names of the formats, as in `text, PNG and TIFF`.
pub fn names() -> String {
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let (last, others) = names.split_last().expect("there are formats");
    format!("{} and {last}", others.join(", "))
}

/// Each extension that can be written, with its format and its writer.
pub fn writers() -> impl Iterator<Item = (&'static str, &'static Format, &'static Writer)> {
    let writers = FORMATS.iter().filter_map(|format| Some((format, format.writer.as_ref()?)));
    writers.flat_map(|(format, writer)| writer.extensions.iter().map(move |&extension| (extension, format, writer)))
}
