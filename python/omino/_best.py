"""The best region of a size or shape."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import amount, decimal, flag, optional_amount, symmetry_name, text, whole
from omino._data_array import Dimensions
from omino._errors import UnprovenWarning, warn
from omino._input import CellValue, GridLike, Input
from omino._place import Place, has_unit

# A region keeps the cells around it, to draw itself, if they are no more than this.
MOST_KEPT_CELLS = 250_000
# The cells that it keeps on each side of its box.
MARGIN = 8
FEATURE_PROPERTIES = ("size", "area", "sum", "mean", "score", "bound", "proven", "perimeter", "shape_index", "stopped")


@dataclass(frozen=True)
class SearchStats:
    """What the search for one region did. Times are in seconds.

    Attributes
    ----------
    elapsed : float
        The time on the clock, from start to end.
    setup, bounds, branching, heuristics : float
        The time spent on each kind of work, summed over threads.
    nodes : int
        The number of subproblems that were worked on.
    history : list of tuple
        ``(elapsed, score, bound)`` at some of the moments when either moved, with the first and the last.
    """

    elapsed: float
    setup: float
    bounds: float
    branching: float
    heuristics: float
    nodes: int
    history: list[tuple[float, int | float, int | float]]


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
    mean : float
        The sum over the size.
    shape_index : float
        The perimeter over the least that the size allows: 1 for a square, and more for a longer outline.
    stopped : str
        Why the search ended: ``"proof"``, ``"gap"``, ``"time"``, ``"memory"`` or ``"interrupt"``.
    block : int or None
        The side of the blocks, if they were asked for. `bound` and `proven` then cover regions of such blocks only.
    stats : SearchStats or None
        What the search did, if ``stats=True`` asked for it.
    area : float or None
        On a map, the area on the ground in square metres. Under a microscope, that in the square of its unit.

    On a map, ``__geo_interface__`` is a GeoJSON feature in the map's own coordinates, whose system is `crs`.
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
    mean: float = math.nan
    shape_index: float = math.nan
    stopped: Literal["proof", "gap", "time", "memory", "interrupt"] = "proof"
    block: int | None = None
    stats: SearchStats | None = None
    area: float | None = None

    # These are not fields. A pickle of release 0.1.0 leaves them out.
    _place = Place(())
    _dimensions = Dimensions((), None)

    def __post_init__(self) -> None:
        """Works out the fields that a pickle or a caller of release 0.1.0 leaves out."""
        if math.isnan(self.mean) and self.size > 0:
            self.mean = self.sum / self.size
        if math.isnan(self.shape_index) and self.size > 0:
            self.shape_index = self.perimeter / (2 * math.ceil(2 * math.sqrt(self.size)))
        if self.stopped == "proof" and not self.proven:
            self.stopped = "time" if self.timed_out else "memory"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _kind(self) -> str:
        """What the bound covers."""
        return "region" if self.block in (None, 1) else f"region of {self.block} x {self.block} blocks"

    def _keep_surroundings(self, source: Input) -> "Region":
        top, left, bottom, right = self.bbox
        self._grid_shape = source.cells.shape
        if source.source is not None:
            self._place = source.source.place
            self._dimensions = source.dimensions or self._dimensions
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
        return self._dimensions.add_band(mask)

    @property
    def crs(self) -> str | None:
        """That of the grid's map, as pyproj and GeoPandas take it."""
        return self._place.crs

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        if self._place.transform is None:
            raise AttributeError("the region has no __geo_interface__, since its grid is not on a map")
        outline = Place(self._place.shape, self._place.transform).ground().geometry(self.cells)
        properties = {name: getattr(self, name) for name in FEATURE_PROPERTIES}
        return {"type": "Feature", "geometry": json.loads(outline), "properties": properties}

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
        if self.block not in (None, 1):
            verdict += f" for a {self._kind()}"
        title = f"score {self.score:g} over {self.size} cells, {verdict}; drawn from cell {self._corner}"
        return _native.draw_region(values, ids, title)


