//! Writes images as Deflate strips in the machine's byte order. All strips come first, then the directories.

use std::io::{self, Write};

use omino_machine::{cores, parallel};

use super::deflate::deflate;
use super::directory::{BIG_TIFF, CLASSIC, tag, width_of};
use super::field::{Field, native};
use crate::raster::dtype::{Dtype, Kind, bytes_of, pack_bits};
use crate::{Cells, Error, Result};

const STRIP_BYTES: usize = 256 << 10;
/// Room for either header.
const HEADER: usize = 16;

const DEFLATE: u16 = 8;

/// A directory, and its compressed strips.
pub struct Image {
    pub fields: Vec<Field>,
    strips: Vec<Vec<u8>>,
}

/// An image for each slice, with the tags that say how its cells are stored.
pub fn compress(cells: &Cells) -> Result<Vec<Image>> {
    let dtype = Dtype::of(cells);
    let bytes = bytes_of(cells);
    let &[.., height, width] = cells.shape() else { return Err(Error::unsupported("the grid has no rows")) };
    if u32::try_from(height.max(width)).is_err() {
        return Err(Error::unsupported("a side of the grid is too long for TIFF"));
    }
    let line = width * dtype.width;
    let strip_height = (STRIP_BYTES / line).clamp(1, height);
    let strips = bytes.chunks(height * line).flat_map(|page| page.chunks(strip_height * line));
    let is_bool = dtype.kind == Kind::Bool;
    let strips =
        parallel(cores(), strips, |strip| if is_bool { deflate(&pack_bits(strip, width)) } else { deflate(strip) });
    let mut strips = strips.into_iter();

    let format = match dtype.kind {
        Kind::Bool | Kind::Unsigned => 1,
        Kind::Signed => 2,
        Kind::Float => 3,
    };
    let fields = vec![
        Field::words(tag::WIDTH, &[width], 4),
        Field::words(tag::HEIGHT, &[height], 4),
        Field::shorts(tag::BITS, &[if is_bool { 1 } else { 8 * dtype.width as u16 }]),
        Field::shorts(tag::COMPRESSION, &[DEFLATE]),
        Field::shorts(tag::SAMPLES, &[1]),
        Field::words(tag::STRIP_HEIGHT, &[strip_height], 4),
        Field::shorts(tag::PLANAR, &[1]),
        Field::shorts(tag::SAMPLE_FORMAT, &[format]),
    ];
    let image = |_| {
        let strips = strips.by_ref().take(height.div_ceil(strip_height)).collect::<io::Result<_>>()?;
        Ok(Image { fields: fields.clone(), strips })
    };
    (0..bytes.len() / (height * line)).map(image).collect()
}

/// Turns to BigTIFF if a classic file would be longer than `classic_limit`.
pub fn write(images: &[Image], classic_limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let strips = || images.iter().flat_map(|image| &image.strips);
    let data_end = HEADER + strips().map(Vec::len).sum::<usize>();
    let start = data_end.next_multiple_of(2);
    let classic = directories(images, start, 4);
    let mut header = if cfg!(target_endian = "big") { b"MM".to_vec() } else { b"II".to_vec() };
    let tail = if start + classic.len() <= classic_limit {
        header.extend([native(CLASSIC.into(), 2), native(start, 4)].concat());
        classic
    } else {
        header.extend([native(BIG_TIFF.into(), 2), native(8, 2), native(0, 2), native(start, 8)].concat());
        directories(images, start, 8)
    };
    header.resize(HEADER, 0);

    out.write_all(&header)?;
    for strip in strips() {
        out.write_all(strip)?;
    }
    out.write_all(&vec![0; start - data_end])?;
    out.write_all(&tail)
}

/// The chain of directories as it lies from offset `start` on, each followed by its long values.
fn directories(images: &[Image], start: usize, word: usize) -> Vec<u8> {
    let mut chain = Vec::new();
    let mut next_strip = HEADER;
    for (index, image) in images.iter().enumerate() {
        let sizes: Vec<usize> = image.strips.iter().map(Vec::len).collect();
        let mut offsets = Vec::new();
        for size in &sizes {
            offsets.push(next_strip);
            next_strip += size;
        }
        let mut fields = image.fields.clone();
        fields.push(Field::words(tag::STRIP_OFFSETS, &offsets, word));
        fields.push(Field::words(tag::STRIP_SIZES, &sizes, word));
        fields.sort_by_key(|field| field.tag);

        chain.extend(native(fields.len(), if word == 8 { 8 } else { 2 }));
        let values_start = start + chain.len() + fields.len() * (4 + 2 * word) + word;
        let mut values = Vec::new();
        for Field { tag, field_type, mut bytes } in fields {
            chain.extend([tag.to_ne_bytes(), field_type.to_ne_bytes()].concat());
            chain.extend(native(bytes.len() / width_of(field_type), word));
            bytes.resize(bytes.len().next_multiple_of(word), 0);
            if bytes.len() == word {
                chain.extend(bytes);
            } else {
                chain.extend(native(values_start + values.len(), word));
                values.extend(bytes);
            }
        }
        let is_last = index + 1 == images.len();
        chain.extend(native(if is_last { 0 } else { values_start + values.len() }, word));
        chain.extend(values);
    }
    chain
}
