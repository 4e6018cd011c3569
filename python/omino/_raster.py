"""A grid with its place and its nodata, and reading one from a file."""

import math
import os
from dataclasses import dataclass, replace
from types import EllipsisType
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from omino import _native
from omino._checks import flag, number, optional_whole, text
from omino._errors import FileWarning, warn
from omino._place import Place, Transform, given_place

PathLike: TypeAlias = str | os.PathLike[str]
Nodata: TypeAlias = int | float | str | None


@dataclass(frozen=True)
class Stored:
    """What a raster's file said that only writing needs. Pickles of rasters hold these fields by name.

    Unless it `describes_values`, it is that of other values in the same place, whose palette and scale do not hold.
    """

    format: str
    is_colour: bool
    metadata: str
    origin: str | None
    describes_values: bool = True


@dataclass(frozen=True)
class Content:
    """All that the native module needs to write or draw a grid. With `symbols`, `cells` are places in that list.

    `of_values` says what the values mean, if they come from another file than their place.
    """

    cells: NDArray[Any]
    symbols: list[str] | None
    mask: NDArray[np.bool_] | None
    nodata: int | float | None
    place: Place
    stored: Stored | None
    of_values: Stored | None = None


class Raster:
    """A grid with its nodata and its place. Every function takes one as a grid, and it draws itself in a notebook.

    `read` gives one. To place an array of your own, pass a `transform` and a `crs`, a `spacing` and its `unit`, or
    another raster as `like`.

    Attributes
    ----------
    values : MaskedArray
        The cells, masked where they are nodata.
    nodata : int, float, str or None
        The value that stands for nodata in the file.
    transform : tuple or None
        In GDAL's order: ``x = t[0] + col * t[1] + row * t[2]`` and ``y = t[3] + col * t[4] + row * t[5]``.
    crs : str or None
        An EPSG code, well-known text or a PROJ string, as pyproj and GeoPandas take it.
    spacing : tuple or None
        The side of a cell along each axis, in map units or in `unit`. It is NaN where the file does not say.
    unit : str or None
        That of a microscope's or a scanner's `spacing`, such as ``"um"``.
    notes : list of str
        What was guessed in reading. Each was also a `FileWarning`.

    Examples
    --------
    >>> fields = omino.Raster([[1, 1, 0, 1]], transform=(500_000, 100, 0, 4_000_000, 0, -100), crs=32652)
    >>> omino.label(fields, min_size="2ha")[0]
    array([[1, 1, 0, 0]], dtype=uint32)
    """

    def __init__(
        self,
        values: ArrayLike,
        *,
        transform: Any = None,
        crs: Any = None,
        spacing: Any = None,
        unit: str | None = None,
        like: "Raster | None" = None,
        nodata: Nodata = None,
    ) -> None:
        cells: np.ma.MaskedArray[Any, Any] = np.ma.asanyarray(values)
        if not 2 <= cells.ndim <= 3:
            raise ValueError(f"a grid has 2 or 3 dimensions, got {cells.ndim} (shape {cells.shape})")
        if nodata is not None:
            nodata = text("nodata", nodata, "a symbol") if cells.dtype.kind == "U" else number("nodata", nodata)
        self.values = _masked(cells.data, np.ma.getmask(cells), nodata)
        self.nodata = nodata
        self.notes: list[str] = []
        self._place = given_place(cells.shape, transform, crs, spacing, unit)
        self._stored: Stored | None = None
        self._mask_band: NDArray[np.bool_] | None = None
        if like is not None:
            self._take_place(like)

    def _take_place(self, like: "Raster") -> None:
        if not isinstance(like, Raster):
            raise TypeError(f"like must be a Raster, got {type(like).__name__}")
        if self._place != Place(like.shape):
            raise ValueError(f"like needs values of its shape {like.shape}, and no transform or spacing beside it")
        self._place = like._checked_place()
        self._stored = None if like._stored is None else replace(like._stored, describes_values=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.values.shape)

    @property
    def transform(self) -> Transform | None:
        return self._place.transform

    @property
    def crs(self) -> str | None:
        return self._place.crs

    @property
    def spacing(self) -> tuple[float, ...] | None:
        sides = self._place.sides
        if self.transform is not None:
            _, x_by_col, x_by_row, _, y_by_col, y_by_row = self.transform
            sides = (None, math.hypot(x_by_row, y_by_row), math.hypot(x_by_col, y_by_col))
        if sides is None:
            return None
        return tuple(math.nan if side is None else side for side in sides[-len(self.shape) :])

    @property
    def unit(self) -> str | None:
        return self._place.unit

    def _checked_place(self) -> Place:
        """`values` may be replaced, but only by others for the same cells."""
        if self.shape != self._place.shape:
            raise ValueError(
                f"the raster is placed for the shape {self._place.shape}, but its values have {self.shape}"
            )
        return self._place

    def _unmasked_at(self, value: object) -> np.ma.MaskedArray[Any, Any] | None:
        """The values, less the mask that cells have for holding `value`. None if that is not a reason for one."""
        cells = np.ma.getdata(self.values)
        if isinstance(value, float | np.floating) and math.isnan(value) and cells.dtype.kind == "f":
            others = ~np.isnan(cells)
        elif self.nodata is not None and np.isscalar(value) and value == self.nodata:
            others = cells != self.nodata
        else:
            return None
        if self._mask_band is not None:
            others |= self._mask_band
        return np.ma.MaskedArray(cells, np.ma.getmaskarray(self.values) & others, fill_value=self.values.fill_value)

    def __repr__(self) -> str:
        crs = self.crs if self.crs is None or self.crs.startswith("EPSG:") else "..."
        facts = {"nodata": self.nodata, "spacing": self.spacing, "unit": self.unit, "crs": crs}
        known = "".join(f", {name}={value!r}" for name, value in facts.items() if value is not None)
        return f"Raster(shape={self.shape}, dtype={self.values.dtype}{known})"

    def _repr_svg_(self) -> str:
        cells = np.ma.getdata(self.values)
        symbols = None
        if cells.dtype.kind == "U":
            names, codes = np.unique(cells, return_inverse=True)
            symbols = names.tolist()
            cells = codes.reshape(self.shape)
        cells = np.require(cells, np.float32 if cells.dtype.char == "e" else cells.dtype.newbyteorder("="), "A")
        mask = np.ma.getmaskarray(self.values)
        content = Content(cells, symbols, mask, None, self._checked_place(), self._stored)
        origin = None if self._stored is None else self._stored.origin
        name = "" if origin is None else f"{os.path.basename(origin)}: "
        return _native.draw_raster(content, f"{name}{' x '.join(map(str, self.shape))} cells")


