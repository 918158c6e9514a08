"""Distances from a true graph to an estimate."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._arguments import as_flag, as_integer, as_real
from ._graph import Graph, wrap
from ._graph.conventions import opposite
from ._graph.inputs import arrange_pair, read_parts
from ._graph.names import Names
from ._graph.parts import build
from ._run import Progress, Run


def is_ranking(estimate: _core.Graph) -> bool:
    """Whether it scores pairs in both directions, where a graph would choose among them."""
    count = estimate.n_nodes
    if estimate.is_dag() or count < 3:
        return False
    sources, targets, weights, _ = estimate.edge_arrays()
    n_opposed = np.count_nonzero(opposite((sources, targets, weights), count))
    are_shares = weights.min() > 0 and weights.max() <= 1
    is_dense = len(weights) >= 0.75 * count * (count - 1)
    return bool(2 * n_opposed > len(weights) and np.ptp(weights) > 0 and (are_shares or is_dense))


def require_graph(estimate: _core.Graph) -> None:
    if is_ranking(estimate):
        raise ValueError(
            "the estimate scores most of its pairs both ways, so it is a ranking and not a graph. "
            "Give threshold= (--threshold) or apply one yourself; compare gives its AUROC and AUPRC"
        )


def without_self_scores(estimate: Any) -> Any:
    """A matrix with a score for every pair often has one for each node with itself too."""
    if not isinstance(estimate, np.ndarray) or estimate.ndim != 2 or estimate.dtype.kind != "f":
        return estimate
    if not np.diagonal(np.asarray(estimate)).any():
        return estimate
    is_diagonal = np.eye(estimate.shape[0], estimate.shape[1], dtype=bool)
    return np.where(is_diagonal, 0, estimate) if (is_diagonal | (estimate != 0)).all() else estimate


def _read_pair(truth: Any, estimate: Any) -> tuple[_core.Graph, _core.Graph, Names | None]:
    return arrange_pair(truth, without_self_scores(estimate))


def _as_graph(estimate: _core.Graph, threshold: float | None) -> _core.Graph:
    if threshold is None:
        require_graph(estimate)
        return estimate
    if not (least := as_real("threshold", threshold)) >= 0:
        raise ValueError(f"threshold must be at least 0, got {threshold}")
    sources, targets, weights, undirected = estimate.edge_arrays()
    kept = np.where(abs(weights) >= least, weights, 0)
    return build(estimate.n_nodes, sources, targets, kept, None, undirected)


def shd(
    truth: Any,
    estimate: Any,
    *,
    reversal_cost: int = 1,
    cpdag: bool = False,
    threshold: float | None = None,
) -> int:
    """Structural Hamming distance: the number of pairs of nodes whose connection differs.

    Parameters
    ----------
    truth, estimate : Graph or any graph input
        They may be cyclic or partly directed. In a matrix, entries both ways are a 2-cycle.
    reversal_cost : {0, 1, 2}
        What an edge in the wrong direction counts.
    cpdag : bool
        Compare equivalence classes. A DAG is replaced by its CPDAG, and a graph with undirected
        edges is taken as it stands. Equal entries both ways are then one undirected edge.
    threshold : float, optional
        Drop the estimate's weights of smaller magnitude. A ranking of the pairs needs one.
    """
    first, second, names = _read_pair(truth, estimate)
    second = _as_graph(second, threshold)
    cost = as_integer("reversal_cost", reversal_cost)
    return _core.shd(
        first, second, Run().core(names), reversal_cost=cost, cpdag=as_flag("cpdag", cpdag)
    )


def sid(
    truth: Any,
    estimate: Any,
    *,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> int:
    """Structural intervention distance between two DAGs (Peters and Bühlmann 2015).

    It counts the ordered pairs (i, j) for which adjusting for i's parents in `estimate` gives the
    wrong p(x_j | do(x_i)).
    """
    first, second, names = _read_pair(truth, estimate)
    with Run(n_threads, progress) as run:
        return _core.sid(first, _as_graph(second, threshold), run.core(names))


def cpdag(dag: Any) -> Graph:
    """A DAG's equivalence class, with unit weights. Edges that can be reversed are undirected."""
    core, names, is_ordered = read_parts("dag", dag)
    return wrap(_core.cpdag(core, Run().core(names)), names, is_ordered)


@dataclass(frozen=True)
class Comparison:
    """How an estimate differs from the truth. A figure that is undefined for them is None.

    Attributes
    ----------
    shd, n_extra, n_missing, n_misoriented : int or None
        The SHD, and its three parts.
    shd_cpdag : int or None
        Undefined if either graph has a cycle that is not a pair of equal opposite edges.
    sid : int or None
        Undefined unless both graphs are DAGs.
    precision, recall, f1 : float or None
        Of directed edges. Undefined if either graph has undirected ones, or for 0 / 0.
    skeleton_precision, skeleton_recall, skeleton_f1 : float or None
        Of connected pairs, whatever their direction. Undefined for 0 / 0.
    precision_cpdag, recall_cpdag, f1_cpdag : float or None
        Of the two equivalence classes, where an edge is right if both have it with the same marks.
    auroc, auprc : float or None
        Of the ordered pairs, ranked by absolute weight before any threshold.
    """

    shd: int | None
    shd_cpdag: int | None
    sid: int | None
    precision: float | None
    recall: float | None
    f1: float | None
    skeleton_precision: float | None
    skeleton_recall: float | None
    skeleton_f1: float | None
    n_true_edges: int
    n_estimated_edges: int | None
    n_extra: int | None
    n_missing: int | None
    n_misoriented: int | None
    auroc: float | None = None
    auprc: float | None = None
    precision_cpdag: float | None = None
    recall_cpdag: float | None = None
    f1_cpdag: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        def show(value: float | None) -> str:
            return "undefined" if value is None else str(round(value, 3))

        return "\n".join(f"{name:19} {show(value)}" for name, value in vars(self).items())


def compare(
    truth: Any,
    estimate: Any,
    *,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Comparison:
    """Every metric at once, for any two graphs: DAGs, cyclic or partly directed.

    `threshold` drops the estimate's weights of smaller magnitude. Without one, an estimate that
    ranks the pairs, as edge probabilities do, gets only ``auroc`` and ``auprc``.
    """
    first, second, names = _read_pair(truth, estimate)
    with Run(n_threads, progress) as run:
        figures = _core.compare(first, second, run.core(names))
        if threshold is not None or is_ranking(second):
            of_ranking = {name: figures[name] for name in ("auroc", "auprc", "n_true_edges")}
            figures = dict.fromkeys(figures)
            if threshold is not None:
                figures = _core.compare(first, _as_graph(second, threshold), run.core(names))
            figures |= of_ranking
    return Comparison(**figures)
