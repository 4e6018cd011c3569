//! What a square holds. The order matters: the least and greatest of the children's states decide the parent's.

/// Values beyond the tolerance, or nodata beside values.
pub const MIXED: u8 = 0;
/// Several values within the tolerance.
pub const CLOSE: u8 = 1;
/// One value.
pub const SINGLE: u8 = 2;
/// Only nodata.
pub const NODATA: u8 = 3;
