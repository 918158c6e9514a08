"""Edge lists as text tables."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from .._graph import Graph, wrap
from .._graph.conventions import opposite
from .._graph.edge_columns import (
    undirected_labels,
)
from .._graph.inputs import sort_names
from .._graph.lagged import LaggedGraph, wrap_lagged
from .._graph.lagged_inputs import LaggedParts, build_lagged, without_order
from .._graph.names import NameIndex, Names, list_names, loosely, numbers_meet_text
from .._graph.parts import build
from .body import Labels, read_body
from .edge_layout import SAY_HEADER, edge_columns, has_networkx_data, is_headed, refuse_data
from .labels import is_number, name_cells, need_quotes, table_labels, write_rows
from .numbers import Layout
from .table import Table
from .text import Text

_PLAIN_NAMES = re.compile(r"[a-z][a-z0-9_]*|[A-Z][A-Z0-9_]*")
_SCORE_TITLE = re.compile(r"strength|direction|prob(ability)?|posterior|importance|p_?val(ue)?")


def _with_plain_weights(table: Table) -> Table:
    """networkx writes each edge's attributes as a Python dict."""
    lines = ["source target weight"]
    for row in table.rows(False):
        try:
            weight = ast.literal_eval(" ".join(row.cells[2:])).get("weight")
        except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError):
            raise ValueError(f"{row.place(2)} must be a dict of plain values") from None
        lines.append(f'"{row.cells[0]}" "{row.cells[1]}" {1 if weight is None else weight}')
    return Table(Text("\n".join(lines).encode()), " ")


def _as_delay(cell: object) -> int:
    """-1 unless it is a whole number, in any notation."""
    # "1,000" could be a thousand, and is refused.
    text = re.sub(r",0{1,2}$", "", str(cell).strip())
    value = float(text) if re.fullmatch(r"[0-9]+(\.[0-9]*)?([eE][+-]?[0-9]+)?", text) else -1.0
    return int(value) if value.is_integer() and 0 <= value < 1e9 else -1


