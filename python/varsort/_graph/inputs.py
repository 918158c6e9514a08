"""Every form in which a graph can be given."""

from __future__ import annotations

import operator
import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, islice
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_choice, as_integer
from .._run import Run
from .arrays import as_floats, as_real_array, as_square
from .conventions import CONVENTIONS, decode, may_have_marks
from .edge_columns import as_title, require_plain_order, titled_columns, undirected_labels
from .frames import as_frame, comes_from, is_frame
from .names import (
    NameIndex,
    Names,
    as_names,
    as_numbers,
    list_names,
    loosely,
    unless_positions,
)
from .objects import Listing, list_igraph, list_networkx, refuse_latent
from .parts import Parts, arrange, build, names_by_position


def _frame_edges(argument: str, frame: Any) -> tuple[list[Any], list[Any]]:
    """Its directed and its undirected edges."""
    columns = list(frame.columns)
    roles = titled_columns(columns, argument)
    chosen = list(roles.values()) or list(range(len(columns)))
    if not roles and len(columns) > 1:
        require_plain_order(as_title(columns[0]), as_title(columns[1]))
    is_line = np.zeros(len(frame), bool)
    for name in (name for i, name in enumerate(columns) if i not in chosen):

        def fail(row: int, problem: str, name: Hashable = name) -> NoReturn:
            raise ValueError(f"row {row} (counted from 0), column {name!r} of {argument} {problem}")

        # An index that was saved and read back is the first column, and holds a 0.
        has_weight = "weight" in roles or name == columns[0]
        marks = undirected_labels(as_title(name), frame[name].to_list(), has_weight, fail)
        is_line |= np.array(marks, bool)
    rows = list(zip(*(frame[columns[i]].to_list() for i in chosen), strict=True))
    return list(compress(rows, ~is_line)), list(compress(rows, is_line))


def _as_rows(argument: str, edges: Any) -> Any:
    if not is_frame(edges := as_frame(edges)):
        return edges
    directed, undirected = _frame_edges(argument, edges)
    return directed + undirected


def split_edges(argument: str, edges: Any) -> tuple[Any, NDArray[Any]]:
    """Return the (m, 2) ends, as an integer array or as nested lists, and the m weights."""
    edges = _as_rows(argument, edges)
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
    if is_frame(edges := as_frame(edges)):
        edges, lines = _frame_edges("edges", edges)
        undirected = [*lines, *_as_rows("undirected", undirected)]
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


def sort_names(names: Names) -> tuple[Names, NDArray[Any] | None]:
    """The fixed order for names that have none, and where each goes, unless all stay."""
    kinds = set(map(type, names))
    keys: Sequence[Any] = names
    if kinds == {str}:
        # Seeded models depend on this order, which is that of repr. Plain names sort alike.
        keys = keys if re.fullmatch(r"[a-zA-Z0-9_.:\-]*", "".join(keys)) else list(map(repr, names))
    elif kinds != {int}:
        keys = [(0, name) if type(name) is int else (1, repr(name)) for name in names]
    if all(map(operator.lt, keys, islice(keys, 1, None))):
        return names, None
    order = sorted(range(len(names)), key=keys.__getitem__)
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return tuple(map(names.__getitem__, order)), places


def without_order(parts: Parts) -> Parts:
    """Mark the names as having no order."""
    names, places = sort_names(
        tuple(range(parts.core.n_nodes)) if parts.names is None else parts.names
    )
    return Parts(parts.core if places is None else parts.core.relabelled(places), names, False)


def _from_listing(listing: Listing) -> Parts:
    return from_edges(listing.directed, listing.nodes, listing.undirected)


def _made_up_names(count: int) -> Names:
    """What causal-learn calls nodes that have no names."""
    return tuple(f"X{i + 1}" for i in range(count))


