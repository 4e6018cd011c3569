//! Lists and counts the polyominoes of a size, by growing every fixed one.
//!
//! A list keeps one image of each class. A count needs no images: by Burnside's lemma the number of classes is
//! the mean, over the allowed motions, of how many fixed polyominoes a motion maps onto themselves. Such a motion keeps
//! the centroid in place, so the sums of the coordinates dictate its shift, and most shifts are not whole. Either way
//! each further cell costs four times as much, and memory stays small.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array2;

use super::growth::Lattice;
use super::symmetry::{Motion, Symmetry};
use crate::control::Context;
use crate::error::require;
use crate::{Connectivity, Control, Progress, Result};

const LARGEST: usize = 24;
/// A count of up to this size is one task. Each further cell doubles the tasks.
const LARGEST_UNSHARED: usize = 10;
/// For sizing threads, a count is like reading 4^size bytes, up to this power of two.
const MOST_WORK_BITS: usize = 30;

/// Rows down and columns across.
type Point = [i16; 2];

/// The iterator that [`shapes`] returns.
pub struct Polyominoes {
    fixed: Box<dyn Iterator<Item = Vec<[isize; 2]>> + Send + Sync>,
    symmetry: Symmetry,
}

impl Iterator for Polyominoes {
    type Item = Array2<bool>;

    fn next(&mut self) -> Option<Array2<bool>> {
        let cells = self.fixed.find_map(|offsets| {
            let cells = normalised(offsets.into_iter().map(point));
            let image = |motion: Motion| normalised(cells.iter().map(|&cell| motion.apply(cell)));
            let own = rank(&cells);
            self.symmetry.motions().skip(1).all(|motion| own <= rank(&image(motion))).then_some(cells)
        })?;
        let extent = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis] as usize + 1).max().unwrap_or(0));
        let mut mask = Array2::from_elem(extent, false);
        for cell in cells {
            mask[cell.map(|index| index as usize)] = true;
        }
        Some(mask)
    }
}

impl fmt::Debug for Polyominoes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Polyominoes").field("symmetry", &self.symmetry).finish_non_exhaustive()
    }
}

/// Each polyomino of `size` cells, from 1 to 24, once and lazily, as a mask with no empty row or column.
///
/// ```
/// use omino::{Symmetry, ndarray::array};
///
/// let dominoes = Vec::from_iter(omino::shapes(2, Symmetry::Fixed)?);
/// assert_eq!(dominoes, [array![[true, true]], array![[true], [true]]]);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn shapes(size: usize, symmetry: Symmetry) -> Result<Polyominoes> {
    Ok(Polyominoes { fixed: Box::new(lattice(size)?.polyominoes(Connectivity::Face)), symmetry })
}

/// The number of polyominoes of `size` cells, from 1 to 24. Each further cell takes four times as long.
///
/// ```
/// use omino::{Control, Symmetry};
///
/// assert_eq!(omino::count_shapes(4, Symmetry::OneSided, &Control::new())?, 7);
/// # Ok::<(), omino::Error>(())
/// ```
pub fn count_shapes(size: usize, symmetry: Symmetry, control: &Control) -> Result<u64> {
    let census = Census::new(lattice(size)?, symmetry);
    let context = control.start(None);
    let shares_done = AtomicUsize::new(0);
    let threads = control.threads_for(1 << (2 * size).min(MOST_WORK_BITS));
    let tallies = context.parallel(threads, 0..census.shares, |share| {
        let tally = census.tally(share, &context)?;
        let done = shares_done.fetch_add(1, Ordering::Relaxed) + 1;
        context.report(Progress::Done(done as f64 / census.shares as f64));
        Ok(tally)
    });
    Ok(tallies.into_iter().sum::<Result<u64>>()? / symmetry.motions().count() as u64)
}

fn lattice(size: usize) -> Result<Lattice> {
    require!((1..=LARGEST).contains(&size), "a polyomino's size must be from 1 to {LARGEST}, got {size}");
    Ok(Lattice { size })
}

fn point(offset: [isize; 2]) -> Point {
    offset.map(|index| index as i16)
}

