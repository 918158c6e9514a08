"""A benchmark's results in brief."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._arguments import as_choice
from .._evaluate.metrics import METRICS
from .._evaluate.run import UNSEEDED
from .._evaluate.scores import SORTABILITIES
from .groups import (
    Groups,
    Means,
    codes_of,
    first_places,
    require_single_runs,
    settings_of,
    units_of,
)
from .results import as_results, own_columns

_OF_DATA = (*SORTABILITIES, "n_rows", "n_columns", "n_true_edges")


def metric_names(results: Any, given: str | Sequence[str]) -> list[str]:
    numeric = [name for name, kind in results.dtypes.items() if kind.kind in "biuf"]
    # A column without any figure has no type.
    choices = dict.fromkeys([*numeric, *own_columns(results).metrics])
    names = [given] if isinstance(given, str) else given
    return [as_choice("metric", name, choices) for name in dict.fromkeys(names)]


def gives_classes(results: Any) -> Any:
    """For each run, whether a graph is no DAG. That leaves no SID, or in a time series no F1."""
    lacks = results.f1.isna().where(results.summary_shd.notna(), results.sid.isna())
    return (results.status == "ok") & results.f1_cpdag.notna() & lacks


def figures_of(results: Any, name: str) -> NDArray[np.float64]:
    """A failed run has no figure of its own, but one that was stopped took at least its limit."""
    values = results[name].to_numpy(float, na_value=np.nan)
    if name in _OF_DATA:
        return np.asarray(values)
    is_counted = results.status.isin(["ok", "timeout"] if name == "seconds" else ["ok"])
    return np.where(is_counted, values, np.nan)


def summarize(
    results: Any,
    metrics: str | Sequence[str] | None = None,
    *,
    by: str | Sequence[str] | None = None,
) -> Any:
    """A frame of means for each setting, learner and form of the data.

    Parameters
    ----------
    results : DataFrame, or the path of a results file
    metrics : names of numeric columns, optional
        By default every sortability and metric, and the time.
    by : names of columns, optional
        What makes a setting. By default, every setting that varies.

    Returns
    -------
    pandas.DataFrame
        Of the ``runs``, ``ok`` worked, ``failed`` raised or crashed, and ``timed_out`` were
        stopped. A mean such as ``f1`` rests on the ``f1_runs`` where it is defined, and has the
        standard deviation ``f1_sd`` and the 95% interval ``f1_low`` to ``f1_high``. ``seconds``
        counts a stopped run at its limit. ``unseeded`` marks a learner whose figures differ from
        run to run whatever the seed.
    """
    import pandas

    results = as_results(results)
    require_single_runs(results)
    own = own_columns(results)
    if metrics is None:
        has_series = results.summary_shd.notna().any()
        ours = [
            name
            for name, metric in METRICS.items()
            if (not metric.is_on_request or name in own.metrics)
            and (has_series or "series" not in metric.places)
        ]
        metrics = [*SORTABILITIES, *ours, *own.metrics, "seconds"]
    names, settings = metric_names(results, metrics), settings_of(results, by)
    groups = Groups(codes_of(results, [*settings, "learner", "data"]), units_of(results))
    swept = ["learner_family", *own.options] if own.options else []
    labels = list(dict.fromkeys([*settings, "learner", *swept, "data"]))
    counts = {
        "runs": groups.tally(None),
        "ok": groups.tally(results.status == "ok"),
        "failed": groups.tally(~results.status.isin(["ok", "timeout"])),
        "timed_out": groups.tally(results.status == "timeout"),
    }
    if clash := set(names) & {*labels, *counts}:
        raise ValueError(
            f"{min(clash)!r} cannot be a metric here, since the summary has that column"
        )
    means: dict[str, Any] = {}
    details: dict[str, Any] = {}
    for name in names:
        found = groups.means(figures_of(results, name))
        if name in METRICS and METRICS[name].needs_every_run:
            is_whole = found.runs == counts["ok"]
            found = Means(*(np.where(is_whole, part, np.nan) for part in found[:4]), found.runs)  # type: ignore[call-arg]
        means[name] = found.mean
        details |= {f"{name}_{part}": getattr(found, part) for part in Means._fields[1:]}
    is_unseeded = groups.tally(results.message.str.startswith(UNSEEDED)) > 0
    figures = pandas.DataFrame(counts | means | {"unseeded": is_unseeded} | details)
    firsts = results[labels].iloc[first_places(groups.codes)].reset_index(drop=True)
    return pandas.concat([firsts, figures], axis=1)
