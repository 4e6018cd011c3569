mod infeasible;
mod limits;
pub mod plans;

use std::time::Duration;

use ndarray::{Array2, array};

use super::*;
use crate::testing::{CONNECTIVITIES, connected_sets, controls, for_seeds, patchy_2d, pick};
use crate::{Cell, Connectivity, Control, Shape, Symmetry, Value};

const NODATA: i8 = 77;

pub fn naive_perimeter(set: &[[usize; 2]]) -> f64 {
    let touching = set.iter().flat_map(|a| set.iter().filter(move |b| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1));
    (4 * set.len() - touching.count()) as f64
}

/// Checks `best` against the best of `candidates`, which are all the regions that it may return.
fn check<T: Cell>(cells: &Array2<T>, candidates: &[Vec<[usize; 2]>], options: &BestOptions, edge_cost: f64) {
    let sign = if options.minimize { -1.0 } else { 1.0 };
    let sum = |set: &[[usize; 2]]| set.iter().map(|&cell| cells[cell].into().to_f64()).sum::<f64>();
    let score = |set: &Vec<[usize; 2]>| sign * sum(set) - edge_cost * naive_perimeter(set);
    let expected = candidates.iter().map(score).reduce(f64::max);
    for control in controls() {
        let found =
            best(&Grid::new(cells).unwrap().nodata(NODATA), &options.clone().edge_cost(edge_cost).control(control));
        let Some(expected) = expected else { return assert_eq!(found, Err(Error::NoRegion)) };
        let region = found.unwrap();
        assert!(region.proven && candidates.contains(&region.cells), "{region:?}");
        assert!(
            (sign * region.score.to_f64() - expected).abs() <= 1e-7 * expected.abs() + 1e-12,
            "{region:?} against {expected}"
        );
        assert!(
            sign * region.bound.to_f64() >= expected - 1e-12 * (1.0 + expected.abs()),
            "{region:?} against {expected}"
        );
    }
}

/// The same grid in types and ranges that need each kind of lane.
fn check_types(cells: &Array2<i8>, candidates: &[Vec<[usize; 2]>], options: &BestOptions, edge_cost: f64) {
    let scaled = |factor: f64| cells.mapv(|cell| f64::from(cell) * if cell == NODATA { 1.0 } else { factor });
    check(cells, candidates, options, edge_cost);
    check(&scaled(1000.0).mapv(|cell| cell as i32), candidates, options, edge_cost);
    check(&scaled(1e10).mapv(|cell| cell as i64), candidates, options, edge_cost);
    check(&scaled(0.1), candidates, options, edge_cost);
}

#[test]
fn small_sizes_equal_enumeration() {
    for_seeds(150, |rng| {
        let is_small = rng.bool();
        let shape = if is_small { [rng.usize(1..5), rng.usize(1..6)] } else { [rng.usize(1..4), 67] };
        let size = if is_small { rng.usize(1..6) } else { 3 };
        let cells = patchy_2d(rng, shape, &[-40, -3, 0, 1, 2, 9, 30, NODATA]);
        let connectivity = pick(rng, &CONNECTIVITIES);
        let sets = connected_sets(&cells.mapv(|cell| cell != NODATA), size, connectivity).pop().unwrap();
        let options = BestOptions::size(size).connectivity(connectivity).minimize(rng.bool());
        check_types(&cells, &Vec::from_iter(sets), &options, pick(rng, &[0.0, 0.0, 2.0, 0.3]));
    });
}

