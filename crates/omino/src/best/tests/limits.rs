//! Limits on time, and proofs whatever the size of the values.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use ndarray::{Array2, s};

use super::super::{room_for, share_of_time};
use crate::best::model::ValidCells;
use crate::testing::{controls, for_seeds, pick};
use crate::{
    BestOptions, Cell, Connectivity, Control, Error, Grid, LabelOptions, Monitor, Progress, Region, Shape, Stopped,
    Symmetry, best, label, sites,
};

fn noise(rng: &mut Rng, shape: [usize; 2]) -> Array2<i64> {
    Array2::from_shape_simple_fn(shape, || rng.i64(0..100))
}

/// One way to ask each engine.
fn requests() -> [BestOptions; 6] {
    [
        BestOptions::size(5),
        BestOptions::size(14),
        BestOptions::size(14).shape_index(1.3),
        BestOptions::size(16).block(2),
        BestOptions::sizes(12..=14),
        BestOptions::shapes(["disc:3".parse::<Shape>().unwrap()]),
    ]
}

fn proven<T: Cell>(cells: &Array2<T>, options: &BestOptions) -> Region {
    let region = best(&Grid::new(cells).unwrap(), &options.clone().time_limit(None)).unwrap();
    assert!(region.proven, "{region:?}");
    region
}

fn score_on(cells: &Array2<i64>, region: &Region, edge_cost: f64) -> f64 {
    region.cells.iter().map(|&cell| cells[cell]).sum::<i64>() as f64 - edge_cost * region.perimeter as f64
}

#[test]
fn a_constant_added_to_every_cell_leaves_the_best_region() {
    for_seeds(6, |rng| {
        let cells = noise(rng, [12, 12]);
        let edge_cost = pick(rng, &[0.5, 0.3, std::f64::consts::PI]);
        for options in requests().map(|options| options.edge_cost(edge_cost)) {
            // This much makes the largest size of a range the best.
            let expected = score_on(&cells, &proven(&(&cells + 1000), &options), edge_cost);
            let integers = &cells + 10i64.pow(9);
            let mut with_outlier = integers.mapv(|cell| cell as f64);
            with_outlier.push_row(Array2::zeros((1, 12)).row(0)).unwrap();
            let found = [
                proven(&integers, &options),
                proven(&integers.mapv(|cell| cell as f64), &options),
                proven(&with_outlier, &options),
            ];
            for region in found {
                assert!((score_on(&cells, &region, edge_cost) - expected).abs() < 1e-3, "{options:?} {region:?}");
            }
        }
    });
}

#[test]
fn a_constant_does_not_loosen_the_proof_where_most_cells_are_the_best() {
    let mut rng = Rng::with_seed(0);
    let mostly = Array2::from_shape_simple_fn((10, 10), || i64::from(rng.f64() > 0.3));
    for cells in [mostly, Array2::ones((8, 8))] {
        for options in
            [BestOptions::sizes(15..=16).edge_cost(0.01), BestOptions::size(30).shape_index(1.1).edge_cost(0.01)]
        {
            let [plain, raised] = [1e3, 1e8].map(|offset| {
                let mut floats = cells.mapv(|cell| cell as f64 + offset);
                floats[[0, 0]] = -9999.0;
                score_on(&cells, &proven(&floats, &options), 0.01)
            });
            assert_eq!(plain, raised);
        }
    }
}

#[test]
fn joint_sites_are_the_same_with_a_constant_added() {
    for_seeds(5, |rng| {
        let cells = noise(rng, [8, 8]);
        let [plain, raised] = [0, 10i64.pow(9)].map(|offset| {
            let found =
                sites(&Grid::new(&(&cells + offset)).unwrap(), 3, &BestOptions::size(4).edge_cost(0.5)).unwrap();
            assert!(found.proven);
            found.regions.iter().map(|region| score_on(&cells, region, 0.5)).sum::<f64>()
        });
        assert_eq!(plain, raised);
    });
}

