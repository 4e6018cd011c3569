//! The best placement of any of many small shapes, by adding shifted rows.
//!
//! The shapes form a tree of shared prefixes. It is walked once for each tile of 64 anchors: a node adds one shifted
//! row of weights to its parent's sums, in the narrowest lanes that cannot overflow. A subtree is skipped when no lane
//! could win even if every cell to come were the heaviest nearby. At worst this costs cells x nodes / lanes.

use std::ops::Range;

use omino_machine::{bands, dispatch};

use super::weights::Lane;
use super::{Found, Problem, perimeter};

const TILE: usize = 64;
/// Rows of anchors whose weights are converted at a time, to stay in cache.
const STRIP: usize = 24;

/// Cells as rows down and columns across from an anchor, which is the first of them and is in their top row.
pub type Offsets = Vec<[isize; 2]>;

struct Node {
    offset: [isize; 2],
    /// Cells before this one.
    depth: usize,
    /// The first node after this one's subtree.
    skip: usize,
    /// The least perimeter of the shapes below.
    perimeter: i64,
}

/// Shapes of one size, in preorder.
pub struct Tree {
    nodes: Vec<Node>,
    size: usize,
}

impl Tree {
    pub fn new(size: usize, shapes: impl Iterator<Item = Offsets>) -> Self {
        let (mut nodes, mut path) = (Vec::<Node>::new(), Vec::<usize>::new());
        for mut shape in shapes {
            path.truncate(path.iter().zip(&shape).take_while(|&(&node, &offset)| nodes[node].offset == offset).count());
            for &offset in &shape[path.len()..] {
                nodes.push(Node { offset, depth: path.len(), skip: 0, perimeter: i64::MAX });
                path.push(nodes.len() - 1);
            }
            shape.sort_unstable();
            let (perimeter, skip) = (perimeter(&shape) as i64, nodes.len());
            for &node in &path {
                (nodes[node].skip, nodes[node].perimeter) = (skip, nodes[node].perimeter.min(perimeter));
            }
        }
        Self { nodes, size }
    }

    /// The cells of the shape that ends at `leaf`, placed at an anchor.
    fn place(&self, leaf: usize, [row, col]: [usize; 2]) -> Vec<[usize; 2]> {
        let path = self.nodes[..=leaf].iter().filter(|node| node.skip > leaf);
        path.map(|node| [row.wrapping_add_signed(node.offset[0]), col.wrapping_add_signed(node.offset[1])]).collect()
    }

    fn reach(&self, axis: usize) -> usize {
        self.nodes.iter().map(|node| node.offset[axis].unsigned_abs()).max().unwrap_or(0)
    }
}

/// Weights need this headroom: a blocked cell outweighs a whole shape, and a shape can be all blocked cells.
pub fn headroom(size: usize) -> f64 {
    (size * (size + 1)) as f64
}

pub fn scan(problem: &Problem, tree: &Tree) -> Option<Found> {
    let Problem { terrain, weights, context } = problem;
    let widest = headroom(tree.size) * weights.top.max(1) as f64;
    let scan_band = match widest {
        _ if widest < i16::MAX.into() => scan_band::<i16>,
        _ if widest < i32::MAX.into() => scan_band::<i32>,
        _ => scan_band::<i64>,
    };
    let threads = context.control.threads_for((terrain.rows * terrain.cols).saturating_mul(tree.nodes.len()) / 16);
    let results = context.parallel(threads, bands(terrain.rows, threads), |rows| scan_band(problem, tree, rows));
    let finished = results.iter().all(|&(_, finished)| finished);
    let best = results.into_iter().filter_map(|(best, _)| best).min_by_key(|best| -best.score)?;
    let bound =
        if finished { best.score } else { tree.size as i64 * weights.top - tree.nodes[0].perimeter * weights.edge };
    Some(Found { cells: tree.place(best.leaf, best.anchor), bound, finished })
}

#[derive(Clone, Copy)]
struct Placement {
    score: i64,
    leaf: usize,
    anchor: [usize; 2],
}

/// The first best placement anchored in `rows`, and whether all of them were tried.
fn scan_band<L: Lane>(problem: &Problem, tree: &Tree, rows: Range<usize>) -> (Option<Placement>, bool) {
    let Problem { terrain, weights, context } = problem;
    let (level, below, margin) = (context.control.level(), tree.reach(0), tree.reach(1));
    let stride = terrain.cols.next_multiple_of(TILE) + 2 * margin;
    let blocked = L::truncate(-(tree.size as i64) * weights.top - 1);
    let mut strip = vec![blocked; (STRIP.min(rows.len()) + below) * stride];
    let mut walk =
        Walk { tree, stride, edge: weights.edge, sums: vec![[L::default(); TILE]; tree.size + 1], best: None };
    for first in rows.clone().step_by(STRIP) {
        for (row, out) in (first..).zip(strip.chunks_exact_mut(stride)) {
            if row < terrain.rows {
                weights.write_row(terrain, row, &mut out[margin..], blocked, level);
            } else {
                out.fill(blocked);
            }
        }
        let heaviest = dispatch!(level, _simd => strip.iter().fold(L::default(), |most, &weight| most.max(weight)));
        for row in first..rows.end.min(first + STRIP) {
            if row % 4 == 0 && walk.best.is_some() && context.should_stop() {
                return (walk.best, false);
            }
            dispatch!(level, _simd => {
                for col in (0..terrain.cols).step_by(TILE) {
                    walk.tile(&strip, (row - first) * stride + margin + col, [row, col], heaviest.wrapping_i64());
                }
            });
        }
    }
    (walk.best, true)
}

struct Walk<'a, L> {
    tree: &'a Tree,
    stride: usize,
    edge: i64,
    /// The sums of the first `depth` cells of the current path.
    sums: Vec<[L; TILE]>,
    best: Option<Placement>,
}

impl<L: Lane> Walk<'_, L> {
    /// Tries every shape at the anchors that start at `strip[origin]`, which is `[row, col]` of the grid.
    #[inline(always)]
    fn tile(&mut self, strip: &[L], origin: usize, [row, col]: [usize; 2], heaviest: i64) {
        let mut index = 0;
        while let Some(node) = self.tree.nodes.get(index) {
            let start = origin.wrapping_add_signed(node.offset[0] * self.stride as isize + node.offset[1]);
            let (mut sums, mut most) = (self.sums[node.depth], L::LOWEST);
            for (sum, &weight) in sums.iter_mut().zip(&strip[start..start + TILE]) {
                *sum = *sum + weight;
                most = most.max(*sum);
            }
            let to_come = (self.tree.size - node.depth - 1) as i64;
            let score = most.wrapping_i64() + to_come * heaviest - node.perimeter * self.edge;
            if most < L::default() || self.best.is_some_and(|best| score <= best.score) {
                index = node.skip;
                continue;
            }
            self.sums[node.depth + 1] = sums;
            if to_come == 0 {
                let lane = self.sums[node.depth + 1].iter().position(|&sum| sum == most).unwrap_or(0);
                self.best = Some(Placement { score, leaf: index, anchor: [row, col + lane] });
            }
            index += 1;
        }
    }
}
