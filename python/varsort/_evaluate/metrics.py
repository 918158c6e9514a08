"""The table of metrics."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from .. import _core
from .._graph import Graph, edge_pairs
from .._metrics import is_ranking
from .._run import CoreRun


class Metric(NamedTuple):
    """Every metric is a column of a sweep's results."""

    name: str
    title: str
    #: Where else it shows. "audit": each result. "details": an audit's full table. "summary":
    #: `summarize`. "terminal": a sweep's printed table. "plot": plots, by default.
    places: tuple[str, ...] = ()
    #: A count of mistakes, where less is better. Otherwise it is a share, and more is better.
    is_count: bool = False
    #: Whether a mean over only some of the runs would flatter the learner.
    needs_every_run: bool = False
    #: Whether it is defined for an estimate that ranks the pairs, and is no graph.
    takes_ranking: bool = False
    #: Computes it where `compare` does not, from the truth and the estimate.
    compute: Callable[[_core.Graph, _core.Graph, CoreRun], float | None] | None = None


def _shd_cpdag_of_cyclic(truth: _core.Graph, estimate: _core.Graph, run: CoreRun) -> int | None:
    """A cyclic estimate has no class, so it is taken as it stands, with 2-cycles undirected."""
    if not truth.is_dag():
        return None
    pairs = set(map(tuple, edge_pairs(estimate)))
    both = {pair for pair in pairs if pair[::-1] in pairs}
    marked = Graph.from_edges(pairs - both, estimate.n_nodes, undirected=both)._parts.core
    return _core.shd(_core.cpdag(truth, run), marked, run, reversal_cost=1, cpdag=False)


_ROWS = [
    Metric("shd", "SHD", ("audit", "details", "summary", "terminal", "plot"), is_count=True),
    Metric(
        "shd_cpdag",
        "SHD of CPDAG",
        ("audit", "summary", "terminal"),
        is_count=True,
        compute=_shd_cpdag_of_cyclic,
    ),
    Metric(
        "sid",
        "SID",
        ("audit", "details", "summary", "terminal", "plot"),
        is_count=True,
        needs_every_run=True,
    ),
    Metric("precision", "Precision", ("audit", "details")),
    Metric("recall", "Recall", ("audit", "details")),
    Metric("f1", "F1", ("audit", "details", "summary")),
    Metric("skeleton_f1", "Skeleton F1", ("audit",)),
    Metric("n_estimated_edges", "Estimated edges", is_count=True),
    Metric("f1_cpdag", "F1 of CPDAG", ("audit", "summary")),
    Metric("auroc", "AUROC", ("audit",), takes_ranking=True),
    Metric("auprc", "AUPRC", ("audit",), takes_ranking=True),
]
METRICS = {metric.name: metric for metric in _ROWS}


def metrics_in(place: str) -> list[Metric]:
    return [metric for metric in METRICS.values() if place in metric.places]


def measure(
    truth: _core.Graph, estimate: _core.Graph, metrics: Collection[Metric], run: CoreRun
) -> dict[str, Any]:
    compared = _core.compare(truth, estimate, run)
    if is_ranking(estimate):
        return {one.name: compared[one.name] if one.takes_ranking else None for one in metrics}
    return complete(compared, truth, estimate, metrics, run)


def complete(
    compared: dict[str, Any],
    truth: _core.Graph,
    estimate: _core.Graph,
    metrics: Collection[Metric],
    run: CoreRun,
) -> dict[str, Any]:
    """Take each metric from the core's comparison, or else compute it."""
    figures = {metric.name: compared.get(metric.name) for metric in metrics}
    if None in figures.values():
        for metric in metrics:
            if figures[metric.name] is None and metric.compute is not None:
                figures[metric.name] = metric.compute(truth, estimate, run)
    return figures
