//! Threads that live for one call. A pool would not survive `fork`, and Python programs fork.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::placement::Home;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How many threads this process can run at once.
pub fn cores() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    *CORES.get_or_init(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Cuts `0..len` into at most `parts` ranges of nearly equal length, none of them empty.
pub fn bands(len: usize, parts: usize) -> Vec<Range<usize>> {
    let parts = parts.max(1).min(len);
    let edge = |part: usize| (len as u128 * part as u128 / parts as u128) as usize;
    (0..parts).map(|part| edge(part)..edge(part + 1)).collect()
}

/// Cuts `items` into consecutive pieces of the given lengths, so that each can go to a thread.
pub fn split_by<T>(mut items: &mut [T], lengths: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.into_iter().map(|len| items.split_off_mut(..len).expect("the lengths fit the slice")).collect()
}

/// Maps `work` over `tasks` on up to `threads` threads, the caller's among them. Results keep the tasks' order.
pub fn parallel<T: Send, R: Send>(
    threads: usize,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    parallel_polling(threads, tasks, work, || ())
}

/// As [`parallel`]; once it has no task left, the caller's thread calls `poll` now and then until the others end.
pub fn parallel_polling<T: Send, R: Send>(
    threads: usize,
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    poll: impl Fn(),
) -> Vec<R> {
    struct Slot<T, R> {
        task: Option<T>,
        result: Option<R>,
    }
    // Through a pointer, `work` is compiled once.
    let work: &(dyn Fn(T) -> R + Sync) = &work;
    if threads <= 1 {
        return tasks.into_iter().map(work).collect();
    }
    let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new(Slot { task: Some(task), result: None })).collect();
    let run = |index: usize| {
        let mut slot = slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        slot.result = slot.task.take().map(work);
    };
    run_each(threads, slots.len(), &run, &poll);
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.result).collect()
}

/// Not generic, so that the threading is compiled once.
#[allow(unsafe_code)]
fn run_each(threads: usize, tasks: usize, run: &(dyn Fn(usize) + Sync), poll: &dyn Fn()) {
    if threads.min(tasks) <= 1 {
        for task in 0..tasks {
            run(task);
        }
        return;
    }
    let next_task = AtomicUsize::new(0);
    let drain = || {
        loop {
            let task = next_task.fetch_add(1, Ordering::Relaxed);
            if task >= tasks {
                break;
            }
            run(task);
        }
    };
    let ended = AtomicUsize::new(0);
    let caller = thread::current();
    let home = Home::of_this_thread();
    let help = || {
        if let Some(home) = &home {
            home.leave();
        }
        drain();
        ended.fetch_add(1, Ordering::Release);
        caller.unpark();
    };
    let mut helpers = Helpers(Vec::new());
    for _ in 1..threads.min(tasks) {
        // `thread::scope` would do, but it hides the handle that `Home` needs.
        // SAFETY: `helpers` is dropped before all that `help` borrows, and joins every thread, also in a panic.
        let helper = unsafe { thread::Builder::new().spawn_unchecked(help) };
        // If the system refuses a thread, the others do its share.
        let Ok(helper) = helper else { break };
        if let Some(home) = &home {
            home.send_away(&helper);
        }
        helpers.0.push(helper);
    }
    drain();
    // A helper that panics is finished without having counted itself.
    while ended.load(Ordering::Acquire) < helpers.0.len() && !helpers.0.iter().all(JoinHandle::is_finished) {
        poll();
        thread::park_timeout(POLL_INTERVAL);
    }
}

/// Joins its threads when dropped, and passes on a panic.
struct Helpers(Vec<JoinHandle<()>>);

impl Drop for Helpers {
    fn drop(&mut self) {
        let mut first_panic = None;
        for helper in self.0.drain(..) {
            if let Err(panic) = helper.join() {
                first_panic.get_or_insert(panic);
            }
        }
        if let Some(panic) = first_panic
            && !thread::panicking()
        {
            std::panic::resume_unwind(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_tasks() {
        for threads in 0..5 {
            assert_eq!(parallel(threads, 0..50, |n| n * 2), (0..100).step_by(2).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_panic_in_a_task_reaches_the_caller() {
        for failing in 0..4 {
            assert!(std::panic::catch_unwind(|| parallel(4, 0..4, |task| assert_ne!(task, failing))).is_err());
        }
    }

    #[test]
    fn bands_cover_the_range_and_are_never_empty() {
        assert_eq!(bands(7, 3), [0..2, 2..4, 4..7]);
        assert_eq!(bands(2, 5), [0..1, 1..2]);
        assert_eq!(bands(0, 5), []);
    }
}
