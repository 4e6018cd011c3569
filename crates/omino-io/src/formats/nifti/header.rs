//! Where each fact stands in a header. Version 2 has the same facts as version 1, in wider numbers.

use crate::LengthUnit;
use crate::raster::dtype::{Dtype, Kind, to_native};

/// The offset of a field, and the width of each of its numbers.
pub type Field = (usize, usize);

pub struct Version {
    /// The header's length, which is also its first field.
    pub len: usize,
    pub magic: (usize, &'static [u8]),
    /// The number of axes, then seven sides.
    pub dim: Field,
    pub datatype: Field,
    pub bitpix: Field,
    /// The handedness of the qform, then the step along each axis.
    pub pixdim: Field,
    /// A float in version 1, and an integer in version 2.
    pub vox_offset: Field,
    /// The slope, then the intercept.
    pub scl: Field,
    pub xyzt_units: Field,
    /// That of the qform, then that of the sform.
    pub form_codes: Field,
    pub qform: Field,
    pub sform: Field,
    /// What the values are, such as labels or t statistics.
    pub intent_code: Field,
    /// The first byte of a line of free text.
    pub descrip: Field,
}

pub const ONE: Version = Version {
    len: 348,
    magic: (344, b"n+1\0"),
    dim: (40, 2),
    datatype: (70, 2),
    bitpix: (72, 2),
    pixdim: (76, 4),
    vox_offset: (108, 4),
    scl: (112, 4),
    xyzt_units: (123, 1),
    form_codes: (252, 2),
    qform: (256, 4),
    sform: (280, 4),
    intent_code: (68, 2),
    descrip: (148, 1),
};

pub const TWO: Version = Version {
    len: 540,
    magic: (4, b"n+2\0\r\n\x1a\n"),
    dim: (16, 8),
    datatype: (12, 2),
    bitpix: (14, 2),
    pixdim: (104, 8),
    vox_offset: (168, 8),
    scl: (176, 8),
    xyzt_units: (500, 4),
    form_codes: (344, 4),
    qform: (352, 8),
    sform: (400, 8),
    intent_code: (504, 4),
    descrip: (240, 1),
};

pub const LEN: Field = (0, 4);
/// The bytes after the header. The first is not 0 if extensions follow.
pub const EXTENDER: usize = 4;
/// An extension starts with its length and its code.
pub const EXTENSION_HEAD: usize = 8;

pub const DATATYPES: [(i64, Dtype); 10] = [
    (2, Dtype { kind: Kind::Unsigned, width: 1 }),
    (4, Dtype { kind: Kind::Signed, width: 2 }),
    (8, Dtype { kind: Kind::Signed, width: 4 }),
    (16, Dtype { kind: Kind::Float, width: 4 }),
    (64, Dtype { kind: Kind::Float, width: 8 }),
    (256, Dtype { kind: Kind::Signed, width: 1 }),
    (512, Dtype { kind: Kind::Unsigned, width: 2 }),
    (768, Dtype { kind: Kind::Unsigned, width: 4 }),
    (1024, Dtype { kind: Kind::Signed, width: 8 }),
    (1280, Dtype { kind: Kind::Unsigned, width: 8 }),
];

pub const UNITS: [(i64, LengthUnit); 3] =
    [(1, LengthUnit::METRE), (2, LengthUnit::MILLIMETRE), (3, LengthUnit::MICROMETRE)];

/// Numbers in a byte order.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl Numbers<'_> {
    pub fn int(self, (start, width): Field, index: usize) -> i64 {
        let mut word = [0; 8];
        word[..width].copy_from_slice(&self.bytes[start + index * width..][..width]);
        to_native(&mut word[..width], width, self.is_big_endian);
        match word {
            [a, ..] if width == 1 => a.into(),
            [a, b, ..] if width == 2 => i16::from_ne_bytes([a, b]).into(),
            [a, b, c, d, ..] if width == 4 => i32::from_ne_bytes([a, b, c, d]).into(),
            _ => i64::from_ne_bytes(word),
        }
    }

    pub fn float(self, field: Field, index: usize) -> f64 {
        let bits = self.int(field, index);
        if field.1 == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
    }
}

/// Stores integers in little-endian order.
pub fn put_ints(header: &mut [u8], (start, width): Field, numbers: &[i64]) {
    for (number, place) in numbers.iter().zip(header[start..].chunks_exact_mut(width)) {
        place.copy_from_slice(&number.to_le_bytes()[..width]);
    }
}

pub fn put_floats(header: &mut [u8], field: Field, numbers: &[f64]) {
    let bits = |&number: &f64| if field.1 == 4 { (number as f32).to_bits().into() } else { number.to_bits() as i64 };
    put_ints(header, field, &numbers.iter().map(bits).collect::<Vec<_>>());
}
