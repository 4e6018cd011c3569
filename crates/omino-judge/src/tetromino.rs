//! boj-14500: the best region of four cells.

use omino::{BestOptions, Cell, Value};
use omino_io::{Delimiter, Result, with_cells};

use crate::Answer;
use crate::board::Board;

pub fn solve(input: &[u8]) -> Result<Answer> {
    let mut board = Board::text(input, 2, Delimiter::Space)?;
    board.require_integers()?;
    board.bound(board.sides().iter().all(|side| (4..=500).contains(side)), "N and M are 4 to 500");
    let (least, greatest) = with_cells!(&board.raster.cells, cells => extremes(cells.as_slice().unwrap_or_default()));
    board.bound(least >= Value::Int(1) && greatest <= Value::Int(1000), "cells are 1 to 1000");
    let region = omino::best(&board.raster.grid()?, &BestOptions::size(4))?;
    Ok(board.answer(format!("{}\n", region.sum)))
}

fn extremes<T: Cell>(cells: &[T]) -> (Value, Value) {
    let mut least = cells.first().copied().unwrap_or_default();
    let mut greatest = least;
    for &cell in cells {
        least = if cell < least { cell } else { least };
        greatest = if cell > greatest { cell } else { greatest };
    }
    (least.into(), greatest.into())
}
