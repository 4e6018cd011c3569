//! World files: six numbers, one to a line, that place the centre of the first cell.

use crate::formats::common::declared;

/// The transform, in GDAL's order and from the cell's corner. `None` unless the text is a world file.
pub fn parse(text: &str) -> Option<[f64; 6]> {
    let lines = text.split(['\n', '\r']).filter_map(|line| line.split_whitespace().next());
    let numbers: Vec<f64> = lines.take(6).map(|word| Some(declared::parse(word)?.to_f64())).collect::<Option<_>>()?;
    let [x_by_col, y_by_col, x_by_row, y_by_row, x, y] = numbers.try_into().ok()?;
    let x = x - (x_by_col + x_by_row) / 2.0;
    let y = y - (y_by_col + y_by_row) / 2.0;
    Some([x, x_by_col, x_by_row, y, y_by_col, y_by_row]).filter(is_usable)
}

/// Whether a transform is finite, and gives cells an area.
pub fn is_usable(transform: &[f64; 6]) -> bool {
    let [_, x_by_col, x_by_row, _, y_by_col, y_by_row] = *transform;
    transform.iter().all(|number| number.is_finite()) && (x_by_col * y_by_row - x_by_row * y_by_col).is_normal()
}

pub fn print([x, x_by_col, x_by_row, y, y_by_col, y_by_row]: [f64; 6]) -> String {
    let x = x + (x_by_col + x_by_row) / 2.0;
    let y = y + (y_by_col + y_by_row) / 2.0;
    format!("{x_by_col}\n{y_by_col}\n{x_by_row}\n{y_by_row}\n{x}\n{y}\n")
}
