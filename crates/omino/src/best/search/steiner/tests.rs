//! Searches in which every deduction is checked against all the optimal regions.

use std::collections::BTreeSet;
use std::sync::Mutex;

use fastrand::Rng;
use ndarray::Array2;

use super::*;
use crate::best::model::{Request, Scaling};
use crate::best::search::audit::{KnownRegion, Rule};
use crate::best::stats::Recorder;
use crate::best::tests::plans::{Cells, Limit, Plan};
use crate::testing::{for_seeds, pick};

const EVERY_RULE: [Rule; 13] = [
    Rule::DualAscent,
    Rule::StrongBranching,
    Rule::NodeBound,
    Rule::GlobalBound,
    Rule::Branching,
    Rule::Relaxation,
    Rule::Ceiling,
    Rule::Fixing,
    Rule::Reach,
    Rule::Dominance,
    Rule::Parts,
    Rule::Subsets,
    Rule::Cuts,
];
/// A grid with more ties than this is too slow to audit.
const MOST_OPTIMA: usize = 40;
/// With no room for tables there are no subsets and no cuts: only ascents and branching.
const PLAIN: Resources = Resources { threads: 1, table_bytes: 0, queue_bytes: 1 << 30, least_cut_vertices: usize::MAX };

/// The best region, which must be proven, and the rules that were checked. `optima` are all the best regions, or none.
fn solve(plan: &Plan, optima: &[Cells], resources: Resources, has_heuristics: bool) -> Option<(Cells, BTreeSet<Rule>)> {
    let grid = Plan::grid(&plan.values);
    let options = plan.options(|cell| cell as i32, 1.0);
    let request = Request::new(&grid, &options).unwrap();
    let cells = request.open_cells().ok()?;
    let scaling = Scaling::signed(&cells, plan.seeks_least(), plan.edge_cost.into()).unwrap();
    let units = Units::new(&cells, scaling, &options, request.required.as_ref(), request.limit()).ok()?;
    let context = options.control.start(None);
    let stats = Recorder::default();
    let model = Model::new(&cells, scaling, &context, 0.0, &stats);

    let known = |cells: &Cells| {
        let held = cells.iter().map(|[row, col]| (row / plan.block * units.cols + col / plan.block) as u32);
        KnownRegion { cells: Vec::from_iter(BTreeSet::from_iter(held)), score: plan.merit(cells, 1).into() }
    };
    let audit = Audit { regions: optima.iter().map(known).collect(), ..Audit::default() };
    let solver = Solver { model: &model, units: &units, resources, audit: &audit, has_heuristics };
    let solution = solver.solve().unwrap()?;
    assert!(solution.finished && solution.bound == plan.merit(&solution.cells, 1).into(), "{plan:?}");
    Some((solution.cells, audit.rules_checked.into_inner().unwrap()))
}

fn audit(rng: &mut Rng, plan: &Plan, optima: &[Cells], checked: &Mutex<BTreeSet<Rule>>) {
    for has_heuristics in [false, true] {
        let resources = Resources {
            threads: rng.usize(1..3),
            table_bytes: pick(rng, &[1 << 30, 1 << 30, 1 << 14]),
            queue_bytes: pick(rng, &[1 << 30, 1 << 22]),
            least_cut_vertices: pick(rng, &[0, 0, usize::MAX]),
        };
        let (cells, rules) = solve(plan, optima, resources, has_heuristics).unwrap();
        assert_eq!(plan.merit(&cells, 1), plan.merit(&optima[0], 1), "{plan:?}");
        checked.lock().unwrap().extend(rules);
    }
}

/// Too large to enumerate, with values so varied that one region is the best.
fn plan_without_ties(rng: &mut Rng) -> Plan {
    const TOP: i32 = 1_000_000;
    let kind = rng.u8(..5);
    let side = if kind < 2 { rng.usize(12..28) } else { rng.usize(6..10) };
    let mut plan = Plan::free(Array2::from_shape_simple_fn((side, side), || rng.i32(1..TOP)));
    plan.connectivity = pick(rng, &[Connectivity::Face, Connectivity::Face, Connectivity::Full]);
    let places =
        |rng: &mut Rng, count: usize| Vec::from_iter((0..count).map(|_| [rng.usize(..side), rng.usize(..side)]));
    let required = pick(rng, &[0, 0, 1, 3]);
    plan.required = places(rng, required);
    match kind {
        0 => plan.values -= pick(rng, &[TOP * 7 / 10, TOP * 8 / 10]),
        1 => {
            let patches = rng.usize(2..14);
            plan.required = places(rng, patches);
            plan.minimize = true;
        }
        2 => {
            plan.costs = Some(Array2::from_shape_simple_fn((side, side), || rng.i32(1..1000)));
            plan.limit = Limit::Budget(rng.i32(2000..9000));
            plan.edge_cost = pick(rng, &[0, 0, TOP / 20]);
        }
        3 => {
            plan.costs = Some(Array2::from_shape_simple_fn((side, side), || rng.i32(TOP..2 * TOP)));
            plan.limit = Limit::Target(rng.i32(2 * TOP..9 * TOP));
        }
        _ => {
            plan.values -= TOP * 7 / 10;
            plan.sizes = rng.usize(1..12)..=rng.usize(12..20);
            plan.shape_tenths = pick(rng, &[None, None, Some(15)]);
        }
    }
    plan
}

#[test]
fn every_deduction_spares_the_optima() {
    let checked = Mutex::new(BTreeSet::new());
    for_seeds(800, |rng| {
        let most_units = pick(rng, &[12, 15, 16]);
        let plan = Plan { shapes: Vec::new(), ..Plan::random(rng, most_units) };
        let mut optima = plan.regions();
        let Some(best) = optima.iter().map(|cells| plan.merit(cells, 1)).max() else { return };
        optima.retain(|cells| plan.merit(cells, 1) == best);
        if optima.len() <= MOST_OPTIMA {
            audit(rng, &plan, &optima, &checked);
        }
    });
    // Small grids end before subsets, parts and cuts have much to do. Here the plain search is their twin.
    for_seeds(300, |rng| {
        let plan = plan_without_ties(rng);
        if let Some((optimum, _)) = solve(&plan, &[], PLAIN, true) {
            audit(rng, &plan, &[optimum], &checked);
        }
    });
    let checked = checked.into_inner().unwrap();
    let idle: Vec<_> = EVERY_RULE.iter().filter(|rule| !checked.contains(rule)).collect();
    assert!(idle.is_empty(), "no test reaches {idle:?}");
}
