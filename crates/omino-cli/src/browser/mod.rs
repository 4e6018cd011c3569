//! What takes the place of the process and the terminal when the page runs a command.
//!
//! The page's side is `web/src/engine/host.ts`. It gives the files of this folder their meanings:
//!
//! | File | Holds |
//! |---|---|
//! | `dev/stdout`, `dev/stderr` | What the command prints |
//! | `dev/progress` | A JSON object for each write, which the page shows at once |
//! | `dev/scene` | As a `--picture`, the scene's header. Its arrays are beside it. |

mod progress;
mod scene;

use std::io::Write;
use std::panic;
use std::path::Path;

use omino_machine::host::Appender;
pub use progress::ProgressLine;
pub use scene::{SCENE, save_scene};

pub fn stdout() -> Appender<'static> {
    Appender(Path::new("dev/stdout"))
}

pub fn stderr() -> Appender<'static> {
    Appender(Path::new("dev/stderr"))
}

/// The work is a module's whole life, and the page watches over that.
pub fn within<T>(_memory_limit: Option<u64>, work: impl FnOnce() -> T) -> T {
    work()
}

/// Installs a panic hook. No panic can be caught in a browser, so each ends the job with an error.
pub fn report_panics() {
    panic::set_hook(Box::new(|panic| {
        _ = match omino_io::panic_is_caught() {
            true => writeln!(stderr(), "error: the file is damaged, or cut short"),
            false => writeln!(stderr(), "error: a fault in omino itself: {}", panic.to_string().replace('\n', " ")),
        };
    }));
}
