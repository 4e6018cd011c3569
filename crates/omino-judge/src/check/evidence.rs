//! What the right answer rests on, found by the general operations.

use std::cmp::Reverse;

use omino::ndarray::Array2;
use omino::{BestOptions, Block, CountOptions, FillOptions, Grid, SplitOptions, Why};

use super::fault::Fault;
use super::rules::{Cells, O, Rules, S, X};
use crate::{Problem, Result};

const LONGEST_SIDE_DRAWN: usize = 32;
const MOST_SETS: usize = 3;

/// Drawings of an input that explain its answer.
pub struct Evidence {
    /// The text of each cell.
    pub words: Array2<String>,
    /// What to draw on them.
    pub figures: Vec<Figure>,
}

/// One drawing.
pub struct Figure {
    /// What it shows.
    pub caption: String,
    /// What is marked.
    pub marks: Marks,
}

/// What a figure marks.
pub enum Marks {
    /// These cells, as `[row, col]`.
    Cells(Vec<[usize; 2]>),
    /// The outlines of these blocks.
    Blocks(Vec<Block>),
}

impl Figure {
    fn of(caption: impl Into<String>, cells: Vec<[usize; 2]>) -> Self {
        Self { caption: caption.into(), marks: Marks::Cells(cells) }
    }
}

impl Fault {
    /// `None` if the input is too large to take in at a glance.
    pub fn evidence(&self) -> Result<Option<Evidence>> {
        if self.sides().iter().any(|&side| side > LONGEST_SIDE_DRAWN) {
            return Ok(None);
        }
        let rules = Rules::of(self.problem);
        let cells = &self.case.cells;
        let grid = Grid::new(cells)?;
        let figures = match (self.problem, rules.base) {
            (_, Some(base)) => vec![blocks(&grid, base)?],
            (Problem::Boj1941, _) => sets(&grid)?,
            (Problem::Leetcode130, _) => vec![enclosure(&grid, cells, &self.run.stdout)?],
            _ => vec![tetromino(&grid, cells)?],
        };
        Ok(Some(Evidence { words: cells.mapv(|value| rules.word(value)), figures }))
    }
}

fn tetromino(grid: &Grid, cells: &Cells) -> Result<Figure> {
    let region = omino::best(grid, &BestOptions::size(4))?;
    let terms = Vec::from_iter(region.cells.iter().map(|&cell| cells[cell].to_string())).join(" + ");
    Ok(Figure::of(format!("A best tetromino covers {terms} = {}", region.sum), region.cells))
}

fn blocks(grid: &Grid, base: usize) -> Result<Figure> {
    let blocks = Vec::from_iter(omino::split(grid, &SplitOptions::new().base(base))?.iter());
    let caption = match blocks.len() {
        1 => "The square is uniform, so it is not cut".into(),
        count => format!("The square is cut into {count} uniform blocks"),
    };
    Ok(Figure { caption, marks: Marks::Blocks(blocks) })
}

/// The sets with the most loose ends, since those are the ones that searches miss.
fn sets(grid: &Grid) -> Result<Vec<Figure>> {
    let sets = omino::list_regions(grid, &CountOptions::new().size(7).at_least(i64::from(S), 4))?;
    let mut sets = sets.collect::<omino::Result<Vec<_>>>()?;
    if sets.is_empty() {
        return Ok(vec![Figure::of("No seven seats that join side to side hold four S", Vec::new())]);
    }
    sets.sort_by_cached_key(|set| (Reverse(loose_ends(set)), set.clone()));
    let count = sets.len();
    let figure = |(number, set): (usize, Vec<_>)| {
        let remark = if loose_ends(&set) > 2 { " branches, so no single path walks it" } else { "" };
        Figure::of(format!("Set {number} of {count}{remark}"), set)
    };
    Ok((1..=MOST_SETS).zip(sets).map(figure).collect())
}

fn loose_ends(set: &[[usize; 2]]) -> usize {
    let touch = |a: &[usize; 2], b: &[usize; 2]| a[0].abs_diff(b[0]) + a[1].abs_diff(b[1]) == 1;
    set.iter().filter(|cell| set.iter().filter(|other| touch(cell, other)).count() == 1).count()
}

/// The way out of an `O` that the solution filled wrongly, or else the cells to fill.
fn enclosure(grid: &Grid, cells: &Cells, got: &str) -> Result<Figure> {
    let options = FillOptions::new().background(i64::from(O)).value(i64::from(X));
    let holes = omino::fill(grid, &options)?.mask()?;
    let letters = Vec::from_iter(got.chars().filter(|letter| matches!(letter, 'X' | 'O')));
    let answered = cells.indexed_iter().zip(&letters).filter(|_| letters.len() == cells.len());
    for (((row, col), &value), &letter) in answered {
        if (value, letter, holes[[row, col]]) == (O, 'X', false)
            && let Why::Open(path) = omino::why(grid, &[row, col], &options)?
        {
            let reason = if path.len() > 1 { "this path leads from it to the edge" } else { "it is on the edge" };
            let caption = format!("The O at ({row}, {col}) stays, because {reason}");
            return Ok(Figure::of(caption, path.iter().map(|cell| [cell[0], cell[1]]).collect()));
        }
    }
    let enclosed =
        Vec::from_iter(cells.indexed_iter().map(|(cell, _)| <[usize; 2]>::from(cell)).filter(|&at| holes[at]));
    let caption = match enclosed.len() {
        0 => "No O is enclosed, so nothing changes",
        _ => "Each marked O has no path to the edge, side to side, so it becomes X",
    };
    Ok(Figure::of(caption, enclosed))
}
