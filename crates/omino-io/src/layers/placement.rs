//! From the coordinates of shapes to the rows and columns of a grid.
//!
//! Far from a grid its projection may fail or fold over, so shapes are first cut to a window round it, on their own
//! map. Their sides are straight on that map, and are split until they follow the curve that they make on the grid.

use super::extent::Extent;
use super::features::{Bounds, Geometry, Point, crossing, sides};
use crate::geo::crs::Reprojection;
use crate::{Crs, Error, Georef, MapUnit, Result};

/// The window is found from this many points along each axis of the grid.
const SAMPLES: usize = 33;
/// It reaches this part of the grid's sides beyond them, and a cell more.
const MARGIN: f64 = 0.05;
/// A side that strays from its chord by at most this part of a cell is straight, as in `gdalwarp`.
const STRAIGHT: f64 = 0.125;
/// A side that is still not straight after this many halvings jumps across the edge of the map.
const MOST_HALVINGS: usize = 20;
/// Past this, differences of coordinates could overflow.
const FARTHEST: f64 = 1e100;

pub struct Placement<'a> {
    georef: &'a Georef,
    /// A full turn of longitude, if the shapes' coordinates are angles.
    turn: Option<f64>,
    conversion: Option<Conversion>,
}

struct Conversion {
    reprojection: Reprojection,
    /// That of the grid's middle, unless the shapes' own longitudes tell which turn they are in.
    longitude: Option<f64>,
    window: Option<Bounds>,
}

impl<'a> Placement<'a> {
    /// For shapes in `crs`, or on the grid's own map without one.
    pub fn new(extent: Extent<'a>, crs: Option<&Crs>) -> Result<Self> {
        let georef = extent.georef.unwrap_or(&Georef::CELLS);
        let turn = match crs.or(georef.crs.as_ref()).and_then(Crs::unit) {
            Some(MapUnit::Degrees(degrees)) => Some(360.0 / degrees),
            _ => None,
        };
        let mut placement = Self { georef, turn, conversion: None };
        let Some((from, to)) = crs.zip(georef.crs.as_ref()).filter(|(from, to)| !from.is_plainly(to)) else {
            return Ok(placement);
        };
        let unsupported = |cause| {
            Error::unsupported(format!("the shapes are in {from} and the grid is in {to}, but {cause}; convert them"))
        };
        let reprojection = Reprojection::new(from, to).map_err(unsupported)?;
        let back = Reprojection::new(to, from).map_err(unsupported)?;
        let [rows, cols] = extent.sides().map(|side| side as f64);
        let middle = georef.to_map(rows / 2.0, cols / 2.0);
        let longitude = back.longitude(middle).filter(|_| turn.is_none());
        let surroundings = Bounds {
            low: [rows, cols].map(|side| -MARGIN * side - 1.0),
            high: [rows, cols].map(|side| side + MARGIN * side + 1.0),
        };
        let mut window = bounds_on_other_map(georef, surroundings, &back);
        if let Some(turn) = turn {
            let [centre, _] = back.convert(middle, None).unwrap_or_default();
            let round_pole = |pole: f64| [[centre - turn / 2.0, pole], [centre + turn / 2.0, pole]];
            let is_shown = |pole: &f64| {
                let point = reprojection.convert([centre, *pole], None);
                window.is_none() || point.is_some_and(|point| surroundings.holds(georef.to_grid(point)))
            };
            let poles = [-turn / 4.0, turn / 4.0].into_iter().filter(is_shown).flat_map(round_pole);
            window = Bounds::of(poles.chain(window.into_iter().flat_map(|window| [window.low, window.high])));
        }
        placement.conversion = Some(Conversion { reprojection, longitude, window });
        Ok(placement)
    }

