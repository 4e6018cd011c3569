//! Arrays of `f32` that can be read in aligned vectors.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, prelude::*};

use crate::best::search::boxes::patch::LANES;

/// One vector in memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Lanes([f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, vector: f32x8<S>) {
        vector.store_array(&mut self.0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, vector: f32x8<S>) {
        self.set(self.get(simd) + vector);
    }
}

#[derive(Default)]
pub struct Plane {
    pub vectors: Vec<Lanes>,
}

impl Plane {
    /// Makes it zeros: `len` of them, rounded up to whole vectors.
    pub fn reset(&mut self, len: usize) {
        self.vectors.clear();
        self.vectors.resize(len.div_ceil(LANES), Lanes::zeroed());
    }
}

impl Deref for Plane {
    type Target = [f32];

    #[inline(always)]
    fn deref(&self) -> &[f32] {
        bytemuck::cast_slice(&self.vectors)
    }
}

impl DerefMut for Plane {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.vectors)
    }
}

/// Unlike `max`, this is one instruction. A NaN in `value` gives `least`.
#[inline(always)]
pub fn at_least<T: PartialOrd>(value: T, least: T) -> T {
    if value > least { value } else { least }
}

/// Within `-cap..=cap`, even if `flow` is NaN.
#[inline(always)]
pub fn capped(flow: f32, cap: f32) -> f32 {
    let flow = at_least(flow, -cap);
    if flow < cap { flow } else { cap }
}
