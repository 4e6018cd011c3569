//! What omino's kernels need from the machine: SIMD levels, threads and large buffers.
//!
//! Everything that depends on a processor or an operating system is here, behind safe functions.

mod available;
mod memory;
pub mod meter;
mod pages;
mod placement;
mod simd;
mod threads;

pub use available::available_memory;
pub use memory::{Buffer, OutOfMemory, zeroed_array};
pub use pages::release_spare_pages;
pub use simd::Level;
pub use threads::{bands, cores, parallel, parallel_polling, split_by};

#[doc(hidden)]
pub use fearless_simd;
