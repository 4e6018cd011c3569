"""`omino count` and `omino shapes` as whole processes, against the counting baselines and Graphillion."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import graphillion
import numpy as np
from scipy import ndimage

from contestants import Absent, Call, Process, baseline
from grids import Mask
from harness import THREADS, Bench, Case, Group, Peer, omino_binary

BASELINES = Group("against the baselines", 1.6)
# The side of `seats`, the size, the least number of S, the baseline that suits the case, and its count.
QUOTAS = [
    (500, 10, 5, "count_sliced", 5615878495),
    (100, 13, 7, "count_sliced", 8733084036),
    (10, 30, 16, "count_frontier", 5265426063152700),
    (11, 28, 15, "count_frontier", 1016727877503700),
]
# What count_frontier loses of the 10x10 case when one of these cells is blocked.
HOLDING = {(0, 0): 277697577918496, (2, 7): 1296977255617396, (4, 4): 3037026905476065, (9, 3): 570757802211889}
# By side. 13 is from OEIS A059525, and the others are count_replay's.
ANY_SIZE = {
    13: 2119097214294718323017954923662829194285541981,
    14: 56100027926573374915979356524922973678181087967430357,
    16: 1953505068364016935521546823188054705502107278263814058153337479281650,
}
# From OEIS A286139, and from A001168, A000988 and A000105.
KINGS_10 = 200665409586497566263900755703
SHAPES_16 = {"fixed": 104592937, "one-sided": 26152418, "free": 13079255}
BLANK_10_SIZE_30 = 16876444387297404
SAMPLES = 100_000


def cases(bench: Bench) -> Iterator[Case]:
    for side, size, least, program, count in QUOTAS:
        file = save(bench, f"seats{side}", seats(side))
        # 64-bit counters hold these answers, and are count_frontier's fastest.
        peer = counter(program, file, str(size), "4", f"S+{least}", "u64")
        ours = command("count", file, f"--size={size}", f"--at-least=S={least}")
        yield Case(f"{side}x{side}, k={size}, {least} S", count, ours, [peer], 1, groups=[BASELINES])

    replay = counter("count_replay", save(bench, "blank14", np.ones((14, 14), bool)), "0", "4")
    yield Case("14x14, any size", ANY_SIZE[14], command("count", "--blank=14x14"), [replay], 1, groups=[BASELINES])
    yield Case("16x16, any size", ANY_SIZE[16], command("count", "--blank=16x16"), target_bytes=2_500_000_000)

    peer = Peer("Graphillion", Call(partial(by_graphillion, 10, 30)), 300)
    yield Case("10x10 blank, k=30", BLANK_10_SIZE_30, command("count", "--blank=10x10", "--size=30"), [peer])

    yield from inclusion_and_samples(bench)

    yield Case("13x13, any size", ANY_SIZE[13], command("count", "--blank=13x13"))
    yield Case("10x10 with diagonals, any size", KINGS_10, command("count", "--blank=10x10", "--connectivity=8"))
    for symmetry, count in SHAPES_16.items():
        yield Case(f"{symmetry} shapes of 16 cells", count, command("shapes", "16", "--count", "--symmetry", symmetry))


def inclusion_and_samples(bench: Bench) -> Iterator[Case]:
    side, size, least, _, count = QUOTAS[2]
    is_s = seats(side)
    options = [save(bench, f"seats{side}", is_s), f"--size={size}", f"--at-least=S={least}"]

    def read_inclusion(output: str) -> object:
        holding = [list(map(int, row)) for row in json.loads(output)["inclusion"]]
        return sum(map(sum, holding)), {(row, col): holding[row][col] for row, col in HOLDING}

    def read_samples(output: str) -> object:
        """How many are regions of the case, and the cells whose share is over five standard errors from the truth."""
        masks = np.zeros((SAMPLES, side, side), bool)
        for mask, sample in zip(masks, output.splitlines(), strict=True):
            mask[tuple(np.transpose(json.loads(sample)["cells"]))] = True
        right = sum(mask.sum() == size and mask[is_s].sum() >= least and ndimage.label(mask)[1] == 1 for mask in masks)
        shares = {cell: regions / count for cell, regions in HOLDING.items()}
        drawn = masks.mean(axis=0)
        return right, [
            cell for cell, p in shares.items() if abs(drawn[cell] - p) > 5 * math.sqrt(p * (1 - p) / SAMPLES)
        ]

    name = f"of {side}x{side}, k={size}, {least} S"
    ours = command("count", *options, "--inclusion", read=read_inclusion)
    yield Case(f"inclusion counts {name}", (size * count, HOLDING), ours, target_bytes=10**9)
    ours = command("count", *options, f"--sample={SAMPLES}", "--seed=0", read=read_samples)
    yield Case(f"{SAMPLES:,} samples {name}", (SAMPLES, []), ours, target_bytes=10**9)


def seats(side: int) -> Mask:
    """True for S, in about half of the cells."""
    return np.random.default_rng(0).random((side, side)) < 0.5


def save(bench: Bench, name: str, is_s: Mask) -> Path:
    path = bench.scratch / f"{name}.txt"
    np.savetxt(path, np.where(is_s, "S", "Y"), "%s", delimiter="")
    return path


def read_count(output: str) -> int:
    return int(json.loads(output)["count"])


def command(*args: str | Path, read: Callable[[str], object] = read_count) -> Process:
    return Process([omino_binary(), *args, "--json", "--quiet", f"--threads={THREADS}"], read=read)


def counter(name: str, *args: str | Path) -> Peer:
    """A baseline. The first word that it prints is its count."""
    program = baseline(name, *args)
    return Peer(
        name, program if isinstance(program, Absent) else replace(program, read=lambda out: int(out.split()[0]))
    )


def by_graphillion(side: int, size: int) -> int:
    """The fastest recipe found: `weighted_induced_graphs` takes several times as long."""
    cells = list(np.ndindex(side, side))
    edges = [((row, col), near) for row, col in cells for near in ((row, col + 1), (row + 1, col)) if max(near) < side]
    graphillion.GraphSet.omp_set_num_threads(THREADS)
    # Under its default order of edges, Graphillion 2.1 miscounts.
    graphillion.Universe.set_universe(edges, traversal="as-is")
    return int(graphillion.GraphSet.induced_graphs().to_vertexsetset().graph_size(size).len())
