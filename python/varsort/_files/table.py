"""Text tables: their rows, and what stands above and beside them."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from .labels import is_number, is_value
from .text import Text

SAMPLE_ROWS = 60
_SEPARATORS = "\t;|, "


class Row(NamedTuple):
    line: int
    cells: list[str]

    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def place(self, column: int, name: Hashable | None = None) -> str:
        return f"row {self.line}, column {column + 1}" + ("" if name is None else f" ({name!r})")


def _find_separator(text: Text) -> str:
    sample = "".join(islice(text.lines(), SAMPLE_ROWS))
    # Quoted cells and networkx's dicts may hold anything.
    lines = re.sub(r'"[^"]*"|\{.*\}', "x", sample).splitlines()
    sample = "\n".join(line.strip(" ")[:2000] for line in lines if line.strip()) + "\n"
    present = [mark for mark in _SEPARATORS if mark in sample]
    if len(present) < 2:
        return "".join(present) or ","
    import clevercsv

    return getattr(clevercsv.Detector().detect(sample, present), "delimiter", "") or present[0]


class Table:
    """A text table without its titles, and without the empty columns on either side."""

    def __init__(self, text: Text, separator: str | None = None) -> None:
        self.text = text
        self.separator = separator or _find_separator(text)
        rows = list(islice(filter(_is_filled, self._all_rows()), SAMPLE_ROWS))
        if not rows:
            raise ValueError("the file is empty")
        self.is_quoted = _is_quoted_header(text, rows)
        #: Whether the rows are labelled as the columns are, as in a matrix.
        self.is_labelled_alike = (
            len(rows) > 1
            and all(row.cells[0] == rows[0].cell(i) for i, row in enumerate(rows))
            and not rows[0].cells[0]
        )
        self.has_sure_header = self.is_quoted or self.is_labelled_alike
        width, n_titles = _usual_width(rows), 0
        while (
            not self.has_sure_header
            and n_titles + 1 < len(rows)
            and _is_title(rows[n_titles], rows[n_titles + 1], width)
        ):
            n_titles += 1
        self.titles, rows = rows[:n_titles], rows[n_titles:]
        self._first_line = rows[0].line
        spans = [_span(row) for row in rows]
        self.margin = min(first for first, _ in spans)
        self.width = max(end for _, end in spans) - self.margin
        self.sample = list(map(self._trimmed, rows))
        top = self.sample[0].cells
        if not self.has_sure_header and top[0].startswith("# "):  # numpy.savetxt's header
            top[0] = top[0][2:]
        elif not self.has_sure_header and self.separator == " " and top[0] == "#" and top[1:]:
            del top[0]

    def _all_rows(self) -> Iterator[Row]:
        lines = map(str.strip, self.text.lines()) if self.separator == " " else self.text.lines()
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        return (Row(reader.line_num, cells) for cells in reader)

    def _trimmed(self, row: Row) -> Row:
        cells = row.cells
        if self.margin and not any(map(str.strip, cells[: self.margin])):
            cells = cells[self.margin :]
        while len(cells) > self.width and not cells[-1].strip():
            cells = cells[:-1]
        return Row(row.line, cells)

    def rows(self, skip_first: bool, keep_empty: bool = False) -> Iterator[Row]:
        first = self._first_line + skip_first
        rows = self._all_rows() if keep_empty else filter(_is_filled, self._all_rows())
        return (self._trimmed(row) for row in rows if row.line >= first)

    def body_row(self, number: int, has_header: bool) -> Row:
        return next(islice(self.rows(has_header), number, None))


def _is_filled(row: Row) -> bool:
    return any(map(str.strip, row.cells))


def _span(row: Row) -> tuple[int, int]:
    first = next(i for i, cell in enumerate(row.cells) if cell.strip())
    return first, len(row.cells) - next(
        i for i, cell in enumerate(reversed(row.cells)) if cell.strip()
    )


def _is_quoted_header(text: Text, rows: list[Row]) -> bool:
    """Whether the first row is all in quotes, above numbers that are not."""
    if len(rows) < 2 or len(rows[0].cells) != len(rows[1].cells):
        return False
    lines = [line.strip() for line in islice(text.lines(), rows[1].line)]
    is_quoted = lines[0].startswith('"') and lines[rows[0].line - 1].endswith('"')
    return is_quoted and not lines[-1].endswith('"') and all(map(is_value, rows[1].cells[1:]))


def _usual_width(rows: list[Row]) -> int:
    """The commonest number of filled cells, and of those that tie, the one that comes last."""
    widths = Counter(
        len(row.filled()) for row in reversed(rows) if not _is_comment(row) or row is rows[-1]
    )
    return widths.most_common(1)[0][0]


def _is_comment(row: Row) -> bool:
    first = row.cells[_span(row)[0]].strip()
    return first.startswith(("# ", "//", "```")) or first == "#"


def _is_title(row: Row, following: Row, width: int) -> bool:
    filled, is_above_numbers = row.filled(), any(map(is_number, following.filled()))
    if _is_comment(row):
        is_wide = len([cell for cell in filled if cell != "#"]) == width
        return not is_wide or _is_comment(following) or not is_above_numbers
    # A row with values that stands right above numbers is a sample with gaps.
    has_gaps = len(row.cells) >= width and is_above_numbers and len(following.filled()) >= width - 1
    if is_value(filled[0]) or (has_gaps and any(map(is_number, filled))):
        return False
    # A header may lack one cell, above an index column. Then numbers, not names, come next.
    is_above_header = not is_above_numbers and len(filled) < len(following.filled())
    return len(filled) < width - 1 or (len(filled) == 1 and is_above_header)
