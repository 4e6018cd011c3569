use std::collections::BTreeMap;

use ndarray::{Array2, array, s};

use super::*;
use crate::measure::Entry;
use crate::testing::{awkward_width, controls, for_seeds, patchy_2d, pick};
use crate::{Cell, Control, Grid, Value};

const NODATA: i8 = 99;

/// Cuts from the top down, as the definition reads.
fn cut<T: Cell>(
    cells: &Array2<T>,
    options: &SplitOptions,
    [row, col]: [usize; 2],
    side: usize,
    blocks: &mut Vec<(Block, bool)>,
) {
    if row >= cells.nrows() || col >= cells.ncols() {
        return;
    }
    let square = cells.slice(s![row..cells.nrows().min(row + side), col..cells.ncols().min(col + side)]);
    let valid: Vec<f64> =
        square.iter().map(|&cell| cell.into().to_f64()).filter(|&cell| cell != NODATA.into()).collect();
    let min = valid.iter().copied().reduce(f64::min);
    let max = valid.iter().copied().reduce(f64::max);
    let spans = |limit: f64| valid.is_empty() || (valid.len() == square.len() && max.unwrap() - min.unwrap() <= limit);
    let child = side / options.base;
    let too_big = options.max_block.is_some_and(|most| side > most);
    if too_big || (!spans(options.tolerance.to_f64()) && child >= options.min_block) {
        for (down, across) in ndarray::indices((options.base, options.base)) {
            cut(cells, options, [row + down * child, col + across * child], child, blocks);
        }
    } else {
        let (height, width) = square.dim();
        let mean = min.map(|_| valid.iter().sum::<f64>() / valid.len() as f64);
        let [min, max] = [min, max].map(|extreme| extreme.map(Value::from));
        blocks.push((Block { row, col, height, width, side: side as u64, min, max, mean }, spans(0.0)));
    }
}

fn check<T: Cell>(cells: &Array2<T>, options: &SplitOptions) {
    let root =
        (0..).map(|power| options.base.pow(power)).find(|&side| side >= cells.nrows().max(cells.ncols())).unwrap();
    let mut expected = Vec::new();
    let mut counts = BTreeMap::new();
    cut(cells, options, [0, 0], root, &mut expected);
    for (block, _) in expected.iter().filter(|&&(_, is_single)| is_single) {
        *counts.entry((block.min.is_none(), block.min.and_then(Value::to_int))).or_insert(0) += 1;
    }
    let counts: Vec<_> = counts.into_iter().map(|((_, value), count)| (value.map(Value::Int), count)).collect();
    for control in controls() {
        let grid = Grid::new(cells).unwrap().nodata(NODATA);
        let blocks = split(&grid, &options.clone().control(control)).unwrap();
        assert_eq!((blocks.len(), blocks.root_side()), (expected.len() as u64, root as u64));
        assert!(blocks.iter().eq(expected.iter().map(|&(block, _)| block)));
        assert_eq!(blocks.counts(), counts);
        for ((row, col), &number) in blocks.numbers().unwrap().indexed_iter() {
            let (block, _) = expected[number as usize - 1];
            assert!(row - block.row < block.height && col - block.col < block.width);
        }
    }
}

#[test]
fn blocks_equal_the_recursive_twin() {
    for_seeds(300, |rng| {
        let values = pick(rng, &[&[0i8, 1][..], &[-1, 0, 1], &[3, NODATA], &[-128, 0, 1, 3, 127, NODATA]]);
        let shape = [rng.usize(1..30), awkward_width(rng)];
        let zoom = rng.usize(1..10);
        let coarse = patchy_2d(rng, shape, values);
        let cells = if zoom == 1 {
            coarse
        } else {
            Array2::from_shape_fn(shape, |(row, col)| coarse[[row / zoom, col / zoom]])
        };
        let tolerance = pick(rng, &[0.0, 0.0, 1.0, 2.5, 200.0, 1e30]);
        let options =
            SplitOptions::new().base(rng.usize(2..6)).tolerance(tolerance).min_block(pick(rng, &[1, 1, 2, 5]));
        let options = options.max_block(pick(rng, &[None, None, Some(25)]));
        check(&cells, &options);
        check(&cells.mapv(i64::from), &options);
        check(&cells.mapv(f32::from), &options);
    });
}

