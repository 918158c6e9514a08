"""Tables, and users' text made safe for each place that it is written to."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import NamedTuple

from tabulate import tabulate

from .._text import printable

UNDEFINED = "–"
_LEAST_LABEL = 16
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
    "–": "--",
    '"': "''",
} | {mark: "\\" + mark for mark in "&%$#_{}"}


def figure(value: float | None, digits: int, style: str = "f") -> str:
    """A number for a table. None and NaN are undefined."""
    if value is None or math.isnan(value):
        return UNDEFINED
    text = f"{value:.{digits}{style}}"
    return text.removeprefix("-") if float(text) == 0 else text


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|&#$~!]|(?<=\w):(?=//)", r"\\\g<0>", printable(text))
    # At the start of a list item, these would open another list.
    return re.sub(r"^(\d*)([-+.)]\s)", r"\1\\\2", escaped)


def latex_text(text: str) -> str:
    escaped = "".join(_LATEX.get(char, char) for char in printable(text))
    return re.sub(r"(?<!\S)'+(?=\S)", lambda quotes: "`" * len(quotes[0]), escaped)


class TextTable(NamedTuple):
    """Its first `n_labels` columns are text, and the rest are figures."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_labels: int = 1

    def _render(self, style: str, escape: Callable[[str], str]) -> str:
        rows = [list(map(escape, row)) for row in self.rows]
        aligned = ["left"] * self.n_labels + ["right"] * (len(self.headers) - self.n_labels)
        return tabulate(
            rows,
            list(map(escape, self.headers)),
            style,
            disable_numparse=True,
            colalign=aligned if rows else None,
        )

    def terminal(self, width: int | None = None) -> str:
        """To fit a `width`, the first column is wrapped."""
        text = self._render("simple", printable)
        rule = text.split("\n")[1]
        if width is None or len(rule) <= width:
            return text
        room = max(len(rule.split()[0]) - (len(rule) - width), _LEAST_LABEL)
        blank, rows = [""] * (len(self.headers) - 1), []
        for label, *cells in self.rows:
            first, *others = wrap(printable(label), room) or [""]
            rows += [[first, *cells], *([line, *blank] for line in others)]
        return self._replace(rows=rows)._render("simple", printable)

    def markdown(self) -> str:
        return self._render("pipe", markdown_text)

    def latex(self) -> str:
        top, middle, bottom = self._render("latex_raw", latex_text).split("\n\\hline\n", 2)
        return f"{top}\n\\toprule\n{middle}\n\\midrule\n" + bottom.replace(
            "\n\\hline\n", "\n\\bottomrule\n"
        )
