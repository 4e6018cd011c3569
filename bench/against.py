"""Times this checkout's omino beside another checkout's, on the cases of a suite.

Python cannot hold two builds of one package, so each runs in a process of its own: this file, as a script. Both walk
through the same cases and check their answers, and then they are timed in turns.
"""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from contestants import Absent
from harness import LEAST_ROUNDS, ROOT, Bench, WrongAnswerError, require
from table import duration, heading, line, verdict

# The least speed of a whole suite, as a share of the other checkout's.
LEAST_RATIO = 1 / 1.1
# A case ends after this many times its seconds, even with fewer rounds than usual.
MOST_OVERTIME = 3


@cache
def environment_of(checkout: Path) -> dict[str, str]:
    """Builds a checkout, and gives the variables that make the suites use that build."""
    package = checkout / "target" / "package"
    subprocess.run(["cargo", "build", "--quiet", "--release", "--locked", "--workspace"], cwd=checkout, check=True)
    subprocess.run([checkout / "scripts" / "install-package", "release", package], check=True)
    return {**os.environ, "PYTHONPATH": str(package), "OMINO_BIN": str(checkout / "target" / "release" / "omino")}


@dataclass(frozen=True)
class Runner:
    """The process that runs one checkout's omino."""

    checkout: Path
    process: subprocess.Popen[str]

    def send(self, request: str) -> None:
        print(request, file=self.process.stdin, flush=True)

    def reply(self) -> Any:
        assert self.process.stdout
        text = self.process.stdout.readline()
        if not text:
            raise WrongAnswerError(f"the omino of {self.checkout} failed")
        return json.loads(text)

    def seconds(self) -> float:
        self.send("time")
        return float(self.reply())


def start(checkout: Path, suite: str, only: str) -> subprocess.Popen[str]:
    argv = [sys.executable, __file__, suite, only]
    return subprocess.Popen(
        argv, env=environment_of(checkout), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def compare(suite: str, other: Path, only: str, seconds: float) -> Iterator[str]:
    """The lines of a table, as the cases end."""
    for checkout in (ROOT, other):
        environment_of(checkout)
    yield from heading("Case", "This checkout", "The other", "Times as fast", "Target")
    ratios = []
    with start(ROOT, suite, only) as ours, start(other, suite, only) as theirs:
        runners = [Runner(ROOT, ours), Runner(other, theirs)]
        while name := next_case(runners):
            our_time, their_time = median_times(runners, seconds)
            ratios.append(their_time / our_time)
            yield line(name, duration(our_time), duration(their_time), f"{ratios[-1]:.2f}x", "")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        target = f"{LEAST_RATIO:.2f}x{verdict(mean >= LEAST_RATIO)}"
        yield line(f"**Geometric mean** ({len(ratios)})", "", "", f"{mean:.2f}x", target)


def next_case(runners: list[Runner]) -> str | None:
    for runner in runners:
        runner.send("next")
    names = {runner.reply() for runner in runners}
    return names.pop()


def median_times(runners: list[Runner], seconds: float) -> list[float]:
    """Who goes first alternates, so that a change in load falls on both alike."""
    times: dict[Runner, list[float]] = {runner: [] for runner in runners}
    order = runners
    started = time.perf_counter()
    while True:
        for runner in order:
            times[runner].append(runner.seconds())
        order = order[::-1]
        elapsed = time.perf_counter() - started
        has_enough = elapsed > seconds and len(times[runners[0]]) >= LEAST_ROUNDS
        if has_enough or elapsed > MOST_OVERTIME * seconds:
            return [statistics.median(times[runner]) for runner in runners]


def serve(suite: str, only: str) -> None:
    """Answers `next` with the name of the next case, once its answer is checked, and `time` with the time of a run."""
    with tempfile.TemporaryDirectory(prefix="omino-bench-") as scratch:
        bench = Bench(Path(scratch), only)
        every_case = importlib.import_module(f"suites.{suite}").cases(bench)
        cases = (case for case in every_case if bench.wants(case.name) and not isinstance(case.omino, Absent))
        case: Any = None
        for request in sys.stdin:
            if request.strip() == "time":
                reply = case.omino.seconds()
            elif case := next(cases, None):
                require(case.name, case.omino.trial().answer, case.expected)
                reply = case.name
            else:
                reply = None
            print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
