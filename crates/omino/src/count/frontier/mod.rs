//! Counts regions of any size on a narrow grid, by dynamic programming over a frontier that sweeps its long side.
//!
//! Going backwards from the last cell, each layer counts the ways to complete a region from each state (`automaton`),
//! by the cells still to be taken and by what the quotas have seen (`ledger`). A counter is the sum of two in the next
//! layer, one for skipping the cell and one for taking it, so threads share out the states with nothing to merge.
//! `spans` keeps each state to the sizes that it can have; `replay` walks the layers forwards, to sample and to include.
//!
//! The cost is cells x states x sizes x accounts x digits, and the states grow about 2.7 times with each column.

mod automaton;
mod layer;
mod ledger;
mod replay;
mod spans;

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use automaton::{Automaton, FINISHED, MOST_SLOTS, Slots};
use dashu_int::UBig;
use layer::Layer;
use ledger::Ledger;
use omino_machine::{dispatch, split_by};

use super::Sizes;
use super::board::Board;
use crate::control::Context;
use crate::{Connectivity, Control, Progress, Result};

/// One cell of the sweep.
#[derive(Clone, Copy)]
struct Step {
    cell: [usize; 2],
    col: usize,
    /// `None` if the cell is closed.
    class: Option<usize>,
    /// The slots whose cells are open.
    open: u32,
    open_before: usize,
}

impl Step {
    /// Skipping the cell, and taking it if it is open.
    fn choices(self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().take(1 + usize::from(self.class.is_some()))
    }
}

pub struct Frontier<'a> {
    board: &'a Board,
    context: &'a Context<'a>,
    /// Has the memory that was free at the start as its limit.
    control: Control,
    automaton: Automaton,
    ledger: Ledger,
    accounts: usize,
    /// For skipping, and then for taking each class.
    shifts: Vec<Vec<(usize, Vec<u64>)>>,
    /// One for each cell, and one for the end.
    steps: Vec<Step>,
    /// For each step, the fewest cells that reach each state. Empty if sizes do not matter.
    fewest: Vec<Vec<u8>>,
    own_bytes: usize,
    /// Layers made so far, and in all.
    progress: (AtomicUsize, usize),
}

fn slots(board: &Board) -> Slots {
    Slots {
        width: board.extent.iter().map(Range::len).min().unwrap_or(0),
        diagonal: board.connectivity != Connectivity::Face,
    }
}

/// About how many seconds of one thread, and how many bytes, a count takes. `None` if the grid is too wide.
pub fn estimate(board: &Board, is_sized: bool) -> Option<(f64, f64)> {
    let slots = Some(slots(board)).filter(|slots| slots.count() <= MOST_SLOTS)?;
    let (steps, states) = (board.extent.iter().map(Range::len).product::<usize>() as f64, slots.states());
    let (size, cells, accounts) =
        (*board.sizes.end() as f64, board.cells as f64, Ledger::new(board, is_sized).accounts() as f64);
    let digits = (0.9 * cells).min(size * board.growth().log2()) / 52.0 + 0.5;
    // Most states need more cells than the frontier is wide, before and after it.
    let rows = if is_sized { (0.7 * size - slots.width as f64).clamp(0.2, cells / 4.0 + 1.0) } else { 1.0 };
    let counters = states * rows * accounts * digits.max(1.0);
    let overhead = states * if is_sized || accounts > 1.0 { 12.0 } else { 0.5 } + 10.0 * f64::from(1 << slots.count());
    let tables = if is_sized { states * (steps + 32.0) } else { 0.0 } + 64.0 * steps + Automaton::bytes(slots) as f64;
    Some((1e-4 + 1e-9 * steps * (0.7 * counters + overhead + 300.0), tables + 16.0 * counters))
}

