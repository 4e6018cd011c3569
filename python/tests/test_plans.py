import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st

import omino
import omino.xarray
from naive import connected_sets
from strategies import connectivities

STRIP = [[9, 1, 5, 5, 5]]
PRICES = [[7, 1, 2, 2, 2]]
ON_MAP = {"transform": (500_000, 100, 0, 4_000_000, 0, -100), "crs": 32652}


def exact_sum(grid, cells):
    return sum(Fraction(grid[cell].item()) for cell in cells)


def cells_of(region):
    return frozenset(map(tuple, region.cells.tolist()))


@pytest.mark.parametrize("limit", [None, "budget", "target"])
@pytest.mark.parametrize("unit", [1, 0.1])
@given(seed=st.integers(0, 2**32), connectivity=connectivities)
def test_equals_brute_force(limit, unit, seed, connectivity):
    random = np.random.default_rng(seed)
    values = np.ma.array(random.integers(-4, 9, (3, 3)) * unit, mask=random.random((3, 3)) < 0.1)
    cost = np.ma.array(random.integers(0, 5, (3, 3)) * unit, mask=random.random((3, 3)) < 0.1)
    require, exclude = random.random((2, 3, 3)) < 0.1
    sizes = range(random.integers(1, 4), random.integers(4, 10))
    amount = int(random.integers(0, 15)) * unit
    usable = np.ma.array(values, mask=values.mask | cost.mask | exclude)

    scores = {}
    for cells in itertools.chain(*(connected_sets(usable, size, connectivity) for size in sizes)):
        total, spent = exact_sum(values.data, cells), exact_sum(cost.data, cells)
        is_allowed = {None: True, "budget": spent <= amount, "target": total >= amount}[limit]
        if is_allowed and cells >= set(map(tuple, np.argwhere(require))):
            scores[cells] = -spent if limit == "target" else total

    options = {"cost": cost, "require": require, "exclude": exclude, "connectivity": connectivity}
    options |= {limit: amount} if limit else {}
    if not scores:
        with pytest.raises(omino.NoRegionError):
            omino.best(values, sizes, **options)
        return
    region = omino.best(values, sizes, **options)
    assert region.proven
    assert scores[cells_of(region)] == pytest.approx(max(scores.values()))
    assert region.sum == pytest.approx(exact_sum(values.data, cells_of(region)))
    assert region.cost == pytest.approx(exact_sum(cost.data, cells_of(region)))


@given(seed=st.integers(0, 2**32), distance=st.sampled_from([0, 1.5, 2]))
def test_sites_equal_brute_force(seed, distance):
    values = np.random.default_rng(seed).integers(-4, 9, (3, 4))
    pairs = itertools.combinations(connected_sets(values, 2, 4), 2)
    apart = [a | b for a, b in pairs if all(math.dist(p, q) >= max(distance, 1) for p in a for q in b)]
    found = omino.sites(values, 2, 2, min_distance=distance)
    assert (found.score, found.bound, found.proven) == (*[max(exact_sum(values, cells) for cells in apart)] * 2, True)
    assert cells_of(found.regions[0]) | cells_of(found.regions[1]) in apart


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"size": "any"}, 5),
        ({"size": range(2, 4)}, 3),
        ({"size": range(10**30)}, 5),
        ({"size": "..4"}, 4),
        ({"size": "1.5ha..3.5ha", "minimize": True}, 2),
        ({"area": "2.5ha"}, 3),
        ({"area": 25_000}, 3),
        ({"area": "..2.5ha"}, 2),
        ({"target": 11}, 3),
        ({"require": (0, 1), "minimize": True}, 1),
    ],
)
def test_the_ways_to_give_a_size(options, size):
    assert omino.best(omino.Raster(STRIP, **ON_MAP), **options).size == size