def best(
    grid: GridLike,
    size: int | str | None = None,
    *,
    shape: str | Sequence[str] | None = None,
    symmetry: Literal["free", "one-sided", "fixed"] = "free",
    minimize: bool = False,
    shape_index: float | None = None,
    block: int | str | None = None,
    compactness: float | None = None,
    edge_cost: float | None = None,
    time_limit: float | None = 30.0,
    gap: float | None = None,
    stats: bool = False,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Region:
    """The connected region of a 2D grid with the greatest score, with a proof or a bound.

    Parameters
    ----------
    size
        The number of cells, or an area such as ``"5ha"``, which rounds up to whole cells. Give this or `shape`.
    shape
        One shape or several: rows such as ``"XXX/.X."``, a tetromino's letter, ``"7x8"`` or ``"disc:500m"``.
    symmetry
        Whether shapes may be turned and mirrored, only turned, or neither.
    minimize
        Look for the least score.
    shape_index
        Keeps the region compact: its perimeter is at most this many times the least that its size allows, which is
        ``2 * ceil(2 * sqrt(size))``. It is at least 1; try 1.2. It goes with `size`.
    block
        Makes the region of aligned square blocks with sides of this many cells, so that it is nowhere narrower. `size`
        rounds up to whole blocks, a block that holds nodata is out, and the bound covers regions of blocks only.
    compactness
        The edge cost, in standard deviations of the valid cells.
    edge_cost
        What each side of the perimeter costs, in the grid's units. Give this or `compactness`, or neither.
    time_limit
        Seconds after which the best region so far is returned, with an `UnprovenWarning`. None sets no limit.
    gap
        Stop, without a warning, once the bound is within this fraction of the score: 0.01 is 1%.
    stats
        Give the region the `SearchStats` of its search.

    Raises `NoRegionError` if no region meets the conditions, and `LimitError` if a limit is reached before any is found
    that meets `shape_index`. See `omino` for the shared keywords.

    Examples
    --------
    >>> region = omino.best([[9, 0, 0, 7, 7, 7]], 3)
    >>> region.sum, region.proven, region.cells.tolist()
    (21, True, [[0, 3], [0, 4], [0, 5]])
    >>> region = omino.best([[1, 1, 2, 2], [9, 1, 2, 7]], 3, block=2)
    >>> region.size, region.mean, region.shape_index, region.stopped
    (4, 3.25, 1.0, 'proof')
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    options = _options(
        source.place,
        n=1,
        size=size,
        min_distance=0.0,
        shape=shape,
        symmetry=symmetry,
        minimize=minimize,
        shape_index=shape_index,
        block=block,
        compactness=compactness,
        edge_cost=edge_cost,
        time_limit=time_limit,
        gap=gap,
        stats=stats,
    )
    return _search(source, options)[0]


def top(
    grid: GridLike,
    n: int,
    size: int | str | None = None,
    *,
    min_distance: float | str = 0.0,
    shape: str | Sequence[str] | None = None,
    symmetry: Literal["free", "one-sided", "fixed"] = "free",
    minimize: bool = False,
    shape_index: float | None = None,
    block: int | str | None = None,
    compactness: float | None = None,
    edge_cost: float | None = None,
    time_limit: float | None = 30.0,
    gap: float | None = None,
    stats: bool = False,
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
        The least distance, in cells or such as ``"2km"``, between the centres of cells of different regions.

    The rest is as for `best`, and the time limit covers the whole call.

    Examples
    --------
    >>> [region.sum for region in omino.top([[9, 9, 8, 8, 1, 7, 7]], 3, 2, min_distance=4)]
    [18, 14]
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    options = _options(
        source.place,
        n=n,
        size=size,
        min_distance=min_distance,
        shape=shape,
        symmetry=symmetry,
        minimize=minimize,
        shape_index=shape_index,
        block=block,
        compactness=compactness,
        edge_cost=edge_cost,
        time_limit=time_limit,
        gap=gap,
        stats=stats,
    )
    return _search(source, options)


def _search(source: Input, options: dict[str, Any]) -> list[Region]:
    source = source.with_exact_bools()
    if source.symbols is not None:
        raise TypeError("best adds up numbers, got a grid of symbols")
    if source.source is not None and source.source.stored is not None and source.source.stored.is_colour:
        raise TypeError("best adds up numbers, got a colour image; choose a channel with omino.read(path, band=N)")
    is_placed = source.source is not None
    ground = _ground(source.place) if is_placed else _plain_ground(source.cells.shape)
    regions = [_region(fields)._keep_surroundings(source) for fields in _native.top(source, options, ground)]
    for region in regions:
        if is_placed:
            region.area = ground.area(region.cells)
        if region.stopped in ("time", "memory"):
            message = f"{region.stopped} ran out at a score of {region.score}; no {region._kind()} beats {region.bound}"
            warn(message, UnprovenWarning)
        elif region.timed_out:
            warn(f"time ran out after {len(regions)} regions", UnprovenWarning)
    return regions


def _ground(place: Place) -> _native.Ground:
    """A DataArray may bring a CRS that omino cannot read, and a search in cells does not need it."""
    try:
        ground = place.ground()
    except ValueError as error:
        warn(f"areas are left out: {error}")
        return _plain_ground(place.shape)
    if doubt := ground.doubt():
        warn(doubt)
    return ground


@lru_cache
def _plain_ground(shape: tuple[int, ...]) -> _native.Ground:
    return Place(shape).ground()


def _region(fields: dict[str, Any]) -> Region:
    stats = fields.pop("stats")
    return Region(**fields, stats=None if stats is None else SearchStats(*stats))


def _options(
    place: Place,
    *,
    n: int,
    size: int | str | None,
    min_distance: float | str,
    shape: str | Sequence[str] | None,
    symmetry: str,
    minimize: bool,
    shape_index: float | None,
    block: int | str | None,
    compactness: float | None,
    edge_cost: float | None,
    time_limit: float | None,
    gap: float | None,
    stats: bool,
) -> dict[str, Any]:
    if (size is None) == (shape is None):
        raise ValueError(f"give either size or shape, got size={size!r} and shape={shape!r}")
    return {
        "size": place.cells_at_least("size", size, 1),
        "shapes": _shapes(shape),
        "symmetry": symmetry_name(symmetry),
        "minimize": flag("minimize", minimize),
        "shape_index": None if shape_index is None else decimal("shape_index", shape_index),
        "block": place.side_at_least("block", block),
        "compactness": optional_amount("compactness", compactness),
        "edge_cost": optional_amount("edge_cost", edge_cost),
        "count": whole("n", n, 1),
        "min_distance": 0.0 if has_unit(min_distance) else amount("min_distance", min_distance),
        "min_length": min_distance if has_unit(min_distance) else None,
        "time_limit": optional_amount("time_limit", time_limit),
        "gap": optional_amount("gap", gap),
        "stats": flag("stats", stats),
    }


def _shapes(shape: str | Sequence[str] | None) -> list[str]:
    if shape is None:
        return []
    given = shape if isinstance(shape, list | tuple) else [shape]
    return [text("shape", each, "text such as 'T', 'XX/X.' or '3x4'") for each in given]
