//! One step up the pyramid, for a strip of rows at a time. Every loop is plain enough for the compiler to vectorise.

use std::ops::Range;

use omino_machine::{Level, dispatch};

use super::plan::Plan;
use super::state::{CLOSE, MIXED, NODATA, SINGLE};
use crate::cell::{Number, Tolerance};

/// Whole rows of the squares of one level.
#[derive(Clone, Copy)]
pub struct Squares<'a, T> {
    /// Their least values, and their greatest.
    pub extremes: [&'a [T]; 2],
    /// Only if the grid has nodata.
    pub states: Option<&'a [u8]>,
    pub cols: usize,
}

impl<T> Squares<'_, T> {
    pub fn rows(&self) -> usize {
        self.extremes[0].len().checked_div(self.cols).unwrap_or(0)
    }

    pub fn strip(&self, rows: Range<usize>) -> Self {
        let cells = || rows.start * self.cols..rows.end * self.cols;
        let extremes = self.extremes.map(|plane| &plane[cells()]);
        let states = self.states.map(|states| &states[cells()]);
        Self { extremes, states, cols: self.cols }
    }
}

/// Makes the squares of one level, for consecutive strips.
pub struct Stage<'a, T> {
    plan: Plan,
    level: Level,
    values: Reducer<T>,
    nodata: Reducer<u8>,
    /// Of the latest strip.
    extremes: [Vec<T>; 2],
    extreme_states: [Vec<u8>; 2],
    /// Of the strips to come.
    states: &'a mut [u8],
    /// The blocks that the uniform squares so far save.
    pub saved: u64,
}

impl<'a, T: Number> Stage<'a, T> {
    /// `cols` is that of the level below.
    pub fn new(cols: usize, states: &'a mut [u8], plan: Plan, level: Level) -> Self {
        let values = Reducer::new(cols, plan.base, level);
        let nodata = Reducer::new(cols, plan.base, level);
        let extreme_states = [(); 2].map(|()| vec![0; cols.div_ceil(plan.base)]);
        Self { plan, level, values, nodata, extremes: Default::default(), extreme_states, states, saved: 0 }
    }

    pub fn reduce(&mut self, below: Squares<T>) -> Squares<'_, T> {
        let Plan { base, tolerance, .. } = self.plan;
        let [lows, highs] = &mut self.extremes;
        let rows = below.rows().div_ceil(base);
        let cols = below.cols.div_ceil(base);
        let states = self.states.split_off_mut(..rows * cols).unwrap_or_default();
        lows.resize(rows * cols, T::default());
        highs.resize(rows * cols, T::default());
        let outputs = lows.chunks_exact_mut(cols).zip(highs.chunks_exact_mut(cols)).zip(states.chunks_exact_mut(cols));
        for (row, ((lows, highs), states)) in outputs.enumerate() {
            let children = below.strip(row * base..below.rows().min((row + 1) * base));
            self.values.reduce(children.extremes, lows, highs);
            dispatch!(self.level, _simd => classify(lows, highs, tolerance, states));
            if let Some(below) = children.states {
                let [least, greatest] = &mut self.extreme_states;
                self.nodata.reduce([below; 2], least, greatest);
                dispatch!(self.level, _simd => apply_nodata(least, greatest, states));
            }
            let uniform = dispatch!(self.level, _simd => count_uniform(states));
            // Each uniform square takes the place of its children, of which the last in a row may lack some.
            let clipped_cols = if states[cols - 1] == MIXED { 0 } else { cols * base - below.cols };
            let replaced = (uniform * base - clipped_cols) * children.rows();
            self.saved += (replaced - uniform) as u64;
        }
        Squares { extremes: [lows, highs], states: below.states.and(Some(states)), cols }
    }
}

#[inline(always)]
fn classify<T: Number>(lows: &[T], highs: &[T], tolerance: Tolerance, states: &mut [u8]) {
    for ((state, &low), &high) in states.iter_mut().zip(lows).zip(highs) {
        // `SINGLE`, `CLOSE` or `MIXED`, without a branch.
        *state = CLOSE * u8::from(T::within(low, high, tolerance)) + (SINGLE - CLOSE) * u8::from(low == high);
    }
}

/// Overrules the values, which mean nothing in a square that holds nodata.
#[inline(always)]
fn apply_nodata(least: &[u8], greatest: &[u8], states: &mut [u8]) {
    for ((state, &least), &greatest) in states.iter_mut().zip(least).zip(greatest) {
        let mixed = (least == MIXED) | (greatest == NODATA);
        *state = if least == NODATA {
            NODATA
        } else if mixed {
            MIXED
        } else {
            *state
        };
    }
}

#[inline(always)]
fn count_uniform(states: &[u8]) -> usize {
    /// Few enough that their count fits in a byte, so that counting stays in byte lanes.
    const CHUNK: usize = 128;
    let mut count = 0;
    for chunk in states.chunks(CHUNK) {
        let mut in_chunk = 0u8;
        for &state in chunk {
            in_chunk = in_chunk.wrapping_add(u8::from(state != MIXED));
        }
        count += usize::from(in_chunk);
    }
    count
}

/// Reduces rows to the least and greatest value of each `base` columns.
struct Reducer<T> {
    columns: [Vec<T>; 2],
    base: usize,
    level: Level,
}

impl<T: Number> Reducer<T> {
    fn new(width: usize, base: usize, level: Level) -> Self {
        Self { columns: [(); 2].map(|()| vec![T::default(); width]), base, level }
    }

    fn reduce(&mut self, [low_rows, high_rows]: [&[T]; 2], lows: &mut [T], highs: &mut [T]) {
        let [low_columns, high_columns] = &mut self.columns;
        let base = self.base;
        dispatch!(self.level, _simd => {
            reduce_rows(low_rows, low_columns, lows, base, T::lesser);
            reduce_rows(high_rows, high_columns, highs, base, T::greater);
        });
    }
}

#[inline(always)]
fn reduce_rows<T: Number>(rows: &[T], columns: &mut [T], out: &mut [T], base: usize, pick: impl Fn(T, T) -> T + Copy) {
    let width = columns.len();
    // The first row and the last, which may be the same, start each column off.
    for ((column, &first), &last) in columns.iter_mut().zip(rows).zip(&rows[rows.len() - width..]) {
        *column = pick(first, last);
    }
    for row in rows[..rows.len() - width].chunks_exact(width).skip(1) {
        for (column, &cell) in columns.iter_mut().zip(row) {
            *column = pick(*column, cell);
        }
    }
    // A constant group length lets the compiler turn the loop into shuffles.
    let done = match base {
        2 => reduce_groups::<T, 2>(columns, out, pick),
        3 => reduce_groups::<T, 3>(columns, out, pick),
        _ => 0,
    };
    for (out, group) in out[done..].iter_mut().zip(columns[done * base..].chunks(base)) {
        *out = group.iter().fold(group[0], |extreme, &cell| pick(extreme, cell));
    }
}

#[inline(always)]
fn reduce_groups<T: Number, const BASE: usize>(columns: &[T], out: &mut [T], pick: impl Fn(T, T) -> T) -> usize {
    let (groups, _) = columns.as_chunks::<BASE>();
    for (out, group) in out.iter_mut().zip(groups) {
        *out = group[1..].iter().fold(group[0], |extreme, &cell| pick(extreme, cell));
    }
    groups.len()
}
