//! What the naive twins share. Everything here is written straight from the definitions.

use std::collections::BTreeSet;

use fastrand::Rng;
use ndarray::{Array, Array2, ArrayD, Dimension, IxDyn, ShapeBuilder};
use omino_machine::Level;

use crate::{By, Connectivity, Control, Grid, LabelOptions};

pub const CONNECTIVITIES: [Connectivity; 3] = [Connectivity::Face, Connectivity::Edge, Connectivity::Full];

/// Every SIMD level, on one thread and on several.
pub fn controls() -> Vec<Control> {
    let control = |level, threads| {
        let mut control = Control::new().threads(threads);
        control.forced_level = Some(level);
        control
    };
    Level::all()
        .into_iter()
        .zip(2..)
        .flat_map(|(level, threads)| [control(level, 1), control(level, threads)])
        .collect()
}

/// Runs `check` once for each seed, and names the seed that fails.
pub fn for_seeds(seeds: u64, check: impl Fn(&mut Rng)) {
    for seed in 0..seeds {
        let run = std::panic::AssertUnwindSafe(|| check(&mut Rng::with_seed(seed)));
        assert!(std::panic::catch_unwind(run).is_ok(), "seed {seed} fails");
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A width that is often beside a multiple of 64.
pub fn awkward_width(rng: &mut Rng) -> usize {
    if rng.bool() { rng.usize(1..20) } else { 64 * rng.usize(1..3) + rng.usize(..5) - 2 }
}

/// A shape whose rows, slices or bands take several blocks of words.
pub fn long_shape(rng: &mut Rng) -> Vec<usize> {
    let mut shape =
        pick(rng, &[&[3, 16_384][..], &[2, 2, 16_448], &[300, 64], &[140, 128], &[3, 150, 64], &[2, 90, 192]]).to_vec();
    *shape.last_mut().unwrap() += pick(rng, &[0, 0, 1]);
    shape
}

/// Cells drawn from `values` with random odds, in patches of random size, in C or Fortran order.
pub fn patchy<T: Copy>(rng: &mut Rng, shape: &[usize], values: &[T]) -> ArrayD<T> {
    let bag: Vec<T> = values.iter().flat_map(|&value| vec![value; rng.usize(1..5).pow(2)]).collect();
    let stickiness = pick(rng, &[0.0, 0.5, 0.9]);
    let fortran = rng.u8(..4) == 0;
    let mut cells = ArrayD::from_elem(IxDyn(shape).set_f(fortran), values[0]);
    for index in ndarray::indices(shape) {
        let axis = rng.usize(..shape.len());
        let mut source = index.clone();
        source[axis] = source[axis].wrapping_sub(1);
        cells[index] = cells.get(source).copied().filter(|_| rng.f64() < stickiness).unwrap_or_else(|| pick(rng, &bag));
    }
    cells
}

pub fn patchy_2d<T: Copy>(rng: &mut Rng, shape: [usize; 2], values: &[T]) -> Array2<T> {
    patchy(rng, &shape, values).into_dimensionality().unwrap()
}

/// A cell's neighbours; `None` for each that lies beyond the border.
pub fn neighbours(
    cell: &[usize],
    shape: &[usize],
    connectivity: Connectivity,
    wrap: &[usize],
) -> Vec<Option<Vec<usize>>> {
    let most_axes = CONNECTIVITIES.iter().position(|&known| known == connectivity).unwrap() + 1;
    let steps = ndarray::indices(vec![3; shape.len()]).into_iter();
    let steps = steps.filter(|step| (1..=most_axes).contains(&step.slice().iter().filter(|&&step| step != 1).count()));
    let moved = |axis: usize, step: usize| match wrap.contains(&axis) {
        true => Some((cell[axis] + shape[axis] + step - 1) % shape[axis]),
        false => (cell[axis] + step).checked_sub(1).filter(|&index| index < shape[axis]),
    };
    steps.map(|step| (0..shape.len()).map(|axis| moved(axis, step[axis])).collect()).collect()
}

/// Numbers the components of the `Some` cells, joining equal ones, by first cell in row-major order.
pub fn components<K: PartialEq>(
    keys: &ArrayD<Option<K>>,
    connectivity: Connectivity,
    wrap: &[usize],
) -> (ArrayD<u32>, u32) {
    let mut labels = Array::zeros(keys.shape());
    let mut count = 0;
    for (first, key) in keys.indexed_iter() {
        if key.is_some() && labels[&first] == 0 {
            count += 1;
            let mut stack = vec![first.slice().to_vec()];
            while let Some(cell) = stack.pop() {
                if keys[&cell[..]] == *key && labels[&cell[..]] == 0 {
                    labels[&cell[..]] = count;
                    stack.extend(neighbours(&cell, keys.shape(), connectivity, wrap).into_iter().flatten());
                }
            }
        }
    }
    (labels, count)
}

/// Every connected set of open cells of each size from 1 to `largest`, found by adding one neighbour at a time.
pub fn connected_sets(
    open: &Array2<bool>,
    largest: usize,
    connectivity: Connectivity,
) -> Vec<BTreeSet<Vec<[usize; 2]>>> {
    let near = Array2::from_shape_fn(open.dim(), |(row, col)| {
        let near = neighbours(&[row, col], open.shape(), connectivity, &[]).into_iter().flatten();
        near.map(|cell| [cell[0], cell[1]]).filter(|&cell| open[cell]).collect::<Vec<_>>()
    });
    let singles = open.indexed_iter().filter(|(_, open)| **open).map(|((row, col), _)| vec![[row, col]]).collect();
    let grown = |sets: &BTreeSet<Vec<[usize; 2]>>| {
        let mut larger = BTreeSet::new();
        for set in sets {
            for &cell in set.iter().flat_map(|&cell| &near[cell]) {
                if let Err(place) = set.binary_search(&cell) {
                    larger.insert([&set[..place], &[cell], &set[place..]].concat());
                }
            }
        }
        larger
    };
    let mut sets = vec![singles];
    while sets.len() < largest {
        sets.push(grown(&sets[sets.len() - 1]));
    }
    sets
}

/// A grid of `i16`, and a way to find its objects.
pub struct Scene {
    pub cells: ArrayD<i16>,
    pub by: By,
    pub background: Option<i16>,
    pub binary: bool,
    pub per_slice: bool,
    pub connectivity: Connectivity,
    pub wrap: Vec<usize>,
}

impl Scene {
    pub const NODATA: i16 = -1;

    pub fn random(rng: &mut Rng) -> Self {
        let is_volume = rng.u8(..3) == 0;
        let shape = match is_volume {
            true => vec![rng.usize(1..5), rng.usize(1..5), pick(rng, &[1, 2, 5, 9, 66])],
            false => vec![rng.usize(1..9), awkward_width(rng)],
        };
        let values = pick(rng, &[&[0, 5][..], &[0, 0, 0, 5], &[0, 5, -6, 300, Self::NODATA]]);
        let by = pick(rng, &[By::Region, By::Value]);
        let per_slice = is_volume && rng.u8(..3) == 0;
        let may_wrap = rng.bool();
        Self {
            cells: patchy(rng, &shape, values),
            by,
            background: pick(rng, &[Some(0), Some(0), None]),
            binary: by == By::Region && rng.u8(..4) == 0,
            per_slice,
            connectivity: pick(rng, &CONNECTIVITIES),
            wrap: (usize::from(per_slice)..shape.len()).filter(|_| may_wrap && rng.bool()).collect(),
        }
    }

    pub fn grid(&self) -> Grid<'_> {
        Grid::new(&self.cells).unwrap().nodata(Self::NODATA)
    }

    pub fn options(&self) -> LabelOptions {
        let options = self.wrap.iter().copied().fold(LabelOptions::new(), LabelOptions::wrap);
        let options = options.by(self.by).binary(self.binary).per_slice(self.per_slice).connectivity(self.connectivity);
        match self.background {
            Some(background) => options.background(background),
            None => options.no_background(),
        }
    }

    /// The axes along which cells have neighbours.
    pub fn joined_axes(&self) -> std::ops::Range<usize> {
        usize::from(self.per_slice)..self.cells.ndim()
    }

    /// A cell's neighbours within the grid, and within its slice if slices are separate.
    pub fn near(&self, cell: &[usize], connectivity: Connectivity) -> Vec<Vec<usize>> {
        let all = neighbours(cell, self.cells.shape(), connectivity, &self.wrap).into_iter().flatten();
        all.filter(|other| !self.per_slice || other[0] == cell[0]).collect()
    }

    /// The label of each cell, and the cells of each object in row-major order.
    pub fn objects(&self) -> (ArrayD<u32>, Vec<Vec<Vec<usize>>>) {
        let keys = ArrayD::from_shape_fn(self.cells.shape(), |cell| {
            let value =
                Some(self.cells[&cell]).filter(|&value| value != Self::NODATA && Some(value) != self.background)?;
            Some((if self.per_slice { cell[0] } else { 0 }, if self.binary { 0 } else { value }))
        });
        let distinct = Vec::from_iter(BTreeSet::from_iter(keys.iter().flatten()));
        let labels = match self.by {
            By::Region => components(&keys, self.connectivity, &self.wrap).0,
            By::Value => keys.map(|key| key.map_or(0, |key| distinct.binary_search(&&key).unwrap() as u32 + 1)),
        };
        let mut objects = vec![Vec::new(); labels.iter().copied().max().unwrap_or(0) as usize];
        for (cell, &label) in labels.indexed_iter().filter(|(_, label)| **label > 0) {
            objects[label as usize - 1].push(cell.slice().to_vec());
        }
        (labels, objects)
    }
}
