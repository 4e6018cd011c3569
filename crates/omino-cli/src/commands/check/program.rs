//! Runs someone's program on an input, within limits, and leaves none of its processes behind.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use omino_judge::check::{End, Run};

/// Six times the longest right answer.
pub const MOST_OUTPUT: usize = 1_000_000;
/// How much is kept of standard error, and of endless output.
const EXCERPT: usize = 4096;
const POLL: Duration = Duration::from_millis(1);
/// How long to wait for pipes to close. A process that left the program's group can hold them open for ever.
const PIPE_GRACE: Duration = Duration::from_secs(1);

pub struct Program<'a> {
    name: &'a OsString,
    args: &'a [OsString],
    time_limit: Option<Duration>,
    interrupted: Arc<AtomicBool>,
}

impl<'a> Program<'a> {
    pub fn new(command: &'a [OsString], time_limit: Option<Duration>) -> Result<Self> {
        let (name, args) = command.split_first().context("no program follows `--`")?;
        // The program is in a group of its own, which the terminal's signals do not reach.
        let interrupted = Arc::new(AtomicBool::new(false));
        for &signal in signal_hook::consts::TERM_SIGNALS.iter().chain(system::HANG_UP) {
            signal_hook::flag::register(signal, interrupted.clone()).context("cannot watch for Ctrl-C")?;
        }
        Ok(Self { name, args, time_limit, interrupted })
    }

    pub fn run(&self, input: &str) -> Result<Run> {
        let mut command = Command::new(self.name);
        command.args(self.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group(system::spawn(&mut command).map_err(|error| self.cannot_start(&error))?);
        let mut stdin = group.0.stdin.take().expect("standard input is piped");
        let stdout = group.0.stdout.take().expect("standard output is piped");
        let stderr = group.0.stderr.take().expect("standard error is piped");
        // A thread for each pipe, so that none can block another. A program need not read its input.
        let input = input.to_owned();
        thread::Builder::new().spawn(move || _ = stdin.write_all(input.as_bytes()))?;
        let stdout = Capture::new(stdout.take(MOST_OUTPUT as u64 + 1), usize::MAX)?;
        let stderr = Capture::new(stderr, EXCERPT)?;

        let start = Instant::now();
        let mut end = loop {
            ensure!(!self.interrupted.load(Ordering::Relaxed), omino::Error::Cancelled);
            match group.0.try_wait()? {
                Some(status) if status.success() => break End::Finished,
                Some(status) => break End::Crashed(describe(status)),
                None if stdout.bytes().len() > MOST_OUTPUT => break End::EndlessOutput,
                None if self.time_limit.is_some_and(|limit| start.elapsed() > limit) => break End::TimedOut,
                None => thread::sleep(POLL),
            }
        };
        drop(group);

        let ended = Instant::now();
        while !(stdout.reader.is_finished() && stderr.reader.is_finished()) && ended.elapsed() < PIPE_GRACE {
            thread::sleep(POLL);
        }
        // The closing of a full pipe may have crashed the program first.
        if stdout.bytes().len() > MOST_OUTPUT {
            end = End::EndlessOutput;
            stdout.bytes().truncate(EXCERPT);
        }
        Ok(Run { end, stdout: stdout.text(), stderr: stderr.text() })
    }

    fn cannot_start(&self, error: &io::Error) -> anyhow::Error {
        let path = Path::new(self.name);
        let name = self.name.to_string_lossy();
        let missing = error.kind() == io::ErrorKind::NotFound;
        let interpreter = "put its interpreter first, as in `-- python3 main.py`, or compile it";
        let cause = match (missing, path.is_file()) {
            (true, true) if path.components().count() == 1 => {
                format!("it is not on the PATH; for the file in this folder write ./{name}, or {interpreter}")
            }
            (true, true) => "the interpreter that its first line names is missing".into(),
            (true, false) if name.contains(' ') => {
                "no such program; no shell reads the command, so give its words without quotes round them".into()
            }
            (true, false) => "no such program".into(),
            (false, true) => format!("{error}; if it is source code, {interpreter}"),
            (false, false) => error.to_string(),
        };
        anyhow!("cannot run `{name}`: {cause}")
    }
}

/// A program and its children, which are ended when this is dropped.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        system::end_children(&self.0);
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// The last bytes that came through a pipe.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn new(mut pipe: impl Read + Send + 'static, keep: usize) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let mut tail = Tail { bytes: bytes.clone(), keep };
        Ok(Self { bytes, reader: thread::Builder::new().spawn(move || _ = io::copy(&mut pipe, &mut tail))? })
    }

    fn bytes(&self) -> MutexGuard<'_, Vec<u8>> {
        self.bytes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }
}

struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    keep: usize,
}

impl Write for Tail {
    fn write(&mut self, chunk: &[u8]) -> io::Result<usize> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend_from_slice(chunk);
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
        Some(code) => format!("exit status {code}"),
        // As in `signal 11 (SIGSEGV)`.
        None => status.to_string().replacen(':', "", 1),
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{Pid, Signal, kill_process_group};

    pub const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];

    pub fn spawn(command: &mut Command) -> std::io::Result<Child> {
        command.process_group(0).spawn()
    }

    pub fn end_children(leader: &Child) {
        _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
    }
}

/// Without process groups, only the program itself is ended.
#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command};

    pub const HANG_UP: &[i32] = &[];

    pub fn spawn(command: &mut Command) -> std::io::Result<Child> {
        command.spawn()
    }

    pub fn end_children(_: &Child) {}
}
