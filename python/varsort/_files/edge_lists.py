"""Edge lists as text tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._graph import Graph
from .._names import NameIndex, Names, list_names, loosely, numbers_meet_text
from .numbers import NumberReader
from .table import Row, Table, is_number, protect, table_labels

_TITLES = {
    "source": {"source", "from", "cause", "parent", "src", "regulator", "tail", "node1"},
    "target": {"target", "to", "effect", "child", "dst", "head", "node2"},
    "weight": {"weight", "coefficient", "coef"},
    "undirected": {"undirected"},
}


def _titled_columns(header: Row) -> dict[str, int]:
    columns = {}
    for role, titles in _TITLES.items():
        found = [i for i, cell in enumerate(header.cells) if loosely(cell) in titles]
        if len(found) > 1:
            raise ValueError(f"the header in row {header.line} has more than one {role} column")
        if found:
            columns[role] = found[0]
    return columns


def _is_matrix(rows: list[Row]) -> bool:
    """Whether the last columns of these rows form a square with a zero diagonal."""
    if not rows or any(len(row.cells) not in (len(rows), len(rows) + 1) for row in rows):
        return False
    cells = [row.cells[-len(rows) :] for row in rows]
    is_zero = (loosely(row[i]).strip("0.,e+-") in ("", "fals") for i, row in enumerate(cells))
    return all(is_zero) and all(is_number(cell) for row in cells for cell in row)


def is_edge_list(table: Table) -> bool:
    top, *rest = table.sample
    if table.width > 3:
        titles = [loosely(cell) for cell in top.cells]
        return all(_TITLES[role] & set(titles) for role in ("source", "target")) and not _is_matrix(
            rest
        )
    if table.width == 1 or (table.width == len(table.sample) and _is_matrix(table.sample)):
        return False
    return (
        {"source", "target"} <= set(_titled_columns(top)) or len(rest) < 2 or not _is_matrix(rest)
    )


def _layout(table: Table, nodes: Names | None) -> tuple[dict[str, int], bool]:
    """Return each role's column, and whether there is a header."""
    top, *rest = table.sample
    columns = _titled_columns(top)
    if {"source", "target"} <= set(columns):
        # R leaves out the title of its index column.
        shift = (
            bool(rest)
            and all(len(row.cells) == len(top.cells) + 1 for row in rest)
            and all(row.cells[0].strip().isdecimal() for row in rest)
        )
        return {role: column + shift for role, column in columns.items()}, True
    columns = {"source": 0, "target": 1} | ({"weight": 2} if table.width == 3 else {})
    known = set(map(loosely, nodes or ())) | {
        loosely(cell) for row in table.rows(True) for cell in row.cells[:2]
    }
    ends = [loosely(cell) for cell in top.cells[:2]]
    has_weight = len(top.cells) == 3 and is_number(top.cells[2])
    if not rest or has_weight or any(end in known or end.isdecimal() for end in ends):
        return columns, False
    if nodes is None:
        raise ValueError(
            f"row {top.line} could be a header or an edge; put the header 'source,target' "
            "first, or give the nodes"
        )
    raise ValueError(
        f"row {top.line} has {list_names(top.filled())}, which are neither nodes nor the "
        "header 'source,target'"
    )


def read_edge_list(table: Table, nodes: Names | None) -> Graph:
    """Return a graph whose nodes have no order. Names are checked against `nodes` if given."""
    columns, has_header = _layout(table, nodes)
    rows = list(table.rows(has_header))
    width = max(len(table.sample[0].cells), max(columns.values()) + 1)
    places = [(row, columns[role]) for row in rows for role in ("source", "target")]
    for row, column in places:
        if column >= len(row.cells) or not row.cells[column].strip():
            raise ValueError(f"{row.place(column)} has no node")
        if any(map(str.strip, row.cells[width:])):
            raise ValueError(
                f"row {row.line} has {len(row.cells)} cells, but the first has {width}"
            )
    ends = _spelled_alike(table_labels(row.cells[column] for row, column in places), places, nodes)

    reader = NumberReader(
        [
            row.cells[columns["weight"]]
            for row in rows
            if len(row.cells) > columns.get("weight", 10**9)
        ]
    )
    edges: dict[bool, list[tuple[Any, Any, float]]] = {False: [], True: []}
    for row, source, target in zip(rows, ends[::2], ends[1::2], strict=True):
        weight = reader.cell(row, columns["weight"]) if "weight" in columns else 1.0
        if source == target and weight != 0:
            raise ValueError(f"row {row.line} has a self-loop at {source!r}")
        is_undirected = "undirected" in columns and reader.cell(row, columns["undirected"]) != 0
        edges[is_undirected].append((source, target, weight))
    return Graph.from_edges(edges[False], undirected=edges[True])


def _spelled_alike(ends: Names, places: list[tuple[Row, int]], nodes: Names | None) -> Names:
    if nodes is None or numbers_meet_text(ends, nodes):
        first: dict[str, Any] = {}
        for end, (row, column) in zip(ends, places, strict=True):
            if first.setdefault(loosely(end), end) != end:
                raise ValueError(
                    f"{row.place(column)} has {end!r}, and an earlier row has "
                    f"{first[loosely(end)]!r}; give the nodes, to show whether they are the same"
                )
        return ends
    index, spelled = NameIndex(nodes), []
    for end, (row, column) in zip(ends, places, strict=True):
        position = index.find(end)
        if position is None:
            raise ValueError(
                f"{row.place(column)} names {end!r}, but the nodes are {list_names(nodes)}"
            )
        spelled.append(nodes[position])
    return tuple(spelled)


def edge_rows(graph: Graph) -> Iterator[list[Any]]:
    """An isolated node is kept as an edge to itself of weight 0, which is no edge."""
    edges, undirected = graph.edges(), set(graph.undirected_edges())
    linked = {end for edge in edges for end in edge[:2]}
    edges += [(node, node, 0) for node in graph.names or range(graph.n_nodes) if node not in linked]
    yield ["source", "target", "weight"] + ["undirected"] * bool(undirected)
    for edge in edges:
        yield [protect(edge[0]), protect(edge[1]), edge[2]] + [int(edge in undirected)] * bool(
            undirected
        )
