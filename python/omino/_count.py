"""Counting, listing and sampling connected regions."""

import operator
import os
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import LARGEST, optional_amount, whole
from omino._input import CellValue, GridLike, Input
from omino._place import has_unit

Quotas: TypeAlias = Mapping[Any, int]


def count(
    grid: GridLike,
    size: int | str | range | None = None,
    *,
    at_least: Quotas | None = None,
    at_most: Quotas | None = None,
    time_limit: float | None = 600.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> int:
    """The exact number of non-empty connected sets of valid cells in a 2D grid.

    Parameters
    ----------
    size
        The number of cells in each set, or a range of them: ``range(5, 9)`` is 5 to 8. None is any size.
    at_least, at_most
        For each value named, how many of its cells a set must or may hold.
    time_limit
        Seconds after which `LimitError` is raised. None sets no limit.

    A count that cannot finish within the limits raises `LimitError` early, with an estimate of its cost. See `omino`
    for the shared keywords.

    Examples
    --------
    >>> omino.count(["SYY", "SSY"], 3, at_least={"S": 2})
    5
    >>> omino.count([[0] * 9] * 9)
    1980555831431088025753
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit).with_exact_bools()
    return int.from_bytes(_native.count(source, _options(source, size, at_least, at_most, time_limit)), "little")


def count_by_size(
    grid: GridLike,
    size: int | str | range | None = None,
    *,
    at_least: Quotas | None = None,
    at_most: Quotas | None = None,
    time_limit: float | None = 600.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> dict[int, int]:
    """As `count`, for each size that has a set, from the smallest up.

    Examples
    --------
    >>> omino.count_by_size(["SYY", "SSY"], range(1, 4), at_least={"S": 2})
    {2: 2, 3: 5}
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit).with_exact_bools()
    counts = _native.count_by_size(source, _options(source, size, at_least, at_most, time_limit))
    return {cells: int.from_bytes(sets, "little") for cells, sets in counts}


def list_regions(
    grid: GridLike,
    size: int | str | range | None = None,
    *,
    at_least: Quotas | None = None,
    at_most: Quotas | None = None,
    time_limit: float | None = 600.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    memory_limit: int | None = None,
) -> Iterator[NDArray[np.intp]]:
    """The sets that `count` counts, found one at a time, each as a (k, 2) array of cells in row-major order.

    Memory does not grow with the list, and later changes to the grid do not affect it. The time limit applies to each
    step. After `LimitError` or `KeyboardInterrupt` the iterator goes on from where it stopped.

    Examples
    --------
    >>> [cells.tolist() for cells in omino.list_regions(["SYY", "SSY"], 2, at_least={"S": 2})]
    [[[0, 0], [1, 0]], [[1, 0], [1, 1]]]
    """
    source = Input(grid, nodata, connectivity, None, memory_limit).with_exact_bools()
    return _native.list_regions(source, _options(source, size, at_least, at_most, time_limit))


def sample_regions(
    grid: GridLike,
    n: int,
    size: int | str | range | None = None,
    *,
    seed: int | None = None,
    at_least: Quotas | None = None,
    at_most: Quotas | None = None,
    time_limit: float | None = 600.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> list[NDArray[np.intp]]:
    """Draws from the sets that `count` counts, exactly uniformly and with replacement.

    Each is a (k, 2) array of cells in row-major order, so ``grid[tuple(cells.T)]`` gives its values.

    Parameters
    ----------
    n
        The number of draws.
    seed
        From 0 to 2**64 - 1. A seed gives the same draws within a release. None takes a random one.

    The rest is as for `count`. Raises `NoRegionError` if there is nothing to draw.

    Examples
    --------
    >>> [cells.tolist() for cells in omino.sample_regions(["SYY", "SSY"], 2, 3, at_least={"S": 3}, seed=1)]
    [[[0, 0], [1, 0], [1, 1]], [[0, 0], [1, 0], [1, 1]]]
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit).with_exact_bools()
    options = _options(source, size, at_least, at_most, time_limit)
    return _native.sample_regions(source, options, whole("n", n), _seed(seed))


def inclusion_counts(
    grid: GridLike,
    size: int | str | range | None = None,
    *,
    at_least: Quotas | None = None,
    at_most: Quotas | None = None,
    time_limit: float | None = 600.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> NDArray[np.uint64]:
    """For each cell, how many of the sets that `count` counts hold it. Nodata cells get 0.

    Raises `LimitError` if a cell's count does not fit in 64 bits.

    Examples
    --------
    >>> omino.inclusion_counts(["SYY", "SSY"], 2)
    array([[2, 3, 2],
           [2, 3, 2]], dtype=uint64)
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit).with_exact_bools()
    counts = _native.inclusion_counts(source, _options(source, size, at_least, at_most, time_limit))
    return source.add_band(counts)


def _options(
    source: Input,
    size: int | str | range | None,
    at_least: Quotas | None,
    at_most: Quotas | None,
    time_limit: float | None,
) -> dict[str, Any]:
    options: dict[str, Any] = {"sizes": _sizes(source, size), "time_limit": optional_amount("time_limit", time_limit)}
    for name, quotas in (("at_least", at_least), ("at_most", at_most)):
        options[name] = []
        if quotas is None:
            continue
        if not isinstance(quotas, Mapping):
            raise TypeError(f"{name} must map values to numbers of cells, as in {{'S': 4}}; got {quotas!r}")
        for value, cells in quotas.items():
            options[name].append((source.value(name, value), whole(f"{name}[{value!r}]", cells)))
    return options


def _sizes(source: Input, size: int | str | range | None) -> tuple[int, int]:
    """The smallest and the largest."""
    if size is None:
        return 1, LARGEST
    if isinstance(size, range):
        if not size or size.start < 1 or size.step != 1:
            raise ValueError(f"a range of sizes must start at 1 or more, have step 1 and not be empty, got {size}")
        return min(size[0], LARGEST), min(size[-1], LARGEST)
    if has_unit(size):
        size = source.place.cells_at_least("size", size, 1)
    if not hasattr(size, "__index__"):
        raise TypeError(f"size must be an integer, a range or None, got {size!r}")
    cells = whole("size", size, 1)
    return cells, cells


def _seed(seed: int | None) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(8), "little")
    whole("seed", seed)
    if seed >= 2**64:
        raise ValueError(f"seed must be below 2**64, got {seed}")
    return operator.index(seed)
