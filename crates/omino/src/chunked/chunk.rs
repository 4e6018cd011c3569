//! One chunk's components: its summary for the merge, and its part of the result.

use std::borrow::Cow;

use bytemuck::Pod;
use ndarray::ArrayD;

use super::faces::Face;
use super::mosaic::{Job, Mosaic};
use super::summary::{FaceRun, LabelRange, Part, RawCell, Summary, from_raw, several_walls, to_raw};
use crate::bits::Bits;
use crate::cell::{Number, with_numbers};
use crate::error::require;
use crate::fill::{Filling, Passable, valid_sizes};
use crate::measure::circular::{self, Direction};
use crate::runs::{Components, extents};
use crate::topology::{Axis, Topology};
use crate::{Error, FillOptions, Grid, Holes, Result, Value};

/// What becomes of a component.
#[derive(Clone, Copy)]
enum Outcome {
    /// It is a whole region that is not kept.
    Removed,
    /// It is this one of the summary's parts, and the merge decides.
    Reported { part: u32 },
    /// It is a whole region, with this place in this one of the summary's ranges of labels.
    Labelled { range: u32, place: u32 },
    /// It is a whole hole.
    Filled,
}

/// A box of the whole grid, labelled on its own.
pub struct Chunk<'a> {
    mosaic: &'a Mosaic,
    grid: Cow<'a, Grid<'a>>,
    origin: [usize; 3],
    faces: Vec<Face>,
    components: Components,
    nodata: Option<Bits>,
    /// For each component, from 0.
    outcomes: Vec<Outcome>,
    parts: Vec<Part>,
    ranges: Vec<LabelRange>,
}

impl<'a> Chunk<'a> {
    /// `corner` is the place of the chunk's first cell in the whole grid.
    pub fn new(mosaic: &'a Mosaic, grid: &'a Grid<'a>, corner: &[usize]) -> Result<Self> {
        let grid = grid.row_major()?;
        let whole = mosaic.topology.layout.shape();
        let ndim = corner.len();
        let fits = |axis: usize| corner[axis].saturating_add(grid.shape()[axis]) <= whole[axis];
        require!(
            ndim == whole.len() && ndim == grid.shape().len() && (0..ndim).all(fits),
            "a chunk of shape {:?} at {corner:?} is not within a grid of shape {whole:?}",
            grid.shape()
        );
        let mut origin = [0; 3];
        origin[3 - ndim..].copy_from_slice(corner);
        // The merge does the wrapping.
        let axes = mosaic.topology.axes.map(|axis| if axis == Axis::Wrapped { Axis::Bounded } else { axis });
        let topology = Topology { layout: grid.layout, axes, ..mosaic.topology.clone() };
        let (components, nodata) = match &mosaic.job {
            Job::Label(options) | Job::Measure(options) => (options.components(&grid, &topology)?, None),
            Job::Fill(options) => {
                options.check_value(&grid)?;
                let Passable { cells, nodata } = Passable::new(&grid, options)?;
                (Components::new(cells, None, &topology, &options.control)?, nodata)
            }
        };
        let mut chunk = Self {
            mosaic,
            faces: Face::all(grid.layout, origin, &mosaic.topology),
            grid,
            origin,
            components,
            nodata,
            outcomes: vec![Outcome::Removed],
            parts: Vec::new(),
            ranges: Vec::new(),
        };
        chunk.decide_outcomes()?;
        Ok(chunk)
    }

    fn decide_outcomes(&mut self) -> Result<()> {
        let layout = self.grid.layout;
        let valid_sizes = match &self.nodata {
            Some(nodata) => Some(valid_sizes(&self.components, Some(nodata))?),
            None => None,
        };
        // The last range of labels can take a region whose first cell comes before this offset.
        let mut range_end = 0;
        for (component, local) in extents(&self.components)?.iter().enumerate().skip(1) {
            let extent = local.placed(layout, self.origin, self.mosaic.topology.layout);
            let valid = valid_sizes.as_ref().map_or(extent.size, |sizes| sizes[component]);
            let part = Part { extent, valid, key: 0, value: 0 };
            let first = local.first_cell() as usize;
            let is_whole = !self.faces.iter().any(|face| face.is_reached_by(local));
            let outcome = match self.mosaic.job {
                _ if is_whole && !self.mosaic.keeps(&part) => Outcome::Removed,
                Job::Fill(_) if is_whole => Outcome::Filled,
                Job::Label(_) if is_whole => {
                    if first >= range_end {
                        self.ranges.push(LabelRange { first_cell: extent.first_cell(), regions: 0 });
                        range_end = (first + 1).next_multiple_of(layout.width());
                    }
                    self.extend_last_range()
                }
                _ => {
                    // Its label may come between those of the regions before and after it.
                    range_end = 0;
                    self.report(part, first)
                }
            };
            self.outcomes.push(outcome);
        }
        Ok(())
    }

    fn extend_last_range(&mut self) -> Outcome {
        let range = self.ranges.len() - 1;
        let place = self.ranges[range].regions;
        self.ranges[range].regions += 1;
        Outcome::Labelled { range: range as u32, place: place as u32 }
    }

    /// `first` is the offset of the part's first cell in the chunk.
    fn report(&mut self, mut part: Part, first: usize) -> Outcome {
        if let Job::Label(options) | Job::Measure(options) = &self.mosaic.job
            && !options.binary
        {
            part.key = key_of(self.grid.value_at(first));
        }
        part.value = self.raw_cell(first);
        self.parts.push(part);
        Outcome::Reported { part: self.parts.len() as u32 - 1 }
    }

