use std::collections::BTreeSet;

use dashu_int::UBig;

use super::results::Cells;
use super::*;
use crate::testing::{CONNECTIVITIES, connected_sets, controls, for_seeds, patchy_2d, pick};
use crate::{Connectivity, Control, Value};

const NODATA: u8 = 9;
const ENGINES: [Option<Engine>; 4] = [None, Some(Engine::Sliced), Some(Engine::Frontier), Some(Engine::Enumeration)];

fn grid(cells: &Array2<u8>) -> Grid<'_> {
    Grid::new(cells).unwrap().nodata(NODATA)
}

fn using(engine: Option<Engine>, options: &CountOptions) -> CountOptions {
    CountOptions { engine, ..options.clone() }
}

fn random_options(rng: &mut Rng, largest: usize, may_be_open: bool) -> CountOptions {
    let size = rng.usize(1..=largest);
    let options = CountOptions::new().connectivity(pick(rng, &CONNECTIVITIES));
    let mut options = match rng.u8(..4) {
        0 if may_be_open => options,
        1 => options.sizes(rng.usize(1..=size)..=size),
        _ => options.size(size),
    };
    for _ in 0..rng.usize(..4) {
        let value = rng.u8(..4);
        let limit = rng.usize(..=size);
        options = if rng.bool() { options.at_least(value, limit * 2 / 3) } else { options.at_most(value, limit) };
    }
    options
}

/// A case with all its regions.
fn small_case(rng: &mut Rng) -> (Array2<u8>, CountOptions, Vec<Cells>) {
    let is_tiny = rng.u8(..8) > 0;
    let shape =
        if is_tiny { pick(rng, &[[3, 4], [4, 3], [1, 9], [6, 2], [2, 2]]) } else { pick(rng, &[[19, 70], [5, 30]]) };
    let cells = patchy_2d(rng, shape, &[0, 1, 2, NODATA]);
    let options = random_options(rng, if is_tiny { 10 } else { 3 }, is_tiny);
    let sets =
        connected_sets(&cells.mapv(|cell| cell != NODATA), cells.len().min(*options.sizes.end()), options.connectivity);
    let held = |set: &Cells, value: Value| set.iter().filter(|&&cell| value == cells[cell].into()).count();
    let is_wanted = |set: &Cells| {
        options.sizes.contains(&set.len())
            && options.at_least.iter().all(|&(value, least)| held(set, value) >= least)
            && options.at_most.iter().all(|&(value, most)| held(set, value) <= most)
    };
    let regions = sets.into_iter().flatten().filter(is_wanted).collect();
    (cells, options, regions)
}

/// The engines that are quick on a grid: the frontier is slow on a wide one.
fn engines(cells: &Array2<u8>) -> impl Iterator<Item = Option<Engine>> {
    ENGINES.into_iter().filter(|&engine| engine != Some(Engine::Frontier) || cells.nrows() < 10)
}

#[test]
fn every_engine_equals_brute_force() {
    for_seeds(300, |rng| {
        let (cells, options, regions) = small_case(rng);
        let mut by_size = BTreeMap::<usize, Count>::new();
        let mut holding = Array2::zeros(cells.dim());
        for region in &regions {
            by_size.entry(region.len()).or_default().0 += 1u8;
            region.iter().for_each(|&cell| holding[cell] += 1);
        }
        for engine in engines(&cells) {
            let options = using(engine, &options).control(pick(rng, &controls().iter().collect::<Vec<_>>()).clone());
            assert_eq!(count(&grid(&cells), &options).unwrap().to_u128(), Some(regions.len() as u128), "{engine:?}");
            assert_eq!(count_by_size(&grid(&cells), &options).unwrap(), by_size, "{engine:?}");
            let inclusion = inclusion_counts(&grid(&cells), &options).unwrap();
            assert_eq!(
                (&inclusion.counts, inclusion.regions.to_u128()),
                (&holding, Some(regions.len() as u128)),
                "{engine:?}"
            );
        }
        let listed = list_regions(&grid(&cells), &options).unwrap().collect::<Result<Vec<_>>>().unwrap();
        assert_eq!((listed.len(), BTreeSet::from_iter(listed)), (regions.len(), BTreeSet::from_iter(regions)));
    });
}

