//! Makes the layers, from the last cell back to the first.
//!
//! Throughout, `held` is the bytes that the caller holds, which count against the memory limit.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use dashu_int::UBig;
use omino_machine::{dispatch, split_by};

use super::automaton::Automaton;
use super::layer::Layer;
use super::quota_states::{QuotaStates, Shift};
use super::spans::Spans;
use super::steps::{self, Step};
use crate::control::Context;
use crate::count::board::Board;
use crate::count::results::Sizes;
use crate::{Control, Progress, Result};

/// Occupancies differ in their states, so each thread gets several shares of them.
const SHARES_PER_THREAD: u32 = 8;
/// The states of any one column are at most this many times the estimate of them.
const STATES_MARGIN: f64 = 1.1;

pub struct Frontier<'a> {
    pub(super) board: &'a Board,
    pub(super) context: &'a Context<'a>,
    /// Has the memory that was free at the start as its limit.
    control: Control,
    pub(super) automaton: Automaton,
    pub(super) quota_states: QuotaStates,
    /// The counters in a row of a layer: one for each quota state.
    pub(super) row_len: usize,
    /// For skipping, and then for taking each class.
    shifts: Vec<Vec<Shift>>,
    /// One for each cell, and one for the end.
    pub(super) steps: Vec<Step>,
    /// `None` if sizes do not matter.
    spans: Option<Spans>,
    own_bytes: usize,
    layers_made: AtomicUsize,
    layers_to_make: usize,
}

/// A stretch of a layer's counters that draws on one in the next layer.
pub(super) struct Link<'a> {
    /// Where the two begin.
    pub here: usize,
    pub there: usize,
    /// Which of its counters do so.
    pub mask: &'a [u64],
    /// Whether the cell is taken.
    pub take: bool,
}

impl<'a> Frontier<'a> {
    /// Unless `is_sized`, regions of every size are counted together. The layers will be made `passes` times.
    pub fn new(board: &'a Board, is_sized: bool, passes: usize, context: &'a Context) -> Result<Self> {
        let slots = steps::slots(board);
        let cells = steps::cells(board);
        let quota_states = QuotaStates::new(board, is_sized);
        let row_len = quota_states.count();
        let most_rows = if is_sized { board.sizes.end() + 1 } else { 1 };

        // Skipping and each class have a mask or two.
        let masks = 2 * (board.quotas.len() + 2);
        let mask_bytes = row_len.saturating_mul(most_rows).saturating_mul(size_of::<u64>() * masks);
        let span_bytes = if is_sized { size_of::<Vec<u8>>() + (STATES_MARGIN * slots.states()) as usize } else { 0 };
        let step_bytes = (size_of::<Step>() + span_bytes).saturating_mul(cells + 1);
        let own_bytes = mask_bytes.saturating_add(step_bytes).saturating_add(Automaton::bytes(slots));
        let control = context.control.clone().memory_limit(context.control.memory());
        control.require_memory(own_bytes, "this count")?;

        let steps = steps::steps(board);
        let choices = std::iter::once(None).chain((0..=board.quotas.len()).map(Some));
        let shifts = choices.map(|class| quota_states.shifts(class, most_rows)).collect();
        let automaton = Automaton::new(slots);
        let spans = if is_sized { Some(Spans::new(&automaton, &steps, board.sizes.clone(), context)?) } else { None };
        Ok(Self {
            board,
            context,
            control,
            automaton,
            quota_states,
            row_len,
            shifts,
            steps,
            spans,
            own_bytes,
            layers_made: AtomicUsize::new(0),
            layers_to_make: passes * cells,
        })
    }

    /// Unless sizes matter, all regions are given as of size 0.
    pub fn count(&self) -> Result<Sizes> {
        let last = self.last_layer()?;
        let kept = self.layers(0..self.steps.len() - 1, &last, |step| step == 0, 0)?;
        Ok(self.totals(&kept[0]))
    }

