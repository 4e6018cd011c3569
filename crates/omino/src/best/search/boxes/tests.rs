//! The search against enumeration, with every deduction audited.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use fastrand::Rng;
use ndarray::Array2;

use super::*;
use crate::best::search::audit::KnownRegion;
use crate::best::search::tests::{NODATA, random_cells, scorer, with_model};
use crate::best::tests::naive_perimeter;
use crate::testing::{components, connected_sets, for_seeds, pick};
use crate::{BestOptions, Control, Grid, Stopped};

const EVERY_RULE: [Rule; 9] = [
    Rule::NodeBound,
    Rule::GlobalBound,
    Rule::FirstNodes,
    Rule::Branching,
    Rule::Overview,
    Rule::OpenCells,
    Rule::Certificate,
    Rule::Shaving,
    Rule::Crossing,
];
/// Of a grid's best regions, and of its other ones.
const MOST_AUDITED: usize = 6;

type Places = Vec<[usize; 2]>;

/// What is asked of one grid, and every region that meets it.
struct Case {
    cells: Array2<f64>,
    size: usize,
    connectivity: Connectivity,
    max_perimeter: u64,
    regions: Vec<Places>,
}

impl Case {
    /// With a cap from just below the least perimeter up to the longest.
    fn new(rng: &mut Rng, shape: [usize; 2], size: usize, connectivity: Connectivity) -> Self {
        let cells = random_cells(rng, shape);
        let least = 2 * (2.0 * (size as f64).sqrt()).ceil() as u64;
        let max_perimeter = (least - 1 + pick(rng, &[0, 1, 1, 3, 3, 4, 5, 7, 11, 19])).min(4 * size as u64);
        let sets = connected_sets(&cells.mapv(|cell| cell != NODATA), size, connectivity).remove(size - 1);
        let regions = sets.into_iter().filter(|set| naive_perimeter(set) as u64 <= max_perimeter).collect();
        Self { cells, size, connectivity, max_perimeter, regions }
    }

    /// The best regions first, then random ones, since bounds must hold for those too.
    fn audit(&mut self, rng: &mut Rng, model: &Model) -> Audit {
        let score = scorer(model);
        rng.shuffle(&mut self.regions);
        let random: Vec<_> = self.regions.iter().take(MOST_AUDITED).cloned().collect();
        self.regions.sort_by_cached_key(|region| -score(region));
        let known = |places: &Places| {
            let mut cells: Vec<_> = places.iter().map(|&[row, col]| (row * model.cells.cols + col) as u32).collect();
            cells.sort_unstable();
            KnownRegion { cells, score: score(places) }
        };
        Audit {
            regions: self.regions.iter().take(MOST_AUDITED).chain(&random).map(known).collect(),
            ..Audit::default()
        }
    }

    /// Searches as a user's call does, and then with no heuristics and little memory.
    fn check(mut self, rng: &mut Rng) -> BTreeSet<Rule> {
        let mut rules = BTreeSet::new();
        let cells = self.cells.clone();
        with_model(rng, &cells, self.size, |rng, model| {
            let audit = self.audit(rng, model);
            let optimum = audit.regions.first().map(|region| region.score);
            let found = audited_search(model, self.size, self.connectivity, self.max_perimeter, &audit).unwrap();
            self.check_solution(model, found, optimum);
            self.check_tree_alone(rng, model, &audit, optimum);
            rules = audit.rules_checked.into_inner().unwrap();
        });
        rules
    }

    fn check_solution(&self, model: &Model, found: Option<Solution>, optimum: Option<i64>) {
        assert_eq!(found.is_some(), optimum.is_some());
        let Some((found, optimum)) = found.zip(optimum) else { return };
        let mut inside = self.cells.mapv(|_| None);
        found.cells.iter().for_each(|&cell| inside[cell] = (self.cells[cell] != NODATA).then_some(()));
        assert_eq!(inside.iter().flatten().count(), self.size);
        assert_eq!(components(&inside.into_dyn(), self.connectivity, &[]).1, 1);
        assert!(naive_perimeter(&found.cells) as u64 <= self.max_perimeter);
        let slack = model.scaling.magnitudes(self.size).map_or(0.0, |of| 1e-7 * (optimum as f64 + of.origin).abs());
        assert!(found.finished && found.bound >= optimum && scorer(model)(&found.cells) >= optimum - slack as i64);
    }

