"""A table of numbers: which row is its header, and which columns are no variables."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._data.times import are_times
from .._graph.names import NameIndex, Names, as_names, list_names, loosely
from .body import read_body
from .labels import MISSING, NO_DATE, as_labels, is_number, is_value, table_labels
from .table import Row, Table

# What pandas, R and spreadsheets call the column that numbers the rows.
_INDEX_TITLE = re.compile(r"|unnamed: 0|\.\.\.1|#|__index_level_\d+__")
_ID_TITLE = re.compile(r"unnamed: \d+(\.\d+)?|level_\d|index|idx|(.*[ _.])?id")
_COUNTER_TITLES = {"row", "obs", "no", "nr", "sample"}
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "mean", "average"}
# A number with a unit is a damaged value, not a label.
_QUANTITY = re.compile(
    NO_DATE + r"[$€£<>~]?\s*[+\-−]?(\d{1,3}([\s'\u2019]\d{3})+([.,]\d+)?|[\d.,]*\d)\s*[^\d_]{0,8}"
)
LEFT_OUT_TEXT = "Columns left out, as they hold text"
_SAY_HEADER = "say which with header=True or False (--header or --no-header)"


class Layout(NamedTuple):
    """What the user has said of a table. None leaves it to the file."""

    header: bool | None = None
    #: False for none.
    index_col: Hashable = None
    decimal: str | None = None


class Numbers(NamedTuple):
    values: NDArray[Any]
    columns: Names | None
    row_names: Names | None
    #: What was left out.
    notes: list[str]
    #: The label of each row, if those are times.
    times: Any = None


def _counts_from(start: int, values: Any) -> bool:
    return bool(np.array_equal(values, np.arange(len(values)) + start))


def _has_header(table: Table, width: int) -> bool:
    first, *body = table.sample
    cells = [cell.strip() for cell in first.cells]
    # The first cell says little, since it may belong to an index column.
    telling = [cell for cell in cells[1:] or cells if loosely(cell) not in MISSING]
    if table.has_sure_header or (telling and not any(map(is_value, telling))):
        return True
    labels = cells[1:] if _INDEX_TITLE.fullmatch(loosely(cells[0])) else cells
    numerals = [cell for cell in labels if is_value(cell)]
    if not all(map(str.isdecimal, numerals)) or len(set(labels)) < len(labels):
        return False
    below = [cell.strip() for row in body for cell in row.cells[width > 1 : 200]]
    n_whole = sum(cell.lstrip("-").isdecimal() for cell in below)
    is_fractional = n_whole < 0.1 * len(below)
    if len(numerals) < len(labels):
        has_text_index = bool(body) and not any(is_number(row.cells[0]) for row in body)
        return is_fractional or (not has_text_index and 2 * len(numerals) < len(labels))
    is_counting = any(_counts_from(start, sorted(map(int, labels))) for start in (0, 1))
    if (
        len(labels) < width
        or (is_counting and (is_fractional or width > 6))
        or (is_fractional and width > 2)
    ):
        return True
    if is_counting or n_whole < 0.7 * len(below):
        raise ValueError(
            f"row {first.line} could be a header of integer names, or data; {_SAY_HEADER}"
        )
    return False


def _has_split_decimals(table: Table, width: int) -> bool:
    n_titles = len(table.titles[-1].filled()) if table.titles else 0
    is_whole = all(re.fullmatch(r"-?\d+", cell) for row in table.sample for cell in row.filled())
    return table.separator == "," and n_titles > 1 and width <= 2 * n_titles and is_whole


def _stands_apart(values: NDArray[Any]) -> bool:
    """Whether the first row is distinct numbers, most of them far outside their columns."""
    first, rest = values[0], values[1:]
    if len(rest) < 5 or len(first) < 2 or len(set(first)) < len(first):
        return False
    low, high = rest.min(0), rest.max(0)
    return bool(np.mean((first > 2 * high - low) | (first < 2 * low - high)) > 0.5)


def counts_levels(values: NDArray[Any]) -> bool:
    """Whether the first row gives each column's number of categories, as in Benchpress's files."""
    first, rest = values[0], values[1:]
    if len(rest) < 20 or len(first) < 2 or (first % 1).any() or (first < 2).any():
        return False
    is_coded = rest.min() == 0 and not (rest % 1).any()
    return bool(
        is_coded and (rest.max(0) < first).all() and np.mean(rest.max(0) + 1 == first) > 0.5
    )


def is_index(title: Hashable, column: NDArray[Any]) -> bool:
    """Whether a column's title and its values both show that it only tells the rows apart."""
    name = loosely(title)
    if _INDEX_TITLE.fullmatch(name):
        return True
    if len(column) < 3 or (column % 1).any():
        return False
    if _ID_TITLE.fullmatch(name):
        return len(np.unique(column)) == len(column)
    # R reads an unnamed index back under the name X.
    is_titled = name in _COUNTER_TITLES or title == "X"
    return is_titled and (_counts_from(0, column) or _counts_from(1, column))


