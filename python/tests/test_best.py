import math
import pickle
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import omino
from naive import connected_sets
from strategies import connectivities, every_dtype, forms, grids, masked


def total(grid, cells):
    return sum(int(grid[cell]) for cell in cells)


@every_dtype
@given(data=st.data(), size=st.integers(1, 3), connectivity=connectivities, minimize=st.booleans())
def test_equals_brute_force(dtype, data, size, connectivity, minimize):
    plain = grids(dtype, values=range(100), side=4)
    cells = data.draw(plain | masked(plain))
    for grid in [cells] if np.ma.isMA(cells) else forms(cells):
        sums = {cells: total(grid, cells) for cells in connected_sets(grid, size, connectivity)}
        if not sums:
            with pytest.raises(omino.NoRegionError):
                omino.best(grid, size, connectivity=connectivity)
            continue
        region = omino.best(grid, size, connectivity=connectivity, minimize=minimize)
        assert region.proven
        assert region.sum == (min if minimize else max)(sums.values())
        assert region.sum == sums[frozenset(map(tuple, region.cells.tolist()))]
        assert np.array_equal(np.argwhere(region.mask()), region.cells)


@given(grids("i4", values=range(-50, 50)))
def test_the_tetrominoes_are_the_regions_of_four(grid):
    grid = np.pad(grid, 1)
    assert omino.best(grid, shape=list("IOTSL")).sum == omino.best(grid, 4).sum


def test_growing_from_the_top_cell_is_not_enough():
    assert omino.best([[9, 0, 0, 7, 7, 7]], 3).sum == 21


def test_large_sizes_are_proven():
    grid = np.zeros((30, 30), int)
    grid[5, :] = grid[:, 7] = 3
    region = omino.best(grid, 59)
    assert (region.sum, region.proven) == (177, True)


def test_an_edge_cost_favours_compact_regions():
    grid = np.array([[5, 5, 5, 5], [4, 4, 0, 0]])
    assert omino.best(grid, 4).perimeter == 10
    region = omino.best(grid, 4, edge_cost=2)
    assert (region.sum, region.perimeter, region.score) == (18, 8, 2)
    assert omino.best(grid, 4, compactness=0.5).edge_cost == pytest.approx(grid.std() / 2)
    with pytest.raises(ValueError, match="not both"):
        omino.best(grid, 4, compactness=1, edge_cost=1)


@given(grids("i4", values=range(100), side=5), st.sampled_from([0, 1.5, 2, 3]))
def test_each_of_top_is_the_best_of_what_is_left(grid, distance):
    left = np.ma.array(np.pad(grid, 1), mask=False)
    rows, cols = np.indices(left.shape)
    for region in omino.top(left, 3, 2, min_distance=distance):
        assert region.sum == omino.best(left, 2).sum
        assert not left.mask[region.mask()].any()
        for row, col in region.cells:
            left[np.hypot(rows - row, cols - col) < max(distance, 1)] = np.ma.masked


def perimeter(cells):
    return 4 * len(cells) - 2 * sum(((row + 1, col) in cells) + ((row, col + 1) in cells) for row, col in cells)


@pytest.mark.parametrize("dtype", ["u1", "i8", "f4"])
@given(
    data=st.data(),
    size=st.integers(4, 6),
    index=st.sampled_from(["1", "1.2", "1.25", "1.6"]),
    connectivity=connectivities,
    minimize=st.booleans(),
    edge_cost=st.sampled_from([0, 2.5]),
)
def test_a_shape_index_equals_brute_force(dtype, data, size, index, connectivity, minimize, edge_cost):
    plain = grids(dtype, values=range(100), side=4)
    grid = data.draw(plain | masked(plain))
    most_sides = Fraction(index) * 2 * math.ceil(2 * math.sqrt(size))
    compact = [cells for cells in connected_sets(grid, size, connectivity) if perimeter(cells) <= most_sides]
    charge = edge_cost if minimize else -edge_cost
    scores = {cells: total(grid, cells) + charge * perimeter(cells) for cells in compact}
    options = {"shape_index": float(index), "connectivity": connectivity, "minimize": minimize, "edge_cost": edge_cost}
    if not scores:
        with pytest.raises(omino.NoRegionError, match="shape index"):
            omino.best(grid, size, **options)
        return
    region = omino.best(grid, size, **options)
    assert (region.proven, region.stopped) == (True, "proof")
    assert region.score == (min if minimize else max)(scores.values())
    assert region.score == scores[frozenset(map(tuple, region.cells.tolist()))]


@pytest.mark.parametrize("index", [1.15, np.float32(1.15), np.float64(1.15)])
def test_a_shape_index_is_the_decimal_that_it_is_written_as(index):
    # 1.15 times 40 is 46, which this grid's outline measures. The nearest floats are below 1.15.
    assert omino.best(np.ones((6, 17)), 100, shape_index=index).perimeter == 46


def test_top_takes_a_shape_index_and_blocks():
    grid = np.array([[9, 9, 9, 9, 1, 2], [0, 1, 3, 0, 5, 5]])
    assert [region.sum for region in omino.top(grid, 3, 4, shape_index=1)] == [22, 15]
    assert [region.sum for region in omino.top(grid, 3, 4, shape_index=1, block=2)] == [21, 19, 13]


