"""Telling from its first rows whether a table lists edges, and where its header and columns are."""

from __future__ import annotations

import re

from .._graph.edge_columns import (
    TITLES,
    as_title,
    require_plain_order,
    titled_columns,
)
from .._graph.names import Names, list_names, loosely
from .labels import is_number
from .table import SAMPLE_ROWS, Row, Table

SAY_HEADER = "head the file with 'source,target', or say header=True or False (--graph-header)"


def _titled_columns(header: Row) -> dict[str, int]:
    return titled_columns(header.cells[:SAMPLE_ROWS], f"the header in row {header.line}")


def _is_matrix(rows: list[Row]) -> bool:
    """Whether the last columns of these rows form a square with a zero diagonal."""
    if not rows or any(len(row.cells) not in (len(rows), len(rows) + 1) for row in rows):
        return False
    cells = [row.cells[-len(rows) :] for row in rows]
    is_zero = (loosely(row[i]).strip("0.,e+-") in ("", "fals") for i, row in enumerate(cells))
    return all(is_zero) and all(is_number(cell) for row in cells for cell in row)


def has_networkx_data(row: Row) -> bool:
    return row.cell(2).startswith("{")


def is_edge_list(table: Table) -> bool:
    top, *rest = table.sample
    if table.is_labelled_alike and _is_matrix(rest):
        return False
    if has_networkx_data(top):
        return True
    if (
        table.width >= SAMPLE_ROWS
        or table.width == 1
        or (_is_matrix(table.sample) and table.width == len(table.sample))
    ):
        return False
    is_below_header = len(rest) > 1 and _is_matrix(rest)
    if table.width <= 3:
        return not is_below_header or as_title(top.cells[0]) in TITLES["source"] - {"row"}
    has_text_ends = not any(is_number(row.cell(1)) for row in table.sample)
    # A square that is no adjacency matrix is still a matrix, whose reader says what is wrong.
    is_square = len(rest) in (table.width, table.width - 1) and not any(
        as_title(cell) in TITLES["source"] for cell in top.cells
    )
    is_titled = bool(_titled_columns(top)) and not is_square
    return not is_below_header and (is_titled or has_text_ends or top.cells == ["", "0", "1", "2"])


def _is_pandas_header(cells: list[str], rest: list[Row]) -> bool:
    """pandas heads an unnamed frame with 0,1 and numbers its rows; both look like edges."""
    if cells in (["", "0", "1"], ["", "0", "1", "2"]):
        return True
    is_whole = all(row.cells[-1].strip().isdecimal() for row in rest)
    if cells in (["0", "1"], ["0", "1", "2"]):
        ends = [[cell.strip() for cell in row.cells[:2]] for row in rest]
        if all(end.isdecimal() for pair in ends for end in pair) and ["0", "1"] not in ends:
            raise ValueError(
                f"its first row, {','.join(cells)}, could be a header or an edge; {SAY_HEADER}"
            )
        return True
    is_counted = [cells[0], *(row.cells[0].strip() for row in rest)] == list(
        map(str, range(len(rest) + 1))
    )
    if (
        len(cells) == 3
        and is_counted
        and is_whole
        and any(row.cells[-1] != cells[2] for row in rest)
    ):
        raise ValueError(
            f"its first column could number the rows or hold the sources; {SAY_HEADER}"
        )
    return False


def is_headed(table: Table, nodes: Names | None) -> bool:
    top, *rest = table.sample
    cells, titled = [cell.strip() for cell in top.cells], _titled_columns(top)
    if table.separator != " " and rest and _is_pandas_header(cells, rest):
        return True
    ends = [
        loosely(top.cell(column)) for column in (titled.get("source", 0), titled.get("target", 1))
    ]
    others = [cell for cell in cells if loosely(cell) not in ends]
    if others and not titled and any(map(is_number, others)):
        return False
    if (
        titled
        and others
        and not any(map(is_number, others))
        and not all(cell in "+-" for cell in others if cell)
    ):
        return True
    known = set(map(loosely, nodes or ())) | {
        loosely(cell) for row in rest for cell in row.cells[:3]
    }
    if titled:
        # V1,V2 is R's header, or an edge among nodes such as V3.
        stem = re.escape(ends[0][:-1]) if ends[0].endswith("1") else None
        if not any(end in known for end in ends) and not (
            stem and any(re.fullmatch(stem + r"\d+", name) for name in known)
        ):
            return True
        if any(map(is_number, others)) or (stem and titled["source"] > titled["target"]):
            return False
        if any([loosely(cell) for cell in row.cells[:2]] == ends for row in rest):
            return True  # An edge is not listed twice.
        if nodes and not set(ends) <= set(map(loosely, nodes)):
            return True
        raise ValueError(f"row {top.line} could be a header or an edge; {SAY_HEADER}")
    known |= (
        {loosely(cell) for row in table.rows(True) for cell in row.cells[:2]}
        if not known & set(ends)
        else set()
    )
    if not rest or any(end in known or is_number(end) for end in ends):
        return False
    if nodes is None:
        raise ValueError(
            f"row {top.line} could be a header or an edge; give the nodes, {SAY_HEADER}"
        )
    raise ValueError(
        f"row {top.line} has {list_names(top.filled())}, which are neither nodes nor the header; "
        f"{SAY_HEADER}"
    )


def edge_columns(table: Table, has_header: bool) -> tuple[dict[str, int], list[str]]:
    """Each role's column, and the title of every column."""
    top, *rest = table.sample
    titled = _titled_columns(top) if has_header else {}
    # R leaves out the title of its index column.
    shift = (
        has_header
        and bool(rest)
        and all(
            len(row.cells) == len(top.cells) + 1 and row.cells[0].strip().isdecimal()
            for row in rest
        )
    )
    titles = [""] * shift + [as_title(cell) if has_header else "" for cell in top.cells]
    if titled:
        return {role: column + shift for role, column in titled.items()}, titles
    first = int(shift or (top.cells[0].strip() == "" and table.width > 2))
    columns = {"source": first, "target": first + 1}
    if len(titles) > first + 1:
        require_plain_order(titles[first], titles[first + 1])
    third = [row.cell(first + 2).strip() for row in table.sample[has_header:]]
    is_weight = len(titles) > first + 2 and (
        not has_header or titles[first + 2] in ("2", *TITLES["weight"])
    )
    if is_weight and not all(cell in ("+", "-") for cell in third):
        columns["weight"] = first + 2
    return columns, titles


def refuse_data(table: Table) -> None:
    """Only titles such as source and target prove that fractions name nodes."""
    top, *rest = table.sample
    if any(as_title(cell) in TITLES["source"] for cell in top.cells):
        return
    columns = edge_columns(table, bool(_titled_columns(top)))[0]
    for row in rest:
        for column in (columns["source"], columns["target"]):
            if re.fullmatch(
                r"\s*[+-]?\d*[.,]\d*[1-9]\d*(e-\d+|e\+00)?\s*", row.cell(column).lower()
            ):
                raise ValueError(
                    f"{row.place(column)} has {row.cell(column).strip()}, so this looks like data "
                    "and not a graph; if it names a node, give the nodes or head the file with "
                    "'source,target'"
                )