@pytest.mark.parametrize(
    "require",
    [
        [(0, 0), (0, 3)],
        {(0, 0), (0, 3)},
        [[1, 0, 0, 2, 0]],
        np.array([[True, False, False, True, False]]),
        [[0.5, 0, math.nan, 1, math.nan]],
        np.ma.array([[1, 0, 0, 1, 1]], mask=[[0, 0, 0, 0, 1]]),
        omino.Raster([[1, 0, 0, 1, 255]], nodata=255),
        xarray.DataArray([[[1, 0, 0, 1, 255]]], dims=("band", "y", "x"), attrs={"_FillValue": 255}),
        [(0, 0), np.array([[0, 0, 0, 1, 0]])],
        [omino.best(STRIP, 1), {"type": "Point", "coordinates": np.array([3.5, 0.5])}],
    ],
)
def test_the_ways_to_give_a_place(require):
    assert omino.best(STRIP, minimize=True, require=require).bbox == (0, 0, 1, 4)
    assert omino.best(STRIP, "any", exclude=require).sum == 6


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({}, ValueError, "either size or shape"),
        ({"cost": PRICES}, ValueError, "either size or shape"),
        ({"size": range(1, 5, 2)}, ValueError, "step 1"),
        ({"size": range(3, 3)}, ValueError, "holds a size"),
        ({"size": "4..2"}, ValueError, "from 4 to 2"),
        ({"size": 2, "area": "1ha"}, ValueError, "in place of size"),
        ({"area": "2..3"}, ValueError, "must have a unit"),
        ({"budget": 3}, ValueError, "needs the cost"),
        ({"budget": -1, "cost": PRICES}, ValueError, "budget must be at least 0"),
        ({"budget": 3, "target": 3, "cost": PRICES}, ValueError, "not both"),
        ({"target": 3, "minimize": True}, ValueError, "minimize"),
        ({"budget": 3, "cost": [[1, 2]]}, ValueError, "cost: .* 1 by 2 cells.* 1 by 5 cells"),
        ({"budget": 3, "cost": [[1, 1, -9999, 1, 1]]}, ValueError, "-9999 at .*nodata"),
        ({"budget": 3, "cost": ["ABCDE"]}, TypeError, "costs are numbers"),
        ({"require": (1, 0)}, ValueError, r"\(1, 0\) is outside"),
        ({"require": (0, -1)}, ValueError, "is outside"),
        ({"require": [[0, 1]]}, ValueError, "a single cell is a tuple"),
        ({"require": "absent.shp"}, FileNotFoundError, "absent.shp"),
        ({"require": [(0, 0), (0, 2)], "cost": PRICES, "budget": 8}, omino.NoRegionError, "at least 10, .* 2 over"),
        ({"require": [(0, 0), (0, 2)], "exclude": (0, 1)}, omino.NoRegionError, "column 2 apart from .* column 0"),
        ({"target": 30}, omino.NoRegionError, "at most 25, .* 5 short"),
    ],
)
def test_errors_name_the_cause(options, error, message):
    with pytest.raises(error, match=message):
        omino.best(STRIP, **options)


def test_a_layer_must_lie_where_the_grid_does():
    grid = omino.Raster(STRIP, **ON_MAP)
    assert omino.best(grid, cost=omino.Raster(PRICES, like=grid), budget=8).sum == 16
    assert omino.best(grid, cost=omino.Raster(PRICES, transform=grid.transform), budget=8).sum == 16
    in_other_words = "+proj=tmerc +lon_0=129 +k=0.9996 +x_0=500000 +datum=WGS84"
    assert omino.best(grid, cost=omino.Raster(PRICES, transform=grid.transform, crs=in_other_words), budget=8).sum == 16
    for place in [{"transform": (500_050, 100, 0, 4_000_000, 0, -100)}, {"crs": 32651}]:
        with pytest.raises(ValueError, match=r"does not line up.*from \(500000, 4000000\) to \(500500, 3999900\)"):
            omino.best(grid, cost=omino.Raster(PRICES, **ON_MAP | place), budget=8)


def test_top_holds_each_region_to_the_budget():
    regions = omino.top(STRIP, 2, cost=PRICES, budget=7)
    assert [(region.sum, region.cost) for region in regions] == [(16, 7), (9, 7)]


def test_results_pickle_and_draw_their_places():
    reserve = omino.best(omino.Raster(STRIP, **ON_MAP), cost=PRICES, budget=8, require=(0, 4), exclude=(0, 0))
    copy = pickle.loads(pickle.dumps(reserve))
    assert (copy.cost, copy.__geo_interface__["properties"]["cost"]) == (7, 7)
    assert all(f">{label}<" in copy._repr_svg_() for label in ("chosen", "required", "excluded"))
    found = omino.sites(STRIP, 2, 2, stats=True)
    assert pickle.loads(pickle.dumps(found)) == found
    assert found.stats.history[-1][1:] == (20, 20)
    assert omino.best(STRIP, 2).cost is None


def test_the_accessor_takes_layers():
    values = xarray.DataArray(STRIP, dims=("y", "x"))
    assert values.omino.best(cost=values.copy(data=PRICES), budget=8, exclude=values > 8).mask().sum() == 4
