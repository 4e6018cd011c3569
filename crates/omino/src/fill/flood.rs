//! Finds the passable cells that the outside does not reach.
//!
//! Each thread `spread`s the outside through a band of rows, and one then carries it across the seams. That settles
//! most masks, but a maze is followed one step at a time. So spreading gets a budget, a part of what union-find
//! (`runs`) would cost, and union-find settles whatever it leaves.

use omino_machine::{dispatch, parallel};

use super::spread::Spreader;
use crate::bits::Bits;
use crate::runs::Components;
use crate::runs::words::run_starts;
use crate::topology::Topology;
use crate::{Control, Result};

/// The runs are estimated from every so many words. A prime does not fall into step with the rows.
const WORDS_PER_SAMPLE: usize = 251;
/// The passable cells, the closed ones, the leaks, and the starts of the runs.
const BIT_PLANES: usize = 4;

pub fn enclosed(passable: &Bits, topology: &Topology, control: &Control) -> Result<Bits> {
    control.require_memory(BIT_PLANES * size_of_val(&passable.words[..]), "filling")?;
    // Spreading knows nothing of wrapping.
    if topology.wraps() {
        return without_leaks(passable.copy()?, &on_border(passable, topology)?, topology, control);
    }
    let mut closed = Bits::for_overwrite(passable.rows, passable.width)?;
    let spreader = Spreader::new(topology);
    if spread(&spreader, passable, &mut closed, topology, control) {
        return Ok(closed);
    }
    let threads = control.threads_for(topology.layout.len());
    let mut leaks = Bits::for_overwrite(passable.rows, passable.width)?;
    parallel(threads, leaks.bands_mut(threads), |(rows, leaks)| {
        let first = rows.start * passable.stride;
        dispatch!(control.level(), _simd => spreader.find_leaks(&passable.words, &closed.words, first, leaks));
    });
    without_leaks(closed, &leaks, topology, control)
}

/// Writes the cells that are still closed when spreading ends, and says whether it ended within its budget.
fn spread(spreader: &Spreader, passable: &Bits, closed: &mut Bits, topology: &Topology, control: &Control) -> bool {
    let level = control.level();
    let threads = control.threads_for(topology.layout.len());
    let bands = closed.bands_mut(threads);
    let seams: Vec<usize> = bands.iter().skip(1).map(|(rows, _)| rows.start * passable.stride).collect();
    let budgets_left = parallel(threads, bands, |(rows, closed)| {
        let passable = passable.of_rows(rows.clone());
        spreader.sweep(rows, passable, closed, level);
        spreader.follow_leaks(passable, closed, 0..passable.len(), budget(passable), level)
    });
    let Some(budgets_left) = budgets_left.into_iter().collect::<Option<Vec<usize>>>() else { return false };
    let budget = budgets_left.into_iter().min().unwrap_or(0);
    let cross = |budget: usize, seam: usize| {
        let near_seam = seam.saturating_sub(spreader.reach())..passable.words.len().min(seam + spreader.reach());
        spreader.follow_leaks(&passable.words, &mut closed.words, near_seam, budget, level)
    };
    seams.into_iter().try_fold(budget, cross).is_some()
}

/// In visits to a word, each of which takes about as long as union-find does for a word or a run.
fn budget(words: &[u64]) -> usize {
    let samples = words.iter().step_by(WORDS_PER_SAMPLE);
    let sampled_runs: usize = samples.map(|&word| run_starts(word).count_ones() as usize).sum();
    words.len() + sampled_runs * WORDS_PER_SAMPLE / 2
}

/// The `cells` whose pieces have none of the `leaks`.
fn without_leaks(cells: Bits, leaks: &Bits, topology: &Topology, control: &Control) -> Result<Bits> {
    let pieces = Components::new(cells, None, topology, control)?;
    let enclosed: Vec<bool> = pieces.touching(leaks).into_iter().map(|leaks| !leaks).collect();
    Ok(pieces.into_cells_of(&enclosed))
}

fn on_border(cells: &Bits, topology: &Topology) -> Result<Bits> {
    let [_, height, width] = topology.layout.sides;
    let mut border = Bits::new(cells.rows, width)?;
    for row in 0..cells.rows {
        if topology.is_border(0, row / height) || topology.is_border(1, row % height) {
            border.set_range(row, 0..width);
        } else if topology.is_border(2, 0) {
            border.set_range(row, 0..1);
            border.set_range(row, width - 1..width);
        }
    }
    border.combine(cells, |border, cells| border & cells);
    Ok(border)
}
