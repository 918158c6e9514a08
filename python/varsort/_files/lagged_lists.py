"""The edges of a time series as a text table."""

from __future__ import annotations

from collections import Counter
from typing import Any

from .._graph.lagged import LaggedGraph
from .._graph.names import loosely
from .labels import name_cells, need_quotes, write_rows


def write_lagged_edges(graph: LaggedGraph, file: Any, suffix: str = ".csv") -> None:
    """A row of weight 0 is no edge. It declares a node, or the longest lag."""
    names = graph.names or range(graph.n_nodes)
    cells, counts = name_cells(names), Counter(map(loosely, names))
    sources, targets, lags, weights, lines = (
        one.tolist() for one in graph._lagged.core.edge_arrays()
    )
    linked = {*sources, *targets}
    declared = [i for i, name in enumerate(names) if i not in linked or counts[loosely(name)] > 1]
    if max(lags, default=0) < (graph.max_lag or 0):
        declared = declared or [0]
    rows: list[list[Any]] = [
        ["cause", "effect", "delay", "weight", "undirected"],
        *(
            [cells[i], cells[j], lag, weight, int(line)]
            for i, j, lag, weight, line in zip(sources, targets, lags, weights, lines, strict=True)
        ),
        *([cells[i], cells[i], graph.max_lag, 0, 0] for i in declared),
    ]
    kept = [0, 1, *[2] * (graph.max_lag is not None), 3, *[4] * any(lines)]
    is_quoted = graph.names is not None and need_quotes(cells)
    write_rows(file, ([row[column] for column in kept] for row in rows), suffix, is_quoted)
