//! The first cuts of a program: the rings that dual ascent pays for, with what it pays.

use super::program::Program;
use crate::best::search::steiner::params;

pub struct Rings {
    /// For each vertex, what is left of its prize.
    prizes_left: Vec<i64>,
    most_entries: usize,
    /// With no root, the greatest prize. The rings round it are the longest, and bound nothing if it is the root.
    likely_root: Option<u32>,
    /// Of the set in hand.
    arcs: Vec<u32>,
    prizes: Vec<u32>,
}

impl Rings {
    pub fn new(program: &Program, most_entries: usize) -> Self {
        let graph = program.graph;
        let prize = |(&weight, &is_fixed): (&i64, &bool)| if is_fixed { i64::MAX } else { weight.max(0) };
        let prizes_left = graph.weights.iter().zip(&graph.network.fixed).map(prize).collect();
        let greatest = (0..graph.weights.len()).max_by_key(|&vertex| program.rank(vertex));
        let likely_root = greatest.filter(|_| graph.root.is_none()).map(|vertex| vertex as u32);
        Self { prizes_left, most_entries, likely_root, arcs: Vec::new(), prizes: Vec::new() }
    }

    pub fn is_full(&self, program: &Program) -> bool {
        program.entries() > self.most_entries
    }

    /// Takes a set in order of distance, which was grown to `radius`. It has a ring at each distance.
    pub fn add(&mut self, program: &mut Program, set: &[u32], distances: &[i64], radius: i64) {
        let network = program.graph.network;
        let distance_of = |vertex: u32| distances[vertex as usize].min(radius);
        self.arcs.clear();
        self.prizes.clear();
        let mut levels = set.chunk_by(|&one, &other| distance_of(one) == distance_of(other)).peekable();
        while let Some(level) = levels.next().filter(|_| !self.is_full(program)) {
            let distance = distance_of(level[0]);
            if self.likely_root.is_some_and(|root| level.contains(&root)) {
                return;
            }
            let width = levels.peek().map_or(radius, |next| distance_of(next[0])) - distance;
            self.prizes.extend(level.iter().filter(|&&vertex| program.is_prize(vertex as usize)));
            self.arcs.extend(level.iter().flat_map(|&vertex| network.arcs_into(vertex as usize)).map(|arc| arc as u32));
            self.arcs.retain(|&arc| distance_of(network.tails[arc as usize]) > distance);
            if self.arcs.len() > params::LONGEST_CUT {
                return;
            }
            self.charge(program, width);
        }
    }

    /// The prizes of the highest rank pay first.
    fn charge(&mut self, program: &mut Program, mut width: i64) {
        while width > 0 {
            let solvent = self.prizes.iter().map(|&prize| prize as usize).filter(|&prize| self.prizes_left[prize] > 0);
            let Some(target) = solvent.max_by_key(|&prize| program.rank(prize)) else { return };
            let payment = width.min(self.prizes_left[target]);
            program.add_cut(target, &self.arcs, &self.prizes, payment);
            self.prizes_left[target] -= payment;
            width -= payment;
        }
    }
}
