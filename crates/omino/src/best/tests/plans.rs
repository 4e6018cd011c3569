//! Every combination of conditions, against all the regions of a small grid.

use std::ops::RangeInclusive;

use fastrand::Rng;
use ndarray::Array2;

use super::naive_perimeter;
use crate::testing::{controls, for_seeds, patchy_2d, pick};
use crate::{BestOptions, Cell, Connectivity, Error, Grid, Region, Shape, Symmetry, Value, best, top};

const NODATA: i32 = -7_777_777;
/// Amounts are whole numbers of these, so that the naive twin adds them up exactly.
const QUARTERS: f64 = 4.0;

pub type Cells = Vec<[usize; 2]>;

#[derive(Clone, Debug)]
pub enum Limit {
    None,
    Budget(i32),
    Target(i32),
}

/// A request whose amounts are in quarters, unless it is run on integers.
#[derive(Clone, Debug)]
pub struct Plan {
    pub values: Array2<i32>,
    pub costs: Option<Array2<i32>>,
    pub limit: Limit,
    pub sizes: RangeInclusive<usize>,
    pub shapes: Vec<Shape>,
    pub required: Cells,
    pub excluded: Cells,
    pub block: usize,
    pub shape_tenths: Option<usize>,
    pub edge_cost: i32,
    pub minimize: bool,
    pub connectivity: Connectivity,
}

impl Plan {
    /// With no conditions.
    pub fn free(values: Array2<i32>) -> Self {
        Self {
            values,
            costs: None,
            limit: Limit::None,
            sizes: 1..=usize::MAX,
            shapes: Vec::new(),
            required: Vec::new(),
            excluded: Vec::new(),
            block: 1,
            shape_tenths: None,
            edge_cost: 0,
            minimize: false,
            connectivity: Connectivity::Face,
        }
    }

    /// On a grid of up to `most_units` blocks.
    pub fn random(rng: &mut Rng, most_units: usize) -> Self {
        let block = pick(rng, &[1, 1, 1, 1, 2]);
        let rows = rng.usize(1..=5);
        let cols = (most_units / rows).min(8).saturating_sub(rng.usize(..2)).max(1);
        let sides = [rows, cols].map(|units| units * block + rng.usize(..block));
        let layer = |rng: &mut Rng, palettes: &[&[i32]], range: RangeInclusive<i32>| {
            let palette = pick(rng, palettes);
            let mut cells = if rng.bool() {
                patchy_2d(rng, sides, palette)
            } else {
                Array2::from_shape_simple_fn(sides, || rng.i32(range.clone()))
            };
            let odds = pick(rng, &[10, 1000, 1000]) * block * block;
            cells.mapv_inplace(|cell| if rng.usize(..odds) == 0 { NODATA } else { cell });
            cells
        };
        let range = pick(rng, &[[-90, 60], [0, 99], [-50, 50]]);
        let values = layer(rng, &[&[-40, -3, 0, 1, 2, 9, 30], &[-1, 1], &[0, 5], &[-7, -2]], range[0]..=range[1]);
        let costs = (rng.u8(..3) > 0).then(|| layer(rng, &[&[0, 1, 2, 20], &[3], &[0, 8]], 0..=60));
        let share = |rng: &mut Rng, cells: &Array2<i32>| {
            let total: i32 = cells.iter().filter(|&&cell| cell > 0 && cell != NODATA).sum();
            (f64::from(total) * rng.f64().powi(2) * 1.05) as i32
        };
        let limit = match (rng.u8(..4), &costs) {
            (0 | 1, Some(costs)) => Limit::Budget(share(rng, costs)),
            (2, _) => Limit::Target(share(rng, &values) - 3),
            _ => Limit::None,
        };
        let least = rng.usize(1..=values.len().div_ceil(2));
        let most = least + rng.usize(..=values.len() / 2);
        let [least, most] = pick(
            rng,
            &[[1, usize::MAX], [1, usize::MAX], [1, most], [least, usize::MAX], [least, most], [least, least]],
        );
        let places = |rng: &mut Rng, counts: &[usize]| {
            (0..pick(rng, counts)).map(|_| sides.map(|side| rng.usize(..side))).collect()
        };
        let has_shapes = block == 1 && rng.u8(..10) == 0;
        let names = ["T", "L", "X", "X.X/.X.", "2x3", "XX"];
        Self {
            minimize: !matches!(limit, Limit::Target(_)) && rng.u8(..4) == 0,
            shapes: (0..2 * usize::from(has_shapes)).map(|_| pick(rng, &names).parse().unwrap()).collect(),
            shape_tenths: pick(rng, &[None, None, None, Some(10), Some(12), Some(15), Some(21)])
                .filter(|_| !has_shapes),
            required: places(rng, &[0, 0, 0, 1, 2, 3, 5]),
            excluded: places(rng, &[0, 0, 0, 1, 2]),
            sizes: least..=most,
            edge_cost: pick(rng, &[0, 0, 0, 1, 6]),
            connectivity: pick(rng, &[Connectivity::Face, Connectivity::Face, Connectivity::Full]),
            values,
            costs,
            limit,
            block,
        }
    }

