//! Parses a line of short integers, 32 bytes at a time, with no branch for each number.
//!
//! Every byte is treated as if a number ended on it: loads shifted back by one to four bytes give the digits and the
//! sign before it. Then only the lanes where a number really ends are kept, by a byte compression. Four digits travel
//! as two bytes, the hundreds (with the sign in the top bit) and the rest, and are joined afterwards.
//!
//! The same loads prove that the line is nothing but `-?digits` between blanks or single delimiters.
//! The line's two ends are copied among spaces, so no load needs a special case. The cost is linear in its bytes.

use fearless_simd::{i8x32, mask8x16, mask8x32, prelude::*, u8x32, u16x16};
use omino_machine::{Level, dispatch};

use crate::Delimiter;

const LANES: usize = 32;
/// Bytes that a step may look at on either side of itself.
const MARGIN: usize = LANES;
const WINDOW: usize = MARGIN + LANES + MARGIN;
const NEGATIVE: u8 = 0x80;

/// Room for the values of a line.
pub struct Parser {
    level: Level,
    delimiter: Delimiter,
    low: Vec<u8>,
    high: Vec<u8>,
    joined: Vec<i16>,
}

impl Parser {
    pub fn new(level: Level, delimiter: Delimiter) -> Self {
        Self { level, delimiter, low: vec![], high: vec![], joined: vec![] }
    }

    fn make_room(&mut self, line: &[u8]) {
        // At most every other byte ends a number, and a step may write past its last one.
        let room = line.len().div_ceil(2) + LANES;
        if self.low.len() < room {
            self.low.resize(room, 0);
            self.high.resize(room, 0);
            self.joined.resize(room, 0);
        }
    }

    /// The line's values, if each has one digit.
    pub fn one_digit(&mut self, line: &[u8]) -> Option<&[i8]> {
        self.make_room(line);
        let count = dispatch!(self.level, simd => self.scan::<_, 1>(simd, line))?;
        Some(bytemuck::cast_slice(&self.low[..count]))
    }

    /// The line's values, if each has at most four digits.
    pub fn four_digits(&mut self, line: &[u8]) -> Option<&[i16]> {
        self.make_room(line);
        let count = dispatch!(self.level, simd => {
            let count = self.scan::<_, 4>(simd, line)?;
            for ((joined, &low), &high) in self.joined[..count].iter_mut().zip(&self.low).zip(&self.high) {
                let magnitude = i16::from(high & !NEGATIVE) * 100 + i16::from(low);
                *joined = if high & NEGATIVE == 0 { magnitude } else { -magnitude };
            }
            Some(count)
        })?;
        Some(&self.joined[..count])
    }

    /// Fills `low`, and `high` if `DIGITS` is 4, and returns the number of values.
    #[inline(always)]
    fn scan<S: Simd, const DIGITS: usize>(&mut self, simd: S, line: &[u8]) -> Option<usize> {
        let (mark, strict) = match self.delimiter {
            Delimiter::Byte(mark) => (mark, true),
            _ => (b'\t', false),
        };
        // The first step and the last two read padded copies. The steps between have their margins in the line itself.
        let inner_steps = (line.len() / LANES).saturating_sub(2);
        let start = &line[..line.len().min(LANES + MARGIN)];
        let end = &line[inner_steps * LANES..];
        let mut head = [b' '; WINDOW];
        let mut tail = [b' '; WINDOW + LANES];
        head[MARGIN..][..start.len()].copy_from_slice(start);
        tail[..end.len()].copy_from_slice(end);

        let low = &mut self.low[..];
        let high = &mut self.high[..];
        let mut count = 0;
        let mut marks = 0;
        for mut part in [&head, line, &tail] {
            while let Some(window) = part.first_chunk() {
                part = &part[LANES..];
                let lanes = Lanes { simd, window };
                let is_mark = lanes.bytes(0).simd_eq(mark);
                let mut faults = lanes.faults::<DIGITS>(is_mark);
                if strict {
                    faults |= is_mark & !lanes.is_digit(-1);
                    marks += is_mark.to_bitmask().count_ones() as usize;
                }
                if faults.any_true() {
                    return None;
                }
                if DIGITS == 1 {
                    count += keep(lanes.signed_digit(), lanes.is_digit(0), low[count..].first_chunk_mut()?);
                } else {
                    let ends = lanes.is_digit(0) & !lanes.is_digit(1);
                    let (hundreds, rest) = lanes.digit_pairs();
                    keep(hundreds, ends, high[count..].first_chunk_mut()?);
                    count += keep(rest, ends, low[count..].first_chunk_mut()?);
                }
            }
        }
        // Every mark follows a number. So with one mark fewer than numbers, and none last, each gap has exactly one.
        let last = line.iter().rev().find(|&&byte| byte != b' ');
        (!strict || (marks + 1 == count && last != Some(&mark))).then_some(count)
    }
}

