"""Distances between the graphs of time series."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._comparison import Comparison, as_threshold, is_ranking, listing
from ._graph.lagged_inputs import build_lagged
from ._run import CoreRun

_SHOWN = ("shd", "precision", "recall", "f1", "n_true_edges", "n_estimated_edges")


@dataclass(frozen=True)
class LaggedComparison(Comparison):
    """What `compare` gives for a time series. The figures of `Comparison` are over all lags.

    An edge at the wrong lag is one extra and one missing, and self-lags count. If the truth is a
    summary graph, the figures are those of `summary`. If only the estimate is one, they are None.

    Attributes
    ----------
    by_lag : tuple of Comparison
        From lag 0 on, with the SHD, precision, recall and F1. Empty unless both graphs have lags.
    summary : Comparison
        Of the two summary graphs, without self-loops.
    """

    by_lag: tuple[Comparison, ...] = ()
    summary: Comparison | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self)) | {
            "by_lag": [one.to_dict() for one in self.by_lag],
            "summary": self.summary and self.summary.to_dict(),
        }

    def __str__(self) -> str:
        from tabulate import tabulate

        parts = {f"lag {lag}": one for lag, one in enumerate(self.by_lag)}
        named = [*parts.items(), ("summary", self.summary)]
        rows = [[name, *(getattr(one, field) for field in _SHOWN)] for name, one in named]
        table = tabulate(rows, _SHOWN, floatfmt=".3f", missingval="undefined")
        known = {
            name: value for name, value in vars(self).items() if isinstance(value, (int, float))
        }
        return f"{listing(known)}\n\n{table}"


def is_lagged_ranking(estimate: _core.LaggedGraph) -> bool:
    """Whether it scores nearly every lagged pair, and chooses no order at lag 0."""
    if estimate.max_lag is None:
        # Edges both ways are common in a summary graph, so only its density tells.
        summary, count = estimate.summary("all"), estimate.n_nodes
        return summary.n_edges >= 0.75 * count * (count - 1) and is_ranking(summary)
    _, _, lags, weights, _ = estimate.edge_arrays()
    is_dense = np.count_nonzero(lags) >= max(0.9 * estimate.max_lag * estimate.n_nodes**2, 9)
    if not is_dense or np.ptp(weights) == 0:
        return False
    return bool(lags.all()) or not estimate.summary("instant").is_dag()


def _flat(edges: Any, by_lag: list[Any], summary: dict[str, Any]) -> dict[str, Any]:
    return (edges or dict.fromkeys(summary)) | {
        "by_lag": tuple(Comparison(**one) for one in by_lag),
        "summary": Comparison(**summary),
    }


def thresholded(estimate: _core.LaggedGraph, threshold: float) -> _core.LaggedGraph:
    *ends, weights, lines = estimate.edge_arrays()
    kept = np.where(abs(weights) >= as_threshold(threshold), weights, 0)
    return build_lagged(estimate.n_nodes, estimate.max_lag, (*ends, kept, lines))


def compare_series(
    truth: _core.LaggedGraph, estimate: _core.LaggedGraph, threshold: float | None, run: CoreRun
) -> LaggedComparison:
    edges, by_lag, summary = _core.compare_lagged(truth, estimate, run)
    if threshold is None and not is_lagged_ranking(estimate):
        return LaggedComparison(**_flat(edges, by_lag, summary))
    new_edges, by_lag, new_summary = dict.fromkeys(summary), [], dict.fromkeys(summary)
    if threshold is not None:
        found = _core.compare_lagged(truth, thresholded(estimate, threshold), run)
        new_edges, by_lag, new_summary = found[0] or new_edges, found[1], found[2]
    for new, old in (new_edges, edges), (new_summary, summary):
        new.update({name: old[name] for name in ("auroc", "auprc", "n_true_edges") if old})
    return LaggedComparison(**_flat(new_edges, by_lag, new_summary))
