"""The best region of a size or shape."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import amount, flag, optional_amount, optional_whole, symmetry_name, text, whole
from omino._errors import UnprovenWarning
from omino._input import CellValue, GridLike, Input

# A region keeps the cells around it, to draw itself, if they are no more than this.
MOST_KEPT_CELLS = 250_000
# The cells that it keeps on each side of its box.
MARGIN = 8


@dataclass(eq=False, repr=False)
class Region:
    """A region, and how good it is known to be. It draws itself in a notebook.

    Attributes
    ----------
    size : int
        The number of cells.
    sum, score : int or float
        The sum of the cells, and that less ``edge_cost * perimeter`` (plus, when minimising).
    bound : int or float
        No region scores better than this.
    proven : bool
        Whether the score meets the bound.
    perimeter : int
        The cell sides that the region does not share with itself.
    cells : ndarray
        ``(row, col)`` of each cell in row-major order, of shape ``(size, 2)``.
    edge_cost : float
        The cost of one side of perimeter, in the grid's units.
    timed_out : bool
        Whether the time limit ended the search before a proof, or `top` before its next region.
    bbox : tuple
        The first row and column, then the row and column just past the last.
    """

    size: int
    sum: int | float
    score: int | float
    bound: int | float
    proven: bool
    perimeter: int
    cells: NDArray[np.intp]
    edge_cost: float
    timed_out: bool
    bbox: tuple[int, int, int, int]

    def _keep_surroundings(self, source: Input) -> "Region":
        top, left, bottom, right = self.bbox
        self._grid_shape = source.cells.shape
        self._corner = (max(top - MARGIN, 0), max(left - MARGIN, 0))
        window = np.s_[self._corner[0] : bottom + MARGIN, self._corner[1] : right + MARGIN]
        cells = source.cells[window]
        self._window_shape = cells.shape
        self._nodata = source.nodata
        self._cells: NDArray[Any] | None = None
        self._masked: NDArray[np.bool_] | None = None
        if cells.size <= MOST_KEPT_CELLS:
            self._cells = cells.copy()
            if source.mask is not None:
                self._masked = source.mask[window].copy()
        return self

    def mask(self) -> NDArray[np.bool_]:
        """An array of the grid's shape that is True in the region."""
        mask = np.zeros(self._grid_shape, bool)
        mask[tuple(self.cells.T)] = True
        return mask

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Region) and repr(self) == repr(other) and np.array_equal(self.cells, other.cells)

    def __repr__(self) -> str:
        shown = ("size", "sum", "score", "bound", "proven", "perimeter", "bbox")
        return f"Region({', '.join(f'{name}={getattr(self, name)}' for name in shown)})"

    def _repr_svg_(self) -> str:
        ids = np.zeros(self._window_shape, np.uint32)
        ids[tuple((self.cells - self._corner).T)] = 1
        values = (ids if self._cells is None else self._cells).astype(np.float64)
        if self._cells is not None and self._nodata is not None:
            values[self._cells == self._nodata] = np.nan
        if self._masked is not None:
            values[self._masked] = np.nan
        verdict = "proven optimal" if self.proven else f"bound {self.bound:g}"
        title = f"score {self.score:g} over {self.size} cells, {verdict}; drawn from cell {self._corner}"
        return _native.draw_region(values, ids, title)


def best(
    grid: GridLike,
    size: int | None = None,
    *,
    shape: str | Sequence[str] | None = None,
    symmetry: Literal["free", "one-sided", "fixed"] = "free",
    minimize: bool = False,
    compactness: float | None = None,
    edge_cost: float | None = None,
    time_limit: float | None = 30.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Region:
    """The connected region of a 2D grid with the greatest score, with a proof or a bound.

    Parameters
    ----------
    size
        The number of cells. Give this or `shape`.
    shape
        One shape or several: rows such as ``"XXX/.X."``, a tetromino's letter, ``"7x8"`` or ``"disc:3"``.
    symmetry
        Whether shapes may be turned and mirrored, only turned, or neither.
    minimize
        Look for the least score.
    compactness
        Favours compact regions: the edge cost, in standard deviations of the valid cells. Try 0.5.
    edge_cost
        What each side of the perimeter costs, in the grid's units. Give this or `compactness`, or neither.
    time_limit
        Seconds after which the best region so far is returned, with an `UnprovenWarning`. None sets no limit.

    Raises `NoRegionError` if nothing fits. See `omino` for the shared keywords.

    Examples
    --------
    >>> region = omino.best([[9, 0, 0, 7, 7, 7]], 3)
    >>> region.sum, region.proven, region.cells.tolist()
    (21, True, [[0, 3], [0, 4], [0, 5]])
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    return _search(source, 1, size, 0.0, shape, symmetry, minimize, compactness, edge_cost, time_limit)[0]


def top(
    grid: GridLike,
    n: int,
    size: int | None = None,
    *,
    min_distance: float = 0.0,
    shape: str | Sequence[str] | None = None,
    symmetry: Literal["free", "one-sided", "fixed"] = "free",
    minimize: bool = False,
    compactness: float | None = None,
    edge_cost: float | None = None,
    time_limit: float | None = 30.0,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> list[Region]:
    """Up to `n` disjoint regions, each the best in what the earlier ones leave. That is not a joint optimum.

    Parameters
    ----------
    n
        The most regions to return. The list is shorter if no more fit.
    min_distance
        The least distance, in cells, between the centres of cells of different regions.

    The rest is as for `best`, and the time limit covers the whole call.

    Examples
    --------
    >>> [region.sum for region in omino.top([[9, 9, 8, 8, 1, 7, 7]], 3, 2, min_distance=4)]
    [18, 14]
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    return _search(source, n, size, min_distance, shape, symmetry, minimize, compactness, edge_cost, time_limit)


def _search(
    source: Input,
    n: int,
    size: int | None,
    min_distance: float,
    shape: str | Sequence[str] | None,
    symmetry: str,
    minimize: bool,
    compactness: float | None,
    edge_cost: float | None,
    time_limit: float | None,
) -> list[Region]:
    source = source.with_exact_bools()
    if source.symbols is not None:
        raise TypeError("best adds up numbers, got a grid of symbols")
    if (size is None) == (shape is None):
        raise ValueError(f"give either size or shape, got size={size!r} and shape={shape!r}")
    options: dict[str, Any] = {
        "size": optional_whole("size", size, 1),
        "shapes": _shapes(shape),
        "symmetry": symmetry_name(symmetry),
        "minimize": flag("minimize", minimize),
        "compactness": optional_amount("compactness", compactness),
        "edge_cost": optional_amount("edge_cost", edge_cost),
        "count": whole("n", n, 1),
        "min_distance": amount("min_distance", min_distance),
        "time_limit": optional_amount("time_limit", time_limit),
    }
    regions = [Region(*fields)._keep_surroundings(source) for fields in _native.top(source, options)]
    for region in regions:
        if not region.proven:
            limit = "time" if region.timed_out else "memory"
            message = f"{limit} ran out at a score of {region.score}; no region beats {region.bound}"
            warnings.warn(message, UnprovenWarning, stacklevel=3)
        elif region.timed_out:
            warnings.warn(f"time ran out after {len(regions)} regions", UnprovenWarning, stacklevel=3)
    return regions


def _shapes(shape: str | Sequence[str] | None) -> list[str]:
    if shape is None:
        return []
    given = shape if isinstance(shape, list | tuple) else [shape]
    return [text("shape", each, "text such as 'T', 'XX/X.' or '3x4'") for each in given]
