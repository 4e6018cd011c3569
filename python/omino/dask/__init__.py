"""`label`, `fill` and `measure` on Dask arrays of numbers or bools, in 2D and 3D.

They are lazy, run on any Dask scheduler, and give exactly what their namesakes in `omino` give, however the array is
cut. They take the same options, except ``out``. ``threads`` and ``memory_limit`` apply to each chunk, and ``threads``
is 1 by default, since Dask runs chunks side by side.

`label` and `fill` compute each chunk of their input twice rather than hold them all. Persist an input that is costly.
"""

from typing import Any

from omino._fill import fill_options
from omino._input import Axes, CellValue, Input
from omino._label import label_options, needs_areas
from omino._raster import masked_again
from omino._source import Source, unwrap, unwrap_to_fill

try:
    from dask.array import Array
    from dask.delayed import Delayed
except ImportError as error:
    raise ImportError("omino.dask needs Dask: pip install 'omino[dask]'") from error

from omino.dask._graph import Graph, as_dask_array
from omino.dask._job import Job, probe_of

__all__ = ["fill", "label", "measure"]


def label(
    grid: Any,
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
) -> tuple[Array, Array]:
    """As `omino.label`. Returns the labels, in the grid's chunks, and their count as an array of no dimensions.

    Compute the two together, or the grid is summarised once for each.

    Examples
    --------
    >>> import dask, dask.array as da
    >>> grid = da.from_array([[7, 7, 0, 7],
    ...                       [0, 7, 0, 7]], chunks=1)
    >>> labels, count = dask.compute(*omino.dask.label(grid))
    >>> labels
    array([[1, 1, 0, 2],
           [0, 1, 0, 2]], dtype=uint32)
    """
    grid, source = _chunked(grid)
    probe = probe_of(grid, source, nodata, connectivity, threads, memory_limit)
    _require_whole_cells(probe, min_size, max_size)
    options = label_options(probe, background, binary, min_size, max_size, drop_border, wrap)
    job = Job("label", grid.shape, options, probe)
    graph = Graph(grid, job, Job.number)
    return probe.add_band(graph.painted(Job.label, job.label_dtype)), graph.count()


def fill(
    grid: Any,
    *,
    background: CellValue = "auto",
    value: CellValue | None = None,
    max_size: int | str | None = None,
    per_slice: bool = False,
    wrap: Axes = (),
    connectivity: int | None = None,
    nodata: CellValue | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Array:
    """As `omino.fill`. If the grid has several values besides the background, computing it fails without `value`.

    Examples
    --------
    >>> import dask.array as da
    >>> grid = da.from_array([[1, 1, 1, 0],
    ...                       [1, 0, 1, 0],
    ...                       [1, 1, 1, 0]], chunks=2)
    >>> omino.dask.fill(grid).compute()[1]
    array([1, 1, 1, 0])
    """
    cells, source, is_unmasked = unwrap_to_fill(grid, background, threads, memory_limit)
    grid = as_dask_array(cells)
    probe = probe_of(grid, source, nodata, connectivity, threads, memory_limit)
    options = fill_options(probe, background, value, max_size, per_slice, wrap)
    job = Job("fill", grid.shape, options, probe)
    filled = Graph(grid, job, Job.number).painted(Job.fill, None)
    if is_unmasked and source is not None:
        filled = filled.map_blocks(masked_again, source.nodata)
    return probe.add_band(filled)


def measure(
    grid: Any,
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
) -> Delayed:
    """As `omino.measure`, delayed. It reads the grid once, and the whole table has to fit on one worker.

    Examples
    --------
    >>> import dask.array as da
    >>> grid = da.from_array([[7, 7, 0, 7],
    ...                       [0, 7, 0, 7]], chunks=1)
    >>> omino.dask.measure(grid).compute()["size"]
    array([3, 2])
    """
    grid, source = _chunked(grid)
    probe = probe_of(grid, source, nodata, connectivity, threads, memory_limit)
    _require_whole_cells(probe, min_size, max_size)
    options = label_options(probe, background, binary, min_size, max_size, drop_border, wrap)
    job = Job("measure", grid.shape, options, probe)
    return Graph(grid, job, Job.table).merged()


def _chunked(grid: Any) -> tuple[Array, Source | None]:
    cells, source = unwrap(grid)
    return as_dask_array(cells), source


def _require_whole_cells(probe: Input, min_size: Any, max_size: Any) -> None:
    if needs_areas(probe, min_size, max_size):
        raise ValueError("cells differ in area on this map, so in chunks a size must be a number of cells")
