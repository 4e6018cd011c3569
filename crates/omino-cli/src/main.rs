//! The `omino` binary.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: omino_cli::Allocator = omino_cli::Allocator;

fn main() -> ExitCode {
    omino_cli::run(std::env::args_os()).into()
}
