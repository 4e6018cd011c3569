//! The flags that say how an operation runs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use omino::{Connectivity, Control, Monitor, Progress};
use omino_io::Raster;

#[cfg(target_os = "unknown")]
use crate::browser::ProgressLine;
use crate::output::Notes;
use crate::process::ctrl_c::{self, Deferral};
#[cfg(not(target_os = "unknown"))]
use crate::progress::ProgressLine;

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<usize>,

    /// Refuse work that needs more memory, such as 4GiB or 500MB [default: most of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    pub memory_limit: Option<u64>,

    /// Print no notes, warnings or progress
    #[arg(short, long)]
    quiet: bool,
}

impl Running {
    /// For short work, which Ctrl-C ends at once.
    pub fn control(&self) -> Control {
        let control = Control::new().threads(self.threads.unwrap_or(0));
        match self.memory_limit {
            Some(bytes) => control.memory_limit(bytes),
            None => control,
        }
    }

    /// Runs long work, which shows its progress and which Ctrl-C asks to stop.
    ///
    /// Read the input before this: a read does not watch for Ctrl-C.
    pub fn watch<T>(&self, work: impl FnOnce(Control) -> omino::Result<T>) -> Result<T> {
        let watcher = Watcher::new(ProgressLine::new(self.quiet))?;
        let result = work(self.control().monitor(watcher))?;
        // A result says for itself that it was cut short, and is still worth saving.
        ctrl_c::clear();
        Ok(result)
    }

    /// For long work that prints as it goes, which a progress line would garble.
    pub fn interruptible(&self) -> Result<Control> {
        Ok(self.control().monitor(Watcher::new(None)?))
    }

    pub fn threads(&self) -> Option<usize> {
        self.threads.filter(|&threads| threads > 0)
    }

    pub fn notes(&self) -> Notes {
        Notes { quiet: self.quiet }
    }
}

struct Watcher {
    _deferral: Deferral,
    line: Option<ProgressLine>,
}

impl Watcher {
    fn new(line: Option<ProgressLine>) -> Result<Arc<Self>> {
        let watcher = Self { _deferral: Deferral::begin(), line };
        ctrl_c::catch()?;
        Ok(Arc::new(watcher))
    }
}

impl Monitor for Watcher {
    fn report(&self, progress: Progress) {
        if let Some(line) = &self.line {
            line.show(progress);
        }
    }

    #[cfg(target_os = "unknown")]
    fn preview(&self, regions: &dyn Fn() -> Vec<Vec<[usize; 2]>>) {
        if let Some(line) = &self.line {
            line.preview(regions);
        }
    }

    fn cancelled(&self) -> bool {
        ctrl_c::is_pending()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Neighbours {
    /// Cells join across sides (4) or across corners too (8); in a volume, 6, 18 or 26 [default: 4 or 6]
    #[arg(long, value_name = "N")]
    connectivity: Option<u32>,
}

impl Neighbours {
    pub fn connectivity(&self, raster: &Raster) -> omino::Result<Connectivity> {
        match self.connectivity {
            Some(neighbours) => Connectivity::from_neighbours(neighbours, raster.shape().len()),
            None => Ok(Connectivity::default()),
        }
    }

    #[cfg(not(target_os = "unknown"))]
    pub fn reaches_past_sides(&self) -> bool {
        matches!(self.connectivity, Some(8 | 18 | 26))
    }

    /// For work on each slice alone, the numbers of a plane serve too.
    pub fn connectivity_for(&self, raster: &Raster, per_slice: bool) -> omino::Result<Connectivity> {
        match self.connectivity {
            Some(neighbours) if per_slice => {
                self.connectivity(raster).or_else(|_| Connectivity::from_neighbours(neighbours, 2))
            }
            _ => self.connectivity(raster),
        }
    }
}

/// The value of `--time-limit`.
#[derive(Clone, Copy)]
pub struct TimeLimit(pub Option<Duration>);

impl std::str::FromStr for TimeLimit {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse::<f64>() {
            _ if text == "none" => Ok(Self(None)),
            // A limit too long for a `Duration` is as good as none.
            Ok(seconds) if seconds >= 0.0 => Ok(Self(Duration::try_from_secs_f64(seconds).ok())),
            _ => Err("expected a number of seconds that is not negative, or `none`"),
        }
    }
}

/// A bare `G` is binary and `GB` is decimal, as in GNU tools. `bytesize` and `parse-size` read the two alike.
fn parse_bytes(text: &str) -> Result<u64, &'static str> {
    const EXPECTED: &str = "expected a size such as 4GiB or 500MB";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit: u64 = match unit.to_ascii_lowercase().as_str() {
        "" | "b" => 1,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        "tb" => 1_000_000_000_000,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        "t" | "tib" => 1 << 40,
        _ => return Err(EXPECTED),
    };
    let number = number.trim().parse::<f64>().ok().filter(|&number| number > 0.0).ok_or(EXPECTED)?;
    Ok((number * unit as f64) as u64)
}

#[cfg(test)]
mod tests {
    use super::parse_bytes;

    #[test]
    fn sizes_take_decimal_and_binary_units() {
        for (text, bytes) in [("4GiB", 4 << 30), ("500 MB", 500_000_000), ("1.5k", 1536), ("77", 77)] {
            assert_eq!(parse_bytes(text), Ok(bytes));
        }
        for text in ["", "GiB", "-1MB", "0", "4 gallons", "nan"] {
            assert!(parse_bytes(text).is_err(), "{text}");
        }
    }
}
