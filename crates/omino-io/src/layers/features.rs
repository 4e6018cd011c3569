//! Points, lines and polygons, without their attributes.

use crate::Crs;

/// `[x, y]` on a map, or `[row, col]` once it is placed on a grid.
pub type Point = [f64; 2];

/// One piece of a feature.
pub enum Geometry {
    Points(Vec<Point>),
    Line(Vec<Point>),
    /// Rings, which need not be closed.
    Polygon(Vec<Vec<Point>>, FillRule),
}

/// Which points a polygon covers.
#[derive(Clone, Copy)]
pub enum FillRule {
    /// Those inside an odd number of its rings.
    EvenOdd,
    /// Those that its rings wind round more often in one direction than in the other.
    NonZero,
}

impl FillRule {
    pub fn covers(self, winding: i64) -> bool {
        match self {
            Self::EvenOdd => winding % 2 != 0,
            Self::NonZero => winding != 0,
        }
    }
}

impl Geometry {
    pub fn points(&self) -> impl Iterator<Item = Point> {
        let lists = match self {
            Self::Points(points) | Self::Line(points) => std::slice::from_ref(points),
            Self::Polygon(rings, _) => rings,
        };
        lists.iter().flatten().copied()
    }
}

/// Where shapes come from, which tells what it means if they name no CRS.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Longitude and latitude, by the standard.
    GeoJsonFile,
    /// A `.prj` file is missing.
    Shapefile,
    /// A program's own geometries, which are mostly on the map that it works on.
    Program,
}

pub struct Features {
    /// The pieces of each feature, in the order of the file. A feature without a geometry has none.
    pub pieces: Vec<Vec<Geometry>>,
    pub crs: Option<Crs>,
    pub origin: Origin,
}

impl Features {
    /// `None` if there is no point.
    pub fn bounds(&self) -> Option<Bounds> {
        Bounds::of(self.pieces.iter().flatten().flat_map(Geometry::points))
    }
}

/// The least and the greatest of each coordinate.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let first = points.next()?;
        Some(points.fold(Self { low: first, high: first }, Self::with))
    }

    pub fn with(self, point: Point) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(point[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(point[axis])),
        }
    }

    pub fn holds(self, point: Point) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }
}

/// The sides of a ring, with the one that closes it.
pub fn sides(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&start, &end)| [start, end])
}

/// Where the line through two points has `value` on `axis`: its other coordinate there.
pub fn crossing([start, end]: [Point; 2], axis: usize, value: f64) -> f64 {
    let other = 1 - axis;
    start[other] + (value - start[axis]) / (end[axis] - start[axis]) * (end[other] - start[other])
}
