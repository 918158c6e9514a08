"""The rows of a table below its header, as numbers and labels."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _core
from .._graph.names import loosely
from .labels import MISSING, is_number
from .table import Row, Table

# Below this size, importing Arrow takes longer than it saves. Past this width it is slow too.
LARGE_BYTES = 2_000_000
_MOST_ARROW_COLUMNS = 5000
_GROUPED = {
    mark: re.compile(rf"[+\-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d*)?")
    for mark, other in (".,", ",.")
}
_MARK_NAMES = {".": "point", ",": "comma"}


class Notation:
    """A file's decimal mark. 1.234 and 1,234 are read only where it is known."""

    def __init__(
        self, columns: Sequence[Sequence[str]], separator: str, decimal: str | None
    ) -> None:
        cells = [cell.strip() for column in columns for cell in column if is_number(cell)]
        shown = {self._shown_mark(cell) for cell in cells}
        self.mark = decimal or ("," if "," in shown else "." if "." in shown else None)
        self._is_given = decimal is not None
        # A writer of decimals that drops the point from 987 would drop the zeros from 12.500 too.
        is_padded = any(
            any(re.fullmatch(r"\d+\.\d\d0", cell) for cell in column)
            and any(map(str.isdecimal, column))
            for column in columns
        )
        self.has_plain_points = self.mark == "." or (
            self.mark is None and separator != ";" and (separator == "," or not is_padded)
        )

    @staticmethod
    def _shown_mark(cell: str) -> str | None:
        marks = re.findall("[.,]", cell)
        is_grouped = len(set(marks)) == 1 and _GROUPED[marks[0]].fullmatch(cell)
        return marks[-1] if marks and not is_grouped else None

    def read(self, row: Row, column: int, name: Any = None) -> float:
        given = row.cell(column).strip()
        text, place = given.casefold().replace("−", "-"), row.place(column, name)
        if text in MISSING:
            raise ValueError(f"{place} has a missing value" + f" ({given})" * bool(given))
        if is_number(text) and re.search("[.,]", text):
            mark = (
                self.mark
                or self._shown_mark(text)
                or ("." if self.has_plain_points and "," not in text else None)
            )
            if mark is None:
                raise ValueError(
                    f"{place} has {given!r}, whose mark could separate decimals or thousands; say "
                    "which is the decimal mark with decimal= (--decimal)"
                )
            other = "," if mark == "." else "."
            is_trusted = self._is_given or mark in text or mark == "."
            if other in text and not (is_trusted and _GROUPED[other].fullmatch(text)):
                raise ValueError(
                    f"{place} has {given!r}, but other cells have a decimal {_MARK_NAMES[mark]}"
                )
            text = text.replace(other, "").replace(mark, ".")
        try:
            value = (
                float({"true": "1", "false": "0"}.get(text, text)) if is_number(text) else math.nan
            )
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise ValueError(f"{place} has {given!r}, which is not a finite number")
        return value


class Labels(NamedTuple):
    """Some columns of text. `codes` has a row for each column, and indexes `distinct`."""

    codes: NDArray[Any]
    distinct: list[Any]


class Body(NamedTuple):
    numbers: NDArray[np.float64]
    labels: list[Labels]
    #: Rows among the others in which every cell was missing.
    n_empty: int = 0


def _by_rows(
    table: Table,
    has_header: bool,
    width: int,
    numeric: Mapping[int, Any],
    groups: Sequence[Sequence[int]],
    notation: Notation,
) -> Body:
    flat, n_rows, n_empty, n_pending = array("d"), 0, 0, 0
    pick = itemgetter(*numeric, 0, 0)  # With two more, it always gives a tuple.
    coded = [(group, array("i"), dict[str, int]()) for group in groups]
    for row in table.rows(has_header, keep_empty=True):
        if not any(map(str.strip, row.cells)):
            n_pending += len(row.cells) >= width  # At the end, such rows are only a margin.
            continue
        if len(numeric) > 1 and all(loosely(cell) in MISSING for cell in row.cells):
            n_empty += 1
            continue
        n_rows, n_empty, n_pending = n_rows + 1, n_empty + n_pending, 0
        if any(map(str.strip, row.cells[width:])):
            raise ValueError(
                f"row {row.line} has {len(row.cells)} cells, but the others have {width}"
            )
        try:
            cells = pick(row.cells)[:-2]
            values = list(map(float, cells))
            is_plain = (
                notation.has_plain_points
                and math.isfinite(sum(values))
                and "_" not in "".join(cells)
            )
        except (ValueError, IndexError):
            is_plain = False
        flat.extend(values if is_plain else [notation.read(row, *item) for item in numeric.items()])
        for group, codes, known in coded:
            codes.extend(known.setdefault(row.cell(column), len(known)) for column in group)
    labels = [
        Labels(np.array(codes).reshape(n_rows, len(group)).T, list(known))
        for group, codes, known in coded
    ]
    return Body(np.frombuffer(flat).reshape(n_rows, len(numeric)), labels, n_empty)


