import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import omino
from strategies import every_dtype, forms, grids, masked


def naive_rows(grid, base, tolerance):
    def cut(row, col, side):
        cells = values[row : row + side, col : col + side]
        gaps = mask[row : row + side, col : col + side]
        if not cells.size:
            return
        if gaps.all():
            yield row, col, *cells.shape, None, None
        elif not gaps.any() and cells.max() - cells.min() <= tolerance:
            yield row, col, *cells.shape, cells.min(), cells.max()
        else:
            step = side // base
            for down, right in np.ndindex(base, base):
                yield from cut(row + down * step, col + right * step, step)

    values = np.asarray(grid).astype(int)
    mask = np.ma.getmaskarray(grid)
    return list(cut(0, 0, next(base**power for power in range(99) if base**power >= max(grid.shape))))


@every_dtype
@given(data=st.data(), base=st.integers(2, 3), tolerance=st.integers(0, 1))
def test_equals_brute_force(dtype, data, base, tolerance):
    plain = grids(dtype, values=(0, 1, 1, 1, 1, 1, 2), side=5)
    cells = data.draw(plain | masked(plain))
    for grid in [cells] if np.ma.isMA(cells) else forms(cells):
        rows = naive_rows(grid, base, tolerance)
        blocks = omino.split(grid, base, tolerance=tolerance)
        table = blocks.table()
        numbers = blocks.numbers()
        assert len(blocks) == len(rows)
        assert list(zip(*(column.tolist() for column in list(table.values())[:6]), strict=True)) == rows
        assert table["min"].dtype == grid.dtype
        assert blocks.counts == Counter(low for *_, low, high in rows if low == high)
        assert numbers[table["row"], table["col"]].tolist() == list(range(1, len(rows) + 1))


def test_a_small_quadtree():
    assert len(omino.split([[1, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 0, 0]])) == 7


def test_means():
    assert omino.split([[1, 2, 9]], tolerance=1).table()["mean"].tolist() == [1.5, 9]


def test_symbols():
    blocks = omino.split(["ab", "b?"], nodata="?")
    assert blocks.counts == {"a": 1, "b": 2, None: 1}
    assert blocks.table()["min"].tolist() == ["a", "b", "b", None]


def test_empty():
    blocks = omino.split(np.zeros((0, 3)))
    assert (len(blocks), blocks.counts, blocks.table()["row"].size) == (0, {}, 0)


def test_blocks_pickle_and_print():
    copy = pickle.loads(pickle.dumps(omino.split(np.eye(2))))
    assert copy.counts == {0: 2, 1: 2}
    assert repr(copy).startswith("Blocks(4 blocks, shape=(2, 2), base=2")


def test_a_changed_grid_is_noticed():
    grid = np.eye(4)
    blocks = omino.split(grid)
    grid[0, 0] = -1
    with pytest.raises(RuntimeError, match="has changed"):
        blocks.table()


def test_the_grid_is_cut_once_for_all_results(monkeypatch):
    blocks = omino.split(np.eye(2))
    monkeypatch.delattr("omino._native.split")
    assert (blocks.counts, blocks.table()["row"].size, blocks.numbers().max()) == ({0: 2, 1: 2}, 4, 4)
