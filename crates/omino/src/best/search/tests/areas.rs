//! Areas and their layers, apart from the tree: with blocks, tiles and patches far smaller than a search would choose.

use super::*;
use crate::best::search::area::{ABSENT, Area};
use crate::best::search::bound::{DualAscent, Layer, LayerSums};

/// The bounds of an area's patches after one pass.
fn pass<const N: usize>(shared: &Shared, area: &Area, side: usize, most_vertices: usize, threshold: i64) -> Vec<i64> {
    let mut ascent = DualAscent::default();
    let mut sums = LayerSums::new(area);
    for layer in Layer::all(area, side, most_vertices) {
        let blocks = layer.graph::<N>(shared.instance, area, threshold);
        ascent.reserve(&blocks.graph).unwrap();
        let base = ascent.run_with_tolls(shared, &blocks.graph, &blocks.tolls, u64::MAX / 2).unwrap();
        sums.add(&layer.share(area, &blocks, base, &ascent.loads));
    }
    sums.bounds(shared.instance, threshold).collect()
}

/// Runs a random pass over a random area, and checks each patch of each of the `regions` that lie in it.
fn check_pass(rng: &mut Rng, model: &Model, connectivity: Connectivity, regions: &[Vec<[usize; 2]>]) {
    let instance = Instance::new(model, regions[0].len(), connectivity).unwrap();
    let audit = Audit::default();
    let shared = Shared::new(model, &instance, &audit).unwrap();
    let whole = Area::of_grid(&instance, rng.usize(1..4), 0, i64::MAX);
    let needed: Vec<usize> = regions[0].iter().map(|&place| whole.patch_at(place)).collect();
    let kept = pick(rng, &[1.0, 1.0, 0.7, 0.0]);
    let patches: Vec<usize> = whole.patches().filter(|patch| needed.contains(patch) || rng.f64() < kept).collect();
    let area = whole.part(&patches);

    let pass = if connectivity == Connectivity::Face { pass::<4> } else { pass::<8> };
    let most_vertices = pick(rng, &[9, 16, 50, 200, 1 << 20]);
    let bounds = pass(&shared, &area, rng.usize(1..7), most_vertices, rng.i64(0..=instance.max_weight));

    let score = scorer(model);
    let is_in_area = |place: &[usize; 2]| patches.contains(&whole.patch_at(*place));
    for region in regions.iter().filter(|region| region.iter().all(is_in_area)) {
        let score = score(region) * instance.magnification;
        assert!(region.iter().all(|&place| bounds[area.patch_at(place)] >= score), "{region:?}");
    }
}

#[test]
fn a_pass_bounds_every_region_of_tiny_grids() {
    for_seeds(1000, |rng| {
        let (shape, connectivity) = pick(rng, &TINY_GRIDS);
        let cells = random_cells(rng, shape);
        let sets = connected_sets(&cells.mapv(|cell| cell != NODATA), rng.usize(1..10), connectivity).pop().unwrap();
        let mut regions = Vec::from_iter(sets);
        regions.sort_unstable();
        rng.shuffle(&mut regions);
        if !regions.is_empty() {
            with_model(rng, &cells, regions[0].len(), |rng, model| check_pass(rng, model, connectivity, &regions));
        }
    });
}

/// The cells of a walk that seldom turns.
fn strand(rng: &mut Rng, shape: [usize; 2], connectivity: Connectivity) -> Vec<[usize; 2]> {
    const STEPS: [[isize; 2]; 8] = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, -1], [1, -1], [-1, 1]];
    let steps = if connectivity == Connectivity::Face { &STEPS[..4] } else { &STEPS[..] };
    let mut place = shape.map(|len| rng.usize(..len));
    let mut step = pick(rng, steps);
    let mut cells = vec![place];
    for _ in 0..rng.usize(5..80) {
        if rng.u8(..6) == 0 {
            step = pick(rng, steps);
        }
        place = [0, 1].map(|axis| place[axis].saturating_add_signed(step[axis]).min(shape[axis] - 1));
        cells.push(place);
    }
    cells.sort_unstable();
    cells.dedup();
    cells
}

#[test]
fn a_pass_bounds_strands_of_prizes_that_cross_many_blocks_and_tiles() {
    for_seeds(1000, |rng| {
        let connectivity = pick(rng, &[Connectivity::Face, Connectivity::Full]);
        let shape = [rng.usize(8..30), rng.usize(8..30)];
        let region = strand(rng, shape, connectivity);
        // With nothing else of value, the bound is nearly the strand's score, so a cost that is paid twice shows.
        let mut cells = Array2::zeros(shape);
        for &place in &region {
            cells[place] = pick(rng, &[0.0, 10.0, 10.0, 60.0]);
        }
        with_model(rng, &cells, region.len(), |rng, model| check_pass(rng, model, connectivity, &[region]));
    });
}

#[test]
fn the_components_of_an_area_equal_those_of_a_flood_fill() {
    for_seeds(300, |rng| {
        let shape = [rng.usize(1..12), rng.usize(1..12)];
        let bounds = Array2::from_shape_fn(shape, |_| pick(rng, &[ABSENT, 0, 1]));
        let window = shape.map(|len| 0..len);
        let area = Area { window, side: 1, bounds: bounds.iter().copied().collect(), scores: Default::default() };
        let reaching = bounds.mapv(|bound| (bound == 1).then_some(()));
        let found = area.components(1);
        assert_eq!(found.iter().map(Vec::len).sum::<usize>(), area.cells_reaching(1));
        assert_eq!(found.len() as u32, components(&reaching.into_dyn(), Connectivity::Full, &[]).1);
    });
}