class _Edges:
    """The rows of an edge list. Its errors find their way back to a row of the file."""

    def __init__(self, table: Table, has_header: bool, decimal: str | None) -> None:
        self._table, self._has_header = table, has_header
        self._columns, self._titles = edge_columns(table, has_header)
        ends = [self._columns["source"], self._columns["target"]]
        width = max(len(self._titles), max(ends) + 1)
        # The first column may be an index, and so may hold a 0.
        others = [
            i for i in range(width) if i not in self._columns.values() and (i or self._titles[0])
        ]
        self.has_weights = "weight" in self._columns
        numeric = {self._columns["weight"]: None} if self.has_weights else {}
        body = read_body(table, has_header, width, numeric, [ends, *([i] for i in others)], decimal)
        (self.ends, self._cells), *labels = body.labels
        self.weights = body.numbers[:, 0] if numeric else np.broadcast_to(1.0, self.ends.shape[1])
        self._others = dict(zip(others, labels, strict=True))

    def _fail(self, is_at_fault: NDArray[Any], column: int | None, problem: str) -> NoReturn:
        row = self._table.body_row(int(np.argmax(is_at_fault)), self._has_header)
        place = f"row {row.line}" if column is None else row.place(column)
        raise ValueError(f"{place} {problem}")

    def _fail_at_end(self, code: int, problem: str) -> NoReturn:
        is_named = self.ends == code
        role = "source" if is_named[0, np.argmax(is_named.any(0))] else "target"
        self._fail(is_named.any(0), self._columns[role], problem)

    def _labels(self) -> Names:
        cells, whole = self._cells, r"\s*(\d\.\d+e\+\d\d|\d+\.0+)\s*"
        if all(re.fullmatch(whole, cell) and float(cell).is_integer() for cell in cells):
            cells = [str(int(float(cell))) for cell in cells]  # numpy.savetxt writes integers so.
        if not all(map(str.strip, cells)):
            self._fail_at_end([cell.strip() for cell in cells].index(""), "has no node")
        return table_labels(cells)

    def names(self, nodes: Names | None) -> Names:
        """Also renumbers the ends, so that each name has one code."""
        cells = self._cells
        if self._table.separator == " ":
            for code in (i for i, cell in enumerate(cells) if str(cell).startswith(("#", "//"))):
                self._fail_at_end(code, "starts a comment among the edges; remove it")
        # With many names, each pass over them counts. Plain ones, in one letter case, need none.
        joined = "" if cells and isinstance(cells[0], int) else "".join(cells)
        is_plain = not joined or (_PLAIN_NAMES.fullmatch(joined) and all(cells))
        labels = tuple(cells) if is_plain and all(map(str, cells[:1])) else self._labels()
        if nodes is not None and not numbers_meet_text(labels, nodes):
            found = list(map(NameIndex(nodes).find, labels))
            if None in found:
                code = found.index(None)
                self._fail_at_end(
                    code, f"names {labels[code]!r}, but the nodes are {list_names(nodes)}"
                )
            self.ends = np.array(found, np.int32)[self.ends]
            return nodes
        if is_plain or len(set(map(loosely, labels))) == len(labels):
            return labels
        codes = {label: code for code, label in enumerate(dict.fromkeys(labels))}
        self.ends = np.array([codes[label] for label in labels])[self.ends]
        # A row of its own shows that a name is meant as it is spelled.
        declared, counts = (
            set(self.ends[0, self.ends[0] == self.ends[1]]),
            Counter(map(loosely, codes)),
        )
        for label, code in reversed(codes.items()):
            if counts[loosely(label)] > 1 and code not in declared:
                self._fail_at_end(
                    code,
                    f"has {label!r}, and another row spells it otherwise; give the nodes, to show "
                    "whether they are the same",
                )
        return tuple(codes)

    @property
    def has_loops(self) -> bool:
        return bool(((self.ends[0] == self.ends[1]) & (self.weights != 0)).any())

    def take_lags(self, count: int, are_delays: bool) -> NDArray[Any] | None:
        """An untitled third column of whole numbers holds delays if self-loops show a series."""
        titled = [column for column in self._others if self._titles[column] in ("delay", "lag")]
        if titled:
            column, labels = titled[0], self._others[titled[0]]
            delays = list(map(_as_delay, labels.distinct))
            if -1 in delays:
                code = delays.index(-1)
                problem = f"has {labels.distinct[code]!r}, but a delay is a whole number from 0 on"
                self._fail(labels.codes[0] == code, column, problem)
            return np.asarray(np.take(delays, labels.codes[0]))
        is_whole = self.has_weights and not (self.weights % 1).any() and self.weights.min() >= 0
        if are_delays and not is_whole:
            raise ValueError("it has no third column of whole delays")
        if not are_delays and (self._has_header or not is_whole or not self.has_loops):
            return None
        is_loop = self.ends[0] == self.ends[1]
        if not are_delays and (len(is_loop) == count**2 or (self.weights[is_loop] == 0).any()):
            self._require_no_zeros(self.weights == 0)
        lags, self.weights = self.weights.astype(np.int64), np.ones(len(is_loop))
        return lags

    def _require_no_zeros(self, is_zero: NDArray[Any]) -> None:
        if is_zero.any():
            self._fail(
                is_zero,
                self._columns["weight"],
                "has 0, which could be a delay or mean that there is no edge; head that column "
                "'delay' or 'weight'",
            )

    def check_lags(self, lags: NDArray[Any], names: Names) -> None:
        if (is_bad := (self.ends[0] == self.ends[1]) & (self.weights != 0) & (lags == 0)).any():
            name = names[self.ends[0, np.argmax(is_bad)]]
            self._fail(is_bad, None, f"has {name!r} cause itself with no delay")

    def check_weights(self, names: Names) -> None:
        is_loop = self.ends[0] == self.ends[1]
        is_zero = (self.weights == 0) & ~is_loop
        if (
            self._has_header
            or not is_zero.any()
            or (self.weights % 1).any()
            or self.weights.min() < 0
        ):
            return
        # DREAM lists its true edges with 1, and then the other pairs with 0.
        is_listing = len(is_zero) >= len(names) * (len(names) - 1) or isinstance(names[0], str)
        if self.weights.max() != 1 or not is_listing:
            self._require_no_zeros(is_zero)

    def _lines_in(self, column: int, labels: Labels) -> list[bool]:
        def fail(code: int, problem: str) -> NoReturn:
            self._fail(labels.codes[0] == code, column, problem)

        return undirected_labels(self._titles[column], labels.distinct, self.has_weights, fail)

    def undirected(self, count: int) -> NDArray[Any]:
        is_line = np.zeros(len(self.weights), bool)
        for column, labels in self._others.items():
            is_line |= np.array(self._lines_in(column, labels), bool)[labels.codes[0]]
            is_scored = (
                not self.has_weights
                and len(labels.distinct) > 1
                and all(is_number(str(cell)) for cell in labels.distinct[:100])
            )
            if is_scored and self._titles[column] not in ("directed", "undirected", "delay", "lag"):
                n_opposed = np.count_nonzero(
                    opposite((self.ends[0], self.ends[1], self.weights), count)
                )
                if _SCORE_TITLE.fullmatch(self._titles[column]) or 2 * n_opposed > len(is_line):
                    raise ValueError(
                        f"column {column + 1} scores candidate edges, as bnlearn's strengths do, "
                        "so not every row is an edge; keep the rows that are and remove that "
                        "column, or head it 'weight' to score it as a ranking"
                    )
        return is_line


