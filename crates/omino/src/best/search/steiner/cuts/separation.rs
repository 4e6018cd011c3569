//! Finds cuts that a fractional tree breaks: sets round a prize into which too little can flow.
//!
//! Prizes are taken in falling order of their shares. One that has been dealt with then serves as a source for the rest
//! (Hao and Orlin, 1994), so most flows are short.

use std::cmp::Reverse;

use super::program::Program;
use crate::best::search::steiner::params;

const NO_ARC: u32 = u32::MAX;

pub struct Separator {
    /// For each arc, what more can flow along it.
    capacities: Vec<f32>,
    /// The arcs whose capacities differ from the solution's.
    changed: Vec<u32>,
    is_source: Vec<bool>,
    /// For each vertex, the latest search that reached it, and its arc towards the target.
    visits: Vec<u32>,
    onward: Vec<u32>,
    visit: u32,
    reached: Vec<u32>,
    /// Vertices visited, ever.
    pub work: u64,
}

impl Separator {
    pub fn new(program: &Program) -> Self {
        let network = program.graph.network;
        Self {
            capacities: (0..network.tails.len()).map(|arc| program.value(arc)).collect(),
            changed: Vec::new(),
            is_source: (0..network.len()).map(|vertex| program.graph.root == Some(vertex)).collect(),
            visits: vec![0; network.len()],
            onward: vec![NO_ARC; network.len()],
            visit: 0,
            reached: Vec::new(),
            work: 0,
        }
    }

    /// Adds cuts to the program.
    pub fn separate(&mut self, program: &mut Program, should_stop: &dyn Fn() -> bool) {
        let is_target = |&vertex: &usize| program.is_prize(vertex) && program.share(vertex) > params::LEAST_VIOLATION;
        let mut targets: Vec<usize> = (0..program.graph.weights.len()).filter(is_target).collect();
        // Shares that differ by less than a violation count as equal.
        let grade = |target: usize| (program.share(target) / params::LEAST_VIOLATION).round() as u32;
        targets.sort_unstable_by_key(|&target| Reverse((grade(target), program.rank(target))));
        for (count, target) in targets.into_iter().enumerate() {
            if count % params::TARGETS_PER_CLOCK_CHECK == 0 && should_stop() {
                break;
            }
            let cuts = self.separate_target(program, target);
            self.is_source[target] = cuts == 0 || self.reached.len() > params::SHARED_CUT_VERTICES;
            for arc in self.changed.drain(..) {
                self.capacities[arc as usize] = program.value(arc as usize);
            }
        }
    }

    /// Returns the number of cuts that it adds.
    fn separate_target(&mut self, program: &mut Program, target: usize) -> usize {
        let network = program.graph.network;
        let enough = program.share(target) - params::LEAST_VIOLATION;
        let mut needed = enough;
        let mut used_roots = Vec::new();
        let mut cuts = 0;
        while needed > 0.0 {
            let root_share = |vertex: usize| {
                let is_free = program.may_be_root(vertex, target) && !used_roots.contains(&vertex);
                if is_free { program.value(program.root_column(vertex)) } else { 0.0 }
            };
            if let Some(source) = self.find_source(program, target, &root_share) {
                let supply = if self.is_source[source] { f32::INFINITY } else { root_share(source) };
                used_roots.push(source);
                needed -= self.augment(program, source, supply);
                continue;
            }

            let is_outside = |&arc: &usize| self.visits[network.tails[arc] as usize] != self.visit;
            let into_set = self.reached.iter().flat_map(|&vertex| network.arcs_into(vertex as usize));
            let arcs: Vec<u32> = into_set.filter(is_outside).map(|arc| arc as u32).collect();
            let prizes: Vec<u32> =
                self.reached.iter().copied().filter(|&vertex| program.is_prize(vertex as usize)).collect();
            let inflow: f32 = arcs.iter().map(|&arc| program.value(arc as usize)).sum();
            if inflow > enough || arcs.len() > params::LONGEST_CUT {
                break;
            }
            program.add_cut(target, &arcs, &prizes, 0);
            cuts += 1;
            if cuts == params::NESTED_CUTS {
                break;
            }
            // The next cut lies further out.
            arcs.iter().for_each(|&arc| self.capacities[arc as usize] = 1.0);
            self.changed.extend(arcs);
        }
        cuts
    }

    /// Breadth first, backwards from the target along arcs with room.
    fn find_source(&mut self, program: &Program, target: usize, root_share: &dyn Fn(usize) -> f32) -> Option<usize> {
        let network = program.graph.network;
        let has_root = program.graph.root.is_some();
        self.visit += 1;
        self.visits[target] = self.visit;
        self.onward[target] = NO_ARC;
        self.reached.clear();
        self.reached.push(target as u32);
        let mut next = 0;
        while let Some(&vertex) = self.reached.get(next) {
            let vertex = vertex as usize;
            if self.is_source[vertex] || (!has_root && root_share(vertex) > params::LEAST_CAPACITY) {
                return Some(vertex);
            }
            for arc in network.arcs_into(vertex) {
                let tail = network.tails[arc] as usize;
                if self.capacities[arc] > params::LEAST_CAPACITY && self.visits[tail] != self.visit {
                    self.visits[tail] = self.visit;
                    self.onward[tail] = arc as u32;
                    self.reached.push(tail as u32);
                }
            }
            self.work += 1;
            next += 1;
        }
        None
    }

    /// Sends what it can from a source to the target, and returns that.
    fn augment(&mut self, program: &Program, source: usize, supply: f32) -> f32 {
        let network = program.graph.network;
        let head_of = |arc: u32| network.tails[network.reverses[arc as usize] as usize] as usize;
        let arc_from = |vertex: usize| Some(self.onward[vertex]).filter(|&arc| arc != NO_ARC);
        let path = || std::iter::successors(arc_from(source), |&arc| arc_from(head_of(arc)));
        let flow = path().map(|arc| self.capacities[arc as usize]).fold(supply, f32::min);
        for arc in path() {
            let reverse = network.reverses[arc as usize];
            self.capacities[arc as usize] -= flow;
            self.capacities[reverse as usize] += flow;
            self.changed.extend([arc, reverse]);
        }
        flow
    }
}
