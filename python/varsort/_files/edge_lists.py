"""Edge lists as text tables."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import Any

from .._graph import Graph
from .._graph.names import NameIndex, Names, list_names, loosely, numbers_meet_text
from .numbers import NumberReader
from .table import SAMPLE_ROWS, Row, Table, is_number, protect, table_labels

_TITLES = {
    "source": {
        "source",
        "from",
        "cause",
        "parent",
        "src",
        "regulator",
        "tail",
        "node1",
        "v1",
        "row",
    },
    "target": {"target", "to", "effect", "child", "dst", "head", "node2", "v2", "col"},
    "weight": {"weight", "coefficient", "coef"},
    "undirected": {"undirected"},
}


_ADVICE = "head the file with 'source,target', and 'weight' if there is one"
_UNDIRECTED_MARKS = {"undirected", "---", "--"}
_OTHER_MARK = re.compile(r"[<o]-+[>o]?|-+o|bidirected|mutual")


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


def _has_networkx_data(row: Row) -> bool:
    return len(row.cells) > 2 and row.cells[2].startswith("{")


def _with_plain_weight(row: Row) -> Row:
    """networkx writes each edge's attributes as a Python dict."""
    try:
        weight = ast.literal_eval(" ".join(row.cells[2:])).get("weight", 1)
    except (SyntaxError, ValueError, TypeError, AttributeError):
        raise ValueError(f"{row.place(2)} must be a dict of plain values") from None
    return Row(row.line, [*row.cells[:2], str(weight)])


def is_edge_list(table: Table) -> bool:
    top, *rest = table.sample
    if _has_networkx_data(top):
        return True
    if table.width > 3:
        titles = [loosely(cell) for cell in top.cells]
        is_titled = all(_TITLES[role] & set(titles) for role in ("source", "target"))
        is_numbered = titles == ["", "0", "1", "2"]
        # A matrix with V1 and V2 among its names may be too long for the sample to show.
        return (is_titled or is_numbered) and table.width < SAMPLE_ROWS and not _is_matrix(rest)
    if table.width == 1 or (table.width == len(table.sample) and _is_matrix(table.sample)):
        return False
    return (
        {"source", "target"} <= set(_titled_columns(top)) or len(rest) < 2 or not _is_matrix(rest)
    )


def _is_pandas_header(cells: list[str], rest: list[Row]) -> bool:
    """pandas heads an unnamed frame with 0,1 and numbers its rows; both look like edges."""
    if cells in (["", "0", "1"], ["", "0", "1", "2"]):
        return True
    is_whole = all(row.cells[-1].strip().isdecimal() for row in rest)
    if cells in (["0", "1"], ["0", "1", "2"]):
        if not is_whole:
            return True
        raise ValueError(
            f"its first row, {','.join(cells)}, could be a header or an edge; {_ADVICE}"
        )
    is_counted = [cells[0], *(row.cells[0].strip() for row in rest)] == list(
        map(str, range(len(rest) + 1))
    )
    if (
        len(cells) == 3
        and is_counted
        and is_whole
        and any(row.cells[-1] != cells[2] for row in rest)
    ):
        raise ValueError(f"its first column could number the rows or hold the sources; {_ADVICE}")
    return False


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
    if _has_networkx_data(top):
        return {"source": 0, "target": 1, "weight": 2}, False
    cells = [cell.strip() for cell in top.cells]
    first = int(cells[0] == "" and table.width > 2)
    columns = dict(zip(("source", "target", "weight"), range(first, table.width), strict=False))
    if table.separator != " " and rest and _is_pandas_header(cells, rest):
        return columns, True
    known = set(map(loosely, nodes or ())) | {
        loosely(cell) for row in table.rows(True) for cell in row.cells[:2]
    }
    ends = [loosely(cell) for cell in top.cells[:2]]
    has_weight = len(top.cells) == 3 and is_number(top.cells[2])
    if not rest or has_weight or any(end in known or is_number(end) for end in ends):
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
    if _has_networkx_data(table.sample[0]):
        rows = list(map(_with_plain_weight, rows))
    width = max(len(table.sample[0].cells), max(columns.values()) + 1)
    places = [(row, columns[role]) for row in rows for role in ("source", "target")]
    for row, column in places:
        if column >= len(row.cells) or not row.cells[column].strip():
            raise ValueError(f"{row.place(column)} has no node")
        if any(map(str.strip, row.cells[width:])):
            raise ValueError(
                f"row {row.line} has {len(row.cells)} cells, but the first has {width}"
            )
    cells = [row.cells[column].strip() for row, column in places]
    if all(
        re.fullmatch(r"\d\.\d+e\+\d\d|\d+\.0+", cell) and float(cell).is_integer() for cell in cells
    ):
        cells = [str(int(float(cell))) for cell in cells]  # numpy.savetxt writes even integers so.
    ends = _spelled_alike(table_labels(cells), places, nodes)
    # The first column may be an index, and so may hold a 0.
    others = [column for column in range(1, width) if column not in columns.values()]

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
        for column in others:
            is_undirected |= _marks_undirected(row, column, "weight" in columns)
        edges[is_undirected].append((source, target, weight))
    return Graph.from_edges(edges[False], undirected=edges[True])


def _marks_undirected(row: Row, column: int, has_weight: bool) -> bool:
    """Read a cell of some further column, unless it may change what the row means."""
    cell = loosely(row.cells[column]) if column < len(row.cells) else ""
    if _OTHER_MARK.fullmatch(cell):
        raise ValueError(
            f"{row.place(column)} has the mark {cell!r}; edges must point from source to "
            "target, or be undirected"
        )
    if not has_weight and re.fullmatch(r"0+([.,]0*)?|false|no", cell):
        raise ValueError(
            f"{row.place(column)} has {cell!r}, which may mean that there is no edge; head "
            "that column 'weight', or remove it"
        )
    return cell in _UNDIRECTED_MARKS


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
