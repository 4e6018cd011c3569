//! The files of an operating system.

mod read;
mod write;

pub use read::read;
pub use write::{check_folder, replace};

pub fn is_file(path: &std::path::Path) -> bool {
    path.is_file()
}
