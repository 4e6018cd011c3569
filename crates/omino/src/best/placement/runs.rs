//! Places given shapes under a budget, a target or required cells, by adding up each of their rows' runs.

use ndarray::Array2;

use crate::best::model::{Limits, Model, Solution, Totals, Units, perimeter};
use crate::{Control, Result};

/// Gains, loads, closed units and required units, each summed along a row up to some column.
type Sums = [i64; 4];

/// A shape as runs.
pub struct Stencil {
    runs: Vec<[usize; 3]>,
    sides: [usize; 2],
    size: i64,
    perimeter: i64,
}

/// Each is a row, and the columns at which it starts and ends.
pub fn runs_of(mask: &Array2<bool>) -> Vec<[usize; 3]> {
    let mut runs: Vec<[usize; 3]> = Vec::new();
    for ((row, col), _) in mask.indexed_iter().filter(|(_, holds)| **holds) {
        match runs.last_mut() {
            Some([last_row, _, end]) if [*last_row, *end] == [row, col] => *end += 1,
            _ => runs.push([row, col, col + 1]),
        }
    }
    runs
}

impl Stencil {
    pub fn new(mask: &Array2<bool>) -> Self {
        let cells: Vec<_> =
            mask.indexed_iter().filter(|(_, holds)| **holds).map(|((row, col), _)| [row, col]).collect();
        Self {
            runs: runs_of(mask),
            sides: [mask.nrows(), mask.ncols()],
            size: cells.len() as i64,
            perimeter: perimeter(&cells) as i64,
        }
    }

    /// Its units with its corner at one.
    pub fn units_at(&self, corner: usize, cols: usize) -> impl Iterator<Item = usize> {
        self.runs.iter().flat_map(move |&[row, start, end]| corner + row * cols + start..corner + row * cols + end)
    }
}

pub struct RowSums<'a> {
    units: &'a Units<'a>,
    limits: Limits<'a>,
    /// A row has one more than it has units.
    sums: Vec<Sums>,
    required: i64,
}

impl<'a> RowSums<'a> {
    pub fn new(units: &'a Units, control: &Control) -> Result<Self> {
        let len = units.rows * (units.cols + 1);
        control.require_memory(len * size_of::<Sums>(), "placing shapes")?;
        let mut sums = Vec::with_capacity(len);
        for row in 0..units.rows {
            let [mut gain, mut load, mut closed, mut required] = Sums::default();
            sums.push(Sums::default());
            for unit in row * units.cols..(row + 1) * units.cols {
                let totals = if units.is_open(unit) { units.totals(unit) } else { Totals::default() };
                gain += totals.gain;
                load += totals.load;
                closed += i64::from(!units.is_open(unit));
                required += i64::from(units.required[unit]);
                sums.push([gain, load, closed, required]);
            }
        }
        let required = units.required.iter().filter(|&&is_required| is_required).count() as i64;
        Ok(Self { units, limits: units.limits(), sums, required })
    }

    /// The rows at which a shape's corner can lie.
    pub fn rows_for(&self, stencil: &Stencil) -> std::ops::Range<usize> {
        0..(self.units.rows + 1).saturating_sub(stencil.sides[0])
    }

    /// Each place in a row at which a shape may meet the limits: its corner, and its totals.
    pub fn places(&self, stencil: &Stencil, row: usize) -> impl Iterator<Item = (usize, Totals)> {
        let cols = self.units.cols;
        let mut totals = vec![Sums::default(); (cols + 1).saturating_sub(stencil.sides[1])];
        for &[down, start, end] in &stencil.runs {
            let sums = &self.sums[(row + down) * (cols + 1)..][..cols + 1];
            let ends = sums.iter().skip(start).zip(sums.iter().skip(end));
            for (total, (before, through)) in totals.iter_mut().zip(ends) {
                *total = std::array::from_fn(|part| total[part] + through[part] - before[part]);
            }
        }
        totals.into_iter().enumerate().filter_map(move |(col, [gain, load, closed, required])| {
            let totals = Totals { gain, load, size: stencil.size, perimeter: stencil.perimeter };
            let fits = closed == 0 && required == self.required && self.limits.may_allow(totals);
            fits.then_some((row * cols + col, totals))
        })
    }
}

/// The best place of any of the shapes. Fails if a limit ends the scan, since a part of one bounds nothing.
pub fn place(model: &Model, units: &Units, masks: &[Array2<bool>]) -> Result<Option<Solution>> {
    let limits = units.limits();
    let sums = RowSums::new(units, model.context.control)?;
    let mut best: Option<Solution> = None;
    for stencil in masks.iter().map(Stencil::new) {
        for row in sums.rows_for(&stencil) {
            model.context.check()?;
            for (corner, totals) in sums.places(&stencil, row) {
                let score = limits.score(totals);
                let held = || stencil.units_at(corner, units.cols);
                if best.as_ref().is_none_or(|best| score > best.bound)
                    && (limits.is_safe_load(totals) || units.meet_sum_limit(held()))
                {
                    best = Some(Solution { cells: units.cells_of(held()), bound: score, finished: true });
                }
            }
        }
    }
    Ok(best)
}
