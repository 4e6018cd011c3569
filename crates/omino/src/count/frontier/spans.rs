//! The sizes that each state's completions can have, which spares most of the counters.
//!
//! A state needs some cells to be reached, and some more to join its pieces. Both are found exactly, by the same sweep
//! with a minimum in place of a sum.

use super::automaton::Automaton;
use super::layer::{Layer, Span};
use super::{Frontier, Step};
use crate::Result;
use crate::control::Context;

const UNREACHED: u8 = u8::MAX;

/// For each step and state, the fewest cells that reach it, or 254 if that is less.
pub fn fewest_cells(automaton: &Automaton, steps: &[Step], context: &Context) -> Result<Vec<Vec<u8>>> {
    let mut all = vec![vec![UNREACHED; automaton.states_in(0)]];
    all[0][0] = 0;
    for (index, pair) in steps.windows(2).enumerate() {
        context.check()?;
        let (step, mut next) = (pair[0], vec![UNREACHED; automaton.states_in(pair[1].col)]);
        for occupancy in (0..=step.open).filter(|occupancy| occupancy & !step.open == 0) {
            let here = &all[index][automaton.states(step.col, occupancy)];
            for take in step.choices() {
                let way = automaton.follow(step.col, occupancy, take);
                let there = &mut next[way.states];
                for (&cells, &rank) in here.iter().zip(way.ranks) {
                    if let Some(fewest) = there.get_mut(usize::from(rank)) {
                        *fewest = (*fewest).min(cells + u8::from(take & (cells < UNREACHED - 1)));
                    }
                }
            }
        }
        all.push(next);
    }
    Ok(all)
}

impl Frontier<'_> {
    /// Gives each state the least span that holds those of the two states that follow it.
    pub(super) fn derive_spans(&self, index: usize, next: &Layer, layer: &mut Layer) {
        let step = self.steps[index];
        self.set_spans(index, layer, |occupancy, ranges| {
            for take in step.choices() {
                let way = self.automaton.follow(step.col, occupancy, take);
                let spans = &next.spans[way.states];
                for ([least, end], &rank) in ranges.iter_mut().zip(way.ranks) {
                    if let Some(span) = spans.get(usize::from(rank)).filter(|span| span.len > 0) {
                        *least = (*least).min(span.least + u32::from(take));
                        *end = (*end).max(span.least + span.len + u32::from(take));
                    }
                }
            }
        });
    }

    /// `widen` gives the half-open ranges of an occupancy's states, which are then cut to what the sizes allow.
    pub(super) fn set_spans(&self, index: usize, layer: &mut Layer, widen: impl Fn(u32, &mut [[u32; 2]])) {
        let (step, sizes, mut ranges, mut row) = (self.steps[index], &self.board.sizes, Vec::new(), 0);
        let (lowest, highest) = (sizes.start().saturating_sub(step.open_before) as u32, *sizes.end() as u32);
        layer.spans.clear();
        layer.spans.reserve_exact(self.fewest[index].len() + 1);
        for occupancy in 0..1 << self.automaton.slots.count() {
            let fewest = &self.fewest[index][self.automaton.states(step.col, occupancy)];
            ranges.clear();
            ranges.resize(fewest.len(), [u32::MAX, 0]);
            if occupancy & !step.open == 0 {
                widen(occupancy, &mut ranges);
            }
            layer.spans.extend(ranges.iter().zip(fewest).map(|(&[least, end], &fewest)| {
                let room = if fewest == UNREACHED { 0 } else { (highest + 1).saturating_sub(fewest.into()) };
                let len = end.min(room).saturating_sub(least.max(lowest));
                row += len as usize;
                Span { row: row - len as usize, least: if len == 0 { 0 } else { least.max(lowest) }, len }
            }));
        }
        layer.spans.push(Span { row, ..Span::default() });
    }
}
