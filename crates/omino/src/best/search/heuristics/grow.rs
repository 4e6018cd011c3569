//! The shortest-path heuristic for Steiner trees (Takahashi and Matsuyama, 1980).
//!
//! A tree is grown by buying the cheapest path to the next cell above the threshold, again and again. The cells of a
//! guide are nearly free, so the tree keeps to it except where a detour is cheaper.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::best::search::instance::{BLOCKED, Instance};
use crate::best::search::params;

/// A cell of a tree. In a list of them, the root is first and parents come before their children.
#[derive(Clone, Copy)]
pub struct TreeCell {
    pub cell: u32,
    /// A place in that list.
    pub parent: u32,
}

/// What to grow.
pub struct Request<'a> {
    pub guide: &'a [u32],
    pub root: u32,
    pub threshold: i64,
    /// Costs outside the guide rise at random by up to this many 256ths.
    pub noise: u32,
    /// Seeds that noise.
    pub salt: u32,
}

impl Request<'_> {
    /// What it costs to pass through a cell.
    #[inline(always)]
    fn cost(&self, cell: u32, weight: i64, in_guide: bool) -> i64 {
        const GOLDEN_RATIO_HASH: u32 = 0x9e37_79b9;
        let shortfall = (self.threshold - weight).max(0);
        if in_guide {
            return shortfall / params::GUIDE_COST_DIVISOR;
        }
        let random_byte = (cell ^ self.salt).wrapping_mul(GOLDEN_RATIO_HASH) >> 24;
        let noise = random_byte * self.noise / 256;
        shortfall + shortfall / 256 * i64::from(noise)
    }
}

/// A cell that the search for paths has met.
#[derive(Clone, Copy)]
struct Visit {
    cell: u32,
    /// The visit before it on its cheapest path.
    previous: u32,
    /// Its place in the tree, once bought.
    place: Option<u32>,
    in_guide: bool,
    /// From the tree.
    distance: i64,
}

/// Nearest first; then heaviest, so that light cells end up as leaves, where they can be trimmed. One integer compares
/// faster than a pair.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority(i128);

impl Priority {
    /// Of a cell of the tree.
    const FIRST: Self = Self(0);

    fn new(distance: i64, weight: i64) -> Self {
        Self(i128::from(distance) << 64 | i128::from(i64::MAX - weight))
    }

    fn distance(self) -> i64 {
        (self.0 >> 64) as i64
    }
}

#[derive(Default)]
pub struct Grower {
    /// A cell's mark is its index here, plus one.
    visits: Vec<Visit>,
    frontier: BinaryHeap<Reverse<(Priority, u32)>>,
    path: Vec<u32>,
}

pub fn most_visits(size: usize) -> usize {
    let if_small = params::SMALL_TREE_VISITS_PER_SIZE * size + params::SMALL_TREE_EXTRA_VISITS;
    let if_large = params::LARGE_TREE_VISITS_PER_SIZE * size + params::LARGE_TREE_EXTRA_VISITS;
    if_small.min(if_large)
}

impl Grower {
    /// How many cells the latest tree looked at.
    pub fn visits(&self) -> usize {
        self.visits.len()
    }

    /// A tree of at least the region's size.
    pub fn grow(&mut self, instance: &Instance, marks: &mut [u32], request: &Request) -> Vec<TreeCell> {
        self.visits.clear();
        self.frontier.clear();
        for &cell in request.guide {
            let visit = self.visit(marks, cell);
            self.visits[visit].in_guide = true;
        }
        let root = self.visit(marks, request.root);
        self.visits[root].distance = 0;
        self.frontier.push(Reverse((Priority::FIRST, root as u32)));

        let mut tree = self.buy_paths(instance, marks, request);
        self.add_fringe(instance, marks, &mut tree);
        for visit in &self.visits {
            marks[visit.cell as usize] = 0;
        }
        tree
    }