    /// A layer with each amount over `divisor`.
    pub fn layer<T>(cells: &Array2<i32>, convert: fn(f64) -> T, divisor: f64) -> Array2<T> {
        cells.mapv(|cell| convert(f64::from(cell) / if cell == NODATA { 1.0 } else { divisor }))
    }

    pub fn grid<T: Cell>(cells: &Array2<T>) -> Grid<'_> {
        Grid::new(cells).unwrap().nodata(NODATA)
    }

    pub fn options<T: Cell>(&self, convert: fn(f64) -> T, divisor: f64) -> BestOptions {
        let form = if self.shapes.is_empty() {
            BestOptions::sizes(self.sizes.clone())
        } else {
            BestOptions::shapes(self.shapes.clone())
        };
        let mut options = form
            .require(self.required.clone())
            .exclude(self.excluded.clone())
            .block((self.block > 1).then_some(self.block))
            .shape_index(self.shape_tenths.map(|tenths| tenths as f64 / 10.0))
            .edge_cost(f64::from(self.edge_cost) / divisor)
            .minimize(self.minimize)
            .connectivity(self.connectivity);
        if let Some(costs) = &self.costs {
            options = options.cost(Self::grid(&Self::layer(costs, convert, divisor)));
        }
        match self.limit {
            Limit::None => options,
            Limit::Budget(budget) => options.budget(f64::from(budget) / divisor),
            Limit::Target(target) => options.target(f64::from(target) / divisor),
        }
    }

    fn is_open(&self, cell: [usize; 2]) -> bool {
        let has_cost = self.costs.as_ref().is_none_or(|costs| costs.get(cell) != Some(&NODATA));
        self.values.get(cell).is_some_and(|&value| value != NODATA) && has_cost && !self.excluded.contains(&cell)
    }

    pub fn sum(&self, cells: &[[usize; 2]]) -> i32 {
        cells.iter().map(|&cell| self.values[cell]).sum()
    }

    /// Without costs, each cell costs `one`.
    pub fn cost(&self, cells: &[[usize; 2]], one: i32) -> i32 {
        cells.iter().map(|&cell| self.costs.as_ref().map_or(one, |costs| costs[cell])).sum()
    }

    pub fn seeks_least(&self) -> bool {
        self.minimize || matches!(self.limit, Limit::Target(_))
    }

    /// Negated if the least is best.
    pub fn merit(&self, cells: &[[usize; 2]], one: i32) -> i32 {
        let amount = if let Limit::Target(_) = self.limit { self.cost(cells, one) } else { self.sum(cells) };
        let charge = if self.edge_cost == 0 { 0 } else { self.edge_cost * naive_perimeter(cells) as i32 };
        (if self.seeks_least() { -amount } else { amount }) - charge
    }

    fn allows(&self, cells: &[[usize; 2]]) -> bool {
        let is_within_limit = match self.limit {
            Limit::None => true,
            Limit::Budget(budget) => self.cost(cells, 1) <= budget,
            Limit::Target(target) => self.sum(cells) >= target,
        };
        let is_compact = |tenths: usize| {
            let least = 2 * (2.0 * (cells.len() as f64).sqrt()).ceil() as usize;
            naive_perimeter(cells) as usize <= tenths * least / 10
        };
        is_within_limit
            && (!self.shapes.is_empty() || self.sizes.contains(&cells.len()))
            && self.required.iter().all(|cell| cells.contains(cell))
            && self.shape_tenths.is_none_or(is_compact)
    }

    /// All that meet the conditions, each in row-major order.
    pub fn regions(&self) -> Vec<Cells> {
        let mut regions = if self.shapes.is_empty() { self.connected_regions() } else { self.placed_shapes() };
        regions.iter_mut().for_each(|cells| cells.sort_unstable());
        regions
    }

    fn placed_shapes(&self) -> Vec<Cells> {
        let sides = [self.values.nrows(), self.values.ncols()];
        let mut regions: Vec<Cells> = Vec::new();
        for copy in self.shapes.iter().flat_map(|shape| shape.copies(Symmetry::Free, sides)) {
            for (top, left) in ndarray::indices(sides) {
                let held = copy.indexed_iter().filter(|(_, holds)| **holds);
                regions.push(held.map(|((row, col), _)| [top + row, left + col]).collect());
            }
        }
        regions.retain(|cells| cells.iter().all(|&cell| self.is_open(cell)) && self.allows(cells));
        regions
    }

    /// Tries every subset of the blocks.
    fn connected_regions(&self) -> Vec<Cells> {
        let side = self.block;
        let cells_of = |(row, col)| {
            Vec::from_iter(
                ndarray::indices((side, side))
                    .into_iter()
                    .map(|(down, across)| [row * side + down, col * side + across]),
            )
        };
        let all = ndarray::indices((self.values.nrows() / side, self.values.ncols() / side)).into_iter();
        let blocks: Vec<(usize, usize)> =
            all.filter(|&block| cells_of(block).into_iter().all(|cell| self.is_open(cell))).collect();
        let touch = |one: (usize, usize), other: (usize, usize)| {
            let steps = [one.0.abs_diff(other.0), one.1.abs_diff(other.1)];
            steps[0] + steps[1] == 1 || (self.connectivity != Connectivity::Face && steps == [1, 1])
        };
        let near_of =
            |&block| (0..blocks.len()).filter(|&other| touch(block, blocks[other])).map(|other| 1 << other).sum();
        let near: Vec<u64> = blocks.iter().map(near_of).collect();
        let cells: Vec<Cells> = blocks.iter().copied().map(cells_of).collect();

        let mut regions = Vec::new();
        let mut held = Cells::new();
        for set in 1..1u64 << blocks.len() {
            let mut reached = 0;
            let mut fresh = set & set.wrapping_neg();
            while fresh != 0 {
                reached |= fresh;
                fresh = crate::bits::ones(fresh).fold(0, |all, block| all | near[block]) & set & !reached;
            }
            if reached == set {
                held.clear();
                crate::bits::ones(set).for_each(|block| held.extend(&cells[block]));
                regions.extend(self.allows(&held).then(|| held.clone()));
            }
        }
        regions
    }

    /// Checks a result against the best of `regions`.
    fn check(&self, found: Result<Region, Error>, regions: &[Cells], divisor: f64) {
        let one = divisor as i32;
        let Some(merit) = regions.iter().map(|cells| self.merit(cells, one)).max() else {
            let is_plan = self.options(|cell| cell, 1.0).is_plan();
            assert!(
                matches!((&found, is_plan), (Err(Error::Infeasible(_)), true) | (Err(Error::NoRegion), false)),
                "{found:?} {self:?}"
            );
            return;
        };
        let region = found.unwrap_or_else(|error| panic!("{error} {self:?}"));
        let amount = |quarters: i32| Value::Float(f64::from(quarters) / divisor);
        let score = amount(if self.seeks_least() { -merit } else { merit });
        assert!(region.proven && regions.contains(&region.cells), "{region:?} {self:?}");
        assert_eq!((region.score, self.merit(&region.cells, one)), (score, merit), "{self:?}");
        assert!(if self.seeks_least() { region.bound <= score } else { region.bound >= score });
        assert_eq!(region.sum, amount(self.sum(&region.cells)));
        let has_cost = self.costs.is_some() || matches!(self.limit, Limit::Target(_));
        assert_eq!(region.cost, has_cost.then(|| amount(self.cost(&region.cells, one))));
    }
}

