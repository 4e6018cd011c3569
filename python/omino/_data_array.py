"""What a DataArray says of its nodata, its map and its axes, in the conventions of CF and rioxarray.

Neither xarray nor rioxarray is imported here.
"""

import numbers
import sys
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from omino import _native
from omino._checks import axes
from omino._errors import warn
from omino._place import Place, Transform, crs_text

# Of NumPy's or Dask's.
Array = TypeVar("Array", bound=Any)

NODATA_ATTRIBUTES = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
X_NAMES = {"x", "lon", "longitude", "easting", "projection_x_coordinate"}
Y_NAMES = {"y", "lat", "latitude", "northing", "projection_y_coordinate"}
LONGITUDE_NAMES = {"lon", "longitude", "degrees_east"}
KILOMETRE_NAMES = {"km", "kilometer", "kilometers", "kilometre", "kilometres"}
# Coordinates may stray from even steps by this part of one, since they are often float32.
UNEVENNESS = 0.05
# The connectivity in a plane that each of a volume's stands for.
IN_PLANE = {6: 4, 18: 8, 26: 8}


def is_data_array(grid: object) -> bool:
    xarray = sys.modules.get("xarray")
    return xarray is not None and isinstance(grid, xarray.DataArray)


@dataclass(frozen=True)
class Dimensions:
    """The names of an array's axes. One called "band" of length 1 is no axis of the grid."""

    names: tuple[Hashable, ...]
    band: int | None

    @classmethod
    def of(cls, array: Any) -> "Dimensions":
        has_idle_band = array.sizes.get("band") == 1 and array.ndim > 2
        return cls(tuple(array.dims), array.dims.index("band") if has_idle_band else None)

    def drop_band(self, array: Array) -> Array:
        return array if self.band is None else cast(Array, array[(slice(None),) * self.band + (0,)])

    def add_band(self, grid: Array) -> Array:
        return grid if self.band is None else cast(Array, grid[(slice(None),) * self.band + (np.newaxis,)])

    def connectivity(self, neighbours: int) -> int:
        is_plane_with_band = self.band is not None and len(self.names) == 3
        return IN_PLANE.get(neighbours, neighbours) if is_plane_with_band else neighbours

    def grid_axes(self, name: str, given: Any) -> list[int]:
        """From the names of the array's axes, or their numbers."""
        are_several = isinstance(given, Iterable) and not isinstance(given, str) and getattr(given, "ndim", 1) > 0
        numbered = [self._number(name, axis) for axis in (given if are_several else [given])]
        found = axes(name, numbered, len(self.names))
        if self.band is None:
            return found
        if self.band in found:
            warn(f"{name}: axis {self.band} is the band, so it has no effect; the axes are {self.names}")
        return [axis - (axis > self.band) for axis in found if axis != self.band]

    def _number(self, name: str, axis: Any) -> Any:
        if not isinstance(axis, str):
            return axis
        if axis not in self.names:
            raise ValueError(f"{name} must name one of the dimensions {self.names}, got {axis!r}")
        return self.names.index(axis)


def nodata_of(array: Any) -> int | float | None:
    """None if it is NaN, which is always nodata."""
    for name in NODATA_ATTRIBUTES:
        values = np.ravel(array.attrs.get(name)).tolist()
        if values and isinstance(values[0], numbers.Real) and array.dtype.kind in "iuf":
            return None if values[0] != values[0] else values[0]  # type: ignore[return-value]
    return None


def place_of(array: Any, dimensions: Dimensions) -> Place:
    names = [name for axis, name in enumerate(dimensions.names) if axis != dimensions.band]
    shape = tuple(array.sizes[name] for name in names)
    if len(names) < 2:
        return Place(shape)
    mapping = _grid_mapping(array)
    transform = _transform(array, names[-2], names[-1], _stated_transform(mapping))
    if transform is None:
        return Place(shape)
    crs = mapping.get("crs_wkt") or mapping.get("spatial_ref") or array.attrs.get("crs")
    if crs is None and any(_words(array, name) & LONGITUDE_NAMES for name in names[-2:]):
        crs = "EPSG:4326"
    if crs is None:
        return Place(shape, transform)
    crs = crs_text(crs)
    if any(_words(array, name) & KILOMETRE_NAMES for name in names[-2:]):
        transform = _from_kilometres(transform, crs)
    return Place(shape, transform, crs)


