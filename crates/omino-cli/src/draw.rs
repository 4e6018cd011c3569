//! Small grids drawn as text, with a result marked on them.

use std::io::{self, IsTerminal, Write};

use omino::ndarray::{Array2, s};
use omino_io::Raster;
use unicode_width::UnicodeWidthStr;

use crate::format::printable;
use crate::output::takes_escapes;

const MOST_ROWS: usize = 40;
const DEFAULT_WIDTH: usize = 80;
const NODATA: &str = "·";
const HIGHLIGHT: &str = "\x1b[1;30;43m";
const RESET: &str = "\x1b[0m";

/// The text of each cell, padded to one width.
pub struct Drawing {
    cells: Array2<String>,
    cell_width: usize,
    colour: bool,
}

impl Drawing {
    /// `None` unless standard output is a terminal and the grid fits in it.
    pub fn of(raster: &Raster) -> Option<Self> {
        if !Self::may_fit(raster) {
            return None;
        }
        let rows = raster.shape()[0];
        let cols = raster.shape()[1];
        let text =
            |(row, col)| raster.get(&[row, col]).map_or(NODATA.into(), |value| printable(&raster.text_of(value)));
        let drawing = Self::new(&Array2::from_shape_fn((rows, cols), text));
        (cols * (drawing.cell_width + 2) <= terminal_width()).then_some(drawing)
    }

    /// Whether a grid of this shape is drawn, if its cells are narrow enough.
    pub fn may_fit(raster: &Raster) -> bool {
        let &[rows, cols] = raster.shape() else { return false };
        io::stdout().is_terminal() && rows <= MOST_ROWS && cols <= terminal_width()
    }

    /// A drawing of any size, for a terminal or a file.
    pub fn new(texts: &Array2<String>) -> Self {
        let colour = io::stdout().is_terminal()
            && takes_escapes()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let cell_width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
        let cells = texts.map(|text| " ".repeat(cell_width - text.width()) + text);
        Self { cells, cell_width, colour }
    }

    pub fn text(&self, cell: [usize; 2]) -> &str {
        self.cells[cell].trim_start()
    }

    /// Draws the grid with the chosen cells in colour, or in brackets when colour is off.
    pub fn highlight(&self, out: &mut dyn Write, chosen: impl Fn([usize; 2]) -> bool) -> io::Result<()> {
        for (row, cells) in self.cells.outer_iter().enumerate() {
            let mark = |(col, text)| match (chosen([row, col]), self.colour) {
                (true, true) => format!("{HIGHLIGHT} {text} {RESET}"),
                (true, false) => format!("[{text}]"),
                (false, _) => format!(" {text} "),
            };
            writeln!(out, "{}", String::from_iter(cells.iter().enumerate().map(mark)).trim_end())?;
        }
        writeln!(out)
    }

    pub fn has_room_for_lines(&self) -> bool {
        self.cells.ncols() * (self.cell_width + 3) < terminal_width()
    }

    /// Draws the grid with a line round the cells of each number but 0.
    pub fn outline(&self, out: &mut dyn Write, numbers: &Array2<u32>) -> io::Result<()> {
        let (rows, cols) = self.cells.dim();
        let step = self.cell_width + 3;
        // Inside a frame of zeros, a line runs wherever two neighbours differ.
        let mut owner = Array2::zeros((rows + 2, cols + 2));
        owner.slice_mut(s![1..=rows, 1..=cols]).assign(numbers);
        for row in 0..=rows {
            let mut rule = String::new();
            let mut line = String::new();
            for col in 0..=cols {
                let [nw, ne, sw, se] = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(r, c)| owner[[row + r, col + c]]);
                rule.push(junction([nw != ne, sw != se, nw != sw, ne != se]));
                rule += &if ne == se { " " } else { "─" }.repeat(step - 1);
                line.push(if sw == se { ' ' } else { '│' });
                if let Some(text) = self.cells.get([row, col]) {
                    line.extend([" ", text, " "]);
                }
            }
            writeln!(out, "{}\n{}", rule.trim_end(), line.trim_end())?;
        }
        Ok(())
    }
}

/// The width of standard output, or the usual one if that is no terminal.
pub fn terminal_width() -> usize {
    #[cfg(not(target_os = "unknown"))]
    if let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) {
        return width.0.into();
    }
    DEFAULT_WIDTH
}

/// The character whose arms go up, down, left and right.
fn junction(arms: [bool; 4]) -> char {
    const BY_ARMS: [char; 16] = [' ', '╶', '╴', '─', '╷', '┌', '┐', '┬', '╵', '└', '┘', '┴', '│', '├', '┤', '┼'];
    BY_ARMS[arms.iter().fold(0, |index, &arm| 2 * index + usize::from(arm))]
}

#[cfg(test)]
mod tests {
    use omino::ndarray::array;
    use omino::{Grid, SplitOptions};

    use super::*;

    fn drawn(cells: &Array2<i32>, colour: bool, draw: impl Fn(&Drawing, &mut dyn Write) -> io::Result<()>) -> String {
        let mut out = Vec::new();
        draw(&Drawing { colour, ..Drawing::new(&cells.map(i32::to_string)) }, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn the_result_is_marked_with_or_without_colour() {
        let mark = |colour| drawn(&array![[1, 20]], colour, |drawing, out| drawing.highlight(out, |[_, col]| col == 0));
        assert_eq!(mark(false), "[ 1] 20\n\n");
        assert_eq!(mark(true), format!("{HIGHLIGHT}  1 {RESET} 20\n\n"));
    }

    #[test]
    fn lines_run_between_blocks_only() {
        let cells = array![[1, 1, 2], [1, 1, 3]];
        let grid = Grid::new(&cells).unwrap();
        let blocks = omino::split(&grid, &SplitOptions::new()).unwrap();
        let expected = "\
┌───────┬───┐
│ 1   1 │ 2 │
│       ├───┤
│ 1   1 │ 3 │
└───────┴───┘

";
        assert_eq!(drawn(&cells, false, |drawing, out| drawing.outline(out, &blocks.numbers().unwrap())), expected);
    }
}
