//! The choice of block side and threshold for a pass over an area. No bound rests on it.
//!
//! A pass is dear, and all its layers are much alike. So the line search for its threshold runs on *probes*: one
//! shift, in one window. Each predicts the bounds that a pass would give, and the time that it would take.

use std::time::Instant;

use fastrand::Rng;

use super::layered_pass::Plan;
use super::worker::Worker;
use crate::Result;
use crate::best::search::area::Area;
use crate::best::search::bound::Layer;
use crate::best::search::instance::{BLOCKED, Instance};
use crate::best::search::params;
use crate::best::search::shared::Shared;

/// For the first pass over a grid.
pub fn first_plan(shared: &Shared, most_vertices: usize) -> Plan {
    let instance = shared.instance;
    let mean = shared.mean_weight_at_cutoff(-instance.least_perimeter_cost());
    let above_mean = instance.max_weight / params::START_ABOVE_MEAN_DIVISOR;
    let threshold = (mean + above_mean).min(instance.weight(shared.heaviest[instance.size - 1]));
    let mut side = params::WIDEST_BLOCK.min(instance.cols());
    while side > 1 && cost_kept(instance, side, threshold) < params::LEAST_COST_KEPT {
        side /= 2;
    }
    Plan { side, threshold, most_vertices }
}

/// The fraction of the cells' costs that is kept when each block's side costs as its cheapest cell, from a sample.
fn cost_kept(instance: &Instance, side: usize, threshold: i64) -> f64 {
    let mut rng = Rng::with_seed(0);
    let mut of_cheapest = 0.0;
    let mut of_any = 0.0;
    for _ in 0..params::ROUGHNESS_SAMPLES {
        let row = instance.row(rng.usize(..instance.rows));
        let weights = &row[rng.usize(..=row.len() - side)..][..side];
        if weights[0] != BLOCKED {
            let heaviest = weights.iter().copied().fold(BLOCKED, i64::max);
            of_cheapest += (threshold - heaviest).max(0) as f64;
            of_any += (threshold - weights[0]).max(0) as f64;
        }
    }
    if of_any > 0.0 { of_cheapest / of_any } else { 1.0 }
}

/// The threshold at which a pass would lower the area's bounds most, if any pays and can be finished in time.
pub fn choose_threshold<const N: usize>(
    worker: &mut Worker<N>,
    area: &Area,
    plan: Plan,
    bound: i64,
) -> Result<Option<i64>> {
    let shared = worker.shared;
    let sample = Sample::of(shared, area, plan);
    let mut probes: Vec<Probe> = Vec::new();
    let mut threshold = plan.threshold;
    let mut stalls = 0;
    let mut choice = None;
    while probes.len() < params::MOST_PROBES && stalls < params::PROBE_STALLS && !shared.should_stop() {
        let latest = probes.partition_point(|probe| probe.threshold < threshold);
        probes.insert(latest, sample.probe(worker, threshold, bound)?);

        // The heuristics may have raised the cutoff, so every probe is judged afresh.
        let floor = area.floor(shared.cutoff());
        if bound < floor {
            return Ok(None);
        }
        let excesses: Vec<f64> = probes.iter().map(|probe| sample.excess_after(probe, floor)).collect();
        let is_better = |&one: &usize, &other: &usize| {
            excesses[one].total_cmp(&excesses[other]).then(probes[one].highest.cmp(&probes[other].highest))
        };
        let best = (0..probes.len()).rev().min_by(is_better).unwrap_or(latest);
        choice = (excesses[best] < params::PAYING_EXCESS_FRACTION).then_some(probes[best].threshold);
        if excesses[best] == 0.0 {
            break;
        }
        let others = excesses.iter().enumerate().filter(|&(place, _)| place != latest);
        let least_of_others = others.fold(f64::INFINITY, |least, (_, &excess)| least.min(excess));
        let has_gained =
            least_of_others.is_infinite() || excesses[latest] < least_of_others * params::STALLED_EXCESS_FRACTION;
        stalls = if has_gained { 0 } else { stalls + 1 };

        let gap_per_cell = (bound - floor) / shared.instance.size as i64;
        let longest = shared.instance.weight_span() / params::STEP_DOWN_DIVISOR as i64;
        let step = (gap_per_cell / params::PROBE_STEP_DIVISOR).min(longest).max(1);
        threshold = next_threshold(&probes, best, step);
    }
    Ok(choice)
}

