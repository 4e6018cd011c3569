//! A bound on every connected region, by dual ascent (after Wong, 1984) at a threshold `t`.
//!
//! A region's sum is `size * t + Σ(weight - t)`. Each cluster of vertices above `t` is a *terminal* with a prize, and
//! entering a vertex below `t` has a cost. A region that holds a terminal must enter every set of vertices round it,
//! unless it starts inside. So such sets are grown, and paid for out of the terminal's prize and the costs of the arcs
//! into them; neither ever goes below zero. What is left of the prizes bounds the regions that grow from a root.
//! Without a root every prize is spent, and a vertex's *load*, the sum paid for sets that hold it, bounds the regions
//! through it.
//!
//! Small sets go first, which keeps the sets apart and the cost at a few visits a vertex.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use omino_machine::Buffer;

use super::steiner_graph::SteinerGraph;
use super::terminals::{NONE, State, Terminals, UNLIMITED};
use crate::Result;
use crate::best::search::graph::Graph;
use crate::best::search::params;
use crate::best::search::shared::Shared;

const UNREACHED: i64 = i64::MAX;

#[derive(Default)]
pub struct DualAscent {
    /// That of the latest run, which the tables below are about.
    pub threshold: i64,
    /// What is left of the cost of each arc.
    pub reduced_costs: Buffer<i64>,
    /// Each vertex's load, less its own cost.
    pub loads: Buffer<i64>,
    /// Vertices visited, ever.
    pub work: u64,
    terminals: Terminals,
    terminal_of: Buffer<u32>,
    /// From the terminal whose set is growing.
    distances: Buffer<i64>,
    /// That set, in order of distance.
    set: Vec<u32>,
    /// The vertices next to it, with their distances: those that its prize can pay for, and the others.
    frontier: BinaryHeap<Reverse<(i64, u32)>>,
    out_of_reach: Vec<Reverse<(i64, u32)>>,
}

/// How the growth of a set ended.
struct Growth {
    state: State,
    /// How far it got, which is what it pays.
    radius: i64,
    /// How many of the first vertices of the set had their arcs followed.
    settled: usize,
}

impl DualAscent {
    /// Makes room for a graph. This must come before [`run`](Self::run).
    pub fn reserve(&mut self, graph: &impl SteinerGraph) -> Result<()> {
        let grown = |held: usize, needed: usize| (2 * held).clamp(needed + 1, needed + params::MOST_SPARE_ENTRIES);
        if self.reduced_costs.len() < graph.arcs() {
            self.reduced_costs = Buffer::zeroed(grown(self.reduced_costs.len(), graph.arcs()))?;
        }
        let vertices = graph.weights().len();
        if self.distances.len() <= vertices {
            let len = grown(self.distances.len(), vertices);
            self.loads = Buffer::zeroed(len)?;
            self.terminal_of = Buffer::zeroed(len)?;
            self.distances = Buffer::zeroed(len)?;
        }
        Ok(())
    }

    /// Returns the *base*: the graph's offset, `size * threshold` and the unspent prizes. With a vertex's load, it
    /// bounds the regions that grow from that vertex. `None` after `budget` visits, or when time is up.
    pub fn run<const N: usize>(
        &mut self,
        shared: &Shared,
        graph: &Graph<N>,
        threshold: i64,
        budget: u64,
    ) -> Option<i64> {
        self.reset(graph, threshold);
        let unspent = self.ascend(graph, budget, &|| shared.should_stop(), |_, _, _| {})?;
        Some(graph.offset + shared.instance.size as i64 * threshold + unspent)
    }

    /// The same at threshold 0, where each arc costs its toll too. Arcs into prizes must have none.
    pub fn run_with_tolls<const N: usize>(
        &mut self,
        shared: &Shared,
        graph: &Graph<N>,
        tolls: &[[i64; N]],
        budget: u64,
    ) -> Option<i64> {
        self.reset(graph, 0);
        for (cost, toll) in self.reduced_costs.iter_mut().zip(tolls.as_flattened()) {
            *cost += toll;
        }
        Some(graph.offset + self.ascend(graph, budget, &|| shared.should_stop(), |_, _, _| {})?)
    }

