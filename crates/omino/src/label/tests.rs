use std::f64::consts::TAU;

use fastrand::Rng;
use ndarray::{Array2, Dimension, ShapeBuilder, array};

use super::*;
use crate::testing::{
    CONNECTIVITIES, awkward_width, components, controls, for_seeds, long_shape, neighbours, patchy, pick,
};
use crate::{Value, measure};

const NODATA: i16 = -1;

fn random_case(rng: &mut Rng) -> (ArrayD<i16>, LabelOptions) {
    let shape = [rng.usize(1..5), rng.usize(1..9), awkward_width(rng)];
    let axes = rng.usize(..2);
    case_of_shape(rng, &shape[axes..])
}

fn case_of_shape(rng: &mut Rng, shape: &[usize]) -> (ArrayD<i16>, LabelOptions) {
    let values = pick(rng, &[&[0, 5][..], &[0, 5, 6], &[0, 5, 6, 261, NODATA]]);
    let cells = patchy(rng, shape, values);
    let mut options = LabelOptions::new().connectivity(pick(rng, &CONNECTIVITIES)).binary(rng.u8(..4) == 0);
    options.wrap = (0..cells.ndim()).filter(|_| rng.u8(..5) == 0).collect();
    options.background = pick(rng, &[Some(0), Some(0), Some(5), None]).map(Value::from);
    if rng.u8(..3) == 0 {
        options = options.min_size(rng.u64(..4)).max_size(pick(rng, &[3, 20, u64::MAX])).drop_border(rng.bool());
    }
    (cells, options)
}

/// The cells of each region that is kept, in row-major order, and whether it touches the border.
fn naive(cells: &ArrayD<i16>, options: &LabelOptions) -> Vec<(Vec<Vec<usize>>, bool)> {
    let takes_part = |cell: i16| cell != NODATA && Some(cell.into()) != options.background;
    let keys = cells.mapv(|cell| takes_part(cell).then_some(if options.binary { 0 } else { cell }));
    let (labels, count) = components(&keys, options.connectivity, &options.wrap);
    let mut regions = vec![(Vec::new(), false); count as usize];
    for (cell, &label) in labels.indexed_iter().filter(|(_, label)| **label > 0) {
        let region = &mut regions[label as usize - 1];
        region.0.push(cell.slice().to_vec());
        region.1 |= neighbours(cell.slice(), cells.shape(), options.connectivity, &options.wrap).contains(&None);
    }
    let sizes = options.min_size..=options.max_size;
    regions.retain(|(cells, touches)| sizes.contains(&(cells.len() as u64)) && !(options.drop_border && *touches));
    regions
}

fn check_labels((cells, options): (ArrayD<i16>, LabelOptions)) {
    let regions = naive(&cells, &options);
    let mut expected = ArrayD::zeros(cells.shape());
    for ((region, _), label) in regions.iter().zip(1u32..) {
        for cell in region {
            expected[&cell[..]] = label;
        }
    }
    let floats = cells.mapv(f64::from);
    // Masked cells hold a value that others have too.
    let mask = cells.mapv(|cell| cell == NODATA);
    let hidden = cells.mapv(|cell| if cell == NODATA { 6 } else { cell });
    for (index, control) in controls().into_iter().enumerate() {
        let grid = match index % 3 {
            0 => Grid::new(&floats).unwrap().nodata(NODATA),
            1 => Grid::new(&cells).unwrap().nodata(NODATA),
            _ => Grid::new(&hidden).unwrap().mask(&mask).unwrap(),
        };
        let labels = label(&grid, &options.clone().control(control)).unwrap();
        assert_eq!((labels.count(), labels.to_array::<u32>().unwrap()), (regions.len() as u64, expected.clone()));
        assert!(labels.measure().unwrap().size.iter().copied().eq(regions.iter().map(|(cells, _)| cells.len() as u64)));
        let mut wide = ArrayD::from_elem(cells.shape(), -1);
        labels.paint(&mut wide).unwrap();
        assert_eq!(wide, expected.mapv(i64::from));
    }
}

