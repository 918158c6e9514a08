"""Scoring a sweep's saved estimates again."""

from __future__ import annotations

from typing import Any

from .._comparison import as_threshold
from .._run import Progress, Run
from .columns import Extras
from .results import as_results
from .scoring import as_scoring, has_estimate


def rescore(
    results: Any,
    metrics: Any = None,
    *,
    threshold: float | None = None,
    progress: Progress = False,
) -> Any:
    """Score the estimates that a sweep saved, without running a learner.

    Parameters
    ----------
    results : DataFrame, or the path of a results file
        From a grid with ``save_estimates``. It is not changed.
    metrics : as a grid's ``metrics``, optional
        To add to those that the rows have.
    threshold : float, optional
        Drop each estimate's weights of smaller magnitude. This gives a ranking every metric. The
        figures of your own functions that are not among `metrics` are then left empty. By default
        a threshold that the rows have already is kept.

    Returns
    -------
    pandas.DataFrame
        The same rows, with new figures.
    """
    results, scoring = as_results(results), as_scoring(metrics)
    threshold = None if threshold is None else as_threshold(threshold)
    rows = results.to_dict("records")
    scored = [row for row in rows if row["status"] == "ok" and row["learner"]]
    if n_unsaved := sum(not has_estimate(row) for row in scored):
        raise ValueError(
            f"{n_unsaved} of {len(scored)} runs have no saved estimate; "
            "give the grid save_estimates = true"
        )
    with Run(None, progress) as run:
        for number, row in enumerate(scored):
            extras = Extras.read(row["extras"])
            applied = extras.threshold if threshold is None else threshold
            # Figures from another threshold must not stand beside the new ones.
            is_changed = applied != extras.threshold
            figures, problems = scoring.again(row, applied)
            row.update(dict.fromkeys(extras.metrics if is_changed else ()) | figures)
            kept = {} if is_changed else extras.metrics
            extras = extras._replace(metrics={**kept, **scoring.specs}, threshold=applied)
            row["extras"] = extras.text()
            row["message"] = "; ".join(filter(None, [row["message"], *problems]))
            run.advance(number / len(scored))
    numbers = [*(one.name for one in scoring.metrics), *scoring.specs]
    frame = type(results)(rows, results.index, list(dict.fromkeys([*results, *numbers])))
    return frame.astype(dict.fromkeys(numbers, float))
