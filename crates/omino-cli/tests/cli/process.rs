//! Pipes and signals.

use std::io::{BufRead, BufReader};

use crate::{Run, command};

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let mut child = command("split -").spawn().unwrap();
    drop(child.stdout.take());
    let run = Run::of(child, "1 2 3\n4 5 6\n");
    assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""));
}

#[test]
fn an_endless_list_starts_at_once_and_ends_with_its_reader() {
    for args in ["count --blank 60x60 --size 40 --list", "shapes 24", "shapes 24 --json"] {
        let mut child = command(args).spawn().unwrap();
        assert_eq!(BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).take(200).count(), 200);
        let run = Run::of(child, "");
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{args}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(command("count --blank 2x2 --size 2").stdout(full).spawn().unwrap(), "").fails(2, &["cannot write"]);
}

/// Returns once the command has a handler for a signal, or has ended.
#[cfg(target_os = "linux")]
fn await_handler(child: &mut std::process::Child, signal: i32) {
    let path = format!("/proc/{}/status", child.id());
    let is_handled = || {
        let status = std::fs::read_to_string(&path).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() >> (signal - 1) & 1 == 1
    };
    while !is_handled() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_abort_does_not_pass_for_an_error_of_the_user() {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    // A core file would land in this folder.
    let folder = tempfile::tempdir().unwrap();
    let mut child = command("show -").current_dir(&folder).spawn().unwrap();
    let _open_input = child.stdin.take();
    // This handler is installed after those of an abort.
    await_handler(&mut child, signal_hook::consts::SIGXFSZ);
    kill_process(Pid::from_child(&child), Signal::ABORT).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(signal_hook::consts::SIGABRT));
}

#[cfg(target_os = "linux")]
#[test]
fn the_abort_after_a_refused_allocation_is_status_2() {
    // The grid of counts is made by an allocation that cannot fail gracefully.
    let args = "count --blank 20000x20000 --size 3 --inclusion --memory-limit 1TiB";
    crate::under_ulimit("-v 2000000", args).fails(2, &["memory allocation of"]);
}

/// Presses Ctrl-C as soon as the command watches for it.
#[cfg(target_os = "linux")]
fn interrupt(command: &mut std::process::Command) -> Run {
    let mut child = command.args(["--threads", "1", "--time-limit", "none"]).spawn().unwrap();
    await_handler(&mut child, signal_hook::consts::SIGINT);
    crate::press_ctrl_c(&child);
    Run::of(child, "")
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_stops_a_long_count() {
    interrupt(&mut command("count --blank 100x100 --size 17")).fails(130, &["interrupted"]);
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_ends_a_list_after_a_whole_line() {
    let run = interrupt(&mut command("count --blank 60x60 --size 40 --list --json"));
    assert_eq!(run.status, Some(130), "{}", run.stderr);
    assert!(run.stdout.lines().all(|line| line.ends_with("]]}")));
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_the_best_region_so_far() {
    let grid = tempfile::NamedTempFile::with_suffix(".txt").unwrap();
    let cell = |row: u32, col: u32| if (row * row + 7 * col * col + row * col) % 101 < 3 { "99 " } else { "1 " };
    let line = |row| (0..300).map(|col| cell(row, col)).chain(["\n"]).collect::<String>();
    std::fs::write(&grid, (0..300).map(line).collect::<String>()).unwrap();
    let run = interrupt(command("best --size 2000").arg(grid.path()));
    assert_eq!(run.status, Some(130), "{run:?}");
    assert!(run.stdout.contains("over 2000 cells, not proven: bound"), "{run:?}");
}