    /// For regions of any size, and so at threshold 0. Returns the unspent prizes, unless it is stopped.
    pub fn run_for_any_size(&mut self, graph: &impl SteinerGraph, should_stop: &dyn Fn() -> bool) -> Option<i64> {
        self.run_with_rings(graph, should_stop, |_, _, _| {})
    }

    /// The same, showing each set that is paid for: its vertices nearest first, all distances, and its radius.
    pub fn run_with_rings(
        &mut self,
        graph: &impl SteinerGraph,
        should_stop: &dyn Fn() -> bool,
        show: impl FnMut(&[u32], &[i64], i64),
    ) -> Option<i64> {
        self.reset(graph, 0);
        self.ascend(graph, u64::MAX, should_stop, show)
    }

    fn ascend(
        &mut self,
        graph: &impl SteinerGraph,
        budget: u64,
        should_stop: &dyn Fn() -> bool,
        mut show: impl FnMut(&[u32], &[i64], i64),
    ) -> Option<i64> {
        let mut unspent = self.find_terminals(graph, self.threshold);
        let work_limit = self.work.saturating_add(budget);
        let mut next_check = self.work + params::VISITS_PER_CLOCK_CHECK;
        while let Some(terminal) = self.terminals.pop_smallest() {
            if self.terminals.can_grow(terminal) {
                let growth = self.grow_set(graph, terminal);
                self.pay_for_set(graph, &growth);
                show(&self.set[..growth.settled], &self.distances, growth.radius);
                self.clear_set();
                self.terminals.finish_growth(terminal, growth.state, growth.radius, growth.settled as u32);
                self.work += growth.settled as u64 + 1;
                unspent -= growth.radius;
            }
            if self.work > next_check {
                if self.work > work_limit || should_stop() {
                    return None;
                }
                next_check = self.work + params::VISITS_PER_CLOCK_CHECK;
            }
        }
        Some(unspent)
    }

    /// By how much the bound falls, at least, for the regions that lack a vertex which is `excess` above the threshold.
    pub fn loss_without(&self, vertex: usize, excess: i64) -> i64 {
        excess.min(self.terminals.least_slack(self.terminal_of[vertex]))
    }

    fn reset(&mut self, graph: &impl SteinerGraph, threshold: i64) {
        let costs = &mut self.reduced_costs[..];
        for (vertex, (load, &weight)) in self.loads.iter_mut().zip(graph.weights()).enumerate() {
            let cost = (threshold - weight).max(0);
            costs[graph.arcs_into(vertex)].fill(cost);
            *load = -cost;
        }
        self.threshold = threshold;
        let len = graph.weights().len();
        self.terminal_of[..len].fill(NONE);
        self.distances[..len].fill(UNREACHED);
        // Nothing is nearer than this, so missing links are never followed or paid.
        self.distances[len] = -1;
        self.terminals.clear();
        self.work += len as u64 / params::SETUP_WORK_DIVISOR;
    }

    /// Makes a terminal of each cluster above the threshold and each fixed vertex below it. Returns all their prizes.
    fn find_terminals(&mut self, graph: &impl SteinerGraph, threshold: i64) -> i64 {
        let weights = graph.weights();
        let fixed = graph.fixed();
        let is_prize = |vertex: usize| weights.get(vertex).is_some_and(|&weight| weight > threshold);
        let terminal_of = &mut self.terminal_of[..weights.len()];
        let cluster = &mut self.set;
        let mut total = 0;
        for first in 0..weights.len() {
            if !(is_prize(first) || fixed[first]) || terminal_of[first] != NONE {
                continue;
            }
            let terminal = self.terminals.next_number();
            let mut prize = 0;
            let mut is_fixed = fixed[first];
            terminal_of[first] = terminal;
            cluster.clear();
            cluster.push(first as u32);
            let mut next = 0;
            while is_prize(first) && next < cluster.len() {
                let vertex = cluster[next] as usize;
                prize += weights[vertex] - threshold;
                is_fixed |= fixed[vertex];
                for &other in graph.links(vertex) {
                    if is_prize(other as usize) && terminal_of[other as usize] == NONE {
                        terminal_of[other as usize] = terminal;
                        cluster.push(other);
                    }
                }
                next += 1;
            }
            total += prize;
            let spendable = if is_fixed { UNLIMITED } else { prize };
            let state = if graph.is_root(first) { State::Connected } else { State::Growing };
            let set_size = params::FIRST_SET_FACTOR * (cluster.len() as u32 + 1);
            self.terminals.add(first as u32, spendable, state, set_size);
        }
        cluster.clear();
        self.terminals.sort();
        total
    }

