"""Site selection: against a MILP solver, on a real elevation grid, and on a large raster."""

import json
import math
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any

import highspy
import numpy as np
import rasterio
import tifffile
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse
from scipy.ndimage import gaussian_filter

import grids
import omino
from contestants import Absent, Call
from grids import Grid
from harness import THREADS, Bench, Case, ensure
from regions import best_command, check_distances, check_region, gap, percent
from table import duration, goal, heading, line, megabytes, times, verdict

HIGHS_SECONDS = 20
HIGHS_TARGET = 400
# A grid, the side of its top left corner that is used, and the size.
HIGHS_CASES = [
    ("rand20", 10, 10),
    ("rand20", 20, 10),
    ("rand20", 20, 20),
    ("rand50", 50, 10),
    ("dem", 20, 20),
    ("smooth", 20, 20),
    ("spikes", 20, 10),
]
DEM = "spdata_dem.tif"
THREE_SITES = ["--area=5ha", "--top=3", "--min-distance=500m", "--compactness=0.5"]
LARGE = (5000, 5000)
LARGE_SIZE = 10_000
# The default time limit, and the tenth by which it may be passed.
LARGE_SECONDS = 33
LARGE_GAP = 0.01
# With no proof, a search that ends sooner than this has given up.
LARGE_LEAST_SECONDS = 29


def cases(bench: Bench) -> Iterator[Case]:
    for grid_name, side, size in HIGHS_CASES:
        solve = partial(omino.best, corner(grid_name, side), size, threads=THREADS)
        yield Case(highs_case_name(grid_name, side, size), True, Call(solve, attrgetter("proven")))
    if not isinstance(file := grids.real_file(DEM), Absent):
        process = replace(best_command(file, *THREE_SITES), read=lambda out: len(json.loads(out)["regions"]))
        yield Case(f"{DEM}, three 5 ha sites", 3, process)
    if bench.wants(name := f"5000x5000, k={LARGE_SIZE}"):
        process = best_command(large_file(bench, "smooth")[1], f"--size={LARGE_SIZE}")
        yield Case(name, LARGE_SIZE, replace(process, read=lambda out: len(json.loads(out)["regions"][0]["cells"])))


def report(bench: Bench) -> Iterator[str]:
    rows: dict[str, Callable[[str], list[str]]] = {
        **{highs_case_name(*case): partial(against_highs, *case) for case in HIGHS_CASES},
        f"{DEM}, three 5 ha sites": partial(three_sites, bench),
        "5000x5000, k=10000, default limits": partial(large_raster, bench, "smooth", 3 * 10**9, []),
        "5000x5000, k=10000, memory limit 1GiB": partial(large_raster, bench, "smooth", 2**30, ["--memory-limit=1GiB"]),
        "5000x5000, k=10000, smooth with noise": partial(large_raster, bench, "noisy", 3 * 10**9, []),
        "5000x5000, k=10000, plain noise": partial(large_raster, bench, "noise", 3 * 10**9, []),
    }
    yield from heading("Case", "omino", "Beside", "Target")
    for name in filter(bench.wants, rows):
        yield line(name, *rows[name](name))


def highs_case_name(grid_name: str, side: int, size: int) -> str:
    return f"{grid_name}, {side}x{side}, k={size}, against HiGHS"


def corner(grid_name: str, side: int) -> Grid:
    return np.ascontiguousarray(grids.weights(grid_name)[:side, :side])


