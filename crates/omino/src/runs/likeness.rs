//! Which cells equal their neighbours across each side, for grids in which only equal neighbours join.
//!
//! This is the one pass over the cells of such a grid. Linking then needs only the bits, and a few diagonal neighbours.

use std::ops::Range;

use super::keys::Keys;
use super::starts;
use crate::bits::{Bits, write_in_blocks};
use crate::foreground::Foreground;
use crate::topology::Topology;
use crate::{Control, Result};

/// The cells, the starts of their runs, and the two planes here.
const PLANES: usize = 4;

/// The cells that take part, as does an equal neighbour of theirs.
pub struct Likeness {
    /// That neighbour is in the line before.
    pub above: Bits,
    /// It is in the slice before. Where slices are separate, this plane has no columns.
    pub behind: Bits,
}

impl Likeness {
    /// The likeness of some cells, and the starts of their runs.
    pub fn among(cells: &Bits, keys: Keys, topology: &Topology, control: &Control) -> Result<(Self, Bits)> {
        let [mut starts, mut above, mut behind] = new_planes(topology, control)?;
        let [_, height, width] = topology.layout.sides;
        let planes = [&mut starts, &mut above, &mut behind];
        write_in_blocks(planes, width * keys.cells.cell_bytes(), control, |(), rows, [starts, above, behind]| {
            compare(keys, topology, rows.clone(), cells.of_rows(rows.clone()), [starts, above, behind]);
            // An equal cell may yet be left out.
            for (plane, back) in [(above, 1), (behind, height)] {
                let first = rows.start.max(back).min(rows.end);
                let earlier = cells.of_rows(first.saturating_sub(back)..rows.end.saturating_sub(back));
                for (word, earlier) in plane.iter_mut().rev().zip(earlier.iter().rev()) {
                    *word &= earlier;
                }
            }
        });
        Ok((Self { above, behind }, starts))
    }

    /// The same for a foreground that depends on values alone; and its cells, which are found in the same pass.
    pub fn in_foreground(foreground: &Foreground, keys: Keys, topology: &Topology) -> Result<(Self, Bits, Bits)> {
        let [mut starts, mut above, mut behind] = new_planes(topology, foreground.control)?;
        let mut cells = Bits::for_overwrite(starts.rows, starts.width)?;
        let row_bytes = starts.width * keys.cells.cell_bytes();
        let planes = [&mut cells, &mut starts, &mut above, &mut behind];
        write_in_blocks(planes, row_bytes, foreground.control, |scratch, rows, [cells, starts, above, behind]| {
            foreground.write(rows.clone(), cells, scratch);
            compare(keys, topology, rows, cells, [starts, above, behind]);
        });
        Ok((Self { above, behind }, starts, cells))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.above.words[..]) + size_of_val(&self.behind.words[..])
    }
}

fn new_planes(topology: &Topology, control: &Control) -> Result<[Bits; 3]> {
    let rows = topology.layout.rows();
    let width = topology.layout.width();
    let is_planar = topology.is_planar();
    control.require_memory((PLANES - usize::from(is_planar)) * Bits::bytes_for(rows, width), "finding the regions")?;
    let behind = Bits::for_overwrite(rows, if is_planar { 0 } else { width })?;
    Ok([Bits::for_overwrite(rows, width)?, Bits::for_overwrite(rows, width)?, behind])
}

/// Writes some rows of each plane, given their `cells`. It does not ask whether cells in other rows take part.
fn compare(keys: Keys, topology: &Topology, rows: Range<usize>, cells: &[u64], planes: [&mut [u64]; 3]) {
    let [starts, above, behind] = planes;
    let [_, height, width] = topology.layout.sides;
    let stride = width.div_ceil(u64::BITS as usize);
    starts::of_equal_cells(keys, rows.clone(), width, cells, starts);
    for (plane, back) in [(&mut *above, 1), (behind, height)] {
        let first = rows.start.max(back).min(rows.end);
        let Some((without, with)) = plane.split_at_mut_checked((first - rows.start) * stride) else { continue };
        without.fill(0);
        keys.compare_rows([first * width, first.saturating_sub(back) * width], width, width, with);
        for (word, cells) in plane.iter_mut().zip(cells) {
            *word &= cells;
        }
    }
    for first_line in (rows.start.next_multiple_of(height)..rows.end).step_by(height) {
        above[(first_line - rows.start) * stride..][..stride].fill(0);
    }
}
