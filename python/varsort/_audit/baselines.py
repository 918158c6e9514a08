"""The results of the games and their yardsticks, for one data set or as means over several."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from .._evaluate.data_set import FORMS
from .judge import Judgement
from .records import AUDITED, EMPTY, PRUNED, RANDOM, TRUE, Result
from .sampling import interval_of, unseen_share
from .sheet import PRUNED_FORM, WHOLE, Play, Sample, mean_sample

_NAMES = [metric.name for metric in AUDITED]
_COUNTS = {metric.name for metric in AUDITED if metric.is_count}


def _by_name(values: NDArray[np.float64]) -> dict[str, float | None]:
    return {
        name: None if value != value else value
        for name, value in zip(_NAMES, values.tolist(), strict=True)
    }


def averaged(
    method: str, kind: str, data: str, rows: list[NDArray[np.float64]] | NDArray[np.float64]
) -> Result:
    """A figure that some of the rows lack is undefined, since a mean of the rest would flatter."""
    if len(rows) == 1:
        figures = _by_name(rows[0])
        counts = {name: int(value) for name in _COUNTS if (value := figures[name]) is not None}
        return Result(method, kind, data, **figures | counts)  # type: ignore[arg-type]
    table = np.asarray(rows)
    means, spread = _by_name(table.mean(0)), _by_name(table.std(0, ddof=1))
    return Result(method, kind, data, **means, spread=spread, n_runs=len(rows))  # type: ignore[arg-type]


def baseline_rows(judgement: Judgement, form: str) -> dict[str, list[NDArray[np.float64] | str]]:
    """By method, each data set's figures with a row for each order, or else why it has none."""
    sheets = judgement.sheets
    rows: dict[str, list[NDArray[np.float64] | str]] = {EMPTY: [one.empty[None] for one in sheets]}
    for suffix, estimate in ("", WHOLE), (PRUNED, PRUNED_FORM[form]):
        for method, tables in (
            (RANDOM, [one.random for one in sheets]),
            (TRUE, [one.true for one in sheets]),
        ):
            rows[method + suffix] = [
                str(sheet.problem) if table is None else table[:, estimate]
                for sheet, table in zip(sheets, tables, strict=True)
            ]
        for name, finding in judgement.findings.items():
            plays = [sheet.play_of(name, form, judgement.reversals[name]) for sheet in sheets]
            rows[f"{finding.baseline}{suffix}"] = [
                play if isinstance(play, str) else play.figures[estimate, None] for play in plays
            ]
    return rows


def _samples(judgement: Judgement, form: str) -> dict[str, tuple[Sample, int]]:
    """The methods whose figures are estimates: the sample, and their pruning."""
    sheets = judgement.sheets
    plays: dict[str, list[Play | str | None]] = {
        RANDOM: [sheet.mean_random for sheet in sheets],
        TRUE: [sheet.mean_true for sheet in sheets],
    }
    for name, finding in judgement.findings.items():
        plays[str(finding.baseline)] = [
            sheet.play_of(name, form, judgement.reversals[name]) for sheet in sheets
        ]
    return {
        method + suffix: (sample, estimate)
        for method, some in plays.items()
        if (sample := mean_sample(some))
        for suffix, estimate in (("", WHOLE), (PRUNED, PRUNED_FORM[form]))
    }


def _add_intervals(
    result: Result, sample: Sample, estimate: int, n_nodes: int, n_edges: int
) -> None:
    result.n_targets = sample.n_targets
    unseen = unseen_share(sample.n_targets, n_nodes)
    # Each node that went unseen may be off by as many edges as a node has, and by at least two.
    unseen_edges = unseen * max(n_edges, 2 * n_nodes)
    result.intervals = {
        name: interval_of(value, replicates, unseen_edges, (0.0, math.inf))
        if name in _COUNTS
        else interval_of(value, replicates, unseen / 2, (0.0, 1.0))
        for name, replicates in zip(_NAMES, sample.replicates[:, estimate].T, strict=True)
        if (value := getattr(result, name)) is not None
    }


def baseline_results(judgement: Judgement) -> list[Result]:
    results, n_nodes = [], max(sheet.truth.n_nodes for sheet in judgement.sheets)
    n_edges = max(sheet.truth.n_edges for sheet in judgement.sheets)
    for form in FORMS:
        samples = _samples(judgement, form)
        for method, found in baseline_rows(judgement, form).items():
            tables = [table for table in found if not isinstance(table, str)]
            if not tables:
                results.append(Result(method, "baseline", form, note=str(found[0])))
                continue
            rows = tables[0] if len(found) == 1 else [table.mean(0) for table in tables]
            results.append(averaged(method, "baseline", form, rows))
            if method in samples:
                _add_intervals(results[-1], *samples[method], n_nodes, n_edges)
    return results
