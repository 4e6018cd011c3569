use std::collections::BTreeSet;

use fastrand::Rng;
use ndarray::{Array2, ArrayD, Axis, Dimension, s};

use super::*;
use crate::testing::{
    CONNECTIVITIES, awkward_width, components, controls, for_seeds, long_shape, neighbours, patchy, pick,
};
use crate::{Cell, Connectivity, Grid};

const NODATA: i16 = -1;

/// For each cell that passes, its set's number, that set's valid cells, and whether it touches the border.
fn sets(cells: &ArrayD<i16>, options: &FillOptions, passes: impl Fn(i16) -> bool) -> ArrayD<(u32, u64, bool)> {
    let (labels, count) =
        components(&cells.mapv(|cell| passes(cell).then_some(())), options.connectivity, &options.wrap);
    let mut facts = vec![(0, false); count as usize + 1];
    for (cell, &label) in labels.indexed_iter() {
        let (size, is_open) = &mut facts[label as usize];
        *size += u64::from(cells[&cell] != NODATA);
        *is_open |= neighbours(cell.slice(), cells.shape(), options.connectivity, &options.wrap).contains(&None);
    }
    labels.mapv(|label| (label, facts[label as usize].0, facts[label as usize].1))
}

/// The filled grid and the number of holes.
fn naive(cells: &ArrayD<i16>, options: &FillOptions) -> (ArrayD<i16>, u64) {
    let mut filled = cells.clone();
    if options.per_slice && cells.ndim() == 3 {
        let wrap = options.wrap.iter().filter_map(|axis| axis.checked_sub(1)).collect();
        let flat = FillOptions { wrap, ..options.clone() };
        let holes = filled.axis_iter_mut(Axis(0)).map(|mut slice| {
            let (filled, holes) = naive(&slice.to_owned(), &flat);
            slice.assign(&filled);
            holes
        });
        let holes = holes.sum();
        return (filled, holes);
    }
    let pieces = sets(cells, options, |cell| cell <= 0);
    let values: BTreeSet<i16> = cells.iter().copied().filter(|&cell| cell > 0).collect();
    let others: Vec<_> = values.into_iter().map(|value| (value, sets(cells, options, |cell| cell != value))).collect();
    let mut holes = BTreeSet::new();
    for (cell, &(piece, size, is_open)) in pieces.indexed_iter() {
        let claims = others.iter().filter(|(_, sets)| !sets[&cell].2).map(|(value, sets)| (sets[&cell].1, *value));
        let value = options.value.and_then(i16::from_value).or(claims.min().map(|claim| claim.1));
        if let Some(value) = value.filter(|_| cells[&cell] == 0 && !is_open && size <= options.max_size.unwrap_or(size))
        {
            filled[&cell] = value;
            holes.insert(piece);
        }
    }
    (filled, holes.len() as u64)
}

fn random_case(rng: &mut Rng) -> (ArrayD<i16>, FillOptions) {
    let shape = [rng.usize(1..6), rng.usize(1..12), awkward_width(rng)];
    let axes = rng.usize(..2);
    let values = pick(rng, &[&[0, 5][..], &[0, 5, 5, NODATA], &[0, 5, 5, 5, 3], &[0, 5, 5, 5, 5, 1, 2, 7, NODATA]]);
    let cells = patchy(rng, &shape[axes..], values);
    let mut options = FillOptions::new().connectivity(pick(rng, &CONNECTIVITIES)).per_slice(rng.u8(..4) == 0);
    options.wrap = (0..cells.ndim()).filter(|_| rng.u8(..5) == 0).collect();
    options.value = (rng.u8(..4) == 0).then_some(9.into());
    options.max_size = (options.wrap.len() >= 2 || rng.u8(..4) == 0).then(|| pick(rng, &[1, 3, 10_000]));
    (cells, options)
}

fn check(cells: &ArrayD<i16>, options: &FillOptions) {
    let (expected, count) = naive(cells, options);
    for control in controls() {
        let holes = fill(&Grid::new(cells).unwrap().nodata(NODATA), &options.clone().control(control)).unwrap();
        let mut filled = ArrayD::zeros(cells.shape());
        holes.paint_copy(cells, &mut filled).unwrap();
        assert_eq!((&filled, holes.count().unwrap()), (&expected, count));
        let mut anew = ArrayD::from_elem(cells.shape(), 99);
        holes.paint_copy_of_grid(cells, &mut anew).unwrap();
        assert_eq!(anew, expected);
        assert_eq!(holes.filled(), filled.iter().zip(cells).filter(|(new, old)| new != old).count() as u64);
    }
}

#[test]
fn fills_equal_the_definition() {
    for_seeds(300, |rng| {
        let (cells, options) = random_case(rng);
        check(&cells, &options);
    });
}

#[test]
fn fills_equal_the_definition_across_blocks() {
    for_seeds(12, |rng| {
        let shape = long_shape(rng);
        let cells = patchy(rng, &shape, &[0, 5]);
        check(&cells, &FillOptions::new().connectivity(pick(rng, &CONNECTIVITIES)));
    });
}

