//! All that the command sets up for the whole process. The libraries set up nothing.
//!
//! - `cap`: `--memory-limit` as a limit on the whole process
//! - `ctrl_c`: what Ctrl-C does, and when it waits
//! - `limits`: the system's limits on memory and on the size of a file
//! - `setup`: installs the handlers
//! - `status`: exit statuses

#[cfg(not(target_os = "unknown"))]
pub mod cap;
pub mod ctrl_c;
#[cfg(not(target_os = "unknown"))]
mod limits;
#[cfg(not(target_os = "unknown"))]
mod setup;
pub mod status;

#[cfg(not(target_os = "unknown"))]
pub use self::{limits::Allocator, setup::within};
#[cfg(target_os = "unknown")]
pub use crate::browser::within;
use omino_io::Mapping;

/// The command maps large inputs, since that is quicker and takes less memory than copying them.
// SAFETY: the command writes no file while it reads one. Like every program that maps its input, it relies on no other
// process rewriting or truncating the file in that time, which `docs/limits.md` tells the user.
#[allow(unsafe_code)]
pub const MAPPING: Mapping = unsafe { Mapping::allowed() };
