"""The table of metrics."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

from .. import _core
from .._graph import Graph, edge_pairs
from .._lagged_metrics import compare_series
from .._metrics import compared
from .._run import CoreRun
from .data_set import AnyGraph


class Metric(NamedTuple):
    """Every metric is a column of a sweep's results."""

    name: str
    title: str
    #: Where else it shows. "audit": each result. "details": an audit's full table. "terminal": a
    #: sweep's printed table. "plot": plots, by default. "series": only time series have it.
    places: tuple[str, ...] = ()
    #: A count, where less is better. Otherwise it is a share, and more is better unless it is a p.
    is_count: bool = False
    #: Whether a mean over only some of the runs would flatter the learner.
    needs_every_run: bool = False
    #: Computes it where `compare` does not, from the truth and the estimate.
    compute: Callable[[_core.Graph, _core.Graph, CoreRun], float | None] | None = None
    #: Whether a sweep leaves it out unless the grid names it.
    is_on_request: bool = False

    @property
    def is_lower_better(self) -> bool:
        return self.is_count or self.name.startswith("p_")


def _aid_unless_cyclic(
    name: str, of_classes: bool, truth: _core.Graph, estimate: _core.Graph, run: CoreRun
) -> int | None:
    try:
        return int(getattr(_core, name)(truth, estimate, of_classes, run))
    except ValueError:
        return None


def _shd_cpdag_of_cyclic(truth: _core.Graph, estimate: _core.Graph, run: CoreRun) -> int | None:
    """A cyclic estimate has no class, so it is taken as it stands, with 2-cycles undirected."""
    if not truth.is_dag():
        return None
    pairs = set(map(tuple, edge_pairs(estimate)))
    both = {pair for pair in pairs if pair[::-1] in pairs}
    marked = Graph.from_edges(pairs - both, estimate.n_nodes, undirected=both)._parts.core
    return _core.shd(_core.cpdag(truth, run), marked, run, reversal_cost=1, cpdag=False)


_ROWS = [
    Metric("shd", "SHD", ("audit", "details", "terminal", "plot"), is_count=True),
    Metric(
        "shd_cpdag",
        "SHD of CPDAG",
        ("audit", "terminal"),
        is_count=True,
        compute=_shd_cpdag_of_cyclic,
    ),
    Metric(
        "sid",
        "SID",
        ("audit", "details", "terminal", "plot"),
        is_count=True,
        needs_every_run=True,
    ),
    Metric("precision", "Precision", ("audit", "details")),
    Metric("recall", "Recall", ("audit", "details")),
    Metric("f1", "F1", ("audit", "details")),
    Metric("skeleton_f1", "Skeleton F1", ("audit",)),
    Metric("n_estimated_edges", "Estimated edges", is_count=True),
    Metric("f1_cpdag", "F1 of CPDAG", ("audit",)),
    Metric("auroc", "AUROC", ("audit",)),
    Metric("auprc", "AUPRC", ("audit",)),
    Metric("summary_shd", "Summary SHD", ("audit", "series"), is_count=True),
    Metric("summary_f1", "Summary F1", ("audit", "series")),
    Metric("lag0_shd", "SHD at lag 0", ("series",), is_count=True),
    Metric("lag0_f1", "F1 at lag 0", ("series",)),
    Metric("precision_cpdag", "Precision of CPDAG"),
    Metric("recall_cpdag", "Recall of CPDAG"),
    Metric("parent_aid", "Parent AID", is_count=True),
    Metric("ancestor_aid", "Ancestor AID", ("terminal",), is_count=True),
    Metric("p_skeleton", "p of skeleton"),
    Metric(
        "oset_aid",
        "Oset AID",
        is_count=True,
        compute=partial(_aid_unless_cyclic, "oset_aid", False),
        is_on_request=True,
    ),
    *(
        Metric(
            f"{name}_aid_cpdag",
            f"{name.capitalize()} AID of CPDAG",
            is_count=True,
            compute=partial(_aid_unless_cyclic, f"{name}_aid", True),
            is_on_request=True,
        )
        for name in ("parent", "ancestor", "oset")
    ),
]
METRICS = {metric.name: metric for metric in _ROWS}
_SLOWEST = ("sid", "parent_aid", "ancestor_aid", "p_skeleton")


def metrics_in(place: str) -> list[Metric]:
    return [metric for metric in METRICS.values() if place in metric.places]


def measure(
    truth: AnyGraph,
    estimate: AnyGraph,
    metrics: Collection[Metric],
    run: CoreRun,
    threshold: float | None = None,
) -> dict[str, Any]:
    if isinstance(truth, _core.LaggedGraph):
        assert isinstance(estimate, _core.LaggedGraph)
        found = compare_series(truth, estimate, threshold, run)
        parts = {"summary": found.summary, "lag0": found.by_lag[0] if found.by_lag else None}
        figures = vars(found) | {
            f"{prefix}_{name}": getattr(part, name, None)
            for prefix, part in parts.items()
            for name in ("shd", "f1")
        }
        return {metric.name: figures.get(metric.name) for metric in metrics}
    assert isinstance(estimate, _core.Graph)
    has_paths = any(metric.name in _SLOWEST for metric in metrics)
    figures, graph = compared(truth, estimate, threshold, run, has_paths)
    if graph is None:
        return {metric.name: figures.get(metric.name) for metric in metrics}
    return complete(figures, truth, graph, metrics, run)


def complete(
    found: dict[str, Any],
    truth: _core.Graph,
    estimate: _core.Graph,
    metrics: Collection[Metric],
    run: CoreRun,
) -> dict[str, Any]:
    """Take each metric from the core's comparison, or else compute it."""
    figures = {metric.name: found.get(metric.name) for metric in metrics}
    for metric in metrics:
        if metric.compute is not None and figures[metric.name] is None:
            figures[metric.name] = metric.compute(truth, estimate, run)
    return figures
