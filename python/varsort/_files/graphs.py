"""Graph files."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from .. import _core
from .._arguments import as_choice, as_integer
from .._graph import Graph, wrap
from .._graph.conventions import CONVENTIONS, shows_marks
from .._graph.frames import as_frame, is_frame
from .._graph.inputs import read_parts
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.lagged_inputs import arrange_lagged, find_lagged
from .._graph.names import (
    NameIndex,
    Names,
    as_names,
    as_numbers,
    list_names,
    positions_of,
    unless_positions,
)
from .._graph.parts import arrange, build
from . import containers, tetrad
from .data import as_layout
from .edge_layout import is_edge_list
from .edge_lists import read_edge_list, write_edges
from .labels import is_number, name_cells, need_quotes, write_rows
from .lagged_lists import write_lagged_edges
from .numbers import Layout, read_numbers
from .paths import PathLike, reading, replacing
from .table import Table
from .text import Text

_OF_SERIES = ("tigramite", "causalnex")
FORMATS = ("edges", "matrix", "tetrad", "graphml", "npy", "npz")
_FORMAT_BY_SUFFIX = {
    ".csv": "edges",
    ".tsv": "edges",
    ".txt": "tetrad",
    ".graphml": "graphml",
    ".npy": "npy",
    ".npz": "npz",
}


def _as_any_graph(value: Any, names: Names | None, convention: str | None) -> Graph | LaggedGraph:
    """Lags and self-loops show that it is the graph of a time series."""
    is_cube = isinstance(value, np.ndarray) and value.ndim == 3
    is_plain = convention in (None, "weights")
    if is_cube or convention in _OF_SERIES or (is_plain and find_lagged("the graph", value)):
        return LaggedGraph(value, names, convention=convention)
    return Graph(value, names, convention=convention)


def _read_matrix(
    table: Table, nodes: Names | None, layout: Layout, convention: str | None
) -> Graph | LaggedGraph:
    top, *rest = table.sample
    n_rows = sum(1 for _ in table.rows(False))
    # A square of numbers tells its own header: that is the row too many, or the one with a corner.
    has_corner = bool(rest) and len(top.cells) < len(rest[0].cells)
    is_square = n_rows == table.width and all(map(is_number, top.cells))
    has_corner = has_corner or (n_rows == table.width and not is_square)
    has_header = False if is_square else (n_rows > table.width or has_corner) or None
    if table.is_labelled_alike:
        has_header = has_corner = True
    has_header = has_header if layout.header is None else layout.header
    layout = layout._replace(header=has_header, index_col=0 if has_corner else None)
    values, columns, index, *_ = read_numbers(table, layout, is_data=False)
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
    names = columns or (None if as_numbers(index or ()) is not None else index)
    return _as_any_graph(values, names, convention)


def _read_table(
    table: Table, nodes: Names | None, layout: Layout, convention: str | None
) -> Graph | LaggedGraph:
    if convention == "tcdf":
        return read_edge_list(table, nodes, layout, are_delays=True)
    if not is_edge_list(table):
        return _read_matrix(table, nodes, layout, convention)
    graph = read_edge_list(table, nodes, layout)
    if isinstance(graph, Graph):
        return Graph(graph, convention=convention)
    if convention not in (None, "weights"):
        raise ValueError(f"convention={convention!r} is for a matrix, but it lists lagged edges")
    return graph


def _read_text(text: Text, kind: str, nodes: Names | None) -> Any:
    from . import graph_formats, graph_text

    if kind == "tetrad":
        return tetrad.read_graph(text)
    if kind == "mtx":
        return graph_formats.read_mtx(text)
    if kind in graph_text.READERS:
        return graph_text.READERS[kind](str(text))
    return graph_formats.READERS[kind](text, nodes)


def _read(
    file: Path, nodes: Names | None, layout: Layout, convention: str | None, key: str | None
) -> Graph | LaggedGraph:
    value = containers.load(file, key, is_graph=True)
    separator = "," if containers.is_sheet(file) else None
    if containers.is_bnlearn(value):
        arcs = np.asarray(value["arcs"]).reshape(-1, 2).tolist()
        declared = [(name, name, 0) for name in value["nodes"]]
        # bnlearn lists an undirected edge both ways.
        return Graph(Graph.from_edges(arcs + declared), convention="cpdag")
    if not isinstance(value, Text) and is_frame(value := as_frame(value)):
        has_labels = value.index.dtype.kind not in "iu" or set(map(str, value.index)) == set(
            map(str, value.columns)
        )
        value, separator = Text(value.to_csv(index=has_labels).encode()), ","
    if isinstance(value, Text):
        if (kind := value.kind()) == "table":
            return _read_table(Table(value, separator), nodes, layout, convention)
        value = _read_text(value, kind, nodes)
    return _as_any_graph(value, None, convention)


def _counted_from(first: int, graph: Graph | LaggedGraph) -> Graph | LaggedGraph:
    """The same graph, with its nodes numbered from 0, and node 0 among them to show it."""
    core, names, is_ordered = graph._parts if isinstance(graph, Graph) else graph._lagged
    numbers = None if is_ordered else as_numbers(names or ())
    if numbers is None or min(numbers, default=first) < first:
        raise ValueError(
            f"first_node={first} is for a list of edges whose nodes are numbers from {first} on"
        )
    moved, count = np.array(numbers, np.int64) - first, max(numbers, default=first) + 1 - first
    if isinstance(core, _core.LaggedGraph):
        return wrap_lagged(core.relabelled(moved, count), tuple(range(count)), False)
    sources, targets, weights, is_line = core.edge_arrays()
    renumbered = build(count, moved[sources], moved[targets], weights, None, is_line)
    return wrap(renumbered, tuple(range(count)), False)


def read_graph(
    path: PathLike,
    *,
    nodes: int | Iterable[Hashable] | None = None,
    convention: str | None = None,
    header: bool | None = None,
    first_node: int | None = None,
    decimal: str | None = None,
    key: str | None = None,
) -> Any:
    """Read a `Graph`, or a `LaggedGraph` if it has lags or self-loops.

    docs/reference/inputs.md lists the formats.

    The options after `convention` are needed only where an error names them.

    Parameters
    ----------
    path : str or Path
    nodes : int or sequence of names, optional
        The result's nodes, in order; usually the data's columns. They supply the isolated nodes
        that an edge list leaves out, and let an error place an unknown name in the file.
    convention : str, optional
        Whose matrix it is, as for `Graph`. By default the row is the parent. "tcdf" says that the
        third column of an edge list holds delays.
    header : bool, optional
        Whether a table has a header.
    first_node : {0, 1}, optional
        Says that an edge list's numbers are positions, and where they start.
    decimal : {".", ","}, optional
    key : str, optional
        Which array, sheet or R object, if the file holds several.
    """
    names, count = None, 0
    if isinstance(nodes, Iterable):
        given = as_names("nodes", nodes)
        names, count = unless_positions(given), len(given)
    elif nodes is not None:
        count = as_integer("nodes", nodes)
    if first_node is not None and as_integer("first_node", first_node) not in (0, 1):
        raise ValueError(f"first_node must be 0 or 1, got {first_node}")
    layout = as_layout(header, None, decimal)
    convention = (
        None
        if convention is None
        else as_choice("convention", convention, (*CONVENTIONS, *_OF_SERIES, "tcdf"))
    )
    with reading(path) as file:
        known = names if first_node is None else None
        graph = _read(file, known, layout, convention, key)
        graph = graph if first_node is None else _counted_from(first_node, graph)
        if nodes is None:
            return graph
        if isinstance(graph, LaggedGraph):
            return wrap_lagged(
                arrange_lagged(graph._lagged, "the graph", known, count, "the data"), names
            )
        return wrap(arrange(graph._parts, "the graph", known, count, "the data"), names)


def graph_format(path: PathLike, format: str | None, convention: str | None = None) -> str:
    suffix = Path(path).suffix.lower()
    if convention is not None and format is None and suffix in (".csv", ".tsv", ".txt"):
        return "matrix"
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


def write_graph(
    graph: Any, path: PathLike, *, format: str | None = None, convention: str | None = None
) -> None:
    """Write a graph, with its isolated nodes.

    Parameters
    ----------
    graph : Graph, LaggedGraph or any input for one
        That of a time series goes in an edge list or in ``.npy``.
    path : str or Path
    format : {"edges", "matrix", "tetrad", "graphml", "npy", "npz"}, optional
        By default an edge list for ``.csv`` and ``.tsv``, Tetrad's text for ``.txt``, and else
        what the ending says. Tetrad's text holds no weights, and ``.npy`` and ``.npz`` no names.
    convention : str, optional
        Write the matrix of that tool, as `Graph.to_numpy` makes it. Without one, no matrix holds
        undirected edges.
    """
    format, suffix = graph_format(path, format, convention), Path(path).suffix.lower()
    if (lagged := find_lagged("graph", graph)) is not None:
        return _write_lagged(wrap_lagged(*lagged), path, format, convention)
    graph = wrap(*read_parts("graph", graph))
    if format in ("matrix", "npy", "npz"):
        matrix = _as_matrix(graph, format, convention)
    elif convention is not None:
        raise ValueError(f"convention is for matrices, and not for the format {format!r}")
    with replacing(path) as draft:
        if format == "npy":
            np.save(draft, matrix)
        elif format == "npz":
            from scipy.sparse import csr_array, save_npz

            save_npz(draft, csr_array(matrix))
        elif format == "graphml":
            from .graph_formats import write_graphml

            write_graphml(graph, draft)
        elif format == "tetrad":
            draft.write_text(tetrad.format_graph(graph), encoding="utf-8")
        else:
            with draft.open("w", encoding="utf-8", newline="") as file:
                if format == "edges":
                    write_edges(graph, file, suffix)
                else:
                    _write_matrix(matrix, graph.names, file, suffix)
    return None


def _write_lagged(graph: LaggedGraph, path: PathLike, format: str, convention: str | None) -> None:
    is_plain_array = format == "npy" and convention != "causalnex"
    if not is_plain_array and (format != "edges" or convention is not None):
        raise ValueError(
            "the graph of a time series is written as an edge list (.csv, .tsv) or .npy"
        )
    if format == "npy" and graph.undirected_edges() and convention != "tigramite":
        raise ValueError("an array would turn undirected edges into 2-cycles; write an edge list")
    if format == "npy" and graph.names and not graph._lagged.is_ordered:
        raise ValueError(".npy holds no names, and these nodes have no order; give them one")
    with replacing(path) as draft:
        if format == "npy":
            np.save(draft, graph.to_numpy(convention))
            return
        with draft.open("w", encoding="utf-8", newline="") as file:
            write_lagged_edges(graph, file, Path(path).suffix.lower())


def _as_matrix(graph: Graph, format: str, convention: str | None) -> Any:
    if format != "matrix" and graph.names and not graph._parts.is_ordered:
        raise ValueError(
            f".{format} holds no names, and these nodes have no order; use Graph(graph, names)"
        )
    if convention is not None:
        return graph.to_numpy(convention)
    if graph._parts.core.n_undirected:
        raise ValueError(
            "a matrix would turn undirected edges into 2-cycles; give a convention, or write an "
            "edge list"
        )
    if shows_marks(graph._parts.core):
        raise ValueError(
            "these weights would be read back as marks; write an edge list, or say "
            'convention="weights" both ways'
        )
    return graph.to_scipy() if format == "npz" else graph.to_numpy()


def _write_matrix(matrix: Any, names: Names | None, file: Any, suffix: str) -> None:
    cells = name_cells(names or range(len(matrix)))
    rows = (
        [cell, *(weight or 0 for weight in row.tolist())]
        for cell, row in zip(cells, matrix, strict=True)
    )
    write_rows(file, chain([["", *cells]], rows), suffix, names is not None and need_quotes(cells))
