"""`omino best --shape-index` against the `compact_boxes` baseline, on a very large raster, and for several sites.

omino is timed as a whole process. The baseline reads only text, so the time that it takes over that is left out.
"""

import json
import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import tifffile
from scipy.ndimage import gaussian_filter

import grids
from contestants import Absent, Process, Trial, baseline
from grids import Grid
from harness import ROOT, Bench, Case, ensure
from regions import (
    ROUNDS,
    Region,
    Run,
    baseline_run,
    best_command,
    check_against_known,
    check_distances,
    check_region,
    gap,
    median_times,
    percent,
)
from table import duration, goal, heading, line, megabytes, times, verdict

BASELINE_NODATA = -(2**31)
# Below this, the difference between two runs of the baseline is noise.
LEAST_SECONDS = 0.001
PROOF_SECONDS = 30
MEAN_TARGET = 2
EQUAL_SECONDS = 10
GAP_AIM = 0.001

SHAPE_INDEX = 1.2
SCORED_RASTERS = ["frederick_scores.tif", "zion_scores.tif"]
HECTARE = 10_000
PARCEL_HECTARES = 1000
PARCEL_GAP = 0.005
# The baseline cannot stop at a gap. Its time limit is doubled from this until it gets there, and then bisected.
FIRST_LIMIT_SECONDS = 0.02
BISECTIONS = 4

SITES = 5
SITE_HECTARES = 100
SITE_METRES_APART = 1000
SITE_GAP = 0.001

LARGE = (10_000, 10_000)
LARGE_SIZES = [1000, 10_000]
LARGE_GAP = 0.005
LARGE_MEMORY_IN_RASTERS = 2


@dataclass(frozen=True)
class Known:
    """A case of compact_cases.json: some region reaches `found`, and none beats `bound`."""

    grid: str
    size: int
    shape_index: float
    max_perimeter: int
    found: int
    bound: int

    @property
    def name(self) -> str:
        return f"{self.grid}, k={self.size}, index {self.shape_index}"

    @property
    def is_solved(self) -> bool:
        return self.found == self.bound


@dataclass(frozen=True)
class Input:
    """A grid of integers, as a file for omino and as text for the baseline."""

    cells: Grid
    nodata: int
    file: Path
    text: Path


def known_cases(bench: Bench) -> list[Known]:
    known = [Known(**case) for case in json.loads((ROOT / "bench" / "compact_cases.json").read_text())]
    return [case for case in known if bench.wants(case.name)]


def cases(bench: Bench) -> Iterator[Case]:
    """Those with a known optimum, each to its proof."""
    for case in known_cases(bench):
        if case.is_solved and not isinstance(source := prepare(bench, case.grid), Absent):
            process = command(source, case, PROOF_SECONDS)
            yield Case(case.name, case.found, replace(process, read=lambda out: json.loads(out)["regions"][0]["bound"]))


def report(bench: Bench) -> Iterator[str]:
    known = known_cases(bench)
    yield from to_a_proof(bench, [case for case in known if case.is_solved])
    yield ""
    yield from in_equal_time(bench, [case for case in known if not case.is_solved])
    yield ""

    rows: dict[str, Callable[[str], list[str]]] = {}
    for raster in SCORED_RASTERS:
        rows[f"{raster}, {PARCEL_HECTARES} ha to a gap of {PARCEL_GAP:.1%}"] = partial(to_a_gap, bench, raster)
    for raster in SCORED_RASTERS:
        rows[f"{raster}, {SITES} sites of {SITE_HECTARES} ha"] = partial(several_sites, raster)
    for size in LARGE_SIZES:
        rows[f"{LARGE[0]}x{LARGE[1]}, k={size}"] = partial(large_raster, bench, size)
    yield from heading(f"At index {SHAPE_INDEX}", "omino", "Beside", "Target")
    for name in filter(bench.wants, rows):
        yield line(name, *rows[name](name))