def read_edge_list(
    table: Table, nodes: Names | None, layout: Layout, are_delays: bool = False
) -> Graph | LaggedGraph:
    """Return a graph whose nodes have no order. Names are checked against `nodes` if given."""
    if has_networkx_data(table.sample[0]):
        table = _with_plain_weights(table)
    if nodes is None:
        refuse_data(table)
    has_header = is_headed(table, nodes) if layout.header is None else layout.header
    for title in [] if has_header else table.titles:
        if len(title.filled()) == 2 and not title.cells[0].startswith(("#", "//")):
            raise ValueError(f"row {title.line} could be a title or an edge; {SAY_HEADER}")
    edges = _Edges(table, has_header, layout.decimal)
    names = edges.names(nodes)
    lags = edges.take_lags(len(names), are_delays)
    if lags is None:
        edges.check_weights(names)
    else:
        edges.check_lags(lags, names)
    undirected, (sources, targets) = edges.undirected(len(names)), edges.ends
    if lags is not None or edges.has_loops:
        max_lag = None if lags is None else int(lags.max(initial=0))
        columns = sources, targets, 0 if lags is None else lags, edges.weights, undirected
        parts = LaggedParts(build_lagged(len(names), max_lag, columns, names), names)
        return wrap_lagged(*(parts if names is nodes else without_order(parts)))
    weights = edges.weights if edges.has_weights else None
    # No error needs the file from here on, and the graph needs its memory.
    del edges
    table.text.content = b""
    if names is not nodes:
        names, places = sort_names(names)
        if places is not None:
            sources, targets = places[sources], places[targets]
    return wrap(
        build(len(names), sources, targets, weights, names, undirected), names, names is nodes
    )


def edge_rows(graph: Graph) -> tuple[list[str], Iterator[list[Any]]]:
    """The names' cells, and the rows. A row a,a,0 is no edge, but declares a node."""
    names = graph.names or range(graph.n_nodes)
    cells, counts = name_cells(names), Counter(map(loosely, names))
    sources, targets, weights, lines = (part.tolist() for part in graph._parts.core.edge_arrays())
    linked = {*sources, *targets}
    declared = [i for i, name in enumerate(names) if i not in linked or counts[loosely(name)] > 1]
    rows: Iterator[list[Any]] = chain(
        [["source", "target", "weight", "undirected"]],
        (
            [cells[i], cells[j], weight, int(line)]
            for i, j, weight, line in zip(sources, targets, weights, lines, strict=True)
        ),
        ([cells[i], cells[i], 0, 0] for i in declared),
    )
    width = 4 if any(lines) else 3
    return cells, (row[:width] for row in rows)


def write_edges(graph: Graph, file: Any, suffix: str = ".csv") -> None:
    cells, rows = edge_rows(graph)
    write_rows(file, rows, suffix, graph.names is not None and need_quotes(cells))
