//! A tag with its values, ready to be written in the machine's byte order.

use super::directory::{ASCII, DOUBLE, LONG, LONG8, RATIONAL, SHORT};
use crate::raster::dtype::put;

#[derive(Clone)]
pub struct Field {
    pub tag: u16,
    pub field_type: u16,
    pub bytes: Vec<u8>,
}

impl Field {
    pub fn shorts(tag: u16, values: &[u16]) -> Self {
        Self { tag, field_type: SHORT, bytes: bytemuck::cast_slice(values).to_vec() }
    }

    pub fn doubles(tag: u16, values: &[f64]) -> Self {
        Self { tag, field_type: DOUBLE, bytes: bytemuck::cast_slice(values).to_vec() }
    }

    /// A numerator and a denominator.
    pub fn ratio(tag: u16, ratio: [u32; 2]) -> Self {
        Self { tag, field_type: RATIONAL, bytes: bytemuck::cast_slice(&ratio).to_vec() }
    }

    pub fn text(tag: u16, text: &str) -> Self {
        Self { tag, field_type: ASCII, bytes: [text.as_bytes(), &[0]].concat() }
    }

    /// Unsigned integers of `word` bytes each.
    pub fn words(tag: u16, values: &[usize], word: usize) -> Self {
        let bytes = values.iter().flat_map(|&value| native(value, word)).collect();
        Self { tag, field_type: if word == 8 { LONG8 } else { LONG }, bytes }
    }
}

pub fn native(number: usize, width: usize) -> Vec<u8> {
    let mut bytes = vec![0; width];
    put(number as u64, &mut bytes);
    bytes
}
