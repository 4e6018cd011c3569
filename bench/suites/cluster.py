"""`omino.dask.label` on a local cluster: beside dask-image, on a volume larger than memory, and as chunks multiply."""

import logging
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dask.array as da
import dask_image.ndmeasure
import numpy as np
import zarr
from distributed import Client, LocalCluster, get_client, wait
from scipy import ndimage

import grids
import omino.dask
from contestants import Call, peak_resident
from grids import Grid, Mask
from harness import Bench, Case, require
from table import duration, goal, heading, line, megabytes, times, verdict

WORKERS = 2
WORKER_BYTES = 512_000_000
CHUNK = 2048
LEAST_RATIO = 20
MOST_GROWTH = 12
BLOCK = 96
BLOCKS = 11
RACED = ["coins", "page"]


def cases(bench: Bench) -> Iterator[Case]:
    """The same graphs on threads, since two clusters would disturb each other."""
    for name in filter(bench.wants, RACED):
        mask = grids.tiled(grids.mask(name), (4 * CHUNK, 4 * CHUNK))
        for side in (CHUNK, CHUNK // 8):
            chunks = da.from_array(mask, chunks=side)
            yield Case(f"{name}, chunks of {side}", ndimage.label(mask)[1], Call(partial(last_label, chunks)))


def last_label(chunks: da.Array) -> int:
    labels, _ = omino.dask.label(chunks)
    return int(labels.max().compute(scheduler="threads", num_workers=WORKERS))


def report(bench: Bench) -> Iterator[str]:
    warnings.filterwarnings("ignore", "Sending large graph")
    yield from heading("Mask", "omino", "dask-image", "Plain pass", "Ratio", "Target")
    for name in filter(bench.wants, RACED):
        with local_cluster("auto"):
            yield race(name)
    yield ""
    with local_cluster(WORKER_BYTES) as client:
        yield from heading("Zarr to Zarr", "Labels", "Workers' memory", "Time", "Largest worker")
        if bench.wants("zarr"):
            yield zarr_to_zarr(bench, client)
        yield ""
        yield from heading("Ten times the chunks", "Time", "Time for ten times", "Growth", "Target")
        if bench.wants("growth"):
            yield growth(bench)


@contextmanager
def local_cluster(memory_limit: int | str) -> Iterator[Client]:
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    workers = {"n_workers": WORKERS, "threads_per_worker": 1, "memory_limit": memory_limit}
    with LocalCluster(**workers, **loopback, silence_logs=logging.ERROR) as cluster, Client(cluster) as client:
        yield client


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def on_workers(make: Callable[[], da.Array], rounds: int = 1) -> tuple[float, da.Array]:
    """The median time to make an array and leave it on the workers, and that array."""

    def persist() -> da.Array:
        array = make().persist()
        wait(array)
        return array

    def known_tasks() -> int:
        return int(get_client().run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))

    before = known_tasks()
    rounds_so_far = []
    while True:
        seconds, array = timed(persist)
        rounds_so_far.append(seconds)
        if len(rounds_so_far) == rounds:
            return statistics.median(rounds_so_far), array
        # Or the next round would find its result still there.
        del array
        while known_tasks() > before:
            time.sleep(0.01)


def race(name: str) -> str:
    mask = grids.tiled(grids.mask(name), (4 * CHUNK, 4 * CHUNK))
    expected, count = ndimage.label(mask)
    _, chunks = on_workers(lambda: da.from_array(mask, chunks=CHUNK))
    plain, _kept = on_workers(lambda: chunks.astype(np.uint32), 5)
    ours, labels = on_workers(lambda: omino.dask.label(chunks)[0], 5)
    require(name, labels.compute(), expected)
    theirs, labels = on_workers(lambda: dask_image.ndmeasure.label(chunks)[0])
    wrong = "" if labels.max().compute() == count else " (**wrong** count)"
    ratio = theirs / ours
    return line(name, duration(ours), duration(theirs) + wrong, duration(plain), times(ratio), goal(LEAST_RATIO, ratio))


def block() -> Mask:
    cells = grids.blobs((BLOCK,) * 3, 2, 0.8, 9)
    cells[0] = cells[:, 0] = cells[:, :, 0] = False
    return cells


def stored(path: Path, cells: Grid, shape: tuple[int, ...], side: int) -> da.Array:
    """Copies of the block, as a Zarr array in cubes of this side."""

    def part(block_info: Any) -> Grid:
        return cells[np.ix_(*(np.arange(*ends) % BLOCK for ends in block_info[None]["array-location"]))]

    volume = da.map_blocks(part, chunks=da.core.normalize_chunks(side, shape), meta=np.empty((0, 0, 0), cells.dtype))
    volume.to_zarr(path, compute=False).compute(scheduler="threads")
    return da.from_zarr(path)


def zarr_to_zarr(bench: Bench, client: Client) -> str:
    cells = block()
    shape = (BLOCK * BLOCKS,) * 3
    volume = stored(bench.scratch / "mask.zarr", cells, shape, 176)
    target = bench.scratch / "labels.zarr"
    seconds, _ = timed(lambda: omino.dask.label(volume)[0].to_zarr(target))
    peak = max(client.run(peak_resident).values())
    labels = zarr.open_array(target)
    if labels.nbytes < 4 * WORKERS * WORKER_BYTES:
        raise ValueError("the volume is too small to show anything")
    checks = da.from_zarr(target).map_blocks(checker(cells), chunks=(1, 1, 1), dtype=bool)
    require("zarr", checks.all().compute(scheduler="threads"), True)
    name = "x".join(map(str, shape))
    return line(name, megabytes(labels.nbytes), megabytes(WORKERS * WORKER_BYTES), duration(seconds), megabytes(peak))


def checker(cells: Mask) -> Callable[..., Grid]:
    """Compares a chunk with what it must be: each copy of a region is numbered by the rank of its first cell."""
    local, count = ndimage.label(cells)
    firsts = np.unravel_index(np.unique(local, return_index=True)[1][1:], local.shape)
    corners = np.indices((BLOCKS,) * 3)[..., None] * BLOCK
    places = np.ravel_multi_index(tuple(corners[axis] + firsts[axis] for axis in range(3)), (BLOCK * BLOCKS,) * 3)
    numbers = np.zeros((BLOCKS, BLOCKS, BLOCKS, count + 1), np.uint32)
    numbers[..., 1:] = places.argsort(axis=None).argsort().reshape(places.shape) + 1

    def check(labels: Grid, block_info: Any) -> Grid:
        indices = np.ix_(*(np.arange(*ends) for ends in block_info[0]["array-location"]))
        expected = numbers[(*(index // BLOCK for index in indices), local[tuple(index % BLOCK for index in indices)])]
        return np.full((1, 1, 1), np.array_equal(labels, expected))

    return check


def growth(bench: Bench) -> str:
    cells = block()
    seconds = []
    # The first run also starts the workers' imports.
    for depth in (6, 3, 30):
        volume = stored(bench.scratch / f"{depth}.zarr", cells, (64 * depth, 384, 384), 64)
        elapsed, held = timed(lambda volume=volume: da.count_nonzero(omino.dask.label(volume)[0]).compute())
        require("growth", held, depth * 64 // BLOCK * 16 * np.count_nonzero(cells))
        seconds.append(elapsed)
    ratio = seconds[2] / seconds[1]
    target = f"at most {MOST_GROWTH}x{verdict(ratio <= MOST_GROWTH)}"
    return line("108 and 1,080 chunks", *map(duration, seconds[1:]), f"{ratio:.1f}x", target)
