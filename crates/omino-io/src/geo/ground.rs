//! The lengths and areas of cells. Everything that turns cells into metres asks a [`Ground`].

use crate::{Area, Crs, Error, Georef, Hint, Length, MapUnit, Note, Result};

/// One size stands for all cells if the largest has at most this many times the area of the smallest.
const GREATEST_AREA_RATIO: f64 = 1.05;
/// Areas are compared at this many steps along the grid's diagonal.
const DIAGONAL_STEPS: u32 = 16;
/// An exact multiple of a cell's area must not gain a cell from rounding in the units.
const UNIT_SLACK: f64 = 1e-12;
/// Nor must a multiple of its side, which files often give to the digits of an `f32`.
const LENGTH_SLACK: f64 = 1e-6;

/// What is known of the ground under a grid: where its cells lie, and how large they are.
#[derive(Clone, Debug)]
pub struct Ground<'a> {
    georef: Option<&'a Georef>,
    cell_size: Result<CellSize>,
    is_plane: bool,
}

impl<'a> Ground<'a> {
    /// Of a grid of this shape. A `given` size of cell overrules the one that `georef` implies.
    pub fn new(shape: &[usize], georef: Option<&'a Georef>, given: Option<CellSize>) -> Self {
        let cell_size = match given {
            Some(size) => Ok(size),
            None => CellSize::on_map(shape, georef),
        };
        Self { georef, cell_size, is_plane: shape.len() == 2 }
    }

    /// Fails if the unit is unknown, or if no one size holds for the whole grid.
    pub fn cell_size(&self) -> Result<CellSize> {
        self.cell_size.clone()
    }

    /// The height and the width of a cell in map units, if the grid is on a map.
    pub fn cell_sides_on_map(&self) -> Option<[f64; 2]> {
        Some(sides(self.georef?, [1.0; 2]))
    }

    /// The area of a cell of a plane: in square metres, or in square map units if the file does not name its unit.
    ///
    /// [`Self::area_note`] tells the user which.
    pub fn cell_area(&self) -> Option<f64> {
        if !self.is_plane {
            return None;
        }
        if let Ok(size) = &self.cell_size {
            return Some(size.area());
        }
        let georef = self.georef.filter(|georef| unit_of(georef).is_none())?;
        let [_, x_by_col, x_by_row, _, y_by_col, y_by_row] = georef.transform;
        Some((x_by_col * y_by_row - x_by_row * y_by_col).abs())
    }

    /// The area of so many cells, if it is known in square metres.
    pub fn square_metres(&self, cells: usize) -> Option<f64> {
        Some(self.cell_size.as_ref().ok()?.area() * cells as f64)
    }

    /// Whether [`Self::centre`] has an answer.
    pub fn is_on_map(&self) -> bool {
        self.georef.is_some()
    }

    /// The map's `[x, y]` at the centre of a cell, or at a mean of cell indices.
    pub fn centre(&self, [row, col]: [f64; 2]) -> Option<[f64; 2]> {
        Some(self.georef?.to_map(row + 0.5, col + 0.5))
    }

    /// Says where the size of a cell holds, if it depends on the latitude.
    pub fn latitude_note(&self) -> Option<Note> {
        let &CellSize { height, width, latitude } = self.cell_size.as_ref().ok()?;
        let latitude = latitude?;
        let size = format!("{width:.2} m wide and {height:.2} m high");
        Some(format!("cells are taken as {size}, their size at latitude {latitude:.2}").into())
    }

    /// What to know about [`Self::cell_area`]: its latitude, its unit, or why a map has none.
    pub fn area_note(&self) -> Option<Note> {
        if !self.is_plane {
            return None;
        }
        let Err(error) = &self.cell_size else { return self.latitude_note() };
        if unit_of(self.georef?).is_none() {
            let text = "the file names no unit, so areas are in square map units";
            return Some(Note::hinted(text, Hint::AreasInMetres));
        }
        Some(Note { text: format!("areas are left out: {error}"), hint: error.hint.clone() })
    }
}

fn unit_of(georef: &Georef) -> Option<MapUnit> {
    georef.crs.as_ref().and_then(Crs::unit)
}

/// The height and the width of a cell, where one map unit is `east` long in x and `north` long in y.
fn sides(georef: &Georef, [east, north]: [f64; 2]) -> [f64; 2] {
    let [_, x_by_col, x_by_row, _, y_by_col, y_by_row] = georef.transform;
    [(x_by_row * east).hypot(y_by_row * north), (x_by_col * east).hypot(y_by_col * north)]
}

