"""Writes the TIFF files beside this script, which `../tiff.rs` reads. Needs rasterio."""

from pathlib import Path

import numpy as np
import rasterio

TILES = {"tiled": True, "blockxsize": 16, "blockysize": 16}
STRIPS = {"blockysize": 8}


def save(name: str, bands: list[np.ndarray], **options: object) -> None:
    path = Path(__file__).with_name(f"{name}.tif")
    height, width = bands[0].shape
    layout = {"height": height, "width": width, "count": len(bands), "dtype": bands[0].dtype}
    with rasterio.open(path, "w", transform=rasterio.Affine(2, 0, 10, 0, -2, 50), **layout, **options) as file:
        file.write(np.stack(bands))
    # GDAL only warns of a codec that it lacks.
    with rasterio.open(path) as file:
        assert file.profile["compress"] == options["compress"]


rows, cols = np.indices((20, 37))
ramp = ((rows * 131 + cols * cols * 7) % 1000 - 300).astype("int16")
floats = np.where(rows == cols, np.nan, ramp / 8).astype("float32")

save("zstd_strips", [ramp], compress="zstd", **STRIPS)
save("zstd_tiles_predictor", [ramp], compress="zstd", predictor=2, **TILES)
save("zstd_floats", [floats], compress="zstd", predictor=3, **STRIPS)
save("lerc_strips", [ramp], compress="lerc", **STRIPS)
save("lerc_deflate_tiles", [ramp], compress="lerc_deflate", **TILES)
save("lerc_zstd_tiles", [ramp], compress="lerc_zstd", **TILES)
save("lerc_floats", [floats], compress="lerc", **TILES)
save("lerc_two_bands", [ramp, -ramp], compress="lerc", interleave="pixel", **STRIPS)
