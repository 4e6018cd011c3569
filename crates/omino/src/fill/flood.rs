//! Finds the passable cells that the outside does not reach.
//!
//! Sweeps down and up (`sweep`) settle most real masks at once, but a maze takes as many as it has turns. So they get a
//! budget, a part of what union-find (`runs`) would cost, and union-find settles whatever they leave. The total stays
//! linear.

use omino_machine::{Buffer, parallel, split_by};

use super::sweep::{ALL_SECTIONS, Sweeper};
use crate::bits::Bits;
use crate::runs::Components;
use crate::runs::words::run_starts;
use crate::topology::Topology;
use crate::{Control, Result};

/// The budget, in nanoseconds: this many visits to every word, and this much for each run.
const VISITS: isize = 3;
const BUDGET_PER_RUN: isize = 1;
/// The runs are estimated from every so many words. A prime does not fall into step with the rows.
const WORDS_PER_SAMPLE: usize = 251;
/// The passable cells, the closed ones, the leaks, and the starts of the runs.
const BIT_PLANES: usize = 4;

pub fn enclosed(passable: &Bits, topology: &Topology, control: &Control) -> Result<Bits> {
    let rows = passable.rows;
    control.require_memory(BIT_PLANES * size_of_val(&passable.words[..]) + rows * size_of::<u64>(), "filling")?;
    let mut closed = Bits::for_overwrite(rows, passable.width)?;
    let mut dirty = Buffer::for_overwrite(rows)?;
    let budget_left = sweep_bands(passable, &mut closed, &mut dirty, topology, control);
    let mut sweeper = Sweeper::new(topology, 0..rows, &passable.words, &mut closed.words, &mut dirty);
    sweeper.sweep(budget_left, control.level());
    if sweeper.is_settled() {
        return Ok(closed);
    }

    let threads = control.threads_for(topology.layout.len());
    let mut leaks = Bits::new(rows, passable.width)?;
    parallel(threads, leaks.bands_mut(threads), |(rows, words)| sweeper.write_leaks(rows, words, control.level()));
    let rest = Components::new(closed, None, topology, control)?;
    let enclosed: Vec<bool> = rest.touching(&leaks).into_iter().map(|leaks| !leaks).collect();
    Ok(rest.into_cells_of(&enclosed))
}

/// Sweeps a band on each thread, and leaves the rows dirty where bands meet. Returns the least budget that was left.
fn sweep_bands(passable: &Bits, closed: &mut Bits, dirty: &mut [u64], topology: &Topology, control: &Control) -> isize {
    let threads = control.threads_for(topology.layout.len());
    let bands = closed.bands_mut(threads);
    let seams: Vec<usize> = bands.iter().skip(1).map(|(rows, _)| rows.start).collect();
    let band_dirty = split_by(dirty, bands.iter().map(|(rows, _)| rows.len()));
    let budgets_left = parallel(threads, bands.into_iter().zip(band_dirty), |((rows, closed), dirty)| {
        let passable = passable.of_rows(rows.clone());
        closed.copy_from_slice(passable);
        dirty.fill(ALL_SECTIONS);
        let mut sweeper = Sweeper::new(topology, rows, passable, closed, dirty);
        // Sweeps know nothing of wrapping, so there they get no budget.
        let budget = if topology.wraps() { 0 } else { VISITS * sweeper.full_cost() + BUDGET_PER_RUN * runs(passable) };
        sweeper.sweep(budget, control.level())
    });
    // No row has a neighbour further away than this.
    let reach = if topology.is_planar() { 1 } else { topology.layout.sides[1] + 1 };
    for seam in seams {
        let near_seam = seam.saturating_sub(reach)..dirty.len().min(seam + reach);
        dirty[near_seam].fill(ALL_SECTIONS);
    }
    budgets_left.into_iter().min().unwrap_or(0)
}

/// An estimate.
fn runs(words: &[u64]) -> isize {
    let samples = words.iter().step_by(WORDS_PER_SAMPLE);
    let sampled_runs: usize = samples.map(|&word| run_starts(word).count_ones() as usize).sum();
    (sampled_runs * WORDS_PER_SAMPLE) as isize
}
