//! One chunk's components, and which of them it can settle without the merge.

use std::borrow::Cow;

use super::faces::Face;
use super::mosaic::{Job, Mosaic};
use super::shares::changes_in;
use super::summary::{FaceRun, LabelRange, Part, Summary};
use crate::bits::Bits;
use crate::cell::RawCell;
use crate::error::require;
use crate::fill::{Passable, valid_sizes};
use crate::foreground::Variety;
use crate::runs::{Components, areas, extents};
use crate::topology::{Axis, Topology};
use crate::{By, FillOptions, Grid, Result};

/// What becomes of a component.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// It is a whole region that gets no label, no row and no new value.
    Skipped,
    /// It is this one of the summary's parts, and the merge decides.
    Reported { part: u32 },
    /// It is a whole region, with this place in this one of the summary's ranges of labels.
    Labelled { range: u32, place: u32 },
    /// It is a whole region, and takes the chunk's new value.
    Changed,
}

/// What lies around the pieces of background, when they are to take its value.
pub(super) enum Walls {
    /// There are none, or they do not matter.
    None,
    /// All are like the cell at this offset.
    Alike(usize),
    Several(Bits),
}

/// A box of the whole grid, labelled on its own.
pub struct Chunk<'a> {
    pub(super) mosaic: &'a Mosaic,
    pub(super) grid: Cow<'a, Grid<'a>>,
    pub(super) origin: [usize; 3],
    pub(super) faces: Vec<Face>,
    /// Objects; or, when filling, pieces of background.
    pub(super) components: Components,
    pub(super) nodata: Option<Bits>,
    pub(super) walls: Walls,
    /// The value that the chunk knows its changed cells to take, if it does.
    new_value: Option<RawCell>,
    /// For each component, from 0.
    pub(super) outcomes: Vec<Outcome>,
    pub(super) parts: Vec<Part>,
    pub(super) ranges: Vec<LabelRange>,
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
        let (components, nodata, walls) = if let Job::Fill(options) = &mosaic.job {
            let passable = Passable::new(&grid, options)?;
            let walls = Walls::around(&passable, options)?;
            let Passable { cells, nodata, .. } = passable;
            (Components::new(cells, None, &topology, &options.control)?, nodata, walls)
        } else {
            (mosaic.objects.components(&grid, &topology)?.0, None, Walls::None)
        };
        let new_value = match (&mosaic.job, &walls) {
            (_, &Walls::Alike(cell)) => Some(grid.raw_at(cell)),
            (Job::Fill(options), _) => options.value.map(|value| grid.raw_of(value)).transpose()?,
            (Job::Sieve(options), _) => options.background_in(&grid)?,
            _ => None,
        };
        let mut chunk = Self {
            mosaic,
            faces: Face::all(grid.layout, origin, &mosaic.topology),
            grid,
            origin,
            components,
            nodata,
            walls,
            new_value,
            outcomes: vec![Outcome::Skipped],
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
        let areas = self.mosaic.uneven_cells().map(|cells| areas(&self.components, cells, self.origin));
        let reports_all = match &self.mosaic.job {
            Job::Sieve(options) if options.merge => true,
            _ => self.mosaic.objects.by == By::Value || matches!(self.walls, Walls::Several(_)),
        };
        // The last range of labels can take a region whose first cell comes before this offset.
        let mut range_end = 0;
        for (component, local) in extents(&self.components)?.iter().enumerate().skip(1) {
            let extent = local.placed(layout, self.origin, self.mosaic.topology.layout);
            let valid = valid_sizes.as_ref().map_or(extent.size, |sizes| sizes[component]);
            let area = areas.as_ref().map_or(0.0, |areas| areas[component]);
            let part = Part { extent, valid, area, key: 0, value: 0, is_wall: 0 };
            let first = local.first_cell() as usize;
            let is_settled = !reports_all && !self.faces.iter().any(|face| face.is_reached_by(local));
            let outcome = match (&self.mosaic.job, is_settled.then(|| self.mosaic.keeps(&part))) {
                (Job::Sieve(_), Some(false)) | (Job::Fill(_), Some(true)) => Outcome::Changed,
                (Job::Sieve(options), Some(true)) if options.largest.is_none() => Outcome::Skipped,
                (_, Some(false)) => Outcome::Skipped,
                (Job::Label(_), Some(true)) => {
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
        if !matches!(self.mosaic.job, Job::Fill(_)) && !self.mosaic.objects.binary {
            part.key = self.grid.key_at(first);
        }
        part.value = self.grid.raw_at(first);
        self.parts.push(part);
        Outcome::Reported { part: self.parts.len() as u32 - 1 }
    }

    /// The part that a component is, if it is reported.
    pub(super) fn part_of(&self, component: u32) -> Option<u32> {
        if let Outcome::Reported { part } = self.outcomes[component as usize] { Some(part) } else { None }
    }

    pub(super) fn narrow_origin(&self) -> [u32; 3] {
        self.origin.map(|index| index as u32)
    }

    /// What every job's summary has.
    pub(super) fn summary(&self) -> Summary {
        let runs = self.face_runs(&self.components, |component| self.part_of(component));
        Summary { parts: self.parts.clone(), ranges: self.ranges.clone(), runs, ..Summary::default() }
    }

    /// Those of the components that are parts, a face at a time.
    pub(super) fn face_runs(&self, components: &Components, part_of: impl Fn(u32) -> Option<u32>) -> Vec<FaceRun> {
        let origin = self.narrow_origin();
        let mut by_face = vec![Vec::new(); self.faces.len()];
        components.for_each_run(&mut |component, run| {
            if let Some(part) = part_of(component) {
                for (face, runs) in self.faces.iter().zip(&mut by_face) {
                    face.add_run(run, part, origin, runs);
                }
            }
        });
        by_face.concat()
    }

    /// The new value of each component, from 0, that changes. Parts of the summary that are no component come last.
    pub(super) fn changes(&self, share: &[u64]) -> Result<Vec<Option<RawCell>>> {
        let of_parts = changes_in(share);
        let has_walls = !matches!(self.walls, Walls::None);
        require_same_cells(of_parts.len() == self.parts.len() || has_walls && of_parts.len() > self.parts.len())?;
        // A value from the options is the same everywhere, so the merge leaves it out.
        let given = self.new_value.filter(|_| !has_walls);
        let change = |outcome: &Outcome| match *outcome {
            Outcome::Reported { part } => of_parts[part as usize].map(|value| given.unwrap_or(value)),
            Outcome::Changed => self.new_value,
            Outcome::Skipped | Outcome::Labelled { .. } => None,
        };
        Ok(self.outcomes.iter().map(change).collect())
    }
}

pub(super) fn require_same_cells(fits_share: bool) -> Result<()> {
    require!(fits_share, "a chunk held other cells when it was read again; the array must give the same every time");
    Ok(())
}

impl Walls {
    fn around(passable: &Passable, options: &FillOptions) -> Result<Self> {
        if options.value.is_some() {
            return Ok(Self::None);
        }
        let walls = passable.cells.copy()?.inverted();
        let Some(first) = walls.first() else { return Ok(Self::None) };
        Ok(if passable.walls == Variety::Several { Self::Several(walls) } else { Self::Alike(first) })
    }
}
