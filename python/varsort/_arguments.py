"""Checks of the type of each option. The core checks the values."""

from __future__ import annotations

import os
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

from ._ambient import TRIAL

Seed: TypeAlias = "int | np.integer[Any] | np.random.Generator | None"


def as_integer(argument: str, value: Any) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise TypeError(f"{argument} must be an integer, got {value!r}")
    number = int(value)
    if not -(2**63) < number < 2**63:
        raise ValueError(f"{argument} is too large, got {value}")
    return number


def as_real(argument: str, value: Any) -> float:
    if type(value) is not float and (isinstance(value, bool) or not isinstance(value, Real)):
        raise TypeError(f"{argument} must be a number, got {value!r}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{argument} is too large, got {value}") from None


def as_flag(argument: str, value: Any) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{argument} must be True or False, got {value!r}")
    return bool(value)


def as_range(argument: str, value: Any) -> tuple[float, float]:
    """Read a number, or a (low, high) pair."""
    value = value.tolist() if isinstance(value, np.ndarray) else value
    ends = value if isinstance(value, (tuple, list)) else [value, value]
    if len(ends) != 2:
        raise ValueError(f"{argument} must be a number or a (low, high) range, got {value!r}")
    return as_real(argument, ends[0]), as_real(argument, ends[1])


def as_choice(argument: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"{argument} must be one of {', '.join(map(repr, choices))}, but got {value!r}")
    return value


def as_seed(seed: Seed) -> int:
    if seed is None:
        trial = TRIAL.get()
        return trial.next_seed() if trial else int.from_bytes(os.urandom(8), "little")
    if isinstance(seed, (int, np.integer)) and not isinstance(seed, bool):
        if not 0 <= int(seed) < 2**64:
            raise ValueError(f"seed must be from 0 to 2**64 - 1, got {seed}")
        return int(seed)
    if isinstance(seed, np.random.Generator):
        return int.from_bytes(seed.bytes(8), "little")
    raise TypeError(f"seed must be an integer, a NumPy Generator or None, got {seed!r}")