def _masked(cells: NDArray[Any], mask: Any, nodata: Nodata) -> np.ma.MaskedArray[Any, Any]:
    hidden = [] if mask is None or mask is np.ma.nomask else [mask]
    if cells.dtype.kind == "f":
        hidden.append(np.isnan(cells))
    can_occur = nodata is not None and holds(cells.dtype, nodata)
    if can_occur and nodata == nodata:
        hidden.append(cells == np.array(nodata, cells.dtype))
    mask = np.zeros(cells.shape, bool) if not hidden else hidden[0]
    for more in hidden[1:]:
        mask = mask | more
    return np.ma.MaskedArray(cells, mask, fill_value=nodata if can_occur else None)


def masked_again(cells: np.ma.MaskedArray[Any, Any], nodata: Nodata) -> np.ma.MaskedArray[Any, Any]:
    """With the mask that a raster has: NaN and `nodata` are added to it."""
    return _masked(np.ma.getdata(cells), np.ma.getmask(cells), nodata)


def holds(dtype: np.dtype[Any], value: int | float | str) -> bool:
    """Whether a cell of this type can have the value."""
    if isinstance(value, str):
        return bool(np.can_cast(np.array(value).dtype, dtype))
    if dtype.kind == "f":
        return not math.isfinite(value) or abs(value) <= float(np.finfo(dtype).max)
    if dtype.kind == "b":
        return value in (0, 1)
    return dtype.kind in "iu" and np.iinfo(dtype).min <= value <= np.iinfo(dtype).max and value == int(value)


