"""Graph files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .._arguments import as_choice, as_integer
from .._graph import Graph, wrap
from .._graph.inputs import read_parts
from .._graph.names import (
    NameIndex,
    Names,
    as_names,
    as_numbers,
    list_names,
    positions_of,
    unless_positions,
)
from .._graph.parts import arrange
from . import tetrad
from .data import load_npy
from .edge_lists import edge_rows, is_edge_list, read_edge_list
from .numbers import read_numbers
from .paths import PathLike, reading, replacing
from .table import Table, Text, as_labels, is_number, protect, write_rows

FORMATS = ("edges", "matrix", "tetrad", "graphml", "npy", "npz")
_FORMAT_BY_SUFFIX = {
    ".csv": "edges",
    ".tsv": "edges",
    ".txt": "tetrad",
    ".graphml": "graphml",
    ".npy": "npy",
    ".npz": "npz",
}


def _read_matrix(table: Table, nodes: Names | None) -> Graph:
    top, *rest = table.sample
    n_rows = sum(1 for _ in table.rows(False))
    # A square of numbers tells its own header: that is the row too many, or the one with a corner.
    has_corner = bool(rest) and len(top.cells) < len(rest[0].cells)
    is_square = n_rows == table.width and all(map(is_number, top.cells))
    has_corner = has_corner or (n_rows == table.width and not is_square)
    has_header = False if is_square else (n_rows > table.width or has_corner) or None
    values, columns, index = read_numbers(table, has_header, has_corner)
    if values.shape[0] != values.shape[1]:
        raise ValueError(
            f"it has {values.shape[0]} rows of {values.shape[1]} numbers, so it is neither a "
            "square adjacency matrix nor an edge list with the header 'source,target'"
        )
    if nodes and columns and as_numbers(columns) is None:
        known = NameIndex(nodes)
        for column, name in enumerate(columns, len(top.cells) - len(columns)):
            if known.find(name) is None:
                raise ValueError(
                    f"{top.place(column)} names {name!r}, but the nodes are {list_names(nodes)}"
                )
    # Rows that are merely numbered, as pandas and R number them, go by position.
    if index and columns and (as_numbers(index) is None or as_numbers(columns) is not None):
        values = values[positions_of(columns, index, "the header", "the first column")]
    return Graph(values, columns or (None if as_numbers(index or ()) is not None else index))


def _read_graphml(file: Path) -> Graph:
    import networkx

    with file.open("rb") as stream:
        graph = networkx.read_graphml(stream)
    # igraph numbers its nodes n0, n1, ... and keeps their names in an attribute.
    given = [str(data.get("name", node)) for node, data in graph.nodes(data=True)]
    if given == [f"n{number}" for number in range(len(given))]:
        given = [name[1:] for name in given]
    names = as_names("the file", as_labels(given))
    return Graph(networkx.relabel_nodes(graph, dict(zip(graph, names, strict=True))))


def _read(file: Path, names: Names | None) -> Graph:
    suffix = file.suffix.lower()
    if suffix == ".npy":
        return Graph(load_npy(file))
    if suffix == ".npz":
        from scipy.sparse import load_npz

        with file.open("rb") as stream:
            return Graph(load_npz(stream))
    if suffix in (".graphml", ".xml"):
        return _read_graphml(file)
    text = Text(file)
    if tetrad.is_graph(text):
        return tetrad.read_graph(text)
    table = Table(text)
    return read_edge_list(table, names) if is_edge_list(table) else _read_matrix(table, names)


def read_graph(path: PathLike, *, nodes: int | Iterable[Hashable] | None = None) -> Graph:
    """Read an edge list, an adjacency matrix, ``.npy``, sparse ``.npz``, GraphML or Tetrad's text.

    In a matrix, the row is the parent.

    Parameters
    ----------
    path : str or Path
    nodes : int or sequence of names, optional
        The result's nodes, in order; usually the data's columns. They supply the isolated nodes
        that an edge list leaves out, and let an error place an unknown name in the file.
    """
    names, count = None, 0
    if isinstance(nodes, Iterable):
        given = as_names("nodes", nodes)
        names, count = unless_positions(given), len(given)
    elif nodes is not None:
        count = as_integer("nodes", nodes)
    with reading(path) as file:
        graph = _read(file, names)
        if nodes is None:
            return graph
        return wrap(arrange(graph._parts, "the graph", names, count, "the data"), names)


def graph_format(path: PathLike, format: str | None) -> str:
    suffix = Path(path).suffix.lower()
    if format is None:
        return _FORMAT_BY_SUFFIX[as_choice("the graph file's ending", suffix, _FORMAT_BY_SUFFIX)]
    implied = _FORMAT_BY_SUFFIX.get(suffix)
    if as_choice("format", format, FORMATS) != implied and {format, implied} & {
        "graphml",
        "npy",
        "npz",
    }:
        raise ValueError(f"the format {format!r} does not go with the ending {suffix!r}")
    return format


def write_graph(graph: Any, path: PathLike, *, format: str | None = None) -> None:
    """Write a graph, with its isolated nodes.

    Parameters
    ----------
    graph : Graph or any graph input
    path : str or Path
    format : {"edges", "matrix", "tetrad", "graphml", "npy", "npz"}, optional
        By default an edge list for ``.csv`` and ``.tsv``, Tetrad's text for ``.txt``, and else
        what the ending says. Tetrad's text holds no weights, and ``.npy`` and ``.npz`` no names.
        No matrix holds undirected edges.
    """
    format, suffix = graph_format(path, format), Path(path).suffix.lower()
    graph = wrap(*read_parts("graph", graph))
    if format in ("matrix", "npy", "npz") and graph.undirected_edges():
        raise ValueError("a matrix would turn undirected edges into 2-cycles; write an edge list")
    if format in ("npy", "npz") and graph.names and not graph._parts.is_ordered:
        raise ValueError(
            f".{format} holds no names, and these nodes have no order; use Graph(graph, names)"
        )
    with replacing(path) as draft:
        if format == "npy":
            np.save(draft, graph.to_numpy())
        elif format == "npz":
            from scipy.sparse import save_npz

            save_npz(draft, graph.to_scipy())
        elif format == "graphml":
            from networkx import write_graphml_xml

            write_graphml_xml(graph.to_networkx(), draft)
        elif format == "tetrad":
            draft.write_text(tetrad.format_graph(graph), encoding="utf-8")
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                write_rows(
                    file, edge_rows(graph) if format == "edges" else _matrix_rows(graph), suffix
                )


def _matrix_rows(graph: Graph) -> Iterable[list[Any]]:
    labels = list(map(protect, graph.names or range(graph.n_nodes)))
    yield ["", *labels]
    for label, row in zip(labels, graph, strict=True):
        yield [label, *(weight or 0 for weight in row.tolist())]
