"""Every form in which a graph can be given."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_integer
from .._run import Run
from .arrays import as_floats, as_real_array, as_square, comes_from, is_frame
from .names import (
    NameIndex,
    Names,
    as_names,
    list_names,
    loosely,
    unless_positions,
)
from .parts import Parts, arrange, build, names_by_position


def split_edges(argument: str, edges: Any) -> tuple[Any, NDArray[Any]]:
    """Return the (m, 2) ends, as an integer array or as nested lists, and the m weights."""
    if is_frame(edges):
        columns = {loosely(name): name for name in edges.columns}
        chosen = list(edges.columns)
        if is_edge_list(edges):
            chosen = [columns[name] for name in ("source", "target", "weight") if name in columns]
        edges = zip(*(edges[name].to_list() for name in chosen), strict=True)
    if isinstance(edges, np.ndarray) and edges.dtype.kind in "iu" and edges.shape[1:] == (2,):
        return edges, np.ones(len(edges))
    if isinstance(edges, (str, bytes)) or not isinstance(edges, Iterable):
        raise TypeError(f"{argument} must be a sequence of edges, got {edges!r}")
    ends, weights = [], []
    for edge in edges.tolist() if isinstance(edges, np.ndarray) else edges:
        if not isinstance(edge, (tuple, list, np.ndarray)) or len(edge) not in (2, 3):
            raise ValueError(
                f"{argument} must hold (source, target) or (source, target, weight), got {edge!r}"
            )
        ends.append((edge[0], edge[1]))
        weights.append(edge[2] if len(edge) == 3 else 1.0)
    return ends, as_real_array(f"the weights of {argument}", weights, 1)


def locate_ends(argument: str, ends: Any, names: Names | None, count: int) -> NDArray[Any]:
    """Turn (m, 2) ends into positions."""
    if names is None and isinstance(ends, np.ndarray) and ((ends >= 0) & (ends < count)).all():
        return ends
    flat = (
        ends.ravel().tolist()
        if isinstance(ends, np.ndarray)
        else [end for pair in ends for end in pair]
    )
    if names is None and all(type(end) is int and 0 <= end < count for end in flat):
        return np.array(flat, dtype=np.int64).reshape(-1, 2)
    index = NameIndex(names or range(count))
    positions = [index.find(end) for end in flat]
    if None in positions:
        known = list_names(names) if names else f"0 to {count - 1}"
        raise ValueError(
            f"{argument} names {flat[positions.index(None)]!r}, but the nodes are {known}"
        )
    return np.array(positions, dtype=np.int64).reshape(-1, 2)


def from_edges(edges: Any, nodes: int | Iterable[Hashable] | None, undirected: Any = ()) -> Parts:
    groups = {
        "edges": split_edges("edges", edges),
        "undirected": split_edges("undirected", undirected),
    }
    names: Names | None = None
    if nodes is None:
        seen = dict.fromkeys(end for ends, _ in groups.values() for pair in ends for end in pair)
        names = as_names("edges", list(seen))
        count = len(names)
    elif isinstance(nodes, Iterable):
        names = as_names("nodes", nodes)
        count, names = len(names), unless_positions(names)
    else:
        count = as_integer("nodes", nodes)
    located = [locate_ends(argument, ends, names, count) for argument, (ends, _) in groups.items()]
    ends = np.concatenate(located)
    weights = np.concatenate([weights for _, weights in groups.values()])
    marks = np.arange(len(ends)) >= len(located[0])
    parts = Parts(build(count, ends[:, 0], ends[:, 1], weights, names, marks), names)
    return without_order(parts) if nodes is None else parts


def without_order(parts: Parts) -> Parts:
    """Mark the names as having no order. They are sorted, so that equal graphs compare equal."""
    names = parts.names if parts.names is not None else tuple(range(parts.core.n_nodes))
    ordered = tuple(
        sorted(names, key=lambda name: (0, name) if type(name) is int else (1, repr(name)))
    )
    core = arrange(Parts(parts.core, names), "the graph", ordered, len(names), "it")
    return Parts(core, ordered, False)


def _from_networkx(graph: Any) -> Parts:
    directed: list[Any] = []
    undirected: list[Any] = []
    for source, target, data in graph.edges(data=True):
        is_directed = graph.is_directed() and not data.get("undirected", False)
        (directed if is_directed else undirected).append((source, target, data.get("weight", 1.0)))
    return without_order(from_edges(directed, list(graph.nodes), undirected))


def _from_sparse(argument: str, matrix: Any, names: Names | None) -> _core.Graph:
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{argument} must be a square matrix, got shape {matrix.shape}")
    try:
        # SciPy's conversions trust the index arrays, and its checks change them.
        entries = matrix.copy()
        if hasattr(entries, "check_format"):
            if (np.diff(entries.indptr) < 0).any():
                raise ValueError("its index pointers fall")
            entries.check_format(full_check=True)
        entries = entries.tocoo().tocsr().tocoo()
    except ValueError as error:
        raise ValueError(f"{argument} is a malformed sparse matrix: {error}") from error
    weights = as_real_array(argument, entries.data, 1)
    return build(matrix.shape[0], entries.row, entries.col, weights, names)


def _from_dense(matrix: NDArray[Any], names: Names | None) -> _core.Graph:
    if matrix.dtype.kind == "f":
        return _core.graph_from_adjacency(as_floats(matrix), Run().core(names))
    sources, targets = np.divmod(np.flatnonzero(matrix != 0), max(len(matrix), 1))
    return build(len(matrix), sources, targets, matrix[sources, targets], names)


def is_edge_list(value: Any) -> bool:
    """Whether a frame or a list can only be read as edges, and not as a matrix."""
    if is_frame(value):
        columns = set(map(loosely, value.columns))
        return {"source", "target"} <= columns and not _has_labelled_rows(value)
    if not isinstance(value, (list, tuple)):
        return False
    # A matrix's rows are usually lists, and edges are usually tuples.
    first = value[0] if value else ("", "")
    if not isinstance(first, (list, tuple)) or len(first) not in (2, 3):
        return False
    return isinstance(first[0], str) or (isinstance(first, tuple) and not _has_zero_diagonal(value))


def _has_labelled_rows(frame: Any) -> bool:
    return set(getattr(frame, "index", ())) == set(frame.columns)


def _has_zero_diagonal(rows: Any) -> bool:
    """Whether rows form a square adjacency matrix. If so, they are read as one."""
    is_square = all(isinstance(row, (list, tuple)) and len(row) == len(rows) for row in rows)
    return is_square and all(row[i] == 0 for i, row in enumerate(rows))


def read_parts(argument: str, value: Any, names: Iterable[Hashable] | None = None) -> Parts:
    """Read any graph input. `names` label an unnamed one, and put a named one in order."""
    given = None if names is None else as_names("names", names)
    if hasattr(value, "_parts") and isinstance(value._parts, Parts):
        parts: Parts = value._parts
    elif comes_from(value, "networkx"):
        parts = _from_networkx(value) if hasattr(value, "edges") else from_edges(list(value), None)
    elif is_edge_list(value):
        parts = from_edges(value, None)
    elif comes_from(value, "scipy.sparse"):
        labels = None if given is None else as_names("names", given, value.shape[0])
        parts = Parts(_from_sparse(argument, value, labels), None)
    else:
        matrix, own = as_square(argument, value)
        labels = own if own or given is None else as_names("names", given, len(matrix))
        parts = Parts(_from_dense(matrix, labels), own)
    if given is None:
        return parts
    if parts.names is None:
        return Parts(parts.core, unless_positions(as_names("names", given, parts.core.n_nodes)))
    return Parts(arrange(parts, argument, given, len(given), "names"), unless_positions(given))


def arrange_pair(truth: Any, estimate: Any) -> tuple[_core.Graph, _core.Graph, Names | None]:
    """Put two graphs on the same nodes, in the same order."""
    first, second = read_parts("truth", truth), read_parts("estimate", estimate)
    if not first.is_ordered and not second.is_ordered:
        _require_nested(first.names or (), second.names or ())
    if not first.is_ordered and (second.is_ordered or second.core.n_nodes > first.core.n_nodes):
        core = arrange(first, "truth", second.names, second.core.n_nodes, "estimate")
        return core, second.core, second.names
    core = arrange(second, "estimate", first.names, first.core.n_nodes, "truth")
    return first.core, core, first.names or names_by_position(second)


def _require_nested(truth: Names, estimate: Names) -> None:
    """Two edge lists cannot tell a mistyped name from a node that one of them leaves isolated."""
    known, given = set(map(loosely, truth)), set(map(loosely, estimate))
    if not (known <= given or given <= known):
        unknown = [name for name in estimate if loosely(name) not in known]
        raise ValueError(
            f"estimate names {list_names(unknown)}, but truth does not, and they come in no order; "
            "if no name is mistyped, list all the nodes of either graph"
        )
