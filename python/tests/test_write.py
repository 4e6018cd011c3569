"""Writing keeps what gives values their meaning, as GDAL reads it back."""

import os
import warnings
from pathlib import Path

import nibabel
import numpy as np
import pytest
import rasterio
import rasterio.warp
import tifffile
from PIL import Image
from rasterio.control import GroundControlPoint

import omino
from files import RAMP, RING, UTM, assert_reads_as_gdal, gdal, read, save

FILLED = RING.copy()
FILLED[2, 2] = 1
SHOWN = np.indices(RING.shape)[1] < 5
COLOURS = {0: (0, 0, 0, 255), 1: (10, 200, 30, 255)}
pytestmark = pytest.mark.usefixtures("own_folder")


def fill_in_place(path, **options):
    """Returns the notes."""
    raster = read(path, **options)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        omino.write(path, omino.fill(raster), like=raster)
    return [str(warning.message) for warning in caught]


def describe(file):
    file.write_colormap(1, COLOURS)
    file.scales = (0.01,)
    file.offsets = (-2,)
    file.units = ("m & <cm>",)
    file.descriptions = ("cover",)
    file.update_tags(SOURCE="survey")
    file.update_tags(1, STATISTICS_MAXIMUM=1)


def meaning(path):
    with gdal(path) as file:
        colours = [file.colormap(1)[index][:3] for index in (0, 1)]
        facts = (file.crs, file.transform, file.scales, file.offsets, file.units, file.descriptions)
        return *facts, colours, file.tags().get("SOURCE"), file.read_masks(1).tolist()


@pytest.mark.parametrize("is_inside", [True, False])
def test_filling_in_place_keeps_all_that_a_tiff_says(is_inside):
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside):
        save("a.tif", RING, then=lambda file: (describe(file), file.write_mask(SHOWN)))
    before = meaning("a.tif")
    fill_in_place("a.tif")
    assert meaning("a.tif") == before and os.listdir() == ["a.tif"]
    with gdal("a.tif") as file:
        assert file.read(1).tolist() == FILLED.tolist() and not file.tags(1)


def test_a_png_keeps_beside_it_what_it_came_with():
    save("a.png", RING, "PNG", then=describe, nodata=9)
    before = meaning("a.png")
    assert fill_in_place("a.png") == []
    assert meaning("a.png") == before
    assert assert_reads_as_gdal("a.png").values[2, 2] == 1


def test_the_names_of_classes_follow_the_values_and_not_the_labels():
    names = "<CategoryNames><Category>sea</Category><Category>land &amp; ice</Category></CategoryNames>"
    save("a.tif", RING)
    band = f'<PAMRasterBand band="1"><NoDataValue>9</NoDataValue>{names}<Histograms/></PAMRasterBand>'
    Path("a.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    fill_in_place("a.tif")
    kept = Path("a.tif.aux.xml").read_text()
    assert names in kept and "Histograms" not in kept and read("a.tif").nodata == 9
    omino.write("labels.tif", omino.label("a.tif")[0], like="a.tif")
    assert not os.path.exists("labels.tif.aux.xml")


def test_nothing_that_described_the_old_file_stays_beside_the_new():
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False, TIFF_USE_OVR=True):
        save("a.tif", RING, then=lambda file: (file.write_mask(SHOWN), file.build_overviews([2])), tfw="YES")
    Path("a.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><Scale>9</Scale></PAMRasterBand></PAMDataset>'
    )
    Path("a.prj").write_text("a shapefile's")
    assert len(os.listdir()) == 7
    with pytest.warns(omino.FileWarning, match="removed a"):
        omino.write("a.tif", RAMP)
    assert sorted(os.listdir()) == ["a.prj", "a.tif"]


def test_the_files_of_a_neighbour_stay():
    save("a.tif", RING, tfw="YES")
    Path("a.shp").touch()
    Path("a.prj").write_text("a shapefile's")
    with pytest.warns(omino.FileWarning, match="a.tfw is older"):
        omino.write("a.tiff", RAMP)
    with pytest.warns(omino.FileWarning, match="prj file beside it is a shapefile's"):
        omino.write("a.asc", read("a.tif"))
    assert os.path.exists("a.tfw") and Path("a.prj").read_text() == "a shapefile's"


