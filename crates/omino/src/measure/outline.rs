//! The outline of a set of cells, as polygons with holes.
//!
//! Each run of cells in a row has a left edge, walked down, and a right edge, walked up. On the line between two rows,
//! the ends of those edges, in order of column, are joined in pairs; following the joins gives the rings. Where two
//! cells meet only at a corner, the ring crosses from one to the other if they belong to one side-connected piece, and
//! otherwise turns back. So no ring touches itself and every polygon has a connected interior, as OGC validity asks.
//! The cost is that of a union-find over the runs.

use std::collections::HashMap;
use std::ops::Range;

use ndarray::ArrayView2;

/// Corners of cells as `[row, col]`. The first is not repeated at the end, and the ring turns at each.
pub type Ring = Vec<[usize; 2]>;

/// The border of a region.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outline {
    /// For each piece its shell, then its holes. Drawn with row 0 on top, a ring has the region on its left.
    pub polygons: Vec<Vec<Ring>>,
}

struct Run {
    row: usize,
    cols: Range<usize>,
}

impl Outline {
    /// Of a block of cells.
    pub fn of_rectangle(rows: Range<usize>, cols: Range<usize>) -> Self {
        let shell =
            vec![[rows.start, cols.start], [rows.end, cols.start], [rows.end, cols.end], [rows.start, cols.end]];
        Self { polygons: vec![vec![shell]] }
    }

    /// Of distinct cells in row-major order.
    pub fn of_cells(cells: &[[usize; 2]]) -> Self {
        let mut runs = Vec::new();
        for run in cells.chunk_by(|&[row, col], &next| next == [row, col + 1]) {
            let [row, start] = run[0];
            runs.push(Run { row, cols: start..start + run.len() });
        }
        Self::of_runs(&runs)
    }

    /// Of each id but 0, in order of id. Each is traced when it is asked for.
    pub fn of_ids(ids: ArrayView2<u32>) -> impl Iterator<Item = (u32, Self)> + use<> {
        let mut runs = HashMap::<u32, Vec<Run>>::new();
        for (row, ids) in ids.outer_iter().enumerate() {
            let mut start = 0;
            for end in (1..=ids.len()).filter(|&end| ids.get(end) != ids.get(end - 1)) {
                if ids[start] != 0 {
                    runs.entry(ids[start]).or_default().push(Run { row, cols: start..end });
                }
                start = end;
            }
        }
        let mut regions = Vec::from_iter(runs);
        regions.sort_unstable_by_key(|&(id, _)| id);
        regions.into_iter().map(|(id, runs)| (id, Self::of_runs(&runs)))
    }

    fn of_runs(runs: &[Run]) -> Self {
        let pieces = pieces(runs);
        let next = joins(runs, &pieces);
        let mut walked = vec![false; next.len()];
        let mut polygons = Vec::<Vec<Ring>>::new();
        // A piece's first edge is on its shell, so shells come before their holes.
        for mut edge in 0..next.len() {
            let piece = pieces[edge / 2];
            let mut ring = Ring::new();
            while !std::mem::replace(&mut walked[edge], true) {
                let row = runs[edge / 2].row;
                let [from, to] = [edge, next[edge]].map(|edge| column(runs, edge));
                let line = row + usize::from(is_left(edge));
                if from != to {
                    ring.extend([[line, from], [line, to]]);
                }
                edge = next[edge];
            }
            if !ring.is_empty() {
                ring.rotate_right(1);
                polygons.resize_with(polygons.len().max(piece + 1), Vec::new);
                polygons[piece].push(ring);
            }
        }
        Self { polygons }
    }
}

/// Run `i` has the left edge `2 * i` and the right edge `2 * i + 1`.
fn is_left(edge: usize) -> bool {
    edge.is_multiple_of(2)
}

fn column(runs: &[Run], edge: usize) -> usize {
    let cols = &runs[edge / 2].cols;
    if is_left(edge) { cols.start } else { cols.end }
}

