//! A mask of the cells between two limits.

use ndarray::{ArrayD, Zip};
use omino::{Cell, Value};

use crate::{Error, Raster, Result, with_cells};

const MASK_NODATA: u8 = u8::MAX;

impl Raster {
    /// A `uint8` mask: 1 at cells strictly above `above` and strictly below `below`, else 0.
    ///
    /// Nodata stays nodata, as the value 255. Fails on symbols.
    pub fn threshold(&self, above: Option<Value>, below: Option<Value>) -> Result<Self> {
        if let Some(symbols) = &self.symbols {
            return Err(Error::invalid_option(format!(
                "a threshold needs numbers, but the grid has symbols: {symbols}"
            )));
        }
        if above.into_iter().chain(below).any(Value::is_nan) {
            return Err(Error::invalid_option("a threshold needs a number, got NaN"));
        }
        // A float32 cell that prints as 0.1 is not above 0.1.
        let [above, below] = [above, below].map(|limit| limit.map(|limit| self.cells.stored(limit).unwrap_or(limit)));
        let nodata = self.stored_nodata();
        let mut mask = with_cells!(&self.cells, array => between(array, [above, below], nodata));
        let nodata = mask.iter().any(|&cell| cell == MASK_NODATA).then_some(MASK_NODATA.into());
        if let Some(missing) = &self.missing {
            Zip::from(&mut mask).and(missing).for_each(|cell, &missing| *cell *= u8::from(!missing));
        }
        let missing = self.missing.clone();
        let georef = self.georef.clone();
        Ok(Self { nodata, missing, georef, form: self.form.clone(), notes: self.notes.clone(), ..Self::new(mask) })
    }
}

/// The mask of [`Raster::threshold`]. The limits are turned into the cells' kind of number once, which keeps it quick.
fn between<T: Cell>(cells: &ArrayD<T>, [above, below]: [Option<Value>; 2], nodata: Option<Value>) -> ArrayD<u8> {
    let whole = |limit: Value, round: fn(f64) -> f64| limit.to_int().unwrap_or(round(limit.to_f64()) as i128);
    let low = above.map_or(i128::MIN, |limit| whole(limit, f64::floor));
    let high = below.map_or(i128::MAX, |limit| whole(limit, f64::ceil));
    let [above, below] = [above, below].map(|limit| limit.map(Value::to_f64));
    let nodata = nodata.and_then(T::from_value);
    cells.mapv(|cell| match cell.into() {
        value if value.is_nan() || Some(cell) == nodata => MASK_NODATA,
        Value::Int(int) => u8::from((low < int) & (int < high)),
        Value::Float(float) => {
            u8::from(above.is_none_or(|limit| float > limit) & below.is_none_or(|limit| float < limit))
        }
    })
}