#[test]
fn a_simple_fraction_is_exact_beyond_the_digits_of_a_float() {
    for_seeds(5, |rng| {
        let cells = noise(rng, [12, 12]);
        for options in
            [BestOptions::size(14), BestOptions::shapes(["4x5".parse::<Shape>().unwrap()]).symmetry(Symmetry::Free)]
        {
            let options = options.edge_cost(0.25);
            let raised = &cells + (1 << 60);
            let expected = score_on(&cells, &proven(&cells, &options), 0.25);
            assert_eq!(score_on(&cells, &proven(&raised, &options), 0.25), expected);
            let hasty = best(&Grid::new(&raised).unwrap(), &options.time_limit(Some(Duration::ZERO))).unwrap();
            assert!(!hasty.proven || score_on(&cells, &hasty, 0.25) == expected);
        }
    });
}

#[test]
fn tiny_floats_are_searched() {
    for_seeds(3, |rng| {
        let cells = noise(rng, [12, 12]);
        for options in requests() {
            let expected = score_on(&cells, &proven(&cells, &options), 0.0);
            for unit in [1e-295, 5e-324] {
                let region = proven(&cells.mapv(|cell| cell as f64 * unit), &options);
                assert_eq!(score_on(&cells, &region, 0.0), expected, "{options:?}");
            }
        }
    });
}

struct Interrupted;

impl Monitor for Interrupted {
    fn cancelled(&self) -> bool {
        true
    }
}

#[test]
fn with_no_time_a_large_grid_still_gives_a_region_and_a_sound_bound() {
    let mut cells = noise(&mut Rng::with_seed(0), [420, 400]);
    // Only the bottom has room for more than a few cells, and it holds the best.
    cells.slice_mut(s![..150;2, ..]).fill(-1);
    cells.slice_mut(s![..150, ..;2]).fill(-1);
    cells.slice_mut(s![400.., 380..]).fill(100);
    let grid = Grid::new(&cells).unwrap().nodata(-1);
    let requests = [
        (BestOptions::size(4), 400),
        (BestOptions::size(100), 10_000),
        (BestOptions::size(70_000), 3_000_000),
        (BestOptions::sizes(..=100), 10_000),
        (BestOptions::shapes(["20x20".parse::<Shape>().unwrap()]), 40_000),
    ];
    for (options, reached) in requests {
        let interrupted = options.clone().control(Control::new().monitor(Arc::new(Interrupted)));
        for (options, stopped) in
            [(options.time_limit(Some(Duration::ZERO)), Stopped::Time), (interrupted, Stopped::Interrupt)]
        {
            let region = best(&grid, &options).unwrap();
            assert!((region.proven || region.stopped == stopped) && region.bound >= reached.into(), "{options:?}");
            let mut held = Array2::from_elem(cells.dim(), false);
            region.cells.iter().for_each(|&cell| held[cell] = cells[cell] >= 0);
            let pieces = label(&Grid::new(&held).unwrap(), &LabelOptions::new()).unwrap();
            assert_eq!(pieces.measure().unwrap().size.to_vec(), [region.size() as u64]);
        }
    }
}

#[test]
fn with_no_time_a_shape_that_fits_nowhere_is_known_not_to() {
    let cells = Array2::from_shape_fn((400, 400), |(row, col)| row % 30 > 0 || col % 30 > 0);
    let options = BestOptions::shapes(["disc:25".parse::<Shape>().unwrap()]).time_limit(Some(Duration::ZERO));
    assert_eq!(best(&Grid::new(&cells).unwrap().nodata(0), &options), Err(Error::NoRegion));
}

