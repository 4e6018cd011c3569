//! The search alone, at sizes that `best` would scan too, and with no help from its local search.

use fastrand::Rng;
use ndarray::Array2;

use super::*;
use crate::best::tests::naive_perimeter;
use crate::best::{Terrain, Weights, scan};
use crate::shape::Lattice;
use crate::testing::{components, connected_sets, for_seeds, patchy_2d, pick};
use crate::{BestOptions, Control, Grid};

const NODATA: f64 = 77.0;

fn random_cells(rng: &mut Rng, shape: [usize; 2]) -> Array2<f64> {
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

/// Runs the branch and bound from a target just below `score`, with the incumbent kept from rising above that.
/// Any unsound step then shows as a bound below the score, however good the local search is.
fn bounds_hold<const N: usize>(problem: &Problem, field: &Field, optimum: i64, most_nodes: usize) -> bool {
    let heaviest = field.heaviest(0..field.weights.len() as u32, field.size.max(SEEDS));
    let agenda = Agenda::<N>::new(field, 1, None);
    let mut worker = Worker::new(problem, field, &agenda, &heaviest, 0).unwrap();
    worker.improver.switch_off();
    agenda.offer(optimum * field.spread - field.unit, &[]);
    worker.plan(&heaviest, most_nodes).unwrap();
    worker.run(most_nodes, usize::MAX / 2).unwrap();
    agenda.bound() >= optimum * field.spread
}

/// `optimum` gives the best score in weights, if a region fits.
fn check(
    rng: &mut Rng,
    cells: &Array2<f64>,
    size: usize,
    connectivity: Connectivity,
    optimum: impl Fn(&Problem) -> Option<i64>,
) {
    let whole = cells.mapv(|cell| cell as i16);
    let grid = if rng.bool() { Grid::new(cells) } else { Grid::new(&whole) }.unwrap().nodata(NODATA);
    let grid = grid.planar("best").unwrap();
    let control = Control::new().threads(rng.usize(1..4)).memory_limit(1 << 30);
    let (terrain, context) = (Terrain::new(&grid, &control).unwrap(), control.start(None));
    let room = headroom(cells.len()).max(scan::headroom(size));
    let weights = Weights::new(&terrain, rng.bool(), pick(rng, &[0.0, 0.0, 0.0, 1.0, 0.3, 7.5]), room).unwrap();
    let problem = Problem { terrain: &terrain, weights, context: &context };
    let (found, optimum) = (search(&problem, size, connectivity).unwrap(), optimum(&problem));
    assert_eq!(found.is_some(), optimum.is_some());
    let Some((found, optimum)) = found.zip(optimum) else { return };

    let mut inside = cells.mapv(|_| None);
    found.cells.iter().for_each(|&cell| inside[cell] = Some(cells[cell] != NODATA).filter(|&valid| valid));
    assert_eq!((inside.iter().flatten().count(), components(&inside.into_dyn(), connectivity, &[]).1), (size, 1));
    let slack = weights.origin(size).map_or(0.0, |origin| 1e-7 * (optimum as f64 + origin).abs()) as i64;
    assert!(found.finished && found.bound >= optimum && scorer(&problem)(&found.cells) >= optimum - slack);

    let (field, most_nodes) =
        (Field::new(&problem, size, connectivity).unwrap(), pick(rng, &[1 << 20, 1 << 20, 300, 256]));
    let holds = if connectivity == Connectivity::Face { bounds_hold::<4> } else { bounds_hold::<8> };
    assert!(holds(&problem, &field, optimum, most_nodes));
}

fn scorer(problem: &Problem) -> impl Fn(&[[usize; 2]]) -> i64 {
    let (terrain, edge) = (problem.terrain, problem.weights.edge);
    let mut weights = Array2::zeros((terrain.rows, terrain.cols));
    for (row, mut out) in weights.outer_iter_mut().enumerate() {
        problem.weights.write_row(terrain, row, out.as_slice_mut().unwrap(), 0i64, problem.context.control.level());
    }
    move |set| {
        set.iter().map(|&cell| weights[cell]).sum::<i64>()
            - if edge > 0 { edge * naive_perimeter(set) as i64 } else { 0 }
    }
}

#[test]
fn tiny_grids_equal_enumeration_at_every_size() {
    for_seeds(2000, |rng| {
        let (shape, connectivity) =
            pick(rng, &[([4, 4], Connectivity::Face), ([2, 9], Connectivity::Face), ([3, 4], Connectivity::Full)]);
        let (cells, size) = (random_cells(rng, shape), rng.usize(1..13));
        let sets = connected_sets(&cells.mapv(|cell| cell != NODATA), size, connectivity).pop().unwrap();
        check(rng, &cells, size, connectivity, |problem| sets.iter().map(Vec::as_slice).map(scorer(problem)).max());
    });
}

#[test]
fn larger_grids_equal_trying_every_polyomino() {
    let sizes = [
        (5, Connectivity::Full),
        (7, Connectivity::Full),
        (6, Connectivity::Face),
        (9, Connectivity::Face),
        (11, Connectivity::Face),
    ];
    let trees = sizes.map(|(size, connectivity)| scan::Tree::new(size, Lattice { size }.polyominoes(connectivity)));
    for_seeds(1000, |rng| {
        let (choice, shape) = (rng.usize(..sizes.len()), [rng.usize(3..20), rng.usize(4..24)]);
        let (cells, (size, connectivity)) = (random_cells(rng, shape), sizes[choice]);
        check(rng, &cells, size, connectivity, |problem| Some(scan::scan(problem, &trees[choice])?.bound));
    });
}

#[test]
fn a_search_with_no_time_still_gives_a_region_and_a_bound() {
    let mut rng = Rng::with_seed(1);
    let cells = Array2::from_shape_fn((60, 60), |_| rng.i16(0..1000));
    let run = |options: BestOptions| crate::best(&Grid::new(&cells).unwrap(), &options).unwrap();
    let (hurried, proven) =
        (run(BestOptions::size(40).time_limit(Some(std::time::Duration::ZERO))), run(BestOptions::size(40)));
    assert!(hurried.timed_out && !hurried.proven && hurried.size() == 40);
    assert!(proven.proven && hurried.score <= proven.score && proven.score <= hurried.bound);
}
