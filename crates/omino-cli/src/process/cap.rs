//! Holds the whole process to `--memory-limit`, whatever allocates.
//!
//! Large steps check their own needs first, and say more. This catches all that they do not foresee.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use omino_machine::meter::Cap;

use super::status::FAILED;

/// The limit applies to the grid, and to the work again.
const SHARES: u64 = 2;
/// For what any run takes, and for large buffers being rounded up to huge pages.
const ALLOWANCE: u64 = 16 << 20;

static LIMIT: AtomicU64 = AtomicU64::new(0);
/// The temporary file that is being written.
static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn hold_to(limit: u64) -> Cap {
    omino_machine::release_spare_pages();
    LIMIT.store(limit, Ordering::Relaxed);
    Cap::set(limit.saturating_mul(SHARES).saturating_add(ALLOWANCE), fail)
}

/// Names the file that must not be left behind.
pub fn set_draft(path: Option<&Path>) {
    // The copy is made before the lock is taken, since making it may end in `fail`.
    let path = path.map(Path::to_owned);
    *DRAFT.lock().unwrap_or_else(PoisonError::into_inner) = path;
}

/// An allocation cannot return an error, so the process ends here.
fn fail() {
    if let Some(draft) = &*DRAFT.lock().unwrap_or_else(PoisonError::into_inner) {
        _ = std::fs::remove_file(draft);
    }
    let limit = LIMIT.load(Ordering::Relaxed);
    let cause =
        format!("this needs more memory than the limit of {limit} bytes for the grid, and as much for the work");
    _ = writeln!(std::io::stderr(), "error: {cause} (see --memory-limit)");
    signal_hook::low_level::exit(FAILED.into());
}
