"""A graph as the text of one cell: "g1:", then the Base64 of zlib-compressed JSON."""

from __future__ import annotations

import base64
import json
import zlib

import numpy as np

from .. import _core
from .._graph import Graph, wrap
from .._graph.names import Names
from .._graph.parts import build

_PREFIX = "g1:"
_FIELDS = ("sources", "targets", "weights", "undirected")


def as_text(graph: _core.Graph, names: Names | None) -> str:
    edges = {name: part.tolist() for name, part in zip(_FIELDS, graph.edge_arrays(), strict=True)}
    labels = names and [name if type(name) is int else str(name) for name in names]
    text = json.dumps({"n_nodes": graph.n_nodes, "names": labels, **edges}, separators=(",", ":"))
    return _PREFIX + base64.b64encode(zlib.compress(text.encode(), 3)).decode()


def from_text(text: str) -> Graph:
    try:
        stored = json.loads(zlib.decompress(base64.b64decode(text.removeprefix(_PREFIX))))
    except (ValueError, zlib.error) as error:
        raise ValueError(
            "a saved graph is damaged; a spreadsheet may have cut its cell short"
        ) from error
    sources, targets = (np.array(stored[name], int) for name in _FIELDS[:2])
    weights, undirected = np.array(stored["weights"], float), np.array(stored["undirected"], bool)
    names = stored["names"] and tuple(stored["names"])
    return wrap(build(stored["n_nodes"], sources, targets, weights, names, undirected), names)
