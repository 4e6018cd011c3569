//! The cells that a part of the search still allows, numbered from 0 as vertices with `N` links each.
//!
//! The *regions of a graph* are those that lie in it, hold all its fixed vertices, and have a score in its range.

use std::collections::VecDeque;

use super::instance::Instance;
use super::params;

#[derive(Default)]
pub struct Graph<const N: usize> {
    /// Each vertex's cell in the instance.
    pub cells: Vec<u32>,
    /// In the order of the instance's steps. A missing link is `len()`, so that tables can keep a harmless last entry.
    pub links: Vec<[u32; N]>,
    /// No region scores more than the sum of these over its vertices, plus `offset`.
    pub weights: Vec<i64>,
    pub offset: i64,
    /// Vertices that every region holds.
    pub fixed: Vec<bool>,
    /// The fixed vertices among this many first ones are roots. A node's graph has one at most, and a layer's many.
    pub roots: usize,
    /// For each vertex, a bound on the regions that hold it. Empty if there are roots.
    pub vertex_bounds: Vec<i64>,
    /// The weight that flows from each vertex to the right and downwards: see `bound::flows`. Empty without
    /// an edge cost.
    pub flows: Vec<[i64; 2]>,
    /// How many parts of the edge cost may flow.
    pub flowing_parts: i64,
    pub scores: Scores,
}

/// The range of the scores that a part of the search answers for. Regions outside it are another part's.
#[derive(Clone, Copy)]
pub struct Scores {
    pub least: i64,
    pub most: i64,
}

impl Default for Scores {
    fn default() -> Self {
        Self { least: i64::MIN, most: i64::MAX }
    }
}

impl Scores {
    pub fn contains(self, score: i64) -> bool {
        (self.least..=self.most).contains(&score)
    }

    /// The least of them that is still of interest.
    pub fn floor(self, cutoff: i64) -> i64 {
        cutoff.max(self.least)
    }
}

/// Scratch for [`Graph::subgraph`]. It is blank between calls, so a small part of a large graph costs little.
#[derive(Default)]
pub struct Renumbering(Vec<u32>);

impl<const N: usize> Graph<N> {
    /// Memory for a vertex while it is worked on: two graphs, and the tables of the ascent and the shortest paths.
    pub const WORKING_BYTES: usize = 200 + 20 * N;

    /// `cells` must be in ascending order.
    pub fn new(instance: &Instance, cells: Vec<u32>) -> Self {
        let len = cells.len();
        Self {
            weights: cells.iter().map(|&cell| instance.weight(cell)).collect(),
            links: links_of(&cells, &instance.steps),
            cells,
            offset: 0,
            fixed: vec![false; len],
            roots: 0,
            vertex_bounds: vec![i64::MAX; len],
            flows: if instance.edge_cost == 0 { Vec::new() } else { vec![[0; 2]; len] },
            flowing_parts: params::FIRST_FLOWING_PARTS,
            scores: Scores::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        const OVERHEAD: usize = 256;
        let per_vertex = size_of::<u32>() + size_of::<[u32; N]>() + 2 * size_of::<i64>() + size_of::<bool>();
        self.len() * per_vertex + size_of_val(&self.flows[..]) + OVERHEAD
    }

    #[inline(always)]
    pub fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.links[vertex as usize].into_iter().filter(|&other| other as usize != self.len())
    }

    pub fn cells_of(&self, vertices: &[u32]) -> Vec<u32> {
        pick(&self.cells, vertices)
    }

