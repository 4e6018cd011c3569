use fastrand::Rng;
use ndarray::{ArrayD, Slice};

use super::*;
use crate::testing::{CONNECTIVITIES, controls, for_seeds, patchy, pick};
use crate::{FillOptions, Grid, LabelOptions, Result};

const NODATA: i16 = -1;

type Boxes = Vec<Vec<std::ops::Range<usize>>>;

/// A grid, uneven chunks of it (some of one cell or of none) in any order, and some axes to wrap.
fn random_case(rng: &mut Rng, values: &[i16]) -> (ArrayD<i16>, Boxes, Vec<usize>) {
    let shape = &[rng.usize(1..6), rng.usize(1..9), rng.usize(1..14)][rng.usize(..2)..];
    let mut boxes = vec![Vec::new()];
    for &side in shape {
        let mut edges: Vec<_> = (0..rng.usize(..5)).map(|_| rng.usize(..=side)).chain([0, side]).collect();
        edges.sort_unstable();
        let longer = |head: &Vec<_>| {
            Vec::from_iter(edges.windows(2).map(|ends| [head.clone(), vec![ends[0]..ends[1]; 1]].concat()))
        };
        boxes = boxes.iter().flat_map(longer).collect();
    }
    rng.shuffle(&mut boxes);
    (patchy(rng, shape, values), boxes, (0..shape.len()).filter(|_| rng.u8(..3) == 0).collect())
}

/// Gives `visit` each chunk with its index.
fn each_chunk<R>(
    mosaic: &Mosaic,
    cells: &ArrayD<i16>,
    boxes: &Boxes,
    mut visit: impl FnMut(usize, Chunk) -> R,
) -> Vec<R> {
    let visit = |(index, ranges): (usize, &Vec<std::ops::Range<usize>>)| {
        let grid =
            Grid::new(cells.slice_each_axis(|axis| Slice::from(ranges[axis.axis.0].clone()))).unwrap().nodata(NODATA);
        visit(index, Chunk::new(mosaic, &grid, &Vec::from_iter(ranges.iter().map(|range| range.start))).unwrap())
    };
    boxes.iter().enumerate().map(visit).collect()
}

fn summaries(mosaic: &Mosaic, cells: &ArrayD<i16>, boxes: &Boxes) -> Result<Vec<Vec<u8>>> {
    each_chunk(mosaic, cells, boxes, |_, chunk| chunk.summarise()).into_iter().collect()
}

fn borrowed(summaries: &[Vec<u8>]) -> Vec<&[u8]> {
    summaries.iter().map(Vec::as_slice).collect()
}

#[test]
fn labels_and_tables_equal_those_of_the_whole_grid() {
    for_seeds(600, |rng| {
        let values = pick(rng, &[&[0, 5][..], &[0, 0, 5, -6, NODATA]]);
        let (cells, boxes, wrap) = random_case(rng, values);
        let mut options = LabelOptions::new().connectivity(pick(rng, &CONNECTIVITIES)).binary(rng.u8(..4) == 0);
        options = wrap.into_iter().fold(options, LabelOptions::wrap).control(rng.choice(controls()).unwrap());
        if rng.u8(..3) == 0 {
            options = options.min_size(rng.u64(..4)).max_size(pick(rng, &[3, 20])).drop_border(rng.bool());
        }
        let whole = crate::label(&Grid::new(&cells).unwrap().nodata(NODATA), &options).unwrap();
        let expected = whole.to_array::<u32>().unwrap();
        let mosaic = Mosaic::new(cells.shape(), Job::Label(options.clone())).unwrap();
        let numbering = mosaic.number(&borrowed(&summaries(&mosaic, &cells, &boxes).unwrap())).unwrap();
        assert_eq!(numbering.count, whole.count());
        each_chunk(&mosaic, &cells, &boxes, |index, chunk| {
            let share = &numbering.labels[numbering.starts[index]..numbering.starts[index + 1]];
            let expected = expected.slice_each_axis(|axis| Slice::from(boxes[index][axis.axis.0].clone()));
            assert_eq!(chunk.narrow_labels(share).unwrap(), expected);
            assert_eq!(chunk.wide_labels(share).unwrap(), expected.mapv(u64::from));
        });

        let expected = whole.measure().unwrap();
        let mosaic = Mosaic::new(cells.shape(), Job::Measure(options)).unwrap();
        let table = mosaic.measure(&borrowed(&summaries(&mosaic, &cells, &boxes).unwrap())).unwrap();
        let values = table.values.iter().map(|&raw| bytemuck::cast::<_, [i16; 4]>(raw)[0]);
        assert!(values.eq(expected.values(&cells).unwrap()));
        assert_eq!(table.measures, expected);
    });
}

#[test]
fn filling_equals_that_of_the_whole_grid() {
    for_seeds(600, |rng| {
        let values = pick(rng, &[&[0, -5, -5][..], &[0, -5, -5, NODATA], &[0, 5, 6, NODATA]]);
        let (cells, boxes, wrap) = random_case(rng, values);
        let mut options = FillOptions::new().connectivity(pick(rng, &CONNECTIVITIES)).per_slice(rng.u8(..3) == 0);
        if !wrap.is_empty() || rng.bool() {
            options = wrap.into_iter().fold(options, FillOptions::wrap).max_size(pick(rng, &[2, 1000]));
        }
        if rng.bool() {
            options = options.value(7);
        }
        let mut expected = cells.clone();
        let mosaic = Mosaic::new(cells.shape(), Job::Fill(options.clone())).unwrap();
        crate::fill(&Grid::new(&cells).unwrap().nodata(NODATA), &options).unwrap().paint(&mut expected).unwrap();
        let numbering = summaries(&mosaic, &cells, &boxes).and_then(|summaries| mosaic.number(&borrowed(&summaries)));
        if options.value.is_none() && [5, 6].iter().all(|value| cells.iter().any(|cell| cell == value)) {
            return assert!(numbering.err().unwrap().to_string().contains("needs value="));
        }
        let numbering = numbering.unwrap();
        let mut filled = cells.clone();
        each_chunk(&mosaic, &cells, &boxes, |index, chunk| {
            let holes =
                chunk.holes(&numbering.labels[numbering.starts[index]..numbering.starts[index + 1]], numbering.wall);
            let mut part = filled.slice_each_axis_mut(|axis| Slice::from(boxes[index][axis.axis.0].clone()));
            holes.unwrap().paint(&mut part).unwrap();
        });
        assert_eq!(filled, expected);
    });
}
