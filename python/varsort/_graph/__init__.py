"""The graph type."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from .. import _core
from .._run import Run
from .conventions import encode
from .inputs import from_edges, read_parts
from .named import apply, with_names
from .names import Names, unless_positions
from .parts import Parts, arrange

# What people call on a learner's result, taking it for an array. None of these changes one.
_ARRAY_ATTRIBUTES = {
    "all",
    "any",
    "astype",
    "copy",
    "dtype",
    "flatten",
    "max",
    "mean",
    "min",
    "ndim",
    "nonzero",
    "ravel",
    "round",
    "size",
    "sum",
    "tolist",
    "transpose",
}


class Graph(NDArrayOperatorsMixin):
    """A sparse, weighted, immutable graph, in which ``W[i, j] != 0`` means i → j.

    It may be cyclic, and may hold edges marked undirected. In arithmetic, comparisons and
    indexing it acts as its dense matrix, except that ``==`` between two graphs gives one bool,
    which for named graphs does not depend on the order of the nodes.
    The resulting arrays keep its names, so they are still matched by name. `to_numpy` drops them.

    Parameters
    ----------
    adjacency : Graph, (d, d) array, SciPy sparse matrix, labelled frame, or list of edges
        Or a graph of networkx, igraph, pgmpy or causal-learn. Entries both ways are a 2-cycle.
    names : sequence, optional
        One for each node. If `adjacency` has names already, these put them in order.
    convention : {"cpdag", "causal-learn", "pcalg", "lingam", "gadjid", "notears", "weights"}
        Whose matrix it is. By default the row is the parent and the entries are weights, unless
        they can only be another tool's marks.
    """

    __slots__ = ("_parts",)
    _parts: Parts

    def __init__(
        self,
        adjacency: Any,
        names: Iterable[Hashable] | None = None,
        *,
        convention: str | None = None,
    ) -> None:
        self._parts = read_parts("adjacency", adjacency, names, convention)

    @classmethod
    def from_edges(
        cls, edges: Any, nodes: int | Iterable[Hashable] | None = None, *, undirected: Any = ()
    ) -> Graph:
        """Build a graph from (source, target) or (source, target, weight) tuples.

        Parameters
        ----------
        edges, undirected : sequence of tuples
            The directed edges, and those of unknown direction.
        nodes : int or sequence of names, optional
            Without it, the graph has just the nodes that its edges name, in no order.
        """
        return wrap(*from_edges(edges, nodes, undirected))

    @property
    def n_nodes(self) -> int:
        return self._parts.core.n_nodes

    @property
    def n_edges(self) -> int:
        """The number of edges. An undirected one counts once."""
        return self._parts.core.n_edges

    @property
    def names(self) -> Names | None:
        """The nodes' names, or None if they are known by position."""
        names = self._parts.names
        return names if self._parts.is_ordered or names is None else unless_positions(names)

    def is_dag(self) -> bool:
        """Whether every edge is directed and there is no cycle."""
        return self._parts.core.is_dag()

    def causal_order(self) -> list[Hashable]:
        """The nodes of a DAG, parents before children."""
        if not self.is_dag():
            raise ValueError("only a DAG has a causal order")
        return self._label(self._parts.core.causal_order())

    def edges(self) -> list[tuple[Any, Any, float]]:
        """Every edge as (source, target, weight), by name if there are names."""
        sources, targets, weights, _ = self._parts.core.edge_arrays()
        ends = self._label(sources.tolist()), self._label(targets.tolist())
        return list(zip(*ends, weights.tolist(), strict=True))

    def undirected_edges(self) -> list[tuple[Any, Any, float]]:
        """Those of `edges` whose direction is unknown."""
        marks = self._parts.core.edge_arrays()[3]
        return [edge for edge, marked in zip(self.edges(), marks, strict=True) if marked]

    def to_numpy(self, convention: str | None = None) -> NDArray[Any]:
        """The dense (d, d) weights, or the matrix of another tool's `convention`. It has no names.

        By default an undirected edge has an entry both ways.
        """
        return encode(self._parts.core, convention)

    def _matrix(self) -> Any:
        return with_names(self.to_numpy(), (self.names, self.names), self._parts.is_ordered)

    def to_scipy(self) -> Any:
        """The weights as a ``scipy.sparse.csr_array``."""
        from scipy.sparse import csr_array

        sources, targets, weights, both = self._parts.core.edge_arrays()
        ends = np.r_[sources, targets[both]], np.r_[targets, sources[both]]
        return csr_array((np.r_[weights, weights[both]], ends), shape=self.shape)

    def to_pandas(self) -> Any:
        """The weights as a frame, with sources as rows and targets as columns."""
        from pandas import DataFrame

        labels = None if self.names is None else list(self.names)
        return DataFrame(self.to_numpy(), index=labels, columns=labels)

    def to_networkx(self) -> Any:
        """A ``networkx.DiGraph``. An undirected edge goes both ways, with ``undirected=True``."""
        from networkx import DiGraph

        graph = DiGraph()
        graph.add_nodes_from(self.names or range(self.n_nodes))
        graph.add_weighted_edges_from(self.edges())
        for one, other, weight in self.undirected_edges():
            graph.add_edges_from([(one, other), (other, one)], weight=weight, undirected=True)
        return graph

    def _label(self, positions: list[Any]) -> list[Hashable]:
        names = self.names
        return positions if names is None else [names[position] for position in positions]

    def _label_edges(self, edges: list[tuple[int, int, float]]) -> list[tuple[Any, Any, float]]:
        names = self.names or range(self.n_nodes)
        return [(names[source], names[target], value) for source, target, value in edges]

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_nodes, self.n_nodes

    @property
    def T(self) -> Any:
        return self._matrix().T

    def __getattr__(self, name: str) -> Any:
        if name not in _ARRAY_ATTRIBUTES:
            raise AttributeError(f"a Graph has no attribute {name!r}; its matrix is .to_numpy()")
        return getattr(self._matrix(), name)

    def __len__(self) -> int:
        return self.n_nodes

    def __iter__(self) -> Iterator[NDArray[np.float64]]:
        return iter(self.to_numpy())

    def __getitem__(self, key: Any) -> Any:
        is_entry = isinstance(key, tuple) and len(key) == 2
        if is_entry and all(isinstance(end, (int, np.integer)) for end in key):
            nodes = range(self.n_nodes)
            return self._parts.core.weight(nodes[key[0]], nodes[key[1]])
        return self._matrix()[key]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Graph is sparse, so its dense matrix is always a copy")
        return np.asarray(self.to_numpy(), dtype=dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        written = inputs[:1] if method == "at" else options.get("out", ())
        if any(isinstance(value, Graph) for value in written):
            raise TypeError("a Graph cannot be changed; work on its .to_numpy()")
        dense = [value._matrix() if isinstance(value, Graph) else value for value in inputs]
        return getattr(ufunc, method)(*dense, **options)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        return apply(function, args, kwargs)

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Graph):
            return self._matrix() == other
        if self.n_nodes != other.n_nodes or set(self.names or ()) != set(other.names or ()):
            return False
        ordered = Parts(other._parts.core, other.names)
        ours = self._parts.core.edge_arrays()
        theirs = arrange(ordered, "it", self.names, self.n_nodes, "the graph").edge_arrays()
        return all(np.array_equal(ours[i], theirs[i]) for i in range(len(ours)))

    def __ne__(self, other: object) -> Any:
        return not self == other if isinstance(other, Graph) else self._matrix() != other

    def __hash__(self) -> int:
        return hash((self.n_nodes, self.n_edges, frozenset(self.names or ())))

    def __reduce__(self) -> tuple[Any, ...]:
        core, names, is_ordered = self._parts
        return _restore, (core.n_nodes, core.edge_arrays(), names, is_ordered)

    def __repr__(self) -> str:
        return f"<Graph with {self.n_nodes} nodes and {self.n_edges} edges>"


def wrap(core: _core.Graph, names: Names | None = None, is_ordered: bool = True) -> Graph:
    graph = object.__new__(Graph)
    graph._parts = Parts(core, names, is_ordered)
    return graph


def _restore(
    n_nodes: int, edges: tuple[Any, Any, Any, Any], names: Names | None, is_ordered: bool
) -> Graph:
    return wrap(_core.graph_from_edges(n_nodes, *edges, Run().core()), names, is_ordered)


def edge_pairs(graph: _core.Graph) -> list[list[int]]:
    """[source, target] by position. An undirected edge goes both ways."""
    sources, targets, _, undirected = (part.tolist() for part in graph.edge_arrays())
    pairs = [list(pair) for pair in zip(sources, targets, strict=True)]
    return pairs + [
        pair[::-1] for pair, is_marked in zip(pairs, undirected, strict=True) if is_marked
    ]
