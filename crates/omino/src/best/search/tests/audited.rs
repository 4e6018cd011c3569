//! Searches in which every deduction is checked against known optima, and proof that the checks bite.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::best::search::audit::{KnownRegion, Rule};
use crate::best::search::reduce::Reducer;

const EVERY_RULE: [Rule; 19] = [
    Rule::Flows,
    Rule::Cardinality,
    Rule::DualAscent,
    Rule::VertexBound,
    Rule::Layers,
    Rule::StrongBranching,
    Rule::NodeBound,
    Rule::GlobalBound,
    Rule::SmallIslands,
    Rule::LightCells,
    Rule::PatchDeletion,
    Rule::VertexBoundDeletion,
    Rule::Components,
    Rule::ReducedCostDeletion,
    Rule::ReducedCostFixing,
    Rule::Reachability,
    Rule::FirstNodes,
    Rule::Branching,
    Rule::Pruning,
];
/// Of a grid's optima, and of its other regions.
const MOST_AUDITED: usize = 6;

fn audit_of(model: &Model, instance: &Instance, regions: &[Vec<[usize; 2]>]) -> Audit {
    let score = scorer(model);
    let known = |places: &Vec<[usize; 2]>| {
        let mut cells: Vec<_> = places.iter().map(|&place| instance.cell_at(place)).collect();
        cells.sort_unstable();
        KnownRegion { cells, score: score(places) * instance.magnification }
    };
    Audit { regions: regions.iter().map(known).collect(), ..Audit::default() }
}

/// Searches as a user's call does, and then with no heuristics. The first of `regions` must be optimal.
fn audited_searches(
    rng: &mut Rng,
    model: &Model,
    connectivity: Connectivity,
    regions: &[Vec<[usize; 2]>],
) -> BTreeSet<Rule> {
    let size = regions[0].len();
    let optimum = scorer(model)(&regions[0]);
    let instance = Instance::new(model, size, connectivity).unwrap();
    let audit = audit_of(model, &instance, regions);

    let resources = Resources { threads: rng.usize(1..4), spare_bytes: 1 << 30 };
    let solve = if connectivity == Connectivity::Face { solve::<4> } else { solve::<8> };
    let solution = solve(model, &instance, resources, &audit).unwrap().unwrap();
    assert!(solution.finished && solution.bound >= optimum);
    assert!(bounds_hold(model, &instance, &audit, optimum, random_vertex_limit(rng)));
    audit.rules_checked.into_inner().unwrap()
}

#[test]
fn every_deduction_spares_all_the_optima_of_tiny_grids() {
    for_seeds(1000, |rng| {
        let (shape, connectivity) = pick(rng, &TINY_GRIDS);
        let cells = random_cells(rng, shape);
        let size = rng.usize(1..13);
        let mut sets =
            Vec::from_iter(connected_sets(&cells.mapv(|cell| cell != NODATA), size, connectivity).remove(size - 1));
        if sets.is_empty() {
            return;
        }
        with_model(rng, &cells, size, |rng, model| {
            // Bounds must hold for poorer regions too, so the nearest rivals and some random ones come along.
            rng.shuffle(&mut sets);
            let random = sets[..sets.len().min(MOST_AUDITED)].to_vec();
            let score = scorer(model);
            sets.sort_by_cached_key(|set| -score(set));
            sets.truncate(MOST_AUDITED);
            sets.extend(random);
            assert!(!audited_searches(rng, model, connectivity, &sets).is_empty());
        });
    });
}

#[test]
fn every_kind_of_deduction_is_met_and_spares_the_optimum_of_larger_grids() {
    let rules_checked = Mutex::new(BTreeSet::new());
    for_seeds(600, |rng| {
        let (size, connectivity) = pick(rng, &SCANNED_SIZES);
        let shape = [rng.usize(3..20), rng.usize(4..24)];
        let cells = random_cells(rng, shape);
        with_model(rng, &cells, size, |rng, model| {
            if let Some(optimum) = placement::place_polyominoes(model, size, connectivity).unwrap() {
                let rules = audited_searches(rng, model, connectivity, &[optimum.cells]);
                rules_checked.lock().unwrap().extend(rules);
            }
        });
    });
    assert_eq!(rules_checked.into_inner().unwrap(), BTreeSet::from(EVERY_RULE));
}

#[test]
fn every_deduction_spares_the_optimum_in_deep_trees() {
    for_seeds(60, |rng| {
        let connectivity = pick(rng, &[Connectivity::Face, Connectivity::Face, Connectivity::Full]);
        let size = rng.usize(12..25);
        let cells = random_cells(rng, [11, 12]);
        with_model(rng, &cells, size, |rng, model| {
            // No other engine reaches these sizes. The region that the search finds is real, and so must be spared.
            if let Some(found) = search(model, size, connectivity).unwrap() {
                assert!(!audited_searches(rng, model, connectivity, &[found.cells]).is_empty());
            }
        });
    });
}

