"""The ways to solve a case, and how each is timed and weighed."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol


@dataclass(frozen=True)
class Trial:
    """One run: its answer, its wall-clock time, and its peak memory if that can be measured."""

    answer: object
    seconds: float
    peak_bytes: int | None


class Contestant(Protocol):
    """One way to solve one case."""

    def trial(self) -> Trial:
        """Solves the case, and records everything."""

    def seconds(self) -> float:
        """Solves the case with the least overhead, and gives the wall-clock time."""


@dataclass(frozen=True)
class Absent:
    """Stands for a peer or an input that is not here."""

    reason: str


@dataclass(frozen=True)
class Process:
    """A program timed from its start to its exit. `read` turns its standard output into its answer."""

    argv: Sequence[str | Path]
    stdin: Path = Path(os.devnull)
    read: Callable[[str], object] = str

    def trial(self) -> Trial:
        # A child inherits its parent's peak, so the parent has to be something smaller than Python.
        gnu_time = shutil.which("time" if sys.platform == "linux" else "gtime")
        argv = [gnu_time, "-f", "\n%M", *self.argv] if gnu_time else self.argv
        with self.stdin.open("rb") as stdin:
            start = time.perf_counter()
            done = subprocess.run(argv, stdin=stdin, capture_output=True, text=True)
            elapsed = time.perf_counter() - start
        if done.returncode:
            sys.stderr.write(done.stderr)
            raise subprocess.CalledProcessError(done.returncode, self.argv)
        return Trial(self.read(done.stdout), elapsed, int(done.stderr.split()[-1]) * 1024 if gnu_time else None)

    def seconds(self) -> float:
        # `subprocess` would add a good part of a millisecond to runs that take little more.
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, str(self.stdin), os.O_RDONLY, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
        ]
        environment = dict(os.environb)
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(self.argv[0], (*self.argv,), environment, file_actions=streams), 0)
        elapsed = time.perf_counter() - start
        if status:
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), self.argv)
        return elapsed


@dataclass(frozen=True)
class Call:
    """A call in this process. `read` turns its result into its answer, off the clock.

    A call of microseconds needs a `batch`: that many calls are timed together.
    """

    function: Callable[[], Any]
    read: Callable[[Any], object] = lambda result: result
    batch: int = 1

    def trial(self) -> Trial:
        before = reset_peak()
        result, elapsed = self.timed(1)
        peak = None if before is None else max(peak_resident() - before, 0)
        return Trial(self.read(result), elapsed, peak)

    def seconds(self) -> float:
        return self.timed(self.batch)[1]

    def timed(self, calls: int) -> tuple[Any, float]:
        start = time.perf_counter()
        for _ in range(calls):
            result = self.function()
        return result, (time.perf_counter() - start) / calls


def reset_peak() -> int | None:
    """Lowers this process's peak resident size to its present size, and gives that. Only Linux can."""
    if sys.platform != "linux":
        return None
    # Freed memory that the allocator or omino keeps would be reused unseen.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
    if release := getattr(sys.modules.get("omino._native"), "release_spare_pages", None):
        release()
    try:
        Path("/proc/self/clear_refs").write_text("5")
    except OSError:
        return None
    return peak_resident()


def peak_resident() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0]) * 1024


def baseline(name: str, *args: str | Path, stdin: Path = Path(os.devnull)) -> Process | Absent:
    """A program of the folder that OMINO_BASELINES names."""
    folder = os.environ.get("OMINO_BASELINES")
    if not folder:
        return Absent("OMINO_BASELINES is unset")
    program = Path(folder, name).resolve()
    return Process([program, *args], stdin) if program.is_file() else Absent("not in OMINO_BASELINES")
