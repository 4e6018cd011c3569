"""`omino best` with budgets, required cells, free sizes and joint sites: on seeded cases and on real data.

OMINO_CASES names the folder of the cases: `plans.py` makes them, `plans.json` has the best that is known of each, and
`plans_milp.py` has a flow model for HiGHS and a check of a region.
"""

import importlib
import json
import math
import os
import statistics
import sys
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from scipy import ndimage

import grids
import omino
from contestants import Absent, Call
from grids import Grid
from harness import THREADS, Bench, Case, ensure
from regions import ONCE_SECONDS, ROUNDS, best_command, percent
from table import duration, goal, heading, line, times, verdict

SECONDS = 10
SCORE_SHORTFALL = 0.001
GAP_AIM = 0.01

HIGHS_LARGEST_SIDE = 15
HIGHS_SECONDS = 30
HIGHS_TARGET = 100

CORRIDOR_SUM = 395_991.5
BUDGET_PERCENTAGES = [2, 10, 30]
SALT_BANDS = [1, 2, 3, 4]
SALT_GAP = 0.003
WASHINGTON_GAP = 0.005
REAL_FILES = [
    "linkage_resistance.tif",
    "linkage_cores.shp",
    "salt_habitat.tif",
    "salt_cost.tif",
    *(f"washington_{layer}.tif" for layer in ("carbon", "cost", "urban", "parks")),
]


@dataclass(frozen=True)
class Known:
    """Some plan scores `found`, and none beats `bound`."""

    name: str
    problem: dict[str, Any]
    found: int
    bound: int

    @property
    def sign(self) -> int:
        return -1 if self.problem.get("minimize") else 1


def known_cases(bench: Bench) -> list[Known] | Absent:
    folder = os.environ.get("OMINO_CASES")
    if not folder:
        return Absent("OMINO_CASES is unset")
    sys.path.append(folder)
    known = []
    for name, figures in json.loads(Path(folder, "plans.json").read_text()).items():
        if bench.wants(name):
            problem = importlib.import_module("plans").case(name)
            ensure(name, problem["values"].sum() == figures["values_total"], "the grid is not that of the figures")
            known.append(Known(name, problem, figures["found"], figures["bound"]))
    return known


def cases(bench: Bench) -> Iterator[Case]:
    """Those with a known optimum, each to its proof."""
    known = known_cases(bench)
    for case in [] if isinstance(known, Absent) else known:
        if case.found == case.bound:
            yield Case(case.name, case.found, Call(partial(solve, case.problem), lambda found: found.bound))


def report(bench: Bench) -> Iterator[str]:
    warnings.simplefilter("ignore", omino.UnprovenWarning)
    known = known_cases(bench)
    if isinstance(known, Absent):
        yield f"The seeded cases were not run: {known.reason}."
    else:
        yield from on_seeded_cases(known)
        yield ""
        small = [case for case in known if len(case.problem["values"]) <= HIGHS_LARGEST_SIDE]
        yield from beside_highs(small, is_whole=not bench.only)
    yield ""
    yield from on_real_data(bench)


def solve(problem: dict[str, Any]) -> Any:
    """A `Region`, or `Sites`."""
    size = range(problem["size"][0], problem["size"][1] + 1) if "size" in problem else "any"
    options = {name: problem[name] for name in ("cost", "budget", "edge_cost", "minimize") if name in problem}
    options |= {"time_limit": SECONDS, "threads": THREADS}
    if "n" in problem:
        return omino.sites(problem["values"], problem["n"], size, min_distance=problem["min_distance"], **options)
    return omino.best(problem["values"], size, require=problem.get("required"), **options)


def checked_run(case: Known) -> tuple[Any, float]:
    """The result, and the seconds that it took. A quick one is timed several times."""
    seconds: list[float] = []
    while len(seconds) < ROUNDS and sum(seconds) < ONCE_SECONDS:
        start = time.perf_counter()
        found = solve(case.problem)
        seconds.append(time.perf_counter() - start)
    labels = sum(number * site.mask() for number, site in enumerate(getattr(found, "regions", [found]), 1))
    score = importlib.import_module("plans_milp").score(case.problem, labels)
    ensure(case.name, found.score == score, f"score {found.score} for {score}")
    ensure(case.name, case.sign * (found.bound - case.found) >= 0, f"bound {found.bound}, but a plan has {case.found}")
    ensure(case.name, case.sign * (case.bound - score) >= 0, f"score {score} beats the known bound {case.bound}")
    ensure(case.name, found.proven == (found.bound == score), "the proof does not agree with the bound")
    return found, statistics.median(seconds)


