"""Whatever a short search returns must agree with the sums and bounds known for the benchmark's grids."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.random import default_rng

import omino

BOARD = (500, 500)
# As in bench/grids.py, which needs more than NumPy. `grid_total` shows that they are the same.
GRIDS = {
    "rand20": lambda: default_rng(8).integers(1, 1001, (20, 20)),
    "rand50": lambda: default_rng(9).integers(1, 1001, (50, 50)),
    "rand500": lambda: default_rng(1).integers(1, 1001, BOARD),
    "spikes": lambda: np.where(default_rng(4).random(BOARD) < 0.02, default_rng(5).integers(500, 1001, BOARD), 1),
    "bin20": lambda: default_rng(7).random(BOARD) < 0.2,
    "bin50": lambda: default_rng(6).random(BOARD) < 0.5,
    "checker": lambda: np.indices(BOARD).sum(axis=0) % 2,
}
BENCH = Path(__file__).parents[2] / "bench"
KNOWN = json.loads((BENCH / "best_cases.json").read_text())
CASES = [case for case in KNOWN if case["grid"] in GRIDS and case["size"] <= 200]
COMPACT_CASES = [case for case in json.loads((BENCH / "compact_cases.json").read_text()) if case["grid"] in GRIDS]


def is_connected(cells):
    left = set(cells)
    reached = [left.pop()]
    for row, col in reached:
        beside = left & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        left -= beside
        reached.extend(beside)
    return not left


@pytest.mark.filterwarnings("ignore::omino.UnprovenWarning")
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['grid']}-{case['size']}")
def test_agrees_with_what_is_known(case):
    grid = GRIDS[case["grid"]]().astype(np.int16)
    assert grid.sum() == case["grid_total"]

    check(case, grid, omino.best(grid, case["size"], time_limit=0.2))


@pytest.mark.filterwarnings("ignore::omino.UnprovenWarning")
@pytest.mark.parametrize("case", COMPACT_CASES, ids=lambda case: f"{case['size']}-{case['shape_index']}")
def test_compact_regions_agree_with_what_is_known(case):
    grid = GRIDS[case["grid"]]()
    region = omino.best(grid, case["size"], shape_index=case["shape_index"], time_limit=0.5)
    assert region.perimeter <= case["max_perimeter"]
    check(case, grid, region)


def check(case, grid, region):
    cells = {(row, col) for row, col in region.cells.tolist()}
    assert len(cells) == len(region.cells) == case["size"]
    assert is_connected(cells)
    assert region.sum == sum(int(grid[cell]) for cell in cells)
    assert region.sum <= min(case["bound"], region.bound)
    assert region.bound >= case["found"]
    assert region.proven == (region.sum == region.bound)


def test_a_low_threshold_from_one_window_does_not_derail_the_others():
    region = omino.best(GRIDS["spikes"](), 20, threads=1)
    assert (region.sum, region.proven) == (7083, True)
