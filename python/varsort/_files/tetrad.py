"""Tetrad's covariance files and graph text."""

from __future__ import annotations

import re
from itertools import islice

import numpy as np

from .._data import Covariance
from .._graph import Graph
from .._graph.names import NameIndex
from .numbers import NumberReader
from .table import Row, Text, as_labels, is_number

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
    """It starts with the sample size, the names, and the first row of a lower triangle."""
    rows = [row.cells for row in _rows(text, 3)]
    if len(rows) < 3 or len(rows[0]) != 1 or not rows[0][0].isdecimal():
        return False
    return len(rows[2]) == 1 and (len(rows[1]) > 1 or not is_number(rows[1][0]))


def read_covariance(text: Text) -> Covariance:
    size, header, *rows = _rows(text)
    names = as_labels(cell.strip('"') for cell in header.cells)
    if len(rows) != len(names):
        raise ValueError(f"there are {len(names)} names, but {len(rows)} rows of covariances")
    lower, reader = np.zeros((len(names), len(names))), NumberReader([])
    for i, row in enumerate(rows):
        if len(row.cells) > i + 1:
            raise ValueError(
                f"row {row.line} has {len(row.cells)} values, but a lower triangle has "
                f"{i + 1} there"
            )
        lower[i, : i + 1] = reader.row(row, 0, i + 1, names)
    return Covariance(lower + np.tril(lower, -1).T, int(size.cells[0]), names)


def is_graph(text: Text) -> bool:
    return any(
        line.strip().casefold().startswith("graph nodes") for line in islice(text.lines(), 60)
    )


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
    names = as_labels(re.findall(r"[^\s;,]+", listed))
    index = NameIndex(names)
    directed: list[object] = []
    undirected: list[object] = []
    for number, line in sections["graph edges:"]:
        match = _EDGE.fullmatch(line)
        if match is None or match[2] not in ("-->", "<--", "---"):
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
        if not re.fullmatch(r"[^\s;,#/][^\s;,]*(?<!:)", name):
            raise ValueError(f"Tetrad's format cannot hold the name {name!r}; write CSV or GraphML")
    undirected = set(graph.undirected_edges())
    edges = [
        f"{number}. {edge[0]} {'---' if edge in undirected else '-->'} {edge[1]}"
        for number, edge in enumerate(graph.edges(), 1)
    ]
    return "\n".join(["Graph Nodes:", ";".join(names), "", "Graph Edges:", *edges, ""])