fn add([row, col]: Point, [down, across]: Point) -> Point {
    [row + down, col + across]
}

/// Sorted, and moved to touch both axes.
fn normalised(cells: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut cells = Vec::from_iter(cells);
    let shift = [0, 1].map(|axis| -cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    cells.iter_mut().for_each(|cell| *cell = add(*cell, shift));
    cells.sort_unstable();
    cells
}

/// The image of least rank stands for its class: a flat one, chosen by a hash. Neighbours in the tree of growth look
/// alike, so an order by looks would pass over billions of them in a row.
fn rank(cells: &[Point]) -> (Option<i16>, u64, &[Point]) {
    let mix = |hash: u64, &index: &i16| (hash.rotate_left(26) ^ index as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (cells.last().map(|&[row, _]| row), cells.as_flattened().iter().fold(1, mix), cells)
}

/// Adds up, over the fixed polyominoes, how many motions map each onto itself.
struct Census {
    lattice: Lattice,
    /// The subtrees at a fixed depth are dealt out in turn to this many shares, which makes them about equal.
    shares: usize,
    /// Where each cell of the lattice lies.
    points: Vec<Point>,
    /// No sum of coordinates is further from 0.
    reach: i16,
    /// For each sum of rows and of columns (plus `reach`): the motions, bar the identity, whose shift is whole.
    candidates: Array2<Vec<(Motion, Point)>>,
}

impl Census {
    fn new(lattice: Lattice, symmetry: Symmetry) -> Self {
        let size = lattice.size as i16;
        let reach = lattice.size * (lattice.size - 1) / 2;
        let candidates = Array2::from_shape_fn((reach + 1, 2 * reach + 1), |(rows, cols)| {
            let sums = [rows as i16, cols as i16 - reach as i16];
            let with_shift = |motion: Motion| {
                let gap = add(sums, motion.apply(sums).map(|sum| -sum));
                gap.iter().all(|gap| gap % size == 0).then(|| (motion, gap.map(|gap| gap / size)))
            };
            symmetry.motions().skip(1).filter_map(with_shift).collect()
        });
        let points = (0..lattice.len()).map(|cell| point(lattice.offset(cell))).collect();
        Self {
            lattice,
            shares: 1 << lattice.size.saturating_sub(LARGEST_UNSHARED),
            points,
            reach: reach as i16,
            candidates,
        }
    }

    fn tally(&self, share: usize, context: &Context) -> Result<u64> {
        const STEPS_PER_CHECK: u64 = 1 << 16;
        let size = self.lattice.size;
        let mut growth = self.lattice.growth(Connectivity::Face);
        let mut cells = vec![[0, 0]; size];
        // `sums[n]` covers the first n cells.
        let mut sums = vec![[0, 0]; size + 1];
        let mut tally = 0;
        let mut subtrees = 0;
        for step in 0.. {
            if step % STEPS_PER_CHECK == 0 {
                context.check()?;
            }
            // A step changes only the newest cell.
            let len = growth.len();
            cells[len - 1] = growth.cells().next_back().map_or([0, 0], |cell| self.points[cell]);
            sums[len] = add(sums[len - 1], cells[len - 1]);
            let is_root = len == size / 2 + 1;
            subtrees += usize::from(is_root);
            if len == size {
                tally += self.motions_that_keep(&cells, sums[len]);
            }
            let is_of_another_share = is_root && subtrees % self.shares != share;
            if !growth.advance(len < size && !is_of_another_share) {
                break;
            }
        }
        Ok(tally)
    }

    fn motions_that_keep(&self, cells: &[Point], [rows, cols]: Point) -> u64 {
        // The newest cells lie furthest out, so they are the likeliest to lack an image.
        let keeps = |&&(motion, shift): &&(Motion, Point)| {
            cells.iter().rev().all(|&cell| cells.contains(&add(motion.apply(cell), shift)))
        };
        1 + self.candidates[[rows as usize, (cols + self.reach) as usize]].iter().filter(keeps).count() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::{Error, Monitor};

    /// OEIS A001168, A000988 and A000105, from one cell.
    const PUBLISHED: [(Symmetry, [u64; 12]); 3] = [
        (Symmetry::Fixed, [1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36446, 135_268, 505_861]),
        (Symmetry::OneSided, [1, 1, 2, 7, 18, 60, 196, 704, 2500, 9189, 33896, 126_759]),
        (Symmetry::Free, [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655, 17073, 63600]),
    ];

    fn class_of(cells: &[Point], symmetry: Symmetry) -> BTreeSet<Vec<Point>> {
        let turn = |cells: &Vec<Point>| Some(normalised(cells.iter().map(|&[row, col]| [col, -row])));
        let turns = |cells| std::iter::successors(Some(cells), turn).take(4);
        let [plain, mirrored] = [1, -1].map(|sign| normalised(cells.iter().map(|&[row, col]| [row, sign * col])));
        match symmetry {
            Symmetry::Fixed => [plain].into(),
            Symmetry::OneSided => turns(plain).collect(),
            Symmetry::Free => turns(plain).chain(turns(mirrored)).collect(),
        }
    }

    /// Every way to add a cell to one of `smaller`.
    fn grown(smaller: &BTreeSet<Vec<Point>>) -> BTreeSet<Vec<Point>> {
        let mut larger = BTreeSet::new();
        for cells in smaller {
            let around = cells.iter().flat_map(|&cell| [[0, 1], [1, 0], [0, -1], [-1, 0]].map(|step| add(cell, step)));
            let new = around.filter(|cell| !cells.contains(cell));
            larger.extend(new.map(|cell| normalised(cells.iter().copied().chain([cell]))));
        }
        larger
    }

    #[test]
    fn counts_are_the_published_ones() {
        for (symmetry, counts) in PUBLISHED {
            for (size, count) in (1..).zip(counts) {
                assert_eq!(count_shapes(size, symmetry, &Control::new().threads(3)), Ok(count), "{symmetry:?} {size}");
            }
        }
    }

    #[test]
    fn a_list_holds_each_class_of_the_naive_twin_once() {
        let cells_of = |mask: Array2<bool>| {
            Vec::from_iter(mask.indexed_iter().filter(|cell| *cell.1).map(|((row, col), _)| [row as i16, col as i16]))
        };
        let mut fixed = BTreeSet::from([vec![[0, 0]]]);
        for size in 1..=8 {
            for (symmetry, _) in PUBLISHED {
                let classes = BTreeSet::from_iter(fixed.iter().map(|cells| class_of(cells, symmetry)));
                let class_of_mask = |mask| class_of(&cells_of(mask), symmetry);
                let mut listed = Vec::from_iter(shapes(size, symmetry).unwrap().map(class_of_mask));
                listed.sort();
                assert!(listed.iter().eq(&classes), "{symmetry:?} {size}");
            }
            fixed = grown(&fixed);
        }
    }

    #[test]
    fn sizes_run_from_1_to_24() {
        for (symmetry, _) in PUBLISHED {
            assert_eq!(shapes(LARGEST, symmetry).unwrap().take(1000).count(), 1000);
        }
        for size in [0, LARGEST + 1, usize::MAX] {
            assert!(matches!(shapes(size, Symmetry::Free), Err(Error::Invalid(_))));
            assert!(matches!(count_shapes(size, Symmetry::Free, &Control::new()), Err(Error::Invalid(_))));
        }
    }

    #[test]
    fn a_count_reports_progress_and_stops_when_asked() {
        #[derive(Default)]
        struct StopHalfway(Mutex<f64>);
        impl Monitor for StopHalfway {
            fn report(&self, progress: Progress) {
                if let Progress::Done(done) = progress {
                    *self.0.lock().unwrap() = done;
                }
            }
            fn cancelled(&self) -> bool {
                *self.0.lock().unwrap() >= 0.5
            }
        }
        let control = Control::new().threads(1).monitor(Arc::new(StopHalfway::default()));
        assert_eq!(count_shapes(12, Symmetry::Free, &control), Err(Error::Cancelled));
    }
}
