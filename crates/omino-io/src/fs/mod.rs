//! Files as bytes: `input` opens or maps them, and `atomic` replaces them whole or not at all.

mod atomic;
mod input;

pub use atomic::{Cancel, Output, check_distinct, check_folder, is_same_file, write_atomically};
pub(crate) use input::Source;
pub use input::{Input, Mapping};
