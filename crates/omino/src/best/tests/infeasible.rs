//! Each way in which a plan can fail is named, with its place or its amount.

use std::time::Duration;

use ndarray::{Array2, array};

use crate::{BestOptions, Error, Grid, best};

const NODATA: i32 = -9;

fn grid(cells: &Array2<i32>) -> Grid<'_> {
    Grid::new(cells).unwrap().nodata(NODATA)
}

#[track_caller]
fn assert_cause(cells: &Array2<i32>, options: BestOptions, cause: &str) {
    assert_eq!(best(&grid(cells), &options), Err(Error::Infeasible(cause.into())));
}

fn any() -> BestOptions {
    BestOptions::sizes(..)
}

#[test]
fn a_required_cell_that_cannot_be_used_is_named() {
    let cells = array![[1, NODATA, 1], [1, 1, 1]];
    assert_cause(&cells, any().require([[0, 1]]), "the required cell at row 0, column 1 is nodata");
    assert_cause(&cells, any().require([[1, 1]]).exclude([[1, 1]]), "the required cell at row 1, column 1 is excluded");
    let costs = array![[1, 1, NODATA], [1, 1, NODATA]];
    assert_cause(
        &cells,
        any().cost(grid(&costs)).require([[0, 2], [1, 2]]),
        "the required cell at row 0, column 2 has no cost, and 1 more cannot be used either",
    );
}

#[test]
fn a_block_that_is_both_in_and_out_is_named() {
    let cells = array![[1, NODATA, 1], [1, 1, 1]];
    assert_cause(
        &cells,
        any().block(2).require([[1, 0]]),
        "the 2 x 2 block of the required cell at row 1, column 0 is out, since the cell at row 0, column 1 is nodata",
    );
    assert_cause(
        &cells,
        any().block(2).require([[1, 2]]),
        "the 2 x 2 block of the required cell at row 1, column 2 is cut short by the edge of the grid",
    );
    assert_cause(&cells, BestOptions::sizes(5..=7).block(2), "no number of 2 x 2 blocks has from 5 to 7 cells");
}

#[test]
fn patches_that_are_kept_apart_are_named() {
    let cells = array![[1, NODATA, 1, 1]];
    assert_cause(
        &cells,
        any().require([[0, 0], [0, 2], [0, 3]]),
        "nodata keeps the required cell at row 0, column 0 apart from the one at row 0, column 2; \
         at most 2 of the 3 required cells can be joined",
    );
}

#[test]
fn land_that_is_too_small_is_measured() {
    let cells = array![[1, NODATA, 1, 1]];
    assert_cause(
        &cells,
        BestOptions::sizes(3..),
        "the largest connected piece of usable land has 2 cells, and a region needs 3",
    );
    assert_cause(
        &cells,
        BestOptions::size(2).require([[0, 0]]),
        "the usable land round the required cells has 1 cell, and a region needs 2",
    );
    assert_cause(&cells, any().exclude([[0, 0], [0, 2], [0, 3]]), "every cell is nodata or excluded");
}

#[test]
fn a_limit_is_missed_by_an_amount() {
    let cells = array![[1, 9, 1], [1, 2, 1]];
    let corners = any().require([[0, 0], [0, 2]]);
    assert_cause(
        &cells,
        corners.cost(grid(&cells)).budget(4),
        "joining the required cells costs at least 6, which is 2 over the budget of 4",
    );
    assert_cause(
        &cells,
        BestOptions::sizes(..=2).target(20),
        "a region that meets the other conditions has a sum of at most 11, which is 9 short of the target of 20",
    );
    assert_cause(
        &cells,
        BestOptions::size(3).require([[0, 0], [1, 2]]),
        "joining the required cells takes at least 4 cells, and the size allows 3",
    );
}

#[test]
fn conditions_that_fail_only_together_are_listed() {
    let strip = Array2::ones((1, 9));
    assert_cause(
        &strip,
        any().shape_index(1.0).require([[0, 0], [0, 8]]),
        "no region meets all the conditions: at least 1 cell, a shape index of at most 1, every required cell, no nodata",
    );
}

#[test]
fn a_limit_that_comes_first_is_not_a_proof_that_there_is_none() {
    let cells = Array2::from_shape_fn((200, 200), |(row, col)| ((row * 31 + col * 17) % 23) as i32);
    let options = any().minimize(true).require([[0, 0], [199, 199], [0, 199]]).time_limit(Some(Duration::ZERO));
    assert!(matches!(best(&grid(&cells), &options), Err(Error::Limit(_))));
}

#[test]
fn faulty_conditions_are_refused() {
    let cells = array![[1, 2]];
    let faults = [
        (any().budget(3), "a budget needs the cost"),
        (any().cost(grid(&cells)).budget(-1), "at least 0"),
        (any().cost(grid(&cells)).budget(3).target(1), "not both"),
        (any().target(f64::NAN), "finite"),
        (any().target(1).minimize(true), "least cost"),
        (any().cost(grid(&array![[1], [2]])), "shape [2, 1]"),
        (any().cost(grid(&array![[1, -2]])), "got -2 at row 0, column 1"),
        (any().require([[0, 2]]), "row 0, column 2 is outside"),
        (any().exclude_mask(&array![[true]]), "shape [1, 1]"),
        (BestOptions::sizes(..1), "range of sizes"),
    ];
    for (options, words) in faults {
        let found = best(&grid(&cells), &options);
        assert!(matches!(&found, Err(Error::Invalid(message)) if message.contains(words)), "{found:?}");
    }
}
