"""Tetrad's covariance files and graph text."""

from __future__ import annotations

import re
from itertools import islice

import numpy as np

from .._data import Covariance
from .._graph import Graph
from .._graph.names import NameIndex
from .._graph.objects import refuse_edge, refuse_latent
from .body import Notation
from .labels import as_labels, is_number
from .table import Row
from .text import Text

_EDGE = re.compile(r"(?:\d+\.\s+)?(\S+)\s+([<o-]-[>o-])\s+(\S+)(\s.*)?")


def _rows(text: Text, most: int | None = None) -> list[Row]:
    numbered = ((number, line.strip()) for number, line in enumerate(text.lines(), 1))
    kept = (
        Row(n, re.split(r"[\s;,]+", line.rstrip(";,")))
        for n, line in numbered
        if line.strip(";,") and line[0] not in "/#"
    )
    return list(islice(kept, most))


def is_covariance(text: Text) -> bool:
    """It starts with the sample size and the names. A lower triangle or a square follows."""
    first = [row.cells for row in _rows(text, 1)]
    if len(first) < 1 or len(first[0]) != 1 or not first[0][0].isdecimal():
        return False
    rows = [row.cells for row in _rows(text, 3)]
    return len(rows) == 3 and (not is_number(rows[1][0]) or len(rows[2]) == 1 < len(rows[1]))


def read_covariance(text: Text) -> Covariance:
    size, header, *rows = _rows(text)
    names = as_labels(cell.strip('"') for cell in header.cells)
    if len(rows) != len(names):
        raise ValueError(
            f"it starts as Tetrad's covariance files do, but has {len(names)} names and "
            f"{len(rows)} rows below them"
        )
    matrix, notation = np.zeros((len(names), len(names))), Notation([], ",", ".")
    is_square = len(rows[0].cells) > 1
    for i, row in enumerate(rows):
        count = len(names) if is_square else i + 1
        if len(row.cells) > count:
            raise ValueError(f"row {row.line} has {len(row.cells)} values, but should have {count}")
        matrix[i, :count] = [notation.read(row, j, names[j]) for j in range(count)]
    matrix = matrix if is_square else matrix + np.tril(matrix, -1).T
    return Covariance(matrix, int(size.cells[0]), names)


def read_graph(text: Text) -> Graph:
    sections: dict[str, list[tuple[int, str]]] = {"": []}
    lines = sections[""]
    for number, line in enumerate(map(str.strip, text.lines()), 1):
        if line.endswith(":"):
            lines = sections.setdefault(" ".join(line.casefold().split()), [])
        elif line and not line.startswith(("#", "//")):
            lines.append((number, line))
    if "graph nodes:" not in sections or "graph edges:" not in sections:
        raise ValueError("a Tetrad graph needs the lines 'Graph Nodes:' and 'Graph Edges:'")
    listed = " ".join(line for _, line in sections["graph nodes:"])
    refuse_latent(re.findall(r"(?<![^\s;,])\((\S+?)\)(?![^\s;,])", listed))
    names = as_labels(re.findall(r"[^\s;,]+", listed))
    index = NameIndex(names)
    directed: list[object] = []
    undirected: list[object] = []
    for number, line in sections["graph edges:"]:
        match = _EDGE.fullmatch(line)
        if match is not None and match[2] not in ("-->", "<--", "---"):
            refuse_edge(match[1], match[3], f"{match[2]!r} in row {number}")
        if match is None:
            raise ValueError(
                f"row {number} has {line!r}, but an edge must be like 'A --> B' or 'A --- B'"
            )
        ends = []
        for group in (3, 1) if match[2] == "<--" else (1, 3):
            position = index.find(match[group])
            if position is None:
                raise ValueError(
                    f"row {number}, column {match.start(group) + 1} names {match[group]!r}, "
                    "which is not among the graph's nodes"
                )
            ends.append(names[position])
        (undirected if match[2] == "---" else directed).append(ends)
    return Graph.from_edges(directed, names, undirected=undirected)


def format_graph(graph: Graph) -> str:
    names = list(map(str, graph.names or range(graph.n_nodes)))
    for name in names:
        if not re.fullmatch(r"[^\s;,#/(\0][^\s;,\0]*(?<!:)", name):
            raise ValueError(f"Tetrad's format cannot hold the name {name!r}; write CSV or GraphML")
    undirected = set(graph.undirected_edges())
    edges = [
        f"{number}. {edge[0]} {'---' if edge in undirected else '-->'} {edge[1]}"
        for number, edge in enumerate(graph.edges(), 1)
    ]
    return "\n".join(["Graph Nodes:", ";".join(names), "", "Graph Edges:", *edges, ""])
