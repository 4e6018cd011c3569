//! All that the command sets up for the whole process. The libraries set up nothing.
//!
//! - `cap`: `--memory-limit` as a limit on the whole process
//! - `ctrl_c`: what Ctrl-C does, and when it waits
//! - `limits`: the system's limits on memory and on the size of a file
//! - `status`: exit statuses

pub mod cap;
pub mod ctrl_c;
mod limits;
pub mod status;

use std::panic;
use std::sync::Once;

pub use limits::Allocator;
use omino_io::Mapping;

/// The command maps large inputs, since that is quicker and takes less memory than copying them.
// SAFETY: the command writes no file while it reads one. Like every program that maps its input, it relies on no other
// process rewriting or truncating the file in that time, which `docs/limits.md` tells the user.
#[allow(unsafe_code)]
pub const MAPPING: Mapping = unsafe { Mapping::allowed() };

/// Installs the handlers and the panic hook that every run needs.
pub fn prepare() {
    static PREPARED: Once = Once::new();
    PREPARED.call_once(|| {
        limits::fail_plainly();
        hide_caught_panics();
    });
}

/// A decoder's panic becomes an error about a damaged file, so its own text would only confuse.
fn hide_caught_panics() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !omino_io::panic_is_caught() {
            report(panic);
        }
    }));
}
