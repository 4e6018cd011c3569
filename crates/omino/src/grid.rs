//! The input of every operation: a view of cells, and which of them are nodata.

use std::borrow::Cow;

use ndarray::{ArrayView, ArrayViewD, AsArray, Dimension};

use crate::bits::Bits;
use crate::cell::{Cell, Number, Numbers, RawCell, from_raw, to_raw, with_numbers};
use crate::control::Control;
use crate::error::require;
use crate::layout::Layout;
use crate::{Error, Result, Value};

/// A 2D or 3D array of any [`Cell`] type, with its nodata. NaN is always nodata.
///
/// Arrays in C or Fortran order are borrowed; any other is copied once.
///
/// ```
/// use omino::{Grid, ndarray::array};
///
/// let heights = array![[3, 1, -9999], [4, 1, 5]];
/// let grid = Grid::new(&heights)?.nodata(-9999);
/// assert_eq!(grid.shape(), [2, 3]);
/// # Ok::<(), omino::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Grid<'a> {
    pub(crate) cells: Numbers<'a>,
    pub(crate) layout: Layout,
    pub(crate) type_name: &'static str,
    pub(crate) nodata: Option<Value>,
    /// In the same order as `cells`.
    pub(crate) mask: Option<Cow<'a, [u8]>>,
}

impl<'a> Grid<'a> {
    /// Takes a reference to an array, or a view. Fails unless it has two or three dimensions.
    pub fn new<T: Cell, D: Dimension>(cells: impl AsArray<'a, T, D>) -> Result<Self> {
        let view: ArrayView<'a, T, D> = cells.into();
        let fortran = !view.is_standard_layout() && view.t().is_standard_layout();
        let layout = Layout::new(view.shape(), fortran)?;
        let cells = T::Number::wrap(flatten(view.into_dyn(), fortran)?);
        Ok(Self { cells, layout, type_name: T::NAME, nodata: None, mask: None })
    }

    /// Makes cells of this value nodata. A value that the cell type cannot hold matches no cell.
    #[must_use]
    pub fn nodata(mut self, value: impl Into<Value>) -> Self {
        self.nodata = Some(value.into());
        self
    }

    /// Makes cells nodata where `mask` is true, as in a NumPy masked array. Fails if the shapes differ.
    pub fn mask<D: Dimension>(mut self, mask: impl AsArray<'a, bool, D>) -> Result<Self> {
        let mask: ArrayView<'a, bool, D> = mask.into();
        self.layout.require_shape("the mask", mask.shape())?;
        self.mask = Some(flatten(mask.into_dyn(), self.layout.fortran)?);
        Ok(self)
    }

    /// Rows and columns, or slices, rows and columns.
    pub fn shape(&self) -> &[usize] {
        self.layout.shape()
    }