def to_a_proof(bench: Bench, solved: list[Known]) -> Iterator[str]:
    yield from heading("Proven by the baseline", "Sum", "omino", "Baseline", "Ratio", "Target")
    ratios = []
    for case in solved:
        source = prepare(bench, case.grid)
        if isinstance(source, Absent):
            yield line(case.name, "", f"not run: {source.reason}", "", "", "")
            continue
        ours = run_omino(source, case, PROOF_SECONDS)
        peer = run_baseline(source, case.size, case.max_perimeter, PROOF_SECONDS)
        if isinstance(peer, Absent):
            [our_time] = median_times(ours)
            figures = [f"not run: {peer.reason}", ""]
        else:
            our_time, peer_time = median_times(ours, peer)
            peer_time = less_reading(source, peer_time)
            figures = [duration(peer_time) + shortfall(peer), ""]
            if ours.proven and peer.proven:
                ratios.append(peer_time / our_time)
                figures[-1] = times(ratios[-1])
        aim = f"proof{verdict(ours.proven)}"
        yield line(case.name, f"{ours.sum:,}", duration(our_time) + shortfall(ours), *figures, aim)
    if ratios:
        mean = statistics.geometric_mean(ratios)
        aim = goal(MEAN_TARGET, mean if not bench.only and len(ratios) == len(solved) else None)
        yield line(f"**Geometric mean** ({len(ratios)} of {len(solved)})", "", "", "", times(mean), aim)


def shortfall(run: Run) -> str:
    return "" if run.proven else f" (gap {percent(run.gap)})"


def in_equal_time(bench: Bench, unsolved: list[Known]) -> Iterator[str]:
    yield from heading(f"The rest, in {EQUAL_SECONDS} s", "omino", "Gap", "Time", "Baseline", "Gap", "Time", "Target")
    for case in unsolved:
        source = prepare(bench, case.grid)
        if isinstance(source, Absent):
            yield line(case.name, f"not run: {source.reason}", *[""] * 6)
            continue
        ours = run_omino(source, case, EQUAL_SECONDS)
        peer = run_baseline(source, case.size, case.max_perimeter, EQUAL_SECONDS)
        if isinstance(peer, Absent):
            theirs = [f"not run: {peer.reason}", "", ""]
        else:
            check_against_known(case.name, {"sum": ours.sum, "bound": ours.bound}, peer.sum, peer.bound)
            theirs = replace(peer, seconds=less_reading(source, peer.seconds)).figures()
        aims = [
            f"sum no lower{verdict(None if isinstance(peer, Absent) else ours.sum >= peer.sum)}",
            f"gap no wider{verdict(None if isinstance(peer, Absent) else ours.gap <= peer.gap)}",
            f"further aim: gap {GAP_AIM:.1%}{verdict(ours.gap < GAP_AIM)}",
        ]
        yield line(case.name, *ours.figures(), *theirs, "; ".join(aims))


def to_a_gap(bench: Bench, raster: str, name: str) -> list[str]:
    file = grids.real_file(raster)
    if isinstance(file, Absent):
        return [f"not run: {file.reason}", "", ""]
    source = write_input(bench, raster, *read_integers(file))
    size = cells_in(PARCEL_HECTARES, file)
    process = best_command(file, f"--area={PARCEL_HECTARES}ha", f"--shape-index={SHAPE_INDEX}", f"--gap={PARCEL_GAP}")
    ours, region = first_region(process)
    check_compact(name, source.cells, source.nodata, size, max_perimeter(size), region)
    [our_time] = median_times(ours)
    figures = f"{ours.sum:,} (gap {percent(ours.gap)}) in {duration(our_time)}"

    peer = baseline_to_gap(source, size)
    if isinstance(peer, Absent):
        return [figures, f"baseline not run: {peer.reason}", goal(1, None)]
    check_against_known(name, region, peer.sum, peer.bound)
    peer_time = less_reading(source, peer.seconds)
    ratio = peer_time / our_time
    beside = f"baseline {peer.sum:,} (gap {percent(peer.gap)}) in {duration(peer_time)}: {times(ratio)}"
    return [figures, beside, goal(1, ratio if ours.gap <= PARCEL_GAP else 0)]