#[test]
fn shapes_equal_trying_every_place() {
    for_seeds(100, |rng| {
        let sides = [rng.usize(1..40), pick(rng, &[3, 9, 66])];
        let cells = Array2::from_shape_fn(sides, |_| if rng.u8(..40) == 0 { NODATA } else { rng.i8(-50..50) });
        let names = ["T", "S", "L", "X", "X.X/.X.", "2x3", "3x7", "disc:2", "disc:3", "XXXXXXXXX/X.X.X.X.X/.X.XXXX.."];
        let shapes: Vec<Shape> = (0..rng.usize(1..3)).map(|_| pick(rng, &names).parse().unwrap()).collect();
        let symmetry = pick(rng, &[Symmetry::Free, Symmetry::OneSided, Symmetry::Fixed]);
        let mut candidates = Vec::new();
        for copy in shapes.iter().flat_map(|shape| shape.copies(symmetry, sides)) {
            for (top, left) in ndarray::indices(sides) {
                let set =
                    copy.indexed_iter().filter(|(_, holds)| **holds).map(|((row, col), _)| [top + row, left + col]);
                candidates.push(set.collect::<Vec<_>>());
            }
        }
        candidates.retain(|set| set.iter().all(|&cell| cells.get(cell).is_some_and(|&cell| cell != NODATA)));
        check_types(
            &cells,
            &candidates,
            &BestOptions::shapes(shapes).symmetry(symmetry).minimize(rng.bool()),
            pick(rng, &[0.0, 3.0]),
        );
    });
}

#[test]
fn sums_past_i64_are_exact() {
    let cells = Array2::from_elem((2, 2), u64::MAX);
    let region = best(&Grid::new(&cells).unwrap(), &BestOptions::size(4)).unwrap();
    assert_eq!((region.sum, region.bound), (Value::Int(4 * i128::from(u64::MAX)), region.sum));
}

#[test]
fn unsound_ranges_are_refused_by_value() {
    let refusal = |grid: Result<Grid>| best(&grid.unwrap(), &BestOptions::size(2)).unwrap_err().to_string();
    assert!(refusal(Grid::new(&array![[i64::MAX, 1, i64::MIN]])).contains("-9223372036854775808"));
    assert!(refusal(Grid::new(&array![[1.5, 2.5, -3.4e38]])).contains("-3.4e38 at row 0, column 2"));
    assert!(refusal(Grid::new(&array![[1.5, f32::INFINITY]])).contains("inf at row 0, column 1"));
    assert!(refusal(Grid::new(&array![[1e-300, 2e-300, 1e-300, -1e300]])).contains("-1e300"));
}

#[test]
fn a_barrier_far_above_the_costs_is_worked_round() {
    let costs =
        Array2::from_shape_fn(
            (6, 6),
            |(row, col)| if col == 3 { 1e15 } else { 1e-3 * (1.0 + (row * 7 + col) as f64).sqrt() },
        );
    for size in [3, 12] {
        let region = best(&Grid::new(&costs).unwrap(), &BestOptions::size(size).minimize(true)).unwrap();
        assert!(region.proven && region.cells.iter().copied().eq((0..size).map(|at| [at / 3, at % 3])), "{region:?}");
    }
}

#[test]
fn each_of_the_top_regions_is_the_best_of_what_is_left() {
    for_seeds(100, |rng| {
        let cells = Array2::from_shape_fn((rng.usize(1..12), rng.usize(2..70)), |_| rng.i32(0..1000));
        let distance = pick(rng, &[0.0, 1.0, 2.0, 2.5, 6.0]);
        let sides = pick(rng, &[[1.0, 1.0], [0.5, 2.0]]);
        let options = BestOptions::size(2).min_distance(distance).cell_sides(sides);
        let regions = top(&Grid::new(&cells).unwrap(), 4, &options).unwrap();
        let mut taken = cells.mapv(|_| false);
        for rank in 0..4 {
            let expected = best(&Grid::new(&cells).unwrap().mask(&taken).unwrap(), &options).ok();
            assert_eq!(regions.get(rank).map(|region| region.sum), expected.map(|region| region.sum));
            let Some(region) = regions.get(rank) else { break };
            assert!(region.cells.iter().all(|&cell| !taken[cell]));
            for ((row, col), taken) in taken.indexed_iter_mut() {
                let apart = |cell: &[usize; 2]| {
                    (cell[0].abs_diff(row) as f64 * sides[0]).hypot(cell[1].abs_diff(col) as f64 * sides[1])
                };
                *taken |= region.cells.iter().any(|cell| apart(cell) == 0.0 || apart(cell) < distance);
            }
        }
    });
}

