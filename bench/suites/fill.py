"""`omino.fill` on large masks, against each peer's fastest recipe."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import fill_voids
import numpy as np
from scipy import ndimage

import grids
import omino
from contestants import Absent, Call
from grids import Grid, Mask
from harness import THREADS, Bench, Case, Group, Peer
from labels import CC3D_MODES, cc3d_labels

GENERATED = Group("masks that need no file", 7)
LEAST_RATIO = 1.5
# The most time on a real mask, in times that of one copy.
MOST_COPIES = 1.5
FILES = ["building_mask.tif", "world_mask.tif"]


def cases(bench: Bench) -> Iterator[Case]:
    cv2.setNumThreads(THREADS)
    for name in filter(bench.wants, grids.MASKS):
        yield case(name, grids.mask(name), name in grids.REAL_2D, [GENERATED])
    for file in filter(bench.wants, FILES):
        grid = grids.real(file)
        yield Case(file, None, grid) if isinstance(grid, Absent) else case(file, grids.tiled(grid != 0), True, [])


def case(name: str, mask: Mask, is_real: bool, groups: list[Group]) -> Case:
    recipes: dict[str, Callable[[Mask], Mask]] = {
        "SciPy": partial(by_labels, lambda background: ndimage.label(background)[0]),
        **{
            peer: partial(by_labels, partial(cc3d_labels, 2 * mask.ndim, binary)) for peer, binary in CC3D_MODES.items()
        },
        "fill_voids": fill_voids.fill,
    }
    if mask.ndim == 2:
        recipes["OpenCV flood"] = by_flood
        recipes["OpenCV label"] = partial(by_labels, opencv_labels)
    copy = Peer("one copy", Call(mask.copy), 1 / MOST_COPIES if is_real else None, expected=mask, floor=True)
    return Case(
        name,
        filled_by_scipy(mask),
        Call(partial(omino.fill, mask, threads=THREADS)),
        [*(Peer(peer, Call(partial(recipe, mask))) for peer, recipe in recipes.items()), copy],
        LEAST_RATIO,
        groups=groups,
    )


def filled_by_scipy(mask: Mask) -> Mask:
    return grids.cached(f"filled-{grids.digest(mask)}", lambda: ndimage.binary_fill_holes(mask))


def by_labels(label: Callable[[Mask], Grid], mask: Mask) -> Mask:
    """A frame of background makes the outside one region, which saves a look-up for each cell."""
    inside = (slice(1, -1),) * mask.ndim
    background = np.ones([side + 2 for side in mask.shape], bool)
    np.logical_not(mask, out=background[inside])
    labels = label(background)
    return np.asarray(labels[inside] != labels.flat[0])


def opencv_labels(background: Mask) -> Grid:
    return cv2.connectedComponents(background.view(np.uint8), connectivity=4)[1]


def by_flood(mask: Mask) -> Mask:
    """Floods a frame of background with 2."""
    framed = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    cv2.floodFill(framed, None, (0, 0), 2, flags=4)
    return np.asarray(framed[1:-1, 1:-1] != 2)
