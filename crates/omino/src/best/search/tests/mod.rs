//! The search alone, at sizes that `best` would scan too, and with no help from its local search.

mod areas;
mod audited;

use fastrand::Rng;
use ndarray::Array2;

use super::*;
use crate::best::model::{Scaling, ValidCells};
use crate::best::placement;
use crate::best::tests::naive_perimeter;
use crate::testing::{components, connected_sets, for_seeds, patchy_2d, pick};
use crate::{BestOptions, Control, Grid};

pub const NODATA: f64 = 77.0;

pub fn random_cells(rng: &mut Rng, shape: [usize; 2]) -> Array2<f64> {
    let mut cells = match rng.u8(..4) {
        0 => patchy_2d(rng, shape, &[0.0, 1.0]),
        1 => Array2::from_shape_fn(shape, |_| if rng.u8(..6) == 0 { rng.i8(20..60).into() } else { -1.0 }),
        2 => Array2::from_shape_fn(shape, |_| rng.f64() * 20.0 - 10.0),
        _ => Array2::from_shape_fn(shape, |_| rng.i8(-9..10).into()),
    };
    let holes = pick(rng, &[0.0, 0.0, 0.1, 0.3]);
    cells.iter_mut().skip(1).filter(|_| rng.f64() < holes).for_each(|cell| *cell = NODATA);
    cells
}

/// Runs the branch and bound with no heuristics, from an incumbent just below `optimum`, and returns its bound.
/// Any unsound step then shows as a bound below the optimum, however good the heuristics are.
fn bound_without_heuristics<const N: usize>(shared: &Shared, optimum: i64, most_vertices: usize) -> i64 {
    let queue = shared.queue::<Node<N>>(1);
    let mut worker = Worker::new(shared, &queue, 0).unwrap();
    worker.local_search.switch_off();
    shared.incumbent.offer(optimum - shared.instance.granularity, &[]);
    tree::push_first_nodes(&mut worker, most_vertices).unwrap();
    // So small a queue makes the worker dive.
    let memory = Memory { most_vertices, queue_bytes: most_vertices, stack_bytes: usize::MAX / 2 };
    tree::explore(&mut worker, memory).unwrap();
    queue.global_bound()
}

fn bounds_hold(model: &Model, instance: &Instance, audit: &Audit, optimum: i64, most_vertices: usize) -> bool {
    let mut shared = Shared::new(model, instance, audit).unwrap();
    // With no tolerance, the cutoff is the optimum itself.
    shared.incumbent = incumbent::Incumbent::new(instance.granularity, None);
    let optimum = optimum * instance.magnification;
    let bound = match instance.connectivity() {
        Connectivity::Face => bound_without_heuristics::<4>(&shared, optimum, most_vertices),
        _ => bound_without_heuristics::<8>(&shared, optimum, most_vertices),
    };
    bound >= optimum
}

/// Graphs of the smaller limits cannot hold a whole grid.
fn random_vertex_limit(rng: &mut Rng) -> usize {
    pick(rng, &[1 << 20, 1 << 20, 300, 256])
}

/// Gives `test` a model of the cells with a random type, direction, edge cost and number of threads.
pub fn with_model(rng: &mut Rng, cells: &Array2<f64>, size: usize, test: impl FnOnce(&mut Rng, &Model)) {
    let whole = cells.mapv(|cell| cell as i16);
    let grid = if rng.bool() { Grid::new(cells) } else { Grid::new(&whole) }.unwrap().nodata(NODATA);
    let grid = grid.planar("best").unwrap();
    let control = Control::new().threads(rng.usize(1..4)).memory_limit(1 << 30);
    let valid = ValidCells::new(&grid, &control).unwrap();
    let room = headroom(cells.len()).max(placement::headroom(size));
    let scaling = Scaling::new(&valid, rng.bool(), pick(rng, &[0.0, 0.0, 0.0, 1.0, 0.3, 7.5]), room).unwrap();
    test(rng, &Model::new(&valid, scaling, &control.start(None), 0.0, &Default::default()));
}