def _from_kilometres(transform: Transform, crs: str) -> Transform:
    """In the unit of the CRS. Climate data often has its coordinates in kilometres on a map in metres."""
    metres = _native.metres_in_unit(crs)
    if metres is None:
        return transform
    x, x_by_col, x_by_row, y, y_by_col, y_by_row = (number * 1000 / metres for number in transform)
    return x, x_by_col, x_by_row, y, y_by_col, y_by_row


def _grid_mapping(array: Any) -> dict[str, Any]:
    """The attributes of the coordinate that holds the CRS."""
    names = [array.encoding.get("grid_mapping"), array.attrs.get("grid_mapping"), "spatial_ref", "crs"]
    return next((dict(array.coords[name].attrs) for name in names if name in array.coords), {})


def _stated_transform(mapping: dict[str, Any]) -> Transform | None:
    try:
        x, x_by_col, x_by_row, y, y_by_col, y_by_row = map(float, mapping["GeoTransform"].split())
    except (KeyError, AttributeError, ValueError):
        return None
    return x, x_by_col, x_by_row, y, y_by_col, y_by_row


def _transform(array: Any, rows: Hashable, cols: Hashable, stated: Transform | None) -> Transform | None:
    """From the coordinates, since slicing an array leaves the transform that it states behind."""
    is_transposed = bool(_words(array, rows) & X_NAMES and _words(array, cols) & Y_NAMES)
    x_name, y_name = (rows, cols) if is_transposed else (cols, rows)
    if not (_words(array, x_name) & X_NAMES and _words(array, y_name) & Y_NAMES):
        return None
    if x_name not in array.coords or y_name not in array.coords:
        return None if is_transposed else _turned_transform(array, stated)
    across = _edge_and_step(array.coords[x_name].values, None if stated is None else stated[1])
    down = _edge_and_step(array.coords[y_name].values, None if stated is None else stated[5])
    if across is None or down is None:
        return None
    x, width = across
    y, height = down
    return (x, 0.0, width, y, height, 0.0) if is_transposed else (x, width, 0.0, y, 0.0, height)


def _turned_transform(array: Any, stated: Transform | None) -> Transform | None:
    """A turned grid has no coordinate along an axis. rioxarray gives it `xc` and `yc`, the centre of each cell."""
    if stated is None or "xc" not in array.coords or "yc" not in array.coords:
        return stated
    centres = []
    for name, by_col, by_row in (("xc", stated[1], stated[2]), ("yc", stated[4], stated[5])):
        values = array.coords[name].values
        by_row = float(values[1, 0] - values[0, 0]) if values.shape[0] > 1 else by_row
        by_col = float(values[0, 1] - values[0, 0]) if values.shape[1] > 1 else by_col
        centres.append((float(values[0, 0]) - (by_col + by_row) / 2, by_col, by_row))
    return (*centres[0], *centres[1])


def _words(array: Any, name: Hashable) -> set[str]:
    """What a dimension and its coordinate are called, in lower case."""
    attributes = array.coords[name].attrs if name in array.coords else {}
    words = [name, *(attributes.get(key) for key in ("axis", "standard_name", "units"))]
    return {word.lower() for word in words if isinstance(word, str)}


def _edge_and_step(centres: Any, stated_step: float | None) -> tuple[float, float] | None:
    """The outer edge of the first cell, and the step to the next. None unless the steps are even."""
    if centres.dtype.kind not in "iuf" or centres.size == 0:
        return None
    centres = centres.astype(float)
    step = stated_step if centres.size == 1 else float(centres[-1] - centres[0]) / (centres.size - 1)
    if not step:
        return None
    if stated_step is not None and np.isclose(step, stated_step, rtol=1e-9, atol=0):
        step = stated_step
    strays = np.abs(centres - centres[0] - step * np.arange(centres.size))
    if not strays.max() <= UNEVENNESS * abs(step):
        return None
    return float(centres[0]) - step / 2, step