#[test]
fn a_shape_is_found_where_a_long_row_is_cut_into_parts() {
    for (name, left) in
        [("2x3", 4094), ("2x3", 4096), ("XX./.XX", 4095), (".XX/XX.", 4095), ("3x9", 2044), ("3x9", 2048)]
    {
        let shape: Shape = name.parse().unwrap();
        let mut cells = Array2::from_elem((4, 4200), 1);
        let mask = shape.copies(Symmetry::Fixed, [4, 4200]).remove(0);
        cells
            .slice_mut(s![1..=mask.nrows(), left..left + mask.ncols()])
            .zip_mut_with(&mask, |cell, &holds| *cell += i32::from(holds));
        for control in controls() {
            let region = proven(&cells, &BestOptions::shapes([shape.clone()]).control(control));
            assert!(region.cells.iter().all(|&cell| cells[cell] == 2), "{name} at {left}");
        }
    }
}

#[test]
fn a_region_whose_windows_are_reconnected_stays_whole() {
    for_seeds(4, |rng| {
        let cells = Array2::from_shape_simple_fn((70, 70), || pick(rng, &[1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 90, -1]));
        let connectivity = pick(rng, &[Connectivity::Face, Connectivity::Full]);
        let options = BestOptions::size(300).connectivity(connectivity).time_limit(Some(Duration::from_millis(200)));
        let region = best(&Grid::new(&cells).unwrap().nodata(-1), &options).unwrap();
        let mut held = Array2::from_elem(cells.dim(), false);
        region.cells.iter().for_each(|&cell| held[cell] = cells[cell] > 0);
        let pieces = label(&Grid::new(&held).unwrap(), &LabelOptions::new().connectivity(connectivity)).unwrap();
        assert_eq!(pieces.measure().unwrap().size.to_vec(), [300]);
    });
}

#[test]
fn the_first_of_many_regions_keeps_much_of_the_time() {
    let cells = Array2::<u8>::ones((300, 300));
    let grid = Grid::new(&cells).unwrap();
    let valid = ValidCells::new(&grid, &Control::new()).unwrap();
    assert_eq!(room_for(&valid, &BestOptions::size(30)), 3000);
    assert_eq!(room_for(&valid, &BestOptions::size(30).min_distance(250.0)), 4);
    assert!(share_of_time(1, 3000) > 0.1 && share_of_time(2999, 3000) > 0.49);
    assert_eq!(share_of_time(7, 7), 1.0);
}

/// Keeps the latest score, and holds each preview against it.
struct Previews {
    cells: Array2<i64>,
    score: Mutex<f64>,
    /// How many regions each had.
    counts: Mutex<Vec<usize>>,
    is_joint: bool,
}

impl Monitor for Previews {
    fn report(&self, progress: Progress) {
        if let Progress::Search { score, .. } = progress {
            *self.score.lock().unwrap() = score.to_f64();
        }
    }

    fn preview(&self, regions: &dyn Fn() -> Vec<Vec<[usize; 2]>>) {
        let regions = regions();
        let scored = &regions[if self.is_joint { 0 } else { regions.len() - 1 }..];
        let sum: i64 = scored.iter().flatten().map(|&cell| self.cells[cell]).sum();
        assert_eq!(sum as f64, *self.score.lock().unwrap());
        self.counts.lock().unwrap().push(regions.len());
    }
}

#[test]
fn a_preview_shows_the_regions_that_have_the_reported_score() {
    let cells = noise(&mut Rng::with_seed(5), [20, 20]);
    let grid = Grid::new(&cells).unwrap();
    for (options, is_joint) in [
        (BestOptions::size(14), false),
        (BestOptions::size(14).shape_index(1.3), false),
        (BestOptions::size(56).block(2), false),
        (BestOptions::sizes(12..=14), false),
        (BestOptions::size(14), true),
    ] {
        let previews =
            Arc::new(Previews { cells: cells.clone(), score: Mutex::default(), counts: Mutex::default(), is_joint });
        let options = options.control(Control::new().threads(1).monitor(previews.clone()));
        if is_joint {
            crate::sites(&grid, 2, &options).unwrap();
        } else {
            crate::top(&grid, 2, &options).unwrap();
        }
        assert_eq!(previews.counts.lock().unwrap().last(), Some(&2), "{options:?}");
    }
}
