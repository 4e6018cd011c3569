"""The package of release 0.1.0, used as a caller uses it, and pickles that it wrote. DO NOT EDIT this folder: if a test
here stops passing, so do users' programs. Test what is added later elsewhere.

It leaves room for new arguments, attributes, columns and warnings, and for reworded messages.
"""

import dataclasses
import inspect
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import omino

pytestmark = pytest.mark.filterwarnings("ignore")

# Every sum of different cells is different, so no two regions tie.
POWERS = [[1, 2048, 4, 256], [8, 1024, 16, 512], [32, 64, 2, 128]]
SEATS = ["SYY", "SSY"]
RING = np.array([[7, 7, 7, 7, 0], [7, 0, 0, 7, 0], [7, 7, 7, 7, 0]], np.int16)
DIAMOND = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])
COVER = np.array([[7, 7, 0, 7], [0, 3, 0, 0], [0, 0, 3, 0]], np.int16)
SHEET = np.array([[1, 1, 2], [1, 1, 3], [9, 9, -1]], np.int16)
RUNNING = {"threads": 2, "memory_limit": 2**30}

REQUIRED = inspect.Parameter.empty
SHARED = {"connectivity": None, "nodata": None, "threads": None, "memory_limit": None}
BEST = {"shape": None, "symmetry": "free", "minimize": False, "compactness": None, "edge_cost": None, **SHARED}
COUNT = {"at_least": None, "at_most": None, "time_limit": 600, **SHARED}
FILL = {"background": "auto", "value": None, "max_size": None, "per_slice": False, "wrap": (), **SHARED}
LABEL = {"background": "auto", "binary": False, "min_size": None, "max_size": None, "drop_border": False, "wrap": ()}
GRID = {"grid": REQUIRED}

# The arguments that may be given by position, then the others, each with its default.
SIGNATURES = {
    "best": ({**GRID, "size": None}, {**BEST, "time_limit": 30}),
    "top": ({**GRID, "n": REQUIRED, "size": None}, {**BEST, "time_limit": 30, "min_distance": 0}),
    "count": ({**GRID, "size": None}, COUNT),
    "count_by_size": ({**GRID, "size": None}, COUNT),
    "inclusion_counts": ({**GRID, "size": None}, COUNT),
    "list_regions": ({**GRID, "size": None}, {name: COUNT[name] for name in COUNT if name != "threads"}),
    "sample_regions": ({**GRID, "n": REQUIRED, "size": None}, {**COUNT, "seed": None}),
    "shapes": ({"k": REQUIRED, "symmetry": "free"}, {}),
    "count_shapes": ({"k": REQUIRED, "symmetry": "free"}, {"threads": None}),
    "fill": (GRID, {**FILL, "out": None}),
    "why": ({**GRID, "cell": REQUIRED}, FILL),
    "label": (GRID, {**LABEL, **SHARED, "out": None}),
    "measure": (GRID, {**LABEL, **SHARED}),
    "split": (
        {**GRID, "base": 2},
        {"tolerance": 0, "min_block": 1, "max_block": None, "nodata": None, "threads": None, "memory_limit": None},
    ),
    "dask.label": (GRID, {**LABEL, **SHARED}),
    "dask.measure": (GRID, {**LABEL, **SHARED}),
    "dask.fill": (GRID, FILL),
}

# Options, and the number of regions that they leave in COVER.
LABELLINGS = [
    ({}, 4),
    ({"background": 3}, 4),
    ({"background": None}, 6),
    ({"binary": True}, 3),
    ({"min_size": 2}, 1),
    ({"max_size": 1}, 3),
    ({"drop_border": True}, 1),
    ({"wrap": 1}, 3),
    ({"wrap": (0, -1)}, 3),
    ({"connectivity": 8}, 3),
    ({"nodata": 7}, 2),
    (RUNNING, 4),
]

