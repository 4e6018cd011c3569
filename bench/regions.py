"""Runs `omino best` and its baselines, and checks the regions that it gives without its help."""

import itertools
import json
import math
import statistics
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage
from scipy.spatial.distance import cdist

from contestants import Process
from grids import Grid
from harness import THREADS, ensure, omino_binary
from table import duration

Region = dict[str, Any]

# A run that takes longer than this is timed once.
ONCE_SECONDS = 0.5
ROUNDS = 3


@dataclass(frozen=True)
class Run:
    process: Process
    seconds: float
    sum: int
    bound: int
    proven: bool

    @property
    def gap(self) -> float:
        return gap(self.sum, self.bound)

    def figures(self) -> list[str]:
        return [f"{self.sum:,}", "proven" if self.proven else percent(self.gap), duration(self.seconds)]


def best_command(file: Path, *options: str | Path) -> Process:
    return Process(
        [omino_binary(), "best", file, "--json", "--quiet", f"--threads={THREADS}", *options], read=json.loads
    )


def baseline_run(program: Process) -> Run:
    trial = replace(program, read=json.loads).trial()
    answer: Any = trial.answer
    return Run(program, trial.seconds, answer["lb"], answer["ub"], bool(answer["ok"]))


def median_times(*runs: Run) -> list[float]:
    """Quick runs are repeated in turns. A slow one stands as it is."""
    rounds = [
        [run.seconds if run.seconds > ONCE_SECONDS else run.process.seconds() for run in runs] for _ in range(ROUNDS)
    ]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def check_region(case: str, grid: Grid, size: int, region: Region, edge_cost: float = 0) -> None:
    """Raises unless the region has `size` joined cells, and its sum, score and proof agree with the grid."""
    cells = np.array(region["cells"])
    ensure(case, bool(((cells >= 0) & (cells < grid.shape)).all()), "a cell is outside the grid")
    mask = np.zeros(np.ptp(cells, axis=0) + 3, bool)
    mask[tuple((cells - cells.min(axis=0) + 1).T)] = True
    ensure(case, len(cells) == mask.sum() == size, f"{mask.sum()} cells for {size}")
    ensure(case, ndimage.label(mask)[1] == 1, "the region is not connected")
    perimeter = sum(np.count_nonzero(np.diff(mask, axis=axis)) for axis in (0, 1))
    ensure(case, region["perimeter"] == perimeter, f"perimeter {region['perimeter']} for {perimeter}")

    values = grid[tuple(cells.T)].astype(np.float64)
    total = math.fsum(values)
    cost = edge_cost * perimeter
    exact = grid.dtype.kind != "f" and edge_cost == 0
    slack = 0 if exact else 1e-7 * (np.abs(values).sum() + cost)
    score = region["score"]
    bound = region["bound"]
    ensure(case, abs(region["sum"] - total) <= slack, f"sum {region['sum']} for {total}")
    ensure(case, abs(score - (total - cost)) <= slack, f"score {score} for {total - cost}")
    ensure(case, bound >= score, f"bound {bound} is below score {score}")
    ensure(case, not region["proven"] or bound - score <= slack, f"proven, but {score} is short of {bound}")


def check_against_known(case: str, region: Region, found: int, bound: int) -> None:
    """Raises unless the region agrees with a sum that some region reaches, and one that none beats."""
    # A proven sum equals its bound, so this also catches a proof below `found`.
    ensure(case, region["bound"] >= found, f"bound {region['bound']}, but a region has {found}")
    ensure(case, region["sum"] <= bound, f"sum {region['sum']} beats the known bound {bound}")


def check_distances(case: str, sites: list[Region], cell_sides: tuple[float, float], metres: float) -> None:
    """Raises if any two sites have cells whose centres are less than `metres` apart."""
    for one, other in itertools.combinations((np.multiply(site["cells"], cell_sides) for site in sites), 2):
        ensure(case, cdist(one, other).min() >= metres, f"two sites are less than {metres} m apart")


def gap(score: float, bound: float) -> float:
    """How much better the optimum might be, as a share of the score."""
    return (bound - score) / abs(score)


def percent(share: float) -> str:
    return f"{100 * share:.{0 if share >= 1 else 3 if share < 0.01 else 1}f}%"
