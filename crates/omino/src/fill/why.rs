//! Explains what `fill` does to one cell, by a breadth-first search from it.

use std::collections::VecDeque;

use omino_machine::Buffer;

use super::find::find_holes;
use super::flood;
use super::options::FillOptions;
use super::passable::Passable;
use crate::topology::Topology;
use crate::{Control, Grid, Result, Value};

/// What [`fill`](crate::fill()) does to a cell, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Why {
    /// It is filled with this value.
    Filled(Value),
    /// It is not enclosed. This is a shortest path from it to a cell that touches the outside.
    Open(Vec<Vec<usize>>),
    /// Several values enclose it together, but none does alone.
    SeveralValues,
    /// Its piece of background has this many cells, which is above the greatest size to fill.
    TooLarge(u64),
    /// It is not background.
    NotBackground,
}

/// Says why [`fill`](crate::fill()) changes a cell or leaves it.
///
/// ```
/// use omino::{FillOptions, Grid, Why, ndarray::array};
///
/// let board = array![[1, 1, 1],
///                    [1, 0, 0],
///                    [1, 1, 1]];
/// let why = omino::why(&Grid::new(&board)?, &[1, 1], &FillOptions::new())?;
/// assert_eq!(why, Why::Open(vec![vec![1, 1], vec![1, 2]]));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn why(grid: &Grid, cell: &[usize], options: &FillOptions) -> Result<Why> {
    // One order in memory makes the choice among equally short paths repeatable.
    let grid = grid.row_major()?;
    let topology = options.topology(grid.layout)?;
    options.check_value(&grid)?;
    let passable = Passable::new(&grid, options)?;
    let start = grid.layout.offset_of(cell)?;
    if !passable.cells.at(start) || passable.is_nodata(start) {
        return Ok(Why::NotBackground);
    }
    Ok(match search(start, &passable, &topology, &options.control)? {
        Piece::Open(path) => Why::Open(path.into_iter().map(|offset| grid.layout.coordinates(offset)).collect()),
        Piece::Enclosed { size } if !options.allows(size) => Why::TooLarge(size),
        Piece::Enclosed { .. } => match find_holes(&grid, passable, topology, options)?.value_at(start) {
            Some(value) => Why::Filled(value),
            None => Why::SeveralValues,
        },
    })
}

/// What a search finds out about a piece of background.
enum Piece {
    /// The offsets of a shortest path to the outside.
    Open(Vec<usize>),
    /// `size` leaves out nodata.
    Enclosed { size: u64 },
}

/// Marks of the search. Any other is one more than the index of the step that led to the cell.
const UNREACHED: u8 = 0;
const START: u8 = u8::MAX;
/// A mark for each cell, and about as much for the queue and the bit planes.
const BYTES_PER_CELL: usize = 2;

fn search(start: usize, passable: &Passable, topology: &Topology, control: &Control) -> Result<Piece> {
    let len = topology.layout.len();
    control.require_memory(BYTES_PER_CELL * len, "the search for a leak")?;
    // Nodata that reaches the border through other nodata is itself outside.
    let inner_nodata = match &passable.nodata {
        Some(nodata) => Some(flood::enclosed(nodata, topology, control)?),
        None => None,
    };
    let is_outside = |cell| inner_nodata.as_ref().is_some_and(|inner| passable.is_nodata(cell) && !inner.at(cell));

    let mut marks = Buffer::<u8>::zeroed(len)?;
    let mut queue = VecDeque::from([start]);
    let mut size = 0;
    marks[start] = START;
    while let Some(here) = queue.pop_front() {
        size += u64::from(!passable.is_nodata(here));
        for (step, next) in topology.neighbours(here).enumerate() {
            let Some(next) = next.filter(|&next| !is_outside(next)) else {
                return Ok(Piece::Open(path_to(here, &marks, topology)));
            };
            if passable.cells.at(next) && marks[next] == UNREACHED {
                marks[next] = step as u8 + 1;
                queue.push_back(next);
            }
        }
    }
    Ok(Piece::Enclosed { size })
}

/// The path from the start to a cell that was reached.
fn path_to(end: usize, marks: &[u8], topology: &Topology) -> Vec<usize> {
    let mut path = vec![end];
    let mut cell = end;
    while marks[cell] != START {
        // The second half of the steps mirrors the first.
        let opposite = topology.steps.len() - usize::from(marks[cell]);
        cell = topology.neighbours(cell).nth(opposite).flatten().expect("the cell was reached from this neighbour");
        path.push(cell);
    }
    path.reverse();
    path
}
