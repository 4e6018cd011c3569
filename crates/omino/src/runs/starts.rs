//! Finds the first cell of each run.
//!
//! With diagonal neighbours, a run of a mask also bridges each one-cell gap that has a cell above or below it, since
//! its two sides are joined anyway. That makes a checkerboard one run a row.

use std::ops::Range;

use omino_machine::dispatch;

use super::keys::Keys;
use super::words::left_neighbours;
use crate::Connectivity;
use crate::bits::Bits;
use crate::topology::Topology;

/// Writes the starts of some rows of a mask.
#[inline(always)]
pub fn of_mask(cells: &Bits, topology: &Topology, rows: Range<usize>, starts: &mut [u64]) {
    let stride = cells.stride;
    if topology.connectivity == Connectivity::Face {
        return without_bridges(cells.of_rows(rows), stride, starts);
    }
    let height = topology.layout.sides[1];
    let mut row = rows.start;
    while row < rows.end {
        // At the edge of a slice the row stands in for its missing neighbour, and bridges nothing.
        let line = row % height;
        let above = if line == 0 { row } else { row - 1 };
        let below = if line + 1 == height { row } else { row + 1 };
        let len = if above == row || below == row { 1 } else { (height - 1 - line).min(rows.end - row) };
        let starts = &mut starts[(row - rows.start) * stride..][..len * stride];
        with_bridges([above, row, below].map(|first| cells.of_rows(first..first + len)), stride, starts);
        row += len;
    }
}

/// Writes the starts of some rows in which only equal `cells` join.
pub fn of_equal_cells(keys: Keys, rows: Range<usize>, width: usize, cells: &[u64], starts: &mut [u64]) {
    // For now, `starts` holds where a key equals the next. The last of a row does not, so nothing carries between rows.
    keys.compare_rows([rows.start * width, rows.start * width + 1], width - 1, width, starts);
    dispatch!(keys.level, _simd => {
        let mut before = 0;
        for (start, &cells) in starts.iter_mut().zip(cells) {
            let joins_next = cells & *start;
            *start = cells & !left_neighbours(joins_next, before);
            before = joins_next;
        }
    });
}

/// The loops here run on across the ends of rows, which is quicker for narrow ones, and then mend each row's first word.
#[inline(always)]
fn without_bridges(cells: &[u64], stride: usize, starts: &mut [u64]) {
    for ((start, &word), &before) in starts[1..].iter_mut().zip(&cells[1..]).zip(cells) {
        *start = word & !left_neighbours(word, before);
    }
    for (starts, cells) in starts.chunks_exact_mut(stride).zip(cells.chunks_exact(stride)) {
        starts[0] = cells[0] & !left_neighbours(cells[0], 0);
    }
}

#[inline(always)]
fn with_bridges([above, cells, below]: [&[u64]; 3], stride: usize, starts: &mut [u64]) {
    let len = starts.len();
    let [above, cells, below] = [&above[..len], &cells[..len], &below[..len]];
    let of_word = |word: usize, before: u64, beside_before: u64| {
        // Only the last bit of the word before matters, so what comes before that does not.
        let covered_before = before | before << 1 & beside_before;
        let covered = cells[word] | left_neighbours(cells[word], before) & (above[word] | below[word]);
        cells[word] & !left_neighbours(covered, covered_before)
    };
    for word in 1..len {
        starts[word] = of_word(word, cells[word - 1], above[word - 1] | below[word - 1]);
    }
    for word in (0..len).step_by(stride) {
        starts[word] = of_word(word, 0, 0);
    }
}
