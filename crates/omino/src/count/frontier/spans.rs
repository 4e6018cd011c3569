//! The sizes that each state's completions can have, which spares most of the counters.
//!
//! A state needs some cells to be reached, and some more to join its parts. Both are found exactly, by the same sweep
//! with a minimum in place of a sum.

use std::ops::RangeInclusive;

use super::automaton::Automaton;
use super::layer::{Layer, Span};
use super::steps::Step;
use crate::Result;
use crate::control::Context;

const UNREACHED: u8 = u8::MAX;

/// A half-open range of sizes.
#[derive(Clone, Copy)]
struct SizeRange {
    least: u32,
    end: u32,
}

const NO_SIZES: SizeRange = SizeRange { least: u32::MAX, end: 0 };

pub struct Spans {
    sizes: RangeInclusive<usize>,
    /// For each step and state, the fewest cells that reach it, or 254 if that is less.
    fewest: Vec<Vec<u8>>,
}

impl Spans {
    pub fn new(automaton: &Automaton, steps: &[Step], sizes: RangeInclusive<usize>, context: &Context) -> Result<Self> {
        let mut fewest = vec![vec![UNREACHED; automaton.states_in(0)]];
        fewest[0][0] = 0;
        for (index, pair) in steps.windows(2).enumerate() {
            context.check()?;
            let step = pair[0];
            let mut next = vec![UNREACHED; automaton.states_in(pair[1].col)];
            for occupancy in (0..=step.open).filter(|&occupancy| step.allows(occupancy)) {
                let here = &fewest[index][automaton.states(step.col, occupancy)];
                for take in step.choices() {
                    let transition = automaton.follow(step.col, occupancy, take);
                    let there = &mut next[transition.states];
                    for (&cells, &rank) in here.iter().zip(transition.ranks) {
                        if let Some(fewest) = there.get_mut(usize::from(rank)) {
                            *fewest = (*fewest).min(cells + u8::from(take & (cells < UNREACHED - 1)));
                        }
                    }
                }
            }
            fewest.push(next);
        }
        Ok(Self { sizes, fewest })
    }

    /// Sets the spans after the last cell, where only whole regions have a completion, of no cells.
    pub fn set_last(&self, automaton: &Automaton, steps: &[Step], layer: &mut Layer) {
        let index = steps.len() - 1;
        self.set(automaton, index, steps[index], layer, |occupancy, ranges| {
            ranges[Automaton::rank_of_whole(occupancy)] = SizeRange { least: 0, end: 1 };
        });
    }

    /// Gives each state of a step the least span that holds those of the two states that follow it.
    pub fn set_from_next(&self, automaton: &Automaton, index: usize, step: Step, next: &Layer, layer: &mut Layer) {
        self.set(automaton, index, step, layer, |occupancy, ranges| {
            for take in step.choices() {
                let transition = automaton.follow(step.col, occupancy, take);
                let spans = &next.spans[transition.states];
                for (range, &rank) in ranges.iter_mut().zip(transition.ranks) {
                    if let Some(span) = spans.get(usize::from(rank))
                        && span.len > 0
                    {
                        range.least = range.least.min(span.least + u32::from(take));
                        range.end = range.end.max(span.least + span.len + u32::from(take));
                    }
                }
            }
        });
    }

    /// `widen` gives the ranges of an occupancy's states, which are then cut to what the sizes allow.
    fn set(
        &self,
        automaton: &Automaton,
        index: usize,
        step: Step,
        layer: &mut Layer,
        widen: impl Fn(u32, &mut [SizeRange]),
    ) {
        let lowest = self.sizes.start().saturating_sub(step.open_before) as u32;
        let highest = *self.sizes.end() as u32;
        let mut ranges = Vec::new();
        let mut next_row = 0;
        layer.spans.clear();
        layer.spans.reserve_exact(self.fewest[index].len() + 1);
        for occupancy in 0..1 << automaton.slots.count() {
            let fewest = &self.fewest[index][automaton.states(step.col, occupancy)];
            ranges.clear();
            ranges.resize(fewest.len(), NO_SIZES);
            if step.allows(occupancy) {
                widen(occupancy, &mut ranges);
            }
            layer.spans.extend(ranges.iter().zip(fewest).map(|(range, &fewest)| {
                let room = if fewest == UNREACHED { 0 } else { (highest + 1).saturating_sub(fewest.into()) };
                let least = range.least.max(lowest);
                let len = range.end.min(room).saturating_sub(least);
                let row = next_row;
                next_row += len as usize;
                Span { row, least: if len == 0 { 0 } else { least }, len }
            }));
        }
        layer.spans.push(Span { row: next_row, ..Span::default() });
    }
}
