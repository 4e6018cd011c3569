//! The best region of a rooted network with few prizes and no limits, exactly (Dreyfus and Wagner, 1971).
//!
//! For each set of prizes, a vertex's *label* is the cost of the cheapest tree that joins them to it: two trees for parts
//! of the set that meet at the vertex, or a tree that reaches a neighbour. No best region needs a label dearer than that
//! of a fixed vertex outside the set, which would serve as well (Hougardy, Silvanus and Vygen, 2017). So each set has
//! labels only near its prizes, and most sets have none. The worst case is `3^prizes` steps a vertex.

use std::cmp::Reverse;

use radix_heap::RadixHeapMap;

use super::network::Network;
use super::params;
use crate::bits::{Bits, ones, row_ones};

const UNREACHED: i64 = i64::MAX;

/// What it costs to join one set of prizes to each vertex, less the cost of that vertex.
///
/// Vertices are numbered along rows, so those with labels come in long runs.
#[derive(Default)]
struct Labels {
    /// In ascending order.
    runs: Vec<Run>,
    costs: Vec<i64>,
}

#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// Where its costs begin.
    offset: u32,
}

impl Labels {
    /// The vertex must be above all those so far.
    fn push(&mut self, vertex: u32, cost: i64) {
        match self.runs.last_mut() {
            Some(run) if run.end == vertex => run.end += 1,
            _ => self.runs.push(Run { start: vertex, end: vertex + 1, offset: self.costs.len() as u32 }),
        }
        self.costs.push(cost);
    }

    fn of(&self, vertex: usize) -> Option<i64> {
        let vertex = vertex as u32;
        let run = self.runs.get(self.runs.partition_point(|run| run.end <= vertex))?;
        (run.start <= vertex).then(|| self.onwards(run, vertex)[0])
    }

    /// The costs from a vertex of a run on.
    fn onwards(&self, run: &Run, vertex: u32) -> &[i64] {
        &self.costs[(run.offset + vertex - run.start) as usize..]
    }
}

pub struct Subsets<'a> {
    network: &'a Network,
    root: usize,
    prizes: Vec<usize>,
    /// What a tree pays for each vertex.
    costs: Vec<i64>,
    /// For each set of prizes.
    labels: Vec<Labels>,
    /// The labels of the set in hand, and the vertices that have one.
    table: Vec<i64>,
    labelled: Bits,
    frontier: RadixHeapMap<Reverse<i64>, u32>,
    /// In visits to a vertex.
    pub work: u64,
}

impl<'a> Subsets<'a> {
    /// `None` if the network has too many prizes, or memory is short.
    pub fn new(network: &'a Network, root: usize, most_prizes: usize) -> Option<Self> {
        let is_prize = |&vertex: &usize| vertex != root && (network.fixed[vertex] || network.totals[vertex].gain > 0);
        let prizes: Vec<usize> = (0..network.len()).filter(is_prize).take(most_prizes + 1).collect();
        let cost = |vertex: usize| if network.fixed[vertex] { 0 } else { (-network.totals[vertex].gain).max(0) };
        if prizes.len() > most_prizes {
            return None;
        }
        Some(Self {
            network,
            root,
            prizes,
            costs: (0..network.len()).map(cost).collect(),
            labels: vec![Labels::default()],
            table: vec![UNREACHED; network.len()],
            labelled: Bits::new(1, network.len()).ok()?,
            frontier: RadixHeapMap::new(),
            work: 0,
        })
    }

    /// `None` if it is stopped, or needs more work or memory than this.
    pub fn solve(&mut self, most_work: u64, most_bytes: usize, should_stop: &dyn Fn() -> bool) -> Option<Vec<u32>> {
        let mut bytes = 0;
        for set in 1..1usize << self.prizes.len() {
            let has_labels = self.meet(set);
            let labels = if has_labels { self.spread(set) } else { Labels::default() };
            bytes += size_of::<Labels>() + size_of_val(&labels.runs[..]) + size_of_val(&labels.costs[..]);
            self.labels.push(labels);
            if self.work > most_work || bytes > most_bytes || (has_labels && should_stop()) {
                return None;
            }
        }

        let fixed = self.fixed_prizes();
        let profit = |set: usize| {
            let gains: i64 = ones((set & !fixed) as u64).map(|bit| self.network.totals[self.prizes[bit]].gain).sum();
            let cost = if set == 0 { 0 } else { self.labels[set].of(self.root)? };
            Some((gains - cost, set))
        };
        let (_, best) = (0..self.labels.len()).filter(|set| set & fixed == fixed).filter_map(profit).max()?;
        Some(self.trace(best))
    }

    fn fixed_prizes(&self) -> usize {
        (0..self.prizes.len()).filter(|&bit| self.network.fixed[self.prizes[bit]]).map(|bit| 1 << bit).sum()
    }

