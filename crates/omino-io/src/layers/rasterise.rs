//! The cells that geometries mark. Their points are `[row, col]`, and the first cell spans 0 to 1.

use std::ops::Range;

use ndarray::{Array2, s};

use super::features::{Geometry, Point, crossing, sides};

/// Marks the cells that hold a point, that a line touches, or whose centres a polygon covers. Says if there are any.
pub fn mark(mask: &mut Array2<bool>, geometry: &Geometry) -> bool {
    let mut marker = Marker { mask, has_marked: false };
    match geometry {
        Geometry::Points(points) => points.iter().for_each(|&point| marker.segment([point; 2])),
        Geometry::Line(points) => points.windows(2).for_each(|ends| marker.segment([ends[0], ends[1]])),
        Geometry::Polygon(rings) => marker.polygon(rings),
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
    fn polygon(&mut self, rings: &[Vec<Point>]) {
        let mut crossings = Vec::new();
        for mut ends in rings.iter().flat_map(|ring| sides(ring)) {
            // A side that two polygons share then has the same crossings in both.
            ends.sort_by(|one, other| one[0].total_cmp(&other[0]));
            let [first, past] = ends.map(|[row, _]| (row - 0.5).ceil());
            let rows = within(first..past, self.mask.nrows());
            crossings.extend(rows.map(|row| (row, crossing(ends, 0, row as f64 + 0.5))));
        }
        crossings.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        for &[(row, entry), (_, exit)] in crossings.as_chunks().0 {
            self.fill(row, (entry + 0.5).floor()..(exit + 0.5).floor());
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

    /// Whether two segments cross.
    fn meet(one: [Point; 2], other: [Point; 2]) -> bool {
        let is_left = |[a, b]: [Point; 2], c: Point| (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
        is_left(one, other[0]) != is_left(one, other[1]) && is_left(other, one[0]) != is_left(other, one[1])
    }

    #[test]
    fn a_polygon_covers_the_centres_from_which_a_ray_crosses_it_an_odd_number_of_times() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let rings = vec![random_points(&mut random), random_points(&mut random)];
            let expected = Array2::from_shape_fn(SHAPE, |(row, col)| {
                let ray = [[row as f64 + 0.5, col as f64 + 0.5], [99.0, 77.0]];
                rings.iter().flat_map(|ring| sides(ring)).filter(|&side| meet(side, ray)).count() % 2 == 1
            });
            assert_eq!(marked(&Geometry::Polygon(rings)), expected);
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
        let upper = marked(&Geometry::Polygon(vec![vec![[0.0, 0.0], [0.0, 12.0], [12.0, 12.0]]]));
        let lower = marked(&Geometry::Polygon(vec![vec![[0.0, 0.0], [12.0, 0.0], [12.0, 12.0]]]));
        assert_eq!(upper, !lower);
    }
}
