"""Writes a made-up valley.

- valley.tif: habitat quality from 0 to 100, with a river and a lake as nodata
- valley_price.tif: what each cell costs to buy, which is most near the towns
- valley_resistance.tif: how hard each cell is for an animal to cross, water and towns included
- valley_towns.geojson and valley_parks.geojson: outlines in longitude and latitude
"""

import json
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.transform import from_origin
from rasterio.warp import transform_geom
from scipy import ndimage

ROWS = 130
COLS = 270
CELL_METRES = 30
NODATA = 255
CRS = "EPSG:32633"
TRANSFORM = from_origin(400_000, 5_200_000, CELL_METRES, CELL_METRES)
# The row and column of each middle, and the radius in cells.
TOWNS = [(22, 62, 11), (40, 168, 9), (104, 112, 10)]
PARKS = [(14, 112, 6), (52, 232, 7), (13, 205, 5)]
CORNERS = 9
DECIMALS_OF_A_DEGREE = 5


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
    write_grid("valley.tif", cells)

    from_town = np.min([np.hypot(rows - row, cols - col) / radius for row, col, radius in TOWNS], axis=0)
    price = 14 + 4 * relief(rng, [12, 6, 3]) + 40 * np.exp(-from_town / 2) + 0.15 * quality
    write_grid("valley_price.tif", np.where(water, NODATA, price.clip(1, 100)))
    resistance = (90 - quality).clip(1) ** 2 / 60 + 1 + 150 * np.exp(-(from_town**2) / 2)
    write_grid("valley_resistance.tif", np.where(water, 100, resistance.clip(1, 200)))
    write_outlines("valley_towns.geojson", TOWNS, rng)
    write_outlines("valley_parks.geojson", PARKS, rng)


def write_grid(name: str, cells: NDArray[np.number]) -> None:
    place = {"crs": CRS, "transform": TRANSFORM}
    form = {"dtype": "uint8", "nodata": NODATA, "compress": "deflate", "predictor": 2}
    with rasterio.open(Path(__file__).with_name(name), "w", "GTiff", COLS, ROWS, 1, **place, **form) as file:
        file.write(cells.round().astype(np.uint8), 1)


def write_outlines(name: str, discs: list[tuple[int, int, int]], rng: np.random.Generator) -> None:
    """An uneven polygon round each disc."""
    features = []
    for row, col, radius in discs:
        offsets = radius * rng.uniform(0.75, 1.25, CORNERS) * np.exp(2j * np.pi * np.arange(CORNERS) / CORNERS)
        ring = [TRANSFORM @ (col + offset.real, row - offset.imag) for offset in offsets]
        polygon = {"type": "Polygon", "coordinates": [[*ring, ring[0]]]}
        geometry = transform_geom(CRS, "EPSG:4326", polygon, precision=DECIMALS_OF_A_DEGREE)
        features.append(json.dumps({"type": "Feature", "properties": {}, "geometry": geometry}))
    listed = ",\n".join(features)
    Path(__file__).with_name(name).write_text(f'{{"type": "FeatureCollection", "features": [\n{listed}\n]}}\n')


if __name__ == "__main__":
    main()
