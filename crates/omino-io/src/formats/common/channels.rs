//! One value for each pixel of an image with several channels, and which pixels are transparent.

use ndarray::ArrayD;
use omino::{Cell, Value};

use crate::raster::dtype::{Dtype, Kind, bytes_of, copy_strided, put};
use crate::{Cells, Error, Hint, Note, Part, Raster, ReadOptions, Result, with_cells};

/// The index, from 0, that a number from 1 picks among `count` parts. `None` if no number is given.
pub fn picked(part: Part, given: Option<usize>, count: usize) -> Result<Option<usize>> {
    let Some(number) = given else { return Ok(None) };
    if !(1..=count).contains(&number) {
        let cause = format!("the file has {}, counted from 1", part.counted(count));
        return Err(Error::missing(cause).hinted(Hint::OutOfRange(part, number)));
    }
    Ok(Some(number - 1))
}

/// As [`picked`], where several parts call for a choice.
pub fn required(part: Part, given: Option<usize>, count: usize) -> Result<usize> {
    match picked(part, given, count)? {
        Some(index) => Ok(index),
        None if count == 1 => Ok(0),
        None => Err(Error::ambiguous(format!("the file has {}", part.counted(count))).hinted(Hint::Pick(part))),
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

/// What makes a pixel transparent: each of these channels has the value that goes with it.
pub type Key = Vec<(usize, Value)>;

/// True at the pixels that match `key`. `None` if that is empty.
pub fn transparent(key: &Key, channel: impl Fn(usize) -> Result<Cells>) -> Result<Option<ArrayD<bool>>> {
    let mut all: Option<ArrayD<bool>> = None;
    for &(index, value) in key {
        let equal = equal_to(&channel(index)?, value);
        match &mut all {
            Some(all) => *all &= &equal,
            None => all = Some(equal),
        }
    }
    Ok(all)
}

/// True at the cells that have `value`.
pub fn equal_to(cells: &Cells, value: Value) -> ArrayD<bool> {
    fn equal_to<T: Cell>(cells: &ArrayD<T>, value: Value) -> ArrayD<bool> {
        let wanted = T::from_value(value);
        cells.mapv(|cell| Some(cell) == wanted)
    }
    with_cells!(cells, array => equal_to(array, value))
}

/// Reads pixels of grey and alpha, of colour, or of colour and alpha. The last axis is the channels.
///
/// If `alpha_hides`, the caller makes a mask of the alpha channel, so it is neither the grid nor worth a note.
pub fn merge(pixels: &Cells, alpha_hides: bool, options: &ReadOptions) -> Result<Raster> {
    let dtype = Dtype::of(pixels);
    let bytes = bytes_of(pixels);
    let (&count, shape) = pixels.shape().split_last().expect("there is an axis of channels");
    let width = dtype.width;
    let colours = if count < 3 { 1 } else { 3 };
    let each = || bytes.chunks_exact(count * width);
    let varies = |part: std::ops::Range<usize>| each().any(|pixel| pixel[part.clone()] != bytes[part.clone()]);
    let alpha_varies = !alpha_hides && count > colours && varies(colours * width..count * width);
    let is_grey = |pixel: &[u8]| (0..(colours - 1) * width).all(|byte| pixel[byte] == pixel[byte + width]);

    if alpha_varies && !varies(0..colours * width) {
        let notes = vec![Note::hinted("only the alpha channel varies, so it is the grid", Hint::OtherChannel)];
        let mut raster = Raster { notes, ..Raster::new(channel(pixels, colours, options)?) };
        raster.metadata.leave_out("its colour");
        return Ok(raster);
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
        raster.metadata.leave_out("its alpha channel");
    }
    Ok(raster)
}