def baseline_to_gap(source: Input, size: int) -> Run | Absent:
    """The quickest run that was seen to reach PARCEL_GAP, or else the longest that was tried."""
    attempt = partial(run_baseline, source, size, max_perimeter(size))
    too_short = 0.0
    enough = FIRST_LIMIT_SECONDS
    while isinstance(quickest := attempt(enough), Run) and not is_within_gap(quickest) and enough < PROOF_SECONDS:
        too_short = enough
        enough *= 2
    if isinstance(quickest, Absent) or not is_within_gap(quickest):
        return quickest
    for _ in range(BISECTIONS):
        middle = (too_short + enough) / 2
        run = attempt(middle)
        if isinstance(run, Run) and is_within_gap(run):
            enough = middle
            quickest = run if run.seconds < quickest.seconds else quickest
        else:
            too_short = middle
    return quickest


def is_within_gap(run: Run) -> bool:
    # A very short run of the baseline may have no region.
    return run.sum is not None and run.gap <= PARCEL_GAP


def several_sites(raster: str, name: str) -> list[str]:
    file = grids.real_file(raster)
    if isinstance(file, Absent):
        return [f"not run: {file.reason}", "", ""]
    options = [f"--area={SITE_HECTARES}ha", f"--top={SITES}", f"--min-distance={SITE_METRES_APART}m"]
    trial = best_command(file, f"--shape-index={SHAPE_INDEX}", *options).trial()
    sites = regions_of(trial)

    cells, nodata = read_integers(file)
    size = cells_in(SITE_HECTARES, file)
    ensure(name, len(sites) == SITES, f"{len(sites)} sites for {SITES}")
    for site in sites:
        check_compact(name, cells, nodata, size, max_perimeter(size), site)
    check_distances(name, sites, cell_sides(file), SITE_METRES_APART)
    bounds = [site["bound"] for site in sites]
    ensure(name, bounds == sorted(bounds, reverse=True), f"a later site has a looser bound: {bounds}")

    gaps = [gap(site["score"], site["bound"]) for site in sites]
    figures = ", ".join(f"{site['sum']:,} ({state(site)})" for site in sites)
    return [f"{figures} in {duration(trial.seconds)}", "", f"gaps {SITE_GAP:.1%}{verdict(max(gaps) <= SITE_GAP)}"]


def large_raster(bench: Bench, size: int, name: str) -> list[str]:
    cells = grids.cached("clouded-hills-10000", clouded_hills)
    file = bench.scratch / "large.tif"
    if not file.exists():
        tifffile.imwrite(file, cells)
    trial = best_command(file, f"--size={size}", f"--shape-index={SHAPE_INDEX}").trial()
    [region] = regions_of(trial)
    check_compact(name, cells, math.nan, size, max_perimeter(size), region)

    peak = trial.peak_bytes
    most_bytes = LARGE_MEMORY_IN_RASTERS * cells.nbytes
    memory = "" if peak is None else f", {megabytes(peak)}"
    aims = [
        f"gap {LARGE_GAP:.1%}{verdict(gap(region['score'], region['bound']) <= LARGE_GAP)}",
        f"at most {megabytes(most_bytes)}{verdict(None if peak is None else peak <= most_bytes)}",
    ]
    figures = f"{region['sum']:,.0f} ({state(region)}) in {duration(trial.seconds)}{memory}"
    return [figures, f"the raster takes {megabytes(cells.nbytes)}", "; ".join(aims)]


