"""What a call costs on a tiny array, against `scipy.ndimage.label` on the same array."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import skimage.measure
from scipy import ndimage

import omino
from contestants import Call
from grids import Grid
from harness import Bench, Case, Peer

SIDE = 16
SIZE = 4
BATCH = 200
Region = frozenset[tuple[int, int]]


def cases(bench: Bench) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    mask = rng.random((SIDE, SIDE)) < 0.5
    weights = mask * rng.integers(1, 1001, mask.shape)
    regions = connected_sets()
    best_sum = max(sum(weights[cell] for cell in region) for region in regions)
    mostly_true = sum(sum(mask[cell] for cell in region) >= 3 for region in regions)

    yield case("best(weights, 4)", weights, best_sum, lambda: omino.best(weights, SIZE).sum)
    yield case(
        'best(weights, shape="2x2")', weights, best_square(weights), lambda: omino.best(weights, shape="2x2").sum
    )
    yield case("count(mask, 4)", mask, len(regions), lambda: omino.count(mask, SIZE))
    yield case("count(mask, 4, at_least={1: 3})", mask, mostly_true, lambda: omino.count(mask, SIZE, at_least={1: 3}))
    yield case("fill(mask)", mask, ndimage.binary_fill_holes(mask), lambda: omino.fill(mask))
    labels, count = ndimage.label(mask)
    yield case("label(mask)", mask, (labels, count), lambda: omino.label(mask))
    yield case('measure(mask)["size"]', mask, np.bincount(labels.ravel())[1:], lambda: omino.measure(mask)["size"])
    yield case("len(split(mask))", mask, blocks(mask), lambda: len(omino.split(mask)))


def case(name: str, grid: Grid, expected: object, function: Callable[[], Any]) -> Case:
    labels = skimage.measure.label(grid != 0, connectivity=1, return_num=True)
    peer = Peer("SciPy label", Call(lambda: ndimage.label(grid), batch=BATCH), expected=labels)
    return Case(f"`{name}`", expected, Call(function, batch=BATCH), [peer], target=1)


def connected_sets() -> set[Region]:
    """Every connected set of SIZE cells, grown a cell at a time."""
    cells = {(row, col) for row in range(SIDE) for col in range(SIDE)}
    regions = {frozenset([cell]) for cell in cells}
    for _ in range(SIZE - 1):
        regions = {
            region | {near}
            for region in regions
            for row, col in region
            for near in [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]
            if near in cells and near not in region
        }
    return regions


def best_square(grid: Grid) -> int:
    return int((grid[:-1, :-1] + grid[:-1, 1:] + grid[1:, :-1] + grid[1:, 1:]).max())


def blocks(square: Grid) -> int:
    if square.min() == square.max():
        return 1
    return sum(blocks(quarter) for half in np.vsplit(square, 2) for quarter in np.hsplit(half, 2))
