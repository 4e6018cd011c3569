//! Sites against every choice among all the regions of a small grid.

use fastrand::Rng;
use ndarray::{Array2, array};

use super::*;
use crate::best::tests::plans::{Cells, Limit, Plan};
use crate::testing::{for_seeds, pick};

/// With more regions than this, trying every choice is slow.
const MOST_REGIONS: usize = 500;

fn are_apart(one: &Cells, other: &Cells, distance: f64, [height, width]: [f64; 2]) -> bool {
    let length =
        |a: [usize; 2], b: [usize; 2]| (a[0].abs_diff(b[0]) as f64 * height).hypot(a[1].abs_diff(b[1]) as f64 * width);
    one.iter().all(|&a| other.iter().all(|&b| a != b && length(a, b) >= distance))
}

fn naive_best(regions: &[(i32, &Cells)], count: usize, fit: &dyn Fn(&Cells, &Cells) -> bool) -> Option<i32> {
    let with = |place: usize| {
        let (merit, cells) = regions[place];
        if count == 1 {
            return Some(merit);
        }
        let others: Vec<_> = regions[..place].iter().copied().filter(|(_, other)| fit(cells, other)).collect();
        Some(merit + naive_best(&others, count - 1, fit)?)
    };
    (0..regions.len()).filter_map(with).max()
}

fn check(rng: &mut Rng, most_units: usize, listed_units: usize) {
    let mut plan = Plan { limit: Limit::None, required: Vec::new(), ..Plan::random(rng, most_units) };
    let least = rng.usize(1..5) * plan.block.pow(2);
    plan.sizes = least..=least + pick(rng, &[0, 0, 1, 4]);
    let regions = plan.regions();
    if regions.len() > MOST_REGIONS {
        return;
    }
    let count = pick(rng, &[1, 2, 2, 3, 3, 4]);
    let distance = pick(rng, &[0.0, 0.0, 1.0, 1.2, 2.0, 2.5, 4.0]);
    let sides = pick(rng, &[[1.0, 1.0], [1.0, 1.0], [0.5, 2.0]]);
    let fit = |one: &Cells, other: &Cells| are_apart(one, other, distance, sides);
    let expected = naive_best(&Vec::from_iter(regions.iter().map(|cells| (plan.merit(cells, 1), cells))), count, &fit);

    let spaced = |options: BestOptions| options.min_distance(distance).cell_sides(sides);
    let quarters = Plan::layer(&plan.values, |cell| cell, 4.0);
    let whole = search(&Plan::grid(&plan.values), count, &spaced(plan.options(|cell| cell as i32, 1.0)), listed_units);
    let real = search(&Plan::grid(&quarters), count, &spaced(plan.options(|cell| cell, 4.0)), listed_units);
    for (found, divisor) in [(whole, 1.0), (real, 4.0)] {
        let Some(merit) = expected else {
            assert!(matches!(found, Err(Error::Infeasible(_))), "{found:?} {plan:?}");
            continue;
        };
        let found = found.unwrap_or_else(|error| panic!("{error} {plan:?}"));
        let score = Value::Float(f64::from(if plan.minimize { -merit } else { merit }) / divisor);
        assert!(
            found.proven && found.score == score,
            "{found:?} against {score} for {count} at {distance} in {plan:?}"
        );
        assert!(if plan.minimize { found.bound <= score } else { found.bound >= score });
        assert_eq!(found.regions.len(), count);
        assert_eq!(found.regions.iter().map(|site| plan.merit(&site.cells, 1)).sum::<i32>(), merit);
        for (place, site) in found.regions.iter().enumerate() {
            assert!(regions.contains(&site.cells));
            assert!(found.regions[..place].iter().all(|other| fit(&site.cells, &other.cells)));
        }
    }
}

#[test]
fn listed_sites_equal_every_choice() {
    for_seeds(600, |rng| check(rng, 15, usize::MAX));
}

#[test]
fn a_list_with_no_room_for_all_claims_nothing_false() {
    for_seeds(300, |rng| check(rng, 10, 24));
}

#[test]
fn the_tree_and_the_tolls_equal_every_choice() {
    for_seeds(300, |rng| check(rng, 10, 0));
}

/// Large enough that prices on crowds are needed, which the tree does without.
#[test]
fn both_searches_agree_on_a_hill() {
    for_seeds(12, |rng| {
        let hill = Array2::from_shape_fn((11, 12), |(row, col)| {
            900 / (9 + row.abs_diff(5).pow(2) + col.abs_diff(6).pow(2)) as i32 + rng.i32(0..40)
        });
        let options = BestOptions::size(rng.usize(4..6)).min_distance(pick(rng, &[2.0, 3.0, 5.5])).time_limit(None);
        let grid = Grid::new(&hill).unwrap();
        let listed = search(&grid, 3, &options, usize::MAX).unwrap();
        let branched = search(&grid, 3, &options.gap(0.08), 0).unwrap();
        assert!(listed.proven && branched.score <= listed.score && listed.score <= branched.bound);
    });
}

#[test]
fn a_region_has_the_gap_of_the_whole() {
    let hill =
        Array2::from_shape_fn((30, 30), |(row, col)| 900 - (row.abs_diff(15).pow(2) + col.abs_diff(15).pow(2)) as i32);
    let found = sites(&Grid::new(&hill).unwrap(), 3, &BestOptions::size(40).gap(0.2)).unwrap();
    assert_eq!((found.stopped, found.proven), (Stopped::Gap, false));
    let lead = |score: Value, bound: Value| bound.to_f64() - score.to_f64();
    assert!(found.regions.iter().all(|site| lead(site.score, site.bound) == lead(found.score, found.bound)));
}

#[test]
fn sites_that_fit_only_if_packed_are_found() {
    let peak = Array2::from_shape_fn((12, 12), |(row, col)| 20 - (row.abs_diff(6) + col.abs_diff(6)) as i32);
    let options = BestOptions::size(36).shape_index(1.0).gap(1.0);
    assert_eq!(sites(&Grid::new(&peak).unwrap(), 4, &options).unwrap().score, peak.sum().into());
}

#[test]
fn conditions_on_one_region_are_refused() {
    let grid = array![[1, 2, 3]];
    for options in [BestOptions::size(1).target(1), BestOptions::size(1).require([[0, 0]])] {
        assert!(matches!(sites(&Grid::new(&grid).unwrap(), 2, &options), Err(Error::Invalid(_))));
    }
}