# A grid, options, and the sum of the filled grid less that of the grid.
FILLINGS = [
    (RING, {}, 14),
    (RING, {"value": 9}, 18),
    (RING, {"max_size": 1}, 0),
    (RING + 1, {"background": 1}, 14),
    (RING, {"wrap": (0, 1), "max_size": 3}, 35),
    (RING, {"nodata": 7}, 0),
    (RING, RUNNING, 14),
    (DIAMOND, {"connectivity": 4}, 1),
    (DIAMOND, {"connectivity": 8}, 0),
    (np.stack([RING, RING]), {}, 0),
    (np.stack([RING, RING]), {"per_slice": True}, 28),
]

COVER_TABLE = {
    "label": ("uint32", [1, 2, 3, 4]),
    "value": ("int16", [7, 7, 3, 3]),
    "size": ("int64", [2, 1, 1, 1]),
    "bbox-0": ("int64", [0, 0, 1, 2]),
    "bbox-1": ("int64", [0, 3, 1, 2]),
    "bbox-2": ("int64", [1, 1, 2, 3]),
    "bbox-3": ("int64", [2, 4, 2, 3]),
    "centroid-0": ("float64", [0, 0, 1, 2]),
    "centroid-1": ("float64", [0.5, 3, 1, 2]),
    "touches_border": ("bool", [True, True, False, True]),
}
COVER_LABELS = [[1, 1, 0, 2], [0, 3, 0, 0], [0, 0, 4, 0]]


def assert_starts_with(table, columns):
    assert list(table)[: len(columns)] == list(columns)
    for name, (dtype, values) in columns.items():
        assert table[name].dtype == dtype, name
        assert table[name].tolist() == values, name


def released(name):
    return pickle.loads((Path(__file__).parent / "pickles" / f"{name}.pickle").read_bytes())


def chunked(grid):
    return pytest.importorskip("dask.array").from_array(grid, chunks=2)


@pytest.mark.parametrize("name", SIGNATURES)
def test_signatures(name):
    module = omino
    if name.startswith("dask."):
        pytest.importorskip("dask.array")
        module = omino.dask
    function = name.removeprefix("dask.")
    assert function in module.__all__
    parameters = inspect.signature(getattr(module, function)).parameters
    by_position, by_keyword = SIGNATURES[name]
    assert list(parameters)[: len(by_position)] == list(by_position)
    for argument in by_position:
        assert parameters[argument].kind == inspect.Parameter.POSITIONAL_OR_KEYWORD
    defaults = {**by_position, **by_keyword}
    for argument, default in defaults.items():
        assert parameters[argument].default == default, argument
    for argument in parameters.keys() - defaults.keys():
        assert parameters[argument].default is not REQUIRED, argument


def test_the_package():
    classes = {"Blocks", "LimitError", "NoRegionError", "Region", "UnprovenWarning", "Why"}
    assert classes <= set(omino.__all__) & set(dir(omino))
    printed = subprocess.run([sys.executable, "-m", "omino", "--version"], capture_output=True, text=True, check=True)
    assert omino.__version__ in printed.stdout


def test_errors():
    assert issubclass(omino.NoRegionError, ValueError)
    assert issubclass(omino.LimitError, ValueError)
    assert issubclass(omino.UnprovenWarning, UserWarning)
    with pytest.raises(omino.NoRegionError):
        omino.best(POWERS, 13)
    with pytest.raises(omino.NoRegionError):
        omino.sample_regions(SEATS, 1, 7)
    with pytest.raises(omino.LimitError):
        omino.label(np.ones((300, 300)), memory_limit=100)
    with pytest.raises(omino.LimitError):
        omino.count(np.ones((100, 100)), time_limit=1)
    with pytest.raises(ValueError):
        omino.label(COVER, connectivity=5)
    with pytest.raises(TypeError):
        omino.label(COVER, min_size=[])


def check_region(region):
    assert isinstance(region, omino.Region)
    assert (region.size, region.sum, region.score, region.bound) == (3, 3136, 3120, 3120)
    assert (region.proven, region.timed_out, region.perimeter, region.edge_cost) == (True, False, 8, 2)
    assert type(region.sum) is int
    assert region.bbox == (0, 1, 3, 2)
    assert region.cells.dtype == np.intp
    assert region.cells.tolist() == [[0, 1], [1, 1], [2, 1]]
    assert region.mask().dtype == bool
    assert region.mask().tolist() == [[False, True, False, False]] * 3
    assert region == omino.best(POWERS, 3, edge_cost=2)
    assert region != omino.best(POWERS, 2)
    assert "3136" in repr(region)
    assert "<svg" in region._repr_svg_()
    assert dataclasses.asdict(region)["score"] == 3120


