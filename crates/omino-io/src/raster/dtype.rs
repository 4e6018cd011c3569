//! Cells as plain bytes, so that the binary formats are compiled once rather than once for each type.

use std::borrow::Cow;

use half::f16;
use half::slice::{HalfBitsSliceExt, HalfFloatSliceExt};
use ndarray::ArrayD;
use omino::Value;
use omino_machine::zeroed_array;

use crate::error::by;
use crate::{Cells, Error, ReadOptions, Result, with_cells};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    Unsigned,
    Signed,
    Float,
}

/// A type of cell in a file. `width` is 1, 2, 4 or 8 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dtype {
    pub kind: Kind,
    pub width: usize,
}

impl Dtype {
    pub fn of(cells: &Cells) -> Self {
        fn width<T>(_: &ArrayD<T>) -> usize {
            size_of::<T>()
        }
        let kind = match cells {
            Cells::Bool(_) => Kind::Bool,
            Cells::U8(_) | Cells::U16(_) | Cells::U32(_) | Cells::U64(_) => Kind::Unsigned,
            Cells::I8(_) | Cells::I16(_) | Cells::I32(_) | Cells::I64(_) => Kind::Signed,
            Cells::F32(_) | Cells::F64(_) => Kind::Float,
        };
        Self { kind, width: with_cells!(cells, array => width(array)) }
    }

    /// Checks the size, then has `fill` write the cells as native bytes, which start as zeros. Half floats
    /// become `f32`.
    pub fn read(
        self,
        shape: &[usize],
        options: &ReadOptions,
        fill: &mut dyn FnMut(&mut [u8]) -> Result<()>,
    ) -> Result<Cells> {
        if shape.contains(&0) {
            return Err(Error::malformed(format!("the grid is empty: it has {} cells", by(shape))));
        }
        // These two are converted, so the stored cells and the final ones exist together.
        let converted = match (self.kind, self.width) {
            (Kind::Bool, _) => size_of::<bool>(),
            (Kind::Float, 2) => size_of::<f32>(),
            _ => 0,
        };
        options.check_size(shape, self.width + converted)?;
        macro_rules! filled {
            ($type:ty) => {{
                let mut array = zeroed_array::<$type>(shape)?;
                fill(bytemuck::cast_slice_mut(array.as_slice_mut().expect("a new array is contiguous")))?;
                array
            }};
        }
        Ok(match (self.kind, self.width) {
            (Kind::Bool, _) => filled!(u8).mapv(|byte| byte != 0).into(),
            (Kind::Unsigned, 1) => filled!(u8).into(),
            (Kind::Unsigned, 2) => filled!(u16).into(),
            (Kind::Unsigned, 4) => filled!(u32).into(),
            (Kind::Unsigned, _) => filled!(u64).into(),
            (Kind::Signed, 1) => filled!(i8).into(),
            (Kind::Signed, 2) => filled!(i16).into(),
            (Kind::Signed, 4) => filled!(i32).into(),
            (Kind::Signed, _) => filled!(i64).into(),
            (Kind::Float, 2) => from_halves(&filled!(u16))?.into(),
            (Kind::Float, 4) => filled!(f32).into(),
            (Kind::Float, _) => filled!(f64).into(),
        })
    }

    /// The native bytes of the cell that stands for `value`, if there is one.
    pub fn encode(self, value: Value) -> Option<Vec<u8>> {
        let bits = 8 * self.width as u32;
        let within = |range: std::ops::Range<i128>| value.to_int().filter(|int| range.contains(int));
        let word = match (self.kind, self.width) {
            (Kind::Bool, _) => within(0..2)? as u64,
            (Kind::Unsigned, _) => within(0..1 << bits)? as u64,
            (Kind::Signed, _) => within(-(1 << (bits - 1))..1 << (bits - 1))? as u64,
            (Kind::Float, 2) => {
                let single = value.to_f64() as f32;
                let half = f16::from_f32(single);
                if half.to_f32().total_cmp(&single).is_ne() {
                    return None;
                }
                half.to_bits().into()
            }
            (Kind::Float, 4) => (value.to_f64() as f32).to_bits().into(),
            (Kind::Float, _) => value.to_f64().to_bits(),
        };
        let mut bytes = vec![0; self.width];
        put(word, &mut bytes);
        Some(bytes)
    }
}

/// The cells in row-major order, as native bytes.
pub fn bytes_of(cells: &Cells) -> Cow<'_, [u8]> {
    with_cells!(cells, array => match array.as_slice() {
        Some(cells) => bytemuck::cast_slice(cells).into(),
        None => array.iter().flat_map(bytemuck::bytes_of).copied().collect(),
    })
}

