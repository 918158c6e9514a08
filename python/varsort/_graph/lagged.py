"""The graph of a time series."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_choice, as_integer
from . import Graph, wrap
from .lagged_inputs import (
    LAGGED_CONVENTIONS,
    LaggedParts,
    arrange_lagged,
    build_lagged,
    from_lagged_edges,
    read_lagged,
)
from .names import Names, unless_positions


class LaggedGraph:
    """A sparse, immutable graph, in which ``weights[i, j, lag] != 0`` means X_i(t − lag) → X_j(t).

    A node may cause itself at any lag but 0, and edges at lag 0 may be undirected.

    Parameters
    ----------
    weights : (d, d, max_lag + 1) array, or another tool's graph
        What `edges` gives; tigramite's marks, results or links; a fitted VARLiNGAM; causalnex's
        StructureModel; or a frame with the columns cause, effect and delay. An ordinary graph
        input, which here may have self-loops, is a summary graph whose lags are unknown.
    names : sequence, optional
        One for each node. If `weights` has names already, these put them in order.
    convention : {"tigramite", "lingam", "causalnex"}, optional
        For lingam's ``adjacency_matrices_``, and causalnex's ``(W, A)``.
    """

    __slots__ = ("_lagged",)
    _lagged: LaggedParts

    def __init__(
        self,
        weights: Any,
        names: Iterable[Hashable] | None = None,
        *,
        convention: str | None = None,
    ) -> None:
        self._lagged = read_lagged("weights", weights, names, convention)

    @classmethod
    def from_edges(
        cls,
        edges: Iterable[Any],
        nodes: int | Iterable[Hashable] | None = None,
        *,
        max_lag: int | None = None,
        undirected: Iterable[Any] = (),
    ) -> LaggedGraph:
        """Build one from (source, target, lag) or (source, target, lag, weight) tuples.

        `nodes` is as for `Graph.from_edges`, and `undirected` has pairs at lag 0. By default,
        `max_lag` is the longest lag of an edge.
        """
        rows = [(*edge, 1.0)[:4] for edge in map(_checked_edge, edges)]
        lines = [(one, other, 0, *(weight or [1.0])) for one, other, *weight in undirected]
        longest = None if max_lag is None else as_integer("max_lag", max_lag)
        return wrap_lagged(*from_lagged_edges(rows, nodes, longest, lines))

    @property
    def n_nodes(self) -> int:
        return self._lagged.core.n_nodes

    @property
    def n_edges(self) -> int:
        """Over all lags, with self-lags."""
        return self._lagged.core.n_edges

    @property
    def max_lag(self) -> int | None:
        """None for a summary graph."""
        return self._lagged.core.max_lag

    @property
    def names(self) -> Names | None:
        """The nodes' names, or None if they are known by position."""
        _, names, is_ordered = self._lagged
        return names if is_ordered or names is None else unless_positions(names)

    def edges(self) -> list[tuple[Any, Any, int | None, float]]:
        """Every edge as (source, target, lag, weight). In a summary graph the lag is None."""
        names, has_lags = self.names or range(self.n_nodes), self.max_lag is not None
        columns = (part.tolist() for part in self._lagged.core.edge_arrays()[:4])
        return [
            (names[source], names[target], lag if has_lags else None, weight)
            for source, target, lag, weight in zip(*columns, strict=True)
        ]

    def undirected_edges(self) -> list[tuple[Any, Any, int | None, float]]:
        """Those of `edges` whose direction is unknown."""
        marks = self._lagged.core.edge_arrays()[4]
        return [edge for edge, marked in zip(self.edges(), marks, strict=True) if marked]

    def summary(self, lags: str = "all") -> Graph:
        """i → j, for i ≠ j, if any lag has that edge, with the weight of the largest magnitude.

        `lags` is "all", "instant" for lag 0 alone, or "lagged" for the others.
        """
        return wrap(*self._lagged.summary(lags))

    def unroll(self, n_steps: int) -> Graph:
        """The graph over `n_steps` steps, in which node t·d + i is X_i(t), named like "x[0]"."""
        core, names = self._lagged.core.unroll(as_integer("n_steps", n_steps)), self.names
        return wrap(core, names and tuple(f"{name}[{t}]" for t in range(n_steps) for name in names))

    def to_numpy(self, convention: str | None = None) -> Any:
        """The dense weights, or another tool's arrays. They have no names.

        An undirected edge has an entry both ways. A summary graph gives a (d, d) matrix, and
        "causalnex" the pair ``(W, A)``.
        """
        sources, targets, lags, values, lines = self._lagged.core.edge_arrays()
        count, max_lag = self.n_nodes, self.max_lag
        _core.require_sample_fits(count * (1 + (max_lag or 1)) or 1, count or 1)
        weights = np.zeros((count, count, 1 + (1 if max_lag is None else max_lag)))
        weights[sources, targets, lags] = values
        weights[targets[lines], sources[lines], 0] = values[lines]
        if as_choice("convention", convention or "weights", LAGGED_CONVENTIONS) == "weights":
            return weights.sum(2) if max_lag is None else weights
        if max_lag is None:
            raise ValueError(f"a summary graph has no lags, which {convention}'s arrays need")
        if convention == "tigramite":
            return _tigramite_marks(weights, sources[lines], targets[lines])
        if lines.any():
            raise ValueError(f"{convention}'s matrices have no undirected edges")
        if convention == "lingam":
            return np.ascontiguousarray(weights.transpose(2, 1, 0))
        stacked = weights.transpose(2, 0, 1).reshape(-1, count)
        return stacked[:count], stacked[count:]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.to_numpy(), dtype=dtype)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, LaggedGraph) or hash(self) != hash(other):
            return False
        ordered = LaggedParts(other._lagged.core, other.names)
        theirs = arrange_lagged(ordered, "it", self.names, self.n_nodes, "the graph")
        pairs = zip(self._lagged.core.edge_arrays(), theirs.edge_arrays(), strict=True)
        return all(np.array_equal(*pair) for pair in pairs)

    def __hash__(self) -> int:
        return hash((self.n_nodes, self.n_edges, self.max_lag, frozenset(self.names or ())))

    def __reduce__(self) -> tuple[Any, ...]:
        core, names, is_ordered = self._lagged
        return _restore, (core.n_nodes, core.max_lag, core.edge_arrays(), names, is_ordered)

    def __repr__(self) -> str:
        lags = "at unknown lags" if self.max_lag is None else f"up to lag {self.max_lag}"
        return f"<LaggedGraph with {self.n_nodes} nodes and {self.n_edges} edges {lags}>"


