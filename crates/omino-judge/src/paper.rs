//! boj-1780, boj-2630 and boj-1992: a square is split until each block is uniform.

use std::ops::RangeInclusive;

use omino::{SplitOptions, Value};
use omino_io::{Delimiter, Result};

use crate::Answer;
use crate::board::Board;

pub fn count_thirds(input: &[u8]) -> Result<Answer> {
    count_blocks(read_square(input, Delimiter::Space, 3, 1..=2187)?, 3, &["-1", "0", "1"])
}

pub fn count_halves(input: &[u8]) -> Result<Answer> {
    count_blocks(read_square(input, Delimiter::Space, 2, 2..=128)?, 2, &["0", "1"])
}

fn read_square(input: &[u8], delimiter: Delimiter, base: usize, sides: RangeInclusive<usize>) -> Result<Board<'_>> {
    let mut board = Board::text(input, 1, delimiter)?;
    board.require_integers()?;
    let [side, _] = board.sides();
    let within = sides.contains(&side) && base.pow(side.ilog(base)) == side;
    board.bound(within, &format!("N is a power of {base} from {} to {}", sides.start(), sides.end()));
    Ok(board)
}

fn count_blocks(board: Board, base: usize, alphabet: &[&str]) -> Result<Answer> {
    let counts = omino::split(&board.raster.grid()?, &SplitOptions::new().base(base))?.counts();
    board.require_alphabet(alphabet, counts.iter().filter_map(|&(value, _)| value))?;
    let mut output = String::new();
    for word in alphabet {
        let wanted = board.raster.value_of(word)?;
        let blocks = counts.iter().find(|&&(value, _)| value == wanted).map_or(0, |&(_, blocks)| blocks);
        output += &format!("{blocks}\n");
    }
    Ok(board.answer(output))
}

pub fn quadtree(input: &[u8]) -> Result<Answer> {
    let board = read_square(input, Delimiter::None, 2, 1..=64)?;
    let grid = board.raster.grid()?;
    let blocks = omino::split(&grid, &SplitOptions::new().base(2))?;
    board.require_alphabet(&["0", "1"], blocks.counts().into_iter().filter_map(|(value, _)| value))?;

    let levels = blocks.root_side().ilog2();
    let mut output = String::new();
    let mut open_brackets = 0;
    let mut previous: Option<(usize, usize)> = None;
    for block in blocks.iter() {
        // The highest bit in which two corners differ gives the smallest square that holds both blocks.
        let shared = previous.map_or(0, |(row, col)| levels - ((row ^ block.row) | (col ^ block.col)).ilog2());
        let depth = levels - block.side.ilog2();
        output.extend((shared..open_brackets).map(|_| ')'));
        output.extend((shared..depth).map(|_| '('));
        output.push(if block.min == Some(Value::Int(1)) { '1' } else { '0' });
        open_brackets = depth;
        previous = Some((block.row, block.col));
    }
    output.extend((0..open_brackets).map(|_| ')'));
    output.push('\n');
    drop(blocks);
    Ok(board.answer(output))
}