/// Stores the low bytes of `word` as a native integer.
#[inline]
pub fn put(word: u64, cell: &mut [u8]) {
    cell.copy_from_slice(&word.to_le_bytes()[..cell.len()]);
    if cfg!(target_endian = "big") {
        cell.reverse();
    }
}

/// Turns cells of `width` bytes from the given byte order to the machine's, or back.
pub fn to_native(bytes: &mut [u8], width: usize, is_big_endian: bool) {
    match width {
        _ if is_big_endian == cfg!(target_endian = "big") => {}
        2 => bytes.as_chunks_mut().0.iter_mut().for_each(|cell| *cell = u16::from_le_bytes(*cell).to_be_bytes()),
        4 => bytes.as_chunks_mut().0.iter_mut().for_each(|cell| *cell = u32::from_le_bytes(*cell).to_be_bytes()),
        8 => bytes.as_chunks_mut().0.iter_mut().for_each(|cell| *cell = u64::from_le_bytes(*cell).to_be_bytes()),
        _ => {}
    }
}

/// Copies cells of `width` bytes, stepping over `from_step` cells in the source and `to_step` in the target.
pub fn copy_strided(from: &[u8], from_step: usize, to: &mut [u8], to_step: usize, width: usize) {
    fn copy<const WIDTH: usize>(from: &[u8], from_step: usize, to: &mut [u8], to_step: usize) {
        let targets = to.as_chunks_mut::<WIDTH>().0.iter_mut().step_by(to_step);
        targets.zip(from.as_chunks().0.iter().step_by(from_step)).for_each(|(to, from)| *to = *from);
    }
    match width {
        _ if from_step == 1 && to_step == 1 => {
            let len = from.len().min(to.len());
            to[..len].copy_from_slice(&from[..len]);
        }
        1 => copy::<1>(from, from_step, to, to_step),
        2 => copy::<2>(from, from_step, to, to_step),
        4 => copy::<4>(from, from_step, to, to_step),
        _ => copy::<8>(from, from_step, to, to_step),
    }
}

/// From column-major to row-major order, a few columns at a time so that the source stays in the cache.
pub fn transpose(from: &[u8], shape: &[usize], width: usize, to: &mut [u8]) {
    const COLUMNS: usize = 64;
    let slices = if shape.len() == 3 { shape[0] } else { 1 };
    let rows = shape[shape.len() - 2];
    let cols = shape[shape.len() - 1];
    for first in (0..cols).step_by(COLUMNS) {
        for (row, slice) in (0..rows).flat_map(|row| (0..slices).map(move |slice| (row, slice))) {
            let source = &from[((first * rows + row) * slices + slice) * width..];
            let target = &mut to[((slice * rows + row) * cols + first) * width..][..COLUMNS.min(cols - first) * width];
            copy_strided(source, rows * slices, target, 1, width);
        }
    }
}

/// Spreads numbers of `bits` bits, packed from the high end of each byte, over cells.
pub fn unpack(packed: &[u8], bits: usize, dtype: Dtype, cells: &mut [u8]) {
    let mut bytes = packed.iter();
    let mut window = 0_u64;
    let mut held = 0;
    for cell in cells.chunks_exact_mut(dtype.width) {
        while held < bits {
            window = window << 8 | u64::from(bytes.next().copied().unwrap_or(0));
            held += 8;
        }
        let high = window << (64 - held);
        let word = if dtype.kind == Kind::Signed { (high as i64 >> (64 - bits)) as u64 } else { high >> (64 - bits) };
        put(word, cell);
        held -= bits;
    }
}

/// Packs rows of zeros and ones into bits, each row on new bytes.
pub fn pack_bits(cells: &[u8], width: usize) -> Vec<u8> {
    let pack = |eight: &[u8]| eight.iter().enumerate().fold(0, |byte, (place, &bit)| byte | bit << (7 - place));
    cells.chunks(width).flat_map(|row| row.chunks(8).map(pack)).collect()
}

fn from_halves(bits: &ArrayD<u16>) -> Result<ArrayD<f32>> {
    let mut singles = zeroed_array(bits.shape())?;
    let halves: &[f16] = bits.as_slice().expect("a new array is contiguous").reinterpret_cast();
    halves.convert_to_f32_slice(singles.as_slice_mut().expect("a new array is contiguous"));
    Ok(singles)
}