def gap(score: float, bound: float) -> float:
    return abs(bound - score) / abs(score)


def on_seeded_cases(known: list[Known]) -> Iterator[str]:
    yield from heading(f"In {SECONDS} s", "Score", "Gap", "Time", "Known", "Gap", "Target")
    for case in known:
        found, seconds = checked_run(case)
        ours = gap(found.score, found.bound)
        theirs = gap(case.found, case.bound)
        aims = [f"proof{verdict(found.proven)}"]
        if theirs > 0:
            aims = [
                f"score{verdict(case.sign * (case.found - found.score) <= SCORE_SHORTFALL * abs(case.found))}",
                f"gap no wider{verdict(ours <= theirs)}",
                f"further aim: gap {GAP_AIM:.0%}{verdict(ours <= GAP_AIM)}",
            ]
        figures = [f"{found.score:,}", state(ours), duration(seconds), f"{case.found:,}", state(theirs)]
        yield line(case.name, *figures, "; ".join(aims))


def state(share: float) -> str:
    return percent(share) if share else "proven"


def beside_highs(small: list[Known], is_whole: bool) -> Iterator[str]:
    """Where HiGHS has no proof in time, the ratio is a lower limit. Where omino has none, it counts as 1 at most."""
    yield from heading("To a proof", "omino", "HiGHS", "Ratio", "Target")
    ratios = []
    for case in small:
        found, seconds = checked_run(case)
        peer = importlib.import_module("plans_milp").solve(case.problem, HIGHS_SECONDS)
        is_peer_proven = peer["found"] is not None and peer["found"] == peer["bound"]
        if is_peer_proven and found.proven:
            ensure(case.name, peer["found"] == found.score, f"HiGHS proves {peer['found']}, not {found.score}")
        ratio = peer["seconds"] / seconds
        ratios.append(ratio if found.proven else min(ratio, 1))
        ours = duration(seconds) + ("" if found.proven else ", no proof")
        theirs = duration(peer["seconds"]) + ("" if is_peer_proven else ", no proof")
        yield line(case.name, ours, theirs, times(ratios[-1]), "")
    if ratios:
        mean = statistics.geometric_mean(ratios)
        aim = goal(HIGHS_TARGET, mean if is_whole else None)
        yield line(f"**Geometric mean** ({len(ratios)})", "", "", times(mean), aim)


def on_real_data(bench: Bench) -> Iterator[str]:
    files = {}
    for name in REAL_FILES:
        file = grids.real_file(name)
        if isinstance(file, Absent):
            yield f"The real data was not run: {name}: {file.reason}."
            return
        files[file.stem] = file

    rows = {"linkage, corridor": partial(corridor, files)}
    for share in BUDGET_PERCENTAGES:
        for band in SALT_BANDS:
            layers = Layers(files["salt_habitat"], files["salt_cost"], band=band)
            rows[f"salt, band {band}, budget {share}%"] = partial(reserve, layers, share, SALT_GAP)
    washington = partial(Layers, files["washington_carbon"], files["washington_cost"], files["washington_urban"])
    for share in BUDGET_PERCENTAGES:
        rows[f"washington, budget {share}%"] = partial(reserve, washington(), share, WASHINGTON_GAP)
    with_parks = washington(reachable(files["washington_parks"], washington(), bench.scratch / "parks.npy"))
    too_little, *enough = BUDGET_PERCENTAGES
    rows[f"washington, parks, budget {too_little}%"] = partial(refusal, with_parks, too_little)
    for share in enough:
        rows[f"washington, parks, budget {share}%"] = partial(reserve, with_parks, share, WASHINGTON_GAP)

    yield from heading(f"Real data, in {SECONDS} s", "Sum", "Gap", "Time", "Target")
    for name in filter(bench.wants, rows):
        yield line(name, *rows[name](name))


