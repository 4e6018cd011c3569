//! A grid as a file holds it: cells, and what the file says about them.
//!
//! - `cells`: an array whose type is known at run time; `dtype`: the same as plain bytes
//! - `symbols`: the legend of a grid of symbols; `number`: a number from its text
//! - `form`: how the grid was stored; `metadata`: what else gives its values their meaning

pub(crate) mod cells;
pub(crate) mod dtype;
mod form;
pub(crate) mod metadata;
pub(crate) mod number;
mod symbols;

use std::path::PathBuf;

pub use cells::Cells;
pub use form::{Form, NestedForm, TextForm};
pub use metadata::{Metadata, Scaling};
use ndarray::ArrayD;
pub use number::parse_number;
use omino::unstable::{THRESHOLD_NODATA, threshold};
use omino::{Grid, Holes, Sieved, Value};
pub use symbols::Symbols;

use self::cells::{Span, with_narrowest};
use crate::error::quoted;
use crate::{Calibration, Error, Georef, Ground, Note, ReadOptions, Result, Spacing, with_cells};

/// A grid with all that is known about it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Raster {
    /// Numbers, or the codes of `symbols`.
    pub cells: Cells,
    /// Cells of this value are nodata.
    pub nodata: Option<Value>,
    /// True at the cells that are empty, `NA` or hidden by a mask, if there are any. They are nodata whatever they hold.
    pub missing: Option<ArrayD<bool>>,
    /// The legend, if the cells are symbols.
    pub symbols: Option<Symbols>,
    /// Where the grid lies on a map.
    pub georef: Option<Georef>,
    /// The size of a cell under a microscope or in a scanner.
    pub calibration: Option<Calibration>,
    /// Whether each cell is a colour, as `0xRRGGBB`: a name, not a quantity.
    pub is_colour: bool,
    /// What else the file says, for writing to carry over.
    pub metadata: Metadata,
    /// The file that it was read from. Writing over that is refused if anything would be lost.
    pub origin: Option<PathBuf>,
    /// How the grid was stored.
    pub form: Form,
    /// Each guess made in reading, with the setting that picks otherwise.
    pub notes: Vec<Note>,
}

impl Raster {
    /// Plain numbers, which print with spaces between them.
    pub fn new(cells: impl Into<Cells>) -> Self {
        Self {
            cells: cells.into(),
            nodata: None,
            missing: None,
            symbols: None,
            georef: None,
            calibration: None,
            is_colour: false,
            metadata: Metadata::default(),
            origin: None,
            form: Form::Text(TextForm::default()),
            notes: Vec::new(),
        }
    }

    /// Other values in the same place: on this grid's map, or under its microscope.
    pub fn with_other_values(&self, cells: impl Into<Cells>) -> Self {
        Self {
            georef: self.georef.clone(),
            calibration: self.calibration,
            metadata: self.metadata.of_place(),
            ..Self::new(cells)
        }
    }

    /// Rows and columns, or slices, rows and columns.
    pub fn shape(&self) -> &[usize] {
        self.cells.shape()
    }

