//! One image of a TIFF file, stored as a grid of blocks: tiles, or strips as wide as the image.
//!
//! A row of blocks fills a run of the output that no other touches, so threads take such rows. Whole strips decode in
//! place; other blocks go through one buffer a thread. Every block is checked against the file before any is decoded.

use std::ops::Range;

use omino_machine::Buffer;

use super::block::Block;
use super::codec::{Codec, Decoder, accumulate, restore_floats};
use super::directory::{Directory, damaged, photometric, tag, unread};
use crate::error::by;
use crate::formats::common::panics::catch_panic;
use crate::fs::Source;
use crate::raster::dtype::{Dtype, Kind, copy_strided, to_native, unpack};
use crate::{Error, ReadOptions, Result};

/// A fill order: the bits of a byte run from the lowest.
const REVERSED_BITS: usize = 2;
/// A planar configuration: each band has its own blocks.
const SEPARATE_PLANES: usize = 2;

/// What the pages of a stack have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub height: usize,
    pub width: usize,
    pub samples: usize,
    pub bits: usize,
    pub dtype: Dtype,
}

impl Layout {
    pub fn of(directory: Directory<'_>) -> Result<Self> {
        let unsupported = |what: &str| Err(unread(what));
        let height = directory.number(tag::HEIGHT, 0)?;
        let width = directory.number(tag::WIDTH, 0)?;
        let samples = directory.number(tag::SAMPLES, 1)?;
        let bits = directory.number(tag::BITS, 1)?;
        if [height, width, samples].contains(&0) || samples > u16::MAX.into() {
            return Err(damaged("a page has no valid size"));
        }
        // The formats are 1 unsigned, 2 signed, 3 float, 4 undefined, and 5 and 6 complex.
        let kind = match (directory.number(tag::SAMPLE_FORMAT, 1)?, bits) {
            (5 | 6, _) => return unsupported("complex numbers"),
            (1 | 4, 1..=23 | 25..=32 | 64) => Kind::Unsigned,
            (2, 1..=23 | 25..=32 | 64) => Kind::Signed,
            (3, 16 | 32 | 64) => Kind::Float,
            _ => return unsupported(&format!("{bits}-bit samples")),
        };
        if directory.numbers(tag::BITS)?.iter().any(|&other| other != bits as u64) {
            return unsupported("bands of different bit depths");
        } else if directory.number(tag::DEPTH, 1)? != 1 {
            return unsupported("three-dimensional tiles");
        }
        Ok(Self { height, width, samples, bits, dtype: Dtype { kind, width: bits.div_ceil(8).next_power_of_two() } })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Predictor {
    None,
    Integer,
    Float,
}

pub struct Page<'a> {
    pub layout: Layout,
    codec: Codec,
    predictor: Predictor,
    is_big_endian: bool,
    pub block: Block<'a>,
    /// By band, row and column. A block that was never written is empty.
    blocks: Vec<&'a [u8]>,
}

impl<'a> Page<'a> {
    /// The page of `directory`, with its data `shift` bytes further on.
    pub fn new(directory: Directory<'a>, shift: u64) -> Result<Self> {
        let codec = Codec::of(directory)?;
        let layout = Layout::of(directory)?;
        let predictor = match directory.number(tag::PREDICTOR, 1)? {
            _ if !matches!(codec, Codec::Lzw | Codec::Deflate | Codec::Zstd) => Predictor::None,
            0 | 1 => Predictor::None,
            2 if layout.bits == 8 * layout.dtype.width => Predictor::Integer,
            3 if layout.dtype.kind == Kind::Float => Predictor::Float,
            code => return Err(unread(&format!("predictor {code}"))),
        };
        let (block_height, block_width) = match directory.number(tag::TILE_WIDTH, 0)? {
            0 => (directory.number(tag::STRIP_HEIGHT, usize::MAX)?.min(layout.height), layout.width),
            width => (directory.number(tag::TILE_HEIGHT, 0)?, width),
        };
        let interleaved = if directory.number(tag::PLANAR, 1)? == SEPARATE_PLANES { 1 } else { layout.samples };
        let line = block_width.checked_mul(interleaved * layout.bits).map(|bits| bits.div_ceil(8));
        let line = line.filter(|line| line.checked_mul(block_height).is_some_and(|len| len > 0));
        let line = line.ok_or_else(|| damaged("its strips or tiles have no valid size"))?;
        let block = Block {
            height: block_height,
            width: block_width,
            samples: interleaved,
            line,
            has_reversed_bits: directory.number(tag::FILL_ORDER, 1)? == REVERSED_BITS,
            is_ycbcr: directory.photometric()? == photometric::YCBCR,
            jpeg_tables: directory.bytes(tag::JPEG_TABLES)?,
        };
        match codec {
            Codec::Jpeg if layout.bits != 8 => return Err(unread(&format!("{}-bit JPEG", layout.bits))),
            Codec::Fax(_) if layout.bits * interleaved != 1 => return Err(damaged("a fax has one bit to a pixel")),
            _ if block.is_ycbcr && (codec != Codec::Jpeg || interleaved != 3) => return Err(unread("YCbCr colour")),
            _ => {}
        }
        let is_big_endian = directory.file.is_big_endian;
        let mut page = Self { layout, codec, predictor, is_big_endian, block, blocks: Vec::new() };
        page.blocks = page.find_blocks(directory, shift)?;
        Ok(page)
    }

