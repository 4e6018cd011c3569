//! Chooses the division of a domain that its fractional region violates most in both parts.

use omino_machine::dispatch;

use super::domain::{Branch, Domain};
use super::family::{COLS, Cut, Family, ROWS};
use super::params;
use super::patch::LANES;
use super::problem::Problem;
use super::relaxation::Relaxation;
use super::separation::separate;
use super::usage::Usage;

/// The fractional region along one axis. Each entry is a sum over the lines before it.
struct Profile {
    first_line: usize,
    /// Of the shares.
    mass: Vec<f64>,
    /// Of how far each line that is not yet forced falls short of one whole run.
    shortfall: Vec<f64>,
}

/// `None` if the domain has one box and no free cell in it. Gaps are considered only if there is a count for `barriers`.
pub fn choose(problem: &Problem, relaxation: &Relaxation, domain: &Domain, barriers: Option<&Usage>) -> Option<Branch> {
    let cut = best_cut(problem, &domain.family, &profiles(problem, relaxation));
    let decisive_cut = cut.filter(|&(_, score)| score > params::DECISIVE_CUT_SCORE * problem.side());
    let least_score = decisive_cut.map_or(0.0, |(_, score)| score);
    if let Some(usage) = barriers.filter(|_| domain.barriers().count() < params::MOST_BARRIERS)
        && let Some(separation) = separate(problem, relaxation, domain, least_score, usage)
    {
        return Some(Branch::Gap(separation));
    }
    if let Some((cut, _)) = decisive_cut {
        return Some(Branch::Edge(cut));
    }
    match (most_fractional_cell(problem, relaxation, &domain.family), cut) {
        (Some((_, score)), Some((cut, _))) if score <= params::LEAST_CELL_SCORE => Some(Branch::Edge(cut)),
        (Some((cell, _)), _) => Some(Branch::Cell(cell)),
        (None, cut) => cut.map(|(cut, _)| Branch::Edge(cut)),
    }
}

fn profiles(problem: &Problem, relaxation: &Relaxation) -> [Profile; 2] {
    let frame = &relaxation.patch().frame;
    let shares = relaxation.shares();
    let width = frame.stride;
    let mut masses = [vec![0.0; frame.height()], vec![0.0; width]];
    // The number of runs in a line is the sum of its rises.
    let mut runs = masses.clone();
    dispatch!(problem.model.context.control.level(), _simd => {
        for row in 0..frame.height() {
            let start = frame.row_start(row);
            let here = &shares[start..][..width];
            let above = &shares[start - width..][..width];
            for ((mass, runs), (&share, &above)) in masses[COLS].iter_mut().zip(&mut runs[COLS]).zip(here.iter().zip(above)) {
                *mass += share;
                *runs += rise(above, share);
            }
            let mut row_mass = [0.0; LANES];
            let mut row_runs = [0.0; LANES];
            for (here, left) in here.as_chunks::<LANES>().0.iter().zip(shares[start - 1..].as_chunks::<LANES>().0) {
                for lane in 0..LANES {
                    row_mass[lane] += here[lane];
                    row_runs[lane] += rise(left[lane], here[lane]);
                }
            }
            masses[ROWS][row] = row_mass.iter().sum();
            runs[ROWS][row] = row_runs.iter().sum();
        }
    });
    [ROWS, COLS].map(|axis| {
        let forced = relaxation.forced_lines(axis);
        let shortfall = |(line, &runs): (usize, &f32)| if forced.contains(&line) { 0.0 } else { rise(runs, 1.0) };
        Profile {
            first_line: frame.window[axis].start,
            mass: running_sums(masses[axis].iter().copied()),
            shortfall: running_sums(runs[axis].iter().enumerate().map(shortfall)),
        }
    })
}

#[inline(always)]
fn rise(from: f32, to: f32) -> f32 {
    if to > from { to - from } else { 0.0 }
}

fn running_sums(values: impl Iterator<Item = f32>) -> Vec<f64> {
    let sums = values.scan(0.0, |sum, value| {
        *sum += f64::from(value);
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

/// The cut with the greatest product of its parts' violations, and that product.
fn best_cut(problem: &Problem, family: &Family, profiles: &[Profile; 2]) -> Option<(Cut, f64)> {
    let mut best: Option<(Cut, f64)> = None;
    for (axis, end, interval) in family.open_edges() {
        let mut last_line = None;
        for eighths in params::CUT_EIGHTHS {
            let line = interval.low + (interval.high - interval.low) * eighths / 8;
            if last_line.replace(line) == Some(line) {
                continue;
            }
            let cut = Cut { axis, end, line };
            let violations = family.divided(cut).map(|part| violation(problem, part, profiles));
            let score = (violations[0] + params::LEAST_VIOLATION) * (violations[1] + params::LEAST_VIOLATION);
            if best.is_none_or(|(_, best_score)| score > best_score) {
                best = Some((cut, score));
            }
        }
    }
    best
}

/// About how many cells of the fractional region must move for it to suit a family.
fn violation(problem: &Problem, family: Family, profiles: &[Profile; 2]) -> f64 {
    let Some(family) = family.tightened(problem.box_limits()) else {
        return problem.size as f64;
    };
    let mut violation = 0.0;
    for (extent, profile) in family.extents.iter().zip(profiles) {
        let sum_over = |sums: &[f64], lines: std::ops::Range<usize>| {
            sums[lines.end - profile.first_line] - sums[lines.start - profile.first_line]
        };
        violation += profile.mass[profile.mass.len() - 1] - sum_over(&profile.mass, extent.possible());
        violation += params::CELLS_PER_MISSING_RUN * problem.side() * sum_over(&profile.shortfall, extent.forced());
    }
    violation
}

/// The free cell of the family's window that is most fractional and among others that are, and its score.
fn most_fractional_cell(problem: &Problem, relaxation: &Relaxation, family: &Family) -> Option<(u32, f64)> {
    let frame = &relaxation.patch().frame;
    let shares = relaxation.shares();
    let doubt = |slot: usize| shares[slot].min(1.0 - shares[slot]);
    let [rows, cols] = family.window();
    let mut best = None;
    let mut best_score = -1.0;
    for start in rows.filter_map(|row| frame.slot([row, cols.start])) {
        for (slot, &share) in (start..).zip(&shares[start..start + cols.len()]) {
            let is_whole = share == 0.0 || share == 1.0;
            if (is_whole && best_score >= params::SHARE_TIE_BREAK * share) || !relaxation.is_free(slot) {
                continue;
            }
            let doubt_around: f32 = frame.sides(slot).into_iter().map(doubt).sum();
            let score = doubt(slot) * (1.0 + doubt_around) + params::SHARE_TIE_BREAK * share;
            if best.is_none() || score > best_score {
                best = Some(slot);
                best_score = score;
            }
        }
    }
    best.map(|slot| (problem.numbering.cell(frame.place(slot)), best_score.into()))
}
