//! The cells that geometries mark. Their points are `[row, col]`, and the first cell spans 0 to 1.

use std::ops::Range;

use ndarray::{Array2, s};

use super::features::{FillRule, Geometry, Point, crossing, sides};

/// Marks the cells that hold a point, that a line touches, or whose centres a polygon covers. Says if there are any.
pub fn mark(mask: &mut Array2<bool>, geometry: &Geometry) -> bool {
    let mut marker = Marker { mask, has_marked: false };
    match geometry {
        Geometry::Points(points) => points.iter().for_each(|&point| marker.segment([point; 2])),
        Geometry::Line(points) => points.windows(2).for_each(|ends| marker.segment([ends[0], ends[1]])),
        Geometry::Polygon(rings, rule) => marker.polygon(rings, *rule),
    }
    marker.has_marked
}

struct Marker<'a> {
    mask: &'a mut Array2<bool>,
    has_marked: bool,
}

impl Marker<'_> {
    /// The cells of a line share sides, so it is a barrier to regions that are joined at corners too.
    fn segment(&mut self, mut ends: [Point; 2]) {
        ends.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let [top, bottom] = ends;
        for row in within(top[0].floor()..bottom[0].floor() + 1.0, self.mask.nrows()) {
            let above = row as f64;
            let below = above + 1.0;
            let entry = if above > top[0] { crossing(ends, 0, above) } else { top[1] };
            let exit = if below < bottom[0] { crossing(ends, 0, below) } else { bottom[1] };
            self.fill(row, entry.min(exit).floor()..entry.max(exit).floor() + 1.0);
        }
    }

    /// A centre on the outline is covered if the polygon lies below it or to its left, as in GDAL.
    fn polygon(&mut self, rings: &[Vec<Point>], rule: FillRule) {
        let mut crossings = Vec::new();
        for mut ends in rings.iter().flat_map(|ring| sides(ring)) {
            let direction = if ends[0][0] < ends[1][0] { 1 } else { -1 };
            // A side that two polygons share then has the same crossings in both.
            ends.sort_by(|one, other| one[0].total_cmp(&other[0]));
            let [first, past] = ends.map(|[row, _]| (row - 0.5).ceil());
            let rows = within(first..past, self.mask.nrows());
            crossings.extend(rows.map(|row| (row, crossing(ends, 0, row as f64 + 0.5), direction)));
        }
        crossings.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        // Rings are closed, so this is back at 0 by the end of each row.
        let mut winding = 0;
        for (&(row, entry, direction), &(_, exit, _)) in crossings.iter().zip(crossings.iter().skip(1)) {
            winding += direction;
            if rule.covers(winding) {
                self.fill(row, (entry + 0.5).floor()..(exit + 0.5).floor());
            }
        }
    }

    fn fill(&mut self, row: usize, cols: Range<f64>) {
        let cols = within(cols, self.mask.ncols());
        if !cols.is_empty() {
            self.mask.slice_mut(s![row, cols]).fill(true);
            self.has_marked = true;
        }
    }
}

/// The part of a range of whole numbers that lies on an axis of this length.
fn within(range: Range<f64>, length: usize) -> Range<usize> {
    (range.start as usize).min(length)..(range.end as usize).min(length)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: (usize, usize) = (9, 12);

    /// Some lie off the grid.
    fn random_points(random: &mut fastrand::Rng) -> Vec<Point> {
        (0..random.usize(..7)).map(|_| [0; 2].map(|_| 18.0 * random.f64() - 3.0)).collect()
    }

    fn marked(geometry: &Geometry) -> Array2<bool> {
        let mut mask = Array2::default(SHAPE);
        assert_eq!(mark(&mut mask, geometry), mask.iter().any(|&cell| cell));
        mask
    }

    fn is_left([a, b]: [Point; 2], c: Point) -> bool {
        (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0])
    }

    /// Whether two segments cross.
    fn meet(one: [Point; 2], other: [Point; 2]) -> bool {
        is_left(one, other[0]) != is_left(one, other[1]) && is_left(other, one[0]) != is_left(other, one[1])
    }

    #[test]
    fn a_polygon_covers_the_centres_by_how_a_ray_from_them_crosses_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let rings = vec![random_points(&mut random), random_points(&mut random)];
            let windings = Array2::from_shape_fn(SHAPE, |(row, col)| {
                let ray = [[row as f64 + 0.5, col as f64 + 0.5], [99.0, 77.0]];
                let crossed = rings.iter().flat_map(|ring| sides(ring)).filter(|&side| meet(side, ray));
                crossed.map(|[start, _]| if is_left(ray, start) { 1 } else { -1 }).sum::<i32>()
            });
            assert_eq!(marked(&Geometry::Polygon(rings.clone(), FillRule::EvenOdd)), windings.mapv(|sum| sum % 2 != 0));
            assert_eq!(marked(&Geometry::Polygon(rings, FillRule::NonZero)), windings.mapv(|sum| sum != 0));
        }
    }

    #[test]
    fn a_line_marks_the_cells_that_it_enters() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let points = random_points(&mut random);
            let expected = Array2::from_shape_fn(SHAPE, |(row, col)| {
                let corner = [row as f64, col as f64];
                let square = [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]];
                let square = square.map(|[down, across]| [corner[0] + down, corner[1] + across]);
                points.windows(2).any(|ends| {
                    ends[0].map(f64::floor) == corner || sides(&square).any(|side| meet(side, [ends[0], ends[1]]))
                })
            });
            assert_eq!(marked(&Geometry::Line(points)), expected);
        }
    }

    #[test]
    fn polygons_that_share_a_side_through_centres_share_no_cell_and_miss_none() {
        let upper = marked(&Geometry::Polygon(vec![vec![[0.0, 0.0], [0.0, 12.0], [12.0, 12.0]]], FillRule::EvenOdd));
        let lower = marked(&Geometry::Polygon(vec![vec![[0.0, 0.0], [12.0, 0.0], [12.0, 12.0]]], FillRule::EvenOdd));
        assert_eq!(upper, !lower);
    }
}
