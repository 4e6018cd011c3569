//! A bound on every connected region, by dual ascent (after Wong, 1984) at a threshold `t`.
//!
//! A region's sum is `size * t + Σ(weight - t)`. Each cluster of nodes above `t` is a *terminal* with a prize, and
//! entering a node below `t` has a cost. A region that holds a terminal must enter every set of nodes round it, unless
//! it starts inside. So such sets are grown, and paid for out of the terminal's prize and the costs of the arcs into
//! them; neither ever goes below zero. What is left of the prizes bounds the regions that grow from a root. Without a
//! root every prize is spent, and a node's *load*, the sum paid for sets that hold it, bounds the regions through it.
//!
//! Small sets go first, which keeps the sets apart and the cost at a few visits a node.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use omino_machine::Buffer;

use super::graph::Graph;
use crate::Result;
use crate::control::Context;

/// The prize of a terminal that is forced.
const UNLIMITED: i64 = 1 << 61;
const NONE: u32 = u32::MAX;
const FAR: i64 = i64::MAX;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Growing,
    /// Its set holds another live terminal, which grows first.
    Waiting,
    Spent,
    /// A root reaches it at no cost.
    Connected,
}

#[derive(Clone, Copy)]
struct Terminal {
    prize: i64,
    /// The least that its prize has been.
    slack: i64,
    node: u32,
    /// Terminals that wait for each other pool their prizes with an owner.
    owner: u32,
    awaited: u32,
    first_waiter: u32,
    next_waiter: u32,
    state: State,
}

#[derive(Default)]
pub struct Ascent<const N: usize> {
    /// What is left of the cost of entering each node from each of its links.
    pub costs: Buffer<[i64; N]>,
    /// Each node's load, less its own cost.
    pub loads: Buffer<i64>,
    /// Nodes visited, ever.
    pub work: u64,
    terminal_of: Buffer<u32>,
    distances: Buffer<i64>,
    terminals: Vec<Terminal>,
    /// Terminals by the size of their sets: those not yet grown, smallest last, and those put back.
    fresh: Vec<(u32, u32)>,
    again: BinaryHeap<Reverse<(u32, u32)>>,
    /// The set in order of distance; nodes next to it; and those further than the prize goes.
    set: Vec<u32>,
    near: BinaryHeap<Reverse<(i64, u32)>>,
    beyond: Vec<Reverse<(i64, u32)>>,
}

impl<const N: usize> Ascent<N> {
    pub fn reserve(&mut self, nodes: usize) -> Result<()> {
        if self.distances.len() <= nodes {
            let len = (nodes + 1).max(2 * self.distances.len()).min(nodes + (1 << 16));
            (self.costs, self.loads) = (Buffer::zeroed(len)?, Buffer::zeroed(len)?);
            (self.terminal_of, self.distances) = (Buffer::zeroed(len)?, Buffer::zeroed(len)?);
        }
        Ok(())
    }

    /// Returns `size * threshold` plus the unspent prizes, or `None` after `budget` visits or when time is up.
    pub fn run(
        &mut self,
        graph: &Graph<N>,
        size: usize,
        threshold: i64,
        budget: u64,
        context: &Context,
    ) -> Option<i64> {
        let mut bound = graph.offset + size as i64 * threshold + self.find_terminals(graph, threshold);
        let (last, mut next_look) = (self.work + budget, self.work + (1 << 14));
        while let Some((_, terminal)) = self.take_smallest() {
            let Terminal { state, owner, .. } = self.terminals[terminal as usize];
            if state == State::Growing && owner == terminal {
                bound -= self.grow(graph, terminal);
            }
            if self.work > next_look {
                if self.work > last || context.should_stop() {
                    return None;
                }
                next_look = self.work + (1 << 14);
            }
        }
        Some(bound)
    }

    /// By how much the bound falls, at least, for the regions that lack a node of this weight above the threshold.
    pub fn loss_without(&self, node: usize, excess: i64) -> i64 {
        let owner = |&terminal: &u32| Some(self.terminals[terminal as usize].owner).filter(|&owner| owner != terminal);
        let pools = std::iter::successors(Some(self.terminal_of[node]), owner);
        pools.fold(excess, |loss, terminal| loss.min(self.terminals[terminal as usize].slack))
    }

