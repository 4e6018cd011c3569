//! Makes ordinary failures of the two limits that would otherwise end the process with a signal.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use omino_machine::meter;
use signal_hook::consts::SIGABRT;
use signal_hook::flag::{register_conditional_default, register_conditional_shutdown};

use super::status::FAILED;

/// Whether the system has refused an allocation since [`fail_plainly`].
static WAS_REFUSED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

pub fn fail_plainly() {
    // Rust aborts when a `Vec` cannot grow, once it has said how many bytes it lacked. Any other abort is a bug, and
    // must look like one.
    let was_refused = WAS_REFUSED.get_or_init(Arc::default).clone();
    _ = register_conditional_shutdown(SIGABRT, FAILED.into(), was_refused);
    _ = register_conditional_default(SIGABRT, Arc::new(AtomicBool::new(true)));
    // With any handler, a write past `ulimit -f` fails as on a full disk.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// The system's allocator, which also reports to the meter and records a refusal.
///
/// A program that calls [`run`](crate::run) makes this its `#[global_allocator]`, so that `--memory-limit` holds and
/// running out of memory is status 2. Stable Rust has no other way to tell that abort from the rest.
pub struct Allocator;

/// With what the system's allocator adds, which is most of a small allocation.
#[inline]
fn footprint(bytes: usize) -> usize {
    const OVERHEAD: usize = 24;
    bytes.saturating_add(OVERHEAD)
}

#[inline]
fn recorded(pointer: *mut u8) -> *mut u8 {
    if pointer.is_null()
        && let Some(was_refused) = WAS_REFUSED.get()
    {
        was_refused.store(true, Ordering::SeqCst);
    }
    pointer
}

// SAFETY: each method hands its arguments to `System` and returns its result. Nothing else here panics, and only
// the meter allocates, once it has stopped counting.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        meter::take(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        recorded(unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        meter::take(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract.
        recorded(unsafe { System.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        meter::give_back(footprint(layout.size()));
        meter::take(footprint(new_size));
        // SAFETY: the caller keeps the same contract, and `pointer` came from `System`.
        recorded(unsafe { System.realloc(pointer, layout, new_size) })
    }

    #[inline]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        meter::give_back(footprint(layout.size()));
        // SAFETY: the caller keeps the same contract, and `pointer` came from `System`.
        unsafe { System.dealloc(pointer, layout) }
    }
}
