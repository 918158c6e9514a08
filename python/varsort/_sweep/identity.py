"""Text that tells two learners apart, and is the same in every process."""

from __future__ import annotations

import hashlib
import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from types import CodeType
from typing import Any

import numpy as np

from .._graph import Graph
from .._graph.arrays import comes_from

_MOST_DEPTH = 6


def digest(text: str | bytes, size: int) -> str:
    data = text.encode() if isinstance(text, str) else text
    return hashlib.blake2b(data, digest_size=size).hexdigest()


def brief(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}...#{digest(text, 6)}"


def _global_names(code: CodeType) -> set[str]:
    inner = (
        _global_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)
    )
    return set(code.co_names).union(*inner)


def _describe_function(function: Any, depth: int) -> str:
    """Its name, and a digest of its source and of the values and helpers that it refers to."""
    named = function if hasattr(function, "__qualname__") else type(function)
    if str(getattr(named, "__module__", "")).partition(".")[0] == "varsort":
        return str(named.__qualname__)
    held: dict[str, Any] = dict(getattr(getattr(function, "__self__", function), "__dict__", {}))
    if inspect.isclass(function):
        held = {}
    if code := getattr(function, "__code__", None):
        held["defaults"] = function.__defaults__, function.__kwdefaults__
        for name in _global_names(code) & function.__globals__.keys():
            value = function.__globals__[name]
            if not callable(value) or getattr(value, "__module__", None) == function.__module__:
                held[name] = value
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                held[name] = cell.cell_contents
    # Lists and sets that a function can see are mostly logs, which grow as it runs.
    text = describe(
        {name: value for name, value in held.items() if not isinstance(value, (list, set))}, depth
    )
    with suppress(OSError, TypeError):
        text += inspect.getsource(named)
    return f"{named.__qualname__}#{digest(text, 4)}"


def describe(value: Any, depth: int = 0) -> str:
    inner = partial(describe, depth=depth + 1)
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, (bool, int, float, str)):
        # TOML tells 0 from 0.0, and the learners do not.
        return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
    if depth > _MOST_DEPTH:
        return type(value).__qualname__
    if isinstance(value, Mapping):
        return "{" + ", ".join(sorted(f"{inner(key)}: {inner(value[key])}" for key in value)) + "}"
    if isinstance(value, (set, frozenset)):
        return "{" + ", ".join(sorted(map(inner, value))) + "}"
    if isinstance(value, (list, tuple, range)):
        return "[" + ", ".join(map(inner, value)) + "]"
    if isinstance(value, np.ndarray) and value.dtype != object:
        return f"array{value.shape}#{digest(value.tobytes(), 6)}"
    if isinstance(value, Graph) or (comes_from(value, "networkx") and hasattr(value, "edges")):
        return inner(Graph(value).edges())
    if hasattr(value, "to_numpy") and not inspect.isclass(value):
        labels = [list(getattr(value, axis, ())) for axis in ("index", "columns")]
        return inner([labels, value.to_numpy().tolist()])
    if comes_from(value, "scipy.sparse"):
        return inner(value.nonzero())
    if isinstance(value, partial):
        return f"{inner(value.func)} {inner([value.args, value.keywords])}"
    if callable(value):
        return _describe_function(value, depth + 1)
    if is_dataclass(value):
        return type(value).__qualname__ + inner(
            {f.name: getattr(value, f.name) for f in fields(value)}
        )
    return type(value).__qualname__