    /// Resets the tables and returns the sum of the prizes.
    fn find_terminals(&mut self, graph: &Graph<N>, threshold: i64) -> i64 {
        let (len, weights) = (graph.len(), &graph.weights[..]);
        for ((costs, load), &weight) in self.costs.iter_mut().zip(self.loads.iter_mut()).zip(weights) {
            *load = (weight - threshold).min(0);
            *costs = [-*load; N];
        }
        let terminal_of = &mut self.terminal_of[..len];
        terminal_of.fill(NONE);
        self.distances[..len].fill(FAR);
        // Nothing is nearer than this, so missing links are never followed or paid.
        self.distances[len] = -1;
        self.terminals.clear();
        self.fresh.clear();
        self.again.clear();
        self.work += len as u64 / 4;
        let mut total = 0;
        for first in 0..len {
            if (weights[first] <= threshold && !graph.forced[first]) || terminal_of[first] != NONE {
                continue;
            }
            let (terminal, mut prize, mut is_forced, mut next) =
                (self.terminals.len() as u32, 0, graph.forced[first], 0);
            terminal_of[first] = terminal;
            self.set.splice(.., [first as u32]);
            while let Some(&node) = self.set.get(next).filter(|_| weights[first] > threshold) {
                prize += weights[node as usize] - threshold;
                is_forced |= graph.forced[node as usize];
                for other in graph.links[node as usize] {
                    if weights.get(other as usize).is_some_and(|&weight| weight > threshold)
                        && terminal_of[other as usize] == NONE
                    {
                        terminal_of[other as usize] = terminal;
                        self.set.push(other);
                    }
                }
                next += 1;
            }
            total += prize;
            let prize = if is_forced { UNLIMITED } else { prize };
            let state = if first < graph.roots { State::Connected } else { State::Growing };
            let (node, owner, slack) = (first as u32, terminal, prize);
            self.terminals.push(Terminal {
                prize,
                slack,
                node,
                owner,
                awaited: NONE,
                first_waiter: NONE,
                next_waiter: NONE,
                state,
            });
            self.fresh.push((2 * self.set.len() as u32 + 2, terminal));
        }
        self.fresh.reverse();
        self.fresh.sort_by_key(|&(size, _)| Reverse(size));
        total
    }

    fn smallest(&self) -> Option<(u32, u32)> {
        self.fresh.last().copied().into_iter().chain(self.again.peek().map(|again| again.0)).min()
    }

    fn take_smallest(&mut self) -> Option<(u32, u32)> {
        let smallest = self.smallest()?;
        self.fresh.pop_if(|&mut fresh| fresh == smallest).or_else(|| self.again.pop().map(|again| again.0))
    }

