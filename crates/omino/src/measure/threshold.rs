//! A mask of the cells between two limits.

use ndarray::{ArrayD, ArrayViewD, Zip};

use crate::cell::{Number, with_numbers};
use crate::error::require;
use crate::{Grid, Result, Value};

/// What [`threshold`] gives for NaN and for the grid's nodata value.
pub const THRESHOLD_NODATA: u8 = u8::MAX;

/// 1 at cells strictly above `above` and strictly below `below`, else 0. Fails if a limit is NaN.
///
/// Cells under the grid's mask are 0, so the same mask serves for the result.
pub fn threshold(grid: &Grid, above: Option<Value>, below: Option<Value>) -> Result<ArrayD<u8>> {
    let has_nan = above.is_some_and(Value::is_nan) || below.is_some_and(Value::is_nan);
    require!(!has_nan, "a threshold needs a number, got NaN");
    let mut result = with_numbers!(&grid.cells, cells => between(grid.layout.view(cells), [above, below], grid.nodata));
    if let Some(mask) = &grid.mask {
        Zip::from(&mut result).and(grid.layout.view(mask)).for_each(|cell, &masked| *cell *= u8::from(masked == 0));
    }
    Ok(result)
}

/// The limits are turned into the cells' kind of number once, which keeps the loop quick.
fn between<T: Number>(cells: ArrayViewD<'_, T>, limits: [Option<Value>; 2], nodata: Option<Value>) -> ArrayD<u8> {
    // A float32 cell that prints as 0.1 is not above 0.1.
    let as_stored = |limit: Value| T::from_value(limit).map_or(limit, Into::into);
    let [above, below] = limits.map(|limit| limit.map(as_stored));
    let whole = |limit: Value, round: fn(f64) -> f64| limit.to_int().unwrap_or(round(limit.to_f64()) as i128);
    let low = above.map_or(i128::MIN, |limit| whole(limit, f64::floor));
    let high = below.map_or(i128::MAX, |limit| whole(limit, f64::ceil));
    let above = above.map(Value::to_f64);
    let below = below.map(Value::to_f64);
    let nodata = nodata.and_then(T::from_value);
    cells.mapv(|cell| match cell.into() {
        _ if cell.is_nan() || Some(cell) == nodata => THRESHOLD_NODATA,
        Value::Int(int) => u8::from((low < int) & (int < high)),
        Value::Float(float) => {
            u8::from(above.is_none_or(|limit| float > limit) & below.is_none_or(|limit| float < limit))
        }
    })
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn a_limit_is_compared_in_the_type_of_the_cells() {
        let cells = array![[0.1_f32, 0.2, f32::NAN]];
        let result = threshold(&Grid::new(&cells).unwrap(), Some(0.1.into()), None).unwrap();
        assert_eq!(result, array![[0, 1, THRESHOLD_NODATA]].into_dyn());
    }
}
