//! The `omino` command as a library, so that the binary and the Python package run the same code.

mod background;
#[cfg(target_os = "unknown")]
mod browser;
mod commands;
mod draw;
mod finding;
mod format;
mod hints;
#[cfg(not(target_os = "unknown"))]
mod judging;
mod layers;
mod output;
mod process;
#[cfg(not(target_os = "unknown"))]
mod programs;
#[cfg(not(target_os = "unknown"))]
mod progress;
mod reading;
mod regions;
mod running;
mod writing;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

#[cfg(target_os = "unknown")]
pub use crate::browser::{report_panics, save_scene};
use crate::commands::Command;
use crate::format::escaped;
#[cfg(not(target_os = "unknown"))]
pub use crate::process::Allocator;
use crate::process::ctrl_c;
use crate::process::status::{DONE, FAILED, FOUND_FAULT, FoundFault, INTERRUPTED, NOTHING_FITS, NothingFits};

const AFTER_HELP: &str = "\
Examples:
  omino best field.txt --size 5
  omino count --blank 5x5 --size 7
  omino fill island.asc --above 60
  omino label walls.txt
  omino measure walls.txt --properties perimeter,solidity
  omino sieve walls.txt --min-size 5
  omino split island.asc --tolerance 40

Cells are (row, col), counted from 0. `omino COMMAND --help` says more.
Exit status: 0 done, 1 no region fits or `check` found a fault, 2 an error, 130 Ctrl-C.";

/// Exact region analysis on grids
#[derive(Parser)]
#[command(name = "omino", bin_name = "omino", version, max_term_width = 120, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs a command line, whose first word is the program's name, and returns the exit status.
///
/// The status is 0 when done, 1 when no region fits or `check` finds a fault, 2 after any other error and 130 after
/// Ctrl-C. The signal handlers and the panic hook that it installs stay for the life of the process, and may end it.
/// The program should use [`Allocator`].
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let (cli, memory_limit) = match parse(&args) {
        Ok(parsed) => parsed,
        Err(usage) if usage.use_stderr() => {
            print_usage_error(&usage, &args);
            return FAILED;
        }
        Err(help) => {
            _ = help.print();
            return DONE;
        }
    };
    let result = process::within(memory_limit, || cli.command.run(Cli::command));
    let is_interrupted = ctrl_c::is_pending();
    let Err(error) = result else { return if is_interrupted { INTERRUPTED } else { DONE } };
    if error.is::<FoundFault>() {
        return FOUND_FAULT;
    }
    #[cfg(not(target_os = "unknown"))]
    if let Some(failure) = error.downcast_ref::<programs::ToolFailure>() {
        failure.print_message();
    }
    output::say("error", hints::word_error(&error));
    match error.downcast_ref() {
        Some(omino::Error::NoRegion | omino::Error::Infeasible(_)) => NOTHING_FITS,
        Some(omino::Error::Cancelled) => INTERRUPTED,
        _ if error.is::<NothingFits>() => NOTHING_FITS,
        _ if is_interrupted => INTERRUPTED,
        _ => FAILED,
    }
}

/// The command line, and the `--memory-limit` of whichever command it names.
fn parse(args: &[OsString]) -> Result<(Cli, Option<u64>), clap::Error> {
    let matches = Cli::command().try_get_matches_from(args)?;
    let memory_limit = matches.subcommand().and_then(|(_, flags)| flags.try_get_one("memory_limit").ok()?.copied());
    Ok((Cli::from_arg_matches(&matches)?, memory_limit))
}

/// clap quotes arguments as they are, so those with control characters are escaped and parsed again for the message.
fn print_usage_error(usage: &clap::Error, args: &[OsString]) {
    let words = args.iter().map(|arg| arg.to_string_lossy());
    if !words.clone().any(|word| word.contains(char::is_control)) {
        return output::print_usage(usage);
    }
    match Cli::try_parse_from(words.map(|word| escaped(&word))) {
        Err(usage) if usage.use_stderr() => output::print_usage(&usage),
        _ => output::say("error", usage.render().to_string().trim_start_matches("error: ").trim_end()),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn the_flags_of_every_command_are_consistent() {
        super::Cli::command().debug_assert();
    }
}
