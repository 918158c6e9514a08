"""A sweep's results as text."""

from __future__ import annotations

import math
from typing import Any

from .._evaluate.metrics import Metric, metrics_in
from .._sweep.groups import varying_settings
from .._sweep.summary import summarize
from .text import TextTable, figure
from .wording import value_text


def _label(row: dict[str, Any], name: str) -> str:
    if name == "learner" and row["unseeded"]:
        return f"{row[name]} (unseeded)"
    return value_text(name, row[name])


def _mean(row: dict[str, Any], metric: Metric) -> str:
    digits, spread = (
        1 if metric.is_count else 2,
        row["shd_sd"] if metric.name == "shd" else math.nan,
    )
    text = figure(row[metric.name], digits)
    if not math.isnan(spread):
        text += f" ± {spread:.{digits}f}"
    n_runs = row[f"{metric.name}_runs"]
    is_partial = n_runs < row["ok"] and not math.isnan(row[metric.name])
    return f"{text} (of {n_runs})" if is_partial else text


def summary_table(results: Any) -> TextTable:
    labels, metrics = [*varying_settings(results), "learner", "data"], metrics_in("terminal")
    rows = [
        [
            *(_label(row, name) for name in labels),
            f"{row['ok']}/{row['runs']}",
            figure(row["varsortability"], 2),
            *(_mean(row, metric) for metric in metrics),
            figure(row["seconds"], 2, "g"),
        ]
        for row in summarize(results).to_dict("records")
    ]
    titles = [metric.title + " ± sd" * (metric.name == "shd") for metric in metrics]
    return TextTable([*labels, "ok", "varsortability", *titles, "seconds"], rows, len(labels))
