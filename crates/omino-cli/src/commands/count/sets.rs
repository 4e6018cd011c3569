//! Prints the sets that `count` lists or samples, a line each, as they come.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use omino_io::Raster;

use crate::draw::Drawing;
use crate::format::write_json_cells;
use crate::output::print;

const DRAWN: usize = 3;
/// So many lines are sent at once, for the sake of `| head` on a slow list.
const UNBUFFERED: usize = 100;

pub type Set = Vec<[usize; 2]>;

/// Prints up to the first error, and returns it. A terminal also gets a drawing of the first few.
pub fn print_sets(sets: impl Iterator<Item = omino::Result<Set>>, raster: &Raster, json: bool) -> Result<()> {
    let drawing = if json { None } else { Drawing::of(raster) };
    let at_terminal = io::stdout().is_terminal();
    let mut fault = None;
    print(|out| {
        for (index, set) in sets.enumerate() {
            let cells = match set {
                Ok(cells) => cells,
                Err(error) => {
                    fault = Some(error);
                    break;
                }
            };
            if json {
                write_json_cells(out, cells.iter().copied())?;
            } else {
                write_cells(out, &cells)?;
            }
            if index < DRAWN
                && let Some(drawing) = &drawing
            {
                drawing.highlight(out, |cell| cells.binary_search(&cell).is_ok())?;
            }
            if at_terminal || index < UNBUFFERED {
                out.flush()?;
            }
        }
        Ok(())
    })?;
    match fault {
        Some(error) => Err(error.into()),
        None => Ok(()),
    }
}

fn write_cells(out: &mut dyn Write, cells: &[[usize; 2]]) -> io::Result<()> {
    for (index, [row, col]) in cells.iter().enumerate() {
        write!(out, "{}({row}, {col})", if index == 0 { "" } else { " " })?;
    }
    writeln!(out)
}
