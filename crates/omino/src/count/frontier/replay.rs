//! Walks the layers from the first cell to the last, to sample regions and to count them cell by cell.
//!
//! Layers are made backwards. So every √steps-th is kept, and those between two of them are made again when needed:
//! twice the time, and 2√steps layers of memory.

use dashu_int::UBig;
use fastrand::Rng;
use ndarray::Array2;
use omino_machine::Buffer;

use super::automaton::FINISHED;
use super::layer::Layer;
use super::{Frontier, Step};
use crate::Result;
use crate::count::{Cells, random_below, too_many_to_include};

/// A region being unranked: its place among the completions of its state.
struct Draw {
    rank: UBig,
    occupancy: u32,
    partition: u16,
    size_left: usize,
    account: usize,
    cells: Cells,
}

impl Frontier<'_> {
    /// Empty if there is no region. The result will take `held` bytes.
    pub fn sample(&self, samples: usize, rng: &mut Rng, held: usize) -> Result<Vec<Cells>> {
        let held = held + samples * (size_of::<Draw>() + self.board.cells / 8);
        let checkpoints = self.checkpoints(held)?;
        let totals = self.totals(&checkpoints[0]);
        let total: UBig = totals.values().sum();
        let draw = |_| {
            let (mut rank, mut size_left) = (random_below(&total, rng), 0);
            for (&size, count) in &totals {
                size_left = size;
                if rank < *count {
                    break;
                }
                rank -= count;
            }
            Draw { rank, occupancy: 0, partition: 0, size_left, account: 0, cells: Vec::with_capacity(size_left) }
        };
        let mut draws: Vec<_> = (0..if totals.is_empty() { 0 } else { samples }).map(draw).collect();
        self.replay(checkpoints, held, |step, [_, next]| {
            let unfinished = draws.iter_mut().filter(|draw| (draw.occupancy, draw.partition) != (0, FINISHED));
            unfinished.for_each(|draw| self.advance(draw, step, next));
            Ok(())
        })?;
        Ok(draws.into_iter().map(|draw| draw.cells).collect())
    }

    /// The completions that skip the cell come first.
    fn advance(&self, draw: &mut Draw, step: Step, next: &Layer) {
        let mut way = self.automaton.follow(step.col, draw.occupancy, false);
        let row = way.target(draw.partition.into()).and_then(|state| next.row(state, draw.size_left));
        let skipping = row.map_or(UBig::ZERO, |row| next.get(row * self.accounts + draw.account));
        if draw.rank >= skipping {
            way = self.automaton.follow(step.col, draw.occupancy, true);
            draw.rank -= skipping;
            draw.size_left = draw.size_left.saturating_sub(1);
            draw.account = step
                .class
                .and_then(|class| self.ledger.after(draw.account, class))
                .expect("a completion takes the cell");
            draw.cells.push(step.cell);
        }
        (draw.occupancy, draw.partition) = (way.occupancy, way.ranks[usize::from(draw.partition)]);
    }

    /// Sets each cell's count to its beginnings times its completions, and returns the number of regions.
    ///
    /// Numbers on the way may wrap, since only sums and products are taken, and the results are below 2^128.
    pub fn include(&self, counts: &mut Array2<u64>) -> Result<UBig> {
        let checkpoints = self.checkpoints(8 * counts.len())?;
        let total: UBig = self.totals(&checkpoints[0]).values().sum();
        if &total / self.board.cells > UBig::from(u64::MAX) {
            return Err(too_many_to_include());
        }
        let (span, mut here) = (checkpoints[0].span(0), Buffer::<u128>::zeroed(checkpoints[0].len)?);
        (span.row..span.row + span.len as usize).for_each(|row| here[row * self.accounts] = 1);
        let held = 8 * counts.len() + 5 * checkpoints.iter().map(|layer| 8 * layer.len).max().unwrap_or(0);
        self.replay(checkpoints, held, |step, [layer, next]| {
            let (mut buffer, mut holding) = (Buffer::<u128>::zeroed(next.len + self.accounts)?, 0u128);
            let (beginnings, later) = (&here[..], &mut buffer[..]);
            for occupancy in 0..1 << self.automaton.slots.count() {
                self.for_each_link(step, occupancy, [layer, next], |from, to, mask, take| {
                    for (index, &ways) in beginnings[from..][..mask.len()].iter().enumerate() {
                        if ways != 0 && mask[index] != 0 {
                            later[to + index] = later[to + index].wrapping_add(ways);
                            holding = holding.wrapping_add(if take {
                                ways.wrapping_mul(next.get_low(to + index))
                            } else {
                                0
                            });
                        }
                    }
                });
            }
            (counts[step.cell], here) = (holding.try_into().map_err(|_| too_many_to_include())?, buffer);
            Ok(())
        })?;
        Ok(total)
    }

    fn spacing(&self) -> usize {
        self.steps.len().isqrt()
    }

    /// The layers of every `spacing`-th step, and the last.
    fn checkpoints(&self, held: usize) -> Result<Vec<Layer>> {
        let last = self.last_layer()?;
        let mut layers = self.layers(0..self.steps.len() - 1, &last, |step| step % self.spacing() == 0, held)?;
        layers.reverse();
        layers.push(last);
        Ok(layers)
    }

    /// Gives `visit` each step in turn, with its layer and the next.
    fn replay(
        &self,
        mut checkpoints: Vec<Layer>,
        held: usize,
        mut visit: impl FnMut(Step, [&Layer; 2]) -> Result<()>,
    ) -> Result<()> {
        for first in (0..self.steps.len() - 1).step_by(self.spacing()) {
            let (start, end) = (checkpoints.remove(0), (first + self.spacing()).min(self.steps.len() - 1));
            let held = held + start.bytes() + checkpoints[1..].iter().map(Layer::bytes).sum::<usize>();
            let between = self.layers(first + 1..end, &checkpoints[0], |_| true, held)?;
            let layers: Vec<_> = [&start].into_iter().chain(between.iter().rev()).chain([&checkpoints[0]]).collect();
            for (&step, pair) in self.steps[first..].iter().zip(layers.windows(2)) {
                self.context.check()?;
                visit(step, [pair[0], pair[1]])?;
            }
        }
        Ok(())
    }
}
