"""Checks of options. Each error gives what is allowed and what was received."""

import math
import numbers
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

LARGEST = 2**63 - 1
# The native module's integers have 128 bits and a sign.
INTEGER_END = 2**127


def whole(name: str, value: Any, least: int = 0) -> int:
    """An integer from `least` up. Nothing is as large as `LARGEST`, so that stands for all beyond it."""
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, got {value!r}")
    result = operator.index(value)
    if result < least:
        raise ValueError(f"{name} must be at least {least}, got {value}")
    return result if result < LARGEST else LARGEST


def optional_whole(name: str, value: Any, least: int = 0) -> int | None:
    return None if value is None else whole(name, value, least)


def thread_count(value: Any) -> int:
    """To the native module, 0 is one for each core."""
    return 0 if value is None else whole("threads", value, 1)


def index(name: str, value: Any, length: int) -> int:
    """A place among `length`. A negative one counts from the end."""
    place = whole(name, value, -length)
    if place >= length:
        raise ValueError(f"{name} must be below {length}, got {value}")
    return place % length


def axes(name: str, value: Any, ndim: int) -> list[int]:
    """One axis or several."""
    are_several = isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0
    given = value if are_several else [value]
    return sorted({index(f"an axis in {name}", axis, ndim) for axis in given})


def number(name: str, value: Any) -> int | float:
    """A plain int or float."""
    if isinstance(value, int | np.integer | np.bool_):
        if abs(int(value)) < INTEGER_END:
            return int(value)
        return math.inf if value > 0 else -math.inf
    if isinstance(value, float | numbers.Real):
        return float(value)
    raise TypeError(f"{name} must be a number, got {value!r}")


def decimal(name: str, value: Any) -> int | float:
    """The number that `value` prints as: NumPy's float32 of 1.3 is 1.3, not the 1.29999995 that it holds."""
    return float(str(value)) if isinstance(value, np.floating) else number(name, value)


def amount(name: str, value: Any) -> int | float:
    """A number from 0 up."""
    result = number(name, value)
    if result < 0 or math.isnan(result):
        raise ValueError(f"{name} must be at least 0, got {value}")
    return result


def optional_amount(name: str, value: Any) -> int | float | None:
    return None if value is None else amount(name, value)


def flag(name: str, value: Any) -> bool:
    if value is True or value is False or (isinstance(value, int | np.bool_) and value in (0, 1)):
        return bool(value)
    raise TypeError(f"{name} must be True or False, got {value!r}")


def text(name: str, value: Any, allowed: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be {allowed}, got {value!r}")
    return value


def symmetry_name(value: Any) -> str:
    return text("symmetry", value, "'free', 'one-sided' or 'fixed'")
