"""Other packages' learners. Each takes data and its package's options, and returns a graph."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._graph import Graph


def _partly_directed(directed: NDArray[Any], undirected: NDArray[Any]) -> Graph:
    return Graph.from_edges(
        np.argwhere(directed), len(directed), undirected=np.argwhere(undirected)
    )


def _from_causal_learn(marks: NDArray[Any]) -> Graph:
    """marks[i, j] is the edge's end at i: -1 for a tail, and 1 for an arrowhead."""
    return _partly_directed((marks == -1) & (marks.T == 1), (marks != 0) & (marks == marks.T))


def pc(X: NDArray[Any], **options: Any) -> Graph:
    from causallearn.search.ConstraintBased.PC import pc

    return _from_causal_learn(pc(X, **{"show_progress": False, **options}).G.graph)


def ges(X: NDArray[Any], **options: Any) -> Graph:
    from causallearn.search.ScoreBased.GES import ges

    return _from_causal_learn(ges(X, **options)["G"].graph)


def direct_lingam(X: NDArray[Any], **options: Any) -> Any:
    from lingam import DirectLiNGAM

    return DirectLiNGAM(**options).fit(X).adjacency_matrix_.T


def dagma(X: NDArray[Any], **options: Any) -> Any:
    from dagma.linear import DagmaLinear

    # fit changes its default list for s in place, which would tie each run to those before it.
    return DagmaLinear("l2").fit(X, **{"s": [1.0, 0.9, 0.8, 0.7, 0.6], **options})


def flop(X: NDArray[Any], lambda_bic: float = 2.0, **options: Any) -> Graph:
    import flopsearch

    marks = flopsearch.flop(X, lambda_bic, **(options or {"restarts": 0}))
    return _partly_directed(marks == 1, marks == 2)


# Each adapter, the module that it needs, and the function there whose signature lists its options.
ADAPTERS: dict[str, tuple[Any, str, str]] = {
    "pc": (pc, "causallearn.search.ConstraintBased.PC", "pc"),
    "ges": (ges, "causallearn.search.ScoreBased.GES", "ges"),
    "direct_lingam": (direct_lingam, "lingam", "DirectLiNGAM"),
    "dagma": (dagma, "dagma.linear", "DagmaLinear.fit"),
    "flop": (flop, "flopsearch", "flop"),
}
