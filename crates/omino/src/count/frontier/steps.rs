//! The order of the sweep: along the board's long side, a row of its short side at a time.

use std::ops::Range;

use super::automaton::Slots;
use crate::Connectivity;
use crate::count::board::Board;

/// One cell of the sweep.
#[derive(Clone, Copy)]
pub struct Step {
    pub cell: [usize; 2],
    /// Its place across the short side.
    pub col: usize,
    /// `None` if the cell is closed.
    pub class: Option<usize>,
    /// The slots whose cells are open.
    pub open: u32,
    /// The open cells of earlier steps.
    pub open_before: usize,
}

impl Step {
    /// Skipping the cell, and taking it if it is open.
    pub fn choices(self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().take(1 + usize::from(self.class.is_some()))
    }

    /// Whether every occupied slot is open.
    #[inline(always)]
    pub fn allows(self, occupancy: u32) -> bool {
        occupancy & !self.open == 0
    }
}

pub fn slots(board: &Board) -> Slots {
    Slots {
        width: board.extent.iter().map(Range::len).min().unwrap_or(0),
        diagonal: board.connectivity != Connectivity::Face,
    }
}

/// How many cells the sweep passes.
pub fn cells(board: &Board) -> usize {
    board.extent.iter().map(Range::len).product()
}

/// A step for each cell, and one for the end.
pub fn steps(board: &Board) -> Vec<Step> {
    let [rows, cols] = &board.extent;
    let slots = slots(board);
    let cells = cells(board);
    let mut steps = Vec::with_capacity(cells + 1);
    let mut open = 0;
    let mut open_before = 0;
    for index in 0..=cells {
        let along = index / slots.width;
        let col = index % slots.width;
        let [down, across] = if cols.len() == slots.width { [along, col] } else { [col, along] };
        let cell = [rows.start + down, cols.start + across];
        let class = if index < cells { board.class(cell) } else { None };
        steps.push(Step { cell, col, class, open, open_before });
        open = slots.after(open, col, class.is_some());
        open_before += usize::from(class.is_some());
    }
    steps
}
