//! What differs between systems in running a program.

use std::time::Duration;

pub use self::platform::{Group, HANG_UP, enlarge_stack, has_ended, spawn};

/// Linux counts pages on each core apart, so two readings of one size can differ by a little.
const SIZE_SLACK: u64 = 4 << 20;

/// The peak that the system gave for a child at its end, unless that may be this process's: Linux starts from there.
pub fn final_peak_bytes(reported: u64) -> Option<u64> {
    let own = peak_bytes(std::process::id(), Duration::ZERO);
    own.is_none_or(|own| reported > own + SIZE_SLACK).then_some(reported)
}

/// The greatest resident size so far of a process.
#[cfg(target_os = "linux")]
pub fn peak_bytes(process: u32, _age: Duration) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
}

/// Elsewhere only the present size is told. Asking takes milliseconds, which would spoil the timing of a short run.
#[cfg(not(target_os = "linux"))]
pub fn peak_bytes(process: u32, age: Duration) -> Option<u64> {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

    const LEAST_AGE: Duration = Duration::from_millis(100);
    if age < LEAST_AGE {
        return None;
    }
    let process = Pid::from_u32(process);
    let mut system = System::new();
    let memory = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, memory);
    Some(system.process(process)?.memory())
}

/// The linker's argument for a stack of this size, where a program's file sets that. `is_msvc` names Microsoft's linker.
pub fn stack_argument(bytes: u64, is_msvc: bool) -> Option<String> {
    match std::env::consts::OS {
        "windows" if is_msvc => Some(format!("/STACK:{bytes}")),
        "windows" => Some(format!("-Wl,--stack,{bytes}")),
        // Its limit on the stack cannot be raised above 64 MiB.
        "macos" => Some(format!("-Wl,-stack_size,{bytes:#x}")),
        _ => None,
    }
}

#[cfg(unix)]
mod platform {
    use std::io::{self, Read};
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};

    use rustix::process::{
        Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, getrlimit, kill_process_group, setrlimit, waitid,
    };

    pub const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];

    /// A program, and all that it starts.
    pub struct Group(Pid);

    impl Group {
        pub fn end(&mut self) {
            _ = kill_process_group(self.0, Signal::KILL);
        }
    }

    /// Returns once the child is the new program. Until then it has this one's memory, and holds the pipe open.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        let (mut started, held_open) = io::pipe()?;
        let child = command.process_group(0).spawn()?;
        drop(held_open);
        // macOS makes a pipe and marks it in two steps, so another thread's child may have kept this one.
        if cfg!(target_os = "linux") {
            _ = started.read(&mut [0]);
        }
        let group = Group(Pid::from_child(&child));
        Ok((child, group))
    }

    /// It is left to be waited for, since only that tells what it used.
    pub fn has_ended(child: &mut Child) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some())
    }

    /// Gives every later program as much of this stack as the system allows, and says how much that is.
    pub fn enlarge_stack(bytes: u64) -> Option<u64> {
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        let granted = bytes.min(maximum.unwrap_or(bytes));
        if current.is_some_and(|current| current < granted) {
            setrlimit(Resource::Stack, Rlimit { current: Some(granted), maximum }).ok()?;
        }
        Some(granted)
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::{ExtendedLimitInfo, Job};

    pub const HANG_UP: &[i32] = &[signal_hook::consts::SIGBREAK];
    /// The console's Ctrl-C does not reach such a process, so it is never taken for a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    /// A job ends its processes when it is closed, as it also is if omino is killed.
    pub struct Group(Option<Job>);

    impl Group {
        pub fn end(&mut self) {
            self.0.take();
        }
    }

    /// A program that has ended already, or that the system will not take into a job, goes without one.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close()).ok();
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let job = job.filter(|job| job.assign_process(child.as_raw_handle() as isize).is_ok());
        Ok((child, Group(job)))
    }

    pub fn has_ended(child: &mut Child) -> io::Result<bool> {
        Ok(child.try_wait()?.is_some())
    }

    /// A program's stack was fixed when it was linked.
    pub fn enlarge_stack(_: u64) -> Option<u64> {
        None
    }
}
