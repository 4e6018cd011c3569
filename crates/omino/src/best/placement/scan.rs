//! The best placement of any of many small shapes, by adding shifted rows.
//!
//! The shapes' prefix tree is walked once for each tile of 64 anchors: a node adds one shifted row of weights to its
//! parent's sums, in the narrowest lanes that cannot overflow. A subtree is skipped when no lane could win even if
//! every cell to come were the heaviest nearby. At worst this costs cells x nodes / lanes.

use std::iter::repeat;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use omino_machine::{bands, dispatch};

use super::prefix_tree::PrefixTree;
use crate::Result;
use crate::best::model::{Lane, Model, Solution};

/// Anchors that are tried together.
const TILE: usize = 64;
/// Rows and columns of anchors whose weights are converted at a time, to stay in cache.
const STRIP_ROWS: usize = 24;
const STRIP_COLS: usize = 64 * TILE;
const ROWS_PER_CLOCK_CHECK: usize = 4;
/// So many additions take about as long as reading a byte, in which threads are sized.
const ADDITIONS_PER_BYTE: usize = 16;

/// Weights need this headroom: a blocked cell outweighs a whole shape, and a shape can be all blocked cells.
pub fn headroom(size: usize) -> f64 {
    (size * (size + 1)) as f64
}

pub fn scan(model: &Model, tree: &PrefixTree) -> Result<Option<Solution>> {
    let Model { cells, scaling, context, .. } = model;
    let widest_sum = headroom(tree.size) * scaling.max_weight.max(1) as f64;
    let scan_band = if widest_sum < i16::MAX.into() {
        scan_band::<i16>
    } else if widest_sum < i32::MAX.into() {
        scan_band::<i32>
    } else {
        scan_band::<i64>
    };
    let additions = (cells.rows * cells.cols).saturating_mul(tree.nodes.len());
    let threads = context.control.threads_for(additions / ADDITIONS_PER_BYTE);
    let has_region = AtomicBool::new(false);
    let results =
        context.parallel(threads, bands(cells.rows, threads), |rows| scan_band(model, tree, rows, &has_region));
    let results = results.into_iter().collect::<Result<Vec<_>>>()?;

    let finished = results.iter().all(|&(_, finished)| finished);
    let Some(best) = results.into_iter().filter_map(|(best, _)| best).min_by_key(|best| -best.score) else {
        return Ok(None);
    };
    let trivial_bound = tree.size as i64 * scaling.max_weight - tree.nodes[0].least_perimeter * scaling.edge_cost;
    let bound = if finished { best.score } else { trivial_bound };
    Ok(Some(Solution { cells: tree.place(best.leaf, best.anchor), bound, finished }))
}

#[derive(Clone, Copy)]
struct Placement {
    score: i64,
    leaf: usize,
    anchor: [usize; 2],
}

/// The best placement anchored in `rows`, and whether all of them were tried. `has_region` is shared by all bands.
fn scan_band<L: Lane>(
    model: &Model,
    tree: &PrefixTree,
    rows: Range<usize>,
    has_region: &AtomicBool,
) -> Result<(Option<Placement>, bool)> {
    let Model { cells, scaling, context, .. } = model;
    let level = context.control.level();
    let rows_below = tree.reach(0);
    let margin = tree.reach(1);
    let stride = cells.cols.min(STRIP_COLS).next_multiple_of(TILE) + 2 * margin;
    // Any sum that holds this is negative.
    let blocked = L::truncate(-(tree.size as i64) * scaling.max_weight - 1);
    let strip_len = (STRIP_ROWS.min(rows.len()) + rows_below) * stride;
    context.control.require_memory(strip_len * size_of::<L>(), "placing shapes")?;
    let mut strip = vec![blocked; strip_len];
    let sums = vec![[L::default(); TILE]; tree.size + 1];
    let mut walk = Walk { tree, stride, edge_cost: scaling.edge_cost, sums, best: None };

    let first_cols = (0..cells.cols).step_by(STRIP_COLS);
    for (first, first_col) in rows.clone().step_by(STRIP_ROWS).flat_map(|row| repeat(row).zip(first_cols.clone())) {
        let cols = first_col..cells.cols.min(first_col + STRIP_COLS);
        let reached = cols.start.saturating_sub(margin)..cells.cols.min(cols.end + margin);
        let outside = margin - (cols.start - reached.start);
        for (row, out) in (first..).zip(strip.chunks_exact_mut(stride)) {
            if row < cells.rows {
                out[..outside].fill(blocked);
                out[outside + reached.len()..].fill(blocked);
                scaling.write_span(cells, row, reached.clone(), &mut out[outside..], blocked, level);
            } else {
                out.fill(blocked);
            }
        }
        let heaviest = dispatch!(level, _simd => strip.iter().fold(L::default(), |most, &weight| most.max(weight)));
        for row in first..rows.end.min(first + STRIP_ROWS) {
            if row % ROWS_PER_CLOCK_CHECK == 0 {
                if walk.best.is_some() {
                    has_region.store(true, Ordering::Relaxed);
                }
                if !has_region.load(Ordering::Relaxed) {
                    context.check_patiently()?;
                } else if context.should_stop() {
                    return Ok((walk.best, false));
                }
            }
            dispatch!(level, _simd => {
                for col in cols.clone().step_by(TILE) {
                    let origin = (row - first) * stride + margin + col - cols.start;
                    walk.tile(&strip, origin, [row, col], heaviest.wrapping_i64());
                }
            });
        }
    }
    Ok((walk.best, true))
}

struct Walk<'a, L> {
    tree: &'a PrefixTree,
    stride: usize,
    edge_cost: i64,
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
            let mut sums = self.sums[node.depth];
            let mut most = L::LOWEST;
            for (sum, &weight) in sums.iter_mut().zip(&strip[start..start + TILE]) {
                *sum = *sum + weight;
                most = most.max(*sum);
            }
            let to_come = (self.tree.size - node.depth - 1) as i64;
            let score = most.wrapping_i64() + to_come * heaviest - node.least_perimeter * self.edge_cost;
            let is_blocked = most < L::default();
            if is_blocked || self.best.is_some_and(|best| score <= best.score) {
                index = node.subtree_end;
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
