//! One value for each pixel of an image with several channels.

use crate::error::counted;
use crate::raster::dtype::{Dtype, Kind, bytes_of, copy_strided, put};
use crate::{Cells, Error, Hint, Note, Part, Raster, ReadOptions, Result};

/// The index, from 0, that a number from 1 picks among `count` parts. `None` if no number is given.
pub fn picked(part: Part, given: Option<usize>, count: usize) -> Result<Option<usize>> {
    let Some(number) = given else { return Ok(None) };
    if !(1..=count).contains(&number) {
        let cause = format!("the file has {}, counted from 1", counted(count, part.name()));
        return Err(Error::missing(cause).hinted(Hint::OutOfRange(part, number)));
    }
    Ok(Some(number - 1))
}

/// As [`picked`], where several parts call for a choice.
pub fn required(part: Part, given: Option<usize>, count: usize) -> Result<usize> {
    match picked(part, given, count)? {
        Some(index) => Ok(index),
        None if count == 1 => Ok(0),
        None => Err(Error::ambiguous(format!("the file has {}", counted(count, part.name()))).hinted(Hint::Pick(part))),
    }
}

/// One channel of `pixels`, whose last axis is the channels.
pub fn channel(pixels: &Cells, index: usize, options: &ReadOptions) -> Result<Cells> {
    let dtype = Dtype::of(pixels);
    let bytes = bytes_of(pixels);
    let (&count, shape) = pixels.shape().split_last().expect("there is an axis of channels");
    dtype.read(shape, options, &mut |cells| {
        copy_strided(&bytes[index * dtype.width..], count, cells, 1, dtype.width);
        Ok(())
    })
}

/// Reads pixels of grey and alpha, of colour, or of colour and alpha. The last axis is the channels.
pub fn merge(pixels: &Cells, options: &ReadOptions) -> Result<Raster> {
    let dtype = Dtype::of(pixels);
    let bytes = bytes_of(pixels);
    let (&count, shape) = pixels.shape().split_last().expect("there is an axis of channels");
    let width = dtype.width;
    let colours = if count < 3 { 1 } else { 3 };
    let each = || bytes.chunks_exact(count * width);
    let varies = |part: std::ops::Range<usize>| each().any(|pixel| pixel[part.clone()] != bytes[part.clone()]);
    let alpha_varies = count > colours && varies(colours * width..count * width);
    let is_grey = |pixel: &[u8]| (0..(colours - 1) * width).all(|byte| pixel[byte] == pixel[byte + width]);

    if alpha_varies && !varies(0..colours * width) {
        let notes = vec![Note::hinted("only the alpha channel varies, so it is the grid", Hint::OtherChannel)];
        return Ok(Raster { notes, ..Raster::new(channel(pixels, colours, options)?) });
    }
    let mut raster = if each().all(is_grey) {
        Raster::new(channel(pixels, 0, options)?)
    } else if dtype.kind == Kind::Unsigned && width <= 2 {
        let level = |cell: &[u8]| match *cell {
            [first, second] => u64::from(u16::from_ne_bytes([first, second])),
            _ => u64::from(cell[0]),
        };
        let colour = |pixel: &[u8]| pixel.chunks(width).take(3).fold(0, |rgb, cell| rgb << (8 * width) | level(cell));
        let cells = Dtype { width: 4 * width, ..dtype }.read(shape, options, &mut |cells| {
            for (cell, pixel) in cells.chunks_exact_mut(4 * width).zip(each()) {
                put(colour(pixel), cell);
            }
            Ok(())
        })?;
        let notes = vec![Note::hinted("read each colour as one value, 0xRRGGBB", Hint::OneChannel)];
        Raster { is_colour: true, notes, ..Raster::new(cells) }
    } else {
        Raster::new(channel(pixels, required(Part::Band, None, count)?, options)?)
    };
    if alpha_varies {
        raster.notes.push(Note::hinted("ignored the alpha channel", Hint::AlphaChannel(count)));
    }
    Ok(raster)
}
