"""Shapes as required and excluded land, against GDAL's rasteriser and PROJ."""

import json
from pathlib import Path

import geopandas
import numpy as np
import pytest
import shapely
import xarray
from affine import Affine
from pyproj import Transformer
from rasterio.features import rasterize

import omino
from omino._conditions import _mask
from omino._input import Input

pytestmark = pytest.mark.usefixtures("own_folder")

SHAPE = (40, 60)
UTM = Affine(30, 0, 400_000, 0, -30, 5_200_000)
MAPS = {
    "UTM": (32633, UTM),
    "turned": (32633, UTM @ Affine.rotation(25)),
    "south up": (32633, Affine(30, 0, 400_000, 0, 30, 5_200_000)),
    "another datum": (27700, Affine(200, 0, 400_000, 0, -200, 300_000)),
    "Greek, which only seems to be WGS 84": (2100, Affine(30, 0, 400_000, 0, -30, 4_200_000)),
    "Israeli, likewise": (2039, Affine(30, 0, 200_000, 0, -30, 600_000)),
    "Vietnamese, likewise": (3405, Affine(30, 0, 500_000, 0, -30, 2_300_000)),
    "feet": (2263, Affine(100, 0, 1_000_000, 0, -100, 200_000)),
    "degrees": (4326, Affine(0.001, 0, 127, 0, -0.001, 37)),
}


def grid_on(crs, transform, shape=SHAPE):
    return omino.Raster(np.ones(shape, np.uint8), transform=transform, crs=crs)


def marks(place, grid):
    return _mask("require", place, Input(grid, None, None, None, None))


def drawn(transform):
    """A polygon with a hole, two that overlap and hang over the edge, and points. No centre is near an outline."""
    holed = shapely.box(3, 3, 20, 17).difference(shapely.box(8, 8, 11, 12))
    shapes = [holed, shapely.MultiPolygon([shapely.box(50, -5, 70, 9), shapely.box(-4, 30, 6, 50)])]
    shapes += [shapely.box(45, 5, 55, 14), shapely.Point(30.5, 30.5), shapely.MultiPoint([(33.4, 2.6), (59.5, 39.5)])]
    return [shapely.affinity.affine_transform(shape, transform.to_shapely()) for shape in shapes]


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("other_crs", [None, 4326, 3857])
def test_shapes_mark_what_gdal_burns(name, other_crs):
    crs, transform = MAPS[name]
    grid = grid_on(crs, transform)
    shapes = drawn(transform)
    properties = {"seen": np.datetime64("2020-01-01"), "size": np.nan}
    frame = geopandas.GeoDataFrame(properties, range(len(shapes)), geometry=shapes, crs=crs)
    frame = frame.to_crs(other_crs or crs)
    frame.to_file("all.geojson")
    frame[:3].geometry.to_file("polygons.shp")
    frame[3:].explode().geometry.force_3d().to_file("points.shp", index=False)
    expected = rasterize(shapes, SHAPE, transform=transform) > 0
    for place in [frame, frame.geometry, "all.geojson", ["polygons.shp", Path("points.shp")]]:
        assert np.array_equal(marks(place, grid), expected)


@pytest.mark.parametrize("name", [name for name in MAPS if "like" in name or "seems" in name])
def test_a_prj_file_without_its_datums_shift_is_shifted(name):
    crs, transform = MAPS[name]
    x, y = Transformer.from_crs(crs, 3857, always_xy=True).transform(*(transform @ (30, 20)))
    grid = grid_on(3857, Affine(30, 0, x - 615, 0, -30, y + 315))
    geopandas.GeoSeries([shapely.Point(transform @ (30, 20))], crs=crs).to_file("point.shp")
    assert np.argwhere(marks("point.shp", grid)).tolist() == [[10, 20]]


def test_parts_of_one_shape_may_overlap():
    holed = shapely.box(0, 0, 16, 16).difference(shapely.box(2, 2, 6, 6))
    parts = shapely.MultiPolygon([holed, shapely.box(4, 4, 20, 10), shapely.box(8, 12, 10, 14)])
    parts = shapely.affinity.affine_transform(parts, UTM.to_shapely())
    for file in ["parts.shp", "parts.geojson"]:
        geopandas.GeoSeries([parts], crs=32633).to_file(file)
        assert np.array_equal(marks(file, grid_on(32633, UTM)), rasterize(parts.geoms, SHAPE, transform=UTM) > 0)


