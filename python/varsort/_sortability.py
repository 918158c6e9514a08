"""How well a score follows the causal order."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import _core
from ._arguments import as_real
from ._arrays import per_node, split_labels
from ._data import as_moments
from ._graph_input import arrange, read_parts
from ._run import Progress, Run


def sortability(
    scores: Any,
    graph: Any,
    *,
    measure: str = "path_lengths",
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
        take a cyclic graph.
    tol : float
        Scores within this relative distance tie.
    """
    parts = read_parts("graph", graph)
    values, names = split_labels("scores", scores)
    if isinstance(scores, Mapping) and parts.names is None:
        values, names = per_node("scores", scores, None, parts.core.n_nodes), None
    core = arrange(parts, "the graph", names, len(values), "scores")
    with Run(n_threads, progress) as run:
        return _core.sortability(
            values, core, measure, as_real("tol", tol), run.core(names or parts.names)
        )


def varsortability(
    X: Any,
    graph: Any,
    *,
    measure: str = "path_lengths",
    tol: float = 1e-9,
    n_threads: int | None = None,
    progress: Progress = False,
) -> float:
    """`sortability` by the variances of the (n, d) data or `Covariance` ``X``.

    Unless `tol` is 0, variances all within 0.1% of each other count as standardized, and give
    exactly 0.5.
    """
    parts = read_parts("graph", graph)
    with Run(n_threads, progress) as run:
        moments, names = as_moments(X, run)
        core = arrange(parts, "the graph", names, moments.n_nodes, "X")
        context = run.core(names or parts.names)
        return _core.varsortability(moments, core, measure, as_real("tol", tol), context)
