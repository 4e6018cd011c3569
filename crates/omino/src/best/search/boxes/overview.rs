//! A summary of the grid in square tiles, from one pass. It bounds windows that are too large to relax.

use std::ops::Range;

use omino_machine::{bands, dispatch};

use super::family::{COLS, ROWS, Window};
use super::params;
use super::patch::CLOSED;
use crate::best::model::Model;
use crate::best::model::gcd;

#[derive(Clone, Copy)]
pub struct Tile {
    /// The greatest weight, or [`CLOSED`].
    pub heaviest: i64,
    /// Of the weights of its open cells, roughly.
    pub sum: f32,
    pub open_cells: u32,
}

pub struct Overview {
    /// Of a tile, in cells.
    pub side: usize,
    /// The number of tiles down and across.
    pub shape: [usize; 2],
    /// In row-major order.
    pub tiles: Vec<Tile>,
    /// Every score is a multiple of this.
    pub granularity: i64,
}

impl Overview {
    /// For regions of `size` cells.
    pub fn tile_side(size: usize) -> usize {
        (size.isqrt() / params::TILES_PER_REGION_SIDE).clamp(params::LEAST_TILE_SIDE, params::MOST_TILE_SIDE)
    }

    pub fn new(model: &Model, size: usize) -> Self {
        let sides = [model.cells.rows, model.cells.cols];
        let side = Self::tile_side(size);
        let shape = sides.map(|cells| cells.div_ceil(side));
        let threads = model.context.control.threads_for(sides[ROWS] * sides[COLS] * size_of::<i64>());
        let summarise = |tile_rows| summarise(model, side, tile_rows);
        let mut parts = model.context.parallel(threads, bands(shape[ROWS], threads), summarise).into_iter();

        let (mut tiles, mut divisor) = parts.next().unwrap_or_default();
        for (more_tiles, their_divisor) in parts {
            tiles.extend(more_tiles);
            divisor = gcd(divisor, their_divisor);
        }
        // Perimeters are even.
        let granularity = gcd(divisor, 2 * model.scaling.edge_cost).max(1);
        Self { side, shape, tiles, granularity }
    }

    /// No `size` cells of the window weigh more than this. `None` if it has too few.
    pub fn bound(&self, window: &Window, size: usize) -> Option<i64> {
        let [rows, cols] = window.each_ref().map(|lines| lines.start / self.side..lines.end.div_ceil(self.side));
        let mut heaviest = Heaviest::new(size);
        for row in rows {
            for tile in &self.tiles[row * self.shape[COLS]..][cols.clone()] {
                heaviest.add(tile);
            }
        }
        heaviest.sum()
    }
}

/// The heaviest tiles so far that hold a region between them.
struct Heaviest {
    size: usize,
    tiles: Vec<Tile>,
    open_cells: usize,
    /// Tiles that are no heavier than this are not needed.
    level: i64,
}

impl Heaviest {
    fn new(size: usize) -> Self {
        Self { size, tiles: Vec::new(), open_cells: 0, level: CLOSED }
    }

    fn add(&mut self, tile: &Tile) {
        if tile.heaviest > self.level {
            self.tiles.push(*tile);
            self.open_cells += tile.open_cells as usize;
            if self.open_cells >= 2 * self.size {
                self.drop_lightest();
            }
        }
    }

    fn drop_lightest(&mut self) {
        self.tiles.sort_unstable_by_key(|tile| -tile.heaviest);
        while let Some(lightest) = self.tiles.last() {
            self.level = lightest.heaviest;
            if self.open_cells < self.size + lightest.open_cells as usize {
                break;
            }
            self.open_cells -= lightest.open_cells as usize;
            self.tiles.pop();
        }
    }

    fn sum(mut self) -> Option<i64> {
        self.drop_lightest();
        let spare_cells = self.open_cells.checked_sub(self.size)?;
        let above_level = |tile: &Tile| (tile.heaviest - self.level) * i64::from(tile.open_cells);
        debug_assert!(self.tiles.last().is_some_and(|lightest| spare_cells < lightest.open_cells as usize));
        Some(self.level * self.size as i64 + self.tiles.iter().map(above_level).sum::<i64>())
    }
}