def _checked_edge(edge: Any) -> Any:
    if not isinstance(edge, (tuple, list, np.ndarray)) or len(edge) not in (3, 4):
        raise ValueError(
            f"edges must hold (source, target, lag) or (source, target, lag, weight), got {edge!r}"
        )
    return edge


def _tigramite_marks(weights: NDArray[Any], ones: Any, others: Any) -> NDArray[Any]:
    marks = np.where(weights != 0, "-->", "")
    is_forward = weights[:, :, 0] != 0
    is_forward[ones, others] = is_forward[others, ones] = False
    if (is_forward & is_forward.T).any():
        raise ValueError("the graph has a 2-cycle at lag 0, which tigramite's marks cannot hold")
    marks[:, :, 0][is_forward.T] = "<--"
    marks[ones, others, 0] = marks[others, ones, 0] = "o-o"
    return marks


def wrap_lagged(
    core: _core.LaggedGraph, names: Names | None = None, is_ordered: bool = True
) -> LaggedGraph:
    graph = object.__new__(LaggedGraph)
    graph._lagged = LaggedParts(core, names, is_ordered)
    return graph


def _restore(
    n_nodes: int, max_lag: int | None, edges: Any, names: Names | None, is_ordered: bool
) -> LaggedGraph:
    return wrap_lagged(build_lagged(n_nodes, max_lag, edges), names, is_ordered)
