//! Joins the parts that meet at the seams between chunks into regions.
//!
//! A seam is a whole plane of the grid. Two neighbours in different chunks, even at a corner or round a wrapped axis,
//! lie on the two sides of some seam; so linking each seam's two sides finds every pair.

use super::summary::{BEFORE, FaceRun, LabelRange, Part, RawCell, Summary, other_axes};
use crate::measure::circular::Direction;
use crate::runs::Forest;
use crate::topology::{Axis, Topology};
use crate::{Error, Result};

/// The summaries of all chunks, one after another.
pub struct Joined {
    /// Each is the sum of its parts.
    pub regions: Vec<Part>,
    /// For each part of every chunk, its index among the regions.
    pub region_of_part: Vec<u32>,
    pub ranges: Vec<LabelRange>,
    pub directions: Vec<Direction>,
    pub walls: Vec<RawCell>,
    /// For each chunk.
    pub counts: Vec<Counts>,
}

/// How many parts and ranges of labels a chunk has.
pub struct Counts {
    pub parts: usize,
    pub ranges: usize,
}

pub fn join(summaries: &[&[u8]], topology: &Topology) -> Result<Joined> {
    let mut all = Summary::default();
    let mut counts = Vec::new();
    for bytes in summaries {
        let summary = Summary::from_bytes(bytes)?;
        if all.parts.len() + summary.parts.len() >= u32::MAX as usize {
            return Err(Error::Limit("2^32 regions or more reach the faces of their chunks".into()));
        }
        let parts_before = all.parts.len() as u32;
        counts.push(Counts { parts: summary.parts.len(), ranges: summary.ranges.len() });
        all.runs.extend(summary.runs.into_iter().map(|run| FaceRun { part: parts_before + run.part, ..run }));
        all.parts.extend(summary.parts);
        all.ranges.extend(summary.ranges);
        all.directions.extend(summary.directions);
        all.walls.extend(summary.walls);
    }
    let Summary { parts, ranges, runs, directions, walls } = all;
    let region_of_part = region_of_each_part(&parts, runs, topology);
    let regions = add_up(parts, &region_of_part);
    Ok(Joined { regions, region_of_part, ranges, directions, walls, counts })
}

/// Regions count from 0, in the order of their first parts.
fn region_of_each_part(parts: &[Part], mut runs: Vec<FaceRun>, topology: &Topology) -> Vec<u32> {
    // The forest keeps id 0 for nothing, so ids and numbers are one more than indices.
    let mut ids = Vec::from_iter(0..=parts.len() as u32);
    let mut forest = Forest(&mut ids);
    runs.sort_unstable();
    for seam in runs.chunk_by(|one, other| one.seam == other.seam) {
        link_seam(seam, topology, &mut |one, other| {
            if parts[one as usize].key == parts[other as usize].key {
                forest.union(one + 1, other + 1);
            }
        });
    }
    forest.number();
    ids[1..].iter().map(|number| number - 1).collect()
}

/// Gives `join` each pair of parts that touch across a seam, whose runs are sorted.
fn link_seam(seam: &[FaceRun], topology: &Topology, join: &mut impl FnMut(u32, u32)) {
    let axis = seam[0].seam[0] as usize;
    let (before, after) = seam.split_at(seam.partition_point(|run| run.side == BEFORE));
    let [line_axis, col_axis] = other_axes(axis);
    for step in topology.steps.iter().filter(|step| step[axis] == 1) {
        for lines in shifts(topology, line_axis, step[line_axis]) {
            for cols in shifts(topology, col_axis, step[col_axis]) {
                link_overlaps(before, after, [lines, cols], join);
            }
        }
    }
}

/// The changes of index that a step can make. On a wrapped axis it can also lead to the other end.
fn shifts(topology: &Topology, axis: usize, step: isize) -> Vec<isize> {
    if topology.axes[axis] == Axis::Wrapped && step != 0 {
        vec![step, step - step * topology.layout.sides[axis] as isize]
    } else {
        vec![step]
    }
}

/// Gives `join` the parts of the runs that overlap, once those `before` are shifted by so many lines and columns.
fn link_overlaps(before: &[FaceRun], mut after: &[FaceRun], shift: [isize; 2], join: &mut impl FnMut(u32, u32)) {
    // A run's start and end, as places that sort as the runs do.
    let span =
        |run: &FaceRun, [lines, cols]: [isize; 2]| run.cols.map(|col| (run.line as isize + lines, col as isize + cols));
    let start_of = |run: &FaceRun| span(run, [0, 0])[0];
    let end_of = |run: &FaceRun| span(run, [0, 0])[1];
    for run in before {
        let [start, end] = span(run, shift);
        let passed = after.iter().take_while(|other| end_of(other) <= start).count();
        after = &after[passed..];
        for other in after.iter().take_while(|other| start_of(other) < end) {
            join(run.part, other.part);
        }
    }
}

/// Adds up the parts of each region in place. A region's index is never above that of its first part.
fn add_up(mut parts: Vec<Part>, region_of_part: &[u32]) -> Vec<Part> {
    let mut regions = 0;
    for (index, &region) in region_of_part.iter().enumerate() {
        let part = parts[index];
        let sum = &mut parts[region as usize];
        if region == regions {
            *sum = part;
            regions += 1;
            continue;
        }
        if part.extent.first_cell() < sum.extent.first_cell() {
            sum.value = part.value;
        }
        sum.valid += part.valid;
        sum.extent.merge(&part.extent);
    }
    parts.truncate(regions as usize);
    parts
}