def _from_causal_learn(argument: str, value: Any) -> Parts:
    graph = getattr(value, "G", value)
    refuse_latent(
        [node.get_name() for node in graph.get_nodes() if "LATENT" in str(node.get_node_type())]
    )
    given = as_names(argument, graph.get_node_names())
    names = None if given == _made_up_names(len(given)) else given
    return Parts(_from_dense(argument, graph.graph, names, "causal-learn"), names)


def _from_sparse(
    argument: str, matrix: Any, names: Names | None, convention: str | None
) -> _core.Graph:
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
    is_edge = weights != 0
    found = entries.row[is_edge], entries.col[is_edge], weights[is_edge]
    return decode(argument, found, matrix.shape[0], names, convention)


def _from_dense(
    argument: str, matrix: NDArray[Any], names: Names | None, convention: str | None
) -> _core.Graph:
    if matrix.dtype.kind == "f" and convention is None:
        graph = _core.graph_from_adjacency(as_floats(matrix), Run().core(names))
        sources, targets, weights, _ = graph.edge_arrays()
        if not may_have_marks(weights):
            return graph
    else:
        sources, targets = np.divmod(np.flatnonzero(matrix != 0), max(len(matrix), 1))
        weights = matrix[sources, targets].astype(float)
    return decode(argument, (sources, targets, weights), len(matrix), names, convention)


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
    if isinstance(first[0], str) or not isinstance(first, tuple):
        return isinstance(first[0], str)
    if not _has_zero_diagonal(value):
        return True
    are_edges = all(row[0] != row[1] and isinstance(row[1], (int, np.integer)) for row in value)
    if are_edges and list(value) != [(0, 1), (1, 0)]:
        raise ValueError(
            f"{value} could be edges or the rows of a matrix; use Graph.from_edges for edges, or "
            "an array for a matrix"
        )
    return False


def _has_labelled_rows(frame: Any) -> bool:
    return set(getattr(frame, "index", ())) == set(frame.columns)


def _has_zero_diagonal(rows: Any) -> bool:
    """Whether rows form a square adjacency matrix."""
    is_square = all(isinstance(row, (list, tuple)) and len(row) == len(rows) for row in rows)
    return is_square and all(row[i] == 0 for i, row in enumerate(rows))


def _redecoded(argument: str, parts: Parts, convention: str | None) -> Parts:
    """Edges have their direction already, so only "cpdag" has something to say of them."""
    if convention in (None, "weights"):
        return parts
    if as_choice("convention", convention, CONVENTIONS) != "cpdag":
        raise ValueError(f"convention={convention!r} is for a matrix, but {argument} lists edges")
    sources, targets, weights, both = parts.core.edge_arrays()
    entries = (
        np.r_[sources, targets[both]],
        np.r_[targets, sources[both]],
        np.r_[weights, weights[both]],
    )
    return parts._replace(core=decode(argument, entries, parts.core.n_nodes, parts.names, "cpdag"))


def _read_object(argument: str, value: Any) -> Parts | None:
    """Read a graph that is not a matrix."""
    if isinstance(getattr(value, "_parts", None), Parts):
        return value._parts  # type: ignore[no-any-return]
    if isinstance(value, np.ndarray):
        return None
    if comes_from(value, "networkx"):
        if not hasattr(value, "edges"):
            return from_edges(list(value), None)
        return without_order(_from_listing(list_networkx(value)))
    if comes_from(value, "igraph"):
        listing = list_igraph(value)
        parts = _from_listing(listing)
        return parts if parts.names is None else without_order(parts)
    if comes_from(value, "causallearn"):
        return _from_causal_learn(argument, value)
    return from_edges(value, None) if is_edge_list(value) else None


