"""How a sweep's settings and metrics are written, and in which order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._evaluate.metrics import METRICS
from .._sweep.groups import codes_of
from .text import UNDEFINED

_SHORT = {"n_nodes": "d", "n_samples": "n", "edges_per_node": "edges/node", "base_seed": "seed"}
_TITLES = {
    "seconds": "Seconds",
    "n_nodes": "Nodes",
    "n_samples": "Samples",
    "edges_per_node": "Edges per node",
    "varsortability": "Varsortability",
}


def title_of(column: str) -> str:
    return METRICS[column].title if column in METRICS else _TITLES.get(column, column)


def short_name(column: str) -> str:
    return _SHORT.get(column, column)


def is_missing(value: Any) -> bool:
    return value is None or value != value


def value_text(column: str, value: Any) -> str:
    if is_missing(value):
        return UNDEFINED
    if column == "source" and not value:
        return "varsort"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def setting_text(row: Mapping[str, Any], columns: Sequence[str]) -> str:
    """A word speaks for itself, and a number needs its name."""
    words = []
    for column in (one for one in columns if not is_missing(row[one])):
        text = value_text(column, row[column])
        if column == "data":
            text += " data"
        words.append(text if isinstance(row[column], str) else f"{short_name(column)}={text}")
    return ", ".join(words)


def number_text(value: float, name: str, like: float | None = None) -> str:
    """With as many decimals as suit the metric, at the size of `like`."""
    if value != value:
        return UNDEFINED
    size = abs(value if like is None else like)
    if name in METRICS and METRICS[name].is_count:
        decimals = int(size < 100)
    elif (name in METRICS and name != "p_skeleton") or name.endswith("sortability") or size == 0:
        decimals = 2
    elif size < 1e-4:
        return f"{value:.1e}"
    else:
        decimals = max(0, 2 - int(np.floor(np.log10(size))) - (size < 0.1))
    text = f"{value:.{decimals}f}"
    return text.removeprefix("-") if float(text) == 0 else text


def in_order(results: Any, settings: Sequence[str], options: Sequence[str]) -> Any:
    """Rows are saved as they finish. Here numbers rise, and words keep their first order."""

    def key(column: str) -> Any:
        cells = results[column]
        return cells.to_numpy() if cells.dtype.kind in "biuf" else codes_of(results, [column])

    forms = (results.data != "raw").to_numpy()
    learners = ["learner_family", *options, "learner"] if options else ["learner"]
    keys = [*map(key, settings), forms, *map(key, learners)]
    return results.iloc[np.lexsort(keys[::-1])]
