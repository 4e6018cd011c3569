//! An iterate in five bytes a cell, from which the relaxations of smaller families start.

use omino_machine::{Level, dispatch};

use super::barriers::Multipliers;
use super::iterate::Iterate;
use super::plane::capped;
use crate::best::search::boxes::family::{COLS, Family, ROWS};
use crate::best::search::boxes::usage::{Charge, Usage};

const BYTES_PER_CELL: usize = size_of::<u8>() + 2 * size_of::<i16>();
const SHARE_STEPS: f32 = u8::MAX as f32;
/// A flow as large as the price has this many steps.
const FLOW_STEPS: f32 = 32_000.0;

pub struct WarmStart {
    /// The planes have one more row and column than its window, for the flows through the last sides.
    pub family: Family,
    shares: Vec<u8>,
    left_flows: Vec<i16>,
    top_flows: Vec<i16>,
    caps: [Vec<f32>; 2],
    bonuses: [Vec<f32>; 2],
    barriers: Vec<Multipliers>,
    offset: i64,
    threshold: f32,
    price: f32,
    _charge: Charge,
}

impl WarmStart {
    /// Keeps the part of an iterate that lies in the window of `family`.
    pub fn new(iterate: &Iterate, family: Family, usage: &Usage, level: Level) -> Self {
        let window = family.window();
        let [top, left] = [ROWS, COLS].map(|axis| window[axis].start - iterate.frame.window[axis].start);
        let [height, width] = window.each_ref().map(|lines| lines.len() + 1);
        let [rows, cols] = &iterate.lines;
        let lines = height + width + iterate.barriers.each.len();
        let mut start = Self {
            family,
            shares: vec![0; height * width],
            left_flows: vec![0; height * width],
            top_flows: vec![0; height * width],
            caps: [rows.caps[top..][..height].to_vec(), cols.caps[left..][..width].to_vec()],
            bonuses: [rows.bonuses[top..][..height].to_vec(), cols.bonuses[left..][..width].to_vec()],
            barriers: iterate.barriers.each.iter().map(|barrier| barrier.multipliers).collect(),
            offset: iterate.offset,
            threshold: iterate.threshold,
            price: iterate.price,
            _charge: usage.charge(size_of::<Self>() + height * width * BYTES_PER_CELL + lines * size_of::<[f32; 2]>()),
        };
        let scale = FLOW_STEPS / iterate.price.max(f32::EPSILON);
        dispatch!(level, _simd => {
            for row in 0..height {
                let from = iterate.frame.row_start(top + row) + left;
                let to = row * width..(row + 1) * width;
                let row_cap = start.caps[ROWS][row];
                for (out, &share) in start.shares[to.clone()].iter_mut().zip(&iterate.shares[from..]) {
                    *out = rounded(share * SHARE_STEPS) as u8;
                }
                for (out, &flow) in start.left_flows[to.clone()].iter_mut().zip(&iterate.left_flows[from..]) {
                    *out = rounded(capped(flow, row_cap) * scale);
                }
                let flows = iterate.top_flows[from..].iter().zip(&start.caps[COLS]);
                for (out, (&flow, &col_cap)) in start.top_flows[to].iter_mut().zip(flows) {
                    *out = rounded(capped(flow, col_cap) * scale);
                }
            }
        });
        start
    }

    /// Fills an iterate that was reset to a window within this one's. The offset moves to the threshold, as far as
    /// `max_weight`.
    pub fn restore(&self, iterate: &mut Iterate, max_weight: i64, level: Level) {
        iterate.offset = self.offset.saturating_add(self.threshold as i64).clamp(0, max_weight);
        iterate.threshold = self.threshold - (iterate.offset - self.offset) as f32;
        iterate.set_price(self.price);
        let window = self.family.window();
        let skipped = [ROWS, COLS].map(|axis| iterate.frame.window[axis].start - window[axis].start);
        for (axis, lines) in iterate.lines.iter_mut().enumerate() {
            for line in lines.forced.clone() {
                lines.caps[line] = self.caps[axis][skipped[axis] + line];
                lines.bonuses[line] = self.bonuses[axis][skipped[axis] + line];
            }
        }
        for (barrier, &multipliers) in iterate.barriers.each.iter_mut().zip(&self.barriers) {
            barrier.multipliers = multipliers;
        }

        let Iterate { frame, shares, left_flows, top_flows, .. } = iterate;
        let scale = self.price / FLOW_STEPS;
        dispatch!(level, _simd => {
            for row in 0..=frame.height() {
                let from = (skipped[ROWS] + row) * (window[COLS].len() + 1) + skipped[COLS];
                let to = frame.row(row);
                for (out, &flow) in top_flows[to.clone()].iter_mut().zip(&self.top_flows[from..]) {
                    *out = f32::from(flow) * scale;
                }
                if row == frame.height() {
                    break;
                }
                for (out, &flow) in left_flows[to.start..=to.end].iter_mut().zip(&self.left_flows[from..]) {
                    *out = f32::from(flow) * scale;
                }
                for (out, &share) in shares[to].iter_mut().zip(&self.shares[from..]) {
                    *out = f32::from(share) * SHARE_STEPS.recip();
                }
            }
        });
    }
}

/// Unlike `as`, this vectorises: the sum has no bits left for a fraction, so its lowest ones are the whole number.
#[inline(always)]
fn rounded(value: f32) -> i16 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i16
}
