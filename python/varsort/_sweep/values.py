"""Which of a grid's values are lists to sweep over."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

from .._evaluate.describe import describe
from .._evaluate.given_sources import as_cell
from .._evaluate.sources import SETTINGS


def listed(key: str, value: Any) -> list[Any]:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, (list, tuple, range)):
        return [value]
    if len(value) == 0:
        raise ValueError(f"{key} is an empty list")
    return list(value)


def setting_values(key: str, given: Any) -> list[Any]:
    """For a setting of our simulators."""
    values = listed(key, given)
    if SETTINGS[key].is_range:
        is_pair = len(values) == 2 and not any(isinstance(value, (list, tuple)) for value in values)
        if is_pair and key == "noise_std" and not isinstance(given, tuple):
            low, high = values
            raise ValueError(
                f"noise_std = {given} could be a range or two levels; write [[{low}, {high}]] for "
                f"the range, or [[{low}, {low}], [{high}, {high}]] for the levels"
            )
        values = [values] if is_pair else values
    return [SETTINGS[key].read(key, value) for value in values]


def argument_values(key: str, given: Any) -> list[Any]:
    """For a user's simulator. Unless we know the key to be plain, a tuple or a matrix is one."""
    is_plain = key in SETTINGS and not SETTINGS[key].is_range
    is_one = isinstance(given, tuple) or (isinstance(given, np.ndarray) and given.ndim > 1)
    values = [given] if is_one and not is_plain else listed(key, given)
    require_distinct(key, values)
    return values


def require_distinct(key: str, values: list[Any]) -> None:
    """The rows must tell the values apart."""
    seen: dict[Any, Any] = {}
    for value in values:
        for form in (cell := as_cell(value)), str(cell):
            if describe(other := seen.setdefault(form, value)) != describe(value):
                raise ValueError(
                    f"{key} has {other!r} and {value!r}, which would look the same in the results"
                )


def combinations(values: Mapping[str, list[Any]]) -> Iterator[dict[str, Any]]:
    for chosen in product(*values.values()):
        yield dict(zip(values, chosen, strict=True))