/// The tiles of some rows of tiles, and the greatest common divisor of their weights.
fn summarise(model: &Model, side: usize, tile_rows: Range<usize>) -> (Vec<Tile>, i64) {
    let cells = model.cells;
    let level = model.context.control.level();
    let mut tiles = Vec::with_capacity(tile_rows.len() * cells.cols.div_ceil(side));
    let mut divisor = Divisor::default();
    let mut weights = vec![0; cells.cols];
    let mut heaviest = vec![CLOSED; cells.cols];
    let mut sums = vec![0; cells.cols];
    let mut counts = vec![0i64; cells.cols];
    for tile_row in tile_rows {
        for row in tile_row * side..cells.rows.min((tile_row + 1) * side) {
            model.scaling.write_row(cells, row, &mut weights, CLOSED, level);
            dispatch!(level, _simd => {
                let columns = heaviest.iter_mut().zip(&mut sums).zip(&mut counts);
                for (weight, ((heaviest, sum), count)) in weights.iter_mut().zip(columns) {
                    *heaviest = (*heaviest).max(*weight);
                    *count += i64::from(*weight != CLOSED);
                    *weight = (*weight).max(0);
                    *sum += *weight;
                }
                divisor.add(&weights);
            });
        }
        for ((heaviest, sums), counts) in heaviest.chunks(side).zip(sums.chunks(side)).zip(counts.chunks(side)) {
            tiles.push(Tile {
                heaviest: heaviest.iter().copied().fold(CLOSED, i64::max),
                sum: sums.iter().sum::<i64>() as f32,
                open_cells: counts.iter().sum::<i64>() as u32,
            });
        }
        heaviest.fill(CLOSED);
        sums.fill(0);
        counts.fill(0);
    }
    (tiles, divisor.0)
}

/// The greatest common divisor of the weights so far.
#[derive(Default)]
struct Divisor(i64);

impl Divisor {
    #[inline(always)]
    fn add(&mut self, weights: &[i64]) {
        // Nearly every grid soon comes down to a power of two, which needs no division.
        if self.0.count_ones() == 1 {
            let bits = weights.iter().fold(self.0, |bits, weight| bits | weight);
            self.0 = 1 << bits.trailing_zeros();
        } else {
            self.0 = weights.iter().fold(self.0, |divisor, &weight| gcd(weight, divisor));
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array2, s};

    use super::*;
    use crate::Grid;
    use crate::best::model::{Scaling, ValidCells};
    use crate::testing::{controls, for_seeds, pick};

    #[test]
    fn the_bound_gives_each_open_cell_the_heaviest_weight_of_its_tile() {
        for_seeds(40, |rng| {
            let unit = pick(rng, &[1, 4, 5, 12]);
            let shape = [rng.usize(2..40), rng.usize(2..70)];
            let mut cells = Array2::from_shape_fn(shape, |_| if rng.u8(..4) == 0 { -1 } else { unit * rng.i64(0..50) });
            cells[[0, 0]] = 0;
            cells[[1, 1]] = unit;
            let size = rng.usize(1..600);
            let side = Overview::tile_side(size);
            let [rows, cols] = shape.map(|lines| rng.usize(..lines) / side * side..lines);
            let mut raised = Vec::new();
            for ((row, col), _) in cells.indexed_iter().filter(|&(_, &cell)| cell >= 0) {
                let [tile_rows, tile_cols] = [row, col].map(|line| line / side * side..line / side * side + side);
                let tile = cells.slice(s![
                    tile_rows.start..tile_rows.end.min(shape[0]),
                    tile_cols.start..tile_cols.end.min(shape[1])
                ]);
                raised.extend(tile.iter().max().filter(|_| rows.contains(&row) && cols.contains(&col)));
            }
            raised.sort_unstable_by_key(|&weight: &i64| -weight);
            let expected = raised.get(..size).map(|heaviest| heaviest.iter().sum());

            let grid = Grid::new(&cells).unwrap().nodata(-1);
            let grid = grid.planar("best").unwrap();
            for control in controls() {
                let valid = ValidCells::new(&grid, &control).unwrap();
                let scaling = Scaling::new(&valid, false, 0.0, 1e4).unwrap();
                let overview =
                    Overview::new(&Model::new(&valid, scaling, &control.start(None), 0.0, &Default::default()), size);
                assert_eq!(
                    (overview.bound(&[rows.clone(), cols.clone()], size), overview.granularity),
                    (expected, unit)
                );
            }
        });
    }
}
