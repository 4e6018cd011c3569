"""`label` and `measure`."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import omino
from naive import regions, touches_border
from strategies import LAYOUTS, NEIGHBOURHOODS, every_connectivity, every_dtype, forms, grids, masked, orders, wraps

GRID = np.array([[7, 7, 0, 7], [0, 4, 0, 7]])
LABELS = np.array([[1, 1, 0, 2], [0, 3, 0, 2]])


def wide_grids(dtype, ndim):
    return grids(dtype, values=(0, 0, 1, 1, 2), ndim=ndim, side=70 if ndim == 2 else 9)


def in_scipys_order(grid):
    """scikit-image numbers a volume of one column in another order."""
    return grid.shape[2:] != (1,)


@every_dtype
@given(data=st.data(), connectivity=st.sampled_from(list(NEIGHBOURHOODS)))
def test_binary_equals_scipy(dtype, data, connectivity):
    ndim, reach = NEIGHBOURHOODS[connectivity]
    for grid in forms(data.draw(wide_grids(dtype, ndim))):
        before = grid.tobytes()
        expected, expected_count = ndimage.label(grid != 0, ndimage.generate_binary_structure(ndim, reach))
        labels, count = omino.label(grid, binary=True, connectivity=connectivity)
        assert (labels.dtype, count) == (np.uint32, expected_count)
        assert np.array_equal(labels, expected)
        assert grid.tobytes() == before


@every_dtype
@given(data=st.data(), connectivity=st.sampled_from(list(NEIGHBOURHOODS)), background=st.sampled_from([0, 1, None]))
def test_equals_scikit_image(dtype, data, connectivity, background):
    skimage = pytest.importorskip("skimage.measure")
    ndim, reach = NEIGHBOURHOODS[connectivity]
    for grid in forms(data.draw(wide_grids(dtype, ndim).filter(in_scipys_order))):
        plain = np.array(grid != 0 if grid.dtype == bool else grid, int, order="C")
        expected = skimage.label(plain, -1 if background is None else background, connectivity=reach)
        assert np.array_equal(omino.label(grid, background=background, connectivity=connectivity)[0], expected)


@every_connectivity
@given(data=st.data())
def test_measures_equal_scikit_images(connectivity, data):
    skimage = pytest.importorskip("skimage.measure")
    ndim, reach = NEIGHBOURHOODS[connectivity]
    grid = data.draw(grids("u1", values=(0, 1, 2), ndim=ndim, side=12 if ndim == 2 else 5).filter(in_scipys_order))
    labels = skimage.label(grid, connectivity=reach)
    expected = skimage.regionprops_table(labels, properties=["label", "num_pixels", "bbox", "centroid"])
    expected["size"] = expected.pop("num_pixels")
    table = omino.measure(data.draw(orders)(grid), connectivity=connectivity)
    assert table.keys() == {*expected, "value", "touches_border"}
    for name, column in expected.items():
        assert_allclose(table[name], column, rtol=1e-12, err_msg=name)


@every_connectivity
@given(data=st.data(), binary=st.booleans(), drop_border=st.booleans(), nodata=st.sampled_from([None, 2]))
def test_options_equal_the_naive_twin(connectivity, data, binary, drop_border, nodata):
    ndim, reach = NEIGHBOURHOODS[connectivity]
    grid = data.draw(masked(grids("i2", values=(0, 0, 1, 2, 3), ndim=ndim, side=12 if ndim == 2 else 6)))
    grid = np.ma.MaskedArray(data.draw(orders)(grid.data), grid.mask)
    wrap = data.draw(wraps(ndim))
    least = data.draw(st.integers(1, 3))
    most = data.draw(st.sampled_from([3, 5, 999]))
    members = ~grid.mask & (grid.data != 0) & (grid.data != nodata)
    kept = [
        region
        for region in regions(members, reach, wrap, None if binary else grid.data)
        if least <= region.sum() <= most and not (drop_border and touches_border(region, wrap))
    ]
    options = dict(binary=binary, min_size=least, max_size=most, drop_border=drop_border, wrap=wrap, nodata=nodata)
    labels, count = omino.label(grid, connectivity=connectivity, **options)
    assert count == len(kept)
    assert_array_equal(labels, sum(number * region for number, region in enumerate(kept, 1)))

    table = omino.measure(grid, connectivity=connectivity, **options)
    assert table["label"].tolist() == list(range(1, count + 1))
    assert table["value"].tolist() == [grid.data[region][0] for region in kept]
    assert table["size"].tolist() == [region.sum() for region in kept]
    assert table["touches_border"].tolist() == [touches_border(region, wrap) for region in kept]
    for axis in range(ndim):
        places = [region.nonzero()[axis] for region in kept]
        assert table[f"bbox-{axis}"].tolist() == [place.min() for place in places]
        assert table[f"bbox-{ndim + axis}"].tolist() == [place.max() + 1 for place in places]


def test_a_centroid_across_the_seam_is_the_circular_mean():
    table = omino.measure([[1, 0, 0, 0, 0, 0, 1, 1]], wrap=-1)
    assert_allclose([table[name][0] for name in ("centroid-1", "bbox-1", "bbox-3")], [7, 0, 8])


@every_dtype
def test_values_keep_the_grids_dtype(dtype):
    for grid in forms(GRID.astype(dtype.replace("bool-255", "?")))[:-1]:
        table = omino.measure(grid)
        assert table["value"].dtype == grid.dtype
        assert table["value"].tolist() == ([True, True] if grid.dtype == bool else [7, 7, 4])


@pytest.mark.parametrize("dtype", ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8"])
@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "read-only"])
def test_out(dtype, layout):
    out = LAYOUTS[layout](np.full(GRID.shape, 9, dtype))
    assert omino.label(GRID, out=out)[0] is out
    assert_array_equal(out, LABELS)
    out[...] = GRID
    assert omino.label(out, out=out)[1] == 3
    assert_array_equal(out, LABELS)


@pytest.mark.parametrize(("dtype", "most"), [("i1", 127), ("u1", 255)])
def test_a_narrow_out_is_refused_and_left_alone(dtype, most):
    grid = np.tile(np.array([[1, 0]], dtype), most + 1)
    assert omino.label(grid[:, 2:], out=grid[:, 2:].copy())[0].max() == most
    with pytest.raises(ValueError, match=str(most + 1)):
        omino.label(grid, out=grid)
    assert grid.max() == 1


@pytest.mark.parametrize("shape", [(3, 4), (3, 4, 5)])
def test_fortran_input_gives_fortran_output(shape):
    grid = np.ones(shape, "u1", order="F")
    assert omino.label(grid)[0].flags.f_contiguous and omino.fill(grid).flags.f_contiguous


def test_symbols():
    assert_array_equal(omino.label(["aa.a", ".b.a"])[0], LABELS)
    assert omino.measure(["aa.a", ".b.a"])["value"].tolist() == ["a", "a", "b"]
    assert omino.label(["ab", "ba"], background=None)[1] == 4


def test_nan_belongs_to_no_region_and_fractions_do():
    assert omino.label([[0.5, np.nan, 0.5, 0.25, -0.0]])[0].tolist() == [[1, 0, 2, 3, 0]]


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (2, 0, 2), (2, 2)])
def test_no_regions(shape):
    labels, count = omino.label(np.zeros(shape))
    assert (labels.shape, count) == (shape, 0)
    assert {column.shape for column in omino.measure(np.zeros(shape)).values()} == {(0,)}


def test_the_label_image_counts_towards_the_memory_limit():
    with pytest.raises(omino.LimitError, match="label image needs 40,000 bytes"):
        omino.label(np.ones((100, 100), bool), memory_limit=30_000)
