"""Writes valley.tif: a made-up map of habitat quality from 0 to 100, with a river and a lake as nodata."""

from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin
from scipy import ndimage

ROWS = 130
COLS = 270
CELL_METRES = 30
NODATA = 255


def relief(rng: np.random.Generator, blurs: list[float]) -> NDArray[np.float64]:
    """Noise at several scales, the widest strongest, with a standard deviation of 1."""
    layers = [ndimage.gaussian_filter(rng.standard_normal((ROWS, COLS)), blur, mode="wrap") for blur in blurs]
    total = sum(layer / layer.std() * blur**0.8 for layer, blur in zip(layers, blurs, strict=True))
    return (total - total.mean()) / total.std()


def main() -> None:
    rng = np.random.default_rng(7)
    rows, cols = np.indices((ROWS, COLS))
    bends = 16 * np.sin(cols / 21) + 7 * np.sin(cols / 8.5 + 1)
    from_river = rows - (38 + 0.2 * cols + bends)
    river = np.abs(from_river) < 1.2 * np.hypot(1, np.gradient(bends, axis=1))
    lake = np.hypot((cols - 178) / 17, (rows - 86) / 9) + 0.25 * relief(rng, [4, 2]) < 1
    water = river | lake

    near_water = np.exp(-ndimage.distance_transform_edt(~water) / 22)
    quality = 42 + 14 * relief(rng, [9, 5, 2.5, 1.2, 0.6]) + 22 * near_water
    cells = np.where(water, NODATA, quality.clip(0, 100).round()).astype(np.uint8)

    place = {"crs": "EPSG:32633", "transform": from_origin(400_000, 5_200_000, CELL_METRES, CELL_METRES)}
    form = {"dtype": "uint8", "nodata": NODATA, "compress": "deflate", "predictor": 2}
    with rasterio.open(Path(__file__).with_name("valley.tif"), "w", "GTiff", COLS, ROWS, 1, **place, **form) as file:
        file.write(cells, 1)


if __name__ == "__main__":
    main()
