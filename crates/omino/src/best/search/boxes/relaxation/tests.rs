//! The vector kernels against naive twins, at every SIMD level.

use fastrand::Rng;
use ndarray::Array2;

use super::barriers::Multipliers;
use super::plane::capped;
use super::*;
use crate::best::model::{Model, Scaling, ValidCells};
use crate::best::search::audit::Audit;
use crate::best::search::boxes::domain::Crossing;
use crate::best::search::boxes::family::{FIRST, Interval, LAST};
use crate::best::search::boxes::separation::Gap;
use crate::best::tests::naive_perimeter;
use crate::testing::{connected_sets, controls, for_seeds};
use crate::{Connectivity, Grid};

const NODATA: i32 = -1;

/// Gives `test` a relaxation of a random family whose variables are all random, once for each SIMD level.
fn with_random_relaxation(rng: &mut Rng, sides: [usize; 2], test: impl Fn(&mut Relaxation, &Domain)) {
    let mut cells = Array2::from_shape_fn(sides, |_| if rng.u8(..10) == 0 { NODATA } else { rng.i32(0..100) });
    cells[[0, 0]] = 0;
    let grid = Grid::new(&cells).unwrap().nodata(NODATA);
    let grid = grid.planar("best").unwrap();
    let edge_cost = f64::from(rng.u8(..3));
    let seed = rng.u64(..);
    for control in controls().into_iter().step_by(2) {
        let valid = ValidCells::new(&grid, &control).unwrap();
        let scaling = Scaling::new(&valid, false, edge_cost, 1e3).unwrap();
        let context = control.start(None);
        let stats = Default::default();
        let model = Model::new(&valid, scaling, &context, 0.0, &stats);
        let audit = Audit::default();
        let problem = Problem::new(&model, 1, Connectivity::Face, 4 * (sides[ROWS] + sides[COLS]) as u64, 1, &audit);
        let rng = &mut Rng::with_seed(seed);
        let domain = Domain::new(random_family(rng, sides));
        let mut relaxation = Relaxation::new(&problem);
        assert!(relaxation.load(&domain, None));
        randomise(rng, &mut relaxation.iterate, edge_cost as f32);
        test(&mut relaxation, &domain);
    }
}

fn random_family(rng: &mut Rng, sides: [usize; 2]) -> Family {
    let mut family = Family::within(&sides.map(|lines| 0..lines));
    for (extent, lines) in family.extents.iter_mut().zip(sides) {
        extent.ends[FIRST].high = rng.usize(..lines) as i64;
        extent.ends[LAST].low = rng.usize(..lines) as i64;
        let shortest = rng.usize(1..=lines);
        extent.length = Interval::new(shortest as i64, rng.usize(shortest..=lines) as i64);
    }
    family
}

fn randomise(rng: &mut Rng, iterate: &mut Iterate, edge_cost: f32) {
    let price = edge_cost + 20.0 * rng.f32();
    iterate.set_price(price);
    iterate.threshold = 60.0 * rng.f32() - 50.0;
    for slot in (0..iterate.frame.height()).flat_map(|row| iterate.frame.row(row)) {
        iterate.shares[slot] = (2.0 * rng.f32() - 0.5).clamp(0.0, 1.0);
        for side in [slot, slot + 1] {
            iterate.left_flows[side] = price * (3.0 * rng.f32() - 1.5);
        }
        for side in [slot, slot + iterate.frame.stride] {
            iterate.top_flows[side] = price * (3.0 * rng.f32() - 1.5);
        }
    }
    for lines in &mut iterate.lines {
        for line in lines.forced.clone() {
            lines.caps[line] = price * rng.f32();
            lines.bonuses[line] = 10.0 * rng.f32();
        }
    }
}

/// The capped flows through a cell's two sides along the line of `axis`: before it, and after it.
fn flows_along(iterate: &Iterate, axis: usize, place: [usize; 2]) -> [f32; 2] {
    let slot = iterate.frame.slot(place).unwrap();
    let (flows, step) =
        if axis == ROWS { (&iterate.left_flows, 1) } else { (&iterate.top_flows, iterate.frame.stride) };
    [slot, slot + step].map(|side| capped(flows[side], iterate.lines[axis].caps[place[axis]]))
}