def test_a_region():
    region = omino.best(POWERS, 3, edge_cost=2)
    check_region(region)
    check_region(pickle.loads(pickle.dumps(region)))
    names = ["size", "sum", "score", "bound", "proven", "perimeter", "cells", "edge_cost", "timed_out", "bbox"]
    assert omino.Region(*(getattr(region, name) for name in names)).bbox == region.bbox
    assert omino.Region(**{name: getattr(region, name) for name in names}).sum == region.sum


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({"size": 2, "minimize": True}, 9),
        ({"size": 4, "nodata": 16, "connectivity": 8}, 3588),
        ({"size": 2, "edge_cost": 10}, 3012),
        ({"size": 1, "compactness": 0.5}, pytest.approx(2048 - 2 * np.std(POWERS))),
        ({"size": 1, "nodata": 2048}, 1024),
        ({"size": 2, "time_limit": None, **RUNNING}, 3072),
        ({"shape": "1x2", "symmetry": "fixed"}, 2052),
        ({"shape": "1x2", "symmetry": "one-sided"}, 3072),
        ({"shape": ["O", "XXX/.X."], "symmetry": "free", "time_limit": 600}, 3152),
        ({"shape": "disc:1"}, 3160),
    ],
)
def test_the_options_of_best_and_top(options, score):
    assert omino.best(grid=POWERS, **options).score == score
    assert [region.score for region in omino.top(grid=POWERS, n=1, **options)] == [score]


def test_top():
    strip = [[32, 16, 8, 4, 2, 1]]
    assert [region.sum for region in omino.top(strip, 3, 2)] == [48, 12, 3]
    assert [region.sum for region in omino.top(strip, 3, 1, min_distance=3)] == [32, 4]


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ({}, 40),
        ({"size": 3, "at_least": {"S": 2}}, 5),
        ({"size": range(2, 5), "at_most": {"Y": 1}}, 12),
        ({"size": 2, "connectivity": 8}, 11),
        ({"nodata": "Y"}, 6),
        ({"size": 2, "time_limit": None, "memory_limit": 2**30}, 7),
    ],
)
def test_the_options_of_counting(options, count):
    assert omino.count(grid=SEATS, threads=2, **options) == count
    assert sum(omino.count_by_size(grid=SEATS, threads=2, **options).values()) == count
    listed = [cells.tolist() for cells in omino.list_regions(grid=SEATS, **options)]
    assert len(listed) == count
    assert omino.inclusion_counts(grid=SEATS, threads=2, **options).sum() == sum(map(len, listed))
    samples = omino.sample_regions(grid=SEATS, n=3, threads=2, **options)
    assert [cells.tolist() in listed for cells in samples] == [True] * 3


def test_the_results_of_counting():
    assert omino.count(np.zeros((9, 9)), None) == 1980555831431088025753
    assert omino.count_by_size(SEATS, range(1, 3)) == {1: 6, 2: 7}
    counts = omino.inclusion_counts(SEATS, 2)
    assert (counts.dtype, counts.tolist()) == (np.uint64, [[2, 3, 2], [2, 3, 2]])
    cells = next(omino.list_regions(SEATS, 3, at_least={"S": 3}))
    assert (cells.dtype, cells.tolist()) == (np.intp, [[0, 0], [1, 0], [1, 1]])
    assert_array_equal(omino.sample_regions(SEATS, 9, 2, seed=1), omino.sample_regions(SEATS, 9, 2, seed=1))


def test_shapes():
    assert next(omino.shapes(1)).dtype == bool
    assert sorted(mask.shape for mask in omino.shapes(2, "fixed")) == [(1, 2), (2, 1)]
    assert len(list(omino.shapes(k=4, symmetry="one-sided"))) == 7
    assert [omino.count_shapes(4), omino.count_shapes(4, "fixed")] == [5, 19]
    assert omino.count_shapes(k=4, symmetry="one-sided", threads=2) == 7


