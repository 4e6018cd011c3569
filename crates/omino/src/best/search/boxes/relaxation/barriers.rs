//! The multipliers of a domain's barriers.
//!
//! A barrier's *bonus* is earned by each of its cells, and its *discount* comes off the cost of each of its sides. Every
//! region pays back the bonus once and the discount twice. A flow must stay within its line's cap less the discounts.

use super::lines::Lines;
use super::plane::{Plane, at_least, capped};
use crate::best::search::boxes::barrier::Side;
use crate::best::search::boxes::domain::Domain;
use crate::best::search::boxes::family::{COLS, ROWS};
use crate::best::search::boxes::params;
use crate::best::search::boxes::patch::Frame;

#[derive(Clone, Copy, Default)]
pub struct Multipliers {
    pub bonus: f32,
    pub discount: f32,
}

/// A side that some barrier has.
#[derive(Clone, Copy, Default)]
pub struct SharedSide {
    pub axis: usize,
    /// The one that runs through it, counted from the start of the window.
    pub line: usize,
    pub slot: usize,
    /// How often barriers list it.
    uses: f32,
    /// The sum of their discounts.
    discount: f32,
    /// The perimeter that it is paid for while no share changes across it, times the step size of flows.
    spare: f32,
    /// The same for all its perimeter.
    excess: f32,
}

/// The part of a barrier that is in the window.
pub struct Loaded {
    pub cells: Vec<usize>,
    /// Entries of [`Barriers::sides`].
    pub sides: Vec<u32>,
    pub anchors: Vec<usize>,
    pub multipliers: Multipliers,
}

#[derive(Default)]
pub struct Barriers {
    pub each: Vec<Loaded>,
    pub sides: Vec<SharedSide>,
}

impl Barriers {
    /// With all multipliers at zero.
    pub fn load(&mut self, domain: &Domain, frame: &Frame) {
        self.each.clear();
        self.sides.clear();
        if domain.crossings.is_empty() {
            return;
        }
        let mut entries = vec![[u32::MAX; 2]; frame.slots()];
        let slots = |places: &[[usize; 2]]| places.iter().filter_map(|&place| frame.slot(place)).collect();
        for barrier in domain.barriers() {
            let mut sides = Vec::with_capacity(barrier.sides.len());
            for side in barrier.sides.iter().filter_map(|&side| SharedSide::new(side, frame)) {
                let entry = &mut entries[side.slot][side.axis];
                if *entry == u32::MAX {
                    *entry = self.sides.len() as u32;
                    self.sides.push(side);
                }
                self.sides[*entry as usize].uses += 1.0;
                sides.push(*entry);
            }
            let multipliers = Multipliers::default();
            self.each.push(Loaded {
                cells: slots(&barrier.cells),
                sides,
                anchors: slots(&barrier.anchors),
                multipliers,
            });
        }
    }

    /// Adds what cells earn to gains that have none of it yet, and what sides save.
    pub fn apply(&mut self, gains: &mut Plane) {
        for barrier in &mut self.each {
            let multipliers = std::mem::take(&mut barrier.multipliers);
            barrier.set(multipliers, gains, &mut self.sides);
        }
    }

    /// After flows have moved: gives `add` the axis and the line of each side, with how much more its flow exceeds its
    /// own cap than the line's, and by how much that changes the number of saturated flows.
    #[inline(always)]
    pub fn measure(&mut self, flows: [&[f32]; 2], lines: &[Lines; 2], mut add: impl FnMut(usize, usize, f32, f32)) {
        for side in &mut self.sides {
            let flow = flows[side.axis][side.slot].abs();
            let line_cap = lines[side.axis].caps[side.line];
            let cap = line_cap - side.discount;
            side.spare = at_least(side.spare - params::SPARE_STEP * cap, 0.0);
            side.excess = at_least(flow - cap + side.spare, 0.0);
            let saturation = f32::from(side.excess > 0.0) - f32::from(flow > line_cap);
            add(side.axis, side.line, side.excess - at_least(flow - line_cap, 0.0), saturation);
        }
    }

    /// Moves each bonus towards one cell in its barrier, and each discount towards two sides.
    #[inline(always)]
    pub fn step(&mut self, shares: &[f32], gains: &mut Plane, share_step: f32, flow_step: f32) {
        for barrier in &mut self.each {
            let mass = |slots: &[usize]| slots.iter().map(|&slot| shares[slot]).sum::<f32>();
            let mut excess = 2.0 * flow_step * mass(&barrier.anchors);
            let mut stiffness = params::DISCOUNT_DAMPING;
            for side in barrier.sides.iter().map(|&entry| &self.sides[entry as usize]) {
                excess += side.excess;
                stiffness += if side.excess > 0.0 { params::DISCOUNT_STIFFNESS * side.uses } else { 0.0 };
            }
            let moving = barrier.cells.iter().filter(|&&slot| shares[slot] > 0.0).count() as f32;
            let bonus_step = params::BARRIER_BONUS_STEP / (share_step * (moving + params::BARRIER_BONUS_DAMPING));
            let Multipliers { bonus, discount } = barrier.multipliers;
            let multipliers = Multipliers {
                bonus: at_least(bonus + bonus_step * (1.0 - mass(&barrier.cells)), 0.0),
                discount: at_least(discount + (2.0 * flow_step - excess) / stiffness, 0.0),
            };
            barrier.set(multipliers, gains, &mut self.sides);
        }
    }

    #[inline(always)]
    pub fn cap_flows(&self, flows: [&mut [f32]; 2], lines: &[Lines; 2]) {
        for side in &self.sides {
            let flow = &mut flows[side.axis][side.slot];
            *flow = capped(*flow, at_least(lines[side.axis].caps[side.line] - side.discount, 0.0));
        }
    }
}

impl SharedSide {
    /// `None` if neither of its cells is in the window.
    fn new(Side { axis, place }: Side, frame: &Frame) -> Option<Self> {
        let axis = usize::from(axis);
        let offsets = [ROWS, COLS].map(|axis| (place[axis] as usize).wrapping_sub(frame.window[axis].start));
        let is_in_window =
            offsets[axis] < frame.window[axis].len() && offsets[1 - axis] <= frame.window[1 - axis].len();
        let slot = || frame.row_start(offsets[ROWS]) + offsets[COLS];
        is_in_window.then(|| Self { axis, line: offsets[axis], slot: slot(), ..Self::default() })
    }
}

impl Loaded {
    #[inline(always)]
    fn set(&mut self, multipliers: Multipliers, gains: &mut [f32], sides: &mut [SharedSide]) {
        let before = std::mem::replace(&mut self.multipliers, multipliers);
        let more_bonus = multipliers.bonus - before.bonus;
        let more_discount = multipliers.discount - before.discount;
        if more_bonus != 0.0 {
            self.cells.iter().for_each(|&slot| gains[slot] += more_bonus);
        }
        if more_discount != 0.0 {
            self.anchors.iter().for_each(|&slot| gains[slot] += 2.0 * more_discount);
            self.sides.iter().for_each(|&entry| sides[entry as usize].discount += more_discount);
        }
    }
}
