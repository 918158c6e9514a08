"""A benchmark's results in brief."""

from __future__ import annotations

import math
import os
from typing import Any

from .._report.text import TextTable, figure
from .store import SETTING_COLUMNS, read_results


def as_results(results: Any) -> Any:
    return read_results(results) if isinstance(results, (str, os.PathLike)) else results


def varying_settings(results: Any) -> list[str]:
    return [column for column in SETTING_COLUMNS if results[column].nunique() > 1]


def summarize(results: Any) -> Any:
    """A frame of means for each setting, learner and form of the data.

    `results` is `benchmark`'s frame, or the path of its file. Means leave out the runs that
    failed, and ``ok`` counts the others.
    """
    results = as_results(results)
    is_ok = results.status == "ok"
    marked = results.assign(ok=is_ok, seconds=results.seconds.where(is_ok))
    means = {
        name: (name, "mean")
        for name in ("varsortability", "shd", "shd_cpdag", "sid", "f1", "seconds")
    }
    groups = marked.groupby([*varying_settings(results), "learner", "data"], sort=False)
    summary = groups.agg(runs=("ok", "size"), ok=("ok", "sum"), **means, shd_sd=("shd", "std"))
    # A mean over only the runs that gave a DAG would flatter the learner.
    return summary.assign(sid=summary.sid.where(groups.sid.count() == summary.ok)).reset_index()


def summary_table(results: Any) -> TextTable:
    summary = summarize(results)
    labels = [*varying_settings(results), "learner", "data"]
    rows = [
        [
            *(
                f"{row[name]:.10g}" if isinstance(row[name], float) else str(row[name])
                for name in labels
            ),
            f"{row['ok']}/{row['runs']}",
            figure(row["varsortability"], 2),
            figure(row["shd"], 1)
            + ("" if math.isnan(row["shd_sd"]) else f" ± {row['shd_sd']:.1f}"),
            figure(row["shd_cpdag"], 1),
            figure(row["sid"], 0),
            figure(row["seconds"], 2, "g"),
        ]
        for row in summary.to_dict("records")
    ]
    return TextTable(
        [*labels, "ok", "varsortability", "SHD", "SHD of CPDAG", "SID", "seconds"],
        rows,
        len(labels),
    )
