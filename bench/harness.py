"""What every suite shares: cases, the check of their answers, and interleaved timing."""

import json
import os
import reprlib
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from contestants import Absent, Contestant

ROOT = Path(__file__).resolve().parent.parent
THREADS = 2
LEAST_ROUNDS = 5
# A first run this short may be mostly imports and thread start-up, so it is not the one that counts.
WARM_UP_SECONDS = 0.1


class WrongAnswerError(Exception):
    """omino's answer is not the expected one."""


@dataclass(frozen=True)
class Peer:
    """A rival. `target` is a least ratio to this peer alone. `expected` is for a peer that does another job.

    A `floor` is no rival: it only moves the memory that any solution must.
    """

    name: str
    contestant: Contestant | Absent
    target: float | None = None
    expected: object = None
    floor: bool = False


@dataclass(frozen=True)
class Group:
    """Cases whose ratios get a geometric mean, and the least mean that is aimed for."""

    name: str
    target: float | None = None


@dataclass(frozen=True)
class Case:
    """One input, its answer, and those who race on it. `target` is the least ratio to the fastest right peer."""

    name: str
    expected: object
    omino: Contestant | Absent
    peers: Sequence[Peer] = ()
    target: float | None = None
    target_bytes: int | None = None
    groups: Sequence[Group] = ()


@dataclass(frozen=True)
class Result:
    """How one contestant did: its median time, its peak memory, and what is wrong with its answer, if anything."""

    seconds: float
    peak_bytes: int | None
    fault: str | None


@dataclass(frozen=True)
class Outcome:
    """The results of a case, the peers' by name and fastest first."""

    omino: Result
    peers: dict[str, Result]
    floors: Sequence[str] = ()

    def rival(self) -> str | None:
        """The fastest peer with the right answer."""
        right = (name for name, result in self.peers.items() if result.fault is None)
        return next((name for name in right if name not in self.floors), None)

    def ratio(self, peer: str) -> float:
        return self.peers[peer].seconds / self.omino.seconds


@dataclass(frozen=True)
class Bench:
    """What a suite is given: a folder for its inputs, and the filter on cases."""

    scratch: Path
    only: str

    def wants(self, case: str) -> bool:
        """Whether the case will run. A suite may ask first, to save making its input."""
        return self.only in case


@cache
def omino_binary() -> Path:
    """The binary that OMINO_BIN names, or else a fresh release build."""
    if given := os.environ.get("OMINO_BIN"):
        return Path(given).resolve()
    build = ["cargo", "build", "--release", "--locked", "--workspace", "--message-format=json-render-diagnostics"]
    messages = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    programs = (Path(path) for message in messages if (path := json.loads(message).get("executable")))
    return next(program for program in programs if program.stem == "omino")


def fault(answer: object, expected: object) -> str | None:
    """How an answer differs from the expected one, in a few words. Tuples are compared part by part."""
    if isinstance(answer, tuple) and isinstance(expected, tuple) and len(answer) == len(expected):
        return next(filter(None, map(fault, answer, expected)), None)
    if isinstance(answer, np.ndarray) or isinstance(expected, np.ndarray):
        if (got := np.asarray(answer)).shape != (wanted := np.asarray(expected)).shape:
            return f"shape {got.shape} for {wanted.shape}"
        return f"{cells:,} of the cells" if (cells := np.count_nonzero(got != wanted)) else None
    return None if answer == expected else f"{reprlib.repr(answer)} for {reprlib.repr(expected)}"


def ensure(name: str, holds: bool, otherwise: str | None) -> None:
    if not holds:
        raise WrongAnswerError(f"{name}: omino is wrong: {otherwise}")


def require(name: str, answer: object, expected: object) -> None:
    wrong = fault(answer, expected)
    ensure(name, wrong is None, wrong)


def check(contestant: Contestant, expected: object) -> Result:
    """The result of a single run."""
    trial = contestant.trial()
    if trial.seconds < WARM_UP_SECONDS and fault(trial.answer, expected) is None:
        trial = contestant.trial()
    return Result(trial.seconds, trial.peak_bytes, fault(trial.answer, expected))


def race(case: Case, seconds: float) -> Outcome | Absent:
    """Checks every answer, then times the contestants in turns, so that a change in load falls on all alike.

    A contestant sits out once it has used half of `seconds`. For the slowest, the checked run is the only one.
    """
    if isinstance(case.omino, Absent):
        return case.omino
    field = {"omino": case.omino}
    checked = {"omino": check(case.omino, case.expected)}
    ensure(case.name, checked["omino"].fault is None, checked["omino"].fault)
    for peer in case.peers:
        if not isinstance(peer.contestant, Absent):
            field[peer.name] = peer.contestant
            checked[peer.name] = check(peer.contestant, case.expected if peer.expected is None else peer.expected)

    times: dict[str, list[float]] = {name: [] for name in field}
    spent = {name: result.seconds for name, result in checked.items()}
    order = list(field)
    rounds = 0
    deadline = time.perf_counter() + seconds
    while order and (rounds < LEAST_ROUNDS or time.perf_counter() < deadline):
        order = [name for name in reversed(order) if spent[name] < seconds / 2]
        for name in order:
            times[name].append(field[name].seconds())
            spent[name] += times[name][-1]
        rounds += 1

    results = {
        name: Result(statistics.median(times[name] or [first.seconds]), first.peak_bytes, first.fault)
        for name, first in checked.items()
    }
    ours = results.pop("omino")
    floors = [peer.name for peer in case.peers if peer.floor]
    return Outcome(ours, dict(sorted(results.items(), key=lambda item: item[1].seconds)), floors)
