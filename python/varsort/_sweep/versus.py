"""One learner against each of the others."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._arguments import as_choice, as_flag
from .._evaluate.metrics import METRICS
from .groups import (
    Groups,
    codes_of,
    data_sets_of,
    distinct,
    first_places,
    require_single_runs,
    settings_of,
    units_of,
)
from .paired import TESTS, Side, paired_figures
from .results import as_results
from .summary import figures_of, metric_names


def known_direction(metric: str) -> bool | None:
    """Whether lower is better, where we can know."""
    if metric in METRICS and metric != "n_estimated_edges":
        return METRICS[metric].is_lower_better
    return True if metric == "seconds" else None


def labels_of(results: Any, learner: str) -> list[str]:
    """One learner, or all those of a family whose options were swept."""
    labels = distinct(results, ["learner", "learner_family"])
    as_choice("learner", learner, dict.fromkeys([*labels.learner, *labels.learner_family]))
    if (labels.learner == learner).any():
        return [learner]
    return list(labels.learner[labels.learner_family == learner])


def versus(
    rows: Any,
    learner: str,
    *,
    metric: str = "shd",
    by: str | Sequence[str] | None = None,
    test: str = "t",
    lower_is_better: bool | None = None,
) -> Any:
    """Compare a learner with each other learner, paired by data set.

    Parameters
    ----------
    rows : DataFrame, or the path of a results file
    learner : str
        Its label. For a learner with a swept option, its name stands for all the values.
    metric : str
        Any numeric column.
    by : names of columns, optional
        What makes a setting. By default, every setting that varies. ``[]`` pools them all.
    test : {"t", "wilcoxon", "sign"}
        Each is two-sided. Where one side failed on a data set, or all differences are equal, the
        sign test takes the place of the t-test. There is none if the metric is undefined for more
        than a quarter of the pairs.
    lower_is_better : bool, optional
        Needed for a metric of your own.

    Returns
    -------
    pandas.DataFrame
        A row for each setting, form of the data and ``rival``. Of the ``pairs`` of runs, ``scored``
        have both figures. Over those, ``difference`` is ``mean`` less ``rival_mean``, with the 95%
        interval ``low`` to ``high``. ``failed`` and ``rival_failed`` count errors, crashes and
        time-outs, and a run that failed loses to one that did not, in ``wins``, ``ties``,
        ``losses``, ``win_rate`` (a tie counts half) and the ``test``. ``p_adjusted`` is ``p_value``
        after Holm's correction over all the rows. ``outcome`` is "better" or "worse" if that is at
        most 0.05, and else "cannot tell", "tie" or "undefined".
    """
    import pandas

    results = as_results(rows)
    (metric,), test = metric_names(results, [metric]), as_choice("test", test, TESTS)
    if lower_is_better is None and (lower_is_better := known_direction(metric)) is None:
        raise ValueError(f"say whether a lower {metric!r} is better, with lower_is_better=")
    require_single_runs(results)
    is_ours = results.learner.isin(labels_of(results, learner)).to_numpy()
    runs = pandas.DataFrame(
        {
            "data_set": data_sets_of(results),
            "learner": codes_of(results, ["learner"]),
            "place": np.arange(len(results)),
        }
    )
    pairs = runs[is_ours].merge(runs[~is_ours], on="data_set")
    if pairs.empty:
        raise ValueError(f"no other learner ran on the data sets of {learner!r}")
    ours, theirs = pairs.place_x.to_numpy(), pairs.place_y.to_numpy()
    columns = [*settings_of(results, by), "data", "learner"]
    pairs["setting"] = codes_of(results, columns)[ours]
    groups = Groups(codes_of(pairs, ["setting", "learner_y"]), units_of(results)[ours])
    has_failed = (results.status != "ok").to_numpy()
    figures = np.where(has_failed, np.nan, figures_of(results, metric))
    found = paired_figures(
        groups,
        Side(figures[ours], has_failed[ours]),
        Side(figures[theirs], has_failed[theirs]),
        as_flag("lower_is_better", lower_is_better),
        test,
    )
    firsts = first_places(groups.codes)
    frame = results[columns].iloc[ours[firsts]].reset_index(drop=True)
    rivals = results.learner.iloc[theirs[firsts]].to_numpy()
    return frame.assign(rival=rivals, metric=metric, **found)