    /// Labels the vertices at which the trees of two parts meet, and says whether there are any.
    fn meet(&mut self, set: usize) -> bool {
        let Self { labels, table, labelled, .. } = self;
        if set.is_power_of_two() {
            let prize = self.prizes[set.trailing_zeros() as usize];
            table[prize] = 0;
            labelled.set_range(0, prize..prize + 1);
            return true;
        }
        let mut steps = 0;
        let mut meetings = 0;
        for part in halves(set) {
            let (one, other) = (&labels[part], &labels[set ^ part]);
            let (mut left, mut right) = (0, 0);
            while let (Some(run), Some(other_run)) = (one.runs.get(left), other.runs.get(right)) {
                let start = run.start.max(other_run.start);
                let shared = start as usize..run.end.min(other_run.end) as usize;
                if !shared.is_empty() {
                    let pairs = one.onwards(run, start).iter().zip(other.onwards(other_run, start));
                    for (label, (cost, other_cost)) in table[shared.clone()].iter_mut().zip(pairs) {
                        *label = (cost + other_cost).min(*label);
                    }
                    meetings += shared.len();
                    labelled.set_range(0, shared);
                }
                left += usize::from(run.end <= other_run.end);
                right += usize::from(other_run.end <= run.end);
            }
            steps += 1 + left + right;
        }
        self.work += (steps + meetings) as u64 / params::MERGED_LABELS_PER_VISIT;
        meetings > 0
    }

    /// Dijkstra's method from all the labels at once, as far as the nearest fixed vertex outside the set.
    fn spread(&mut self, set: usize) -> Labels {
        let outside = ones((self.fixed_prizes() & !set) as u64).map(|bit| self.prizes[bit]);
        let outside: Vec<usize> = outside.chain([self.root]).collect();
        let Self { network, costs, table, labelled, frontier, .. } = self;
        let mut limit = outside.iter().map(|&vertex| table[vertex]).min().unwrap_or(UNREACHED);
        frontier.clear();
        for vertex in row_ones(labelled.row(0)) {
            let onward = table[vertex] + costs[vertex];
            if onward <= limit && network.neighbours(vertex).iter().any(|&other| onward < table[other as usize]) {
                frontier.push(Reverse(onward), vertex as u32);
            }
        }
        while let Some((Reverse(onward), vertex)) = frontier.pop().filter(|&(Reverse(onward), _)| onward <= limit) {
            for &other in network.neighbours(vertex as usize) {
                let index = other as usize;
                if onward < table[index] {
                    labelled.set_range(0, index..index + 1);
                    table[index] = onward;
                    frontier.push(Reverse(onward + costs[index]), other);
                    if network.fixed[index] && outside.contains(&index) {
                        limit = onward;
                    }
                }
            }
        }

        let mut labels = Labels::default();
        for vertex in row_ones(labelled.row(0)) {
            let cost = std::mem::replace(&mut table[vertex], UNREACHED);
            if cost <= limit {
                labels.push(vertex as u32, cost);
            }
            self.work += 1;
        }
        labelled.words.fill(0);
        self.work += labelled.words.len() as u64 / params::MERGED_LABELS_PER_VISIT;
        labels
    }

    fn trace(&self, set: usize) -> Vec<u32> {
        let mut is_inside = vec![false; self.network.len()];
        is_inside[self.root] = true;
        let mut pending = Vec::from_iter((set != 0).then_some((set, self.root)));
        while let Some((set, from)) = pending.pop() {
            let (path, part) = self.path_to_meeting(set, from);
            path.iter().for_each(|&vertex| is_inside[vertex] = true);
            if let Some(part) = part {
                pending.extend([(part, path[0]), (set ^ part, path[0])]);
            }
        }
        (0..self.network.len() as u32).filter(|&vertex| is_inside[vertex as usize]).collect()
    }

    /// The way back to `from` from where the tree of a set divides, and a part that it divides into. A set of one prize
    /// leads to that prize. Steps that cost nothing make ties, so the way is searched for breadth first.
    fn path_to_meeting(&self, set: usize, from: usize) -> (Vec<usize>, Option<usize>) {
        let label_of = |set: usize, vertex: usize| self.labels[set].of(vertex);
        let mut is_seen = vec![false; self.network.len()];
        let mut reached = vec![(from, 0)];
        let mut next = 0;
        let part = loop {
            let (vertex, _) = reached[next];
            let label = label_of(set, vertex);
            let joined = |part: usize| Some(label_of(part, vertex)? + label_of(set ^ part, vertex)?);
            let part = halves(set).find(|&part| joined(part) == label);
            if part.is_some() || (set.is_power_of_two() && vertex == self.prizes[set.trailing_zeros() as usize]) {
                break part;
            }
            for other in self.network.neighbours(vertex).iter().map(|&other| other as usize) {
                let leads_here = label_of(set, other).map(|cost| cost + self.costs[other]) == label;
                if leads_here && !std::mem::replace(&mut is_seen[other], true) {
                    reached.push((other, next));
                }
            }
            next += 1;
        };
        let places = std::iter::successors(Some(next), |&place| (place != 0).then(|| reached[place].1));
        (places.map(|place| reached[place].0).collect(), part)
    }
}

/// One part of each way to divide a set in two.
fn halves(set: usize) -> impl Iterator<Item = usize> {
    let rest = set & (set - 1);
    std::iter::successors(Some(rest), move |&part| Some(part.wrapping_sub(1) & rest)).take_while(|&part| part != 0)
}