def test_no_time_to_look_is_not_a_proof_that_nothing_fits():
    grid = np.ones((60, 60))
    grid[::7, ::7] = np.nan
    with pytest.raises(omino.NoRegionError, match="perimeter of at most 40"):
        omino.best(grid, 100, shape_index=1)
    with pytest.raises(omino.LimitError, match="time limit"):
        omino.best(grid, 100, shape_index=1, time_limit=0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape_index", [None, 1.5])
def test_reaching_the_gap_draws_no_warning(shape_index):
    grid = 1 + np.random.default_rng(0).random((80, 80))
    region = omino.best(grid, 300, shape_index=shape_index, gap=0.1, threads=1)
    assert (region.stopped, region.proven, region.timed_out) == ("gap", False, False)
    assert region.score < region.bound <= 1.1 * region.score


def test_sums_do_not_wrap():
    assert omino.best(np.full((2, 2), 2**64 - 1, "u8"), 3).sum == 3 * (2**64 - 1)


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_nodata_is_rounded_to_the_dtype(dtype):
    assert omino.best(np.array([[9.9, 1, 2, np.nan]], dtype), 2, nodata=9.9).sum == 3


def test_nothing_fits_an_empty_grid():
    with pytest.raises(omino.NoRegionError):
        omino.best(np.zeros((0, 3)), 1)


def test_an_unproven_region_warns():
    with pytest.warns(omino.UnprovenWarning):
        region = omino.best(np.random.default_rng(0).random((300, 300)), 500, connectivity=8, time_limit=0)
    assert (region.timed_out, region.stopped) == (True, "time")
    assert region.bound > region.score


def test_a_region_pickles_prints_and_draws_itself():
    grid = np.ma.masked_equal([[1, 2, 3], [4, 5, 9]], 9)
    region = omino.best(grid, 2, nodata=1)
    picture = region._repr_svg_()
    grid[...] = 0
    copy = pickle.loads(pickle.dumps(region))
    assert copy == region
    assert repr(copy) == "Region(size=2, sum=9, score=9, bound=9, proven=True, perimeter=6, bbox=(1, 0, 2, 2))"
    assert copy._repr_svg_() == picture
    assert ElementTree.fromstring(picture).tag.endswith("svg")
    assert "score 9 over 2 cells" in picture


def test_a_region_does_not_keep_a_large_grid():
    assert len(pickle.dumps(omino.best(np.eye(1000), 2))) < 10_000


def test_blocks_round_the_size_up_and_leave_out_nodata():
    grid = np.array([[1, 1, 2, 2, 0], [1, 9, 2, 7, 0], [0, 0, 3, 3, 9], [0, 0, 3, 3, 9]])
    region = omino.best(grid, 5, block=2)
    assert (region.size, region.sum, region.mean, region.block, region.stopped) == (8, 25, 3.125, 2, "proof")
    assert "2 x 2 blocks" in region._repr_svg_()
    assert [region.sum for region in omino.top(grid, 9, 1, block=2, nodata=7)] == [12, 12, 0]
    with pytest.raises(omino.NoRegionError, match="5 aligned blocks of 2 x 2 cells"):
        omino.best(grid, 17, block=2)


@pytest.mark.parametrize(
    ("options", "error", "phrase"),
    [
        ({"size": 2, "shape_index": 0.9}, ValueError, "at least 1"),
        ({"size": 2, "shape_index": np.nan}, ValueError, "finite"),
        ({"size": 2, "shape_index": "1.2"}, TypeError, "shape_index"),
        ({"shape": "T", "shape_index": 2}, ValueError, "with a size"),
        ({"shape": "T", "block": 2}, ValueError, "with a size"),
        ({"size": 2, "block": 0}, ValueError, "at least 1"),
        ({"size": 2, "block": 1.5}, TypeError, "block"),
        ({"size": 2, "block": 10**30}, omino.NoRegionError, "1 aligned block"),
        ({"size": 2, "gap": -0.1}, ValueError, "gap"),
        ({"size": 2, "gap": "1%"}, TypeError, "gap"),
        ({"size": 2, "stats": "yes"}, TypeError, "stats"),
    ],
)
def test_options_that_cannot_work_are_refused(options, error, phrase):
    with pytest.raises(error, match=phrase):
        omino.best(np.ones((4, 4)), **options)


def test_statistics_come_when_asked_for():
    grid = np.random.default_rng(0).integers(0, 100, (20, 20))
    assert omino.best(grid, 15).stats is None
    region = omino.best(grid, 15, stats=True)
    elapsed, score, bound = region.stats.history[-1]
    assert (score, bound) == (region.score, region.bound)
    assert 0 < elapsed <= region.stats.elapsed
    assert pickle.loads(pickle.dumps(region)).stats == region.stats


def test_a_region_of_the_first_release_gains_the_later_fields():
    old = pickle.loads((Path(__file__).parent / "released" / "pickles" / "region.pickle").read_bytes())
    assert (old.mean, old.shape_index, old.stopped, old.block, old.stats) == (3136 / 3, 1.0, "proof", None, None)
    assert omino.Region(3, 6, 6, 7, False, 8, old.cells, 0.0, True, old.bbox).stopped == "time"