#[test]
fn nodes_that_memory_has_no_room_for_still_count_in_the_bound() {
    let unfinished = AtomicUsize::new(0);
    for_seeds(200, |rng| {
        let size = 9;
        let cells = random_cells(rng, [12, 14]);
        with_model(rng, &cells, size, |rng, model| {
            let Some(optimum) = placement::place_polyominoes(model, size, Connectivity::Face).unwrap() else { return };
            let instance = Instance::new(model, size, Connectivity::Face).unwrap();
            let audit = audit_of(model, &instance, &[optimum.cells]);
            let shared = Shared::new(model, &instance, &audit).unwrap();
            // With so poor an incumbent and no heuristics, only the abandoned nodes can account for the optimum.
            let poor_score = (optimum.bound * instance.magnification) - 50 * instance.granularity;
            shared.incumbent.offer(poor_score, &[]);
            let queue = shared.queue::<Node<4>>(1);
            let mut worker = Worker::new(&shared, &queue, 0).unwrap();
            worker.local_search.switch_off();
            let memory = Memory { most_vertices: 1 << 20, queue_bytes: 0, stack_bytes: rng.usize(..20_000) };
            tree::push_first_nodes(&mut worker, memory.most_vertices).unwrap();
            tree::explore(&mut worker, memory).unwrap();
            assert!(queue.global_bound() >= optimum.bound * instance.magnification);
            unfinished.fetch_add(usize::from(!queue.is_proven()), Ordering::Relaxed);
        });
    });
    assert!(unfinished.into_inner() > 20);
}

/// A straight ridge of `size` cells that fades along its length, on a floor with a few lone peaks near its start.
/// The peaks keep the floor from being ruled out as too light.
fn ridge(rng: &mut Rng, size: usize) -> Array2<f64> {
    let mut cells = Array2::from_shape_fn([20, 36], |_| f64::from(rng.u8(..3)));
    let row = rng.usize(..20);
    let first_col = rng.usize(..36 - size);
    let high_cells = rng.usize(size / 2..=size);
    for along in 0..size {
        cells[[row, first_col + along]] = if along < high_cells { 50.0 } else { 20.0 };
    }
    for _ in 0..rng.usize(..12) {
        cells[[rng.usize(..16), rng.usize(..16)]] = 51.0;
    }
    if rng.bool() { cells } else { cells.t().as_standard_layout().into_owned() }
}

#[test]
fn first_nodes_cover_long_regions_that_cross_windows_and_blocks() {
    for_seeds(300, |rng| {
        // Graphs of 256 vertices have room for windows up to a size of 8, and need an area after that.
        let size = pick(rng, &[8, 9]);
        let cells = ridge(rng, size);
        with_model(rng, &cells, size, |_, model| {
            let optimum = placement::place_polyominoes(model, size, Connectivity::Face).unwrap().unwrap();
            let instance = Instance::new(model, size, Connectivity::Face).unwrap();
            let audit = audit_of(model, &instance, &[optimum.cells]);
            assert!(bounds_hold(model, &instance, &audit, optimum.bound, 256));
        });
    });
}

/// Gives `test` a strip whose best pair is its two nines, with the cutoff at their score, and its graph.
fn with_strip(test: impl FnOnce(&Shared, Graph<4>)) {
    let strip = ndarray::array![[0, 9, 9, 1, 8, 8]];
    let grid = Grid::new(&strip).unwrap();
    let control = Control::new();
    let cells = ValidCells::new(&grid, &control).unwrap();
    let scaling = Scaling::new(&cells, false, 0.0, headroom(strip.len())).unwrap();
    let context = control.start(None);
    let stats = Default::default();
    let model = Model::new(&cells, scaling, &context, 0.0, &stats);
    let instance = Instance::new(&model, 2, Connectivity::Face).unwrap();
    let audit = audit_of(&model, &instance, &[vec![[0, 1], [0, 2]]]);
    let shared = Shared::new(&model, &instance, &audit).unwrap();
    shared.incumbent.offer(audit.regions[0].score - instance.granularity, &[]);
    test(&shared, Graph::new(&instance, instance.cells_in(instance.whole_grid()).collect()));
}

#[test]
fn a_sound_deletion_passes() {
    with_strip(|shared, mut graph| {
        graph.vertex_bounds[2] = shared.cutoff();
        graph.vertex_bounds[3..].fill(shared.cutoff() - 1);
        Reducer::new(shared).delete_by_vertex_bounds(&mut graph);
        assert_eq!(graph.len(), 3);
    });
}

#[test]
#[should_panic(expected = "VertexBoundDeletion loses the region")]
fn a_planted_deletion_of_an_optimal_cell_is_caught() {
    with_strip(|shared, mut graph| {
        graph.vertex_bounds[2] = shared.cutoff() - 1;
        Reducer::new(shared).delete_by_vertex_bounds(&mut graph);
    });
}

#[test]
#[should_panic(expected = "Cardinality bounds the region")]
fn a_planted_bound_that_is_one_too_low_is_caught() {
    with_strip(|shared, mut graph| {
        graph.offset = -1;
        bound::cardinality::of_graph(shared, &graph);
    });
}
