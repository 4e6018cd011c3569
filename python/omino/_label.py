"""Labelling and measuring connected regions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import flag, whole
from omino._errors import LimitError
from omino._input import Axes, CellValue, GridLike, Input
from omino._place import has_unit


def label(
    grid: GridLike,
    *,
    background: CellValue | None = "auto",
    binary: bool = False,
    min_size: int | str | None = None,
    max_size: int | str | None = None,
    drop_border: bool = False,
    wrap: Axes = (),
    out: NDArray[Any] | None = None,
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> tuple[NDArray[Any], int]:
    """Numbers the connected regions of equal value in a 2D or 3D grid. Returns the labels and their count.

    Regions are numbered from 1 by their first cell in row-major order, as SciPy numbers them. All else is 0. Labels
    are uint32, or uint64 from 2**32 cells, in Fortran order if the grid is.

    Parameters
    ----------
    background
        The value that belongs to no region: by default 0, or ``"."`` among symbols. With None, no value does.
    binary
        Joins neighbours whatever their values, as SciPy does.
    min_size, max_size, drop_border
        Regions with fewer or more cells, or that touch the border, are removed before numbering.
    wrap
        Axes whose two ends are neighbours, and so are no border.
    out
        An integer array of the grid's shape to write to, wide enough for the count. It may be the grid itself.

    See `omino` for the shared keywords.

    Examples
    --------
    >>> labels, count = omino.label([[7, 7, 0, 7],
    ...                              [0, 4, 0, 7]])
    >>> labels
    array([[1, 1, 0, 2],
           [0, 3, 0, 2]], dtype=uint32)
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    limits = _area_limits(source, min_size, max_size)
    if limits is not None:
        min_size = max_size = None
    options = label_options(source, background, binary, min_size, max_size, drop_border, wrap)
    if out is None:
        labels = _new_labels(source)
        return source.add_band(labels), _native.label(source, options, limits, labels)

    plain = source.output(out)
    if plain.dtype.kind not in "iu":
        raise TypeError(f"out must have an integer dtype, got {plain.dtype}")
    if plain.dtype.isnative and plain.flags.aligned and plain.flags.forc:
        return out, _native.label(source, options, limits, plain)
    labels = np.empty_like(source.cells, plain.dtype.newbyteorder("="))
    count = _native.label(source, options, limits, labels)
    np.copyto(plain, labels)
    return out, count


def measure(
    grid: GridLike,
    *,
    background: CellValue | None = "auto",
    binary: bool = False,
    min_size: int | str | None = None,
    max_size: int | str | None = None,
    drop_border: bool = False,
    wrap: Axes = (),
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> dict[str, NDArray[Any]]:
    """A row for each region that `label` finds with the same options, as columns ready for pandas.

    No label image is built. The columns are:

    label, value, size
        The region's number, the value of its first cell, and its number of cells.
    bbox-0, bbox-1, ...
        Its half-open box: the start along each axis, then the end along each.
    centroid-0, centroid-1, ...
        Its mean index along each axis. Along a `wrap` axis this is the circular mean.
    touches_border
        Whether it has a cell on the border.

    Examples
    --------
    >>> table = omino.measure([[7, 7, 0, 7],
    ...                        [0, 4, 0, 7]])
    >>> table["value"], table["size"], table["centroid-1"]
    (array([7, 7, 4]), array([2, 2, 1]), array([0.5, 3. , 1. ]))
    """
    source = Input(grid, nodata, connectivity, threads, memory_limit)
    limits = _area_limits(source, min_size, max_size)
    if limits is not None:
        min_size = max_size = None
    options = label_options(source, background, binary, min_size, max_size, drop_border, wrap)
    return _native.measure(source, options, limits, source.restore)


def _area_limits(source: Input, min_size: Any, max_size: Any) -> tuple[_native.Ground, str | None, str | None] | None:
    """The limits as text, if they must be held against each region's own area: see `needs_areas`."""
    if not needs_areas(source, min_size, max_size):
        return None

    def as_text(name: str, size: Any) -> str | None:
        return size if size is None or has_unit(size) else str(whole(name, size))

    return source.place.ground(), as_text("min_size", min_size), as_text("max_size", max_size)


def needs_areas(source: Input, min_size: Any, max_size: Any) -> bool:
    """Whether a limit is an area on a grid whose cells differ in theirs, so that no number of cells stands for it."""
    return (has_unit(min_size) or has_unit(max_size)) and source.place.ground().varies()


def _new_labels(source: Input) -> NDArray[Any]:
    """Uncleared, since every cell gets written, and clearing recycled memory takes as long as labelling."""
    cells = source.cells
    dtype = label_dtype(cells.size)
    needed = cells.size * dtype.itemsize
    if source.memory_limit is not None and needed > source.memory_limit:
        raise LimitError(f"the label image needs {needed:,} bytes of memory, and the limit is {source.memory_limit:,}")
    try:
        return np.empty(cells.shape, dtype, "F" if cells.flags.fnc else "C")
    except (MemoryError, ValueError):
        raise LimitError(f"out of memory: the system refused {needed:,} bytes for the label image") from None


def label_dtype(cells: int) -> np.dtype[Any]:
    return np.dtype(np.uint32 if cells < 2**32 else np.uint64)


def label_options(
    source: Input,
    background: CellValue | None,
    binary: bool,
    min_size: int | str | None,
    max_size: int | str | None,
    drop_border: bool,
    wrap: Axes,
) -> dict[str, Any]:
    code = None if background is None or source.names_nodata(background) else source.background(background)
    is_mask = source.prepare_bools(code)
    return {
        "background": code,
        "binary": flag("binary", binary) or is_mask,
        "min_size": None if min_size is None else source.place.cells_at_least("min_size", min_size),
        "max_size": None if max_size is None else source.place.cells_at_most("max_size", max_size),
        "drop_border": flag("drop_border", drop_border),
        "wrap": source.axes("wrap", wrap),
    }