    /// The grid in row-major order, for the operations that take two dimensions only.
    pub(crate) fn planar(&self, operation: &str) -> Result<Cow<'_, Self>> {
        require!(self.shape().len() == 2, "{operation} takes a 2D grid, got one of shape {:?}", self.shape());
        self.row_major()
    }

    /// Slices are separate only along the slowest axis in memory.
    pub(crate) fn for_slices(&self, per_slice: bool) -> Result<Cow<'_, Self>> {
        if per_slice && self.shape().len() == 3 { self.row_major() } else { Ok(Cow::Borrowed(self)) }
    }

    pub(crate) fn row_major(&self) -> Result<Cow<'_, Self>> {
        if !self.layout.fortran {
            return Ok(Cow::Borrowed(self));
        }
        let layout = Layout::new(self.shape(), false)?;
        let cells = with_numbers!(&self.cells, cells => Number::wrap(flatten_owned(self.layout.view(cells))?));
        let mask = self.mask.as_ref().map(|mask| flatten_owned(self.layout.view(mask))).transpose()?;
        Ok(Cow::Owned(Self { cells, layout, mask, ..*self }))
    }

    /// A grid that borrows nothing.
    pub(crate) fn into_owned(self) -> Grid<'static> {
        fn owned<T: Number>(cells: &[T]) -> Numbers<'static> {
            T::wrap(Cow::Owned(cells.to_vec()))
        }
        Grid {
            cells: with_numbers!(&self.cells, cells => owned(cells)),
            layout: self.layout,
            type_name: self.type_name,
            nodata: self.nodata,
            mask: self.mask.map(|mask| Cow::Owned(mask.into_owned())),
        }
    }

    /// The cell at an offset in memory.
    pub(crate) fn value_at(&self, offset: usize) -> Value {
        with_numbers!(&self.cells, cells => cells[offset].into())
    }

    pub(crate) fn raw_at(&self, offset: usize) -> RawCell {
        with_numbers!(&self.cells, cells => to_raw(cells[offset]))
    }

    /// The [`Number::key`] of the cell at an offset.
    pub(crate) fn key_at(&self, offset: usize) -> u64 {
        with_numbers!(&self.cells, cells => cells[offset].key())
    }

    /// What these bytes mean in a cell of this grid.
    pub(crate) fn value_of(&self, raw: RawCell) -> Value {
        fn of_type<T: Number>(_: &[T], raw: RawCell) -> Value {
            from_raw::<T>(raw).into()
        }
        with_numbers!(&self.cells, cells => of_type(cells, raw))
    }

    /// The bytes of a cell that has this value. Fails unless the grid's type can hold it.
    pub(crate) fn raw_of(&self, value: Value) -> Result<RawCell> {
        fn of_type<T: Number>(_: &[T], value: Value) -> Option<RawCell> {
            T::from_value(value).map(to_raw)
        }
        let raw = with_numbers!(&self.cells, cells => of_type(cells, value));
        raw.ok_or_else(|| Error::Invalid(format!("a {} grid cannot hold {value}", self.type_name)))
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(self.cells, Numbers::F32(_) | Numbers::F64(_))
    }

    /// The unmasked cells that equal `value`. Here NaN equals NaN.
    pub(crate) fn cells_equal_to(&self, value: Value, control: &Control) -> Result<Bits> {
        let mut equal =
            with_numbers!(&self.cells, cells => self.matching(cells, Some(value), value.is_nan(), control))?;
        if let Some(masked) = self.masked_cells(control)? {
            equal.combine(&masked, |equal, masked| equal & !masked);
        }
        Ok(equal)
    }

    /// The nodata cells, if there are any.
    pub(crate) fn nodata_cells(&self, control: &Control) -> Result<Option<Bits>> {
        let mut nodata = self.masked_cells(control)?;
        if self.nodata.is_some() || self.is_float() {
            let mut by_value = with_numbers!(&self.cells, cells => self.matching(cells, self.nodata, true, control))?;
            if let Some(masked) = nodata {
                by_value.combine(&masked, |by_value, masked| by_value | masked);
            }
            nodata = Some(by_value);
        }
        Ok(nodata.filter(Bits::any))
    }

    fn masked_cells(&self, control: &Control) -> Result<Option<Bits>> {
        self.mask.as_ref().map(|mask| Bits::pack(mask, self.layout.width(), control, |masked| masked != 0)).transpose()
    }

    fn matching<T: Number>(&self, cells: &[T], value: Option<Value>, nan: bool, control: &Control) -> Result<Bits> {
        let width = self.layout.width();
        match value.and_then(T::from_value) {
            value if T::IS_FLOAT => {
                // With no value to match, NaN stands in, since it equals nothing.
                let value = value.or(T::from_value(f64::NAN.into())).unwrap_or_default();
                Bits::pack(cells, width, control, move |cell| (cell == value) | (nan & cell.is_nan()))
            }
            Some(value) => {
                Bits::equal_to::<T::Bits>(bytemuck::cast_slice(cells), width, bytemuck::cast(value), control)
            }
            None => Bits::new(self.layout.rows(), width),
        }
    }
}

/// The cells in row-major order, or in column-major order if `fortran`.
fn flatten<T: Cell>(view: ArrayViewD<'_, T>, fortran: bool) -> Result<Cow<'_, [T::Number]>> {
    let view = if fortran { view.reversed_axes() } else { view };
    match view.to_slice() {
        Some(cells) => Ok(Cow::Borrowed(T::as_numbers(cells))),
        None => flatten_owned(view),
    }
}

fn flatten_owned<T: Cell>(view: ArrayViewD<'_, T>) -> Result<Cow<'static, [T::Number]>> {
    let mut cells = Vec::new();
    cells
        .try_reserve_exact(view.len())
        .map_err(|_| omino_machine::OutOfMemory(view.len().saturating_mul(size_of::<T>())))?;
    for row in view.rows() {
        // By index, since `extend` then knows the length.
        cells.extend((0..row.len()).map(|col| T::as_numbers(std::slice::from_ref(&row[col]))[0]));
    }
    Ok(Cow::Owned(cells))
}