    /// What is assumed about a datum.
    pub fn doubt(&self) -> Option<&'static str> {
        self.conversion.as_ref()?.reprojection.doubt()
    }

    /// The parts of a geometry that may lie on the grid. `None` if one has no place on its map.
    pub fn place(&self, geometry: &Geometry) -> Option<Vec<Geometry>> {
        let shifts = self.turn.map_or(vec![0.0], |turn| vec![0.0, -turn, turn]);
        let mut placed = Vec::new();
        for shift in shifts {
            let ring = |points: &[Point]| self.ring(points.iter().map(|&[x, y]| [x + shift, y]).collect());
            match geometry {
                Geometry::Points(points) => {
                    let each: Option<Vec<_>> = points.chunks(1).map(ring).collect();
                    placed.push(Geometry::Points(each?.concat()));
                }
                // A ring of two points runs along a side, and back.
                Geometry::Line(points) => {
                    for side in points.windows(2) {
                        placed.push(Geometry::Line(ring(side)?));
                    }
                }
                Geometry::Polygon(rings, rule) => {
                    let rings = rings.iter().map(|points| ring(points)).collect::<Option<_>>()?;
                    placed.push(Geometry::Polygon(rings, *rule));
                }
            }
        }
        Some(placed)
    }

    fn ring(&self, mut points: Vec<Point>) -> Option<Vec<Point>> {
        if !points.as_flattened().iter().all(|number| number.abs() < FARTHEST) {
            return None;
        }
        let Some(conversion) = &self.conversion else {
            return points.into_iter().map(|point| self.to_grid(point)).collect();
        };
        if let Some(window) = conversion.window {
            points = clipped(points, window);
        }
        let corners: Vec<_> = points.iter().map(|&point| self.to_grid(point)).collect::<Option<_>>()?;
        let mut placed = Vec::new();
        for (side, chord) in sides(&points).zip(sides(&corners)) {
            self.follow(side, chord, 0, &mut placed)?;
        }
        Some(placed)
    }

    /// Adds the points of a side, without its last. `chord` is where its ends lie on the grid.
    fn follow(&self, side: [Point; 2], chord: [Point; 2], halvings: usize, placed: &mut Vec<Point>) -> Option<()> {
        // The middle alone would miss a curve in the form of an S.
        let strays = |share: f64| {
            let [row, col] = self.to_grid(between(side, share))?;
            let [chord_row, chord_col] = between(chord, share);
            Some((row - chord_row).hypot(col - chord_col) > STRAIGHT)
        };
        let length = (chord[1][0] - chord[0][0]).hypot(chord[1][1] - chord[0][1]);
        if side[0] == side[1] || !(strays(0.5)? || (length > 1.0 && strays(0.25)?)) {
            placed.push(chord[0]);
            return Some(());
        }
        if halvings == MOST_HALVINGS {
            return None;
        }
        let middle = between(side, 0.5);
        let on_grid = self.to_grid(middle)?;
        self.follow([side[0], middle], [chord[0], on_grid], halvings + 1, placed)?;
        self.follow([middle, side[1]], [on_grid, chord[1]], halvings + 1, placed)
    }

    fn to_grid(&self, mut point: Point) -> Option<Point> {
        if let Some(Conversion { reprojection, longitude, .. }) = &self.conversion {
            point = reprojection.convert(point, *longitude)?;
        }
        Some(self.georef.to_grid(point)).filter(|cell| cell.iter().all(|number| number.abs() < FARTHEST))
    }
}

/// `None` if some of these rows and columns have no place there.
fn bounds_on_other_map(georef: &Georef, cells: Bounds, reprojection: &Reprojection) -> Option<Bounds> {
    let along = |axis: usize, step: usize| between([cells.low, cells.high], step as f64 / (SAMPLES - 1) as f64)[axis];
    let samples = ndarray::indices((SAMPLES, SAMPLES)).into_iter();
    let points =
        samples.map(|(down, across)| reprojection.convert(georef.to_map(along(0, down), along(1, across)), None));
    Bounds::of(points.collect::<Option<Vec<_>>>()?)
}

fn between([start, end]: [Point; 2], share: f64) -> Point {
    [0, 1].map(|axis| start[axis] + share * (end[axis] - start[axis]))
}

/// The part of a ring inside a window, by the method of Sutherland and Hodgman.
fn clipped(mut ring: Vec<Point>, window: Bounds) -> Vec<Point> {
    for axis in 0..2 {
        for (limit, inwards) in [(window.low[axis], 1.0), (window.high[axis], -1.0)] {
            let is_inside = |point: Point| (point[axis] - limit) * inwards >= 0.0;
            let mut kept = Vec::new();
            for side @ [start, end] in sides(&ring) {
                if is_inside(start) {
                    kept.push(start);
                }
                if is_inside(start) != is_inside(end) {
                    let mut point = [crossing(side, axis, limit); 2];
                    point[axis] = limit;
                    kept.push(point);
                }
            }
            ring = kept;
        }
    }
    ring
}