def without_index(values: NDArray[Any], names: Names | None) -> tuple[NDArray[Any], Names | None]:
    if names is None:
        if values.shape[1] > 1 and len(values) > 4 and _counts_from(1, values[:, 0]):
            raise ValueError(
                "the first column counts from 1, so it could number the rows or be a variable; say "
                "which with index_col=0 or False (--index-col 0 or --no-index-col)"
            )
        # pandas writes each row's position first.
        has_positions = values.shape[1] > 1 and len(values) > 4 and _counts_from(0, values[:, 0])
        return values[:, int(has_positions) :], None
    n_left_out = 0
    while n_left_out + 1 < len(names) and is_index(names[n_left_out], values[:, n_left_out]):
        n_left_out += 1
    if "X" in names[:n_left_out] and "Y" in names:
        raise ValueError(
            "the column X counts, so it could be R's row numbers or a variable; say which with "
            "index_col=0 or False (--index-col 0 or --no-index-col)"
        )
    return values[:, n_left_out:], as_labels(map(str, names[n_left_out:])) if n_left_out else names


def locate_index(index_col: Hashable, titles: Names | None, width: int) -> int:
    found = NameIndex(titles or ()).find(index_col) if isinstance(index_col, str) else index_col
    if not isinstance(found, int) or not 0 <= found < width:
        raise ValueError(
            f"index_col must be False, a column's name, or from 0 to {width - 1}, got {index_col!r}"
        )
    return found


def text_note(names: list[Any]) -> str:
    return f"{LEFT_OUT_TEXT}: {list_names(names)}."


def _titles(top: Row, body: list[Row], width: int) -> list[str]:
    titles = top.cells
    while len(titles) > width and not titles[-1].strip():
        titles = titles[:-1]
    leading = [row.cells[0] for row in body]
    could_be_index = len(set(leading)) == len(leading) and not any(
        re.search(r"\d[.,]\d", cell) for cell in leading
    )
    if len(titles) == width - 1 and could_be_index:  # R leaves out the index column's title.
        return ["", *titles]
    if len(titles) < width:
        raise ValueError(
            f"the header in row {top.line} has {len(titles)} names for {width} columns"
        )
    return titles


def _is_text(cells: list[str]) -> bool:
    """Whether no cell is a number. With none filled, the rest of the column must show it."""
    filled = [cell.strip() for cell in cells if loosely(cell) not in MISSING]
    return not any(map(is_value, filled)) and not (filled and all(map(_QUANTITY.fullmatch, filled)))


def _column_names(top: Row, titles: list[str], columns: list[int], is_marked: bool) -> Names:
    for column in columns:
        if not titles[column].strip():
            raise ValueError(f"{top.place(column)} has no name")
    names = table_labels([titles[column] for column in columns])
    if is_marked:
        unmarked = as_labels([titles[0][1:], *titles[1:]])
        are_numbers = len(titles) > 1 and isinstance(unmarked[0], int)
        names = unmarked if are_numbers else (titles[0][1:], *map(str, names[1:]))
    repeated, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"the header in row {top.line} has {repeated!r} more than once")
    return as_names("the header", names)


