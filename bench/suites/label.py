"""`omino.label` on large masks."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
from scipy import ndimage

import grids
import omino
from contestants import Call
from grids import Grid, Mask
from harness import THREADS, Bench, Case, Group, Peer
from labels import CC3D_MODES, cc3d_labels, connectivities, partition

# The most time on a real mask, in times that of widening it.
MOST_WIDENINGS = 1.25
HELPERS = ThreadPoolExecutor(THREADS - 1)


def cases(bench: Bench) -> Iterator[Case]:
    cv2.setNumThreads(THREADS)
    for kind in ("face", "full"):
        for name in grids.MASKS:
            if bench.wants(title := f"{name}, {kind}"):
                yield case(title, grids.mask(name), kind, name in grids.REAL_2D)


def case(name: str, mask: Mask, kind: str, is_real: bool) -> Case:
    neighbours, rank = connectivities(mask.ndim)[kind]
    scipy = partial(ndimage.label, mask, ndimage.generate_binary_structure(mask.ndim, rank))
    labels, count = scipy()
    peers = [Peer("SciPy", Call(scipy))]
    for peer, binary in CC3D_MODES.items():
        peers.append(Peer(peer, partition(partial(cc3d_labels, neighbours, binary, mask), labels), expected=labels))
    if mask.ndim == 2:
        opencv = partial(cv2.connectedComponents, mask.view(np.uint8), connectivity=neighbours)
        peers.append(Peer("OpenCV", partition(lambda: opencv()[1], labels), expected=labels))
    most = 1 / MOST_WIDENINGS if is_real else None
    peers.append(Peer("widening", Call(partial(widened, mask)), most, expected=mask, floor=True))
    ours = Call(partial(omino.label, mask, connectivity=neighbours, threads=THREADS))
    return Case(name, (labels, count), ours, peers, 1.5, groups=[Group(f"{kind} connectivity", 4)])


def widened(mask: Mask) -> Grid:
    """A new array of 32-bit cells, written on as many threads as omino has."""
    wide = np.empty(mask.shape, np.uint32)
    own, *others = zip(np.array_split(wide, THREADS), np.array_split(mask, THREADS), strict=True)
    copies = [HELPERS.submit(np.copyto, *part) for part in others]
    np.copyto(*own)
    for copy in copies:
        copy.result()
    return wide
