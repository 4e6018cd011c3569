//! Counts all the memory that a process takes, so that none can be taken outside its limit.
//!
//! Large buffers report here by themselves. A program that wants a cap makes its global allocator report too.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const NO_CAP: isize = isize::MAX;

static CAP: AtomicIsize = AtomicIsize::new(NO_CAP);
/// Since the cap was set. Giving back what was taken before that can make it negative.
static TAKEN: AtomicIsize = AtomicIsize::new(0);
static ON_EXCESS: Mutex<fn()> = Mutex::new(|| ());

/// Holds a cap in place until it is dropped. There is one for the whole process.
pub struct Cap(());

impl Cap {
    /// Before more than `bytes` are taken from now on, the cap is lifted and `on_excess` is called. It must not panic.
    pub fn set(bytes: u64, on_excess: fn()) -> Self {
        *ON_EXCESS.lock().unwrap_or_else(PoisonError::into_inner) = on_excess;
        TAKEN.store(0, Relaxed);
        CAP.store(isize::try_from(bytes).unwrap_or(NO_CAP), Relaxed);
        Self(())
    }
}

impl Drop for Cap {
    fn drop(&mut self) {
        CAP.store(NO_CAP, Relaxed);
    }
}

/// Without a cap nothing is counted, since threads would contend for the count.
#[inline]
pub fn is_capped() -> bool {
    CAP.load(Relaxed) != NO_CAP
}

/// Reports memory that is about to be used.
#[inline]
pub fn take(bytes: usize) {
    if is_capped() {
        count(isize::try_from(bytes).unwrap_or(isize::MAX));
    }
}

/// Reports memory that is no longer used.
#[inline]
pub fn give_back(bytes: usize) {
    if is_capped() {
        TAKEN.fetch_sub(bytes as isize, Relaxed);
    }
}

fn count(bytes: isize) {
    let taken = TAKEN.fetch_add(bytes, Relaxed).saturating_add(bytes);
    // Of several threads, only the one that lifts the cap goes on.
    if taken > CAP.load(Relaxed) && CAP.swap(NO_CAP, Relaxed) != NO_CAP {
        let on_excess = *ON_EXCESS.lock().unwrap_or_else(PoisonError::into_inner);
        on_excess();
    }
}
