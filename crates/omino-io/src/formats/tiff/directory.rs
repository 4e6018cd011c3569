//! The container: a chain of directories, each a table of tagged values. Classic TIFF and BigTIFF differ in word size.

use std::collections::HashSet;

use crate::{Error, Result};

pub mod tag {
    pub const SUBFILE_TYPE: u16 = 254;
    pub const WIDTH: u16 = 256;
    pub const HEIGHT: u16 = 257;
    pub const BITS: u16 = 258;
    pub const COMPRESSION: u16 = 259;
    pub const PHOTOMETRIC: u16 = 262;
    pub const FILL_ORDER: u16 = 266;
    pub const DESCRIPTION: u16 = 270;
    pub const STRIP_OFFSETS: u16 = 273;
    pub const ORIENTATION: u16 = 274;
    pub const SAMPLES: u16 = 277;
    pub const STRIP_HEIGHT: u16 = 278;
    pub const STRIP_SIZES: u16 = 279;
    pub const X_RESOLUTION: u16 = 282;
    pub const Y_RESOLUTION: u16 = 283;
    pub const PLANAR: u16 = 284;
    pub const GROUP_3_OPTIONS: u16 = 292;
    pub const RESOLUTION_UNIT: u16 = 296;
    pub const PREDICTOR: u16 = 317;
    pub const COLOUR_MAP: u16 = 320;
    pub const TILE_WIDTH: u16 = 322;
    pub const TILE_HEIGHT: u16 = 323;
    pub const TILE_OFFSETS: u16 = 324;
    pub const TILE_SIZES: u16 = 325;
    pub const SUB_DIRECTORIES: u16 = 330;
    pub const EXTRA_SAMPLES: u16 = 338;
    pub const SAMPLE_FORMAT: u16 = 339;
    pub const JPEG_TABLES: u16 = 347;
    pub const DEPTH: u16 = 32997;
    pub const PIXEL_SCALE: u16 = 33550;
    pub const METAMORPH_SETTINGS: u16 = 33628;
    pub const METAMORPH_PLANES: u16 = 33629;
    pub const TIEPOINTS: u16 = 33922;
    pub const TRANSFORMATION: u16 = 34264;
    pub const LSM_INFO: u16 = 34412;
    pub const GEO_KEYS: u16 = 34735;
    pub const GEO_DOUBLES: u16 = 34736;
    pub const GEO_TEXT: u16 = 34737;
    pub const GDAL_METADATA: u16 = 42112;
    pub const NODATA: u16 = 42113;
    pub const LERC: u16 = 50674;
    pub const IMAGEJ_METADATA: u16 = 50839;
    pub const RPC: u16 = 50844;
}

/// The bits of the subfile type.
pub mod subfile {
    pub const OVERVIEW: u16 = 1;
    pub const MASK: u16 = 4;
}

/// What the samples of a pixel mean.
pub mod photometric {
    pub const WHITE_IS_ZERO: u16 = 0;
    pub const BLACK_IS_ZERO: u16 = 1;
    pub const RGB: u16 = 2;
    pub const PALETTE: u16 = 3;
    pub const MASK: u16 = 4;
    pub const YCBCR: u16 = 6;
}

/// The version numbers in a file's header.
pub const CLASSIC: u8 = 42;
pub const BIG_TIFF: u8 = 43;

// The types of fields.
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const RATIONAL: u16 = 5;
const SSHORT: u16 = 8;
const SLONG: u16 = 9;
const SRATIONAL: u16 = 10;
const FLOAT: u16 = 11;
pub const DOUBLE: u16 = 12;
const IFD: u16 = 13;
pub const LONG8: u16 = 16;
const SLONG8: u16 = 17;
const IFD8: u16 = 18;

