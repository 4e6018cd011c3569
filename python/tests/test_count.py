import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import omino
from naive import connected_sets
from strategies import connectivities, every_dtype, forms, grids, masked


@every_dtype
@given(data=st.data(), size=st.integers(1, 3), connectivity=connectivities, ones=st.integers(0, 2))
def test_equals_brute_force(dtype, data, size, connectivity, ones):
    cells = data.draw(grids(dtype, side=4) | masked(grids(dtype, side=4)))
    sets = connected_sets(cells, size, connectivity)
    for grid in [cells] if np.ma.isMA(cells) else forms(cells):
        held = [sum(int(grid[cell]) for cell in cells) for cells in sets]
        assert omino.count(grid, size, at_least={1: ones}, connectivity=connectivity) == sum(n >= ones for n in held)
        assert omino.count(grid, size, at_most={1: ones}, connectivity=connectivity) == sum(n <= ones for n in held)


def as_set(cells):
    assert cells.dtype == np.intp
    assert cells.tolist() == sorted(cells.tolist())
    return frozenset(map(tuple, cells.tolist()))


def brute_force(grid, size=None, *, at_least=None, at_most=None, connectivity=4):
    sizes = range(1, grid.size + 1) if size is None else size if isinstance(size, range) else [size]
    sets = (cells for size in sizes for cells in connected_sets(grid, size, connectivity))
    held = {cells: Counter(grid[cell] for cell in cells) for cells in sets}
    return {
        cells
        for cells, values in held.items()
        if all(values[value] >= least for value, least in (at_least or {}).items())
        and all(values[value] <= most for value, most in (at_most or {}).items())
    }


values = grids("i2", values=(0, 1, 2), side=3)
quotas = st.dictionaries(st.integers(0, 2), st.integers(0, 2), max_size=2)
ranges = st.builds(lambda start, length: range(start, start + length), st.integers(1, 4), st.integers(1, 8))


@pytest.mark.parametrize("sizes", [st.none(), st.integers(1, 4), ranges], ids=["any", "one", "range"])
@given(data=st.data(), grid=values | masked(values), at_least=quotas, at_most=quotas, connectivity=connectivities)
def test_every_answer_equals_brute_force(sizes, data, grid, at_least, at_most, connectivity):
    options = {"size": data.draw(sizes), "at_least": at_least, "at_most": at_most, "connectivity": connectivity}
    sets = brute_force(grid, **options)
    assert omino.count(grid, **options) == len(sets)
    assert list(omino.count_by_size(grid, **options).items()) == sorted(Counter(map(len, sets)).items())
    assert Counter(map(as_set, omino.list_regions(grid, **options))) == Counter(sets)

    holding = Counter(itertools.chain(*sets))
    inclusion = omino.inclusion_counts(grid, **options)
    assert (inclusion.dtype, inclusion.shape) == (np.uint64, grid.shape)
    assert inclusion.ravel().tolist() == [holding[cell] for cell in np.ndindex(grid.shape)]

    if sets:
        assert set(map(as_set, omino.sample_regions(grid, 20, seed=0, **options))) <= sets
    else:
        with pytest.raises(omino.NoRegionError):
            omino.sample_regions(grid, 1, **options)


@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ((3, 3), {}),
        ((3, 4), {"size": range(3, 9), "at_least": {1: 2}, "at_most": {0: 2}}),
        ((3, 3), {"size": 4, "connectivity": 8}),
        ((20, 20), {"size": 3, "at_least": {1: 2}}),
    ],
)
def test_samples_are_uniform(shape, options):
    grid = np.random.default_rng(0).integers(0, 3, shape)
    sets = brute_force(grid, **options)
    drawn = Counter(map(as_set, omino.sample_regions(grid, 30 * len(sets), seed=1, **options)))
    assert set(drawn) == sets
    assert 0.001 < stats.chisquare(list(drawn.values())).pvalue < 0.999


def test_a_quota_on_the_only_value_limits_the_size():
    grid = np.zeros((6, 6))
    assert omino.count(grid, at_most={0: 12}) == omino.count(grid, range(1, 13)) == 1624667
    assert omino.count(grid, at_least={0: 36}) == 1


def test_only_a_seed_repeats_a_sample():
    def sample(**options):
        return np.array(omino.sample_regions(np.ones((6, 6)), 20, 9, **options)).tolist()

    assert sample(seed=2**64 - 1, threads=1) == sample(seed=np.uint64(2**64 - 1), threads=2) != sample(seed=2**64 - 2)
    assert sample() != sample()


def test_counts_outgrow_every_machine_integer():
    # The recurrence for ladders: sets that reach the last rung hold one of its cells, or both.
    one = both = total = 0
    for _ in range(300):
        one, both = one + 2 * both + 2, one + both + 1
        total += one + both
    ladder = np.ones((300, 2))
    assert omino.count(ladder) == sum(omino.count_by_size(ladder).values()) == total > 2**256
    with pytest.raises(omino.LimitError, match="64 bits"):
        omino.inclusion_counts(ladder)


def test_a_list_is_lazy_and_keeps_no_hold_on_the_grid():
    grid = np.ones((50, 50))
    regions = omino.list_regions(grid, 40)
    grid[:] = np.nan
    assert len(set(map(as_set, itertools.islice(regions, 100)))) == 100


def test_a_list_stays_ended():
    regions = omino.list_regions([[1, 1]])
    assert (len(list(regions)), list(regions)) == (3, [])


def test_a_small_count():
    assert omino.count([[1, 1, 1], [1, 1, 1]], 3) == 10


@pytest.mark.parametrize("grid", [["SYY", "SSY"], [list("SYY"), list("SSY")], np.array([b"SYY", b"SSY"])])
def test_symbols(grid):
    assert omino.count(grid, 3, at_least={"S": 2}) == 5
    assert omino.count(grid, 2, nodata="Y") == 2


@pytest.mark.parametrize("function", [omino.count, omino.count_by_size, omino.list_regions, omino.inclusion_counts])
def test_an_absent_symbol_warns_at_the_callers_line(function):
    for options in ({"at_least": {"s": 1}}, {"nodata": "s"}):
        with pytest.warns(UserWarning, match="did you mean 'S'") as caught:
            function(["SY"], 1, **options)
        assert caught[0].filename == __file__


@pytest.mark.parametrize("grid", [np.zeros((0, 0)), np.zeros((3, 0)), [[]], [""]])
def test_empty(grid):
    assert omino.count(grid, 1) == omino.count(grid) == omino.inclusion_counts(grid).size == 0
    assert omino.count_by_size(grid) == {}
    assert list(omino.list_regions(grid)) == omino.sample_regions(grid, 0) == []


def test_a_hopeless_count_is_refused_with_an_estimate():
    with pytest.raises(omino.LimitError, match="would take"):
        omino.count(np.ones((40, 40)), 30)


def test_the_time_limit_is_an_error():
    with pytest.raises(omino.LimitError, match="time limit"):
        omino.count(np.ones((100, 100)), 14, time_limit=0.01)


@pytest.mark.parametrize("make", [lambda: omino.list_regions(np.ones((5, 5)), 7), lambda: omino.shapes(10)])
def test_threads_can_share_an_iterator(make):
    shared = make()
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda _: list(shared), range(4)))
    assert sorted(item.tobytes() for part in parts for item in part) == sorted(item.tobytes() for item in make())
