//! What a chunk tells the merge, and its form as bytes. Both ends run the same release, so the form has no version.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};

use crate::cell::Number;
use crate::measure::circular::Direction;
use crate::runs::Extent;
use crate::{Error, Result};

/// A cell's own bytes, followed by zeros.
pub type RawCell = u64;

pub fn to_raw<T: Number>(cell: T) -> RawCell {
    let mut bytes = [0; size_of::<RawCell>()];
    bytes[..size_of::<T>()].copy_from_slice(bytes_of(&cell));
    RawCell::from_ne_bytes(bytes)
}

pub fn from_raw<T: Number>(raw: RawCell) -> T {
    pod_read_unaligned(&raw.to_ne_bytes()[..size_of::<T>()])
}

/// A component that reaches another chunk. When measuring, also any other that is kept.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Part {
    pub extent: Extent,
    /// Its cells that are not nodata.
    pub valid: u64,
    /// Parts that touch join only if these are equal.
    pub key: u64,
    /// Its first cell.
    pub value: RawCell,
}

/// Regions within one chunk whose first cells follow each other in one row, and whose labels therefore do.
/// The merge needs to know no more of them than this.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LabelRange {
    pub first_cell: u64,
    pub regions: u64,
}

/// Cells of one part in a line of a face. Their order is that of the fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct FaceRun {
    /// The axis that crosses the face, and the index on it of the cells just after the seam.
    pub seam: [u32; 2],
    /// [`BEFORE`] the seam or [`AFTER`] it.
    pub side: u32,
    /// Along the first and the second of the other axes.
    pub line: u32,
    pub cols: [u32; 2],
    pub part: u32,
}

pub const BEFORE: u32 = 0;
pub const AFTER: u32 = 1;

/// The axes of a face's lines and columns.
pub fn other_axes(axis: usize) -> [usize; 2] {
    match axis {
        0 => [1, 2],
        1 => [0, 2],
        _ => [0, 1],
    }
}

#[derive(Default)]
pub struct Summary {
    pub parts: Vec<Part>,
    /// When labelling, the regions that reach no other chunk.
    pub ranges: Vec<LabelRange>,
    pub runs: Vec<FaceRun>,
    /// When measuring, one for each part and wrapped axis.
    pub directions: Vec<Direction>,
    /// When filling with no given value, the value of the walls if there are any.
    pub walls: Vec<RawCell>,
}

/// The bytes are the length of each of the summary's fields, and then the fields.
const SECTIONS: usize = 5;

impl Summary {
    pub fn to_bytes(&self) -> Vec<u8> {
        let sections: [&[u8]; SECTIONS] = [
            cast_slice(&self.parts),
            cast_slice(&self.ranges),
            cast_slice(&self.runs),
            cast_slice(&self.directions),
            cast_slice(&self.walls),
        ];
        let lengths = sections.map(|section| section.len() as u64);
        let mut bytes = bytes_of(&lengths).to_vec();
        bytes.reserve_exact(sections.iter().map(|section| section.len()).sum());
        for section in sections {
            bytes.extend_from_slice(section);
        }
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let mut take = |len: u64| {
            bytes.split_off(..len as usize).ok_or_else(|| Error::Invalid("a chunk's summary is cut short".into()))
        };
        let lengths = take(size_of::<[u64; SECTIONS]>() as u64)?;
        let [parts, ranges, runs, directions, walls]: [u64; SECTIONS] = pod_read_unaligned(lengths);
        Ok(Self {
            parts: pod_collect_to_vec(take(parts)?),
            ranges: pod_collect_to_vec(take(ranges)?),
            runs: pod_collect_to_vec(take(runs)?),
            directions: pod_collect_to_vec(take(directions)?),
            walls: pod_collect_to_vec(take(walls)?),
        })
    }
}

/// Only one value travels as [`Summary::walls`].
pub fn several_walls() -> Error {
    Error::Invalid("the grid has several values besides the background, so filling it in chunks needs value=".into())
}