/// The side-connected piece of each run, numbered from 0 by first run.
fn pieces(runs: &[Run]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut run: usize) -> usize {
        while parents[run] != run {
            parents[run] = parents[parents[run]];
            run = parents[run];
        }
        run
    }
    let mut parents = Vec::from_iter(0..runs.len());
    let mut first = 0;
    for (below, run) in runs.iter().enumerate() {
        while (runs[first].row + 1, runs[first].cols.end) <= (run.row, run.cols.start) {
            first += 1;
        }
        for above in (first..below).take_while(|&i| runs[i].row + 1 == run.row && runs[i].cols.start < run.cols.end) {
            let [a, b] = [above, below].map(|run| root(&mut parents, run));
            parents[a.max(b)] = a.min(b);
        }
    }
    // A parent comes before its child, so it already holds its piece's number.
    let mut count = 0;
    for run in 0..runs.len() {
        if parents[run] == run {
            parents[run] = count;
            count += 1;
        } else {
            parents[run] = parents[parents[run]];
        }
    }
    parents
}

/// The edge that follows each edge on its ring.
fn joins(runs: &[Run], pieces: &[usize]) -> Vec<usize> {
    let edges = 2 * runs.len();
    let place = |edge: usize, down: usize| (runs[edge / 2].row + down, column(runs, edge));
    let mut next = vec![0; edges];
    let mut waiting = None;
    // A merge of the edges' top ends and bottom ends, each of which is in row-major order.
    let mut top = 0;
    let mut bottom = 0;
    while bottom < edges {
        let wins_tie = || is_left(top) == (pieces[top / 2] == pieces[bottom / 2]);
        let top_is_first =
            top < edges && (place(top, 0) < place(bottom, 1) || place(top, 0) == place(bottom, 1) && wins_tie());
        let end = if top_is_first { &mut top } else { &mut bottom };
        let edge = *end;
        let arrives = is_left(*end) != top_is_first;
        *end += 1;
        match waiting.take() {
            None => waiting = Some(edge),
            Some(other) if arrives => next[edge] = other,
            Some(other) => next[other] = edge,
        }
    }
    next
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use ndarray::{Array2, array};

    use super::*;

    /// How often a ring winds round a cell's centre.
    fn winding(ring: &Ring, [row, col]: [usize; 2]) -> i32 {
        let sides = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, _)| from[1] <= col);
        sides.map(|(from, to)| i32::from(from[0] <= row) - i32::from(to[0] <= row)).sum()
    }

    #[test]
    fn rings_are_simple_and_wind_once_round_their_own_cells() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let shape = (random.usize(1..10), random.usize(1..10));
            let most = random.u32(1..6);
            let ids = Array2::from_shape_simple_fn(shape, || random.u32(0..=most).min(2));
            for (id, outline) in Outline::of_ids(ids.view()) {
                let cells = ids.indexed_iter().filter(|cell| *cell.1 == id).map(|((row, col), _)| [row, col]);
                assert_eq!(outline, Outline::of_cells(&cells.collect::<Vec<_>>()));
                for ring in outline.polygons.iter().flatten() {
                    assert_eq!(ring.iter().collect::<HashSet<_>>().len(), ring.len(), "{ids}");
                }
                for ((row, col), &cell) in ids.indexed_iter() {
                    let inside =
                        |rings: &Vec<Ring>| rings.iter().map(|ring| winding(ring, [row, col])).sum::<i32>().abs();
                    assert_eq!(outline.polygons.iter().map(inside).sum::<i32>(), i32::from(cell == id), "{ids}");
                }
            }
        }
    }

    #[test]
    fn corners_part_pieces_and_let_a_hole_touch_its_shell() {
        let ids = array![[1, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1]];
        let (_, outline) = Outline::of_ids(ids.view()).next().unwrap();
        let corners = |rings: &Vec<Ring>| rings.iter().map(Vec::len).collect::<Vec<_>>();
        assert_eq!(outline.polygons.iter().map(corners).collect::<Vec<_>>(), [vec![6, 4], vec![4]]);
    }
}
