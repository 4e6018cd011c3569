"""The polyominoes of a size."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from omino import _native
from omino._checks import symmetry_name, thread_count, whole


def shapes(k: int, symmetry: Literal["free", "one-sided", "fixed"] = "free") -> Iterator[NDArray[np.bool_]]:
    """Each polyomino once, found one at a time, as a mask with no empty row or column.

    Parameters
    ----------
    k
        The number of cells, from 1 to 24.
    symmetry
        Whether a shape's turns and mirror images count as that shape, only its turns, or neither.

    Examples
    --------
    >>> [mask.tolist() for mask in omino.shapes(2, "fixed")]
    [[[True, True]], [[True], [True]]]
    """
    return _native.shapes(whole("k", k, 1), symmetry_name(symmetry))


def count_shapes(
    k: int, symmetry: Literal["free", "one-sided", "fixed"] = "free", *, threads: int | None = None
) -> int:
    """The number of polyominoes that `shapes` gives. Each further cell takes four times as long.

    Examples
    --------
    >>> [omino.count_shapes(4, symmetry) for symmetry in ("free", "one-sided", "fixed")]
    [5, 7, 19]
    """
    return _native.count_shapes(whole("k", k, 1), symmetry_name(symmetry), thread_count(threads))
