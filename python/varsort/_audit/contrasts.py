"""A suite's methods: their mean results, and each paired with the best game and with the others."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from .._evaluate.data_set import FORMS
from .baselines import averaged, baseline_rows
from .inference import holm, mean_of
from .judge import Judgement
from .methods import JUDGES
from .records import AUDITED, SEARCH, Contrast, Record, Result
from .sheet import COLUMNS
from .standing import best_game, entrants, judge_of, runs_of

#: For each data set, the results of its learners.
Runs = Sequence[list[Result]]


def method_results(runs: Runs) -> list[Result]:
    by_entrant: dict[tuple[str, str], list[Result]] = {}
    for result in (one for results in runs for one in results):
        by_entrant.setdefault((result.method, result.data), []).append(result)
    means = []
    for (method, data), results in by_entrant.items():
        scored = [one for one in results if one.is_scored]
        rows = np.array(
            [[getattr(one, metric.name) for metric in AUDITED] for one in scored], float
        )
        mean = (
            averaged(method, "learner", data, rows)
            if scored
            else Result(method, "learner", data, n_runs=0)
        )
        mean.judged_by = max(
            (one.judged_by for one in scored if one.judged_by), key=JUDGES.index, default=None
        )
        if notes := [one.note for one in results if one.note]:
            mean.note = f"in {len(notes)} of {len(runs)} data sets, such as: {notes[0]}"
        means.append(mean)
    return means


def on_failed_runs(record: Record, methods: list[str], n_data_sets: int) -> list[str]:
    return [
        f"{method} failed on {n_data_sets - result.n_runs} of {n_data_sets} {form} data sets, and "
        "its figures rest on the others."
        for method in methods
        for form, result in runs_of(record, method).items()
        if form in FORMS and 0 < result.n_runs < n_data_sets
    ]


def _figures(runs: Runs, method: str, form: str, metric: str) -> NDArray[np.float64]:
    found = [{(one.method, one.data): getattr(one, metric) for one in results} for results in runs]
    return np.array([figures.get((method, form)) for figures in found], float)


def _contrast(
    labels: tuple[str, str, str, str], differences: NDArray[np.float64], groups: Sequence[Hashable]
) -> Contrast | None:
    places = np.flatnonzero(~np.isnan(differences))
    if len(places) == 0:
        return None
    paired = differences[places]
    mean, interval, p_value = mean_of(paired, [groups[place] for place in places.tolist()])
    interval = interval and [min(max(end, -1.0), 1.0) for end in interval]
    wins, losses = int((paired > 1e-12).sum()), int((paired < -1e-12).sum())
    return Contrast(*labels, mean, interval, p_value, None, wins, losses, len(places))


def contrasts(
    record: Record, judgement: Judgement, runs: Runs, groups: Sequence[Hashable]
) -> list[Contrast]:
    # The audit's own search is a yardstick, and its contrasts would only dilute the others' tests.
    methods = [one for one in entrants(record) if one != SEARCH or one in (record.leans_on or ())]
    judges = {method: metric for method in methods if (metric := judge_of(record, method))}
    found = []
    for form in FORMS[:1] if record.is_standardized else FORMS:
        games = baseline_rows(judgement, form) if judges else {}
        for method, metric in judges.items():
            if rival := best_game(record, form, metric):
                theirs = [
                    np.nan if isinstance(rows, str) else rows[0, COLUMNS[metric]]
                    for rows in games[rival.method]
                ]
                differences = _figures(runs, method, form, metric) - np.array(theirs)
                found.append(_contrast((method, rival.method, form, metric), differences, groups))
        for method, other in combinations(judges, 2):
            metric = max(judges[method], judges[other], key=JUDGES.index)
            differences = _figures(runs, method, form, metric) - _figures(runs, other, form, metric)
            found.append(_contrast((method, other, form, metric), differences, groups))
    tested = [one for one in found if one and one.p_value is not None]
    for one, p_adjusted in zip(tested, holm([one.p_value or 0.0 for one in tested]), strict=True):
        one.p_adjusted = p_adjusted
    return [one for one in found if one]