def with_control_points(name, driver):
    points = [GroundControlPoint(row, col, col * 30, row * -30) for row, col in [(0, 0), (0, 6), (5, 0)]]
    return save(name, RING, driver, place={"crs": UTM["crs"], "gcps": points})


def with_tag(code, kind, value):
    tifffile.imwrite("a.tif", RING, metadata=None, extratags=[(code, kind, len(value), value)])
    return "a.tif"


def with_description(text):
    tifffile.imwrite("a.tif", RING, metadata=None, description=text)
    return "a.tif"


def with_aux(content):
    save("a.tif", RING)
    Path("a.tif.aux.xml").write_text(f"<PAMDataset>{content}</PAMDataset>")
    return "a.tif"


@pytest.mark.parametrize(
    ("make", "options", "lost"),
    [
        (lambda: save("a.tif", np.stack([RING * 200, RING * 100, RING * 7])), {}, "its separate bands"),
        (lambda: save("a.tif", np.stack([RING, RING])), {"band": 1}, "its separate bands"),
        (lambda: save("a.tif", RING, then=lambda file: file.write_mask(SHOWN)), {"nodata": None}, "its mask"),
        (lambda: save("a.txt", RING, "AAIGrid"), {}, "no georeferencing"),
        (lambda: with_control_points("a.tif", "GTiff"), {}, "its control points"),
        (lambda: with_control_points("a.png", "PNG"), {}, "its control points"),
        (lambda: save("a.tif", RING, place={"crs": UTM["crs"]}), {}, "its GeoTIFF tags"),
        (lambda: with_tag(50844, "d", [1.0] * 92), {}, "its sensor model"),
        (lambda: with_tag(42112, "s", "<GDALMetadata><Item"), {}, "its damaged metadata"),
        (lambda: with_description("<OME><Image"), {}, "its damaged description"),
        (lambda: with_aux("<SRS>the usual one</SRS>"), {}, "its CRS"),
    ],
)
def test_a_loss_over_the_input_is_refused_and_elsewhere_is_not(make, options, lost):
    name = make()
    before = {path: Path(path).read_bytes() for path in os.listdir()}
    with pytest.raises(ValueError, match=f"this is the input, and .*{lost}"):
        fill_in_place(name, **options)
    assert {path: Path(path).read_bytes() for path in os.listdir()} == before
    omino.write("b.tif", read(name, **options))


def test_other_values_over_the_input_may_not_lose_its_scale():
    raster = read(save("a.tif", RING, then=describe))
    with pytest.raises(ValueError, match="would not keep its scale"):
        omino.write("a.tif", omino.Raster(FILLED, like=raster))


def test_a_nodata_value_that_goes_from_the_input_draws_a_note():
    assert fill_in_place(save("a.tif", RING, nodata=9), nodata=9) == []
    assert fill_in_place("a.tif", nodata=None) == ["a.tif: it no longer has 9 as its nodata value"]


def test_values_from_a_file_keep_their_own_scale_in_another_place():
    scaled = read(save("a.tif", RING, then=describe))
    plain = read(save("b.tif", RING))
    for values, like, scale in [(scaled, plain, 0.01), (plain, scaled, 1)]:
        omino.write("c.tif", values, like=like)
        with gdal("c.tif") as file:
            assert file.scales == (scale,)


def test_zeros_do_not_become_nodata_unseen():
    like = read(save("a.tif", RING + 1, nodata=0))
    omino.write("b.tif", (like.values > 1).astype("u1"), like=like)
    assert_reads_as_gdal("b.tif", hidden=0)
    with pytest.warns(omino.FileWarning, match="22 more cells than in like have its nodata, 0"):
        omino.write("b.tif", RING, like=like)


def test_the_labels_of_a_table_are_not_written_over():
    Path("a.csv").write_text("site,a,b\nnorth,1,2\nsouth,5,3\n")
    with pytest.raises(ValueError, match="would not keep its titles, header or row labels"):
        fill_in_place("a.csv")