pub fn width_of(field_type: u16) -> usize {
    match field_type {
        SHORT | SSHORT => 2,
        LONG | SLONG | FLOAT | IFD => 4,
        RATIONAL | SRATIONAL | DOUBLE | LONG8 | SLONG8 | IFD8 => 8,
        _ => 1,
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the TIFF file is damaged or cut short: {cause}"))
}

/// The refusal of a sound file that has `what`.
pub fn unread(what: &str) -> Error {
    let cause = format!("the TIFF file has {what}, which omino does not read");
    Error::unsupported(format!("{cause}; convert it with: gdal_translate FILE out.tif"))
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    bytes: &'a [u8],
    pub is_big_endian: bool,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    word: usize,
}

impl<'a> File<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let word = if bytes[2..4].contains(&BIG_TIFF) { 8 } else { 4 };
        Self { bytes, is_big_endian: bytes[0] == b'M', word }
    }

    pub fn len(self) -> u64 {
        self.bytes.len() as u64
    }

    pub fn slice(self, start: u64, len: u64) -> Option<&'a [u8]> {
        self.bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(len).ok()?)
    }

    /// Two numbers of 32 bits.
    pub fn pair(self, bytes: &[u8]) -> [u32; 2] {
        [self.number(&bytes[..4]) as u32, self.number(&bytes[4..8]) as u32]
    }

    pub fn number(self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
    }

    pub fn directories(self) -> Result<Vec<Directory<'a>>> {
        let word = self.word as u64;
        let first = self.slice(word, word).ok_or_else(|| damaged("the header is incomplete"))?;
        let mut start = self.number(first);
        let mut seen = HashSet::new();
        let mut directories = Vec::new();
        while start != 0 {
            if !seen.insert(start) {
                return Err(damaged("its pages form a loop"));
            }
            let beyond = || damaged(format!("page {} lies beyond its end", directories.len() + 1));
            let count_width = if word == 8 { 8 } else { 2 };
            let count = self.number(self.slice(start, count_width).ok_or_else(beyond)?);
            let len = count.saturating_mul(4 + 2 * word).saturating_add(word);
            let table = self.slice(start + count_width, len).ok_or_else(beyond)?;
            let (entries, next) = table.split_at(table.len() - self.word);
            directories.push(Directory { file: self, entries });
            start = self.number(next);
        }
        Ok(directories)
    }
}

#[derive(Clone, Copy)]
pub struct Directory<'a> {
    pub file: File<'a>,
    entries: &'a [u8],
}

impl<'a> Directory<'a> {
    fn entry(self, tag: u16) -> Option<&'a [u8]> {
        let mut entries = self.entries.chunks_exact(4 + 2 * self.file.word);
        entries.find(|entry| self.file.number(&entry[..2]) == u64::from(tag))
    }

    /// What the entry of a tag states, for a private tag whose values are longer than their type.
    pub fn count_and_offset(self, tag: u16) -> Option<(u64, u64)> {
        let (count, offset) = self.entry(tag)?[4..].split_at(self.file.word);
        Some((self.file.number(count), self.file.number(offset)))
    }

    /// The width of a tag's values, and their bytes: none if the tag is absent.
    fn values(self, tag: u16) -> Result<(usize, &'a [u8])> {
        let file = self.file;
        let Some(entry) = self.entry(tag) else { return Ok((1, &[])) };
        let width = width_of(file.number(&entry[2..4]) as u16);
        let (count, inline) = entry[4..].split_at(file.word);
        let len = file.number(count).saturating_mul(width as u64);
        let bytes =
            if len <= file.word as u64 { inline.get(..len as usize) } else { file.slice(file.number(inline), len) };
        Ok((width, bytes.ok_or_else(|| damaged(format!("tag {tag} lies beyond its end")))?))
    }

    pub fn numbers(self, tag: u16) -> Result<Vec<u64>> {
        let (width, bytes) = self.values(tag)?;
        Ok(bytes.chunks_exact(width).map(|bytes| self.file.number(bytes)).collect())
    }

    /// The first value of a tag, or else `default`.
    pub fn number(self, tag: u16, default: usize) -> Result<usize> {
        let (width, bytes) = self.values(tag)?;
        let Some(first) = bytes.get(..width) else { return Ok(default) };
        Ok(self.file.number(first).try_into().unwrap_or(usize::MAX))
    }

    /// The numerator and the denominator of each value. None unless the tag is of that type.
    pub fn ratios(self, tag: u16) -> Result<Vec<[u32; 2]>> {
        if self.entry(tag).is_none_or(|entry| self.file.number(&entry[2..4]) != u64::from(RATIONAL)) {
            return Ok(Vec::new());
        }
        Ok(self.bytes(tag)?.chunks_exact(8).map(|bytes| self.file.pair(bytes)).collect())
    }

    pub fn photometric(self) -> Result<u16> {
        Ok(self.number(tag::PHOTOMETRIC, photometric::BLACK_IS_ZERO.into())?.try_into().unwrap_or(u16::MAX))
    }

    pub fn doubles(self, tag: u16) -> Result<Vec<f64>> {
        let is_single = self.values(tag)?.0 == 4;
        let float = |bits| if is_single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
        Ok(self.numbers(tag)?.into_iter().map(float).collect())
    }

    pub fn bytes(self, tag: u16) -> Result<&'a [u8]> {
        Ok(self.values(tag)?.1)
    }

    /// A tag that cannot be read is there all the same.
    pub fn has(self, tag: u16) -> bool {
        !self.bytes(tag).is_ok_and(<[u8]>::is_empty)
    }

    pub fn text(self, tag: u16) -> Result<String> {
        Ok(String::from_utf8_lossy(self.bytes(tag)?).trim_end_matches('\0').to_owned())
    }
}