#[test]
fn many_values_are_counted_and_keep_to_the_memory_limit() {
    let mut rng = fastrand::Rng::with_seed(1);
    for most in [200, 50_000] {
        let cells = Array2::from_shape_simple_fn((300, 330), || rng.i32(0..most));
        let options = SplitOptions::new().max_block(1);
        let mut expected = BTreeMap::new();
        cells.for_each(|&cell| *expected.entry(cell).or_insert(0) += 1);
        let expected = Vec::from_iter(expected.into_iter().map(|(cell, count)| (Some(Value::from(cell)), count)));
        let floats = cells.mapv(f64::from);
        for grid in [Grid::new(&cells).unwrap(), Grid::new(&floats).unwrap()] {
            let blocks = split(&grid, &options.clone().control(Control::new().memory_limit(1 << 20))).unwrap();
            assert_eq!(blocks.counts(), expected);
            assert_eq!(blocks.try_counts().is_ok(), most == 200);
        }
    }
}

#[test]
fn differences_do_not_saturate() {
    let blocks = |tolerance| {
        split(&Grid::new(&array![[-128i8, 127]]).unwrap(), &SplitOptions::new().tolerance(tolerance)).unwrap().len()
    };
    assert_eq!([200, 254, 255].map(blocks), [2, 2, 1]);
}

#[test]
fn limits_with_no_power_between_them_are_refused() {
    let options = SplitOptions::new().base(3).min_block(4).max_block(8);
    assert!(split(&Grid::new(&array![[1]]).unwrap(), &options).unwrap_err().to_string().contains("no power"));
}

#[test]
fn a_grid_without_cells_has_no_blocks() {
    for shape in [(0, 0), (0, 5), (5, 0)] {
        let cells = Array2::<u8>::zeros(shape);
        let grid = Grid::new(&cells).unwrap();
        let blocks = split(&grid, &SplitOptions::new()).unwrap();
        assert_eq!((blocks.len(), blocks.iter().count(), blocks.counts().len()), (0, 0, 0));
    }
}

#[test]
fn the_table_has_no_extremes_for_nodata() {
    let cells = array![[1, 2, NODATA]];
    let grid = Grid::new(&cells).unwrap().nodata(NODATA);
    let table = split(&grid, &SplitOptions::new().tolerance(1)).unwrap().table();
    assert_eq!(table.flat_names(), ["row", "col", "height", "width", "min", "max", "mean"]);
    let [valid, nodata] = [0, 1].map(|row| Vec::from_iter(table.row(row)));
    assert_eq!(valid[..4], [0, 0, 1, 2].map(Entry::Integer));
    assert_eq!(valid[4..], [Entry::Cell(1.into()), Entry::Cell(2.into()), Entry::Float(1.5)]);
    assert!(matches!(nodata[4..], [Entry::Missing, Entry::Missing, Entry::Float(mean)] if mean.is_nan()));
}

#[test]
fn a_quadtree_gives_its_blocks_again_on_its_own_grid_only() {
    let cells = array![[1, 1, 2], [1, 1, 3]];
    let grid = Grid::new(&cells).unwrap();
    let blocks = split(&grid, &SplitOptions::new()).unwrap();
    let quadtree = blocks.quadtree();
    assert!(quadtree.blocks(&grid, Control::new()).unwrap().iter().eq(blocks.iter()));
    assert!(quadtree.blocks(&Grid::new(cells.t()).unwrap(), Control::new()).is_err());
    assert!(quadtree.blocks(&Grid::new(&cells.mapv(f64::from)).unwrap(), Control::new()).is_err());
}
