"""Exceptions and warnings."""


class NoRegionError(ValueError):
    """No region that meets the conditions fits among the valid cells."""


class LimitError(ValueError):
    """The job needs more time or memory than it may use."""


class UnprovenWarning(UserWarning):
    """The time or memory limit ended a search before its region was proven best."""