    /// Dijkstra's method from the tree, until it is large enough and holds every prize of the guide.
    fn buy_paths(&mut self, instance: &Instance, marks: &mut [u32], request: &Request) -> Vec<TreeCell> {
        let weights = &instance.weights[..];
        let is_prize = |cell: u32| weights[cell as usize] >= request.threshold;
        let wanted_cells = instance.size + params::TREE_SURPLUS.at(instance.size);
        let most_visits = most_visits(instance.size);
        let mut guide_prizes_left = request.guide.iter().filter(|&&cell| is_prize(cell)).count();
        let mut tree = Vec::new();
        while let Some(Reverse((priority, index))) = self.frontier.pop() {
            let here = self.visits[index as usize];
            let distance = priority.distance();
            if distance > here.distance {
                continue;
            }
            if here.place.is_none() && (tree.is_empty() || is_prize(here.cell)) {
                guide_prizes_left -= usize::from(here.in_guide && is_prize(here.cell));
                self.buy(index, &mut tree);
                continue;
            }
            if (guide_prizes_left == 0 && tree.len() >= wanted_cells) || self.visits.len() > most_visits {
                break;
            }
            for cell in instance.neighbours(here.cell) {
                let weight = weights[cell as usize];
                if weight == BLOCKED {
                    continue;
                }
                let next_index = self.visit(marks, cell);
                let next = &mut self.visits[next_index];
                let next_distance = distance + request.cost(cell, weight, next.in_guide);
                if next_distance < next.distance {
                    next.distance = next_distance;
                    next.previous = index;
                    self.frontier.push(Reverse((Priority::new(next_distance, weight), next_index as u32)));
                }
            }
        }
        tree
    }

    /// The index of a cell's visit, which is made if it has none.
    #[inline(always)]
    fn visit(&mut self, marks: &mut [u32], cell: u32) -> usize {
        if marks[cell as usize] == 0 {
            self.visits.push(Visit { cell, previous: u32::MAX, place: None, in_guide: false, distance: i64::MAX });
            marks[cell as usize] = self.visits.len() as u32;
        }
        marks[cell as usize] as usize - 1
    }

    /// Adds the path to a visit to the tree, and starts new paths from each of its cells.
    fn buy(&mut self, mut index: u32, tree: &mut Vec<TreeCell>) {
        while let Some(&Visit { place: None, previous, .. }) = self.visits.get(index as usize) {
            self.path.push(index);
            index = previous;
        }
        let mut parent = self.visits.get(index as usize).and_then(|visit| visit.place).unwrap_or(0);
        while let Some(index) = self.path.pop() {
            let place = tree.len() as u32;
            let visit = &mut self.visits[index as usize];
            visit.place = Some(place);
            visit.distance = 0;
            tree.push(TreeCell { cell: visit.cell, parent });
            self.frontier.push(Reverse((Priority::FIRST, index)));
            parent = place;
        }
    }

    /// Adds the heaviest cells next to the tree, so that trimming has small branches to choose from.
    fn add_fringe(&mut self, instance: &Instance, marks: &mut [u32], tree: &mut Vec<TreeCell>) {
        let weights = &instance.weights[..];
        let wanted_cells = tree.len().max(instance.size) + params::FRINGE.at(instance.size);
        let mut fringe = BinaryHeap::new();
        let mut expanded = 0;
        while tree.len() < wanted_cells {
            while let Some(parent) = tree.get(expanded) {
                for cell in instance.neighbours(parent.cell).filter(|&cell| weights[cell as usize] != BLOCKED) {
                    let index = self.visit(marks, cell);
                    let visit = &mut self.visits[index];
                    if visit.place.is_none() {
                        // From here on, a place only says that the cell is spoken for.
                        visit.place = Some(0);
                        fringe.push((weights[cell as usize], Reverse(expanded as u32), cell));
                    }
                }
                expanded += 1;
            }
            let Some((_, Reverse(parent), cell)) = fringe.pop() else { break };
            tree.push(TreeCell { cell, parent });
        }
    }
}