#[test]
fn engines_agree_at_every_level_on_larger_grids() {
    for_seeds(12, |rng| {
        let shape = [rng.usize(5..8), rng.usize(5..8)];
        let cells = patchy_2d(rng, shape, &[0, 0, 1, 1, 2, NODATA]);
        let options = random_options(rng, 8, false);
        let expected = count_by_size(&grid(&cells), &using(Some(Engine::Enumeration), &options)).unwrap();
        for (control, engine) in
            controls().into_iter().flat_map(|control| [1, 2].map(|engine| (control.clone(), ENGINES[engine])))
        {
            assert_eq!(count_by_size(&grid(&cells), &using(engine, &options).control(control)).unwrap(), expected);
        }
    });
}

#[test]
fn samples_are_uniform_and_repeat_on_any_threads() {
    for_seeds(60, |rng| {
        let (cells, options, regions) = small_case(rng);
        for options in engines(&cells).filter(|_| regions.len() < 300).map(|engine| using(engine, &options)) {
            let draws = 20 * regions.len().max(1);
            let seed = rng.u64(..);
            let sample = |control: &Control| {
                sample_regions(&grid(&cells), draws, seed, &options.clone().control(control.clone()))
            };
            let samples = sample(&controls()[0]);
            assert_eq!(samples, sample(&controls().pop().unwrap()));
            let Ok(samples) = samples else {
                assert!(regions.is_empty() && samples == Err(Error::NoRegion));
                continue;
            };
            let mut hits: BTreeMap<_, _> = regions.iter().map(|region| (region, 0.0)).collect();
            samples.iter().for_each(|sample| *hits.get_mut(sample).unwrap() += 1.0);
            let chi_square: f64 = hits.values().map(|hits: &f64| (hits - 20.0).powi(2) / 20.0).sum();
            let freedom = hits.len() as f64;
            assert!(chi_square < freedom + 5.0 * (2.0 * freedom).sqrt() + 5.0, "{chi_square} for {freedom} regions");
        }
    });
}

#[test]
fn counts_past_128_bits_are_exact() {
    // On a ladder, the regions that end in a column with one cell and with two follow a linear recurrence.
    let cells = Array2::zeros((2, 300));
    let mut total = UBig::ZERO;
    let [mut ones, mut twos] = [UBig::ZERO; 2];
    for _ in 0..300 {
        (ones, twos) = (&ones + 2u8 * &twos + 2u8, ones + twos + 1u8);
        total += &ones + &twos;
    }
    let options = CountOptions::new();
    assert_eq!(count(&grid(&cells), &options).unwrap().0, total);
    assert_eq!(count_by_size(&grid(&cells), &options).unwrap().values().sum::<Count>().0, total);
    assert!(inclusion_counts(&grid(&cells), &options).unwrap_err().to_string().contains("64 bits"));
    // Nearly all regions span the ladder.
    assert!(sample_regions(&grid(&cells), 5, 1, &options).unwrap().iter().all(|region| region.len() > 380));
}

#[test]
fn squares_have_the_published_counts() {
    let all = |side, connectivity| {
        count(&grid(&Array2::zeros((side, side))), &CountOptions::new().connectivity(connectivity))
    };
    assert_eq!(all(11, Connectivity::Face).unwrap().to_string(), "150730745416633777472365437495914");
    assert_eq!(all(10, Connectivity::Full).unwrap().to_string(), "200665409586497566263900755703");
}

#[test]
fn deep_trees_are_shared_out_without_loss() {
    let cells = Array2::zeros((4, 4));
    let expected = connected_sets(&cells.mapv(|_| true), 13, Connectivity::Face)[12].len();
    let options = using(Some(Engine::Sliced), &CountOptions::new().size(13));
    assert_eq!(count(&grid(&cells), &options).unwrap().to_u128(), Some(expected as u128));
}

#[test]
fn hopeless_and_oversized_counts_are_refused_with_advice() {
    let refusal =
        |side, options: CountOptions| count(&grid(&Array2::zeros((side, side))), &options).unwrap_err().to_string();
    for options in [CountOptions::new(), CountOptions::new().size(30)] {
        assert!(refusal(100, options).contains("What would help: a size up to"));
    }
    assert!(refusal(14, CountOptions::new().control(Control::new().memory_limit(1 << 20))).contains("memory"));
}
