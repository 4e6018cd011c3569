//! Shortest paths from a vertex along the reduced costs of an ascent, and the part of their tree that pays.
//!
//! A region that holds a vertex scores at most the bound less that vertex's distance. The part that pays, the
//! *support*, is roughly the region that the bound has in mind: its size says which way to move the threshold.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::dual_ascent::DualAscent;
use super::steiner_graph::SteinerGraph;

const UNREACHED: i64 = i64::MAX;
/// The profit of a branch that holds a fixed vertex, which outweighs every cost on the way to it.
const FIXED_PROFIT: i64 = 1 << 60;

#[derive(Default)]
pub struct ShortestPaths {
    /// `i64::MAX` where not reached.
    pub distances: Vec<i64>,
    /// Its top vertex comes first.
    pub support: Vec<u32>,
    /// In order of distance, so parents come first.
    tree: Vec<Branch>,
    /// Distances, vertices, and their parents' places in the tree.
    frontier: BinaryHeap<Reverse<(i64, u32, u32)>>,
}

/// A vertex of the tree, with all that lies below it.
struct Branch {
    vertex: u32,
    /// A place in the tree.
    parent: u32,
    /// The most that the vertex and a connected part below it have above the threshold.
    profit: i64,
    in_support: bool,
}

impl Branch {
    fn new(vertex: u32, parent: u32) -> Self {
        Self { vertex, parent, profit: 0, in_support: false }
    }
}

impl ShortestPaths {
    /// Finds every vertex at a distance of up to `farthest` from `root`, and the support.
    pub fn find_within(&mut self, graph: &impl SteinerGraph, ascent: &DualAscent, root: u32, farthest: i64) {
        self.grow_tree(graph, ascent, root, farthest, usize::MAX);
        self.choose_support(0);
    }

    /// Finds the support among the `count` vertices nearest to `root`.
    pub fn find_nearest(&mut self, graph: &impl SteinerGraph, ascent: &DualAscent, root: u32, count: usize) {
        self.grow_tree(graph, ascent, root, i64::MAX, count);
        self.choose_support(0);
    }

    /// Makes the support the branch that pays best, wherever it is in the whole tree from `root`.
    pub fn find_richest_branch(&mut self, graph: &impl SteinerGraph, ascent: &DualAscent, root: u32) {
        self.grow_tree(graph, ascent, root, i64::MAX, usize::MAX);
        let richest = (0..self.tree.len()).max_by_key(|&place| self.tree[place].profit);
        self.choose_support(richest.unwrap_or(0));
    }

    /// Dijkstra's method, which goes no further than `farthest` and stops at `count` vertices.
    fn grow_tree(&mut self, graph: &impl SteinerGraph, ascent: &DualAscent, root: u32, farthest: i64, count: usize) {
        let Self { distances, tree, frontier, .. } = self;
        let costs = &ascent.reduced_costs[..];
        distances.clear();
        distances.resize(graph.weights().len(), UNREACHED);
        distances[root as usize] = 0;
        frontier.clear();
        tree.clear();
        tree.push(Branch::new(root, 0));

        let mut settled = 0;
        while settled < count {
            if settled == tree.len() {
                let Some(Reverse((distance, vertex, parent))) = frontier.pop() else { break };
                if distance == distances[vertex as usize] {
                    tree.push(Branch::new(vertex, parent));
                }
                continue;
            }
            let vertex = tree[settled].vertex as usize;
            let excess = graph.weights()[vertex] - ascent.threshold;
            tree[settled].profit = if graph.fixed()[vertex] { FIXED_PROFIT } else { excess };
            for (link, &other) in graph.links(vertex).iter().enumerate() {
                let Some(&known) = distances.get(other as usize) else { continue };
                let cost = costs[graph.arc_out(vertex, link)];
                let distance = distances[vertex] + cost;
                if distance < known && distance <= farthest {
                    distances[other as usize] = distance;
                    if cost == 0 {
                        tree.push(Branch::new(other, settled as u32));
                    } else {
                        frontier.push(Reverse((distance, other, settled as u32)));
                    }
                }
            }
            settled += 1;
        }
        tree.truncate(settled);

        for place in (1..settled).rev() {
            let Branch { profit, parent, .. } = tree[place];
            let parent = &mut tree[parent as usize];
            parent.profit = (parent.profit + profit.max(0)).min(FIXED_PROFIT);
        }
    }

    /// Takes the branch at `top`, and below it every branch that makes a profit.
    fn choose_support(&mut self, top: usize) {
        self.support.clear();
        for place in top..self.tree.len() {
            let Branch { vertex, parent, profit, .. } = self.tree[place];
            if place == top || (profit > 0 && self.tree[parent as usize].in_support) {
                self.tree[place].in_support = true;
                self.support.push(vertex);
            }
        }
    }
}