#[test]
fn compactness_is_in_standard_deviations_of_the_valid_cells() {
    let edge_cost =
        |cells| best(&Grid::new(&cells).unwrap().nodata(9), &BestOptions::size(1).compactness(0.5)).unwrap().edge_cost;
    assert_eq!([edge_cost(array![[1, 5, 9]]), edge_cost(array![[4, 4, 9]])], [1.0, 0.5]);
}

#[test]
fn constant_grids_have_a_proven_region() {
    for cell in [0.0, -1e-200, 7.1, 1e300] {
        assert!(
            best(&Grid::new(&Array2::from_elem((3, 3), cell)).unwrap(), &BestOptions::size(4))
                .is_ok_and(|region| region.proven)
        );
    }
}

/// Every connected region of the fewest valid blocks that hold `size` cells.
fn regions_of_blocks(cells: &Array2<i8>, size: usize, side: usize, connectivity: Connectivity) -> Vec<Vec<[usize; 2]>> {
    let cells_of =
        |&[row, col]: &[usize; 2]| (0..side * side).map(move |at| [row * side + at / side, col * side + at % side]);
    let is_valid = |(row, col)| cells_of(&[row, col]).all(|cell| cells[cell] != NODATA);
    let valid = Array2::from_shape_fn((cells.nrows() / side, cells.ncols() / side), is_valid);
    let mut regions = Vec::new();
    for blocks in connected_sets(&valid, size.div_ceil(side * side), connectivity).pop().unwrap() {
        let mut region = Vec::from_iter(blocks.iter().flat_map(cells_of));
        region.sort_unstable();
        regions.push(region);
    }
    regions
}

#[test]
fn blocks_equal_enumeration() {
    for_seeds(150, |rng| {
        let side = rng.usize(1..4);
        let shape = [rng.usize(1..5 * side), rng.usize(1..5 * side)];
        let cells = Array2::from_shape_fn(shape, |_| if rng.u8(..50) == 0 { NODATA } else { rng.i8(-50..50) });
        let size = rng.usize(1..=(shape[0] * shape[1] * 3).div_ceil(4));
        let connectivity = pick(rng, &CONNECTIVITIES);
        let candidates = regions_of_blocks(&cells, size, side, connectivity);
        let options = BestOptions::size(size).block(side).connectivity(connectivity).minimize(rng.bool());
        check_types(&cells, &candidates, &options, pick(rng, &[0.0, 7.0, 0.5, 0.3]));
    });
}

/// Whether the region's shape index is at most so many hundredths.
fn is_compact(region: &[[usize; 2]], hundredths: u32) -> bool {
    let least = 2.0 * (2.0 * (region.len() as f64).sqrt()).ceil();
    100.0 * naive_perimeter(region) <= f64::from(hundredths) * least
}

#[test]
fn a_shape_index_equals_enumeration_with_and_without_blocks() {
    for_seeds(150, |rng| {
        let side = pick(rng, &[1, 1, 2, 3]);
        let shape = [rng.usize(side..5 * side), rng.usize(side..5 * side)];
        let nodata_odds = pick(rng, &[4, 50]) * side * side;
        let cells =
            Array2::from_shape_fn(shape, |_| if rng.usize(..nodata_odds) == 0 { NODATA } else { rng.i8(-50..50) });
        let size = rng.usize(1..=(shape[0] * shape[1] * 3).div_ceil(4));
        let connectivity = pick(rng, &CONNECTIVITIES);
        let hundredths = pick(rng, &[100, 115, 120, 134, 150, 200, 210]);
        let mut candidates = regions_of_blocks(&cells, size, side, connectivity);
        candidates.retain(|region| is_compact(region, hundredths));
        let options = BestOptions::size(size)
            .shape_index(f64::from(hundredths) / 100.0)
            .block((side > 1).then_some(side))
            .connectivity(connectivity)
            .minimize(rng.bool());
        check_types(&cells, &candidates, &options, pick(rng, &[0.0, 7.0, 0.3]));
    });
}

