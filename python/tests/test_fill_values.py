"""`fill` on grids of several values, with its options, and `why`."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import omino
from naive import neighbours, regions, touches_border
from strategies import DTYPES, NEIGHBOURHOODS, boxes, every_connectivity, forms, orders, wraps

NESTED = ["#######", "#.....#", "#.ooo.#", "#.o.o.#", "#.ooo.#", "#.....#", "#######"]


def naive_fill(grid, reach, wrap=(), nodata=None, value=None, max_size=None):
    valid = grid != nodata
    passable = (grid == 0) | (grid == nodata)
    walls = {value: ~passable} if value else {wall: grid == wall for wall in np.unique(grid[~passable])}
    fillable = grid == 0
    for piece in regions(passable, reach, wrap) if max_size else ():
        if (piece & valid).sum() > max_size:
            fillable &= ~piece
    filled = grid.copy()
    least = np.full(grid.shape, np.inf)
    for wall, cells in walls.items():
        for inside in regions(~cells, reach, wrap):
            if not touches_border(inside, wrap):
                wins = inside & fillable & ((inside & valid).sum() < least)
                filled[wins], least[wins] = wall, (inside & valid).sum()
    return filled


@st.composite
def jobs(draw, ndim):
    wrap = draw(wraps(ndim))
    sizes = st.integers(1, 20)
    return draw(orders)(draw(boxes(ndim, 12 if ndim == 2 else 7))), {
        "wrap": wrap,
        "nodata": draw(st.sampled_from([None, 3])),
        "value": draw(st.sampled_from([None, None, 9])),
        "max_size": draw(sizes if len(wrap) == ndim else st.none() | sizes),
    }


@every_connectivity
@given(data=st.data())
def test_equals_the_naive_twin(connectivity, data):
    ndim, reach = NEIGHBOURHOODS[connectivity]
    grid, options = data.draw(jobs(ndim))
    assert_array_equal(omino.fill(grid, connectivity=connectivity, **options), naive_fill(grid, reach, **options))


@pytest.mark.parametrize("dtype", DTYPES[1:])
@given(boxes(2, 12))
def test_the_form_of_the_grid_does_not_matter(dtype, grid):
    for form in forms(grid.astype(dtype)):
        assert_array_equal(omino.fill(form), omino.fill(np.array(form, "i2", order="C")))


@given(boxes(3, 8), orders, st.sampled_from([(4, 1), (8, 2), (6, 1), (18, 2), (26, 2)]))
def test_per_slice_fills_each_slice_alone(grid, order, neighbourhood):
    connectivity, reach = neighbourhood
    filled = omino.fill(order(grid), per_slice=True, connectivity=connectivity)
    assert_array_equal(filled, [naive_fill(plane, reach) for plane in grid])


def test_the_innermost_value_wins():
    filled = ["".join(row) for row in omino.fill(NESTED)]
    assert filled == ["#######", "#######", "##ooo##", "##ooo##", "##ooo##", "#######", "#######"]


def test_values_beyond_a_floats_precision_stay_apart():
    grid = np.array([[1, 1, 1, 1, 2], [1, 0, 1, 0, 2], [1, 1, 1, 1, 2]], "u8")
    grid[grid > 0] += np.uint64(2**63)
    assert omino.fill(grid)[1].tolist() == [2**63 + 1] * 3 + [0, 2**63 + 2]


@every_connectivity
@given(data=st.data())
def test_why_agrees_with_fill(connectivity, data):
    ndim, reach = NEIGHBOURHOODS[connectivity]
    grid, options = data.draw(jobs(ndim))
    filled = omino.fill(grid, connectivity=connectivity, **options)
    for cell in itertools.islice(np.ndindex(grid.shape), 0, None, 5):
        why = omino.why(grid, cell, connectivity=connectivity, **options)
        assert why.value == (None if filled[cell] == grid[cell] else filled[cell])
        assert (why.reason == "not_background") == (grid[cell] != 0)
        if why.reason == "open":
            assert why.path[0] == cell
            assert all(grid[step] in (0, options["nodata"]) for step in why.path)
            assert all(b in neighbours(a, grid.shape, reach, options["wrap"]) for a, b in itertools.pairwise(why.path))


@pytest.mark.parametrize(
    ("grid", "cell", "options", "expected"),
    [
        (NESTED, (3, 3), {}, omino.Why("filled", value="o")),
        (np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], bool), (1, -2), {}, omino.Why("filled", value=True)),
        (NESTED, (1, 1), {"max_size": 15}, omino.Why("too_large", size=16)),
        (NESTED, (0, 0), {}, omino.Why("not_background")),
        (["112", "102", "122"], (1, 1), {}, omino.Why("several_values")),
        (["#####", ".....", "#####"], (1, 3), {}, omino.Why("open", path=((1, 3), (1, 4)))),
    ],
)
def test_each_reason(grid, cell, options, expected):
    assert pickle.loads(pickle.dumps(omino.why(grid, cell, **options))) == expected
