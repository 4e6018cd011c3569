//! Walks the layers from the first cell to the last, to sample regions and to count them cell by cell.
//!
//! Layers are made backwards. So every √steps-th is kept, and those between two of them are made again when needed:
//! twice the time, and 2√steps layers of memory.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use fastrand::Rng;
use ndarray::Array2;
use omino_machine::Buffer;

use super::automaton::FINISHED;
use super::layer::Layer;
use super::steps::Step;
use super::sweep::Frontier;
use crate::count::results::{Cells, Sizes};
use crate::{Error, Result};

/// Inclusion holds two layers of 128-bit beginnings, which with their spare room is this many planes.
const INCLUSION_PLANES: usize = 5;

/// A region being unranked: its place among the completions of its state.
struct Draw {
    rank: UBig,
    occupancy: u32,
    partition: u16,
    size_left: usize,
    quota_state: usize,
    cells: Cells,
}

impl Draw {
    /// The region of this rank among all, which are in order of size.
    fn new(mut rank: UBig, totals: &Sizes) -> Self {
        let mut size_left = 0;
        for (&size, count) in totals {
            size_left = size;
            if rank < *count {
                break;
            }
            rank -= count;
        }
        Self { rank, occupancy: 0, partition: 0, size_left, quota_state: 0, cells: Vec::with_capacity(size_left) }
    }

    fn is_finished(&self) -> bool {
        self.occupancy == 0 && self.partition == FINISHED
    }
}

impl Frontier<'_> {
    /// Empty if there is no region. The result will take `held` bytes.
    pub fn sample(&self, samples: usize, rng: &mut Rng, held: usize) -> Result<Vec<Cells>> {
        // A rank has at most a bit for each cell.
        let held = held + samples * (size_of::<Draw>() + self.board.cells / 8);
        let checkpoints = self.checkpoints(held)?;
        let totals = self.totals(&checkpoints[0]);
        if totals.is_empty() {
            return Ok(Vec::new());
        }
        let total: UBig = totals.values().sum();
        let mut draws: Vec<_> = (0..samples).map(|_| Draw::new(random_below(&total, rng), &totals)).collect();
        self.replay(checkpoints, held, |step, [_, next]| {
            for draw in draws.iter_mut().filter(|draw| !draw.is_finished()) {
                self.advance(draw, step, next);
            }
            Ok(())
        })?;
        Ok(draws.into_iter().map(|draw| draw.cells).collect())
    }

    /// The completions that skip the cell come first.
    fn advance(&self, draw: &mut Draw, step: Step, next: &Layer) {
        let mut transition = self.automaton.follow(step.col, draw.occupancy, false);
        let row = transition.target(draw.partition.into()).and_then(|state| next.row(state, draw.size_left));
        let skipping = row.map_or(UBig::ZERO, |row| next.get(row * self.row_len + draw.quota_state));
        if draw.rank >= skipping {
            transition = self.automaton.follow(step.col, draw.occupancy, true);
            let quota_state = step.class.and_then(|class| self.quota_states.after(draw.quota_state, class));
            draw.quota_state = quota_state.expect("a completion takes the cell");
            draw.rank -= skipping;
            draw.size_left = draw.size_left.saturating_sub(1);
            draw.cells.push(step.cell);
        }
        draw.occupancy = transition.occupancy;
        draw.partition = transition.ranks[usize::from(draw.partition)];
    }

    /// Sets each cell's count to its beginnings times its completions, and returns the number of regions.
    ///
    /// Numbers on the way may wrap, since only sums and products are taken, and the results are below 2^128.
    pub fn include(&self, counts: &mut Array2<u64>) -> Result<UBig> {
        let result_bytes = size_of::<u64>() * counts.len();
        let checkpoints = self.checkpoints(result_bytes)?;
        let total: UBig = self.totals(&checkpoints[0]).values().sum();
        if &total / self.board.cells > UBig::from(u64::MAX) {
            return Err(too_many_to_include());
        }

        let span = checkpoints[0].span(0);
        let mut beginnings = Buffer::<u128>::zeroed(checkpoints[0].len)?;
        for row in span.row..span.row + span.len as usize {
            beginnings[row * self.row_len] = 1;
        }
        let most_counters = checkpoints.iter().map(|layer| layer.len).max().unwrap_or(0);
        let held = result_bytes + INCLUSION_PLANES * size_of::<u64>() * most_counters;
        self.replay(checkpoints, held, |step, [layer, next]| {
            let mut next_beginnings = Buffer::<u128>::zeroed(next.len + self.row_len)?;
            let holding = self.step_forward(step, [layer, next], &beginnings, &mut next_beginnings);
            counts[step.cell] = holding.try_into().map_err(|_| too_many_to_include())?;
            beginnings = next_beginnings;
            Ok(())
        })?;
        Ok(total)
    }

    /// Carries the ways to reach each counter on to the next layer. Returns the regions that take the step's cell.
    fn step_forward(
        &self,
        step: Step,
        [layer, next]: [&Layer; 2],
        beginnings: &[u128],
        next_beginnings: &mut [u128],
    ) -> u128 {
        let mut holding = 0u128;
        for occupancy in 0..1 << self.automaton.slots.count() {
            self.for_each_link(step, occupancy, [layer, next], |link| {
                for (index, (&ways, &mask)) in beginnings[link.here..].iter().zip(link.mask).enumerate() {
                    if ways == 0 || mask == 0 {
                        continue;
                    }
                    let there = link.there + index;
                    next_beginnings[there] = next_beginnings[there].wrapping_add(ways);
                    if link.take {
                        holding = holding.wrapping_add(ways.wrapping_mul(next.get_low(there)));
                    }
                }
            });
        }
        holding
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
            let start = checkpoints.remove(0);
            let end = (first + self.spacing()).min(self.steps.len() - 1);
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

fn too_many_to_include() -> Error {
    Error::Limit("some cell is in more regions than fit in 64 bits; sampling can estimate each cell's share".into())
}

/// Uniform, by drawing as many bits as `end` has until they are below it.
fn random_below(end: &UBig, rng: &mut Rng) -> UBig {
    let words = end.bit_len().div_ceil(64);
    loop {
        let mut number = UBig::ZERO;
        for _ in 0..words {
            number = (number << 64) + rng.u64(..);
        }
        number >>= 64 * words - end.bit_len();
        if number < *end {
            return number;
        }
    }
}
