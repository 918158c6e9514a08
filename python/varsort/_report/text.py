"""Tables, and users' text made safe for each place that it is written to."""

from __future__ import annotations

import html
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from textwrap import wrap
from typing import NamedTuple

from tabulate import tabulate

from .._text import printable

UNDEFINED = "–"
_LEAST_LABEL = 16
# Most cells are figures, in which nothing needs an escape.
_PLAIN_MARKDOWN = re.compile(r"[-+]?(?:[a-z]|\d+[.\d]?\d)[a-z0-9 .,:()±†]*")
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "²": "$^2$",
    "±": r"$\pm$",
    "–": r"\textendash{}",
    "†": r"$^\dagger$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "−": "$-$",
    '"': "''",
} | {mark: "\\" + mark for mark in "&%$#_{}"}
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_LATEX |= {
    chr(code): f"$\\{name}$" for code, name in enumerate(_GREEK.split(), ord("α")) if name != "-"
}
_LATEX |= {chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)}
_LATEX_TABLE = str.maketrans(_LATEX)
# The accents that pdfLaTeX sets with no package: all but the ogonek.
_PLAIN_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"


def figure(value: float | None, digits: int, style: str = "f") -> str:
    """A number for a table. None and NaN are undefined."""
    if value is None or math.isnan(value):
        return UNDEFINED
    text = f"{value:.{digits}{style}}"
    return text.removeprefix("-") if float(text) == 0 else text


def markdown_text(text: str) -> str:
    if _PLAIN_MARKDOWN.fullmatch(text):
        return text
    escaped = re.sub(r"[\\`*_\[\]<>|&#$~!]|(?<=\w):(?=//)", r"\\\g<0>", printable(text))
    # At the start of a list item, these would open another list.
    return re.sub(r"^(\d*)([-+.)]\s)", r"\1\\\2", escaped)


def latex_text(text: str) -> str:
    # TeX would join two hyphens into a dash.
    escaped = printable(text).translate(_LATEX_TABLE).replace("--", "-{}-").replace("--", "-{}-")
    if "'" not in escaped:
        return escaped
    return re.sub(r"(?<![^\s=(])'+(?=\S)", lambda quotes: "`" * len(quotes[0]), escaped)


def _is_plain(char: str) -> bool:
    base, *accents = list(unicodedata.normalize("NFD", char))
    is_accented = ord(char) < 0x180 and base.isalpha() and set(accents) <= set(_PLAIN_ACCENTS)
    return char.isascii() or char in "ÆæØøßŁłŒœ×" or (base.isascii() and is_accented)


def latex_fallbacks(text: str) -> str:
    """For a preamble: pdfLaTeX shows the number of a letter that it lacks, where it would stop."""
    codes = [f"{ord(char):04X}" for char in sorted(set(text)) if not _is_plain(char)]
    lines = [f"\\DeclareUnicodeCharacter{{{code}}}{{[U+{code}]}}" for code in codes]
    return "\n".join(["\\ifdefined\\DeclareUnicodeCharacter", *lines, "\\fi"]) if lines else ""


class Strong(str):
    """A cell that is set in bold."""


def _latex_cell(cell: str) -> str:
    text = latex_text(cell)
    return f"$-${text[1:]}" if text[:1] == "-" and text[1:2].isdigit() else text


class TextTable(NamedTuple):
    """Its first `n_labels` columns are text, and the rest are figures."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_labels: int = 1

    def _plain(self) -> str:
        rows = [list(map(printable, row)) for row in self.rows]
        aligned = ["left"] * self.n_labels + ["right"] * (len(self.headers) - self.n_labels)
        return tabulate(
            rows,
            list(map(printable, self.headers)),
            disable_numparse=True,
            colalign=aligned if rows else None,
        )

    def terminal(self, width: int | None = None) -> str:
        """To fit a `width`, the first column is wrapped."""
        text = self._plain()
        rule = text.split("\n")[1]
        if width is None or len(rule) <= width:
            return text
        room = max(len(rule.split()[0]) - (len(rule) - width), _LEAST_LABEL)
        blank, rows = [""] * (len(self.headers) - 1), []
        for label, *cells in self.rows:
            first, *others = wrap(printable(label), room) or [""]
            rows += [[first, *cells], *([line, *blank] for line in others)]
        return self._replace(rows=rows)._plain()

    def _escaped(self, escape: Callable[[str], str], bold: str) -> Iterator[list[str]]:
        """Column by column, from the header down. Most texts come many times."""
        for cells in zip(self.headers, *self.rows, strict=True):
            texts = {cell: escape(cell) for cell in set(cells)}
            yield [bold % texts[one] if type(one) is Strong else texts[one] for one in cells]

    def _padded(self, escape: Callable[[str], str], bold: str) -> list[tuple[str, ...]]:
        """tabulate would take longer than all else in a large report."""
        columns = []
        for place, texts in enumerate(self._escaped(escape, bold)):
            pad, width = str.ljust if place < self.n_labels else str.rjust, max(3, *map(len, texts))
            columns.append([pad(text, width) for text in texts])
        return list(zip(*columns, strict=True))

    def html(self) -> str:
        """The rows of a ``table`` whose text is set to the right."""
        left = ' style="text-align: left"'
        columns = []
        for place, (header, *cells) in enumerate(self._escaped(html.escape, "<b>%s</b>")):
            style = left if place < self.n_labels else ""
            columns.append(
                [f"<th{style}>{header}</th>", *(f"<td{style}>{one}</td>" for one in cells)]
            )
        return "\n".join(f"<tr>{''.join(row)}</tr>" for row in zip(*columns, strict=True))

    def markdown(self) -> str:
        header, *rows = self._padded(markdown_text, "**%s**")
        rule = [
            ":".ljust(len(cell), "-") if place < self.n_labels else ":".rjust(len(cell), "-")
            for place, cell in enumerate(header)
        ]
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))

    def latex(self) -> str:
        header, *rows = (
            f" {' & '.join(row)} \\\\" for row in self._padded(_latex_cell, "\\textbf{%s}")
        )
        aligned = "l" * self.n_labels + "r" * (len(self.headers) - self.n_labels)
        lines = ["\\toprule", header, "\\midrule", *rows, "\\bottomrule"]
        return "\n".join([f"\\begin{{tabular}}{{{aligned}}}", *lines, "\\end{tabular}"])

    def parts(self, most_rows: int, most_figures: int) -> Iterator[TextTable]:
        """Pieces of about equal size, each with the labels."""
        n_figures = len(self.headers) - self.n_labels
        for left, right in _cuts(n_figures, most_figures):
            kept = [*range(self.n_labels), *range(self.n_labels + left, self.n_labels + right)]
            for top, bottom in _cuts(len(self.rows), most_rows):
                rows = [[row[place] for place in kept] for row in self.rows[top:bottom]]
                yield TextTable([self.headers[place] for place in kept], rows, self.n_labels)


def _cuts(count: int, most: int) -> Iterator[tuple[int, int]]:
    n_parts = max(-(-count // most), 1)
    return pairwise(count * part // n_parts for part in range(n_parts + 1))