/// A pattern search among probes in ascending order: a step beyond the best, or else halfway to a neighbour.
fn next_threshold(probes: &[Probe], best: usize, step: i64) -> i64 {
    let here = probes[best].threshold;
    let below = probes[..best].last().map(|probe| probe.threshold);
    let above = probes.get(best + 1).map(|probe| probe.threshold);
    match (below, above) {
        (None, None) if probes[best].bounds.is_none() => here + step,
        (None, _) => (here - step).max(0),
        (Some(_), None) => here + step,
        (Some(below), Some(above)) if above - here > here - below => here.midpoint(above),
        (Some(below), Some(_)) => here.midpoint(below),
    }
}

struct Probe {
    threshold: i64,
    /// What a pass would give each patch of the sample. `None` if it would take too long.
    bounds: Option<Vec<i64>>,
    highest: i64,
}

/// What the probes for one pass run on.
struct Sample {
    area: Area,
    layer: Layer,
    side: usize,
    /// How many times as much work the pass is.
    probes_per_pass: f64,
}

impl Sample {
    fn of(shared: &Shared, whole: &Area, plan: Plan) -> Self {
        let area = part_to_probe(shared, whole, plan);
        let coverage = Layer::coverage(whole, plan.side, plan.most_vertices);
        let probes_per_pass = coverage * whole.cells() as f64 / area.cells() as f64;
        Self { layer: Layer::whole(&area, plan.side), area, side: plan.side, probes_per_pass }
    }

    /// `bound` is the area's.
    fn probe<const N: usize>(&self, worker: &mut Worker<N>, threshold: i64, bound: i64) -> Result<Probe> {
        let Shared { instance, model, .. } = worker.shared;
        let mut probe = Probe { threshold, bounds: None, highest: i64::MAX };
        let start = Instant::now();
        let mut blocks = self.layer.graph::<N>(instance, &self.area, threshold);
        let Some(base) = worker.ascend_layer(&blocks, 1)? else { return Ok(probe) };
        let mut share = self.layer.share(&self.area, &blocks, base, &worker.ascent.loads);
        let seconds = start.elapsed().as_secs_f64() * self.probes_per_pass / worker.queue.threads() as f64;
        worker.follow_layer(&self.area, &self.layer, &mut blocks, threshold);

        // The one shift stands for all.
        share.multiply(self.side as i64);
        let bounds: Vec<i64> = share.bounds(instance, threshold).collect();
        let highest = bounds.iter().copied().fold(i64::MIN, i64::max);
        if highest <= bound {
            worker.shared.set_threshold_hint(threshold);
        }
        if seconds <= model.context.seconds_left() * params::PASS_TIME_FRACTION {
            probe.highest = highest;
            probe.bounds = Some(bounds);
        }
        Ok(probe)
    }

    /// The fraction of the excess that a pass like this probe would leave.
    fn excess_after(&self, probe: &Probe, floor: i64) -> f64 {
        let Some(bounds) = &probe.bounds else { return f64::INFINITY };
        self.area.excess(floor, bounds) / self.area.excess(floor, &self.area.bounds).max(1.0)
    }
}

/// As much of the area as a probe takes, round its highest bound. Of equal bounds, that nearest the incumbent counts.
fn part_to_probe(shared: &Shared, area: &Area, plan: Plan) -> Area {
    let most_blocks = params::PROBE_VERTICES.min(plan.most_vertices);
    if area.cells() / plan.side.pow(2) <= most_blocks {
        return area.clone();
    }
    let incumbent = shared.incumbent.get().cells.first().map_or([0, 0], |&cell| shared.instance.place(cell));
    let distance = |patch: usize, [row, col]: [usize; 2]| {
        let [patch_row, patch_col] = area.corner_of(patch);
        patch_row.abs_diff(row).max(patch_col.abs_diff(col))
    };
    let mut patches: Vec<usize> = area.patches().collect();
    let highest =
        patches.iter().max_by_key(|&&patch| (area.bounds[patch], std::cmp::Reverse(distance(patch, incumbent))));
    let centre = highest.map_or(incumbent, |&patch| area.corner_of(patch));
    let count = (most_blocks * plan.side.pow(2) / area.side.pow(2)).clamp(1, patches.len());
    patches.select_nth_unstable_by_key(count - 1, |&patch| distance(patch, centre));
    area.part(&patches[..count])
}
