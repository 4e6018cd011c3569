//! Local search for good regions. Nothing here affects soundness: a better region only makes bounds bite sooner.
//!
//! `grow` makes a tree that is larger than needed and `trim` cuts it to its best subtree of the right size. Growing
//! again from the best region, less a random patch, escapes local optima. With an edge cost, `polish` follows.

mod grow;
mod piece;
mod polish;
mod trim;

use std::sync::Arc;

use fastrand::Rng;
use grow::Grower;
use omino_machine::Buffer;
use piece::Piece;
use trim::Trimmer;

use super::agenda::Agenda;
use super::field::Field;
use crate::Result;
use crate::control::Context;

/// Regions of this size are never sought afresh elsewhere. From a quarter of it they are improved piece by piece.
const LARGE: usize = 2000;

pub struct Improver<'a> {
    pub rng: Rng,
    field: &'a Field,
    context: &'a Context<'a>,
    /// Heavy cells to start from, heaviest first.
    seeds: &'a [u32],
    /// Scratch for each cell of the field; all zero between uses.
    marks: Buffer<u32>,
    grower: Grower,
    trimmer: Trimmer,
    /// The region being worked on, which may be a little worse than the best.
    current: (i64, Arc<[u32]>),
    /// The best that an ascent has led to since `current` was chosen, short of the best of all.
    rival: Option<(i64, Arc<[u32]>)>,
    /// Steps since `current` last gained.
    misses: u32,
    /// In units like an ascent's visits: all so far, and that up to the last best region.
    work: u64,
    useful_work: u64,
}

impl<'a> Improver<'a> {
    pub fn bytes(cells: usize, size: usize) -> usize {
        4 * cells + 200 * cells.min(grow::most_visits(size)) + trim::table_bytes(size, cells)
    }

    pub fn new(field: &'a Field, context: &'a Context, seeds: &'a [u32], seed: u64) -> Result<Self> {
        let (rng, marks, current) = (Rng::with_seed(seed), Buffer::zeroed(field.weights.len())?, (i64::MIN, [].into()));
        let (grower, trimmer) = Default::default();
        Ok(Self {
            rng,
            field,
            context,
            seeds,
            marks,
            grower,
            trimmer,
            current,
            rival: None,
            misses: 0,
            work: 0,
            useful_work: 0,
        })
    }

    /// Finds a first region, whatever the time.
    pub fn start<const N: usize>(&mut self, agenda: &Agenda<N>) {
        let tries = (20_000 / self.field.size).clamp(1, 64);
        let mut starts: Vec<Vec<u32>> =
            self.seeds.iter().step_by(self.seeds.len().div_ceil(tries)).map(|&seed| vec![seed]).collect();
        if self.field.edge > 0 {
            starts.extend(polish::best_blocks(self.field, self.context));
        }
        for (index, start) in starts.iter().enumerate() {
            if index == 0 || !self.context.should_stop() {
                let cells = self.grow_greedily(start);
                self.consider(cells, agenda, start.len() > 1);
            }
        }
        if !self.context.should_stop() {
            let (score, best) = agenda.best();
            self.follow(&best, score / self.field.size as i64, agenda);
        }
        (self.work, self.useful_work) = (0, 0);
    }

    #[cfg(test)]
    pub fn switch_off(&mut self) {
        self.work = u64::MAX;
    }

    /// Whether to spend time here now, when the ascents have done `earned`: as much again while it pays.
    pub fn is_due(&self, earned: u64, is_promising: bool) -> bool {
        let allowed = if is_promising { earned } else { earned / 8 + (2 * self.useful_work).min(earned) };
        self.work <= allowed + if is_promising { self.useful_work } else { 0 }
    }

    /// Makes a region out of a connected set of any size, which an ascent at `threshold` favours.
    pub fn follow<const N: usize>(&mut self, guide: &[u32], threshold: i64, agenda: &Agenda<N>) {
        let root = guide.iter().copied().max_by_key(|&cell| self.field.weight(cell)).unwrap_or(self.seeds[0]);
        let cells = if self.field.edge > 0 && self.rng.bool() {
            self.grow_greedily(if guide.len() <= self.field.size { guide } else { std::slice::from_ref(&root) })
        } else {
            self.regrow(self.field, guide, root, threshold, 0)
        };
        let (score, cells) = self.consider(cells, agenda, true);
        if score < agenda.best().0 && self.rival.as_ref().is_none_or(|rival| score > rival.0) {
            self.rival = Some((score, cells));
        }
    }