def test_a_grid_with_no_crs_does_not_inherit_that_of_the_old_file():
    omino.write("b.asc", read(save("a.tif", RING)))
    with pytest.warns(omino.FileWarning, match="removed b.prj"):
        omino.write("b.asc", RING)
    assert read("b.asc").crs is None


def with_intent(name):
    image = nibabel.Nifti1Image(RING, np.eye(4))
    image.header.set_intent("label")
    nibabel.save(image, name)


@pytest.mark.parametrize(
    ("name", "make", "extra"),
    [
        ("a.tif", lambda name: save(name, RING, then=lambda file: file.build_overviews([2])), "its overviews"),
        ("a.tif", lambda name: tifffile.imwrite(name, RING, imagej=True, metadata={"Info": "x"}), "ImageJ's labels"),
        ("a.ome.tif", lambda name: tifffile.imwrite(name, RING, metadata={"Name": "DAPI"}), "the names and remarks"),
        ("a.png", lambda name: Image.fromarray(RING).save(name, dpi=(300, 300)), "its resolution"),
        ("a.nii", with_intent, "its intent"),
    ],
)
def test_extras_that_go_from_the_input_draw_a_note(name, make, extra):
    make(name)
    (note,) = fill_in_place(name)
    assert f"it no longer has {extra}" in note
    assert fill_in_place(name) == []


def test_imagej_keeps_its_origin_and_the_scale_of_its_values():
    facts = {"cf": 0, "c0": -1000, "c1": 2, "vunit": "HU", "xorigin": 5}
    tifffile.imwrite("a.tif", RING, imagej=True, metadata=facts)
    assert fill_in_place("a.tif") == []
    with tifffile.TiffFile("a.tif") as file:
        assert facts.items() <= file.imagej_metadata.items()


def test_each_loss_is_a_warning():
    raster = read(save("a.tif", RING, then=describe))
    with pytest.warns(omino.FileWarning) as caught:
        omino.write("a.npy", raster)
    assert [str(warning.message).split(" no ")[1] for warning in caught] == [
        f"{lost} (.tif does)" for lost in ("georeferencing", "palette", "scale or offset")
    ]


def test_other_values_get_the_map_but_not_the_nodata():
    like = save("a.tif", RAMP, nodata=3, then=describe)
    omino.write("b.tif", RAMP.astype("u4"), like=read(like))
    with gdal("b.tif") as file:
        assert (file.nodata, file.scales, file.crs, file.transform) == (None, (1,), UTM["crs"], UTM["transform"])
    omino.write("b.tif", RAMP.astype("u4"), like=read(like), nodata=1)
    assert_reads_as_gdal("b.tif", hidden=1)
    with pytest.raises(ValueError, match=r"shape of like, \(3, 4\); got \(5, 6\)"):
        omino.write("b.tif", RING, like=read(like))


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4", ">f8"])
@pytest.mark.parametrize("nodata", [None, 3, 99])
def test_exactly_the_masked_cells_are_hidden(dtype, nodata):
    values = np.ma.masked_greater(RAMP.astype(dtype), 10)
    like = omino.Raster(RAMP.astype(dtype), nodata=nodata, **UTM)
    omino.write("a.tif", values.copy(order="F"), like=like)
    assert assert_reads_as_gdal("a.tif").values.tolist() == values.tolist()


@pytest.mark.parametrize("crs", [5179, "EPSG:4326", "+proj=sinu +R=6371007.181 +units=m", rasterio.CRS.from_epsg(2263)])
@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
def test_a_crs_of_the_users_own_is_written(crs, name):
    omino.write(name, omino.Raster(RAMP, transform=(10, 0.5, 0, 40, 0, -0.5), crs=crs))
    with gdal(name) as file:
        there = rasterio.warp.transform(file.crs, crs, [10], [40])
    np.testing.assert_allclose(there, [[10], [40]], atol=1e-3)


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_symbols_come_back(name):
    symbols = np.ma.masked_equal([["oak", "Elm"], ["?", "느티나무"]], "?")
    omino.write(name, symbols)
    assert read(name).values.tolist() == symbols.tolist()
