"""What runs on the workers: summarise each chunk, merge the summaries, paint each chunk."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._fill import still_masked
from omino._input import CellValue, Input
from omino._label import label_dtype
from omino._source import Source

Corner: TypeAlias = tuple[int, ...]


class Numbering(NamedTuple):
    """What the chunks need to know of each other. Chunk `i` has `labels[starts[i]:starts[i + 1]]`."""

    labels: NDArray[np.uint64]
    starts: NDArray[np.uint64]
    regions: int
    wall: int

    def share(self, chunk: int) -> NDArray[np.uint64]:
        # The copy is aligned, which an array from another process need not be.
        return self.labels[self.starts[chunk] : self.starts[chunk + 1]].copy()


def probe_of(
    grid: Any,
    source: Source | None,
    nodata: CellValue | None,
    connectivity: int | None,
    threads: int | None,
    memory_limit: int | None,
) -> Input:
    """A grid like this one but without cells, on which options can be checked at once."""
    if grid.dtype.kind not in "biuf":
        raise TypeError(f"a Dask array's cells must be bool, integers or floats, got {grid.dtype}")
    if not 2 <= grid.ndim <= 3:
        raise ValueError(f"a grid has 2 or 3 dimensions, got {grid.ndim} (shape {grid.shape})")
    cells = np.zeros((0,) * grid.ndim, grid.dtype)
    return Input(cells, nodata, connectivity, 1 if threads is None else threads, memory_limit, source=source)


@dataclass(frozen=True)
class Job:
    """An operation on a whole grid of this shape. It is small, since every task carries it."""

    operation: Literal["label", "measure", "fill"]
    shape: tuple[int, ...]
    options: dict[str, Any]
    probe: Input

    def __post_init__(self) -> None:
        # Summarising no cells checks the options now, rather than on a worker.
        _native.summarise_chunk(self, self.probe, (0,) * len(self.shape))

    @property
    def label_dtype(self) -> np.dtype[Any]:
        return label_dtype(math.prod(self.shape))

    def summarise(self, chunk: Any, corner: Corner) -> bytes:
        return _native.summarise_chunk(self, self._input(chunk), corner)

    def number(self, summaries: list[bytes]) -> Numbering:
        return Numbering(*_native.merge_numbering(self, summaries))

    def table(self, summaries: list[bytes]) -> dict[str, NDArray[Any]]:
        return _native.merge_table(self, summaries, self.probe.restore)

    def label(self, chunk: Any, corner: Corner, numbering: Numbering, index: int) -> NDArray[Any]:
        is_wide = self.label_dtype.itemsize == 8
        return _native.label_chunk(self, self._input(chunk), corner, numbering.share(index), is_wide)

    def fill(self, chunk: Any, corner: Corner, numbering: Numbering, index: int) -> NDArray[Any]:
        source = self._input(chunk)
        filled = np.empty(source.cells.shape, source.cells.dtype)
        share = numbering.share(index)
        unmasked = _native.fill_chunk(self, source, corner, share, numbering.wall, self.options["voids"], filled)
        filled = source.restore(filled)
        if isinstance(chunk, np.ma.MaskedArray):
            return np.ma.MaskedArray(filled, still_masked(chunk, unmasked).copy(), fill_value=chunk.fill_value)
        return filled

    def _input(self, chunk: Any) -> Input:
        probe = self.probe
        source = Input(chunk, probe.nodata, probe.connectivity, probe.threads, probe.memory_limit, source=probe.source)
        if source.cells.dtype != probe.cells.dtype:
            raise TypeError(f"the Dask array says that it holds {probe.dtype}, but a chunk holds {source.dtype}")
        source.prepare_bools(self.options["background"])
        return source