#[test]
fn every_combination_equals_enumeration() {
    let controls = controls();
    for_seeds(1200, |rng| {
        let most_units = pick(rng, &[4, 9, 12, 12, 15]);
        let plan = Plan::random(rng, most_units);
        let regions = plan.regions();
        let control = controls[rng.usize(..controls.len())].clone();
        let options = plan.options(|cell| cell as i32, 1.0).control(control.clone());
        plan.check(best(&Plan::grid(&plan.values), &options), &regions, 1.0);
        let options = plan.options(|cell| cell as f32, QUARTERS).control(control);
        let values = Plan::layer(&plan.values, |cell| cell, QUARTERS);
        plan.check(best(&Plan::grid(&values), &options), &regions, QUARTERS);
    });
}

#[test]
fn each_of_the_top_regions_meets_the_conditions_in_what_is_left() {
    for_seeds(300, |rng| {
        let mut plan = Plan { required: Vec::new(), ..Plan::random(rng, 12) };
        let values = Plan::layer(&plan.values, |cell| cell, QUARTERS);
        let Ok(found) = top(&Plan::grid(&values), 3, &plan.options(|cell| cell, QUARTERS)) else {
            return assert!(plan.regions().is_empty());
        };
        for region in &found {
            plan.check(Ok(region.clone()), &plan.regions(), QUARTERS);
            plan.excluded.extend(&region.cells);
        }
        assert!(found.len() == 3 || plan.regions().is_empty());
    });
}