    fn find_blocks(&self, directory: Directory<'a>, shift: u64) -> Result<Vec<&'a [u8]>> {
        let either = |tiles, strips| Ok::<_, Error>([directory.numbers(tiles)?, directory.numbers(strips)?].concat());
        let offsets = either(tag::TILE_OFFSETS, tag::STRIP_OFFSETS)?;
        let sizes = either(tag::TILE_SIZES, tag::STRIP_SIZES)?;
        let overstated = || {
            let cells = by(&[self.layout.height, self.layout.width]);
            damaged(format!("it states {cells} cells, more than its data can hold"))
        };
        let count = self.down().saturating_mul(self.across()).saturating_mul(self.layout.samples / self.block.samples);
        if offsets.len().min(sizes.len()) < count {
            return Err(overstated());
        }
        let block = |index: usize| {
            let needed = self.rows_in(index / self.across() % self.down()) * self.block.line;
            match directory.file.slice(offsets[index].saturating_add(shift), sizes[index]) {
                Some([]) if offsets[index] == 0 => Ok(&[][..]),
                Some(block) if block.len().saturating_mul(self.codec.greatest_ratio()) >= needed => Ok(block),
                Some(_) => Err(overstated()),
                None => Err(damaged(format!("strip or tile {} of {count} lies beyond its end", index + 1))),
            }
        };
        (0..count).map(block).collect()
    }

    fn across(&self) -> usize {
        self.layout.width.div_ceil(self.block.width)
    }

    fn down(&self) -> usize {
        self.layout.height.div_ceil(self.block.height)
    }

    fn rows_in(&self, block_row: usize) -> usize {
        self.block.height.min(self.layout.height - block_row * self.block.height)
    }

    /// Fails if decoding a block would pass the memory limit.
    pub fn check_block_size(&self, options: &ReadOptions) -> Result<()> {
        // A block may be larger than a small image, and than a small limit, but not by much.
        const ALWAYS_ALLOWED: usize = 1 << 22;
        let shape = [self.block.height, self.block.width, self.block.samples];
        if shape.into_iter().fold(1, usize::saturating_mul) <= ALWAYS_ALLOWED {
            return Ok(());
        }
        let axes = if self.block.samples == 1 { 2 } else { 3 };
        options.check_size(&shape[..axes], self.layout.dtype.width * self.codec.copies())
    }

    /// The size of the page's data, if that is not compressed.
    pub fn plain_len(&self) -> Option<u64> {
        let len =
            self.layout.height.checked_mul(self.block.line)?.checked_mul(self.layout.samples / self.block.samples)?;
        (self.codec == Codec::None && self.block.width == self.layout.width).then_some(len as u64)
    }

    /// Decodes `bands` into `out`, as interleaved pixels of whole rows from the top of block row `first` on.
    ///
    /// Blocks that were never written become `absent`, or stay zero.
    pub fn decode(
        &self,
        source: Source<'_>,
        first: usize,
        bands: &Range<usize>,
        absent: Option<&[u8]>,
        out: &mut [u8],
    ) -> Result<()> {
        let Layout { width, bits, dtype, .. } = self.layout;
        let pixel = bands.len() * dtype.width;
        let is_packed = bits != 8 * dtype.width;
        let is_plain_strip = self.block.width == width && self.layout.samples == 1 && !is_packed;
        let mut decoder = Decoder::default();
        let mut buffer = Buffer::default();
        let mut unpacked = Buffer::default();
        let planes = if self.block.samples == 1 { bands.clone() } else { 0..1 };
        let mut visited = Vec::new();
        for (block_row, out) in (first..).zip(out.chunks_mut(self.rows_in(0) * width * pixel)) {
            for (plane, col) in planes.clone().flat_map(|plane| (0..self.across()).map(move |col| (plane, col))) {
                let index = (plane * self.down() + block_row) * self.across() + col;
                let stored = self.blocks[index];
                let needed = self.rows_in(block_row) * self.block.line;
                let mut fill = |block: &mut [u8]| self.fill(source, &mut decoder, index, needed, block);
                visited.push(stored);
                if is_plain_strip && !stored.is_empty() && out.len() == self.block.height * self.block.line {
                    fill(out)?;
                    continue;
                }
                if buffer.is_empty() {
                    buffer = Buffer::zeroed(self.block.height * self.block.line)?;
                }
                if unpacked.is_empty() && (is_packed || stored.is_empty()) {
                    unpacked = Buffer::zeroed(self.block.width * self.block.samples * dtype.width)?;
                }
                if stored.is_empty() {
                    let nodata = absent.unwrap_or(&[0; 8][..dtype.width]);
                    for cell in unpacked.chunks_mut(dtype.width) {
                        cell.copy_from_slice(nodata);
                    }
                } else {
                    fill(&mut buffer)?;
                }
                let columns = col * self.block.width * pixel..((col + 1) * self.block.width).min(width) * pixel;
                for (mut from, to) in buffer.chunks(self.block.line).zip(out.chunks_mut(width * pixel)) {
                    if is_packed && !stored.is_empty() {
                        unpack(from, bits, dtype, &mut unpacked);
                    }
                    if is_packed || stored.is_empty() {
                        from = &unpacked;
                    }
                    for band in bands.clone().filter(|&band| self.block.samples > 1 || band == plane) {
                        let to = &mut to[columns.clone()][(band - bands.start) * dtype.width..];
                        let from = &from[(band - plane) * dtype.width..];
                        copy_strided(from, self.block.samples, to, bands.len(), dtype.width);
                    }
                }
            }
        }
        source.release(&visited);
        Ok(())
    }

    /// Puts at least `needed` bytes of a block into `block`, as native cells or as packed bits.
    fn fill(
        &self,
        source: Source<'_>,
        decoder: &mut Decoder,
        index: usize,
        needed: usize,
        block: &mut [u8],
    ) -> Result<()> {
        if self.codec == Codec::None && !self.block.has_reversed_bits {
            source.copy(&self.blocks[index][..needed], &mut block[..needed]);
        } else {
            let rows = needed / self.block.line;
            let decoded =
                catch_panic(|| decoder.decode(self.codec, self.blocks[index], &self.block, rows, block)).flatten();
            if decoded.is_none_or(|len| len < needed) {
                return Err(damaged(format!("strip or tile {} of {} does not decode", index + 1, self.blocks.len())));
            }
        }
        let block = &mut block[..needed];
        let width = self.layout.dtype.width;
        if self.layout.bits == 8 * width && self.predictor != Predictor::Float {
            to_native(block, width, self.is_big_endian);
        }
        let rows = block.chunks_mut(self.block.line);
        let mut planes = Vec::new();
        match self.predictor {
            Predictor::None => {}
            Predictor::Integer => rows.for_each(|row| accumulate(row, width, self.block.samples)),
            Predictor::Float => rows.for_each(|row| restore_floats(row, width, self.block.samples, &mut planes)),
        }
        Ok(())
    }
}
