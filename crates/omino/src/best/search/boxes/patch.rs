//! The weights of one window of the grid. The search never holds those of the whole grid.

use std::ops::Range;

use super::family::{COLS, ROWS, Window};
use crate::Connectivity;
use crate::best::model::Model;

/// The weight of a cell that no region may hold. All others are at least zero.
pub const CLOSED: i64 = -1;
/// Rows start at multiples of this, so that they can be read in whole vectors.
pub const LANES: usize = 8;
pub const NO_PIECE: u32 = u32::MAX;

/// Numbers the cells of the grid in row-major order.
#[derive(Clone, Copy)]
pub struct Numbering {
    pub sides: [usize; 2],
}

impl Numbering {
    pub fn cell(self, [row, col]: [usize; 2]) -> u32 {
        (row * self.sides[COLS] + col) as u32
    }

    pub fn has(self, [row, col]: [usize; 2]) -> bool {
        row < self.sides[ROWS] && col < self.sides[COLS]
    }

    pub fn place(self, cell: u32) -> [usize; 2] {
        [cell as usize / self.sides[COLS], cell as usize % self.sides[COLS]]
    }

    /// The bounding box of some cells, widened by `margin` as far as the grid goes.
    pub fn window_around(self, cells: &[u32], margin: usize) -> Window {
        let mut first = self.sides;
        let mut last = [0; 2];
        for place in cells.iter().map(|&cell| self.place(cell)) {
            for axis in [ROWS, COLS] {
                first[axis] = first[axis].min(place[axis]);
                last[axis] = last[axis].max(place[axis]);
            }
        }
        [ROWS, COLS].map(|axis| first[axis].saturating_sub(margin)..self.sides[axis].min(last[axis] + margin + 1))
    }
}

/// Where the cells of a window lie in an array. A *slot* is a position in it. Every cell has a slot on all eight sides.
#[derive(Clone, Default)]
pub struct Frame {
    pub window: Window,
    pub stride: usize,
}

impl Frame {
    pub fn new(window: Window) -> Self {
        let stride = (window[COLS].len() + 1).next_multiple_of(LANES);
        Self { window, stride }
    }

    pub fn height(&self) -> usize {
        self.window[ROWS].len()
    }

    pub fn width(&self) -> usize {
        self.window[COLS].len()
    }

    /// The length of the array.
    pub fn slots(&self) -> usize {
        self.row_start(self.height() + 1) + LANES
    }

    /// The slot of a row's first cell. Rows count from the top of the window.
    #[inline(always)]
    pub fn row_start(&self, row: usize) -> usize {
        LANES + (row + 1) * self.stride
    }

    /// The slots of a row's cells.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Range<usize> {
        self.row_start(row)..self.row_start(row) + self.width()
    }

    /// From the first cell's slot to the end of the last row, with the padding between rows.
    pub fn body(&self) -> Range<usize> {
        self.row_start(0)..self.row_start(self.height())
    }

    /// `None` outside the window.
    pub fn slot(&self, [row, col]: [usize; 2]) -> Option<usize> {
        let [rows, cols] = &self.window;
        (rows.contains(&row) && cols.contains(&col)).then(|| self.row_start(row - rows.start) + col - cols.start)
    }

    pub fn place(&self, slot: usize) -> [usize; 2] {
        let offset = slot - self.row_start(0);
        [self.window[ROWS].start + offset / self.stride, self.window[COLS].start + offset % self.stride]
    }

    /// The slots that share a side with one.
    #[inline(always)]
    pub fn sides(&self, slot: usize) -> [usize; 4] {
        [slot - self.stride, slot + 1, slot + self.stride, slot - 1]
    }

    /// The slots around one, clockwise from the one above.
    #[inline(always)]
    pub fn ring(&self, slot: usize) -> [usize; 8] {
        let above = slot - self.stride;
        let below = slot + self.stride;
        [above, above + 1, slot + 1, below + 1, below, below - 1, slot - 1, above - 1]
    }

    #[inline(always)]
    pub fn neighbours(&self, slot: usize, connectivity: Connectivity) -> impl Iterator<Item = usize> + use<> {
        let step = if connectivity == Connectivity::Face { 2 } else { 1 };
        self.ring(slot).into_iter().step_by(step)
    }

    /// The slots that can be reached from `start` through unclaimed ones. `claim` says whether a slot was still
    /// unclaimed, and claims it.
    pub fn flood(&self, start: usize, connectivity: Connectivity, mut claim: impl FnMut(usize) -> bool) -> Vec<usize> {
        let mut reached = Vec::from_iter(claim(start).then_some(start));
        let mut next = 0;
        while let Some(&slot) = reached.get(next) {
            next += 1;
            for neighbour in self.neighbours(slot, connectivity) {
                if claim(neighbour) {
                    reached.push(neighbour);
                }
            }
        }
        reached
    }
}

#[derive(Default)]
pub struct Patch {
    pub frame: Frame,
    /// For each slot. Those outside the window are [`CLOSED`].
    pub weights: Vec<i64>,
}

impl Patch {
    pub fn load(&mut self, model: &Model, window: Window) {
        self.frame = Frame::new(window);
        let frame = &self.frame;
        let [rows, cols] = &frame.window;
        self.weights.resize(frame.slots(), CLOSED);
        self.weights[..frame.body().start].fill(CLOSED);
        self.weights[frame.body().end..].fill(CLOSED);
        for (row, out) in rows.clone().zip(self.weights[frame.body()].chunks_exact_mut(frame.stride)) {
            model.scaling.write_span(model.cells, row, cols.clone(), out, CLOSED, model.context.control.level());
            out[cols.len()..].fill(CLOSED);
        }
    }

    #[inline(always)]
    pub fn is_open(&self, slot: usize) -> bool {
        self.weights[slot] != CLOSED
    }

    /// The slots of each connected piece of a set's open cells, and for each slot its piece or [`NO_PIECE`].
    pub fn pieces(&self, connectivity: Connectivity, is_in_set: impl Fn(usize) -> bool) -> (Vec<Vec<usize>>, Vec<u32>) {
        let mut pieces = Vec::new();
        let mut piece_of = vec![NO_PIECE; self.frame.slots()];
        let is_new =
            |slot: usize, piece_of: &[u32]| is_in_set(slot) && piece_of[slot] == NO_PIECE && self.is_open(slot);
        for start in self.frame.body() {
            if is_new(start, &piece_of) {
                let number = pieces.len() as u32;
                pieces.push(self.frame.flood(start, connectivity, |slot| {
                    let is_new = is_new(slot, &piece_of);
                    if is_new {
                        piece_of[slot] = number;
                    }
                    is_new
                }));
            }
        }
        (pieces, piece_of)
    }

    /// Closes the part of a run of cells that is in the window.
    pub fn close(&mut self, [row, col]: [usize; 2], len: usize) {
        let cols = &self.frame.window[COLS];
        let within = col.max(cols.start)..cols.end.min(col + len);
        if let Some(first) = self.frame.slot([row, within.start]) {
            self.weights[first..][..within.len()].fill(CLOSED);
        }
    }
}