@dataclass(frozen=True)
class Layers:
    values: Path
    costs: Path
    excluded: Path | None = None
    required: Path | None = None
    band: int = 1

    def usable(self) -> Grid:
        hidden = np.ma.getmaskarray(read(self.values, self.band) + read(self.costs))
        return ~hidden if self.excluded is None else ~hidden & (read(self.excluded).filled(0) == 0)

    def budget(self, percentage: int) -> float:
        return math.fsum(read(self.costs).compressed()) * percentage / 100


def read(file: Path, band: int = 1) -> Any:
    with rasterio.open(file) as raster:
        return np.ma.masked_invalid(raster.read(band, masked=True).astype(np.float64))


def reachable(parks: Path, layers: Layers, file: Path) -> Path:
    """Saves the parks that lie on the same piece of usable land as most do."""
    pieces, _ = ndimage.label(layers.usable())
    is_park = read(parks).filled(0) != 0
    np.save(file, is_park & (pieces == np.bincount(pieces[is_park]).argmax()))
    return file


def corridor(files: dict[str, Path], name: str) -> list[str]:
    trial = best_command(files["linkage_resistance"], "--minimize", "--require", files["linkage_cores"]).trial()
    answer: Any = trial.answer
    [region] = answer["regions"]
    check_sum(name, read(files["linkage_resistance"]), region)
    is_right = region["proven"] and round(region["sum"], 1) == CORRIDOR_SUM
    return [*figures_of(region), duration(trial.seconds), f"{CORRIDOR_SUM:,}, proven{verdict(is_right)}"]


def reserve(layers: Layers, percentage: int, most_gap: float, name: str) -> list[str]:
    budget = layers.budget(percentage)
    options = [f"--band={layers.band}", f"--cost={layers.costs}", f"--budget={budget!r}", f"--time-limit={SECONDS}"]
    options += [f"--exclude={layers.excluded}"] if layers.excluded else []
    options += [f"--require={layers.required}"] if layers.required else []
    trial = best_command(layers.values, *options).trial()
    answer: Any = trial.answer
    [region] = answer["regions"]
    mask = check_sum(name, read(layers.values, layers.band), region)
    ensure(name, bool(layers.usable()[mask].all()), "a cell is nodata or excluded")
    ensure(name, layers.required is None or bool(mask[np.load(layers.required)].all()), "a required cell is missing")
    ensure(name, sum(map(Fraction, read(layers.costs).data[mask])) <= Fraction(budget), "the cost is over the budget")
    aim = f"gap {most_gap:.1%}{verdict(gap(region['score'], region['bound']) <= most_gap)}"
    return [*figures_of(region), duration(trial.seconds), aim]


def refusal(layers: Layers, percentage: int, name: str) -> list[str]:
    places = {"require": layers.required, "exclude": layers.excluded}
    options: dict[str, Any] = {"time_limit": SECONDS, "threads": THREADS, **places}
    start = time.perf_counter()
    try:
        outcome = f"{omino.best(layers.values, cost=layers.costs, budget=layers.budget(percentage), **options).sum:,}"
    except omino.NoRegionError:
        outcome = "none"
    return [outcome, "", duration(time.perf_counter() - start), f"no region{verdict(outcome == 'none')}"]


def check_sum(name: str, values: Any, region: dict[str, Any]) -> Grid:
    """Raises unless the region is connected and has its sum. Gives its mask."""
    mask = np.zeros(values.shape, bool)
    mask[tuple(np.transpose(region["cells"]))] = True
    ensure(name, ndimage.label(mask)[1] == 1, "the region is not connected")
    total = math.fsum(values.filled(math.nan)[mask])
    ensure(name, math.isclose(region["sum"], total), f"sum {region['sum']} for {total}")
    return mask


def figures_of(region: dict[str, Any]) -> list[str]:
    return [f"{region['sum']:,.1f}", "proven" if region["proven"] else percent(gap(region["score"], region["bound"]))]