#[test]
fn each_compact_site_is_the_best_of_what_is_left() {
    for_seeds(50, |rng| {
        let cells = Array2::from_shape_fn((rng.usize(2..5), rng.usize(3..9)), |_| rng.i32(0..1000));
        let size = rng.usize(4..7);
        let sum = |region: &Vec<[usize; 2]>| Value::Int(region.iter().map(|&cell| i128::from(cells[cell])).sum());
        let mut left = Vec::from_iter(connected_sets(&cells.mapv(|_| true), size, Connectivity::Face).pop().unwrap());
        left.retain(|region| is_compact(region, 120));

        let options = BestOptions::size(size).shape_index(1.2);
        for site in top(&Grid::new(&cells).unwrap(), cells.len(), &options).unwrap() {
            assert!(site.proven && left.contains(&site.cells), "{site:?}");
            assert!(left.iter().all(|region| sum(region) <= site.sum), "{site:?}");
            left.retain(|region| region.iter().all(|cell| !site.cells.contains(cell)));
        }
        assert!(left.is_empty(), "{left:?}");
    });
}

#[test]
fn a_compact_search_stops_at_the_gap_and_its_history_only_improves() {
    for_seeds(4, |rng| {
        let cells = Array2::from_shape_fn((80, 80), |_| 1.0 + rng.f32());
        let minimize = rng.bool();
        let options = BestOptions::size(300).shape_index(1.5).minimize(minimize).gap(0.1).stats(true);
        let region = best(&Grid::new(&cells).unwrap(), &options.control(Control::new().threads(1))).unwrap();
        assert_eq!((region.stopped, region.proven, region.timed_out), (Stopped::Gap, false, false));
        assert!(region.gap() <= 0.1 && region.shape_index <= 1.5, "{region:?}");

        let history = region.stats.unwrap().history;
        let sign = if minimize { -1.0 } else { 1.0 };
        // The search reports rounded weights, and the last snapshot is exact.
        let is_no_worse = |earlier: Value, later: Value| sign * (later.to_f64() - earlier.to_f64()) >= -1e-6;
        assert!(history.is_sorted_by(|earlier, later| is_no_worse(earlier.score, later.score)), "{history:?}");
        assert!(history.is_sorted_by(|earlier, later| is_no_worse(later.bound, earlier.bound)), "{history:?}");
    });
}

#[test]
fn a_loose_shape_index_takes_the_bound_of_the_region_that_has_no_cap() {
    // A cross of 119 cells, whose shape index is 5.45.
    let cells = Array2::from_shape_fn((60, 60), |(row, col)| if row == 30 || col == 30 { 11 } else { 10 });
    let options = BestOptions::size(119).time_limit(None).stats(true);
    for (sign, minimize) in [(1, false), (-1, true)] {
        let signed = &cells * sign;
        let grid = Grid::new(&signed).unwrap();
        let options = options.clone().minimize(minimize);
        let cross = best(&grid, &options.clone().shape_index(6.0)).unwrap();
        assert_eq!((cross.sum, cross.stopped), (Value::Int((sign * 119 * 11).into()), Stopped::Proof));

        let region = best(&grid, &options.shape_index(3.0).gap(0.08)).unwrap();
        assert!(region.shape_index <= 3.0 && region.gap() <= 0.08, "{region:?}");
        for snapshot in region.stats.unwrap().history {
            assert!(snapshot.score.to_f64().abs() <= region.score.to_f64().abs(), "{snapshot:?}");
            assert!(snapshot.bound.to_f64().abs() <= cross.sum.to_f64().abs(), "{snapshot:?}");
        }
    }
}

#[test]
fn no_time_to_look_is_not_a_proof_that_nothing_fits() {
    // Every square of 10 x 10 holds nodata.
    let cells = Array2::from_shape_fn((60, 60), |(row, col)| if row % 7 == 0 && col % 7 == 0 { NODATA } else { 1 });
    let grid = Grid::new(&cells).unwrap().nodata(NODATA);
    let options = BestOptions::size(100).shape_index(1.0);
    assert_eq!(best(&grid, &options), Err(Error::NoRegion));
    let found = best(&grid, &options.time_limit(Some(Duration::ZERO)));
    assert!(matches!(&found, Err(Error::Limit(message)) if message.contains("time limit")), "{found:?}");
}

