"""A graph as the text of one cell: "g1:", then the Base64 of zlib-compressed JSON."""

from __future__ import annotations

import base64
import json
import zlib
from typing import Any

import numpy as np

from .. import _core
from .._graph import Graph, wrap
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.lagged_inputs import build_lagged
from .._graph.names import Names
from .._graph.parts import build
from .data_set import AnyGraph

_PREFIX = "g1:"
_FIELDS = ("sources", "targets", "weights", "undirected")


def wrapped(graph: AnyGraph, names: Names | None) -> Graph | LaggedGraph:
    return wrap(graph, names) if isinstance(graph, _core.Graph) else wrap_lagged(graph, names)


def core_of(graph: Graph | LaggedGraph) -> AnyGraph:
    return graph._parts.core if isinstance(graph, Graph) else graph._lagged.core


def as_text(graph: AnyGraph, names: Names | None) -> str:
    labels = names and [name if type(name) is int else str(name) for name in names]
    stored: dict[str, Any] = {"n_nodes": graph.n_nodes, "names": labels}
    columns = [part.tolist() for part in graph.edge_arrays()]
    if isinstance(graph, _core.LaggedGraph):
        stored |= {"max_lag": graph.max_lag, "lags": columns.pop(2)}
    text = json.dumps(stored | dict(zip(_FIELDS, columns, strict=True)), separators=(",", ":"))
    return _PREFIX + base64.b64encode(zlib.compress(text.encode(), 3)).decode()


def from_text(text: str) -> Graph | LaggedGraph:
    try:
        stored = json.loads(zlib.decompress(base64.b64decode(text.removeprefix(_PREFIX))))
    except (ValueError, zlib.error) as error:
        raise ValueError(
            "a saved graph is damaged; a spreadsheet may have cut its cell short"
        ) from error
    sources, targets = (np.array(stored[name], int) for name in _FIELDS[:2])
    weights, undirected = np.array(stored["weights"], float), np.array(stored["undirected"], bool)
    names = stored["names"] and tuple(stored["names"])
    if "lags" in stored:
        edges = sources, targets, np.array(stored["lags"], int), weights, undirected
        return wrap_lagged(build_lagged(stored["n_nodes"], stored["max_lag"], edges), names)
    return wrap(build(stored["n_nodes"], sources, targets, weights, names, undirected), names)
