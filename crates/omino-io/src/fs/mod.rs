//! Files as bytes: `input` opens or maps them, and `atomic` replaces them whole or not at all. Under both lies the
//! `disk`, or on the page the `browser`.

mod atomic;
#[cfg(target_os = "unknown")]
mod browser;
#[cfg(not(target_os = "unknown"))]
mod disk;
mod input;
mod output;
mod paths;
mod storage;

pub use atomic::{check_folder, write_atomically};
#[cfg(target_os = "unknown")]
use browser as system;
#[cfg(not(target_os = "unknown"))]
use disk as system;
pub use input::Input;
pub(crate) use input::Source;
pub use output::{Cancel, Output};
pub use paths::{check_distinct, is_same_file};
pub use storage::Mapping;
pub(crate) use system::is_file;
