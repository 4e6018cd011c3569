//! The outlines of all objects of a grid.

use std::ops::Range;

use super::objects::{Objects, Span};
use super::trace::{Outline, Tracer};
use crate::error::require;
use crate::label::{By, LabelOptions, Labels, label};
use crate::{Connectivity, Grid, Result};

/// A span has up to four corners of two floats each.
const BYTES_PER_SPAN: usize = 4 * size_of::<[f64; 2]>();
/// In tracing, its piece and its two edges; and its corners and its ring, both there and in the copy that is returned.
const TRACED_BYTES_PER_SPAN: usize = 5 * size_of::<usize>() + 2 * (BYTES_PER_SPAN + 3 * size_of::<usize>());

/// The borders of a grid's objects, in the order of their labels. Each is traced when it is asked for.
pub struct Outlines {
    pub(super) objects: Objects,
    /// Whether the cells of each are known to join at their sides.
    are_connected: bool,
}

/// Some outlines as bytes, one after another.
#[derive(Default)]
pub struct Encoded {
    /// All their bytes.
    pub bytes: Vec<u8>,
    /// Where those of each lie.
    pub ranges: Vec<Range<usize>>,
}

impl Labels {
    /// Fails in a volume, unless its slices are separate. An object that crosses a wrapped edge is cut there.
    ///
    /// ```
    /// use omino::{Grid, LabelOptions, ndarray::array};
    ///
    /// let cover = array![[7, 7, 0],
    ///                    [0, 0, 4]];
    /// let outlines = omino::label(&Grid::new(&cover)?, &LabelOptions::new())?.outlines()?;
    /// let first = outlines.get(0).unwrap();
    /// assert_eq!(Vec::from_iter(first.polygons().flatten()), [[[0, 0], [1, 0], [1, 2], [0, 2]]]);
    /// # Ok::<(), omino::Error>(())
    /// ```
    pub fn outlines(&self) -> Result<Outlines> {
        let components = self.components();
        let topology = &components.topology;
        require!(
            topology.is_planar(),
            "outlines lie in a plane, and the grid is a volume; its slices can be traced (per_slice, --per-slice)"
        );
        if !topology.layout.fortran {
            let objects = Objects::of_labels(self)?;
            let most_spans = (0..objects.len()).map(|index| objects.get(index).len()).max().unwrap_or(0);
            let bytes = objects.spans() * size_of::<Span>() + most_spans * TRACED_BYTES_PER_SPAN;
            components.control.require_memory(bytes, "tracing the outlines")?;
            let joins_at_sides = topology.connectivity == Connectivity::Face && !topology.wraps();
            let are_connected = joins_at_sides && self.by() == By::Region;
            return Ok(Outlines { objects, are_connected });
        }
        // Rings follow the user's rows, so that they do not depend on the order in memory.
        let image = self.to_array::<u32>()?;
        let options = LabelOptions::new().by(By::Value).control(components.control.clone());
        label(&*Grid::new(&image)?.row_major()?, &options)?.outlines()
    }
}

impl Outlines {
    /// The number of objects.
    pub fn len(&self) -> usize {
        self.objects.len()
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// That of the object whose label is `index + 1`.
    pub fn get(&self, index: usize) -> Option<Outline> {
        (index < self.len()).then(|| self.trace(&mut Tracer::default(), index).clone())
    }

    /// Each in turn.
    pub fn iter(&self) -> impl Iterator<Item = Outline> {
        let mut tracer = Tracer::default();
        (0..self.len()).map(move |index| self.trace(&mut tracer, index).clone())
    }

    /// All of them, in batches on threads. `append` writes the bytes of one, and `finish` takes a batch on its thread.
    #[doc(hidden)]
    pub fn encode<R: Send>(
        &self,
        append: impl Fn(&Outline, &mut Vec<u8>) + Sync,
        finish: impl Fn(Encoded) -> R + Sync,
    ) -> Result<Vec<R>> {
        self.objects.control.require_memory(BYTES_PER_SPAN * self.objects.spans(), "the outlines")?;
        self.objects.map_batches(|batch| {
            let mut tracer = Tracer::default();
            let mut encoded = Encoded::default();
            for index in batch {
                let start = encoded.bytes.len();
                append(self.trace(&mut tracer, index), &mut encoded.bytes);
                encoded.ranges.push(start..encoded.bytes.len());
            }
            finish(encoded)
        })
    }

    fn trace<'a>(&self, tracer: &'a mut Tracer, index: usize) -> &'a Outline {
        tracer.trace(self.objects.get(index), self.are_connected)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use ndarray::{Array2, ShapeBuilder, array};

    use super::*;

    fn by_id(ids: &Array2<u32>) -> Vec<(u32, Outline)> {
        let labels = label(&Grid::new(ids).unwrap(), &LabelOptions::new().by(By::Value)).unwrap();
        let values = labels.measure().unwrap().values(ids).unwrap();
        values.into_iter().zip(labels.outlines().unwrap().iter()).collect()
    }

    /// How often a ring winds round a cell's centre.
    fn winding(ring: &[[usize; 2]], [row, col]: [usize; 2]) -> i32 {
        let sides = ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, _)| from[1] <= col);
        sides.map(|(from, to)| i32::from(from[0] <= row) - i32::from(to[0] <= row)).sum()
    }

    #[test]
    fn rings_are_simple_and_wind_once_round_their_own_cells() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..500 {
            let shape = (random.usize(1..10), random.usize(1..10)).set_f(random.bool());
            let most = random.u32(1..6);
            let ids = Array2::from_shape_simple_fn(shape, || random.u32(0..=most).min(2));
            for (id, outline) in by_id(&ids) {
                let cells = ids.indexed_iter().filter(|cell| *cell.1 == id).map(|((row, col), _)| [row, col]);
                assert_eq!(outline, Outline::of_cells(&cells.collect::<Vec<_>>()));
                for ring in outline.polygons().flatten() {
                    assert_eq!(ring.iter().collect::<HashSet<_>>().len(), ring.len(), "{ids}");
                }
                for ((row, col), &cell) in ids.indexed_iter() {
                    let turns =
                        outline.polygons().map(|rings| rings.map(|ring| winding(ring, [row, col])).sum::<i32>());
                    assert_eq!(turns.map(i32::abs).sum::<i32>(), i32::from(cell == id), "{ids}");
                }
            }
        }
    }

    #[test]
    fn corners_part_pieces_and_let_a_hole_touch_its_shell() {
        let ids = array![[1, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 1]];
        let (_, outline) = by_id(&ids).remove(0);
        let corners = outline.polygons().map(|rings| Vec::from_iter(rings.map(<[_]>::len)));
        assert_eq!(Vec::from_iter(corners), [vec![6, 4], vec![4]]);
    }
}