def flow_model(grid: Grid, size: int) -> highspy.HighsLp:
    """One chosen cell is the root. It supplies a unit to each chosen cell, along arcs between chosen cells.

    The columns are `chosen` and `root` for each cell, then `flow` for each arc.
    """
    index = np.arange(grid.size).reshape(grid.shape)
    near = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    far = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    cell = sparse.identity(grid.size, format="csc")
    leaving = cell[:, np.concatenate([near, far])]
    entering = cell[:, np.concatenate([far, near])]
    cells, arcs = leaving.shape
    every = sparse.csc_matrix(np.ones((1, cells)))
    constraints = [
        ([every, None, None], size, size),
        ([None, every, None], 1, 1),
        ([-cell, cell, None], -math.inf, 0),
        ([-cell, size * cell, entering - leaving], 0, 0),
        # Only chosen cells take flow in, and the root takes none.
        ([(1 - size) * cell, (size - 1) * cell, entering], -math.inf, 0),
    ]
    blocks, lower, upper = zip(*constraints, strict=True)
    heights = [1, 1, cells, cells, cells]
    matrix = sparse.bmat(blocks, format="csc")

    model = highspy.HighsLp()
    model.num_row_, model.num_col_ = matrix.shape
    model.sense_ = highspy.ObjSense.kMaximize
    model.col_cost_ = np.concatenate([grid.ravel(), np.zeros(cells + arcs)])
    model.col_lower_ = np.zeros(2 * cells + arcs)
    model.col_upper_ = np.repeat([1.0, size - 1], [2 * cells, arcs])
    model.row_lower_ = np.repeat(lower, heights)
    model.row_upper_ = np.repeat(upper, heights)
    model.integrality_ = [highspy.HighsVarType.kInteger] * (2 * cells) + [highspy.HighsVarType.kContinuous] * arcs
    model.a_matrix_.start_ = matrix.indptr
    model.a_matrix_.index_ = matrix.indices
    model.a_matrix_.value_ = matrix.data
    return model


def solve_by_highs(grid: Grid, size: int) -> tuple[float, float | None, float]:
    """The time of the solve alone, the best sum if it found a region, and its bound."""
    solver = highspy.Highs()
    # Sums are whole, so a gap under 1 is a proof.
    options = {"threads": THREADS, "time_limit": float(HIGHS_SECONDS), "mip_rel_gap": 0.0, "mip_abs_gap": 0.99}
    for option, value in {"output_flag": False, **options}.items():
        solver.setOptionValue(option, value)
    solver.passModel(flow_model(grid, size))
    start = time.perf_counter()
    solver.run()
    seconds = time.perf_counter() - start
    if (status := solver.getModelStatus()).name not in ("kOptimal", "kTimeLimit"):
        raise RuntimeError(f"HiGHS ended with {status.name}")
    info = solver.getInfo()
    found = info.objective_function_value
    return seconds, round(found) if math.isfinite(found) else None, info.mip_dual_bound


def against_highs(grid_name: str, side: int, size: int, name: str) -> list[str]:
    grid = corner(grid_name, side)
    solve = partial(omino.best, grid, size, threads=THREADS)
    region = solve()
    check_region(name, grid, size, vars(region))
    ensure(name, region.proven, "no proof")
    ours = statistics.median(Call(solve).seconds() for _ in range(9))

    seconds, found, bound = solve_by_highs(grid, size)
    ensure(name, found is None or found <= region.sum, f"HiGHS found {found}")
    ratio = seconds / ours
    if found is not None and bound - found < 1:
        peer = f"HiGHS proves {found:,} in {duration(seconds)}: {times(ratio)}"
    else:
        reached = "no region" if found is None else f"{found:,}"
        peer = f"HiGHS stopped at {duration(seconds)} with {reached}, bound {bound:,.0f}: at least {times(ratio)}"
    return [f"proves {region.sum:,} in {duration(ours)}", peer, goal(HIGHS_TARGET, ratio)]


def best_block(grid: Grid, size: int, edge_cost: float) -> float:
    """The best score of full rows of any width, with the cells left over in one run along any side. NaN is nodata."""
    best = -math.inf
    for turned in (np.rot90(grid, turns) for turns in range(4)):
        for width in range(1, min(size, turned.shape[1]) + 1):
            rows, rest = divmod(size, width)
            if (height := rows + (rest > 0)) > len(turned):
                continue
            windows = sliding_window_view(turned, (height, width))
            sums = windows[:, :, :rows].sum(axis=(2, 3))[..., None]
            if rest:
                sums = sums + sliding_window_view(windows[:, :, rows], rest, axis=2).sum(axis=3)
            best = max(best, np.nanmax(sums, initial=-math.inf) - edge_cost * 2 * (height + width))
    return best


