"""Small files, as GDAL writes and reads them."""

import warnings

import numpy as np
import rasterio
from rasterio.transform import from_origin

import omino

UTM = {"crs": "EPSG:32633", "transform": from_origin(500_000, 5_000_000, 30, 30)}
NOWHERE = {"crs": None, "transform": None}
RING = np.zeros((5, 6), "u1")
RING[1:4, 1:4] = 1
RING[2, 2] = 0
RAMP = np.arange(1, 13, dtype="u1").reshape(3, 4)
ALPHA = np.where(RAMP < 3, 0, 255).astype("u1")


def save(path, bands, driver="GTiff", then=None, place=UTM, **options):
    bands = bands if bands.ndim == 3 else bands[None]
    count, height, width = bands.shape
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with rasterio.open(path, "w", driver, width, height, count, dtype=bands.dtype, **place, **options) as file:
            file.write(bands)
            if then:
                then(file)
    return path


def gdal(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return rasterio.open(path)


def read(path, **options):
    """Without the warnings, which stay in the raster's notes."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", omino.FileWarning)
        return omino.read(path, **options)


def assert_reads_as_gdal(path, band=None, hidden=None):
    raster = read(path, band=band)
    with gdal(path) as file:
        expected = file.read(band or 1, masked=True)
        if not file.transform.is_identity:
            np.testing.assert_allclose(raster.transform, file.transform.to_gdal())
    np.testing.assert_array_equal(raster.values.mask, np.ma.getmaskarray(expected))
    np.testing.assert_array_equal(raster.values.compressed(), expected.compressed())
    if hidden is not None:
        assert raster.values.mask.sum() == hidden
    return raster
