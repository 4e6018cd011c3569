//! Catches the panics of other crates' decoders, which some damaged files set off.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// What `decode` returns, or `None` if it panics.
pub fn catch_panic<T>(decode: impl FnOnce() -> T) -> Option<T> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_CATCHING.set(was_catching);
    outcome.ok()
}

/// Whether a panic on this thread would now become an error about a damaged file.
///
/// A program's panic hook can ask this, and print nothing then.
pub fn panic_is_caught() -> bool {
    IS_CATCHING.get()
}