    fn raw_cell(&self, offset: usize) -> RawCell {
        with_numbers!(&self.grid.cells, cells => to_raw(cells[offset]))
    }

    /// What [`Mosaic::number`] or [`Mosaic::measure`] needs of this chunk.
    pub fn summarise(self) -> Result<Vec<u8>> {
        let mut summary = Summary { runs: self.face_runs(), ..Summary::default() };
        match &self.mosaic.job {
            Job::Label(_) => {}
            Job::Measure(_) => summary.directions = self.directions()?,
            Job::Fill(options) => summary.walls.extend(self.wall(options)?),
        }
        summary.parts = self.parts;
        summary.ranges = self.ranges;
        Ok(summary.to_bytes())
    }

    fn face_runs(&self) -> Vec<FaceRun> {
        let origin = self.origin.map(|index| index as u32);
        let mut by_face = vec![Vec::new(); self.faces.len()];
        self.components.for_each_run(&mut |component, run| {
            if let Outcome::Reported { part } = self.outcomes[component as usize] {
                for (face, runs) in self.faces.iter().zip(&mut by_face) {
                    face.add_run(run, part, origin, runs);
                }
            }
        });
        by_face.concat()
    }

    /// For each part, its direction along each wrapped axis.
    fn directions(&self) -> Result<Vec<Direction>> {
        let whole = &self.mosaic.topology;
        let mut by_axis = Vec::new();
        for axis in whole.wrapped_axes().map(|axis| whole.layout.memory_axis(axis)) {
            by_axis.push(circular::directions(&self.components, axis, self.origin[axis], whole.layout.sides[axis])?);
        }
        let mut directions = Vec::new();
        for (component, outcome) in self.outcomes.iter().enumerate() {
            if let Outcome::Reported { .. } = outcome {
                directions.extend(by_axis.iter().map(|of_axis| of_axis[component]));
            }
        }
        Ok(directions)
    }

    /// The value of the walls, if the holes are to take it and the chunk has any.
    fn wall(&self, options: &FillOptions) -> Result<Option<RawCell>> {
        if options.value.is_some() {
            return Ok(None);
        }
        let walls = self.components.cells.copy()?.inverted();
        let Some(first) = walls.first() else { return Ok(None) };
        match self.grid.only_value(&walls, &options.control)? {
            Some(_) => Ok(Some(self.raw_cell(first))),
            None => Err(several_walls()),
        }
    }

    /// The chunk's labels, if the grid has fewer than 2^32 regions.
    ///
    /// `share` is the chunk's part of the [`Numbering`](super::Numbering).
    pub fn narrow_labels(&self, share: &[u64]) -> Result<ArrayD<u32>> {
        let labels: Vec<u32> = self.labels(share)?.into_iter().map(|label| label as u32).collect();
        self.image(|out| self.components.paint(Some(&labels), out, |label| label))
    }

    /// As [`narrow_labels`](Self::narrow_labels), for any grid.
    pub fn wide_labels(&self, share: &[u64]) -> Result<ArrayD<u64>> {
        let labels = self.labels(share)?;
        self.image(|out| self.components.paint(None, out, |component| labels[component as usize]))
    }

    fn image<L: Pod>(&self, paint: impl FnOnce(&mut [L])) -> Result<ArrayD<L>> {
        let mut image = self.grid.layout.zeros()?;
        self.grid.layout.write(&mut image, paint)?;
        Ok(image)
    }

    /// Each component's label in the whole grid, or 0 if it is removed. When filling, any other number marks a hole.
    fn labels(&self, share: &[u64]) -> Result<Vec<u64>> {
        require!(
            share.len() == self.parts.len() + self.ranges.len(),
            "a chunk held other cells when it was read again; the array must give the same every time"
        );
        let (of_parts, of_ranges) = share.split_at(self.parts.len());
        let label = |outcome: &Outcome| match *outcome {
            Outcome::Removed => 0,
            Outcome::Reported { part } => of_parts[part as usize],
            Outcome::Labelled { range, place } => of_ranges[range as usize] + u64::from(place),
            Outcome::Filled => 1,
        };
        Ok(self.outcomes.iter().map(label).collect())
    }

    /// The chunk's cells that are filled. `wall` is that of the [`Numbering`](super::Numbering).
    pub fn holes(self, share: &[u64], wall: RawCell) -> Result<Holes> {
        fn value_of<T: Number>(_: &[T], raw: RawCell) -> Value {
            from_raw::<T>(raw).into()
        }
        let Job::Fill(options) = &self.mosaic.job else { return Err(Error::Invalid("the job is not to fill".into())) };
        let value = options.value.unwrap_or_else(|| with_numbers!(&self.grid.cells, cells => value_of(cells, wall)));
        let chosen: Vec<bool> = self.labels(share)?.into_iter().map(|label| label != 0).collect();
        let topology = self.components.topology.clone();
        let cells = self.components.into_cells_of(&chosen);
        Ok(Holes::new(cells, self.nodata, Filling::Uniform(value), topology, &self.grid, &options.control))
    }
}

fn key_of(value: Value) -> u64 {
    match value {
        Value::Int(int) => int as u64,
        // Adding zero turns -0 into 0, which it equals.
        Value::Float(float) => (float + 0.0).to_bits(),
    }
}