    /// The graph of these vertices, in this order, of which the first `roots` are roots.
    pub fn subgraph(&self, vertices: &[u32], roots: usize, renumbering: &mut Renumbering) -> Self {
        const ABSENT: u32 = u32::MAX;
        let numbers = &mut renumbering.0;
        numbers.resize(numbers.len().max(self.len() + 1), ABSENT);
        for (&vertex, number) in vertices.iter().zip(0..) {
            numbers[vertex as usize] = number;
        }
        let missing = vertices.len() as u32;
        let relink = |&vertex: &u32| self.links[vertex as usize].map(|other| numbers[other as usize].min(missing));
        let links = vertices.iter().map(relink).collect();
        for &vertex in vertices {
            numbers[vertex as usize] = ABSENT;
        }

        let mut fixed = pick(&self.fixed, vertices);
        fixed[..roots].fill(true);
        Self {
            cells: pick(&self.cells, vertices),
            links,
            weights: pick(&self.weights, vertices),
            offset: self.offset,
            fixed,
            roots,
            vertex_bounds: if roots == 0 { pick(&self.vertex_bounds, vertices) } else { Vec::new() },
            flows: if self.flows.is_empty() { Vec::new() } else { pick(&self.flows, vertices) },
            flowing_parts: self.flowing_parts,
            scores: self.scores,
        }
    }

    /// The connected sets of at least `size` allowed vertices.
    pub fn components(&self, allowed: Vec<bool>, size: usize) -> Vec<Vec<u32>> {
        let mut unvisited = allowed;
        let mut visit = |vertex: u32| std::mem::take(&mut unvisited[vertex as usize]);
        let mut components = Vec::new();
        let mut component = Vec::new();
        for first in 0..self.len() as u32 {
            if !visit(first) {
                continue;
            }
            component.clear();
            component.push(first);
            let mut next = 0;
            while let Some(&vertex) = component.get(next) {
                component.extend(self.neighbours(vertex).filter(|&other| visit(other)));
                next += 1;
            }
            if component.len() >= size {
                components.push(std::mem::take(&mut component));
            }
        }
        components
    }

    /// The allowed vertices that a region of `size` can reach from `root`, nearest first. The region also holds
    /// `newly_fixed` and every fixed vertex; `None` if there is no such region.
    pub fn within_reach(
        &self,
        root: u32,
        newly_fixed: Option<u32>,
        allowed: Vec<bool>,
        size: usize,
    ) -> Option<Vec<u32>> {
        let is_fixed = |vertex: u32| self.fixed[vertex as usize] || Some(vertex) == newly_fixed;
        let fixed = self.fixed.iter().filter(|&&fixed| fixed).count() + usize::from(newly_fixed.is_some());
        let spare_cells = size.checked_sub(fixed)?;
        let mut unvisited = allowed;
        let mut visit = |vertex: u32| std::mem::take(&mut unvisited[vertex as usize]);
        if !visit(root) {
            return None;
        }

        // Breadth first, where only the vertices that are not fixed use up the spare cells.
        let mut queue = VecDeque::from([(root, 0)]);
        let mut reached = Vec::new();
        let mut fixed_reached = 0;
        while let Some((vertex, used)) = queue.pop_front() {
            reached.push(vertex);
            fixed_reached += usize::from(is_fixed(vertex));
            for other in self.neighbours(vertex) {
                if is_fixed(other) {
                    if visit(other) {
                        queue.push_front((other, used));
                    }
                } else if used < spare_cells && visit(other) {
                    queue.push_back((other, used + 1));
                }
            }
        }
        (fixed_reached == fixed && reached.len() >= size).then_some(reached)
    }
}

/// The links among cells in ascending order, whose neighbours are `steps` away.
pub fn links_of<const N: usize>(cells: &[u32], steps: &[usize]) -> Vec<[u32; N]> {
    let len = cells.len();
    let mut links = vec![[len as u32; N]; len];
    for forward in (0..N).step_by(2) {
        let backward = forward + 1;
        let mut other = 0;
        for (vertex, &cell) in cells.iter().enumerate() {
            let wanted = cell + steps[forward] as u32;
            while other + 1 < len && cells[other] < wanted {
                other += 1;
            }
            if cells[other] == wanted {
                links[vertex][forward] = other as u32;
                links[other][backward] = vertex as u32;
            }
        }
    }
    links
}

/// The vertices that are marked, in ascending order.
pub fn marked_vertices(marks: &[bool]) -> Vec<u32> {
    (0..marks.len() as u32).filter(|&vertex| marks[vertex as usize]).collect()
}

fn pick<T: Copy>(items: &[T], vertices: &[u32]) -> Vec<T> {
    vertices.iter().map(|&vertex| items[vertex as usize]).collect()
}
