//! Decides which cells are holes, and what they become.

use omino_machine::Buffer;

use super::enclosers::enclosers;
use super::flood;
use super::holes::{Filling, Holes};
use super::options::FillOptions;
use super::passable::{Passable, valid_sizes};
use crate::bits::Bits;
use crate::foreground::Variety;
use crate::runs::Components;
use crate::topology::Topology;
use crate::{Grid, Result};

/// Finds the background cells that are enclosed. [`Holes::paint`] then fills them.
///
/// Unless a [value](FillOptions::value) is given, each takes the innermost value that encloses it on its own. So nested
/// objects survive, and a gap between two objects stays open.
///
/// ```
/// use omino::{FillOptions, Grid, ndarray::array};
///
/// let mut board = array![[1, 1, 1, 0],
///                        [1, 0, 1, 0],
///                        [1, 1, 1, 0]];
/// let holes = omino::fill(&Grid::new(&board)?, &FillOptions::new())?;
/// holes.paint(&mut board)?;
/// assert_eq!((holes.filled(), board[[1, 1]], board[[1, 3]]), (1, 1, 0));
/// # Ok::<(), omino::Error>(())
/// ```
pub fn fill(grid: &Grid, options: &FillOptions) -> Result<Holes> {
    let grid = grid.for_slices(options.per_slice)?;
    let topology = options.topology(grid.layout)?;
    options.check_value(&grid)?;
    let passable = Passable::new(&grid, options)?;
    find_holes(&grid, passable, topology, options)
}

/// As [`fill`], once the options are checked.
pub fn find_holes(grid: &Grid, passable: Passable, topology: Topology, options: &FillOptions) -> Result<Holes> {
    let control = &options.control;
    let Passable { cells: passable, nodata, walls } = passable;
    let enclosed = flood::enclosed(&passable, &topology, control)?;
    // The value of every hole, unless each must get that of the walls round it.
    let uniform = match (options.value, walls) {
        (Some(value), _) => Some(value),
        // With no border, a slice can be enclosed and yet have no wall.
        (None, Variety::One(value)) if topology.has_border() => Some(value),
        // If there is nothing to fill, any value will do.
        _ => (!enclosed.any()).then_some(options.background),
    };
    let Some(value) = uniform else {
        let (pieces, sizes, mut chosen) = pieces_within_size(enclosed, nodata.as_ref(), &topology, options)?;
        let filling = filling_from_walls(grid, passable.inverted(), &pieces, &sizes, &mut chosen)?;
        return Ok(Holes::new(pieces.into_cells_of(&chosen), nodata, filling, topology, grid, control));
    };
    let cells = if options.max_size.is_some() {
        let (pieces, _, chosen) = pieces_within_size(enclosed, nodata.as_ref(), &topology, options)?;
        pieces.into_cells_of(&chosen)
    } else {
        enclosed
    };
    // Floats are left out, since a zero may have either sign.
    let is_mask = walls == Variety::One(value) && nodata.is_none() && !options.voids && !grid.is_float();
    let holes = Holes::new(cells, nodata, Filling::Uniform(value), topology, grid, control);
    Ok(if is_mask { holes.in_mask(passable, options.background) } else { holes })
}

/// The pieces of the `enclosed` cells, their sizes, and whether each is small enough to fill.
fn pieces_within_size(
    enclosed: Bits,
    nodata: Option<&Bits>,
    topology: &Topology,
    options: &FillOptions,
) -> Result<(Components, Buffer<u64>, Vec<bool>)> {
    let pieces = Components::new(enclosed, None, topology, &options.control)?;
    let sizes = valid_sizes(&pieces, nodata)?;
    let chosen = sizes.iter().map(|&size| options.allows(size)).collect();
    Ok((pieces, sizes, chosen))
}

/// Gives each `chosen` piece the value that encloses it. One that no single value encloses is chosen no more.
fn filling_from_walls(
    grid: &Grid,
    walls: Bits,
    pieces: &Components,
    sizes: &[u64],
    chosen: &mut [bool],
) -> Result<Filling> {
    let (values, enclosers) = enclosers(grid, walls, pieces, sizes)?;
    for (is_chosen, encloser) in chosen.iter_mut().zip(&enclosers) {
        *is_chosen &= encloser.is_some();
    }
    Ok(Filling::by_piece(pieces, values, |piece| enclosers[piece].filter(|_| chosen[piece])))
}