def _as_numpy(column: Any, kind: Any, out: Any = None) -> NDArray[Any]:
    """Arrow's own conversion would load pandas."""
    parts = [np.frombuffer(part.buffers()[1], kind)[part.offset :][: len(part)] for part in column]
    return np.asarray(np.concatenate(parts, out=out))


def _by_arrow(
    table: Table,
    has_header: bool,
    width: int,
    numeric: Mapping[int, Any],
    groups: Sequence[Sequence[int]],
    notation: Notation,
) -> Body | None:
    """Several times faster, for a regular table. Any oddity is left to the reader of rows."""
    import pyarrow
    from pyarrow import csv

    sample, pool = table.sample[has_header:], pyarrow.system_memory_pool()
    kinds = dict.fromkeys(range(width), pyarrow.string()) | dict.fromkeys(
        numeric, pyarrow.float64()
    )
    for group in groups:
        if all(re.fullmatch(r"0|[1-9]\d*", row.cell(column)) for row in sample for column in group):
            kinds |= dict.fromkeys(group, pyarrow.uint32())
    try:
        parsed = csv.read_csv(
            pyarrow.BufferReader(table.text.content),
            csv.ReadOptions(
                skip_rows=sample[0].line - 1,
                column_names=list(map(str, kinds)),
                block_size=2**20 if width < 20 else 2**22,
                # What Arrow's threads free is not used again when a graph is built.
                use_threads=len(numeric) > 1 and pyarrow.cpu_count() > 1,
            ),
            csv.ParseOptions(delimiter=table.separator),
            csv.ConvertOptions(
                column_types={str(i): kind for i, kind in kinds.items()},
                decimal_point=notation.mark or ".",
            ),
            memory_pool=pool,
        )
    except pyarrow.ArrowInvalid:
        return None
    if any(column.null_count for column in parsed):
        return None
    numbers = np.empty((parsed.num_rows, len(numeric)), order="F")
    # Each column is freed once it is converted, which keeps the peak of memory low.
    columns = {i: column.chunks for i, column in enumerate(parsed)}
    del parsed
    for place, column in enumerate(numeric):
        _as_numpy(columns.pop(column), np.float64, numbers[:, place])
    if not np.isfinite(numbers).all():
        return None
    labels: list[Labels] = []
    for group in groups:
        is_text = kinds[group[0]] == pyarrow.string()
        cells = [part for column in group for part in columns.pop(column)]
        codes, distinct = _code_text(cells) if is_text else _code_integers(cells)
        if is_text and not labels and distinct[:1] == [""]:
            return None
        labels.append(Labels(codes.reshape(len(group), -1), distinct))
    return Body(numbers, labels)


def _code_text(parts: list[Any]) -> tuple[NDArray[Any], list[Any]]:
    packed = [
        (np.frombuffer(offsets, np.int32, len(part) + 1, 4 * part.offset), np.frombuffer(text, "B"))
        for part in parts
        for _, offsets, text in [part.buffers()]
    ]
    return _core.number_names(packed)


def _code_integers(parts: list[Any]) -> tuple[NDArray[Any], list[Any]]:
    values = _as_numpy(parts, np.uint32)
    parts.clear()
    if values.max() > 4 * len(values):
        distinct, codes = np.unique(values, return_inverse=True)
        return codes, distinct.tolist()
    is_used = np.zeros(int(values.max()) + 1, bool)
    is_used[values] = True
    return (np.cumsum(is_used, dtype=np.int32) - 1)[values], np.flatnonzero(is_used).tolist()


def read_body(
    table: Table,
    has_header: bool,
    width: int,
    numeric: Mapping[int, Any],
    groups: Sequence[Sequence[int]],
    decimal: str | None,
) -> Body:
    """`numeric` maps columns to their names. Each group of columns shares one set of labels."""
    sample = table.sample[has_header:]
    columns = [[row.cell(column) for row in sample] for column in list(numeric)[:200]]
    notation = Notation(columns, table.separator, decimal)
    is_large = len(table.text.content) > LARGE_BYTES and width <= _MOST_ARROW_COLUMNS
    is_known = notation.has_plain_points or notation.mark or not numeric
    arguments = table, has_header, width, numeric, groups, notation
    return (_by_arrow(*arguments) if sample and is_large and is_known else None) or _by_rows(
        *arguments
    )