    /// Grows a terminal's set by Dijkstra's method, backwards along what is left of the costs, and returns the radius.
    fn grow(&mut self, graph: &Graph<N>, terminal: u32) -> i64 {
        let mut fair_size = self.smallest().map_or(usize::MAX / 2, |(size, _)| size as usize);
        let Self { terminals, set, near, beyond, .. } = self;
        let (costs, distances, terminal_of) = (&mut self.costs[..], &mut self.distances[..], &self.terminal_of[..]);
        let Terminal { node: start, mut prize, .. } = terminals[terminal as usize];
        set.splice(.., [start]);
        distances[start as usize] = 0;
        let (mut settled, mut radius) = (0, 0);
        let state = loop {
            if settled == set.len() {
                let Some(Reverse((distance, node))) = near.pop() else {
                    radius = prize;
                    break State::Spent;
                };
                if distance > distances[node as usize] {
                    continue;
                }
                set.push(node);
                if distance > radius {
                    fair_size = if radius == 0 { fair_size.max(settled) } else { fair_size };
                    radius = distance;
                    if settled > fair_size + fair_size / 4 {
                        break State::Growing;
                    }
                }
            }
            let node = set[settled] as usize;
            if terminal_of[node] != NONE && terminal_of[node] != terminal {
                if terminals[terminal_of[node] as usize].state == State::Connected {
                    break State::Connected;
                }
                let other = owner_of(terminals, terminal_of[node]);
                if other != terminal && matches!(terminals[other as usize].state, State::Growing | State::Waiting) {
                    if !waits_for(terminals, other, terminal) {
                        terminals[terminal as usize].awaited = other;
                        break State::Waiting;
                    }
                    prize = pool(terminals, terminal, other, radius);
                    near.extend(beyond.extract_if(.., |&mut Reverse((distance, _))| distance < prize));
                }
            }
            settled += 1;
            for (&other, &cost) in graph.links[node].iter().zip(&costs[node]) {
                let (distance, known) = (radius + cost, &mut distances[other as usize]);
                if distance < *known {
                    match cost {
                        0 => set.push(other),
                        _ if distance < prize => near.push(Reverse((distance, other))),
                        _ => beyond.push(Reverse((distance, other))),
                    }
                    *known = distance;
                }
            }
        };
        if radius > 0 {
            let loads = &mut self.loads[..];
            for &node in &set[..settled] {
                let distance = distances[node as usize];
                loads[node as usize] += radius - distance;
                for (&other, cost) in graph.links[node as usize].iter().zip(&mut costs[node as usize]) {
                    *cost -= (distances[other as usize].min(radius) - distance).max(0);
                }
            }
        }
        for node in set.drain(..).chain(beyond.drain(..).chain(near.drain()).map(|Reverse((_, node))| node)) {
            distances[node as usize] = FAR;
        }
        self.work += settled as u64 + 1;
        self.finish(terminal, state, radius, settled as u32);
        radius
    }

    fn finish(&mut self, index: u32, state: State, paid: i64, size: u32) {
        let terminal = &mut self.terminals[index as usize];
        terminal.prize -= paid;
        (terminal.state, terminal.slack) = (state, terminal.slack.min(terminal.prize));
        let Terminal { awaited, first_waiter: mut waiter, .. } = *terminal;
        match state {
            State::Growing => self.again.push(Reverse((size, index))),
            State::Waiting => add_waiter(&mut self.terminals, awaited, index),
            State::Spent | State::Connected => {
                while let Some(terminal) = self.terminals.get_mut(waiter as usize) {
                    if terminal.owner == waiter {
                        terminal.state = State::Growing;
                        self.again.push(Reverse((size, waiter)));
                    }
                    waiter = terminal.next_waiter;
                }
            }
        }
    }
}

fn owner_of(terminals: &[Terminal], mut terminal: u32) -> u32 {
    while terminals[terminal as usize].owner != terminal {
        terminal = terminals[terminal as usize].owner;
    }
    terminal
}

fn waits_for(terminals: &[Terminal], mut waiter: u32, awaited: u32) -> bool {
    while terminals[waiter as usize].state == State::Waiting {
        waiter = owner_of(terminals, terminals[waiter as usize].awaited);
    }
    waiter == awaited
}

fn add_waiter(terminals: &mut [Terminal], awaited: u32, waiter: u32) {
    terminals[waiter as usize].next_waiter = std::mem::replace(&mut terminals[awaited as usize].first_waiter, waiter);
}

/// Gives `owner`, which has grown to `radius`, the prize and the waiters of `other`. Returns the joint prize.
fn pool(terminals: &mut [Terminal], owner: u32, other: u32, radius: i64) -> i64 {
    let Terminal { prize, first_waiter: mut waiter, .. } = terminals[other as usize];
    terminals[other as usize].owner = owner;
    while let Some(&Terminal { next_waiter, owner: its_owner, .. }) = terminals.get(waiter as usize) {
        if its_owner == waiter {
            add_waiter(terminals, owner, waiter);
        }
        waiter = next_waiter;
    }
    let terminal = &mut terminals[owner as usize];
    terminal.slack = terminal.slack.min(terminal.prize - radius);
    terminal.prize = (terminal.prize + prize).min(UNLIMITED);
    terminal.prize
}
