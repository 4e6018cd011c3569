//! A tree from a root to the prizes, by the shortest-path heuristic, and the part of it that pays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::Network;

const UNREACHED: i64 = i64::MAX;
const OUTSIDE: u32 = u32::MAX;

#[derive(Default)]
pub struct Spanner {
    /// Each vertex of the tree, with the place of its parent. Parents come first.
    tree: Vec<(u32, u32)>,
    /// For each vertex, its place in the tree.
    places: Vec<u32>,
    /// From the tree so far.
    distances: Vec<i64>,
    previous: Vec<u32>,
    frontier: BinaryHeap<Reverse<(i64, u32)>>,
    /// Vertices at the distance in hand, which need no place in the heap.
    level: Vec<u32>,
    /// Vertices visited, ever.
    pub work: u64,
}

impl Spanner {
    /// Joins the nearest terminal to the tree, again and again (Takahashi and Matsuyama, 1980).
    ///
    /// `length` takes an arc, its tail and its head, and gives `None` for one that may not be used.
    pub fn span(
        &mut self,
        network: &Network,
        root: usize,
        is_terminal: impl Fn(usize) -> bool,
        length: impl Fn(usize, usize, usize) -> Option<i64>,
    ) {
        self.places.clear();
        self.places.resize(network.len(), OUTSIDE);
        self.distances.clear();
        self.distances.resize(network.len(), UNREACHED);
        self.previous.resize(network.len(), OUTSIDE);
        self.tree.clear();
        self.add_to_tree(root as u32, 0);

        while let Some(vertex) = self.nearest() {
            let vertex = vertex as usize;
            self.work += 1;
            if self.places[vertex] == OUTSIDE && is_terminal(vertex) {
                self.add_path(vertex as u32);
                continue;
            }
            for arc in network.arcs_into(vertex) {
                let other = network.tails[arc] as usize;
                if self.distances[other] <= self.distances[vertex] {
                    continue;
                }
                let Some(length) = length(network.reverses[arc] as usize, vertex, other) else { continue };
                let distance = self.distances[vertex] + length;
                if distance < self.distances[other] {
                    self.distances[other] = distance;
                    self.previous[other] = vertex as u32;
                    if length == 0 {
                        self.level.push(other as u32);
                    } else {
                        self.frontier.push(Reverse((distance, other as u32)));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn nearest(&mut self) -> Option<u32> {
        if let Some(vertex) = self.level.pop() {
            return Some(vertex);
        }
        loop {
            let Reverse((distance, vertex)) = self.frontier.pop()?;
            if distance == self.distances[vertex as usize] {
                return Some(vertex);
            }
        }
    }

    fn add_to_tree(&mut self, vertex: u32, parent_place: u32) {
        self.places[vertex as usize] = self.tree.len() as u32;
        self.tree.push((vertex, parent_place));
        self.distances[vertex as usize] = 0;
        self.level.push(vertex);
    }

    fn add_path(&mut self, end: u32) {
        let first_place = self.tree.len();
        let mut vertex = end;
        while self.places[vertex as usize] == OUTSIDE {
            self.tree.push((vertex, 0));
            vertex = self.previous[vertex as usize];
        }
        self.tree[first_place..].reverse();
        let mut parent_place = self.places[vertex as usize];
        for place in first_place..self.tree.len() {
            let (vertex, parent) = &mut self.tree[place];
            *parent = parent_place;
            parent_place = place as u32;
            self.places[*vertex as usize] = parent_place;
            self.distances[*vertex as usize] = 0;
            self.level.push(*vertex);
        }
    }

    /// Each arc of the tree, with its head.
    pub fn arcs(&self, network: &Network) -> impl Iterator<Item = (usize, usize)> {
        self.tree.iter().skip(1).filter_map(|&(vertex, parent_place)| {
            let (parent, _) = self.tree[parent_place as usize];
            let arc = network.arcs_into(vertex as usize).find(|&arc| network.tails[arc] == parent)?;
            Some((arc, vertex as usize))
        })
    }

    /// The subtree at the root that holds the fixed vertices and has the greatest weight.
    pub fn prune(&self, network: &Network, weight: impl Fn(usize) -> f64) -> Vec<u32> {
        let own_profit = |&(vertex, _): &(u32, u32)| {
            if network.fixed[vertex as usize] { f64::INFINITY } else { weight(vertex as usize) }
        };
        let mut profits: Vec<f64> = self.tree.iter().map(own_profit).collect();
        for place in (1..self.tree.len()).rev() {
            profits[self.tree[place].1 as usize] += profits[place].max(0.0);
        }
        profits[0] = f64::INFINITY;
        let mut region = Vec::new();
        for (place, &(vertex, parent)) in self.tree.iter().enumerate() {
            if profits[place] > 0.0 && profits[parent as usize] > 0.0 {
                region.push(vertex);
            } else {
                profits[place] = 0.0;
            }
        }
        region
    }
}
