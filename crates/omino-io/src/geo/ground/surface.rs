//! The true size of a cell, on the ellipsoid.
//!
//! A cell's corners are taken to points in space, and the flat quadrilateral between them is measured. That needs no
//! formula for any one projection, and knows no seam at a pole or at the 180th meridian. A large cell is cut into
//! pieces first, and a small one is measured on a larger patch around it.

use crate::geo::crs::Projection;
use crate::{Georef, MapUnit};

/// A flat piece of this many metres falls short of the curved one by five parts in a million.
const LONGEST_PIECE: f64 = 50_000.0;
const MOST_PIECES_ALONG: f64 = 256.0;
/// Across fewer metres, the last digits of an iterated inverse projection would show.
const SHORTEST_PATCH: f64 = 200.0;
/// The metres in a degree along a meridian, roughly.
const METRES_IN_A_DEGREE: f64 = 111_000.0;

type Vector = [f64; 3];

/// A grid, laid on the ellipsoid. Places are `[row, col]`, where `[0.0, 0.0]` is the centre of the first cell.
#[derive(Clone, Debug)]
pub struct Surface {
    georef: Georef,
    projection: Projection,
    /// The sides of the patch that gives the scale at a point, in cells.
    patch: [f64; 2],
    /// How many pieces a cell is cut into, down and across.
    pieces: [usize; 2],
}

impl Surface {
    pub fn new(georef: &Georef, projection: Projection, unit: MapUnit) -> Self {
        let metres_per_unit = match unit {
            MapUnit::Metres(metres) => metres,
            MapUnit::Degrees(degrees) => degrees * METRES_IN_A_DEGREE,
        };
        let sides = georef.cell_sides().map(|side| side * metres_per_unit);
        Self {
            georef: Georef { transform: georef.transform, crs: None },
            projection,
            patch: sides.map(|side| SHORTEST_PATCH / side),
            pieces: sides.map(|side| (side / LONGEST_PIECE).ceil().clamp(1.0, MOST_PIECES_ALONG) as usize),
        }
    }

    /// In square metres. `None` if the cell's centre is past the edge of the map.
    pub fn cell_area(&self, place: [f64; 2]) -> Option<f64> {
        self.point(place)?;
        let is_small = self.patch.iter().any(|&side| side > 1.0);
        let whole = if is_small { None } else { self.area_of_pieces(place) };
        whole.or_else(|| self.area_at(place))
    }

    /// The square metres for each cell, at one point.
    pub fn area_at(&self, place: [f64; 2]) -> Option<f64> {
        let [down, across] = self.steps_at(place)?;
        Some(length(cross(down, across))).filter(|area| area.is_finite())
    }

    /// The height and the width of a cell in metres, at one point.
    pub fn sides_at(&self, place: [f64; 2]) -> Option<[f64; 2]> {
        Some(self.steps_at(place)?.map(length))
    }

    /// In degrees.
    pub fn latitude_at(&self, [row, col]: [f64; 2]) -> Option<f64> {
        let [_, latitude] = self.projection.to_own_angles(self.georef.to_map(row + 0.5, col + 0.5))?;
        Some(latitude.to_degrees())
    }

    /// The way through space from one row to the next, and from one column to the next.
    fn steps_at(&self, [row, col]: [f64; 2]) -> Option<[Vector; 2]> {
        let [height, width] = self.patch;
        let down = difference(self.point([row + height / 2.0, col])?, self.point([row - height / 2.0, col])?);
        let across = difference(self.point([row, col + width / 2.0])?, self.point([row, col - width / 2.0])?);
        Some([down.map(|part| part / height), across.map(|part| part / width)])
    }

    /// `None` if the edge of the map cuts the cell.
    fn area_of_pieces(&self, [row, col]: [f64; 2]) -> Option<f64> {
        let [down, across] = self.pieces;
        let corners_of_line = |line: usize| {
            let row = row - 0.5 + line as f64 / down as f64;
            let corners = (0..=across).map(|corner| self.point([row, col - 0.5 + corner as f64 / across as f64]));
            corners.collect::<Option<Vec<Vector>>>()
        };
        let mut area = 0.0;
        let mut upper = corners_of_line(0)?;
        for line in 1..=down {
            let lower = corners_of_line(line)?;
            for left in 0..across {
                let falling = difference(lower[left + 1], upper[left]);
                let rising = difference(upper[left + 1], lower[left]);
                area += length(cross(falling, rising)) / 2.0;
            }
            upper = lower;
        }
        area.is_finite().then_some(area)
    }

    fn point(&self, [row, col]: [f64; 2]) -> Option<Vector> {
        self.projection.to_space(self.georef.to_map(row + 0.5, col + 0.5))
    }
}

fn difference(to: Vector, from: Vector) -> Vector {
    [to[0] - from[0], to[1] - from[1], to[2] - from[2]]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

fn length([x, y, z]: Vector) -> f64 {
    (x * x + y * y + z * z).sqrt()
}