def clouded_hills() -> Grid:
    """Smooth relief with rough ground, as float32. Clouds hide 5% of it, and one cell in 10,000 is lost."""
    random = np.random.default_rng(0)
    relief = gaussian_filter(random.standard_normal(LARGE, np.float32), 24, truncate=3)
    relief /= relief.std()
    cells = np.asarray(500 + 120 * relief + 40 * random.standard_normal(LARGE, np.float32), np.float32)
    cells[relief[::-1, ::-1] > 1.645] = np.nan
    cells.flat[random.integers(cells.size, size=cells.size // 10_000)] = np.nan
    return cells


def state(region: Region) -> str:
    return "proven" if region["proven"] else f"gap {percent(gap(region['score'], region['bound']))}"


def max_perimeter(size: int) -> int:
    return math.floor(Fraction(str(SHAPE_INDEX)) * 2 * math.ceil(2 * math.sqrt(size)))


def cell_sides(file: Path) -> tuple[float, float]:
    with rasterio.open(file) as raster:
        width, height = raster.res
    return height, width


def cells_in(hectares: int, file: Path) -> int:
    return math.ceil(hectares * HECTARE / math.prod(cell_sides(file)))


def read_integers(file: Path) -> tuple[Grid, int]:
    """The cells and their nodata. Floats that are not whole, which the baseline cannot take, become hundredths."""
    with rasterio.open(file) as raster:
        cells = raster.read(1, masked=True)
    if cells.dtype.kind == "f":
        values = cells.astype(np.float64).filled(0)
        scale = 1 if np.array_equal(values, np.rint(values)) else 100
        cells = np.ma.array(np.rint(scale * values).astype(np.int32), mask=cells.mask)
    nodata = int(np.iinfo(cells.dtype).max)
    return cells.filled(nodata), nodata


@cache
def prepare(bench: Bench, grid: str) -> Input | Absent:
    """A grid of `grids.WEIGHTS`, or a real one."""
    if grid in grids.WEIGHTS:
        cells = grids.weights(grid)
        return write_input(bench, grid, cells, int(np.iinfo(cells.dtype).max))
    file = grids.real_file(grid)
    return file if isinstance(file, Absent) else write_input(bench, grid, *read_integers(file))


def write_input(bench: Bench, grid: str, cells: Grid, nodata: int) -> Input:
    source = Input(cells, nodata, bench.scratch / f"{grid}.npy", bench.scratch / f"{grid}.txt")
    np.save(source.file, cells)
    marked = np.where(cells == nodata, BASELINE_NODATA, cells.astype(np.int64))
    np.savetxt(source.text, marked, "%d", header="{} {}".format(*cells.shape), comments="")
    return source


def command(source: Input, case: Known, limit: int) -> Process:
    shape = [f"--size={case.size}", f"--shape-index={case.shape_index}"]
    return best_command(source.file, f"--nodata={source.nodata}", *shape, f"--time-limit={limit}")


def regions_of(trial: Trial) -> list[Region]:
    answer: Any = trial.answer
    return list(answer["regions"])


def first_region(process: Process) -> tuple[Run, Region]:
    trial = process.trial()
    [region] = regions_of(trial)
    return Run(process, trial.seconds, region["sum"], region["bound"], region["proven"]), region


def check_compact(name: str, cells: Grid, nodata: float, size: int, most_sides: int, region: Region) -> None:
    check_region(name, cells, size, region)
    ensure(name, all(cells[row, col] != nodata for row, col in region["cells"]), "a cell is nodata")
    ensure(name, region["perimeter"] <= most_sides, f"perimeter {region['perimeter']} is above {most_sides}")


def run_omino(source: Input, case: Known, limit: int) -> Run:
    run, region = first_region(command(source, case, limit))
    check_compact(case.name, source.cells, source.nodata, case.size, case.max_perimeter, region)
    check_against_known(case.name, region, case.found, case.bound)
    return run


def run_baseline(source: Input, size: int, most_sides: int, limit: float) -> Run | Absent:
    """It gets `limit` seconds once it has read its text."""
    limit += reading_seconds(source.text)
    program = baseline("compact_boxes", source.text, str(size), str(most_sides), str(limit))
    return program if isinstance(program, Absent) else baseline_run(program)


@cache
def reading_seconds(text: Path) -> float:
    # No two cells have a perimeter of 4, which the baseline sees once it has read the grid.
    program = baseline("compact_boxes", text, "2", "4", "0")
    return 0 if isinstance(program, Absent) else statistics.median(program.seconds() for _ in range(ROUNDS))


def less_reading(source: Input, seconds: float) -> float:
    return max(seconds - reading_seconds(source.text), LEAST_SECONDS)