def read(
    path: PathLike,
    *,
    band: int | None = None,
    frame: int | None = None,
    series: int | None = None,
    nodata: Nodata | EllipsisType = ...,
    unscale: bool = False,
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    header: bool | None = None,
    threads: int | None = None,
    memory_limit: int | None = None,
) -> Raster:
    """A grid from any file that the command reads, with its nodata and its place.

    Parameters
    ----------
    band, frame, series
        Which band or channel, which time point, and which image of an OME-TIFF that holds several. Each counts from 1.
    nodata
        The value that is nodata, in place of the file's own. None ignores the file's value and its mask.
    unscale
        Applies the scale and the offset that the file declares, which makes the values float64.
    sheet
        Which sheet of a workbook, by name or by number from 1.
    encoding, delimiter, decimal, header
        How text is laid out, where the guess is wrong: as the command's flags of those names.

    Each guess draws a `FileWarning`. A file that cannot be opened raises an `OSError`, such as `FileNotFoundError`, and
    one that cannot be understood a `ValueError`.

    Examples
    --------
    >>> omino.read("examples/valley.tif")
    Raster(shape=(130, 270), dtype=uint8, nodata=255, spacing=(30.0, 30.0), crs='EPSG:32633')
    """
    if decimal not in (None, "point", "comma"):
        raise ValueError(f"decimal must be 'point', 'comma' or None, got {decimal!r}")
    options = {
        "uses_own_nodata": nodata is ...,
        "nodata": None if nodata is ... or nodata is None else _word(nodata),
        "band": optional_whole("band", band),
        "frame": optional_whole("frame", frame),
        "series": optional_whole("series", series),
        "unscale": flag("unscale", unscale),
        "sheet": None if sheet is None else str(sheet),
        "encoding": None if encoding is None else text("encoding", encoding, "a name such as 'cp949'"),
        "delimiter": None if delimiter is None else text("delimiter", delimiter, "a mark, 'space', 'tab' or 'none'"),
        "decimal_comma": None if decimal is None else decimal == "comma",
        "header": None if header is None else flag("header", header),
        "threads": optional_whole("threads", threads, 1),
        "memory_limit": optional_whole("memory_limit", memory_limit, 1),
    }
    name = file_name(path)
    raster = _raster_of(_native.read(name, options))
    for note in raster.notes:
        warn(f"{name}: {note}", FileWarning)
    return raster


def _word(nodata: int | float | str) -> str:
    return nodata if isinstance(nodata, str) else repr(number("nodata", nodata))


def file_name(path: PathLike) -> str:
    name = os.fsdecode(path)
    # To the command this is standard input.
    return os.path.join(os.curdir, name) if name == "-" else name


def _raster_of(fields: dict[str, Any]) -> Raster:
    cells = fields["cells"]
    nodata = fields["nodata"]
    if fields["symbols"] is not None:
        cells = np.array(fields["symbols"], str)[cells]
        nodata = None if nodata is None else fields["symbols"][nodata]
    place = fields["place"]
    if place["transform"] is not None:
        place["transform"] = tuple(place["transform"])

    raster = object.__new__(Raster)
    raster.values = _masked(cells, fields["missing"], nodata)
    raster.nodata = nodata
    raster._mask_band = fields["missing"]
    raster.notes = fields["notes"]
    raster._place = Place(cells.shape, **place)
    raster._stored = Stored(fields["format"], fields["is_colour"], fields["metadata"], fields["origin"])
    return raster