/// The size of a cell on the ground, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CellSize {
    /// From one row to the next.
    pub height: f64,
    /// From one column to the next.
    pub width: f64,
    /// The latitude at which the size holds, if it depends on that.
    pub latitude: Option<f64>,
}

impl CellSize {
    /// Square cells.
    pub fn square(Length(side): Length) -> Result<Self> {
        let size = Self { height: side, width: side, latitude: None };
        if !size.area().is_normal() {
            return Err(Error::invalid_option(format!("a cell cannot be {side} m wide")));
        }
        Ok(size)
    }

    /// The size at the middle of the grid.
    fn on_map(shape: &[usize], georef: Option<&Georef>) -> Result<Self> {
        let unknown = || Error::missing("the file gives no cell size in known units").hinted(Hint::GiveCellSize);
        let georef = georef.ok_or_else(unknown)?;
        let unit = unit_of(georef).ok_or_else(unknown)?;
        let &[.., rows, cols] = shape else { return Err(unknown()) };
        let along_diagonal = |fraction: f64| {
            let [_, y] = georef.to_map(rows as f64 * fraction, cols as f64 * fraction);
            let (latitude, metres) = metres_per_unit(unit, y);
            let [height, width] = sides(georef, metres);
            Self { height, width, latitude }
        };

        let middle = along_diagonal(0.5);
        if !middle.area().is_normal() {
            return Err(unknown());
        }
        let mut least = f64::INFINITY;
        let mut most = 0.0_f64;
        for step in 0..=DIAGONAL_STEPS {
            let area = along_diagonal(f64::from(step) / f64::from(DIAGONAL_STEPS)).area();
            least = least.min(area);
            most = most.max(area);
        }
        if most > GREATEST_AREA_RATIO * least {
            return Err(Error::unsupported(
                "the area of a cell varies by more than 5% over this grid; reproject it to an equal-area or local CRS",
            ));
        }
        Ok(middle)
    }

    /// In square metres.
    pub fn area(self) -> f64 {
        self.height * self.width
    }

    /// The fewest cells that cover an area.
    pub fn cells_in(self, Area(area): Area) -> usize {
        (area / self.area() * (1.0 - UNIT_SLACK)).ceil() as usize
    }

    /// The fewest cells in a line that span a length, both down and across.
    pub fn cells_along(self, Length(length): Length) -> usize {
        (length / self.height.min(self.width) * (1.0 - LENGTH_SLACK)).ceil() as usize
    }
}

/// The latitude of map coordinate `y` if it matters, and the metres in one unit east and north there, on WGS 84.
fn metres_per_unit(unit: MapUnit, y: f64) -> (Option<f64>, [f64; 2]) {
    const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;
    let (latitude, radians_per_unit) = match unit {
        MapUnit::Metres(metres) => return (None, [metres; 2]),
        MapUnit::Degrees => (y.to_radians(), [1f64.to_radians(); 2]),
        MapUnit::WebMercator => {
            let latitude = (y / EQUATORIAL_RADIUS).sinh().atan();
            (latitude, [1.0 / EQUATORIAL_RADIUS, latitude.cos() / EQUATORIAL_RADIUS])
        }
    };
    let flattening = 1.0 - ECCENTRICITY_SQUARED * latitude.sin().powi(2);
    let parallel = EQUATORIAL_RADIUS * latitude.cos() / flattening.sqrt();
    let meridian = EQUATORIAL_RADIUS * (1.0 - ECCENTRICITY_SQUARED) / flattening.powf(1.5);
    (Some(latitude.to_degrees()), [parallel * radians_per_unit[0], meridian * radians_per_unit[1]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_round_up_to_whole_cells() {
        let size = CellSize::square(Length(10.0)).unwrap();
        assert_eq!(["0.07ha", "701m2", "1m2"].map(|text| size.cells_in(text.parse().unwrap())), [7, 8, 1]);
    }

    #[test]
    fn lengths_round_up_to_whole_cells_on_the_shorter_side() {
        let size = CellSize { height: 40.0, width: 29.999_999, latitude: None };
        assert_eq!([1.0, 90.0, 91.0].map(|metres| size.cells_along(Length(metres))), [1, 3, 4]);
    }

    #[test]
    fn degrees_and_web_mercator_shrink_with_latitude() {
        let rounded =
            |unit, y, digits: f64| metres_per_unit(unit, y).1.map(|metres| (metres * digits).round() / digits);
        assert_eq!(rounded(MapUnit::Degrees, 60.0, 1.0), [55_800.0, 111_412.0]);
        assert_eq!(rounded(MapUnit::WebMercator, 8_399_737.89, 100.0), [0.5, 0.5]);
    }
}