@pytest.mark.parametrize(("grid", "options", "gain"), FILLINGS)
def test_the_options_of_fill_and_why(grid, options, gain):
    filled = omino.fill(grid=grid, **options)
    assert filled.dtype == grid.dtype
    assert filled.sum() - grid.sum() == gain
    assert (omino.why(grid=grid, cell=(1,) * grid.ndim, **options).reason == "filled") == (gain > 0)


def test_fill():
    assert omino.fill(["###.", "#.#.", "###."])[1].tolist() == ["#", "#", "#", "."]
    grid = RING.copy()
    assert omino.fill(grid, out=grid) is grid
    assert grid[1].tolist() == [7, 7, 7, 7, 0]
    masked = np.ma.MaskedArray(RING, np.arange(15).reshape(3, 5) == 6)
    assert omino.fill(masked)[1].tolist() == [7, None, 7, 7, 0]


def test_why():
    assert omino.why(RING, (1, 1)) == omino.Why("filled", 7, None, None)
    assert omino.why(RING, (1, 4)) == omino.Why(reason="open", value=None, path=((1, 4),), size=None)
    assert omino.why(RING, (1, 1), max_size=1) == omino.Why("too_large", size=2)
    assert omino.why(RING, (0, 0)) == omino.Why("not_background")
    answer = omino.why(["aaa", "a.b", "aaa"], (1, 1))
    assert (answer.reason, answer.value, answer.path, answer.size) == ("several_values", None, None, None)
    assert answer in {pickle.loads(pickle.dumps(answer))}


@pytest.mark.parametrize(("options", "count"), LABELLINGS)
def test_the_options_of_label_and_measure(options, count):
    assert omino.label(grid=COVER, **options)[1] == count
    assert len(omino.measure(grid=COVER, **options)["size"]) == count


def test_label():
    labels, count = omino.label(COVER)
    assert (labels.dtype, labels.tolist(), count) == (np.uint32, COVER_LABELS, 4)
    out = np.ones(COVER.shape, np.int8)
    assert omino.label(COVER, out=out)[0] is out
    assert out.tolist() == COVER_LABELS
    volume = np.zeros((3, 3, 3), bool)
    volume[0, 0, 0] = volume[0, 1, 1] = volume[1, 2, 2] = True
    assert [omino.label(volume, connectivity=neighbours)[1] for neighbours in (6, 18, 26)] == [3, 2, 1]


@pytest.mark.parametrize("dtype", ["?", "u1", "u2", "u4", "u8", "i1", "i2", "i4", ">i8", "f2", "f4", "f8"])
def test_cells_of_every_type(dtype):
    grid = np.asfortranarray(DIAMOND.astype(dtype))
    assert omino.fill(grid).dtype == dtype
    assert omino.measure(grid)["value"].dtype == dtype
    assert omino.label(grid)[1] == 4


def test_measure():
    assert_starts_with(omino.measure(COVER), COVER_TABLE)
    assert omino.measure(["a.b"])["value"].tolist() == ["a", "b"]
    assert omino.measure([[1, np.nan, 1]])["size"].tolist() == [1, 1]
    table = omino.measure(np.ones((2, 3, 4)))
    assert [table[f"bbox-{place}"].item() for place in range(6)] == [0, 0, 0, 2, 3, 4]
    assert [table[f"centroid-{axis}"].item() for axis in range(3)] == [0.5, 1, 1.5]


def check_blocks(blocks):
    assert isinstance(blocks, omino.Blocks)
    assert len(blocks) == 4
    assert "4" in repr(blocks)
    assert list(blocks.counts.items()) == [(1, 1), (9, 1), (None, 1)]
    assert blocks.numbers().dtype == np.uint32
    assert blocks.numbers().tolist() == [[1, 1, 2], [1, 1, 2], [3, 3, 4]]
    columns = {
        "row": ("int64", [0, 0, 2, 2]),
        "col": ("int64", [0, 2, 0, 2]),
        "height": ("int64", [2, 2, 1, 1]),
        "width": ("int64", [2, 1, 2, 1]),
        "min": ("int16", [1, 2, 9, None]),
        "max": ("int16", [1, 3, 9, None]),
    }
    assert_starts_with(blocks.table(), columns)
    assert list(blocks.table())[6] == "mean"
    assert_array_equal(blocks.table()["mean"], [1, 2.5, 9, np.nan])