    /// The completions of the empty state, in the first layer.
    pub(super) fn totals(&self, first: &Layer) -> Sizes {
        let span = first.span(0);
        let mut sizes = Sizes::new();
        for extra in 0..span.len as usize {
            let count = first.get((span.row + extra) * self.row_len);
            if count != UBig::ZERO {
                sizes.insert(span.least as usize + extra, count);
            }
        }
        sizes
    }

    /// After the last cell, the states that are one whole region have one completion: nothing more.
    pub(super) fn last_layer(&self) -> Result<Layer> {
        let mut layer = Layer { bits: 1, ..Layer::default() };
        if let Some(spans) = &self.spans {
            spans.set_last(&self.automaton, &self.steps, &mut layer);
        }
        self.reserve(self.steps[self.steps.len() - 1], &mut layer, 1, 0)?;
        let met: Vec<u64> = (0..self.row_len).map(|state| self.quota_states.is_met(state).into()).collect();
        for occupancy in 0..1 << self.automaton.slots.count() {
            let whole = self.automaton.states(0, occupancy).start + Automaton::rank_of_whole(occupancy);
            if let Some(row) = layer.row(whole, 0) {
                layer.planes[0][row * self.row_len..][..self.row_len].copy_from_slice(&met);
            }
        }
        Ok(layer)
    }

    fn reserve(&self, step: Step, layer: &mut Layer, planes: usize, held: usize) -> Result<()> {
        let rows = layer.span(self.automaton.states_in(step.col)).row;
        layer.len = rows.saturating_mul(self.row_len);
        layer.reserve(planes, layer.len.saturating_add(self.row_len), &|bytes| self.require(held, bytes))
    }

    fn require(&self, held: usize, bytes: usize) -> Result<()> {
        self.control.require_memory(bytes.saturating_add(self.own_bytes + held), "this count")
    }

    /// Makes the layers of `steps` from the one after them, and gives those to `keep`, latest step first.
    pub(super) fn layers(
        &self,
        steps: Range<usize>,
        after: &Layer,
        keep: impl Fn(usize) -> bool,
        held: usize,
    ) -> Result<Vec<Layer>> {
        let mut kept = Vec::<Layer>::new();
        // The layer made last, unless it is kept.
        let mut latest = None;
        let mut layer = Layer::default();
        for step in steps.rev() {
            self.context.check()?;
            let held = held + after.bytes() + kept.iter().chain(&latest).map(Layer::bytes).sum::<usize>();
            let next = latest.as_ref().or(kept.last()).unwrap_or(after);
            self.step_back(step, next, &mut layer, held)?;
            let reusable = latest.take();
            if keep(step) {
                kept.push(layer);
            } else {
                latest = Some(layer);
            }
            layer = reusable.unwrap_or_default();
            let made = self.layers_made.fetch_add(1, Ordering::Relaxed) + 1;
            self.context.report(Progress::Done(made as f64 / self.layers_to_make as f64));
        }
        Ok(kept)
    }

