"""A table of numbers, with or without a header and an index column."""

from __future__ import annotations

import math
import re
from array import array
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._graph.names import Names, loosely
from .table import Row, Table, as_labels, is_number, table_labels

# Below this size, importing Arrow takes longer than it saves.
LARGE_BYTES = 5_000_000
_INDEX_TITLES = {"", "unnamed: 0", "...1", "#"}
_ID_TITLE = re.compile(r"unnamed: \d+(\.\d+)?|level_\d|index|idx|(.*[ _.])?id")
_COUNTER_TITLES = {"row", "obs", "no", "nr", "sample", "x"}
_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "mean", "average"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "*", "?", "-", "."}
# A number with a unit is a damaged value, not a row's label.
_QUANTITY = re.compile(r"[$€£<>~]?\s*[+\-−]?[\d.,]*\d\s*[^\d_]{0,8}")
_THOUSANDS = re.compile(r"[+\-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


class Numbers(NamedTuple):
    values: NDArray[np.float64]
    columns: Names | None
    row_names: Names | None


class NumberReader:
    """Reads cells, with one decimal mark for the whole file."""

    def __init__(self, sample: list[str]) -> None:
        numbers = [cell.strip() for cell in sample if is_number(cell)]
        with_comma = [cell for cell in numbers if "," in cell]
        self.has_decimal_comma = any(
            "." not in cell and not _THOUSANDS.fullmatch(cell) for cell in with_comma
        )
        self._has_decimal_point = not self.has_decimal_comma and any(
            "." in cell and not re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", cell) for cell in numbers
        )

    def cell(self, row: Row, column: int, name: Any = None) -> float:
        given = row.cells[column].strip() if column < len(row.cells) else ""
        text, place = given.casefold().replace("−", "-"), row.place(column, name)
        if text in _MISSING:
            raise ValueError(f"{place} has a missing value" + f" ({given})" * bool(given))
        if not is_number(text):
            raise ValueError(f"{place} has {given!r}, which is not a finite number")
        if self.has_decimal_comma:
            if "." in text:
                raise ValueError(f"{place} has {given!r}, but other cells have a decimal comma")
            text = text.replace(",", ".")
        elif "," in text:
            if not (self._has_decimal_point and _THOUSANDS.fullmatch(text)):
                raise ValueError(
                    f"{place} has {given!r}, whose comma could mark decimals or thousands; "
                    "save the file with decimal points"
                )
            text = text.replace(",", "")
        try:
            value = float({"true": "1", "false": "0"}.get(text, text))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise ValueError(f"{place} has {given!r}, which is not a finite number")
        return value

    def row(self, row: Row, first: int, width: int, names: Names | None) -> list[float]:
        """The cells from `first` to `width`."""
        if any(map(str.strip, row.cells[width:])):
            raise ValueError(
                f"row {row.line} has {len(row.cells)} cells, but the others have {width}"
            )
        cells = row.cells[first:width]
        if not self.has_decimal_comma and len(cells) == width - first and "_" not in "".join(cells):
            try:
                values = list(map(float, cells))
                if math.isfinite(sum(values)):
                    return values
            except ValueError:
                pass
        return [self.cell(row, j, names[j - first] if names else None) for j in range(first, width)]


def _counts_up(values: Any) -> bool:
    return any(np.array_equal(values, np.arange(len(values)) + start) for start in (0, 1))


def _has_header(first: Row, body: list[Row], width: int) -> bool:
    cells = [cell.strip() for cell in first.cells]
    # The first cell says little, since it may belong to an index column.
    telling = [cell for cell in cells[1:] or cells if loosely(cell) not in _MISSING]
    n_numbers = sum(map(is_number, telling))
    if telling and n_numbers == 0:
        return True
    labels = cells[1:] if loosely(cells[0]) in _INDEX_TITLES else cells
    if (
        not all(cell.isdecimal() for cell in labels if is_number(cell))
        or len(set(labels)) < len(labels)
        or "" in labels
    ):
        return False
    below = [cell.strip() for row in body for cell in row.cells[width > 1 :]]
    n_whole = sum(cell.lstrip("-").isdecimal() for cell in below)
    is_fractional = n_whole < 0.1 * len(below)
    if not all(map(is_number, labels)):
        has_text_index = bool(body) and not any(is_number(row.cells[0]) for row in body)
        return is_fractional or (
            not has_text_index and 2 * sum(map(is_number, labels)) < len(labels)
        )
    is_counting = _counts_up(sorted(map(int, labels)))
    if (
        len(labels) < width
        or (is_counting and (is_fractional or width > 6))
        or (is_fractional and width > 2)
    ):
        return True
    if is_counting or n_whole < 0.7 * len(below):
        raise ValueError(
            f"row {first.line} could be a header of integer names, or data; say which with "
            "header=True or False (--header or --no-header)"
        )
    return False


def _header_names(header: Row, first: int) -> Names:
    names = table_labels(header.cells[first:])
    for column, name in enumerate(names, first):
        if name == "":
            raise ValueError(f"{header.place(column)} has no name")
    repeated, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"the header in row {header.line} has {repeated!r} more than once")
    return names


