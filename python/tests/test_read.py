"""Cells are hidden, placed and decoded as GDAL has them."""

import io
import json
import pickle
import struct

import imagecodecs
import numpy as np
import pytest
import rasterio
import tifffile
from PIL import Image

import omino
from files import ALPHA, NOWHERE, RAMP, RING, assert_reads_as_gdal, gdal, read, save

LOWEST = np.finfo("f4").min
RGBA = np.stack([RAMP, RAMP // 2, RAMP // 3, ALPHA])
pytestmark = pytest.mark.usefixtures("own_folder")


def write_text(name, text):
    with open(name, "w", newline="") as file:
        file.write(text)


@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.parametrize("layout", [{}, {"tiled": True, "blockxsize": 16, "blockysize": 16, "compress": "lzw"}])
def test_a_mask_hides_cells_of_every_band(is_inside, layout):
    def mask_and_shrink(file):
        file.write_mask(ALPHA)
        file.build_overviews([2])

    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside):
        save("a.tif", np.stack([RAMP, RAMP + 1]), then=mask_and_shrink, **layout)
    for band in (1, 2):
        assert_reads_as_gdal("a.tif", band, hidden=2)
    assert not read("a.tif", band=1, nodata=None).values.mask.any()


@pytest.mark.parametrize(("name", "driver"), [("a.tif", "GTiff"), ("a.png", "PNG")])
def test_alpha_hides_cells_on_a_map_or_with_a_band(name, driver):
    save(name, RGBA, driver, place=NOWHERE)
    assert not read(name).values.mask.any()
    assert_reads_as_gdal(name, 2, hidden=2)
    assert_reads_as_gdal(name, 4, hidden=0)
    save(name, RGBA, driver)
    assert read(name).values.mask.sum() == 2
    # On a map, one grey under a varying alpha is still the grid.
    save(name, np.stack([RAMP * 0 + 7, ALPHA]), driver, alpha="YES")
    assert_reads_as_gdal(name, hidden=2)


def test_a_colour_can_be_nodata():
    colours = np.stack([RAMP, RAMP % 2, RAMP % 3])
    save("a.tif", colours, then=lambda file: file.update_tags(NODATA_VALUES="5 1 2"))
    assert_reads_as_gdal("a.tif", 2, hidden=1)
    Image.fromarray(colours.transpose(1, 2, 0)).save("a.png", transparency=(5, 1, 2))
    assert_reads_as_gdal("a.png", 2, hidden=1)
    assert not read("a.png").values.mask.any()


@pytest.mark.parametrize("cells", [RAMP, RAMP.astype("u2") * 300])
def test_the_transparent_level_of_a_grey_png_is_nodata(cells):
    Image.fromarray(cells).save("a.png", transparency=int(cells[1, 1]))
    assert assert_reads_as_gdal("a.png", hidden=1).nodata == cells[1, 1]


def test_a_transparent_index_is_alpha():
    image = Image.fromarray(RAMP)
    image.putpalette(list(range(48)))
    image.save("a.png", transparency=5)
    assert not read("a.png").values.mask.any()
    assert_reads_as_gdal("a.png", 1, hidden=1)


@pytest.mark.parametrize(
    ("dtype", "tag", "cells"),
    [
        ("f4", "-3.39999999999999996e+38", [LOWEST]),
        ("f4", "-3.4e38", [LOWEST, -3.4e38]),
        ("f4", "-3.40282e+38", [LOWEST]),
        ("f4", "-3.40282346639e+038", [LOWEST]),
        ("f4", "9.96921e+36", [9.969209968386869e36]),
        ("f8", "-1.79769e+308", [np.finfo("f8").min]),
        ("f8", "-9999.9", [np.float32(-9999.9), -9999.9]),
        ("f4", "-1.#INF", [-np.inf]),
        ("f4", "1.#INF", [np.inf]),
        ("f4", "1.#QNAN", [np.nan]),
        ("f8", "-1.#IND", [np.nan]),
    ],
)
def test_a_nodata_tag_means_what_it_was_printed_from(dtype, tag, cells):
    grid = np.arange(4000, dtype=dtype).reshape(2, -1)
    grid[1, -len(cells) :] = cells
    tifffile.imwrite("a.tif", grid, extratags=[(42113, "s", 0, tag, True)])
    raster = read("a.tif")
    assert raster.values.mask.sum() == len(cells) and raster.values.mask[1, -len(cells) :].all()
    np.testing.assert_array_equal(raster.values.data, grid)


def test_aux_xml_overrules_the_tags_band_by_band():
    save("a.tif", np.stack([RAMP, RAMP]), nodata=3)
    band = '<PAMRasterBand band="2"><NoDataValue>7</NoDataValue><Scale>0.5</Scale><Offset>1</Offset></PAMRasterBand>'
    crs = rasterio.CRS.from_epsg(5179).to_wkt()
    write_text(
        "a.tif.aux.xml", f"<PAMDataset><SRS>{crs}</SRS><GeoTransform>1,2,0,3,0,-2</GeoTransform>{band}</PAMDataset>"
    )
    assert [assert_reads_as_gdal("a.tif", band, hidden=1).nodata for band in (1, 2)] == [3, 7]
    unscaled = omino.read("a.tif", band=2, unscale=True)
    assert unscaled.crs == "EPSG:5179"
    assert unscaled.values.tolist() == np.ma.masked_equal(RAMP * 0.5 + 1, 4.5).tolist()

    write_text("a.tif.aux.xml", "<PAMDataset><PAMRasterBand>")
    with pytest.warns(omino.FileWarning, match=r"ignored a\.tif\.aux\.xml"):
        assert omino.read("a.tif", band=2).nodata == 3


@pytest.mark.parametrize("name", ["a.tfw", "a.TFW", "a.tifw", "a.wld"])
@pytest.mark.parametrize("text", ["30\n1.5\n2\n-20\n500015\n4999985\n", "30,0\r\n0\r\n\r\n0\r\n-2E+01\r\n 15,5 \r\n85"])
def test_a_world_file_places_an_image(name, text):
    tifffile.imwrite("a.tif", RING)
    write_text(name, text)
    write_text("a.prj", rasterio.CRS.from_epsg(32633).to_wkt())
    raster = assert_reads_as_gdal("a.tif")
    assert raster.transform[1] == 30 and rasterio.CRS.from_user_input(raster.crs) == "EPSG:32633"


def test_a_world_file_yields_to_the_images_own_place_and_must_be_sound():
    save("a.tif", RING)
    write_text("a.tfw", "1\n0\n0\n")
    assert omino.read("a.tif").transform[0] == 500_000
    tifffile.imwrite("a.tif", RING)
    with pytest.warns(omino.FileWarning, match=r"ignored a\.tfw: a world file is six numbers"):
        raster = omino.read("a.tif")
    with pytest.raises(ValueError, match="would not keep the damaged file beside it"):
        omino.write("a.tif", raster)


def test_a_scale_is_applied_only_when_asked():
    def describe(file):
        file.scales = (1, 0.5)
        file.offsets = (0, -3)

    save("a.tif", np.stack([RAMP, RAMP]), then=describe, nodata=1)
    assert omino.read("a.tif", band=1).values.sum() == 77
    with pytest.warns(omino.FileWarning, match="unscale=True") as caught:
        assert omino.read("a.tif", band=2).values.sum() == 77
    assert caught[0].filename == __file__
    assert omino.read("a.tif", band=2, unscale=True).values.sum() == 77 * 0.5 - 33
    np.save("a.npy", RAMP)
    with pytest.raises(ValueError, match="unscale cannot apply"):
        omino.read("a.npy", unscale=True)


@pytest.mark.parametrize(("null", "word"), [("", "*"), ("null: -9999\n", "-9999"), ("NULL: x\n", "x")])
def test_a_grass_header_places_the_grid(null, word):
    write_text(
        "a.asc", f"north: 45:30N\nsouth: 45N\neast: 2W\nwest: 3:30W\nrows: 2\ncols: 3\n{null}1 2 {word}\n4 5 6\n"
    )
    raster = read("a.asc")
    assert raster.values.tolist() == [[1, 2, None], [4, 5, 6]]
    assert raster.transform == (-3.5, 0.5, 0, 45.5, 0, -0.25)


def smooth(bands):
    rows, cols = np.indices((70, 83))
    return np.stack([128 + 100 * np.sin(rows / (9 + band)) * np.cos(cols / 13) for band in range(bands)]).astype("u1")


@pytest.mark.parametrize("blocks", [{"blockysize": 16}, {"tiled": True, "blockxsize": 32, "blockysize": 32}])
@pytest.mark.parametrize(
    ("bands", "options"),
    [
        (1, {}),
        (2, {}),
        (3, {"photometric": "ycbcr"}),
        (3, {}),
        (4, {}),
        (3, {"interleave": "band"}),
        (1, {"jpegtablesmode": 0}),
    ],
)
def test_jpeg_decodes_as_closely_as_decoders_agree(blocks, bands, options):
    save("a.tif", smooth(bands), compress="jpeg", **blocks, **options)
    with gdal("a.tif") as file:
        for band in file.indexes:
            error = read("a.tif", band=band).values.data.astype(int) - file.read(band)
            assert np.abs(error).max() <= 6 and np.abs(error).mean() < 0.6


SPECKLED = np.random.default_rng(1).random((70, 2700)) < np.linspace(-0.5, 1.5, 2700)


@pytest.mark.parametrize("codec", ["ccittrle", "ccittfax3", "ccittfax4"])
@pytest.mark.parametrize("blocks", [{"blockysize": 16}, {"tiled": True, "blockxsize": 512, "blockysize": 32}])
def test_fax_codes_decode_exactly(codec, blocks):
    save("a.tif", SPECKLED.astype("u1"), compress=codec, nbits=1, **blocks)
    np.testing.assert_array_equal(read("a.tif").values, SPECKLED)


@pytest.mark.parametrize(
    ("codec", "tags"),
    [
        ("group3", {292: 1}),
        ("group3", {292: 4}),
        ("group3", {292: 5, 266: 2}),
        ("group4", {266: 2}),
        ("tiff_lzw", {266: 2}),
    ],
)
def test_the_options_of_scanners_decode_exactly(codec, tags):
    Image.fromarray(SPECKLED).save("a.tif", compression=codec, tiffinfo=tags)
    with tifffile.TiffFile("a.tif") as file:
        assert all(file.pages[0].tags[tag].value == value for tag, value in tags.items())
    np.testing.assert_array_equal(read("a.tif").values, SPECKLED)


def old_lzw(data):
    """Codes run from the lowest bit, and widen one code later than in TIFF 6."""
    table = {bytes([byte]): byte for byte in range(256)}
    bits, length, word = 256, 9, b""
    for byte in [*data, None]:
        if byte is not None and word + bytes([byte]) in table:
            word += bytes([byte])
            continue
        bits |= table[word] << length
        length += max(9, (len(table) + 1).bit_length())
        if byte is not None:
            table[word + bytes([byte])] = len(table) + 2
            word = bytes([byte])
    return (bits | 257 << length).to_bytes(length // 8 + 3, "little")


def test_old_style_lzw_decodes_exactly():
    cells = np.random.default_rng(2).integers(0, 9, (40, 60), "u1")
    strip = old_lzw(cells.tobytes())
    assert imagecodecs.lzw_decode(strip)[: cells.size] == cells.tobytes()
    tifffile.imwrite("a.tif", iter([strip]), shape=cells.shape, dtype="u1", compression="lzw", rowsperstrip=40)
    np.testing.assert_array_equal(assert_reads_as_gdal("a.tif").values, cells)


@pytest.mark.parametrize("codec", ["jpeg", "group4"])
def test_damaged_blocks_are_errors_or_grids(codec):
    whole = io.BytesIO()
    Image.fromarray(smooth(1)[0] if codec == "jpeg" else SPECKLED[:20, 1200:1400]).save(
        whole, "tiff", compression=codec
    )
    rng = np.random.default_rng(3)
    refused = 0
    for _ in range(200):
        damaged = bytearray(whole.getvalue())
        struct.pack_into("H", damaged, rng.integers(8, len(damaged) - 2), rng.integers(2**16))
        with open("a.tif", "wb") as file:
            file.write(damaged)
        try:
            read("a.tif", memory_limit=1 << 20)
        except ValueError:
            refused += 1
    assert refused > 10


def test_failures_are_pythons_own_kinds(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        omino.label(tmp_path / "absent.tif")
    assert caught.value.filename == str(tmp_path / "absent.tif")
    with pytest.raises(IsADirectoryError):
        omino.read(tmp_path)
    with pytest.raises(FileNotFoundError):
        omino.write("absent/a.tif", RING)
    save("a.tif", np.stack([RAMP, RAMP]))
    with pytest.raises(ValueError, match=r"a\.tif: the file has 2 bands: pick one with omino\.read\(path, band=N\)"):
        omino.best("a.tif", 2)
    with pytest.raises(ValueError, match="band is 3, but"):
        omino.read("a.tif", band=3)
    with pytest.raises(omino.LimitError, match="memory_limit"):
        omino.read("a.tif", band=1, memory_limit=5)


def test_text_is_read_with_the_commands_options():
    write_text("a.csv", "oak;elm\nelm;?\n")
    raster = read("a.csv", nodata="?", delimiter=";", header=False)
    assert raster.values.tolist() == [["oak", "elm"], ["elm", None]]
    assert omino.label(raster, background=None)[1] == 3
    assert "<svg" in raster._repr_svg_()


def test_a_raster_survives_pickling_and_draws_itself():
    raster = pickle.loads(pickle.dumps(omino.read(save("a<b.tif", RAMP, nodata=3))))
    assert repr(raster) == "Raster(shape=(3, 4), dtype=uint8, nodata=3, spacing=(30.0, 30.0), crs='EPSG:32633')"
    assert "a&lt;b.tif: 3 x 4 cells" in raster._repr_svg_()
    omino.write("b.tif", raster)
    assert_reads_as_gdal("b.tif", hidden=1)


@pytest.mark.parametrize("layout", [{"blockysize": 7}, {"blockysize": 500}, {"tiled": True}])
@pytest.mark.parametrize("threads", [1, 2, 5])
def test_threads_share_a_small_file_without_changing_it(layout, threads):
    cells = np.random.default_rng(0).integers(0, 999, (601, 467), "u2")
    path = save("a.tif", cells, compress="deflate", **layout)
    np.testing.assert_array_equal(omino.read(path, threads=threads).values, cells)


def test_a_sensor_model_that_cannot_be_read_costs_no_cell():
    tifffile.imwrite("a.tif", RAMP, metadata=None, extratags=[(50844, "d", 92, [1.0] * 92)])
    with tifffile.TiffFile("a.tif") as file:
        entry = file.pages[0].tags[50844].offset
    with open("a.tif", "r+b") as file:
        file.seek(entry + 8)
        file.write(struct.pack("<I", 1 << 30))
    np.testing.assert_array_equal(read("a.tif").values, RAMP)


def test_a_text_is_held_to_the_memory_limit_by_what_its_cells_need(tmp_path):
    rows = [[0, 1] * 350] * 700
    (tmp_path / "lists.json").write_text(json.dumps(rows, indent=1))
    assert omino.read(tmp_path / "lists.json", memory_limit=2_000_000).values.shape == (700, 700)
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    (tmp_path / "whole.csv").write_text(text)
    assert omino.read(tmp_path / "whole.csv", memory_limit=2_000_000).values.shape == (700, 700)
    (tmp_path / "floats.csv").write_text(text[:-1] + ".5\n")
    with pytest.raises(omino.LimitError, match="memory_limit"):
        omino.read(tmp_path / "floats.csv", memory_limit=2_000_000)