def read_numbers(table: Table, layout: Layout, is_data: bool = True) -> Numbers:
    top, *rest = table.sample
    lengths = Counter(
        len("\0".join(map(str.strip, row.cells)).rstrip("\0").split("\0")) for row in rest or [top]
    )
    width = lengths.most_common(1)[0][0]
    has_header = _has_header(table, width) if layout.header is None else layout.header
    sample = rest if has_header else table.sample
    if not sample:
        raise ValueError("the file has a header, but no rows of numbers")
    if layout.header is None and not has_header and _has_split_decimals(table, width):
        raise ValueError(
            f"row {table.titles[-1].line} could be a title, or the header of numbers whose decimal "
            "commas split them; use another separator, or say header=False (--no-header)"
        )
    titles = _titles(top, sample, width) if has_header else []
    width = max(width, len(titles or top.cells))
    # varsort marks its first name as text where a rule below would misread what it writes.
    is_marked = table.is_quoted and has_header and titles[0].startswith("'")

    index = None
    if layout.index_col is not None and layout.index_col is not False:
        index = locate_index(layout.index_col, table_labels(titles), width)
    elif layout.index_col is None and width > 1:
        leading = [row.cells[0] for row in sample]
        is_labelled = (
            _is_text(leading)
            and len(set(leading)) == len(leading)
            and not any(map(is_value, leading))
        )
        index = (
            0
            if is_labelled or (has_header and _INDEX_TITLE.fullmatch(loosely(titles[0])))
            else None
        )
    others = [column for column in range(width) if column != index]
    text = [
        column
        for column in (others if has_header and is_data else ())
        if not is_number(sample[0].cell(column)) and _is_text([row.cell(column) for row in sample])
    ]
    # Where text is not the exception, it holds categories, and those are variables.
    text = text if 2 * len(text) < len(others) else []
    columns = sorted(set(others) - set(text))
    if not columns:
        raise ValueError("the file has labels, but no column of numbers")
    names = _column_names(top, titles, columns, is_marked) if has_header else None
    numeric = dict(zip(columns, names or [None] * len(columns), strict=True))
    groups = [[column] for column in ([] if index is None else [index]) + text]
    values, labels, n_empty = read_body(table, has_header, width, numeric, groups, layout.decimal)
    if len(values) == 0:
        raise ValueError("the file has no rows of numbers")

    notes, row_names = [], None
    for column, found in zip(text, labels[index is not None :], strict=True):
        cells = list(map(str, found.distinct))
        if not _is_text(cells) or all(map(is_value, cells)):  # It is a variable, and has gaps.
            read_body(
                table, has_header, width, {column: titles[column].strip()}, [], layout.decimal
            )
    if text:
        notes.append(text_note([titles[column].strip() for column in text]))
    times = None
    for (column,), (codes, distinct) in zip(groups, labels, strict=True):
        if is_data and times is None and are_times(titles[column] if titles else "", distinct):
            times = np.array(list(map(str, distinct)), object)[codes[0]]
    if n_empty:
        notes.append(f"Left out, as every cell is missing: {n_empty} of the rows.")
    if index is not None:
        codes, distinct = labels[0]
        last = str(distinct[codes[0, -1]])
        if loosely(last) in _SUMMARY_LABELS - set(map(loosely, names or ())):
            raise ValueError(f"the last row is labelled {last!r}, so it is not a sample; remove it")
        row_names = None if is_data else table_labels([str(distinct[code]) for code in codes[0]])
    if is_data and not is_marked:
        if has_header and counts_levels(values):
            values, times = values[1:], None if times is None else times[1:]
            notes.append("Left out, as it counts each column's categories: the first row.")
        if layout.header is None and not has_header and _stands_apart(values):
            raise ValueError(
                f"row {top.line} is far from the others, so it could be names or data; "
                f"{_SAY_HEADER}"
            )
        if layout.index_col is None and (names or index is None):
            values, names = without_index(values, names)
    return Numbers(values, names, row_names, notes, times)
