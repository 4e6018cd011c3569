//! Runs an operation without the GIL, and hears Ctrl-C meanwhile.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use omino::{Control, Monitor};
use pyo3::prelude::*;

use crate::errors::to_python;

/// Taking the GIL can mean waiting for another thread, so it is done rarely.
const MILLISECONDS_BETWEEN_CHECKS: u64 = 100;

/// A limit too long for a `Duration` is as good as none.
pub fn duration(seconds: Option<f64>) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds?).ok()
}

pub fn run<R: Send>(
    py: Python,
    control: Control,
    work: impl FnOnce(Control) -> omino::Result<R> + Send,
) -> PyResult<R> {
    let signals = Signals::new(Some(thread::current().id()));
    signals.detach(py, || work(control.monitor(signals.clone())))
}

/// The next item of an iterator that threads may share. Call it without the GIL, which the lock's holder may need.
pub fn next_in_turn<I: Iterator>(items: &Mutex<I>) -> Option<I::Item> {
    items.lock().unwrap_or_else(PoisonError::into_inner).next()
}

/// Runs Python's signal handlers now and then, and keeps what they raise.
pub struct Signals {
    caller: Option<ThreadId>,
    started: Instant,
    /// The number of the interval in which the handlers last ran.
    last_check: AtomicU64,
    /// Spares the workers the lock.
    has_raised: AtomicBool,
    raised: Mutex<Option<PyErr>>,
}

impl Signals {
    /// Only `caller` takes the GIL. `None` suits work that starts no threads, and that any thread may resume.
    pub fn new(caller: Option<ThreadId>) -> Arc<Self> {
        Arc::new(Self {
            caller,
            started: Instant::now(),
            last_check: AtomicU64::new(0),
            has_raised: AtomicBool::new(false),
            raised: Mutex::new(None),
        })
    }

    /// Runs work that this monitors, without the GIL. What a handler raised comes out once.
    pub fn detach<R: Send>(&self, py: Python, work: impl FnOnce() -> omino::Result<R> + Send) -> PyResult<R> {
        let result = py.detach(work);
        self.has_raised.store(false, Ordering::Relaxed);
        match self.raised().take() {
            Some(raised) => Err(raised),
            None => result.map_err(to_python),
        }
    }

    /// True once in each interval, and only on a thread that may take the GIL.
    fn is_check_due(&self) -> bool {
        if self.caller.is_some_and(|caller| thread::current().id() != caller) {
            return false;
        }
        let interval = self.started.elapsed().as_millis() as u64 / MILLISECONDS_BETWEEN_CHECKS;
        self.last_check.swap(interval, Ordering::Relaxed) < interval
    }

    fn raised(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run_handlers(py: Python) -> PyResult<()> {
    py.check_signals()
}

impl Monitor for Signals {
    fn cancelled(&self) -> bool {
        if !self.has_raised.load(Ordering::Relaxed)
            && self.is_check_due()
            && let Some(Err(raised)) = Python::try_attach(run_handlers)
        {
            *self.raised() = Some(raised);
            self.has_raised.store(true, Ordering::Relaxed);
        }
        self.has_raised.load(Ordering::Relaxed)
    }
}
