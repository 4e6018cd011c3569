//! Runs a program within limits, and leaves none of its processes behind.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use omino_judge::check::{End, Run};
use wait4::Wait4;

use super::system;

/// How much is kept of standard error. Java's longest trace, which follows the name of the error, is far shorter.
const STDERR_KEPT: usize = 1 << 20;
const ENDLESS_OUTPUT_KEPT: usize = 4096;
/// A run is looked at after this share of its time so far, within these bounds, so that a short one is timed well.
const POLLS_PER_RUN: u32 = 8;
const SHORTEST_POLL: Duration = Duration::from_micros(400);
const LONGEST_POLL: Duration = Duration::from_millis(2);
/// How long to wait for pipes to close. A process that left the program's group can hold them open for ever.
const PIPE_GRACE: Duration = Duration::from_secs(1);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Where a run is stopped.
#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Option<Duration>,
    pub output_bytes: usize,
    pub memory_bytes: u64,
}

/// From now on Ctrl-C only stops runs. A program is in a group of its own, which the terminal's signals do not reach.
pub fn catch_signals() -> Result<()> {
    static CAUGHT: OnceLock<io::Result<()>> = OnceLock::new();
    let mut signals = signal_hook::consts::TERM_SIGNALS.iter().chain(system::HANG_UP);
    let catch = || signals.try_for_each(|&signal| signal_hook::flag::register(signal, INTERRUPTED.clone()).map(drop));
    CAUGHT.get_or_init(catch).as_ref().copied().map_err(|error| anyhow!("cannot watch for Ctrl-C: {error}"))
}

/// What a program's standard output is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Printing {
    Answer,
    /// It joins standard error.
    Messages,
}

/// A program and its children, which are ended when this is dropped.
pub struct Running {
    child: Child,
    group: system::Group,
    has_ended: bool,
    start: Instant,
    stdout: Capture,
    stderr: Capture,
    limits: Limits,
}

impl Running {
    pub fn start(mut command: Command, printing: Printing, limits: Limits) -> io::Result<Self> {
        let (stdout, stdout_writer) = io::pipe()?;
        let (stderr, stderr_writer) = io::pipe()?;
        command.stdout(if printing == Printing::Answer { stdout_writer } else { stderr_writer.try_clone()? });
        command.stderr(stderr_writer);
        let stdout = Capture::new(stdout, limits.output_bytes as u64 + 1, usize::MAX)?;
        let stderr = Capture::new(stderr, u64::MAX, STDERR_KEPT)?;
        let (child, group) = system::spawn(&mut command)?;
        Ok(Self { child, group, has_ended: false, start: Instant::now(), stdout, stderr, limits })
    }

    /// Writes to its standard input, if that is a pipe. On a thread, since a program need not read it.
    pub fn feed(&mut self, input: &str) -> io::Result<()> {
        if let Some(mut stdin) = self.child.stdin.take() {
            let input = input.to_owned();
            thread::Builder::new().spawn(move || _ = stdin.write_all(input.as_bytes()))?;
        }
        Ok(())
    }

    /// `tick` often gets the time so far.
    pub fn finish(mut self, tick: &dyn Fn(Duration)) -> Result<Run> {
        let mut peak_bytes = 0;
        let mut end = loop {
            ensure!(!INTERRUPTED.load(Ordering::Relaxed), omino::Error::Cancelled);
            peak_bytes = system::peak_bytes(self.child.id(), self.start.elapsed()).unwrap_or(0).max(peak_bytes);
            if system::has_ended(&mut self.child)? {
                let ended = self.child.wait4()?;
                self.has_ended = true;
                peak_bytes = system::final_peak_bytes(ended.rusage.maxrss).unwrap_or(0).max(peak_bytes);
                break if ended.status.success() { End::Finished } else { End::Crashed(describe(ended.status)) };
            }
            if let Some(end) = self.passed_limit(peak_bytes) {
                break end;
            }
            tick(self.start.elapsed());
            pause(self.start);
        };
        let took = self.start.elapsed();
        self.end_all();

        let ended = Instant::now();
        while !(self.stdout.reader.is_finished() && self.stderr.reader.is_finished()) && ended.elapsed() < PIPE_GRACE {
            pause(ended);
        }
        // The closing of a full pipe may have crashed the program first.
        if self.has_printed_too_much() {
            end = End::EndlessOutput;
            self.stdout.bytes().truncate(ENDLESS_OUTPUT_KEPT);
        }
        Ok(Run { end, stdout: self.stdout.text(), stderr: self.stderr.text(), took, peak_bytes })
    }

    fn passed_limit(&self, peak_bytes: u64) -> Option<End> {
        if self.has_printed_too_much() {
            Some(End::EndlessOutput)
        } else if peak_bytes > self.limits.memory_bytes {
            Some(End::TooMuchMemory)
        } else {
            self.limits.time.filter(|&limit| self.start.elapsed() > limit).map(|_| End::TimedOut)
        }
    }

    fn has_printed_too_much(&self) -> bool {
        self.stdout.bytes().len() > self.limits.output_bytes
    }

    fn end_all(&mut self) {
        self.group.end();
        if !self.has_ended {
            _ = self.child.kill();
            _ = self.child.wait();
            self.has_ended = true;
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.has_ended {
            self.end_all();
        }
    }
}

fn pause(since: Instant) {
    thread::sleep((since.elapsed() / POLLS_PER_RUN).clamp(SHORTEST_POLL, LONGEST_POLL));
}

/// The last bytes that came through a pipe. Each has a thread, so that none can block another.
struct Capture {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn new(pipe: PipeReader, most_read: u64, keep: usize) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::default());
        let mut tail = Tail { bytes: bytes.clone(), keep };
        let reader = thread::Builder::new().spawn(move || _ = io::copy(&mut pipe.take(most_read), &mut tail))?;
        Ok(Self { bytes, reader })
    }

    fn bytes(&self) -> MutexGuard<'_, VecDeque<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes().make_contiguous()).into_owned()
    }
}

struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    keep: usize,
}

impl Write for Tail {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(chunk);
        let excess = bytes.len().saturating_sub(self.keep);
        bytes.drain(..excess);
        Ok(chunk.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn describe(status: ExitStatus) -> String {
    match status.code() {
        // On Windows a crash is such a status, and is known by its hexadecimal digits.
        Some(code) if code < 0 => format!("exit status {code:#X}"),
        Some(code) => format!("exit status {code}"),
        // As in `signal 11 (SIGSEGV)`.
        None => status.to_string().replacen(':', "", 1),
    }
}
