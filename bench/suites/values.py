"""`label` and `fill` on grids of many values, and on volumes in Fortran order."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from operator import itemgetter

import numpy as np
import skimage.measure
from numpy.random import default_rng
from scipy import ndimage

import grids
import omino
from contestants import Absent, Call
from grids import IMAGE, VOLUME, Grid
from harness import THREADS, Bench, Case, Peer
from labels import cc3d_labels, connectivities, partition
from suites.fill import by_labels, filled_by_scipy

FILES = ["zion_nlcd.tif", "nuclei_labels_2d.tif", "nuclei_labels_3d.tif"]
# Against omino itself on an easier form of the same job.
NO_SLOW_PATH = 0.67

fill = partial(omino.fill, threads=THREADS)
label = partial(omino.label, threads=THREADS)


def cases(bench: Bench) -> Iterator[Case]:
    makers: dict[str, Callable[[str], Case]] = {}
    for file in FILES:
        for kind in ("face", "full"):
            makers[f"label {file}, {kind}"] = partial(on_file, file, partial(labelling, kind=kind))
        makers[f"fill {file}"] = partial(on_file, file, lambda name, grid: filling(name, punctured(grid)))
    for order, kind in product("CF", ("face", "full")):
        makers[f"label the connectome, {order} order, {kind}"] = partial(connectome, order, kind)
    makers["label 1,000 scattered values"] = lambda name: labelling(name, scattered(IMAGE), "face")
    makers["fill 1,000 scattered values, 512x512"] = lambda name: filling(name, scattered((512, 512)))
    makers["fill rings of 1,000 values"] = many_rings
    makers["fill rings of sparse 64-bit values"] = sparse_rings
    for mask in ("blobs3d", "noise41_3d"):
        makers[f"label Fortran {mask}"] = partial(fortran_label, mask)
        makers[f"fill Fortran {mask}"] = partial(fortran_fill, mask)
    return (make(name) for name, make in makers.items() if bench.wants(name))


def on_file(file: str, make: Callable[[str, Grid], Case], name: str) -> Case:
    tile = grids.real(file)
    if isinstance(tile, Absent):
        return Case(name, None, tile)
    grid = grids.tiled(tile, IMAGE if tile.ndim == 2 else VOLUME)
    if file.startswith("nuclei"):
        # Each copy gets its own numbers, or every bounding box would span the grid.
        places = np.ix_(*(np.arange(want) // have for want, have in zip(grid.shape, tile.shape, strict=True)))
        copy = np.ravel_multi_index(places, [place.max() + 1 for place in places])
        grid = np.where(grid, grid + copy * int(tile.max()), 0).astype(tile.dtype)
    return make(name, grid)


def connectome(order: str, kind: str, name: str) -> Case:
    grid = grids.real("connectome_labels.tif")
    if isinstance(grid, Absent):
        return Case(name, None, grid)
    return replace(labelling(name, np.asfortranarray(grid) if order == "F" else grid, kind), target=4)


def punctured(grid: Grid) -> Grid:
    return np.asarray(grid * ~grids.noise(grid.shape, 2))


def scattered(shape: tuple[int, ...]) -> Grid:
    """Patches of 4x4 cells, so that some have holes."""
    patches = default_rng(1).integers(1, 1001, [side // 4 for side in shape], np.uint16)
    return np.asarray(patches.repeat(4, 0).repeat(4, 1) * ~grids.noise(shape, 10))


def labelling(name: str, grid: Grid, kind: str) -> Case:
    neighbours, rank = connectivities(grid.ndim)[kind]
    expected = skimage.measure.label(grid, connectivity=rank)
    ours = Call(partial(label, grid, connectivity=neighbours), itemgetter(0))
    peer = Peer("cc3d", partition(partial(cc3d_labels, neighbours, False, grid), expected))
    return Case(name, expected, ours, [peer], 1.5)


def filling(name: str, grid: Grid) -> Case:
    expected = grids.cached(f"innermost-{grids.digest(grid)}", partial(innermost, grid))
    loop = Call(partial(by_boxes, grid), lambda filled: filled != grid)
    return Case(name, expected, Call(partial(fill, grid)), [Peer("SciPy loop", loop, expected=expected != grid)], 3)


def boxes(grid: Grid) -> Iterator[tuple[int, tuple[slice, ...]]]:
    return ((value, box) for value, box in enumerate(ndimage.find_objects(grid), 1) if box)


def by_boxes(grid: Grid) -> Grid:
    """Changes the right cells, but spends no time on which value is the innermost."""
    filled = grid.copy()
    for value, box in boxes(grid):
        solid = by_labels(lambda others: ndimage.label(others)[0], grid[box] == value)
        filled[box][solid & (grid[box] == 0)] = value
    return filled


def innermost(grid: Grid) -> Grid:
    filled = grid.copy()
    least = np.full(grid.shape, grid.size)
    for value, box in boxes(grid):
        framed, _ = ndimage.label(np.pad(grid[box] != value, 1, constant_values=True))
        sizes = np.bincount(framed.ravel())
        sizes[framed.flat[0]] = grid.size
        size = sizes[framed[(slice(1, -1),) * grid.ndim]]
        wins = (grid[box] == 0) & (size < least[box])
        filled[box][wins] = value
        least[box][wins] = size[wins]
    return filled


def rings(values: Grid) -> tuple[Grid, Grid]:
    """A ring in each 8x8 block, of one of the values at random, and the same filled."""
    solid = np.pad(np.ones((6, 6), bool), 1)
    hole = np.pad(np.ones((4, 4), bool), 2)
    blocks = default_rng(0).choice(values, [side // 8 for side in IMAGE])
    return np.kron(blocks, solid & ~hole), np.kron(blocks, solid)


def rings_against(name: str, values: Grid, easier: str, easier_values: Grid) -> Case:
    grid, filled = rings(values)
    easy, easy_filled = rings(easier_values)
    peer = Peer(f"omino, {easier}", Call(partial(fill, easy)), expected=easy_filled)
    return Case(name, filled, Call(partial(fill, grid)), [peer], NO_SLOW_PATH)


def many_rings(name: str) -> Case:
    values = np.arange(1, 1001, dtype=np.uint16)
    return rings_against(name, values, "10 values", values[:10])


def sparse_rings(name: str) -> Case:
    values = np.arange(1, 1001, dtype=np.uint64)
    return rings_against(name, values * np.uint64(2**54 + 1), "values 1 to 1,000", values)


def fortran(name: str, operation: Callable[[Grid], object], grid: Grid, expected: object) -> Case:
    peer = Peer("omino, C order", Call(partial(operation, grid)))
    return Case(name, expected, Call(partial(operation, np.asfortranarray(grid))), [peer], NO_SLOW_PATH)


def fortran_label(mask: str, name: str) -> Case:
    grid = grids.mask(mask)
    return fortran(name, label, grid, ndimage.label(grid))


def fortran_fill(mask: str, name: str) -> Case:
    grid = grids.mask(mask)
    return fortran(name, fill, grid, filled_by_scipy(grid))