/// Tries every subset of every line, and every stretch of lines.
fn naive_certificate(relaxation: &Relaxation, family: &Family, axis: usize) -> f64 {
    let Relaxation { problem, iterate, gains, .. } = relaxation;
    let price = f64::from(iterate.price);
    let priced = &iterate.lines[1 - axis];
    let reduced_weight = |line: usize, along: usize| {
        let place = if axis == ROWS { [line, along] } else { [along, line] };
        let slot = iterate.frame.slot(place).unwrap();
        let [before, after] = flows_along(iterate, 1 - axis, place);
        let weight = if gains.patch.is_open(slot) { gains.patch.weights[slot] as f64 } else { f64::NEG_INFINITY };
        weight - relaxation.prices().cell + f64::from(priced.bonuses[along]) + f64::from(after) - f64::from(before)
    };
    let best_of_line = |line: usize| {
        let value = |subset: u32| {
            let sum: f64 = (0..priced.len).filter(|at| subset >> at & 1 == 1).map(|at| reduced_weight(line, at)).sum();
            sum - 2.0 * price * f64::from((subset & !(subset << 1)).count_ones())
        };
        (1..1 << priced.len).map(value).fold(f64::NEG_INFINITY, f64::max)
    };
    let lines: Vec<_> = (0..iterate.lines[axis].len).map(best_of_line).collect();

    let extent = family.extents[axis];
    let mut best = f64::NEG_INFINITY;
    for first in 0..=extent.ends[FIRST].high {
        for last in extent.ends[LAST].low..=extent.ends[LAST].high {
            if extent.length.contains(last - first + 1) {
                best = best.max(lines[first as usize..=last as usize].iter().sum());
            }
        }
    }
    let payback = |line: usize| 2.0 * (price - f64::from(priced.caps[line])) + f64::from(priced.bonuses[line]);
    best + problem.size as f64 * relaxation.prices().cell
        + (price - problem.edge_cost() as f64) * problem.max_perimeter as f64
        - priced.forced.clone().map(payback).sum::<f64>()
}

#[test]
fn the_certificate_equals_trying_every_subset_of_every_line() {
    for_seeds(60, |rng| {
        let sides = [rng.usize(1..11), rng.usize(1..11)];
        with_random_relaxation(rng, sides, |relaxation, domain| {
            for axis in [ROWS, COLS] {
                let naive = naive_certificate(relaxation, &domain.family, axis);
                let bound = relaxation.bound(domain, axis);
                let cutoff = relaxation.problem.cutoff();
                assert!(bound as f64 >= naive.floor());
                assert!(bound as f64 <= naive + 1e-6 || bound < cutoff, "{bound} is far above {naive}");
            }
        });
    });
}

/// Loads the domain again, with the barriers between two random cells, and makes all the variables random.
fn add_barriers(rng: &mut Rng, relaxation: &mut Relaxation, domain: &Domain) -> Option<Domain> {
    let patch = relaxation.patch();
    let mut slots: Vec<_> = patch.frame.body().filter(|&slot| patch.is_open(slot)).collect();
    rng.shuffle(&mut slots);
    let sets = [vec![*slots.first()?], vec![*slots.get(1)?]];
    let barriers = Gap::new(patch, Connectivity::Face, &sets)?.barriers?;
    let domain = Domain { crossings: vec![Crossing::new(barriers, &Usage::default()).into()], ..domain.clone() };
    assert!(relaxation.load(&domain, None));
    let Relaxation { problem, iterate, gains, .. } = relaxation;
    randomise(rng, iterate, problem.edge_cost() as f32);
    for barrier in &mut iterate.barriers.each {
        barrier.multipliers = Multipliers { bonus: 30.0 * rng.f32(), discount: 30.0 * rng.f32() };
    }
    iterate.barriers.apply(&mut gains.rough);
    Some(domain)
}

#[test]
fn with_barriers_the_certificate_is_above_the_lagrangian_of_every_region_that_crosses_them() {
    for_seeds(150, |rng| {
        let sides = [rng.usize(1..4), rng.usize(2..5)];
        let seed = rng.u64(..);
        with_random_relaxation(rng, sides, |relaxation, domain| {
            let Some(domain) = add_barriers(&mut Rng::with_seed(seed), relaxation, domain) else { return };
            let bound = relaxation.bound(&domain, ROWS).min(relaxation.bound(&domain, COLS));
            let Relaxation { problem, gains: Gains { patch, .. }, .. } = &*relaxation;
            let slot = |place| patch.frame.slot(place).unwrap();
            let is_open = Array2::from_shape_fn(sides, |(row, col)| patch.is_open(slot([row, col])));
            let prices = relaxation.prices();
            for region in connected_sets(&is_open, is_open.len(), Connectivity::Face).into_iter().flatten() {
                let cells: Vec<_> = region.iter().map(|&place| problem.numbering.cell(place)).collect();
                let crosses = domain.barriers().all(|barrier| barrier.is_met_by(|place| region.contains(&place)));
                if crosses && domain.family.has_box(&problem.numbering.window_around(&cells, 0)) {
                    let sum: i64 = region.iter().map(|&place| patch.weights[slot(place)]).sum();
                    let lagrangian = sum as f64 - prices.cell * (region.len() as f64 - problem.size as f64)
                        + (prices.side - problem.edge_cost() as f64) * problem.max_perimeter as f64
                        - prices.side * naive_perimeter(&region);
                    assert!(bound as f64 >= (lagrangian - 1e-6).floor(), "{bound} is below {lagrangian}");
                }
            }
        });
    });
}

