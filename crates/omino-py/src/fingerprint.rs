//! A Fletcher checksum, quick enough to tell for free whether an array has changed.
//!
//! Pickles of `omino.Blocks` hold one, so it must stay as it is.

use numpy::PyReadonlyArray1;
use omino_machine::{Level, cores, dispatch, parallel};
use pyo3::prelude::*;

/// Each lane sums every eighth word, so that the loop vectorises.
const LANES: usize = 8;
const BLOCK: usize = LANES * size_of::<u64>();
/// A thread takes so many blocks at a time.
const BLOCKS_PER_TASK: usize = 1 << 15;

#[pyfunction]
pub fn fingerprint(py: Python, bytes: PyReadonlyArray1<u8>, threads: usize) -> PyResult<[u64; 2 * LANES]> {
    let bytes = bytes.as_slice()?;
    Ok(py.detach(|| checksum(bytes, if threads == 0 { cores() } else { threads.min(cores()) })))
}

fn checksum(bytes: &[u8], threads: usize) -> [u64; 2 * LANES] {
    let (blocks, rest) = bytes.as_chunks::<BLOCK>();
    let mut padded = [0; BLOCK];
    padded[..rest.len()].copy_from_slice(rest);
    let parts = parallel(threads, blocks.chunks(BLOCKS_PER_TASK), Sums::of);
    let all = parts.into_iter().chain([Sums::of(&[padded])]).fold(Sums::default(), Sums::followed_by);
    bytemuck::cast([all.of_words, all.of_sums])
}

#[derive(Default)]
struct Sums {
    of_words: [u64; LANES],
    of_sums: [u64; LANES],
    blocks: u64,
}

impl Sums {
    fn of(blocks: &[[u8; BLOCK]]) -> Self {
        dispatch!(Level::best(), _simd => {
            let mut of_words = [0u64; LANES];
            let mut of_sums = [0u64; LANES];
            for &block in blocks {
                let words: [u64; LANES] = bytemuck::cast(block);
                for lane in 0..LANES {
                    of_words[lane] = of_words[lane].wrapping_add(fold_halves(words[lane]));
                    of_sums[lane] = of_sums[lane].wrapping_add(of_words[lane]);
                }
            }
            Self { of_words, of_sums, blocks: blocks.len() as u64 }
        })
    }

    fn followed_by(mut self, next: Self) -> Self {
        for lane in 0..LANES {
            let carried = self.of_words[lane].wrapping_mul(next.blocks);
            self.of_sums[lane] = self.of_sums[lane].wrapping_add(carried).wrapping_add(next.of_sums[lane]);
            self.of_words[lane] = self.of_words[lane].wrapping_add(next.of_words[lane]);
        }
        self.blocks += next.blocks;
        self
    }
}

/// Brings a float's sign and exponent down to where changes to them cannot cancel by overflow.
#[inline(always)]
fn fold_halves(word: u64) -> u64 {
    word ^ word >> 32
}
