"""Counting the blocks of `omino.split`, beside one copy of the array."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import skimage.data

import grids
import omino
from contestants import Call
from grids import Grid
from harness import THREADS, Bench, Case, Peer

# The most time, in times that of one copy.
MOST_COPIES = 2


def cases(bench: Bench) -> Iterator[Case]:
    photo = np.ascontiguousarray(grids.tiled(skimage.data.camera()))
    for dtype, tolerance, by_value in product(["uint8", "float32"], [20, 0], [False, True]):
        if bench.wants(name := f"camera, {dtype}, tolerance {tolerance}{', by value' * by_value}"):
            grid = photo.astype(dtype)
            ours = Call(partial(count_by_value if by_value else count_blocks, grid, tolerance))
            expected = (by_value_in_numpy if by_value else by_numpy)(grid, tolerance)
            yield Case(name, expected, ours, [Peer("one copy", Call(grid.copy), 1 / MOST_COPIES, grid, floor=True)])


def count_blocks(grid: Grid, tolerance: int) -> int:
    return len(omino.split(grid, tolerance=tolerance, threads=THREADS))


def count_by_value(grid: Grid, tolerance: int) -> dict[Any, int]:
    return omino.split(grid, tolerance=tolerance, threads=THREADS).counts


def by_value_in_numpy(grid: Grid, tolerance: int) -> dict[int, int]:
    """For a grid of bytes' values that is cut at least once."""
    low = grid
    high = grid
    counts = np.zeros(256, int)
    while (side := len(low) // 2) > 0:
        values = low
        is_single = low == high
        low = low.reshape(side, 2, side, 2).min((1, 3))
        high = high.reshape(side, 2, side, 2).max((1, 3))
        has_cut_parent = (high - low > tolerance).repeat(2, 0).repeat(2, 1)
        counts += np.bincount(values[is_single & has_cut_parent].astype(int), minlength=256)
    return {value: int(count) for value, count in enumerate(counts) if count}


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
