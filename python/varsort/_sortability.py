"""How well a score follows the causal order."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arguments import as_real
from ._data import as_moments, without_text
from ._data.series import series_moments
from ._graph.arrays import per_node, split_labels
from ._graph.inputs import read_parts
from ._graph.lagged_inputs import LaggedParts, arrange_lagged, find_lagged
from ._graph.named import with_names
from ._graph.names import Names
from ._graph.parts import arrange, build, names_by_position
from ._run import Progress, Run


def sortability(
    scores: Any,
    graph: Any,
    *,
    measure: str | None = None,
    lags: str = "all",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """The share of (cause, effect) items whose effect scores higher, ties counting half.

    Parameters
    ----------
    scores : (d,) array, mapping or pandas Series
    graph : Graph or any graph input
        ``graph[i, j] != 0`` means i → j. It needs at least one edge.
    measure : {"path_lengths", "all_paths", "ancestors", "edges"}
        One item for each: (i, j, length) with a directed path of that length, as published;
        directed path; pair where i reaches j and j does not reach i; edge. The last two also
        take a cyclic graph. By default the first, and for a time series "ancestors".
    lags : {"all", "instant", "lagged"}
        For the graph of a time series: which of its edges make the summary graph that is counted.
    tol : float
        Scores within this relative distance tie.
    """
    lagged = find_lagged("graph", graph)
    measure = _default_measure(measure, lags, lagged)
    parts = read_parts("graph", graph) if lagged is None else lagged.summary(lags)
    values, names = split_labels("scores", scores)
    if isinstance(scores, Mapping) and parts.names is None:
        values, names = per_node("scores", scores, None, parts.core.n_nodes), None
    core = arrange(parts, "the graph", names, len(values), "scores")
    with Run(n_threads, progress) as run:
        return _core.sortability(
            values,
            core,
            run.core(names or names_by_position(parts)),
            measure=measure,
            tol=as_real("tol", tol),
        )


def _default_measure(measure: str | None, lags: str, lagged: LaggedParts | None) -> str:
    if lagged is None and lags != "all":
        raise ValueError(f"lags={lags!r} is for the graph of a time series")
    if measure is not None:
        return measure
    return "path_lengths" if lagged is None else "ancestors"


def sortability_by(
    score: str, X: Any, graph: Any, measure: str | None, lags: str, tol: float, run: Run
) -> float:
    lagged = find_lagged("graph", graph)
    measure, tol = _default_measure(measure, lags, lagged), as_real("tol", tol)
    with run:
        if lagged is not None:
            moments, truth, names = pair_series(X, lagged, None, run)
            return _core.lagged_sortability(
                score, moments, truth, lags, run.core(names), measure=measure, tol=tol
            )
        moments, core, names = pair_up(X, graph, run)
        return _core.sortability_by(score, moments, core, run.core(names), measure=measure, tol=tol)


def pair_series(
    X: Any, graph: LaggedParts, max_lag: int | None, run: Run
) -> tuple[_core.Moments, _core.LaggedGraph, Names | None]:
    """As `pair_up`. By default the moments have the graph's lags, or else one."""
    max_lag = (graph.core.max_lag or 1) if max_lag is None else max_lag
    moments, names = series_moments(without_text(X, graph.names), max_lag, run)
    core = arrange_lagged(graph, "the graph", names, moments.n_nodes, "X")
    return moments, core, names or names_by_position(graph.summary())


def pair_up(X: Any, graph: Any, run: Run) -> tuple[_core.Moments, _core.Graph, Names | None]:
    """The moments of X, the graph in the order of X's columns, and the names for both."""
    parts = read_parts("graph", graph)
    moments, names = as_moments(without_text(X, parts.names), run)
    core = arrange(parts, "the graph", names, moments.n_nodes, "X")
    return moments, core, names or names_by_position(parts)


def ordered_part(graph: _core.Graph) -> tuple[_core.Graph, str]:
    """A graph's directed edges, with the published measure or else the nearest that is defined."""
    if graph.n_undirected:
        sources, targets, weights, is_line = graph.edge_arrays()
        graph = build(graph.n_nodes, sources, targets, np.where(is_line, 0, weights), None)
    if graph.is_dag():
        return graph, "path_lengths"
    return graph, "ancestors" if _core.has_ancestors(graph) else "edges"


def measure_of_series(of_summary: str) -> str:
    """From the measure that `ordered_part` finds for its summary graph."""
    return "ancestors" if of_summary == "path_lengths" else of_summary


def varsortability(
    X: Any,
    graph: Any,
    *,
    measure: str | None = None,
    lags: str = "all",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """`sortability` by the variances of the (n, d) data or `Covariance` ``X``.

    Unless `tol` is 0, variances that differ only by the rounding of the values give exactly 0.5.
    """
    return sortability_by("variance", X, graph, measure, lags, tol, Run(n_threads, progress))


def r2_sortability(
    X: Any,
    graph: Any,
    *,
    measure: str | None = None,
    lags: str = "all",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """`sortability` by each variable's R² on all the others, which standardizing does not change.

    It needs more rows than columns. `tol` applies to 1 − R², since the scores crowd at 1.
    """
    return sortability_by("r2", X, graph, measure, lags, tol, Run(n_threads, progress))


def cev_sortability(
    X: Any,
    graph: Any,
    *,
    measure: str | None = None,
    lags: str = "all",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """`sortability` by cause-explained variance: R² on the true parents, and 0 for a root.

    It is also called signal-to-noise sortability. `tol` applies to 1 − R².
    """
    return sortability_by("cev", X, graph, measure, lags, tol, Run(n_threads, progress))


def relatives_sortability(
    X: Any,
    graph: Any,
    *,
    measure: str | None = None,
    lags: str = "all",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """`sortability` by the number of variables correlated with each, at two-sided level 0.05.

    It follows the shape of the graph, and rises along nearly any random DAG.
    """
    return sortability_by("relatives", X, graph, measure, lags, tol, Run(n_threads, progress))


def node_scores(
    X: Any,
    score: str = "variance",
    *,
    graph: Any = None,
    max_lag: int = 0,
    n_threads: int | None = None,
    progress: Progress = False,
) -> NDArray[np.float64]:
    """The (d,) scores behind a sortability, in the order of ``X``'s columns, with their names.

    Parameters
    ----------
    X : (n, d) data or Covariance
    score : str
        "variance", "r2", "cev", "relatives", "conditional_variance", "precision", "kurtosis",
        "skewness", "entropy", "blanket", "neighbours", "curvature" or "learned". Each is signed so
        that it tends to rise along the causal order; docs/reference/sortability.md defines them.
    graph : Graph or any graph input
        The true graph, for "cev" only.
    max_lag : int
        Above 0, X is a time series or a list of them. Every score but "variance", "r2", "relatives"
        and "entropy" then describes what regression on that many earlier steps leaves.
    """
    with Run(n_threads, progress) as run:
        if graph is not None and max_lag:
            raise ValueError(
                "give graph or max_lag, not both; cev_sortability takes a lagged graph"
            )
        if max_lag:
            core, (moments, names) = None, series_moments(X, max_lag, run)
        elif graph is None:
            core, (moments, names) = None, as_moments(X, run)
        else:
            moments, core, names = pair_up(X, graph, run)
        scores = _core.node_scores(moments, score, core, run.core(names))
    return with_names(scores, (names,))  # type: ignore[no-any-return]