    /// Makes `layer`, that of the step at `index`, from the next.
    fn step_back(&self, index: usize, next: &Layer, layer: &mut Layer, held: usize) -> Result<()> {
        let step = self.steps[index];
        if let Some(spans) = &self.spans {
            spans.set_from_next(&self.automaton, index, step, next, layer);
        }
        self.reserve(step, layer, next.planes.len(), held)?;
        let mut planes = std::mem::take(&mut layer.planes);
        let threads = self.control.threads_for(2 * size_of::<u64>() * layer.len * next.planes.len());
        let occupancies = 1u32 << self.automaton.slots.count();
        let first_counter = |occupancy: u32| {
            if occupancy == occupancies {
                return layer.len;
            }
            layer.span(self.automaton.states(step.col, occupancy).start).row * self.row_len
        };

        let shares = shares_of(occupancies, threads);
        let mut tasks = Vec::with_capacity(planes.len() * shares.len());
        for (plane, source) in planes.iter_mut().zip(&next.planes) {
            let lengths = shares.iter().map(|share| first_counter(share.end) - first_counter(share.start));
            for (share, out) in shares.iter().zip(split_by(plane, lengths)) {
                tasks.push((share.clone(), &source[..], out));
            }
        }
        self.context.parallel(threads, tasks, |(share, source, mut rest)| {
            dispatch!(self.control.level(), _simd => {
                for occupancy in share {
                    let first = first_counter(occupancy);
                    let out = rest.split_off_mut(..first_counter(occupancy + 1) - first).unwrap_or_default();
                    if layer.spans.is_empty() && self.row_len == 1 {
                        self.gather(step, occupancy, source, out);
                        continue;
                    }
                    out.fill(0);
                    self.for_each_link(step, occupancy, [layer, next], #[inline(always)] |link| {
                        let out = &mut out[link.here - first..][..link.mask.len()];
                        let source = &source[link.there..][..link.mask.len()];
                        for ((out, source), mask) in out.iter_mut().zip(source).zip(link.mask) {
                            *out += source & mask;
                        }
                    });
                }
            });
        });
        layer.planes = planes;
        layer.bits = next.bits + 1;
        layer.keep_room(&|bytes| self.require(held, bytes))
    }

    /// The sums for one occupancy, when each state has a single counter.
    #[inline(always)]
    fn gather(&self, step: Step, occupancy: u32, source: &[u64], out: &mut [u64]) {
        if !step.allows(occupancy) {
            return out.fill(0);
        }
        let skip = self.automaton.follow(step.col, occupancy, false);
        let take = self.automaton.follow(step.col, occupancy, true);
        let after_skip = &source[skip.states];
        let after_take = &source[take.states];
        // A quota of none needs no counter, but still forbids its class.
        let may_take = step.class.is_some_and(|class| !self.shifts[class + 1].is_empty());
        let take_mask = if may_take { u64::MAX } else { 0 };
        // A dead rank is past the end, and counts as zero. No branch decides that.
        let counter_at = |counters: &[u64], rank: u16| {
            let rank = usize::from(rank);
            select_unpredictable(rank < counters.len(), counters[rank.min(counters.len() - 1)], 0)
        };
        for ((out, &skip), &take) in out.iter_mut().zip(skip.ranks).zip(take.ranks) {
            *out = counter_at(after_skip, skip) + (counter_at(after_take, take) & take_mask);
        }
    }

    /// Gives `visit` each link from the counters of one occupancy.
    #[inline(always)]
    pub(super) fn for_each_link(
        &self,
        step: Step,
        occupancy: u32,
        [layer, next]: [&Layer; 2],
        mut visit: impl FnMut(Link),
    ) {
        if !step.allows(occupancy) {
            return;
        }
        for take in step.choices() {
            let transition = self.automaton.follow(step.col, occupancy, take);
            // What the choice adds to the size, if sizes matter.
            let added = u32::from(take && !layer.spans.is_empty());
            let shifts = match step.class {
                Some(class) if take => &self.shifts[class + 1],
                _ => &self.shifts[0],
            };
            for (rank, state) in self.automaton.states(step.col, occupancy).enumerate() {
                let here = layer.span(state);
                if here.len == 0 {
                    continue;
                }
                let Some(target) = transition.target(rank) else { continue };
                let there = next.span(target);
                let least = here.least.max(there.least + added);
                let end = (here.least + here.len).min(there.least + there.len + added);
                if least >= end {
                    continue;
                }
                let row_here = here.row + (least - here.least) as usize;
                let row_there = there.row + (least - added - there.least) as usize;
                for shift in shifts {
                    visit(Link {
                        here: row_here * self.row_len,
                        there: row_there * self.row_len + shift.by,
                        mask: &shift.mask[..(end - least) as usize * self.row_len],
                        take,
                    });
                }
            }
        }
    }
}

/// Ranges of the occupancies, for so many threads.
fn shares_of(occupancies: u32, threads: usize) -> Vec<Range<u32>> {
    let count = if threads == 1 { 1 } else { occupancies.min(SHARES_PER_THREAD * threads as u32) };
    let len = occupancies / count;
    let end_of = |share: u32| if share + 1 == count { occupancies } else { (share + 1) * len };
    (0..count).map(|share| share * len..end_of(share)).collect()
}