def _parse_at_once(
    table: Table, line: int, first: int, width: int
) -> tuple[NDArray[np.float64], list[str]] | None:
    """Read a large, regular table several times faster. Any oddity is left to the row reader."""
    import pyarrow
    from pyarrow import csv

    titles = list(map(str, range(width)))
    kinds = [pyarrow.string()] * first + [pyarrow.float64()] * (width - first)
    try:
        parsed = csv.read_csv(
            pyarrow.BufferReader(table.text.content),
            csv.ReadOptions(skip_rows=line - 1, column_names=titles, block_size=2**24),
            csv.ParseOptions(delimiter=table.separator),
            csv.ConvertOptions(column_types=dict(zip(titles, kinds, strict=True))),
        )
    except pyarrow.ArrowInvalid:
        return None
    batches = parsed.select(titles[first:]).to_batches()
    values = np.concatenate(
        [batch.to_tensor(null_to_nan=True, row_major=False) for batch in batches]
    )
    labels = parsed[0].to_pylist() if first else []
    return (values, labels) if np.isfinite(values).all() else None


def read_numbers(table: Table, header: bool | None = None, has_index: bool = False) -> Numbers:
    top, *rest = table.sample
    lengths = Counter(
        max(i + 1 for i, cell in enumerate(row.cells) if cell.strip()) for row in rest or [top]
    )
    width = lengths.most_common(1)[0][0]
    if header is None:
        header = _has_header(top, rest, width)
    body = rest if header else table.sample
    if not body:
        raise ValueError("the file has a header, but no rows of numbers")

    titles = top.cells if header else []
    while len(titles) > width and not titles[-1].strip():
        titles = titles[:-1]
    if header and len(titles) == width - 1:  # R leaves out the index column's title.
        if len({row.cells[0] for row in body}) < len(body) or any(
            re.search(r"\d[.,]\d", row.cells[0]) for row in body
        ):
            raise ValueError(
                f"the header in row {top.line} has {len(titles)} names for {width} columns"
            )
        titles = ["", *titles]
    if header and len(titles) < width:
        raise ValueError(
            f"the header in row {top.line} has {len(titles)} names for {width} columns"
        )
    width = max(width, len(titles))
    leading = [row.cells[0].strip() for row in body]
    is_labelled = len(set(leading)) == len(leading) and not any(
        is_number(cell) or _QUANTITY.fullmatch(cell) or loosely(cell) in _MISSING
        for cell in leading
    )
    first = int(
        width > 1 and (has_index or is_labelled or (header and loosely(titles[0]) in _INDEX_TITLES))
    )
    names = _header_names(Row(top.line, titles), first) if header else None

    reader = NumberReader([cell for row in body for cell in row.cells[first : first + 200]])
    labels: list[str] = []
    is_large = len(table.text.content) > LARGE_BYTES
    parsed = (
        _parse_at_once(table, body[0].line, first, width)
        if is_large and not reader.has_decimal_comma
        else None
    )
    if parsed is None:
        flat = array("d")
        for row in table.rows(skip_first=header):
            flat.extend(reader.row(row, first, width, names))
            labels += row.cells[:first]
        values = np.frombuffer(flat).reshape(-1, width - first)
    else:
        values, labels = parsed
    if labels and loosely(labels[-1]) in _SUMMARY_LABELS - set(map(loosely, names or ())):
        raise ValueError(
            f"the last row is labelled {labels[-1]!r}, so it is not a sample; remove it"
        )

    row_names = table_labels(labels) if first else None
    return Numbers(*without_counters(values, names), row_names)


def without_counters(
    values: NDArray[Any], names: Names | None
) -> tuple[NDArray[Any], Names | None]:
    """Leave out leading columns that only number the rows."""
    while values.shape[1] > 1 and len(values) > 2:
        column = values[:, 0]
        if names is None:
            is_counter = (len(column) > 9 and (np.diff(column) > 0).all()) or (
                len(column) > 4 and _counts_up(column)
            )
        elif _ID_TITLE.fullmatch(loosely(names[0])):
            is_counter = len(np.unique(column)) == len(column)
        else:
            is_counter = loosely(names[0]) in _COUNTER_TITLES and _counts_up(column)
        if not is_counter or (column % 1).any():
            break
        values = values[:, 1:]
        if names is None:
            break
        names = as_labels(map(str, names[1:]))
    return values, names