def test_slanted_polygons_cover_the_centres_that_gdal_finds():
    random = np.random.default_rng(0)
    for _ in range(30):
        polygon = shapely.Polygon([UTM @ tuple(point) for point in random.uniform(-10, [70, 50], (7, 2))])
        assert np.array_equal(marks(polygon, grid_on(32633, UTM)), rasterize([polygon], SHAPE, transform=UTM) > 0)


@pytest.mark.parametrize(
    ("crs", "transform", "bounds"),
    [
        (32633, Affine(5000, 0, 400_000, 0, -5000, 5_200_000), (-180, -90, 180, 46)),
        (3031, Affine(5e4, 0, -1.5e6, 0, -5e4, 1e6), (-180, -90, 100, -82)),
        (4326, Affine(6, 0, 0, 0, -4.5, 90), (-50, -20, 40, 30)),
        (3857, Affine(667_916, 0, -20_037_508, 0, -1e6, 2e7), (-180, -90, -20, 30)),
        (3460, Affine(1e4, 0, 1_900_000, 0, -1e4, 4_100_000), (-180, -18, -170, -16)),
        (5070, Affine(1e5, 0, -3e6, 0, -1e5, 4e6), (-125, 30, -70, 49)),
    ],
    ids=["half the world", "round a pole", "0 to 360", "the world", "across the date line", "long parallels"],
)
def test_large_shapes_follow_meridians_and_parallels(crs, transform, bounds):
    def covers(rows, cols):
        longitude, latitude = Transformer.from_crs(crs, 4326, always_xy=True).transform(*(transform @ (cols, rows)))
        return shapely.contains_xy(shapely.box(*bounds), (longitude + 180) % 360 - 180, latitude)

    rows, cols = np.indices(SHAPE) + 0.5
    near = np.array([covers(rows + down, cols + across) for down in (-0.2, 0.2) for across in (-0.2, 0.2)])
    found = marks(geopandas.GeoSeries([shapely.box(*bounds)], crs=4326), grid_on(crs, transform))
    assert near.all(0).sum() > 50
    assert found[near.all(0)].all()
    assert not found[~near.any(0)].any()


def test_a_line_is_a_barrier_even_at_corners():
    road = shapely.LineString([UTM @ (-1, -1), UTM @ (41, 41)])
    region = omino.best(grid_on(32633, UTM), "any", exclude=road, connectivity=8)
    assert (region.cells[:, 1] > region.cells[:, 0]).all()


def test_outlines_that_omino_wrote_come_back_as_their_cells():
    grid = omino.Raster(np.random.default_rng(1).integers(-9, 9, (12, 12)), transform=UTM, crs=32633)
    region = omino.best(grid, "any")
    assert np.array_equal(marks(region, grid), region.mask())


def test_a_missing_crs_is_guessed_with_a_warning():
    grid = grid_on(32633, UTM)
    series = geopandas.GeoSeries(drawn(UTM)[:1], crs=32633)
    expected = marks(series, grid)
    for crs, guess in [(32633, "in the grid's"), (4326, "as longitude and latitude")]:
        series.to_crs(crs).to_file("bare.shp")
        Path("bare.prj").unlink()
        with pytest.warns(omino.FileWarning, match=guess):
            assert np.array_equal(marks("bare.shp", grid), expected)
    with pytest.warns(omino.FileWarning, match="as longitude and latitude"):
        assert np.array_equal(marks(series.to_crs(4326)[0], grid), expected)
    Path("standard.json").write_text(shapely.to_geojson(series.to_crs(4326)[0]))
    assert np.array_equal(marks("standard.json", grid), expected)


def test_coordinates_that_fit_both_as_metres_and_as_degrees_are_not_guessed():
    grid = grid_on(3857, Affine(1e5, 0, -3e6, 0, -1e5, 2e6))
    point = shapely.Point(20, 10)
    with pytest.raises(ValueError, match="both in its coordinates and as longitude and latitude"):
        marks(point, grid)
    Path("point.geojson").write_text(shapely.to_geojson(point))
    assert np.argwhere(marks("point.geojson", grid)).tolist() == [[8, 52]]


