//! A strip or a tile that is a JPEG image, whose tables the directory may hold for all of them.

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::block::Block;

/// The bytes in the markers that start and end an image.
const MARKER: usize = 2;
/// An image may be padded to whole macroblocks, of at most this side.
const MACROBLOCK: usize = 32;

/// The number of bytes put into `out`. `None` if the data is damaged.
pub fn decode(stored: &[u8], block: &Block<'_>, out: &mut [u8]) -> Option<usize> {
    let joined;
    let image = match block.jpeg_tables.len().checked_sub(MARKER) {
        Some(end @ MARKER..) => {
            joined = [&block.jpeg_tables[..end], stored.get(MARKER..)?].concat();
            &joined
        }
        _ => stored,
    };
    // Only a lenient reading of the header allows two channels. The data must be sound.
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.set_max_width(block.width + MACROBLOCK).set_max_height(block.height + MACROBLOCK);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(image), options);
    decoder.decode_headers().ok()?;
    // The directory says what the channels are. The image's own header is often silent or wrong.
    let channels = if block.is_ycbcr { ColorSpace::RGB } else { decoder.input_colorspace()? };
    decoder.set_options(options.jpeg_set_out_colorspace(channels).set_strict_mode(true));
    let (width, _) = decoder.dimensions()?;
    if channels.num_components() != block.samples || width < block.width {
        return None;
    }
    let pixels = decoder.decode().ok()?;
    let mut len = 0;
    for (from, to) in pixels.chunks_exact(width * block.samples).zip(out.chunks_exact_mut(block.line)) {
        to.copy_from_slice(&from[..block.line]);
        len += block.line;
    }
    Some(len)
}
