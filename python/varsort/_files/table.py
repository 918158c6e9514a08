"""Text tables: their rows, their cells, and what stands above them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from charset_normalizer import from_bytes

from .._graph.names import Names

SAMPLE_ROWS = 60
# Where commas are decimal marks, one of the earlier separators is in use.
_SEPARATORS = "\t;|, "
_FORMULA = re.compile(r"[' ]*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+\-−]?(\d[\d.,]*|[.,]\d+)([eE][+\-]?\d+)?|true|false", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def place(self, column: int, name: Hashable | None = None) -> str:
        return f"row {self.line}, column {column + 1}" + ("" if name is None else f" ({name!r})")


class Text:
    """A decoded file, whose lines can be read more than once."""

    def __init__(self, path: Path) -> None:
        self.content = path.read_bytes()
        # Text that is valid UTF-8 is meant as UTF-8, however odd its characters look.
        matches = from_bytes(self.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=99)
        match = min(matches, key=lambda found: found.encoding == "cp1252", default=None)
        if match is None or (b"\0" in self.content[:4096] and match.encoding != "utf_16"):
            raise ValueError(
                "this is not a text file in UTF-8, UTF-16 or Windows-1252; save it as CSV"
            )
        self.encoding = "utf-8-sig" if match.encoding == "utf_8" else match.encoding

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding)

    def rows(self, separator: str) -> Iterator[Row]:
        """The rows that are not empty."""
        lines = (line.strip() for line in self.lines()) if separator == " " else self.lines()
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Row(reader.line_num, cells)


class Table:
    """A text table without its titles, and without the empty columns on either side."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self.separator, rows = _split_sample(text)
        if not rows:
            raise ValueError("the file is empty")
        width = _usual_width(rows)
        while len(rows) > 1 and _is_title(rows[0], rows[1], width):
            del rows[0]
        self._first_line = rows[0].line
        used = {i for row in rows for i, cell in enumerate(row.cells) if cell.strip()}
        self.margin, self.width = min(used), max(used) + 1 - min(used)
        self.sample = [self._trimmed(row) for row in rows]
        if self.sample[0].cells[0].startswith("# "):  # numpy.savetxt's header
            self.sample[0].cells[0] = self.sample[0].cells[0][2:]
        elif self.separator == " " and self.sample[0].cells[0] == "#":
            del self.sample[0].cells[0]

    def _trimmed(self, row: Row) -> Row:
        cells = row.cells
        if self.margin and not any(map(str.strip, cells[: self.margin])):
            cells = cells[self.margin :]
        while len(cells) > self.width and not cells[-1].strip():
            cells = cells[:-1]
        return Row(row.line, cells)

    def rows(self, skip_first: bool) -> Iterator[Row]:
        first = self._first_line + skip_first
        return (self._trimmed(row) for row in self.text.rows(self.separator) if row.line >= first)


def _split_sample(text: Text) -> tuple[str, list[Row]]:
    """The separator that splits the first rows evenly, or else most of them, and those rows."""
    fallback = None
    # networkx ends each edge with a dict, whose commas separate nothing.
    is_networkx = re.match(r"[^\s,;]+ [^\s,;]+ \{", next(text.lines(), ""))
    for separator in " " if is_networkx else _SEPARATORS:
        try:
            rows = list(islice(text.rows(separator), SAMPLE_ROWS))
        except csv.Error:  # A wide row is one overlong cell under the wrong separator.
            continue
        if _usual_width(rows) > 1:
            fallback = fallback or (separator, rows)
            is_even = len({len(row.cells) for row in rows}) == 1
            if is_even and (separator != " " or fallback[0] == " "):
                return separator, rows
    return fallback or (",", list(islice(text.rows(","), SAMPLE_ROWS)))


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of filled cells, and of those that tie, the one that comes last."""
    widths = Counter(
        len(row.filled()) for row in reversed(rows) if not _is_comment(row) or row is rows[-1]
    )
    return widths.most_common(1)[0][0] if widths else 0


def _is_comment(row: Row) -> bool:
    return row.filled()[0].startswith(("# ", "//")) or row.filled()[0] == "#"


def _is_title(row: Row, following: Row, width: int) -> bool:
    filled = row.filled()
    if _is_comment(row):
        is_wide = len([cell for cell in filled if cell != "#"]) == width
        return not is_wide or _is_comment(following) or not any(map(is_number, following.filled()))
    if is_number(filled[0]):
        return False
    # A header may lack one cell, above an index column. Then numbers, not names, come next.
    is_above_header = not any(map(is_number, following.filled())) and len(filled) < len(
        following.filled()
    )
    return len(filled) < width - 1 or (len(filled) == 1 and is_above_header)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def as_labels(cells: Iterable[str]) -> Names:
    """Names without their padding. If all are plain integers, they become integers."""
    texts = tuple(cell.strip() for cell in cells)
    is_numbered = all(re.fullmatch(r"0|[1-9]\d{0,17}", text) for text in texts)
    return tuple(map(int, texts)) if is_numbered else texts


def table_labels(cells: Iterable[str]) -> Names:
    """`as_labels` for a table's cells, which `protect` may have marked."""
    return as_labels(map(unprotect, cells))


def unprotect(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def protect(name: Hashable) -> str:
    """A name that a spreadsheet would run as a formula gets the apostrophe that marks text."""
    return "'" + str(name) if _FORMULA.match(str(name)) else str(name)


def separator_for(suffix: str) -> str:
    return "\t" if suffix in (".tsv", ".txt") else ","


def write_rows(file: Any, rows: Iterable[Sequence[Any]], suffix: str = ".csv") -> None:
    csv.writer(file, delimiter=separator_for(suffix), lineterminator="\n").writerows(rows)