impl<'a> Frontier<'a> {
    /// Unless `is_sized`, regions of every size are counted together. The layers will be made `passes` times.
    pub fn new(board: &'a Board, is_sized: bool, passes: usize, context: &'a Context) -> Result<Self> {
        let (slots, ledger, [rows, cols]) = (slots(board), Ledger::new(board, is_sized), board.extent.clone());
        let (accounts, most_rows) = (ledger.accounts(), if is_sized { board.sizes.end() + 1 } else { 1 });
        let (control, cells) =
            (context.control.clone().memory_limit(context.control.memory()), rows.len() * cols.len());
        let masks = accounts.saturating_mul(most_rows).saturating_mul(16 * (board.quotas.len() + 2));
        let per_step = size_of::<Step>() + if is_sized { 24 + (1.1 * slots.states()) as usize } else { 0 };
        let own_bytes =
            masks.saturating_add(per_step.saturating_mul(cells + 1)).saturating_add(Automaton::bytes(slots));
        control.require_memory(own_bytes, "this count")?;

        let (mut steps, mut open, mut open_before) = (Vec::with_capacity(cells + 1), 0, 0);
        for index in 0..=cells {
            let (along, col) = (index / slots.width, index % slots.width);
            let [down, across] = if cols.len() == slots.width { [along, col] } else { [col, along] };
            let cell = [rows.start + down, cols.start + across];
            let class = if index < cells { board.class(cell) } else { None };
            steps.push(Step { cell, col, class, open, open_before });
            (open, open_before) = (slots.after(open, col, class.is_some()), open_before + usize::from(class.is_some()));
        }
        let classes = std::iter::once(None).chain((0..=board.quotas.len()).map(Some));
        let shifts = classes.map(|class| ledger.shifts(class, most_rows)).collect();
        let (automaton, progress) = (Automaton::new(slots), (AtomicUsize::new(0), passes * cells));
        let fewest = if is_sized { spans::fewest_cells(&automaton, &steps, context)? } else { Vec::new() };
        Ok(Self { board, context, control, automaton, ledger, accounts, shifts, steps, fewest, own_bytes, progress })
    }

    /// Unless sizes matter, all regions are given as of size 0.
    pub fn count(&self) -> Result<Sizes> {
        Ok(self.totals(&self.layers(0..self.steps.len() - 1, &self.last_layer()?, |step| step == 0, 0)?[0]))
    }

    /// The completions of the empty state, in the first layer.
    fn totals(&self, first: &Layer) -> Sizes {
        let span = first.span(0);
        let total =
            |extra: u32| ((span.least + extra) as usize, first.get((span.row + extra as usize) * self.accounts));
        (0..span.len).map(total).filter(|(_, count)| *count != UBig::ZERO).collect()
    }

    /// After the last cell, the states that are one whole region have one completion: nothing more.
    fn last_layer(&self) -> Result<Layer> {
        let (step, mut layer) = (self.steps.len() - 1, Layer { bits: 1, ..Layer::default() });
        let whole =
            |occupancy| self.automaton.states(0, occupancy).start + if occupancy == 0 { FINISHED.into() } else { 0 };
        if !self.fewest.is_empty() {
            self.set_spans(step, &mut layer, |occupancy, ranges| {
                ranges[whole(occupancy) - self.automaton.states(0, occupancy).start] = [0, 1];
            });
        }
        self.reserve(step, &mut layer, 1, 0)?;
        let met: Vec<u64> = (0..self.accounts).map(|account| self.ledger.is_met(account).into()).collect();
        for state in (0..1 << self.automaton.slots.count()).map(whole) {
            if let Some(row) = layer.row(state, 0) {
                layer.planes[0][row * self.accounts..][..self.accounts].copy_from_slice(&met);
            }
        }
        Ok(layer)
    }

    fn reserve(&self, step: usize, layer: &mut Layer, planes: usize, held: usize) -> Result<()> {
        layer.len = layer.span(self.automaton.states_in(self.steps[step].col)).row.saturating_mul(self.accounts);
        layer.reserve(planes, layer.len.saturating_add(self.accounts), &|bytes| self.require(held, bytes))
    }

    fn require(&self, held: usize, bytes: usize) -> Result<()> {
        self.control.require_memory(bytes.saturating_add(self.own_bytes + held), "this count")
    }

    /// Makes the layers of `steps` from the one after them, and gives those to `keep`, latest step first.
    fn layers(
        &self,
        steps: Range<usize>,
        after: &Layer,
        keep: impl Fn(usize) -> bool,
        held: usize,
    ) -> Result<Vec<Layer>> {
        let (mut kept, mut latest, mut layer) = (Vec::<Layer>::new(), None, Layer::default());
        for step in steps.rev() {
            self.context.check()?;
            let held = held + after.bytes() + kept.iter().chain(&latest).map(Layer::bytes).sum::<usize>();
            self.step_back(step, latest.as_ref().or(kept.last()).unwrap_or(after), &mut layer, held)?;
            let spare = if keep(step) {
                kept.push(layer);
                latest.take()
            } else {
                latest.replace(layer)
            };
            layer = spare.unwrap_or_default();
            let done = self.progress.0.fetch_add(1, Ordering::Relaxed) + 1;
            self.context.report(Progress::Done(done as f64 / self.progress.1 as f64));
        }
        Ok(kept)
    }