/// `optimum` is the best score in weights, if a region fits.
fn check(
    rng: &mut Rng,
    model: &Model,
    cells: &Array2<f64>,
    size: usize,
    connectivity: Connectivity,
    optimum: Option<i64>,
) {
    let found = search(model, size, connectivity).unwrap();
    assert_eq!(found.is_some(), optimum.is_some());
    let Some((found, optimum)) = found.zip(optimum) else { return };

    let mut inside = cells.mapv(|_| None);
    found.cells.iter().for_each(|&cell| inside[cell] = Some(cells[cell] != NODATA).filter(|&valid| valid));
    assert_eq!((inside.iter().flatten().count(), components(&inside.into_dyn(), connectivity, &[]).1), (size, 1));
    let slack = model.scaling.magnitudes(size).map_or(0.0, |of| 1e-7 * (optimum as f64 + of.origin).abs()) as i64;
    assert!(found.finished && found.bound >= optimum && scorer(model)(&found.cells) >= optimum - slack);

    let instance = Instance::new(model, size, connectivity).unwrap();
    assert!(bounds_hold(model, &instance, &Audit::default(), optimum, random_vertex_limit(rng)));
}

/// Scores regions in the model's weights, straight from the definition.
pub fn scorer(model: &Model) -> impl Fn(&[[usize; 2]]) -> i64 {
    let Model { cells, scaling, context, .. } = model;
    let mut weights = Array2::zeros((cells.rows, cells.cols));
    for (row, mut out) in weights.outer_iter_mut().enumerate() {
        scaling.write_row(cells, row, out.as_slice_mut().unwrap(), 0i64, context.control.level());
    }
    move |set| {
        let perimeter = if scaling.edge_cost > 0 { naive_perimeter(set) as i64 } else { 0 };
        set.iter().map(|&cell| weights[cell]).sum::<i64>() - scaling.edge_cost * perimeter
    }
}

/// Grids on which every region can be listed.
const TINY_GRIDS: [([usize; 2], Connectivity); 3] =
    [([4, 4], Connectivity::Face), ([2, 9], Connectivity::Face), ([3, 4], Connectivity::Full)];

/// Sizes of which every polyomino can be tried.
const SCANNED_SIZES: [(usize, Connectivity); 5] = [
    (5, Connectivity::Full),
    (7, Connectivity::Full),
    (6, Connectivity::Face),
    (9, Connectivity::Face),
    (11, Connectivity::Face),
];

#[test]
fn tiny_grids_equal_enumeration_at_every_size() {
    for_seeds(2000, |rng| {
        let (shape, connectivity) = pick(rng, &TINY_GRIDS);
        let cells = random_cells(rng, shape);
        let size = rng.usize(1..13);
        let sets = connected_sets(&cells.mapv(|cell| cell != NODATA), size, connectivity).pop().unwrap();
        with_model(rng, &cells, size, |rng, model| {
            let optimum = sets.iter().map(Vec::as_slice).map(scorer(model)).max();
            check(rng, model, &cells, size, connectivity, optimum);
        });
    });
}

#[test]
fn larger_grids_equal_trying_every_polyomino() {
    for_seeds(1000, |rng| {
        let (size, connectivity) = pick(rng, &SCANNED_SIZES);
        let shape = [rng.usize(3..20), rng.usize(4..24)];
        let cells = random_cells(rng, shape);
        with_model(rng, &cells, size, |rng, model| {
            let optimum =
                placement::place_polyominoes(model, size, connectivity).unwrap().map(|solution| solution.bound);
            check(rng, model, &cells, size, connectivity, optimum);
        });
    });
}

#[test]
fn a_search_with_no_time_still_gives_a_region_and_a_bound() {
    let mut rng = Rng::with_seed(1);
    let cells = Array2::from_shape_fn((60, 60), |_| rng.i16(0..1000));
    let run = |options: BestOptions| crate::best(&Grid::new(&cells).unwrap(), &options).unwrap();
    let hurried = run(BestOptions::size(40).time_limit(Some(std::time::Duration::ZERO)));
    let proven = run(BestOptions::size(40));
    assert!(hurried.timed_out && !hurried.proven && hurried.size() == 40);
    assert!(proven.proven && hurried.score <= proven.score && proven.score <= hurried.bound);
}
