//! The variables of the relaxation: a fractional region, and the multipliers that bound every region.

use super::barriers::Barriers;
use super::lines::Lines;
use super::plane::Plane;
use crate::best::search::boxes::domain::Domain;
use crate::best::search::boxes::patch::Frame;

#[derive(Default)]
pub struct Iterate {
    pub frame: Frame,
    /// For each slot, how much of it the fractional region holds, from 0 to 1.
    pub shares: Plane,
    /// For each slot, the flow through its left side. It counts only up to the cap of its row.
    pub left_flows: Plane,
    /// For each slot, the flow through its top side. It counts only up to the cap of its column.
    pub top_flows: Plane,
    pub lines: [Lines; 2],
    pub barriers: Barriers,
    /// The weight that gains and the threshold count from, which keeps them small enough for `f32`.
    pub offset: i64,
    /// What a cell costs: the multiplier of the size.
    pub threshold: f32,
    /// What a side of perimeter costs: the edge cost plus the multiplier of the cap.
    pub price: f32,
}

impl Iterate {
    /// Sets every variable to zero.
    pub fn reset(&mut self, domain: &Domain) {
        let family = &domain.family;
        self.frame = Frame::new(family.window());
        self.barriers.load(domain, &self.frame);
        for plane in [&mut self.shares, &mut self.left_flows, &mut self.top_flows] {
            plane.reset(self.frame.slots());
        }
        for (lines, extent) in self.lines.iter_mut().zip(&family.extents) {
            let possible = extent.possible();
            let forced = extent.forced();
            lines.len = possible.len();
            lines.forced = forced.start - possible.start..forced.end - possible.start;
            lines.caps.reset(lines.len + 1);
            lines.bonuses.reset(lines.len + 1);
        }
        self.offset = 0;
        self.threshold = 0.0;
        self.price = 0.0;
    }

    /// Sets every cap too.
    pub fn set_price(&mut self, price: f32) {
        self.price = price;
        for lines in &mut self.lines {
            lines.caps.fill(price);
        }
    }

    /// Over the rows and columns of the window.
    pub fn mean_cap(&self) -> f32 {
        let total: f32 = self.lines.iter().flat_map(|lines| &lines.caps[..lines.len]).sum();
        let count: usize = self.lines.iter().map(|lines| lines.len).sum();
        total / count as f32
    }
}