    fn step_back(&self, step: usize, next: &Layer, layer: &mut Layer, held: usize) -> Result<()> {
        if !self.fewest.is_empty() {
            self.derive_spans(step, next, layer);
        }
        self.reserve(step, layer, next.planes.len(), held)?;
        let (mut planes, threads) =
            (std::mem::take(&mut layer.planes), self.control.threads_for(16 * layer.len * next.planes.len()));
        let (step, all) = (self.steps[step], 1u32 << self.automaton.slots.count());
        let first_counter = |occupancy: u32| match occupancy {
            _ if occupancy == all => layer.len,
            _ => layer.span(self.automaton.states(step.col, occupancy).start).row * self.accounts,
        };
        let parts = if threads == 1 { 1 } else { all.min(8 * threads as u32) };
        let shares: Vec<_> = (0..parts)
            .map(|part| part * (all / parts)..if part + 1 == parts { all } else { (part + 1) * (all / parts) })
            .collect();
        let tasks = planes.iter_mut().zip(&next.planes).flat_map(|(plane, source)| {
            let outs =
                split_by(plane, shares.iter().map(|share| first_counter(share.end) - first_counter(share.start)));
            shares.iter().cloned().zip(outs).map(move |(share, out)| (share, &source[..], out))
        });
        self.context.parallel(threads, tasks, |(share, source, mut rest)| {
            dispatch!(self.control.level(), _simd => {
                for occupancy in share {
                    let first = first_counter(occupancy);
                    let out = rest.split_off_mut(..first_counter(occupancy + 1) - first).unwrap_or_default();
                    if layer.spans.is_empty() && self.accounts == 1 {
                        self.gather(step, occupancy, source, out);
                        continue;
                    }
                    out.fill(0);
                    self.for_each_link(step, occupancy, [layer, next], #[inline(always)] |here, there, mask, _| {
                        let (out, source) = (&mut out[here - first..][..mask.len()], &source[there..][..mask.len()]);
                        out.iter_mut().zip(source).zip(mask).for_each(|((out, source), mask)| *out += source & mask);
                    });
                }
            });
        });
        (layer.planes, layer.bits) = (planes, next.bits + 1);
        layer.keep_room(&|bytes| self.require(held, bytes))
    }

    /// The sums for one occupancy, when each state has a single counter.
    #[inline(always)]
    fn gather(&self, step: Step, occupancy: u32, source: &[u64], out: &mut [u64]) {
        if occupancy & !step.open != 0 {
            return out.fill(0);
        }
        let [skip, take] = [false, true].map(|take| self.automaton.follow(step.col, occupancy, take));
        let (skipped, taken) = (&source[skip.states], &source[take.states]);
        // A quota of none needs no counter, but still forbids its class.
        let allowed = if step.class.is_some_and(|class| !self.shifts[class + 1].is_empty()) { u64::MAX } else { 0 };
        let pick = |counters: &[u64], rank: u16| {
            select_unpredictable(
                usize::from(rank) < counters.len(),
                counters[usize::from(rank).min(counters.len() - 1)],
                0,
            )
        };
        for ((out, &skip), &take) in out.iter_mut().zip(skip.ranks).zip(take.ranks) {
            *out = pick(skipped, skip) + (pick(taken, take) & allowed);
        }
    }

    /// Gives `visit` each stretch of an occupancy's counters that draws on one in the next layer: where the two begin,
    /// the mask of the counters that do, and whether the cell is taken.
    #[inline(always)]
    fn for_each_link(
        &self,
        step: Step,
        occupancy: u32,
        [layer, next]: [&Layer; 2],
        mut visit: impl FnMut(usize, usize, &[u64], bool),
    ) {
        for take in step.choices().filter(|_| occupancy & !step.open == 0) {
            let (way, grown) =
                (self.automaton.follow(step.col, occupancy, take), u32::from(take && !layer.spans.is_empty()));
            let shifts = &self.shifts[step.class.filter(|_| take).map_or(0, |class| class + 1)];
            for (rank, state) in self.automaton.states(step.col, occupancy).enumerate() {
                let here = layer.span(state);
                let Some(there) = way.target(rank).filter(|_| here.len > 0).map(|target| next.span(target)) else {
                    continue;
                };
                let (least, end) =
                    (here.least.max(there.least + grown), (here.least + here.len).min(there.least + there.len + grown));
                for (shift, mask) in shifts.iter().filter(|_| least < end) {
                    let rows =
                        [here.row + (least - here.least) as usize, there.row + (least - grown - there.least) as usize];
                    visit(
                        rows[0] * self.accounts,
                        rows[1] * self.accounts + shift,
                        &mask[..(end - least) as usize * self.accounts],
                        take,
                    );
                }
            }
        }
    }
}
