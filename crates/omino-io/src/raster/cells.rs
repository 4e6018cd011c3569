//! An array whose element type is known only at run time.

use ndarray::ArrayD;
use omino::{Cell, Value};

/// Compiles `$body` for each type of [`Cells`], with `$array` bound to the array inside.
///
/// Takes `Cells`, `&Cells` or `&mut Cells`.
#[macro_export]
macro_rules! with_cells {
    ($cells:expr, $array:pat => $body:expr) => {
        $crate::with_cells!(@each $cells, $array => $body; Bool U8 U16 U32 U64 I8 I16 I32 I64 F32 F64)
    };
    (@each $cells:expr, $array:pat => $body:expr; $($variant:ident)+) => {
        match $cells {
            $($crate::Cells::$variant($array) => $body,)+
        }
    };
}

macro_rules! cells {
    ($($variant:ident($type:ty)),+) => {
        /// The cells of a grid, in the type that they were stored in.
        #[derive(Clone, Debug, PartialEq)]
        pub enum Cells {
            $(#[doc = concat!("Cells of type `", stringify!($type), "`.")] $variant(ArrayD<$type>),)+
        }

        $(impl From<ArrayD<$type>> for Cells {
            fn from(array: ArrayD<$type>) -> Self {
                Self::$variant(array)
            }
        })+
    };
}
cells!(Bool(bool), U8(u8), U16(u16), U32(u32), U64(u64), I8(i8), I16(i16), I32(i32), I64(i64), F32(f32), F64(f64));

/// Evaluates `$body` with `$type` as the narrowest integer type that holds a [`Span`]. `None` if no type does.
macro_rules! with_narrowest {
    ($span:expr, $type:ident => $body:expr) => {
        $crate::raster::cells::with_narrowest!(@each $span, $type => $body; i8 u8 i16 u16 i32 u32 i64 u64)
    };
    (@each $span:expr, $type:ident => $body:expr; $($candidate:ty)+) => {
        $(if $span.fits::<$candidate>() {
            type $type = $candidate;
            Some($body)
        } else)+ {
            None
        }
    };
}
pub(crate) use with_narrowest;

/// The least and the greatest of zero and some integers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub low: i128,
    pub high: i128,
}

impl Span {
    pub fn with(self, int: i128) -> Self {
        Self { low: self.low.min(int), high: self.high.max(int) }
    }

    pub fn fits<T: TryFrom<i128>>(self) -> bool {
        T::try_from(self.low).is_ok() && T::try_from(self.high).is_ok()
    }
}

impl Cells {
    /// Rows and columns, or slices, rows and columns.
    pub fn shape(&self) -> &[usize] {
        with_cells!(self, array => array.shape())
    }

    /// The element type as NumPy spells it, such as `int16`.
    pub fn type_name(&self) -> &'static str {
        fn name<T: Cell>(_: &ArrayD<T>) -> &'static str {
            T::NAME
        }
        with_cells!(self, array => name(array))
    }

    /// Whether the element type is `f32` or `f64`.
    pub fn is_float(&self) -> bool {
        matches!(self, Self::F32(_) | Self::F64(_))
    }

    /// The cell at an index, if that is inside the grid.
    pub fn get(&self, index: &[usize]) -> Option<Value> {
        with_cells!(self, array => array.get(index).map(|&cell| cell.into()))
    }

    /// Every cell, in row-major order.
    pub fn values(&self) -> Box<dyn Iterator<Item = Value> + '_> {
        with_cells!(self, array => Box::new(array.iter().map(|&cell| cell.into())))
    }

    /// What a cell holds once it is set to `value`. `None` if the element type has no such cell.
    pub fn stored(&self, value: Value) -> Option<Value> {
        fn stored<T: Cell>(_: &ArrayD<T>, value: Value) -> Option<Value> {
            T::from_value(value).map(Into::into)
        }
        with_cells!(self, array => stored(array, value))
    }

    /// The same cells in a type that holds `value` too, if there is one that changes no cell.
    pub(crate) fn widened_for(&self, value: Value) -> Option<Self> {
        let Some(int) = value.to_int().filter(|_| !self.is_float()) else {
            return self.converted::<f64>().map(Self::from);
        };
        let span = self.values().filter_map(Value::to_int).fold(Span::default().with(int), Span::with);
        with_narrowest!(span, T => self.converted::<T>()?.into())
    }

    fn converted<T: Cell>(&self) -> Option<ArrayD<T>> {
        let exactly = |value: Value| T::from_value(value).filter(|&cell| value.is_nan() || cell.into() == value);
        ArrayD::from_shape_vec(self.shape(), self.values().map(exactly).collect::<Option<_>>()?).ok()
    }
}
