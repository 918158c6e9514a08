"""The table of metrics."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from .. import _core
from .._graph import Graph, edge_pairs
from .._run import CoreRun


class Metric(NamedTuple):
    """Every metric is a column of a sweep's results."""

    name: str
    title: str
    #: Where else it shows. "audit": each result. "verdict": beside SHD, when a method wins.
    #: "summary": `summarize`. "terminal": a sweep's printed table. "plot": plots, by default.
    places: tuple[str, ...] = ()
    #: A count of mistakes, where less is better. Otherwise it is a share, and more is better.
    is_count: bool = False
    #: Whether a mean over only some of the runs would flatter the learner.
    needs_every_run: bool = False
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
    Metric("shd", "SHD", ("audit", "summary", "terminal", "plot"), is_count=True),
    Metric(
        "shd_cpdag",
        "SHD of CPDAG",
        ("summary", "terminal"),
        is_count=True,
        compute=_shd_cpdag_of_cyclic,
    ),
    Metric(
        "sid",
        "SID",
        ("audit", "verdict", "summary", "terminal", "plot"),
        is_count=True,
        needs_every_run=True,
    ),
    Metric("precision", "Precision", ("audit",)),
    Metric("recall", "Recall", ("audit",)),
    Metric("f1", "F1", ("audit", "verdict", "summary")),
    Metric("skeleton_f1", "Skeleton F1"),
    Metric("n_estimated_edges", "Estimated edges", is_count=True),
]
METRICS = {metric.name: metric for metric in _ROWS}


def metrics_in(place: str) -> list[Metric]:
    return [metric for metric in METRICS.values() if place in metric.places]


def measure(
    truth: _core.Graph, estimate: _core.Graph, metrics: Iterable[Metric], run: CoreRun
) -> dict[str, Any]:
    compared, figures = _core.compare(truth, estimate, run), {}
    for metric in metrics:
        value = compared.get(metric.name)
        if value is None and metric.compute is not None:
            value = metric.compute(truth, estimate, run)
        figures[metric.name] = value
    return figures
