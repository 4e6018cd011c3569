//! Moves a new thread off its parent's core.
//!
//! Linux may queue a new thread behind its busy parent for milliseconds while another core idles, which is longer than
//! many calls take. Forbidding that core for a moment moves the thread at once, and leaves it free to run anywhere.
//!
//! Measured against `thread::scope` with `label` and `fill` calls of 1 to 20 ms, on two cores of an AMD EPYC virtual
//! machine. When the caller had just slept, as it does to wait for input, calls took 5% to 12% longer without this as
//! a geometric mean, and up to 43%. When it had been busy, they took about 1% less.

pub use system::Home;

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod system {
    use std::os::unix::thread::JoinHandleExt;
    use std::thread::JoinHandle;

    const SET_SIZE: usize = size_of::<libc::cpu_set_t>();

    /// The parent's core, and the cores that it may use.
    pub struct Home {
        core: libc::c_int,
        allowed: libc::cpu_set_t,
    }

    impl Home {
        pub fn of_this_thread() -> Option<Self> {
            // SAFETY: zeros are an empty set, and the call gets a whole set with its size.
            unsafe {
                let mut home = Self { core: libc::sched_getcpu(), allowed: std::mem::zeroed() };
                let known = libc::sched_getaffinity(0, SET_SIZE, &mut home.allowed) == 0;
                (known && (0..SET_SIZE * 8).contains(&(home.core as usize))).then_some(home)
            }
        }

        /// Moves the calling thread if it got to run first, on its parent's core.
        pub fn leave(&self) {
            // SAFETY: a thread's own id is valid while it runs.
            unsafe {
                if libc::sched_getcpu() == self.core {
                    self.move_off(libc::pthread_self());
                }
            }
        }

        /// Moves a thread that may not have run yet.
        pub fn send_away(&self, thread: &JoinHandle<()>) {
            // SAFETY: the id is valid until the handle is joined or dropped.
            unsafe { self.move_off(thread.as_pthread_t() as libc::pthread_t) };
        }

        /// `thread` must be a valid id. A refusal only costs time, so it is ignored.
        unsafe fn move_off(&self, thread: libc::pthread_t) {
            let mut others = self.allowed;
            // SAFETY: the core is within the set, and each call gets a whole set with its size.
            unsafe {
                libc::CPU_CLR(self.core as usize, &mut others);
                libc::pthread_setaffinity_np(thread, SET_SIZE, &others);
                libc::pthread_setaffinity_np(thread, SET_SIZE, &self.allowed);
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    pub struct Home;

    impl Home {
        pub fn of_this_thread() -> Option<Self> {
            None
        }

        pub fn leave(&self) {}

        pub fn send_away(&self, _: &std::thread::JoinHandle<()>) {}
    }
}