def test_the_crs_may_stand_in_each_geometry():
    def feature(name):
        point = shapely.Point(Transformer.from_crs(32633, 25832).transform(*(UTM @ (20.5, 10.5))))
        crs = {"type": "name", "properties": {"name": name}}
        return {"type": "Feature", "geometry": point.__geo_interface__ | {"crs": crs}}

    def marked(*names):
        return marks({"type": "FeatureCollection", "features": list(map(feature, names))}, grid_on(32633, UTM))

    assert np.argwhere(marked("EPSG:25832", "urn:ogc:def:crs,crs:EPSG::25832,crs:EPSG::5703")).tolist() == [[10, 20]]
    with pytest.raises(ValueError, match="some shapes are in EPSG:25832 and some in EPSG:25833"):
        marked("EPSG:25832", "EPSG:25833")
    with pytest.raises(ValueError, match="ogr2ogr -t_srs"):
        marked("urn:ogc:def:crs:ESRI::102003")


def test_arrays_may_keep_the_band_of_a_data_array():
    grid = xarray.DataArray(np.arange(12).reshape(1, 3, 4), dims=["band", "y", "x"])
    first = omino.best(grid, 4)
    assert omino.best(grid, 4, exclude=first.mask(), cost=grid.values).cost == 4 + 5 + 6 + 7


def test_geojson_as_programs_save_it():
    features = json.loads(geopandas.GeoSeries([*drawn(UTM), None, shapely.Point()], crs=32633).to_json(to_wgs84=True))
    features["name"] = "공원"
    text = json.dumps(features, ensure_ascii=False, indent=1, sort_keys=True)
    expected = rasterize(drawn(UTM), SHAPE, transform=UTM) > 0
    by_line = "\n".join(map(json.dumps, features["features"]))
    crlf = text.replace("\n", "\r\n")
    for content in [crlf.encode("utf-8-sig"), text.encode("utf-16"), text.encode("cp949"), by_line.encode()]:
        Path("parks.geojson").write_bytes(content)
        assert np.array_equal(marks("parks.geojson", grid_on(32633, UTM)), expected)


def test_a_deleted_record_marks_nothing():
    boxes = drawn(UTM)[:3]
    geopandas.GeoSeries(boxes, crs=32633).to_file("parks.shp")
    table = bytearray(Path("parks.dbf").read_bytes())
    table[int.from_bytes(table[8:10], "little")] = ord("*")
    Path("parks.dbf").write_bytes(table)
    assert len(geopandas.read_file("parks.shp")) == 2
    assert np.array_equal(marks("parks.shp", grid_on(32633, UTM)), rasterize(boxes[1:], SHAPE, transform=UTM) > 0)


def test_a_shapefile_that_is_cut_short_is_refused():
    geopandas.GeoSeries(drawn(UTM)[:3], crs=32633).to_file("parks.shp")
    whole = Path("parks.shp").read_bytes()
    for has_index in (True, False):
        if not has_index:
            Path("parks.shx").unlink()
        for length in range(4, len(whole), 12):
            Path("parks.shp").write_bytes(whole[:length])
            with pytest.raises(ValueError, match="damaged or cut short"):
                marks("parks.shp", grid_on(32633, UTM))


def test_shapes_that_mark_nothing_are_reported():
    grid = grid_on(32633, UTM)
    elsewhere = geopandas.GeoSeries([shapely.box(0, 0, 10, 10)], crs=32633)
    with pytest.raises(ValueError, match=r"from \(0, 0\) to \(10, 10\) in EPSG:32633.*from \(400000, 5200000\)"):
        omino.best(grid, require=elsewhere)
    with pytest.warns(omino.FileWarning, match="marks no cell"):
        assert omino.best(grid, "any", exclude=elsewhere).size == 2400
    with pytest.warns(omino.FileWarning, match="shape 2 of 2 marks no cell"):
        marks(geopandas.GeoSeries([drawn(UTM)[0], elsewhere[0]], crs=32633), grid)
    with pytest.raises(ValueError, match="the grid is on no map"):
        omino.best(np.ones(SHAPE), require=elsewhere)


def test_the_real_corridor(real_grids):
    cores = real_grids / "linkage_cores.shp"
    resistance = omino.read(real_grids / "linkage_resistance.tif")
    assert marks(cores, resistance).sum() == 13_723
    assert np.array_equal(marks(geopandas.read_file(cores).to_crs(4326), resistance), marks(cores, resistance))
    corridor = omino.best(resistance, minimize=True, require=cores, time_limit=None)
    assert (round(corridor.sum, 1), corridor.proven) == (395_991.5, True)
