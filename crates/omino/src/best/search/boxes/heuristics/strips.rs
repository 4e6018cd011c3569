//! Flips whole straight strips along the outline. Where perimeter is dear, no single flip can move a flat side.

use fastrand::Rng;

use super::blob::Blob;

/// Slots in a row or a column that are all inside, or all outside.
#[derive(Clone, Copy)]
struct Strip {
    first: usize,
    step: usize,
    len: usize,
    /// What flipping it gains, for two sides of perimeter.
    gain: f32,
}

const NO_STRIP: Strip = Strip { first: 0, step: 0, len: 0, gain: f32::NEG_INFINITY };

/// The best strips so far.
struct Choice {
    /// Its flip shortens the perimeter.
    saving: Strip,
    /// Its flip lengthens the perimeter by two.
    spending: Strip,
}

/// Saves perimeter above the cap, spends it below, and at the cap does both if that gains.
///
/// `threshold` is what a cell costs, counted from the blob's offset. Gains are misjudged by up to the fraction `noise`.
pub fn flip_strips(blob: &mut Blob, threshold: f32, noise: f32, rng: &mut Rng) {
    let stride = blob.patch.frame.stride;
    let mut choice = Choice { saving: NO_STRIP, spending: NO_STRIP };
    for &slot in &blob.frontier {
        for (step, across) in [(1, stride), (1, stride.wrapping_neg()), (stride, 1), (stride, usize::MAX)] {
            let side = Side { blob, is_inside: blob.slots[slot as usize].is_inside, step, across };
            if side.has(slot as usize) && !side.has(slot as usize - step) {
                side.consider(slot as usize, threshold, 1.0 + noise * rng.f32(), &mut choice);
            }
        }
    }
    let Choice { saving, spending } = choice;
    if blob.excess_perimeter > 0 {
        flip(blob, saving);
    } else if blob.excess_perimeter < 0 {
        if spending.gain > 0.0 {
            flip(blob, spending);
        }
    } else if spending.gain * (1.0 + noise * rng.f32()) + saving.gain > 0.0 {
        flip(blob, spending);
        flip(blob, saving);
    }
}

/// As far as the blob stays connected.
fn flip(blob: &mut Blob, strip: Strip) {
    for slot in (0..strip.len).map(|index| strip.first + index * strip.step) {
        if !blob.can_flip(blob.slots[slot]) {
            break;
        }
        blob.flip(slot);
    }
}

/// The slots along one straight piece of the outline, on one side of it.
struct Side<'b, 'a> {
    blob: &'b Blob<'a>,
    is_inside: bool,
    step: usize,
    /// The wrapping step over the outline.
    across: usize,
}

impl Side<'_, '_> {
    fn is_like(&self, slot: usize) -> bool {
        self.blob.slots[slot].is_inside == self.is_inside
    }

    fn has(&self, slot: usize) -> bool {
        self.is_like(slot) && self.blob.slots[slot].is_open() && !self.is_like(slot.wrapping_add(self.across))
    }

    /// Offers the whole side from `first` on as a saving, and its richest part as a spending.
    fn consider(&self, first: usize, threshold: f32, distortion: f32, choice: &mut Choice) {
        let sign = if self.is_inside { -1.0 } else { 1.0 };
        let mut whole = Strip { first, step: self.step, len: 0, gain: 0.0 };
        let mut part = Strip { gain: f32::NEG_INFINITY, ..whole };
        // Slots with the outline on their far side too.
        let mut thin_slots = 0;
        let mut slot = first;
        while self.has(slot) {
            let gain = sign * (self.blob.slots[slot].gain - threshold);
            whole.gain += gain;
            whole.len += 1;
            if part.gain <= 0.0 {
                part = Strip { first: slot, step: self.step, len: 0, gain: 0.0 };
            }
            part.gain += gain;
            part.len += 1;
            if !self.is_like(slot.wrapping_sub(self.across)) {
                thin_slots += 1;
                part.gain = f32::NEG_INFINITY;
            }
            slot += self.step;
            if part.gain > choice.spending.gain && self.is_like(part.first - self.step) && self.is_like(slot) {
                choice.spending = part;
            }
        }

        let like_ends = i32::from(self.is_like(first - self.step)) + i32::from(self.is_like(slot));
        let saved_pairs = thin_slots + 1 - like_ends;
        let would_cut = self.is_inside && like_ends > 0 && thin_slots > 0;
        whole.gain *= distortion / saved_pairs as f32;
        if saved_pairs > 0 && !would_cut && whole.gain > choice.saving.gain {
            choice.saving = whole;
        }
    }
}
