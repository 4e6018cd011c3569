//! What a count by the frontier would cost. The numbers are fitted to measured runs, and are only rough.

use super::automaton::{Automaton, MOST_SLOTS};
use super::quota_states::QuotaStates;
use super::steps;
use crate::count::board::Board;

/// The bits that each cell adds to the number of all regions.
const BITS_PER_CELL: f64 = 0.9;
/// Most states need more cells than the frontier is wide, so each has this fraction of the sizes, less the width.
const SIZES_FRACTION: f64 = 0.7;
/// A state has on average at least this many sizes, and at most one more than this fraction of the cells.
const LEAST_SIZES: f64 = 0.2;
const MOST_SIZES_PER_CELL: f64 = 0.25;

const SETUP_SECONDS: f64 = 1e-4;
const NANOSECONDS_PER_STEP: f64 = 300.0;
const NANOSECONDS_PER_OCCUPANCY: f64 = 10.0;
/// For a state with a single counter, and for one with rows of them.
const NANOSECONDS_PER_PLAIN_STATE: f64 = 0.5;
const NANOSECONDS_PER_STATE_WITH_ROWS: f64 = 12.0;
const NANOSECONDS_PER_DIGIT: f64 = 0.7;

const BYTES_PER_STEP: f64 = 64.0;
/// Each of the two layers in hand has a span for each state, and a word for each digit.
const SPAN_BYTES: f64 = 32.0;
const DIGIT_BYTES: f64 = 16.0;

pub struct Estimate {
    /// Of one thread.
    pub seconds: f64,
    pub bytes: f64,
}

/// `None` if the grid is too wide.
pub fn estimate(board: &Board, is_sized: bool) -> Option<Estimate> {
    let slots = steps::slots(board);
    if slots.count() > MOST_SLOTS {
        return None;
    }
    let steps = steps::cells(board) as f64;
    let states = slots.states();
    let size = *board.sizes.end() as f64;
    let cells = board.cells as f64;
    let quota_states = QuotaStates::new(board, is_sized).count() as f64;

    let bits = (BITS_PER_CELL * cells).min(size * board.growth().log2());
    let digits_per_counter = (bits / super::layer::DIGIT_BITS as f64 + 0.5).max(1.0);
    let sizes = if is_sized {
        (SIZES_FRACTION * size - slots.width as f64).clamp(LEAST_SIZES, MOST_SIZES_PER_CELL * cells + 1.0)
    } else {
        1.0
    };
    let digits = states * sizes * quota_states * digits_per_counter;

    let has_rows = is_sized || quota_states > 1.0;
    let per_state = if has_rows { NANOSECONDS_PER_STATE_WITH_ROWS } else { NANOSECONDS_PER_PLAIN_STATE };
    let overhead = states * per_state + NANOSECONDS_PER_OCCUPANCY * f64::from(1 << slots.count());
    let seconds = SETUP_SECONDS + 1e-9 * steps * (NANOSECONDS_PER_DIGIT * digits + overhead + NANOSECONDS_PER_STEP);

    // With sizes, each state has a byte at every step: its fewest cells.
    let size_tables = if is_sized { states * (steps + SPAN_BYTES) } else { 0.0 };
    let bytes = size_tables + BYTES_PER_STEP * steps + Automaton::bytes(slots) as f64 + DIGIT_BYTES * digits;
    Some(Estimate { seconds, bytes })
}
