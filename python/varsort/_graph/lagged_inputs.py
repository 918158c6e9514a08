"""Every form in which the graph of a time series can be given."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._arguments import as_choice, as_integer
from .._run import Run
from .arrays import as_real_array, as_square
from .frames import as_frame, comes_from, is_frame
from .inputs import arrange_pair, is_edge_list, locate_ends, read_parts, sort_names, split_edges
from .names import Names, as_names, loosely, unless_positions
from .objects import list_networkx, refuse_edge
from .parts import Parts, places_among

LAGGED_CONVENTIONS = ("tigramite", "lingam", "causalnex", "weights")
_LAGGED_NAME = re.compile(r"(.*)_lag(\d+)", re.DOTALL)


class LaggedParts(NamedTuple):
    core: _core.LaggedGraph
    names: Names | None
    is_ordered: bool = True

    def summary(self, lags: str = "all") -> Parts:
        return Parts(self.core.summary(lags), self.names, self.is_ordered)


def build_lagged(
    count: int, max_lag: int | None, edges: tuple[Any, ...], names: Names | None = None
) -> _core.LaggedGraph:
    """`edges` are sources, targets, lags, weights and marks. A summary has no `max_lag`."""
    sources, targets, lags, weights, lines = np.broadcast_arrays(*edges)
    return _core.lagged_graph(
        count, max_lag, sources, targets, lags, weights, lines, Run().core(names)
    )


def without_order(parts: LaggedParts) -> LaggedParts:
    names, places = sort_names(parts.names or tuple(range(parts.core.n_nodes)))
    core = parts.core if places is None else parts.core.relabelled(places, len(names))
    return LaggedParts(core, names, False)


def from_lagged_edges(
    edges: Iterable[Any], nodes: Any, max_lag: int | None, lines: Iterable[Any] = ()
) -> LaggedParts:
    """From (source, target, lag, weight). If every lag is None, it is a summary graph."""
    edges = list(edges)
    rows = [*edges, *lines]
    ends = [row[:2] for row in rows]
    names = None
    if nodes is None or isinstance(nodes, Iterable):
        given = (
            list(dict.fromkeys(end for pair in ends for end in pair)) if nodes is None else nodes
        )
        names = as_names("nodes", given)
    count = as_integer("nodes", nodes) if names is None else len(names)
    located = locate_ends("edges", ends, names, count)
    lags = [as_integer("a lag", row[2]) for row in rows if row[2] is not None]
    if max_lag is None and len(lags) == len(rows):
        max_lag = max(lags, default=0)
    weights = as_real_array("the weights of edges", [row[3] for row in rows], 1)
    columns = *located.T, np.array(lags or 0), weights, np.arange(len(rows)) >= len(edges)
    parts = LaggedParts(
        build_lagged(count, max_lag, columns, names), names and unless_positions(names)
    )
    return without_order(parts._replace(names=names)) if nodes is None else parts


def _fits_only_lingam(cube: NDArray[Any]) -> bool:
    own, of_lingam = (
        np.linalg.matrix_power(instant != 0, len(cube)).any()
        for instant in (cube[:, :, 0], cube[0])
    )
    return bool(own and not of_lingam)


def _from_weights(argument: str, value: Any, convention: str | None) -> _core.LaggedGraph:
    weights = as_real_array(argument, value, 3)
    weights = weights.transpose(2, 1, 0) if convention == "lingam" else weights
    count, width, n_lags = weights.shape
    if count != width or n_lags == 0:
        raise ValueError(
            f'{argument} must have the shape (d, d, max_lag + 1), or with convention="lingam" '
            f"(max_lag + 1, d, d); got {np.shape(value)}"
        )
    if convention is None and count == n_lags > 1 and _fits_only_lingam(weights):
        raise ValueError(
            f"{argument} has a cycle at lag 0 as (d, d, max_lag + 1), but none as VARLiNGAM's "
            '(max_lag + 1, d, d); say which with LaggedGraph(..., convention="weights" or "lingam")'
        )
    places = np.nonzero(weights)
    return build_lagged(count, n_lags - 1, (*places, weights[places].astype(float), False))


def _from_tigramite(argument: str, marks: NDArray[Any]) -> _core.LaggedGraph:
    if marks.ndim != 3 or marks.shape[0] != marks.shape[1] or marks.dtype.kind != "U":
        raise ValueError(
            f"{argument} must be tigramite's array of marks, of shape (d, d, max_lag + 1); "
            f"got {marks.dtype} and {marks.shape}"
        )
    rows = []
    for i, j, lag in np.argwhere(marks != "").tolist():
        mark, back = str(marks[i, j, lag]), str(marks[j, i, lag])
        # PCMCI+ leaves x-x where its rules conflict.
        is_line = lag == 0 and mark in ("o-o", "x-x", "---")
        if mark != "-->" and not (is_line or (lag, mark) == (0, "<--")):
            refuse_edge(i, j, f"{mark!r} at lag {lag}")
        if lag == 0 and back not in ("", mark if is_line else {"-->": "<--", "<--": "-->"}[mark]):
            raise ValueError(f"{argument} has {mark!r} and {back!r} between {i} and {j} at lag 0")
        rows.append((j, i, lag, 1, False) if mark == "<--" else (i, j, lag, 1, is_line))
    columns = tuple(np.array(rows, np.int64).reshape(-1, 5).T)
    return build_lagged(len(marks), marks.shape[2] - 1, columns)


def _from_links(argument: str, links: Mapping[Any, Any]) -> LaggedParts:
    """tigramite's toy models give each node's parents as (i, -lag), or ((i, -lag), weight, ...)."""
    rows = []
    for target, parents in links.items():
        for link in parents:
            (source, lag), weight = link[:2] if isinstance(link[0], tuple) else (link, 1)
            if lag > 0:
                raise ValueError(f"{argument} has the link {link!r}, whose lag must not be above 0")
            rows.append((source, target, -lag, weight))
    return from_lagged_edges(rows, len(links), None)


def _from_causalnex(argument: str, value: Any) -> LaggedParts:
    if not comes_from(value, "networkx"):
        stacked = as_real_array(
            argument, np.vstack(value) if len(value) == 2 and np.ndim(value[0]) == 2 else value, 2
        )
        n_rows, count = stacked.shape
        if n_rows % count:
            raise ValueError(f"{argument} must be W and A, with d columns and a multiple of d rows")
        weights = stacked.reshape(-1, count, count).transpose(1, 2, 0)
        return LaggedParts(_from_weights(argument, weights, "weights"), None)
    found = {node: _LAGGED_NAME.fullmatch(str(node)) for node in value.nodes}
    places = {node: (match[1], int(match[2])) for node, match in found.items() if match}
    for node in found.keys() - places.keys():
        raise ValueError(f"{argument} has the node {node!r}, which is not named like x_lag0")
    rows = []
    for source, target, weight in list_networkx(value).directed:
        if places[target][1] != 0:
            raise ValueError(f"{argument} has an edge into {target!r}, which is not at lag 0")
        rows.append((places[source][0], places[target][0], places[source][1], weight))
    names = list(dict.fromkeys(name for name, _ in places.values()))
    parts = from_lagged_edges(rows, names, max((lag for _, lag in places.values()), default=0))
    is_counted = names == list(map(str, range(len(names))))
    return parts._replace(names=None) if is_counted else parts


def _with_loops(argument: str, value: Any) -> LaggedParts | None:
    """A summary graph that has self-loops, which no other graph can."""
    if comes_from(value, "networkx") and hasattr(value, "edges"):
        if not any(one == other for one, other in value.edges()):
            return None
        nodes, *groups = list_networkx(value)
        directed, lines = ([(*edge[:2], None, edge[2]) for edge in group] for group in groups)
        return without_order(from_lagged_edges(directed, nodes, None, lines))
    if comes_from(value, "scipy.sparse"):
        if value.ndim != 2 or value.shape[0] != value.shape[1] or not value.diagonal().any():
            return None
        entries = value.tocsr().tocoo()
        edges = entries.row, entries.col, 0, entries.data, False
        return LaggedParts(build_lagged(value.shape[0], None, edges), None)
    if not (isinstance(value, (np.ndarray, list, tuple)) or is_frame(value)):
        return None
    if not isinstance(value, np.ndarray) and is_edge_list(value):
        ends, weights = split_edges(argument, value)
        rows = [(*pair, None, weight) for pair, weight in zip(ends, weights, strict=True)]
        has_loop = any(one == other and weight for one, other, _, weight in rows)
        if not has_loop:
            return None
        _refuse_unclear_triples(argument, value)
        return from_lagged_edges(rows, None, None)
    matrix, names = as_square(argument, value)
    if not matrix.diagonal().any():
        return None
    places = np.nonzero(matrix)
    core = build_lagged(len(matrix), None, (*places, 0, matrix[places].astype(float), False), names)
    return LaggedParts(core, names)


def _has_lag_column(frame: Any) -> bool:
    titles = set(map(loosely, frame.columns))
    return bool(titles & {"lag", "delay"}) and (
        {"source", "target"} <= titles or {"cause", "effect"} <= titles
    )


def _from_frame(frame: Any) -> LaggedParts:
    columns = {loosely(name): frame[name].to_list() for name in frame.columns}

    def column(*titles: str, default: Any = None) -> Any:
        return next((columns[one] for one in titles if one in columns), [default] * len(frame))

    fields = column("source", "cause"), column("target", "effect"), column("lag", "delay")
    rows = list(zip(*fields, column("weight", default=1), column("undirected"), strict=True))
    return from_lagged_edges(
        [row for row in rows if not row[4]], None, None, [row for row in rows if row[4]]
    )


def _are_tuples_with_lags(value: Any, length: int) -> bool:
    """Whether each row could be an edge with a lag in third place, and no row of a matrix."""
    if not isinstance(value, (list, tuple)) or not value:
        return False
    return all(
        isinstance(row, tuple)
        and len(row) == length
        and (len(value) != length or isinstance(row[0], str))
        and (row[2] is None or (isinstance(row[2], (int, np.integer)) and row[2] >= 0))
        for row in value
    )


def _refuse_unclear_triples(argument: str, value: Any) -> None:
    if _are_tuples_with_lags(value, 3):
        raise ValueError(
            f"the third value of each edge in {argument} could be a lag or a weight; for lags, use "
            "LaggedGraph.from_edges, and for weights, give them as floats"
        )


def find_lagged(argument: str, value: Any, convention: str | None = None) -> LaggedParts | None:
    """None for what may be an ordinary graph."""
    if hasattr(type(value), "_parts"):
        return None
    if isinstance(getattr(value, "_lagged", None), LaggedParts):
        return value._lagged  # type: ignore[no-any-return]
    if comes_from(value, "lingam") and hasattr(type(value), "adjacency_matrices_"):
        value, convention = value.adjacency_matrices_, "lingam"
    if isinstance(value, Mapping) and not comes_from(value, "scipy.sparse"):
        if "graph" in value:  # The results of tigramite's PCMCI.
            return LaggedParts(_from_tigramite(argument, np.asarray(value["graph"])), None)
        is_links = value and set(value) == set(range(len(value)))
        return _from_links(argument, value) if is_links else None
    if convention == "causalnex" or (
        comes_from(value, "causalnex") and all(_LAGGED_NAME.fullmatch(str(one)) for one in value)
    ):
        return _from_causalnex(argument, value)
    if _are_tuples_with_lags(value, 4):
        return from_lagged_edges(value, None, None)
    if isinstance(value, (list, tuple)) and value and np.ndim(value[0]) == 2:
        value = np.asarray(value)
    is_cube = isinstance(value, np.ndarray) and value.ndim == 3
    if convention == "tigramite" or (is_cube and value.dtype.kind == "U"):
        return LaggedParts(_from_tigramite(argument, np.asarray(value)), None)
    if is_cube or convention == "lingam":
        return LaggedParts(_from_weights(argument, value, convention), None)
    if is_frame(value := as_frame(value)) and _has_lag_column(value):
        return _from_frame(value)
    return _with_loops(argument, value)


def as_summary(parts: Parts) -> LaggedParts:
    sources, targets, weights, lines = parts.core.edge_arrays()
    # A graph without edges has none at any lag.
    max_lag = None if len(sources) else 0
    core = build_lagged(parts.core.n_nodes, max_lag, (sources, targets, 0, weights, lines))
    return LaggedParts(core, parts.names, parts.is_ordered)


def read_lagged(
    argument: str,
    value: Any,
    names: Iterable[Hashable] | None = None,
    convention: str | None = None,
) -> LaggedParts:
    """An ordinary graph counts as a summary graph. `names` are as for `read_parts`."""
    if convention is not None:
        as_choice("convention", convention, LAGGED_CONVENTIONS)
    _refuse_unclear_triples(argument, value)
    parts = find_lagged(argument, value, convention) or as_summary(read_parts(argument, value))
    if names is None:
        return parts
    given = as_names("names", names, parts.core.n_nodes if parts.names is None else None)
    core = parts.core
    if parts.names is not None:
        core = arrange_lagged(parts, argument, given, len(given), "names")
    return LaggedParts(core, unless_positions(given))


def arrange_lagged(
    parts: LaggedParts, who: str, names: Names | None, count: int, where: str
) -> _core.LaggedGraph:
    """As `arrange`."""
    places = places_among(
        parts.core.n_nodes, parts.names, parts.is_ordered, who, names, count, where
    )
    return parts.core if places == list(range(count)) else parts.core.relabelled(places, count)


def arrange_lagged_pair(
    truth: LaggedParts, estimate: LaggedParts
) -> tuple[_core.LaggedGraph, _core.LaggedGraph, Names | None]:
    """The summary graphs settle the nodes and their order."""
    summary, _, names = arrange_pair(truth.summary(), estimate.summary())
    count = summary.n_nodes
    if truth.names is None and (estimate.names is None or truth.core.n_nodes == count):
        return truth.core, arrange_lagged(estimate, "estimate", None, count, "truth"), names
    first = arrange_lagged(truth, "truth", names, count, "estimate")
    return first, arrange_lagged(estimate, "estimate", names, count, "truth"), names