    /// Grows a terminal's set by Dijkstra's method, backwards along the reduced costs.
    #[inline(always)]
    fn grow_set(&mut self, graph: &impl SteinerGraph, terminal: u32) -> Growth {
        let Self { terminals, set, frontier, out_of_reach, .. } = self;
        let costs = &self.reduced_costs[..];
        let distances = &mut self.distances[..];
        let terminal_of = &self.terminal_of[..];
        // The set yields its turn once it is well past the next smallest.
        let mut fair_size = terminals.smallest().map_or(usize::MAX / 2, |(size, _)| size as usize);
        let mut prize = terminals[terminal].prize;
        let start = terminals[terminal].vertex;
        set.push(start);
        distances[start as usize] = 0;

        let mut settled = 0;
        let mut radius = 0;
        let state = loop {
            if settled == set.len() {
                let Some(Reverse((distance, vertex))) = frontier.pop() else {
                    radius = prize;
                    break State::Spent;
                };
                if distance > distances[vertex as usize] {
                    continue;
                }
                set.push(vertex);
                if distance > radius {
                    if radius == 0 {
                        // It always gets to pay something, however large it already is.
                        fair_size = fair_size.max(settled);
                    }
                    radius = distance;
                    if settled > fair_size + fair_size / params::OVERGROWTH_DIVISOR {
                        break State::Growing;
                    }
                }
            }

            let vertex = set[settled] as usize;
            let met = terminal_of[vertex];
            if met != NONE && met != terminal {
                if terminals[met].state == State::Connected {
                    break State::Connected;
                }
                let other = terminals.owner_of(met);
                if other != terminal && terminals.is_active(other) {
                    if !terminals.waits_for(other, terminal) {
                        terminals.set_awaited(terminal, other);
                        break State::Waiting;
                    }
                    prize = terminals.pool(terminal, other, radius);
                    frontier.extend(out_of_reach.extract_if(.., |&mut Reverse((distance, _))| distance < prize));
                }
            }

            settled += 1;
            for (&other, &cost) in graph.links(vertex).iter().zip(&costs[graph.arcs_into(vertex)]) {
                let distance = radius + cost;
                let known = &mut distances[other as usize];
                if distance < *known {
                    *known = distance;
                    if cost == 0 {
                        set.push(other);
                    } else if distance < prize {
                        frontier.push(Reverse((distance, other)));
                    } else {
                        out_of_reach.push(Reverse((distance, other)));
                    }
                }
            }
        };
        Growth { state, radius, settled }
    }

    /// Pays for every set from the terminal out to the radius at once: adds to the loads inside each, and takes from
    /// the costs of the arcs into it.
    #[inline(always)]
    fn pay_for_set(&mut self, graph: &impl SteinerGraph, &Growth { radius, settled, .. }: &Growth) {
        if radius == 0 {
            return;
        }
        let costs = &mut self.reduced_costs[..];
        let loads = &mut self.loads[..];
        let distances = &self.distances[..];
        for &vertex in &self.set[..settled] {
            let vertex = vertex as usize;
            let distance = distances[vertex];
            loads[vertex] += radius - distance;
            for (&other, cost) in graph.links(vertex).iter().zip(&mut costs[graph.arcs_into(vertex)]) {
                *cost -= (distances[other as usize].min(radius) - distance).max(0);
            }
        }
    }

    #[inline(always)]
    fn clear_set(&mut self) {
        let distances = &mut self.distances[..];
        for vertex in self.set.drain(..) {
            distances[vertex as usize] = UNREACHED;
        }
        for Reverse((_, vertex)) in self.out_of_reach.drain(..).chain(self.frontier.drain()) {
            distances[vertex as usize] = UNREACHED;
        }
    }
}
