//! The types that a cell can have.

use std::borrow::Cow;
use std::fmt::Debug;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use crate::Value;

/// A type of cell: `bool`, an integer of 8 to 64 bits, `f32` or `f64`. Symbols go in as their codes.
pub trait Cell: Copy + PartialOrd + Debug + Default + Into<Value> + Send + Sync + Stored + 'static {
    /// The type's name as NumPy spells it, such as `int16`.
    const NAME: &'static str;

    /// The cell that stands for `value`: exactly for integers, the nearest for floats. `None` if there is none.
    fn from_value(value: Value) -> Option<Self>;
}

/// Seals [`Cell`], and says how engines see it: `bool` is `u8` to them.
pub trait Stored: Clone + bytemuck::Zeroable {
    type Number: Number;

    fn as_numbers(cells: &[Self]) -> &[Self::Number];

    /// `None` for `bool`, which not every byte is.
    fn as_numbers_mut(cells: &mut [Self]) -> Option<&mut [Self::Number]>;

    fn from_number(number: Self::Number) -> Self;
}

/// What engines need of a cell.
pub trait Number: Cell + Pod {
    /// The unsigned integer of the same width.
    type Bits: Number + Ord;
    const IS_FLOAT: bool;
    const LOWEST: Self;
    const HIGHEST: Self;

    fn wrap(cells: Cow<'_, [Self]>) -> Numbers<'_>;

    fn to_f64(self) -> f64;

    /// The low 64 bits of an integer, sign extended.
    fn wrapping_i64(self) -> i64;

    /// Whether `high - low <= tolerance`, with no overflow.
    fn within(low: Self, high: Self, tolerance: Tolerance) -> bool;

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }

    /// A number that sorts as cells do, and is the same for equal ones. NaN has none.
    #[inline(always)]
    fn key(self) -> u64 {
        const SIGN: u64 = 1 << 63;
        if Self::IS_FLOAT {
            // Adding zero turns -0 into 0, which it equals.
            let bits = (self.to_f64() + 0.0).to_bits();
            if bits & SIGN == 0 { bits | SIGN } else { !bits }
        } else if Self::LOWEST < Self::default() {
            self.wrapping_i64() as u64 ^ SIGN
        } else {
            self.wrapping_i64() as u64
        }
    }
}

/// A cell's own bytes, followed by zeros.
pub type RawCell = u64;

pub fn to_raw<T: Number>(cell: T) -> RawCell {
    let mut bytes = [0; size_of::<RawCell>()];
    bytes[..size_of::<T>()].copy_from_slice(bytes_of(&cell));
    RawCell::from_ne_bytes(bytes)
}

pub fn from_raw<T: Number>(raw: RawCell) -> T {
    pod_read_unaligned(&raw.to_ne_bytes()[..size_of::<T>()])
}

/// A difference between cells, in the forms that integers and floats compare with.
#[derive(Clone, Copy)]
pub struct Tolerance {
    pub whole: u64,
    pub real: f64,
}

/// The cells of a grid, whatever their type.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant is named after its type")]
pub enum Numbers<'a> {
    U8(Cow<'a, [u8]>),
    U16(Cow<'a, [u16]>),
    U32(Cow<'a, [u32]>),
    U64(Cow<'a, [u64]>),
    I8(Cow<'a, [i8]>),
    I16(Cow<'a, [i16]>),
    I32(Cow<'a, [i32]>),
    I64(Cow<'a, [i64]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

/// Compiles `$body` for each type of [`Numbers`], with `$cells` as a slice of it.
macro_rules! with_numbers {
    ($numbers:expr, $cells:ident => $body:expr) => {
        $crate::cell::with_numbers!(@each $numbers, $cells => $body; U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
    };
    (@each $numbers:expr, $cells:ident => $body:expr; $($variant:ident)+) => {
        match $numbers {$(
            $crate::cell::Numbers::$variant(cells) => {
                let $cells = &cells[..];
                $body
            }
        )+}
    };
}
pub(crate) use with_numbers;

impl Numbers<'_> {
    pub(crate) fn cell_bytes(&self) -> usize {
        fn of<T>(_: &[T]) -> usize {
            size_of::<T>()
        }
        with_numbers!(self, cells => of(cells))
    }
}

macro_rules! number {
    ($type:ty, $variant:ident, $name:literal, $bits:ty, $from_value:expr, { $($rest:item)* }) => {
        impl Cell for $type {
            const NAME: &'static str = $name;

            fn from_value(value: Value) -> Option<Self> {
                $from_value(value)
            }
        }

        impl Stored for $type {
            type Number = Self;

            fn as_numbers(cells: &[Self]) -> &[Self] {
                cells
            }

            fn as_numbers_mut(cells: &mut [Self]) -> Option<&mut [Self]> {
                Some(cells)
            }

            fn from_number(number: Self) -> Self {
                number
            }
        }

        impl Number for $type {
            type Bits = $bits;

            fn wrap(cells: Cow<'_, [Self]>) -> Numbers<'_> {
                Numbers::$variant(cells)
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self as f64
            }

            #[inline(always)]
            fn wrapping_i64(self) -> i64 {
                self as i64
            }

            $($rest)*
        }
    };
}

macro_rules! integer {
    ($type:ty, $variant:ident, $name:literal, $bits:ty) => {
        number!($type, $variant, $name, $bits, |value: Value| Self::try_from(value.to_int()?).ok(), {
            const IS_FLOAT: bool = false;
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;

            #[inline(always)]
            fn within(low: Self, high: Self, tolerance: Tolerance) -> bool {
                high.wrapping_sub(low) as $bits <= <$bits>::try_from(tolerance.whole).unwrap_or(<$bits>::MAX)
            }
        });
    };
}

macro_rules! float {
    ($type:ty, $variant:ident, $name:literal, $bits:ty) => {
        number!(
            $type,
            $variant,
            $name,
            $bits,
            |value: Value| {
                let exact = value.to_f64();
                let nearest = exact as Self;
                let overflows = nearest.is_finite() != exact.is_finite();
                let underflows = nearest == 0.0 && exact != 0.0;
                (!overflows && !underflows).then_some(nearest)
            },
            {
                const IS_FLOAT: bool = true;
                const LOWEST: Self = Self::NEG_INFINITY;
                const HIGHEST: Self = Self::INFINITY;

                #[inline(always)]
                fn within(low: Self, high: Self, tolerance: Tolerance) -> bool {
                    (low == high) | (high.to_f64() - low.to_f64() <= tolerance.real)
                }
            }
        );
    };
}

integer!(u8, U8, "uint8", u8);
integer!(u16, U16, "uint16", u16);
integer!(u32, U32, "uint32", u32);
integer!(u64, U64, "uint64", u64);
integer!(i8, I8, "int8", u8);
integer!(i16, I16, "int16", u16);
integer!(i32, I32, "int32", u32);
integer!(i64, I64, "int64", u64);
float!(f32, F32, "float32", u32);
float!(f64, F64, "float64", u64);

impl Cell for bool {
    const NAME: &'static str = "bool";

    fn from_value(value: Value) -> Option<Self> {
        match value.to_int()? {
            0 => Some(false),
            1 => Some(true),
            _ => None,
        }
    }
}

impl Stored for bool {
    type Number = u8;

    fn as_numbers(cells: &[Self]) -> &[u8] {
        bytemuck::cast_slice(cells)
    }

    fn as_numbers_mut(_: &mut [Self]) -> Option<&mut [u8]> {
        None
    }

    fn from_number(number: u8) -> Self {
        number != 0
    }
}
