"""Names and other text in the cells of a table."""

from __future__ import annotations

import csv
import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from .._graph.names import Names, loosely

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "*", "?", "-", "."}
_FORMULA = re.compile(r"[' ]*[=+\-@\t\r]")
_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
#: Rules out a date such as 31.12.2020, which has only the characters of a number.
NO_DATE = r"(?!\d\d?\.\d\d?\.\d)"
_NUMBER = re.compile(
    NO_DATE + r"[+\-−]?(\d[\d.,]*|[.,]\d+)([eE][+\-]?\d+)?|true|false", re.IGNORECASE
)
# Besides formulas: text that reading would strip, or turn into an integer.
_FRAGILE = re.compile(rf"'*(?:{_INTEGER.pattern}|[\s\ufeff].*|.*\s|)", re.DOTALL)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def is_value(cell: str) -> bool:
    """Whether a cell stands where a number would, though it may be missing or infinite."""
    return (
        is_number(cell)
        or loosely(cell) in MISSING
        or loosely(cell).lstrip("+-") in ("inf", "infinity")
    )


def as_labels(cells: Iterable[str]) -> Names:
    """Names without their padding. If all are plain integers, they become integers."""
    texts = tuple(map(str.strip, cells))
    return tuple(map(int, texts)) if all(map(_INTEGER.fullmatch, texts)) else texts


def protect(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that marks text."""
    return "'" + text if _FORMULA.match(text) else text


def unprotect(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def _needs_mark(text: str) -> bool:
    return bool(_FORMULA.match(text) or _FRAGILE.fullmatch(text))


def name_cells(names: Sequence[Hashable]) -> list[str]:
    """Cells that `table_labels` reads back as these names."""
    if any("\0" in name for name in names if isinstance(name, str)):
        raise ValueError("a text file cannot hold a name with a NUL character")
    if all(type(name) is int and name >= 0 for name in names):
        return list(map(str, names))
    return ["'" + text if _needs_mark(text) else text for text in map(str, names)]


def table_labels(cells: Sequence[str]) -> Names:
    labels = as_labels(cells)
    if not any(cell[:1] == "'" for cell in cells):
        return labels
    return tuple(
        cell[1:] if cell[:1] == "'" and _needs_mark(cell[1:]) else label
        for cell, label in zip(cells, labels, strict=True)
    )


def separator_for(suffix: str) -> str:
    return "\t" if suffix in (".tsv", ".txt") else ","


def write_rows(
    file: Any, rows: Iterable[Sequence[Any]], suffix: str = ".csv", is_quoted: bool = False
) -> None:
    csv.writer(
        file,
        delimiter=separator_for(suffix),
        lineterminator="\n",
        quoting=csv.QUOTE_NONNUMERIC if is_quoted else csv.QUOTE_MINIMAL,
    ).writerows(rows)


def need_quotes(cells: Iterable[str]) -> bool:
    """Whether one of these names could be taken for a value, several cells or something else."""
    return any(
        is_value(cell) or not re.fullmatch(r"[\w'=+\-@.()]+", cell) or "--" in cell
        for cell in cells
    )