#[test]
fn multipliers_that_are_not_finite_prove_nothing() {
    with_random_relaxation(&mut Rng::with_seed(1), [6, 6], |relaxation, domain| {
        for threshold in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
            relaxation.iterate.threshold = threshold;
            assert_eq!(relaxation.bound(domain, COLS), i64::MAX);
        }
    });
}

/// The shares and the flows along rows and along columns after one step, from the formulas.
fn naive_step(relaxation: &Relaxation) -> (Array2<f32>, [Array2<f32>; 2]) {
    let Relaxation { iterate, gains, roughness, .. } = relaxation;
    let caps: Vec<f32> = iterate.lines.iter().flat_map(|lines| lines.caps[..lines.len].to_vec()).collect();
    let mean_cap = caps.iter().sum::<f32>() / caps.len() as f32;
    let share_step = params::SHARE_STEP / mean_cap.max(params::LEAST_SCALE_IN_ROUGHNESS * roughness);
    let sides = [iterate.frame.height(), iterate.frame.width()];
    let slot = |place: [usize; 2]| iterate.frame.slot(place).unwrap();
    let shares = Array2::from_shape_fn(sides, |(row, col)| {
        let place = [row, col];
        let mut gain = gains.rough[slot(place)] - iterate.threshold;
        for axis in [ROWS, COLS] {
            let [before, after] = flows_along(iterate, axis, place);
            gain += iterate.lines[axis].bonuses[place[axis]] + after - before;
        }
        (iterate.shares[slot(place)] + share_step * gain).clamp(0.0, 1.0)
    });
    let ahead = |place: [usize; 2]| shares.get(place).map_or(0.0, |share| 2.0 * share - iterate.shares[slot(place)]);
    let flows = [ROWS, COLS].map(|axis| {
        Array2::from_shape_fn(sides, |(row, col)| {
            let before = if axis == ROWS { [row, col.wrapping_sub(1)] } else { [row.wrapping_sub(1), col] };
            let rise = ahead([row, col]) - ahead(before);
            flows_along(iterate, axis, [row, col])[0] + params::STEP_PRODUCT / share_step * rise
        })
    });
    (shares, flows)
}

#[test]
fn a_step_follows_its_formulas_and_keeps_the_multipliers_in_their_ranges() {
    for_seeds(100, |rng| {
        let sides = [rng.usize(1..20), rng.usize(1..40)];
        with_random_relaxation(rng, sides, |relaxation, _| {
            relaxation.is_cold = false;
            relaxation.roughness = 10.0;
            let (shares, flows) = naive_step(relaxation);
            relaxation.step(1);
            let iterate = &relaxation.iterate;
            for ((row, col), share) in shares.indexed_iter() {
                let slot = iterate.frame.slot([row, col]).unwrap();
                assert!((iterate.shares[slot] - share).abs() < 1e-4);
                for (axis, plane) in [(ROWS, &iterate.left_flows), (COLS, &iterate.top_flows)] {
                    assert!((plane[slot] - flows[axis][[row, col]]).abs() < 1e-3);
                }
            }
            for lines in &iterate.lines {
                for line in 0..lines.len {
                    assert!((0.0..=iterate.price).contains(&lines.caps[line]) && lines.bonuses[line] >= 0.0);
                    assert!(
                        lines.forced.contains(&line) || (lines.caps[line], lines.bonuses[line]) == (iterate.price, 0.0)
                    );
                }
            }
        });
    });
}

#[test]
fn a_warm_start_gives_nearly_the_same_bound_and_returns_its_memory() {
    for_seeds(100, |rng| {
        let sides = [rng.usize(1..20), rng.usize(1..40)];
        with_random_relaxation(rng, sides, |relaxation, domain| {
            let before = relaxation.bound(domain, COLS);
            let usage = Usage::default();
            let start = relaxation.warm_start(domain.family, &usage);
            assert!(usage.bytes() > 5 * sides[ROWS] * sides[COLS] && relaxation.load(domain, Some(&start)));
            let after = relaxation.bound(domain, COLS);
            assert!(after.abs_diff(before) <= 1 || after.max(before) < relaxation.problem.cutoff());
            drop(start);
            assert_eq!(usage.bytes(), 0);
        });
    });
}