    /// The view that operations take, with its nodata.
    pub fn grid(&self) -> omino::Result<Grid<'_>> {
        let mut grid = with_cells!(&self.cells, array => Grid::new(array))?;
        if let Some(nodata) = self.nodata {
            grid = grid.nodata(nodata);
        }
        match &self.missing {
            Some(missing) => grid.mask(missing),
            None => Ok(grid),
        }
    }

    /// Where the cells lie, and how large they are. A `given` size of cell overrules the file's.
    pub fn ground(&self, given: Option<&Spacing>) -> Result<Ground> {
        Ground::new(self.shape(), self.georef.as_ref(), self.calibration, given)
    }

    /// The cell at an index, unless it is nodata or outside the grid.
    pub fn get(&self, index: &[usize]) -> Option<Value> {
        let value = self.cells.get(index)?;
        let missing = self.missing.as_ref().is_some_and(|missing| missing[index]);
        (!missing && !value.is_nan() && Some(value) != self.stored_nodata()).then_some(value)
    }

    /// True at the valid cells whose values pass a test.
    pub(crate) fn where_valid(&self, test: impl Fn(Value) -> bool) -> ArrayD<bool> {
        let nodata = self.stored_nodata();
        // Comparing as floats first is quicker, and nearly always settles it.
        let nearest_float = nodata.map_or(f64::NAN, Value::to_f64);
        let is_nodata = |value: Value| value.to_f64() == nearest_float && Some(value) == nodata;
        let passes = |value: Value| !value.is_nan() && !is_nodata(value) && test(value);
        let mut mask = with_cells!(&self.cells, array => array.mapv(|cell| passes(cell.into())));
        if let Some(missing) = &self.missing {
            mask.zip_mut_with(missing, |is_marked, &is_missing| *is_marked &= !is_missing);
        }
        mask
    }

    /// A `uint8` mask on the same map: 1 at cells strictly above `above` and strictly below `below`, else 0.
    ///
    /// Nodata stays nodata, as the value 255. Fails on symbols.
    pub fn threshold(&self, above: Option<Value>, below: Option<Value>) -> Result<Self> {
        if let Some(symbols) = &self.symbols {
            let cause = format!("a threshold needs numbers, but the grid has symbols: {symbols}");
            return Err(Error::invalid_option(cause));
        }
        let mask = threshold(&self.grid()?, above, below)?;
        let has_nodata = mask.iter().any(|&cell| cell == THRESHOLD_NODATA);
        Ok(Self {
            nodata: has_nodata.then_some(THRESHOLD_NODATA.into()),
            missing: self.missing.clone(),
            form: self.form.clone(),
            notes: self.notes.clone(),
            ..self.with_other_values(mask)
        })
    }

    /// Makes cells nodata where `hidden` is true, and leaves their values as they are.
    pub(crate) fn hide(&mut self, hidden: ArrayD<bool>) {
        if !hidden.iter().any(|&is_hidden| is_hidden) {
            return;
        }
        self.metadata.has_mask_band = true;
        match &mut self.missing {
            Some(missing) => *missing |= &hidden,
            None => self.missing = Some(hidden),
        }
    }

    /// Fills the holes that [`omino::fill`] found in this grid. A void that gets a value is no longer missing.
    pub fn fill(&mut self, holes: &Holes) -> Result<()> {
        with_cells!(&mut self.cells, array => holes.paint(array))?;
        if let Some(missing) = &mut self.missing {
            missing.zip_mut_with(&holes.mask()?, |is_missing, &is_filled| *is_missing &= !is_filled);
        }
        Ok(())
    }

    /// Removes or merges the objects that [`omino::sieve`] found in this grid.
    pub fn sieve(&mut self, sieved: &Sieved) -> Result<()> {
        Ok(with_cells!(&mut self.cells, array => sieved.paint(array))?)
    }

    /// Makes the cells `float64`, with the scale and the offset applied. Nodata becomes NaN.
    pub(crate) fn unscale(&mut self, options: &ReadOptions) -> Result<()> {
        let Some(Scaling { scale, offset }) = self.metadata.scaling else { return Ok(()) };
        options.check_size(self.shape(), size_of::<f64>())?;
        let nodata = self.stored_nodata();
        let mut unscaled = omino_machine::zeroed_array::<f64>(self.shape())?;
        with_cells!(&self.cells, array => unscaled.zip_mut_with(array, |cell, &stored| {
            let stored = Value::from(stored);
            *cell = if Some(stored) == nodata { f64::NAN } else { stored.to_f64() * scale + offset };
        }));
        self.cells = unscaled.into();
        self.nodata = nodata.map(|_| f64::NAN.into());
        self.metadata.scaling = None;
        self.metadata.palette = None;
        self.metadata.annotations.class_names.clear();
        Ok(())
    }

    /// The value that a user's word stands for: a number, or the code of a symbol.
    ///
    /// `None` for a symbol that the grid lacks: see [`Self::absence_warning`] and [`Self::admit`].
    pub fn value_of(&self, word: &str) -> Result<Option<Value>> {
        match &self.symbols {
            Some(symbols) => Ok(symbols.code(word).map(|code| Value::Int(code as i128))),
            None => parse_number(word).map(Some),
        }
    }

    /// A warning if `word` is not among the grid's symbols, with a near one or a list.
    pub fn absence_warning(&self, word: &str) -> Option<String> {
        let symbols = self.symbols.as_ref().filter(|symbols| symbols.code(word).is_none())?;
        Some(match symbols.nearest(word) {
            Some(near) => format!("the grid has no symbol {}; did you mean {}?", quoted(word), quoted(near)),
            None => format!("the grid has no symbol {}; it has {symbols}", quoted(word)),
        })
    }

    /// As [`Self::value_of`], but makes room for the value: adds a new symbol, or widens the cells of a text grid.
    ///
    /// A new symbol moves the codes after it, so admit every word before keeping any code.
    pub fn admit(&mut self, word: &str) -> Result<Value> {
        let no_room =
            |cells: &Cells| Error::invalid_option(format!("{} does not fit {} cells", quoted(word), cells.type_name()));
        if let Some(value) = self.value_of(word)? {
            if self.cells.stored(value).is_none() {
                let widened = if self.form.is_text() { self.cells.widened_for(value) } else { None };
                self.cells = widened.ok_or_else(|| no_room(&self.cells))?;
            }
            return Ok(value);
        }
        let symbols = self.symbols.get_or_insert_default();
        let new = symbols.insert(word) as i128;
        let span = Span::default().with(symbols.names().len() as i128 - 1);
        let moved = |code: Value| code.to_int().map_or(0, |code| code + i128::from(code >= new));
        let codes = with_cells!(&self.cells, array => array.mapv(|code| moved(code.into()) as u64));
        self.cells = with_narrowest!(span, T => codes.mapv(|code| code as T).into()).unwrap_or_else(|| codes.into());
        self.nodata = self.nodata.map(|code| moved(code).into());
        Ok(new.into())
    }

    /// A cell's value as text: its symbol, unescaped, or its number.
    pub fn text_of(&self, value: Value) -> String {
        /// Outside this range a float is printed with an exponent, as `Value` does it.
        const POSITIONAL: std::ops::Range<f32> = 1e-5..1e16;
        if let Some(symbol) = self.symbol_of(value) {
            return symbol.to_owned();
        }
        if !matches!(self.cells, Cells::F32(_)) || self.cells.stored(value) != Some(value) {
            return value.to_string();
        }
        // As an `f64`, a `float32` cell would show digits that it does not have.
        let cell = value.to_f64() as f32;
        if cell == 0.0 || POSITIONAL.contains(&cell.abs()) { cell.to_string() } else { format!("{cell:e}") }
    }

    fn symbol_of(&self, code: Value) -> Option<&str> {
        let names = self.symbols.as_ref()?.names();
        Some(names.get(usize::try_from(code.to_int()?).ok()?)?)
    }

    /// The text of each cell in row-major order; `None` where it is missing.
    pub(crate) fn words(&self) -> impl Iterator<Item = Option<String>> {
        let mut missing = self.missing.iter().flatten();
        self.cells.values().map(move |value| (missing.next() != Some(&true)).then(|| self.text_of(value)))
    }

    pub(crate) fn stored_nodata(&self) -> Option<Value> {
        self.cells.stored(self.nodata?)
    }
}
