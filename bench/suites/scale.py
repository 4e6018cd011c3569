"""How `fill`, `label` and `measure` grow: memory a cell, time for ten times the cells, and more than 2^32 cells."""

import os
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import ndimage

import grids
import omino
from contestants import Call, Trial
from grids import IMAGE, Grid, Mask
from harness import THREADS, Bench, Case, require
from suites.fill import by_labels
from table import duration, heading, line, megabytes, verdict

MOST_BYTES_A_CELL = 1
MOST_GROWTH = 12
ROUNDS = 5
SIDES = IMAGE[0], round(IMAGE[0] * 10**0.5)
GROWN = ["blobs", "coins", "noise41", "spiral"]
# Each operation, what its result is checked by, and the bytes of that result.
OPERATIONS: dict[str, tuple[Callable[..., Any], Callable[[Any], int], Callable[[Any], int]]] = {
    "fill": (omino.fill, np.count_nonzero, lambda filled: filled.nbytes),
    "label": (omino.label, lambda result: result[1], lambda result: result[0].nbytes),
    "measure": (omino.measure, lambda table: len(table["size"]), lambda table: sum(c.nbytes for c in table.values())),
}


def cases(bench: Bench) -> Iterator[Case]:
    for name in GROWN:
        for operation, (function, total, _) in OPERATIONS.items():
            if bench.wants(title := f"{operation} {name}"):
                mask = grown(name, SIDES[-1])
                yield Case(
                    title, expected_total(operation, mask), Call(partial(function, mask, threads=THREADS), total)
                )


def report(bench: Bench) -> Iterator[str]:
    yield from heading("Extra bytes a cell", *OPERATIONS, "Target")
    for name in [*grids.REAL_2D, "blobs3d"]:
        if bench.wants(f"memory {name}"):
            yield memory(name)
    yield ""
    yield from heading("Ten times the cells", *(f"{side}x{side}" for side in SIDES), "Growth", "Target")
    for name in GROWN:
        if bench.wants(f"growth {name}"):
            yield from growth(name)
    yield ""
    yield from heading("More than 2^32 cells", "Time", "Memory")
    if bench.wants("huge"):
        yield from huge()


def grown(name: str, side: int) -> Mask:
    return grids.spiral(side) if name == "spiral" else grids.tiled(grids.mask(name), (side, side))


def expected_total(operation: str, mask: Mask) -> int:
    def by_scipy() -> Grid:
        filled = by_labels(lambda background: ndimage.label(background)[0], mask)
        return np.array([np.count_nonzero(filled), ndimage.label(mask)[1]])

    filled, regions = grids.cached(f"totals-{grids.digest(mask)}", by_scipy)
    return int(filled if operation == "fill" else regions)


def checked(operation: str, mask: Mask) -> tuple[Call, int | None]:
    """The call, once it has given the right answer, and its peak memory beyond its result."""
    function, total, size = OPERATIONS[operation]
    call = Call(partial(function, mask, threads=THREADS))
    call.seconds()
    trial = call.trial()
    require(operation, total(trial.answer), expected_total(operation, mask))
    return call, None if trial.peak_bytes is None else max(trial.peak_bytes - size(trial.answer), 0)


def memory(name: str) -> str:
    mask = grids.mask(name)
    extras = [extra / mask.size for operation in OPERATIONS if (extra := checked(operation, mask)[1]) is not None]
    if not extras:
        return line(name, "not run: needs Linux", "", "", "")
    aim = f"under {MOST_BYTES_A_CELL}{verdict(max(extras) < MOST_BYTES_A_CELL)}"
    return line(name, *(f"{extra:.2f}" for extra in extras), aim)


def growth(name: str) -> Iterator[str]:
    masks = [grown(name, side) for side in SIDES]
    for operation in OPERATIONS:
        calls = [checked(operation, mask)[0] for mask in masks]
        rounds = [[call.seconds() for call in calls] for _ in range(ROUNDS)]
        small, large = map(statistics.median, zip(*rounds, strict=True))
        aim = f"at most {MOST_GROWTH}x{verdict(large / small <= MOST_GROWTH)}"
        yield line(f"{operation} {name}", duration(small), duration(large), f"{large / small:.1f}x", aim)


def huge() -> Iterator[str]:
    """Square rings in a lattice. The background between them is one region of more than 2^32 cells."""
    tiles = 65
    pitch = 1025
    start = 400
    side = 100
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 12e9:
        yield line("not run: needs 12 GB of memory", "", "")
        return
    solid = np.pad(np.ones((side, side), np.uint8), (start, pitch - start - side))
    ring = solid.copy()
    ring[start + 1 : start + side - 1, start + 1 : start + side - 1] = 0
    mask = np.tile(np.tile(ring, tiles), (tiles, 1))

    def run(name: str, function: Callable[..., Any], **options: Any) -> tuple[Any, str]:
        trial: Trial = Call(partial(function, mask, threads=THREADS, **options)).trial()
        peak = "" if trial.peak_bytes is None else megabytes(trial.peak_bytes)
        return trial.answer, line(f"{name}, {len(mask)}x{len(mask)}", duration(trial.seconds), peak)

    table, row = run("measure the rings", omino.measure)
    top, left = start + pitch * np.indices((tiles, tiles)).reshape(2, -1)
    columns = {"size": np.full(tiles**2, ring.sum()), "bbox-0": top, "bbox-1": left, "bbox-2": top + side}
    for column, expected in (columns | {"bbox-3": left + side, "centroid-0": top + (side - 1) / 2}).items():
        require(column, table[column], expected)
    yield row

    _, row = run("fill them in place", omino.fill, out=mask)
    filled_band = np.tile(solid, tiles)
    for band in np.vsplit(mask, tiles):
        require("fill", band, filled_band)
    yield row

    table, row = run("measure the background", omino.measure, background=1)
    require("size", table["size"].tolist(), [mask.size - (tiles * side) ** 2])
    yield row