def three_sites(bench: Bench, name: str) -> list[str]:
    file = grids.real_file(DEM)
    if isinstance(file, Absent):
        return [f"not run: {file.reason}", "", ""]
    with rasterio.open(file) as raster:
        grid = raster.read(1, masked=True).astype(np.float64).filled(np.nan)
        sides = raster.res[::-1]
    size = math.ceil(50_000 / math.prod(sides))
    edge_cost = 0.5 * float(np.nanstd(grid))
    tif, outlines, picture = (bench.scratch / f"sites.{kind}" for kind in ("tif", "geojson", "png"))
    trial = best_command(file, *THREE_SITES, "-o", tif, "-o", outlines, "--picture", picture).trial()
    answer: Any = trial.answer
    sites = answer["regions"]

    ensure(name, len(sites) == 3, f"{len(sites)} sites for 3")
    ensure(name, all(path.is_file() for path in (tif, outlines, picture)), "an output is missing")
    ensure(name, math.isclose(answer["edge_cost"], edge_cost, rel_tol=1e-4), f"the edge cost is not {edge_cost}")
    for site in sites:
        check_region(name, grid, size, site, answer["edge_cost"])
    check_distances(name, sites, sides, 500)
    block = best_block(grid, size, answer["edge_cost"])
    rounding = 1e-9 * abs(block)
    ensure(name, sites[0]["bound"] >= block - rounding, f"a block scores {block}, above the bound")

    gaps = [gap(site["score"], site["bound"]) for site in sites]
    scores = ", ".join(f"{site['score']:,.0f} (gap {percent(share)})" for site, share in zip(sites, gaps, strict=True))
    aims = f"gaps 2%{verdict(max(gaps) <= 0.02)}; first no lower{verdict(sites[0]['score'] >= block - rounding)}"
    return [f"{scores} in {duration(trial.seconds)}", f"best block of {size} cells: {block:,.0f}", aims]


def smooth_raster() -> Grid:
    relief = gaussian_filter(np.random.default_rng(0).standard_normal(LARGE, np.float32), 24, truncate=3)
    return np.asarray(500 + 120 * relief / relief.std(), np.float32)


def noisy_raster() -> Grid:
    """The noise has half the standard deviation of the relief."""
    return smooth_raster() + 60 * np.random.default_rng(1).standard_normal(LARGE, np.float32)


def noise_raster() -> Grid:
    return np.random.default_rng(2).integers(0, 1000, LARGE, np.int16)


def large_file(bench: Bench, kind: str) -> tuple[Grid, Path]:
    key, make = {
        "smooth": ("smooth-5000-blur-24", smooth_raster),
        "noisy": ("smooth-5000-blur-24-noise-60", noisy_raster),
        "noise": ("noise-5000", noise_raster),
    }[kind]
    grid = grids.cached(key, make)
    file = bench.scratch / f"{kind}.tif"
    tifffile.imwrite(file, grid)
    return grid, file


def large_raster(bench: Bench, kind: str, most_bytes: int, options: list[str], name: str) -> list[str]:
    grid, file = large_file(bench, kind)
    try:
        trial = best_command(file, f"--size={LARGE_SIZE}", *options).trial()
    except subprocess.CalledProcessError as error:
        return [f"ended with status {error.returncode}", "", f"a region{verdict(False)}"]
    answer: Any = trial.answer
    region = answer["regions"][0]
    peak = trial.peak_bytes
    check_region(name, grid, LARGE_SIZE, region)
    share = gap(region["score"], region["bound"])
    state = "proven" if region["proven"] else f"gap {percent(share)}"
    memory = "" if peak is None else f", {megabytes(peak)}"
    aims = [
        f"gap {LARGE_GAP:.0%}{verdict(share <= LARGE_GAP)}",
        f"a proof or all its time{verdict(region['proven'] or trial.seconds >= LARGE_LEAST_SECONDS)}",
        f"{LARGE_SECONDS} s{verdict(trial.seconds <= LARGE_SECONDS)}",
        f"under {megabytes(most_bytes)}{verdict(None if peak is None else peak < most_bytes)}",
    ]
    return [f"{region['sum']:,.0f} ({state}) in {duration(trial.seconds)}{memory}", "", "; ".join(aims)]
