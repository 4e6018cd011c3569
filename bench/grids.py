"""The named grids that suites race on. Generated ones come from fixed seeds."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import skimage.data
import skimage.filters
import tifffile
from matplotlib.cbook import get_sample_data
from numpy.random import default_rng
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from contestants import Absent
from harness import ROOT

Grid = NDArray[Any]
Mask = NDArray[np.bool_]

IMAGE = (4096, 4096)
VOLUME = (256, 256, 256)
BOARD = (500, 500)
CACHE = ROOT / "target" / "bench"


def cached(key: str, make: Callable[[], Grid]) -> Grid:
    """What `make` gives, kept on disk under `key`."""
    path = CACHE / f"{key}.npy"
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.npy")
        np.save(draft, np.ascontiguousarray(make()))
        draft.replace(path)
    return np.asarray(np.load(path))


def digest(grid: Grid) -> str:
    """A key for what is worked out from this grid."""
    return hashlib.sha256(f"{grid.shape}{grid.dtype}".encode() + grid.tobytes()).hexdigest()[:16]


def mask(name: str) -> Mask:
    """The mask of that name in `MASKS`, made again when this file changes."""
    return cached(f"{name}-{digest(np.fromfile(__file__, np.uint8))}", MASKS[name])


def weights(name: str) -> NDArray[np.int16]:
    """The grid of that name in `WEIGHTS`."""
    return WEIGHTS[name]().astype(np.int16)


def real(file: str) -> Grid | Absent:
    """The cells of the TIFF that `real_file` finds."""
    path = real_file(file)
    return path if isinstance(path, Absent) else tifffile.imread(path)


def real_file(file: str) -> Path | Absent:
    """A file of the folder that OMINO_TEST_DATA names."""
    folder = os.environ.get("OMINO_TEST_DATA")
    if not folder:
        return Absent("OMINO_TEST_DATA is unset")
    path = Path(folder, file)
    return path if path.is_file() else Absent("not in OMINO_TEST_DATA")


def tiled(grid: Grid, shape: tuple[int, ...] = IMAGE) -> Grid:
    """Copies of the grid side by side, cut off at `shape`."""
    return grid[np.ix_(*(np.arange(want) % have for want, have in zip(shape, grid.shape, strict=True)))]


def elevation() -> Grid:
    """The Jacksboro fault, from Matplotlib's sample data."""
    archive: Any = get_sample_data("jacksboro_fault_dem.npz")
    return np.asarray(archive["elevation"])


def noise(shape: tuple[int, ...], percent: int) -> Mask:
    return default_rng(0).random(shape, np.float32) < percent / 100


def checker(shape: tuple[int, ...]) -> Mask:
    """True at the origin."""
    return tiled(np.indices((2,) * len(shape)).sum(axis=0) % 2 == 0, shape)


def blobs(shape: tuple[int, ...], blur: int, low: float, high: float) -> Mask:
    """A band of levels of smooth noise, which makes rings and shells."""
    levels = gaussian_filter(default_rng(0).standard_normal(shape, np.float32), blur, truncate=3)
    levels /= levels.std()
    return np.asarray((low < levels) & (levels < high))


def spiral(side: int) -> Mask:
    """One wall that winds inwards, and so one corridor of half the cells."""
    wall = np.zeros((side, side), bool)
    for near in range(0, side // 2 - 2, 2):
        ring = wall[near : side - near, near : side - near]
        ring[[0, -1]] = ring[:, [0, -1]] = True
        ring[1, 0] = False
        wall[near, max(near - 1, 0)] = True
    return wall


def coins() -> Mask:
    photo = skimage.data.coins()
    return tiled(photo > skimage.filters.threshold_otsu(photo))


def page() -> Mask:
    scan = skimage.data.page()
    return tiled(scan < skimage.filters.threshold_sauvola(scan, window_size=25))


def uplands() -> Mask:
    heights = elevation()
    return tiled(heights > np.median(heights))


def hills(shape: tuple[int, int] = BOARD) -> Grid:
    """Smooth relief with rough ground."""
    relief = gaussian_filter(default_rng(2).normal(size=shape), 12)
    return np.asarray(np.rint(500 + 120 * relief / relief.std() + default_rng(3).normal(0, 40, shape)))


REAL_2D: dict[str, Callable[[], Mask]] = {
    "blobs": partial(blobs, IMAGE, 24, 0.3, 1.5),
    "coins": coins,
    "page": page,
    "dem": uplands,
}
HARD_2D: dict[str, Callable[[], Mask]] = {
    **{f"noise{percent}": partial(noise, IMAGE, percent) for percent in (10, 41, 50, 90)},
    "spiral": partial(spiral, IMAGE[0]),
    "checker": partial(checker, IMAGE),
}
VOLUMES: dict[str, Callable[[], Mask]] = {
    "blobs3d": partial(blobs, VOLUME, 5, 0.6, 1.6),
    **{f"noise{percent}_3d": partial(noise, VOLUME, percent) for percent in (10, 41, 69, 90)},
    "checker3d": partial(checker, VOLUME),
}
MASKS = REAL_2D | HARD_2D | VOLUMES

WEIGHTS: dict[str, Callable[[], Grid]] = {
    "dem": elevation,
    "smooth": hills,
    "smooth4000": partial(hills, (4000, 4000)),
    "rand20": lambda: default_rng(8).integers(1, 1001, (20, 20)),
    "rand50": lambda: default_rng(9).integers(1, 1001, (50, 50)),
    "rand500": lambda: default_rng(1).integers(1, 1001, BOARD),
    "spikes": lambda: np.where(default_rng(4).random(BOARD) < 0.02, default_rng(5).integers(500, 1001, BOARD), 1),
    "bin20": lambda: default_rng(7).random(BOARD) < 0.2,
    "bin50": lambda: default_rng(6).random(BOARD) < 0.5,
    "checker": lambda: ~checker(BOARD),
}
