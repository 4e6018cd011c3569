//! The counters of one step: for each state, a row for each size in its span, and in each row one for each quota state.
//!
//! A counter is a number in base 2^52, with each digit in a plane of its own. Sums need no carries until a digit could
//! overflow, so every plane is added up alone, in vectors, and a plane is added only when the numbers need it.

use dashu_int::UBig;
use omino_machine::Buffer;

use crate::Result;

pub const DIGIT_BITS: usize = 52;
/// The top digit gets a plane above it when it is longer than this.
const LONGEST_TOP: u32 = 58;
/// Layers grow from step to step and fresh memory is slow, so a plane gets this share of its length more.
const SPARE_DIVISOR: usize = 8;

/// A state's rows: completions of `least..least + len` more cells, from row `row` of the layer on.
#[derive(Clone, Copy, Default)]
pub struct Span {
    pub row: usize,
    pub least: u32,
    pub len: u32,
}

#[derive(Default)]
pub struct Layer {
    /// One for each state and one for the end. Empty if sizes do not matter: each state then has one row.
    pub spans: Vec<Span>,
    /// Lowest digit first. Each has `len` counters, and room for masked reads beyond them.
    pub planes: Vec<Buffer<u64>>,
    pub len: usize,
    /// No digit has more bits.
    pub bits: u32,
}

impl Layer {
    pub fn bytes(&self) -> usize {
        size_of::<Span>() * self.spans.capacity()
            + self.planes.iter().map(|plane| size_of_val(&plane[..])).sum::<usize>()
    }

    #[inline(always)]
    pub fn span(&self, state: usize) -> Span {
        if self.spans.is_empty() { Span { row: state, least: 0, len: 1 } } else { self.spans[state] }
    }

    /// The row of a state's completions of `size` cells, if it has any.
    pub fn row(&self, state: usize, size: usize) -> Option<usize> {
        let span = self.span(state);
        let extra = size.checked_sub(span.least as usize)?;
        (extra < span.len as usize).then_some(span.row + extra)
    }

    pub fn get(&self, counter: usize) -> UBig {
        self.planes.iter().rev().fold(UBig::ZERO, |high, plane| (high << DIGIT_BITS) + plane[counter])
    }

    /// A counter modulo 2^128.
    #[inline]
    pub fn get_low(&self, counter: usize) -> u128 {
        self.planes.iter().rev().fold(0, |high: u128, plane| (high << DIGIT_BITS).wrapping_add(plane[counter].into()))
    }

    /// Makes so many planes of at least `room` counters, whose contents mean nothing. `require` checks its new bytes.
    pub fn reserve(&mut self, planes: usize, room: usize, require: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        self.planes.retain(|plane| plane.len() >= room);
        self.planes.truncate(planes);
        while self.planes.len() < planes {
            let room = room.saturating_add(room / SPARE_DIVISOR);
            let missing_planes = planes - self.planes.len();
            require(self.bytes().saturating_add(room.saturating_mul(size_of::<u64>() * missing_planes)))?;
            self.planes.push(Buffer::zeroed(room)?);
        }
        Ok(())
    }

    /// Carries, if doubling a digit could overflow.
    pub fn keep_room(&mut self, require: &dyn Fn(usize) -> Result<()>) -> Result<()> {
        if self.bits < u64::BITS - 1 {
            return Ok(());
        }
        for plane in 1..self.planes.len() {
            self.carry_into(plane);
        }
        let top = &self.planes[self.planes.len() - 1];
        self.bits = u64::BITS - top[..self.len].iter().fold(0, |all, digit| all | digit).leading_zeros();
        if self.bits > LONGEST_TOP {
            require(self.bytes() + size_of_val(&top[..]))?;
            self.planes.push(Buffer::zeroed(top.len())?);
            self.carry_into(self.planes.len() - 1);
            self.bits = 0;
        }
        if self.planes.len() > 1 {
            self.bits = self.bits.max(DIGIT_BITS as u32);
        }
        Ok(())
    }

    fn carry_into(&mut self, plane: usize) {
        let (lower, higher) = self.planes.split_at_mut(plane);
        for (low, high) in lower[plane - 1][..self.len].iter_mut().zip(higher[0].iter_mut()) {
            *high += *low >> DIGIT_BITS;
            *low &= (1 << DIGIT_BITS) - 1;
        }
    }
}
