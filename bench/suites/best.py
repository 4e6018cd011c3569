"""`omino best` against the `best_dual_ascent` baseline: time to a proof, or sum and gap in equal time."""

import json
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

import grids
from contestants import Absent, baseline
from harness import ROOT, Bench, Case
from regions import Region, Run, baseline_run, best_command, check_against_known, check_region, median_times, percent
from table import duration, goal, heading, line, times, verdict

PROOF_SECONDS = 10
EQUAL_SECONDS = 4
# With a wider gap than this after EQUAL_SECONDS, the baseline is not given PROOF_SECONDS.
HOPELESS_GAP = 0.002
MEAN_TARGET = 1.5
# For a grid and a size: the widest gap, after so many seconds, in each of so many runs.
GAP_TARGETS = {
    ("rand500", 500): (0, 10, 1),
    ("rand500", 1000): (0.001, 4, 5),
    ("spikes", 200): (0.05, 4, 1),
    ("spikes", 1000): (0.05, 10, 1),
    ("spikes", 10000): (0.05, 10, 1),
}


@dataclass(frozen=True)
class Known:
    """A case of best_cases.json: some region reaches `found`, and none beats `bound`."""

    grid: str
    grid_total: int
    size: int
    found: int
    bound: int
    second_method: bool

    @property
    def name(self) -> str:
        return f"{self.grid}, k={self.size}"

    def agrees_with(self, output: str) -> bool:
        region = json.loads(output)["regions"][0]
        return bool(region["bound"] >= self.found and region["sum"] <= self.bound)


def known_cases(bench: Bench) -> list[Known]:
    known = [Known(**case) for case in json.loads((ROOT / "bench" / "best_cases.json").read_text())]
    return [case for case in known if bench.wants(case.name)]


def cases(bench: Bench) -> Iterator[Case]:
    """Those with a known optimum, each to its proof."""
    for case in known_cases(bench):
        if case.found == case.bound:
            process = best_command(text_file(bench, case), f"--size={case.size}", f"--time-limit={PROOF_SECONDS}")
            yield Case(case.name, True, replace(process, read=case.agrees_with))


def report(bench: Bench) -> Iterator[str]:
    ratios: list[float | None] = []
    unproven: list[tuple[Known, Run | Absent]] = []

    yield from heading("Proven by the baseline", "Sum", "omino", "Baseline", "Ratio", "Target")
    for case in known_cases(bench):
        peer = baseline_proof_or_attempt(bench, case)
        if isinstance(peer, Absent) or not peer.proven:
            unproven.append((case, peer))
            continue
        ours = run_omino(bench, case, PROOF_SECONDS)
        our_time, peer_time = median_times(ours, peer)
        ratios.append(peer_time / our_time if ours.proven else None)
        outcome = times(peer_time / our_time) if ours.proven else f"gap {percent(ours.gap)}"
        aim = f"proof{verdict(ours.proven)}; {goal(1, peer_time / our_time)}"
        yield line(case.name, f"{ours.sum:,}", duration(our_time), duration(peer_time), outcome, aim)
    if proven := [ratio for ratio in ratios if ratio is not None]:
        mean = statistics.geometric_mean(proven)
        aim = goal(MEAN_TARGET, mean if not bench.only and proven == ratios else None)
        yield line(f"**Geometric mean** ({len(proven)} of {len(ratios)})", "", "", "", times(mean), aim)

    yield ""
    yield from heading(f"The rest, in {EQUAL_SECONDS} s", "omino", "Gap", "Time", "Baseline", "Gap", "Time", "Target")
    for case, peer in unproven:
        ours = run_omino(bench, case, EQUAL_SECONDS)
        theirs = [f"not run: {peer.reason}", "", ""] if isinstance(peer, Absent) else peer.figures()
        yield line(case.name, *ours.figures(), *theirs, "; ".join(targets(bench, case, ours, peer)))


def targets(bench: Bench, case: Known, ours: Run, peer: Run | Absent) -> Iterator[str]:
    yield f"sum no lower{verdict(None if isinstance(peer, Absent) else ours.sum >= peer.sum)}"
    if target := GAP_TARGETS.get((case.grid, case.size)):
        most, seconds, runs = target
        gaps = [run_omino(bench, case, seconds).gap for _ in range(runs)]
        aim = f"gap {100 * most:g}%" if most else "proof"
        yield f"{aim} in {seconds} s ({', '.join(map(percent, gaps))}){verdict(max(gaps) <= most)}"


def text_file(bench: Bench, case: Known) -> Path:
    """The grid after a line with its shape, which both programs read."""
    path = bench.scratch / f"{case.grid}.txt"
    if not path.exists():
        grid = grids.weights(case.grid)
        if grid.sum() != case.grid_total:
            raise ValueError(f"{case.grid} is not the grid that best_cases.json describes")
        np.savetxt(path, grid, "%d", header="{} {}".format(*grid.shape), comments="")
    return path


def run_omino(bench: Bench, case: Known, limit: int) -> Run:
    process = best_command(text_file(bench, case), f"--size={case.size}", f"--time-limit={limit}")
    trial = process.trial()
    answer: Any = trial.answer
    region: Region = answer["regions"][0]
    check_region(case.name, grids.weights(case.grid), case.size, region)
    check_against_known(case.name, region, case.found, case.bound)
    return Run(process, trial.seconds, region["sum"], region["bound"], region["proven"])


def run_baseline(bench: Bench, case: Known, limit: int) -> Run | Absent:
    program = baseline("best_dual_ascent", text_file(bench, case), str(case.size), str(limit))
    return program if isinstance(program, Absent) else baseline_run(program)


def baseline_proof_or_attempt(bench: Bench, case: Known) -> Run | Absent:
    """The baseline's proof within PROOF_SECONDS, or else its run of EQUAL_SECONDS."""
    attempt = run_baseline(bench, case, EQUAL_SECONDS)
    if isinstance(attempt, Absent) or attempt.proven or attempt.gap > HOPELESS_GAP:
        return attempt
    longer = run_baseline(bench, case, PROOF_SECONDS)
    return longer if isinstance(longer, Run) and longer.proven else attempt