#[test]
fn labels_equal_flooding() {
    for_seeds(400, |rng| check_labels(random_case(rng)));
}

#[test]
fn labels_equal_flooding_across_blocks() {
    for_seeds(24, |rng| {
        let shape = long_shape(rng);
        check_labels(case_of_shape(rng, &shape));
    });
}

#[test]
fn a_few_regions_in_fortran_order_are_numbered_by_rows() {
    let mut cells = Array2::zeros((60, 60).f());
    for (cell, value) in [([1, 50], 7), ([20, 3], 8), ([21, 2], 7), ([40, 30], 9)] {
        cells[cell] = value;
    }
    check_labels((cells.into_dyn(), LabelOptions::new()));
}

#[test]
fn measures_equal_their_definitions() {
    for_seeds(200, |rng| {
        let (cells, options) = random_case(rng);
        let regions = naive(&cells, &options);
        let grid = Grid::new(&cells).unwrap().nodata(NODATA);
        let table = measure(&grid, &options).unwrap();
        let values = table.values(&cells).unwrap();
        assert_eq!(table.len(), regions.len());
        for (row, (region, touches)) in regions.iter().enumerate() {
            assert_eq!((table.size[row], table.touches_border[row]), (region.len() as u64, *touches));
            assert_eq!(values[row], cells[&region[0][..]]);
            for (axis, &side) in cells.shape().iter().enumerate() {
                let indices = region.iter().map(|cell| cell[axis] as u64);
                let ends = [table.bbox[[row, axis]], table.bbox[[row, cells.ndim() + axis]] - 1];
                assert_eq!(ends.map(Some), [indices.clone().min(), indices.clone().max()]);
                let sum =
                    |of: fn(f64) -> f64| indices.clone().map(|index| of(TAU * index as f64 / side as f64)).sum::<f64>();
                let sine = sum(f64::sin);
                let cosine = sum(f64::cos);
                let centroid = table.centroid[[row, axis]];
                if options.wrap.contains(&axis) && sine.hypot(cosine) > 1e-9 {
                    assert!((0.0..side as f64).contains(&centroid));
                    assert!(((TAU * centroid / side as f64 - sine.atan2(cosine)) / 2.0).sin().abs() < 1e-6);
                } else {
                    assert_eq!(centroid, indices.sum::<u64>() as f64 / region.len() as f64);
                }
            }
        }
        for control in controls() {
            assert_eq!(measure(&grid, &options.clone().control(control)).unwrap(), table);
        }
    });
}

#[test]
fn an_output_that_cannot_hold_the_labels_is_refused_untouched() {
    let cells = Array2::from_shape_fn((16, 16), |(row, col)| (row + col) as u8 % 2);
    let labels = label(&Grid::new(&cells).unwrap(), &LabelOptions::new()).unwrap();
    let mut narrow = Array2::from_elem((16, 16), 9i8);
    assert_eq!(labels.paint(&mut narrow).unwrap_err().to_string(), "int8 is too narrow for 128 labels");
    assert!(narrow.iter().all(|&cell| cell == 9));
    assert!(labels.to_array::<f32>().is_err() && labels.to_array::<bool>().is_err());
    assert_eq!(labels.to_array::<u8>().unwrap()[[15, 14]], 128);
}

#[test]
fn zeros_of_either_sign_are_one_value() {
    let cells = array![[0.0, -0.0, 1.0, f64::NAN, 1.0]];
    let labels = label(&Grid::new(&cells).unwrap(), &LabelOptions::new().no_background()).unwrap();
    assert_eq!(labels.to_array::<u8>().unwrap(), array![[1, 1, 2, 0, 3]].into_dyn());
}

#[test]
fn empty_grids_have_no_regions() {
    for shape in [&[0, 4][..], &[4, 0], &[2, 0, 3]] {
        let cells = ArrayD::<u8>::zeros(shape);
        let labels = label(&Grid::new(&cells).unwrap(), &LabelOptions::new().wrap(0).wrap(1).min_size(2)).unwrap();
        assert!(labels.measure().unwrap().is_empty() && labels.to_array::<u64>().unwrap().is_empty());
    }
}
