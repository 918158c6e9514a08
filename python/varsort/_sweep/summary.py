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
    failed, and ``ok`` counts the others. A mean also leaves out the runs where its figure is
    undefined, so a column such as ``f1_runs`` counts those that it rests on. ``unseeded`` marks a
    learner whose figures differ from run to run whatever the seed.
    """
    results = as_results(results)
    is_ok = results.status == "ok"
    is_unseeded = results.message.fillna("").astype(str).str.startswith(UNSEEDED)
    marked = results.assign(ok=is_ok, seconds=results.seconds.where(is_ok), unseeded=is_unseeded)
    metrics = metrics_in("summary")
    names = ["varsortability", *(one.name for one in metrics)]
    means = {name: (name, "mean") for name in [*names, "seconds"]}
    # Results that are older than a metric have no column for it.
    marked = marked.assign(**{name: float("nan") for name in names if name not in results})
    groups = marked.groupby([*varying_settings(results), "learner", "data"], sort=False)
    summary = groups.agg(
        runs=("ok", "size"),
        ok=("ok", "sum"),
        **means,
        shd_sd=("shd", "std"),
        unseeded=("unseeded", "any"),
        **{f"{name}_runs": (name, "count") for name in names},
    )
    for metric in metrics:
        if metric.needs_every_run:
            summary[metric.name] = summary[metric.name].where(
                summary[f"{metric.name}_runs"] == summary.ok
            )
    return summary.reset_index()