/// A vector of the line's bytes, with its margins.
#[derive(Clone, Copy)]
struct Lanes<'a, S> {
    simd: S,
    window: &'a [u8; WINDOW],
}

impl<S: Simd> Lanes<'_, S> {
    /// For each lane, the byte that lies `offset` after it.
    #[inline(always)]
    fn bytes(self, offset: isize) -> u8x32<S> {
        u8x32::from_slice(self.simd, &self.window[MARGIN.wrapping_add_signed(offset)..][..LANES])
    }

    #[inline(always)]
    fn is_digit(self, offset: isize) -> mask8x32<S> {
        // Moves the digits to the bottom of the signed range, where one comparison finds them.
        (self.bytes(offset) + (0x80 - b'0')).bitcast::<i8x32<S>>().simd_lt(i8::MIN + 10)
    }

    #[inline(always)]
    fn is_minus(self, offset: isize) -> mask8x32<S> {
        self.bytes(offset).simd_eq(b'-')
    }

    /// Lanes with a stray byte, a misplaced sign, or a digit too many.
    #[inline(always)]
    fn faults<const DIGITS: usize>(self, is_mark: mask8x32<S>) -> mask8x32<S> {
        let is_gap = is_mark | self.bytes(0).simd_eq(b' ');
        let is_sign = self.is_minus(0) & self.is_digit(1) & !self.is_digit(-1);
        let mut is_full = self.is_digit(-1);
        for back in 2..=DIGITS as isize {
            is_full &= self.is_digit(-back);
        }
        !(is_gap | is_sign | (self.is_digit(0) & !is_full))
    }

    /// The value of a one-digit number in each lane, in two's complement.
    #[inline(always)]
    fn signed_digit(self) -> u8x32<S> {
        let sign = ones(self.is_minus(-1));
        ((self.bytes(0) & 0x0f) ^ sign) - sign
    }

    /// For a number that ends in each lane: its hundreds with its sign, and the rest.
    #[inline(always)]
    fn digit_pairs(self) -> (u8x32<S>, u8x32<S>) {
        let has_two = self.is_digit(-1);
        let has_three = has_two & self.is_digit(-2);
        let has_four = has_three & self.is_digit(-3);
        let negative = self.is_minus(-1)
            | (has_two & self.is_minus(-2))
            | (has_three & self.is_minus(-3))
            | (has_four & self.is_minus(-4));
        let hundreds = times_ten(self.bytes(-3) & ones(has_four)) + (self.bytes(-2) & ones(has_three) & 0x0f);
        let rest = times_ten(self.bytes(-1) & ones(has_two)) + (self.bytes(0) & 0x0f);
        (hundreds | (ones(negative) & NEGATIVE), rest)
    }
}

#[inline(always)]
fn ones<S: Simd>(mask: mask8x32<S>) -> u8x32<S> {
    mask.to_vector().bitcast()
}

/// Ten times each ASCII digit. No product carries out of its byte, so 16-bit lanes can do it.
#[inline(always)]
fn times_ten<S: Simd>(digits: u8x32<S>) -> u8x32<S> {
    ((digits & 0x0f).bitcast::<u16x16<S>>() * 10).bitcast()
}

/// Moves the chosen lanes to the front of `out`, and counts them.
#[inline(always)]
fn keep<S: Simd>(values: u8x32<S>, chosen: mask8x32<S>, out: &mut [u8; LANES]) -> usize {
    let bits = chosen.to_bitmask() as u32;
    let (front, back) = values.split();
    let (in_front, in_back) = ones(chosen).split();
    front.compress(mask8x16::from_vector(in_front.bitcast())).store_slice(&mut out[..16]);
    back.compress(mask8x16::from_vector(in_back.bitcast()))
        .store_slice(&mut out[(bits & 0xffff).count_ones() as usize..][..16]);
    bits.count_ones() as usize
}
