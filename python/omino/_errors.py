"""Exceptions and warnings."""

import os
import sys
import warnings
from types import FrameType

PACKAGE = os.path.dirname(__file__) + os.sep


class NoRegionError(ValueError):
    """No region that meets the conditions fits among the valid cells."""


class LimitError(ValueError):
    """The job needs more time or memory than it may use."""


class UnprovenWarning(UserWarning):
    """The time or memory limit ended a search before its region was proven best."""


class FileWarning(UserWarning):
    """Something was guessed in reading a file, or could not be kept in writing one."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the line that called into omino."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
