"""Counting the blocks of `omino.split`, beside one copy of the array."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import skimage.data

import grids
import omino
from contestants import Call
from grids import Grid
from harness import THREADS, Bench, Case, Peer


def cases(bench: Bench) -> Iterator[Case]:
    photo = np.ascontiguousarray(grids.tiled(skimage.data.camera()))
    for dtype, tolerance, target in [("uint8", 20, 0.25), ("uint8", 0, None), ("float32", 20, None)]:
        if bench.wants(name := f"camera, {dtype}, tolerance {tolerance}"):
            grid = photo.astype(dtype)
            ours = Call(partial(count_blocks, grid, tolerance))
            copy = Peer("one copy", Call(grid.copy), expected=grid)
            yield Case(name, by_numpy(grid, tolerance), ours, [copy], target)


def count_blocks(grid: Grid, tolerance: int) -> int:
    return len(omino.split(grid, tolerance=tolerance, threads=THREADS))


def by_numpy(grid: Grid, tolerance: int) -> int:
    """For a square whose side is a power of two, where each cut makes three more blocks."""
    low = grid
    high = grid
    cuts = 0
    while (side := len(low) // 2) > 0:
        low = low.reshape(side, 2, side, 2).min((1, 3))
        high = high.reshape(side, 2, side, 2).max((1, 3))
        cuts += int(np.count_nonzero(high - low > tolerance))
    return 1 + 3 * cuts