def test_split():
    blocks = omino.split(grid=SHEET, tolerance=1, nodata=-1, **RUNNING)
    check_blocks(pickle.loads(pickle.dumps(blocks)))
    check_blocks(blocks)
    assert [len(omino.split(SHEET)), len(omino.split(SHEET, 3)), len(omino.split(SHEET, base=3))] == [5, 9, 9]
    assert [len(omino.split(SHEET, min_block=2)), len(omino.split(SHEET, max_block=1))] == [4, 9]


def test_blocks_refuse_a_grid_that_has_changed():
    grid = SHEET.copy()
    blocks = omino.split(grid)
    grid[0, 0] = 5
    with pytest.raises(RuntimeError):
        blocks.table()


@pytest.mark.parametrize(("options", "count"), LABELLINGS)
def test_the_options_of_label_and_measure_in_dask(options, count):
    grid = chunked(COVER)
    labels, regions = omino.dask.label(grid=grid, **options)
    assert (labels.dtype, labels.chunks, regions.shape) == (np.uint32, grid.chunks, ())
    assert regions.compute() == count
    assert_array_equal(labels.compute(), omino.label(COVER, **options)[0])
    assert len(omino.dask.measure(grid=grid, **options).compute()["size"]) == count


@pytest.mark.parametrize(("grid", "options", "gain"), FILLINGS)
def test_the_options_of_fill_in_dask(grid, options, gain):
    lazy = chunked(grid)
    filled = omino.dask.fill(grid=lazy, **options).compute()
    assert filled.dtype == grid.dtype
    assert filled.sum() - grid.sum() == gain


def test_measure_in_dask():
    grid = chunked(COVER)
    assert_starts_with(omino.dask.measure(grid).compute(), COVER_TABLE)


def test_released_regions_open():
    check_region(released("region"))
    regions = released("top_of_masked_floats")
    assert [region.sum for region in regions] == [1024.5, 512.5]
    assert [region.mask().argmax() for region in regions] == [5, 7]
    assert all("<svg" in region._repr_svg_() for region in regions)


@pytest.mark.parametrize("name", ["blocks", "blocks_counted", "blocks_masked"])
def test_released_blocks_open(name):
    check_blocks(released(name))
    check_blocks(pickle.loads(pickle.dumps(released(name))))


def test_released_blocks_of_symbols_open():
    blocks = released("blocks_of_symbols")
    assert blocks.counts == {"a": 1, "b": 2, None: 1}
    assert blocks.table()["min"].tolist() == ["a", "b", "b", None]


def test_released_reasons_open():
    assert released("whys") == [
        omino.Why("filled", value=7),
        omino.Why("open", path=((1, 4),)),
        omino.Why("too_large", size=2),
        omino.Why("not_background"),
        omino.Why("several_values"),
    ]


def test_released_arrays_and_tables_open():
    results = released("plain")
    assert_starts_with(results["measure"], COVER_TABLE)
    assert (results["label"][0].tolist(), results["label"][1]) == (COVER_LABELS, 4)
    assert results["fill"][1].tolist() == [7, 7, 7, 7, 0]
    assert (results["count"], results["count_by_size"]) == (40, {1: 6, 2: 7})
    assert results["inclusion_counts"].tolist() == [[2, 3, 2], [2, 3, 2]]
    assert results["sample_regions"][0].tolist() == [[0, 0], [1, 0], [1, 1]]


def test_released_errors_open():
    errors = released("errors")
    assert [type(error) for error in errors] == [omino.NoRegionError, omino.LimitError, omino.UnprovenWarning]
    assert [str(error) for error in errors] == ["nothing fits", "too large", "no proof"]
