"""A learner's options as text, for labels and results files. It is the same in every process."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._graph import Graph
from .._graph.frames import comes_from


def digest(text: str | bytes, size: int) -> str:
    import hashlib

    data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
    return hashlib.blake2b(data, digest_size=size).hexdigest()


def brief(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}...#{digest(text, 6)}"


def describe(value: Any, unread: list[Any] | None = None) -> str:
    """Data are described in full. Any other object gives only its name, and joins `unread`."""

    def inner(part: Any) -> str:
        return describe(part, unread)

    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, (bool, int, float, str)):
        # TOML tells 0 from 0.0, and the learners do not.
        return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)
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
    if hasattr(type(value), "to_numpy"):
        labels = [list(getattr(value, axis, ())) for axis in ("index", "columns")]
        return inner([labels, value.to_numpy().tolist()])
    if comes_from(value, "scipy.sparse"):
        return inner(value.nonzero())
    if unread is not None:
        unread.append(value)
    return str(getattr(value, "__qualname__", type(value).__qualname__))
