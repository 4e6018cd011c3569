//! The handlers and the panic hook that every run needs.

use std::sync::Once;

use super::{cap, limits};

/// Installs them, and holds the work to a limit.
pub fn within<T>(memory_limit: Option<u64>, work: impl FnOnce() -> T) -> T {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        limits::fail_plainly();
        hide_caught_panics();
    });
    let _cap = memory_limit.map(cap::hold_to);
    work()
}

/// A decoder's panic becomes an error about a damaged file, so its own text would only confuse.
fn hide_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !omino_io::panic_is_caught() {
            report(panic);
        }
    }));
}