def read_parts(
    argument: str,
    value: Any,
    names: Iterable[Hashable] | None = None,
    convention: str | None = None,
) -> Parts:
    """Read any graph input. `names` label an unnamed one, and put a named one in order."""
    if names is None and convention is None and isinstance(getattr(value, "_parts", None), Parts):
        return value._parts  # type: ignore[no-any-return]
    if isinstance(value, Parts):
        return value
    if hasattr(type(value), "_lagged"):
        raise TypeError(
            f"{argument} is the graph of a time series, and here an ordinary one is needed; "
            "take its .summary() or .unroll()"
        )
    given = None if names is None else as_names("names", names)
    if type(value) is dict and comes_from(value.get("G"), "causallearn"):
        value = value["G"]  # GES returns a record.
    if hasattr(type(value), "adjacency_matrix_") and comes_from(value, "lingam"):
        value, convention = value.adjacency_matrix_, "lingam"
    value = as_frame(value)
    parts = _read_object(argument, value)
    if parts is not None:
        parts = (
            parts if comes_from(value, "causallearn") else _redecoded(argument, parts, convention)
        )
    elif comes_from(value, "scipy.sparse"):
        labels = None if given is None else as_names("names", given, value.shape[0])
        parts = Parts(_from_sparse(argument, value, labels, convention), None)
    else:
        matrix, own = as_square(argument, value)
        labels = own if own or given is None else as_names("names", given, len(matrix))
        parts = Parts(_from_dense(argument, matrix, labels, convention), own)
        if not getattr(value, "is_ordered", True):
            parts = without_order(parts)
    if given is None:
        return parts
    if parts.names is None:
        return Parts(parts.core, unless_positions(as_names("names", given, parts.core.n_nodes)))
    return Parts(arrange(parts, argument, given, len(given), "names"), unless_positions(given))


def arrange_pair(truth: Any, estimate: Any) -> tuple[_core.Graph, _core.Graph, Names | None]:
    """Put two graphs on the same nodes, in the same order."""
    first, second = read_parts("truth", truth), read_parts("estimate", estimate)
    for value, parts, other in (truth, first, second), (estimate, second, first):
        if parts.names is None and other.names is not None:
            _require_sure_positions(value, other.names)
    if not first.is_ordered and not second.is_ordered:
        _require_nested(first.names or (), second.names or ())
    if not first.is_ordered and (second.is_ordered or second.core.n_nodes > first.core.n_nodes):
        core = arrange(first, "truth", second.names, second.core.n_nodes, "estimate")
        return core, second.core, second.names
    core = arrange(second, "estimate", first.names, first.core.n_nodes, "truth")
    return first.core, core, first.names or names_by_position(second)


def _require_sure_positions(value: Any, names: Names) -> None:
    if not comes_from(value.get("G") if type(value) is dict else value, "causallearn"):
        return
    if set(names) == set(made_up := _made_up_names(len(names))) and names != made_up:
        raise ValueError(
            "causal-learn calls its nodes X1, X2, ... when it is given no names, so these may not "
            "be the other graph's; use Graph(result, names), with the columns that it ran on"
        )


def _require_nested(truth: Names, estimate: Names) -> None:
    """Two edge lists cannot tell a mistyped name from a node that one of them leaves isolated."""
    known, given = set(map(loosely, truth)), set(map(loosely, estimate))
    if not (known <= given or given <= known):
        unknown = [name for name in estimate if loosely(name) not in known]
        raise ValueError(
            f"estimate names {list_names(unknown)}, but truth does not, and they come in no order; "
            "if no name is mistyped, list all the nodes of either graph"
        )
    fewer, more = sorted((as_numbers(truth) or [], as_numbers(estimate) or []), key=len)
    is_short = fewer and len(fewer) < len(more) and min(fewer) > 0
    if is_short and (min(more) == 0 or max(fewer) < max(more) == len(more)):
        raise ValueError(
            f"one graph numbers its nodes from {min(more)} to {max(more)}, and the other from "
            f"{min(fewer)} to {max(fewer)}, so they may not both count from {min(more)}; list the "
            "other's nodes, or read it with first_node= (--first-node)"
        )
