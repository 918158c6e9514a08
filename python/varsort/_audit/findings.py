"""Each sortability, tested against chance."""

from __future__ import annotations

import numpy as np

from .. import _core
from .._evaluate.scores import GAMES
from .._graph import edge_pairs
from .._run import CoreRun
from .records import LEVEL, Finding

N_PERMUTATIONS = 999
N_RESAMPLES = 400


def choose_measure(truth: _core.Graph, run: CoreRun) -> str:
    """The published measure for a DAG, and else the nearest one that is defined."""
    if truth.is_dag():
        return "path_lengths"
    try:
        _core.sortability(np.zeros(truth.n_nodes), truth, run, measure="ancestors", tol=0)
    except ValueError:
        return "edges"
    return "ancestors"


def holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values)
    stepped = np.array(p_values)[order] * np.arange(len(order), 0, -1)
    return list(np.minimum(np.maximum.accumulate(stepped), 1)[np.argsort(order)].tolist())


def measure_findings(
    moments: _core.Moments, truth: _core.Graph, measure: str, seed: int, run: CoreRun
) -> tuple[dict[str, Finding], bool]:
    """Return the findings, and whether the graph is too small for any to be significant."""
    findings, results = {name: Finding() for name in GAMES}, {}
    pairs = set(map(tuple, edge_pairs(truth))) if measure == "edges" else None
    if pairs and all(pair[::-1] in pairs for pair in pairs):
        return {
            name: Finding(note="every true edge goes both ways, so there is no causal order")
            for name in GAMES
        }, False
    options = _core.ResamplingOptions(measure=measure, n_draws=N_PERMUTATIONS, seed=seed)
    for name, score in GAMES.items():
        try:
            results[name] = score.test(moments, truth, options, run)
        except ValueError as error:
            findings[name].note = str(error)
    adjusted = holm([result.p_value for result in results.values()])
    for (name, result), p_adjusted in zip(results.items(), adjusted, strict=True):
        findings[name] = Finding(
            result.sortability, result.p_value, p_adjusted, p_adjusted <= LEVEL
        )
    # Column numbers have no ties, so they show what a perfect score could reach.
    is_too_small = bool(results) and results["column_order"].least_p_value * len(results) > LEVEL
    return findings, is_too_small and not any(finding.significant for finding in findings.values())


def bootstrap_interval(
    moments: _core.Moments, truth: _core.Graph, measure: str, seed: int, run: CoreRun
) -> list[float] | None:
    options = _core.ResamplingOptions(measure=measure, n_draws=N_RESAMPLES, seed=seed)
    values = _core.bootstrap_varsortability(moments, truth, options, run)
    return list(np.quantile(values, [LEVEL / 2, 1 - LEVEL / 2]).tolist()) if len(values) else None
