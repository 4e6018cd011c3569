"""Runs `omino best`, and checks the regions that it gives without its help."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

from contestants import Process
from grids import Grid
from harness import THREADS, ensure, omino_binary

Region = dict[str, Any]


def best_command(file: Path, *options: str | Path) -> Process:
    return Process(
        [omino_binary(), "best", file, "--json", "--quiet", f"--threads={THREADS}", *options], read=json.loads
    )


def check_region(case: str, grid: Grid, size: int, region: Region, edge_cost: float = 0) -> None:
    """Raises unless the region has `size` joined cells, and its sum, score and proof agree with the grid."""
    cells = np.array(region["cells"])
    ensure(case, bool(((cells >= 0) & (cells < grid.shape)).all()), "a cell is outside the grid")
    mask = np.zeros(np.ptp(cells, axis=0) + 3, bool)
    mask[tuple((cells - cells.min(axis=0) + 1).T)] = True
    ensure(case, len(cells) == mask.sum() == size, f"{mask.sum()} cells for {size}")
    ensure(case, ndimage.label(mask)[1] == 1, "the region is not connected")

    values = grid[tuple(cells.T)].astype(np.float64)
    total = math.fsum(values)
    cost = edge_cost * sum(np.count_nonzero(np.diff(mask, axis=axis)) for axis in (0, 1))
    exact = grid.dtype.kind != "f" and edge_cost == 0
    slack = 0 if exact else 1e-7 * (np.abs(values).sum() + cost)
    score = region["score"]
    bound = region["bound"]
    ensure(case, abs(region["sum"] - total) <= slack, f"sum {region['sum']} for {total}")
    ensure(case, abs(score - (total - cost)) <= slack, f"score {score} for {total - cost}")
    ensure(case, bound >= score, f"bound {bound} is below score {score}")
    ensure(case, not region["proven"] or bound - score <= slack, f"proven, but {score} is short of {bound}")


def gap(score: float, bound: float) -> float:
    """How much better the optimum might be, as a share of the score."""
    return (bound - score) / abs(score)


def percent(share: float) -> str:
    return f"{100 * share:.{0 if share >= 1 else 3 if share < 0.01 else 1}f}%"
