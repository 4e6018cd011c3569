"""Quadtrees in any base."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import amount, whole
from omino._input import CellValue, GridLike, Input


class Blocks:
    """The blocks of a grid. ``len()`` is their number; all else is worked out when asked for.

    It refers to the grid rather than copying it, and raises `RuntimeError` if the grid has changed since.
    """

    # Not pickled: a copy cuts the grid again when it is first asked.
    _quadtree: _native.Quadtree | None = None

    def __init__(self, source: Input, options: dict[str, Any]) -> None:
        source.cells = np.ascontiguousarray(source.cells)
        if source.mask is not None:
            source.mask = source.mask.copy()
        self._source = source
        self._options = options
        self._quadtree = _native.split(source, options)
        self._len = self._quadtree.len
        self._fingerprint = self._take_fingerprint()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_quadtree"}

    def _take_fingerprint(self) -> list[int]:
        return _native.fingerprint(self._source.cells.ravel().view(np.uint8), self._source.threads)

    def _checked_quadtree(self) -> _native.Quadtree:
        if self._take_fingerprint() != self._fingerprint:
            raise RuntimeError("the grid has changed since it was split; split it again, or split a copy")
        if self._quadtree is None:
            self._quadtree = _native.split(self._source, self._options)
        return self._quadtree

    def __len__(self) -> int:
        return self._len

    def __repr__(self) -> str:
        options = ", ".join(f"{name}={value}" for name, value in self._options.items())
        return f"Blocks({len(self)} blocks, shape={self._source.cells.shape}, {options})"

    @cached_property
    def counts(self) -> dict[Any, int]:
        """The number of blocks that hold a single value, for each such value in ascending order. None is nodata."""
        by_code = self._checked_quadtree().counts(self._source)
        nodata = by_code.pop(None, 0)
        values = self._source.restore(np.array(list(by_code), self._source.cells.dtype))
        counts = dict(zip(values.tolist(), by_code.values(), strict=True))
        if nodata:
            counts[None] = nodata
        return counts

    def table(self) -> dict[str, NDArray[Any]]:
        """Columns ``row``, ``col``, ``height``, ``width``, ``min``, ``max`` and ``mean``, ready for pandas.

        Blocks come depth first, in row-major order. Statistics skip nodata. ``min`` and ``max`` have the grid's
        dtype, and are masked arrays if some block is all nodata. ``mean`` is NaN there, and for symbols.
        """
        table = self._checked_quadtree().table(self._source, self._source.restore)
        if self._source.symbols is not None:
            table["mean"][:] = np.nan
        return table

    def numbers(self) -> NDArray[np.uint32]:
        """For each cell, the row of its block in `table`, from 1."""
        return self._source.add_band(self._checked_quadtree().numbers(self._source))


def split(
    grid: GridLike,
    base: int = 2,
    *,
    tolerance: float = 0,
    min_block: int | str = 1,
    max_block: int | str | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Blocks:
    """Cuts a 2D grid into uniform square blocks, clipped at its right and bottom edges.

    Parameters
    ----------
    base
        A block is cut into ``base * base``. The first block is the least power of `base` that covers the grid.
    tolerance
        A block stays whole if its ``max - min`` is at most this. Nodata is within no tolerance of a value.
    min_block, max_block
        No block is cut into sides below `min_block`, and every block with a side above `max_block` is cut.

    See `omino` for the shared keywords.

    Examples
    --------
    >>> blocks = omino.split(["1100", "1100", "1110", "1100"])
    >>> len(blocks), blocks.counts
    (7, {0: 4, 1: 3})
    """
    source = Input(grid, nodata, None, threads, memory_limit).with_exact_bools()
    options = {
        "base": whole("base", base, 2),
        "tolerance": amount("tolerance", tolerance),
        "min_block": whole("min_block", source.place.side_at_least("min_block", min_block), 1),
        "max_block": source.place.side_at_most("max_block", max_block),
    }
    if source.symbols is not None and tolerance:
        raise ValueError(f"symbols need tolerance 0, got {tolerance}")
    return Blocks(source, options)