    /// One move of the local search.
    pub fn step<const N: usize>(&mut self, agenda: &Agenda<N>) {
        let (field, best) = (self.field, agenda.best());
        let threshold = agenda.threshold().unwrap_or(best.0 / field.size as i64);
        let threshold =
            threshold + ((field.top - threshold).min(threshold) as f64 * (self.rng.f64() - 0.5) * 0.3) as i64;
        if self.current.1.is_empty() || self.misses as usize > 20 + field.size.min(400) / 8 {
            // Go back to the best, or try a rival of it, or somewhere else.
            (self.current, self.misses) = (best, 0);
            if let Some(rival) = self.rival.take().filter(|_| field.size < LARGE && self.rng.bool()) {
                self.current = rival;
            } else if field.size < LARGE && self.rng.u8(..3) == 0 {
                self.current.0 = i64::MIN;
                let seed = self.seeds[self.rng.usize(..self.seeds.len())];
                return self.follow(&[seed], threshold, agenda);
            }
        } else if field.size >= LARGE && best.0 > self.current.0 {
            self.current = best;
        }
        let region = self.current.1.clone();
        let cells = match self.rng.u8(..8) {
            2.. if field.edge > 0 => region.to_vec(),
            1.. if field.size >= LARGE / 4 => self.improve_pieces(&region, threshold),
            _ => self.patch(field, &region, threshold),
        };
        self.misses += 1;
        self.consider(cells, agenda, true);
    }

    /// The region grown again without a random patch of it.
    fn patch(&mut self, field: &Field, region: &[u32], threshold: i64) -> Vec<u32> {
        let [centre, a, b] = [(); 3].map(|()| region[self.rng.usize(..region.len())]);
        let (centre, radius) = (field.place(centre), self.rng.usize(1..=2 + field.size.isqrt().min(8)));
        let is_far = |place: [usize; 2]| place[0].abs_diff(centre[0]) + place[1].abs_diff(centre[1]) > radius;
        let guide: Vec<_> = region.iter().copied().filter(|&cell| is_far(field.place(cell))).collect();
        let (root, noise) = (if field.weight(a) > field.weight(b) { a } else { b }, self.rng.u32(..96));
        self.regrow(field, &guide, root, threshold, noise)
    }

    /// The region after patches to some pieces of it, each kept only if it gains.
    fn improve_pieces(&mut self, region: &[u32], threshold: i64) -> Vec<u32> {
        let mut region = region.to_vec();
        for _ in 0..4 {
            region.iter().for_each(|&cell| self.marks[cell as usize] = 1);
            let piece = Piece::around(self.field, &self.marks, region[self.rng.usize(..region.len())]);
            region.iter().for_each(|&cell| self.marks[cell as usize] = 0);
            let Ok(Some(piece)) = piece else { break };
            let mut best = piece.cells.clone();
            for _ in 0..4 {
                let mut cells = self.patch(&piece.field, &best, threshold);
                if piece.field.score(&mut cells) > piece.field.score(&mut best) {
                    best = cells;
                }
            }
            piece.origins(&piece.cells).for_each(|cell| self.marks[cell as usize] = 1);
            region.retain(|&cell| std::mem::take(&mut self.marks[cell as usize]) == 0);
            region.extend(piece.origins(&best));
            self.work += region.len() as u64 / 16;
        }
        region
    }

    fn regrow(&mut self, field: &Field, guide: &[u32], root: u32, threshold: i64, noise: u32) -> Vec<u32> {
        let plan = grow::Plan { guide, root, threshold, noise, salt: self.rng.u32(..) };
        let tree = self.grower.tree(field, &mut self.marks, &plan);
        self.work += (self.grower.visits() + 3 * tree.len()) as u64;
        self.trimmer.best_subtree(field, &tree)
    }

    fn grow_greedily(&mut self, start: &[u32]) -> Vec<u32> {
        self.work += 3 * self.field.size as u64;
        grow::greedily(self.field, &mut self.marks, start)
    }

    fn consider<const N: usize>(&mut self, mut cells: Vec<u32>, agenda: &Agenda<N>, polish: bool) -> (i64, Arc<[u32]>) {
        let mut score = self.field.score(&mut cells);
        if polish && self.field.edge > 0 {
            agenda.offer(score, &cells);
            self.work += polish::anneal(self.field, &mut self.marks, &mut cells, &mut self.rng, self.context);
            score = self.field.score(&mut cells);
        }
        if agenda.offer(score, &cells) {
            self.useful_work = self.work;
        }
        let region = (score, cells.into());
        if score >= self.current.0 {
            self.misses = if score > self.current.0 { 0 } else { self.misses };
            self.current.clone_from(&region);
        }
        region
    }
}
