"""Distances from a true graph to an estimate."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, overload

import numpy as np

from . import _core
from ._arguments import as_flag, as_integer
from ._comparison import Comparison as Comparison
from ._comparison import as_threshold, is_ranking
from ._graph import Graph, wrap
from ._graph.inputs import arrange_pair, read_parts
from ._graph.lagged import LaggedGraph, wrap_lagged
from ._graph.lagged_inputs import arrange_lagged_pair, find_lagged, read_lagged
from ._graph.names import Names
from ._graph.parts import build
from ._lagged_metrics import compare_series
from ._run import CoreRun, Progress, Run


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


def _is_series(truth: Any, estimate: Any) -> bool:
    return isinstance(estimate, LaggedGraph) or find_lagged("truth", truth) is not None


def _read_pair(truth: Any, estimate: Any) -> tuple[_core.Graph, _core.Graph, Names | None]:
    return arrange_pair(truth, without_self_scores(estimate))


def as_graph(estimate: _core.Graph, threshold: float | None) -> _core.Graph:
    if threshold is None:
        require_graph(estimate)
        return estimate
    least = as_threshold(threshold)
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
    if _is_series(truth, estimate):
        if cpdag or reversal_cost != 1:
            raise ValueError("for a time series, compare gives shd_cpdag and the SHD's parts")
        found = compare(truth, estimate, threshold=threshold)
        if found.shd is None:
            raise ValueError(
                "the estimate is a ranking, which needs threshold=, or has no lags, so that only "
                "the truth's .summary() can judge it"
            )
        return found.shd
    first, second, names = _read_pair(truth, estimate)
    second = as_graph(second, threshold)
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
        return _core.sid(first, as_graph(second, threshold), run.core(names))


def _aid(
    distance: Callable[[_core.Graph, _core.Graph, bool, CoreRun], int],
    truth: Any,
    estimate: Any,
    cpdag: bool,
    threshold: float | None,
    run: Run,
) -> int:
    with run:
        first, second, names = _read_pair(truth, estimate)
        second = as_graph(second, threshold)
        return distance(first, second, as_flag("cpdag", cpdag), run.core(names))


def parent_aid(
    truth: Any,
    estimate: Any,
    *,
    cpdag: bool = False,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> int:
    """Parent adjustment identification distance (Henckel, Würtzen and Weichwald 2024).

    It counts the ordered pairs (t, y) whose causal effect `estimate` gets wrong, if it adjusts for
    the parents of t. Between DAGs it is the SID.

    Parameters
    ----------
    truth, estimate : Graph or any graph input
        DAGs or CPDAGs. Equal entries both ways are one undirected edge.
    cpdag : bool
        Replace a DAG by its CPDAG. Otherwise even the true CPDAG is some way from the true DAG,
        since it leaves effects open that the DAG settles.
    threshold : float, optional
        Drop the estimate's weights of smaller magnitude. A ranking of the pairs needs one.
    """
    return _aid(_core.parent_aid, truth, estimate, cpdag, threshold, Run(n_threads, progress))


def ancestor_aid(
    truth: Any,
    estimate: Any,
    *,
    cpdag: bool = False,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> int:
    """As `parent_aid`, but adjusting for the ancestors of t.

    It is 0 for a DAG that has a directed path wherever the truth has one, so it judges the order.
    """
    return _aid(_core.ancestor_aid, truth, estimate, cpdag, threshold, Run(n_threads, progress))


def oset_aid(
    truth: Any,
    estimate: Any,
    *,
    cpdag: bool = False,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> int:
    """As `parent_aid`, but adjusting for each pair's optimal set. It can take d times as long."""
    return _aid(_core.oset_aid, truth, estimate, cpdag, threshold, Run(n_threads, progress))


@overload
def cpdag(dag: LaggedGraph) -> LaggedGraph: ...
@overload
def cpdag(dag: Any) -> Graph: ...
def cpdag(dag: Any) -> Graph | LaggedGraph:
    """A DAG's equivalence class, with unit weights. Edges that can be reversed are undirected.

    In a `LaggedGraph`, time directs the lagged edges, and through those some at lag 0.
    """
    if isinstance(dag, LaggedGraph):
        lagged, names, is_ordered = dag._lagged
        return wrap_lagged(_core.lagged_cpdag(lagged, Run().core(names)), names, is_ordered)
    core, names, is_ordered = read_parts("dag", dag)
    return wrap(_core.cpdag(core, Run().core(names)), names, is_ordered)


def compare(
    truth: Any,
    estimate: Any,
    *,
    threshold: float | None = None,
    n_threads: int | None = None,
    progress: Progress = False,
) -> Comparison:
    """Every metric but `oset_aid`, for any two graphs: DAGs, cyclic or partly directed.

    `threshold` drops the estimate's weights of smaller magnitude. Without one, an estimate that
    ranks the pairs, as edge probabilities do, gets only ``auroc`` and ``auprc``. The graphs of
    time series give a `LaggedComparison`.
    """
    if _is_series(truth, estimate):
        *pair, names = arrange_lagged_pair(
            read_lagged("truth", truth), read_lagged("estimate", estimate)
        )
        with Run(n_threads, progress) as run:
            return compare_series(pair[0], pair[1], threshold, run.core(names))
    first, second, names = _read_pair(truth, estimate)
    with Run(n_threads, progress) as run:
        return Comparison(**compared(first, second, threshold, run.core(names))[0])


def compared(
    truth: _core.Graph,
    estimate: _core.Graph,
    threshold: float | None,
    run: CoreRun,
    has_paths: bool = True,
) -> tuple[dict[str, Any], _core.Graph | None]:
    """The figures of `compare`, and the graph that they are of. A ranking is no graph.

    Without `has_paths`, the SID, the AIDs and the negative control are left out.
    """
    compare_by = _core.compare if has_paths else _core.compare_edges
    figures = compare_by(truth, estimate, run)
    if threshold is None and not is_ranking(estimate):
        return figures, estimate
    of_ranking = {name: figures[name] for name in ("auroc", "auprc", "n_true_edges")}
    if threshold is None:
        return dict.fromkeys(figures) | of_ranking, None
    graph = as_graph(estimate, threshold)
    return compare_by(truth, graph, run) | of_ranking, graph
