//! Discs and rectangles with lengths in units, as shapes of cells.

use std::str::FromStr;

use omino::{Shape, Symmetry};

use super::measure::{CellSize, Ground};
use super::sizes::{ROUNDING, whole};
use crate::{Error, Length, Result};

/// A shape as a user gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum GivenShape {
    /// In cells.
    Cells(Shape),
    /// `disc:500m`
    Disc(Length),
    /// `90mx150m`: its height and its width.
    Rectangle([Length; 2]),
}

impl FromStr for GivenShape {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(radius) = text.trim().strip_prefix("disc:").and_then(|radius| radius.parse().ok()) {
            return Ok(Self::Disc(radius));
        }
        if let Some((height, width)) = text.split_once(['x', 'X', '×'])
            && let (Ok(height), Ok(width)) = (height.parse(), width.parse())
        {
            return Ok(Self::Rectangle([height, width]));
        }
        Ok(Self::Cells(text.parse()?))
    }
}

impl Ground {
    /// The shapes in cells, and the symmetry to place them with.
    ///
    /// Where cells are not square, turning a shape's cells would change it on the ground. Each turn is then a shape of
    /// its own, and the symmetry is fixed.
    pub fn shapes(&self, given: &[GivenShape], symmetry: Symmetry) -> Result<(Vec<Shape>, Symmetry)> {
        let mut shapes = Vec::new();
        let mut turns_by_itself = false;
        for shape in given {
            if let GivenShape::Cells(shape) = shape {
                shapes.push(shape.clone());
                continue;
            }
            let cell = self.cell_size()?;
            turns_by_itself = !is_square(cell) && symmetry != Symmetry::Fixed;
            match *shape {
                GivenShape::Rectangle([height, width]) => {
                    shapes.push(rectangle(cell, [height, width])?);
                    if turns_by_itself {
                        shapes.push(rectangle(cell, [width, height])?);
                    }
                }
                GivenShape::Disc(radius) => shapes.push(self.disc(cell, radius)?),
                GivenShape::Cells(_) => {}
            }
        }
        if !turns_by_itself {
            return Ok((shapes, symmetry));
        }
        if given.iter().any(|shape| matches!(shape, GivenShape::Cells(_))) {
            return Err(Error::invalid_option(
                "the cells are not square, so shapes in units and shapes in cells go together only if they are fixed",
            ));
        }
        Ok((shapes, Symmetry::Fixed))
    }

    /// The cells whose centres are within the radius of the middle one's.
    fn disc(&self, cell: CellSize, Length(radius): Length) -> Result<Shape> {
        let radius = radius * (1.0 + ROUNDING);
        if is_square(cell) {
            return Ok(format!("disc:{}", (radius / cell.width).min(f64::MAX)).parse()?);
        }
        let [down, across] = [cell.height, cell.width].map(|side| (radius / side).floor());
        let [rows, cols] = self.rows_and_cols.map(|cells| cells as f64);
        if 2.0 * down >= rows || 2.0 * across >= cols {
            // It fits nowhere, and nor does this, which is never drawn.
            return Ok(format!("disc:{}", rows.max(cols)).parse()?);
        }
        let [down, across] = [down as i64, across as i64];
        let line = |row: i64| {
            let is_inside = |col: i64| (row as f64 * cell.height).hypot(col as f64 * cell.width) <= radius;
            (-across..=across).map(|col| if is_inside(col) { 'X' } else { '.' }).collect::<String>()
        };
        Ok(Vec::from_iter((-down..=down).map(line)).join("/").parse()?)
    }
}

fn is_square(cell: CellSize) -> bool {
    (cell.height / cell.width - 1.0).abs() <= ROUNDING
}

/// Each side is rounded up to whole cells.
fn rectangle(cell: CellSize, [Length(height), Length(width)]: [Length; 2]) -> Result<Shape> {
    let [rows, cols] = [height / cell.height, width / cell.width].map(|cells| whole(cells, f64::ceil) as usize);
    Ok(format!("{rows}x{cols}").parse()?)
}
