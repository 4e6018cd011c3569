//! The shares of tiles that fade into each other: a partition of unity, in integers so that it adds up exactly.

use std::ops::Range;

use omino_machine::bands;

use crate::best::search::params;

/// Along one axis, a share is a fraction of two to this power.
const SHARE_BITS: u32 = 20;
const WHOLE_SHARE: i64 = 1 << SHARE_BITS;

/// The product of a row's and a column's shares of an amount, rounded down.
#[inline(always)]
pub fn share_of(amount: i64, share: i64) -> i64 {
    ((i128::from(amount) * i128::from(share)) >> (2 * SHARE_BITS)) as i64
}

/// The extent of a tile along one axis, and its share there.
#[derive(Clone)]
pub struct Taper {
    pub blocks: Range<usize>,
    /// The last blocks at which the share has not yet begun to rise, and to fall. The lattice's own ends have no ramp.
    rise: Option<usize>,
    fall: Option<usize>,
    /// The blocks that it takes to rise or to fall.
    ramp: usize,
}

impl Taper {
    pub fn flat(len: usize) -> Self {
        Self { blocks: 0..len, rise: None, fall: None, ramp: 0 }
    }

    /// Tapers of at most `widest` blocks whose shares add up to one: each falls just as the next rises.
    pub fn all(len: usize, widest: usize) -> Vec<Self> {
        if len <= widest {
            return vec![Self::flat(len)];
        }
        let ramp = (widest / params::RAMP_DIVISOR).max(1);
        let starts = len - ramp - 1;
        let taper = |band: Range<usize>| Self {
            blocks: band.start..band.end + ramp + 1,
            rise: (band.start > 0).then_some(band.start),
            fall: (band.end < starts).then_some(band.end),
            ramp,
        };
        bands(starts, starts.div_ceil(widest - ramp - 1)).into_iter().map(taper).collect()
    }

    pub fn share(&self, block: usize) -> i64 {
        let risen = self.rise.map_or(WHOLE_SHARE, |start| self.step(block, start));
        let fallen = self.fall.map_or(0, |start| self.step(block, start));
        risen - fallen
    }

    /// From nothing at `start` to the whole at the ramp's end. It is flat at both (Perlin's smootherstep).
    fn step(&self, block: usize, start: usize) -> i64 {
        let along = block.saturating_sub(start).min(self.ramp) as i128;
        let ramp = self.ramp as i128;
        let height = along.pow(3) * (6 * along * along - 15 * along * ramp + 10 * ramp * ramp);
        (height * i128::from(WHOLE_SHARE) / ramp.pow(5)) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_seeds;

    #[test]
    fn shares_add_up_to_one_and_are_zero_where_a_tile_can_be_entered() {
        for_seeds(300, |rng| {
            let len = rng.usize(1..400);
            let widest = rng.usize(3..100);
            let mut totals = vec![0; len];
            for taper in Taper::all(len, widest) {
                let Range { start, end } = taper.blocks;
                assert!(end - start <= widest);
                assert!(start == 0 || taper.share(start) == 0);
                assert!(end == len || taper.share(end - 1) == 0);
                for (block, total) in (start..end).zip(&mut totals[start..]) {
                    assert!(taper.share(block) >= 0);
                    *total += taper.share(block);
                }
            }
            assert_eq!(totals, vec![WHOLE_SHARE; len]);
        });
    }
}
