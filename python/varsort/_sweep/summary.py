"""A benchmark's results in brief."""

from __future__ import annotations

import os
from typing import Any

from .._evaluate.metrics import metrics_in
from .._evaluate.run import UNSEEDED
from .columns import SETTING_DEFAULTS
from .store import read_results


def as_results(results: Any) -> Any:
    return read_results(results) if isinstance(results, (str, os.PathLike)) else results


def varying_settings(results: Any) -> list[str]:
    return [column for column in SETTING_DEFAULTS if results[column].nunique() > 1]


def summarize(results: Any) -> Any:
    """A frame of means for each setting, learner and form of the data.

    `results` is `benchmark`'s frame, or the path of its file. Means leave out the runs that
    failed, and ``ok`` counts the others. ``unseeded`` marks a learner whose figures differ from run
    to run whatever the seed.
    """
    results = as_results(results)
    is_ok = results.status == "ok"
    is_unseeded = results.message.fillna("").astype(str).str.startswith(UNSEEDED)
    marked = results.assign(ok=is_ok, seconds=results.seconds.where(is_ok), unseeded=is_unseeded)
    metrics = metrics_in("summary")
    means = {
        name: (name, "mean")
        for name in ("varsortability", *(one.name for one in metrics), "seconds")
    }
    groups = marked.groupby([*varying_settings(results), "learner", "data"], sort=False)
    summary = groups.agg(
        runs=("ok", "size"),
        ok=("ok", "sum"),
        **means,
        shd_sd=("shd", "std"),
        unseeded=("unseeded", "any"),
    )
    for metric in metrics:
        if metric.needs_every_run:
            summary[metric.name] = summary[metric.name].where(
                groups[metric.name].count() == summary.ok
            )
    return summary.reset_index()