#[test]
fn sites_of_blocks_are_measured_in_cells() {
    let strip = Array2::from_shape_fn((2, 12), |(_, col)| 20 - col as i32);
    let grid = Grid::new(&strip).unwrap();
    let options = BestOptions::size(3).block(2).compactness(1.0);
    let first_cols = |distance: f64| {
        let sites = top(&grid, 2, &options.clone().min_distance(distance)).unwrap();
        Vec::from_iter(sites.iter().map(|site| site.cells[0][1]))
    };
    assert_eq!([1.0, 3.0, 3.5].map(first_cols), [[0, 2], [0, 4], [0, 6]]);
    let of_cells = best(&grid, &BestOptions::size(1).compactness(1.0)).unwrap();
    assert_eq!(best(&grid, &options).unwrap().edge_cost, of_cells.edge_cost);
}

#[test]
fn sums_of_blocks_never_wrap() {
    let options = BestOptions::size(4).block(2);
    let large = Array2::from_elem((2, 2), (1_u64 << 59) + 1);
    assert_eq!(best(&Grid::new(&large).unwrap(), &options).unwrap().bound, Value::Int((1 << 61) + 4));
    let too_large = Array2::from_elem((2, 2), u64::MAX);
    let refusal = best(&Grid::new(&too_large).unwrap(), &options).unwrap_err();
    assert!(refusal.to_string().contains("too large to add up in blocks"), "{refusal}");
    assert_eq!(best(&Grid::new(&large).unwrap(), &options.block(usize::MAX)), Err(Error::NoRegion));
}

#[test]
fn options_that_cannot_apply_are_refused() {
    let cells = array![[1, 2], [3, 4]];
    let size = || BestOptions::size(2);
    let shape = || BestOptions::shapes(["O".parse().unwrap()]);
    let cases = [
        (size().shape_index(0.99), "shape index"),
        (size().shape_index(f64::NAN), "shape index"),
        (size().shape_index(f64::INFINITY), "shape index"),
        (size().block(0), "block"),
        (size().gap(-0.1), "gap"),
        (shape().shape_index(1.5), "given shapes"),
        (shape().block(1), "given shapes"),
    ];
    for (options, cause) in cases {
        let found = best(&Grid::new(&cells).unwrap(), &options);
        assert!(matches!(&found, Err(Error::Invalid(message)) if message.contains(cause)), "{found:?}");
    }
}

#[test]
fn a_region_has_its_mean_and_shape_index_and_stats_when_asked() {
    let cells = array![[1, 2, 3, 4], [0, 0, 0, -9]];
    let grid = Grid::new(&cells).unwrap();
    let region = best(&grid, &BestOptions::size(4)).unwrap();
    assert_eq!((region.mean, region.shape_index, region.stopped), (2.5, 1.25, Stopped::Proof));
    assert_eq!(region.stats, None);
    let stats = best(&grid, &BestOptions::size(4).stats(true)).unwrap().stats.unwrap();
    assert_eq!(stats.history.last().map(|last| [last.score, last.bound]), Some([Value::Int(10); 2]));
}

#[test]
fn a_search_that_is_cut_short_says_why_and_later_bounds_are_no_looser() {
    for_seeds(5, |rng| {
        let cells = Array2::from_shape_fn((60, 60), |_| rng.i32(1..1000));
        let grid = Grid::new(&cells).unwrap();
        let options = BestOptions::size(200).time_limit(Some(Duration::ZERO));
        let sites = top(&grid, 3, &options).unwrap();
        assert!(sites.iter().all(|site| site.stopped == Stopped::Time && site.timed_out));
        assert!(sites.is_sorted_by(|earlier, later| earlier.bound >= later.bound));
        let region = best(&grid, &options.gap(10.0)).unwrap();
        assert_eq!((region.stopped, region.timed_out, region.proven), (Stopped::Gap, false, false));
    });
}
