//! What the barriers' multipliers add to a certificate, worked out afresh in `f64`.

use super::iterate::Iterate;
use super::plane::{at_least, capped};
use crate::best::search::boxes::family::ROWS;

#[derive(Default)]
pub struct BarrierTerms {
    /// For each slot, of the side before it in its solved line. Meaningless if there is no barrier.
    pub discounts: Vec<f64>,
    /// What every region gets, which is mostly what it pays back.
    pub constant: f64,
    /// No region's terms from barriers have magnitudes that add up to more.
    pub magnitude: f64,
    /// None of those terms is rounded more often.
    pub roundings: usize,
    /// Each changed slot, with the gain that it had.
    changes: Vec<(usize, f64)>,
}

impl BarrierTerms {
    /// Adds the bonuses to `gains`, for a certificate that solves the lines of `axis`.
    pub fn add(&mut self, iterate: &Iterate, gains: &mut [f64], axis: usize) {
        let barriers = &iterate.barriers;
        self.constant = 0.0;
        self.magnitude = 0.0;
        self.roundings = 0;
        if barriers.each.is_empty() {
            return;
        }
        let line_cap = |entry: usize| iterate.lines[barriers.sides[entry].axis].caps[barriers.sides[entry].line];
        let mut side_discounts = vec![0.0; barriers.sides.len()];
        for barrier in &barriers.each {
            for &entry in &barrier.sides {
                side_discounts[entry as usize] += f64::from(barrier.multipliers.discount);
            }
        }

        // The sums are made again from what is kept, so that they have no cancellation in them.
        let mut kept_discounts = vec![0.0; barriers.sides.len()];
        for barrier in &barriers.each {
            let entries = barrier.sides.iter().map(|&entry| entry as usize);
            // A priced side that costs less than nothing would count for every region.
            let priced = entries.clone().filter(|&entry| barriers.sides[entry].axis != axis);
            let overshoot = priced.map(|entry| side_discounts[entry] - f64::from(line_cap(entry))).fold(0.0, f64::max);
            let wanted = f64::from(barrier.multipliers.discount);
            let discount = at_least(wanted - overshoot, 0.0);
            for entry in entries {
                side_discounts[entry] -= wanted - discount;
                kept_discounts[entry] += discount;
            }

            let bonus = at_least(f64::from(barrier.multipliers.bonus), 0.0);
            for (slots, gain) in [(&barrier.cells, bonus), (&barrier.anchors, 2.0 * discount)] {
                for &slot in slots {
                    self.changes.push((slot, gains[slot]));
                    gains[slot] += gain;
                }
            }
            let terms = 2 + barrier.cells.len() + barrier.anchors.len() + barrier.sides.len();
            self.constant -= bonus + 2.0 * discount;
            self.magnitude += terms as f64 * (bonus + 2.0 * discount);
            self.roundings += 2 * terms;
        }

        self.discounts.clear();
        self.discounts.resize(gains.len(), 0.0);
        let priced_flows = if axis == ROWS { &iterate.top_flows } else { &iterate.left_flows };
        for (entry, (side, discount)) in barriers.sides.iter().zip(kept_discounts).enumerate() {
            if side.axis == axis {
                self.discounts[side.slot] = discount;
            } else {
                // The certificate caps the flow by its line alone, so the side may be overcharged by this much.
                let cap = line_cap(entry);
                let flow = f64::from(capped(priced_flows[side.slot], cap).abs());
                self.constant += at_least(flow + discount - f64::from(cap), 0.0);
                self.magnitude += 2.0 * f64::from(cap) + discount;
            }
        }
    }

    /// Undoes [`add`](Self::add).
    pub fn take_back(&mut self, gains: &mut [f64]) {
        for (slot, gain) in self.changes.drain(..).rev() {
            gains[slot] = gain;
        }
    }
}