/// Tenths are not exact as floats, and their sums fall on both sides of the float nearest to their decimal sum.
#[test]
fn no_region_breaks_a_limit_by_rounding() {
    const SCALE: f64 = (1u128 << 80) as f64;
    let exact = |amount: f64| (amount * SCALE) as i128;
    for_seeds(400, |rng| {
        let sides = [rng.usize(1..4), rng.usize(2..5)];
        let palette = pick(rng, &[&[1][..], &[1, 2], &[1, 2, 3, 7], &[3, 1000]]);
        let tenths = patchy_2d(rng, sides, palette).mapv(|tenths| f64::from(tenths) / 10.0);
        let limit = f64::from(rng.i32(1..12)) / 10.0;
        let whole = Array2::from_shape_simple_fn(sides, || rng.i32(0..9));
        let plan = Plan::free(whole.clone());
        let regions = plan.regions();
        let total = |cells: &Cells| cells.iter().map(|&cell| exact(tenths[cell])).sum::<i128>();
        let options = plan.options(|cell| cell, 1.0);

        let most = regions.iter().filter(|cells| total(cells) <= exact(limit)).map(|cells| plan.sum(cells)).max();
        let found = best(&Plan::grid(&whole), &options.clone().cost(Plan::grid(&tenths)).budget(limit)).ok();
        assert_eq!(found.as_ref().map(|region| (region.score, region.proven)), most.map(|sum| (sum.into(), true)));
        assert!(found.is_none_or(|region| total(&region.cells) <= exact(limit) && region.cost <= Some(limit.into())));

        let least = regions.iter().filter(|cells| total(cells) >= exact(limit)).map(|cells| plan.sum(cells)).min();
        let found = best(&Plan::grid(&tenths), &options.cost(Plan::grid(&whole)).target(limit)).ok();
        assert_eq!(found.as_ref().map(|region| (region.score, region.proven)), least.map(|sum| (sum.into(), true)));
        assert!(found.is_none_or(|region| total(&region.cells) >= exact(limit) && region.sum >= limit.into()));
    });
}
