//! The one list of formats. Recognition, reading, writing and the lists in messages all follow it.

use std::path::Path;

use super::common::Target;
use super::{esri, json, npy, png, text, tiff, xlsx};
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
    /// Adds what the files beside the one at a path say about its grid.
    pub read_sidecars: Option<fn(&Path, &mut Raster)>,
    pub writer: Option<Writer>,
}

pub enum Reader {
    /// Takes plain UTF-8.
    Text(fn(&[u8], &ReadOptions) -> Result<Raster>),
    /// Takes the file's bytes.
    Binary(fn(&[u8], &ReadOptions) -> Result<Raster>),
    /// Takes the file's bytes and gives back each part when done with it, since they may be as many as the grid's.
    InParts(fn(Source<'_>, &ReadOptions) -> Result<Raster>),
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
}

/// In the order that messages list them. Recognition runs from the last to the first, which takes any text.
pub static FORMATS: &[Format] = &[
    Format {
        name: "text",
        recognises: |_| true,
        reader: Reader::Text(text::read),
        parts: &[],
        read_sidecars: None,
        writer: Some(Writer { extensions: &["txt", "csv", "tsv"], holds: &[Feature::Symbols], write: text::write }),
    },
    Format {
        name: "nested lists",
        recognises: json::recognises,
        reader: Reader::Text(json::read),
        parts: &[],
        read_sidecars: None,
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
        read_sidecars: Some(esri::read_crs),
        writer: Some(Writer { extensions: &["asc"], holds: &[Feature::Georeferencing], write: esri::write }),
    },
    Format {
        name: ".npy",
        recognises: npy::recognises,
        reader: Reader::InParts(npy::read),
        parts: &[],
        read_sidecars: None,
        writer: Some(Writer { extensions: &["npy"], holds: &[Feature::Volumes], write: npy::write }),
    },
    Format {
        name: "PNG",
        recognises: png::recognises,
        reader: Reader::Binary(png::read),
        parts: &[Part::Band],
        read_sidecars: None,
        writer: Some(Writer { extensions: &["png"], holds: &[], write: png::write }),
    },
    Format {
        name: "TIFF",
        recognises: tiff::recognises,
        reader: Reader::InParts(tiff::read),
        parts: &[Part::Band, Part::Frame],
        read_sidecars: None,
        writer: Some(Writer {
            extensions: &["tif", "tiff"],
            holds: &[Feature::Volumes, Feature::Georeferencing],
            write: tiff::write,
        }),
    },
    Format {
        name: ".xlsx",
        recognises: xlsx::recognises,
        reader: Reader::Binary(xlsx::read),
        parts: &[],
        read_sidecars: None,
        writer: None,
    },
];

/// The names of the formats, as in `text, PNG and TIFF`.
pub fn names() -> String {
    let names: Vec<&str> = FORMATS.iter().map(|format| format.name).collect();
    let (last, others) = names.split_last().expect("there are formats");
    format!("{} and {last}", others.join(", "))
}

/// Each extension that can be written, with its writer.
pub fn writers() -> impl Iterator<Item = (&'static str, &'static Writer)> {
    let writers = FORMATS.iter().filter_map(|format| format.writer.as_ref());
    writers.flat_map(|writer| writer.extensions.iter().map(move |&extension| (extension, writer)))
}