    /// The cutoff is often at the optimum from the start, where an unsound step is likeliest to lose it.
    fn check_tree_alone(&self, rng: &mut Rng, model: &Model, audit: &Audit, optimum: Option<i64>) {
        let overview = Overview::new(model, self.size);
        let problem =
            Problem::new(model, self.size, self.connectivity, self.max_perimeter, overview.granularity, audit);
        let Some(family) = every_box(&problem) else { return };
        if let Some(optimum) = optimum.filter(|_| rng.u8(..4) > 0) {
            problem.incumbent.raise_cutoff(optimum);
        }
        let most_area = pick(rng, &[usize::MAX, usize::MAX, usize::MAX, self.size + 2]);
        let memory = Memory {
            relaxed_area: pick(rng, &[1, 12, 30, 1000]).min(most_area),
            most_area,
            queue_bytes: pick(rng, &[0, 2000, usize::MAX]),
            barrier_bytes: pick(rng, &[0, usize::MAX, usize::MAX]),
            warm_start_bytes: pick(rng, &[0, 2000, usize::MAX]),
        };
        let tree = plant(&problem, &overview, family, 1, memory);
        Worker::new(&tree, 0, None).run();
        assert!(Some(tree.queue.global_bound()) >= optimum);
        if most_area == usize::MAX {
            self.check_solution(model, conclude(&tree).unwrap(), optimum);
        }
    }
}

#[test]
fn tiny_grids_equal_enumeration_at_every_size_and_cap() {
    let grids = [([4, 4], Connectivity::Face), ([2, 9], Connectivity::Face), ([1, 9], Connectivity::Face)];
    let diagonal_grids = [([3, 4], Connectivity::Full), ([6, 2], Connectivity::Full)];
    let without_a_region = Mutex::new(0);
    for_seeds(1500, |rng| {
        let (shape, connectivity) = if rng.u8(..3) > 0 { pick(rng, &grids) } else { pick(rng, &diagonal_grids) };
        let size = rng.usize(1..13);
        let case = Case::new(rng, shape, size, connectivity);
        *without_a_region.lock().unwrap() += usize::from(case.regions.is_empty());
        case.check(rng);
    });
    assert!((200..900).contains(&without_a_region.into_inner().unwrap()));
}

#[test]
fn every_kind_of_deduction_is_met_and_spares_the_best_regions_of_larger_grids() {
    let sizes = [(4, Connectivity::Full), (5, Connectivity::Full), (6, Connectivity::Face), (7, Connectivity::Face)];
    let rules_checked = Mutex::new(BTreeSet::new());
    for_seeds(150, |rng| {
        let (size, connectivity) = pick(rng, &sizes);
        let shape = [rng.usize(3..10), rng.usize(4..19)];
        let rules = Case::new(rng, shape, size, connectivity).check(rng);
        rules_checked.lock().unwrap().extend(rules);
    });
    assert_eq!(rules_checked.into_inner().unwrap(), BTreeSet::from(EVERY_RULE));
}

#[test]
fn a_cap_that_the_best_region_meets_gives_the_score_of_the_search_without_one() {
    for_seeds(40, |rng| {
        let hill = |(row, col): (usize, usize)| -3.0 * (row as f64 - 11.0).hypot(col as f64 - 14.0);
        let cells = Array2::from_shape_fn((24, 30), |place| (hill(place) + rng.f64() * 12.0).round());
        let size = rng.usize(20..90);
        with_model(rng, &cells, size, |_, model| {
            let free = crate::best::search::search(model, size, Connectivity::Face).unwrap().unwrap();
            let cap = naive_perimeter(&free.cells) as u64;
            let capped = search(model, size, Connectivity::Face, cap).unwrap().unwrap();
            let score = scorer(model);
            assert!(capped.finished && capped.bound >= score(&free.cells) && free.bound >= score(&capped.cells));
        });
    });
}

fn noise(shape: (usize, usize)) -> Array2<i16> {
    let mut rng = Rng::with_seed(1);
    Array2::from_shape_fn(shape, |_| rng.i16(0..1000))
}

#[test]
fn a_search_with_no_time_gives_a_square_and_a_bound() {
    let cells = noise((60, 60));
    let run = |options: BestOptions| crate::best(&Grid::new(&cells).unwrap(), &options).unwrap();
    for size in [1, 2, 12, 40, 49, 50] {
        let hurried = run(BestOptions::size(size).shape_index(1.0).time_limit(Some(Duration::ZERO)));
        let proven = run(BestOptions::size(size).shape_index(1.0));
        assert!(hurried.size() == size && hurried.shape_index == 1.0);
        assert!(proven.proven && hurried.score <= proven.score && proven.score <= hurried.bound);
    }
}

#[test]
fn a_search_stops_at_the_gap() {
    let cells = noise((200, 200));
    let options = BestOptions::size(400).shape_index(1.5).gap(0.05).control(Control::new().threads(1));
    let region = crate::best(&Grid::new(&cells).unwrap(), &options).unwrap();
    assert!(region.stopped == Stopped::Gap && region.gap() <= 0.05 && !region.proven);
}

#[test]
fn huge_weights_are_told_apart_by_their_last_digit() {
    let mut cells = noise((20, 20)).mapv(|cell| (1 << 52) + i64::from(cell));
    cells[[0, 0]] = 0;
    let options = BestOptions::size(20).shape_index(1.2);
    let huge = crate::best(&Grid::new(&cells).unwrap(), &options).unwrap();
    let small =
        crate::best(&Grid::new(&cells.mapv(|cell| (cell - (1 << 52)).max(-1 << 20))).unwrap(), &options).unwrap();
    assert!(huge.proven && small.proven);
    assert_eq!(huge.cells, small.cells);
}
