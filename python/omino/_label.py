"""Labelling and measuring connected regions."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import axes, flag, optional_whole
from omino._errors import LimitError
from omino._input import CellValue, GridLike, Input, require_output


def label(
    grid: GridLike,
    *,
    background: CellValue | None = "auto",
    binary: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    drop_border: bool = False,
    wrap: int | Iterable[int] = (),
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
    options = label_options(source, background, binary, min_size, max_size, drop_border, wrap)
    if out is None:
        labels = _new_labels(source)
        return labels, _native.label(source, options, labels)

    plain = np.asarray(require_output(out, source.cells.shape))
    if plain.dtype.kind not in "iu":
        raise TypeError(f"out must have an integer dtype, got {plain.dtype}")
    if plain.dtype.isnative and plain.flags.aligned and plain.flags.forc:
        return out, _native.label(source, options, plain)
    labels = np.empty_like(source.cells, plain.dtype.newbyteorder("="))
    count = _native.label(source, options, labels)
    np.copyto(plain, labels)
    return out, count


def measure(
    grid: GridLike,
    *,
    background: CellValue | None = "auto",
    binary: bool = False,
    min_size: int | None = None,
    max_size: int | None = None,
    drop_border: bool = False,
    wrap: int | Iterable[int] = (),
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
    options = label_options(source, background, binary, min_size, max_size, drop_border, wrap)
    return _native.measure(source, options, source.restore)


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
    min_size: int | None,
    max_size: int | None,
    drop_border: bool,
    wrap: int | Iterable[int],
) -> dict[str, Any]:
    code = None if background is None else source.background(background)
    is_mask = source.prepare_bools(code)
    return {
        "background": code,
        "binary": flag("binary", binary) or is_mask,
        "min_size": optional_whole("min_size", min_size),
        "max_size": optional_whole("max_size", max_size),
        "drop_border": flag("drop_border", drop_border),
        "wrap": axes("wrap", wrap, source.cells.ndim),
    }
