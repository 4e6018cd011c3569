//! Exit statuses.

pub const DONE: u8 = 0;
pub const NOTHING_FITS: u8 = 1;
pub const FOUND_FAULT: u8 = 1;
pub const FAILED: u8 = 2;
pub const INTERRUPTED: u8 = 130;