#[test]
fn a_corridor_too_long_to_follow_is_settled_by_its_runs() {
    for connectivity in CONNECTIVITIES {
        // It winds up and down from a door at the top left, and one wall closes its last part.
        let mut cells = Array2::from_elem((60, 131), 5);
        for col in (1..130).step_by(2) {
            cells.slice_mut(s![1..59, col]).fill(0);
            cells[[if col % 4 == 1 { 58 } else { 1 }, col + 1]] = 0;
        }
        cells[[0, 1]] = 0;
        cells[[30, 101]] = 5;
        cells.column_mut(130).fill(5);
        check(&cells.into_dyn(), &FillOptions::new().connectivity(connectivity));
    }
}

#[test]
fn voids_are_filled_as_a_background_is() {
    for_seeds(100, |rng| {
        let (cells, options) = random_case(rng);
        // One more makes nodata the background, and the background a value.
        let shifted = FillOptions { value: options.value.map(|_| 10.into()), ..options.clone() };
        let (expected, count) = naive(&(&cells + 1), &shifted);
        let mask = cells.mapv(|cell| cell == NODATA);
        let grid = Grid::new(&cells).unwrap();
        let grid = if rng.bool() { grid.nodata(NODATA) } else { grid.mask(&mask).unwrap() };
        let holes = fill(&grid, &options.voids(true)).unwrap();
        let mut filled = cells.clone();
        holes.paint(&mut filled).unwrap();
        assert_eq!((filled + 1, holes.count().unwrap()), (expected, count));
    });
}

#[test]
fn nested_and_crossing_rings_go_to_the_innermost() {
    for_seeds(100, |rng| {
        let mut cells = Array2::zeros((14, 14));
        for _ in 0..rng.usize(2..7) {
            let [top, left] = [(); 2].map(|()| rng.usize(..6));
            let [bottom, right] = [(); 2].map(|()| rng.usize(8..14));
            let value = rng.i16(1..6);
            for row in top..=bottom {
                cells[[row, left]] = value;
                cells[[row, right]] = value;
            }
            for col in left..=right {
                cells[[top, col]] = value;
                cells[[bottom, col]] = value;
            }
        }
        check(&cells.into_dyn(), &FillOptions::new().connectivity(pick(rng, &CONNECTIVITIES)));
    });
}

#[test]
fn mazes_at_the_edge_of_percolation_are_filled_too() {
    for_seeds(12, |rng| {
        let connectivity = pick(rng, &CONNECTIVITIES);
        let (shape, walls): (&[usize], _) = match (rng.bool(), connectivity) {
            (true, Connectivity::Face) => (&[100, 130], 0.4),
            (true, _) => (&[100, 130], 0.59),
            (false, Connectivity::Face) => (&[12, 12, 66], 0.67),
            (false, _) => (&[12, 12, 66], 0.87),
        };
        let cells = ArrayD::from_shape_simple_fn(shape, || i16::from(rng.f64() < walls));
        check(&cells, &FillOptions::new().connectivity(connectivity));
    });
}

#[test]
fn why_agrees_with_the_fill_and_its_paths_are_shortest() {
    for_seeds(300, |rng| {
        let (cells, options) = random_case(rng);
        let options = options.per_slice(false);
        let shape = cells.shape();
        let cell: Vec<_> = shape.iter().map(|&side| rng.usize(..side)).collect();
        let filled = naive(&cells, &options).0[&cell[..]];
        let (_, size, is_open) = sets(&cells, &options, |cell| cell <= 0)[&cell[..]];
        let near = |cell: &[usize]| neighbours(cell, shape, options.connectivity, &options.wrap);
        match why(&Grid::new(&cells).unwrap().nodata(NODATA), &cell, &options).unwrap() {
            Why::NotBackground => assert_ne!(cells[&cell[..]], 0),
            Why::Filled(value) => assert_eq!((cells[&cell[..]], value), (0, filled.into())),
            Why::TooLarge(cells) => assert!(cells == size && Some(size) > options.max_size && !is_open),
            Why::SeveralValues => assert!(filled == 0 && !is_open && options.value.is_none()),
            Why::Open(path) => {
                let nodata = sets(&cells, &options, |cell| cell == NODATA);
                let is_outside = |cell: Option<Vec<usize>>| {
                    cell.is_none_or(|cell| cells[&cell[..]] == NODATA && nodata[&cell[..]].2)
                };
                let mut reached = BTreeSet::from([cell.clone()]);
                let mut cells_on_path = 1;
                while !reached.iter().any(|cell| near(cell).into_iter().any(is_outside)) {
                    let next: Vec<_> = reached.iter().flat_map(|cell| near(cell)).flatten().collect();
                    reached.extend(next.into_iter().filter(|cell| cells[&cell[..]] <= 0));
                    cells_on_path += 1;
                }
                assert_eq!((&path[0], path.len()), (&cell, cells_on_path));
                assert!(
                    path.windows(2)
                        .all(|step| near(&step[0]).contains(&Some(step[1].clone())) && cells[&step[1][..]] <= 0)
                );
                assert!(near(&path[path.len() - 1]).into_iter().any(is_outside));
            }
        }
    });
}

#[test]
fn a_grid_with_no_outside_needs_a_greatest_size() {
    let cells = Array2::<u8>::zeros((3, 3));
    let refusal = fill(&Grid::new(&cells).unwrap(), &FillOptions::new().wrap(0).wrap(1)).err().unwrap();
    assert!(refusal.to_string().contains("every axis is wrapped"));
}
