//! A Fletcher checksum, quick enough to tell for free whether an array has changed.
//!
//! Pickles of `omino.Blocks` hold one, so it must stay as it is.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

/// Each lane sums every eighth word, so that the loop vectorises.
const LANES: usize = 8;
const BLOCK: usize = LANES * size_of::<u64>();

#[pyfunction]
pub fn fingerprint(py: Python, bytes: PyReadonlyArray1<u8>) -> PyResult<[u64; 2 * LANES]> {
    let bytes = bytes.as_slice()?;
    Ok(py.detach(|| checksum(bytes)))
}

fn checksum(bytes: &[u8]) -> [u64; 2 * LANES] {
    let mut sums = [0u64; LANES];
    let mut sums_of_sums = [0u64; LANES];
    let mut add = |block: &[u8; BLOCK]| {
        let words: [u64; LANES] = bytemuck::cast(*block);
        for (lane, word) in words.into_iter().enumerate() {
            sums[lane] = sums[lane].wrapping_add(fold_halves(word));
            sums_of_sums[lane] = sums_of_sums[lane].wrapping_add(sums[lane]);
        }
    };
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    for block in blocks {
        add(block);
    }
    let mut padded = [0; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    add(&padded);
    bytemuck::cast([sums, sums_of_sums])
}

/// Brings a float's sign and exponent down to where changes to them cannot cancel by overflow.
fn fold_halves(word: u64) -> u64 {
    word ^ word >> 32
}
